import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Dataset } from "../../../src/core/dataset/dataset";
import type { DatasetIndex } from "../../../src/core/dataset/dataset-index";
import { readLines } from "../../../src/core/dataset/lines";
import { parseBytes, readRows } from "../../../src/core/dataset/rows";
import { GooseError } from "../../../src/core/errors";
import { collect } from "../../../src/core/workflows/catalogue";
import { temporaryFolder } from "../../support/files";

const RUNS = { seed: 7, numRuns: process.env.GOLDEN_GOOSE_LONG ? 2000 : 60 };
const AWKWARD = [
  "\n",
  "\r",
  "}\r{",
  "\u2028",
  "\u0085",
  "\ufeff",
  "\0",
  "\ud83d",
  "😀",
  "漢",
  '"',
  "\\",
  "$&",
  "======= ",
];
const text = fc.string({ unit: fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ unit: "binary", maxLength: 3 })) });

const task = fc.record({
  question: text,
  options: fc.array(text, { maxLength: 3 }),
  answer: fc.constant("A"),
  mine: fc.jsonValue({ maxDepth: 2 }),
});
type Piece = { task: { question: string } } | { noise: Buffer };
const piece: fc.Arbitrary<Piece> = fc.oneof(
  fc.record({ task }),
  fc.record({ task }),
  fc.record({
    noise: fc.oneof(
      fc.constantFrom("", "  ", "<<<<<<< HEAD", "[]", "null", '{"question": 1}').map((line) => Buffer.from(line)),
      task.map((row) => Buffer.from(JSON.stringify(row)).subarray(0, -2)),
      fc.uint8Array().map((bytes) => Buffer.from([0x23, ...bytes.filter((byte) => byte !== 0x0a)])),
    ),
  }),
);
const files = fc.record({
  pieces: fc.array(piece, { maxLength: 12 }),
  opening: fc.constantFrom("", "\ufeff"),
  lineEnd: fc.constantFrom("\n", "\r\n"),
  isEnded: fc.boolean(),
});
type File = typeof files extends fc.Arbitrary<infer Value> ? Value : never;

/** Each task's id is the number of its line. */
function write({ pieces, opening, lineEnd, isEnded }: File) {
  const lines = pieces.map((piece, at) =>
    Buffer.concat([
      Buffer.from(at === 0 ? opening : ""),
      "task" in piece ? Buffer.from(JSON.stringify({ ...piece.task, id: `${at + 1}` })) : piece.noise,
      Buffer.from(isEnded || at < pieces.length - 1 ? lineEnd : ""),
    ]),
  );
  const path = join(temporaryFolder(), "tasks.goose.jsonl");
  writeFileSync(path, Buffer.concat(lines));
  const tasks = pieces.flatMap((piece, at) => ("task" in piece ? { ...piece.task, id: `${at + 1}` } : []));
  return { path, lines, tasks: JSON.parse(JSON.stringify(tasks)) as typeof tasks };
}

const summaryOf = ({ facts, columns }: DatasetIndex) => [facts, ...columns.map(({ values }) => [...values])];

test("every task is read as it was written, on its own line, whatever lies around it", async () => {
  const property = fc.asyncProperty(files, async (file) => {
    const { path, lines, tasks } = write(file);
    const rows = await collect(readRows(path));
    expect(rows.flatMap(({ task, line }) => (task ? { task, line } : []))).toEqual(
      tasks.map((task) => ({ task, line: Number(task.id) })),
    );
    expect(rows).toHaveLength(lines.filter((line) => line.toString().trim()).length);
    const dataset = new Dataset(path);
    const brokenLines = rows.filter((row) => row.problem).map((row) => row.line);
    expect(await dataset.index()).toMatchObject({ taskCount: tasks.length, brokenLines });
    expect(await collect(dataset.tasksFrom(""))).toEqual(tasks);
  });
  await fc.assert(property, RUNS);
});

test("changing, removing and adding a task leave every other byte alone", async () => {
  const property = fc.asyncProperty(files, fc.nat(), text, async (file, choice, question) => {
    const { path, lines, tasks } = write(file);
    fc.pre(tasks.length > 0);
    const [dataset, chosen] = [new Dataset(path), tasks[choice % tasks.length]];
    const undo = await dataset.changeRow({ id: chosen.id, matches: ({ id }) => id === chosen.id }, () => ({
      question,
    }));
    expect(await collect(dataset.tasksFrom(""))).toEqual(tasks.map((t) => (t === chosen ? { ...t, question } : t)));
    await undo!();
    expect(readFileSync(path)).toEqual(Buffer.concat(lines));
    await dataset.remove(chosen.id);
    const rest = Buffer.concat(lines.toSpliced(Number(chosen.id) - 1, 1));
    expect(summaryOf(await dataset.index())).toEqual(summaryOf(await new Dataset(path).index()));
    const added = { question: "A new one: [MASK]", options: ["a"], answer: "A" };
    await dataset.add(added);
    expect(readFileSync(path).subarray(0, rest.length)).toEqual(rest);
    expect(await collect(dataset.tasksFrom(""))).toEqual([...tasks.filter((t) => t !== chosen), added]);
  });
  await fc.assert(property, RUNS);
});

test("lines come whole, wherever the reads begin and end", async () => {
  const lengths = fc.array(
    fc.oneof(
      fc.nat(3),
      fc.nat(4).map((n) => 2 ** 20 - 3 + n),
      fc.constant(2 ** 21),
    ),
    { maxLength: 4 },
  );
  const path = join(temporaryFolder(), "lines");
  const property = fc.asyncProperty(lengths, async (sizes) => {
    writeFileSync(path, sizes.map((size) => `${"x".repeat(size)}\n`).join(""));
    expect((await collect(readLines(path))).map((line) => line.length - 1)).toEqual(sizes);
  });
  await fc.assert(property, { ...RUNS, numRuns: 25 });
});

test("any bytes are a task, a named problem or a clear refusal", () => {
  const fields = fc.dictionary(
    fc.constantFrom("id", "version", "source", "pivots", "accepted", "answer"),
    fc.jsonValue(),
  );
  const rows = fields.map((more) => Buffer.from(JSON.stringify({ question: "?", options: [], answer: "A", ...more })));
  const property = fc.property(fc.oneof(fc.uint8Array().map(Buffer.from), rows), (bytes) => {
    let parsed;
    try {
      parsed = parseBytes(bytes as Buffer, "tasks.goose.jsonl");
    } catch (error) {
      return error instanceof GooseError && /UTF-16|newer Golden Goose/.test(error.message);
    }
    return parsed ? parsed.task !== undefined || /^it/.test(parsed.problem) : bytes.toString().trim() === "";
  });
  fc.assert(property, { ...RUNS, numRuns: 20 * RUNS.numRuns });
});
