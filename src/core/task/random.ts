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
    const left = [...items];
    const drawn: T[] = [];
    while (drawn.length < count && left.length > 0) drawn.push(...left.splice(this.below(left.length), 1));
    return drawn;
  }
}

/** Within 31 bits, which every model server takes. */
export const freshSeed = (): number => Math.floor(Math.random() * 2 ** 30);
