import { resolve } from "node:path";
import { inChunks } from "../chunks";
import { GooseError } from "../errors";
import { rowHash } from "../hash";
import type { Task } from "../task/row";
import { keyOf } from "./columns";
import { contentKey, DatasetIndex } from "./dataset-index";
import { cacheFolderIn, workFolderOf } from "./folders";
import { GroupCommit } from "./group-commit";
import { IndexedFile } from "./indexed-file";
import { ROWS_PER_READ, ROWS_PER_WRITE } from "./lines";
import { assertWritable } from "./locked-file";
import { type Patch, patchLine } from "./row-changes";
import { parseBytes, parseLine } from "./rows";
import { Spool } from "./spool";

export class DuplicateError extends GooseError {}

/** Takes a change back. */
export type Undo = () => Promise<void>;

/** A row's new line, null to drop it, or undefined to copy it. */
type LineChange = (task: Task, line: string) => string | null | undefined;

/** How to find a row. Its id, if it may have one, spares reading the others. */
export interface RowQuery {
  id?: string;
  matches: (task: Task) => boolean;
}

interface Addition {
  task: Task;
  content: number;
  onlyIf?: () => Promise<boolean>;
}

/** A file of accepted tasks. */
export class TaskStore {
  readonly path: string;
  readonly workFolder: string;
  readonly cacheFolder: string;
  protected readonly file: IndexedFile<DatasetIndex>;
  private readonly additions = new GroupCommit<Addition, boolean>(
    ({ task, content }) => [String(content), `id ${task.id ?? content}`],
    (additions) => this.commit(additions),
  );

  constructor(path: string) {
    this.path = resolve(path);
    this.workFolder = workFolderOf(this.path);
    this.cacheFolder = cacheFolderIn(this.workFolder);
    const cache = { workFolder: this.workFolder, name: "dataset" };
    this.file = new IndexedFile(this.path, cache, () => new DatasetIndex(this.path));
  }

  index(): Promise<DatasetIndex> {
    return this.file.index();
  }

  async has(id: string): Promise<boolean> {
    return (await this.index()).ids.has(id);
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

  /** Appends rows as they are written, but for those that are here already. Returns how many were new. */
  addLines(lines: readonly string[]): Promise<number> {
    return this.file.append((index) => {
      assertIsDataset(index, this.path);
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

  /** Removes a task, and keeps every other byte of the file. False when it was not there. */
  async remove(id: string): Promise<boolean> {
    return (await this.swapFirst({ id, matches: (task) => task.id === id }, () => null)) !== undefined;
  }

  /** Removes rows in one atomic rewrite. */
  async removeAll(matches: (task: Task) => boolean): Promise<Undo> {
    const removed = new Spool<string>(this.cacheFolder);
    await this.rewrite((task, line) => {
      if (!matches(task)) return undefined;
      removed.push(line);
      return null;
    });
    return this.undoRemovalOf(removed);
  }

  /** Changes rows in one atomic rewrite. Null removes a row, and undefined leaves it alone. */
  update(change: (task: Task) => Patch | null | undefined): Promise<void> {
    return this.rewrite((task, line) => {
      const patch = change(task);
      return patch && patchLine(line, patch);
    });
  }

  /** Changes or removes the first row that matches. Undefined when none does. */
  async changeRow(query: RowQuery, change: (task: Task) => Patch | null): Promise<Undo | undefined> {
    const swapped = await this.swapFirst(query, (task, line) => {
      const patch = change(task);
      return patch && patchLine(line, patch);
    });
    if (!swapped) return undefined;
    const { before, after } = swapped;
    const changed = after && parseLine(after, this.path)?.task;
    if (!changed) return this.undoRemovalOf([before]);
    return async () => {
      const restored = await this.swapFirst(
        { id: changed.id, matches: (task) => rowHash(task) === rowHash(changed) },
        (_, line) => line.replace(line.trim(), () => before.trim()),
      );
      if (!restored) throw new GooseError("This task has changed again since, so that cannot be undone.");
    };
  }

  /** "" stands for tasks with no source. */
  async *tasksFrom(sourcePath: string): AsyncGenerator<Task> {
    for (let from = 0; ;) {
      const { rows, lines } = await this.file.read((index) => index.rowsOfSource(sourcePath, from, ROWS_PER_READ));
      yield* lines.flatMap((line) => parseBytes(line, this.path)?.task ?? []);
      if (rows.length < ROWS_PER_READ) return;
      from = (rows.at(-1) ?? 0) + 1;
    }
  }

  /** A task that has come back meanwhile, by a batch, a checkout or an undo that failed halfway, is not doubled. */
  private async undoRemovalOf(removed: Iterable<string>): Promise<Undo> {
    const hadTwin = (await this.index()).clashesAsOfNow();
    return async () => {
      const hasTwin = (await this.index()).clashesAsOfNow();
      const isOwed = (line: string): boolean => {
        const task = parseLine(line, this.path)?.task;
        return !task || !hasTwin(task) || hadTwin(task);
      };
      for await (const chunk of inChunks(removed, ROWS_PER_WRITE)) {
        const lines = chunk.filter(isOwed).map((line) => line.trim());
        await this.file.append(() => Promise.resolve({ lines, answers: undefined }));
      }
    };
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
