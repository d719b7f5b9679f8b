import { ModelError } from "./chat";
import { type Failure, kindOf } from "./failure";
import type { Server } from "./server";
import { type Flight, Throttle } from "./throttle";
import type { Timings } from "./timings";

/** Failures in a row that are blamed on the server, although each might be its request's fault. */
const STRIKES = 3;

/** One server's place among several. */
export class Lane {
  readonly throttle: Throttle;
  /** When the last request that it answered was sent. */
  answeredUpTo = -Infinity;
  heardAt = -Infinity;
  /** How often in a row it has been set aside. Zero while it is up. */
  outages = 0;
  /** Whether it is set aside, but due to be tried with one request. */
  isDue = false;
  strikes = 0;
  toldAt = -Infinity;
  isMissed = false;

  constructor(
    readonly server: Server,
    concurrency?: number,
  ) {
    this.throttle = new Throttle(concurrency);
  }

  get isUp(): boolean {
    return this.outages === 0;
  }
}

export interface Place {
  lane: Lane;
  flight: Flight;
}

/** The lanes that a request has already failed in. */
type Tried = Pick<ReadonlySet<Lane>, "has" | "size">;

interface Waiter {
  tried: Tried;
  admit(place: Place): void;
}

/** Shares requests among the servers that are up, and tries the others again from time to time. */
export class Lanes {
  private readonly waiting = new Set<Waiter>();

  constructor(
    readonly all: readonly Lane[],
    private readonly timings: Timings,
    private readonly onNotice?: (text: string) => void,
  ) {}

  get up(): Lane[] {
    return this.all.filter((lane) => lane.isUp);
  }

  /** Waits for room on a server that is not among those tried. */
  enter(tried: Tried, signal?: AbortSignal): Promise<Place> {
    signal?.throwIfAborted();
    return new Promise((resolve, reject) => {
      const cancel = (): void => {
        this.waiting.delete(waiter);
        reject(signal?.reason as Error);
      };
      const waiter: Waiter = {
        tried,
        admit(place) {
          signal?.removeEventListener("abort", cancel);
          resolve(place);
        },
      };
      signal?.addEventListener("abort", cancel);
      this.waiting.add(waiter);
      this.admit();
    });
  }

  /** Call it whenever there may be more room. */
  admit(): void {
    for (const waiter of this.waiting) {
      if (!this.all.some((lane) => lane.throttle.hasRoom)) return;
      const lane = this.choose(waiter.tried);
      if (!lane) continue;
      this.waiting.delete(waiter);
      waiter.admit({ lane, flight: lane.throttle.start(performance.now()) });
    }
  }

  answered({ lane, flight }: Place): void {
    lane.throttle.answered(flight, (lane.heardAt = performance.now()));
    lane.answeredUpTo = Math.max(lane.answeredUpTo, flight.sentAt);
    if (lane.isMissed) this.onNotice?.(`The model server at ${lane.server.address} is answering again.`);
    Object.assign(lane, { outages: 0, strikes: 0, isDue: false, isMissed: false });
    this.admit();
  }

  failed({ lane, flight }: Place, error: Failure | ModelError): void {
    const kind = error instanceof ModelError ? error.fault : kindOf(error);
    if (kind === "busy") lane.throttle.refused(flight, performance.now());
    else lane.throttle.ended(flight, performance.now());
    const isBlameless = kind === "context" || (kind === "busy" && lane.throttle.inFlight > 0);
    const mayBeChance =
      ["broken", "rejected", "busy"].includes(kind) || (kind === "server" && lane.heardAt > flight.sentAt);
    if (!isBlameless && (!mayBeChance || ++lane.strikes >= STRIKES)) this.setAside(lane, error);
    this.admit();
  }

  abandoned({ lane, flight }: Place): void {
    lane.throttle.ended(flight, performance.now());
    this.admit();
  }

  private choose(tried: Tried): Lane | undefined {
    const untried = this.all.filter((lane) => !tried.has(lane));
    const due = tried.size === 0 && untried.find((lane) => lane.isDue && lane.throttle.inFlight === 0);
    if (due) return due;
    const up = untried.filter((lane) => lane.isUp);
    const load = ({ throttle }: Lane): number => throttle.inFlight / throttle.limit;
    const [emptiest] = (up.length > 0 ? up : untried).sort((a, b) => load(a) - load(b));
    return emptiest?.throttle.hasRoom ? emptiest : undefined;
  }

  private setAside(lane: Lane, error: Failure | ModelError): void {
    // The other requests that it had will fail too, and are no news.
    if (this.all.length === 1 || (!lane.isUp && !lane.isDue)) return;
    const { firstPause, longestAbsence, betweenNotices } = this.timings;
    const cause = lane.server.explain(error).message;
    lane.server.forget();
    lane.isDue = false;
    const absence = Math.min(firstPause * 2 ** ++lane.outages, longestAbsence);
    setTimeout(() => (lane.isDue = !lane.isUp), absence).unref();
    if (this.up.length === 0 || lane.outages > 1 || performance.now() < lane.toldAt + betweenNotices) return;
    Object.assign(lane, { toldAt: performance.now(), isMissed: true });
    this.onNotice?.(`Going on without ${lane.server.address}, which will be tried again later. ${cause}`);
  }
}
