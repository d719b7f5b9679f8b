/** A share with its 95% interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

const Z = 1.96;

/** Wilson's interval, which stays sensible for few trials and for shares near 0 or 1. */
export function estimateShare(value: number, trials: number): Estimate {
  if (trials === 0) return { value: 0, low: 0, high: 1 };
  const spread = (Z * Z) / trials;
  const centre = (value + spread / 2) / (1 + spread);
  const half = (Z * Math.sqrt((value * (1 - value) + spread / 4) / trials)) / (1 + spread);
  return { value, low: Math.max(0, centre - half), high: Math.min(1, centre + half) };
}

/** How much better than chance a real shortcut might do, as shares of the way to a perfect score. */
const RIVAL_GAINS = [0.03, 0.08, 0.2, 0.45, 0.8];

/**
 * How many times likelier this score is from a shortcut than from guessing. By Ville's inequality guessing passes 1/α
 * with probability at most α, however often a growing set is checked.
 */
export function evidenceOverChance(score: number, chance: number, trials: number): number {
  const ratios = RIVAL_GAINS.map((gain) => {
    const rival = chance + gain * (1 - chance);
    return Math.exp(trials * (score * Math.log(rival / chance) + (1 - score) * Math.log(1 - gain)));
  });
  return ratios.reduce((sum, ratio) => sum + ratio) / ratios.length;
}

/** The probability of at least this many right answers by guessing. */
export function luckOf(right: number, trials: number, chance: number): number {
  let logTerm = trials * Math.log(1 - chance);
  let fewer = 0;
  for (let count = 0; count < right; count++) {
    fewer += Math.exp(logTerm);
    logTerm += Math.log(((trials - count) / (count + 1)) * (chance / (1 - chance)));
  }
  return Math.max(0, 1 - fewer);
}

/** McNemar's exact test: how often coin tosses would split the changed answers at least this unevenly. */
export function luckOfSplit(gained: number, lost: number): number {
  const changed = gained + lost;
  // In logarithms, because 2 to the power of a thousand questions overflows.
  let logTerm = -changed * Math.LN2;
  let tail = 0;
  for (let k = 0; k <= Math.min(gained, lost); k++) {
    tail += Math.exp(logTerm);
    logTerm += Math.log((changed - k) / (k + 1));
  }
  return Math.min(1, 2 * tail);
}
