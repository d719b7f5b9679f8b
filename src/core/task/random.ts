import { unsafeUniformIntDistribution, xoroshiro128plus } from "pure-rand";

/** Every choice that shapes a task comes from its seed, so that it can be made again. */
export class Random {
  private readonly generator;

  constructor(seed: number) {
    // The generator's first outputs follow the seed closely, and seeds are often consecutive.
    this.generator = xoroshiro128plus(Math.imul(seed ^ (seed >>> 15), 0x9e3779b1));
    for (let warmUp = 0; warmUp < 8; warmUp++) this.generator.unsafeNext();
  }

  below(bound: number): number {
    return unsafeUniformIntDistribution(0, bound - 1, this.generator);
  }

  /** Up to `count` of the items, in random order. */
  sample<T>(items: readonly T[], count: number = items.length): T[] {
    const left = items.slice();
    const drawn: T[] = [];
    for (let size = left.length; size > 0 && drawn.length < count; size--) {
      const chosen = this.below(size);
      drawn.push(left[chosen] as T);
      for (let at = chosen + 1; at < size; at++) left[at - 1] = left[at] as T;
    }
    return drawn;
  }
}

/** Within 31 bits, which every model server takes. */
export const freshSeed = (): number => Math.floor(Math.random() * 2 ** 30);
