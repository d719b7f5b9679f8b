import { createReadStream } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { EXIT } from "../../src/cli/shell";
import { BUILT_CLI, costOfNode } from "./child-cost";
import type { BenchOptions, Figure } from "./figure";
import { writeLibrary } from "./library";
import { startSimulatedServer } from "./simulated-server";

async function countRows(dataset: string): Promise<{ rows: number; passages: number }> {
  const hashes = new Set<string>();
  let rows = 0;
  for await (const line of createInterface(createReadStream(dataset))) {
    hashes.add(JSON.parse(line).source.hash);
    rows++;
  }
  return { rows, passages: hashes.size };
}

/** One batch of the paper's size, and the same command again. */
export default async function* ({ quick, scratch }: BenchOptions): AsyncGenerator<Figure> {
  const size = quick ? 7000 : 700_000;
  const [library, dataset] = [writeLibrary(join(scratch, "library"), size), join(scratch, "tasks.goose.jsonl")];
  let [requests, firstRequestAt] = [0, 0];
  const onRequest = () => void (requests++, (firstRequestAt ||= performance.now()));
  const server = await startSimulatedServer({ meanMs: 1, whenFull: "queues", onRequest });
  const target = ["--dataset", dataset, "--server", server.url];
  const command = [BUILT_CLI, "generate", library, ...target, "--concurrency", "64", "--accept"];
  // A failed passage shows as a miss, and does not cost the other figures.
  const generate = () => costOfNode(command, { exitCodes: [EXIT.done, EXIT.partly] });
  try {
    const started = performance.now();
    const first = await generate();
    const { rows, passages } = await countRows(dataset);
    const detail = `${rows} rows, from ${requests} requests`;
    yield { what: "Passages with a task", value: passages, unit: "passages", atLeast: size, detail };
    yield { what: "Rows that repeat a passage", value: rows - passages, unit: "rows", atMost: 0 };
    yield { what: "Time", value: first.wallSeconds, unit: "s", detail: `${Math.round(first.cpuSeconds)} s of CPU` };
    yield { what: "Of that, before the first request", value: (firstRequestAt - started) / 1000, unit: "s" };
    yield { what: "Peak memory", value: first.peakMegabytes, unit: "MB" };

    requests = 0;
    const again = await generate();
    yield { what: "The same again: requests", value: requests, unit: "requests", atMost: 0 };
    yield { what: "The same again: time", value: again.wallSeconds, unit: "s" };
    yield { what: "The same again: peak memory", value: again.peakMegabytes, unit: "MB" };
  } finally {
    server.close();
  }
}
