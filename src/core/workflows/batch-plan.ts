import type { Dataset } from "../dataset/dataset";
import { cutPassages } from "../documents/passages";
import { readDocumentFile } from "../documents/read-file";
import { skipReason } from "../documents/suitability";
import { GooseError } from "../errors";
import type { Draft } from "../task/draft";
import { openDrafts } from "./review";
import { type AuthoringSettings, maskProblem, passageHash, startDraft } from "./start-draft";

export interface BatchPlan {
  /** Passages for the model, in an order whose every beginning is spread over all the text. */
  waiting: Draft[];
  /** Drafts of these passages from an earlier run. */
  drafted: Draft[];
  passageCount: number;
  /** Passages that an earlier run or a person has dealt with. */
  doneCount: number;
  /** Passages that are not worth a request, or repeat another. */
  skippedCount: number;
  unreadable: { path: string; cause: string }[];
}

/** Reads the documents and works out what is left to do, without asking a model anything. */
export async function planBatch(
  files: readonly string[],
  dataset: Dataset,
  settings: AuthoringSettings & { seed?: number },
): Promise<BatchPlan> {
  const { passageHashes } = await dataset.index();
  const outcomes = await dataset.outcomes.all();
  const drafts = new Map((await openDrafts(dataset)).map((draft) => [draft.source.hash, draft]));
  const plan: BatchPlan = { waiting: [], drafted: [], passageCount: 0, doneCount: 0, skippedCount: 0, unreadable: [] };
  const seen = new Set<string>();

  for (const path of files) {
    try {
      const origin = { ...(await readDocumentFile(path)), path: dataset.sourcePath(path) };
      for (const passage of cutPassages(origin.document)) {
        const hash = passageHash(passage);
        const draft = drafts.get(hash);
        const outcome = outcomes.get(hash)?.outcome;
        plan.passageCount++;
        if (seen.has(hash) || (skipReason(passage) ?? maskProblem(passage.text))) plan.skippedCount++;
        else if (passageHashes.has(hash) || draft || (outcome && outcome !== "failed")) {
          plan.doneCount++;
          if (draft) plan.drafted.push(draft);
        } else plan.waiting.push(startDraft(origin, passage, settings, seedFor(hash, settings.seed)));
        seen.add(hash);
      }
    } catch (error) {
      if (!(error instanceof GooseError)) throw error;
      plan.unreadable.push({ path, cause: error.message });
    }
  }
  return { ...plan, waiting: spread(plan.waiting) };
}

function seedFor(hash: string, runSeed: number | undefined): number | undefined {
  return runSeed === undefined ? undefined : (parseInt(hash.slice(0, 7), 16) + runSeed) % 2 ** 30;
}

/** Steps of the golden ratio round a circle always land in one of the widest gaps left. */
function spread<T>(items: readonly T[]): T[] {
  const turn = (Math.sqrt(5) - 1) / 2;
  const placed = [...items.keys()].sort((a, b) => ((a * turn) % 1) - ((b * turn) % 1));
  const ordered = [...items];
  placed.forEach((step, position) => (ordered[step] = items[position] as T));
  return ordered;
}
