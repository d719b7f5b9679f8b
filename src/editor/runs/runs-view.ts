import * as vscode from "vscode";
import { wholePercent } from "../../core/task/text";
import { isActive, type RunState } from "../../core/training/run-report";
import type { LiveRun } from "./live-run";
import type { RunMonitor } from "./run-monitor";

const ICONS: Record<RunState, [name: string, colour?: string]> = {
  PENDING: ["clock"],
  RUNNING: ["loading~spin"],
  SUCCEEDED: ["pass", "testing.iconPassed"],
  FAILED: ["error", "testing.iconFailed"],
  STOPPED: ["stop-circle"],
  LOST: ["question"],
};

/** The list of runs in the side bar. */
export class RunsView implements vscode.TreeDataProvider<LiveRun>, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly owned: vscode.Disposable;

  constructor(private readonly monitor: RunMonitor) {
    this.owned = vscode.Disposable.from(
      this.changes,
      monitor.onDidChange(() => this.changes.fire()),
      vscode.window.registerTreeDataProvider("goldenGoose.runs", this),
    );
  }

  getChildren(parent?: LiveRun): LiveRun[] {
    return parent ? [] : this.monitor.all;
  }

  getTreeItem(live: LiveRun): vscode.TreeItem {
    const { report, outOfTouch, dataset } = live;
    const [icon, colour] = outOfTouch ? ["debug-disconnect"] : ICONS[report.state];
    const [{ before, after, verdict } = {}] = report.comparisons;
    const sentAt = new Date(report.sentAt).toLocaleString(vscode.env.language, {
      dateStyle: "medium",
      timeStyle: "short",
    });
    // Figures alone would pass luck off as progress.
    const outcome = { better: "better", worse: "worse", unclear: "no clear change" }[
      report.comparisons[0]?.outcome ?? "unclear"
    ];
    const result = before && after && `${outcome}, ${wholePercent(before.value)} → ${wholePercent(after.value)}`;
    return {
      id: `${dataset.path} ${report.id}`,
      label: report.baseModel.split("/").findLast(Boolean) ?? report.baseModel,
      description: `${outOfTouch ? "Out of touch" : (result ?? report.status)} · ${sentAt}`,
      tooltip: [report.id, report.status, verdict, report.problem, outOfTouch].filter(Boolean).join("\n"),
      iconPath: new vscode.ThemeIcon(icon, colour ? new vscode.ThemeColor(colour) : undefined),
      contextValue: isActive(report.state) ? "activeRun" : "run",
      command: { command: "goldenGoose.showRun", title: "Show Run", arguments: [live] },
    };
  }

  dispose(): void {
    this.owned.dispose();
  }
}
