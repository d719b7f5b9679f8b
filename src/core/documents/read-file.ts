import { readFile, stat } from "node:fs/promises";
import { extname } from "node:path";
import { codeOf, GooseError, messageOf } from "../errors";
import { decode } from "./decode";
import type { CleanDocument } from "./document";
import { type DocumentFormat, formatOfPath } from "./formats";
import { readText } from "./read";
import { isBlank } from "./text";

const MEGABYTE = 1024 * 1024;
export const MAX_FILE_BYTES = 50 * MEGABYTE;
const KINDS = "plain text, Markdown, HTML, LaTeX or source code";

/** `source` is the decoded text that the document's map points into. */
export async function readDocumentFile(path: string): Promise<{ document: CleanDocument; source: string }> {
  const { bytes, format } = await load(path).catch((error: unknown) => {
    throw explain(path, error);
  });
  const decoded = decode(bytes);
  if ("problem" in decoded) {
    throw new GooseError(
      decoded.problem === "binary"
        ? `${path} holds binary data, not text. Save it as ${KINDS}.`
        : `${path} is not in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.`,
    );
  }
  const source = decoded.text;
  if (isBlank(source)) throw new GooseError(`${path} is empty. Choose a file with text in it.`);
  const document = readText(source, format);
  if (isBlank(document.text)) {
    throw new GooseError(`${path} has no text, only markup such as scripts, images or comments. Choose another file.`);
  }
  return { document, source };
}

async function load(path: string): Promise<{ bytes: Buffer; format: DocumentFormat }> {
  const stats = await stat(path);
  if (!stats.isFile()) throw new GooseError(`${path} is not a file. Choose a document.`);
  const format = formatOfPath(path);
  if (!format) {
    const kind = extname(path) ? `${extname(path)} files` : "files without an extension";
    throw new GooseError(`${path} cannot be read: ${kind} are not supported. Save it as ${KINDS}.`);
  }
  if (stats.size > MAX_FILE_BYTES) {
    const size = Math.ceil(stats.size / MEGABYTE);
    throw new GooseError(
      `${path} is too large: ${size} MB, and the limit is ${MAX_FILE_BYTES / MEGABYTE} MB. Split it.`,
    );
  }
  return { bytes: await readFile(path), format };
}

function explain(path: string, error: unknown): GooseError {
  if (error instanceof GooseError) return error;
  const code = codeOf(error);
  if (code === "ENOENT" || code === "ENOTDIR") return new GooseError(`${path} does not exist. Check the path.`);
  if (code === "EACCES" || code === "EPERM") return new GooseError(`${path} may not be read. Check its permissions.`);
  return new GooseError(`${path} could not be read: ${messageOf(error)}`, { cause: error });
}
