import * as vscode from "vscode";
import { messageOf } from "../core/errors";
import { originalPassage } from "../core/task/question";
import { Debounced } from "./debounce";
import type { Services } from "./services";
import { Anchor, pathOnDisk } from "./source-document";

/** Underlines text that an accepted task already hides. */
export class TaskMarks implements vscode.Disposable {
  private readonly type = vscode.window.createTextEditorDecorationType({
    borderColor: new vscode.ThemeColor("goldenGoose.taskBorder"),
    borderStyle: "dotted",
    borderWidth: "0 0 1px 0",
    overviewRulerColor: new vscode.ThemeColor("goldenGoose.taskBorder"),
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
  private readonly owned: vscode.Disposable;

  constructor(private readonly services: Services) {
    const refresh = new Debounced(200, () =>
      Promise.all(vscode.window.visibleTextEditors.map((editor) => this.mark(editor))).catch((error: unknown) =>
        services.log.debug(messageOf(error)),
      ),
    );
    this.owned = vscode.Disposable.from(
      this.type,
      refresh,
      services.datasets.onDidChange(refresh.request),
      vscode.window.onDidChangeVisibleTextEditors(refresh.request),
    );
    refresh.request();
  }

  dispose(): void {
    this.owned.dispose();
  }

  private async mark(editor: vscode.TextEditor): Promise<void> {
    const dataset = this.services.datasets.find(editor.document.uri);
    const path = pathOnDisk(editor.document.uri);
    if (!dataset || !path) return;
    const { replacements } = dataset.rules(path);
    const marks: vscode.DecorationOptions[] = [];
    for await (const task of dataset.tasksFrom(dataset.sourcePath(path))) {
      // A file of records may have given a great many tasks, and none has a place in its text.
      if (task.source?.record !== undefined) break;
      const original = originalPassage(task);
      const anchor = original && Anchor.find(editor.document, replacements, original.passage, task.source?.start);
      if (anchor)
        marks.push({ range: anchor.toDocument(original.span), hoverMessage: "Golden Goose: a task hides this." });
    }
    editor.setDecorations(this.type, marks);
  }
}
