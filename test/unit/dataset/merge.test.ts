import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { Dataset } from "../../../src/core/dataset/dataset";
import { ROWS_PER_WRITE } from "../../../src/core/dataset/lines";
import { mergeDatasets } from "../../../src/core/workflows/merge";
import { opinionDraft, openDrafts } from "../../support/drafts";
import { readJsonLines, temporaryFolder } from "../../support/files";

function datasets(...names: string[]): Dataset[] {
  const folder = temporaryFolder();
  return names.map((name) => new Dataset(join(folder, `${name}.jsonl`)));
}

test("datasets made elsewhere that number their rows alike are both merged, once", async () => {
  const [target, ...inputs] = datasets("all", "physics", "law");
  for (const [at, { path }] of inputs.entries()) {
    const rows = [1, 2].map((id) => ({ id, question: `${at} ${id} [MASK]`, options: ["a", "b"], answer: "A" }));
    writeFileSync(path, rows.map((row) => JSON.stringify(row)).join("\n"));
  }
  expect(await mergeDatasets(inputs, target)).toMatchObject({ tasks: 4, duplicates: 0 });
  expect(await mergeDatasets(inputs, target)).toMatchObject({ tasks: 0, duplicates: 4 });
  const ids = readJsonLines(target.path).map(({ id }) => id);
  expect([ids.slice(0, 2), new Set(ids).size]).toEqual([[1, 2], 4]);
});

test("of two drafts of one passage, the second is merged only if a person has worked on it", async () => {
  const [target, input] = datasets("all", "shard");
  await target.drafts.set("own", opinionDraft({ id: "own" }));
  await input.drafts.set("unread", opinionDraft({ id: "unread", recipe: "balanced" }));
  await input.drafts.set("edited", opinionDraft({ id: "edited", recipe: "balanced", touched: true }));
  expect(await mergeDatasets([input], target)).toMatchObject({ drafts: 1, duplicates: 1 });
  expect(await mergeDatasets([input], target)).toMatchObject({ drafts: 0 });
  expect((await openDrafts(target)).map(({ id }) => id)).toEqual(["own", "edited"]);
});

test("a merge that is cancelled stops between writes, and the next one adds the rest", async () => {
  const [target, input] = datasets("all", "shard");
  const count = ROWS_PER_WRITE + 5;
  const rows = Array.from({ length: count }, (_, n) => ({ question: `${n} [MASK]`, options: ["a", "b"], answer: "A" }));
  writeFileSync(input.path, rows.map((row) => JSON.stringify(row)).join("\n"));
  const cancel = new AbortController();
  const addLines = target.addLines.bind(target);
  vi.spyOn(target, "addLines").mockImplementationOnce((lines) => addLines(lines).finally(() => cancel.abort()));

  await expect(mergeDatasets([input], target, cancel.signal)).rejects.toThrow("aborted");
  expect(await mergeDatasets([input], target)).toMatchObject({ tasks: 5, duplicates: ROWS_PER_WRITE });
});
