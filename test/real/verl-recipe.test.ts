import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { mixedTasks, verlJob } from "../support/export-tasks";
import { pythonResult, runPython } from "../support/python";

// verl itself needs a GPU to train. test/consumers gives it the settings and rows; here a script stands in for its run.

const SET_UP = `
import json, sys
from dataclasses import replace
from pathlib import Path
from job import run_explained
from settings import read_settings
settings = read_settings(Path("settings.json"))
`;

const taggedLines = (log: string) =>
  [...log.matchAll(/^\[golden-goose\] (.*)$/gm)].map(([, fields]) => JSON.parse(fields!));

const reported = (job: string, program: string) =>
  taggedLines(runPython("trainer", ["-c", SET_UP + program], job).stdout);

function follow(job: string, verl: string, longestStepSeconds = 60) {
  writeFileSync(join(job, "scripted.py"), verl);
  const log = 'VerlLog(settings, Path("validation"), 0.25)';
  const imports = "from train_verl import VerlLog, run_verl";
  return reported(
    job,
    `${imports}\nrun_explained(lambda: run_verl([sys.executable, "scripted.py"], ${log}, ${longestStepSeconds}))`,
  );
}

it("explains a cluster that lacks verl", async () => {
  const { status, stdout } = runPython("trainer", ["launch.py"], await verlJob(mixedTasks(3)));
  expect(status).toBe(1);
  expect(taggedLines(stdout)).toEqual([{ problem: expect.stringMatching(/lacks verl.*pip install 'verl\[vllm\]==/) }]);
});

it("explains too few GPUs, and a name that verl would take for a variable", async () => {
  const job = await verlJob(mixedTasks(3), { nodes: 2, gpusPerNode: 4, baseModel: "${oc.env:HOME}" });
  const program = `
from verl_cluster import check_gpus
from verl_config import Data, overrides
for gpus in ([0], [0, 8, 2], [4, 0, 8]):
    run_explained(lambda: check_gpus(settings, gpus))
run_explained(lambda: overrides(settings, Data(Path("t"), Path("v"), 3, 0, 100, 100), Path("m")))
`;
  expect(reported(job, program).map(({ problem }) => problem)).toEqual([
    expect.stringContaining("needs a GPU"),
    expect.stringMatching(/2 x 4 GPUs.*have 8, 2\./),
    expect.stringContaining("as a variable"),
  ]);
});

it("fits two even updates to any dataset and number of GPUs", async () => {
  const program = `
from verl_config import tasks_per_rollout
print(json.dumps([
    [tasks, gpus, group, tasks_per_rollout(replace(settings, gpus_per_node=gpus, group_size=group), tasks)]
    for tasks in (1, 3, 45, 5000) for gpus in (1, 3, 8, 64) for group in (2, 5, 16)
]))`;
  const plans = pythonResult<[number, number, number, number][]>(
    "trainer",
    ["-c", SET_UP + program],
    await verlJob(mixedTasks(3)),
  );
  expect(plans).toContainEqual([5000, 64, 16, 256]);
  expect(plans).toContainEqual([45, 8, 16, 44]);
  for (const [tasks, gpus, group, batch] of plans) {
    expect([batch % 2, ((batch / 2) * group) % gpus]).toEqual([0, 0]);
    expect(batch).toBeLessThanOrEqual(Math.max(tasks, 2 * gpus));
  }
});

it("passes over prompts that leave no room to reply, and keeps to the evaluation limit", async () => {
  const job = await verlJob(mixedTasks(60), { maxCompletionTokens: 50, evaluationLimit: 2 });
  const program = `
from report import report
from verl_data import prepare_data
length = lambda messages: 60 if "水位" in messages[0]["content"] else 40
data = prepare_data(settings, Path("."), Path("data"), length, 100)
report(longest=data.longest_prompt, held=len(data.validation_file.read_bytes().splitlines()), kept="水位" in data.train_file.read_text("utf-8"))
`;
  const lines = reported(job, program);
  expect(lines[0].warning).toMatch(/train.jsonl passed over/);
  expect(lines.at(-1)).toEqual({ longest: 40, held: 2, kept: false });
});

it("reports steps, and accuracy before and after", async () => {
  const job = await verlJob(mixedTasks(3), { steps: 3 });
  const replies = (...rows: [string, string, number][]) =>
    rows.map(([input, output, score]) => `${JSON.stringify({ input, output, gts: "A", score })}\n`).join("");
  const [right, wrong] = ["\\boxed{A}", "\\boxed{B}"];
  mkdirSync(join(job, "validation"));
  writeFileSync(join(job, "validation", "0.jsonl"), replies(["p", right, 1], ["q", "Hmm", 0], ["r", right, 0]));
  writeFileSync(join(job, "last.jsonl"), replies(["r", right, 1], ["q", right, 1], ["p", wrong, 0]));
  const verl = `
import os
worker = "\\x1b[36m(TaskRunnerV1 pid=7)\\x1b[0m "
print(worker + "Dumped generations to validation/0.jsonl")
print(worker + "step:0 - val-core/golden-goose/acc/mean@1:np.float64(0.33)")
print(worker + "step:1 - actor/kl_loss:1e-03 - actor/grad_norm:nan - critic/score/mean:0.25")
print(worker + "step:2 - training/global_step:2 - critic/score/mean:np.float64(0.5)")
os.rename("last.jsonl", "validation/2.jsonl")
`;
  const evaluation = { set: "validation", total: 3, chance: 0.25 };
  expect(follow(job, verl)).toEqual([
    { evaluation: { ...evaluation, when: "before", right: 1, unanswered: 2 } },
    { step: 2, totalSteps: 3, reward: 0.25, kl: 0.001, seconds: expect.any(Number) },
    { step: 3, totalSteps: 3, reward: 0.5, seconds: expect.any(Number) },
    { evaluation: { ...evaluation, when: "after", right: 2, unanswered: 0, gained: 2, lost: 1 } },
  ]);
});

it.each([
  ["a lack of memory", 'raise RuntimeError("CUDA out of memory.")', /^Memory ran out/, 60],
  ["a missing package", "import vllm", /No module named 'vllm'.*pip install/, 60],
  ["any other failure", 'raise ValueError("Odd shape")', /verl failed \(ValueError: Odd shape\)/, 60],
  ["a run that finds nothing to learn from", "import time; time.sleep(600)", /finished no step/, 0.2],
])("explains %s", async (_, verl, problem, longestStepSeconds) => {
  expect(follow(await verlJob(mixedTasks(3)), verl, longestStepSeconds)).toEqual([
    { problem: expect.stringMatching(problem) },
  ]);
});
