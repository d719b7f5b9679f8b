import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import * as z from "zod";
import { GooseError } from "../errors";
import { contentHash } from "../hash";
import type { BlindTally } from "../task/blind-rules";
import { type Draft, draftSchema, toTask } from "../task/draft";
import type { Task } from "../task/row";
import { addToIndex, BALANCE_WINDOW, type DatasetIndex, emptyIndex } from "./dataset-index";
import { FileFollower } from "./file-follower";
import { Journal } from "./journal";
import { readRanges } from "./lines";
import { assertWritable, withLock } from "./locked-file";
import { changedLines, type RowChange } from "./row-changes";
import { parseBytes, parseLine } from "./rows";
import { rulesAbove, type WorkspaceRules } from "./workspace-rules";

const ROWS_PER_READ = 200;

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
  private readonly journals = new Map<string, Journal<unknown>>();
  private readonly follower: FileFollower<DatasetIndex>;

  constructor(path: string) {
    this.path = resolve(path);
    this.workFolder = `${this.path.replace(/\.jsonl$/i, "")}.work`;
    this.drafts = this.journal("drafts", draftSchema);
    this.outcomes = this.journal("passages", outcomeSchema);
    this.receipts = this.journal("receipts", receiptSchema);
    this.follower = new FileFollower(this.path, emptyIndex, (index, line) => addToIndex(index, line, this.path));
  }

  /** A journal in the work folder. A name always goes with the same schema. */
  journal<Value>(name: string, schema: z.ZodType<Value>): Journal<Value> {
    const journal = this.journals.get(name) ?? new Journal<unknown>(join(this.workFolder, `${name}.jsonl`), schema);
    this.journals.set(name, journal);
    return journal as Journal<Value>;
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
      const twin = index.lineOfContent.get(contentHash(task));
      const isKnown = task.id !== undefined && index.ids.has(task.id);
      if (isKnown && twin) return;
      if (twin) throw new DuplicateError(`This task is already on line ${twin} of the dataset. Hide a different span.`);
      if (isKnown) throw new GooseError("Another version of this draft was accepted elsewhere. Discard this one.");
      await writer.append(JSON.stringify(task));
    });
  }

  /** Removes a task, and keeps every other byte of the file. False when it was not there. */
  async remove(id: string): Promise<boolean> {
    return (await this.update((task) => (task.id === id ? null : undefined))).length > 0;
  }

  /** Changes rows in one atomic rewrite, and returns the lines that it removed. */
  update(change: (task: Task) => RowChange): Promise<string[]> {
    return withLock(this.path, async (writer) => {
      const removed: string[] = [];
      if ((await this.index()).taskCount > 0) await writer.replace(changedLines(this.path, change, removed));
      return removed;
    });
  }

  /** Appends rows as they are written, but for those that are here already. Returns how many were new. */
  addLines(lines: readonly string[]): Promise<number> {
    return withLock(this.path, async (writer) => {
      const { lineOfContent, ids } = await this.index();
      const taken = new Set<string>();
      const fresh = lines.filter((line) => {
        const task = parseLine(line, this.path)?.task;
        const content = task && contentHash(task);
        const id = task?.id ?? content;
        if (!content || !id || lineOfContent.has(content) || ids.has(id) || taken.has(content) || taken.has(id))
          return false;
        taken.add(content).add(id);
        return true;
      });
      if (fresh.length > 0) await writer.append(fresh.map((line) => line.trim()).join("\n"));
      return fresh.length;
    });
  }

  /** "" stands for tasks with no source. */
  async *tasksFrom(sourcePath: string): AsyncGenerator<Task> {
    const rows = (await this.index()).rowsOfSource.get(sourcePath) ?? [];
    for (let first = 0; first < rows.length; first += ROWS_PER_READ) {
      for (const line of await readRanges(this.path, rows.slice(first, first + ROWS_PER_READ))) {
        const task = parseBytes(line, this.path)?.task;
        if (task) yield task;
      }
    }
  }

  /** The workspace's replacements and credits: those above the dataset, and those above a document. */
  rules(documentPath?: string): WorkspaceRules {
    return rulesAbove(dirname(this.path), dirname(documentPath ?? this.path));
  }

  /** A document's path as rows record it. A client's name may be in a file's name too. */
  sourcePath(documentPath: string): string {
    const { apply } = this.rules(documentPath).replacements;
    return relative(dirname(this.path), resolve(documentPath)).split(sep).map(apply).join("/");
  }

  documentPath(sourcePath: string): string {
    const direct = resolve(dirname(this.path), sourcePath);
    if (existsSync(direct)) return direct;
    return sourcePath.split("/").reduce((folder, name) => {
      const { replacements } = this.rules(join(folder, name));
      const entries =
        !replacements.isEmpty && statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
      return join(folder, entries.find((entry) => replacements.apply(entry) === name) ?? name);
    }, dirname(this.path));
  }
}

/** Guards against a slip, such as naming the source document as the dataset. */
function assertIsDataset(index: DatasetIndex, path: string): void {
  if (index.taskCount === 0 && index.brokenLines.length > 0 && !/\.jsonl$/i.test(path)) {
    throw new GooseError(`${path} holds something other than tasks. Choose another file for the dataset.`);
  }
}
