import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { parseJson } from "../json";
import { FORMAT_VERSION } from "../task/row";
import { datasetBeside } from "./folders";
import { newerFormatError } from "./file-errors";
import { readLines } from "./lines";
import { statIfExists } from "./locked-file";

/** A newer release leaves its mark at a file's end, or, if it rewrote the file, at the start too. */
const SAMPLE_BYTES = 1 << 17;
const MAY_BE_NEWER = new RegExp(String.raw`"version"\s*:(?!\s*${FORMAT_VERSION}\s*[,}])`);

/** Throws for a row or a journal's line, already parsed, that a newer release wrote. */
export function assertKnownVersion(value: unknown, path: string): void {
  const version = value instanceof Object && "version" in value ? value.version : undefined;
  if (typeof version === "number" && version > FORMAT_VERSION) throw newerFormatError(path, version);
}

/**
 * Throws if a newer release has written to the dataset or any of its journals, even one that this release does not know.
 * The files depend on each other, so none may then be used. It looks at each file's ends; a reader looks at every line.
 */
export async function assertKnownFormat(workFolder: string): Promise<void> {
  const journals = (await readdir(workFolder).catch(() => [])).filter((name) => name.endsWith(".jsonl"));
  for (const path of [datasetBeside(workFolder), ...journals.map((name) => join(workFolder, name))]) {
    // A file that cannot be read is for its own reader to report.
    const lines = await linesAtEnds(path).catch(() => []);
    for (const line of lines) if (MAY_BE_NEWER.test(line)) assertKnownVersion(parseJson(line.trim()), path);
  }
}

async function linesAtEnds(path: string): Promise<string[]> {
  const size = (await statIfExists(path))?.size ?? 0;
  const lines: string[] = [];
  for (const start of new Set([0, Math.max(0, size - SAMPLE_BYTES)])) {
    for await (const line of readLines(path, start, Math.min(size, start + SAMPLE_BYTES))) lines.push(line.toString());
  }
  return lines;
}
