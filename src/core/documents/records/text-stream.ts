import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { GooseError } from "../../errors";
import { utf16Order } from "../decode";
import { MEGABYTE, textIn } from "../files";

export const MAX_RECORD_BYTES = 16 * MEGABYTE;

export const recordTooLarge = (): GooseError =>
  new GooseError(
    `A record is larger than the limit of ${MAX_RECORD_BYTES / MEGABYTE} MB. Check that each record ends its line and closes its quotes.`,
  );

/** A file's text with LF line ends, in pieces that each end a line. */
export async function* streamText(path: string): AsyncGenerator<string> {
  let held = "";
  for await (const piece of decoded(path)) {
    const text = held + piece;
    // A carriage return at the very end may be half of a line end.
    const end = Math.max(text.lastIndexOf("\n"), text.slice(0, -1).lastIndexOf("\r")) + 1;
    held = text.slice(end);
    if (held.length > MAX_RECORD_BYTES) throw recordTooLarge();
    if (end > 0) yield text.slice(0, end).replace(/\r+\n|\r/g, "\n");
  }
  if (held) yield `${held.replace(/\r$/, "")}\n`;
}

/** Each piece is judged alone, since the first accent of a Windows-1252 file may come late. */
async function* decoded(path: string): AsyncGenerator<string> {
  const file = createReadStream(path, { highWaterMark: 256 * 1024 });
  const bytes = /\.gz$/i.test(path) ? pipeline(file, createGunzip({ chunkSize: 256 * 1024 }), () => undefined) : file;
  let wide: InstanceType<typeof TextDecoder> | false | undefined;
  let held: Buffer = Buffer.alloc(0);
  for await (const chunk of bytes as AsyncIterable<Buffer>) {
    const order = wide === undefined && utf16Order(chunk);
    wide ??= order ? new TextDecoder(order) : false;
    if (wide) {
      yield wide.decode(chunk, { stream: true });
      continue;
    }
    held = Buffer.concat([held, chunk]);
    const end = Math.max(held.lastIndexOf(0x0a), held.lastIndexOf(0x0d)) + 1;
    if (held.length - end > MAX_RECORD_BYTES) throw recordTooLarge();
    yield textIn(held.subarray(0, end), path);
    held = held.subarray(end);
  }
  yield textIn(held, path);
}
