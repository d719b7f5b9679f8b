import { basename } from "node:path";
import { crc32 } from "node:zlib";
import { GooseError } from "../errors";
import type { Task } from "../task/row";
import { explainFileError } from "./file-errors";
import { endsLine, readLines } from "./lines";
import { parseBytes, readRows, type Row } from "./rows";

/** Reads a dataset several times without holding it, and makes sure that a line is still what was first read. */
export class Snapshot {
  /** By line. */
  private readonly digests: number[] = [];

  constructor(
    private readonly path: string,
    private readonly signal?: AbortSignal,
  ) {}

  /** The first reading: every line that is not blank. */
  async *rows(): AsyncGenerator<Row> {
    for await (const row of readRows(this.path)) {
      this.signal?.throwIfAborted();
      this.digests[row.line] = digestOf(row.bytes);
      yield row;
    }
  }

  /** The tasks on these lines, which are in rising order. Tasks accepted since the first reading do no harm. */
  async *tasksAt(wanted: readonly number[]): AsyncGenerator<Task> {
    if (wanted.length === 0) return;
    let [line, found] = [0, 0];
    try {
      for await (const bytes of readLines(this.path)) {
        this.signal?.throwIfAborted();
        if (++line !== wanted[found]) continue;
        const task = digestOf(bytes) === this.digests[line] && parseBytes(bytes, this.path)?.task;
        if (!task) break;
        yield task;
        if (++found === wanted.length) return;
      }
    } catch (error) {
      throw explainFileError(error, this.path);
    }
    throw new GooseError(`${basename(this.path)} was changed after its tasks were checked. Try again.`);
  }
}

/** Without the line end, which an append gives to a last line that had none. */
const digestOf = (line: Buffer): number => crc32(endsLine(line) ? line.subarray(0, -1) : line);
