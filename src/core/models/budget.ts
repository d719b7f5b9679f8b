import { kindOf, SPACE } from "../task/characters";
import type { ChatMessage, ChatReply, ChatRequest } from "./chat";
import { tooLong } from "./explain";
import type { Failure } from "./failure";

const TEMPLATE_TOKENS_PER_MESSAGE = 8;
/** How far below our estimate a real count may lie before it means that text was dropped. */
const LEAST_SHARE_OF_ESTIMATE = 0.6;
/** The same, when no known context makes a cut likely. */
const SHARE_BEYOND_DOUBT = 0.4;
const NEARLY_FULL = 0.85;
/** No server has a smaller context, so a smaller count is not what a cut leaves. */
const SMALLEST_CUT = 1000;

const CONTEXT_SIZE = [
  /(?:context (?:length|size|window)|model length|max_model_len)(?: is| of)?(?: only)?[ =(]*(\d+)/i,
  /n_ctx: ?(\d+)/,
  /> (\d+) maximum/,
];
const PROMPT_SIZE = [
  /(\d+) (?:input tokens|tokens from the input|in the messages|in your prompt)/i,
  /(?:(?:request|input|prompt|length) \((?:length )?|resulted in |keep the first |n_keep: ?|too long: )(\d+)/i,
];

/** Unlike the cautious count that passages are cut by, this aims at the true one, since it is held against the server's. */
function estimatePrompt(messages: readonly ChatMessage[]): number {
  let tokens = 0;
  for (const { content } of messages) {
    let [plain, alphabetic] = [0, 0];
    for (let at = 0; at < content.length; at++) {
      const code = content.charCodeAt(at);
      if (((code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a) || kindOf(code) === SPACE) plain++;
      else if (code >= 0xc0 && code <= 0x7ff) alphabetic++;
    }
    tokens +=
      plain / 4.5 + alphabetic / 2.5 + (content.length - plain - alphabetic) * 0.8 + TEMPLATE_TOKENS_PER_MESSAGE;
  }
  return Math.ceil(tokens);
}

/** Shares a model's context between one prompt and its answer. */
export class Budget {
  private prompt: number;
  private estimated = true;
  private ceiling = Infinity;

  constructor(private readonly request: Pick<ChatRequest, "messages" | "maxTokens" | "minTokens">) {
    this.prompt = estimatePrompt(request.messages);
  }

  /** The limit to ask for. Where our estimate leaves no room, the least is asked for: the server may count fewer. */
  limit(context: number | undefined, headroom: number): number {
    const { maxTokens, minTokens } = this.request;
    const room = Math.min((context ?? Infinity) - this.prompt, this.ceiling);
    return Math.min(maxTokens + headroom, Math.max(room, minTokens));
  }

  /** For servers that would cut the prompt instead of refusing it. */
  checkBefore(context: number | undefined): void {
    if (context !== undefined && this.prompt > context) throw this.tooLong(context);
  }

  /** Lowers the limit after the server refused `asked`, and returns the context if it is known. Throws if nothing fits. */
  shrinkAfter({ message, details }: Failure, asked: number, knownContext: number | undefined): number | undefined {
    const context = details.contextTokens ?? firstNumber(message, CONTEXT_SIZE) ?? knownContext;
    const counted = details.promptTokens ?? firstNumber(message, PROMPT_SIZE);
    if (counted !== undefined) {
      // Recent vLLM stops counting at the first token too many, so its figure is only a floor.
      this.estimated = /at least \d+ input/.test(message);
      this.prompt = this.estimated ? Math.max(counted, this.prompt) : counted;
    }
    const { minTokens } = this.request;
    const room = (context ?? Infinity) - this.prompt;
    if (asked <= minTokens || (!this.estimated && room < minTokens)) throw this.tooLong(context);
    this.ceiling = !this.estimated && room < asked ? room : Math.min(room, Math.floor(asked / 2));
    return context;
  }

  /** Catches the overflows that came as a success: a cut prompt, an empty reply, no room left to answer. */
  checkAfter(reply: ChatReply, context: number | undefined, overflowsSilently: boolean): void {
    const { promptTokens = 0, completionTokens = 0 } = reply.usage ?? {};
    if (overflowsSilently && this.looksCut(reply, context)) throw this.tooLong(context);
    if (context === undefined || promptTokens + completionTokens < context - 1) return;
    if (context - promptTokens >= this.request.minTokens) return;
    if (reply.finish === "stop" && reply.text && !overflowsSilently) return;
    this.prompt = Math.max(promptTokens, overflowsSilently ? this.prompt : 0);
    this.estimated = this.prompt !== promptTokens;
    throw this.tooLong(context);
  }

  private looksCut({ text, reasoning, usage }: ChatReply, context: number | undefined): boolean {
    const read = usage?.promptTokens ?? 0;
    if (context === undefined) return read >= SMALLEST_CUT && read < this.prompt * SHARE_BEYOND_DOUBT;
    if (this.prompt < context * LEAST_SHARE_OF_ESTIMATE) return false;
    if (!text && !reasoning && (read === 0 || read >= context)) return true;
    // Ollama keeps four tokens and half of the rest.
    const halved = read === Math.floor(context / 2) + 2;
    if (halved) return true;
    // In a conversation it drops whole earlier messages first, which can leave very little.
    const least = this.request.messages.length > 2 ? 1 : SMALLEST_CUT;
    const nearlyFull = this.prompt + this.request.minTokens > context * NEARLY_FULL;
    return nearlyFull && read >= least && read < this.prompt * LEAST_SHARE_OF_ESTIMATE;
  }

  private tooLong(context: number | undefined): Error {
    // An estimate that would have fitted has just been proved too low.
    const least = this.estimated && context !== undefined ? context - this.request.minTokens + 1 : 0;
    const prompt = Math.max(this.prompt, least);
    return tooLong({ prompt, answer: this.request.minTokens, context, estimated: this.estimated });
  }
}

function firstNumber(text: string, patterns: RegExp[]): number | undefined {
  const digits = patterns.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
  return digits === undefined ? undefined : Number(digits);
}
