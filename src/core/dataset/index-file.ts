import { type FileHandle, open, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { crc32 } from "node:zlib";
import { makeCacheFolder } from "./folders";
import type { LineIndex } from "./line-index";
import { asidePath, removeAsides } from "./replace";

/** Raise it with any change to the columns, or to what a line must be to count. */
const LAYOUT = 1;
const CELL_BYTES = Float64Array.BYTES_PER_ELEMENT;
/** The checksum of all that follows, and the length of the header. */
const OPENING_BYTES = 8;

interface Header {
  layout: string;
  origin: string;
  lineCount: number;
  facts: LineIndex["facts"];
}

const layoutOf = (index: LineIndex): string => `${LAYOUT} ${index.columns.length}`;

/** `origin` is the state of the file that the index began from. Failing to save costs only time, so it is no error. */
export async function saveIndex(path: string, index: LineIndex, origin: string): Promise<void> {
  const header: Header = { layout: layoutOf(index), origin, lineCount: index.lineCount, facts: index.facts };
  const json = Buffer.from(JSON.stringify(header));
  const opening = Buffer.alloc(OPENING_BYTES);
  opening.writeUInt32LE(json.length, 4);
  const columns = index.columns.map(({ values }) => Buffer.from(values.buffer, values.byteOffset, values.byteLength));
  opening.writeUInt32LE(checksumOf([opening.subarray(4), json, ...columns]), 0);
  const aside = asidePath(path);
  try {
    makeCacheFolder(dirname(path));
    await removeAsides(path);
    await writeFile(aside, [opening, json, ...columns]);
    await rename(aside, path);
  } catch {
    await rm(aside, { force: true }).catch(() => undefined);
  }
}

/** Fills an empty index, if the saved one is whole and began from the same state of the file. */
export async function loadIndex(path: string, index: LineIndex, origin: string): Promise<void> {
  const file = await open(path).catch(() => undefined);
  try {
    if (file) await readInto(index, file, origin);
  } catch {
    // It is made again from the lines.
  } finally {
    await file?.close();
  }
}

async function readInto(index: LineIndex, file: FileHandle, origin: string): Promise<void> {
  const { size } = await file.stat();
  const { buffer: opening } = await file.read(Buffer.alloc(OPENING_BYTES));
  const { buffer: json } = await file.read(Buffer.alloc(Math.min(size, opening.readUInt32LE(4))));
  const { lineCount, facts, ...header } = JSON.parse(json.toString()) as Header;
  const isWhole = size === OPENING_BYTES + json.length + index.columns.length * lineCount * CELL_BYTES;
  if (!isWhole || header.layout !== layoutOf(index) || header.origin !== origin) return;
  // With room to grow, or the first new line would have every column copied.
  const cells = index.columns.map(() => new Float64Array(Math.ceil(1.25 * lineCount)));
  const columns = cells.map(({ buffer }) => Buffer.from(buffer, 0, lineCount * CELL_BYTES));
  await file.readv(columns);
  if (checksumOf([opening.subarray(4), json, ...columns]) !== opening.readUInt32LE(0)) return;
  index.facts = facts;
  cells.forEach((values, at) => index.columns[at]?.adopt(values, lineCount));
}

const checksumOf = (parts: readonly Buffer[]): number => parts.reduce((sum, part) => crc32(part, sum), 0);
