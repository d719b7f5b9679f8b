import { splitUnits } from "../documents/sentences";
import { findAtoms } from "../task/markup";
import { cut, overlaps, type Range, shift, trim } from "../task/range";
import { weight } from "../task/text";
import type { Brief } from "./brief";
import { locate } from "./locate";

const MAX_WEIGHT = 60;
const MIN_WEIGHT = 8;
const MAX_CHOICES = 40;

const CLAUSE_BREAK =
  /[,;:.!?]+(?:\s+|$)|[，。；：、！？،؛]\s*|\n\s*|\s(?:because|since|so that|so|then|which|that|when|if|unless|but|and|hence|therefore)\s/g;
const CODE_BREAK = /\n\s*|[;{}]+\s*|\s(?:[-+*/]?=|&&|\|\|)\s|\b(?:if|elif|while|for|return)\b\s*|:$/gm;

/** Phrases of the span, cut by code, for a model that cannot quote: each occurs once and avoids the pivots taken. */
export function pivotMenu(brief: Brief, span: Range, taken: readonly Range[]): Range[] {
  const { passage, syntax } = brief;
  const atoms = findAtoms(passage, syntax).filter((atom) => atom.kind === "maths" || !atom.display);
  const breaksOf = (range: Range, pattern: RegExp): Range[] =>
    [...cut(passage, range).matchAll(pattern)]
      .map((match) => shift({ start: match.index, end: match.index + match[0].length }, range.start))
      .filter((gap) => !atoms.some((atom) => overlaps(atom, gap)));

  const halve = (range: Range): Range[] => {
    const middle = (range.start + range.end) / 2;
    const [gap] = breaksOf(range, /\s+/g).sort((a, b) => Math.abs(a.start - middle) - Math.abs(b.start - middle));
    return gap ? between(range, [gap]) : [range];
  };
  const shorten = (range: Range): Range[] => {
    const halves = weight(cut(passage, range)) > MAX_WEIGHT ? halve(range) : [range];
    return halves.length > 1 ? halves.flatMap(shorten) : halves;
  };

  const clauses = splitUnits(passage, syntax)
    .filter((unit) => overlaps(unit, span))
    .map((unit) => ({ start: Math.max(unit.start, span.start), end: Math.min(unit.end, span.end) }))
    .flatMap((unit) => between(unit, [...breaksOf(unit, syntax === "code" ? CODE_BREAK : CLAUSE_BREAK), ...taken]))
    .map((clause) => trim(passage, clause))
    .flatMap(shorten);
  // A span of one clause must still leave room for a second pivot.
  const phrases = (taken.length === 0 && clauses.length === 1 ? clauses.flatMap(halve) : clauses).filter((phrase) => {
    const text = cut(passage, phrase);
    return /[\p{L}\p{N}]/u.test(text) && locate(passage, text, span).length === 1;
  });
  const substantial = phrases.filter((phrase) => weight(cut(passage, phrase)) >= MIN_WEIGHT);
  return (substantial.length > 0 ? substantial : phrases).slice(0, MAX_CHOICES);
}

/** What is left of a range once the gaps are taken out. */
function between(range: Range, gaps: readonly Range[]): Range[] {
  const pieces: Range[] = [];
  let start = range.start;
  for (const gap of gaps.filter((gap) => overlaps(gap, range)).sort((a, b) => a.start - b.start)) {
    if (gap.start > start) pieces.push({ start, end: gap.start });
    start = Math.max(start, gap.end);
  }
  return start < range.end ? [...pieces, { start, end: range.end }] : pieces;
}
