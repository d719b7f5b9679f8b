import type { Dataset } from "../dataset/dataset";
import { readRows } from "../dataset/rows";
import { pacer } from "../pace";
import { checkTask } from "../quality/check-task";
import { SetAudit } from "../quality/set-audit";
import { type Draft, toTask } from "../task/draft";
import type { Finding } from "../task/finding";
import type { Task } from "../task/row";
import { checkRows } from "./check";
import { OpenDrafts } from "./open-drafts";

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

const byName = new Intl.Collator("en", { numeric: true }).compare;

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
  except: readonly string[] = [],
): AsyncGenerator<Draft> {
  const open = await OpenDrafts.of(dataset, except);
  const sources = [...open.bySource()].filter(([source]) => source === (filter.source ?? source));
  const pause = pacer();
  for (const [, rows] of sources.sort(([a], [b]) => byName(a, b))) {
    for await (const draft of open.read(open.inReadingOrder(rows))) {
      await pause();
      if (filter.search && !matchesText(toTask(draft), filter)) continue;
      if (!filter.finding || matchesFindings(checkTask(toTask(draft)), filter)) yield draft;
    }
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
  if (filter.search || filter.finding) {
    for await (const draft of matchingDrafts(dataset, filter)) countOf(sourceOf(draft)).drafts++;
    for await (const task of matchingTasks(dataset, filter)) countOf(sourceOf(task)).tasks++;
  } else {
    for (const [source, rows] of (await OpenDrafts.of(dataset)).bySource()) countOf(source).drafts = rows.length;
    for (const [source, count] of (await dataset.index()).countsBySource()) countOf(source).tasks = count;
  }
  return [...counts.values()].sort((a, b) => byName(a.source, b.source));
}

export async function collect<T>(items: AsyncIterable<T>, most = Infinity): Promise<T[]> {
  const collected: T[] = [];
  for await (const item of items) if (collected.push(item) >= most) break;
  return collected;
}
