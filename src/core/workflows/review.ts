import { randomUUID } from "node:crypto";
import { keyOf } from "../dataset/columns";
import type { Dataset } from "../dataset/dataset";
import { contentKey } from "../dataset/dataset-index";
import { type Patch, patchBetween } from "../dataset/row-changes";
import type { RowQuery, Undo } from "../dataset/task-store";
import { GooseError } from "../errors";
import { rowHash } from "../hash";
import { firstError } from "../quality/check-task";
import { currentMeasurements, withMeasurement } from "../quality/difficulty";
import { currentJudgement } from "../quality/rules/judge-objects";
import { type Draft, toTask } from "../task/draft";
import { toDraft } from "../task/reopen";
import type { Task } from "../task/row";
import { OpenDrafts } from "./open-drafts";

// Each step writes the new home of a task before it clears the old one, so a crash in between loses nothing.

export type { Undo };

const CHANGED = "This task has changed in the dataset since it was opened";

/** An accepted task as a draft that will take its row's place. */
export function reopen(task: Task): Draft {
  const draft = toDraft(task, randomUUID());
  if (!draft) throw new GooseError(`This task cannot be shown until it is mended. ${firstError(task)?.message ?? ""}`);
  return { ...draft, replaces: rowHash(task) };
}

/** The same, but going on from an edit of it that was never saved. */
export async function resume(dataset: Dataset, task: Task): Promise<Draft> {
  const [open, row] = [await OpenDrafts.of(dataset), keyOf(rowHash(task))];
  for await (const edit of open.read(open.rows.filter((at) => open.index.facets.replaces.at(at) === row))) return edit;
  return reopen(task);
}

/** A draft that a rule has accepted meanwhile goes on as an edit of its row. Otherwise no list would show it. */
export async function followRow(dataset: Dataset, draft: Draft): Promise<Draft> {
  if (draft.replaces || !(await dataset.has(draft.id))) return draft;
  for await (const row of dataset.tasksFrom(draft.source.path ?? "")) {
    if (row.id === draft.id) return { ...draft, replaces: rowHash(row) };
  }
  return draft;
}

/** Drops an unsaved edit, and leaves its task as it was. */
export async function dropEdit(dataset: Dataset, edit: Draft): Promise<Undo> {
  await dataset.drafts.delete(edit.id);
  return () => dataset.drafts.set(edit.id, edit);
}

/** Only what differs, so that the row keeps the fields that a draft does not have. */
export function patchFor(row: Task, edited: Task): Patch {
  const unedited = toDraft(row, edited.id ?? "");
  return patchBetween(unedited ? toTask(unedited) : row, edited);
}

export async function accept(dataset: Dataset, draft: Draft, by: "person" | "rule"): Promise<Undo> {
  const row = acceptedRow(dataset, draft, by);
  const error = firstError(row);
  if (error) throw new GooseError(`This task cannot be accepted yet. ${error.message}`);
  // A rule may have accepted this draft while a person had it open, up to the last moment. The person's version wins.
  const mayAdd = async (): Promise<boolean> => by === "rule" || !(await dataset.has(draft.id));
  const isAdded = !draft.replaces && (await dataset.add(row, mayAdd));
  const undoRow = isAdded ? () => dataset.remove(draft.id) : await saveOver(dataset, draft, row);
  const wasDraft = !draft.replaces || (await dataset.drafts.has(draft.id));
  await dataset.drafts.delete(draft.id);
  return async () => {
    if (wasDraft) await dataset.drafts.set(draft.id, draft);
    await undoRow();
  };
}

const rowOf = ({ id, replaces }: Draft): RowQuery => ({
  id,
  matches: (row) => (replaces ? rowHash(row) === replaces : row.id === id),
});

async function saveOver(dataset: Dataset, draft: Draft, task: Task): Promise<Undo> {
  const twin = (await dataset.index()).lineOf(contentKey(task));
  // After a crash between the two steps of accepting, the row is the edited one already.
  const { id, matches } = rowOf(draft);
  const query: RowQuery = { id, matches: (row) => matches(row) || rowHash(row) === rowHash(task) };
  const undo = await dataset.changeRow(query, (row) => {
    if (twin && contentKey(row) !== contentKey(task))
      throw new GooseError(`That would repeat the task on line ${twin} of the dataset.`);
    // The row may have been measured or judged meanwhile. That stands, unless this edit voids it.
    const both = currentMeasurements(task).reduce(
      (merged, own) => ({ ...merged, measurements: withMeasurement(merged, own) }),
      {
        ...task,
        measurements: row.measurements,
        judgement: task.judgement ?? row.judgement,
      } as Task,
    );
    return patchFor(row, withoutVoidResults(both));
  });
  if (!undo) throw new GooseError(`${CHANGED}. Open it again, and repeat the edit there.`);
  return undo;
}

/** Drops a draft, or removes a reopened task, and keeps a batch from its passage. */
export async function reject(dataset: Dataset, draft: Draft): Promise<Undo> {
  const { hash, path } = draft.source;
  const hasRow = draft.replaces ?? (await dataset.has(draft.id));
  const undoRow = hasRow ? await dataset.changeRow(rowOf(draft), () => null) : undefined;
  const wasDraft = !draft.replaces || (await dataset.drafts.has(draft.id));
  if (hash && (undoRow ?? !hasRow)) await dataset.outcomes.set(hash, { outcome: "rejected", path });
  await dataset.drafts.delete(draft.id);
  // A rule may have accepted it meanwhile. Each side writes first and looks after, so one of them sees the other.
  if (!hasRow && (await dataset.has(draft.id))) await dataset.remove(draft.id);
  if (hasRow && !undoRow) throw new GooseError(`${CHANGED}, so it was not removed. Open it again.`);
  return async () => {
    await undoRow?.();
    if (wasDraft) await dataset.drafts.set(draft.id, draft);
    if (hash) await dataset.outcomes.delete(hash);
  };
}

/** The row for a draft, under the workspace's rules as they are now. */
export function acceptedRow(dataset: Dataset, draft: Draft, by: "person" | "rule"): Task {
  const { replacements, credit } = dataset.rulesOfSource(draft.source.path);
  const task = replacements.applyToTask(toTask({ ...draft, source: { ...draft.source, ...credit } }));
  return { ...withoutVoidResults(task), accepted: { by, at: new Date().toISOString() } };
}

function withoutVoidResults(task: Task): Task {
  const measurements = currentMeasurements(task);
  return {
    ...task,
    measurements: measurements.length > 0 ? measurements : undefined,
    judgement: currentJudgement(task),
  };
}
