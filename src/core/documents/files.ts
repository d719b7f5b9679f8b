import { access, constants, readFile, stat } from "node:fs/promises";
import { codeOf, GooseError, messageOf } from "../errors";
import { decode } from "./decode";

export const MEGABYTE = 1024 * 1024;
export const MAX_FILE_BYTES = 50 * MEGABYTE;
/** Most of a large PDF, DOCX or EPUB is pictures, which are never unpacked. */
export const MAX_PACKAGE_BYTES = 500 * MEGABYTE;

/** Throws unless the path is an ordinary file with something in it, and no larger than the limit. */
export async function checkFile(path: string, limit = Infinity): Promise<void> {
  const stats = await stat(path);
  await access(path, constants.R_OK);
  if (!stats.isFile()) throw new GooseError(`${path} is not a file. Choose a document.`);
  if (stats.size === 0) throw emptyFile(path);
  if (stats.size > limit) {
    const size = Math.ceil(stats.size / MEGABYTE);
    throw new GooseError(`${path} is too large: ${size} MB, and the limit is ${limit / MEGABYTE} MB. Split it.`);
  }
}

export const emptyFile = (path: string): GooseError =>
  new GooseError(`${path} is empty. Choose a file with text in it.`);

export function textIn(bytes: Buffer, path: string): string {
  const decoded = decode(bytes);
  if ("text" in decoded) return decoded.text;
  throw new GooseError(
    decoded.problem === "binary"
      ? `${path} holds binary data, not text. Check that its extension is the right one.`
      : `${path} is not in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.`,
  );
}

export async function readTextFile(path: string): Promise<string> {
  await checkFile(path, MAX_FILE_BYTES);
  return textIn(await readFile(path), path);
}

/** Whatever went wrong in reading a file, as a message that names the file. Cancellation passes through. */
export function explainFailure(path: string, error: unknown, signal?: AbortSignal): unknown {
  if (signal?.aborted) return signal.reason;
  if (error instanceof GooseError) {
    return error.message.startsWith(path) ? error : new GooseError(`${path}: ${error.message}`, { cause: error });
  }
  const code = codeOf(error);
  if (code === "ENOENT" || code === "ENOTDIR") return new GooseError(`${path} does not exist. Check the path.`);
  if (code === "EACCES" || code === "EPERM") return new GooseError(`${path} may not be read. Check its permissions.`);
  if (code?.startsWith("Z_")) return new GooseError(`${path} is corrupt or cut short. Get a new copy of it.`);
  return new GooseError(`${path} could not be read: ${messageOf(error)}`, { cause: error });
}
