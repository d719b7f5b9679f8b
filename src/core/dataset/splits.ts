import { randomUUID } from "node:crypto";
import { join } from "node:path";
import * as z from "zod";
import type { Task } from "../task/row";
import { Journal } from "./journal";
import { withLock } from "./locked-file";
import { findOverlaps, type Footprint } from "./overlaps";
import { type Placement, placeTasks, type SplitRecord } from "./split-plan";

export const SPLITS = ["train", "validation"] as const;
export type Split = (typeof SPLITS)[number];

/** One line for all that a run has assigned: a line for each task would mean a flush for each. */
const roundSchema = z.object({ at: z.string(), train: z.array(z.number()), validation: z.array(z.number()) });
type Round = z.infer<typeof roundSchema>;

export const splitsPath = (workFolder: string): string => join(workFolder, "splits.jsonl");

/** Gives each task its side, and records the new ones. `tasks` gives the footprints' tasks in their order. */
export async function assignSplits(
  workFolder: string,
  footprints: readonly Footprint[],
  tasks: AsyncIterable<Task>,
  validationShare?: number,
): Promise<Placement> {
  const overlaps: [number, number][] = [];
  await findOverlaps(footprints, tasks, (one, other) => overlaps.push([one, other]));

  const journal = new Journal(splitsPath(workFolder), roundSchema);
  // The journal's own lock covers a write only. Two runs at once must not both decide before either has written.
  return withLock(join(workFolder, "splitting"), async () => {
    const record: SplitRecord = new Map();
    for (const round of (await journal.all()).values()) {
      for (const split of SPLITS) for (const key of round[split]) note(record, key, split);
    }
    const placement = placeTasks(footprints, overlaps, record, validationShare);

    const round: Round = { at: new Date().toISOString(), train: [], validation: [] };
    footprints.forEach(({ task, passage, section, source }, position) => {
      const split = placement.splits[position];
      // Sources and sections are recorded too, so that they keep their side after their tasks are removed.
      for (const key of [task, passage, section, source]) {
        if (split && key !== undefined && note(record, key, split)) round[split].push(key);
      }
    });
    if (round.train.length + round.validation.length > 0) await journal.set(randomUUID(), round);
    return placement;
  });
}

/** False when the record already says so. */
function note(record: SplitRecord, key: number, split: Split): boolean {
  const known = record.get(key);
  if (known === split || known === "both") return false;
  record.set(key, known ? "both" : split);
  return true;
}
