import { dirname, join, resolve } from "node:path";
import type * as z from "zod";
import { inChunks } from "../chunks";
import { GooseError } from "../errors";
import { rowHash } from "../hash";
import { pacer } from "../pace";
import { BlindTally } from "../task/blind-rules";
import { type Draft, draftSchema, toTask } from "../task/draft";
import type { Task } from "../task/row";
import { cacheFolderIn, workFolderOf } from "./folders";
import { keyOf } from "./columns";
import { contentKey, DatasetIndex } from "./dataset-index";
import { GroupCommit } from "./group-commit";
import { IndexedFile } from "./indexed-file";
import { Journal } from "./journal";
import { ROWS_PER_READ } from "./lines";
import { assertWritable } from "./locked-file";
import { type Patch, patchLine, type RowChange } from "./row-changes";
import { parseBytes, parseLine } from "./rows";
import { toDocumentPath, toSourcePath } from "./source-paths";
import { Spool } from "./spool";
import {
  DRAFT_FACETS,
  type DraftFacet,
  type Outcome,
  OUTCOME_FACETS,
  outcomeSchema,
  type Receipt,
  receiptSchema,
} from "./journal-values";
import { rulesAbove, type SourceRules, type WorkspaceRules } from "./workspace-rules";

/** Balancing against the latest tasks bounds every rule's excess, and costs the same at any dataset size. */
export const BALANCE_WINDOW = 300;
export const ROWS_PER_WRITE = 500;
const RULES_FRESH_MS = 250;

export class DuplicateError extends GooseError {}

/** A row's new line, null to drop it, or undefined to copy it. */
type LineChange = (task: Task, line: string) => string | null | undefined;

/** How to find a row. Its id, if it may have one, spares reading the others. */
export interface RowQuery {
  id?: string;
  matches(task: Task): boolean;
}

interface Addition {
  task: Task;
  content: number;
  onlyIf?: () => Promise<boolean>;
}

/** A file of accepted tasks, and the journals in the folder beside it. */
export class Dataset {
  readonly path: string;
  readonly workFolder: string;
  readonly cacheFolder: string;
  /** By id. */
  readonly drafts: Journal<Draft, DraftFacet>;
  /** By the passage's hash. */
  readonly outcomes: Journal<Outcome, "outcome">;
  /** By the job's id. */
  readonly receipts: Journal<Receipt>;
  private sourceRules = { since: 0, known: new Map<string, SourceRules>() };
  private readonly journals = new Map<string, Journal<unknown>>();
  private readonly file: IndexedFile<DatasetIndex>;
  private readonly tallies = new WeakMap<DatasetIndex, { tally: BlindTally; nextRow: number }>();
  private readonly additions = new GroupCommit<Addition, boolean>(
    ({ task, content }) => [String(content), `id ${task.id ?? content}`],
    (additions) => this.commit(additions),
  );

  constructor(path: string) {
    this.path = resolve(path);
    this.workFolder = workFolderOf(this.path);
    this.cacheFolder = cacheFolderIn(this.workFolder);
    this.drafts = new Journal(join(this.workFolder, "drafts.jsonl"), draftSchema, DRAFT_FACETS);
    this.outcomes = new Journal(join(this.workFolder, "passages.jsonl"), outcomeSchema, OUTCOME_FACETS);
    this.receipts = this.journal("receipts", receiptSchema);
    const cache = { workFolder: this.workFolder, name: "dataset" };
    this.file = new IndexedFile(this.path, cache, () => new DatasetIndex(this.path));
  }

  /** A journal in the work folder. A name always goes with the same schema. */
  journal<Value>(name: string, schema: z.ZodType<Value>): Journal<Value> {
    const journal = this.journals.get(name) ?? new Journal<unknown>(join(this.workFolder, `${name}.jsonl`), schema);
    this.journals.set(name, journal);
    return journal as Journal<Value>;
  }

  index(): Promise<DatasetIndex> {
    return this.file.index();
  }

