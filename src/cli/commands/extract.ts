import { once } from "node:events";
import { GooseError } from "../../core/errors";
import { plural } from "../../core/task/text";
import { type Extracted, extractPassages } from "../../core/workflows/extract";
import { addReadingFlags, documentsAt, type ReadingFlags, readingOptions } from "../reading-flags";
import { EXIT, type Register, say, type Shell } from "../shell";

export const registerExtract: Register = (program, shell, finish) => {
  const command = program
    .command("extract")
    .description("print every passage as a line of JSON, without asking a model")
    .argument("<paths...>", "files, folders and globs");
  addReadingFlags(command).action(async (paths: string[], flags: ReadingFlags) =>
    finish(await extract(paths, flags, shell)),
  );
};

async function extract(paths: string[], flags: ReadingFlags, { stdout, stderr, signal }: Shell): Promise<number> {
  const files = await documentsAt(paths);
  const onWarning = (text: string): void => say(stderr, `warning: ${text}`);
  const options = { ...readingOptions(flags), signal, onWarning };
  const counts = { passages: 0, skipped: 0, unreadable: 0 };
  for (const file of files) {
    try {
      for await (const extracted of extractPassages(file, options)) {
        counts.passages++;
        if (extracted.skip) counts.skipped++;
        if (!stdout.write(`${lineFor(extracted)}\n`)) await once(stdout, "drain", { signal });
      }
    } catch (error) {
      if (!(error instanceof GooseError) || signal.aborted) throw error;
      counts.unreadable++;
      say(stderr, `error: ${error.message}`);
    }
  }
  if (counts.unreadable === files.length) return EXIT.failed;
  const read = plural(files.length - counts.unreadable, "file");
  say(stderr, `${plural(counts.passages, "passage")} in ${read}; ${counts.skipped} would be skipped.`);
  if (counts.unreadable === 0) return EXIT.done;
  say(stderr, `${plural(counts.unreadable, "file")} could not be read.`);
  return EXIT.partly;
}

function lineFor({ path, record, skip, passage: { section, page, context, text } }: Extracted): string {
  // JSON leaves these as they are, but terminals obey the first kind, and some readers end a line at the second.
  return JSON.stringify({ path, section, page, record, context, text, skip }).replace(
    /[\x7f-\x9f\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
