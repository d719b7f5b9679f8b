import { pipeline, Readable } from "node:stream";
import { type Options, parse } from "csv-parse";
import { parse as parseAll } from "csv-parse/sync";
import { codeOf } from "../../errors";
import { isBlank } from "../text";
import { chooseColumns, type NamedColumns, noColumns, type RawRecord } from "./columns";
import { MAX_RECORD_BYTES, recordTooLarge, streamText } from "./text-stream";

const SEPARATORS = [",", ";", "\t", "|"];
/** A header may stand under a title, a date and a few notes. */
const HEADER_WITHIN_LINES = 50;
const TOLERANT: Options = { relax_column_count: true, relax_quotes: true, record_delimiter: "\n", ltrim: true };

/** The columns to read, or undefined where these names are not a header that can be used. */
type Chooser<Chosen> = (names: string[]) => Chosen | undefined;

interface Header<Chosen> {
  separator: string;
  /** From 0. */
  line: number;
  names: string[];
  columns?: Chosen;
}

export const readCsv = (path: string, named: NamedColumns): AsyncGenerator<RawRecord> =>
  readTable(
    path,
    (names) => chooseColumns(names, named),
    (names) => noColumns(names, named),
  );

/** The rows under the first header that `choose` takes. Without one, `refuse` gets the names of the likeliest. */
export async function* readTable<Chosen>(
  path: string,
  choose: Chooser<Chosen>,
  refuse: (names: string[]) => Error,
): AsyncGenerator<RawRecord<Chosen>> {
  const header = await findHeader(path, choose);
  if (!header) return;
  const { separator, names, columns } = header;
  if (!columns) throw refuse(names.filter(Boolean));

  let unclosed = false;
  const parser = parse({
    ...optionsFor(separator),
    max_record_size: MAX_RECORD_BYTES,
    info: true,
    skip_records_with_error: true,
    on_skip(error) {
      if (codeOf(error) === "CSV_MAX_RECORD_SIZE") throw recordTooLarge();
      unclosed = true;
    },
  });
  const rows = pipeline(Readable.from(linesAfter(path, header.line)), parser, () => undefined);
  let line = header.line + 2;
  for await (const { record, info } of rows as AsyncIterable<{ record: string[]; info: { lines: number } }>) {
    const place = `line ${line}`;
    line = header.line + 2 + info.lines;
    // Joining files repeats the header.
    if (record.every(isBlank) || names.every((name, index) => record[index]?.trim() === name)) continue;
    if (record.slice(names.length).every(isBlank)) {
      const cells = names.map((name, index): [string, string | undefined] => [name, record[index]]);
      yield { place, columns, row: Object.fromEntries(cells.reverse()) };
    } else
      yield { place, problem: "it has more cells than the header. Put quotes round text that holds the separator" };
  }
  if (unclosed) yield { place: `everything from line ${line}`, problem: "a quotation mark there is never closed" };
}

/** Trimming would swallow a tab, and with it an empty cell. */
const optionsFor = (delimiter: string): Options => ({ ...TOLERANT, delimiter, ltrim: delimiter !== "\t" });

async function* linesAfter(path: string, line: number): AsyncGenerator<string> {
  let unwanted = line + 1;
  for await (const piece of streamText(path)) {
    let start = 0;
    for (; unwanted > 0 && start < piece.length; unwanted--) start = piece.indexOf("\n", start) + 1;
    yield piece.slice(start);
  }
}

/** The first line that some separator splits into usable names, or else the likeliest header, for the message. */
async function findHeader<Chosen>(path: string, choose: Chooser<Chosen>): Promise<Header<Chosen> | undefined> {
  let lines: string[] = [];
  for await (const piece of streamText(path)) {
    lines = [...lines, ...piece.slice(0, -1).split("\n", HEADER_WITHIN_LINES)];
    if (lines.length >= HEADER_WITHIN_LINES) break;
  }
  const candidates = lines.flatMap((text, line) =>
    SEPARATORS.map((separator): Header<Chosen> => {
      const [cells = []] = parseAll(text.slice(0, 20_000), { ...optionsFor(separator), skip_records_with_error: true });
      const names = cells.map((cell) => cell.trim());
      return { separator, line, names, columns: choose(names) };
    }),
  );
  const width = ({ names }: Header<Chosen>): number => names.filter(Boolean).length;
  const usable = candidates.filter(({ columns }) => columns);
  // A title such as "Text" looks like the header of a single column.
  const [first] = usable;
  const header = usable.find((each) => width(each) > 1 && each.names.every((name) => name.length < 100)) ?? first;
  return header ?? candidates.find((each) => width(each) > 1) ?? candidates.find((each) => width(each) > 0);
}
