import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import * as vscode from "vscode";
import { Dataset } from "../core/dataset/dataset";
import { expandHome } from "../core/home";
import { FixableError, type Remedy, runCommand } from "./errors";
import { PACKAGED_SCHEME } from "./packaged-documents";
import { setting } from "./settings";
import { isTaskFile } from "./task-files/task-file";

const CHOSEN_FILE = "datasetWithoutFolder";

const onDisk = (uri: vscode.Uri): vscode.Uri => (uri.scheme === PACKAGED_SCHEME ? vscode.Uri.file(uri.fsPath) : uri);

/** Which dataset a document's tasks go to. */
export class Datasets implements vscode.Disposable {
  private readonly known = new Map<string, Dataset>();
  private readonly changes = new vscode.EventEmitter<void>();
  private lastDocument?: vscode.Uri;
  private readonly watchers: vscode.Disposable[] = [];
  /** Fires when a dataset or its drafts have changed, here or in another program. */
  readonly onDidChange = this.changes.event;

  /** `practiceFolder` holds the samples, whose tasks must not end up among the user's own. */
  constructor(
    private readonly memory: vscode.Memento,
    readonly practiceFolder: string,
  ) {}

  at(path: string): Dataset {
    let dataset = this.known.get(resolve(path));
    if (!dataset) {
      dataset = new Dataset(path);
      this.known.set(dataset.path, dataset);
      this.watch(dataset);
    }
    return dataset;
  }

  /** The dataset for a document, where that is clear without asking. */
  find(document?: vscode.Uri): Dataset | undefined {
    if (document && dirname(document.fsPath) === this.practiceFolder)
      return this.at(join(this.practiceFolder, "practice.goose.jsonl"));
    const folders = vscode.workspace.workspaceFolders ?? [];
    const folder =
      (document && vscode.workspace.getWorkspaceFolder(onDisk(document))) ?? (folders[1] ? undefined : folders[0]);
    const named = expandHome(setting("dataset", folder?.uri));
    if (isAbsolute(named)) return this.at(named);
    if (folder) return this.at(join(folder.uri.fsPath, named));
    const chosen = folders.length === 0 ? this.memory.get<string>(CHOSEN_FILE) : undefined;
    return chosen ? this.at(chosen) : undefined;
  }

  /** That of the document last in view, which stays so while a panel has the focus. */
  current(): Dataset | undefined {
    this.lastDocument = vscode.window.activeTextEditor?.document.uri ?? this.lastDocument;
    return this.find(this.lastDocument) ?? this.find(vscode.workspace.workspaceFolders?.[0]?.uri);
  }

  /** What a command was run on: a file, a row of a view, the task file in view, or else the workspace's dataset. */
  async named(target: unknown): Promise<Dataset | undefined> {
    if (target instanceof vscode.Uri) return this.at(target.fsPath);
    if (target instanceof Object && "dataset" in target && target.dataset instanceof Dataset) return target.dataset;
    const document = vscode.window.activeTextEditor?.document;
    return document && isTaskFile(document)
      ? this.at(document.fileName)
      : this.pick(document?.uri ?? this.lastDocument);
  }

  /** Asks where it is not clear. Undefined when the user backs out. */
  async pick(document?: vscode.Uri): Promise<Dataset | undefined> {
    const found = this.find(document);
    if (found) return found;
    if (!vscode.workspace.workspaceFolders?.length) {
      throw new FixableError(
        "No folder is open, so tasks have nowhere to be saved. Open a folder, or choose a dataset file.",
        runCommand("Open Folder", "vscode.openFolder"),
        runCommand("Choose Dataset File", "goldenGoose.chooseDataset"),
      );
    }
    const folder = await vscode.window.showWorkspaceFolderPick({ placeHolder: "Which folder's dataset?" });
    return folder && this.find(folder.uri);
  }

  async chooseFile(): Promise<void> {
    const file = await vscode.window.showSaveDialog({
      title: "Dataset for this window. An existing one is added to, never replaced.",
      saveLabel: "Use as Dataset",
      defaultUri: vscode.Uri.file(join(homedir(), "tasks.goose.jsonl")),
      filters: { Dataset: ["jsonl"] },
    });
    if (!file) return;
    await this.memory.update(CHOSEN_FILE, file.fsPath);
    this.changed();
  }

  changed(): void {
    this.changes.fire();
  }

  dispose(): void {
    for (const owned of [this.changes, ...this.watchers]) owned.dispose();
  }

  private watch(dataset: Dataset): void {
    const pattern = new vscode.RelativePattern(
      vscode.Uri.file(join(dataset.path, "..")),
      "{*.jsonl,*.work/drafts.jsonl}",
    );
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    const changed = (): void => this.changed();
    this.watchers.push(
      watcher,
      watcher.onDidChange(changed),
      watcher.onDidCreate(changed),
      watcher.onDidDelete(changed),
    );
  }
}

/** The workspace folder that holds a dataset, or else the folder that it is in. */
export const homeFolderOf = ({ path }: Dataset): string =>
  vscode.workspace.getWorkspaceFolder(vscode.Uri.file(path))?.uri.fsPath ?? dirname(path);

/** Writing under an editor with unsaved edits would lose one side's changes at its next save. */
export function assertSaved(dataset: Dataset, then: Remedy): void {
  const path = vscode.Uri.file(dataset.path).fsPath;
  const open = vscode.workspace.textDocuments.find((document) => document.isDirty && document.uri.fsPath === path);
  if (!open) return;
  throw new FixableError(`${basename(path)} is open with unsaved edits. Save or revert it first.`, {
    label: then.label,
    run: async () => (await open.save()) && then.run(),
  });
}
