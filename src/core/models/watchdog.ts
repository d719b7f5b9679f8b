import { ModelError } from "./chat";
import type { Place } from "./lanes";
import { describeDuration, type Timings } from "./timings";

/** A silence of this many of the server's usual answers is not a slow answer. */
const USUAL_ANSWERS = 10;
const MOST_DOUBLINGS = 4;

/** A request that the server seems to have lost. Unlike its other errors, it is worth sending again. */
export class Stalled extends ModelError {
  constructor(silence: number) {
    super(
      "server",
      `The model server sent nothing for ${describeDuration(silence)}. Restart it, or try a smaller model.`,
    );
  }
}

export interface Watch {
  /** Whether a server is up that has not had this request. */
  hasAlternative(): boolean;
  isOnlyServer: boolean;
  /** How often the request has stalled before. */
  stalls: number;
  signal?: AbortSignal;
  onWait?: (reason: string) => void;
}

/** Tells the user of each long silence in one attempt, and ends the attempt when waiting has no more point. */
export class Watchdog {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  /** Whether the answer will come whole, so that silence is to be expected. */
  isPlain = false;
  private readonly timer: NodeJS.Timeout;
  private silence = 0;
  private hasBegun = false;
  private readonly cancel = (): void => this.controller.abort(this.watch.signal?.reason);

  constructor(
    private readonly place: Place,
    private readonly watch: Watch,
    private readonly timings: Timings,
  ) {
    if (watch.signal?.aborted) this.cancel();
    watch.signal?.addEventListener("abort", this.cancel);
    this.timer = setInterval(() => this.check(), timings.notice);
  }

  /** Only text counts: keep-alives and empty chunks can come for ever. */
  heard(): void {
    this.silence = 0;
    this.hasBegun = true;
    this.timer.refresh();
  }

  stop(): void {
    clearInterval(this.timer);
    this.watch.signal?.removeEventListener("abort", this.cancel);
  }

  private check(): void {
    const silence = (this.silence += this.timings.notice);
    if (silence >= this.timings.silence) this.controller.abort(new ModelError("server", new Stalled(silence).message));
    else if (silence >= this.allowance()) this.controller.abort(new Stalled(silence));
    else this.watch.onWait?.(`Waiting for the model (${describeDuration(silence)})`);
  }

  private allowance(): number {
    const { lane, flight } = this.place;
    const wasOvertaken = lane.answeredUpTo > flight.sentAt;
    if (lane.isUp && !wasOvertaken && !this.watch.hasAlternative())
      return this.hasBegun || !this.watch.isOnlyServer ? this.timings.midAnswer : Infinity;
    // Doubling lets a server that is only slow have its turn in the end.
    const doublings = Math.min(this.watch.stalls + lane.outages, MOST_DOUBLINGS);
    const isAtWork = this.isPlain && performance.now() - lane.heardAt < this.timings.stalled;
    const least = isAtWork ? this.timings.midAnswer : this.timings.stalled;
    return Math.max(least, USUAL_ANSWERS * (lane.throttle.latency ?? 0)) * 2 ** doublings;
  }
}
