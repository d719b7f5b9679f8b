import type { FileHandle } from "node:fs/promises";
import type { Task } from "../../task/row";
import type { Split } from "../split-record";
import { BufferedFile } from "./buffered-file";
import { type ExportFormat, placedLine, unplacedRow } from "./formats";
import { JsonBytes } from "./json-bytes";

const READ_BYTES = 1 << 20;

/**
 * Exported rows, waiting in a file for their sides, which are known only once every task has been seen. Copying bytes
 * from here is far cheaper than parsing the dataset again, and what leaves is exactly what was checked.
 */
export class WaitingRows {
  private readonly file: BufferedFile;
  private readonly json = new JsonBytes();
  private readonly lengths: number[] = [];

  constructor(
    private readonly handle: FileHandle,
    private readonly format: ExportFormat,
  ) {
    this.file = new BufferedFile(handle, false);
  }

  async add(task: Task): Promise<void> {
    this.lengths.push(this.file.add(this.json.lineOf(unplacedRow(this.format, task))));
    if (this.file.isFull) await this.file.send();
  }

  /** Copies each row to the file for its side. A row that has none stays behind. */
  async deal(
    splits: readonly (Split | undefined)[],
    targets: Record<Split, FileHandle>,
    signal?: AbortSignal,
  ): Promise<void> {
    await this.file.finish();
    const files = { train: new BufferedFile(targets.train), validation: new BufferedFile(targets.validation) };
    const counts = { train: 0, validation: 0 };
    let chunk = Buffer.alloc(READ_BYTES);
    let [chunkStart, chunkEnd, end] = [0, 0, 0];
    for (const [position, length] of this.lengths.entries()) {
      const start = end;
      end += length;
      const split = splits[position];
      if (!split) continue;
      if (end > chunkEnd) {
        signal?.throwIfAborted();
        if (length > chunk.length) chunk = Buffer.alloc(length);
        const { bytesRead } = await this.handle.read(chunk, 0, chunk.length, start);
        [chunkStart, chunkEnd] = [start, start + bytesRead];
        if (end > chunkEnd) throw new Error("The spool is shorter than what was written to it.");
      }
      const line = chunk.subarray(start - chunkStart, end - chunkStart);
      const file = files[split];
      for (const piece of placedLine(this.format, line, { split, index: counts[split]++ })) file.add(piece);
      if (file.isFull) await file.send();
    }
    await Promise.all([files.train.finish(), files.validation.finish()]);
  }
}
