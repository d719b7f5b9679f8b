import { availableParallelism } from "node:os";
import type * as Runtime from "node-llama-cpp";
import { messageOf } from "../../errors";
import { type ChatMessage, type ChatReply, ModelError } from "../chat";
import { tooLong } from "../explain";
import type { PlainRequest } from "./messages";

/** The longest passage fits with room to spare, and a longer context would only cost memory. */
const CONTEXT = { min: 2048, max: 8192 };

/** One model in memory. Only the model's own process loads this file. */
export class Engine {
  /** By whether the model may think. Finding one can take a second. */
  private readonly wrappers = new Map<boolean, Runtime.ChatWrapper>();

  private constructor(
    private readonly runtime: typeof Runtime,
    private readonly sequence: Runtime.LlamaContextSequence,
  ) {}

  static async load(path: string): Promise<Engine> {
    const cannotRun = (error: unknown): never => {
      const next = "Install Golden Goose for this kind of computer, or use a model server.";
      throw new ModelError("model", `The built-in model cannot run here (${firstLine(error)}). ${next}`);
    };
    const runtime = await import("node-llama-cpp").catch(cannotRun);
    // Never the library's fall-back of fetching and compiling llama.cpp.
    const options = {
      build: "never",
      skipDownload: true,
      progressLogs: false,
      logLevel: runtime.LlamaLogLevel.error,
    } as const;
    const llama = await runtime.getLlama(options).catch(cannotRun);
    // The threads spin while they wait for each other, so one that must share its core stalls them all.
    llama.maxThreads = Math.max(1, Math.min(llama.cpuMathCores, availableParallelism() - 1));
    try {
      const model = await llama.loadModel({ modelPath: path });
      const context = await model.createContext({ contextSize: CONTEXT });
      return new Engine(runtime, context.getSequence());
    } catch (error) {
      const next =
        "The file may be damaged, or too large for the free memory. Download it again, or choose a smaller model.";
      throw new ModelError("model", `The model ${path} could not be loaded (${firstLine(error)}). ${next}`);
    }
  }

  /** The sequence keeps what the last prompt shared with this one, so the instructions are read only once. */
  async chat(request: PlainRequest, signal: AbortSignal, onText: (text: string) => void): Promise<ChatReply> {
    const { sequence } = this;
    const { model, contextSize } = sequence;
    const mayThink = request.format === undefined;
    const chatWrapper = this.wrappers.get(mayThink) ?? this.wrapper(mayThink);
    this.wrappers.set(mayThink, chatWrapper);
    const chatHistory = [...request.messages.map(toHistoryItem), toHistoryItem({ role: "assistant", content: "" })];
    const promptTokens = chatWrapper.generateContextState({ chatHistory }).contextText.tokenize(model.tokenizer).length;
    // The library would make room by dropping the start of the prompt.
    const room = contextSize - promptTokens - 2;
    if (room < request.minTokens) {
      throw tooLong({ prompt: promptTokens, answer: request.minTokens, context: contextSize, estimated: false });
    }

    const schema = request.format?.schema as Runtime.GbnfJsonObjectSchema | undefined;
    const before = sequence.tokenMeter.usedOutputTokens;
    let [text, reasoning] = ["", ""];
    const chat = new this.runtime.LlamaChat({ contextSequence: sequence, chatWrapper, autoDisposeSequence: false });
    try {
      const { metadata } = await chat.generateResponse(chatHistory, {
        grammar: schema && (await model.llama.createGrammarForJsonSchema(schema)),
        maxTokens: Math.min(request.maxTokens, room),
        temperature: request.temperature,
        topP: request.topP,
        seed: request.seed % 2 ** 32,
        // A penalty would keep the model from quoting the passage, and a student must sample as it does in training.
        repeatPenalty: false,
        topK: schema ? undefined : 0,
        contextShift: { size: 1 },
        signal,
        onResponseChunk(chunk) {
          if (chunk.type === "segment") reasoning += chunk.text;
          else onText((text += chunk.text));
        },
      });
      const usage = { promptTokens, completionTokens: sequence.tokenMeter.usedOutputTokens - before };
      return { text, reasoning, finish: metadata.stopReason === "maxTokens" ? "length" : "stop", usage };
    } finally {
      chat.dispose();
    }
  }

  /** As with a server, thinking is turned off for a structured reply where the model's template has that switch. */
  private wrapper(mayThink: boolean): Runtime.ChatWrapper {
    const { model } = this.sequence;
    const hasSwitch = model.fileInfo.metadata.tokenizer.chat_template?.includes("enable_thinking");
    const withoutThinking = { qwen: { thoughts: "discourage" }, jinjaTemplate: { reasoning: false } } as const;
    return this.runtime.resolveChatWrapper(model, {
      customWrapperSettings: hasSwitch && !mayThink ? withoutThinking : {},
    });
  }
}

function toHistoryItem({ role, content }: ChatMessage): Runtime.ChatHistoryItem {
  return role === "assistant" ? { type: "model", response: content ? [content] : [] } : { type: role, text: content };
}

const firstLine = (error: unknown): string => messageOf(error).split("\n")[0] ?? "";
