import type { Dataset } from "../dataset/dataset";
import type { ChatModel } from "../models/chat";
import { rewriting } from "../models/wrappers";
import type { Task } from "../task/row";

/** A model that never sees a name on the workspace's list, even in a task that was stored before it was listed. */
export function guarded(model: ChatModel, dataset: Dataset, { source }: Pick<Task, "source">): ChatModel {
  const { replacements } = dataset.rulesOfSource(source?.path);
  return replacements.isEmpty ? model : rewriting(model, replacements.apply);
}
