import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { Dataset } from "../../../src/core/dataset/dataset";
import { SPLITS, type Split } from "../../../src/core/dataset/split-record";
import type { Task } from "../../../src/core/task/row";
import { type SelectionOptions, selectTrainingSet } from "../../../src/core/workflows/training-set";
import { append, datasetOf, plainTask, range, sentence, sourcedTask } from "../../support/export-tasks";

const splitsPath = ({ workFolder }: Dataset) => join(workFolder, "splits.jsonl");

async function split(dataset: Dataset, options?: SelectionOptions) {
  const set = await selectTrainingSet(new Dataset(dataset.path), options);
  const placed: (Task & { split: Split })[] = [];
  for (const split of SPLITS) for await (const task of set.tasks(split)) placed.push({ ...task, split });
  const keysOf = (side: Split, key: (task: Task) => unknown) => placed.filter((task) => task.split === side).map(key);
  return {
    ...set,
    sides: Object.fromEntries(placed.map((task) => [task.id, task.split])),
    straddling: (key: (task: Task) => unknown) =>
      keysOf("validation", key).filter((value) => keysOf("train", key).includes(value)),
  };
}

/** Sentences `first` to `first + 4` of one long text, with the middle one hidden. */
const cutAt = (first: number): Task => ({
  question: `${sentence(first)} ${sentence(first + 1)} [MASK] ${sentence(first + 3)} ${sentence(first + 4)}`,
  options: [sentence(first + 2), sentence(-first - 1)],
  answer: "A",
  id: `cut-${first}`,
});

it("holds out whole sources, about a tenth of the tasks", async () => {
  const set = await split(datasetOf(range(0, 200).map((n) => sourcedTask(n, `${n % 20}.md`, `${n % 3}`))));
  expect(set).toMatchObject({ counts: { train: 180, validation: 20 }, splitBy: "source" });
  expect(set.straddling((task) => task.source?.path)).toEqual([]);
});

it("holds out whole sections of a few sources, or of one that is most of the set", async () => {
  const book = range(0, 120).map((n) => sourcedTask(n, "book.md", `${n % 12}`));
  for (const tasks of [book, [...book, ...range(200, 205).map((n) => sourcedTask(n, `${n}.md`))]]) {
    const set = await split(datasetOf(tasks));
    expect(set.splitBy).toBe("section");
    expect(set.counts.validation).toBeGreaterThanOrEqual(10);
    expect(set.straddling(({ source }) => `${source?.path} ${source?.section}`)).toEqual([]);
  }
});

it("keeps passages together whose offsets overlap, across sections", async () => {
  const tasks = range(0, 60).map((n) => {
    const start = 1000 * Math.floor(n / 3) + 200 * (n % 3);
    return { ...sourcedTask(n, ""), source: { path: "book.md", section: `${n}`, start, end: start + 300 } };
  });
  const set = await split(datasetOf(tasks));
  expect(set.counts.validation).toBe(6);
  expect(set.straddling((task) => Math.floor(task.source!.start! / 1000))).toEqual([]);
});

it("finds overlap by its text, in rows with no source and in copies of a file", async () => {
  const cuts = range(0, 90).map((n) => cutAt(100 * Math.floor(n / 3) + 2 * (n % 3)));
  for (const tasks of [cuts, cuts.map((task, n) => ({ ...task, source: { path: `${n}.md` } }))]) {
    const set = await split(datasetOf(tasks), { validationShare: 0.3 });
    expect(set.counts.validation).toBe(27);
    expect(set.straddling((task) => Math.floor(Number(task.id!.slice(4)) / 100))).toEqual([]);
  }
});

it("does not take a shared preamble for overlap", async () => {
  const preamble = `${sentence(-1)} ${sentence(-2)}`;
  const tasks = range(0, 50).map((n) => plainTask(10 * n));
  const set = await split(datasetOf(tasks.map((task) => ({ ...task, question: `${preamble} ${task.question}` }))));
  expect(set.counts).toEqual({ train: 45, validation: 5 });
});

it("sends a new task after the one that it overlaps, and leaves out one that overlaps both sides", async () => {
  const dataset = datasetOf(range(0, 20).map((n) => cutAt(6 * n)));
  const { sides } = await split(dataset);
  const held = range(0, 19).find((n) => sides[`cut-${6 * n}`] !== sides[`cut-${6 * n + 6}`])!;
  append(dataset, [cutAt(6 * held + 3), cutAt(6 * 19 + 2)]);
  const later = await split(dataset);
  expect(later.leftOut).toMatchObject([{ line: 21, kind: "overlap" }]);
  expect(later.sides).toEqual({ ...sides, [`cut-${6 * 19 + 2}`]: sides[`cut-${6 * 19}`] });
});

