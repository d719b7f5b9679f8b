import { DisjointSets } from "./disjoint-sets";
import type { Keys, Pair } from "./overlaps";
import type { Side, Split, SplitRecord } from "./split-record";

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

export interface Placement {
  /** By position. Undefined for a task that overlaps both sides, and so can join neither. */
  splits: (Split | undefined)[];
  /** The coarsest unit of which none is on both sides. */
  unit: SplitUnit;
}

/** New tasks that must go the same way. */
interface Group {
  members: number[];
  /** Where earlier tasks bind it to. */
  side?: Side;
}

/** Recorded tasks keep their side, and new ones follow what they overlap, then their source or section. Pure. */
export function placeTasks(
  tasks: readonly Keys[],
  overlaps: readonly Pair[],
  record: SplitRecord,
  share?: number,
): Placement {
  const total = tasks.length;
  const wanted = share === undefined ? Math.min(total * DEFAULT_SHARE, DEFAULT_MOST) : total * share;
  const target = total < FEWEST_TASKS_TO_SPLIT ? 0 : wanted;
  const recorded = tasks.map(({ task, passage }) => record.sideOf(task) ?? record.sideOf(passage));

  let splits: Placement["splits"] = [];
  for (const coarsest of UNITS) {
    splits = recorded.map((side) => (side === "both" ? undefined : side));
    fill(splits, groupNewTasks(tasks, overlaps, recorded, record, coarsest), tasks, target);
    const isForcedByRecord = !record.isEmpty && total < FEWEST_TASKS_TO_INSIST;
    if (target === 0 || isForcedByRecord || splits.includes("validation")) break;
  }
  // An edit can make two recorded passages overlap. Neither may change sides, so validation does without its one.
  for (const [one, other] of overlaps) {
    if (splits[one] === "validation" && splits[other] === "train") splits[one] = undefined;
    if (splits[other] === "validation" && splits[one] === "train") splits[other] = undefined;
  }
  return { splits, unit: wholeUnit(tasks, splits) };
}

function groupNewTasks(
  tasks: readonly Keys[],
  overlaps: readonly Pair[],
  recorded: readonly (Side | undefined)[],
  record: SplitRecord,
  coarsest: SplitUnit,
): Group[] {
  const sets = new DisjointSets(tasks.length);
  for (const [one, other] of overlaps) if (!recorded[one] && !recorded[other]) sets.join(one, other);
  const sides = new Map<number, Side>();
  const bind = (position: number, side?: Side): void => {
    const known = sides.get(sets.find(position));
    if (side) sides.set(sets.find(position), known && known !== side ? "both" : side);
  };
  for (const [one, other] of overlaps) {
    if (!recorded[one]) bind(one, recorded[other]);
    if (!recorded[other]) bind(other, recorded[one]);
  }

  // Overlap outranks source and section, so tasks that it has bound take no part in what follows.
  const free = [...tasks.keys()].filter((position) => !recorded[position] && !sides.has(sets.find(position)));
  const unitKey = unitChooser(tasks, record, coarsest);
  const firstOfUnit = new Map<number, number>();
  for (const position of free) {
    const key = unitKey(tasks[position]);
    if (key === undefined || record.sideOf(key)) continue;
    sets.join(firstOfUnit.get(key) ?? position, position);
    if (!firstOfUnit.has(key)) firstOfUnit.set(key, position);
  }
  for (const position of free) {
    const side = record.sideOf(unitKey(tasks[position]));
    // Where overlapping tasks have sources on both sides, training is the side that spoils no score.
    if (side && sides.get(sets.find(position)) !== "train") sides.set(sets.find(position), side);
  }

  const groups = new Map<number, Group>();
  for (const position of tasks.keys()) {
    if (recorded[position]) continue;
    const root = sets.find(position);
    if (!groups.get(root)?.members.push(position)) groups.set(root, { members: [position], side: sides.get(root) });
  }
  return [...groups.values()];
}

/** A task's source or section, unless there are too few of them, or it is most of the set, or is on both sides. */
function unitChooser(
  tasks: readonly Keys[],
  record: SplitRecord,
  coarsest: SplitUnit,
): (task?: Keys) => number | undefined {
  const usable = (["source", "section"] as const).slice(UNITS.indexOf(coarsest)).flatMap((unit) => {
    const sizes = new Map<number | undefined, number>();
    for (const task of tasks) sizes.set(task[unit], (sizes.get(task[unit]) ?? 0) + 1);
    sizes.delete(undefined);
    return sizes.size >= FEWEST_OF_UNIT[unit] ? { unit, sizes } : [];
  });
  return (task) => {
    for (const { unit, sizes } of usable) {
      const key = task?.[unit];
      if (key !== undefined && record.sideOf(key) !== "both" && (sizes.get(key) ?? 0) <= tasks.length / 2) return key;
    }
    return undefined;
  };
}

/** Holds out whole groups for as long as that brings validation nearer to `target` tasks. */
function fill(splits: Placement["splits"], groups: Group[], tasks: readonly Keys[], target: number): void {
  const place = ({ members }: Group, side: Split): void => members.forEach((position) => (splits[position] = side));
  for (const group of groups) if (group.side !== "both") place(group, group.side ?? "train");

  // A passage's hash is as good as a random order, and is the same on every machine.
  const rank = ({ members: [first = 0] }: Group): number => tasks[first]?.passage ?? 0;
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

function wholeUnit(tasks: readonly Keys[], splits: Placement["splits"]): SplitUnit {
  const isWhole = (unit: SplitUnit): boolean => {
    const held = new Set(tasks.filter((_, at) => splits[at] === "validation").map((task) => task[unit]));
    return !tasks.some((task, at) => splits[at] === "train" && held.has(task[unit]));
  };
  return UNITS.find(isWhole) ?? "passage";
}
