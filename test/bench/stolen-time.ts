import { existsSync, readFileSync } from "node:fs";

const COUNTERS = "/proc/stat";

function ticks(): { stolen: number; wanted: number } {
  const line = existsSync(COUNTERS) ? readFileSync(COUNTERS, "utf8").split("\n", 1)[0] : "";
  const [, user, nice, system, , , interrupts, softInterrupts, stolen] = line.split(/ +/).map(Number);
  return { stolen, wanted: user + nice + system + interrupts + softInterrupts + stolen };
}

/** Gives the share of the CPU time wanted from now on that a virtual machine's host withheld. NaN off Linux. */
export function watchStolenTime(): () => number {
  const before = ticks();
  return () => {
    const after = ticks();
    return (after.stolen - before.stolen) / (after.wanted - before.wanted);
  };
}
