import type { BenchOptions, Figure } from "../figure";
import { compete, type Contestant, OURS, type Outcome, prepareWork, type Tuning, type Work } from "./contestants";

/** A run of this size costs little but starting up, which is taken off so that it does not count against Python. */
const FEW = 50;

interface Heat {
  server: string;
  meanMs: number;
  tunings: Record<Contestant, Tuning>;
}

const SLOW: Heat = {
  server: "answers of 2 s",
  meanMs: 2000,
  tunings: {
    [OURS]: { concurrency: 320 },
    "data-designer": { concurrency: 320, workers: 3 },
    curator: { concurrency: 320 },
    distilabel: { concurrency: 1600, workers: 2 },
  },
};
const FAST: Heat = {
  server: "answers of 20 ms",
  meanMs: 20,
  tunings: {
    [OURS]: { concurrency: 32 },
    "data-designer": { concurrency: 64, workers: 3 },
    curator: { concurrency: 256 },
    distilabel: { concurrency: 256, workers: 2 },
  },
};

const report = (figure: Figure): void => console.log(JSON.stringify(figure));

async function run({ meanMs, tunings }: Heat, work: Work): Promise<Map<Contestant, Outcome>> {
  const outcomes = new Map<Contestant, Outcome>();
  for (const [name, tuning] of Object.entries(tunings) as [Contestant, Tuning][]) {
    try {
      outcomes.set(name, await compete(name, tuning, work, meanMs));
    } catch (error) {
      if (name === OURS) throw error;
      console.error(`${name} could not be run offline, and is left out. ${(error as Error).message}`);
      process.exitCode = 1;
    }
  }
  return outcomes;
}

function reportSpeeds({ server }: Heat, outcomes: Map<Contestant, Outcome>): void {
  const ours = outcomes.get(OURS)!.tasksPerSecond;
  for (const [name, { tasksPerSecond }] of outcomes) {
    if (name === OURS) continue;
    const detail = `${ours.toFixed(1)} and ${tasksPerSecond.toFixed(1)}`;
    const what = `Tasks a second with ${server}, ours over ${name}'s`;
    report({ what, value: ours / tasksPerSecond, unit: "times", atLeast: 1, detail });
  }
}

function reportCost(what: string, unit: string, costs: (readonly [Contestant, number])[]): void {
  const best = Math.min(...costs.filter(([name]) => name !== OURS).map(([, cost]) => cost));
  if (best === Infinity) return;
  const detail = `${costs.map(([name, cost]) => `${name} ${cost.toPrecision(3)}`).join(", ")} ${unit}`;
  const value = new Map(costs).get(OURS)! / best;
  report({ what: `${what}, ours over the best peer's`, value, unit: "times", atMost: 0.5, detail });
}

async function main({ quick, scratch }: BenchOptions): Promise<void> {
  const startUps = await run(FAST, await prepareWork(scratch, FEW));
  const many = await prepareWork(scratch, quick ? 1000 : 20_000);
  const fast = await run(FAST, many);
  reportSpeeds(FAST, fast);
  const perTask = [...fast].map(([name, { cpuSeconds }]) => {
    const seconds = cpuSeconds - (startUps.get(name)?.cpuSeconds ?? 0);
    return [name, (1000 * seconds) / (many.count - FEW)] as const;
  });
  reportCost(`CPU for each of ${many.count} tasks, beyond starting up`, "ms", perTask);
  const memory = [...fast].map(([name, { peakMegabytes }]) => [name, peakMegabytes] as const);
  reportCost("Peak memory in that run", "MB", memory);
  reportSpeeds(SLOW, await run(SLOW, quick ? many : await prepareWork(scratch, 2000)));
}

main(JSON.parse(process.argv[2])).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
