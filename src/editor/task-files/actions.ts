import * as vscode from "vscode";
import { patchBetween, patchLine } from "../../core/dataset/row-changes";
import { fixesFor } from "../../core/quality/fixes";
import { BLIND_RULE } from "../../core/quality/set-audit";
import { FindingDiagnostic, UNREADABLE } from "./diagnostics";
import { isTaskFile, rowAt, TASK_FILES } from "./task-file";

/** Past this, rows keep the action in their light bulb. */
const MAX_LENSES = 5000;

const preview = (uri: vscode.Uri, line: number): vscode.Command => ({
  title: "Preview task",
  command: "goldenGoose.previewTask",
  arguments: [uri.fsPath, line],
});

/** "Preview task" on every row, and quick fixes for its findings. */
export function registerTaskFileActions(): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.languages.registerCodeLensProvider(TASK_FILES, { provideCodeLenses }),
    vscode.languages.registerCodeActionsProvider(
      TASK_FILES,
      { provideCodeActions },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
  );
}

function provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
  const count = isTaskFile(document) ? Math.min(document.lineCount, MAX_LENSES) : 0;
  return Array.from({ length: count }, (_, index) => document.lineAt(index))
    .filter((line) => line.text.trimEnd().endsWith("}"))
    .map((line) => new vscode.CodeLens(line.range, preview(document.uri, line.lineNumber + 1)));
}

function provideCodeActions(document: vscode.TextDocument, range: vscode.Range): vscode.CodeAction[] {
  if (!isTaskFile(document)) return [];
  const line = document.lineAt(range.start.line);
  // Anywhere on the row will do, not only under the mark.
  const fixes = vscode.languages
    .getDiagnostics(document.uri)
    .filter((diagnostic) => diagnostic instanceof FindingDiagnostic)
    .filter(({ range: { start }, version }) => start.line === line.lineNumber && version === document.version)
    .flatMap((diagnostic) => actionsFor(document, line, diagnostic));
  const show = Object.assign(new vscode.CodeAction("Preview task", vscode.CodeActionKind.QuickFix), {
    command: preview(document.uri, line.lineNumber + 1),
  });
  return [...new Map(fixes.map((fix) => [fix.title, fix])).values(), ...(line.isEmptyOrWhitespace ? [] : [show])];
}

function actionsFor(
  document: vscode.TextDocument,
  line: vscode.TextLine,
  diagnostic: FindingDiagnostic,
): vscode.CodeAction[] {
  const { finding } = diagnostic;
  if (finding.rule === UNREADABLE) return [];
  const action = (title: string): vscode.CodeAction =>
    Object.assign(new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix), { diagnostics: [diagnostic] });
  if (finding.rule === BLIND_RULE) {
    const title = "Show the dataset report";
    return [
      Object.assign(action(title), { command: { title, command: "goldenGoose.report", arguments: [document.uri] } }),
    ];
  }
  const task = rowAt(document, line.lineNumber)?.task;
  return fixesFor(finding, task).map(({ title, result }) => {
    const edit = new vscode.WorkspaceEdit();
    if (task && result) edit.replace(document.uri, line.range, patchLine(line.text, patchBetween(task, result)));
    else edit.delete(document.uri, line.rangeIncludingLineBreak);
    return Object.assign(action(title), { edit });
  });
}
