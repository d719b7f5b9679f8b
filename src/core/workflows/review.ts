import { randomUUID } from "node:crypto";
import type { Dataset } from "../dataset/dataset";
import { type Patch, patchBetween } from "../dataset/row-changes";
import type { Credit } from "../dataset/workspace-rules";
import { GooseError } from "../errors";
import { contentHash } from "../hash";
import { firstError } from "../quality/check-task";
import { currentMeasurements } from "../quality/difficulty";
import { currentJudgement } from "../quality/rules/judge-objects";
import { type Draft, toTask } from "../task/draft";
import { toDraft } from "../task/reopen";
import type { Task } from "../task/row";

// Each step writes the new home of a task before it clears the old one, so a crash in between loses nothing.

export async function accept(dataset: Dataset, draft: Draft, by: "person" | "rule"): Promise<void> {
  const task = rowFor(dataset, draft);
  const error = firstError(task);
  if (error) throw new GooseError(`This task cannot be accepted yet. ${error.message}`);
  const accepted = { by, at: new Date().toISOString() };
  if (draft.replaces) await saveOver(dataset, draft, task, accepted);
  else await dataset.add({ ...task, accepted });
  await dataset.drafts.delete(draft.id);
}

/** Accepts many drafts in one write, on a rule's authority. Those with an error stay. Returns those accepted. */
export async function acceptAll(dataset: Dataset, drafts: readonly Draft[]): Promise<Draft[]> {
  const accepted = { by: "rule", at: new Date().toISOString() };
  const rows = drafts.filter((draft) => !draft.replaces).map((draft) => rowFor(dataset, draft));
  await dataset.addLines(rows.filter((row) => !firstError(row)).map((row) => JSON.stringify({ ...row, accepted })));
  const { ids } = await dataset.index();
  const added = drafts.filter((draft) => !draft.replaces && ids.has(draft.id));
  await dataset.drafts.setAll(added.map(({ id }) => [id, null]));
  return added;
}

export async function undoAcceptAll(dataset: Dataset, drafts: readonly Draft[]): Promise<void> {
  await dataset.drafts.setAll(drafts.map((draft) => [draft.id, draft]));
  const ids = new Set<unknown>(drafts.map(({ id }) => id));
  await dataset.update(({ id }) => (ids.has(id) ? null : undefined));
}

/** Removes a source's tasks and drafts, and returns the way back. A later batch may make new ones. */
export async function removeSource(dataset: Dataset, source: string): Promise<() => Promise<void>> {
  const isFrom = (entry: Pick<Task, "source">): boolean => (entry.source?.path ?? "") === source;
  const drafts = (await openDrafts(dataset)).filter(isFrom);
  const removed = await dataset.update((task) => (isFrom(task) ? null : undefined));
  await dataset.drafts.setAll(drafts.map(({ id }) => [id, null]));
  return async () => {
    await dataset.addLines(removed);
    await dataset.drafts.setAll(drafts.map((draft) => [draft.id, draft]));
  };
}

/** Records a source's licence and credit, as the workspace now states them, in the rows that it already has. */
export async function refreshCredit(dataset: Dataset, path: string): Promise<void> {
  const credit = creditOf(dataset, path);
  await dataset.update(({ source }) => (source?.path === path ? { source: { ...source, ...credit } } : undefined));
}

export function creditOf(dataset: Dataset, sourcePath: string): Credit {
  const document = dataset.documentPath(sourcePath);
  return dataset.rules(document).creditFor(document);
}

/** Under the workspace's rules as they are now, and without results that an edit has voided. */
function rowFor(dataset: Dataset, draft: Draft): Task {
  const { path } = draft.source;
  const source = { ...draft.source, ...(path && creditOf(dataset, path)) };
  const task = dataset.rules().replacements.applyToTask(toTask({ ...draft, source }));
  const measurements = currentMeasurements(task);
  return {
    ...task,
    measurements: measurements.length > 0 ? measurements : undefined,
    judgement: currentJudgement(task),
  };
}

/** An accepted task as a draft that will take its row's place. */
export function reopen(task: Task): Draft {
  const draft = toDraft(task, randomUUID());
  if (!draft) throw new GooseError(`This task cannot be shown until it is mended. ${firstError(task)?.message ?? ""}`);
  return { ...draft, replaces: contentHash(task) };
}

/** Writes only what differs, so that the row keeps the fields that a draft does not have. */
export function patchFor(row: Task, edited: Task): Patch {
  const unedited = toDraft(row, edited.id ?? "");
  return patchBetween(unedited ? toTask(unedited) : row, edited);
}

async function saveOver(dataset: Dataset, draft: Draft, task: Task, accepted: Task["accepted"]): Promise<void> {
  const { lineOfContent } = await dataset.index();
  if (!lineOfContent.has(draft.replaces ?? "")) return dataset.add({ ...task, accepted });
  const twin = contentHash(task) !== draft.replaces && lineOfContent.get(contentHash(task));
  if (twin) throw new GooseError(`That would repeat the task on line ${twin} of the dataset.`);
  await dataset.update((row) => (isRowOf(draft, row) ? { ...patchFor(row, task), accepted } : undefined));
}

const isRowOf = (draft: Draft, row: Task): boolean =>
  (row.id ?? draft.id) === draft.id && contentHash(row) === draft.replaces;

/** The draft as it stands again. A reopened task's row goes back to `original`, the draft as it was opened. */
export async function undoAccept(dataset: Dataset, draft: Draft, original: Draft = draft): Promise<void> {
  await dataset.drafts.set(draft.id, draft);
  if (!draft.replaces) return void (await dataset.remove(draft.id));
  const saved = { ...draft, replaces: contentHash(toTask(draft)) };
  await dataset.update((row) => (isRowOf(saved, row) ? patchFor(row, toTask(original)) : undefined));
}

/** Drops a draft, or removes a reopened task, and keeps a batch from its passage. Returns the lines removed. */
export async function reject(dataset: Dataset, draft: Draft): Promise<string[]> {
  const { hash, path } = draft.source;
  if (hash) await dataset.outcomes.set(hash, { outcome: "rejected", path });
  const removed = draft.replaces ? await dataset.update((row) => (isRowOf(draft, row) ? null : undefined)) : [];
  await dataset.drafts.delete(draft.id);
  return removed;
}

export async function undoReject(dataset: Dataset, draft: Draft, removed: readonly string[] = []): Promise<void> {
  await (removed.length > 0 ? dataset.addLines(removed) : dataset.drafts.set(draft.id, draft));
  if (draft.source.hash) await dataset.outcomes.delete(draft.source.hash);
}

/** Drafts that await a decision, oldest first. */
export async function openDrafts(dataset: Dataset): Promise<Draft[]> {
  const [drafts, { ids }] = await Promise.all([dataset.drafts.all(), dataset.index()]);
  return [...drafts.values()].filter((draft) => draft.replaces ?? !ids.has(draft.id));
}
