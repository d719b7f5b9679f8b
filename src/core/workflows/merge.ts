import { existsSync } from "node:fs";
import type { Dataset } from "../dataset/dataset";
import { explainFileError } from "../dataset/file-errors";
import { readLines } from "../dataset/lines";
import { patchLine } from "../dataset/row-changes";
import { parseBytes } from "../dataset/rows";
import { GooseError } from "../errors";
import type { Source } from "../task/row";
import { openDrafts } from "./review";

const ROWS_AT_A_TIME = 2000;

export interface MergeSummary {
  tasks: number;
  drafts: number;
  duplicates: number;
  /** Lines that are not tasks. They stay in their own files. */
  broken: string[];
}

/** Adds the tasks, drafts and outcomes of other datasets, which are left as they are. Doing it again adds nothing. */
export async function mergeDatasets(inputs: readonly Dataset[], target: Dataset): Promise<MergeSummary> {
  await target.assertUsable();
  for (const input of inputs) {
    if (!existsSync(input.path) && !existsSync(input.workFolder)) throw new GooseError(`${input.path} does not exist.`);
    await input.index();
  }
  const summary: MergeSummary = { tasks: 0, drafts: 0, duplicates: 0, broken: [] };
  const others = inputs.filter((input) => input.path !== target.path);
  for (const input of others.filter(({ path }) => existsSync(path))) await mergeRows(input, target, summary);
  for (const input of others) {
    const known = await target.outcomes.all();
    const outcomes = [...(await input.outcomes.all())];
    await target.outcomes.setAll(outcomes.filter(([hash]) => (known.get(hash)?.outcome ?? "failed") === "failed"));
  }
  for (const input of others) await mergeDrafts(input, target, summary);
  return summary;
}

/** A shard that was copied from another machine has paths that are right for the target as they stand. */
function rebased(source: Source, input: Dataset, target: Dataset): Source {
  const document = source.path && input.documentPath(source.path);
  return document && existsSync(document) ? { ...source, path: target.sourcePath(document) } : source;
}

async function mergeRows(input: Dataset, target: Dataset, summary: MergeSummary): Promise<void> {
  const coveredBefore = new Set((await target.index()).passageHashes);
  const outcomes = await target.outcomes.all();
  let lines: string[] = [];
  const flush = async (): Promise<void> => {
    const added = await target.addLines(lines);
    summary.tasks += added;
    summary.duplicates += lines.length - added;
    lines = [];
  };
  let number = 0;
  try {
    for await (const bytes of readLines(input.path)) {
      const { task, problem } = parseBytes(bytes, input.path) ?? {};
      number++;
      if (problem) summary.broken.push(`${input.path}:${number}: ${problem}`);
      if (!task) continue;
      // Two runs on one passage give different rows, of which only a person's is wanted twice.
      const hash = task.source?.hash ?? "";
      if ((task.accepted?.by === "rule" && coveredBefore.has(hash)) || outcomes.get(hash)?.outcome === "rejected")
        summary.duplicates++;
      else
        lines.push(
          task.source?.path
            ? patchLine(bytes.toString(), { source: rebased(task.source, input, target) })
            : bytes.toString(),
        );
      if (lines.length >= ROWS_AT_A_TIME) await flush();
    }
  } catch (error) {
    throw explainFileError(error, input.path);
  }
  await flush();
}

async function mergeDrafts(input: Dataset, target: Dataset, summary: MergeSummary): Promise<void> {
  const [{ passageHashes, ids }, own, outcomes] = await Promise.all([
    target.index(),
    openDrafts(target),
    target.outcomes.all(),
  ]);
  const taken = new Set(own.flatMap(({ id, source }) => [id, source.hash ?? id]));
  const drafts = await openDrafts(input);
  const fresh = drafts.filter(({ id, source: { hash = id } }) => {
    return (
      !taken.has(id) &&
      !ids.has(id) &&
      !taken.has(hash) &&
      !passageHashes.has(hash) &&
      outcomes.get(hash)?.outcome !== "rejected"
    );
  });
  await target.drafts.setAll(
    fresh.map((draft) => [draft.id, { ...draft, source: rebased(draft.source, input, target) }]),
  );
  summary.drafts += fresh.length;
  summary.duplicates += drafts.length - fresh.length;
}
