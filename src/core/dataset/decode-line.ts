import { isAscii, isUtf8, transcode } from "node:buffer";
import { GooseError } from "../errors";

const UTF_16_OPENINGS = ["\xff\xfe", "\xfe\xff", "{\0", "\0{"];

/** Undefined for a line that is not UTF-8. Throws where the whole file is not, since adding to it would do harm. */
export function decodeLine(bytes: Buffer, path: string): string | undefined {
  const opening = bytes.toString("latin1", 0, 2);
  if (UTF_16_OPENINGS.includes(opening)) throw new GooseError(`${path} is saved as UTF-16. Save it again as UTF-8.`);
  if (isAscii(bytes)) return bytes.toString("latin1");
  // Twice as quick as decoding it directly.
  return isUtf8(bytes) ? transcode(bytes, "utf8", "utf16le").toString("utf16le") : undefined;
}
