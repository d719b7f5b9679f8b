import type { CleanDocument, Passage } from "../documents/document";
import { recordKindOf, type RecordKind } from "../documents/formats";
import type { Part } from "../documents/latex-project";
import { pageLeftOut, parsePages, sectionLeftOut } from "../documents/left-out";
import { type Heading, headingsOver, nest } from "../documents/outline";
import { cutRanges, passageAt } from "../documents/passages";
import { readDocumentParts } from "../documents/read-file";
import type { NamedColumns } from "../documents/records/columns";
import { readRecords } from "../documents/records/read-records";
import { skipReason, solutionSkipReason } from "../documents/suitability";
import { GooseError } from "../errors";
import { pacer } from "../pace";
import { maskProblem } from "./start-draft";
import { isDatasetName } from "./find-documents";

export interface Extracted {
  /** The file that the passage is in, which for LaTeX may be one that the named file pulls in. */
  path: string;
  document: CleanDocument;
  /** The text that the document's map points into. For a record, the text of its cell. */
  source: string;
  passage: Passage;
  /** From 1. */
  record?: number;
  /** Why no task should be made from it. */
  skip?: string;
}

export interface ExtractOptions {
  columns?: NamedColumns;
  /** Such as "1-12,300-". */
  skipPages?: string;
  /** Words in a heading at any level, in any case. */
  skipSections?: string[];
  /** Each warning names its file. */
  onWarning?: (text: string) => void;
  signal?: AbortSignal;
}

type Found = Extracted & { headings: Heading[]; isSolution?: boolean };

/** Every passage of a file, in reading order. Throws a `GooseError` if the file cannot be read. */
export async function* extractPassages(path: string, options: ExtractOptions = {}): AsyncGenerator<Extracted> {
  const pages = parsePages(options.skipPages ?? "");
  const pause = pacer(options.signal);
  const kind = recordKindOf(path);
  const passages = kind ? inRecords(path, kind, options) : inDocument(path, options);
  for await (const { headings, isSolution, ...found } of passages) {
    await pause();
    const { document, passage } = found;
    const skip =
      pageLeftOut(document, passage, pages) ??
      sectionLeftOut(headings, options.skipSections ?? []) ??
      maskProblem(`${passage.context ?? ""} ${passage.text}`) ??
      (isSolution ? solutionSkipReason(passage) : skipReason(passage));
    yield skip ? { ...found, skip } : found;
  }
}

async function* inDocument(path: string, { skipPages, onWarning, signal }: ExtractOptions): AsyncGenerator<Found> {
  const part = await readDocumentParts(path, signal);
  const { warnings = [], pageStarts } = part.document;
  for (const warning of warnings) onWarning?.(`${path}: ${warning}`);
  if (skipPages && !pageStarts) onWarning?.(`${path} has no page numbers, so no pages are left out of it.`);
  yield* inPart(part, []);
}

/** Returns the headings in force at the part's end, since a section can go on in the next file. */
function* inPart({ path, document, source, inputs }: Part, outer: Heading[]): Generator<Found, Heading[]> {
  const waiting = [...inputs];
  let headings = outer;
  const passed = new Set<Heading>();
  const reach = (start: number, end: number): void => {
    const trail = headingsOver(document, { start, end });
    const opened = trail.filter((heading) => !passed.has(heading));
    headings = nest(headings, opened);
    for (const heading of opened) passed.add(heading);
  };
  function* inputsUpTo(offset: number): Generator<Found> {
    for (let next = waiting[0]; next && next.at <= offset; next = waiting[0]) {
      waiting.shift();
      reach(next.at - 1, next.at - 1);
      headings = yield* inPart(next.part, headings);
    }
  }
  const gaps = inputs.map(({ at }) => at);
  for (const range of cutRanges(document, gaps)) {
    yield* inputsUpTo(range.start);
    reach(range.start, range.end);
    yield { path, document, source, headings, passage: passageAt(document, range, headings) };
  }
  yield* inputsUpTo(Infinity);
  return headings;
}

async function* inRecords(path: string, kind: RecordKind, options: ExtractOptions): AsyncGenerator<Found> {
  if (isDatasetName(path)) throw new GooseError(`${path} is a dataset of tasks, not a source. Choose a document.`);
  for await (const { document, source, record, question } of readRecords(path, kind, options)) {
    if (question === undefined) {
      for (const found of inPart({ path, document, source, inputs: [] }, [])) yield { ...found, record };
      continue;
    }
    const { text, syntax } = document;
    const passage = { start: 0, end: text.length, text, syntax, context: question };
    yield { path, document, source, record, passage, headings: [], isSolution: true };
  }
}
