import { dirname, join, relative, resolve, sep } from "node:path";
import * as z from "zod";
import { GooseError } from "../errors";
import { shortHash } from "../hash";
import type { BlindTally } from "../task/blind-rules";
import { type Draft, draftSchema, toTask } from "../task/draft";
import { contentOf } from "../task/question";
import type { Task } from "../task/row";
import { addToIndex, BALANCE_WINDOW, type DatasetIndex, emptyIndex } from "./dataset-index";
import { FileFollower } from "./file-follower";
import { Journal } from "./journal";
import { readLines, readRanges } from "./lines";
import { assertWritable, withLock } from "./locked-file";
import { parseBytes } from "./rows";

const outcomeSchema = z.looseObject({
  outcome: z.enum(["skipped", "rejected", "failed"]),
  reason: z.string().optional(),
  path: z.string().optional(),
});
/** Why a passage has no task. */
export type Outcome = z.infer<typeof outcomeSchema>;

const receiptSchema = z.looseObject({
  trainer: z.string(),
  sentAt: z.string(),
  taskCount: z.number(),
  package: z.string(),
  settings: z.looseObject({}),
});
export type Receipt = z.infer<typeof receiptSchema>;

export class DuplicateError extends GooseError {}

/** A file of accepted tasks, and the journals in the folder beside it. */
export class Dataset {
  readonly path: string;
  readonly workFolder: string;
  /** By id. */
  readonly drafts: Journal<Draft>;
  /** By the passage's hash. */
  readonly outcomes: Journal<Outcome>;
  /** By the job's id. */
  readonly receipts: Journal<Receipt>;
  private readonly follower: FileFollower<DatasetIndex>;

  constructor(path: string) {
    this.path = resolve(path);
    this.workFolder = `${this.path.replace(/\.jsonl$/i, "")}.work`;
    this.drafts = new Journal(join(this.workFolder, "drafts.jsonl"), draftSchema);
    this.outcomes = new Journal(join(this.workFolder, "passages.jsonl"), outcomeSchema);
    this.receipts = new Journal(join(this.workFolder, "receipts.jsonl"), receiptSchema);
    this.follower = new FileFollower(this.path, emptyIndex, (index, line) => addToIndex(index, line, this.path));
  }

  index(): Promise<DatasetIndex> {
    return this.follower.current();
  }

  /** How the blind rules have fared lately, for composing the next task. Drafts count if they are passed. */
  async tally(drafts: readonly Draft[] = []): Promise<BlindTally> {
    const { tally, untallied } = await this.index();
    for (const task of untallied.splice(0).slice(-BALANCE_WINDOW)) tally.add(task);
    const withDrafts = tally.copy();
    for (const draft of drafts.slice(-BALANCE_WINDOW)) withDrafts.add(toTask(draft));
    return withDrafts;
  }

  /** Fails now, before any work is spent, if a task could not be added. */
  async assertUsable(): Promise<void> {
    await assertWritable(this.path);
    assertIsDataset(await this.index(), this.path);
  }

  /** Appends a task. Adding the same one again does nothing, so that a retry after a crash is safe. */
  async add(task: Task): Promise<void> {
    // Reading a large file for the first time should not hold up other writers.
    await this.index();
    await withLock(this.path, async (writer) => {
      const index = await this.index();
      assertIsDataset(index, this.path);
      const twin = index.lineOfContent.get(shortHash(contentOf(task)));
      const isKnown = task.id !== undefined && index.ids.has(task.id);
      if (isKnown && twin) return;
      if (twin) throw new DuplicateError(`This task is already on line ${twin} of the dataset. Hide a different span.`);
      if (isKnown) throw new GooseError("Another version of this draft was accepted elsewhere. Discard this one.");
      await writer.append(JSON.stringify(task));
    });
  }

  /** Removes a task, and keeps every other byte of the file. False when it was not there. */
  remove(id: string): Promise<boolean> {
    return withLock(this.path, async (writer) => {
      if (!(await this.index()).ids.has(id)) return false;
      await writer.replace(this.linesWithout(id));
      return true;
    });
  }

  async tasksFrom(sourcePath: string): Promise<Task[]> {
    const lines = await readRanges(this.path, (await this.index()).rowsOfSource.get(sourcePath) ?? []);
    return lines.flatMap((line) => parseBytes(line, this.path)?.task ?? []);
  }

  /** A document's path as rows record it. */
  sourcePath(documentPath: string): string {
    return relative(dirname(this.path), resolve(documentPath)).split(sep).join("/");
  }

  documentPath(sourcePath: string): string {
    return resolve(dirname(this.path), sourcePath);
  }

  private async *linesWithout(id: string): AsyncGenerator<Buffer> {
    for await (const line of readLines(this.path)) {
      if (!line.includes(id) || parseBytes(line, this.path)?.task?.id !== id) yield line;
    }
  }
}

/** Guards against a slip, such as naming the source document as the dataset. */
function assertIsDataset(index: DatasetIndex, path: string): void {
  if (index.taskCount === 0 && index.brokenLines.length > 0 && !/\.jsonl$/i.test(path)) {
    throw new GooseError(`${path} holds something other than tasks. Choose another file for the dataset.`);
  }
}
