import { createReadStream } from "node:fs";
import { open } from "node:fs/promises";
import type { Range } from "../task/range";

export const LINE_FEED = 0x0a;
export const ROWS_PER_READ = 200;
export const ROWS_PER_WRITE = 500;

/** A file's lines as bytes, each with its line end, so that a rewrite can copy what it does not understand. */
export async function* readLines(path: string, start = 0, until = Infinity): AsyncGenerator<Buffer> {
  if (start >= until) return;
  let pending: Buffer[] = [];
  const chunks = createReadStream(path, { start, end: until - 1, highWaterMark: 1 << 20 });
  for await (const chunk of chunks as AsyncIterable<Buffer>) {
    let from = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, from)) {
      const piece = chunk.subarray(from, end + 1);
      yield pending.length > 0 ? Buffer.concat([...pending, piece]) : piece;
      pending = [];
      from = end + 1;
    }
    if (from < chunk.length) pending.push(chunk.subarray(from));
  }
  if (pending.length > 0) yield Buffer.concat(pending);
}

export const endsLine = (bytes: Buffer): boolean => bytes.at(-1) === LINE_FEED;

export async function readRanges(path: string, ranges: readonly Range[]): Promise<Buffer[]> {
  if (ranges.length === 0) return [];
  const file = await open(path, "r");
  try {
    const reads = touching(ranges).map(async (run) => {
      const [start, end] = [run[0]?.start ?? 0, run.at(-1)?.end ?? 0];
      const { buffer } = await file.read(Buffer.alloc(end - start), 0, end - start, start);
      return run.map((range) => buffer.subarray(range.start - start, range.end - start));
    });
    return (await Promise.all(reads)).flat();
  } finally {
    await file.close();
  }
}

/** Ranges in runs that one read each can fetch. */
function touching(ranges: readonly Range[]): Range[][] {
  const runs: Range[][] = [];
  for (const range of ranges) {
    const run = runs.at(-1) ?? [];
    if (run.at(-1)?.end === range.start && run.length < ROWS_PER_READ) run.push(range);
    else runs.push([range]);
  }
  return runs;
}
