import * as z from "zod";
import { apiRootsOf, withoutVersion } from "./address";
import { DIALECTS, UNKNOWN_DIALECT, type Dialect } from "./dialects";
import { Failure, kindOf } from "./failure";
import type { Transport } from "./transport";

const size = z.number().positive().optional().catch(undefined);
const listedModel = z.object({
  id: z.string(),
  owned_by: z.string().catch(""),
  max_model_len: size,
  context_length: size,
});
const modelList = z.object({ data: z.array(listedModel).nullable() });

export interface ServerProfile {
  /** Where the API may be, likeliest first. */
  apiRoots: string[];
  dialect: Dialect;
  /** Whether it gave a list of models, even an empty one. */
  hasList?: boolean;
  served: string[];
  /** The one named, or else the only one served. */
  model?: string;
  contextTokens?: number;
  /** Whether the context was looked up again after the first answer. */
  askedOnceLoaded?: boolean;
  /** Why the server could not be asked just now. Such a profile is a guess, and is not kept. */
  failure?: Failure;
}

/** Asks a server about itself. No answer is required: only the chat route has to exist. */
export class Probe {
  constructor(
    private readonly transport: Transport,
    private readonly timeoutMs: number,
  ) {}

  async profile(address: string, named: string | undefined, signal: AbortSignal): Promise<ServerProfile> {
    const apiRoots = apiRootsOf(address);
    const guess = { apiRoots, dialect: UNKNOWN_DIALECT, served: [], model: named };
    for (const apiRoot of apiRoots) {
      const answer = await this.ask(`${apiRoot}/models`, signal);
      if (answer instanceof Failure && isOutOfReach(answer)) throw answer;
      if (answer instanceof Failure && !isAbsent(answer)) return { ...guess, failure: answer };
      const list = modelList.safeParse(answer).data;
      if (list) return this.describe(apiRoot, list.data ?? [], named, signal);
    }
    return guess;
  }

  /** Ollama and LM Studio load a model on first use, and know its context only then. */
  async contextOf(apiRoot: string, dialect: Dialect, model: string, signal?: AbortSignal): Promise<number | undefined> {
    const { context } = dialect;
    return context?.read(await this.ask(withoutVersion(apiRoot) + context.path, signal), model)?.tokens;
  }

  private async describe(
    apiRoot: string,
    models: z.infer<typeof listedModel>[],
    named: string | undefined,
    signal: AbortSignal,
  ): Promise<ServerProfile> {
    // LM Studio comes with an embedding model, which cannot chat.
    const served = models.map(({ id }) => id).filter((id) => !/embed/i.test(id));
    const model = named ?? (served.length === 1 ? served[0] : undefined);
    const listed = models.find(({ id }) => id === model);
    const profile = {
      apiRoots: [apiRoot],
      hasList: true,
      served,
      model,
      contextTokens: listed?.max_model_len ?? listed?.context_length,
    };
    const owners = (listed ? [listed] : models).map((each) => each.owned_by);
    const known = DIALECTS.find(({ owner }) => owners.some((name) => owner?.test(name)));

    // Ollama gives a model's publisher as its owner, so an unknown owner settles nothing.
    for (const dialect of known ? [known] : DIALECTS) {
      if (!dialect.context) continue;
      const answer = await this.ask(withoutVersion(apiRoot) + dialect.context.path, signal);
      const context = dialect.context.read(answer, model ?? "");
      if (context) return { ...profile, dialect, contextTokens: context.tokens ?? profile.contextTokens };
      if (answer instanceof Failure && kindOf(answer) === "loading") return { ...profile, dialect, failure: answer };
    }
    return { ...profile, dialect: known ?? UNKNOWN_DIALECT };
  }

  /** The server's answer, or the Failure that came instead. */
  private async ask(url: string, signal?: AbortSignal): Promise<unknown> {
    signal?.throwIfAborted();
    const lookup = new AbortController();
    const cancel = (): void => lookup.abort(signal?.reason);
    const timer = setTimeout(() => lookup.abort(new Failure("", { status: 503 })), this.timeoutMs);
    signal?.addEventListener("abort", cancel);
    try {
      return await this.transport.lookUp(url, lookup.signal);
    } catch (error) {
      if (error instanceof Failure) return error;
      throw error;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
    }
  }
}

function isOutOfReach(failure: Failure): boolean {
  return ["unreachable", "proxy", "certificate"].includes(kindOf(failure));
}

function isAbsent(failure: Failure): boolean {
  return ["path", "model", "rejected"].includes(kindOf(failure));
}
