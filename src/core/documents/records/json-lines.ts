import { GooseError } from "../../errors";
import { isBlank } from "../text";
import { chooseColumns, flatten, isRow, type NamedColumns, noColumns, type RawRecord } from "./columns";
import { streamText } from "./text-stream";

/** A file whose first lines are all of no use is the wrong kind of file, and not a file with bad records. */
const PATIENCE = 100;

export async function* readJsonLines(path: string, named: NamedColumns): AsyncGenerator<RawRecord> {
  let doubtful: RawRecord[] | undefined = [];
  let strangeNames: string[] | undefined;
  let shape = "";
  let columns;
  let number = 0;
  reading: for await (const piece of streamText(path)) {
    for (const line of piece.slice(0, -1).split("\n")) {
      const place = `line ${++number}`;
      if (isBlank(line)) continue;
      const row = parse(line);
      const names = Object.keys(row ?? {});
      // Records need not agree in their keys, but nearly always do.
      if (names.join() !== shape) [shape, columns] = [names.join(), chooseColumns(names, named)];
      if (row && columns) {
        yield* doubtful ?? [];
        doubtful = undefined;
        yield { place, row, columns };
        continue;
      }
      if (row) strangeNames ??= names;
      const record = { place, problem: row ? "it lacks the columns to read" : "it is not a JSON object" };
      if (!doubtful) yield record;
      else if (doubtful.push(record) >= PATIENCE) break reading;
    }
  }
  if (!doubtful?.length) return;
  if (strangeNames) throw noColumns(strangeNames, named);
  throw new GooseError("The file is corrupt, or not JSON Lines: each line must be one whole JSON object.");
}

function parse(line: string): Record<string, unknown> | undefined {
  try {
    // Trimming also takes off the byte-order marks that joining files leaves behind.
    const value: unknown = JSON.parse(line.trim().replace(/,$/, ""));
    return isRow(value) ? flatten(value) : undefined;
  } catch {
    return undefined;
  }
}
