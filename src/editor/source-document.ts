import * as vscode from "vscode";
import type { Dataset } from "../core/dataset/dataset";
import type { CleanDocument } from "../core/documents/document";
import { formatOfLanguage } from "../core/documents/formats";
import { readText } from "../core/documents/read";
import { findPassage } from "../core/documents/selection";
import { type Range, shift } from "../core/task/range";

const readings = new WeakMap<vscode.TextDocument, { stamp: string; clean: CleanDocument }>();

/** An open document through the same reader as a file. */
export function readOpenDocument(document: vscode.TextDocument): CleanDocument {
  const stamp = `${document.version} ${document.languageId}`;
  let reading = readings.get(document);
  if (reading?.stamp !== stamp) {
    reading = { stamp, clean: readText(document.getText(), formatOfLanguage(document.languageId, document.uri.path)) };
    readings.set(document, reading);
  }
  return reading.clean;
}

export function sourcePathOf(document: vscode.TextDocument, dataset: Dataset): string | undefined {
  const isOnDisk = ["file", "vscode-notebook-cell"].includes(document.uri.scheme);
  return isOnDisk ? dataset.sourcePath(document.uri.fsPath) : undefined;
}

export function offsetsOf(document: vscode.TextDocument, range: vscode.Range): Range {
  return { start: document.offsetAt(range.start), end: document.offsetAt(range.end) };
}

/** A passage, found again by its text in the document as it is now. */
export class Anchor {
  private constructor(
    private readonly document: vscode.TextDocument,
    private readonly clean: CleanDocument,
    private readonly passage: Range,
  ) {}

  static find(document: vscode.TextDocument, passage: string, nearOffset?: number): Anchor | undefined {
    const clean = readOpenDocument(document);
    const found = passage ? findPassage(clean, passage, nearOffset) : undefined;
    return found && new Anchor(document, clean, found);
  }

  /** Where a part of the passage, or all of it, stands in the document. */
  toDocument(part?: Range): vscode.Range {
    const { start, end } = this.clean.toSource(part ? shift(part, this.passage.start) : this.passage);
    return new vscode.Range(this.document.positionAt(start), this.document.positionAt(end));
  }

  /** Offsets from the passage's start, which lie outside it when the range does. */
  toPassage(range: vscode.Range): Range {
    return shift(this.clean.fromSource(offsetsOf(this.document, range)), -this.passage.start);
  }
}
