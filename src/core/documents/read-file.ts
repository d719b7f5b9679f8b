import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import { GooseError } from "../errors";
import type { DocumentFile } from "./document";
import { checkFile, emptyFile, explainFailure, MAX_PACKAGE_BYTES, readTextFile } from "./files";
import { formatOfPath, packageKindOf, recordKindOf } from "./formats";
import { type Part, readLatexProject } from "./latex-project";
import { readPackage } from "./read-package";
import { readText } from "./read";
import { isBlank } from "./text";

/** One file as a document. A LaTeX file has the macros of the files that it pulls in, but not their text. */
export async function readDocumentFile(path: string, signal?: AbortSignal): Promise<DocumentFile> {
  const { document, source } = await readDocumentParts(path, signal);
  return { document, source };
}

/** A document with the files that it pulls in. */
export async function readDocumentParts(path: string, signal?: AbortSignal): Promise<Part> {
  const part = await load(path, signal).catch((error: unknown) => {
    throw explainFailure(path, error, signal);
  });
  if (hasText(part)) return part;
  const causes = part.document.warnings?.join(" ");
  throw new GooseError(
    causes
      ? `${path} has no text that can be read. ${causes}`
      : `${path} has no text, only markup such as scripts, images or comments. Choose another file.`,
  );
}

const hasText = ({ document, inputs }: Part): boolean =>
  !isBlank(document.text) || inputs.some(({ part }) => hasText(part));

async function load(path: string, signal?: AbortSignal): Promise<Part> {
  const kind = packageKindOf(path);
  if (kind) {
    await checkFile(path, MAX_PACKAGE_BYTES);
    const document = await readPackage(kind, await readFile(path, { signal }), signal);
    return { path, document, source: document.text, inputs: [] };
  }
  const format = formatOfPath(path);
  if (!format) {
    await checkFile(path);
    throw new GooseError(`${path} ${whyUnsupported(path)}`);
  }
  const source = await readTextFile(path);
  if (isBlank(source)) throw emptyFile(path);
  if (format.reader === "latex") return readLatexProject(path, source, signal);
  return { path, document: readText(source, format), source, inputs: [] };
}

const ADVICE: [RegExp, string][] = [
  [/^\.(?:doc|odt|rtf|pages)$/, "Save it as DOCX."],
  [/^\.(?:xlsx?|ods|numbers)$/, "Save it as CSV."],
  [/^\.json$/, "Save its records as JSON Lines, one to a line, in a .jsonl file."],
  [/^\.(?:zip|tar|gz|tgz|7z|zst)$/, "Unpack it first."],
];

function whyUnsupported(path: string): string {
  if (recordKindOf(path)) return "holds records, not one document. Make tasks from the whole file instead.";
  const extension = extname(path).toLowerCase();
  const advice =
    ADVICE.find(([pattern]) => pattern.test(extension))?.[1] ??
    "Save it as PDF, DOCX, EPUB, HTML, Markdown, LaTeX or plain text.";
  return `cannot be read: ${extension ? `${extension} files` : "files without an extension"} are not supported. ${advice}`;
}
