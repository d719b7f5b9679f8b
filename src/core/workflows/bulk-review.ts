import type { Dataset } from "../dataset/dataset";
import { firstError } from "../quality/check-task";
import type { Draft } from "../task/draft";
import { sourceOf } from "./catalogue";
import { acceptedRow, openDrafts, type Undo } from "./review";

const keep = (dataset: Dataset, drafts: readonly Draft[]): Promise<unknown> =>
  dataset.drafts.setAll(drafts.map((draft) => [draft.id, draft]));
const drop = (dataset: Dataset, drafts: readonly Draft[]): Promise<unknown> =>
  dataset.drafts.setAll(drafts.map(({ id }) => [id, null]));

/** Accepts drafts as they now stand, in one write, on a rule's authority. Those with an error stay. */
export async function acceptAll(dataset: Dataset, ids: ReadonlySet<string>): Promise<{ count: number; undo: Undo }> {
  const drafts = (await openDrafts(dataset)).filter((draft) => ids.has(draft.id) && !draft.replaces);
  const rows = drafts.map((draft) => acceptedRow(dataset, draft, "rule")).filter((row) => !firstError(row));
  await dataset.addLines(rows.map((row) => JSON.stringify(row)));
  const index = await dataset.index();
  const added = drafts.filter(({ id }) => index.ids.has(id));
  await drop(dataset, added);
  return {
    count: added.length,
    async undo() {
      await keep(dataset, added);
      const addedIds = new Set<unknown>(added.map(({ id }) => id));
      await dataset.update(({ id }) => (addedIds.has(id) ? null : undefined));
    },
  };
}

/** Removes a source's tasks and drafts. A later batch may make new ones. */
export async function removeSource(dataset: Dataset, source: string): Promise<Undo> {
  const drafts = (await openDrafts(dataset)).filter((draft) => sourceOf(draft) === source);
  const removed = await dataset.update((task) => (sourceOf(task) === source ? null : undefined));
  await drop(dataset, drafts);
  return async () => {
    await dataset.restore(removed);
    await keep(dataset, drafts);
  };
}

/** Records a source's licence and credit, as the workspace now states them, in the rows that it already has. */
export async function refreshCredit(dataset: Dataset, path: string): Promise<void> {
  const document = dataset.documentPath(path);
  const credit = dataset.rules(document).creditFor(document);
  await dataset.update(({ source }) => (source?.path === path ? { source: { ...source, ...credit } } : undefined));
}
