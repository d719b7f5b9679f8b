import { normaliseAddress } from "./address";
import { ModelError, type ChatModel, type ChatReply, type ChatRequest } from "./chat";
import { Exchange, type Connection } from "./exchange";
import { explain, noSuchModel } from "./explain";
import { Failure } from "./failure";
import { Probe, type ServerProfile } from "./probe";
import { Quirks } from "./quirks";
import { Patience } from "./retry";
import { SharedAnswer } from "./shared-answer";
import { TIMINGS, type Timings } from "./timings";
import { Transport } from "./transport";

export interface ServerSettings {
  url: string;
  /** May be left out when the server has only one. */
  model?: string;
  apiKey?: string;
}

/** A model behind an OpenAI-compatible server. Keep it between requests: it remembers what the server accepts. */
export function connectServer(settings: ServerSettings, timings: Partial<Timings> = {}): ChatModel {
  return new ServerModel(settings, { ...TIMINGS, ...timings });
}

class ServerModel implements ChatModel {
  readonly #apiKey?: string;
  private readonly address: string;
  private readonly named?: string;
  private readonly connection: Connection;
  private readonly profile: SharedAnswer<ServerProfile>;

  constructor({ url, model, apiKey }: ServerSettings, timings: Timings) {
    this.address = normaliseAddress(url);
    this.named = model?.trim() || undefined;
    this.#apiKey = usableKey(apiKey);
    const transport = new Transport(this.address, this.#apiKey);
    const probe = new Probe(transport, timings.lookup);
    this.connection = { transport, probe, quirks: new Quirks(), timings };
    this.profile = new SharedAnswer(
      (signal) => probe.profile(this.address, this.named, signal),
      (profile) => !profile.failure,
    );
  }

  chat(request: ChatRequest): Promise<ChatReply> {
    const exchange = new Exchange(this.connection, request);
    return this.persevere(request, (profile, model) => exchange.run(profile, model));
  }

  async name(signal?: AbortSignal, onWait?: ChatRequest["onWait"]): Promise<string> {
    return this.named ?? this.persevere({ signal, onWait }, (_, model) => model);
  }

  private async persevere<T>(
    listener: Pick<ChatRequest, "signal" | "onWait">,
    attempt: (profile: ServerProfile, model: string) => T | Promise<T>,
  ): Promise<T> {
    const patience = new Patience(this.connection.timings, listener);
    const circumstances = { address: this.address, apiKey: this.#apiKey, model: this.named, served: [] as string[] };
    for (;;) {
      try {
        const profile = await this.profile.get(listener.signal);
        Object.assign(circumstances, { model: profile.model, served: profile.served });
        if (profile.model === undefined) throw profile.failure ?? noSuchModel(circumstances);
        return await attempt(profile, profile.model);
      } catch (error) {
        listener.signal?.throwIfAborted();
        if (error instanceof Failure && (await patience.waitOut(error))) continue;
        // The user's next step is often to restart the server with another model or a longer context.
        this.profile.forget();
        throw error instanceof Failure ? explain(error, circumstances) : error;
      }
    }
  }
}

function usableKey(typed: string | undefined): string | undefined {
  const key = typed?.trim();
  if (key && /[^\x20-\x7e]/.test(key)) {
    throw new ModelError("key", "The key holds a line break or a character that no key has. Copy and enter it again.");
  }
  return key || undefined;
}
