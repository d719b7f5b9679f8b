import { setTimeout as sleep } from "node:timers/promises";
import type { ChatRequest, ModelError } from "./chat";
import { Failure, kindOf, type FailureKind } from "./failure";
import type { Timings } from "./timings";
import { Stalled } from "./watchdog";

const RETRIES_AFTER_BREAKAGE = 3;

const REASONS: [FailureKind, string][] = [
  ["loading", "The server is loading the model"],
  ["busy", "The server is busy; waiting for a turn"],
  ["unavailable", "The server is not ready; waiting for it"],
  ["broken", "The server failed to answer; trying again"],
];

/** Decides, for one request, which failures are worth waiting out, and waits. */
export class Patience {
  stalls = 0;
  private pauses = 0;
  private breakages = 0;
  private waited = 0;

  constructor(
    private readonly timings: Timings,
    private readonly listener: Pick<ChatRequest, "signal" | "onWait">,
  ) {}

  /** Resolves to true when it is time to try again, and to false at once when that is pointless on every server. */
  async waitOut(errors: readonly (Failure | ModelError)[]): Promise<boolean> {
    const failures = errors.filter((error) => error instanceof Failure);
    const hasStalled = errors.some((error) => error instanceof Stalled);
    const kinds = new Set([...failures.map(kindOf), ...(hasStalled ? (["broken"] as const) : [])]);
    const [, reason] = REASONS.find(([kind]) => kinds.has(kind) && this.allows(kind)) ?? [];
    if (!reason) return false;
    if (hasStalled) this.stalls++;
    const { signal, onWait } = this.listener;
    const pause = this.nextPause(Math.max(0, ...failures.map(({ details }) => details.retryAfterMs ?? 0)));
    this.waited += pause;
    onWait?.(reason);
    await sleep(pause, undefined, { signal }).catch(() => signal?.throwIfAborted());
    return true;
  }

  private allows(kind: FailureKind): boolean {
    if (kind === "broken") return this.breakages++ < RETRIES_AFTER_BREAKAGE;
    return this.waited < (kind === "unavailable" ? this.timings.unavailable : this.timings.busy);
  }

  private nextPause(requested: number): number {
    const { firstPause, longestPause, longestRequestedPause } = this.timings;
    // The jitter keeps parallel requests from all returning at the same moment.
    const backoff = Math.min(firstPause * 2 ** this.pauses++, longestPause) * (1 - Math.random() / 4);
    return Math.max(backoff, Math.min(requested, longestRequestedPause));
  }
}
