import type { Dataset } from "../dataset/dataset";
import type { Replacements } from "../dataset/replacements";
import type { Task } from "../task/row";

/** The listed names for one pass over a dataset. A folder's sources share them, so the disk is asked once a folder. */
export class FolderReplacements {
  private readonly ofFolder = new Map<string, Replacements>();

  constructor(private readonly dataset: Dataset) {}

  of({ source }: Pick<Task, "source">): Replacements {
    const path = source?.path ?? "";
    const folder = path.slice(0, Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
    let replacements = this.ofFolder.get(folder);
    if (!replacements) this.ofFolder.set(folder, (replacements = this.dataset.rulesOfSource(path).replacements));
    return replacements;
  }
}
