import type { Footprint } from "./overlaps";
import type { Split } from "./splits";

export const FEWEST_TASKS_TO_SPLIT = 10;
const DEFAULT_SHARE = 0.1;
/** More would slow each evaluation, and sharpen its result by little. */
const DEFAULT_MOST = 1000;
/** From this size, having a validation split matters more than keeping sources or sections whole. */
const FEWEST_TASKS_TO_INSIST = 30;

/** From coarse to fine. Overlapping passages stay together at every level. */
const UNITS = ["source", "section", "passage"] as const;
export type SplitUnit = (typeof UNITS)[number];
const FEWEST_OF_UNIT = { source: 5, section: 3 };

/** The side of every task, passage, section and source so far, by its key. */
export type SplitRecord = Map<number, Split | "both">;

export interface Placement {
  /** By position. Undefined for a task that overlaps both sides, and so can join neither. */
  splits: (Split | undefined)[];
  /** The coarsest unit of which none is on both sides. */
  unit: SplitUnit;
}

type Pair = readonly [number, number];

/** New tasks that must go the same way. */
interface Group {
  members: number[];
  /** Where earlier tasks bind it to. */
  side?: Split | "both";
}

/** Recorded tasks keep their side, and new ones follow what they overlap, then their source or section. Pure. */
export function placeTasks(
  footprints: readonly Footprint[],
  overlaps: readonly Pair[],
  record: SplitRecord,
  share?: number,
): Placement {
  const total = footprints.length;
  const wanted = share === undefined ? Math.min(total * DEFAULT_SHARE, DEFAULT_MOST) : total * share;
  const target = total < FEWEST_TASKS_TO_SPLIT ? 0 : wanted;
  const recorded = footprints.map(({ task, passage }) => record.get(task) ?? record.get(passage));

  let splits: Placement["splits"] = [];
  for (const coarsest of UNITS) {
    splits = recorded.map((side) => (side === "both" ? undefined : side));
    fill(splits, groupNewTasks(footprints, overlaps, recorded, record, coarsest), footprints, target);
    const isForcedByRecord = record.size > 0 && total < FEWEST_TASKS_TO_INSIST;
    if (target === 0 || isForcedByRecord || splits.includes("validation")) break;
  }
  // An edit can make two recorded passages overlap. Neither may change sides, so validation does without its one.
  for (const [one, other] of overlaps) {
    if (splits[one] === "validation" && splits[other] === "train") splits[one] = undefined;
    if (splits[other] === "validation" && splits[one] === "train") splits[other] = undefined;
  }
  return { splits, unit: wholeUnit(footprints, splits) };
}

function groupNewTasks(
  footprints: readonly Footprint[],
  overlaps: readonly Pair[],
  recorded: readonly Group["side"][],
  record: SplitRecord,
  coarsest: SplitUnit,
): Group[] {
  const sets = new DisjointSets(footprints.length);
  for (const [one, other] of overlaps) if (!recorded[one] && !recorded[other]) sets.join(one, other);
  const sides = new Map<number, Group["side"]>();
  const bind = (position: number, side: Group["side"]): void => {
    const known = sides.get(sets.find(position));
    if (side) sides.set(sets.find(position), known && known !== side ? "both" : side);
  };
  for (const [one, other] of overlaps) {
    if (!recorded[one]) bind(one, recorded[other]);
    if (!recorded[other]) bind(other, recorded[one]);
  }

  // Overlap outranks source and section, so tasks that it has bound take no part in what follows.
  const free = [...footprints.entries()].filter(([position]) => !recorded[position] && !sides.has(sets.find(position)));
  const unitKey = unitChooser(footprints, record, coarsest);
  const firstOfUnit = new Map<number, number>();
  for (const [position, footprint] of free) {
    const key = unitKey(footprint);
    if (key === undefined || record.has(key)) continue;
    sets.join(firstOfUnit.get(key) ?? position, position);
    if (!firstOfUnit.has(key)) firstOfUnit.set(key, position);
  }
  for (const [position, footprint] of free) {
    const side = record.get(unitKey(footprint) ?? NaN);
    // Where overlapping tasks have sources on both sides, training is the side that spoils no score.
    if (side && sides.get(sets.find(position)) !== "train") sides.set(sets.find(position), side);
  }

  const groups = new Map<number, Group>();
  for (const position of footprints.keys()) {
    if (recorded[position]) continue;
    const root = sets.find(position);
    if (!groups.get(root)?.members.push(position)) groups.set(root, { members: [position], side: sides.get(root) });
  }
  return [...groups.values()];
}

/** A task's source or section, unless there are too few of them, or it is most of the set, or is on both sides. */
function unitChooser(
  footprints: readonly Footprint[],
  record: SplitRecord,
  coarsest: SplitUnit,
): (footprint: Footprint) => number | undefined {
  const usable = (["source", "section"] as const).slice(UNITS.indexOf(coarsest)).flatMap((unit) => {
    const sizes = new Map<number | undefined, number>();
    for (const footprint of footprints) sizes.set(footprint[unit], (sizes.get(footprint[unit]) ?? 0) + 1);
    sizes.delete(undefined);
    return sizes.size >= FEWEST_OF_UNIT[unit] ? { unit, sizes } : [];
  });
  return (footprint) => {
    for (const { unit, sizes } of usable) {
      const key = footprint[unit];
      if (key !== undefined && record.get(key) !== "both" && (sizes.get(key) ?? 0) <= footprints.length / 2) return key;
    }
    return undefined;
  };
}

/** Holds out whole groups for as long as that brings validation nearer to `target` tasks. */
function fill(splits: Placement["splits"], groups: Group[], footprints: readonly Footprint[], target: number): void {
  const place = ({ members }: Group, side: Split): void => members.forEach((position) => (splits[position] = side));
  for (const group of groups) if (group.side !== "both") place(group, group.side ?? "train");

  // A passage's hash is as good as a random order, and is the same on every machine.
  const rank = ({ members: [first = 0] }: Group): number => footprints[first]?.passage ?? 0;
  const free = groups.filter(({ side }) => !side).sort((one, other) => rank(one) - rank(other));
  let held = splits.filter((split) => split === "validation").length;
  for (const group of free) {
    if (held + group.members.length / 2 >= target) continue;
    place(group, "validation");
    held += group.members.length;
  }
  if (held > 0 || target === 0) return;
  const [smallest] = free.sort((one, other) => one.members.length - other.members.length);
  if (smallest && smallest.members.length <= splits.length / 2) place(smallest, "validation");
}

function wholeUnit(footprints: readonly Footprint[], splits: Placement["splits"]): SplitUnit {
  const isWhole = (unit: SplitUnit): boolean => {
    const held = new Set(footprints.filter((_, at) => splits[at] === "validation").map((footprint) => footprint[unit]));
    return !footprints.some((footprint, at) => splits[at] === "train" && held.has(footprint[unit]));
  };
  return UNITS.find(isWhole) ?? "passage";
}

class DisjointSets {
  private readonly parents: Uint32Array;

  constructor(size: number) {
    this.parents = Uint32Array.from({ length: size }, (_, member) => member);
  }

  find(member: number): number {
    let root = member;
    while (this.parentOf(root) !== root) root = this.parents[root] = this.parentOf(this.parentOf(root));
    return root;
  }

  join(one: number, other: number): void {
    this.parents[this.find(other)] = this.find(one);
  }

  private parentOf(member: number): number {
    return this.parents[member] ?? member;
  }
}
