import { pacer } from "../pace";
import { BlindTally } from "../task/blind-rules";
import { type Draft, toTask } from "../task/draft";
import type { DatasetIndex } from "./dataset-index";
import type { IndexedFile } from "./indexed-file";
import { parseBytes } from "./rows";

/** Balancing against the latest tasks bounds every rule's excess, and costs the same at any dataset size. */
export const BALANCE_WINDOW = 300;

/** How the blind rules have fared on a dataset's latest tasks. Each task is scored once. */
export class RecentBalance {
  private readonly tallies = new WeakMap<DatasetIndex, { tally: BlindTally; nextRow: number }>();

  constructor(private readonly file: IndexedFile<DatasetIndex>) {}

  async tally(drafts: readonly Draft[]): Promise<BlindTally> {
    const { index, rows, lines } = await this.file.read((index) =>
      index.latestRows(this.tallies.get(index)?.nextRow ?? 0, BALANCE_WINDOW),
    );
    const own = this.tallies.get(index) ?? { tally: new BlindTally(), nextRow: 0 };
    this.tallies.set(index, own);
    const pause = pacer();
    for (const [at, row] of rows.entries()) {
      // Another caller may be counting the same rows.
      if (row < own.nextRow) continue;
      own.nextRow = row + 1;
      const task = lines[at] && parseBytes(lines[at], this.file.path)?.task;
      if (task) own.tally.add(task);
      await pause();
    }
    const withDrafts = own.tally.copy();
    for (const draft of drafts.slice(-BALANCE_WINDOW)) {
      withDrafts.add(toTask(draft));
      await pause();
    }
    return withDrafts;
  }
}
