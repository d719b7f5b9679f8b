import { basename, dirname } from "node:path";
import type * as z from "zod";
import { GooseError } from "../errors";
import { keyOf } from "./columns";
import { GroupCommit } from "./group-commit";
import { IndexedFile, type LineEdit } from "./indexed-file";
import { type Entry, entryLine, type Facets, JournalIndex, parseEntry } from "./journal-index";
import { ROWS_PER_READ } from "./lines";

/** Outdated lines are dropped once there are this many, and more of them than current ones. */
const COMPACT_AFTER = 500;

type Lines = Pick<JournalIndex<unknown, never>, "lineCount" | "size" | "brokenLines" | "isCurrent">;

interface Change<Value> {
  entries: readonly Entry<Value>[];
  onlyIf?: () => Promise<boolean>;
}

/** A map kept as a file of JSON lines. The last line for a key wins, and a null value removes it. */
export class Journal<Value, Facet extends string = never> {
  private readonly file: IndexedFile<JournalIndex<Value, Facet>>;
  private readonly writes = new GroupCommit<Change<Value>, boolean>(
    ({ entries }) => entries.map(([key]) => key),
    (changes) => this.commit(changes),
  );
  private held?: { index: object; lineCount: number; values: Map<string, Value> };
  /** In lines. */
  private retryCompactionAt = 0;

  constructor(
    readonly path: string,
    private readonly schema: z.ZodType<Value>,
    facets = {} as Facets<Value, Facet>,
  ) {
    const cache = { workFolder: dirname(path), name: basename(path, ".jsonl") };
    this.file = new IndexedFile(path, cache, () => new JournalIndex(this.parse, facets));
  }

  index(): Promise<JournalIndex<Value, Facet>> {
    return this.file.index();
  }

  async has(key: string): Promise<boolean> {
    return (await this.index()).rowOf(keyOf(key)) !== undefined;
  }

  async get(key: string): Promise<Value | undefined> {
    return (await this.read([keyOf(key)]))[0]?.[1];
  }

  /** Those of these keys, as the index has them, that still have a value. By default all, in the order of writing. */
  async *entries(keys?: Float64Array | readonly number[]): AsyncGenerator<[string, Value]> {
    if (!keys) {
      const index = await this.index();
      keys = index.keys.values.filter((_, row) => index.isCurrent(row));
    }
    // The first is often all that is wanted.
    for (let first = 0, count = 1; first < keys.length; first += count, count = ROWS_PER_READ)
      yield* await this.read([...keys.slice(first, first + count)]);
  }

  /** Holds every value in memory, so it is for journals that stay small. */
  async all(): Promise<ReadonlyMap<string, Value>> {
    const { index, rows, lines } = await this.file.read((index) => {
      const from = this.held?.index === index ? this.held.lineCount : 0;
      return Array.from({ length: index.lineCount - from }, (_, at) => from + at);
    });
    if (this.held?.index !== index) this.held = { index, lineCount: 0, values: new Map() };
    const { held } = this;
    for (const [at, line] of lines.entries()) {
      if (rows[at] !== held.lineCount) continue;
      held.lineCount++;
      const entry = this.parse(line);
      if (entry && entry[1] !== null) held.values.set(entry[0], entry[1]);
      else if (entry) held.values.delete(entry[0]);
    }
    return held.values;
  }

  async set(key: string, value: Value): Promise<void> {
    await this.setAll([[key, value]]);
  }

  async delete(key: string): Promise<void> {
    if (await this.has(key)) await this.setAll([[key, null]]);
  }

  /** In one write. `onlyIf` is asked under the lock, and its answer returned. */
  async setAll(entries: readonly Entry<Value>[], onlyIf?: () => Promise<boolean>): Promise<boolean> {
    return entries.length === 0 || this.writes.submit({ entries, onlyIf });
  }

  private readonly parse = (line: Buffer): Entry<Value> | undefined => parseEntry(line, this.schema, this.path);

  private async read(keys: readonly number[]): Promise<[string, Value][]> {
    const { lines } = await this.file.read((index) => keys.flatMap((key) => index.rowOf(key) ?? []));
    return lines.map(this.parse).flatMap((entry) => (entry && entry[1] !== null ? [[entry[0], entry[1]]] : []));
  }

  private async commit(changes: Change<Value>[]): Promise<boolean[]> {
    await this.compactIfDue();
    return this.file.append(async () => {
      const answers: boolean[] = [];
      for (const { onlyIf } of changes) answers.push((await onlyIf?.()) ?? true);
      return { lines: changes.flatMap(({ entries }, at) => (answers[at] ? entries.map(entryLine) : [])), answers };
    });
  }

  /** Compacting only saves space. Where it fails, as when Windows finds the file open, an append may still succeed. */
  private async compactIfDue(): Promise<void> {
    const known = await this.index();
    if (!isMostlyOutdated(known) || known.lineCount < this.retryCompactionAt) return;
    try {
      await this.file.rewrite((index) => (isMostlyOutdated(index) ? dropOutdated(index) : undefined));
      this.retryCompactionAt = 0;
    } catch (error) {
      if (!(error instanceof GooseError)) throw error;
      this.retryCompactionAt = 2 * known.lineCount;
    }
  }
}

/** Broken lines are of no use here, but are not ours to throw away. */
function dropOutdated(index: Lines): LineEdit {
  const broken = new Set(index.brokenLines);
  return (_, row) => (index.isCurrent(row) || broken.has(row + 1) ? undefined : null);
}

const isMostlyOutdated = ({ lineCount, size, brokenLines }: Lines): boolean =>
  lineCount - size - brokenLines.length > Math.max(COMPACT_AFTER, size);
