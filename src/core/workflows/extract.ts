import { resolve } from "node:path";
import type { CleanDocument, Passage } from "../documents/document";
import { pageLeftOut, parsePages, sectionLeftOut } from "../documents/left-out";
import { headingsOver } from "../documents/outline";
import { pacer } from "../documents/pace";
import { cutPassages } from "../documents/passages";
import { readDocumentFile } from "../documents/read-file";
import { skipReason } from "../documents/suitability";
import { MASK } from "../task/row";

export interface Extracted {
  path: string;
  document: CleanDocument;
  source: string;
  passage: Passage;
  record?: number;
  skip?: string;
}

export interface ExtractOptions {
  columns?: { question?: string; solution?: string; text?: string };
  skipPages?: string;
  skipSections?: string[];
  onWarning?: (text: string) => void;
  signal?: AbortSignal;
}

export async function* extractPassages(path: string, options: ExtractOptions = {}): AsyncGenerator<Extracted> {
  const pages = parsePages(options.skipPages ?? "");
  const pause = pacer(options.signal);
  const { document, source } = await readDocumentFile(resolve(path));
  for (const passage of cutPassages(document)) {
    await pause();
    const skip =
      pageLeftOut(document, passage, pages) ??
      sectionLeftOut(headingsOver(document, passage), options.skipSections ?? []) ??
      (passage.text.includes(MASK) ? `The text itself contains ${MASK}.` : skipReason(passage));
    yield { path, document, source, passage, ...(skip && { skip }) };
  }
}
