import { open, readFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { type Metadata, type Tensor, writeGguf } from "./gguf";
import { listTensors } from "./safetensors";
import { vocabularyOf } from "./vocabulary";

const MOSTLY_Q8_0 = 7;

const TENSOR_NAMES: Record<string, string> = {
  embed_tokens: "token_embd",
  norm: "output_norm",
  input_layernorm: "attn_norm",
  q_proj: "attn_q",
  k_proj: "attn_k",
  v_proj: "attn_v",
  o_proj: "attn_output",
  post_attention_layernorm: "ffn_norm",
  gate_proj: "ffn_gate",
  up_proj: "ffn_up",
  down_proj: "ffn_down",
};

const configSchema = z.object({
  vocab_size: z.number(),
  max_position_embeddings: z.number(),
  hidden_size: z.number(),
  intermediate_size: z.number(),
  num_hidden_layers: z.number(),
  num_attention_heads: z.number(),
  num_key_value_heads: z.number(),
  rms_norm_eps: z.number(),
  rope_theta: z.number(),
  bos_token_id: z.number(),
  eos_token_id: z.number(),
});
type Config = z.infer<typeof configSchema>;

/**
 * Makes a GGUF file of SmolLM2's original files. The last resort is fetched in that form because mirrors of the hub
 * that carry no GGUF files often have it.
 */
export async function convertSmolLM(folder: string, output: string, signal?: AbortSignal): Promise<void> {
  const readJson = async (name: string): Promise<unknown> => JSON.parse(await readFile(join(folder, name), "utf8"));
  const config = configSchema.parse(await readJson("config.json"));
  const metadata = {
    ...architectureOf(config),
    ...vocabularyOf(await readJson("tokenizer.json"), "smollm", config),
    "tokenizer.chat_template": z.object({ chat_template: z.string() }).parse(await readJson("tokenizer_config.json"))
      .chat_template,
  };
  const weights = await open(join(folder, "model.safetensors"));
  try {
    const tensors = (await listTensors(weights)).map((tensor) => forLlamaCpp(tensor, config));
    await writeGguf(output, metadata, tensors, signal);
  } finally {
    await weights.close();
  }
}

const headSize = (config: Config): number => config.hidden_size / config.num_attention_heads;

function architectureOf(config: Config): Metadata {
  return {
    "general.architecture": "llama",
    "general.name": "SmolLM2",
    "general.file_type": MOSTLY_Q8_0,
    "general.quantization_version": 2,
    "llama.vocab_size": config.vocab_size,
    "llama.context_length": config.max_position_embeddings,
    "llama.embedding_length": config.hidden_size,
    "llama.feed_forward_length": config.intermediate_size,
    "llama.block_count": config.num_hidden_layers,
    "llama.attention.head_count": config.num_attention_heads,
    "llama.attention.head_count_kv": config.num_key_value_heads,
    "llama.attention.layer_norm_rms_epsilon": { float: config.rms_norm_eps },
    "llama.rope.freq_base": { float: config.rope_theta },
    "llama.rope.dimension_count": headSize(config),
  };
}

function forLlamaCpp(tensor: Tensor, config: Config): Tensor {
  const [, layer, part = ""] = /^model\.(?:layers\.(\d+)\.)?(?:\w+\.)?(\w+)\.weight$/.exec(tensor.name) ?? [];
  const name = TENSOR_NAMES[part];
  if (!name) throw new Error(`${tensor.name} has no place in a Llama model.`);
  const isRotated = part === "q_proj" || part === "k_proj";
  return {
    name: `${layer ? `blk.${layer}.` : ""}${name}.weight`,
    shape: tensor.shape,
    read: async () => (isRotated ? interleaved(await tensor.read(), config) : tensor.read()),
  };
}

/** Transformers rotates the two halves of a head against each other; llama.cpp rotates neighbours. */
function interleaved(weights: Float32Array, config: Config): Float32Array {
  const [width, size] = [config.hidden_size, headSize(config)];
  const result = new Float32Array(weights.length);
  for (let row = 0; row < weights.length / width; row++) {
    const place = row % size;
    const from = row - place + (place >> 1) + (place % 2) * (size / 2);
    result.set(weights.subarray(from * width, (from + 1) * width), row * width);
  }
  return result;
}
