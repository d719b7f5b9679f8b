import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../../src/core/task/random";
import { GeneratedText } from "./generated-text";

const PASSAGES_PER_DOCUMENT = 10;

/** A new folder of Markdown documents that are cut into exactly this many passages. */
export function writeLibrary(folder: string, passages: number): string {
  const text = new GeneratedText(new Random(1));
  const section = (_: unknown, n: number): string => `# Section ${n}\n\n${text.sentences("prose", 7, 9).trim()}\n\n`;
  mkdirSync(folder);
  for (let n = 0; n < passages / PASSAGES_PER_DOCUMENT; n++)
    writeFileSync(join(folder, `${n}.md`), Array.from({ length: PASSAGES_PER_DOCUMENT }, section).join(""));
  return folder;
}
