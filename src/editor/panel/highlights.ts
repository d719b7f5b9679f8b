import * as vscode from "vscode";
import type { Range } from "../../core/task/range";
import type { Anchor } from "../source-document";

function decoration(colour: string, extra: vscode.DecorationRenderOptions = {}): vscode.TextEditorDecorationType {
  return vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor(`goldenGoose.${colour}`),
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
    ...extra,
  });
}

export interface Highlighted {
  document: vscode.TextDocument;
  anchor: Anchor;
  span?: Range;
  pivots: readonly Range[];
}

/** The open draft's passage, span and pivots, in its document. */
export class Highlights implements vscode.Disposable {
  private readonly passage = decoration("passageBackground");
  private readonly span = decoration("spanBackground", {
    overviewRulerColor: new vscode.ThemeColor("goldenGoose.pivotBorder"),
  });
  private readonly pivot = decoration("pivotBackground", {
    borderColor: new vscode.ThemeColor("goldenGoose.pivotBorder"),
    borderStyle: "solid",
    borderWidth: "0 0 2px 0",
  });
  private readonly shown = new WeakMap<vscode.TextEditor, string>();

  show(target: Highlighted | undefined): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const here = editor.document === target?.document ? target : undefined;
      const passage = here ? [here.anchor.toDocument()] : [];
      const span = here?.span ? [here.anchor.toDocument(here.span)] : [];
      const pivots = here?.pivots.map((pivot) => here.anchor.toDocument(pivot)) ?? [];
      // An edit moves what is drawn, so the same ranges in a new version are drawn again.
      const stamp = JSON.stringify([here?.document.version, passage, span, pivots]);
      if (this.shown.get(editor) === stamp) continue;
      this.shown.set(editor, stamp);
      editor.setDecorations(this.passage, passage);
      editor.setDecorations(this.span, span);
      editor.setDecorations(this.pivot, pivots);
    }
  }

  dispose(): void {
    for (const type of [this.passage, this.span, this.pivot]) type.dispose();
  }
}
