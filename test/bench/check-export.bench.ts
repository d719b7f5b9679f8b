import { mkdir, rm, symlink } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { BUILT_CLI, type ChildCost, costOfBarePass, costOfNode } from "./child-cost";
import type { Benchmark, Figure } from "./figure";
import { largeDataset } from "./large-dataset";

const TARGETS = { export: 4, check: 25 };
type Command = keyof typeof TARGETS;

/** The shared dataset and its documents under another name, so that the split is recorded in `folder`. */
async function linkedDataset(count: number, folder: string): Promise<string> {
  const shared = largeDataset(count).tasks;
  await mkdir(folder);
  await symlink(join(dirname(shared), "library"), join(folder, "library"), "junction");
  await symlink(shared, join(folder, basename(shared)));
  return join(folder, basename(shared));
}

async function costOf(command: Command, count: number, scratch: string): Promise<ChildCost> {
  const folder = join(scratch, `${command}-${count}`);
  const dataset = await linkedDataset(count, folder);
  const flags = command === "export" ? ["--format", "verl", "--out", join(folder, "out")] : [];
  const cost = await costOfNode([BUILT_CLI, command, dataset, ...flags]);
  if (!cost.output.includes(`${count.toLocaleString("en")} tasks`)) throw new Error(`Tasks were lost:\n${cost.output}`);
  await rm(folder, { recursive: true });
  return cost;
}

const against = (own: number, other: number): Pick<Figure, "value" | "unit" | "detail"> => ({
  value: own / other,
  unit: "times",
  detail: `${own.toFixed(1)} s against ${other.toFixed(1)} s`,
});

const benchmark: Benchmark = async function* ({ quick, scratch }) {
  const count = quick ? 20_000 : 700_000;
  // The quicker of two bare passes counts, so that a cold disk cannot flatter the commands.
  const before = await costOfBarePass(largeDataset(count).tasks);
  const exported = await costOf("export", count, scratch);
  const after = await costOfBarePass(largeDataset(count).tasks);
  const bare = after.wallSeconds < before.wallSeconds ? after : before;
  for (const command of ["export", "check"] as const) {
    const own = command === "export" ? exported : await costOf(command, count, scratch);
    const name = `${command} of ${count.toLocaleString("en")} tasks`;
    yield { what: `${name}, to a bare pass`, ...against(own.wallSeconds, bare.wallSeconds), atMost: TARGETS[command] };
    yield { what: `${name}, the same in CPU time`, ...against(own.cpuSeconds, bare.cpuSeconds) };
    yield { what: `${name}, peak resident memory`, value: own.peakMegabytes, unit: "MB", atMost: 1000 };
    const tenth = await costOf(command, count / 10, scratch);
    yield { what: `${name}, to a tenth as many`, ...against(own.wallSeconds, tenth.wallSeconds), atMost: 12 };
  }
};

export default benchmark;
