import type { ChatMessage, ChatRequest } from "./chat";
import type { Dialect } from "./dialects";
import { kindOf, type Failure } from "./failure";

/** Extra tokens for a model that thinks although it was asked not to. */
const THINKING_HEADROOM = 8192;

/** Fields that a request can do without. */
const OPTIONAL_FIELDS = [
  "response_format",
  "chat_template_kwargs",
  "reasoning_effort",
  "stream_options",
  "stream",
  "temperature",
  "top_p",
  "seed",
  "max_tokens",
  "max_completion_tokens",
];
/** What is left out, all at once, when a server refuses a request without saying why. */
const EXTRAS = ["response_format", "chat_template_kwargs", "reasoning_effort", "stream_options"];
const UNSUPPORTED =
  /support|unknown|unrecogni|unexpected|extra|not (permitted|allowed)|verified|invalid (think|reasoning)/i;
const ABOUT_FORMAT = /response.format|json.schema|structured.output|guided/i;

export type RequestBody = Record<string, unknown>;

/** What a connection has learnt about the requests that its server and model accept. */
export class Quirks {
  private readonly refused = new Set<string>();
  private noSystemRole = false;
  private longestAnswer = Infinity;
  thinks = false;

  /** Only for structured replies: a student's limit is part of what a measurement records. */
  headroom(request: ChatRequest): number {
    return request.format && this.thinks ? THINKING_HEADROOM : 0;
  }

  body(request: ChatRequest, model: string, dialect: Dialect, limit: number, without: readonly string[]): RequestBody {
    const { format, messages } = request;
    const limitField = [dialect.tokenLimitField, "max_tokens", "max_completion_tokens"].find(
      (field) => !this.refused.has(field),
    );
    const body: RequestBody = {
      model,
      messages: this.noSystemRole ? withoutSystemRole(messages) : messages,
      ...(limitField && { [limitField]: Math.min(limit, this.longestAnswer) }),
      temperature: request.temperature,
      top_p: request.topP,
      seed: request.seed,
      ...(!this.refused.has("stream") && { stream: true, stream_options: { include_usage: true } }),
      ...(format && { response_format: { type: "json_schema", json_schema: { ...format, strict: true } } }),
      ...(format && dialect.thinkingOff),
    };
    return Object.fromEntries(
      Object.entries(body).filter(([field]) => !this.refused.has(field) && !without.includes(field)),
    );
  }

  /** Whether the failure names something in `sent` that the next request will do without. */
  learnFrom(failure: Failure, sent: RequestBody): boolean {
    const { message, details } = failure;
    if (details.network || !["rejected", "broken", "path"].includes(kindOf(failure))) return false;

    const longest = Number(/at most (\d+) completion tokens/.exec(message)?.[1]);
    if (longest < Number(sent.max_tokens ?? sent.max_completion_tokens)) {
      this.longestAnswer = longest;
      return true;
    }
    const hasSystemRole = (sent.messages as ChatMessage[]).some(({ role }) => role === "system");
    if (hasSystemRole && /system.{0,20}not supported|not support 'system'|roles must alternate/i.test(message)) {
      this.noSystemRole = true;
      return true;
    }
    const field = blamedField(failure, sent);
    if (field) this.refused.add(field);
    // OpenAI refuses a temperature for just those models that reason.
    if (field === "temperature") this.thinks = true;
    return field !== undefined;
  }

  /** Stops sending fields whose absence cured a refusal. */
  giveUp(fields: readonly string[]): void {
    for (const field of fields) this.refused.add(field);
  }
}

/** What to try leaving out after an unexplained failure, and whether a cure would hold for other requests too. */
export function suspectsIn(failure: Failure, sent: RequestBody): { fields: string[]; lasting: boolean } {
  const kind = kindOf(failure);
  // One schema that will not compile says nothing about the next.
  const aboutSchema = /grammar|schema/i.test(failure.message) && ["rejected", "broken"].includes(kind);
  const fields = aboutSchema ? ["response_format"] : kind === "rejected" ? EXTRAS : [];
  return { fields: fields.filter((field) => field in sent), lasting: !aboutSchema };
}

function blamedField(failure: Failure, sent: RequestBody): string | undefined {
  const { message, details } = failure;
  const candidates = OPTIONAL_FIELDS.filter((field) => field in sent);
  const complains = UNSUPPORTED.test(message);
  if (details.param && candidates.includes(details.param) && complains) return details.param;
  // The first one mentioned, because some servers go on to repeat the whole request.
  const mentioned = message.match(/\w+/g)?.find((word) => candidates.includes(word));
  if (mentioned && complains) return mentioned;
  return "response_format" in sent && ABOUT_FORMAT.test(`${details.param ?? ""} ${message}`)
    ? "response_format"
    : undefined;
}

function withoutSystemRole(messages: readonly ChatMessage[]): ChatMessage[] {
  const merged: ChatMessage[] = [];
  for (const { role: original, content } of messages) {
    const role = original === "system" ? "user" : original;
    const previous = merged.at(-1);
    if (previous?.role === role) previous.content += `\n\n${content}`;
    else merged.push({ role, content });
  }
  return merged;
}
