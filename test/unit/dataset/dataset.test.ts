import { chmodSync, mkdirSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { Dataset } from "../../../src/core/dataset/dataset";
import { inUseError } from "../../../src/core/dataset/file-errors";
import { IndexedFile } from "../../../src/core/dataset/indexed-file";
import { readRows } from "../../../src/core/dataset/rows";
import { accept, reject } from "../../../src/core/workflows/review";
import { numberedTask, opinionDraft, openDrafts } from "../../support/drafts";
import { readJsonLines, temporaryFolder } from "../../support/files";

let folder: string;
let path: string;
let dataset: Dataset;
beforeEach(() => {
  folder = temporaryFolder();
  path = join(folder, "tasks.goose.jsonl");
  dataset = new Dataset(path);
});

const line = (number: number) => JSON.stringify(numberedTask(number));
const ids = () => readJsonLines(path).map((task) => task.id);

async function rowsIn(file: string) {
  const rows = [];
  for await (const row of readRows(file)) rows.push(row);
  return rows;
}

describe("adding", () => {
  test("CJK text and emoji are written as themselves", async () => {
    await dataset.add({ question: "快速排序 [MASK] 😀", options: ["是", "否"], answer: "A" });
    expect(readFileSync(path, "utf8")).toBe('{"question":"快速排序 [MASK] 😀","options":["是","否"],"answer":"A"}\n');
  });

  test("a torn last line is kept, and does not swallow the next task", async () => {
    writeFileSync(path, `${line(1)}\n${line(2).slice(0, 50)}`);
    await dataset.add(numberedTask(3));
    expect(readFileSync(path, "utf8")).toBe(`${line(1)}\n${line(2).slice(0, 50)}\n${line(3)}\n`);
    expect(await dataset.index()).toMatchObject({ taskCount: 2, brokenLines: [2] });
  });

  test("a retry adds nothing, and the same task under another id is refused", async () => {
    await dataset.add(numberedTask(1));
    await dataset.add(numberedTask(1));
    await expect(dataset.add({ ...numberedTask(1), id: "twin" })).rejects.toThrow("already on line 1");
    expect(ids()).toEqual(["task-1"]);
  });

  test.each<[string, () => void, string]>([
    ["read-only", () => (writeFileSync(path, `${line(1)}\n`), chmodSync(path, 0o444)), "is read-only"],
    ["from a newer version", () => writeFileSync(path, '{"version": 2, "prompt": "?"}\n'), "format version 2"],
    ["UTF-16", () => writeFileSync(path, `\ufeff${line(1)}\n`, "utf16le"), "saved as UTF-16"],
  ])("a dataset that is %s is left untouched", async (_, prepare, cause) => {
    prepare();
    const before = readFileSync(path);
    await expect(dataset.add(numberedTask(2))).rejects.toThrow(cause);
    await expect(dataset.remove("task-1")).rejects.toThrow(cause);
    expect(readFileSync(path)).toEqual(before);
  });

  test("a folder, or a document named by mistake, is refused", async () => {
    mkdirSync(path);
    await expect(dataset.add(numberedTask(1))).rejects.toThrow("is a folder");
    writeFileSync(join(folder, "book.md"), "# My book\n");
    await expect(new Dataset(join(folder, "book.md")).add(numberedTask(1))).rejects.toThrow(
      "something other than tasks",
    );
    await expect(new Dataset(join(folder, "book.md")).addLines([line(1)])).rejects.toThrow("other than tasks");
  });
});

test("removing keeps every other byte: broken lines, unknown fields, line ends", async () => {
  const before = `\ufeff{"question":"[MASK]","options":["a","b"],"answer":"A", "mine":1e400,"note":"task-1"}\r\nnot json\n\n`;
  writeFileSync(path, `${before}${line(1)}\n${line(2)}`);
  expect([await dataset.remove("task-1"), await dataset.remove("task-1")]).toEqual([true, false]);
  expect(readFileSync(path, "utf8")).toBe(before + line(2));
});

test("a dataset behind a link stays behind it", async () => {
  writeFileSync(join(folder, "real.jsonl"), `${line(1)}\n${line(2)}\n`);
  symlinkSync("real.jsonl", path);
  await dataset.remove("task-1");
  expect([readlinkSync(path), ids()]).toEqual(["real.jsonl", ["task-2"]]);
});

test.each([
  ['[{"question": "[MASK]"},', "JSON array"],
  ["<<<<<<< HEAD", "conflict marker"],
  ['{"a": 1}\r{"a": 2}', "carriage returns"],
  ['{"question": "[MASK]", "options": ["a", "b"], "answer": 1}', "capital letter"],
])("the line %j is named for what it is", async (text, cause) => {
  writeFileSync(path, text);
  expect(await rowsIn(path)).toMatchObject([{ problem: expect.stringContaining(cause) }]);
});

test("rows made elsewhere are read, and other lines are named with their cause", async () => {
  const foreign = '{"question":"[MASK]","options":["a","b"],"answer":"A","id":7,"source":"web","domain":"stem"}';
  writeFileSync(
    path,
    Buffer.concat([
      Buffer.from(`${foreign}\n\n[1]\n{"question":"?","answer":"A"}\n`),
      Buffer.from('"caf\xe9"', "latin1"),
    ]),
  );
  expect(await rowsIn(path)).toMatchObject([
    { line: 1, task: { id: "7", answer: "A" } },
    { line: 3, problem: expect.stringContaining("not a JSON object") },
    { line: 4, problem: expect.stringContaining('"options"') },
    { line: 5, problem: expect.stringContaining("not UTF-8") },
  ]);
});

test("a source keeps the fields that are sound when others are null or text", async () => {
  const source = { path: "a.md", licence: "CC0", page: null, line: "3" };
  writeFileSync(path, JSON.stringify({ ...numberedTask(1), source }));
  expect((await rowsIn(path))[0].task!.source).toEqual({ path: "a.md", licence: "CC0" });
});

describe("drafts", () => {
  const waiting = () => openDrafts(new Dataset(path));

  test("accepting and undoing move a task between the journal and the dataset", async () => {
    const draft = opinionDraft();
    await dataset.drafts.set(draft.id, draft);
    const undo = await accept(dataset, draft, "person");
    expect([ids(), await waiting()]).toEqual([[draft.id], []]);
    await undo();
    expect([ids(), await waiting()]).toEqual([[], [draft]]);
  });

  test("a rejection is remembered by passage, until it is undone", async () => {
    const draft = opinionDraft();
    const undo = await reject(dataset, draft);
    expect((await dataset.outcomes.all()).get(draft.source.hash!)).toMatchObject({ outcome: "rejected" });
    await undo();
    expect([(await dataset.outcomes.all()).size, await waiting()]).toEqual([0, [draft]]);
  });

  test("a draft that cannot be accepted stays a draft", async () => {
    const draft = opinionDraft({ context: "See [MASK]." });
    await dataset.drafts.set(draft.id, draft);
    await expect(accept(dataset, draft, "person")).rejects.toThrow("has [MASK] 2 times");
    expect([ids(), await waiting()]).toEqual([[], [draft]]);
  });

  test("a long journal is compacted, and keeps even what it cannot read", async () => {
    const draft = opinionDraft();
    const journal = join(dataset.workFolder, "drafts.jsonl");
    await dataset.drafts.set(draft.id, draft);
    writeFileSync(journal, `${readFileSync(journal, "utf8").repeat(600)}{"torn`);
    await dataset.drafts.set(draft.id, { ...draft, context: "Latest" });
    expect(readFileSync(journal, "utf8").split("\n")).toHaveLength(4);
    expect(readFileSync(journal, "utf8")).toContain('\n{"torn\n');
    expect(await waiting()).toMatchObject([{ context: "Latest" }]);
  });

  test("a compaction that fails stops no write, and is tried again once the journal has doubled", async () => {
    const rewrite = vi.spyOn(IndexedFile.prototype, "rewrite").mockRejectedValueOnce(inUseError(path));
    onTestFinished(() => rewrite.mockRestore());
    const outdated = Array(600).fill(["passage", { outcome: "failed" }]);
    await dataset.outcomes.setAll(outdated);
    await dataset.outcomes.set("other", { outcome: "skipped" });
    await dataset.outcomes.setAll(outdated);
    expect([rewrite.mock.calls.length, (await dataset.outcomes.index()).lineCount]).toEqual([1, 1201]);
    await dataset.outcomes.set("passage", { outcome: "rejected" });
    expect(await dataset.outcomes.index()).toMatchObject({ lineCount: 3, size: 2 });
  });

  test("a journal in another encoding is neither taken for empty nor misread", async () => {
    const journal = join(dataset.workFolder, "drafts.jsonl");
    await dataset.drafts.set("draft", opinionDraft({ context: "Café" }));
    const text = readFileSync(journal, "utf8");
    writeFileSync(journal, `\ufeff${text}`, "utf16le");
    await expect(waiting()).rejects.toThrow("drafts.jsonl is saved as UTF-16");
    writeFileSync(journal, text, "latin1");
    expect(await dataset.drafts.index()).toMatchObject({ size: 0, brokenLines: [1] });
  });
});
