import { lstat, rm } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { codeOf } from "../errors";

/** A live writer renews its lock every second. One that is seen not to for this long has died. */
const SILENCE_MS = 5000;
/** A lock this old needs no watching, even where the clocks of two machines differ somewhat. */
const OLD_MS = 60_000;
/** Outlasts the rewrite of a very large dataset. */
const PATIENCE_MS = 300_000;
const LONGEST_PAUSE_MS = 50;

// A lock lost to a long sleep does no harm: every write looks first that the file is as it was read.
const OPTIONS = { realpath: false, update: 1000, onCompromised: () => undefined };

// The library would end the process on this signal. Node.js itself lets the write fail, which can be explained.
process.on("SIGXFSZ", () => undefined);

/** Waits for a file's lock, and returns what releases it. `afterTakeover` clears up for a writer that died. */
export async function acquire(path: string, afterTakeover: () => Promise<void>): Promise<() => Promise<void>> {
  const started = performance.now();
  let seen = { renewed: NaN, since: started };
  for (let pause = 2; ; pause = Math.min(1.3 * pause, LONGEST_PAUSE_MS)) {
    try {
      // The library's own takeover lets two waiters both remove the lock, the second after the first has taken it.
      return await lock(path, { ...OPTIONS, stale: Infinity });
    } catch (error) {
      if (codeOf(error) !== "ELOCKED" || performance.now() - started > PATIENCE_MS) throw error;
    }
    const renewed = await renewalOf(path);
    if (renewed !== seen.renewed) seen = { renewed, since: performance.now() };
    if (Date.now() - renewed > OLD_MS || performance.now() - seen.since > SILENCE_MS)
      await takeOver(path, renewed, afterTakeover);
    await sleep(pause * (0.5 + Math.random()));
  }
}

/** NaN when there is no lock. */
const renewalOf = (path: string): Promise<number> =>
  lstat(`${path}.lock`).then(
    ({ mtimeMs }) => mtimeMs,
    () => NaN,
  );

/** Under a lock on the lock, so that only the dead writer's is ever removed. */
async function takeOver(path: string, renewed: number, clearUp: () => Promise<void>): Promise<void> {
  const release = await lock(`${path}.lock`, { ...OPTIONS, stale: SILENCE_MS }).catch((error: unknown) => {
    if (codeOf(error) !== "ELOCKED") throw error;
  });
  if (!release) return;
  try {
    if ((await renewalOf(path)) !== renewed) return;
    await clearUp();
    await rm(`${path}.lock`, { recursive: true, force: true });
  } finally {
    await release().catch(() => undefined);
  }
}
