import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { passageFromSelection } from "../../core/documents/selection";
import { sizeProblem } from "../../core/documents/suitability";
import { GooseError } from "../../core/errors";
import { blankDraft, startDraft } from "../../core/workflows/start-draft";
import { DraftSession } from "../panel/draft-session";
import type { Services } from "../services";
import { authoringSettings } from "../settings";
import { offsetsOf, pathOnDisk, readOpenDocument } from "../source-document";
import type { TaskPanel } from "../panel/task-panel";

const LONGEST_WAIT_FOR_KEYS_MS = 100;

export async function proposeFromSelection(services: Services, panel: TaskPanel): Promise<void> {
  const editor = currentEditor();
  if (!editor) throw new GooseError("Open a document and select a passage first.");
  const keys = services.fetchKeys();
  const session = await sessionFor(services, editor);
  if (!session) return;
  // A window that is opening a panel is slow to hand over the key, and the request would wait for it.
  await Promise.race([keys, sleep(LONGEST_WAIT_FOR_KEYS_MS)]);
  panel.show(session);
  await session.act({ type: "propose", keepSpan: false });
}

/** Starts from the selection, or from nothing when there is none. */
export async function writeByHand(services: Services, panel: TaskPanel): Promise<void> {
  const editor = currentEditor();
  if (editor && !editor.selection.isEmpty) {
    const session = await sessionFor(services, editor);
    if (!session) return;
    await session.dataset.drafts.set(session.draft.id, session.draft);
    services.datasets.changed();
    return panel.show(session);
  }
  const dataset = await services.datasets.pick(editor?.document.uri);
  if (dataset) panel.show(new DraftSession(services, dataset, blankDraft(authoringSettings(editor?.document.uri))));
}

/** The active editor, or the document beside the panel while the panel has the focus. */
function currentEditor(): vscode.TextEditor | undefined {
  return vscode.window.activeTextEditor ?? vscode.window.visibleTextEditors.find((editor) => editor.viewColumn);
}

async function sessionFor(services: Services, editor: vscode.TextEditor): Promise<DraftSession | undefined> {
  // Read before anything is awaited, since the user may go on typing.
  const { uri } = editor.document;
  const origin = { document: readOpenDocument(editor.document), source: editor.document.getText() };
  const passage = passageFromSelection(origin.document, offsetsOf(editor.document, editor.selection));
  const problem = sizeProblem(passage);
  if (problem) throw new GooseError(problem);

  const dataset = await services.datasets.pick(uri);
  if (!dataset) return undefined;
  const draft = startDraft(dataset, { ...origin, passage, path: pathOnDisk(uri) }, authoringSettings(uri));
  // A new panel opens beside whatever has the focus, and from the walkthrough would cover the document.
  if (editor !== vscode.window.activeTextEditor)
    await vscode.window.showTextDocument(editor.document, editor.viewColumn);
  // The selection's own colour would hide the highlights.
  editor.selection = new vscode.Selection(editor.selection.start, editor.selection.start);
  return new DraftSession(services, dataset, draft, uri);
}
