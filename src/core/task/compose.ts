import { type BlindTally, cueCredits } from "./blind-rules";
import { CueScorer, type OptionProfile } from "./cues";
import { Random } from "./random";
import type { Pivot } from "./row";

/** One option: for each pivot, 0 for the true phrase or n for its nth wrong one. */
export type Choice = number[];

/** A choice as one number, with a digit for each pivot. The first pivot's is the lowest. */
type Cell = number;
const RIGHT: Cell = 0;

/** Enough draws to see most of the 36 ways to keep two of four phrases, twice. */
const CANDIDATES = 64;
/** Sets that each take most of one pivot's phrases are much alike, so there is little to choose between them. */
const ONE_PIVOT_CANDIDATES = 8;
/** The right option goes to the least used of this many random positions. */
const POSITIONS_TRIED = 3;

export const isRight = (choice: Choice): boolean => choice.every((phrase) => phrase === 0);

/** The span with chosen phrases in it: shared text at even indexes, phrases at odd ones. */
export function optionParts(span: string, pivots: readonly Pivot[], choice: Choice): string[] {
  const parts: string[] = [];
  let position = 0;
  pivots.forEach((pivot, index) => {
    parts.push(span.slice(position, pivot.at), pivot.wrong[(choice[index] ?? 0) - 1] ?? pivot.text);
    position = pivot.at + pivot.text.length;
  });
  return [...parts, span.slice(position)];
}

/** The most options that these pivots can give. */
export const capacity = (pivots: readonly Pivot[]): number =>
  pivots.reduce((product, pivot) => product * (pivot.wrong.length + 1), 1);

export interface Material {
  question: string;
  span: string;
  pivots: readonly Pivot[];
  optionCount: number;
  seed: number;
}

/**
 * Chooses the options and their order. Of many possible grids it takes the one that leaves every blind rule's
 * score over the dataset closest to chance. With too few phrases it gives as many options as there are.
 */
export function compose(material: Material, tally: BlindTally): Choice[] {
  const { question, span, pivots } = material;
  const random = new Random(material.seed);
  const count = Math.min(material.optionCount, capacity(pivots));
  const scorer = CueScorer.of(question);
  const profiles = new Map<Cell, OptionProfile>();
  const profileOf = (cell: Cell): OptionProfile => {
    let profile = profiles.get(cell);
    if (!profile) profiles.set(cell, (profile = scorer.profile(optionParts(span, pivots, choiceAt(cell, pivots)))));
    return profile;
  };

  const tried = new Set<number>();
  let best = { wrong: [] as Cell[], imbalance: Infinity };
  const candidates = pivots.length === 1 && 2 * count > capacity(pivots) ? ONE_PIVOT_CANDIDATES : CANDIDATES;
  for (let candidate = 0; candidate < candidates; candidate++) {
    const wrong = drawWrongCells(pivots, count, random);
    // The cues take no notice of order, so a grid that is drawn again needs no second look.
    if (tried.size === tried.add(signatureOf(wrong)).size) continue;
    const imbalance = tally.imbalanceWith(cueCredits([RIGHT, ...wrong].map(profileOf), 0), count);
    if (imbalance < best.imbalance) best = { wrong, imbalance };
  }

  const [position = 0] = random
    .sample([...Array(count).keys()], Math.min(POSITIONS_TRIED, Math.ceil(count / 2) + 1))
    .sort((a, b) => tally.surplusAt(a) - tally.surplusAt(b));
  return best.wrong.toSpliced(position, 0, RIGHT).map((cell) => choiceAt(cell, pivots));
}

/**
 * The wrong cells of the smallest, squarest grid that holds `count` options, in random order. A grid that is too
 * large is thinned at random, so how often a phrase occurs says nothing about which is true.
 */
function drawWrongCells(pivots: readonly Pivot[], count: number, random: Random): Cell[] {
  const axes = pivots.map(({ wrong }) => ({ kept: 0, phrases: random.sample(wrong.map((_, index) => index + 1)) }));
  const order = random.sample(axes);
  let size = 1;
  while (size < count) {
    for (const axis of order) {
      if (size < count && axis.kept < axis.phrases.length) size += size / ++axis.kept;
    }
  }
  let grid = [RIGHT];
  let digit = 1;
  for (const { kept, phrases } of axes) {
    const finer: Cell[] = [];
    for (const cell of grid) {
      finer.push(cell);
      for (let at = 0; at < kept; at++) finer.push(cell + digit * (phrases[at] ?? 0));
    }
    grid = finer;
    digit *= phrases.length + 1;
  }
  return random.sample(grid.slice(1), count - 1);
}

/** Equal for the same cells in any order. A rare collision only costs one candidate. */
function signatureOf(cells: readonly Cell[]): number {
  return cells.reduce((sum, cell) => {
    const mixed = Math.imul(cell, 0x9e3779b1);
    return sum + (Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d) >>> 6);
  }, 0);
}

function choiceAt(cell: Cell, pivots: readonly Pivot[]): Choice {
  let rest = cell;
  return pivots.map(({ wrong }) => {
    const phrase = rest % (wrong.length + 1);
    rest = (rest - phrase) / (wrong.length + 1);
    return phrase;
  });
}
