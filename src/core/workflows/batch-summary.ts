import { plural } from "../task/text";
import type { BatchProgress, BatchSummary } from "./batch";
import type { BatchPlan } from "./batch-plan";

/** Costly to make, and used for every passage. */
let rates: Intl.NumberFormat | undefined;

function duration(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (minutes < 1) return `${Math.ceil(ms / 1000)} s`;
  return minutes < 90 ? `${minutes} min` : `${(minutes / 60).toFixed(1)} h`;
}

export function describeProgress({ done, left, tokens, elapsedMs }: BatchProgress): string {
  const rate = (rates ??= new Intl.NumberFormat("en", { maximumSignificantDigits: 3 })).format(
    (60_000 * done) / Math.max(1, elapsedMs),
  );
  const remaining = left > 0 ? `, ${duration((left * elapsedMs) / done)} left` : "";
  return `${done}/${done + left}, ${rate} a minute, ${plural(tokens, "token")}${remaining}`;
}

/** What became of every passage. The counts add up to the plan's. */
export function accountFor(
  plan: BatchPlan,
  { counts, resumed, notTried }: BatchSummary,
): [count: number, what: string][] {
  const rows: [number, string][] = [
    [counts.accepted, "accepted"],
    [counts.drafted, "kept as drafts"],
    [plan.doneCount - resumed, "done earlier"],
    [counts["done elsewhere"], "done meanwhile by a person or another run"],
    [plan.otherShardCount, "left to other shards"],
    ...[...plan.skipped].map(([reason, count]): [number, string] => [
      count,
      `skipped: ${reason.charAt(0).toLowerCase()}${reason.slice(1)}`,
    ]),
    [counts["no reasoning"], "skipped: the model found no reasoning"],
    [counts["too easy"], "dropped: the student always solves it"],
    [counts.failed, "failed; run again to retry them"],
    [notTried, "not tried"],
  ];
  return rows.filter(([count]) => count > 0);
}

export function describeBatch(plan: BatchPlan, summary: BatchSummary): string[] {
  return [
    `${plural(plan.passageCount, "passage")}:`,
    ...accountFor(plan, summary).map(([count, what]) => `${String(count).padStart(6)} ${what}`),
    ...(plan.unreadable.length > 0 ? [`${plural(plan.unreadable.length, "file")} could not be read.`] : []),
  ];
}
