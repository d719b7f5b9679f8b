import { stripVTControlCharacters } from "node:util";
import * as vscode from "vscode";
import { runFilePath } from "../../core/workflows/runs";
import { type FromRunPage, fromRunPageSchema, runBookmarkSchema, type ToRunPage } from "../../run-protocol";
import { showError } from "../errors";
import type { Services } from "../services";
import { loadPage } from "../webview-page";
import type { LiveRun } from "./live-run";
import type { RunMonitor } from "./run-monitor";

const VIEW_TYPE = "goldenGoose.run";
const LOG_TAIL_CHARACTERS = 20_000;

/** One page for each run that the user has opened. */
export class RunPages implements vscode.Disposable {
  private readonly panels = new Map<LiveRun, vscode.WebviewPanel>();
  private readonly owned: vscode.Disposable;

  constructor(
    private readonly services: Services,
    private readonly monitor: RunMonitor,
  ) {
    this.owned = vscode.Disposable.from(
      monitor.onDidChange(({ run }) => this.refresh(run)),
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel, saved) => this.restore(panel, saved),
      }),
    );
  }

  show(live: LiveRun): void {
    const panel = this.panels.get(live);
    if (panel) return panel.reveal();
    const title = `Run ${live.run.id.replace("golden-goose-", "")}`;
    this.adopt(live, vscode.window.createWebviewPanel(VIEW_TYPE, title, vscode.ViewColumn.Active));
  }

  dispose(): void {
    this.owned.dispose();
  }

  private adopt(live: LiveRun, panel: vscode.WebviewPanel): void {
    this.panels.get(live)?.dispose();
    this.panels.set(live, panel);
    panel.onDidDispose(() => this.panels.delete(live));
    panel.webview.onDidReceiveMessage((raw) => {
      this.receive(live, fromRunPageSchema.safeParse(raw).data).catch((error) => showError(error, this.services.log));
    });
    loadPage(panel.webview, this.services.context.extensionUri, "run", "Training run");
  }

  private async receive(live: LiveRun, message?: FromRunPage): Promise<unknown> {
    switch (message) {
      case "ready":
        return this.refresh(live);
      case "stop":
        return vscode.commands.executeCommand("goldenGoose.stopRun", live);
      case "openLog":
        return vscode.commands.executeCommand(
          "vscode.open",
          vscode.Uri.file(runFilePath(live.dataset, live.run.id, "log.txt")),
        );
      case "openTasks":
        return vscode.commands.executeCommand(
          "vscode.open",
          vscode.Uri.file(runFilePath(live.dataset, live.run.id, "tasks.jsonl")),
        );
      case "copyModelFolder":
        return vscode.env.clipboard.writeText(live.report.modelFolder ?? "");
      case undefined:
        return this.services.log.error("A run's page sent a message that makes no sense.");
    }
  }

  private refresh(live: LiveRun): void {
    const { dataset, run, report, outOfTouch } = live;
    void this.panels.get(live)?.webview.postMessage({
      bookmark: { datasetPath: dataset.path, id: run.id },
      report,
      logTail: stripVTControlCharacters(run.log.slice(-LOG_TAIL_CHARACTERS)),
      outOfTouch,
    } satisfies ToRunPage);
  }

  private async restore(panel: vscode.WebviewPanel, saved: unknown): Promise<void> {
    try {
      const { datasetPath, id } = runBookmarkSchema.parse(saved);
      this.adopt(await this.monitor.open(this.services.datasets.at(datasetPath), id), panel);
    } catch {
      // Its receipt has gone, so there is nothing to show.
      panel.dispose();
    }
  }
}
