import { join } from "node:path";
import { BUILT_CLI, costOfNode } from "./child-cost";
import type { Benchmark } from "./figure";
import { expectTasks, writeBook } from "./simulated-author";
import { type Simulation, SLOTS, startSimulatedServer } from "./simulated-server";

const MEAN_MS = 2000;

const RUNS: (Omit<Simulation, "meanMs"> & { what: string; concurrency?: number })[] = [
  { what: "a server that queues, tuned", whenFull: "queues", concurrency: SLOTS * 1.25 },
  { what: "a server that answers 429, tuned", whenFull: "refuses", concurrency: SLOTS },
  { what: "a server that queues, by default", whenFull: "queues" },
  { what: "a server that answers 429, by default", whenFull: "refuses" },
  { what: "a server that queues and sends each answer whole, by default", whenFull: "queues", silentShare: 1 },
];

/** How full `generate --accept` keeps a simulated server, its search for the concurrency included. */
const capacity: Benchmark = async function* ({ quick, scratch }) {
  const passages = quick ? 1500 : 5000;
  const book = join(scratch, "book.md");
  await writeBook(book, passages);
  for (const [index, { what, concurrency, ...simulation }] of RUNS.entries()) {
    const server = await startSimulatedServer({ ...simulation, meanMs: MEAN_MS });
    const dataset = join(scratch, `${index}.goose.jsonl`);
    const tuning = concurrency ? ["--concurrency", String(concurrency)] : [];
    const args = [BUILT_CLI, "generate", book, "--dataset", dataset, "--server", server.url, "--accept", ...tuning];
    const { wallSeconds, cpuSeconds } = await costOfNode(args).finally(server.close);
    await expectTasks(dataset, passages);
    const { use, seconds, answers, refusals } = server.load;
    yield {
      what: `Use of ${SLOTS} slots on ${what}`,
      // An answer that was asked for twice filled a slot, but did no work.
      value: (100 * use * passages) / answers,
      unit: "%",
      atLeast: concurrency ? 95 : 85,
      detail:
        `${passages} tasks, ${refusals} refusals; ${seconds.toFixed(1)} s from the first request to the start of the last, ` +
        `in a run of ${wallSeconds.toFixed(1)} s with ${cpuSeconds.toFixed(1)} s of CPU`,
    };
  }
};

export default capacity;
