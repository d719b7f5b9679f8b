import * as z from "zod";
import { parseJson } from "../json";
import { FORMAT_VERSION } from "../task/row";
import { newerFormatError } from "./file-errors";
import { FileFollower } from "./file-follower";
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

/** A map kept as a file of JSON lines. The last line for a key wins, and a null value removes it. */
export class Journal<Value> {
  private readonly follower: FileFollower<State<Value>>;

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

  async set(key: string, value: Value): Promise<void> {
    await this.setAll([[key, value]]);
  }

  async delete(key: string): Promise<void> {
    if ((await this.all()).has(key)) await this.setAll([[key, null]]);
  }

  /** In one write. `onlyIf` is asked under the lock, and its answer returned. */
  async setAll(
    entries: readonly (readonly [key: string, value: Value | null])[],
    onlyIf?: (values: ReadonlyMap<string, Value>) => boolean | Promise<boolean>,
  ): Promise<boolean> {
    if (entries.length === 0) return true;
    return withLock(this.path, async (writer) => {
      const { values, lineCount, unreadable } = await this.follower.current();
      if (onlyIf && !(await onlyIf(values))) return false;
      if (lineCount - values.size > Math.max(COMPACT_AFTER, values.size)) {
        const current = [...values].map((entry) => toLine(...entry));
        await writer.replace([...unreadable, ...current].map((line) => `${line}\n`));
      }
      await writer.append(entries.map((entry) => toLine(...entry)).join("\n"));
      return true;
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
