import { expect, it, onTestFinished } from "vitest";
import { followJob, type FollowOptions } from "../../../src/core/training/follow";
import { parseJobLog } from "../../../src/core/training/job-log";
import { RayClient, type JobStatus } from "../../../src/core/training/ray-client";
import { startRayServer, type RayServerOptions } from "../../support/ray-server";
import { samplePackage } from "./samples";

async function follow(server: RayServerOptions, options: Partial<FollowOptions> = {}) {
  const ray = await startRayServer(server);
  onTestFinished(ray.close);
  const client = new RayClient(ray.url);
  await client.submit("one", await samplePackage());
  const states: JobStatus["state"][] = [];
  const pieces: string[] = [];
  const final = await followJob(client, "one", {
    intervalMs: 1,
    onStatus: ({ state }) => states.push(state),
    onLog: (text) => pieces.push(text),
    ...options,
  });
  return { final, states, pieces };
}

it("follows a job to its saved model", async () => {
  const { final, states, pieces } = await follow({});
  expect(final.state).toBe("SUCCEEDED");
  expect(states).toEqual(["PENDING", "RUNNING", "SUCCEEDED"]);
  expect(parseJobLog(pieces.join(""))).toMatchObject({ step: 2, modelFolder: expect.stringContaining("one") });
});

it("tells of each status and each piece of the log once", async () => {
  const { states, pieces } = await follow({
    stages: [{ state: "RUNNING", log: "a" }, { state: "RUNNING" }, { state: "FAILED", log: "b" }],
  });
  expect(states).toEqual(["RUNNING", "FAILED"]);
  expect(pieces).toEqual(["a", "b"]);
});

it("survives failed polls, however many, when they are spread out", async () => {
  let polls = 0;
  const { final, pieces } = await follow({
    stages: [...Array(3).fill({ state: "RUNNING", log: "a" }), { state: "SUCCEEDED", log: "b" }],
    fault: (route) => (route === "GET /api/jobs/one" && ++polls % 4 ? "drop" : undefined),
  });
  expect(final.state).toBe("SUCCEEDED");
  expect(pieces.join("")).toBe("aaab");
});

it("waits for the end of the log", async () => {
  let reads = 0;
  const { pieces } = await follow({
    stages: [{ state: "FAILED", log: "the cause" }],
    fault: (route) => (route.endsWith("/logs") && ++reads < 3 ? { status: 500 } : undefined),
  });
  expect(pieces).toEqual(["the cause"]);
});

it("gives the outcome of a job whose log is lost", async () => {
  const { final } = await follow({ fault: (route) => (route.endsWith("/logs") ? { status: 500 } : undefined) });
  expect(final.state).toBe("SUCCEEDED");
});

it("gives up on a cluster that has gone", async () => {
  const following = follow({ fault: (route) => (route === "GET /api/jobs/one" ? "drop" : undefined) });
  await expect(following).rejects.toThrow(/job one, which may still be running.*Cannot reach/);
});

it("ends at once when cancelled", async () => {
  const cancel = new AbortController();
  const reason = new Error("Cancelled");
  const following = follow({}, { signal: cancel.signal, intervalMs: 3_600_000, onStatus: () => cancel.abort(reason) });
  await expect(following).rejects.toBe(reason);
});
