import type { ChatReply, ChatRequest, ModelFault } from "../chat";

export type PlainRequest = Omit<ChatRequest, "signal" | "onText" | "onWait">;

/** The model's process takes one request at a time, and ends each with a reply or a failure. */
export type ToProcess = { type: "chat"; request: PlainRequest } | { type: "cancel" };

export type FromProcess =
  | { type: "loaded" }
  | { type: "text"; text: string }
  | { type: "reply"; reply: ChatReply }
  | { type: "failure"; fault: ModelFault; message: string };
