import { createReadStream } from "node:fs";
import { open } from "node:fs/promises";
import type { Range } from "../task/range";

const LINE_FEED = 0x0a;

/** A file's lines as bytes, each with its line end, so that a rewrite can copy what it does not understand. */
export async function* readLines(path: string, start = 0): AsyncGenerator<Buffer> {
  let pending: Buffer[] = [];
  for await (const chunk of createReadStream(path, { start, highWaterMark: 1 << 20 }) as AsyncIterable<Buffer>) {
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
    const reads = ranges.map(({ start, end }) => file.read(Buffer.alloc(end - start), 0, end - start, start));
    return (await Promise.all(reads)).map(({ buffer }) => buffer);
  } finally {
    await file.close();
  }
}
