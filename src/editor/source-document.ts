import * as vscode from "vscode";
import type { Replacements } from "../core/dataset/replacements";
import type { CleanDocument } from "../core/documents/document";
import { formatOfLanguage } from "../core/documents/formats";
import { applyEdits } from "../core/documents/mapped-text";
import { readText } from "../core/documents/read";
import { findPassage } from "../core/documents/selection";
import { type Range, shift } from "../core/task/range";
import { PACKAGED_SCHEME, packagedReading } from "./packaged-documents";

const readings = new WeakMap<vscode.TextDocument, { stamp: string; clean: CleanDocument }>();

/** An open document through the same reader as a file. */
export function readOpenDocument(document: vscode.TextDocument): CleanDocument {
  const packaged = packagedReading(document.uri);
  if (packaged) return packaged;
  const stamp = `${document.version} ${document.languageId}`;
  let reading = readings.get(document);
  if (reading?.stamp !== stamp) {
    reading = { stamp, clean: readText(document.getText(), formatOfLanguage(document.languageId, document.uri.path)) };
    readings.set(document, reading);
  }
  return reading.clean;
}

const redactions = new WeakMap<CleanDocument, { replacements: Replacements; redacted: CleanDocument }>();

/** The text as tasks hold it, so that a passage is found again though names in it were replaced. */
function withReplacements(clean: CleanDocument, replacements: Replacements): CleanDocument {
  if (replacements.isEmpty) return clean;
  if (redactions.get(clean)?.replacements !== replacements) {
    redactions.set(clean, {
      replacements,
      redacted: { ...clean, ...applyEdits(clean, replacements.editsFor(clean.text)) },
    });
  }
  return redactions.get(clean)?.redacted ?? clean;
}

/** Undefined for an unsaved buffer. */
export function pathOnDisk(uri: vscode.Uri): string | undefined {
  return ["file", "vscode-notebook-cell", PACKAGED_SCHEME].includes(uri.scheme) ? uri.fsPath : undefined;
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

  static find(
    document: vscode.TextDocument,
    replacements: Replacements,
    passage: string,
    nearOffset?: number,
  ): Anchor | undefined {
    const clean = withReplacements(readOpenDocument(document), replacements);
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
