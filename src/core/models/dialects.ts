import * as z from "zod";

/** What sets one kind of server apart. Whatever is not here is learnt from its refusals. */
export interface Dialect {
  name: string;
  /** What it puts in `owned_by` in its list of models. */
  owner?: RegExp;
  tokenLimitField: "max_tokens" | "max_completion_tokens";
  /** Request fields that stop a model thinking, and do no harm with one that cannot think. */
  thinkingOff?: Record<string, unknown>;
  /** Whether a prompt that is too long can be cut or dropped with no error. */
  overflowsSilently?: boolean;
  /** What the user changes for a longer context. */
  contextSetting?: string;
  /** A route outside /v1 that tells the context of a loaded model. Its shape also gives the server away. */
  context?: { path: string; read: (body: unknown, model: string) => { tokens?: number } | undefined };
}

const TEMPLATE_SWITCH = { chat_template_kwargs: { enable_thinking: false } };

const llamaProperties = z.object({ default_generation_settings: z.object({ n_ctx: z.number() }) });
const ollamaProcesses = z.object({
  models: z.array(z.object({ name: z.string(), context_length: z.number().optional() })),
});
const studioInstance = z.object({ id: z.string(), config: z.object({ context_length: z.number().optional() }) });
const studioModels = z.object({
  models: z.array(z.object({ key: z.string(), loaded_instances: z.array(studioInstance) })),
});

export const UNKNOWN_DIALECT: Dialect = {
  name: "OpenAI-compatible",
  tokenLimitField: "max_tokens",
  overflowsSilently: true,
};

export const DIALECTS: readonly Dialect[] = [
  {
    name: "vLLM",
    owner: /^vllm$/,
    contextSetting: "--max-model-len",
    tokenLimitField: "max_tokens",
    thinkingOff: TEMPLATE_SWITCH,
  },
  {
    name: "SGLang",
    owner: /^sglang$/,
    contextSetting: "--context-length",
    tokenLimitField: "max_tokens",
    thinkingOff: TEMPLATE_SWITCH,
  },
  {
    name: "llama.cpp",
    owner: /^llamacpp$/,
    contextSetting: "--ctx-size",
    tokenLimitField: "max_tokens",
    thinkingOff: TEMPLATE_SWITCH,
    context: {
      path: "/props",
      read(body) {
        const settings = llamaProperties.safeParse(body).data?.default_generation_settings;
        // A router that has loaded no model yet reports 0.
        return settings && { tokens: settings.n_ctx || undefined };
      },
    },
  },
  {
    name: "Ollama",
    owner: /^(library|ollama)$/,
    contextSetting: "the variable OLLAMA_CONTEXT_LENGTH",
    tokenLimitField: "max_tokens",
    thinkingOff: { reasoning_effort: "none" },
    overflowsSilently: true,
    context: {
      path: "/api/ps",
      read(body, model) {
        const loaded = ollamaProcesses.safeParse(body).data?.models;
        return (
          loaded && { tokens: loaded.find(({ name }) => [model, `${model}:latest`].includes(name))?.context_length }
        );
      },
    },
  },
  {
    name: "LM Studio",
    owner: /^organization_owner$/,
    contextSetting: "Context Length when loading the model",
    tokenLimitField: "max_tokens",
    overflowsSilently: true,
    context: {
      path: "/api/v1/models",
      read(body, model) {
        const instances = studioModels
          .safeParse(body)
          .data?.models.flatMap(({ key, loaded_instances }) => loaded_instances.map((each) => ({ key, ...each })));
        const instance = instances?.find(({ id }) => id === model) ?? instances?.find(({ key }) => key === model);
        return instances && { tokens: instance?.config.context_length };
      },
    },
  },
  { name: "OpenAI", owner: /^(openai|openai-internal|system)$/, tokenLimitField: "max_completion_tokens" },
];
