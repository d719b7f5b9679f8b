import * as vscode from "vscode";
import type { Dataset } from "../../core/dataset/dataset";
import type { Replacements } from "../../core/dataset/replacements";
import { passageFromSelection } from "../../core/documents/selection";
import { GooseError } from "../../core/errors";
import type { Draft } from "../../core/task/draft";
import type { Edit } from "../../core/task/edits";
import { trim } from "../../core/task/range";
import { maskProblem } from "../../core/workflows/start-draft";
import type { SelectionUse } from "../../protocol";
import { textUriOf } from "../packaged-documents";
import { Anchor, offsetsOf, pathOnDisk, readOpenDocument } from "../source-document";
import { columnBesidePanel } from "./layout";

/** The document that a draft came from, which may since have been edited, closed or deleted. */
export class DraftSource {
  readonly uri?: vscode.Uri;

  private readonly path?: string;

  constructor(
    private readonly dataset: Dataset,
    { source }: Draft,
    uri?: vscode.Uri,
  ) {
    this.path = source.path;
    // A record is one cell of a table, which has no place in a text editor.
    const hasText = this.path && source.record === undefined;
    this.uri = uri ?? (hasText ? textUriOf(dataset.documentPath(this.path ?? "")) : undefined);
  }

  get replacements(): Replacements {
    return this.dataset.rulesOfSource(this.path).replacements;
  }

  get document(): vscode.TextDocument | undefined {
    return vscode.workspace.textDocuments.find((document) => document.uri.toString() === this.uri?.toString());
  }

  anchor(draft: Draft): Anchor | undefined {
    const { document } = this;
    try {
      return document && Anchor.find(document, this.replacements, draft.passage, draft.source.start);
    } catch (error) {
      // A half-typed rules file costs only the highlights. The next action names it.
      if (error instanceof GooseError) return undefined;
      throw error;
    }
  }

  hasChanged(draft: Draft): boolean {
    return draft.verbatim && this.document !== undefined && !this.anchor(draft);
  }

  /** The draft with its position as it is now, since text may have been added above it. */
  reposition(draft: Draft): Draft {
    const [range, { document }] = [this.anchor(draft)?.toDocument(), this];
    if (!range || !document || draft.replaces) return draft;
    return { ...draft, source: { ...draft.source, line: range.start.line + 1, ...offsetsOf(document, range) } };
  }

  async reveal(draft: Draft): Promise<void> {
    if (!this.uri) return;
    const document = await vscode.workspace.openTextDocument(this.uri).then(undefined, () => {
      throw new GooseError(
        `The source ${draft.source.path ?? "text"} is gone. The task keeps its own copy of the passage.`,
      );
    });
    const shown = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
    const editor =
      shown ??
      (await vscode.window.showTextDocument(document, {
        viewColumn: columnBesidePanel(),
        preserveFocus: true,
        preview: true,
      }));
    const range = this.anchor(draft)?.toDocument();
    if (range) editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }

  /** The edit that makes the user's selection the span, a pivot or more context. */
  editFromSelection(draft: Draft, use: SelectionUse): Edit {
    // While the panel has the focus, no text editor is the active one.
    const editors = [vscode.window.activeTextEditor ?? [], vscode.window.visibleTextEditors].flat();
    const selecting = editors.filter((editor) => !editor.selection.isEmpty);
    const editor = use === "context" ? selecting[0] : selecting.find(({ document }) => document === this.document);
    if (!editor) {
      const where = use === "context" ? "any document" : "the task's own document";
      throw new GooseError(`Select the ${use} in ${where} first, then try again.`);
    }
    if (use === "context")
      return contextFrom(editor, draft, this.dataset.rules(pathOnDisk(editor.document.uri)).replacements);

    const anchor = this.anchor(draft);
    if (!anchor) {
      throw new GooseError("The passage no longer matches the document. Undo the change, or propose a new task.");
    }
    const selected = anchor.toPassage(editor.selection);
    const isInside = selected.start >= 0 && selected.end <= draft.passage.length;
    const range = isInside ? trim(draft.passage, selected) : selected;
    return { kind: use === "span" ? "setSpan" : "setPivot", range };
  }
}

function contextFrom({ document, selection }: vscode.TextEditor, draft: Draft, { apply }: Replacements): Edit {
  const { text, syntax, codeLanguage } = passageFromSelection(
    readOpenDocument(document),
    offsetsOf(document, selection),
  );
  const problem = maskProblem(text);
  if (problem) throw new GooseError(problem);
  if (text === draft.passage)
    throw new GooseError("That is the passage itself. Select the text that the student also needs.");
  const addition = syntax === "code" && draft.syntax !== "code" ? `\`\`\`${codeLanguage ?? ""}\n${text}\n\`\`\`` : text;
  return { kind: "setContext", text: `${draft.context}\n\n${apply(addition)}` };
}
