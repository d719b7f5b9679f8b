import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { Dataset } from "../../../src/core/dataset/dataset";
import { Replacements } from "../../../src/core/dataset/replacements";
import { BlindTally } from "../../../src/core/task/blind-rules";
import { optionsOf, toTask } from "../../../src/core/task/draft";
import { applyEdit } from "../../../src/core/task/edits";
import { mapDraftText } from "../../../src/core/task/map-text";
import { taskSchema } from "../../../src/core/task/row";
import { collect, countBySource, matchingDrafts } from "../../../src/core/workflows/catalogue";
import {
  accept,
  acceptAll,
  openDrafts,
  reject,
  removeSource,
  reopen,
  undoAccept,
  undoAcceptAll,
  undoReject,
} from "../../../src/core/workflows/review";
import { measured, numberedTask, opinionDraft } from "../../support/drafts";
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
  await accept(dataset, edited, "person");
  expect(rows()).toMatchObject([
    { id: "task-1", context: "New context", mine: row.mine, accepted: { by: "person" } },
    { id: "task-2" },
  ]);
  expect(rows()[0].measurements).toBeUndefined();
  await undoAccept(dataset, edited, original);
  expect(rows()[0]).toMatchObject(JSON.parse(JSON.stringify(row)));
});

test("a plain row is edited and removed by its content", async () => {
  const line = '{"question": "So [MASK].", "options": ["yes", "no"], "answer": "A", "source": "web"}\n';
  writeFileSync(dataset.path, line);
  const draft = reopen(taskSchema.parse(rows()[0]));
  await undoReject(dataset, draft, await reject(dataset, draft));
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

  await undoAcceptAll(dataset, await acceptAll(dataset, drafts));
  expect([rows().length, (await openDrafts(dataset)).length]).toEqual([0, 3]);
  await acceptAll(dataset, drafts);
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
