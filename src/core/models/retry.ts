import { setTimeout as sleep } from "node:timers/promises";
import type { ChatRequest } from "./chat";
import { kindOf, type Failure, type FailureKind } from "./failure";
import type { Timings } from "./timings";

const RETRIES_AFTER_BREAKAGE = 3;

const REASONS: Partial<Record<FailureKind, string>> = {
  loading: "The server is loading the model",
  busy: "The server is busy; waiting for a turn",
  unavailable: "The server is not ready; waiting for it",
  broken: "The server failed to answer; trying again",
};

/** Decides, for one request, which failures are worth waiting out, and waits. */
export class Patience {
  private pauses = 0;
  private breakages = 0;
  private waited = 0;

  constructor(
    private readonly timings: Timings,
    private readonly listener: Pick<ChatRequest, "signal" | "onWait">,
  ) {}

  /** Resolves to true when it is time to try again, and to false at once when that is pointless. */
  async waitOut(failure: Failure): Promise<boolean> {
    const kind = kindOf(failure);
    const reason = REASONS[kind];
    if (!reason || !this.allows(kind)) return false;
    const { signal, onWait } = this.listener;
    const pause = this.nextPause(failure.details.retryAfterMs);
    this.waited += pause;
    onWait?.(reason);
    await sleep(pause, undefined, { signal }).catch(() => signal?.throwIfAborted());
    return true;
  }

  private allows(kind: FailureKind): boolean {
    if (kind === "broken") return this.breakages++ < RETRIES_AFTER_BREAKAGE;
    return this.waited < (kind === "unavailable" ? this.timings.unavailable : this.timings.busy);
  }

  private nextPause(requested = 0): number {
    const { firstPause, longestPause, longestRequestedPause } = this.timings;
    // The jitter keeps parallel requests from all returning at the same moment.
    const backoff = Math.min(firstPause * 2 ** this.pauses++, longestPause) * (1 - Math.random() / 4);
    return Math.max(backoff, Math.min(requested, longestRequestedPause));
  }
}
