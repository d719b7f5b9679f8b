/** What sets each real model server apart, as the scripted server plays it. */

export type Dialect = "vllm" | "sglang" | "llama.cpp" | "ollama" | "lm-studio" | "openai";

export const DIALECTS: readonly Dialect[] = ["vllm", "sglang", "llama.cpp", "ollama", "lm-studio", "openai"];

export interface ChatBody {
  model: string;
  messages: { role: string; content: string }[];
  stream?: boolean;
  stream_options?: { include_usage?: boolean };
  max_tokens?: number;
  max_completion_tokens?: number;
  temperature?: number;
  top_p?: number;
  seed?: number;
  response_format?: { type: string; json_schema: { name: string; strict: boolean; schema: Record<string, unknown> } };
  [field: string]: unknown;
}

export interface Refusal {
  status: number;
  message: string;
  /** More fields of the error: type, code, param. */
  details?: Record<string, unknown>;
}

export interface Sizes {
  prompt: number;
  cap: number;
  context: number;
}

export interface Manners {
  owner: string;
  reasoningField: "reasoning" | "reasoning_content";
  errorBody(refusal: Refusal): unknown;
  /** Absent where any name will do. */
  unknownModel?(name: string): Refusal;
  overflow(sizes: Sizes): Refusal | undefined;
  refuseFields?(body: ChatBody): Refusal | undefined;
  modelFields?(context: number): Record<string, unknown>;
  /** Routes outside /v1. */
  routes?(context: number, loaded: string[]): Record<string, unknown>;
}

const badRequest = (message: string, details?: Record<string, unknown>): Refusal => ({ status: 400, message, details });

const nestedError = ({ status, message, details }: Refusal): unknown => ({
  error: { message, type: "invalid_request_error", param: null, code: status, ...details },
});

const noSuchModel = (name: string): Refusal => ({ status: 404, message: `The model \`${name}\` does not exist.` });

function refuseAsOpenAi(body: ChatBody): Refusal | undefined {
  const unknown = "chat_template_kwargs";
  if (unknown in body) return badRequest(`Unknown parameter: '${unknown}'.`, { param: unknown });
  const reasons = /^(o\d|gpt-5)/.test(body.model);
  const unsupported = reasons ? ["max_tokens", "temperature", "top_p"] : ["reasoning_effort"];
  const param = unsupported.find((field) => field in body);
  if (!param) return undefined;
  const advice = param === "max_tokens" ? " Use 'max_completion_tokens' instead." : "";
  const message = `Unsupported parameter: '${param}' is not supported with this model.${advice}`;
  return badRequest(message, { param, code: "unsupported_parameter" });
}

export const MANNERS: Record<Dialect, Manners> = {
  vllm: {
    owner: "vllm",
    reasoningField: "reasoning",
    errorBody: nestedError,
    unknownModel: noSuchModel,
    modelFields: (context) => ({ max_model_len: context }),
    overflow: ({ prompt, cap, context }) =>
      prompt + cap > context
        ? badRequest(
            `'max_tokens' or 'max_completion_tokens' is too large: ${cap}. This model's maximum context length is ` +
              `${context} tokens and your request has ${prompt} input tokens (${cap} > ${context} - ${prompt}).`,
          )
        : undefined,
  },
  sglang: {
    owner: "sglang",
    reasoningField: "reasoning_content",
    errorBody: ({ status, message, details }) => ({ object: "error", message, param: null, code: status, ...details }),
    unknownModel: noSuchModel,
    modelFields: (context) => ({ max_model_len: context }),
    overflow({ prompt, cap, context }) {
      if (prompt >= context) {
        return badRequest(
          `The input (${prompt} tokens) is longer than the model's context length (${context} tokens).`,
        );
      }
      if (prompt + cap <= context) return undefined;
      return badRequest(
        `Requested token count exceeds the model's maximum context length of ${context} tokens. You requested a total ` +
          `of ${prompt + cap} tokens: ${prompt} tokens from the input messages and ${cap} tokens for the completion.`,
      );
    },
  },
  "llama.cpp": {
    owner: "llamacpp",
    reasoningField: "reasoning_content",
    errorBody: nestedError,
    modelFields: () => ({ meta: { n_ctx_train: 131072 } }),
    routes: (context) => ({ "/props": { default_generation_settings: { n_ctx: context }, total_slots: 4 } }),
    overflow: ({ prompt, context }) =>
      prompt >= context
        ? badRequest(
            `request (${prompt} tokens) exceeds the available context size (${context} tokens), try increasing it`,
            { type: "exceed_context_size_error", n_prompt_tokens: prompt, n_ctx: context },
          )
        : undefined,
  },
  ollama: {
    owner: "library",
    reasoningField: "reasoning",
    errorBody: nestedError,
    unknownModel: (name) => ({
      status: 404,
      message: `model '${name}' not found`,
      details: { type: "not_found_error" },
    }),
    routes: (context, loaded) => ({ "/api/ps": { models: loaded.map((name) => ({ name, context_length: context })) } }),
    // It cuts the prompt instead, which shows only in the token count.
    overflow: () => undefined,
  },
  "lm-studio": {
    owner: "organization_owner",
    reasoningField: "reasoning_content",
    errorBody: ({ message }) => ({ error: message }),
    unknownModel: (name) => badRequest(`Invalid model identifier "${name}". Please specify a valid downloaded model.`),
    routes: (context, loaded) => ({
      "/api/v1/models": {
        models: loaded.map((key) => ({ key, loaded_instances: [{ id: key, config: { context_length: context } }] })),
      },
    }),
    overflow: ({ prompt, context }) =>
      prompt >= context
        ? badRequest(
            `Trying to keep the first ${prompt} tokens when context the overflows. However, the model is loaded ` +
              `with context length of only ${context} tokens, which is not enough.`,
          )
        : undefined,
  },
  openai: {
    owner: "openai",
    reasoningField: "reasoning",
    errorBody: nestedError,
    unknownModel: (name) => ({ ...noSuchModel(name), details: { code: "model_not_found" } }),
    refuseFields: refuseAsOpenAi,
    overflow: ({ prompt, cap, context }) =>
      prompt + cap > context
        ? badRequest(
            `This model's maximum context length is ${context} tokens. However, you requested ${prompt + cap} tokens ` +
              `(${prompt} in the messages, ${cap} in the completion).`,
            { param: "messages", code: "context_length_exceeded" },
          )
        : undefined,
  },
};
