import type { ChatModel } from "./chat";
import { connectServers } from "./scheduler";
import type { ServerSettings } from "./server";
import type { Timings } from "./timings";

export type { ServerSettings };

/** A model behind one OpenAI-compatible server. Keep it between requests: it remembers what the server accepts. */
export function connectServer(settings: ServerSettings, timings: Partial<Timings> = {}): ChatModel {
  return connectServers([settings], { timings });
}
