import { normaliseAddress } from "./address";
import { ModelError, type ChatRequest } from "./chat";
import { Exchange, type Connection } from "./exchange";
import { type Circumstances, explain, noSuchModel } from "./explain";
import { Failure } from "./failure";
import { Probe, type ServerProfile } from "./probe";
import { Quirks } from "./quirks";
import { SharedAnswer } from "./shared-answer";
import type { Timings } from "./timings";
import { Transport } from "./transport";

export interface ServerSettings {
  url: string;
  /** May be left out when the server has only one. */
  model?: string;
  apiKey?: string;
}

/** One OpenAI-compatible server, and what has been learnt of it. Whether to try again is the caller's decision. */
export class Server {
  readonly address: string;
  /** The one named, or else the one that the server was last seen to have. */
  model?: string;
  readonly #apiKey?: string;
  private readonly named?: string;
  private readonly connection: Connection;
  private readonly profile: SharedAnswer<ServerProfile>;
  private served: readonly string[] = [];

  constructor({ url, model, apiKey }: ServerSettings, timings: Timings) {
    this.address = normaliseAddress(url);
    this.model = this.named = model?.trim() || undefined;
    this.#apiKey = usableKey(apiKey);
    const transport = new Transport(this.address, this.#apiKey);
    const probe = new Probe(transport, timings.lookup);
    this.connection = { transport, probe, quirks: new Quirks(), timings };
    this.profile = new SharedAnswer(
      (signal) => probe.profile(this.address, this.named, signal),
      (profile) => !profile.failure,
    );
  }

  exchange(request: ChatRequest): Exchange {
    return new Exchange(this.connection, request);
  }

  async identify(signal?: AbortSignal): Promise<{ profile: ServerProfile; model: string }> {
    const profile = await this.profile.get(signal);
    [this.model, this.served] = [profile.model, profile.served];
    if (profile.model === undefined) throw profile.failure ?? noSuchModel(this.circumstances());
    return { profile, model: profile.model };
  }

  /** What the server says of itself just now, whether or not that names a model. */
  describe(signal?: AbortSignal): Promise<ServerProfile> {
    return this.profile.get(signal);
  }

  explain(error: Failure | ModelError): ModelError {
    return error instanceof Failure ? explain(error, this.circumstances()) : error;
  }

  /** After a failure, the user's next step is often to restart the server with another model or a longer context. */
  forget(): void {
    this.profile.forget();
    this.model = this.named;
  }

  private circumstances(): Circumstances {
    return { address: this.address, apiKey: this.#apiKey, model: this.model, served: this.served };
  }
}

function usableKey(typed: string | undefined): string | undefined {
  const key = typed?.trim();
  if (key && /[^\x20-\x7e]/.test(key)) {
    throw new ModelError("key", "The key holds a line break or a character that no key has. Copy and enter it again.");
  }
  return key || undefined;
}
