import { writeFile } from "node:fs/promises";
import { basename } from "node:path";
import * as vscode from "vscode";
import type { Dataset } from "../../core/dataset/dataset";
import { readRows, type Row } from "../../core/dataset/rows";
import { GooseError } from "../../core/errors";
import { describeJudging, judgeDataset } from "../../core/workflows/judge";
import { measureDataset } from "../../core/workflows/measure";
import { makeReport } from "../../core/workflows/report";
import { resume } from "../../core/workflows/review";
import { assertSaved } from "../datasets";
import { runCommand, tell } from "../errors";
import { DraftSession } from "../panel/draft-session";
import type { TaskPanel } from "../panel/task-panel";
import { withCancellableProgress } from "../progress";
import type { Services } from "../services";
import { rowAt } from "../task-files/task-file";

const PREVIEW = "goldenGoose.previewTask";

/** The dataset that a command is about, once it is saved and has something in it. */
async function datasetFor(services: Services, target: unknown, command: string): Promise<Dataset | undefined> {
  const dataset = await services.datasets.named(target);
  if (!dataset) return undefined;
  assertSaved(dataset, runCommand("Save and Continue", `goldenGoose.${command}`, vscode.Uri.file(dataset.path)));
  if ((await dataset.index()).lineCount === 0) throw new GooseError("The dataset has no tasks yet. Accept some first.");
  return dataset;
}

interface LongRun {
  signal: AbortSignal;
  onWait: (reason: string) => void;
  onProgress: (done: number, total: number) => void;
}

/** Runs over a dataset with a progress bar, then says how it went, also when it was cancelled. */
async function runOver(
  dataset: Dataset,
  title: string,
  work: (run: LongRun) => Promise<{ text: string; stoppedBy?: unknown }>,
): Promise<void> {
  const controller = new AbortController();
  const result = await withCancellableProgress(title, controller, (report) =>
    work({
      signal: controller.signal,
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
  const dataset = await datasetFor(services, target, "measure");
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
  await runOver(dataset, "Measuring", async (run) => {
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
  const dataset = await datasetFor(services, target, "judge");
  if (!dataset) return;
  const judge = await services.model("judge");
  const options = { judge, concurrency: await services.concurrency(judge) };
  await runOver(dataset, "Judging", async (run) => {
    const summary = await judgeDataset(dataset, { ...options, ...run });
    return { text: describeJudging(summary), stoppedBy: summary.stoppedBy };
  });
}

/** In a webview, or with `file` as a page of its own. */
export async function reportCommand(services: Services, target: unknown, as: "view" | "file"): Promise<void> {
  const dataset = await datasetFor(services, target, as === "view" ? "report" : "saveReport");
  if (!dataset) return;
  const defaultUri = vscode.Uri.file(dataset.path.replace(/\.\w+$/, ".report.html"));
  const file =
    as === "file" ? await vscode.window.showSaveDialog({ defaultUri, filters: { HTML: ["html"] } }) : undefined;
  if (as === "file" && !file) return;

  const linkTo = ({ line }: { line: number }): string =>
    `command:${PREVIEW}?${encodeURIComponent(JSON.stringify([dataset.path, line]))}`;
  const controller = new AbortController();
  const page = await withCancellableProgress("Checking the dataset", controller, () =>
    makeReport(dataset, { linkTo: file ? undefined : linkTo, signal: controller.signal }),
  );
  if (!page) return;
  if (file) return writeFile(file.fsPath, page).then(() => tell(`The report is in ${file.fsPath}.`));
  const options = {
    enableCommandUris: [PREVIEW],
    enableFindWidget: true,
    retainContextWhenHidden: true,
    localResourceRoots: [],
  };
  vscode.window.createWebviewPanel(
    "goldenGoose.report",
    `Report: ${basename(dataset.path)}`,
    vscode.ViewColumn.One,
    options,
  ).webview.html = page;
}

/** Opens the row on a line of a task file, or else the one under the cursor. */
export async function previewTask(services: Services, panel: TaskPanel, path: unknown, line: unknown): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const file = typeof path === "string" ? path : editor?.document.fileName;
  const number = typeof line === "number" ? line : (editor?.selection.active.line ?? 0) + 1;
  if (!file) throw new GooseError("Put the cursor on a row of a task file first.");
  const open = vscode.workspace.textDocuments.find(({ fileName }) => fileName === file);
  const row = open ? rowAt(open, number - 1) : await rowOnDisk(file, number);
  if (!row?.task) throw new GooseError(`Line ${number} is not a task: ${row?.problem ?? "it is empty"}.`);
  const dataset = services.datasets.at(file);
  panel.show(new DraftSession(services, dataset, await resume(dataset, row.task)));
}

async function rowOnDisk(path: string, line: number): Promise<Row | undefined> {
  for await (const row of readRows(path)) if (row.line >= line) return row.line === line ? row : undefined;
  return undefined;
}
