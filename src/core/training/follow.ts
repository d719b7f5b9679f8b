import { setTimeout as sleep } from "node:timers/promises";
import { GooseError } from "../errors";
import { addedToLog } from "./job-log";
import { isFinal, type JobStatus, type RayClient, UnknownJobError } from "./ray-client";

const DEFAULT_INTERVAL_MS = 2000;
const TOLERATED_FAILURES = 5;

export interface FollowOptions {
  /** Ends the following, not the job. */
  signal?: AbortSignal;
  /** Called when the status changes, after the log that led to it. */
  onStatus: (status: JobStatus) => unknown;
  onLog: (newText: string, wholeLog: string) => unknown;
  intervalMs?: number;
}

/** Polls a job until it ends, and resolves with how it ended. Rejects with the signal's reason once it is aborted. */
export async function followJob(
  client: Pick<RayClient, "status" | "log">,
  id: string,
  { signal, onStatus, onLog, intervalMs = DEFAULT_INTERVAL_MS }: FollowOptions,
): Promise<JobStatus> {
  let known: JobStatus | undefined;
  let shown = "";
  let failures = 0;
  for (;;) {
    let status: JobStatus | undefined;
    try {
      // Status first: a log read after a final status is complete.
      status = await client.status(id, signal);
      const log = await client.log(id, signal);
      const added = addedToLog(shown, log);
      if (added) {
        shown = log;
        await onLog(added, log);
      }
      failures = 0;
    } catch (error) {
      if (!(error instanceof GooseError) || error instanceof UnknownJobError) throw error;
      if (++failures > TOLERATED_FAILURES && !status) {
        throw new GooseError(`Lost sight of job ${id}, which may still be running. ${error.message}`, { cause: error });
      }
    }

    // A log goes down with its node, so its absence delays the news but does not withhold it.
    if (status && (failures === 0 || failures > TOLERATED_FAILURES)) {
      if (status.state !== known?.state || status.message !== known.message) await onStatus(status);
      known = status;
      if (isFinal(status)) return status;
    }
    const backOff = 1 + Math.min(failures, TOLERATED_FAILURES);
    await sleep(intervalMs * backOff, undefined, { signal }).catch(() => signal?.throwIfAborted());
  }
}
