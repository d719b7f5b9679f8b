import { contentHash } from "../hash";
import { BlindTally } from "../task/blind-rules";
import type { Range } from "../task/range";
import type { Task } from "../task/row";
import { parseBytes } from "./rows";

/** Balancing against the latest tasks bounds every rule's excess, and costs the same at any dataset size. */
export const BALANCE_WINDOW = 300;

/** What is known of the file without reading it again. */
export interface DatasetIndex {
  taskCount: number;
  /** Lines that are not tasks, counted from 1. */
  brokenLines: number[];
  ids: Set<string>;
  /** The line of each task, by the hash of its content. */
  lineOfContent: Map<string, number>;
  passageHashes: Set<string>;
  lineCount: number;
  byteCount: number;
  /** Where each source's rows lie in the file, in bytes. */
  rowsOfSource: Map<string, Range[]>;
  /** The latest tasks that `tally` has not yet counted. */
  untallied: Task[];
  tally: BlindTally;
}

export const emptyIndex = (): DatasetIndex => ({
  taskCount: 0,
  brokenLines: [],
  ids: new Set(),
  lineOfContent: new Map(),
  passageHashes: new Set(),
  lineCount: 0,
  byteCount: 0,
  rowsOfSource: new Map(),
  untallied: [],
  tally: new BlindTally(),
});

export function addToIndex(index: DatasetIndex, line: Buffer, datasetPath: string): void {
  index.lineCount++;
  const bytes = { start: index.byteCount, end: (index.byteCount += line.length) };
  const parsed = parseBytes(line, datasetPath);
  if (!parsed) return;
  const { task } = parsed;
  if (!task) {
    index.brokenLines.push(index.lineCount);
    return;
  }
  index.taskCount++;
  index.lineOfContent.set(contentHash(task), index.lineCount);
  if (task.id) index.ids.add(task.id);
  if (task.source?.hash) index.passageHashes.add(task.source.hash);
  const path = task.source?.path ?? "";
  if (!index.rowsOfSource.get(path)?.push(bytes)) index.rowsOfSource.set(path, [bytes]);
  if (index.untallied.push(task) > 2 * BALANCE_WINDOW) index.untallied.splice(0, BALANCE_WINDOW);
}
