import type { Dataset } from "../dataset/dataset";
import { readRows } from "../dataset/rows";
import { GooseError } from "../errors";
import { promptHash } from "../hash";
import { firstError } from "../quality/check-task";
import type { Task } from "../task/row";

/** The prompt hash of each task that a model can be asked about, and how many lines cannot. */
export async function surveyRows(dataset: Dataset): Promise<{ hashes: string[]; unsound: number }> {
  const survey = { hashes: [] as string[], unsound: 0 };
  for await (const { task } of readRows(dataset.path)) {
    if (task && !firstError(task)) survey.hashes.push(promptHash(task));
    else survey.unsound++;
  }
  if (survey.hashes.length > 0) return survey;
  throw new GooseError(
    `${dataset.path} has no task without errors. ${survey.unsound > 0 ? "Check it, and mend them." : "Accept some first."}`,
  );
}

export async function* soundTasks(dataset: Dataset): AsyncGenerator<Task> {
  for await (const { task } of readRows(dataset.path)) if (task && !firstError(task)) yield task;
}
