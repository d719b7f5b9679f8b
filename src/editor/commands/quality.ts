import * as vscode from "vscode";
import type { Dataset } from "../../core/dataset/dataset";
import { describeJudging, judgeDataset } from "../../core/workflows/judge";
import { measureDataset } from "../../core/workflows/measure";
import { runCommand, tell } from "../errors";
import { withCancellableProgress } from "../progress";
import type { Services } from "../services";
import { datasetWithTasks } from "./dataset-with-tasks";

interface LongRun {
  signal: AbortSignal;
  onWait: (reason: string) => void;
  onProgress: (done: number, total: number) => void;
}

/** Runs over a dataset with a progress bar, then says how it went, also when it was cancelled. */
async function runOver(
  services: Services,
  dataset: Dataset,
  title: string,
  work: (run: LongRun) => Promise<{ text: string; stoppedBy?: unknown }>,
): Promise<void> {
  const controller = new AbortController();
  const signal = AbortSignal.any([controller.signal, services.requests.signal]);
  signal.addEventListener("abort", () => controller.abort());
  const result = await withCancellableProgress(title, controller, (report) =>
    work({
      signal,
      onWait: report,
      onProgress: (done, total) => report(`${done} of ${total} tasks`),
    }),
  );
  if (!result) return;
  const rest = result.stoppedBy ? " Run it again to go on from here." : "";
  tell(result.text + rest, runCommand("Show Report", "goldenGoose.report", vscode.Uri.file(dataset.path)));
  if (result.stoppedBy && !controller.signal.aborted) throw result.stoppedBy as Error;
}

export async function measureCommand(services: Services, target: unknown): Promise<void> {
  const dataset = await datasetWithTasks(services, target, "measure");
  if (!dataset) return;
  const options = await services.measureOptions();
  const [all, blind, teacher] = [
    { label: "Run every task in full", description: "Otherwise most stop once their outcome is mixed" },
    { label: "Also without the passage", description: "Shows whether the options give the answer away" },
    { label: "Have the proposing model try unsolved tasks", description: "Shows which keys are suspect", picked: true },
  ];
  const offered = options.teacher ? [all, blind, teacher] : [all, blind];
  const title = `Measure with ${options.rollouts} tries at each task`;
  const picked = await vscode.window.showQuickPick(offered, { title, canPickMany: true });
  if (!picked) return;
  const extras = {
    all: picked.includes(all),
    withoutPassage: picked.includes(blind),
    teacher: picked.includes(teacher) ? options.teacher : undefined,
  };
  await runOver(services, dataset, "Measuring", async (run) => {
    const { summary, stoppedBy } = await measureDataset(dataset, {
      ...options,
      ...extras,
      ...run,
      onRollout: (failure) => failure && services.log.warn(failure.message),
    });
    return { text: summary.describe().join(" "), stoppedBy };
  });
}

export async function judgeCommand(services: Services, target: unknown): Promise<void> {
  const dataset = await datasetWithTasks(services, target, "judge");
  if (!dataset) return;
  const judge = await services.model("judge");
  const options = { judge, concurrency: services.concurrency(judge) };
  await runOver(services, dataset, "Judging", async (run) => {
    const summary = await judgeDataset(dataset, { ...options, ...run });
    return { text: describeJudging(summary), stoppedBy: summary.stoppedBy };
  });
}
