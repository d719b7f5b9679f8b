import { NumberMap } from "../number-map";
import { kindOf, SPACE } from "./characters";
import { editDistance } from "./edit-distance";
import { tokenHashes } from "./tokens";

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

/** Editing one task's options for an hour must not fill the memory. */
const MOST_REMEMBERED = 200;

/** A set of word and word-pair numbers, as bits. */
interface Grams {
  bits: number[];
  size: number;
}

/** What is known of one text. Comparisons are by the other text's index, and are made when first asked for. */
interface Wording {
  index: number;
  length: number;
  words: number;
  lines: number;
  grams: Grams;
  overlap: number;
  similarities: number[];
}

interface Part {
  index: number;
  text: string;
  distances: number[];
}

export interface OptionProfile {
  wording: Wording;
  parts: Part[];
}

/** Scores sets of options for one question. Sets that share options share the work. */
export class CueScorer {
  private static latest?: CueScorer;
  private readonly gramNumbers = new NumberMap(700);
  private readonly questionGrams: Grams;
  private readonly wordings = new Map<string, Wording>();
  private readonly parts = new Map<string, Part>();

  private constructor(private readonly question: string) {
    this.questionGrams = this.gramsOf(question);
  }

  /** The latest is kept, since a task is composed, counted and checked in turn. */
  static of(question: string): CueScorer {
    const { latest } = CueScorer;
    const isOfUse = latest?.question === question && latest.wordings.size < MOST_REMEMBERED;
    return isOfUse ? latest : (CueScorer.latest = new CueScorer(question));
  }

  /** Options cut into matching parts are compared part by part, which is far quicker than comparing them whole. */
  profile(parts: readonly string[]): OptionProfile {
    return { wording: this.wordingOf(parts.join("")), parts: parts.map((text) => this.partOf(text)) };
  }

  private wordingOf(text: string): Wording {
    const known = this.wordings.get(text);
    if (known) return known;
    const grams = this.gramsOf(text);
    const overlap = countShared(grams, this.questionGrams) / (grams.size || 1);
    const { words, lines } = countWordsAndLines(text);
    const wording = { index: this.wordings.size, length: text.length, words, lines, grams, overlap, similarities: [] };
    this.wordings.set(text, wording);
    return wording;
  }

  private partOf(text: string): Part {
    const part = this.parts.get(text) ?? { index: this.parts.size, text, distances: [] };
    this.parts.set(text, part);
    return part;
  }

  private gramsOf(text: string): Grams {
    const grams: Grams = { bits: [], size: 0 };
    const words = tokenHashes(text);
    let previous = -1;
    for (let at = 0; at < words.length; at++) {
      const word = this.include(grams, words[at] ?? 0);
      // Above every word's hash, and mixed in its low bits, which choose the slot.
      if (previous >= 0) this.include(grams, (previous + 1) * (2 ** 32 + 0x10001) + word);
      previous = word;
    }
    return grams;
  }

  /** Returns the gram's number. */
  private include(grams: Grams, key: number): number {
    const next = this.gramNumbers.size;
    const number = this.gramNumbers.claim(key, next) ?? next;
    // Thirty bits to a slot keep every slot a small integer, which the engine stores without boxing.
    const slot = (number / 30) | 0;
    while (grams.bits.length <= slot) grams.bits.push(0);
    const before = grams.bits[slot] ?? 0;
    const after = before | (1 << (number - 30 * slot));
    grams.bits[slot] = after;
    if (after !== before) grams.size++;
    return number;
  }
}

const MEASURES: Record<Cue, (options: readonly OptionProfile[]) => number[]> = {
  length: (options) => options.map(({ wording }) => wording.length),
  "word count": (options) => options.map(({ wording }) => wording.words),
  "line count": (options) => options.map(({ wording }) => wording.lines),
  centrality: (options) => towardsOthers(options, similarity),
  "edit distance": (options) => towardsOthers(options, edits),
  "overlap with passage": (options) => options.map(({ wording }) => wording.overlap),
};

/** One cue's value for each option. */
export const measure = (cue: Cue, options: readonly OptionProfile[]): number[] => MEASURES[cue](options);

export function profilesOf(question: string, options: readonly string[]): OptionProfile[] {
  const scorer = CueScorer.of(question);
  return options.map((option) => scorer.profile([option]));
}

function towardsOthers(
  options: readonly OptionProfile[],
  between: (a: OptionProfile, b: OptionProfile) => number,
): number[] {
  const sums: number[] = [];
  for (const a of options) {
    let own = 0;
    for (let other = 0; other < sums.length; other++) {
      const value = between(a, options[other] ?? a);
      own += value;
      sums[other] = (sums[other] ?? 0) + value;
    }
    sums.push(own);
  }
  return sums;
}

function similarity({ wording: a }: OptionProfile, { wording: b }: OptionProfile): number {
  const known = a.similarities[b.index];
  if (known !== undefined) return known;
  const shared = countShared(a.grams, b.grams);
  return (a.similarities[b.index] = b.similarities[a.index] = shared / (a.grams.size + b.grams.size - shared || 1));
}

function edits(one: OptionProfile, other: OptionProfile): number {
  let sum = 0;
  for (let at = 0; at < one.parts.length; at++) {
    const a = one.parts[at];
    const b = other.parts[at];
    if (a && b && a !== b) sum += a.distances[b.index] ??= b.distances[a.index] = editDistance(a.text, b.text);
  }
  return sum;
}

function countShared(a: Grams, b: Grams): number {
  let count = 0;
  for (let slot = Math.min(a.bits.length, b.bits.length) - 1; slot >= 0; slot--) {
    count += countBits((a.bits[slot] ?? 0) & (b.bits[slot] ?? 0));
  }
  return count;
}

function countBits(bits: number): number {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

function countWordsAndLines(text: string): { words: number; lines: number } {
  let words = 0;
  let lines = 1;
  let isInWord = false;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 0x0a) lines++;
    if (kindOf(code) === SPACE) isInWord = false;
    else if (!isInWord) {
      isInWord = true;
      words++;
    }
  }
  return { words: words || 1, lines };
}
