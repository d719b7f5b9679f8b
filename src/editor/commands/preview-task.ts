import * as vscode from "vscode";
import { readRows, type Row } from "../../core/dataset/rows";
import { GooseError } from "../../core/errors";
import { resume } from "../../core/workflows/review";
import { DraftSession } from "../panel/draft-session";
import type { TaskPanel } from "../panel/task-panel";
import type { Services } from "../services";
import { rowAt } from "../task-files/task-file";

/** Opens the row on a line of a task file, or else the one under the cursor. */
export async function previewTask(services: Services, panel: TaskPanel, path: unknown, line: unknown): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const file = typeof path === "string" ? path : editor?.document.fileName;
  const number = typeof line === "number" ? line : (editor?.selection.active.line ?? 0) + 1;
  if (!file) throw new GooseError("Put the cursor on a row of a task file first.");
  const open = vscode.workspace.textDocuments.find(({ fileName }) => fileName === file);
  const row = open ? rowAt(open, number - 1) : await rowOnDisk(file, number);
  if (!row?.task) throw new GooseError(`Line ${number} is not a task: ${row?.problem ?? "it is empty"}.`);
  const dataset = services.datasets.at(file);
  panel.show(new DraftSession(services, dataset, await resume(dataset, row.task)));
}

async function rowOnDisk(path: string, line: number): Promise<Row | undefined> {
  for await (const row of readRows(path)) if (row.line >= line) return row.line === line ? row : undefined;
  return undefined;
}
