import type { Syntax } from "../task/markup";
import { type Range, trim } from "../task/range";
import { findBlocks, findStatements } from "./blocks";
import type { CleanDocument } from "./document";
import { type DocumentFormat, sniffReader } from "./formats";
import { type MappedText, original, type Reading, runPasses } from "./mapped-text";
import { readHtml } from "./readers/html";
import { readLatex } from "./readers/latex";
import { readMarkdown } from "./readers/markdown";
import { readPlain } from "./readers/plain";
import { normaliseLineEnds } from "./readers/tidy";

const READERS: Record<DocumentFormat["reader"], { syntax: Syntax; read: (input: MappedText) => Reading }> = {
  plain: { syntax: "plain", read: readPlain },
  markdown: { syntax: "markdown", read: readMarkdown },
  html: { syntax: "markdown", read: readHtml },
  latex: { syntax: "latex", read: readLatex },
  code: { syntax: "code", read: (input) => ({ clean: input }) },
};

/** Offsets in the document's map count UTF-16 code units of `source` as given, with its own line ends. */
export function readText(source: string, format: DocumentFormat): CleanDocument {
  const input = runPasses(original(source), normaliseLineEnds);
  const { syntax, read } = READERS[format.reader === "plain" ? sniffReader(input.text) : format.reader];
  const { clean, groups = [] } = read(input);
  const blocks = findBlocks(clean.text, syntax);
  const marked = groups.map((group) => trim(clean.text, clean.fromSource(group)));
  return {
    ...clean,
    syntax,
    ...(format.codeLanguage && { codeLanguage: format.codeLanguage }),
    blocks,
    groups: outermost([...marked, ...findStatements(clean.text, syntax, blocks)]),
  };
}

function outermost(ranges: Range[]): Range[] {
  const kept: Range[] = [];
  for (const range of ranges.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (range.end > range.start && range.start >= (kept.at(-1)?.end ?? 0)) kept.push(range);
  }
  return kept;
}
