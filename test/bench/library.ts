import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../../src/core/task/random";
import { GeneratedText } from "./generated-text";
import { sections } from "./simulated-author";

const PASSAGES_PER_DOCUMENT = 10;

/** A new folder of Markdown documents that are cut into exactly this many passages. */
export function writeLibrary(folder: string, passages: number): string {
  const text = new GeneratedText(new Random(1));
  mkdirSync(folder);
  for (let n = 0; n < passages / PASSAGES_PER_DOCUMENT; n++)
    writeFileSync(join(folder, `${n}.md`), sections(text, PASSAGES_PER_DOCUMENT).join(""));
  return folder;
}
