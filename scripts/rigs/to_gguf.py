"""Converts a SmolLM2 instruction model to a 16-bit GGUF file, without torch.

Usage: to_gguf.py MODEL_NAME OUTPUT_FILE
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

Weights = NDArray[np.float32]
Json = dict[str, Any]


def fetch_json(model: str, name: str) -> Json:
    content: Json = json.loads(Path(hf_hub_download(model, name)).read_text(encoding="utf-8"))
    return content


def read_tensors(path: str) -> Iterator[tuple[str, Weights]]:
    """Reads a safetensors file directly, because its NumPy loader has no bfloat16."""
    data = np.memmap(path, dtype=np.uint8, mode="r")
    body = 8 + int.from_bytes(data[:8].tobytes(), "little")
    header = json.loads(data[8:body].tobytes())
    header.pop("__metadata__", None)
    for name, entry in header.items():
        if entry["dtype"] != "BF16":
            raise SystemExit(f"{name} is {entry['dtype']}; only BF16 weights are supported.")
        start, end = entry["data_offsets"]
        upper_halves = np.asarray(data[body + start : body + end]).view(np.uint16)
        yield name, (upper_halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


def interleave_rotary_pairs(weights: Weights, heads: int) -> Weights:
    """Transformers rotates the two halves of a head against each other; llama.cpp rotates neighbours."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def add_architecture(writer: gguf.GGUFWriter, config: Json) -> None:
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def add_tokeniser(writer: gguf.GGUFWriter, tokeniser: Json, settings: Json) -> None:
    special = {token["content"]: token["id"] for token in tokeniser["added_tokens"]}
    ids = tokeniser["model"]["vocab"] | special
    tokens = sorted(ids, key=ids.__getitem__)
    merges = tokeniser["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(ids[settings["bos_token"]])
    writer.add_eos_token_id(ids[settings["eos_token"]])
    writer.add_add_bos_token(False)
    writer.add_chat_template(settings["chat_template"])


def add_tensors(writer: gguf.GGUFWriter, config: Json, path: str) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in read_tensors(path):
        if name.endswith("q_proj.weight"):
            weights = interleave_rotary_pairs(weights, config["num_attention_heads"])
        elif name.endswith("k_proj.weight"):
            weights = interleave_rotary_pairs(weights, config["num_key_value_heads"])
        gguf_name = names.get_name(name, try_suffixes=(".weight",))
        if gguf_name is None:
            raise SystemExit(f"{name} has no place in a Llama model.")
        writer.add_tensor(gguf_name, weights if weights.ndim == 1 else weights.astype(np.float16))


def convert(model: str, output: str) -> None:
    config = fetch_json(model, "config.json")
    if config["model_type"] != "llama" or "SmolLM" not in model:
        raise SystemExit(f"{model} is not a SmolLM2 model, and other tokenisers split text differently.")
    writer = gguf.GGUFWriter(output, "llama")
    writer.add_name(model)
    add_architecture(writer, config)
    add_tokeniser(writer, fetch_json(model, "tokenizer.json"), fetch_json(model, "tokenizer_config.json"))
    add_tensors(writer, config, hf_hub_download(model, "model.safetensors"))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    if len(sys.argv) != 3:
        raise SystemExit(__doc__)
    convert(sys.argv[1], sys.argv[2])
