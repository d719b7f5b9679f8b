import { expect, test } from "vitest";
import { GooseError } from "../../../src/core/errors";
import { normaliseAddress, originOf } from "../../../src/core/models/address";

test.each([
  ["http://localhost:8000", "http://localhost:8000/v1"],
  [" http://localhost:8000/v1/ \n", "http://localhost:8000/v1"],
  ["http://localhost:8000/v1/chat/completions", "http://localhost:8000/v1"],
  ["http://localhost:8000/chat/completions/", "http://localhost:8000/v1"],
  ["http://localhost:11434/api/chat", "http://localhost:11434/v1"],
  ["http://localhost:8080/#/chat/1", "http://localhost:8080/v1"],
  ["localhost:1234", "http://localhost:1234/v1"],
  ["gpu-box", "http://gpu-box/v1"],
  ["192.168.1.4/v1/models", "http://192.168.1.4/v1"],
  ["[::1]:8000", "http://[::1]:8000/v1"],
  ["gpu.example.org:8000", "http://gpu.example.org:8000/v1"],
  ["api.example.org", "https://api.example.org/v1"],
  ["api.example.org:443", "https://api.example.org/v1"],
  ["HTTPS://Example.org/v1beta/openai/", "https://example.org/v1beta/openai"],
])("%j means %s", (typed, meant) => {
  expect(normaliseAddress(typed)).toBe(meant);
  expect(normaliseAddress(meant)).toBe(meant);
  expect(originOf(typed)).toBe(new URL(meant).origin);
});

test.each(["", "http://", "http:/host", "http//host", "ftp://host", "file:///models", "/v1", "two words", "host:port"])(
  "%j is no address",
  (typed) => expect(() => normaliseAddress(typed)).toThrow(GooseError),
);

test("refuses a password in the address without repeating it", () => {
  expect(() => normaliseAddress("https://me:hunter2@example.org")).toThrow(/^(?!.*hunter2).*Give the key separately/);
});
