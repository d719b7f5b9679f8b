import { NumberMap } from "../number-map";

export const SPLITS = ["train", "validation"] as const;
export type Split = (typeof SPLITS)[number];

const SIDES = [...SPLITS, "both"] as const;
export type Side = (typeof SIDES)[number];

/** The side of every task, passage, section and source so far, by its key. */
export class SplitRecord {
  private readonly sides = new NumberMap();

  get isEmpty(): boolean {
    return this.sides.size === 0;
  }

  sideOf(key: number | undefined): Side | undefined {
    const side = key === undefined ? undefined : this.sides.get(key);
    return side === undefined ? undefined : SIDES[side];
  }

  /** False when the record already says so. */
  note(key: number, split: Split): boolean {
    const known = this.sideOf(key);
    if (known === split || known === "both") return false;
    this.sides.set(key, SIDES.indexOf(known ? "both" : split));
    return true;
  }
}
