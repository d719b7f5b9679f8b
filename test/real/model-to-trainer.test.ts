import { execFile } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { Dataset } from "../../src/core/dataset/dataset";
import { checkTask } from "../../src/core/quality/check-task";
import { isError } from "../../src/core/task/finding";
import { originalPassage } from "../../src/core/task/question";
import { studentPrompt } from "../../src/core/task/student-prompt";
import { runBatch } from "../../src/core/workflows/batch";
import { collect } from "../../src/core/workflows/catalogue";
import { extractPassages } from "../../src/core/workflows/extract";
import { startDraft } from "../../src/core/workflows/start-draft";
import { REPOSITORY } from "../rigs/editor";
import { startLlamaServer } from "../rigs/llama";
import { startRay } from "../rigs/ray";
import { STAND_IN } from "../rigs/stand-in";
import { cli } from "../support/cli";
import { connectServer } from "../support/connect";
import { readJsonLines, sharedPath } from "../support/files";
import { IS_LONG } from "../support/long";

/** The passages are chosen by rule: in each of these, the usable ones a quarter, half and three quarters through. */
const FILES = [
  "maths/d2l-convexity.md",
  "maths/stacks-brauer.tex",
  "maths/olp-non-enumerability.tex",
  "science/physics-bernoulli.md",
  "law/ideal-v-fidelity.txt",
  "law/reagan-v-aiken.html",
  "programming/cp-prefix-function.md",
  "security/owasp-csrf.md",
  "security/owasp-password-storage.html",
  "security/rfc6749.txt",
];
const POSITIONS = [0.25, 0.5, 0.75];
/** All 30 take over ten minutes on two cores, so only a long run has them all. Others take the shortest. */
const SHORT_RUN_PASSAGES = STAND_IN ? 8 : 3;
const SETTINGS = { recipe: "balanced", optionCount: 9 } as const;

const output = join(REPOSITORY, "test-output", "real-model");
const dataset = new Dataset(join(output, "tasks.goose.jsonl"));

async function chosenPassages() {
  const drafts = [];
  for (const file of FILES) {
    const usable = (await collect(extractPassages(sharedPath("corpus", file)))).filter(({ skip }) => !skip);
    for (const share of POSITIONS)
      drafts.push(startDraft(dataset, usable[Math.floor(share * usable.length)], SETTINGS, drafts.length));
  }
  expect(new Set(drafts.map((draft) => draft.passage)).size).toBe(30);
  return IS_LONG ? drafts : drafts.sort((a, b) => a.passage.length - b.passage.length).slice(0, SHORT_RUN_PASSAGES);
}

/** A dataset of the tasks whose prompts the model reads soonest. */
function shortestTasks(name: string, count: number): string {
  const tasks = readJsonLines(dataset.path).sort((a, b) => studentPrompt(a).length - studentPrompt(b).length);
  const lines = tasks.slice(0, count).map((task) => `${JSON.stringify(task)}\n`);
  writeFileSync(join(output, name), lines.join(""));
  return join(output, name);
}

test("a real model makes valid tasks from at least half of the passages", { timeout: 60 * 60_000 }, async () => {
  rmSync(output, { recursive: true, force: true });
  mkdirSync(output, { recursive: true });
  const waiting = await chosenPassages();
  const server = await startLlamaServer({ slots: 2 });
  onTestFinished(() => server.stop());

  const log: string[] = [];
  const started = Date.now();
  const summary = await runBatch({ waiting, drafted: [], existing: 0 }, dataset, {
    ...SETTINGS,
    model: connectServer(server),
    accept: true,
    concurrency: 2,
    onResult({ draft, outcome, cause }) {
      log.push(`${draft.source.path}:${draft.source.line} ${outcome} ${cause ?? ""}`);
      writeFileSync(join(output, "outcomes.txt"), log.join("\n"));
    },
  });
  console.log(server.model, summary.counts, `in ${Math.round((Date.now() - started) / 1000)} s`);

  expect(summary.stoppedBy).toBeUndefined();
  const tasks = readJsonLines(dataset.path);
  expect(tasks.length).toBeGreaterThanOrEqual(waiting.length / 2);
  for (const task of tasks) {
    expect(task.options).toHaveLength(9);
    expect(checkTask(task).filter(isError)).toEqual([]);
    expect(waiting.map((draft) => draft.passage)).toContain(originalPassage(task)!.passage);
  }
});

test("measure runs on the real model, and accounts for every rollout", async () => {
  const server = await startLlamaServer();
  onTestFinished(() => server.stop());
  const file = shortestTasks("measured.jsonl", IS_LONG ? 2 : 1);
  const { out } = await cli([
    ...["measure", file, "--server", server.url, "--all", "--concurrency", 1],
    ...["--rollouts", 4, "--max-tokens", IS_LONG ? 100 : 30],
  ]);
  console.log(out);
  for (const { measurements } of readJsonLines(file)) {
    const [{ model, right, wrong, cutOff, failed }] = measurements!;
    expect([model, right + wrong + cutOff + failed]).toEqual([server.model, 4]);
  }
});

test("the built command line trains on those tasks with real Ray and TRL", async () => {
  const ray = await startRay();
  onTestFinished(() => ray.stop());
  const tasks = IS_LONG ? dataset.path : shortestTasks("trained.goose.jsonl", 1);
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [
    ...[join(REPOSITORY, "dist", "cli.js"), "send", tasks, "--trainer", ray.url, "--base-model", ray.baseModel],
    ...[
      "--steps",
      "2",
      "--group-size",
      "2",
      "--max-completion-tokens",
      "8",
      "--kl-coefficient",
      "0",
      "--wait",
      "--yes",
    ],
  ]);
  writeFileSync(join(output, "training.log"), stderr + stdout);

  expect(stdout).toMatch(/^golden-goose-\S+ SUCCEEDED$/m);
  expect(stderr).toMatch(/"step": 2\b/);
  const folder = /The trained model is in (.+) on the cluster/.exec(stdout)![1];
  expect(existsSync(join(folder, "model.safetensors"))).toBe(true);
});
