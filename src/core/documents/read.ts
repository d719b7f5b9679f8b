import type { Syntax } from "../task/markup";
import { cut, type Range, trim } from "../task/range";
import { findBlocks } from "./blocks";
import { caseName } from "./case-name";
import type { Block, CleanDocument } from "./document";
import { type DocumentFormat, sniffReader } from "./formats";
import { type MappedText, original, type Reading, runPasses } from "./mapped-text";
import { readHtml } from "./readers/html";
import { readLatex } from "./readers/latex";
import { readMarkdown } from "./readers/markdown";
import { readNotebook } from "./readers/notebook";
import { readPlain } from "./readers/plain";
import { readRestructured } from "./readers/restructured";
import { normaliseLineEnds } from "./readers/tidy";
import { findStatements } from "./statements";

const READERS: Record<DocumentFormat["reader"], { syntax: Syntax; read: (input: MappedText) => Reading }> = {
  plain: { syntax: "plain", read: readPlain },
  markdown: { syntax: "markdown", read: readMarkdown },
  html: { syntax: "markdown", read: readHtml },
  restructured: { syntax: "markdown", read: readRestructured },
  notebook: { syntax: "markdown", read: readNotebook },
  latex: { syntax: "latex", read: readLatex },
  code: { syntax: "code", read: (input) => ({ clean: input }) },
};

/** Offsets in the document's map count UTF-16 code units of `source` as given, with its own line ends. */
export function readText(source: string, format: DocumentFormat): CleanDocument {
  const input = runPasses(original(source), normaliseLineEnds);
  const { syntax, read } = READERS[format.reader === "plain" ? sniffReader(input.text) : format.reader];
  const document = assemble(read(input), syntax);
  if (format.codeLanguage) document.codeLanguage = format.codeLanguage;
  if (syntax === "plain" && source.includes("\f")) {
    const breaks = Array.from(source.matchAll(/\f/g), ({ index }) => ({ start: index, end: index }));
    document.pageStarts = [0, ...breaks.map((range) => document.fromSource(range).start)];
  }
  return document;
}

/** Finds the structure of what a reader returned. */
export function assemble({ clean, groups = [], title, macros, labels }: Reading, syntax: Syntax): CleanDocument {
  const blocks = findBlocks(clean.text, syntax);
  const marked = groups.map((group) => trim(clean.text, clean.fromSource(group)));
  const name =
    (syntax === "code" ? undefined : caseName(clean.text)) ??
    usableTitle(title) ??
    (syntax === "markdown" ? soleTopHeading(clean.text, blocks) : undefined);
  return {
    ...clean,
    syntax,
    blocks,
    groups: outermost([...marked, ...findStatements(clean.text, syntax, blocks)]),
    ...(name && { title: name }),
    ...(macros && Object.keys(macros).length > 0 && { macros }),
    ...(labels && { labels }),
  };
}

/** What programs put in when the author gave no title. */
const NO_TITLE =
  /^(?:untitled.*|unknown|document\d*|(?:table of )?contents|index|microsoft word - .*|\S+\.[a-z]{3,4})?$/i;

export function usableTitle(title = ""): string | undefined {
  const words = title.replace(/\s+/g, " ").trim();
  return NO_TITLE.test(words) ? undefined : words;
}

function soleTopHeading(text: string, blocks: Block[]): string | undefined {
  const [first, ...rest] = blocks.filter(({ kind }) => kind === "heading").map((block) => cut(text, block));
  const isTop = (heading: string): boolean => heading.startsWith("# ");
  return first && isTop(first) && !rest.some(isTop) ? usableTitle(first.slice(2)) : undefined;
}

function outermost(ranges: Range[]): Range[] {
  const kept: Range[] = [];
  for (const range of ranges.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (range.end > range.start && range.start >= (kept.at(-1)?.end ?? 0)) kept.push(range);
  }
  return kept;
}
