import { createHash } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { followJob } from "../../src/core/training/follow";
import { parseJobLog } from "../../src/core/training/job-log";
import { LAUNCHER, type JobPackage, MIB, packedBytes } from "../../src/core/training/job-package";
import { RayClient, type JobStatus } from "../../src/core/training/ray-client";
import { trainingSettingsSchema } from "../../src/core/training/settings";
import { scratchFolder, waitFor } from "../rigs/process";
import { startRay, type RayRig } from "../rigs/ray";
import { startTlsProxy } from "../rigs/tls-proxy";
import { noisyRows, samplePackage } from "../unit/training/samples";

const TOKEN = "a-token-for-this-test";
let ray: RayRig;
let client: RayClient;

beforeAll(async () => {
  ray = await startRay({ token: TOKEN, gpus: 1 });
  client = new RayClient(ray.url, TOKEN);
});
afterAll(() => ray?.stop());

/** A package whose launcher is these lines of Python. */
function packageOf(...lines: string[]): Promise<JobPackage> {
  const trainerFolder = scratchFolder("launcher");
  onTestFinished(() => rmSync(trainerFolder, { recursive: true }));
  writeFileSync(join(trainerFolder, LAUNCHER), lines.join("\n"));
  return samplePackage({ trainerFolder });
}

async function finish(id: string): Promise<JobStatus & { log: string }> {
  let log = "";
  const status = await followJob(client, id, { intervalMs: 200, onStatus() {}, onLog: (text) => (log += text) });
  return { ...status, log };
}

it("needs the right token, and refuses fetch even with it", async () => {
  expect(await client.version()).toMatch(/^2\./);
  await expect(new RayClient(ray.url).version()).rejects.toThrow("needs a token");
  await expect(new RayClient(ray.url, "another").version()).rejects.toThrow("refused the token");
  const request = { method: "POST", headers: { authorization: `Bearer ${TOKEN}` } };
  expect((await fetch(`${ray.url}/api/jobs/`, request)).status).toBe(405);
});

it("runs a repeated id once, beside its tasks and on the cluster's GPU", async () => {
  const job = await packageOf(
    "import json, os",
    `print("answer", json.load(open("train.jsonl"))["answer"], "on GPU", os.environ.get("CUDA_VISIBLE_DEVICES"))`,
  );
  await client.submit("repeated", job);
  await client.submit("repeated", job);
  await expect(client.submit("repeated", await packageOf("pass"))).rejects.toThrow("a different job");
  const { state, log } = await finish("repeated");
  expect(state).toBe("SUCCEEDED");
  expect(log.match(/answer .*/g)).toEqual(["answer B on GPU 0"]);
});

it("stops a running job", async () => {
  await client.submit("endless", await packageOf("import time", "print('asleep')", "time.sleep(600)"));
  await waitFor("the job to run", async () => (await client.log("endless")).includes("asleep"), 60_000);
  expect(await client.stop("endless")).toBe(true);
  expect((await finish("endless")).state).toBe("STOPPED");
  expect(await client.stop("endless")).toBe(false);
});

it("brings back the launcher's reason for failing", async () => {
  const settings = trainingSettingsSchema.parse({ baseModel: ray.baseModel, outputFolder: "/dev/null/models" });
  await client.submit("failing", await samplePackage({ settings }));
  const { state, log } = await finish("failing");
  expect(state).toBe("FAILED");
  expect(parseJobLog(log).problem).toMatch(/cannot write to \/dev\/null\/models.*Choose another/);
});

it("explains a job that was killed, as happens when memory runs out", async () => {
  await client.submit("killed", await packageOf("import os, signal", "os.kill(os.getpid(), signal.SIGKILL)"));
  expect(await finish("killed")).toMatchObject({ state: "FAILED", message: expect.stringContaining("memory ran out") });
});

it("carries more than one upload can hold, and joins it in order", async () => {
  const rows = () => noisyRows(110_000);
  const job = await samplePackage({
    data: { "train.jsonl": rows(), "validation.jsonl": [{ id: "last" }] },
    settings: trainingSettingsSchema.parse({ baseModel: "unused", recipe: "custom" }),
    entryPoint: `import hashlib\nprint(hashlib.sha1(open("train.jsonl", "rb").read()).hexdigest(), open("validation.jsonl").read())`,
  });
  expect(packedBytes(job.parts)).toBeGreaterThan(100 * MIB);
  const sent = createHash("sha1");
  for (const row of rows()) sent.update(`${JSON.stringify(row)}\n`);

  await client.submit("large", job);
  expect(await finish("large")).toMatchObject({
    state: "SUCCEEDED",
    log: expect.stringContaining(`${sent.digest("hex")} {"id":"last"}`),
  });
});

it("works through a TLS proxy with a path and a private certificate, even when it loses the reply to submit", async () => {
  const proxy = await startTlsProxy(ray.url, "/gpu/ray", (route) => route === "POST /api/jobs/");
  onTestFinished(proxy.close);
  await expect(new RayClient(proxy.url, TOKEN).version()).rejects.toThrow(/not trusted.*--certificate/);
  const withoutPath = new RayClient(new URL(proxy.url).origin, TOKEN, proxy.certificateFile);
  await expect(withoutPath.version()).rejects.toThrow("include its path");

  await new RayClient(proxy.url, TOKEN, proxy.certificateFile).submit("proxied", await packageOf("print('ran')"));
  expect((await finish("proxied")).log.match(/^ran$/gm)).toHaveLength(1);
});

it("names a job that it does not have", async () => {
  await expect(client.status("unheard-of")).rejects.toThrow("has no job unheard-of");
});
