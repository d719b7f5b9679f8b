import { execFile } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { REPOSITORY } from "../rigs/editor";
import { startLlamaServer } from "../rigs/llama";
import { startTlsProxy } from "../rigs/tls-proxy";
import { startModelServer } from "../support/model-server";
import { startRayServer } from "../support/ray-server";
import { scriptedAuthor } from "../support/samples";
import { TRIAL_SCRIPT } from "../support/trial";

/** The built program, since Node reads NODE_EXTRA_CA_CERTS only as it starts. */
const doctor = (args: string[], env = {}) =>
  new Promise<{ code: unknown; out: string }>((resolve) => {
    const program = join(REPOSITORY, "dist", "cli.js");
    execFile(process.execPath, [program, "doctor", ...args], { env }, (error, out) =>
      resolve({ code: error?.code ?? 0, out }),
    );
  });

test("llama-server is recognised, and its short context is named with the flag that raises it", async () => {
  const server = await startLlamaServer({ contextLength: 512 });
  onTestFinished(server.stop);
  const { code, out } = await doctor(["--server", new URL(server.url).host]);
  expect(code).toBe(1);
  expect(out).toMatch(/answers as llama\.cpp, with 1 model\.\nFAULT +context size: .*only 512.*--ctx-size/);
});

test("a server's private certificate is named, and the advice mends it", async () => {
  const server = await startModelServer({ reply: scriptedAuthor([TRIAL_SCRIPT]) });
  const secured = await startTlsProxy(server.url, "/v1");
  onTestFinished(() => (secured.close(), server.close()));
  expect((await doctor(["--server", secured.url])).out).toMatch(/^FAULT +certificate: .*NODE_EXTRA_CA_CERTS/);
  expect(server.lookups).toEqual([]);
  expect((await doctor(["--server", secured.url], { NODE_EXTRA_CA_CERTS: secured.certificateFile })).code).toBe(0);
});

test("so is a trainer's", async () => {
  const ray = await startRayServer();
  const secured = await startTlsProxy(ray.url, "/ray");
  onTestFinished(() => (secured.close(), ray.close()));
  expect((await doctor(["--trainer", secured.url])).out).toMatch(/^FAULT +trainer certificate: .*--certificate/);
  expect((await doctor(["--trainer", secured.url, "--certificate", secured.certificateFile])).code).toBe(0);
});
