import * as z from "zod";
import type { ChatReply } from "./chat";
import { brokenOff, Failure, notAnAnswer } from "./failure";
import { answerSoFar, splitThinking } from "./thinking";

/** No tokeniser averages this many, so a longer reply comes from a server that ignores the limit. */
const MOST_CHARACTERS_PER_TOKEN = 16;
const SPARE_CHARACTERS = 4096;

// What is usual must pass without a catch, which costs many times more, and every token comes through here.
const words = z.string().nullish().catch("");
const parts = z.array(z.object({ text: words })).transform((list) => list.map((part) => part.text).join(""));
const message = z.object({
  content: z.union([z.string(), z.null(), parts]).optional().catch(""),
  reasoning: words,
  reasoning_content: words,
  refusal: words,
});
const choice = z.object({ delta: message.nullish(), message: message.nullish(), finish_reason: words });
const usage = z.object({
  prompt_tokens: z.number(),
  completion_tokens: z.number(),
  completion_tokens_details: z.object({ reasoning_tokens: z.number() }).nullish().catch(undefined),
});
const chunk = z.object({
  choices: z.array(choice).optional().catch(undefined),
  usage: usage.nullish().catch(undefined),
});

export interface Completion extends ChatReply {
  /** Whether the model spent tokens on thinking, shown or not. */
  thought: boolean;
  /** Whether the server went on far past the token limit, and was cut off. */
  overran: boolean;
}

/** Gathers a reply from the chunks of a stream, or from one plain document. */
export class ReplyBuilder {
  private content = "";
  private reasoning = "";
  private refusal = "";
  private finishReason = "";
  private usage?: z.infer<typeof usage>;
  private recognised = false;

  constructor(private readonly maxTokens: number) {}

  add(event: unknown): void {
    const { choices, usage } = chunk.safeParse(event).data ?? {};
    this.recognised ||= choices !== undefined;
    this.usage = usage ?? this.usage;
    const [first] = choices ?? [];
    const part = first?.delta ?? first?.message;
    this.content += part?.content ?? "";
    // Some vLLM releases fill both fields with the same text.
    this.reasoning += part?.reasoning || part?.reasoning_content || "";
    this.refusal += part?.refusal ?? "";
    this.finishReason ||= first?.finish_reason ?? "";
  }

  get length(): number {
    return this.content.length + this.reasoning.length + this.refusal.length;
  }

  get finished(): boolean {
    return this.finishReason !== "";
  }

  get overlong(): boolean {
    return !this.finished && this.length > this.maxTokens * MOST_CHARACTERS_PER_TOKEN + SPARE_CHARACTERS;
  }

  answerSoFar(): string {
    return answerSoFar(this.content);
  }

  /** `whole` says that the server marked the end of its answer, which not all do with a finish reason. */
  build(whole: boolean): Completion {
    if (!whole && !this.finished && !this.overlong) throw brokenOff();
    if (!this.recognised) throw notAnAnswer();
    if (this.finishReason === "abort" || this.finishReason === "error") throw new Failure("The answer was abandoned.");
    const { text, reasoning: tagged } = splitThinking(this.content);
    const reasoning = [this.reasoning.trim(), tagged].filter(Boolean).join("\n");
    const { usage } = this;
    return {
      text: this.refusal || text,
      reasoning,
      finish: this.finish(),
      usage: usage && { promptTokens: usage.prompt_tokens, completionTokens: usage.completion_tokens },
      thought: reasoning !== "" || Boolean(usage?.completion_tokens_details?.reasoning_tokens),
      overran: this.overlong,
    };
  }

  private finish(): ChatReply["finish"] {
    if (this.refusal || this.finishReason === "content_filter") return "refusal";
    return this.finishReason === "length" || this.overlong ? "length" : "stop";
  }
}
