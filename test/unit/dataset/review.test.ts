import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { Dataset } from "../../../src/core/dataset/dataset";
import { Replacements } from "../../../src/core/dataset/replacements";
import { BlindTally } from "../../../src/core/task/blind-rules";
import { optionsOf, toTask } from "../../../src/core/task/draft";
import { applyEdit } from "../../../src/core/task/edits";
import { mapDraftText } from "../../../src/core/task/map-text";
import { taskSchema } from "../../../src/core/task/row";
import { collect, countBySource, matchingDrafts } from "../../../src/core/workflows/catalogue";
import { acceptAll, removeSource } from "../../../src/core/workflows/bulk-review";
import { accept, reject, reopen, resume } from "../../../src/core/workflows/review";
import { measured, numberedTask, opinionDraft, openDrafts } from "../../support/drafts";
import { readJsonLines, temporaryFolder } from "../../support/files";

let dataset: Dataset;
beforeEach(() => {
  dataset = new Dataset(join(temporaryFolder(), "tasks.goose.jsonl"));
});
const rows = () => readJsonLines(dataset.path);
const tally = new BlindTally();

test("a reopened task has its pivots, spares and letters", () => {
  const draft = opinionDraft({ context: "A lease." });
  expect(reopen(toTask(draft))).toMatchObject({ ...JSON.parse(JSON.stringify(draft)), replaces: expect.any(String) });
  const byHand = {
    ...toTask(draft),
    options: toTask(draft).options.map((option, n) => (option.includes("suing") ? `Edited ${n}` : option)),
  };
  expect(optionsOf(reopen(byHand))).toEqual(byHand.options);
});

test("saving an edit keeps the row's place and unknown fields, voids its measurement, and can be undone", async () => {
  const row = { ...measured(numberedTask(1), { right: 16 }), mine: { deep: [1] } };
  for (const task of [row, numberedTask(2)]) await dataset.add(task);
  const original = reopen(rows()[0]);
  const edited = applyEdit(original, { kind: "setContext", text: "New context" }, tally);
  const undo = await accept(dataset, edited, "person");
  expect(rows()).toMatchObject([
    { id: "task-1", context: "New context", mine: row.mine, accepted: { by: "person" } },
    { id: "task-2" },
  ]);
  expect(rows()[0].measurements).toBeUndefined();
  await undo();
  expect(rows()[0]).toEqual(JSON.parse(JSON.stringify(row)));
});

test("a plain row is edited and removed by its content", async () => {
  const line = '{"question": "So [MASK].", "options": ["yes", "no"], "answer": "A", "source": "web"}\n';
  writeFileSync(dataset.path, line);
  const draft = reopen(taskSchema.parse(rows()[0]));
  await (
    await reject(dataset, draft)
  )();
  expect(readFileSync(dataset.path, "utf8")).toBe(line);
  await accept(dataset, applyEdit(draft, { kind: "setOption", option: 1, text: "never" }, tally), "person");
  expect(rows()).toEqual([{ ...JSON.parse(line), options: ["yes", "never"], accepted: expect.anything() }]);
});

test("drafts are filtered, accepted in bulk as by a rule, and removed by source; each can be undone", async () => {
  const drafts = [
    opinionDraft({ context: "Clean", source: { path: "b.md", start: 9 } }),
    opinionDraft({ context: "Write to j@firm.law", source: { path: "b.md", start: 1 } }),
    opinionDraft({ context: "Broken [MASK]", source: { path: "a.md" } }),
  ];
  await dataset.drafts.setAll(drafts.map((draft) => [draft.id, draft]));
  const matching = async (filter: object) =>
    (await collect(matchingDrafts(dataset, filter))).map((draft) => draft.context[0]).join("");
  expect(
    await Promise.all(
      [{}, { finding: "none" }, { finding: "any" }, { finding: "secret" }, { search: "CLEAN tenant" }].map(matching),
    ),
  ).toEqual(["BWC", "C", "BW", "W", "C"]);

  const ids = new Set(drafts.map(({ id }) => id));
  await (await acceptAll(dataset, ids)).undo();
  expect([rows().length, (await openDrafts(dataset)).length]).toEqual([0, 3]);
  await acceptAll(dataset, ids);
  expect(rows().map((row) => row.accepted!.by)).toEqual(["rule", "rule"]);

  const counts = [
    { source: "a.md", drafts: 1, tasks: 0 },
    { source: "b.md", drafts: 0, tasks: 2 },
  ];
  const undo = await removeSource(dataset, "b.md");
  expect(await countBySource(dataset, {})).toEqual(counts.slice(0, 1));
  await undo();
  expect(await countBySource(dataset, {})).toEqual(counts);
});

test.each([
  ["O’Neil and O'NEIL's", "X and X's"],
  ["Anne, Annette and Joanne", "Y, Annette and Joanne"],
  ["Anne Bell met Anne", "Z met Y"],
  ["这是张三的案子", "这是某人的案子"],
  ["**Anne** Bell and **Anne** **Bell**", "**Z** and **Z**"],
  ["a $& b", "a $1 b"],
])("replacements in %j", (text, expected) => {
  expect(new Replacements({ "O'Neil": "X", Anne: "Y", "Anne Bell": "Z", 张三: "某人", "$&": "$1" }).apply(text)).toBe(
    expected,
  );
});

test("replacing in a draft keeps the span and pivots on their words", () => {
  const { apply } = new Replacements({ landlord: "owner of the land", strict: "exact", tenant: "T" });
  const draft = opinionDraft();
  const task = toTask(mapDraftText(draft, apply));
  expect(task).toMatchObject({
    question: apply(toTask(draft).question),
    options: optionsOf(draft).map(apply),
    verbatim: false,
  });
});

