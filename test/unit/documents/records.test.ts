import { gzipSync } from "node:zlib";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";
import { GooseError } from "../../../src/core/errors";
import { extractFile, prose } from "./project";

const QUESTION = "Why does the café’s gas cool?";
const SOLUTION = `It pushes the piston, and so it does work.\nNo "heat" comes in; its energy must therefore fall.`;
const CELL = `"${SOLUTION.replaceAll('"', '""')}"`;
const table = (separator: string, header = ["question", "solution"]): string =>
  [header, [QUESTION, CELL], [QUESTION, CELL]].map((row) => `${row.join(separator)}\n`).join("");
const lines = (...rows: unknown[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const twice = (row: unknown): string => lines(row, row);
const PAIRS = twice({ problem: QUESTION, answer: "7", solution: SOLUTION });

function parquet(columns: Record<string, string[]>): Uint8Array {
  const columnData = Object.entries(columns).map(([name, data]) => ({ name, data }));
  return new Uint8Array(parquetWriteBuffer({ columnData, rowGroupSize: 1 }));
}
const PARQUET = parquet({ id: ["a", "b"], Question: [QUESTION, QUESTION], Answer: [SOLUTION, SOLUTION] });

test.each<[string, string, string | Uint8Array]>([
  ["commas", "a.csv", table(",")],
  ["semicolons under Excel's hint", "a.CSV", `sep=;\n${table(";")}`],
  ["tabs", "a.tsv", table("\t")],
  ["spaces after commas", "a.csv", table(", ")],
  ["other names and case", "a.csv", table("|", [" Problem Statement", "WORKED_SOLUTION"])],
  ["a title and blank rows", "a.csv", `Text,\n"Set 1, 2024",\n\n${table(",").replace("\n", "\n,\n\n")},\n`],
  ["CRLF and a mark", "a.csv", `\ufeff${table(",").replaceAll("\n", "\r\n")}`],
  ["UTF-16", "a.tsv", Buffer.from(`\ufeff${table("\t")}`, "utf16le")],
  ["Windows-1252", "a.csv", Buffer.from(table(",").replaceAll("’", "\x92"), "latin1")],
  ["JSON Lines", "a.jsonl", PAIRS],
  ["blank lines and no last line end", "a.ndjson", `\n${PAIRS.replace("\n", "\r\n\r\n").trim()}`],
  ["a fence and a comment", "a.jsonl", `\`\`\`json\n# Set 1\n${PAIRS}\`\`\``],
  ["colour codes", "a.csv", table(",").replaceAll("piston", "\x1b[32mpiston\x1b[0m")],
  ["gzip", "a.jsonl.gz", gzipSync(PAIRS)],
  ["lists of solutions", "a.jsonl", twice({ question: QUESTION, solutions: [SOLUTION, "Other."] })],
  [
    "conversations",
    "a.jsonl",
    twice({
      messages: [
        { role: "system", content: "Help." },
        { role: "user", content: QUESTION },
        { role: "assistant", content: SOLUTION },
      ],
    }),
  ],
  ["Parquet", "a.parquet", PARQUET],
])("%s give the same pairs", async (_, name, content) => {
  const { found, warnings } = await extractFile(name, content);
  expect(found.map(({ record, passage, skip }) => [record, passage.context, passage.text, skip])).toEqual([
    [1, QUESTION, SOLUTION, undefined],
    [2, QUESTION, SOLUTION, undefined],
  ]);
  expect(warnings).toEqual([]);
});

test("columns can be named, nested or not", async () => {
  const content = lines({ ask: QUESTION, data: { working: SOLUTION }, text: prose(9) });
  const columns = { question: "ASK", solution: "data.working" };
  expect((await extractFile("a.jsonl", content, { columns })).texts).toEqual([SOLUTION]);
  expect((await extractFile("a.jsonl", PAIRS, { columns: { text: "problem" } })).texts).toEqual([QUESTION, QUESTION]);
});

test("a text column is cut like any document, under its title", async () => {
  const { found } = await extractFile("a.jsonl", lines({ title: "Gases", text: `${prose(70)}\n\n${prose(70)}` }));
  const each = { record: 1, passage: { text: prose(70), context: "Gases" } };
  expect(found).toMatchObject([each, each]);
});

test("a solution in code keeps its layout", async () => {
  const solution = "def total(xs):\n    s = 0\n    for x in xs:\n        s += x\n    return s";
  const { found } = await extractFile("a.jsonl", lines({ prompt: "Add them.", solution }));
  expect(found[0]?.passage).toMatchObject({ text: solution, syntax: "code" });
});

test.each([
  [QUESTION, "42", "Too short"],
  ["Fill in [MASK].", SOLUTION, "contains [MASK]"],
  [prose(300), SOLUTION, "Too long"],
  [`Check this: ${SOLUTION}`, SOLUTION, "contains its solution"],
])("skips pair %#", async (question, solution, reason) => {
  expect((await extractFile("a.jsonl", lines({ question, solution }))).found[0]?.skip).toContain(reason);
});

test.each([
  [
    "a.jsonl",
    `{"question":\n${PAIRS}{"question":"Why?","solution":null}`,
    [2, 3],
    [/line 1 .*not a JSON/, /line 4 .*no solution/],
  ],
  ["a.csv", `${table(",")}Why?,Work, mostly.\nWhy?,"Work\n`, [1, 2], [/line 6 .*more cells/, /line 7 .*never closed/]],
])("a bad record in %s is a warning", async (name, content, records, causes) => {
  const { found, warnings } = await extractFile(name, content);
  expect(found.map(({ record }) => record)).toEqual(records);
  expect(warnings).toEqual(causes.map((cause) => expect.stringMatching(cause)));
});

test("an accent far into a Windows-1252 file is read", async () => {
  const content = `text\n${`${prose(400)}\n`.repeat(30)}Caf\xe9.\n`;
  expect((await extractFile("a.csv", Buffer.from(content, "latin1"))).texts.at(-1)).toBe("Café.");
});

test.each<[string, string | Uint8Array, string]>([
  ["a.csv", "", "is empty"],
  ["a.csv", "question,solution\n\n", "has no records"],
  ["a.csv", "Stock\nsize;weight\n1;2\n", 'The columns are "size", "weight"'],
  ["a.csv", `text\n"${`${"x".repeat(1023)}\n`.repeat(17_000)}`, "larger than the limit"],
  ["a.jsonl", "x".repeat(17 * 1024 * 1024), "larger than the limit"],
  ["a.jsonl", lines({ size: 1 }), 'The columns are "size"'],
  ["a.jsonl", JSON.stringify([{ text: "a" }], null, 2), "not JSON Lines"],
  ["a.jsonl", lines({ text: "" }), "no record that can be read"],
  ["a.jsonl.gz", gzipSync(PAIRS).subarray(0, 40), "corrupt"],
  ["a.goose.jsonl", PAIRS, "is a dataset"],
  ["a.parquet", PARQUET.subarray(0, 90), "corrupt"],
  ["a.parquet", "PARE....PARE", "encrypted"],
  ["a.parquet", parquet({ size: ["1"] }), 'The columns are "size"'],
])("names what is wrong with file %#", async (name, content, cause) => {
  const error = await extractFile(name, content).catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(GooseError);
  expect((error as Error).message).toContain(cause);
});

test("a named column that is not there is an error, and not a reason to guess", async () => {
  await expect(extractFile("a.csv", table(","), { columns: { solution: "proof" } })).rejects.toThrow(
    'no column "proof"',
  );
});
