import { ModelError, type ChatModel, type ChatReply, type ChatRequest } from "./chat";
import type { Exchange } from "./exchange";
import { Failure } from "./failure";
import { Lane, Lanes, type Place } from "./lanes";
import { Patience } from "./retry";
import { Server, type ServerSettings } from "./server";
import { TIMINGS, type Timings } from "./timings";
import { type Watch, Watchdog } from "./watchdog";

/** Work in hand beyond the requests in flight, so that no slot idles while a result is being saved. */
const SPARE_WORK = 0.25;
/** With this many requests at a time, reading every token as it comes is most of the client's work. */
const CROWD = 32;
/** The first few of a crowd are streamed, to show that the server is at work before any answer has ended. */
const SCOUTS = 8;

export interface SchedulerOptions {
  /** Requests at a time on each server. Without it, each server's own best number is found. */
  concurrency?: number;
  /** Told when one server of several is left out, and when it is back. */
  onNotice?: (text: string) => void;
  timings?: Partial<Timings>;
}

/** One model behind one or several servers. Keep it between requests: it remembers what each can take. */
export function connectServers(servers: readonly ServerSettings[], options: SchedulerOptions = {}): ChatModel {
  return new Scheduler(servers, options);
}

/** How much work keeps these models busy just now. One that is not from `connectServers` takes one request at a time. */
export function concurrencyFor(...models: (ChatModel | undefined)[]): () => number {
  const distinct = [...new Set(models)].filter((model) => model !== undefined);
  return () => distinct.reduce((sum, model) => sum + (model instanceof Scheduler ? model.width() : 1), 0);
}

type Failures = Map<Lane, Failure | ModelError>;

const isServers = (error: unknown): error is Failure | ModelError =>
  error instanceof Failure || error instanceof ModelError;

class Scheduler implements ChatModel {
  private readonly lanes: Lanes;
  private readonly timings: Timings;
  /** Requests that are waiting to be tried again, and so leave their places to others. */
  private pausing = 0;

  constructor(servers: readonly ServerSettings[], { concurrency, onNotice, timings }: SchedulerOptions) {
    this.timings = { ...TIMINGS, ...timings };
    const lanes = servers.map((settings) => new Lane(new Server(settings, this.timings), concurrency));
    this.lanes = new Lanes(lanes, this.timings, onNotice);
  }

  width(): number {
    const requests = this.lanes.up.reduce((sum, { throttle }) => sum + throttle.limit, 0);
    return Math.max(1, Math.floor(requests * (1 + SPARE_WORK)) + Math.min(this.pausing, requests - 1));
  }

  chat(request: ChatRequest): Promise<ChatReply> {
    const exchanges = new Map<Lane, Exchange>();
    let shown = "";
    const onText = request.onText && ((text: string): void => request.onText?.((shown = text)));
    const restart = (): void => (shown ? onText?.("") : undefined);

    return this.persevere(request, async (place, watchdog, watch) => {
      const { lane, flight } = place;
      const isPlain = !onText && exchanges.size === 0 && this.mayGoPlain(place);
      const exchange = exchanges.get(lane) ?? lane.server.exchange(request);
      exchanges.set(lane, exchange);
      watchdog.isPlain = isPlain;
      let hasBegun = isPlain;
      const onProgress = (): void => {
        watchdog.heard();
        lane.heardAt = performance.now();
        if (hasBegun) return;
        hasBegun = true;
        lane.throttle.firstToken(flight, lane.heardAt);
        this.lanes.admit();
      };
      const { signal } = watchdog;
      const { profile, model } = await lane.server.identify(signal);
      const delivery = { signal, onText, onWait: request.onWait, onProgress, restart, isPlain };
      const { overran, ...reply } = await exchange.run(profile, model, delivery);
      if (overran && watch.hasAlternative()) throw new Failure("The answer had no end.");
      return { ...reply, model };
    });
  }

  async name(signal?: AbortSignal, onWait?: ChatRequest["onWait"]): Promise<string> {
    const known = [...this.lanes.up, ...this.lanes.all].find(({ server }) => server.model)?.server.model;
    const ask = async ({ lane }: Place, watchdog: Watchdog): Promise<string> =>
      (await lane.server.identify(watchdog.signal)).model;
    return known ?? this.persevere({ signal, onWait }, ask, false);
  }

  /** A stream keeps a gateway from hanging up on a slow answer, and shows the throttle when the answer began. */
  private mayGoPlain({ lane: { throttle }, flight }: Place): boolean {
    if (flight.round || throttle.limit < CROWD) return false;
    return throttle.latency === undefined ? flight.load > SCOUTS : throttle.latency < this.timings.quickAnswer;
  }

  private async persevere<T>(
    { signal, onWait }: Pick<ChatRequest, "signal" | "onWait">,
    attempt: (place: Place, watchdog: Watchdog, watch: Watch) => Promise<T>,
    isAnswer = true,
  ): Promise<T> {
    const patience = new Patience(this.timings, { signal, onWait });
    const failures: Failures = new Map();
    for (;;) {
      const place = await this.lanes.enter(failures, signal);
      const hasAlternative = (): boolean => this.lanes.up.some((lane) => lane !== place.lane && !failures.has(lane));
      const watch = {
        hasAlternative,
        isOnlyServer: this.lanes.all.length === 1,
        stalls: patience.stalls,
        signal,
        onWait,
      };
      const watchdog = new Watchdog(place, watch, this.timings);
      try {
        const result = await attempt(place, watchdog, watch).finally(() => watchdog.stop());
        if (isAnswer) this.lanes.answered(place);
        else this.lanes.abandoned(place);
        return result;
      } catch (error) {
        if (signal?.aborted || !isServers(error)) {
          this.lanes.abandoned(place);
          throw signal?.aborted ? signal.reason : error;
        }
        this.lanes.failed(place, error);
        failures.set(place.lane, error);
      }
      if (hasAlternative()) continue;
      const isLastResort = this.lanes.up.length === 0 && failures.size < this.lanes.all.length;
      if (isLastResort) continue;
      this.pausing++;
      const isWorthRepeating = await patience.waitOut([...failures.values()]).finally(() => this.pausing--);
      if (!isWorthRepeating) throw this.giveUp(failures);
      failures.clear();
    }
  }

  private giveUp(failures: Failures): ModelError {
    const causes = [...failures].map(([{ server }, error]) => server.explain(error));
    for (const { server } of failures.keys()) server.forget();
    // A server that is still up can take the next passage, so the others' faults must not stop the run.
    const cause = causes[[...failures.keys()].findIndex((lane) => lane.isUp)];
    const messages = [...new Set(causes.map(({ message }) => message))].join(" ");
    return cause ?? new ModelError(causes[0]?.fault ?? "server", `None of the servers can be used. ${messages}`);
  }
}
