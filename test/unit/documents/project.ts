import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Extracted, type ExtractOptions, extractPassages } from "../../../src/core/workflows/extract";
import { temporaryFolder } from "../../support/files";

export const prose = (sentences: number, subject = "gas"): string =>
  `The ${subject} cools as it expands. `.repeat(sentences).trim();

/** Writes files into a folder that goes with the test, and returns the folder. */
export function project(files: Record<string, string | Uint8Array>): string {
  const folder = temporaryFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export async function extractAll(path: string, options: ExtractOptions = {}) {
  const [found, warnings]: [Extracted[], string[]] = [[], []];
  const onWarning = (text: string): void => void warnings.push(text);
  for await (const each of extractPassages(path, { ...options, onWarning })) found.push(each);
  return { found, warnings, texts: found.map(({ passage }) => passage.text) };
}

export const extractFile = (name: string, content: string | Uint8Array, options?: ExtractOptions) =>
  extractAll(join(project({ [name]: content }), name), options);
