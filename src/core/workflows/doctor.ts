import { GooseError } from "../errors";
import { type ChatModel, FAULT_NAMES, ModelError } from "../models/chat";
import { noSuchModel } from "../models/explain";
import type { ServerSettings } from "../models/server";
import { type Survey, surveyServer } from "../models/survey";
import { describeDuration, type Timings } from "../models/timings";
import { freshSeed } from "../task/random";
import type { Recipe } from "../task/row";
import { plural } from "../task/text";
import { TrainerError } from "../training/dashboard";
import type { RayClient } from "../training/ray-client";
import { describeTrial, trialProposal } from "./trial";

/** What the longest passage takes, with either recipe's instructions and reply. */
const NEEDED_CONTEXT_TOKENS = 4096;

/** Somebody is watching, and wants a diagnosis sooner than a batch would give up. */
const IMPATIENT: Partial<Timings> = { unavailable: 5_000, busy: 60_000, silence: 300_000 };

/** One thing that was tried. */
export interface Check {
  /** For a fault, its name. */
  subject: string;
  text: string;
  details?: string[];
  fault?: GooseError;
}

export interface Examination {
  /** For the trial proposal. Without one, the model need only answer, as a judge or a student must. */
  recipe?: Recipe;
  signal: AbortSignal;
  onWait?: (reason: string) => void;
  timings?: Partial<Timings>;
}

/** Follows the path of a real request, up to the first fault that blocks it. */
export async function* examineServer(settings: ServerSettings, examination: Examination): AsyncGenerator<Check> {
  const survey = (): Promise<Survey> =>
    surveyServer(settings, examination.signal, { ...IMPATIENT, ...examination.timings });
  try {
    const found = await survey();
    if (!found.unlisted) {
      const text = `${found.address} answers as ${found.dialect.name}, with ${plural(found.served.length, "model")}.`;
      yield { subject: "address", text };
    }
    if (found.model === undefined) throw found.unlisted ?? noSuchModel(found);

    const trial = await examineModel(found.connection, examination).catch((error: unknown) => {
      throw withContextSetting(error, found);
    });
    yield { subject: "model", text: describeModel(found) };
    yield trial;
    // Ollama and LM Studio know the context only now that the trial has loaded the model.
    yield contextCheck(found.contextTokens === undefined && !found.unlisted ? await survey() : found);
  } catch (error) {
    yield faultCheck(error);
  }
}

/** Tries any model, on a server or not. Rejects with its fault. */
export async function examineModel(model: ChatModel, { recipe, signal, onWait }: Examination): Promise<Check> {
  const started = performance.now();
  const took = (): string => describeDuration(Math.max(1000, performance.now() - started));
  const session = { model, seed: freshSeed(), signal, onWait };
  if (recipe) {
    onWait?.("Asking for a trial proposal");
    const details = describeTrial(await trialProposal(session, recipe));
    return { subject: "trial", text: `The ${recipe} recipe made a proposal in ${took()}.`, details };
  }
  const messages = [{ role: "user" as const, content: "Name a colour." }];
  await model.chat({ ...session, messages, maxTokens: 16, minTokens: 1, temperature: 1, topP: 1 });
  return { subject: "trial", text: `It answered a short question in ${took()}.` };
}

/** Starts no job, and uploads nothing. */
export async function examineTrainer(
  connect: () => Promise<RayClient> | RayClient,
  signal: AbortSignal,
): Promise<Check> {
  try {
    const client = await connect();
    return { subject: "trainer", text: `${client.address} answers as Ray ${await client.version(signal)}.` };
  } catch (error) {
    const check = faultCheck(error);
    return { ...check, subject: `trainer ${check.subject}` };
  }
}

/** Throws again what is no fault of the connection: a bug, or the user's cancelling. */
export function faultCheck(error: unknown): Check {
  if (!(error instanceof GooseError)) throw error;
  // Any other is an address that could not be read, or that is not allowed.
  const subject =
    error instanceof ModelError ? FAULT_NAMES[error.fault] : error instanceof TrainerError ? error.fault : "address";
  return { subject, text: error.message, fault: error };
}

function describeModel({ model = "", served, unlisted }: Survey): string {
  if (unlisted) return `${model} answers, though the server gives no list of models.`;
  return served.includes(model) ? `${model} answers.` : `${model} answers, though the server does not list that name.`;
}

function contextCheck(survey: Survey): Check {
  const subject = FAULT_NAMES.context;
  const needed = `The longest passages need ${plural(NEEDED_CONTEXT_TOKENS, "token")}.`;
  if (survey.contextTokens === undefined) return { subject, text: `The server does not say. ${needed}` };
  const text = `The context holds ${plural(survey.contextTokens, "token")}. ${needed}`;
  if (survey.contextTokens >= NEEDED_CONTEXT_TOKENS) return { subject, text };
  const fault = new ModelError("context", `${text} Have the server load the model with a longer context.`);
  return faultCheck(withContextSetting(fault, survey));
}

function withContextSetting(error: unknown, { dialect: { name, contextSetting } }: Survey): unknown {
  if (!(error instanceof ModelError) || error.fault !== "context" || !contextSetting) return error;
  return new ModelError("context", `${error.message} In ${name}, set ${contextSetting}.`, { cause: error });
}
