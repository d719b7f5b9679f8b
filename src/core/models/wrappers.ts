import { GooseError } from "../errors";
import type { ChatModel, ChatRequest } from "./chat";

function around(model: ChatModel, chat: ChatModel["chat"]): ChatModel {
  return { name: (signal, onWait) => model.name(signal, onWait), chat };
}

/** The last gate before the network: every text of every request goes through `change`. */
export function rewriting(model: ChatModel, change: (text: string) => string): ChatModel {
  // A schema's enums quote the passage. Its other strings are ours.
  const inEnums = (key: string, value: unknown): unknown => (key === "enum" ? (value as string[]).map(change) : value);
  return around(model, (request) =>
    model.chat({
      ...request,
      messages: request.messages.map((message) => ({ ...message, content: change(message.content) })),
      format: request.format && (JSON.parse(JSON.stringify(request.format, inEnums)) as ChatRequest["format"]),
    }),
  );
}

export interface Meter {
  tokens: number;
}

/** Counts the tokens that the server reports, read and written. */
export function metered(model: ChatModel, meter: Meter): ChatModel {
  return around(model, async (request) => {
    const reply = await model.chat(request);
    meter.tokens += (reply.usage?.promptTokens ?? 0) + (reply.usage?.completionTokens ?? 0);
    return reply;
  });
}

/** For one piece of work: its name is that of the model, or models, whose replies it has had. */
export function signed(model: ChatModel): ChatModel {
  const writers = new Set<string>();
  return {
    name: async (signal, onWait) => [...writers].join(" + ") || model.name(signal, onWait),
    async chat(request) {
      const reply = await model.chat(request);
      if (reply.model) writers.add(reply.model);
      return reply;
    },
  };
}

/** Refuses the replies of any other model, which would spoil a measurement. */
export function only(name: string, model: ChatModel): ChatModel {
  return around(model, async (request) => {
    const reply = await model.chat(request);
    if ((reply.model ?? name) === name) return reply;
    throw new GooseError(
      `A measurement is of one model, but both "${name}" and "${reply.model}" answered. Use servers that run the same one.`,
    );
  });
}
