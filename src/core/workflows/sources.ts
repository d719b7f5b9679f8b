import type { Dataset } from "../dataset/dataset";
import { statIfExists } from "../dataset/locked-file";
import type { CleanDocument } from "../documents/document";
import { readDocumentFile } from "../documents/read-file";
import { findPassage } from "../documents/selection";
import { GooseError } from "../errors";
import type { Finding } from "../task/finding";
import { originalPassage } from "../task/question";
import type { Task } from "../task/row";

export const SOURCE_CHANGED = "source-changed";

/** Of the documents kept, in all. Rows that were merged or shuffled come back to each source many times. */
const KEPT_CHARACTERS = 10_000_000;
/** However long they are. */
const FEWEST_KEPT = 64;
/** What keeping anything at all costs, in the same measure. */
const ENTRY_CHARACTERS = 500;
const SEQUEL_LENGTH = 1200;

type Reading = CleanDocument | "gone" | "unreadable";

interface Entry {
  reading: Promise<Reading>;
  /** 0 until it has been read. */
  size: number;
}

/** The documents that a dataset's tasks came from, as they are now. */
export class Sources {
  private readonly readings = new Map<string, Entry>();
  private keptSize = 0;

  constructor(private readonly dataset: Dataset) {}

  async check(task: Task): Promise<Finding | undefined> {
    const { path, record, start } = task.source ?? {};
    if (!path) return undefined;
    const reading = await this.read(path);
    const passage = task.verbatim && record === undefined ? originalPassage(task)?.passage : undefined;
    const warning = (message: string): Finding => ({ rule: SOURCE_CHANGED, severity: "warning", message });
    if (reading === "gone")
      return warning(`The source ${path} is gone, so the task can no longer be checked against it.`);
    if (reading === "unreadable" || !passage || holds(reading, passage, start)) return undefined;
    return warning(
      `The source ${path} has changed: this passage is no longer in it. The author may have corrected it.`,
    );
  }

  /** What the author wrote next, where the passage can still be found. */
  async sequelOf(task: Task): Promise<string | undefined> {
    const reading = task.source?.path && task.verbatim ? await this.read(task.source.path) : "gone";
    if (typeof reading === "string") return undefined;
    const found = findPassage(reading, originalPassage(task)?.passage ?? "", task.source?.start);
    const { replacements } = this.dataset.rulesOfSource(task.source?.path);
    // Replaced before it is cut, so that the cut cannot leave half a name.
    const sequel = found && replacements.apply(reading.text.slice(found.end, found.end + 2 * SEQUEL_LENGTH));
    return sequel?.slice(0, SEQUEL_LENGTH).trim().toWellFormed();
  }

  private read(path: string): Promise<Reading> {
    const entry = this.readings.get(path) ?? this.startReading(path);
    // The map's order is that of last use.
    this.readings.delete(path);
    this.readings.set(path, entry);
    return entry.reading;
  }

  private startReading(path: string): Entry {
    const reading = readSource(this.dataset.documentPath(path)).then((read) => {
      entry.size = ENTRY_CHARACTERS + (typeof read === "string" ? 0 : read.text.length);
      this.keptSize += entry.size;
      if (this.keptSize > KEPT_CHARACTERS) this.dropOldest();
      return read;
    });
    const entry: Entry = { reading, size: 0 };
    return entry;
  }

  /** A good share at once, since finding the oldest gets slower with each one that is dropped. */
  private dropOldest(): void {
    for (const [path, entry] of this.readings) {
      if (this.keptSize <= 0.75 * KEPT_CHARACTERS || this.readings.size <= FEWEST_KEPT) return;
      if (entry.size === 0) continue;
      this.readings.delete(path);
      this.keptSize -= entry.size;
    }
  }
}

/** Looks first where the passage stood, so that a long book is not searched once for each of its tasks. */
function holds(document: CleanDocument, passage: string, sourceStart = 0): boolean {
  const { start } = document.fromSource({ start: sourceStart, end: sourceStart });
  return document.text.includes(passage, start) || document.text.includes(passage);
}

async function readSource(path: string): Promise<Reading> {
  try {
    const stats = await statIfExists(path);
    return !stats ? "gone" : stats.isFile() ? (await readDocumentFile(path)).document : "unreadable";
  } catch (error) {
    if (error instanceof GooseError) return "unreadable";
    throw error;
  }
}
