import * as z from "zod";
import { parseJson } from "../json";
import { FORMAT_VERSION } from "../task/row";
import { newerFormatError } from "./file-errors";
import { FileFollower } from "./file-follower";
import { GroupCommit } from "./group-commit";
import { withLock } from "./locked-file";

const entrySchema = z.object({ version: z.number(), key: z.string(), value: z.unknown() });

/** Outdated lines are dropped once there are this many, and more of them than current ones. */
const COMPACT_AFTER = 500;

interface State<Value> {
  values: Map<string, Value>;
  lineCount: number;
  /** Torn or hand-broken lines. They are of no use here, but are not ours to throw away. */
  unreadable: string[];
}

type Entry<Value> = readonly [key: string, value: Value | null];

interface Change<Value> {
  entries: readonly Entry<Value>[];
  onlyIf?: () => Promise<boolean>;
}

/** A map kept as a file of JSON lines. The last line for a key wins, and a null value removes it. */
export class Journal<Value> {
  private readonly follower: FileFollower<State<Value>>;
  private readonly writes = new GroupCommit<Change<Value>, boolean>(
    ({ entries }) => entries.map(([key]) => key),
    (changes) => this.commit(changes),
  );

  constructor(
    private readonly path: string,
    private readonly schema: z.ZodType<Value>,
  ) {
    this.follower = new FileFollower<State<Value>>(
      path,
      () => ({ values: new Map(), lineCount: 0, unreadable: [] }),
      (state, line) => this.replay(state, line.toString().trim()),
    );
  }

  async all(): Promise<ReadonlyMap<string, Value>> {
    return (await this.follower.current()).values;
  }

  async get(key: string): Promise<Value | undefined> {
    return (await this.all()).get(key);
  }

  async has(key: string): Promise<boolean> {
    return (await this.all()).has(key);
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

  private commit(changes: Change<Value>[]): Promise<boolean[]> {
    return withLock(this.path, async (writer) => {
      const { values, lineCount, unreadable } = await this.follower.current();
      const answers: boolean[] = [];
      for (const { onlyIf } of changes) answers.push((await onlyIf?.()) ?? true);
      const entries = changes.flatMap((change, at) => (answers[at] ? change.entries : []));
      if (entries.length === 0) return answers;
      if (lineCount - values.size > Math.max(COMPACT_AFTER, values.size)) {
        const current = [...values].map((entry) => toLine(...entry));
        await writer.replace([...unreadable, ...current].map((line) => `${line}\n`));
      }
      await writer.append(entries.map((entry) => toLine(...entry)).join("\n"));
      return answers;
    });
  }

  private replay(state: State<Value>, line: string): void {
    if (!line) return;
    const entry = entrySchema.safeParse(parseJson(line)).data;
    if (entry && entry.version > FORMAT_VERSION) throw newerFormatError(this.path, entry.version);
    const value = entry?.value === null ? null : this.schema.safeParse(entry?.value).data;
    if (!entry || value === undefined) {
      state.unreadable.push(line);
      return;
    }
    state.lineCount++;
    if (value === null) state.values.delete(entry.key);
    else state.values.set(entry.key, value);
  }
}

const toLine = (key: string, value: unknown): string => JSON.stringify({ version: FORMAT_VERSION, key, value });
