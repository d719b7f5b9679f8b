import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Dataset } from "../../../src/core/dataset/dataset";
import { cli } from "../../support/cli";
import { numberedTask } from "../../support/drafts";
import { temporaryFolder } from "../../support/files";
import { type RayServerOptions, reportLine, startRayServer } from "../../support/ray-server";

async function setUp(lines = [1, 2].map((number) => JSON.stringify(numberedTask(number))), options?: RayServerOptions) {
  const ray = await startRayServer(options);
  onTestFinished(() => ray.close());
  const dataset = join(temporaryFolder(), "tasks.goose.jsonl");
  writeFileSync(dataset, lines.join("\n"));
  return { ray, dataset, args: ["send", dataset, "--trainer", ray.url, "--base-model", "org/student", "--steps", 3] };
}

test.each([
  [undefined, "Add --yes"],
  ["n\n", "Nothing was sent"],
])("nothing leaves without consent (typed %j)", async (typed, message) => {
  const { args, ray } = await setUp();
  const { code, err } = await cli(args, { typed });
  expect([code, ray.requests]).toEqual([1, []]);
  expect(err).toContain(`To: the Ray cluster at ${ray.url}\nWhat: 2 tasks`);
  expect(err).toContain(message);
});

test("a yes submits the job and leaves a receipt, and the token is in neither", async () => {
  const { args, ray, dataset } = await setUp(undefined, { token: "ray-secret" });
  const { code, out } = await cli(args, { typed: "y\n", env: { GOLDEN_GOOSE_TRAINER_TOKEN: "ray-secret" } });
  const [[id, job]] = ray.jobs;
  expect([code, out]).toEqual([0, `Submitted ${id}\n`]);
  expect(JSON.parse(job.files["settings.json"])).toMatchObject({ baseModel: "org/student", steps: 3 });
  const receipt = (await new Dataset(dataset).receipts.all()).get(id);
  expect(receipt).toMatchObject({ taskCount: 2, trainer: ray.url });
  expect(JSON.stringify([job, receipt])).not.toMatch(/ray-secret|opinion\.txt/);
});

test("broken lines and faulty tasks are left out, and named", async () => {
  const { args, ray } = await setUp([
    JSON.stringify(numberedTask(1)),
    '{"question": "tor',
    JSON.stringify({ ...numberedTask(2), answer: "Z" }),
  ]);
  const { err } = await cli([...args, "--yes"]);
  expect(err).toMatch(/Left out: 2 lines.*\n +Line 2: It is not a task.*\n +Line 3: The answer is "Z"/);
  expect([...ray.jobs.values()][0].files["train.jsonl"].trim().split("\n")).toHaveLength(1);
});

test("--wait shows the log, and a failed job fails the command with its cause", async () => {
  const { args } = await setUp(undefined, {
    stages: [{ state: "FAILED", log: `Loading\n${reportLine({ problem: "Out of memory." })}` }],
  });
  const { code, out, err } = await cli([...args, "--yes", "--wait"]);
  expect([code, out]).toEqual([1, expect.stringMatching(/ FAILED\n$/)]);
  expect(err).toMatch(/Loading\n[^]*error: Out of memory\.\n$/);
});

test("an empty or missing dataset is named", async () => {
  const { args, dataset } = await setUp([]);
  expect((await cli([...args, "--yes"])).err).toContain("no tasks");
  expect((await cli([...args.with(1, `${dataset}.old`), "--yes"])).err).toContain("does not exist");
});
