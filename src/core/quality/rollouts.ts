import * as z from "zod";
import { promptHash } from "../hash";
import { type ChatModel, type ChatReply, ModelError } from "../models/chat";
import { extractLetter } from "../task/grade";
import { type Measurement, measurementSchema, type Role, type Task } from "../task/row";
import { promptWithoutPassage, studentPrompt } from "../task/student-prompt";
import { graded, rolloutsLeft, verdictOf } from "./difficulty";

export const DEFAULT_ROLLOUTS = 16;
export const MAX_ROLLOUTS = 1024;
export const DEFAULT_SAMPLING = { temperature: 1, topP: 1, maxTokens: 4096 };

const MIN_REPLY_TOKENS = 64;
const KEPT_REPLY_LENGTH = 3000;
const NO_LETTER = "none";

export const trialSchema = z.object({
  measurement: measurementSchema,
  /** One reply for each thing that the model did: a letter, "none", "cut off" or "failed". */
  replies: z.record(z.string(), z.string()),
  /** Requests made so far. Each has its own seed, also after a resume. */
  asked: z.number(),
});
/** A measurement, with what is too bulky for a row. */
export type Trial = z.infer<typeof trialSchema>;

export type Plan = Pick<Measurement, "model" | "role" | "sampling" | "planned" | "full">;

/** Goes on from an earlier trial where its rollouts still count. */
export function startTrial(task: Task, plan: Plan, earlier?: Trial): Trial {
  const hash = promptHash(task);
  const known = earlier?.measurement;
  const isSame = known?.promptHash === hash && JSON.stringify(known.sampling) === JSON.stringify(plan.sampling);
  if (earlier && isSame) {
    const planned = Math.max(plan.planned, known.planned);
    return structuredClone({
      ...earlier,
      measurement: { ...known, planned, full: plan.full || known.full, failed: 0 },
    });
  }
  return {
    measurement: { ...plan, promptHash: hash, right: 0, wrong: 0, cutOff: 0, failed: 0, picks: {} },
    replies: {},
    asked: 0,
  };
}

export interface Runner {
  model: ChatModel;
  /** Holds the number of requests at a time. */
  limit: <T>(request: () => Promise<T>) => Promise<T>;
  signal?: AbortSignal;
  onWait?: (reason: string) => void;
  /** With the error, where the server failed it. */
  onRollout?: (failure?: Error) => void;
}

/** Runs the rollouts that are owed, counting each into `trial` as it ends, so that an interruption loses none. */
export async function runTrial(task: Task, trial: Trial, runner: Runner): Promise<void> {
  const { measurement } = trial;
  try {
    while (rolloutsLeft(measurement) > 0 && measurement.failed === 0) {
      // A run that may stop early asks only for what it is sure to need.
      const sure = measurement.full ? Infinity : Math.max(1, 2 - graded(measurement));
      const batch = Array.from({ length: Math.min(sure, rolloutsLeft(measurement)) }, () =>
        runner.limit(() => rollOut(task, trial, runner)),
      );
      const stop = (await Promise.allSettled(batch)).find((result) => result.status === "rejected");
      if (stop) throw stop.reason;
    }
  } finally {
    if (measurement.role === "student") measurement.verdict = verdictOf(measurement);
  }
}

const promptFor = (task: Task, role: Role): string =>
  role === "no-passage" ? promptWithoutPassage(task) : studentPrompt(task);

async function rollOut(task: Task, trial: Trial, { model, signal, onWait, onRollout }: Runner): Promise<void> {
  const { measurement, replies } = trial;
  signal?.throwIfAborted();
  let failure: Error | undefined;
  try {
    const reply = await model.chat({
      ...measurement.sampling,
      messages: [{ role: "user", content: promptFor(task, measurement.role) }],
      minTokens: Math.min(MIN_REPLY_TOKENS, measurement.sampling.maxTokens),
      seed: parseInt(measurement.promptHash.slice(0, 7), 16) + trial.asked++,
      signal,
      onWait,
    });
    replies[count(measurement, reply, task.answer)] ??= shorten(
      [reply.reasoning, reply.text].filter(Boolean).join("\n\n"),
    );
  } catch (error) {
    if (!(error instanceof ModelError) || (error.fault !== "server" && error.fault !== "context")) throw error;
    failure = error;
    measurement.failed++;
    replies.failed = error.message;
  }
  onRollout?.(failure);
}

function count(measurement: Measurement, reply: ChatReply, answer: string): string {
  if (reply.finish === "length") {
    measurement.cutOff++;
    return "cut off";
  }
  if (reply.finish === "refusal")
    throw new ModelError("server", "The server refused the request, or filtered the reply.");
  if (!reply.text.trim()) {
    const hint = reply.reasoning ? " It sent only reasoning, so check the server's reasoning parser." : "";
    throw new ModelError("server", `The model's reply was empty.${hint}`);
  }
  const letter = extractLetter(reply.text) ?? NO_LETTER;
  measurement[letter === answer ? "right" : "wrong"]++;
  measurement.picks[letter] = (measurement.picks[letter] ?? 0) + 1;
  return letter;
}

/** Keeps both ends, since the choice is at the end. */
function shorten(reply: string): string {
  const half = KEPT_REPLY_LENGTH / 2;
  return reply.length > KEPT_REPLY_LENGTH ? `${reply.slice(0, half)}\n…\n${reply.slice(-half)}`.toWellFormed() : reply;
}
