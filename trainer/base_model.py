"""Opens the base model. Code that comes with a model is never run."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from plan import FLOAT32_BYTES, ModelSize
from report import TrainingError

UNSTATED_CONTEXT_TOKENS = 32_768


def measure_model(name: str) -> ModelSize:
    """Needs only the configuration, so a model that cannot fit is refused before its weights are downloaded."""
    with _explaining_failure(name):
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        with torch.device("meta"):
            parameters = AutoModelForCausalLM.from_config(config, trust_remote_code=False).num_parameters()

    text = config.get_text_config()
    heads = getattr(text, "num_attention_heads", 1)
    head_size = getattr(text, "head_dim", None) or text.hidden_size // heads
    cache = 2 * text.num_hidden_layers * (getattr(text, "num_key_value_heads", None) or heads) * head_size
    # Reading the prompts holds about three of one layer's widest activations at once.
    activations = 3 * (getattr(text, "intermediate_size", None) or 4 * text.hidden_size)
    context_tokens = getattr(text, "max_position_embeddings", None) or UNSTATED_CONTEXT_TOKENS
    return ModelSize(parameters, context_tokens, (cache + activations) * FLOAT32_BYTES)


def load_tokeniser(name: str) -> Any:
    with _explaining_failure(name):
        tokeniser = AutoTokenizer.from_pretrained(name, padding_side="left", trust_remote_code=False)
    if not tokeniser.chat_template:
        raise TrainingError(f"{name} has no chat template. Choose the instruction-tuned version of the model.")
    if tokeniser.pad_token is None:
        tokeniser.pad_token = tokeniser.eos_token
    return tokeniser


def load_weights(name: str, *, bfloat16: bool) -> Any:
    dtype = torch.bfloat16 if bfloat16 else torch.float32
    with _explaining_failure(name):
        return AutoModelForCausalLM.from_pretrained(name, dtype=dtype, trust_remote_code=False)


@contextmanager
def _explaining_failure(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise TrainingError(
            f"The cluster cannot load the base model {name}. Check the name, or give a folder on the cluster that "
            f'holds the model. For a gated model, run "hf auth login" there first. Transformers says: {cause}'
        ) from error
