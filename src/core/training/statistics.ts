/** For 95% of a normal distribution. */
const Z = 1.96;

export interface Share {
  value: number;
  low: number;
  high: number;
}

/** Wilson's 95% interval, which stays honest for few questions and for scores near 0 or 1. */
export function shareWithInterval(right: number, total: number): Share {
  const value = right / total;
  const shrink = 1 + Z ** 2 / total;
  const centre = (value + Z ** 2 / (2 * total)) / shrink;
  const reach = (Z * Math.sqrt((value * (1 - value)) / total + Z ** 2 / (4 * total ** 2))) / shrink;
  return { value, low: Math.max(0, centre - reach), high: Math.min(1, centre + reach) };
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
