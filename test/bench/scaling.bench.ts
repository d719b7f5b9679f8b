import { join } from "node:path";
import { BUILT_CLI, type ChildCost, costOfNode } from "./child-cost";
import type { BenchOptions, Figure } from "./figure";
import { writeLibrary } from "./library";
import { startSimulatedServer } from "./simulated-server";

/** What "nearly flat" is taken to mean, for ten times the work. */
const MOST_GROWTH = 1.5;

/** In this order, since the later ones go on from the earlier ones' datasets. */
const STEPS = [
  { what: "generate --accept", dataset: "accepted", flags: ["--accept"], expected: "accepted" },
  {
    what: "the same again, with nothing left to do",
    dataset: "accepted",
    flags: ["--accept"],
    expected: "done earlier",
  },
  { what: "generate, to drafts", dataset: "drafted", flags: [], expected: "kept as drafts" },
  { what: "generate --accept of those drafts", dataset: "drafted", flags: ["--accept"], expected: "accepted" },
];

export default async function* ({ quick, scratch }: BenchOptions): AsyncGenerator<Figure> {
  const sizes = quick ? [500, 5000] : [3000, 30_000];
  const libraries = sizes.map((size) => writeLibrary(join(scratch, `library-${size}`), size));
  const server = await startSimulatedServer({ meanMs: 1, whenFull: "queues" });
  try {
    for (const { what, dataset, flags, expected } of STEPS) {
      const costs: ChildCost[] = [];
      for (const [at, size] of sizes.entries()) {
        const target = ["--dataset", join(scratch, `${dataset}-${size}.goose.jsonl`), "--server", server.url];
        const cost = await costOfNode([
          BUILT_CLI,
          "generate",
          libraries[at]!,
          ...target,
          "--concurrency",
          "64",
          ...flags,
        ]);
        if (!cost.output.includes(`${size} ${expected}\n`))
          throw new Error(`${what} did not end with ${size} ${expected}:\n${cost.output.slice(-500)}`);
        costs.push(cost);
      }
      const growth = (
        of: string,
        field: "wallSeconds" | "cpuSeconds" | "peakMegabytes",
        unit: string,
        atMost: number,
      ) => {
        const [small = 0, large = 0] = costs.map((cost) => cost[field]);
        const detail = `${small.toFixed(1)} ${unit} for ${sizes[0]} passages, ${large.toFixed(1)} ${unit} for ${sizes[1]}`;
        return { what: `${what}: ${of}`, value: large / small, unit: "times", atMost, detail };
      };
      yield growth("time", "wallSeconds", "s", 12);
      yield growth("CPU", "cpuSeconds", "s", 12);
      yield growth("peak memory", "peakMegabytes", "MB", MOST_GROWTH);
    }
  } finally {
    server.close();
  }
}
