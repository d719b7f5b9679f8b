import { GooseError } from "../errors";

export interface ChatMessage {
  role: "system" | "user" | "assistant";
  content: string;
}

export interface ChatRequest {
  messages: ChatMessage[];
  /** Constrains the reply where the server can. The caller still validates it. */
  format?: { name: string; schema: Record<string, unknown> };
  /** The longest answer worth waiting for. It is lowered to fit the context, but not below `minTokens`. */
  maxTokens: number;
  minTokens: number;
  temperature: number;
  topP: number;
  seed: number;
  signal?: AbortSignal;
  /** Called with the whole answer so far, without thinking. It starts again from "" after a retry or a closing tag. */
  onText?: (text: string) => void;
  /** Called with a few words for the user while no answer is coming: the model loads, the server is busy. */
  onWait?: (reason: string) => void;
}

export interface ChatReply {
  /** The answer, without the model's thinking. A refusal's words are here too. */
  text: string;
  /** The thinking, whether it came in its own field or in think tags. */
  reasoning: string;
  finish: "stop" | "length" | "refusal";
  /** Which model wrote it, since servers that share a batch may each run another. */
  model?: string;
  usage?: { promptTokens: number; completionTokens: number };
}

export interface ChatModel {
  /** Rejects with a ModelError, or with the signal's reason once it is aborted. */
  chat(request: ChatRequest): Promise<ChatReply>;
  /** The name that rows record. It may have to ask the server. */
  name(signal?: AbortSignal, onWait?: ChatRequest["onWait"]): Promise<string>;
}

export type ModelFault = "address" | "key" | "model" | "quota" | "context" | "proxy" | "certificate" | "server";

/** In the user's words. */
export const FAULT_NAMES: Record<ModelFault, string> = {
  address: "address",
  key: "key",
  model: "model",
  quota: "credit",
  context: "context size",
  proxy: "proxy",
  certificate: "certificate",
  server: "server",
};

export class ModelError extends GooseError {
  constructor(
    readonly fault: ModelFault,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
