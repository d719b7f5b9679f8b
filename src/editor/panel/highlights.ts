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

  show(target: Highlighted | undefined): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const here = editor.document === target?.document ? target : undefined;
      editor.setDecorations(this.passage, here ? [here.anchor.toDocument()] : []);
      editor.setDecorations(this.span, here?.span ? [here.anchor.toDocument(here.span)] : []);
      editor.setDecorations(this.pivot, here?.pivots.map((pivot) => here.anchor.toDocument(pivot)) ?? []);
    }
  }

  dispose(): void {
    for (const type of [this.passage, this.span, this.pivot]) type.dispose();
  }
}
