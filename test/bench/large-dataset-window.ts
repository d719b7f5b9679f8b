// A program that asks of a dataset what a new editor window asks, and prints what each step took.
import { ok } from "node:assert";
import { randomUUID } from "node:crypto";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { Dataset } from "../../src/core/dataset/dataset";
import { collect, countBySource, matchingDrafts, matchingTasks } from "../../src/core/workflows/catalogue";
import { countDrafts } from "../../src/core/workflows/open-drafts";
import { accept } from "../../src/core/workflows/review";
import { generatedSources } from "./large-dataset";

const ACCEPTS = 60;
const REPEATS = 9;

export interface WindowTimes {
  coldMs: number;
  coldCpuMs: number;
  /** The median of the later times. */
  warmMs: number;
  /** The same in CPU time, which a busy machine skews less. */
  warmCpuMs: number;
  longestStallMs: number;
}

/** The status item, the Tasks view with one source unfolded, and the marks in that source. */
async function openViews(dataset: Dataset): Promise<void> {
  const [counts] = await Promise.all([countBySource(dataset, {}), dataset.index(), countDrafts(dataset)]);
  const { source } = counts.at(-1)!;
  await collect(matchingDrafts(dataset, { source }), 200);
  await collect(matchingTasks(dataset, { source }), 200);
  await collect(dataset.tasksFrom(source));
}

/** Takes the step once, and `count` times more. */
async function timed(count: number, step: () => Promise<unknown>): Promise<WindowTimes> {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  await sleep(5);
  const [times, cpuTimes]: number[][] = [[], []];
  while (times.length <= count) {
    const [started, cpuBefore] = [performance.now(), process.cpuUsage()];
    await step();
    const { user, system } = process.cpuUsage(cpuBefore);
    times.push(performance.now() - started);
    cpuTimes.push((user + system) / 1000);
    await sleep(2);
  }
  const later = (all: number[]): number => all.slice(1).sort((a, b) => a - b)[count >> 1];
  return {
    coldMs: times[0],
    coldCpuMs: cpuTimes[0],
    warmMs: later(times),
    warmCpuMs: later(cpuTimes),
    longestStallMs: delays.max / 1e6,
  };
}

function run(step: string, dataset: Dataset): Promise<WindowTimes> {
  if (step === "views") return timed(REPEATS, () => openViews(dataset));
  if (step === "remove") {
    const [{ id }] = generatedSources().next().value.drafts;
    return timed(0, async () => ok(await dataset.remove(id)));
  }
  if (step === "review") return timed(REPEATS, () => collect(matchingDrafts(dataset, {}), 1));
  const [template] = generatedSources(2).next().value.drafts;
  return timed(ACCEPTS, async () => {
    const draft = { ...template, id: randomUUID(), context: randomUUID() };
    await dataset.drafts.set(draft.id, draft);
    await accept(dataset, draft, "person");
  });
}

const [step = "", path = ""] = process.argv.slice(2);
void run(step, new Dataset(path)).then((times) => console.log(JSON.stringify(times)));
