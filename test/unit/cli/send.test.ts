import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Dataset } from "../../../src/core/dataset/dataset";
import { studentPrompt } from "../../../src/core/task/student-prompt";
import { cli } from "../../support/cli";
import { numberedTask } from "../../support/drafts";
import { readJsonLines } from "../../support/files";
import { type Fault, type RayServer, reportLine } from "../../support/ray-server";
import { setUpSend as setUp } from "../../support/sending";

const SUBMIT = "POST /api/jobs/";
const onlyJob = (ray: RayServer) => [...ray.jobs.values()][0];
const rowsOf = (text: string) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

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
  expect(readJsonLines(join(new Dataset(dataset).workFolder, "runs", id, "tasks.jsonl"))).toMatchObject([
    { id: "task-1", split: "train" },
    { id: "task-2", split: "train" },
  ]);
  const prompt = [{ role: "user", content: studentPrompt(numberedTask(1)) }];
  expect(rowsOf(job.files["train.jsonl"])[0]).toEqual({
    id: "task-1",
    prompt,
    answer: numberedTask(1).answer,
    choices: 9,
  });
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

test("a secret that nobody has dismissed stops the send", async () => {
  const task = numberedTask(1);
  const key = ["ghp", "Zq8LmT3vXk92RbW7nYc4HdJ6sPf1GaE5uVo0"].join("_");
  const { args, ray } = await setUp([JSON.stringify({ ...task, question: `The token is ${key}. ${task.question}` })]);
  const { code, err } = await cli([...args, "--yes"]);
  expect([code, ray.requests]).toEqual([1, []]);
  expect(err).toMatch(/1 possible secret. Line 1/);
});

/** A cluster that takes the job and then says no more, until `mend` is called. */
async function setUpOutage(submitFault: Fault) {
  let outage: "ahead" | "on" | "over" = "ahead";
  const setup = await setUp(undefined, {
    stages: [{ state: "RUNNING" }],
    fault(route) {
      if (outage !== "ahead" || route !== SUBMIT) return outage === "on" ? "drop" : undefined;
      outage = "on";
      return submitFault;
    },
  });
  expect(await cli([...setup.args, "--yes"])).toMatchObject({
    code: 1,
    err: expect.stringContaining("may have started"),
  });
  outage = "over";
  return setup;
}

test.each<Fault>(["lose-reply", "drop"])(
  "sending again after %s leaves exactly one job and one receipt",
  async (fault) => {
    const { args, ray, dataset } = await setUpOutage(fault);
    expect((await cli([...args, "--yes"])).code).toBe(0);
    expect(ray.jobs.size).toBe(1);
    expect([...(await new Dataset(dataset).receipts.all())]).toMatchObject([
      [[...ray.jobs.keys()][0], { confirmed: true }],
    ]);
  },
);

test("a retry with other settings first tells of the job that did start", async () => {
  const { args, ray } = await setUpOutage("lose-reply");
  const changed = [...args, "--lora", "--yes"];
  expect([(await cli(changed)).err, ray.jobs.size]).toEqual([expect.stringContaining("earlier send did start"), 1]);
  expect([(await cli(changed)).code, ray.jobs.size]).toEqual([0, 2]);
});

test("two sends at once start one job", async () => {
  const { args, ray } = await setUp(undefined, { stages: [{ state: "RUNNING" }] });
  const results = await Promise.all([cli([...args, "--yes"]), cli([...args, "--yes"])]);
  expect([...results.map(({ code }) => code), ray.jobs.size]).toEqual([0, 0, 1]);
});

test("the same job runs anew only once its success has been seen", async () => {
  const { args, ray } = await setUp(undefined, { stages: [{ state: "SUCCEEDED" }] });
  await cli([...args, "--yes"]);
  expect([(await cli([...args, "--yes"])).err, ray.jobs.size]).toEqual([expect.stringContaining("no second one"), 1]);
  await cli([...args, "--yes"]);
  expect(ray.jobs.size).toBe(2);
});

test("a dry run writes what would be sent, and needs no cluster", async () => {
  const { args, ray, folder, dataset } = await setUp();
  const out = join(folder, "job");
  expect((await cli([...args.toSpliced(2, 2), "--dry-run", out])).code).toBe(0);
  expect([ray.requests, (await new Dataset(dataset).receipts.all()).size]).toEqual([[], 0]);
  await cli([...args, "--yes"]);
  const written = readdirSync(out).map((name) => [name, readFileSync(join(out, name), "utf8")]);
  expect(Object.fromEntries(written)).toEqual(onlyJob(ray).files);
});

test("whatever overlaps the user's own questions is left out of the tasks and of the blend", async () => {
  const question = "Why does a steel ship float when a steel nail sinks at once?";
  const task = numberedTask(2);
  const { args, ray, write } = await setUp(
    [numberedTask(1), { ...task, question: `${question} ${task.question}` }].map((row) => JSON.stringify(row)),
  );
  const blend = [question, "What is six times seven?"].map((problem) => JSON.stringify({ problem, answer: "42" }));
  const { err } = await cli([
    ...[...args, "--yes", "--questions", write("exam.csv", `question,answer\n${question},Buoyancy`)],
    ...["--blend", write("other.jsonl", blend.join("\n")), "--blend-ratio", 0.25],
  ]);
  expect(err).toMatch(/Blend: 1 row of other.jsonl, for 25%[^]*Line 2: It shares wording with question 1 of exam.csv/);
  const { files } = onlyJob(ray);
  expect(files["train.jsonl"] + files["blend.jsonl"]).not.toContain("steel");
  expect(rowsOf(files["questions.jsonl"])).toMatchObject([{ answer: "Buoyancy", choices: 0 }]);
});

test("verl gets rows in its own format", async () => {
  const { args, ray } = await setUp(undefined, { gpus: 8 });
  await cli([...args, "--yes", "--recipe", "verl", "--gpus-per-node", 8]);
  expect(rowsOf(onlyJob(ray).files["train.jsonl"])[0].reward_model.ground_truth).toBe(numberedTask(1).answer);
  expect(JSON.parse(onlyJob(ray).files["settings.json"])).toMatchObject({ recipe: "verl", gpusPerNode: 8 });
});

test("the user's own entry point travels as a file, and its name reaches no shell", async () => {
  const { args, ray, write } = await setUp(undefined, { gpus: 2 });
  await cli([...args, "--yes", "--gpus-per-node", 2, "--entry-point", write("my $(own); ppo.py", "print(1)")]);
  expect(onlyJob(ray).files["entry_point.py"]).toBe("print(1)");
  expect(onlyJob(ray).request).toMatchObject({ entrypoint: "python3 launch.py", entrypoint_num_gpus: 2 });
  expect(JSON.stringify(onlyJob(ray))).not.toContain("ppo.py");
});

test.each([
  ["--recipe custom", "needs an entry point"],
  ["--recipe trl --entry-point own.py", "Only the custom recipe"],
  ["--recipe verl --direct-answers", "need the TRL recipe"],
  ["--nodes 2", "choose the verl recipe"],
  ["--direct-answers --blend other.jsonl", "Turn one of the two off"],
  ["--entry-point absent.py", "Cannot read the entry point"],
])("%s is refused, not ignored", async (flags, message) => {
  const { args } = await setUp();
  expect(await cli([...args, "--yes", ...flags.split(" ")])).toMatchObject({
    code: 1,
    err: expect.stringContaining(message),
  });
});
