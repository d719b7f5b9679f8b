import { NumberMap } from "../number-map";
import { withRoom } from "../typed-arrays";
import type { Footprint } from "./footprint";

/** An opening that starts more different passages than this is a template, and not shared material. */
const MOST_PASSAGES_PER_OPENING = 12;

/** Two tasks, by position. */
export type Pair = readonly [number, number];

/** What a task is recorded by. */
export type Keys = Pick<Footprint, "task" | "passage" | "source" | "section">;

interface Stretch {
  start: number;
  end: number;
  position: number;
}

/** The footprints of all the tasks to be split, in order. */
export class Footprints {
  readonly keys: Keys[] = [];
  private readonly stretchesOfSource = new Map<number, Stretch[]>();
  private readonly ownOpenings: number[] = [];
  /** Every task's possible openings, end to end, and how many of them each has. */
  private openings = new Float64Array(0);
  private readonly openingCounts: number[] = [];
  private openingTotal = 0;

  add({ task, passage, source, section, start, end, opening, possibleOpenings }: Footprint): void {
    const position = this.keys.push({ task, passage, source, section }) - 1;
    if (source !== undefined && start !== undefined && end !== undefined) {
      const stretch = { start, end, position };
      if (!this.stretchesOfSource.get(source)?.push(stretch)) this.stretchesOfSource.set(source, [stretch]);
    }
    this.ownOpenings.push(opening);
    this.openings = withRoom(this.openings, this.openingTotal + possibleOpenings.length);
    for (const possible of possibleOpenings) this.openings[this.openingTotal++] = possible;
    this.openingCounts.push(possibleOpenings.length);
  }

  /** The pairs whose passages overlap. */
  overlaps(): Pair[] {
    return [...this.byOffsets(), ...this.byText()];
  }

  private *byOffsets(): Generator<Pair> {
    for (const stretches of this.stretchesOfSource.values()) {
      let furthest: Stretch | undefined;
      for (const stretch of stretches.sort((one, other) => one.start - other.start)) {
        if (furthest && stretch.start < furthest.end) yield [furthest.position, stretch.position];
        if (!furthest || stretch.end > furthest.end) furthest = stretch;
      }
    }
  }

  /** Two cuts of one text overlap only if one holds the other's opening, so one hash for each passage is enough. */
  private byText(): Pair[] {
    const pairs: Pair[] = [];
    const firstWithPassage = new NumberMap(this.keys.length);
    const firstOpenedBy = new NumberMap(this.keys.length);
    /** By the first one's position. */
    const alsoOpened = new Map<number, number[]>();
    this.keys.forEach(({ passage }, position) => {
      const twin = firstWithPassage.claim(passage, position);
      if (twin !== undefined) return void pairs.push([twin, position]);
      const first = firstOpenedBy.claim(this.ownOpenings[position] ?? 0, position);
      if (first !== undefined && !alsoOpened.get(first)?.push(position)) alsoOpened.set(first, [first, position]);
    });

    let next = 0;
    this.openingCounts.forEach((count, position) => {
      for (const end = next + count; next < end; next++) {
        const first = firstOpenedBy.get(this.openings[next] ?? 0);
        if (first === undefined) continue;
        const others = alsoOpened.get(first) ?? [first];
        if (others.length > MOST_PASSAGES_PER_OPENING) continue;
        for (const other of others) if (other !== position) pairs.push([other, position]);
      }
    });
    return pairs;
  }
}
