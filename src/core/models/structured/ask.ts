import type * as z from "zod";
import { GooseError } from "../../errors";
import type { ChatModel, ChatReply } from "../chat";
import type { Range } from "../../task/range";
import { excerpt } from "../../task/text";
import { findJsonObject } from "./reply-json";

const ATTEMPTS = 3;
const TEMPERATURE = 0.7;
/** A model that failed once tends to fail the same way unless it is loosened. */
const TEMPERATURE_STEP = 0.15;

/** One piece of work with a model, which may take several requests. */
export interface Session {
  model: ChatModel;
  seed: number;
  signal?: AbortSignal;
  /** Reports the span and pivots, as offsets in the passage, while the reply is still arriving. */
  onFound?: (span: Range, pivots: Range[]) => void;
  onWait?: (reason: string) => void;
}

/** What is wrong with a reply, in words that serve both the model's retry and the user. */
export class ReplyFault extends Error {}

/** The model answered, but never usably. Another passage may well succeed. */
export class UnusableReplyError extends GooseError {}

export interface Question<Reply, Result> {
  name: string;
  system: string;
  /** The request, and the schema that constrains the reply. Both may tighten after a fault. */
  build(isRetry: boolean): { prompt: string; schema: Record<string, unknown> };
  /** The field by which the reply's object is recognised. */
  key: string;
  shape: z.ZodType<Reply>;
  /** The text that the reply is about. */
  source: string;
  expectedTokens: number;
  temperature?: number;
  onText?: (text: string) => void;
  /** Throws a ReplyFault to have the model try again. */
  read(reply: Reply): Result;
}

/** Asks until the reply is usable, each time saying what was wrong with the last. */
export async function ask<Reply, Result>(session: Session, question: Question<Reply, Result>): Promise<Result> {
  let fault: string | undefined;
  let maxTokens = 2 * question.expectedTokens;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const { prompt, schema } = question.build(fault !== undefined);
    const complaint = fault ? `\n\nYour last reply could not be used: ${fault}. Answer again, with that mended.` : "";
    const reply = await session.model.chat({
      messages: [
        { role: "system", content: question.system },
        { role: "user", content: prompt + complaint },
      ],
      format: { name: question.name, schema },
      maxTokens,
      minTokens: Math.ceil(question.expectedTokens / 2),
      temperature: (question.temperature ?? TEMPERATURE) + attempt * TEMPERATURE_STEP,
      topP: 0.95,
      seed: session.seed + attempt,
      signal: session.signal,
      onText: question.onText,
      onWait: session.onWait,
    });
    try {
      return question.read(validate(reply, question));
    } catch (error) {
      if (!(error instanceof ReplyFault)) throw error;
      fault = error.message;
      if (reply.finish === "length") maxTokens = Math.ceil(maxTokens * 1.5);
      if (attempt + 1 < ATTEMPTS) session.onWait?.(`Asking again, because ${fault}`);
    }
  }
  throw new UnusableReplyError(
    `The model gave no usable reply in ${ATTEMPTS} tries: ${fault}. Try again, try another passage, or use a stronger model.`,
  );
}

function validate<Reply>(reply: ChatReply, { key, shape, source }: Question<Reply, unknown>): Reply {
  if (reply.finish === "refusal") throw new ReplyFault(`the model refused ("${excerpt(reply.text, 120)}")`);
  // Some servers put the whole answer in the reasoning field. Unfinished thinking holds only sketches.
  const json =
    findJsonObject(reply.text, key, source) ??
    (reply.finish === "stop" ? findJsonObject(reply.reasoning, key, source) : undefined);
  if (json === undefined) {
    if (reply.finish === "length") throw new ReplyFault("the reply was cut off at the token limit before it ended");
    if (!reply.text.trim()) throw new ReplyFault("the reply was empty");
    const isRefusal = /^\W*(?:sorry|I(?:['’]m| am) (?:sorry|unable)|I (?:can['’]?t|cannot|won['’]t))/i.test(reply.text);
    const cause = isRefusal ? "the model refused" : `the reply held no JSON object with "${key}"`;
    throw new ReplyFault(`${cause} ("${excerpt(reply.text, 120)}")`);
  }
  const parsed = shape.safeParse(json);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new ReplyFault(`the reply had the wrong shape ("${issue?.path.join(".")}": ${issue?.message})`);
}
