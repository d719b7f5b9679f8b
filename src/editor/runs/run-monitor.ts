import * as vscode from "vscode";
import type { Dataset } from "../../core/dataset/dataset";
import type { RunReport } from "../../core/training/run-report";
import { mayHaveNews, readReceipts, readRun } from "../../core/workflows/runs";
import { Debounced } from "../debounce";
import { explainError } from "../errors";
import type { Services } from "../services";
import { LiveRun } from "./live-run";

/** Datasets that were sent from this workspace. They need not be any folder's own. */
const SENT_DATASETS = "sentDatasets";
const SETTLE_MS = 500;

/** Knows every run of this window's datasets, from their receipts, and follows those that have not ended. */
export class RunMonitor implements vscode.Disposable {
  private readonly runs = new Map<string, LiveRun>();
  private readonly changes = new vscode.EventEmitter<{ run: LiveRun; before: RunReport }>();
  readonly onDidChange = this.changes.event;
  private readonly owned: vscode.Disposable;

  constructor(private readonly services: Services) {
    const refresh = new Debounced(SETTLE_MS, () => void this.refresh());
    const receipts = vscode.workspace.createFileSystemWatcher("**/*.work/receipts.jsonl");
    const discover = new Debounced(SETTLE_MS, () => void this.discover());
    this.owned = vscode.Disposable.from(
      this.changes,
      refresh,
      discover,
      receipts,
      receipts.onDidCreate(() => discover.request()),
      receipts.onDidChange(() => discover.request()),
      services.context.secrets.onDidChange(() => refresh.request()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => discover.request()),
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (change.affectsConfiguration("goldenGoose")) refresh.request();
      }),
    );
    discover.request();
  }

  /** Newest first. */
  get all(): LiveRun[] {
    return [...this.runs.values()].sort((a, b) => b.report.sentAt.localeCompare(a.report.sentAt));
  }

  /** Asks again about every run that may have news. */
  async refresh(): Promise<void> {
    for (const live of this.runs.values()) if (mayHaveNews(live.run.receipt)) live.follow();
    await this.discover();
  }

  async open(dataset: Dataset, id: string): Promise<LiveRun> {
    const key = `${dataset.path}\0${id}`;
    const known = this.runs.get(key);
    if (known) return known;
    const run = await readRun(dataset, id);
    // Another caller may have been quicker.
    if (this.runs.has(key)) return this.open(dataset, id);
    const live = new LiveRun(this.services, dataset, run, (run, before) => this.changes.fire({ run, before }));
    this.runs.set(key, live);
    if (mayHaveNews(run.receipt)) live.follow();
    else this.changes.fire({ run: live, before: live.report });
    return live;
  }

  async remember(dataset: Dataset): Promise<void> {
    await this.services.context.workspaceState.update(SENT_DATASETS, [...new Set([...this.sent, dataset.path])]);
  }

  dispose(): void {
    this.owned.dispose();
  }

  private get sent(): string[] {
    return this.services.context.workspaceState.get<string[]>(SENT_DATASETS, []);
  }

  /** Picks up runs from before a restart, and those that another window or the command line has sent. */
  private async discover(): Promise<void> {
    const { datasets, log } = this.services;
    const folders = vscode.workspace.workspaceFolders?.map(({ uri }) => uri) ?? [undefined];
    const finders = [
      ...folders.map((folder) => () => datasets.find(folder)),
      ...this.sent.map((path) => () => datasets.at(path)),
    ];
    for (const find of finders) {
      try {
        const dataset = find();
        if (dataset) await this.discoverIn(dataset);
      } catch (error) {
        explainError(error, log);
      }
    }
  }

  private async discoverIn(dataset: Dataset): Promise<void> {
    for (const [id, receipt] of await readReceipts(dataset)) {
      const live = await this.open(dataset, id);
      // A receipt is written before the upload, and the cluster may have been asked too early.
      if (receipt.confirmed && !live.run.receipt.confirmed) live.follow(await readRun(dataset, id));
    }
  }
}
