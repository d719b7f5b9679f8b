import { BALANCE_WINDOW, type Dataset } from "../dataset/dataset";
import { isPersonal } from "../dataset/journal-values";
import { inParallel } from "../pool";
import type { Draft } from "../task/draft";
import type { BatchPlan } from "./batch-plan";
import { latestDrafts } from "./open-drafts";
import { type PassageResult, Pipeline, type PipelineOptions, type Slot } from "./pipeline";

/** Results that may wait for the disk while new requests go out. Beyond that, the disk sets the pace. */
const MOST_UNSAVED = 1024;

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

type Job = (slot: Slot) => Promise<void>;

/** Makes a task of each waiting passage. Each step's result is saved as it arrives, and is not paid for twice. */
export async function runBatch(
  plan: Pick<BatchPlan, "drafted" | "existing"> & { waiting: Pick<BatchPlan["waiting"], "length" | "at"> },
  dataset: Dataset,
  options: BatchOptions,
): Promise<BatchSummary> {
  const meter = { tokens: 0 };
  // Drafts are balanced too, since most of them will become tasks.
  const pipeline = new Pipeline(
    dataset,
    options,
    await dataset.tally(await latestDrafts(dataset, BALANCE_WINDOW)),
    meter,
  );
  const counts = { accepted: 0, drafted: 0, "no reasoning": 0, "too easy": 0, failed: 0, "done elsewhere": 0 };
  const hasStages = options.accept || options.judge !== undefined || options.student !== undefined;
  const earlier = hasStages ? plan.drafted : [];
  const started = Date.now();
  const unfinished = new Set<Promise<void>>();
  const fault = new AbortController();
  let room = (options.limit ?? Infinity) - plan.existing;
  let [next, resumed, fresh, unsaved, toResume] = [0, 0, 0, 0, earlier.length];
  let onFinished = (): void => undefined;

  function record(result: PassageResult): void {
    counts[result.outcome]++;
    const left = toResume - resumed + next - fresh + Math.max(0, Math.min(room, plan.waiting.length - next));
    options.onResult?.(result, { done: resumed + fresh, left, tokens: meter.tokens, elapsedMs: Date.now() - started });
  }
  async function takeFurther(draft: Draft, slot: Slot): Promise<void> {
    const result = await pipeline.finish(draft, slot);
    if (result.outcome === "too easy") room++;
    resumed++;
    record(result);
  }
  async function make(bare: Draft, slot: Slot): Promise<void> {
    const result = await pipeline.make(bare, slot);
    // A passage that gave neither a task nor a draft frees its place under the limit.
    if (result.outcome === "too easy" || (!result.draft.span && result.outcome !== "done elsewhere")) room++;
    fresh++;
    record(result);
  }
  async function* jobs(): AsyncGenerator<Job> {
    let found = 0;
    for await (const [, draft] of dataset.drafts.entries(earlier)) {
      if (isPersonal(draft)) continue;
      found++;
      yield (slot) => takeFurther(draft, slot);
    }
    // A person may have decided on some since the plan was made.
    toResume = found;
    while (next < plan.waiting.length) {
      while (room <= 0 && unfinished.size > 0) await new Promise<void>((resolve) => (onFinished = resolve));
      const bare = room > 0 && plan.waiting.at(next);
      if (!bare) return;
      [next, room] = [next + 1, room - 1];
      yield (slot) => make(bare, slot);
    }
  }
  /** Resolves when the job has no more use for the server, which may be before it has ended. */
  const occupy = (job: Job, signal: AbortSignal): Promise<void> =>
    new Promise((free) => {
      let isReleased = false;
      const release = (): void => {
        if (isReleased || unsaved >= MOST_UNSAVED) return;
        [isReleased, unsaved] = [true, unsaved + 1];
        free();
      };
      const running: Promise<void> = job({ signal, release })
        .catch((error: unknown) => fault.abort(error))
        .finally(() => {
          unfinished.delete(running);
          unsaved -= Number(isReleased);
          free();
          onFinished();
        });
      unfinished.add(running);
    });

  const signal = AbortSignal.any([fault.signal, ...(options.signal ? [options.signal] : [])]);
  await inParallel(jobs(), options.concurrency, signal, occupy).catch((error: unknown) => fault.abort(error));
  await Promise.all(unfinished);
  const stoppedBy: unknown = fault.signal.reason;
  return { counts, resumed, notTried: plan.waiting.length - fresh, tokens: meter.tokens, stoppedBy };
}
