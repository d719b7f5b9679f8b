import * as vscode from "vscode";
import type { Dataset } from "../../core/dataset/dataset";
import { GooseError } from "../../core/errors";
import { addedToLog } from "../../core/training/job-log";
import { isActive, type RunReport, type RunState } from "../../core/training/run-report";
import { readRun } from "../../core/workflows/runs";
import { FixableError, showError, tell } from "../errors";
import type { Services } from "../services";
import { LiveRun } from "./live-run";
import { RunMonitor } from "./run-monitor";
import { RunPages } from "./run-pages";
import { RunsView } from "./runs-view";

/** The Runs view, its pages and its commands. */
export class Runs implements vscode.Disposable {
  readonly monitor: RunMonitor;
  private readonly pages: RunPages;
  private readonly owned: vscode.Disposable;
  /** The run whose log is streamed to the Output panel: the last one that this window sent. */
  private echo?: { live: LiveRun; log: string; state?: RunState };

  constructor(private readonly services: Services) {
    this.monitor = new RunMonitor(services);
    this.pages = new RunPages(services, this.monitor);
    this.owned = vscode.Disposable.from(
      this.monitor,
      this.pages,
      new RunsView(this.monitor),
      this.monitor.onDidChange(() => this.echoNews()),
      this.monitor.onDidChange(({ run, before }) => this.announce(run, before)),
    );
  }

  /** Shows a run that has just been sent. */
  async welcome(dataset: Dataset, id: string): Promise<void> {
    const live = await this.monitor.open(dataset, id);
    const run = await readRun(dataset, id);
    const channel = this.services.trainingLog;
    channel.appendLine(`Submitted ${id} to ${run.receipt.trainer}`);
    channel.show(true);
    this.echo = { live, log: "" };
    live.follow(run);
    this.pages.show(live);
  }

  /** `target` is the run when the command comes from the view. */
  async show(target: unknown): Promise<void> {
    const live =
      target instanceof LiveRun ? target : await pickRun(this.monitor.all, "Nothing has been sent to a trainer yet.");
    if (live) this.pages.show(live);
  }

  async stop(target: unknown): Promise<void> {
    const active = this.monitor.all.filter(({ report }) => isActive(report.state));
    const live = target instanceof LiveRun ? target : await pickRun(active, "No run is under way.");
    if (!live) return;
    const detail = "What it has learnt so far is lost, unless the model has been saved.";
    const question = `Stop training ${live.report.baseModel}?`;
    if (await vscode.window.showWarningMessage(question, { modal: true, detail }, "Stop")) await live.stop();
  }

  dispose(): void {
    this.owned.dispose();
  }

  private echoNews(): void {
    if (!this.echo) return;
    const { live, log: shown, state: known } = this.echo;
    const [{ log }, { state }] = [live.run, live.report];
    const added = addedToLog(shown, log);
    if (added) {
      this.services.trainingLog.append(added);
      this.echo.log = log;
    }
    if (state !== known) this.services.trainingLog.appendLine(`Status: ${state}`);
    this.echo.state = state;
  }

  private announce(live: LiveRun, before: RunReport): void {
    const { state, status, problem, comparisons, modelFolder } = live.report;
    if (!isActive(before.state)) return;
    const showRun = { label: "Show Run", run: () => this.show(live) };
    if (state === "FAILED")
      showError(new FixableError(`Training failed. ${problem ?? status}`, showRun), this.services.log);
    if (state !== "SUCCEEDED") return;
    const sentences = [
      "Training succeeded.",
      comparisons[0]?.verdict,
      modelFolder && `The model is in ${modelFolder} on the cluster.`,
    ];
    tell(sentences.filter(Boolean).join(" "), showRun);
  }
}

async function pickRun(runs: LiveRun[], whenNone: string): Promise<LiveRun | undefined> {
  if (runs.length === 0) throw new GooseError(whenNone);
  if (runs.length === 1) return runs[0];
  const items = runs.map((live) => ({
    label: live.report.baseModel,
    description: live.report.status,
    detail: live.run.id,
    live,
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: "Which run?", matchOnDetail: true }))?.live;
}
