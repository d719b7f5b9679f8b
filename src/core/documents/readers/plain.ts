import { findAtoms } from "../../task/markup";
import { type Edit, type MappedText, type Reading, replacing, runPasses } from "../mapped-text";
import { headingOf, LIST_MARKER } from "../structure";
import {
  endsSentence,
  hide,
  HIDDEN_DISPLAY,
  indentOf,
  isBlank,
  jointBetween,
  type Line,
  linesOf,
  UNSPACED,
} from "../text";
import { hangsHyphen, type HyphenJudge, hyphenJudge } from "./hyphens";
import { dropPageFurniture } from "./page-furniture";
import { dropInvisibles } from "./tidy";

export function readPlain(input: MappedText): Reading {
  return { clean: runPasses(input, dropInvisibles, dropPageFurniture, reflow) };
}

/** A line that is not blank. */
interface Row extends Line {
  /** The text without the space around it. */
  words: string;
  indent: number;
  /** The column where it ends. */
  width: number;
  blanksBefore: number;
  /** Part of a table, a diagram or code, where layout carries meaning. */
  laidOut: boolean;
}

/** Wider than this, lines were ended by the author and not by a margin. */
const WIDEST_WRAP = 135;
const NARROWEST_WRAP = 30;
const WIDE_CHARACTER = new RegExp(`[${UNSPACED}]`, "gu");
const LAID_OUT =
  /[^\s.:;?!)] {3,}\S.* {3,}\S|\.{5}|(?:\. ){5}|[-=_+~]{4}|^\||\|$|[{}]$|\w\(.*\);$|^(?:def|class) \w.*:$|^\S+ += |^[\ue001]+$/;
const HTTP_MESSAGE = /^(?:(?:GET|POST|PUT|PATCH|DELETE) \/|HTTP\/[\d.]+ \d{3})/;
const ENUMERATOR = /^(?:\((?:\d{1,2}|[a-zA-Z]|[ivx]+)\)|\[[\w.-]+\] ) /;

function reflow(text: string): Edit[] {
  const rows = rowsOf(text);
  const margin = marginOf(rows);
  const keepsHyphen = hyphenJudge(text);
  const edits: Edit[] = [];
  const endOf = (row: Row): number => row.start + row.indent + row.words.length;
  rows.forEach((row, index) => {
    const before = rows[index - 1];
    const start = row.start + (row.laidOut ? 0 : row.indent);
    if (!before) edits.push({ start: 0, end: start, text: "" });
    else if (carriesOn(before, row, margin))
      edits.push(joint(before.words, row.words, endOf(before), start, keepsHyphen));
    else edits.push({ start: endOf(before), end: start, text: opensParagraph(before, row, margin) ? "\n\n" : "\n" });
    if (row.laidOut) return;
    for (const gap of replacing(row.words, /\s{2,}|\t/g, " ")) {
      edits.push({ ...gap, start: start + gap.start, end: start + gap.end });
    }
    if (/^o {2}/.test(row.words)) edits.push({ start, end: start + 1, text: "-" });
  });
  const last = rows.at(-1);
  return [...edits, { start: last ? endOf(last) : 0, end: text.length, text: "" }];
}

function rowsOf(text: string): Row[] {
  const displays = findAtoms(text, "plain").filter((atom) => atom.display);
  const paragraphs: Row[][] = [];
  let blanksBefore = 0;
  for (const line of linesOf(hide(text, displays, () => HIDDEN_DISPLAY))) {
    if (isBlank(line.text)) {
      blanksBefore++;
      continue;
    }
    const [words, indent] = [line.text.trim(), indentOf(line.text)];
    const width = indent + words.length + (words.match(WIDE_CHARACTER)?.length ?? 0);
    const laidOut = words.length <= WIDEST_WRAP && LAID_OUT.test(words);
    if (blanksBefore > 0 || paragraphs.length === 0) paragraphs.push([]);
    paragraphs.at(-1)?.push({ ...line, words, indent, width, blanksBefore, laidOut });
    blanksBefore = 0;
  }
  for (const rows of paragraphs) {
    const laidOut =
      rows.filter((row) => row.laidOut).length * 3 >= rows.length || HTTP_MESSAGE.test(rows[0]?.words ?? "");
    for (const row of rows) row.laidOut = laidOut || (row.laidOut && !/\p{L}/u.test(row.words));
  }
  return paragraphs.flat();
}

