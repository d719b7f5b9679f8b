import { findAtoms } from "../task/markup";
import { cut, type Range, shift } from "../task/range";
import { contextOf } from "./context";
import type { Block, CleanDocument, Passage } from "./document";
import { firstIndex } from "./first-index";
import { macrosUsedIn } from "./macros";
import { headingsOver, pageAt } from "./outline";
import { splitUnits } from "./sentences";
import { isFrame, LIST_MARKER } from "./structure";
import { estimateTokens, hide, indentOf, linesOf } from "./text";

/** Sizes in tokens. The largest leaves a 4,096-token context room for instructions, numbering and the longer reply. */
export const MAX_PASSAGE_TOKENS = 1600;
export const MAX_WITH_CONTEXT_TOKENS = 1700;
/** For the parts of something that was too large to keep whole. */
const PART_TOKENS = 1000;
const USUAL_TOKENS = 550;
const SMALL_TOKENS = 150;

/** How firmly a piece holds to the one before it. Cuts fall at the weakest bonds. */
const BOND = { section: 0, group: 1, paragraph: 2, inGroup: 3, leadIn: 4, line: 5, sentence: 6, heading: 7 } as const;

interface Piece extends Range {
  bond: number;
  tokens: number;
}

/** Cuts along the document's structure. Every character but white space is in exactly one passage. */
export const cutPassages = (document: CleanDocument): Passage[] =>
  cutRanges(document).map((range) => passageAt(document, range));

/** `gaps` are the offsets at which another file's text belongs, which no passage should span. */
export function cutRanges(document: CleanDocument, gaps: number[] = []): Range[] {
  const pieces = piecesOf(document);
  for (const gap of gaps) {
    const next = pieces[firstIndex(pieces.length, (at) => (pieces[at]?.end ?? 0) > gap)];
    if (next && next.start >= gap && !groupAt(document.groups, { start: gap - 2, end: gap })) next.bond = BOND.section;
  }
  const parts = runsOf(pieces, BOND.group).flatMap((run) => pack(run, BOND.paragraph));
  return absorbScraps(document, parts);
}

/** The passage that a range of the clean text makes. Some of the headings over it may be in another file. */
export function passageAt(document: CleanDocument, range: Range, headings = headingsOver(document, range)): Passage {
  const { start, end } = range;
  const { syntax, codeLanguage } = document;
  const text = cut(document.text, range);
  const section = headings.at(-1)?.title;
  const page = pageAt(document, start);
  const context = contextOf(document, range, headings, MAX_WITH_CONTEXT_TOKENS - estimateTokens(text));
  const macros = document.macros && macrosUsedIn(`${context} ${text}`, document.macros);
  return {
    start,
    end,
    text,
    syntax,
    ...(codeLanguage && { codeLanguage }),
    ...(section && { section }),
    ...(page && { page }),
    ...(context && { context }),
    ...(macros && { macros }),
  };
}

function piecesOf(document: CleanDocument): Piece[] {
  return document.blocks.flatMap((block, index) => {
    const before = document.blocks[index - 1];
    const bond = before ? bondBetween(document, before, block) : BOND.section;
    const whole = measure(document, block, bond, before?.end);
    return whole.tokens > MAX_PASSAGE_TOKENS ? splitBlock(document, whole) : [whole];
  });
}

/** The gap before a piece counts towards it, so that sizes add up. */
function measure({ text }: CleanDocument, { start, end }: Range, bond: number, from = start): Piece {
  return { start, end, bond, tokens: estimateTokens(text.slice(from, end)) };
}

/** A paragraph that opens with a citation gives the source of the quotation above it. */
const CITATION = /^(?:Id\.|Ibid\.|(?!In )(?:[\p{Lu}&]\S* ){1,6}(?:v\.|at (?:p+\.? )?\d))/u;

function bondBetween({ text, syntax, groups }: CleanDocument, before: Block, block: Block): number {
  const previous = cut(text, before);
  const current = cut(text, block);
  if (syntax === "code")
    return indentOf(current) === 0 ? BOND.paragraph : BOND.inGroup + Math.min(indentOf(current), 99) / 100;
  if (before.kind === "heading") return BOND.heading;
  const group = groupAt(groups, block);
  if (group !== groupAt(groups, before)) return block.kind === "heading" ? BOND.section : BOND.group;
  if (block.kind === "heading") return group ? BOND.inGroup : BOND.section;
  if (isFrame(previous, syntax) && !previous.startsWith("\\end")) return BOND.heading;
  if (block.kind === "maths" || /^(?:\p{Ll}(?! {2})|\\end)/u.test(current) || /[:：,]$/.test(previous))
    return BOND.leadIn;
  if (CITATION.test(current) || / that$/.test(previous)) return BOND.leadIn;
  return group || block.kind === "code" || LIST_MARKER.test(current) ? BOND.inGroup : BOND.paragraph;
}

