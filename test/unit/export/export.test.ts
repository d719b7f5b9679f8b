import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import type { Dataset } from "../../../src/core/dataset/dataset";
import { EXPORT_FORMATS } from "../../../src/core/dataset/export/formats";
import { promptHash } from "../../../src/core/hash";
import type { Task } from "../../../src/core/task/row";
import { studentPrompt } from "../../../src/core/task/student-prompt";
import { selectTrainingSet } from "../../../src/core/workflows/training-set";
import { cli } from "../../support/cli";
import { append, datasetOf, mixedTasks, plainTask, range, sourcedTask } from "../../support/export-tasks";
import { readJsonLines } from "../../support/files";

const FILES = ["README.md", "reward.py", "train.jsonl", "validation.jsonl"];
const folderOf = (dataset: Dataset) => join(dirname(dataset.path), "out");
const contents = (folder: string) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));

async function exported(dataset: Dataset, format = "goose-reason", ...flags: string[]) {
  const folder = folderOf(dataset);
  const result = await cli(["export", dataset.path, "--format", format, "--out", folder, ...flags]);
  const rows = ["train", "validation"].flatMap((split) => readJsonLines(join(folder, `${split}.jsonl`)));
  return { ...result, folder, rows };
}

/** A value's column types. Lists of options differ in length, and NeMo Gym keys each by its letter. */
function shapeOf(value: unknown): unknown {
  if (Array.isArray(value)) return [shapeOf(value[0])];
  if (value === null || typeof value !== "object") return value === null ? "null" : typeof value;
  return Object.entries(value).map(([key, inner]) => [key, shapeOf(inner)]);
}

it.each(EXPORT_FORMATS)("writes %s with one schema, though the rows differ", async (format) => {
  const { code, out, rows, folder } = await exported(datasetOf(mixedTasks(40)), format);
  expect(code).toBe(0);
  expect(out).toMatch(/Exported 40 tasks[^]*for validation[^]*source text itself/);
  expect(readdirSync(folder).sort()).toEqual(FILES);
  expect(rows).toHaveLength(40);
  const shapes = new Set(rows.map((row) => JSON.stringify(shapeOf(row))));
  expect([...shapes]).toEqual([expect.not.stringContaining("null")]);
  expect(contents(folder)["train.jsonl"]).toContain("水位");
});

it("gives each trainer the student's prompt and the key", async () => {
  const task = sourcedTask(1, "a.md");
  const prompt = [{ role: "user", content: studentPrompt(task) }];
  const dataset = datasetOf([task]);
  expect((await exported(dataset, "trl")).rows).toEqual([{ id: task.id, prompt, answer: task.answer }]);
  expect((await exported(dataset, "verl")).rows).toMatchObject([
    { prompt, reward_model: { ground_truth: task.answer } },
  ]);
  expect((await exported(dataset, "nemo-gym")).rows).toMatchObject([
    {
      responses_create_params: { input: prompt },
      options: task.options.map((option, index) => ({ ["ABCD"[index]!]: option })),
      expected_answer: task.answer,
    },
  ]);
});

it.each(EXPORT_FORMATS)("lets no folder or account name into %s or its card", async (format) => {
  const paths = ["../../home/marjorie/clients/marjorie-notes.md", "C:/Users/Quentin/clients/brief.md", "clients/x.md"];
  const tasks = range(0, 12).map((n) => {
    const task = sourcedTask(n, paths[n % 3]!);
    const source = {
      ...task.source,
      licence: "CC-BY-4.0",
      credit: "See /home/marjorie/clients/CREDITS or https://example.org/a",
    };
    return { ...task, source, model: "/home/marjorie/models/writer.gguf", reviewer: "marjorie" };
  });
  const dataset = datasetOf(tasks);
  const files = contents((await exported(dataset, format)).folder);
  expect(JSON.stringify(files)).not.toMatch(/marjorie|quentin|clients|golden-goose-test/i);
  for (const fact of [
    "user-notes.md",
    "brief.md",
    "CC-BY-4.0 (12)",
    "writer.gguf (12)",
    "https://example.org/a",
    "`mask-count`",
    "source text itself",
  ]) {
    expect(files["README.md"]).toContain(fact);
  }
});

it("keeps a row's text from becoming markup in the card", async () => {
  const task = { ...plainTask(0), source: { path: "a|b.md", credit: "![x](https://example.org/x.png)\n<img src=x>" } };
  const card = contents((await exported(datasetOf([task]))).folder)["README.md"];
  expect(card).toContain("| a\\|b.md | not recorded | !\\[x\\](https://example.org/x.png) \\<img src=x\\> | 1 | 0 |");
});

