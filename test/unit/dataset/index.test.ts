import { appendFileSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import * as z from "zod";
import { KeyColumn } from "../../../src/core/dataset/columns";
import { Dataset } from "../../../src/core/dataset/dataset";
import { DatasetIndex } from "../../../src/core/dataset/dataset-index";
import { Journal } from "../../../src/core/dataset/journal";
import { Spool } from "../../../src/core/dataset/spool";
import { collect } from "../../../src/core/workflows/catalogue";
import { WaitingPassages } from "../../../src/core/workflows/waiting-passages";
import { opinionDraft } from "../../support/drafts";
import { readJsonLines, temporaryFolder } from "../../support/files";

let path: string;
beforeEach(() => void (path = join(temporaryFolder(), "tasks.goose.jsonl")));

const taskNamed = (id: string) => ({
  id,
  question: `${id} ${"é".repeat(5000)} [MASK]`,
  options: ["a", "b"],
  answer: "A",
  source: { path: id.endsWith("0") ? "tens.md" : "others.md" },
});
const lineOf = (id: string) => `${JSON.stringify(taskNamed(id))}\n`;

describe("the saved index", () => {
  const IDS = Array.from({ length: 150 }, (_, n) => `task-${100 + n}`);
  const DATE = 1_700_000_000;
  let first: Dataset;
  beforeEach(async () => {
    writeFileSync(path, IDS.map(lineOf).join(""));
    utimesSync(path, DATE, DATE);
    await (first = new Dataset(path)).index();
  });

  function countLinesRead() {
    const spy = vi.spyOn(DatasetIndex.prototype, "add");
    onTestFinished(() => spy.mockRestore());
    return () => spy.mock.calls.length;
  }

  test("spares a new process all but the lines that have been accepted since", async () => {
    await first.add(taskNamed("task-300"));
    const linesRead = countLinesRead();
    const second = new Dataset(path);
    expect([(await second.index()).taskCount, linesRead()]).toEqual([151, 1]);
    expect((await collect(second.tasksFrom("tens.md"))).map(({ id }) => id)).toEqual([
      ...IDS.filter((id) => id.endsWith("0")),
      "task-300",
    ]);
    await expect(second.add({ ...taskNamed("task-107"), id: "twin" })).rejects.toThrow("already on line 8");
  });

  test("is carried through a rewrite", async () => {
    const linesRead = countLinesRead();
    await first.remove("task-100");
    await first.update(({ id }) => (id === "task-102" ? { id: "renamed" } : undefined));
    const second = new Dataset(path);
    const { ids, taskCount } = await second.index();
    expect([ids.has("task-100"), ids.has("renamed"), taskCount, linesRead()]).toEqual([false, true, 149, 1]);
    expect((await collect(second.tasksFrom("tens.md"), 1))[0].id).toBe("task-110");
  });

  const edited = () => readFileSync(path, "utf8").replaceAll("task-105", "task-905");
  test.each<[string, () => unknown]>([
    ["an edit that keeps the size and the date", () => (writeFileSync(path, edited()), utimesSync(path, DATE, DATE))],
    ["an edit and a new last line", () => writeFileSync(path, edited() + lineOf("task-400"))],
    ["a new file in its place", () => (writeFileSync(`${path}~`, edited()), renameSync(`${path}~`, path))],
    [
      "an edit between two accepted tasks",
      async () => {
        await new Dataset(path).add(taskNamed("task-400"));
        writeFileSync(path, edited());
        await new Dataset(path).add(taskNamed("task-401"));
      },
    ],
  ])("is not trusted after %s", async (_, change) => {
    await change();
    for (const dataset of [new Dataset(path), first]) {
      const { ids, taskCount } = await dataset.index();
      expect([ids.has("task-105"), ids.has("task-905"), taskCount]).toEqual([false, true, readJsonLines(path).length]);
    }
  });

  test.each<[string, (file: string) => void]>([
    ["deleted", (file) => rmSync(file)],
    ["empty", (file) => writeFileSync(file, "")],
    ["cut short", (file) => writeFileSync(file, readFileSync(file).subarray(0, -100))],
    ["overwritten in part", (file) => writeFileSync(file, readFileSync(file).fill(0, 1500, 2500))],
  ])("is rebuilt when it is %s", async (_, damage) => {
    const file = join(first.cacheFolder, "dataset.index");
    const { size } = statSync(file);
    damage(file);
    const { ids } = await new Dataset(path).index();
    expect([IDS.every((id) => ids.has(id)), statSync(file).size]).toEqual([true, size]);
  });

  test("follows another program's appends, even to a line that was half written", async () => {
    appendFileSync(path, lineOf("task-400").slice(0, 30));
    expect(await first.index()).toMatchObject({ taskCount: 150, brokenLines: [151] });
    appendFileSync(path, lineOf("task-400").slice(30));
    expect(await first.index()).toMatchObject({ taskCount: 151, brokenLines: [] });
  });
});

test("tasks that are added together are each answered for, and twins among them are refused", async () => {
  const dataset = new Dataset(path);
  const tasks = [taskNamed("a"), taskNamed("a"), { ...taskNamed("a"), id: "twin" }, taskNamed("b")];
  const answers = await Promise.allSettled([
    ...tasks.map((task) => dataset.add(task)),
    dataset.add(taskNamed("c"), async () => false),
  ]);
  expect(answers.map((answer) => (answer.status === "fulfilled" ? answer.value : answer.reason.message))).toEqual([
    true,
    true,
    expect.stringContaining("already on line 1"),
    true,
    false,
  ]);
  expect(readJsonLines(path).map(({ id }) => id)).toEqual(["a", "b"]);
});

test("a journal behaves as a map, through compaction, for its writer and for a later reader", async () => {
  const entry = fc.tuple(fc.nat(40).map(String), fc.option(fc.nat(), { freq: 3 }));
  const writes = fc.array(fc.array(entry, { maxLength: 300, size: "max" }), { maxLength: 10, size: "max" });
  let run = 0;
  const property = fc.asyncProperty(writes, async (groups) => {
    const file = `${path}.${run++}`;
    const [journal, model] = [new Journal(file, z.string()), new Map<string, string>()];
    for (const group of groups) {
      const entries = group.map(([key, n]) => [key, n === null ? null : `${n}`.padEnd(3000)] as const);
      await journal.setAll(entries);
      for (const [key, value] of entries) void (value === null ? model.delete(key) : model.set(key, value));
      expect(new Map(await collect(journal.entries()))).toEqual(model);
    }
    const later = new Journal(file, z.string());
    expect([await later.all(), await later.get("7"), (await later.index()).size]).toEqual([
      model,
      model.get("7"),
      model.size,
    ]);
  });
  await fc.assert(property, { seed: 7, numRuns: 10 });
});

test("a column finds the last row with a key, before and after it has a table", () => {
  const keys = fc.array(
    fc.oneof(
      fc.nat(30),
      fc.nat(30).map((n) => n * 2 ** 40),
    ),
    { maxLength: 200, size: "max" },
  );
  const property = fc.property(keys, (all) => {
    const column = new KeyColumn();
    all.forEach((key, row) => {
      expect(column.rowOf(key)).toBe(key === 0 ? -1 : all.slice(0, row).lastIndexOf(key));
      column.push(key);
    });
  });
  fc.assert(property, { seed: 7 });
});

test("a spool gives back what has gone to disk and what has not", () => {
  const spool = new Spool<string>(temporaryFolder());
  const items = Array.from({ length: 250 }, (_, n) => `${n} \ud83d ${"漢😀".repeat(1500)}`);
  for (const item of items) spool.push(item);
  expect([...spool].every((item, at) => item === items[at]) && spool.length).toBe(250);
});

test("every waiting passage has one turn, the failed ones last, and any beginning is spread out", () => {
  const draft = { ...opinionDraft(), passage: "", pivots: [] };
  const property = fc.property(fc.nat(600), fc.nat(5), (fresh, failed) => {
    const waiting = new WaitingPassages(temporaryFolder());
    for (let seed = 0; seed < failed + fresh; seed++) waiting.add({ ...draft, seed }, 1, seed < failed);
    const order = Array.from({ length: waiting.length }, (_, turn) => waiting.at(turn)!.seed);
    expect([new Set(order).size, order.slice(fresh).every((seed) => seed < failed)]).toEqual([failed + fresh, true]);
    if (fresh < 100) return;
    expect(new Set(order.slice(0, 12).map((seed) => Math.floor((4 * (seed - failed)) / fresh))).size).toBe(4);
  });
  fc.assert(property, { seed: 7, numRuns: 60 });
});
