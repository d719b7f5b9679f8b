import * as z from "zod";
import type { Metadata } from "./gguf";

const TOKEN_TYPE = { normal: 1, control: 3 };

const tokeniserSchema = z.object({
  added_tokens: z.array(z.object({ id: z.number(), content: z.string() })),
  // Not a zod record, which would drop a token spelt __proto__.
  model: z.object({ vocab: z.custom<Record<string, number>>(), merges: z.array(z.string()) }),
});

/** A byte-pair tokenizer.json as GGUF metadata. `splitter` is llama.cpp's name for its way of finding words. */
export function vocabularyOf(
  tokeniser: unknown,
  splitter: string,
  config: { bos_token_id: number; eos_token_id: number },
): Metadata {
  const { added_tokens: special, model } = tokeniserSchema.parse(tokeniser);
  const tokens: string[] = [];
  for (const [token, id] of Object.entries(model.vocab)) tokens[id] = token;
  for (const { id, content } of special) tokens[id] = content;
  const types = new Int32Array(tokens.length).fill(TOKEN_TYPE.normal);
  for (const { id } of special) types[id] = TOKEN_TYPE.control;
  return {
    "tokenizer.ggml.model": "gpt2",
    "tokenizer.ggml.pre": splitter,
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": types,
    "tokenizer.ggml.merges": model.merges,
    "tokenizer.ggml.bos_token_id": config.bos_token_id,
    "tokenizer.ggml.eos_token_id": config.eos_token_id,
    "tokenizer.ggml.add_bos_token": false,
  };
}
