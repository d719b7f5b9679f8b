"""ProRL's recipe as overrides for verl 0.9. Pure, so it is tested without verl."""

from __future__ import annotations

import glob
import math
import re
from dataclasses import dataclass
from pathlib import Path

from report import TrainingError
from settings import Settings

# ProRL's values. The looser upper bound lets unlikely tokens grow, which keeps the policy exploring.
CLIP_LOW = 0.2
CLIP_HIGH = 0.4
GROUP_SIZE = 16
MOST_TASKS_PER_ROLLOUT = 256

TASKS_PER_GPU = 16
# At a rollout's first update the policy is still the one that sampled it, so clipping needs a second.
UPDATES_PER_ROLLOUT = 2
# With fewer tasks, looking for others in place of the all-right and all-wrong ones only meets the same again.
FEWEST_ROLLOUTS_OF_TASKS_TO_FILTER = 4
LORA_RANK = 16
CHECKPOINTS = 5
FEWEST_TOKENS_PER_PASS = 8192

Value = str | float | list[str]


@dataclass(frozen=True)
class Data:
    """Files in verl's format, whose prompts all fit the model."""

    train_file: Path
    validation_file: Path
    train_count: int
    validation_count: int
    longest_prompt: int
    reply_tokens: int


def rollout_count(settings: Settings) -> int:
    """What verl calls steps."""
    return math.ceil(settings.steps / UPDATES_PER_ROLLOUT)


def tasks_per_rollout(settings: Settings, train_count: int) -> int:
    """No more than there are, if it can be: the replies of each update must also divide evenly among the GPUs."""
    gpus = settings.nodes * settings.gpus_per_node
    multiple = UPDATES_PER_ROLLOUT * gpus // math.gcd(gpus, settings.group_size or GROUP_SIZE)
    wanted = settings.tasks_per_rollout or min(TASKS_PER_GPU * gpus, MOST_TASKS_PER_ROLLOUT)
    return max(1, min(wanted, train_count) // multiple) * multiple


def overrides(settings: Settings, data: Data, model_folder: Path) -> list[str]:
    """The arguments of verl.trainer.main_ppo."""
    batch = tasks_per_rollout(settings, data.train_count)
    rollouts = rollout_count(settings)
    sequence = data.longest_prompt + data.reply_tokens
    sections: dict[str, dict[str, Value]] = {
        "data": {
            # The loader takes these for patterns.
            "train_files": glob.escape(str(data.train_file)),
            "val_files": glob.escape(str(data.validation_file)),
            "train_batch_size": batch,
            "max_prompt_length": data.longest_prompt,
            "max_response_length": data.reply_tokens,
            "seed": settings.seed,
        },
        "algorithm": {
            "adv_estimator": "grpo",
            "use_kl_in_reward": False,
            "filter_groups.enable": data.train_count >= FEWEST_ROLLOUTS_OF_TASKS_TO_FILTER * batch,
            "filter_groups.metric": "acc",
        },
        "actor_rollout_ref.model": {"path": settings.base_model},
        "actor_rollout_ref.actor": {
            "optim.lr": settings.learning_rate,
            "ppo_mini_batch_size": batch // UPDATES_PER_ROLLOUT,
            "clip_ratio_low": CLIP_LOW,
            "clip_ratio_high": CLIP_HIGH,
            "loss_agg_mode": "token-mean",
            "use_kl_loss": settings.kl_coefficient > 0,
            "kl_loss_coef": settings.kl_coefficient,
            "use_dynamic_bsz": True,
            "ppo_max_token_len_per_gpu": max(sequence, FEWEST_TOKENS_PER_PASS),
            "checkpoint.save_contents": ["model", "extra"] if settings.lora else ["model", "extra", "hf_model"],
        },
        "actor_rollout_ref.rollout": {
            "name": "vllm",
            "n": settings.group_size or GROUP_SIZE,
            "temperature": settings.temperature,
            "seed": settings.seed,
            "tensor_model_parallel_size": 1,
            "max_model_len": sequence,
        },
        # Relative, because each node unpacks the job in a folder of its own, and starts its workers there.
        "reward": {
            "custom_reward_function.path": "reward.py",
            "reward_manager.source": "importlib",
            "reward_manager.name": "CutOffRewardManager",
            "reward_manager.module.path": "verl_reward.py",
        },
        "trainer": {
            # The default also reports to Weights & Biases.
            "logger": ["console"],
            "project_name": "golden-goose",
            "experiment_name": model_folder.name,
            "nnodes": settings.nodes,
            "n_gpus_per_node": settings.gpus_per_node,
            "total_training_steps": rollouts,
            # verl stops at whichever limit comes first.
            "total_epochs": rollouts,
            "val_before_train": data.validation_count > 0,
            "test_freq": rollouts if data.validation_count else -1,
            "validation_data_dir": str(replies_folder(model_folder)),
            "default_local_dir": str(model_folder),
            "save_freq": math.ceil(rollouts / CHECKPOINTS),
            "max_actor_ckpt_to_keep": 1,
            "resume_mode": "disable",
        },
    }
    if settings.lora:
        sections["actor_rollout_ref.model"] |= {"lora_rank": LORA_RANK, "lora_alpha": 2 * LORA_RANK}
        # The sampler must read the base weights itself, since only the adapter is passed to it.
        sections["actor_rollout_ref.rollout"] |= {"load_format": "safetensors"}
    return [f"{name}.{key}={_literal(value)}" for name, values in sections.items() for key, value in values.items()]


def replies_folder(model_folder: Path) -> Path:
    return model_folder / "validation"


def saved_model(settings: Settings, model_folder: Path) -> Path:
    checkpoint = model_folder / f"global_step_{rollout_count(settings)}" / "actor"
    return checkpoint if settings.lora else checkpoint / "huggingface"


def _literal(value: Value) -> str:
    """Quoted, so that Hydra reads no comma as a sweep, no bracket as a list, and no digits as a number."""
    if isinstance(value, list):
        return f"[{','.join(map(_literal, value))}]"
    if not isinstance(value, str):
        return str(value)
    # An escape would not last: verl resolves its configuration, and then reads the result as configuration again.
    if "${" in value:
        raise TrainingError(f'verl would read the "${{" in {value} as a variable. Choose a name without it.')
    # Hydra unescapes backslashes only where they stand before a quotation mark.
    return "'" + re.sub(r"(\\*)('|\Z)", lambda found: 2 * found[1] + (found[2] and "\\'"), value) + "'"
