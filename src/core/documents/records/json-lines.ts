import { GooseError } from "../../errors";
import { chooseColumns, flatten, isRow, type NamedColumns, noColumns, type RawRecord } from "./columns";
import { streamText } from "./text-stream";

/** A file whose first lines are all of no use is the wrong kind of file, and not a file with bad records. */
const PATIENCE = 100;

export async function* readJsonLines(path: string, named: NamedColumns): AsyncGenerator<RawRecord> {
  let doubtful: RawRecord[] | undefined = [];
  let strangeNames: string[] | undefined;
  let shape = "";
  let columns;
  for await (const { place, value } of readJsonValues(path)) {
    const row = isRow(value) ? flatten(value) : undefined;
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
    else if (doubtful.push(record) >= PATIENCE) break;
  }
  if (!doubtful?.length) return;
  if (strangeNames) throw noColumns(strangeNames, named);
  throw new GooseError("The file is corrupt, or not JSON Lines: each line must be one whole JSON object.");
}

/** Comments, and the fence round text that was copied from a chat. */
const NOT_A_RECORD = /^(?:#|\/\/|```|$)/;

/** The value is undefined for a line that is not JSON. */
export async function* readJsonValues(path: string): AsyncGenerator<{ place: string; value: unknown }> {
  let number = 0;
  for await (const piece of streamText(path)) {
    for (const written of piece.slice(0, -1).split("\n")) {
      const place = `line ${++number}`;
      // Trimming also takes off the byte-order marks that joining files leaves behind.
      const line = written.trim();
      if (NOT_A_RECORD.test(line)) continue;
      for (const value of [parse(line)].flat()) yield { place, value };
    }
  }
}

function parse(line: string): unknown {
  try {
    return JSON.parse(line.replace(/,$/, ""));
  } catch {
    return undefined;
  }
}
