import { GooseError } from "../../errors";
import { pacer } from "../../pace";
import { checkFile, explainFailure } from "../files";
import type { RecordKind } from "../formats";
import type { NamedColumns, RawRecord } from "./columns";
import { documentOf, type RecordDocument } from "./record-document";

type Reader = (path: string, named: NamedColumns) => AsyncGenerator<RawRecord>;

const READERS: Record<RecordKind, () => Promise<Reader>> = {
  "json-lines": async () => (await import("./json-lines")).readJsonLines,
  csv: async () => (await import("./csv")).readCsv,
  parquet: async () => (await import("./parquet")).readParquet,
};
const MOST_WARNINGS = 20;

interface Options {
  columns?: NamedColumns;
  onWarning?: (text: string) => void;
  signal?: AbortSignal;
}

/** Streams a file's records, numbered from 1. A bad one keeps its number, and is a warning. */
export async function* readRecords(
  path: string,
  kind: RecordKind,
  { columns = {}, onWarning, signal }: Options,
): AsyncGenerator<RecordDocument & { record: number }> {
  const pause = pacer(signal);
  let record = 0;
  let bad = 0;
  try {
    await checkFile(path);
    for await (const raw of (await READERS[kind]())(path, columns)) {
      await pause();
      record++;
      const read = "problem" in raw ? raw.problem : attempt(() => documentOf(raw.row, raw.columns));
      if (typeof read !== "string") yield { ...read, record };
      else if (++bad <= MOST_WARNINGS) onWarning?.(`${path}: ${raw.place} is left out: ${read}.`);
    }
  } catch (error) {
    throw explainFailure(path, error, signal);
  }
  if (bad > MOST_WARNINGS) onWarning?.(`${path}: ${bad} of ${record} records are left out in all.`);
  if (record === 0) throw new GooseError(`${path} is empty: it has no records. Choose a file with text in it.`);
  if (bad === record) throw new GooseError(`${path} has no record that can be read. Check its columns.`);
}

function attempt(read: () => RecordDocument | string): RecordDocument | string {
  try {
    return read();
  } catch (error) {
    if (error instanceof GooseError) return error.message.replace(/\.$/, "");
    throw error;
  }
}
