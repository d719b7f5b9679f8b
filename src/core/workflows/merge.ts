import { existsSync } from "node:fs";
import { inChunks } from "../chunks";
import { KeyColumn, keyOf } from "../dataset/columns";
import { type Dataset, ROWS_PER_WRITE } from "../dataset/dataset";
import { explainFileError } from "../dataset/file-errors";
import { readLines } from "../dataset/lines";
import { patchLine } from "../dataset/row-changes";
import { parseBytes } from "../dataset/rows";
import { outcomeFinder } from "../dataset/journal-values";
import { GooseError } from "../errors";
import type { Draft } from "../task/draft";
import type { Source } from "../task/row";
import { OpenDrafts } from "./open-drafts";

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
  for (const input of others) await mergeOutcomes(input, target);
  for (const input of others) await mergeDrafts(input, target, summary);
  return summary;
}

/** A shard that was copied from another machine has paths that are right for the target as they stand. */
function rebased(source: Source, input: Dataset, target: Dataset): Source {
  const document = source.path && input.documentPath(source.path);
  return document && existsSync(document) ? { ...source, path: target.sourcePath(document) } : source;
}

async function mergeRows(input: Dataset, target: Dataset, summary: MergeSummary): Promise<void> {
  const coveredBefore = new KeyColumn().adopt((await target.index()).passageHashes.values);
  const outcomeOf = await outcomeFinder(target.outcomes);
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
      if ((task.accepted?.by === "rule" && coveredBefore.has(hash)) || outcomeOf(keyOf(hash)) === "rejected")
        summary.duplicates++;
      else
        lines.push(
          task.source?.path
            ? patchLine(bytes.toString(), { source: rebased(task.source, input, target) })
            : bytes.toString(),
        );
      if (lines.length >= ROWS_PER_WRITE) await flush();
    }
  } catch (error) {
    throw explainFileError(error, input.path);
  }
  await flush();
}

async function mergeOutcomes(input: Dataset, target: Dataset): Promise<void> {
  const outcomeOf = await outcomeFinder(target.outcomes);
  for await (const entries of inChunks(input.outcomes.entries(), ROWS_PER_WRITE))
    await target.outcomes.setAll(entries.filter(([hash]) => (outcomeOf(keyOf(hash)) ?? "failed") === "failed"));
}

async function mergeDrafts(input: Dataset, target: Dataset, summary: MergeSummary): Promise<void> {
  const [{ passageHashes, ids }, own] = [await target.index(), await OpenDrafts.of(target)];
  const outcomeOf = await outcomeFinder(target.outcomes);
  const drafted = new KeyColumn().adopt(own.rows.map((row) => own.index.facets.passage.at(row)));
  const isNew = ({ id, source: { hash = id } }: Draft): boolean =>
    own.index.rowOf(keyOf(id)) === undefined &&
    !ids.has(id) &&
    !drafted.has(hash) &&
    !passageHashes.has(hash) &&
    outcomeOf(keyOf(hash)) !== "rejected";
  for await (const drafts of inChunks((await OpenDrafts.of(input)).read(), ROWS_PER_WRITE)) {
    const fresh = drafts.filter(isNew);
    await target.drafts.setAll(
      fresh.map((draft) => [draft.id, { ...draft, source: rebased(draft.source, input, target) }]),
    );
    summary.drafts += fresh.length;
    summary.duplicates += drafts.length - fresh.length;
  }
}
