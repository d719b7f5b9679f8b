import { copyFile, link, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { Dataset } from "../../src/core/dataset/dataset";
import { bundle } from "../support/bundle";
import { BUILT_CLI, type ChildCost, costOfNode } from "./child-cost";
import type { BenchOptions, Figure } from "./figure";
import { largeDataset } from "./large-dataset";
import type { WindowTimes } from "./large-dataset-window";
import { writeBook } from "./simulated-author";
import { startSimulatedServer } from "./simulated-server";

const SMALL = 1000;
const RUNS = 5;
const MOST_MEGABYTES = 1000;

type Cost = WindowTimes & ChildCost;

/** Gives a shared file another name, which spares copying gigabytes unless that name is on another disk. */
async function borrow(shared: string, path: string): Promise<string> {
  await link(shared, path).catch(() => copyFile(shared, path));
  return path;
}

function* describeOpening(
  what: string,
  { coldMs, longestStallMs, peakMegabytes, cpuSeconds }: Cost,
): Generator<Figure> {
  yield { what, value: coldMs / 1000, unit: "s", detail: `the process used ${cpuSeconds.toFixed(1)} s of CPU` };
  yield { what: "  longest stall of the event loop", value: longestStallMs, unit: "ms" };
  yield { what: "  peak memory", value: peakMegabytes, unit: "MB", atMost: MOST_MEGABYTES };
}

const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1]!;

/** Runs the two in turn, so that a busy moment falls on both. */
async function inTurn<T>(paths: string[], run: (path: string) => Promise<T>): Promise<T[][]> {
  const results = paths.map((): T[] => []);
  for (let round = 0; round < RUNS; round++)
    for (const [at, path] of paths.entries()) results[at]!.push(await run(path));
  return results;
}

function ratio<T>(what: string, results: T[][], ms: (result: T) => number, atMost?: number): Figure {
  const [small = 0, large = 0] = results.map((runs) => median(runs.map(ms)));
  const detail = `${large.toFixed(1)} ms against ${small.toFixed(1)} ms, medians of ${RUNS} processes`;
  return { what, value: large / small, unit: `times the cost at ${SMALL} tasks`, atMost, detail };
}

export default async function* ({ quick, scratch }: BenchOptions): AsyncGenerator<Figure> {
  const count = quick ? 70_000 : 700_000;
  const program = await bundle("test/bench/large-dataset-window.ts", scratch);
  async function inWindow(step: string, path: string): Promise<Cost> {
    const cost = await costOfNode([program, step, path]);
    return { ...cost, ...JSON.parse(cost.output) };
  }
  const small = await borrow(largeDataset(SMALL).tasks, join(scratch, "small.goose.jsonl"));
  const large = await borrow(largeDataset(count).tasks, join(scratch, "large.goose.jsonl"));

  yield* describeOpening(`Views of ${count} tasks, with no index yet`, await inWindow("views", large));
  const reopened = await inWindow("views", large);
  yield* describeOpening("Views in a new window", reopened);
  yield { what: "Views again in that window", value: reopened.warmMs, unit: "ms" };

  // This must come before anything is accepted: it puts a copy in the place of each shared file.
  await inWindow("remove", small);
  yield* describeOpening("Removing a task, which copies the file", await inWindow("remove", large));

  const accepts = await inTurn([small, large], (path) => inWindow("accept", path));
  yield ratio("Accepting a task", accepts, ({ warmMs }) => warmMs, 2);
  yield ratio("  its CPU time", accepts, ({ warmCpuMs }) => warmCpuMs);
  yield ratio("Accepting the first in a new process, loading the index", accepts, ({ coldMs }) => coldMs, 2);
  yield ratio("  its CPU time", accepts, ({ coldCpuMs }) => coldCpuMs);
  const worst = (field: keyof Cost): number => Math.max(...accepts[1]!.map((cost) => Number(cost[field])));
  yield { what: "  longest stall of the event loop", value: worst("longestStallMs"), unit: "ms" };
  yield { what: "  peak memory", value: worst("peakMegabytes"), unit: "MB", atMost: MOST_MEGABYTES };

  const server = await startSimulatedServer({ meanMs: 1, whenFull: "queues" });
  try {
    const book = join(scratch, "book.md");
    await writeBook(book, RUNS);
    const commands = await inTurn([small, large], async (path) => {
      const limit = (await new Dataset(path).index()).taskCount + 1;
      const flags = ["--dataset", path, "--server", server.url, "--accept", "--limit", String(limit)];
      const cost = await costOfNode([BUILT_CLI, "generate", book, ...flags]);
      if (!/ 1 accepted/.test(cost.output)) throw new Error(`No task was accepted:\n${cost.output}`);
      return cost;
    });
    yield ratio("One task by generate --accept, start to end", commands, ({ wallSeconds }) => 1000 * wallSeconds, 2);
  } finally {
    server.close();
  }

  const { path: drafts, workFolder } = new Dataset(join(scratch, "drafts.goose.jsonl"));
  await mkdir(workFolder);
  await borrow(largeDataset(count).drafts, join(workFolder, "drafts.jsonl"));
  yield* describeOpening(`Views of ${count} drafts, with no index yet`, await inWindow("views", drafts));
  yield* describeOpening("Views in a new window", await inWindow("views", drafts));
  yield { what: "The next of those drafts in review", value: (await inWindow("review", drafts)).warmMs, unit: "ms" };
}
