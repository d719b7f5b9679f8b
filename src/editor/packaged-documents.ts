import { basename } from "node:path";
import * as vscode from "vscode";
import type { CleanDocument } from "../core/documents/document";
import { isPackaged } from "../core/documents/formats";
import { readDocumentFile } from "../core/documents/read-file";
import { showError, withoutLinks } from "./errors";

export const PACKAGED_SCHEME = "golden-goose";

const readings = new Map<string, CleanDocument>();

/** The address at which a document opens as text. A PDF, DOCX or EPUB has a read-only one of its own. */
export function textUriOf(path: string): vscode.Uri {
  return vscode.Uri.file(path).with(isPackaged(path) ? { scheme: PACKAGED_SCHEME } : {});
}

/** The reading behind such a text, which knows its pages. */
export const packagedReading = (uri: vscode.Uri): CleanDocument | undefined => readings.get(uri.toString());

async function read(uri: vscode.Uri): Promise<CleanDocument> {
  const name = basename(uri.fsPath);
  const progress = { location: vscode.ProgressLocation.Window, title: `Reading ${name}` };
  const { document } = await vscode.window.withProgress(progress, () => readDocumentFile(uri.fsPath));
  readings.set(uri.toString(), document);
  return document;
}

/** Reads first, because the editor would bury a reader's error in one of its own. */
async function openAsText(file: vscode.Uri, viewColumn?: vscode.ViewColumn): Promise<void> {
  const uri = textUriOf(file.fsPath);
  const isOpen = vscode.workspace.textDocuments.some((document) => document.uri.toString() === uri.toString());
  for (const warning of isOpen ? [] : ((await read(uri)).warnings ?? [])) {
    void vscode.window.showWarningMessage(withoutLinks(`${basename(uri.fsPath)}: ${warning}`));
  }
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument(uri), { viewColumn, preview: false });
}

export function registerPackagedDocuments(log: vscode.LogOutputChannel): vscode.Disposable {
  const provideTextDocumentContent = async (uri: vscode.Uri): Promise<string> =>
    (packagedReading(uri) ?? (await read(uri))).text;

  // The editor opens a binary file only through a custom editor, so this one hands over to a text editor and goes.
  const handOver: vscode.CustomReadonlyEditorProvider = {
    openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
    resolveCustomEditor({ uri }, panel) {
      void openAsText(uri, panel.viewColumn)
        .catch((error: unknown) => showError(error, log))
        .finally(() => void panel.dispose());
    },
  };
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(PACKAGED_SCHEME, { provideTextDocumentContent }),
    vscode.window.registerCustomEditorProvider("goldenGoose.asText", handOver),
    // Changing its language closes a document too, but only in name.
    vscode.workspace.onDidCloseTextDocument(({ uri, isClosed }) => isClosed && readings.delete(uri.toString())),
    vscode.workspace.onDidOpenTextDocument((document) => {
      if (document.uri.scheme === PACKAGED_SCHEME && document.languageId !== "markdown") {
        void vscode.languages.setTextDocumentLanguage(document, "markdown");
      }
    }),
  );
}
