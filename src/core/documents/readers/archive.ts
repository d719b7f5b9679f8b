import { unzipSync } from "fflate";
import { GooseError } from "../../errors";
import { MEGABYTE } from "../files";

/** Of text and markup. Pictures are never unpacked, and do not count. */
export const MAX_UNPACKED_BYTES = 100 * MEGABYTE;
const MAX_ENTRIES = 50_000;
const COMPOUND_FILE = "d0cf11e0";

/** What a DOCX or an EPUB holds. */
export interface Book {
  title?: string;
  /** HTML, in reading order. */
  chapters: string[] | AsyncIterable<string>;
  warnings: string[];
}

export const corrupt = (kind: string, cause?: unknown): GooseError =>
  new GooseError(`The file is corrupt, cut short, or not really ${kind}. Save a new copy of it.`, { cause });

/** Unpacks the wanted entries of a ZIP file into memory. Their names are only keys, and never reach the disk. */
export function unpack(bytes: Buffer, kind: string, wanted: (name: string) => boolean): Map<string, Buffer> {
  refuseLocked(bytes);
  let size = 0;
  let count = 0;
  try {
    // The directory is read through first, so that an oversized file is refused before any work is done.
    unzipSync(bytes, {
      filter(entry) {
        if (wanted(entry.name)) size += Math.max(entry.size, entry.originalSize);
        if (++count > MAX_ENTRIES) throw new GooseError(`The file has more than ${MAX_ENTRIES} parts. Split it.`);
        return false;
      },
    });
    if (size > MAX_UNPACKED_BYTES) {
      throw new GooseError(
        `The file is too large: its text unpacks to ${Math.ceil(size / MEGABYTE)} MB, and the limit is ${MAX_UNPACKED_BYTES / MEGABYTE} MB. Split it.`,
      );
    }
    const entries = Object.entries(unzipSync(bytes, { filter: ({ name }) => wanted(name) }));
    return new Map(entries.map(([name, data]) => [name, Buffer.from(data.buffer, data.byteOffset, data.length)]));
  } catch (error) {
    throw error instanceof GooseError ? error : corrupt(kind, error);
  }
}

function refuseLocked(bytes: Buffer): void {
  const signature = bytes.toString("hex", 0, 4);
  const isLockedZip = signature === "504b0304" && ((bytes[6] ?? 0) & 1) === 1;
  if (isLockedZip || (signature === COMPOUND_FILE && bytes.includes("EncryptedPackage", 0, "utf16le"))) {
    throw new GooseError("The file is encrypted. Open it with its password, and save a copy without one.");
  }
  if (signature === COMPOUND_FILE) {
    throw new GooseError("The file is encrypted, or in Word's old .doc format. Save it as DOCX, with no password.");
  }
}
