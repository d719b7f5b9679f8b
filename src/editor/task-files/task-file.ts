import type * as vscode from "vscode";
import { parseLine, type Row } from "../../core/dataset/rows";

export const TASK_FILES: vscode.DocumentSelector = { scheme: "file", pattern: "**/*.{jsonl,JSONL,ndjson}" };

/** Ours by name, or anyone's by its first row. */
export function isTaskFile(document: vscode.TextDocument): boolean {
  if (document.uri.scheme !== "file" || !/\.(jsonl|ndjson)$/i.test(document.fileName)) return false;
  if (/\.goose\.jsonl$/i.test(document.fileName)) return true;
  const { text } = document.lineAt(0);
  return ['"question"', '"options"', "[MASK]"].every((sign) => text.includes(sign));
}

/** `index` counts from 0, as the editor does. */
export function rowAt(document: vscode.TextDocument, index: number): Row | undefined {
  const parsed = index < document.lineCount ? parseLine(document.lineAt(index).text, document.fileName) : undefined;
  return parsed && { ...parsed, line: index + 1 };
}

export function* rowsOf(document: vscode.TextDocument): Generator<Row> {
  for (let index = 0; index < document.lineCount; index++) {
    const row = rowAt(document, index);
    if (row) yield row;
  }
}