it("keeps sides when a few sources become many, and holds the new ones out whole", async () => {
  const dataset = datasetOf(range(0, 60).map((n) => sourcedTask(n, `${n % 2}.md`, `${n % 10}`)));
  const { sides } = await split(dataset);
  append(dataset, [
    ...range(60, 80).map((n) => sourcedTask(n, `${n % 2}.md`, `${n % 10}`)),
    ...range(100, 300).map((n) => sourcedTask(n, `new-${n % 20}.md`, `${n % 3}`)),
  ]);
  const later = await split(dataset);
  expect(later.sides).toMatchObject(sides);
  expect(later.counts.validation).toBeGreaterThan(20);
  expect(later.straddling(({ source }) => `${source?.path} ${source?.section}`)).toEqual([]);
  expect(later.straddling(({ id, source }) => (source?.path?.startsWith("new") ? source.path : id))).toEqual([]);
});

it("keeps a source's side after all its tasks were removed, and a task's after an edit", async () => {
  const tasks = range(0, 50).map((n) => sourcedTask(n, `${n % 10}.md`));
  const dataset = datasetOf(tasks);
  const { sides } = await split(dataset);
  const held = tasks.find((task) => sides[task.id!] === "validation")!;
  writeFileSync(dataset.path, "");
  const others = tasks.filter((task) => task.source?.path !== held.source?.path);
  append(dataset, [
    ...others.map((task) => ({ ...task, question: `Edited. ${task.question}` })),
    sourcedTask(99, held.source!.path!),
  ]);
  const later = await split(dataset);
  expect(Object.keys(later.sides).filter((id) => later.sides[id] === "validation")).toEqual(["task-99"]);
});

it("never moves a task, however the dataset grows or is reordered, and whatever share is asked for", async () => {
  const row = fc.record({ number: fc.nat(150), sources: fc.constantFrom(0, 2, 12), section: fc.nat(5) });
  const round = fc.record({
    rows: fc.array(row, { minLength: 1, maxLength: 40, size: "max" }),
    share: fc.constantFrom(undefined, 0, 0.4),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(round, { minLength: 2, maxLength: 4 }), async (rounds) => {
      const dataset = datasetOf([]);
      let known = {};
      for (const { rows, share } of rounds) {
        const fresh = rows.map(({ number, sources, section }) =>
          sources
            ? sourcedTask(number + 1000 * sources, `${number % sources}.md`, `${section}`)
            : plainTask(10 * number),
        );
        const earlier = readFileSync(dataset.path, "utf8").split("\n").filter(Boolean).reverse();
        writeFileSync(dataset.path, "");
        append(dataset, [...fresh, ...earlier]);
        const { sides } = await split(dataset, { validationShare: share });
        expect(sides).toMatchObject(known);
        known = sides;
      }
    }),
    { numRuns: 25 },
  );
});

it("says that a set is too small to split, and splits what is added later", async () => {
  const dataset = datasetOf(range(0, 6).map((n) => sourcedTask(n, "one.md")));
  const small = await split(dataset);
  expect(small.counts).toEqual({ train: 6, validation: 0 });
  expect(small.warnings.join()).toMatch(/too small to split: it has 6 tasks/);
  append(
    dataset,
    range(6, 40).map((n) => sourcedTask(n, "one.md")),
  );
  expect(await split(dataset)).toMatchObject({ counts: { validation: 4 }, splitBy: "passage", sides: small.sides });
});

it("records once when two runs meet, and nothing when nothing is new", async () => {
  const dataset = datasetOf(range(0, 40).map((n) => plainTask(10 * n)));
  const [one, other] = await Promise.all([split(dataset), split(dataset, { validationShare: 0.5 })]);
  expect(one.sides).toEqual(other.sides);
  expect(readFileSync(splitsPath(dataset), "utf8").trim().split("\n")).toHaveLength(1);
});

it("warns when the record of the split cannot be read", async () => {
  const dataset = datasetOf(range(0, 40).map((n) => sourcedTask(n, `${n}.md`)));
  const unreadable = expect.stringMatching(/^Line 1 of .*splits.jsonl cannot be read/);
  expect((await split(dataset)).warnings).not.toContainEqual(unreadable);
  writeFileSync(splitsPath(dataset), readFileSync(splitsPath(dataset)).subarray(0, 100));
  expect((await split(dataset)).warnings).toContainEqual(unreadable);
});
