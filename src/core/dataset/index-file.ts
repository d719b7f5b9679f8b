import { open, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { crc32 } from "node:zlib";
import { parseJson } from "../json";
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
  const headerBytes = CELL_BYTES * Math.ceil(json.length / CELL_BYTES);
  const head = Buffer.alloc(OPENING_BYTES + headerBytes, " ");
  json.copy(head, OPENING_BYTES);
  head.writeUInt32LE(headerBytes, 4);
  const columns = index.columns.map(({ values }) => Buffer.from(values.buffer, values.byteOffset, values.byteLength));
  head.writeUInt32LE(
    columns.reduce((sum, column) => crc32(column, sum), crc32(head.subarray(4))),
    0,
  );
  const aside = asidePath(path);
  try {
    makeCacheFolder(dirname(path));
    await removeAsides(path);
    await writeFile(aside, [head, ...columns]);
    await rename(aside, path);
  } catch {
    await rm(aside, { force: true }).catch(() => undefined);
  }
}

/** Fills an empty index, if the saved one is whole and began from the same state of the file. */
export async function loadIndex(path: string, index: LineIndex, origin: string): Promise<void> {
  const bytes = await readWhole(path).catch(() => undefined);
  if (!bytes || bytes.length < OPENING_BYTES || bytes.readUInt32LE(0) !== crc32(bytes.subarray(4))) return;
  const start = OPENING_BYTES + bytes.readUInt32LE(4);
  const header = parseJson(bytes.toString("utf8", OPENING_BYTES, start)) as Header | undefined;
  if (header?.layout !== layoutOf(index) || header.origin !== origin) return;
  const { lineCount, facts } = header;
  index.facts = facts;
  index.columns.forEach((column, at) =>
    column.adopt(new Float64Array(bytes.buffer, bytes.byteOffset + start + at * lineCount * CELL_BYTES, lineCount)),
  );
}

/** In one read, where `readFile` would make a trip to another thread for every half megabyte. */
async function readWhole(path: string): Promise<Buffer> {
  const file = await open(path);
  try {
    return (await file.read(Buffer.alloc((await file.stat()).size))).buffer;
  } finally {
    await file.close();
  }
}