test("a person's edit or rejection outranks a rule that accepted the draft meanwhile", async () => {
  const draft = opinionDraft();
  const edited = applyEdit(draft, { kind: "setPhrase", pivot: 0, phrase: 0, text: "mended" }, tally);
  await Promise.all([accept(dataset, draft, "rule"), accept(dataset, edited, "person")]);
  expect(rows().map((row) => [row.pivots![0].wrong[0], row.accepted!.by])).toEqual([["mended", "person"]]);
  await reject(dataset, draft);
  expect(rows()).toEqual([]);
});

test("of two twins, only the one that was opened is removed, and Undo brings it back", async () => {
  const twins = ["no", "never"].map((wrong) => ({ question: "So [MASK].", options: ["yes", wrong], answer: "A" }));
  writeFileSync(dataset.path, twins.map((row) => JSON.stringify(row)).join("\n"));
  const undo = await reject(dataset, reopen(twins[1]));
  expect(rows()).toEqual([twins[0]]);
  await undo();
  await (
    await removeSource(dataset, "")
  )();
  expect(rows()).toEqual(twins);
});

test("undoing the removal of a task brings its unsaved edit back too", async () => {
  await dataset.add(numberedTask(1));
  const edit = applyEdit(reopen(rows()[0]), { kind: "setContext", text: "Mine" }, tally);
  await dataset.drafts.set(edit.id, edit);
  const undo = await reject(dataset, await resume(dataset, rows()[0]));
  expect([rows(), await openDrafts(dataset)]).toEqual([[], []]);
  await undo();
  expect([rows(), await openDrafts(dataset)]).toMatchObject([[{ context: "Case 1" }], [{ context: "Mine" }]]);
});

test("Undo does not double a task that has come back meanwhile", async () => {
  const [first, second] = [numberedTask(1), numberedTask(2)];
  for (const task of [first, second]) await dataset.add(task);
  const undo = await removeSource(dataset, "opinion.txt");
  await dataset.add({ ...numberedTask(3), id: first.id });
  await undo();
  await undo();
  expect(rows().map(({ id, context }) => [id, context])).toEqual([
    ["task-1", "Case 3"],
    ["task-2", "Case 2"],
  ]);
});

test("undoing Accept All spares a task that a person has edited since", async () => {
  const drafts = ["Edited", "Unread"].map((context) => opinionDraft({ context }));
  await dataset.drafts.setAll(drafts.map((draft) => [draft.id, draft]));
  const { undo } = await acceptAll(dataset, new Set(drafts.map(({ id }) => id)));
  await accept(dataset, applyEdit(reopen(rows()[0]), { kind: "setContext", text: "Mine" }, tally), "person");
  await undo();
  expect([rows(), await openDrafts(dataset)]).toMatchObject([[{ context: "Mine" }], [{ context: "Unread" }]]);
});

test("an edit that reached the dataset just before a crash can be accepted again", async () => {
  await dataset.add(numberedTask(1));
  const edited = applyEdit(reopen(rows()[0]), { kind: "setContext", text: "Mine" }, tally);
  await accept(dataset, edited, "person");
  await dataset.drafts.set(edited.id, edited);
  await accept(dataset, edited, "person");
  expect([rows(), await openDrafts(dataset)]).toMatchObject([[{ context: "Mine" }], []]);
});

test("saving keeps a measurement made since opening, and refuses a row whose options have changed", async () => {
  const task = numberedTask(1);
  await dataset.add(task);
  const edited = applyEdit(reopen(task), { kind: "dismiss", rule: "secret" }, tally);
  await dataset.drafts.set(edited.id, edited);
  await dataset.update(() => ({ measurements: measured(task, { right: 3, wrong: 13 }).measurements }));
  await accept(dataset, await resume(dataset, task), "person");
  expect(rows()).toMatchObject([{ dismissed: ["secret"], measurements: [{ right: 3 }] }]);

  await dataset.update(({ options }) => ({ options: options.toReversed() }));
  await expect(accept(dataset, edited, "person")).rejects.toThrow("has changed in the dataset");
  await expect(reject(dataset, edited)).rejects.toThrow("was not removed");
  expect([rows().length, (await dataset.outcomes.all()).size]).toEqual([1, 0]);
});

test.each([
  "Smith \\& Jones",
  'M\\"uller',
  'M{\\"u}ller',
  "Mu\u0308ller",
  "Jean–Luc",
  "Acme\\ Corp",
  "acme\\_corp",
  "Acme%20Corp",
  "AcmeCorp",
])("a listed name is known as %s", (spelling) => {
  const replacements = new Replacements({ "Smith & Jones": "X", Müller: "X", "Jean-Luc": "X", "Acme Corp": "X" });
  expect(replacements.apply(`{${spelling}}`)).toBe("{X}");
});

test("rules beside the documents apply at acceptance, to macros too, and keep two clients' files apart", async () => {
  const folder = join(dirname(dataset.path), "clients");
  mkdirSync(folder);
  const rules = { replacements: { Acme: "Client", Beta: "Client" }, sources: { "Beta.md": { licence: "private" } } };
  writeFileSync(join(folder, "golden-goose.json"), JSON.stringify(rules));
  const files = ["Acme.md", "Beta.md"].map((name) => join(folder, name));
  for (const file of files) writeFileSync(file, "");
  const paths = files.map((file) => dataset.sourcePath(file));
  expect(paths.map((path) => dataset.documentPath(path))).toEqual(files);

  await accept(
    dataset,
    opinionDraft({ context: "Beta v. Acme", macros: { "\\client": "Acme" }, source: { path: paths[1] } }),
    "person",
  );
  expect(rows()[0].source!.licence).toBe("private");
  expect(readFileSync(dataset.path, "utf8")).not.toMatch(/Acme|Beta/);
});
