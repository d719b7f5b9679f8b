import type { Dataset } from "../dataset/dataset";
import { inParallel, widthOf } from "../pool";
import { BY_HAND, type Draft } from "../task/draft";
import type { BatchPlan } from "./batch-plan";
import { type PassageResult, Pipeline, type PipelineOptions } from "./pipeline";
import { openDrafts } from "./review";

export interface BatchOptions extends PipelineOptions {
  /** The most tasks and drafts that the dataset should have in all. */
  limit?: number;
  signal?: AbortSignal;
  onResult?: (result: PassageResult, progress: BatchProgress) => void;
}

export interface BatchProgress {
  done: number;
  left: number;
  tokens: number;
  elapsedMs: number;
}

export interface BatchSummary {
  counts: Record<PassageResult["outcome"], number>;
  /** Drafts from an earlier run that this one took further. They are among the counts. */
  resumed: number;
  notTried: number;
  tokens: number;
  /** Why the run ended early, unless it reached its limit. */
  stoppedBy?: unknown;
}

/** Makes a task of each waiting passage. Each step's result is saved as it arrives, and is not paid for twice. */
export async function runBatch(
  plan: Pick<BatchPlan, "waiting" | "drafted" | "existing">,
  dataset: Dataset,
  options: BatchOptions,
): Promise<BatchSummary> {
  const meter = { tokens: 0 };
  // Drafts are balanced too, since most of them will become tasks.
  const pipeline = new Pipeline(dataset, options, await dataset.tally(await openDrafts(dataset)), meter);
  const counts = { accepted: 0, drafted: 0, "no reasoning": 0, "too easy": 0, failed: 0, "done elsewhere": 0 };
  const hasStages = options.accept || options.judge !== undefined || options.student !== undefined;
  const earlier = hasStages ? plan.drafted.filter((draft) => draft.recipe !== BY_HAND && !draft.touched) : [];
  const started = Date.now();
  let room = (options.limit ?? Infinity) - plan.existing;
  let [next, resumed, fresh, running] = [0, 0, 0, 0];

  function record(result: PassageResult): void {
    counts[result.outcome]++;
    const left = earlier.length - resumed + running + Math.max(0, Math.min(room, plan.waiting.length - next));
    options.onResult?.(result, { done: resumed + fresh, left, tokens: meter.tokens, elapsedMs: Date.now() - started });
  }
  async function takeFurther(draft: Draft, signal: AbortSignal): Promise<void> {
    const result = await pipeline.finish(draft, signal);
    if (result.outcome === "too easy") room++;
    resumed++;
    record(result);
  }
  async function work(_: unknown, signal: AbortSignal): Promise<void> {
    for (let bare; room > 0 && !signal.aborted && (bare = plan.waiting[next]);) {
      [next, room, running] = [next + 1, room - 1, running + 1];
      const result = await pipeline.make(bare, signal);
      // A passage that gave neither a task nor a draft frees its place under the limit.
      if (result.outcome === "too easy" || (!result.draft.span && result.outcome !== "done elsewhere")) room++;
      [fresh, running] = [fresh + 1, running - 1];
      record(result);
    }
  }

  let stoppedBy: unknown;
  try {
    await inParallel(earlier, options.concurrency, options.signal, takeFurther);
    await inParallel(Array<void>(widthOf(options.concurrency)).fill(), options.concurrency, options.signal, work);
  } catch (error) {
    stoppedBy = error;
  }
  return { counts, resumed, notTried: plan.waiting.length - fresh, tokens: meter.tokens, stoppedBy };
}
