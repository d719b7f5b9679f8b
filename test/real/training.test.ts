import { execFile } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { listTensors } from "../../src/core/models/built-in/convert/safetensors";
import { BlindTally } from "../../src/core/task/blind-rules";
import { toTask } from "../../src/core/task/draft";
import { letterOf, type Task } from "../../src/core/task/row";
import { parseJobLog } from "../../src/core/training/job-log";
import type { RunReport } from "../../src/core/training/run-report";
import { REPOSITORY } from "../rigs/editor";
import { BASE_MODEL, baseWeights, RIG_PYTHON, startRay, TRAINER_ENVIRONMENT } from "../rigs/ray";
import { cli } from "../support/cli";
import { composed, type Material } from "../support/drafts";
import { readJsonLines, sharedPath, temporaryFolder } from "../support/files";
import { IS_LONG } from "../support/long";

if (IS_LONG) vi.setConfig({ testTimeout: 60 * 60_000 });

/** Sums, whose prompts are so short that a CPU trains on them in seconds. */
const shortTasks = (): Task[] =>
  Array.from({ length: 24 }, (_, index) => {
    const [a, b, right] = [11 + index, 3 + (index % 5), Math.floor(index / 6) % 3];
    return {
      question: `Adding ${a} and ${b} gives [MASK].`,
      options: [0, 1, 2].map((position) => `a total of ${a + b + position - right}`),
      answer: letterOf(right),
      source: { path: `sums-${index % 6}.md` },
    };
  });

function corpusTasks(): Task[] {
  const tally = new BlindTally();
  return readJsonLines<Material & { source: string }>(sharedPath("cases", "pivots.jsonl")).map((material, seed) => {
    const task = toTask(composed(material, { id: `case-${seed}`, seed, optionCount: 4 }, tally));
    tally.add(task);
    return { ...task, source: { path: material.source } };
  });
}

function writeRows(name: string, rows: object[]): string {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, rows.map((row) => JSON.stringify(row)).join("\n"));
  return path;
}

async function readTensor(path: string, name: string): Promise<number[]> {
  const file = await open(path);
  onTestFinished(() => file.close());
  return [...(await (await listTensors(file)).find((tensor) => tensor.name === name)!.read())];
}

/** Runs a dry run's folder, and returns its log. */
async function launch(job: string): Promise<string> {
  const env = { ...process.env, ...TRAINER_ENVIRONMENT };
  return (await promisify(execFile)(RIG_PYTHON, [join(job, "launch.py")], { env })).stdout;
}

test("a run on real Ray has mixed groups, changes the weights, and reports accuracy before and after", async () => {
  const ray = await startRay();
  onTestFinished(() => ray.stop());
  const dataset = writeRows("tasks.goose.jsonl", IS_LONG ? corpusTasks() : shortTasks());
  const { code, out, err } = await cli([
    ...["send", dataset, "--trainer", ray.url, "--base-model", ray.baseModel, "--yes", "--wait"],
    ...["--direct-answers", "--validation-share", 0.3, "--group-size", 4],
    ...(IS_LONG ? ["--steps", 20, "--learning-rate", 1e-5] : ["--steps", 2, "--tasks-per-rollout", 3]),
  ]);
  mkdirSync(join(REPOSITORY, "test-output"), { recursive: true });
  writeFileSync(join(REPOSITORY, "test-output", "training-run.log"), err + out);
  expect(code, err).toBe(0);
  expect(out).toMatch(/Held-out tasks .* before \d+% .* after \d+% .* chance (33|25)%/);

  const report: RunReport = JSON.parse((await cli(["runs", dataset, "latest", "--json"])).out);
  expect(report.rewards.filter(({ mixed }) => mixed).length).toBeGreaterThan(0);
  const { path, tensor } = baseWeights();
  const before = await readTensor(path, tensor);
  const after = await readTensor(join(report.modelFolder!, "model.safetensors"), tensor);
  const changes = after.map((weight, index) => Math.abs(weight - before[index]));
  expect(changes.filter((change) => change > 0).length).toBeGreaterThan(before.length / 2);
  expect(changes.filter((change) => change > 1e-3)).toEqual([]);

  const asked = readJsonLines<Record<string, string>>(join(report.modelFolder!, "evaluation-validation.jsonl"));
  const accuracy = (when: string) => asked.filter((row) => row[when].endsWith(`{${row.answer}}`)).length / asked.length;
  expect(report.comparisons).toMatchObject([
    { total: asked.length, before: { value: accuracy("before") }, after: { value: accuracy("after") } },
  ]);
});

test("a dry run trains without Ray: free replies, LoRA, a blend and the user's own questions", async () => {
  const [job, models] = [join(temporaryFolder(), "job"), temporaryFolder()];
  const { code, err } = await cli([
    ...["send", writeRows("tasks.goose.jsonl", shortTasks()), "--dry-run", job, "--base-model", BASE_MODEL],
    ...["--blend", writeRows("other.jsonl", [{ problem: "What is 6 times 7?", answer: 42 }])],
    ...["--questions", writeRows("exam.jsonl", [{ question: "What is the capital of Peru?", answer: "Lima" }])],
    ...["--lora", "--steps", 2, "--group-size", 2, "--tasks-per-rollout", 2, "--max-completion-tokens", 4],
    ...["--evaluation-limit", 2, "--output-folder", models],
  ]);
  expect(code, err).toBe(0);

  const stdout = await launch(job);
  const { evaluations, modelFolder, warnings } = parseJobLog(stdout);
  expect(stdout).toContain("Draws in this run: 2, 50% of them from the 1 blended");
  expect(evaluations.map(({ set, when }) => `${set} ${when}`)).toEqual([
    "validation before",
    "questions before",
    "validation after",
    "questions after",
  ]);
  // Four tokens hold no answer, and the run must own up to that.
  expect(evaluations.at(-1)).toMatchObject({ total: 1, right: 0, unanswered: 1, gained: 0, lost: 0 });
  expect(warnings.join()).toContain("nothing to learn from");
  expect(existsSync(join(modelFolder!, "adapter_model.safetensors"))).toBe(true);
});

test("the second update on a rollout is clipped when the first went far", async () => {
  const [job, models] = [join(temporaryFolder(), "job"), temporaryFolder()];
  await cli([
    ...["send", writeRows("tasks.goose.jsonl", shortTasks()), "--dry-run", job, "--base-model", BASE_MODEL],
    ...["--direct-answers", "--steps", 2, "--group-size", 4, "--tasks-per-rollout", 3, "--learning-rate", 1e-3],
    ...["--kl-coefficient", 0, "--validation-share", 0, "--output-folder", models],
  ]);
  const stdout = await launch(job);
  const [first, second] = Array.from(stdout.matchAll(/"clipped": ([\d.]+)/g), ([, share]) => Number(share));
  expect([first, second > 0]).toEqual([0, true]);
});
