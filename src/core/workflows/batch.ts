import { ProposalError } from "../authoring/ask";
import { type Dataset, DuplicateError } from "../dataset/dataset";
import { type ChatModel, ModelError } from "../models/chat";
import { checkTask } from "../quality/check-task";
import { BY_HAND, type Draft, recompose, toTask } from "../task/draft";
import { isError } from "../task/finding";
import type { BatchPlan } from "./batch-plan";
import { propose } from "./propose";
import { accept, openDrafts } from "./review";
import type { AuthoringSettings } from "./start-draft";

export interface BatchOptions extends AuthoringSettings {
  model: ChatModel;
  /** Append drafts that have no error finding. */
  accept: boolean;
  /** The most tasks and drafts that the dataset should have in all. */
  limit?: number;
  concurrency: number;
  signal?: AbortSignal;
  onResult?: (result: PassageResult) => void;
  onWait?: (reason: string) => void;
}

export interface PassageResult {
  draft: Draft;
  outcome: "accepted" | "drafted" | "no reasoning" | "failed";
  cause?: string;
}

export interface BatchSummary {
  counts: Record<PassageResult["outcome"], number>;
  /** Drafts from an earlier run that this one accepted. */
  acceptedLate: number;
  notTried: number;
  /** Why the run ended early, unless it reached its limit. */
  stoppedBy?: unknown;
}

/** Makes a task of each waiting passage, and saves each result as it arrives. */
export async function runBatch(
  plan: Pick<BatchPlan, "waiting" | "drafted">,
  dataset: Dataset,
  options: BatchOptions,
): Promise<BatchSummary> {
  const counts = { accepted: 0, drafted: 0, "no reasoning": 0, failed: 0 };
  const acceptedLate = options.accept ? await acceptEarlierDrafts(plan.drafted, dataset) : 0;
  const drafts = await openDrafts(dataset);
  let room = (options.limit ?? Infinity) - (await dataset.index()).taskCount - drafts.length;
  // Drafts are balanced too, since most of them will become tasks.
  const tally = await dataset.tally(drafts);

  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, ...(options.signal ? [options.signal] : [])]);

  async function make(bare: Draft): Promise<PassageResult> {
    const { hash = "", path } = bare.source;
    try {
      const proposed = await propose({ ...options, seed: bare.seed, signal }, bare, options);
      if (!proposed) {
        await dataset.outcomes.set(hash, { outcome: "skipped", reason: "The model found no reasoning.", path });
        return { draft: bare, outcome: "no reasoning" };
      }
      const draft = recompose(proposed, tally);
      tally.add(toTask(draft));
      const error = checkTask(toTask(draft)).find(isError);
      const accepted = options.accept && !error;
      await (accepted ? accept(dataset, draft, "rule") : dataset.drafts.set(draft.id, draft));
      await dataset.outcomes.delete(hash);
      return { draft, outcome: accepted ? "accepted" : "drafted", cause: error?.message };
    } catch (error) {
      if (!concernsOnePassage(error)) throw error;
      await dataset.outcomes.set(hash, { outcome: "failed", reason: error.message, path });
      return { draft: bare, outcome: "failed", cause: error.message };
    }
  }

  let next = 0;
  async function work(): Promise<void> {
    for (let bare; room > 0 && !signal.aborted && (bare = plan.waiting[next++]);) {
      room--;
      const result = await make(bare);
      if (result.outcome === "failed" || result.outcome === "no reasoning") room++;
      counts[result.outcome]++;
      options.onResult?.(result);
    }
  }
  await Promise.all(Array.from({ length: options.concurrency }, () => work().catch((error) => stop.abort(error))));

  const tried = Object.values(counts).reduce((sum, count) => sum + count);
  return { counts, acceptedLate, notTried: plan.waiting.length - tried, stoppedBy: signal.reason };
}

function concernsOnePassage(error: unknown): error is Error {
  if (error instanceof ModelError) return error.fault === "context";
  return error instanceof ProposalError || error instanceof DuplicateError;
}

async function acceptEarlierDrafts(drafts: readonly Draft[], dataset: Dataset): Promise<number> {
  const sound = drafts.filter((draft) => draft.recipe !== BY_HAND && !checkTask(toTask(draft)).some(isError));
  let count = 0;
  for (const draft of sound) {
    try {
      await accept(dataset, draft, "rule");
      count++;
    } catch (error) {
      if (!(error instanceof DuplicateError)) throw error;
    }
  }
  return count;
}
