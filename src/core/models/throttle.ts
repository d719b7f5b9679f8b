const FIRST_LIMIT = 4;
const LEAST_WHILE_QUEUED = 3;
const HIGHEST_LIMIT = 1024;
const FIRST_STEP = 2;
const FEWEST_PROBES = 8;
/** The quickest of many varies less, and a large server can spare them. */
const PROBED_SHARE = 0.15;
const LATE_PROBES = 4;
/** Only a request that is sent when this share of the limit is in use says anything about the limit. */
const NEARLY_FULL = 0.85;
/** The share of the requests that may wait in the server's queue. A short queue is what keeps it from idling. */
const SHORT_QUEUE = 0.3;
const LONG_QUEUE = 0.45;
const SHRINKING = 0.85;
const LONGEST_REST = 3;
const LONGEST_CAUTION = 64;
const ANSWERS_REMEMBERED = 200;

/** One request under way. */
export interface Flight {
  readonly sentAt: number;
  /** The requests under way when it was sent, itself included. */
  readonly load: number;
  /** Set on a probe, whose first token must be reported. */
  round?: Round;
  hasBegun?: boolean;
}

interface Round {
  sent: number;
  /** How long each probe waited for its first token. */
  waits: number[];
}

/** Recognises a server that writes one answer at a time, as a laptop's does, however much its timing varies. */
class SingleFile {
  private streams = 0;
  private changedAt?: number;
  private readonly timeWith = { none: 0, one: 0, several: 0 };

  count(change: 1 | -1, now: number): void {
    this.timeWith[this.streams > 1 ? "several" : this.streams ? "one" : "none"] += now - (this.changedAt ?? now);
    this.changedAt = now;
    this.streams += change;
  }

  get isLikely(): boolean {
    const { none, one, several } = this.timeWith;
    return one > none / 4 && several < one / 20;
  }
}

/**
 * Finds how many requests one server should have at a time.
 *
 * A full server seldom says so: it queues. Lengths of answers vary too much to show that, but a queue delays every
 * first token, even the quickest of several. So the limit grows, by doubling steps, while some probe starts nearly as
 * soon as the quickest request ever did. A refusal brings it down to what the server has taken.
 */
export class Throttle {
  limit: number;
  inFlight = 0;
  /** The mean time from request to whole answer, once there has been one. */
  latency?: number;
  private readonly singleFile = new SingleFile();
  private answers = 0;
  private quickest = Infinity;
  private firstSentAt?: number;
  private round: Round = { sent: 0, waits: [] };
  private step = FIRST_STEP;
  /** The highest limit at which the queue was short. */
  private proven = 0;
  /** Answers to wait for before the next round. */
  private rest = 0;
  private lateRounds = 0;
  private refusedAt = -Infinity;
  private caution = 1;

  constructor(private readonly fixed?: number) {
    this.limit = fixed ?? FIRST_LIMIT;
  }

  get hasRoom(): boolean {
    return this.inFlight < this.limit;
  }

  start(now: number): Flight {
    this.firstSentAt ??= now;
    const isNearlyFull = ++this.inFlight >= Math.floor(this.limit * NEARLY_FULL);
    const probes = Math.max(FEWEST_PROBES, this.limit * PROBED_SHARE);
    const isProbe = !this.fixed && isNearlyFull && this.rest <= 0 && this.round.sent < probes;
    if (isProbe) this.round.sent++;
    return { sentAt: now, load: this.inFlight, round: isProbe ? this.round : undefined };
  }

  firstToken(flight: Flight, now: number): void {
    flight.hasBegun = true;
    this.singleFile.count(1, now);
    const wait = now - flight.sentAt;
    this.quickest = Math.min(this.quickest, wait);
    const { round } = flight;
    flight.round = undefined;
    if (round !== this.round) return;
    round.waits.push(wait);
    // Until an answer has ended, all that is known is that they take longer than this.
    const latency = Math.max(this.latency ?? now - (this.firstSentAt ?? 0), wait, 1);
    const queued = (this.limit * (Math.min(...round.waits) - this.quickest)) / latency;
    const isSingleFile = this.answers > 0 && this.limit > 1 && this.singleFile.isLikely;
    if (queued < this.limit * SHORT_QUEUE + 1 && !isSingleFile) this.grow();
    else if (round.waits.length >= LATE_PROBES) this.settle(queued > this.limit * LONG_QUEUE + 1);
  }

  answered(flight: Flight, now: number): void {
    const latency = this.latency ?? 0;
    const weight = 1 / Math.min(++this.answers, this.limit * 2, ANSWERS_REMEMBERED);
    this.latency = latency + (now - flight.sentAt - latency) * weight;
    this.rest--;
    this.ended(flight, now);
  }

  /** The server said that it is too busy. */
  refused(flight: Flight, now: number): void {
    this.ended(flight, now);
    if (this.fixed) return;
    // Of a burst of refusals each takes one off, since answers that end meanwhile say nothing about the server's size.
    const limit = flight.sentAt < this.refusedAt ? this.limit - 1 : Math.max(flight.load - 1, this.inFlight);
    if (flight.sentAt >= this.refusedAt) this.refusedAt = now;
    // Each refusal of a cautious step means that the server's limit has been found, and need be tried less often.
    if (this.rest <= 0) this.caution = this.step <= 2 ? Math.min(this.caution * 2, LONGEST_CAUTION) : 1;
    this.step = 1;
    this.change(Math.max(1, Math.min(this.limit, limit)));
    this.rest = this.limit + this.caution;
  }

  /** For a request that ended in any other way. */
  ended(flight: Flight, now: number): void {
    if (flight.hasBegun) this.singleFile.count(-1, now);
    this.inFlight--;
    if (flight.round) flight.round.sent--;
  }

  private grow(): void {
    this.lateRounds = 0;
    this.proven = Math.max(this.proven, this.limit);
    this.change(Math.min(this.limit + this.step, HIGHEST_LIMIT));
    this.step = Math.min(this.step * 2, this.limit);
    if (this.limit === HIGHEST_LIMIT) this.rest = this.limit;
  }

  private settle(isQueueLong: boolean): void {
    // Other people's requests, or longer prompts, look like a queue that no shrinking cures.
    const least = Math.min(this.limit, Math.max(LEAST_WHILE_QUEUED, Math.ceil(this.proven / 2)));
    this.change(isQueueLong ? Math.max(least, Math.floor(this.limit * SHRINKING)) : this.limit);
    // One late round may be chance. After that, looking again is less and less urgent.
    this.rest = this.limit * Math.min(this.lateRounds++ / 2, LONGEST_REST);
    if (this.lateRounds > 1 || isQueueLong) this.step = Math.ceil(Math.min(this.step, this.limit) / 2);
  }

  private change(limit: number): void {
    this.limit = limit;
    this.round = { sent: 0, waits: [] };
  }
}
