import { type ChatModel, ModelError } from "./chat";
import { Failure, kindOf, notAnAnswer } from "./failure";
import type { ServerProfile } from "./probe";
import { connectServers } from "./scheduler";
import { Server, type ServerSettings } from "./server";
import { TIMINGS, type Timings } from "./timings";

/** What a server says of itself. */
export interface Survey extends Pick<ServerProfile, "dialect" | "served" | "model" | "contextTokens"> {
  address: string;
  connection: ChatModel;
  /** Why there is no list of models. A named model may answer all the same. */
  unlisted?: ModelError;
}

/** Asks once, and sends no text. Rejects with a ModelError when no request could get through. */
export async function surveyServer(
  settings: ServerSettings,
  signal: AbortSignal,
  timings: Partial<Timings> = {},
): Promise<Survey> {
  const server = new Server(settings, { ...TIMINGS, ...timings });
  try {
    const { failure, hasList, ...profile } = await server.describe(signal);
    if (failure && kindOf(failure) === "redirect") throw failure;
    const unlisted = hasList ? undefined : whyUnlisted(server, failure, Boolean(settings.apiKey?.trim()));
    return { ...profile, address: server.address, connection: connectServers([settings], { timings }), unlisted };
  } catch (error) {
    throw error instanceof Failure ? server.explain(error) : error;
  }
}

function whyUnlisted(server: Server, failure: Failure | undefined, hasKey: boolean): ModelError {
  // A key can be limited to chat, and only a trial tells such a key from a wrong one.
  if (failure?.details.status === 403 && hasKey) {
    return new ModelError("model", `The server at ${server.address} does not let your key list its models.`);
  }
  return server.explain(failure ?? notAnAnswer());
}
