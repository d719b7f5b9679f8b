import { mkdirSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { EXPORT_FORMATS, exportRow } from "../../../src/core/dataset/export/formats";
import { JsonBytes } from "../../../src/core/dataset/export/json-bytes";
import { footprintOf } from "../../../src/core/dataset/footprint";
import { SPLITS } from "../../../src/core/dataset/split-record";
import { collect } from "../../../src/core/workflows/catalogue";
import { selectTrainingSet } from "../../../src/core/workflows/training-set";
import { datasetOf, exportedTo, mixedTasks, plainTask, sentence } from "../../support/export-tasks";
import { temporaryFolder } from "../../support/files";

it("writes the bytes that JSON.stringify would, whatever the text", () => {
  const unit = fc.constantFrom(...'abc !#[]"\\\n\t\0\x1f\x7f\x80¢Üé水\u2028🪿');
  const text = fc.string({ unit, maxLength: 200, size: "max" });
  const json = new JsonBytes();
  fc.assert(
    fc.property(fc.record({ text, list: fc.array(fc.record({ text, number: fc.nat() })) }), (row) => {
      expect(json.lineOf(row).toString()).toBe(`${JSON.stringify(row)}\n`);
    }),
    { numRuns: 300 },
  );
});

it.each(EXPORT_FORMATS)("gives %s the rows that a job gets, also those larger than a buffer", async (format) => {
  const trap = '"extra_info":{"split":"train","index":0';
  const large = [9000, 9010].map((n) => ({ ...plainTask(n), question: `${n} ${trap} ${"水 ".repeat(600_000)}[MASK]` }));
  const dataset = datasetOf([...mixedTasks(60), ...large, plainTask(9020), { ...plainTask(9030), id: trap }]);
  const folder = await exportedTo(dataset, format);
  const set = await selectTrainingSet(dataset);
  expect(set.counts.validation).toBeGreaterThan(1);
  for (const split of SPLITS) {
    const rows = (await collect(set.tasks(split))).map((task, index) => exportRow(format, task, { split, index }));
    const lines = rows.map((row) => `${JSON.stringify(row)}\n`).join("");
    expect(readFileSync(join(folder, `${split}.jsonl`), "utf8") === lines).toBe(true);
  }
});

it.each(EXPORT_FORMATS)("replaces half an emoji wherever %s has one", (format) => {
  const half = "\ud83e";
  const task = { id: half, question: half, options: [half], answer: "A", source: { licence: half, credit: half } };
  const line = JSON.stringify(exportRow(format, task, { split: "train", index: 0 }));
  expect([line.includes("\ufffd"), line.includes("\\ud83e")]).toEqual([true, false]);
});

it("clears what a killed export left, but not what a running one has, and leaves no folder when it fails", async () => {
  const folder = temporaryFolder();
  for (const name of ["killed", "running"]) mkdirSync(join(folder, `.golden-goose-export-${name}`));
  utimesSync(join(folder, ".golden-goose-export-killed"), 0, 0);
  await exportedTo(datasetOf([plainTask(0)]), "trl", folder);
  await expect(exportedTo(datasetOf([]), "trl", join(folder, "new"))).rejects.toThrow("no tasks");
  expect(readdirSync(folder).filter((name) => !/\.\w+$/.test(name))).toEqual([".golden-goose-export-running"]);
});

it.each([
  [". ", true],
  ['?" ', true],
  [".)\n\n  ", true],
  ["\n", true],
  ["。", true],
  [".", false],
  [", ", false],
  [".)) ", false],
])("takes %j for the end of a sentence: %s", (gap, isEnd) => {
  const footprint = (question: string) => footprintOf({ question, options: [], answer: "" }, "id");
  const later = `${sentence(1)} ${sentence(2)}`;
  expect(footprint(`First${gap}${later}`).possibleOpenings.includes(footprint(later).opening)).toBe(isEnd);
});

it("keeps the keys that splits.jsonl records", () => {
  const task = { question: "水 [MASK]\n z", options: ["x y"], answer: "A", source: { path: "a.md", section: "1" } };
  const { task: id, passage, source, section } = footprintOf(task, "id");
  expect([id, passage, source, section]).toEqual([
    778675348298135, 1511980482174148, 855450463186041, 3167639299668231,
  ]);
});
