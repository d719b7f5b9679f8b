import { inChunks } from "../chunks";
import { KeyColumn, keyOf } from "../dataset/columns";
import type { Dataset } from "../dataset/dataset";
import { ROWS_PER_WRITE } from "../dataset/lines";
import { Spool } from "../dataset/spool";
import { pacer } from "../pace";
import { firstError } from "../quality/check-task";
import type { Draft } from "../task/draft";
import { matchingDrafts, sourceOf } from "./catalogue";
import { acceptedRow, type Undo } from "./review";

async function keep(dataset: Dataset, drafts: Iterable<Draft>): Promise<void> {
  for await (const chunk of inChunks(drafts, ROWS_PER_WRITE))
    await dataset.drafts.setAll(chunk.map((draft) => [draft.id, draft]));
}

/** `dropped` keeps them for the way back. */
async function drop(dataset: Dataset, drafts: readonly Draft[], dropped: Spool<Draft>): Promise<void> {
  for (const draft of drafts) dropped.push(draft);
  await dataset.drafts.setAll(drafts.map(({ id }) => [id, null]));
}

/** Accepts drafts as they now stand, on a rule's authority. Those with an error stay. */
export async function acceptAll(dataset: Dataset, ids: ReadonlySet<string>): Promise<{ count: number; undo: Undo }> {
  const added = new Spool<Draft>(dataset.cacheFolder);
  const addedIds = new KeyColumn();
  const pause = pacer();
  for await (const chunk of inChunks(ids, ROWS_PER_WRITE)) {
    const before = await dataset.index();
    const drafts: Draft[] = [];
    const lines: string[] = [];
    for await (const [id, draft] of dataset.drafts.entries(chunk.map(keyOf))) {
      const row = acceptedRow(dataset, draft, "rule");
      await pause();
      if (draft.replaces || before.ids.has(id) || firstError(row)) continue;
      drafts.push(draft);
      lines.push(JSON.stringify(row));
    }
    await dataset.addLines(lines);
    const after = await dataset.index();
    const accepted = drafts.filter(({ id }) => after.ids.has(id));
    for (const { id } of accepted) addedIds.push(keyOf(id));
    await drop(dataset, accepted, added);
  }
  return {
    count: added.length,
    async undo() {
      await keep(dataset, added);
      // A row that a person has saved since is theirs, and stays.
      await dataset.update(({ id = "", accepted }) => (accepted?.by === "rule" && addedIds.has(id) ? null : undefined));
    },
  };
}

/** Removes a source's tasks and drafts. A later batch may make new ones. */
export async function removeSource(dataset: Dataset, source: string): Promise<Undo> {
  const drafts = new Spool<Draft>(dataset.cacheFolder);
  const undoRows = await dataset.removeAll((task) => sourceOf(task) === source);
  for await (const chunk of inChunks(matchingDrafts(dataset, { source }), ROWS_PER_WRITE))
    await drop(dataset, chunk, drafts);
  return async () => {
    await undoRows();
    await keep(dataset, drafts);
  };
}

/** Records a source's licence and credit, as the workspace now states them, in the rows that it already has. */
export async function refreshCredit(dataset: Dataset, path: string): Promise<void> {
  const document = dataset.documentPath(path);
  const credit = dataset.rules(document).creditFor(document);
  await dataset.update(({ source }) => (source?.path === path ? { source: { ...source, ...credit } } : undefined));
}
