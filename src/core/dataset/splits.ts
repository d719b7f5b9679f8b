import { randomUUID } from "node:crypto";
import { join } from "node:path";
import * as z from "zod";
import { Journal } from "./journal";
import { withLock } from "./locked-file";
import type { Footprints } from "./overlaps";
import { type Placement, placeTasks } from "./split-plan";
import { SplitRecord, SPLITS } from "./split-record";

/** One line for all that a run has assigned: a line for each task would mean a flush for each. */
const roundSchema = z.object({ at: z.string(), train: z.array(z.number()), validation: z.array(z.number()) });
type Round = z.infer<typeof roundSchema>;

const unreadable = (path: string, line: number): string =>
  `Line ${line} of ${path} cannot be read, so tasks that it recorded may have changed sides. Restore the line, or delete it.`;

/** Gives each task its side, and records the new ones. */
export async function assignSplits(
  workFolder: string,
  footprints: Footprints,
  validationShare?: number,
): Promise<Placement & { warnings: string[] }> {
  const overlaps = footprints.overlaps();
  const path = join(workFolder, "splits.jsonl");
  const journal = new Journal(path, roundSchema);
  // The journal's own lock covers a write only. Two runs at once must not both decide before either has written.
  return withLock(join(workFolder, "splitting"), async () => {
    const record = new SplitRecord();
    for (const round of (await journal.all()).values()) {
      for (const split of SPLITS) for (const key of round[split]) record.note(key, split);
    }
    const placement = placeTasks(footprints.keys, overlaps, record, validationShare);

    const round: Round = { at: new Date().toISOString(), train: [], validation: [] };
    footprints.keys.forEach(({ task, passage, section, source }, position) => {
      const split = placement.splits[position];
      // Sources and sections are recorded too, so that they keep their side after their tasks are removed.
      for (const key of [task, passage, section, source]) {
        if (split && key !== undefined && record.note(key, split)) round[split].push(key);
      }
    });
    if (round.train.length + round.validation.length > 0) await journal.set(randomUUID(), round);
    const { brokenLines } = await journal.index();
    return { ...placement, warnings: brokenLines.slice(0, 1).map((line) => unreadable(path, line)) };
  });
}
