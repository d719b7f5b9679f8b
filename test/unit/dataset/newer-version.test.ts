import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Dataset } from "../../../src/core/dataset/dataset";
import { acceptAll, removeSource } from "../../../src/core/workflows/bulk-review";
import { accept, reject } from "../../../src/core/workflows/review";
import { cli } from "../../support/cli";
import { opinionDraft, openDrafts } from "../../support/drafts";
import { temporaryFolder } from "../../support/files";
import { startModelServer } from "../../support/model-server";
import { casebook } from "../../support/samples";
import { setUpSend } from "../../support/sending";

const REFUSAL = "holds format version 2, from a newer Golden Goose";
const JOURNALS = ["drafts", "passages", "rollouts", "judgements", "splits", "receipts", "not-yet-invented"];

const contentsOf = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true }).map((entry) => [
    entry.name,
    entry.isFile() && readFileSync(join(entry.parentPath, entry.name), "latin1"),
  ]);

test.each(["tasks.goose.jsonl", ...JOURNALS.map((name) => `tasks.goose.work/${name}.jsonl`)])(
  "a newer version in %s is refused by every command, and no byte changes",
  async (name) => {
    const { folder, dataset, ray, args: send } = await setUpSend();
    const server = await startModelServer({ reply: () => "Never asked." });
    onTestFinished(() => server.close());
    const elsewhere = temporaryFolder();
    const [book, other] = [join(elsewhere, "book.md"), join(elsewhere, "other.jsonl")];
    writeFileSync(book, casebook(1));
    writeFileSync(other, readFileSync(dataset));
    mkdirSync(join(folder, "tasks.goose.work"));
    appendFileSync(join(folder, name), '\n{"shape": "unknown", "version": 2}\n');
    const before = contentsOf(folder);

    for (const args of [
      ["generate", book, "--dataset", dataset, "--server", server.url, "--accept"],
      ["generate", book, "--dataset", dataset, "--estimate"],
      ["merge", other, "--dataset", dataset],
      ["merge", dataset, "--dataset", other],
      ["check", dataset],
      ["judge", dataset, "--server", server.url],
      ["measure", dataset, "--server", server.url],
      ["report", dataset],
      ["export", dataset, "--format", "trl", "--out", join(elsewhere, "out")],
      [...send, "--yes"],
      ["runs", dataset],
    ]) {
      const { code, err } = await cli(args);
      expect([args[0], code, err]).toEqual([args[0], 1, expect.stringContaining(`${join(folder, name)} ${REFUSAL}`)]);
    }
    const draft = opinionDraft();
    for (const act of [
      openDrafts,
      (store: Dataset) => store.drafts.set(draft.id, draft),
      (store: Dataset) => accept(store, draft, "person"),
      (store: Dataset) => reject(store, draft),
      (store: Dataset) => acceptAll(store, new Set([draft.id])),
      (store: Dataset) => removeSource(store, "opinion.txt"),
    ])
      await expect(act(new Dataset(dataset))).rejects.toThrow(REFUSAL);
    expect([contentsOf(folder), server.requests, ray.jobs.size]).toEqual([before, [], 0]);
  },
);
