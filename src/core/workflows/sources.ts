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

const KEPT_DOCUMENTS = 64;
const SEQUEL_LENGTH = 1200;

type Reading = CleanDocument | "gone" | "unreadable";

/** The documents that a dataset's tasks came from, as they are now. */
export class Sources {
  private readonly readings = new Map<string, Promise<Reading>>();

  constructor(private readonly dataset: Dataset) {}

  async check(task: Task): Promise<Finding | undefined> {
    const { path, record } = task.source ?? {};
    if (!path) return undefined;
    const reading = await this.read(path);
    const passage = task.verbatim && record === undefined ? originalPassage(task)?.passage : undefined;
    const warning = (message: string): Finding => ({ rule: SOURCE_CHANGED, severity: "warning", message });
    if (reading === "gone")
      return warning(`The source ${path} is gone, so the task can no longer be checked against it.`);
    if (reading === "unreadable" || !passage || reading.text.includes(passage)) return undefined;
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
    const reading = this.readings.get(path) ?? readSource(this.dataset.documentPath(path));
    // The map's order is that of last use.
    this.readings.delete(path);
    this.readings.set(path, reading);
    const [oldest = ""] = this.readings.keys();
    if (this.readings.size > KEPT_DOCUMENTS) this.readings.delete(oldest);
    return reading;
  }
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
