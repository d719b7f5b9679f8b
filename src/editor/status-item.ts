import { basename } from "node:path";
import * as vscode from "vscode";
import { messageOf } from "../core/errors";
import { FAULT_NAMES, type ModelError } from "../core/models/chat";
import { plural } from "../core/task/text";
import { countDrafts } from "../core/workflows/open-drafts";
import { Debounced } from "./debounce";
import type { Services } from "./services";

/** What is wrong with the model, or else how many tasks and drafts the current dataset has. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("goldenGoose.status", vscode.StatusBarAlignment.Right);
  private readonly owned: vscode.Disposable;

  constructor(private readonly services: Services) {
    this.item.name = "Golden Goose";
    const refresh = new Debounced(200, () => this.update().catch((error: unknown) => this.showFault(error)));
    this.owned = vscode.Disposable.from(
      this.item,
      refresh,
      services.datasets.onDidChange(refresh.request),
      services.health.onDidChange(refresh.request),
      vscode.window.onDidChangeActiveTextEditor((editor) => editor && refresh.request()),
    );
    refresh.request();
  }

  dispose(): void {
    this.owned.dispose();
  }

  private async update(): Promise<void> {
    const { health, datasets } = this.services;
    if (health.fault) return this.showModelFault(health.fault);
    const dataset = datasets.current();
    if (!dataset) return this.item.hide();
    const [{ taskCount }, draftCount] = await Promise.all([dataset.index(), countDrafts(dataset)]);
    // A request may have failed in the meantime.
    if (health.fault) return;
    this.item.backgroundColor = undefined;
    if (taskCount + draftCount === 0) return this.item.hide();
    const drafts = draftCount > 0 ? `, ${plural(draftCount, "draft")}` : "";
    this.item.text = `$(mortar-board) ${plural(taskCount, "task")}${drafts}`;
    this.item.tooltip = `Golden Goose: open ${draftCount > 0 ? "a draft" : basename(dataset.path)}`;
    this.item.command =
      draftCount > 0
        ? "goldenGoose.openDraft"
        : { title: "Open", command: "vscode.open", arguments: [vscode.Uri.file(dataset.path)] };
    this.item.show();
  }

  private showModelFault({ fault, message }: ModelError): void {
    this.item.text = `$(warning) Golden Goose: ${FAULT_NAMES[fault]}`;
    this.item.tooltip = message;
    this.item.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");
    this.item.command = "goldenGoose.showFault";
    this.item.show();
  }

  private showFault(error: unknown): void {
    this.item.text = "$(warning) Golden Goose";
    this.item.tooltip = messageOf(error);
    this.item.command = undefined;
    this.item.show();
  }
}