/** The column at which the text was wrapped. Infinite if it was not. */
function marginOf(rows: Row[]): number {
  const widths = rows
    .filter((row) => !row.laidOut)
    .map((row) => row.width)
    .sort((a, b) => a - b);
  const margin = widths[Math.floor(widths.length * 0.9)] ?? 0;
  return margin > WIDEST_WRAP || margin < NARROWEST_WRAP ? Infinity : margin;
}

/** Whether the line ended only because the next word would not fit. Proportional type makes the margin ragged. */
function isFull(row: Row, next: Row, margin: number): boolean {
  const nextWord = /^[!-\u2fff]*/.exec(next.words)?.[0] ?? "";
  return row.width + 1 + nextWord.length > 0.8 * margin;
}

function carriesOn(row: Row, next: Row, margin: number): boolean {
  if (row.laidOut || next.laidOut) return false;
  const closed = endsSentence(row.words) || /[:：]$/.test(row.words);
  const full = isFull(row, next, margin);
  const marked = LIST_MARKER.test(next.words) || ENUMERATOR.test(next.words);
  const item = LIST_MARKER.test(row.words) || ENUMERATOR.test(row.words);
  // A wrapped sentence can bring "(2)" or "1996." to the head of a line, but never a bullet.
  if (
    marked &&
    (closed || item || !full || next.blanksBefore > 0 || next.indent !== row.indent || /^[^(\d]/.test(next.words))
  )
    return false;
  const lowerCase = /^\p{Ll}/u.test(next.words);
  if (next.blanksBefore === 0) {
    if (closed && next.indent > row.indent && !item && !lowerCase) return false;
    const unfinished = !closed && lowerCase && (row.width > NARROWEST_WRAP || /\p{L}-$/u.test(row.words));
    return full || unfinished;
  }
  // Blank lines in the middle of a sentence are what is left of a page break, or of double spacing.
  if (headingOf(next.words.replace(/\s+/g, " "), "plain") !== undefined) return false;
  if (closed) return full && lowerCase && next.blanksBefore > 1 && next.indent <= row.indent;
  if (lowerCase)
    return (
      ((full || next.blanksBefore > 1 || row.width > WIDEST_WRAP) && !/[;]$|\b(?:and|or),$/.test(row.words)) ||
      (full && next.blanksBefore > 1)
    );
  return full && next.blanksBefore > 1 && next.indent <= row.indent && row.words.length > margin * 0.7;
}

function joint(before: string, after: string, start: number, end: number, keepsHyphen: HyphenJudge): Edit {
  if (/\S(?:--|[—–/])$/.test(before.slice(-3)) && !/ --$/.test(before)) return { start, end, text: "" };
  if (!/[\p{L}\d]-$/u.test(before.slice(-3))) return { start, end, text: jointBetween(before, after) };
  if (hangsHyphen(after)) return { start, end, text: " " };
  return { start: keepsHyphen(before.slice(0, -1), after) ? start : start - 1, end, text: "" };
}

function opensParagraph(before: Row, row: Row, margin: number): boolean {
  if (row.blanksBefore > 0) return true;
  if (before.laidOut || row.laidOut || LIST_MARKER.test(row.words) || ENUMERATOR.test(row.words)) return false;
  return (
    endsSentence(before.words) && (row.indent > before.indent || (margin === Infinity && before.width > WIDEST_WRAP))
  );
}
