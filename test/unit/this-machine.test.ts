import { expect, test } from "vitest";
import { originOf } from "../../src/core/models/address";
import { isOnThisMachine } from "../../src/core/this-machine";

test.each([
  "localhost:11434",
  "HTTPS://LocalHost/v1",
  "127.0.0.1",
  "127.255.0.9:8000",
  "127.1",
  "2130706433",
  "0x7f.0.0.1",
  "0177.0.0.1",
  "127.0.0.1.",
  "[::1]:8000",
  "[0:0:0:0:0:0:0:1]",
  "[::ffff:127.0.0.1]",
  "0.0.0.0:8000",
  "[::]:8000",
])("%s is on this machine", (typed) => expect(isOnThisMachine(originOf(typed))).toBe(true));

test.each([
  "localhost.example.com",
  "127.0.0.1.example.com",
  "example.com/localhost",
  "example.com#@localhost",
  "example.com\\@127.0.0.1",
  "example.com?127.0.0.1",
  "notlocalhost",
  "localhost.",
  "models.localhost",
  "gpu-box",
  "128.0.0.1",
  "0127.0.0.1",
  "192.0.2.1",
  "0.0.0.1",
  "[::2]",
  "[1::1]",
  "[::ffff:192.0.2.1]",
  "[::ffff:7f:1]",
])("%s is not", (typed) => expect(isOnThisMachine(originOf(typed))).toBe(false));
