import { type BlindTally, cueCredits } from "./blind-rules";
import { CueScorer, type OptionProfile } from "./cues";
import { Random } from "./random";
import type { Pivot } from "./row";

/** One option: for each pivot, 0 for the true phrase or n for its nth wrong one. */
export type Choice = number[];

/** Enough draws to see most of the 36 ways to keep two of four phrases, twice. */
const CANDIDATES = 64;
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
  const scorer = new CueScorer(question);
  const profiles = new Map<string, OptionProfile>();
  const profileOf = (choice: Choice): OptionProfile => {
    const key = choice.join();
    const profile = profiles.get(key) ?? scorer.profile(optionParts(span, pivots, choice));
    profiles.set(key, profile);
    return profile;
  };

  const right = pivots.map(() => 0);
  let best = { wrong: [] as Choice[], imbalance: Infinity };
  for (let candidate = 0; candidate < CANDIDATES; candidate++) {
    const wrong = drawWrongChoices(pivots, count, random);
    const imbalance = tally.imbalanceWith(cueCredits(scorer.score([right, ...wrong].map(profileOf)), 0), count);
    if (imbalance < best.imbalance) best = { wrong, imbalance };
  }

  const [position = 0] = random
    .sample([...Array(count).keys()], Math.min(POSITIONS_TRIED, Math.ceil(count / 2) + 1))
    .sort((a, b) => tally.surplusAt(a) - tally.surplusAt(b));
  return best.wrong.toSpliced(position, 0, right);
}

/**
 * The wrong cells of the smallest, squarest grid that holds `count` options, in random order. A grid that is too
 * large is thinned at random, so how often a phrase occurs says nothing about which is true.
 */
function drawWrongChoices(pivots: readonly Pivot[], count: number, random: Random): Choice[] {
  const axes = pivots.map((pivot) => ({ kept: [0], unused: random.sample(pivot.wrong.map((_, index) => index + 1)) }));
  const size = (): number => axes.reduce((product, axis) => product * axis.kept.length, 1);
  const order = random.sample(axes);
  while (size() < count) {
    for (const axis of order) if (size() < count) axis.kept.push(...axis.unused.splice(0, 1));
  }
  const grid = axes.reduce<Choice[]>(
    (cells, axis) => cells.flatMap((cell) => axis.kept.map((phrase) => [...cell, phrase])),
    [[]],
  );
  return random.sample(grid.slice(1), count - 1);
}
