import { closeSync, constants, openSync, readFileSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { parseJson } from "../json";
import { makeCacheFolder } from "./folders";
import { type Stamp, stampOf } from "./stamp";

/** Every seal is as long as the last, so that writing one needs no new space and leaves none of the old. */
const SEAL_LENGTH = 400;
/** An append is in hand for microseconds, unless its writer has died. */
const PATIENCE = { looks: 100, everyMs: 5 };

const sealSchema = z.object({
  origin: z.string(),
  latest: z.string(),
  /** Set while bytes are being appended. */
  writing: z.object({ inode: z.string(), start: z.number(), end: z.number() }).optional(),
});
type SealRecord = z.infer<typeof sealSchema>;

/** A file's state, and the state from which it came by appends of whole lines alone. */
export interface Descent {
  stamp: Stamp;
  origin: string;
}

/**
 * The writers' word that a file has only been appended to. It names the state that they left the file in, so a change by
 * any other program breaks it. A seal that is lost or broken costs one reading of the file, and nothing else.
 */
export class Seal {
  constructor(private readonly path: string) {}

  async descentOf(file: string): Promise<Descent> {
    for (let look = 0; ; look++) {
      const [before, stamp] = [this.read(), stampOf(file)];
      if (before?.latest === stamp.text) return { stamp, origin: before.origin };
      const isInHand = before?.writing?.inode === stamp.inode || this.read()?.latest !== before?.latest;
      if (!isInHand || look === PATIENCE.looks) return { stamp, origin: stamp.text };
      await sleep(PATIENCE.everyMs);
    }
  }

  read(): SealRecord | undefined {
    try {
      return sealSchema.safeParse(parseJson(readFileSync(this.path, "latin1"))).data;
    } catch {
      return undefined;
    }
  }

  clear(): void {
    this.write({ origin: "", latest: "" });
  }

  /** Only under the file's lock. */
  write(record: SealRecord): void {
    try {
      makeCacheFolder(dirname(this.path));
      const file = openSync(this.path, constants.O_WRONLY | constants.O_CREAT);
      try {
        writeSync(file, JSON.stringify(record).padEnd(SEAL_LENGTH));
      } finally {
        closeSync(file);
      }
    } catch {
      // The old seal no longer fits the file, which is all that safety needs.
    }
  }
}
