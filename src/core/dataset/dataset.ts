import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import { GooseError } from "../errors";
import { contentHash, rowHash } from "../hash";
import type { BlindTally } from "../task/blind-rules";
import { type Draft, draftSchema, toTask } from "../task/draft";
import type { Task } from "../task/row";
import { addToIndex, BALANCE_WINDOW, type DatasetIndex, emptyIndex } from "./dataset-index";
import { FileFollower } from "./file-follower";
import { GroupCommit } from "./group-commit";
import { Journal } from "./journal";
import { readRanges } from "./lines";
import { assertWritable, withLock } from "./locked-file";
import { changedLines, type LineChange, type Patch, patchLine, type RowChange } from "./row-changes";
import { parseBytes, parseLine } from "./rows";
import { toDocumentPath, toSourcePath } from "./source-paths";
import { rulesAbove, type SourceRules, type WorkspaceRules } from "./workspace-rules";

const ROWS_PER_READ = 200;
const RULES_FRESH_MS = 250;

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

interface Addition {
  task: Task;
  content: string;
  onlyIf?: () => Promise<boolean>;
}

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
  private sourceRules = { since: 0, known: new Map<string, SourceRules>() };
  private readonly journals = new Map<string, Journal<unknown>>();
  private readonly follower: FileFollower<DatasetIndex>;
  private readonly additions = new GroupCommit<Addition, boolean>(
    ({ task, content }) => [content, `id ${task.id ?? content}`],
    (additions) => this.commit(additions),
  );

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

  /**
   * Appends a task. Adding the same one again does nothing, so that a retry after a crash is safe. `onlyIf` is asked
   * under the lock, and its answer returned.
   */
  add(task: Task, onlyIf?: () => Promise<boolean>): Promise<boolean> {
    return this.additions.submit({ task, content: contentHash(task), onlyIf });
  }

  /** Removes a task, and keeps every other byte of the file. False when it was not there. */
  async remove(id: string): Promise<boolean> {
    return (await this.update((task) => (task.id === id ? null : undefined))).length > 0;
  }

  /** Changes rows in one atomic rewrite, and returns the lines that it removed. */
  async update(change: (task: Task) => RowChange): Promise<string[]> {
    const removed: string[] = [];
    await this.rewrite((task, line) => {
      const patch = change(task);
      if (patch === null) removed.push(line);
      return patch && patchLine(line, patch);
    });
    return removed;
  }

  /** Changes or removes the first row that matches, and returns the way back. Undefined when none does. */
  async changeRow(
    matches: (task: Task) => boolean,
    change: (task: Task) => Patch | null,
  ): Promise<(() => Promise<void>) | undefined> {
    const swapped = await this.swapFirst(matches, (task, line) => {
      const patch = change(task);
      return patch && patchLine(line, patch);
    });
    if (!swapped) return undefined;
    const { before, after } = swapped;
    const changed = after && parseLine(after, this.path)?.task;
    return async () => {
      if (!changed) return this.restore([before]);
      const restored = await this.swapFirst(
        (task) => rowHash(task) === rowHash(changed),
        (_, line) => line.replace(line.trim(), () => before.trim()),
      );
      if (!restored) throw new GooseError("This task has changed again since, so that cannot be undone.");
    };
  }

  /** Appends lines that were removed, twins and all. */
  async restore(lines: readonly string[]): Promise<void> {
    if (lines.length > 0)
      await withLock(this.path, (writer) => writer.append(lines.map((line) => line.trim()).join("\n")));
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

  /** The rules for tasks from one source. Asked for every row of an export, so remembered for a moment. */
  rulesOfSource(sourcePath = ""): SourceRules {
    if (Date.now() - this.sourceRules.since > RULES_FRESH_MS)
      this.sourceRules = { since: Date.now(), known: new Map() };
    let rules = this.sourceRules.known.get(sourcePath);
    if (!rules) {
      const document = sourcePath ? this.documentPath(sourcePath) : undefined;
      const all = this.rules(document);
      rules = { replacements: all.replacements, credit: document ? all.creditFor(document) : {} };
      this.sourceRules.known.set(sourcePath, rules);
    }
    return rules;
  }

  sourcePath(documentPath: string): string {
    return toSourcePath(dirname(this.path), documentPath);
  }

  documentPath(sourcePath: string): string {
    return toDocumentPath(dirname(this.path), sourcePath);
  }

  private async commit(additions: Addition[]): Promise<(boolean | Error)[]> {
    // Reading a large file for the first time should not hold up other writers.
    await this.index();
    return withLock(this.path, async (writer) => {
      const index = await this.index();
      assertIsDataset(index, this.path);
      const answers: (boolean | Error)[] = [];
      const lines: string[] = [];
      for (const { task, content, onlyIf } of additions) {
        const twin = index.lineOfContent.get(content);
        const isKnown = task.id !== undefined && index.ids.has(task.id);
        const answer = ((await onlyIf?.()) ?? true) && (clashOf(twin, isKnown) ?? true);
        if (answer === true && !isKnown) lines.push(JSON.stringify(task));
        answers.push(answer);
      }
      if (lines.length > 0) await writer.append(lines.join("\n"));
      return answers;
    });
  }

  private rewrite(change: LineChange): Promise<void> {
    return withLock(this.path, async (writer) => {
      if ((await this.index()).taskCount > 0) await writer.replace(changedLines(this.path, change));
    });
  }

  private async swapFirst(
    matches: (task: Task) => boolean,
    change: (task: Task, line: string) => string | null,
  ): Promise<{ before: string; after: string | null } | undefined> {
    let swapped: { before: string; after: string | null } | undefined;
    await this.rewrite((task, before) =>
      swapped || !matches(task) ? undefined : (swapped = { before, after: change(task, before) }).after,
    );
    return swapped;
  }
}

function clashOf(twin: number | undefined, isKnown: boolean): DuplicateError | undefined {
  if (twin && !isKnown)
    return new DuplicateError(`This task is already on line ${twin} of the dataset. Hide a different span.`);
  if (isKnown && !twin) return new DuplicateError("Another version of this draft was accepted elsewhere.");
  return undefined;
}

/** Guards against a slip, such as naming the source document as the dataset. */
function assertIsDataset(index: DatasetIndex, path: string): void {
  if (index.taskCount === 0 && index.brokenLines.length > 0 && !/\.jsonl$/i.test(path)) {
    throw new GooseError(`${path} holds something other than tasks. Choose another file for the dataset.`);
  }
}
