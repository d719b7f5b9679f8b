import type { Random } from "../../src/core/task/random";

const STEPS = 2 ** 30;
const SIGMA = 0.8;

/** A log-normal time with this mean. One in a hundred is over six times the median. */
export function heavyTailed(random: Random, mean: number): number {
  const uniform = (): number => (random.below(STEPS) + 0.5) / STEPS;
  const normal = Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  return mean * Math.exp(SIGMA * normal - SIGMA ** 2 / 2);
}
