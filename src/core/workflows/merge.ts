import { existsSync } from "node:fs";
import { inChunks } from "../chunks";
import { KeyColumn, keyOf } from "../dataset/columns";
import type { Dataset } from "../dataset/dataset";
import { isPersonal, outcomeFinder } from "../dataset/journal-values";
import { ROWS_PER_WRITE } from "../dataset/lines";
import { patchLine } from "../dataset/row-changes";
import { readRows } from "../dataset/rows";
import { GooseError } from "../errors";
import { contentId } from "../hash";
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

interface Merge {
  target: Dataset;
  summary: MergeSummary;
  signal?: AbortSignal;
}

/** Adds the tasks, drafts and outcomes of other datasets, which are left as they are. Doing it again adds nothing. */
export async function mergeDatasets(
  inputs: readonly Dataset[],
  target: Dataset,
  signal?: AbortSignal,
): Promise<MergeSummary> {
  await target.assertUsable();
  for (const input of inputs) {
    if (!existsSync(input.path) && !existsSync(input.workFolder)) throw new GooseError(`${input.path} does not exist.`);
    await input.index();
  }
  const summary: MergeSummary = { tasks: 0, drafts: 0, duplicates: 0, broken: [] };
  const others = inputs.filter((input) => input.path !== target.path);
  const merge = { target, summary, signal };
  for (const input of others.filter(({ path }) => existsSync(path))) await mergeRows(input, merge);
  for (const input of others) await mergeOutcomes(input, merge);
  for (const input of others) await mergeDrafts(input, merge);
  return summary;
}

/** A shard that was copied from another machine has paths that are right for the target as they stand. */
function rebased(source: Source, input: Dataset, target: Dataset): Source {
  const document = source.path && input.documentPath(source.path);
  return document && existsSync(document) ? { ...source, path: target.sourcePath(document) } : source;
}

async function mergeRows(input: Dataset, { target, summary, signal }: Merge): Promise<void> {
  const index = await target.index();
  const [coveredBefore, idsBefore] = [index.passageHashes.asOfNow(), index.ids.asOfNow()];
  const outcomeOf = await outcomeFinder(target.outcomes);
  for await (const rows of inChunks(readRows(input.path), ROWS_PER_WRITE)) {
    signal?.throwIfAborted();
    const lines: string[] = [];
    for (const { line, bytes, task, problem } of rows) {
      if (!task) {
        summary.broken.push(`${input.path}:${line}: ${problem}`);
        continue;
      }
      // Two runs on one passage give different rows, of which only a person's is wanted twice.
      const hash = task.source?.hash ?? "";
      if ((task.accepted?.by === "rule" && coveredBefore.has(hash)) || outcomeOf(keyOf(hash)) === "rejected") {
        summary.duplicates++;
        continue;
      }
      const source = task.source && rebased(task.source, input, target);
      // Datasets made elsewhere may each number their rows from 1, so such an id does not show a duplicate.
      const isIdTaken = task.version === undefined && task.id !== undefined && idsBefore.has(task.id);
      const patch = {
        ...(source?.path !== task.source?.path && { source }),
        ...(isIdTaken && { id: contentId(task) }),
      };
      lines.push(patchLine(bytes.toString(), patch));
    }
    const added = await target.addLines(lines);
    summary.tasks += added;
    summary.duplicates += lines.length - added;
  }
}

async function mergeOutcomes(input: Dataset, { target, signal }: Merge): Promise<void> {
  const outcomeOf = await outcomeFinder(target.outcomes);
  for await (const entries of inChunks(input.outcomes.entries(), ROWS_PER_WRITE)) {
    signal?.throwIfAborted();
    await target.outcomes.setAll(entries.filter(([hash]) => (outcomeOf(keyOf(hash)) ?? "failed") === "failed"));
  }
}

async function mergeDrafts(input: Dataset, { target, summary, signal }: Merge): Promise<void> {
  const [{ passageHashes, ids }, own] = [await target.index(), await OpenDrafts.of(target)];
  const outcomeOf = await outcomeFinder(target.outcomes);
  const drafted = new KeyColumn().adopt(own.rows.map((row) => own.index.facets.passage.at(row)));
  const isNew = (draft: Draft): boolean => {
    const { id, source } = draft;
    const hash = source.hash ?? id;
    if (own.index.rowOf(keyOf(id)) !== undefined || ids.has(id) || outcomeOf(keyOf(hash)) === "rejected") return false;
    return isPersonal(draft) || !(drafted.has(hash) || passageHashes.has(hash));
  };
  for await (const drafts of inChunks((await OpenDrafts.of(input)).read(), ROWS_PER_WRITE)) {
    signal?.throwIfAborted();
    const fresh = drafts.filter(isNew);
    await target.drafts.setAll(
      fresh.map((draft) => [draft.id, { ...draft, source: rebased(draft.source, input, target) }]),
    );
    summary.drafts += fresh.length;
    summary.duplicates += drafts.length - fresh.length;
  }
}
