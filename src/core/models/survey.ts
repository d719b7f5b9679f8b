import { normaliseAddress } from "./address";
import { type ChatModel, ModelError } from "./chat";
import { type Circumstances, explain } from "./explain";
import { Failure, kindOf, notAnAnswer } from "./failure";
import { Probe, type ServerProfile } from "./probe";
import { connectServers } from "./scheduler";
import type { ServerSettings } from "./server";
import { TIMINGS, type Timings } from "./timings";
import { Transport } from "./transport";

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
  const connection = connectServers([settings], { timings });
  const address = normaliseAddress(settings.url);
  const [apiKey, model] = [settings.apiKey?.trim() || undefined, settings.model?.trim() || undefined];
  const circumstances = { address, apiKey, model, served: [] };
  const probe = new Probe(new Transport(address, apiKey), timings.lookup ?? TIMINGS.lookup);
  try {
    const { failure, hasList, ...profile } = await probe.profile(address, model, signal);
    if (failure && kindOf(failure) === "redirect") throw failure;
    const unlisted = hasList ? undefined : whyUnlisted(failure, circumstances);
    return { ...profile, address, connection, unlisted };
  } catch (error) {
    throw error instanceof Failure ? explain(error, circumstances) : error;
  }
}

function whyUnlisted(failure: Failure | undefined, circumstances: Circumstances): ModelError {
  // A key can be limited to chat, and only a trial tells such a key from a wrong one.
  if (failure?.details.status === 403 && circumstances.apiKey) {
    return new ModelError("model", `The server at ${circumstances.address} does not let your key list its models.`);
  }
  return explain(failure ?? notAnAnswer(), circumstances);
}