it("leaves out errors, repeats and too easy tasks, counts them, and keeps what it can when asked", async () => {
  const easy = sourcedTask(2, "a.md");
  const counts = { planned: 8, right: 8, wrong: 0, cutOff: 0, failed: 0, full: true, picks: {} };
  const sampling = { temperature: 1, topP: 1, maxTokens: 100 };
  const dataset = datasetOf([
    sourcedTask(1, "a.md"),
    { ...easy, measurements: [{ model: "small", role: "student", sampling, promptHash: promptHash(easy), ...counts }] },
    { ...sourcedTask(3, "a.md"), question: "There is no gap." },
    { ...sourcedTask(4, "a.md"), answer: "Z" },
    { ...sourcedTask(1, "a.md"), id: "twin" },
    { ...sourcedTask(5, "a.md"), id: "task-1" },
    "{ torn",
  ]);
  const ids = async (...flags: string[]) => (await exported(dataset, "trl", ...flags)).rows.map((row) => row.id);
  const { out, rows } = await exported(dataset, "trl", "--student", "small");
  expect(rows).toMatchObject([{ id: "task-1" }]);
  expect(out).toMatch(/5 lines with errors[^]*Line 5: It repeats the task on line 1[^]*1 line too easy[^]*too small/);
  expect(await ids("--student", "large")).toEqual(["task-1", "task-2"]);
  expect(await ids("--student", "small", "--include-easy", "--include-errors")).toEqual(["task-1", "task-2", "task-3"]);
});

it("warns of a finding on the whole set, and exports it even so", async () => {
  const { code, out, rows } = await exported(
    datasetOf(range(0, 60).map((n) => ({ ...plainTask(10 * n), answer: "B" }))),
  );
  expect([code, rows.length]).toEqual([0, 60]);
  expect(out).toMatch(/Warning: .*blind rule/);
});

it("says loudly that a secret is in the export, unless it was dismissed", async () => {
  const task = plainTask(0);
  const leaky = { ...task, question: `The key was ${"AKIA"}Q3ZX7TLM2VB5NW4R. ${task.question}` };
  const { out, folder } = await exported(datasetOf([leaky]));
  expect(out).toMatch(/SECRETS: 1 possible secret[^]*Line 1[^]*ARE IN THE EXPORT/);
  expect(contents(folder)["README.md"]).toContain("1 possible secret");
  expect((await exported(datasetOf([{ ...leaky, dismissed: ["secret"] }]))).out).not.toMatch(/secret/i);
});

it("replaces an earlier export whole, and touches nothing else", async () => {
  const dataset = datasetOf(mixedTasks(40));
  const { folder } = await exported(dataset, "verl");
  writeFileSync(join(folder, "notes.txt"), "mine");
  writeFileSync(dataset.path, `${JSON.stringify(plainTask(9000))}\n`);
  expect((await exported(dataset, "trl")).rows).toHaveLength(1);
  expect(readdirSync(folder).sort()).toEqual([...FILES, "notes.txt"].sort());
  expect(contents(folder)).toMatchObject({ "notes.txt": "mine", "validation.jsonl": "" });
});

it("leaves an earlier export as it was when the next fails or is interrupted", async () => {
  const dataset = datasetOf(mixedTasks(12));
  const { folder } = await exported(dataset);
  const before = contents(folder);
  const args = ["export", dataset.path, "--format", "trl", "--out", folder];
  expect(await cli(args, { signal: AbortSignal.abort() })).toMatchObject({
    code: 1,
    err: expect.stringContaining("Interrupted"),
  });
  writeFileSync(dataset.path, "{ torn\n");
  expect(await cli(args)).toMatchObject({ code: 1, err: expect.stringContaining("is fit to train on") });
  expect(contents(folder)).toEqual(before);
});

it("replaces someone else's README only when told to, and the dataset never", async () => {
  const dataset = datasetOf([plainTask(0)]);
  const folder = folderOf(dataset);
  mkdirSync(folder);
  writeFileSync(join(folder, "README.md"), "mine");
  expect(await exported(dataset)).toMatchObject({ code: 1, err: expect.stringMatching(/README.md.*--overwrite/) });
  expect(contents(folder)).toEqual({ "README.md": "mine" });
  expect((await exported(dataset, "trl", "--overwrite")).code).toBe(0);

  const inside = join(folder, "train.jsonl");
  renameSync(dataset.path, inside);
  const { code, err } = await cli(["export", inside, "--format", "trl", "--out", folder, "--overwrite"]);
  expect([code, readJsonLines(inside)]).toEqual([1, [plainTask(0)]]);
  expect(err).toContain("the dataset itself");
});

it("explains wrong arguments", async () => {
  const dataset = datasetOf([plainTask(0)]);
  const failure = (text: string) => ({ code: 1, err: expect.stringContaining(text) });
  expect(await exported(dataset, "csv")).toMatchObject(failure("goose-reason, trl, verl, nemo-gym"));
  expect(await exported(dataset, "trl", "--validation-share", "0.9")).toMatchObject(failure("from 0 to 0.5"));
  expect(await cli(["export", dataset.path, "--format", "trl", "--out", dataset.path])).toMatchObject(
    failure("Name a folder"),
  );
  expect(await cli(["export", `${dataset.path}x`, "--format", "trl", "--out", folderOf(dataset)])).toMatchObject(
    failure("does not exist"),
  );
});

it("lets only checked tasks leave when the file changes meanwhile", async () => {
  const dataset = datasetOf([plainTask(0)]);
  const set = await selectTrainingSet(dataset);
  async function leaving(): Promise<Task[]> {
    const tasks = [];
    for await (const task of set.tasks("train")) tasks.push(task);
    return tasks;
  }
  append(dataset, [plainTask(10)]);
  expect(await leaving()).toMatchObject([plainTask(0)]);
  writeFileSync(dataset.path, `${JSON.stringify(plainTask(20))}\n`);
  await expect(leaving()).rejects.toThrow("was changed after its tasks were checked");
});
