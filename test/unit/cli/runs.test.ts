import { expect, test } from "vitest";
import { cli } from "../../support/cli";
import { scriptedLog, type Stage } from "../../support/ray-server";
import { setUpSend } from "../../support/sending";

async function sent(...stages: Stage[]) {
  const { args, ray, dataset } = await setUpSend(undefined, { stages });
  await cli([...args, "--yes"]);
  const runs = (...flags: string[]) => cli(["runs", dataset, ...flags]);
  return { ray, runs, id: [...ray.jobs.keys()][0], trainer: ["--trainer", ray.url] };
}

test("a finished run shows its curve, accuracy beside chance and a verdict, even once the cluster has gone", async () => {
  const { ray, runs, trainer } = await sent({ state: "SUCCEEDED", log: scriptedLog() });
  const { out } = await runs("latest", ...trainer);
  expect(out).toMatch(/Training reward: 30% [▁-█]{20} \d+%, chance 11%/);
  expect(out).toContain("before 30% (25% to 36%), after 45% (39% to 51%), chance 11%\nThe model got better");
  expect(out).toMatch(/Your own questions.*\nThis run does not show/);

  await ray.close();
  expect((await runs("latest", ...trainer)).out).toBe(out);
  expect((await runs("latest", "--log")).out).toBe(scriptedLog());
  expect(JSON.parse((await runs("--json")).out).runs).toMatchObject([
    {
      state: "SUCCEEDED",
      comparisons: [
        { set: "validation", outcome: "better" },
        { set: "questions", outcome: "unclear" },
      ],
      receipt: { trainer: ray.url, settings: { baseModel: "org/student", steps: 3 } },
    },
  ]);
});

test("only an address that the user names is asked", async () => {
  const { ray, runs, id, trainer } = await sent({ state: "RUNNING", log: scriptedLog(7) });
  const other = await setUpSend();
  ray.requests.length = 0;
  expect((await runs()).err).toContain(`add --trainer ${ray.url}`);
  await runs("--trainer", other.ray.url);
  expect([ray.requests, other.ray.requests]).toEqual([[], []]);
  expect((await runs(id, "--stop", "--trainer", other.ray.url)).err).toContain(`was sent to ${ray.url}`);
  expect((await runs(...trainer)).out).toMatch(new RegExp(`^${id} .* org/student +Step 7 of 40\n$`));
});

test("--stop ends a run and records it", async () => {
  const { runs, id, trainer } = await sent({ state: "RUNNING", log: scriptedLog(7) });
  await runs(...trainer);
  expect(await runs(id, "--stop", ...trainer)).toMatchObject({ code: 0, out: `${id} STOPPED\n` });
  expect((await runs()).out).toContain("Stopped at step 7 of 40");
});

test("--wait picks up a run that another process sent", async () => {
  const { runs, id, trainer } = await sent({ state: "RUNNING", log: "one\n" }, { state: "FAILED", exitCode: 137 });
  const { code, out, err } = await runs("latest", "--wait", ...trainer);
  expect([code, out]).toEqual([1, `${id} FAILED\n`]);
  expect(err).toMatch(/^one\n[^]*memory ran out/);
});

test("a run that Ray has forgotten keeps its log, and is found if it turns up", async () => {
  const { ray, runs, id, trainer } = await sent({ state: "RUNNING", log: scriptedLog(7) });
  await runs(...trainer);
  const job = ray.jobs.get(id)!;
  ray.jobs.clear();
  expect((await runs(id, ...trainer)).out).toMatch(/Unknown to the cluster[^]*Training reward[^]*Ray forgets its jobs/);
  ray.jobs.set(id, job);
  expect((await runs(id, ...trainer)).out).toContain("Step 7 of 40");
});

test("a send that broke off is shown as not started", async () => {
  const { args, ray, dataset } = await setUpSend(undefined, { uploadLimit: 10 });
  expect((await cli([...args, "--yes"])).err).toContain("--upload-size");
  expect((await cli(["runs", dataset, "latest", "--trainer", ray.url])).out).toMatch(/Not started[^]*has not reached/);
});

test("a run whose log went down with its node still shows how it ended", async () => {
  const { args, ray, dataset } = await setUpSend(undefined, {
    stages: [{ state: "FAILED", message: "The node died." }],
    fault: (route) => (route.endsWith("/logs") ? { status: 500 } : undefined),
  });
  await cli([...args, "--yes"]);
  expect((await cli(["runs", dataset, "latest", "--trainer", ray.url])).out).toContain("Problem: The node died.");
});

test("an unknown run is named", async () => {
  const { runs } = await sent({ state: "RUNNING" });
  expect(await runs("../other")).toMatchObject({ code: 1, err: expect.stringContaining("no run named ../other") });
});

test("a dataset that was never sent is told from one that does not exist", async () => {
  const { dataset } = await setUpSend();
  expect(await cli(["runs", dataset, "--json"])).toMatchObject({ code: 0, out: '{"runs":[]}\n' });
  expect(await cli(["runs", dataset, "latest"])).toMatchObject({
    code: 1,
    err: expect.stringContaining("not been sent"),
  });
  expect(await cli(["runs", `${dataset}.absent`])).toMatchObject({
    code: 1,
    err: expect.stringContaining("does not exist"),
  });
});
