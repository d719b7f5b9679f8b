import { distance } from "fastest-levenshtein";

/** What can be read off the options without understanding them. */
export const CUES = [
  "length",
  "word count",
  "line count",
  "centrality",
  "edit distance",
  "overlap with passage",
] as const;
export type Cue = (typeof CUES)[number];

const TOKEN = /\p{Script=Han}|[\p{L}\p{N}]+|\S/gu;

/** Words and single symbols, in lower case. A Chinese character counts as a word. */
export const tokenise = (text: string): string[] => text.toLowerCase().match(TOKEN) ?? [];

/** A set of word and word-pair numbers, as bits. */
interface Grams {
  bits: number[];
  size: number;
}

export interface OptionProfile {
  index: number;
  parts: readonly string[];
  length: number;
  words: number;
  lines: number;
  grams: Grams;
  overlap: number;
  /** Comparisons already made, by the other option's index. */
  compared: (Comparison | undefined)[];
}

interface Comparison {
  similarity: number;
  edits: number;
}

/** Scores sets of options for one question. Sets that share options share the work. */
export class CueScorer {
  private readonly wordNumbers = new Map<string, number>();
  private readonly pairNumbers = new Map<number, number>();
  private readonly questionGrams: Grams;
  private profileCount = 0;

  constructor(question: string) {
    this.questionGrams = this.gramsOf(question);
  }

  /** Options cut into matching parts are compared part by part, which is far quicker than comparing them whole. */
  profile(parts: readonly string[]): OptionProfile {
    const text = parts.join("");
    const grams = this.gramsOf(text);
    return {
      index: this.profileCount++,
      parts,
      length: text.length,
      words: text.trim().split(/\s+/).length,
      lines: text.split("\n").length,
      grams,
      overlap: countShared(grams, this.questionGrams) / (grams.size || 1),
      compared: [],
    };
  }

  score(options: readonly OptionProfile[]): Record<Cue, number[]> {
    const towardsOthers = (measure: keyof Comparison): number[] =>
      options.map((a) => options.reduce((sum, b) => (a === b ? sum : sum + compare(a, b)[measure]), 0));
    return {
      length: options.map((option) => option.length),
      "word count": options.map((option) => option.words),
      "line count": options.map((option) => option.lines),
      centrality: towardsOthers("similarity"),
      "edit distance": towardsOthers("edits"),
      "overlap with passage": options.map((option) => option.overlap),
    };
  }

  private gramsOf(text: string): Grams {
    const grams: Grams = { bits: [], size: 0 };
    let previous = -1;
    for (const token of tokenise(text)) {
      const word = this.numberOf(this.wordNumbers, token);
      include(grams, word);
      if (previous >= 0) include(grams, this.numberOf(this.pairNumbers, previous * 2 ** 20 + word));
      previous = word;
    }
    return grams;
  }

  private numberOf<Key>(numbers: Map<Key, number>, key: Key): number {
    let number = numbers.get(key);
    if (number === undefined) numbers.set(key, (number = this.wordNumbers.size + this.pairNumbers.size));
    return number;
  }
}

const scored = new WeakMap<readonly string[], { question: string; cues: Record<Cue, number[]> }>();

/** Remembered for as long as the options live, since both a task's check and the set's audit ask. */
export function scoreCues(question: string, options: readonly string[]): Record<Cue, number[]> {
  const known = scored.get(options);
  if (known?.question === question) return known.cues;
  const scorer = new CueScorer(question);
  const cues = scorer.score(options.map((option) => scorer.profile([option])));
  scored.set(options, { question, cues });
  return cues;
}

function include(grams: Grams, number: number): void {
  const slot = number >>> 5;
  while (grams.bits.length <= slot) grams.bits.push(0);
  const before = grams.bits[slot] ?? 0;
  grams.bits[slot] = before | (1 << (number & 31));
  if (grams.bits[slot] !== before) grams.size++;
}

function countShared(a: Grams, b: Grams): number {
  let count = 0;
  for (let slot = Math.min(a.bits.length, b.bits.length) - 1; slot >= 0; slot--) {
    for (let both = (a.bits[slot] ?? 0) & (b.bits[slot] ?? 0); both !== 0; both &= both - 1) count++;
  }
  return count;
}

function compare(a: OptionProfile, b: OptionProfile): Comparison {
  const known = a.compared[b.index];
  if (known) return known;
  const shared = countShared(a.grams, b.grams);
  const comparison = {
    similarity: shared / (a.grams.size + b.grams.size - shared || 1),
    edits: a.parts.reduce((sum, part, index) => sum + editDistance(part, b.parts[index] ?? ""), 0),
  };
  return (a.compared[b.index] = b.compared[a.index] = comparison);
}

function editDistance(a: string, b: string): number {
  if (a === b) return 0;
  const shorter = Math.min(a.length, b.length);
  let head = 0;
  while (head < shorter && a.charCodeAt(head) === b.charCodeAt(head)) head++;
  let tail = 0;
  while (tail < shorter - head && a.charCodeAt(a.length - 1 - tail) === b.charCodeAt(b.length - 1 - tail)) tail++;
  return distance(a.slice(head, a.length - tail), b.slice(head, b.length - tail));
}
