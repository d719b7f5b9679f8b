import type { Dataset } from "../dataset/dataset";
import { GooseError } from "../errors";
import { checkTask } from "../quality/check-task";
import { type Draft, toTask } from "../task/draft";
import { isError } from "../task/finding";

// Each step writes the new home of a task before it clears the old one, so a crash in between loses nothing.

export async function accept(dataset: Dataset, draft: Draft, by: "person" | "rule"): Promise<void> {
  const task = toTask(draft);
  const error = checkTask(task).find(isError);
  if (error) throw new GooseError(`This task cannot be accepted yet. ${error.message}`);
  await dataset.add({ ...task, accepted: { by, at: new Date().toISOString() } });
  await dataset.drafts.delete(draft.id);
}

export async function undoAccept(dataset: Dataset, draft: Draft): Promise<void> {
  await dataset.drafts.set(draft.id, draft);
  await dataset.remove(draft.id);
}

/** Drops a draft, and remembers not to make another from its passage in a batch. */
export async function reject(dataset: Dataset, draft: Draft): Promise<void> {
  const { hash, path } = draft.source;
  if (hash) await dataset.outcomes.set(hash, { outcome: "rejected", path });
  await dataset.drafts.delete(draft.id);
}

export async function undoReject(dataset: Dataset, draft: Draft): Promise<void> {
  await dataset.drafts.set(draft.id, draft);
  if (draft.source.hash) await dataset.outcomes.delete(draft.source.hash);
}

/** Drafts that await a decision, oldest first. */
export async function openDrafts(dataset: Dataset): Promise<Draft[]> {
  const [drafts, { ids }] = await Promise.all([dataset.drafts.all(), dataset.index()]);
  return [...drafts.values()].filter((draft) => !ids.has(draft.id));
}
