import { Budget } from "./budget";
import type { ChatReply, ChatRequest } from "./chat";
import { Failure, kindOf } from "./failure";
import type { Probe, ServerProfile } from "./probe";
import { suspectsIn, type Quirks, type RequestBody } from "./quirks";
import type { Completion } from "./reply";
import { type Listener, readAnswer } from "./stream";
import type { Timings } from "./timings";
import type { Transport } from "./transport";

export interface Connection {
  transport: Transport;
  probe: Probe;
  quirks: Quirks;
  timings: Timings;
}

/** How one attempt's answer is wanted. */
export interface Delivery extends Listener {
  /** As one document, not as a stream. */
  isPlain: boolean;
  /** Takes back the text that an earlier request showed. */
  restart: () => void;
}

type Reply = ChatReply & Pick<Completion, "overran">;

/** One chat request, reshaped until the server takes it. Failures that only time can cure are left to the caller. */
export class Exchange {
  private readonly budget: Budget;
  private leftOut = { fields: [] as string[], lasting: false };

  constructor(
    private readonly connection: Connection,
    private readonly request: ChatRequest,
  ) {
    this.budget = new Budget(request);
  }

  // Every repeat drops a field, lowers the limit or adds the one headroom, so the loop ends.
  async run(profile: ServerProfile, model: string, delivery: Delivery): Promise<Reply> {
    const { quirks } = this.connection;
    const limitNow = (): number => this.budget.limit(profile.contextTokens, quirks.headroom(this.request));
    for (;;) {
      if (profile.dialect.overflowsSilently) this.budget.checkBefore(profile.contextTokens);
      const [apiRoot = ""] = profile.apiRoots;
      const limit = limitNow();
      const without = [...this.leftOut.fields, ...(delivery.isPlain ? ["stream", "stream_options"] : [])];
      const body = quirks.body(this.request, model, profile.dialect, limit, without);
      try {
        const reply = await this.send(apiRoot, body, limit, delivery);
        await this.checkContext(reply, profile, apiRoot, model);
        const ranOutThinking = reply.finish === "length" && limitNow() > limit;
        if (!ranOutThinking) return reply;
      } catch (error) {
        if (!(error instanceof Failure) || !this.adapt(error, profile, { apiRoot, body, limit })) throw error;
      }
    }
  }

  private async send(apiRoot: string, body: RequestBody, limit: number, delivery: Delivery): Promise<Reply> {
    const { transport, quirks, timings } = this.connection;
    delivery.restart();
    const answer = await transport.complete(apiRoot, body, delivery.signal);
    const { thought, ...reply } = await readAnswer(answer, limit, delivery, timings.afterFinish);
    if (thought && this.request.format) quirks.thinks = true;
    if (this.leftOut.lasting) quirks.giveUp(this.leftOut.fields);
    return reply;
  }

  private async checkContext(reply: ChatReply, profile: ServerProfile, apiRoot: string, model: string): Promise<void> {
    const { dialect } = profile;
    if (profile.contextTokens === undefined && !profile.askedOnceLoaded) {
      profile.contextTokens = await this.connection.probe.contextOf(apiRoot, dialect, model, this.request.signal);
      profile.askedOnceLoaded = true;
    }
    this.budget.checkAfter(reply, profile.contextTokens, dialect.overflowsSilently ?? false);
  }

  /** Whether the next request will differ in a way that may cure this failure. */
  private adapt(
    failure: Failure,
    profile: ServerProfile,
    sent: { apiRoot: string; body: RequestBody; limit: number },
  ): boolean {
    const kind = kindOf(failure);
    if (kind === "overflow") {
      profile.contextTokens = this.budget.shrinkAfter(failure, sent.limit, profile.contextTokens);
      return true;
    }
    if (this.connection.quirks.learnFrom(failure, sent.body)) return true;
    if (kind === "path") {
      const others = profile.apiRoots.filter((root) => root !== sent.apiRoot);
      if (others.length > 0) profile.apiRoots = others;
      return others.length > 0;
    }
    const { fields, lasting } = suspectsIn(failure, sent.body);
    if (fields.length > 0) this.leftOut = { fields: [...this.leftOut.fields, ...fields], lasting };
    return fields.length > 0;
  }
}