  /** How the blind rules have fared lately, for composing the next task. Drafts count if they are passed. */
  async tally(drafts: readonly Draft[] = []): Promise<BlindTally> {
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
      for (const task of this.tasksIn(lines.slice(at, at + 1))) own.tally.add(task);
      await pause();
    }
    const withDrafts = own.tally.copy();
    for (const draft of drafts.slice(-BALANCE_WINDOW)) {
      withDrafts.add(toTask(draft));
      await pause();
    }
    return withDrafts;
  }

  /** Fails now, before any work is spent, if a task could not be added. */
  async assertUsable(): Promise<void> {
    await assertWritable(this.path);
    assertIsDataset(await this.index(), this.path);
    await this.file.recover();
  }

  /**
   * Appends a task. Adding the same one again does nothing, so that a retry after a crash is safe. `onlyIf` is asked
   * under the lock, and its answer returned.
   */
  add(task: Task, onlyIf?: () => Promise<boolean>): Promise<boolean> {
    return this.additions.submit({ task, content: contentKey(task), onlyIf });
  }

  /** Removes a task, and keeps every other byte of the file. False when it was not there. */
  async remove(id: string): Promise<boolean> {
    return (await this.swapFirst({ id, matches: (task) => task.id === id }, () => null)) !== undefined;
  }

  /** Changes rows in one atomic rewrite, and returns the lines that it removed. */
  async update(change: (task: Task) => RowChange): Promise<Spool<string>> {
    const removed = new Spool<string>(this.cacheFolder);
    await this.rewrite((task, line) => {
      const patch = change(task);
      if (patch === null) removed.push(line);
      return patch && patchLine(line, patch);
    });
    return removed;
  }

  /** Changes or removes the first row that matches, and returns the way back. Undefined when none does. */
  async changeRow(query: RowQuery, change: (task: Task) => Patch | null): Promise<(() => Promise<void>) | undefined> {
    const swapped = await this.swapFirst(query, (task, line) => {
      const patch = change(task);
      return patch && patchLine(line, patch);
    });
    if (!swapped) return undefined;
    const { before, after } = swapped;
    const changed = after && parseLine(after, this.path)?.task;
    return async () => {
      if (!changed) return this.restore([before]);
      const restored = await this.swapFirst(
        { id: changed.id, matches: (task) => rowHash(task) === rowHash(changed) },
        (_, line) => line.replace(line.trim(), () => before.trim()),
      );
      if (!restored) throw new GooseError("This task has changed again since, so that cannot be undone.");
    };
  }

  /** Appends lines that were removed, twins and all. */
  async restore(removed: Iterable<string>): Promise<void> {
    for await (const chunk of inChunks(removed, ROWS_PER_WRITE))
      await this.file.append(() => Promise.resolve({ lines: chunk.map((line) => line.trim()), answers: undefined }));
  }

  /** Appends rows as they are written, but for those that are here already. Returns how many were new. */
  addLines(lines: readonly string[]): Promise<number> {
    return this.file.append((index) => {
      const taken = new Set<number>();
      const fresh = lines.filter((line) => {
        const task = parseLine(line, this.path)?.task;
        if (!task) return false;
        const content = contentKey(task);
        const id = keyOf(task.id) || content;
        if (index.lineOf(content) || index.ids.rowOf(id) >= 0 || taken.has(content) || taken.has(id)) return false;
        taken.add(content).add(id);
        return true;
      });
      return Promise.resolve({ lines: fresh.map((line) => line.trim()), answers: fresh.length });
    });
  }

  /** "" stands for tasks with no source. */
  async *tasksFrom(sourcePath: string): AsyncGenerator<Task> {
    for (let from = 0; ;) {
      const { rows, lines } = await this.file.read((index) => index.rowsOfSource(sourcePath, from, ROWS_PER_READ));
      yield* this.tasksIn(lines);
      if (rows.length < ROWS_PER_READ) return;
      from = (rows.at(-1) ?? 0) + 1;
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

  private tasksIn(lines: readonly Buffer[]): Task[] {
    return lines.flatMap((line) => parseBytes(line, this.path)?.task ?? []);
  }

  private commit(additions: Addition[]): Promise<(boolean | Error)[]> {
    return this.file.append(async (index) => {
      assertIsDataset(index, this.path);
      const answers: (boolean | Error)[] = [];
      const lines: string[] = [];
      for (const { task, content, onlyIf } of additions) {
        const isKnown = task.id !== undefined && index.ids.has(task.id);
        const answer = ((await onlyIf?.()) ?? true) && (clashOf(index.lineOf(content), isKnown) ?? true);
        if (answer === true && !isKnown) lines.push(JSON.stringify(task));
        answers.push(answer);
      }
      return { lines, answers };
    });
  }

  private rewrite(change: LineChange, id?: string): Promise<void> {
    return this.file.rewrite(({ taskCount, ids }) => {
      const key = ids.rowOf(keyOf(id)) >= 0 ? keyOf(id) : undefined;
      if (taskCount === 0) return undefined;
      return (line, row) => {
        const task = key === undefined || ids.at(row) === key ? parseBytes(line, this.path)?.task : undefined;
        return task && change(task, line.toString());
      };
    });
  }

  private async swapFirst(
    query: RowQuery,
    change: (task: Task, line: string) => string | null,
  ): Promise<{ before: string; after: string | null } | undefined> {
    let swapped: { before: string; after: string | null } | undefined;
    await this.rewrite(
      (task, before) =>
        swapped || !query.matches(task) ? undefined : (swapped = { before, after: change(task, before) }).after,
      query.id,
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
