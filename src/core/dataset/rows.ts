import { codeOf, GooseError, messageOf } from "../errors";
import { sourceSchema, type Task, taskSchema } from "../task/row";
import { decodeLine } from "./decode-line";
import { explainFileError } from "./file-errors";
import { workFolderOf } from "./folders";
import { readLines } from "./lines";
import { assertKnownFormat, assertKnownVersion } from "./newer-format";

/** A line of a dataset: a task, or why it is not one. */
export type Parsed = { task: Task; problem?: undefined } | { task?: undefined; problem: string };
export type Row = Parsed & { line: number };

/** Every line that is not blank, counted from 1. */
export async function* readRows(path: string): AsyncGenerator<Row & { bytes: Buffer }> {
  let line = 0;
  try {
    await assertKnownFormat(workFolderOf(path));
    for await (const bytes of readLines(path)) {
      line++;
      const parsed = parseBytes(bytes, path);
      if (parsed) yield { line, bytes, ...parsed };
    }
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw explainFileError(error, path);
    throw new GooseError(`${path} does not exist. Check the path, or accept a task first: drafts are kept outside it.`);
  }
}

/** Undefined for a blank line. Throws where the whole file is beyond this program. */
export function parseBytes(bytes: Buffer, path: string): Parsed | undefined {
  const text = decodeLine(bytes, path);
  return text === undefined ? { problem: "it is not UTF-8. Save the file with that encoding" } : parseLine(text, path);
}

export function parseLine(text: string, path: string): Parsed | undefined {
  // Trimming also takes off a byte-order mark.
  const json = text.trim();
  if (!json) return undefined;
  if (/^([<=>|])\1{6}(?: |$)/.test(json))
    return { problem: "it is a conflict marker from a merge. Delete the line; the tasks on both sides are read" };
  if (/^\[\s*(?:\{|$)/.test(json))
    return {
      problem:
        "it opens a JSON array. A dataset is JSON Lines: one task on each line, with no brackets or commas between",
    };
  if (json.includes("\r") && /\}\s*\r\s*\{/.test(json))
    return { problem: "its rows end in carriage returns alone. Save the file with LF or CRLF line ends" };
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    return { problem: `it is not one whole JSON object (${messageOf(error)})` };
  }
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    return { problem: "it is not a JSON object. A dataset has one task on each line" };
  }
  assertKnownVersion(value, path);
  const parsed = taskSchema.safeParse(value);
  if (parsed.success) return { task: withSource(parsed.data, value) };
  const [issue] = parsed.error.issues;
  if (issue?.path[0] === "answer")
    return { problem: 'its "answer" must be the capital letter of an option, in quotes' };
  return { problem: `its "${issue?.path.join(".")}" is wrong (${issue?.message})` };
}

/** Table tools write null for an absent field, which must not cost a row its path, hash and licence. */
function withSource(task: Task, written: object): Task {
  if (task.source || !("source" in written) || !(written.source instanceof Object) || Array.isArray(written.source))
    return task;
  const fields = Object.entries(written.source).filter(
    (field) => sourceSchema.safeParse(Object.fromEntries([field])).success,
  );
  return { ...task, source: sourceSchema.parse(Object.fromEntries(fields)) };
}