/** Breaks a block that is too large at its lines, sentences or words. A formula or code block stays whole. */
function splitBlock(document: CleanDocument, block: Piece): Piece[] {
  const { syntax } = document;
  const text = cut(document.text, block);
  const pieces: Piece[] = [];
  const hidden = hide(text, findAtoms(text, syntax));
  const add = (start: number, end: number, bond: number): void => {
    const range = shift({ start, end: start + text.slice(start, end).trimEnd().length }, block.start);
    if (range.end > range.start)
      pieces.push(measure(document, range, pieces.length ? bond : block.bond, pieces.at(-1)?.end));
  };
  for (const line of linesOf(hidden)) {
    const fits = syntax === "code" || estimateTokens(cut(text, line)) <= MAX_PASSAGE_TOKENS;
    const starts = fits ? [] : breaksIn(line.text, syntax).map((start) => line.start + start);
    [line.start, ...starts].forEach((start, index) => {
      add(start, starts[index] ?? line.end, index === 0 ? BOND.line : BOND.sentence);
    });
  }
  return pieces;
}

/** Where a long line, with its formulas hidden, may be cut. */
function breaksIn(line: string, syntax: CleanDocument["syntax"]): number[] {
  const breaks = splitUnits(line, syntax).flatMap((sentence) => {
    if (estimateTokens(cut(line, sentence)) <= MAX_PASSAGE_TOKENS) return [sentence.start];
    const stretches = cut(line, sentence).matchAll(/.{1,400}(?:[\s，、]+|$)|.{1,400}\ue000*/gsu);
    return Array.from(stretches, (stretch) => sentence.start + stretch.index);
  });
  return breaks.slice(1);
}

/** Splits at every bond no firmer than the one given. */
function runsOf(pieces: Piece[], bond: number): Piece[][] {
  const runs: Piece[][] = [];
  for (const piece of pieces) {
    if (piece.bond <= bond || runs.length === 0) runs.push([]);
    runs.at(-1)?.push(piece);
  }
  return runs;
}

const join = (first: Piece, last: Piece): Piece => ({ ...first, end: last.end, tokens: first.tokens + last.tokens });

/** Fills passages to about the usual size with whole runs, and goes to firmer bonds only in a run that cannot fit. */
function pack(pieces: Piece[], bond: number): Piece[] {
  const parts = runsOf(pieces, bond).flatMap((run) => {
    const whole = run.reduce(join);
    if (whole.tokens <= MAX_PASSAGE_TOKENS || run.length === 1) return [whole];
    return pack(
      run,
      run.slice(1).reduce((weakest, piece) => Math.min(weakest, piece.bond), Infinity),
    );
  });
  // What had to be broken is broken into even parts.
  const total = parts.reduce((sum, part) => sum + part.tokens, 0);
  const target = bond <= BOND.paragraph ? USUAL_TOKENS : total / Math.ceil(total / PART_TOKENS);
  return mergeWhere(parts, (open, next) => open.tokens + next.tokens / 2 <= target);
}

/** A scrap joins its neighbour. One that stands before a theorem or example usually sets it up, and joins that. */
function absorbScraps({ groups }: CleanDocument, parts: Piece[]): Piece[] {
  return mergeWhere(parts, (open, next) => {
    if (next.bond === BOND.group) return open.tokens < SMALL_TOKENS && !groupAt(groups, open);
    return next.bond > BOND.group && Math.min(open.tokens, next.tokens) < SMALL_TOKENS;
  });
}

function groupAt(groups: Range[], { start, end }: Range): Range | undefined {
  const group = groups[firstIndex(groups.length, (at) => (groups[at]?.end ?? 0) > start)];
  return group && group.start < end ? group : undefined;
}

function mergeWhere(parts: Piece[], wanted: (open: Piece, next: Piece) => boolean): Piece[] {
  const merged: Piece[] = [];
  for (const part of parts) {
    const open = merged.at(-1);
    if (open && open.tokens + part.tokens <= MAX_PASSAGE_TOKENS && wanted(open, part))
      merged[merged.length - 1] = join(open, part);
    else merged.push(part);
  }
  return merged;
}
