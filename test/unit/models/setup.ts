import { onTestFinished } from "vitest";
import { ModelError, type ChatModel, type ChatRequest } from "../../../src/core/models/chat";
import type { ServerSettings } from "../../../src/core/models/server";
import { connectServer } from "../../support/connect";
import type { Timings } from "../../../src/core/models/timings";
import { startModelServer, type ModelServer, type ModelServerOptions, type Reply } from "../../support/model-server";

export const QUICK: Partial<Timings> = { firstPause: 1, longestPause: 5, afterFinish: 50 };

export const FORMAT = { name: "reply", schema: { type: "object", properties: {}, additionalProperties: false } };

/** A scripted server that lasts for one test, and a client connected to it. */
export async function serve(
  options: Partial<ModelServerOptions> = {},
  settings: Partial<ServerSettings> = {},
  timings: Partial<Timings> = {},
): Promise<{ server: ModelServer; model: ChatModel }> {
  const server = await startModelServer({ reply: () => "Hello.", ...options });
  onTestFinished(() => server.close());
  return {
    server,
    model: connectServer({ url: server.url, model: "scripted", ...settings }, { ...QUICK, ...timings }),
  };
}

/** Gives these replies in turn, and the last one from then on. */
export function inTurn(...replies: Reply[]): ModelServerOptions["reply"] {
  return ({ index }) => replies[Math.min(index, replies.length - 1)] ?? "";
}

export function asking(more: Partial<ChatRequest> = {}, content = "Say hello."): ChatRequest {
  return {
    messages: [{ role: "user", content }],
    maxTokens: 1000,
    minTokens: 200,
    temperature: 0.7,
    topP: 0.9,
    seed: 5,
    ...more,
  };
}

export async function errorOf(attempt: Promise<unknown>): Promise<ModelError> {
  const outcome = await attempt.catch((error: unknown) => error);
  if (outcome instanceof ModelError) return outcome;
  throw new Error(`Expected a ModelError, not ${JSON.stringify(outcome)}`, { cause: outcome });
}
