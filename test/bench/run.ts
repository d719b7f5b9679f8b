import { mkdtemp, readdir, rm } from "node:fs/promises";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type Benchmark, describeFigure } from "./figure";
import { watchStolenTime } from "./stolen-time";

const SUFFIX = ".bench.ts";
const MOST_STOLEN = 0.05;

async function runBenchmark(name: string, quick: boolean): Promise<void> {
  console.log(`\n${name}`);
  const scratch = await mkdtemp(join(tmpdir(), "golden-goose-bench-"));
  try {
    const loaded = await import(`./${name}${SUFFIX}`);
    const benchmark: Benchmark = loaded.default.default ?? loaded.default;
    const stolenShare = watchStolenTime();
    for await (const figure of benchmark({ quick, scratch })) console.log(describeFigure(figure));
    const stolen = stolenShare();
    if (stolen > MOST_STOLEN)
      console.log(`NOISY The host withheld ${Math.round(stolen * 100)}% of the CPU time, so these times are too long.`);
  } catch (error) {
    console.log(`NOT RUN  ${error instanceof Error ? error.message : error}`);
    process.exitCode = 1;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({ options: { quick: { type: "boolean" } }, allowPositionals: true });
  const files = (await readdir(__dirname)).filter((file) => file.endsWith(SUFFIX));
  const known = files.map((file) => file.slice(0, -SUFFIX.length));
  const unknown = positionals.find((name) => !known.includes(name));
  if (unknown) throw new Error(`There is no benchmark "${unknown}". Choose from: ${known.join(", ")}.`);
  console.log(`Node.js ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}`);
  for (const name of positionals.length > 0 ? positionals : known) await runBenchmark(name, values.quick ?? false);
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
