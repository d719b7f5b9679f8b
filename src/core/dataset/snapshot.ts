import { basename } from "node:path";
import { crc32 } from "node:zlib";
import { GooseError } from "../errors";
import type { Task } from "../task/row";
import { explainFileError } from "./file-errors";
import { readLines } from "./lines";
import { assertKnownFormat } from "./newer-format";
import { parseBytes, type Row } from "./rows";
import { workFolderOf } from "./folders";

/** Reads a dataset several times without holding it, and makes sure that a line is still what was first read. */
export class Snapshot {
  private readonly digests: number[] = [];

  constructor(
    private readonly path: string,
    private readonly signal?: AbortSignal,
  ) {}

  /** The first reading: every line that is not blank. */
  async *rows(): AsyncGenerator<Row> {
    await assertKnownFormat(workFolderOf(this.path));
    for await (const bytes of this.lines()) {
      const line = this.digests.push(digestOf(bytes));
      const parsed = parseBytes(bytes, this.path);
      if (parsed) yield { line, ...parsed };
    }
  }

  /** The tasks on these lines, which are in rising order. Tasks accepted since the first reading do no harm. */
  async *tasksAt(wanted: readonly number[]): AsyncGenerator<Task> {
    if (wanted.length === 0) return;
    let [line, found] = [0, 0];
    for await (const bytes of this.lines()) {
      if (++line !== wanted[found]) continue;
      const task = digestOf(bytes) === this.digests[line - 1] && parseBytes(bytes, this.path)?.task;
      if (!task) break;
      yield task;
      if (++found === wanted.length) return;
    }
    throw new GooseError(`${basename(this.path)} was changed after its tasks were checked. Try again.`);
  }

  private async *lines(): AsyncGenerator<Buffer> {
    try {
      for await (const bytes of readLines(this.path)) {
        this.signal?.throwIfAborted();
        yield bytes;
      }
    } catch (error) {
      throw explainFileError(error, this.path);
    }
  }
}

function digestOf(line: Buffer): number {
  // An append gives the last line a line end if it had none.
  const content = line.at(-1) === 0x0a ? line.subarray(0, -1) : line;
  return crc32(content);
}
