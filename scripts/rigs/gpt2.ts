// GPT-2 as a GGUF file, for when the hub refuses the usual test model. It follows no instruction.
import { open, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Offer } from "../../src/core/models/built-in/catalogue";
import { type Tensor, writeGguf } from "../../src/core/models/built-in/convert/gguf";
import { listTensors } from "../../src/core/models/built-in/convert/safetensors";
import { vocabularyOf } from "../../src/core/models/built-in/convert/vocabulary";

export const GPT2: Pick<Offer, "repository" | "revision" | "files"> = {
  repository: "openai-community/gpt2",
  revision: "607a30d783dfa663caf39e06633721c8d4cfcd7e",
  files: [
    {
      name: "tokenizer.json",
      bytes: 1_355_256,
      sha256: "8414cab924d8b9b33013f0d221c5862f365ee9be39c5c2bfae8a5a9e970478a6",
    },
    {
      name: "model.safetensors",
      bytes: 548_105_171,
      sha256: "248dfc3911869ec493c76e65bf2fcf7f615828b0254c12b473182f0f81d3a707",
    },
  ],
};

const WIDTH = 768;
const END_OF_TEXT = 50_256;
const LEARNT_POSITIONS = 1024;
/** The least that the built-in runtime takes. At twice this, the model finds no passage worth a task. */
const CONTEXT = 2048;
/** The built-in runtime stops at whatever ends the assistant's turn, so that cannot be a new line alone. */
const CHAT_TEMPLATE =
  "{% for message in messages %}{{ message.role }}: {{ message.content }}" +
  "{% if message.role == 'assistant' %}{{ eos_token }}{% endif %}{{ '\\n' }}{% endfor %}" +
  "{% if add_generation_prompt %}assistant:{% endif %}";

const TENSOR_NAMES: Record<string, string> = {
  wte: "token_embd",
  wpe: "position_embd",
  ln_f: "output_norm",
  ln_1: "attn_norm",
  "attn.c_attn": "attn_qkv",
  "attn.c_proj": "attn_output",
  ln_2: "ffn_norm",
  "mlp.c_fc": "ffn_up",
  "mlp.c_proj": "ffn_down",
};

export async function convertGpt2(folder: string, output: string): Promise<void> {
  const tokeniser: unknown = JSON.parse(await readFile(join(folder, "tokenizer.json"), "utf8"));
  const metadata = {
    "general.architecture": "gpt2",
    "gpt2.context_length": CONTEXT,
    "gpt2.embedding_length": WIDTH,
    "gpt2.feed_forward_length": 4 * WIDTH,
    "gpt2.block_count": 12,
    "gpt2.attention.head_count": 12,
    "gpt2.attention.layer_norm_epsilon": { float: 1e-5 },
    ...vocabularyOf(tokeniser, "gpt-2", { bos_token_id: END_OF_TEXT, eos_token_id: END_OF_TEXT }),
    "tokenizer.chat_template": CHAT_TEMPLATE,
  };
  const weights = await open(join(folder, "model.safetensors"));
  try {
    await writeGguf(output, metadata, (await listTensors(weights)).flatMap(forLlamaCpp));
  } finally {
    await weights.close();
  }
}

function forLlamaCpp(tensor: Tensor): Tensor[] {
  const [, layer, part = "", kind] = /^(?:h\.(\d+)\.)?(.+)\.(weight|bias)$/.exec(tensor.name) ?? [];
  // The causal mask, which llama.cpp makes itself.
  if (part === "attn") return [];
  const renamed = { ...tensor, name: `${layer ? `blk.${layer}.` : ""}${TENSOR_NAMES[part]}.${kind}` };
  if (part === "wpe") return [stretched(renamed)];
  return [layer && tensor.shape.length > 1 ? transposed(renamed) : renamed];
}

/** GPT-2 keeps a row for each input, and llama.cpp one for each output. */
function transposed(tensor: Tensor): Tensor {
  const [rows = 0, columns = 0] = tensor.shape;
  async function read(): Promise<Float32Array> {
    const weights = await tensor.read();
    return weights.map((_, index) => weights[(index % rows) * columns + Math.floor(index / rows)] ?? 0);
  }
  return { name: tensor.name, shape: [columns, rows], read };
}

/** Interpolates between the learnt positions, to fill the longer context. */
function stretched(tensor: Tensor): Tensor {
  async function read(): Promise<Float32Array> {
    const learnt = await tensor.read();
    return new Float32Array(CONTEXT * WIDTH).map((_, index) => {
      const position = (Math.floor(index / WIDTH) * (LEARNT_POSITIONS - 1)) / (CONTEXT - 1);
      const at = (row: number): number => learnt[row * WIDTH + (index % WIDTH)] ?? 0;
      return at(Math.floor(position)) * (1 - (position % 1)) + at(Math.ceil(position)) * (position % 1);
    });
  }
  return { name: tensor.name, shape: [CONTEXT, WIDTH], read };
}
