import { setImmediate as yieldToOthers } from "node:timers/promises";
import type { Dataset } from "../dataset/dataset";
import { readRows } from "../dataset/rows";
import { checkTask } from "../quality/check-task";
import { SetAudit } from "../quality/set-audit";
import { type Draft, toTask } from "../task/draft";
import type { Finding } from "../task/finding";
import type { Task } from "../task/row";
import { checkRows } from "./check";
import { openDrafts } from "./review";

export const ANY_FINDING = "any";
export const NO_FINDING = "none";

export interface Filter {
  search?: string;
  /** A rule's name, ANY_FINDING or NO_FINDING. */
  finding?: string;
  /** "" for tasks that have none. */
  source?: string;
}

export interface SourceCount {
  source: string;
  drafts: number;
  tasks: number;
}

export const sourceOf = ({ source }: Pick<Task, "source">): string => source?.path ?? "";

function matchesText(task: Task, { search, source }: Filter): boolean {
  if (source !== undefined && sourceOf(task) !== source) return false;
  if (!search) return true;
  const text = [task.question, ...task.options, sourceOf(task), task.source?.section].join("\n").toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

function matchesFindings(findings: readonly Finding[], { finding }: Filter): boolean {
  if (finding === NO_FINDING) return findings.length === 0;
  return findings.some(({ rule }) => finding === ANY_FINDING || rule === finding);
}

/** Drafts in reading order, so that a review follows the book. Lazy, since a review needs only the first. */
export async function* matchingDrafts(
  dataset: Dataset,
  filter: Filter,
  except?: ReadonlySet<unknown>,
): AsyncGenerator<Draft> {
  const place = ({ source }: Draft): number => source.record ?? source.start ?? 0;
  const byName = new Intl.Collator("en", { numeric: true }).compare;
  const drafts = (await openDrafts(dataset)).sort((a, b) => byName(sourceOf(a), sourceOf(b)) || place(a) - place(b));
  for (const draft of drafts) {
    if (except?.has(draft.id) || (filter.source !== undefined && sourceOf(draft) !== filter.source)) continue;
    if (filter.search && !matchesText(toTask(draft), filter)) continue;
    if (filter.finding) await yieldToOthers();
    if (!filter.finding || matchesFindings(checkTask(toTask(draft)), filter)) yield draft;
  }
}

export async function* matchingTasks(dataset: Dataset, filter: Filter): AsyncGenerator<Task> {
  if ((await dataset.index()).taskCount === 0) return;
  if (filter.finding) {
    for await (const { task, findings } of checkRows(readRows(dataset.path), dataset, new SetAudit())) {
      if (task && matchesText(task, filter) && matchesFindings(findings, filter)) yield task;
    }
  } else if (filter.source !== undefined) {
    for await (const task of dataset.tasksFrom(filter.source)) if (matchesText(task, filter)) yield task;
  } else {
    for await (const { task } of readRows(dataset.path)) if (task && matchesText(task, filter)) yield task;
  }
}

/** Without a filter this reads no row. */
export async function countBySource(dataset: Dataset, filter: Filter): Promise<SourceCount[]> {
  const counts = new Map<string, SourceCount>();
  const countOf = (source: string): SourceCount => {
    const count = counts.get(source) ?? { source, drafts: 0, tasks: 0 };
    counts.set(source, count);
    return count;
  };
  for await (const draft of matchingDrafts(dataset, filter)) countOf(sourceOf(draft)).drafts++;
  if (filter.search || filter.finding)
    for await (const task of matchingTasks(dataset, filter)) countOf(sourceOf(task)).tasks++;
  else for (const [source, rows] of (await dataset.index()).rowsOfSource) countOf(source).tasks = rows.length;
  return [...counts.values()].sort((a, b) => a.source.localeCompare(b.source, "en", { numeric: true }));
}

export async function collect<T>(items: AsyncIterable<T>, most = Infinity): Promise<T[]> {
  const collected: T[] = [];
  for await (const item of items) if (collected.push(item) >= most) break;
  return collected;
}
