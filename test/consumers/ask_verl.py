"""Gives a job's overrides and rows to verl's own configuration, loader and reward code. Starts no Ray.

Usage, in the job's folder: ask_verl.py MODEL_FOLDER
"""

import asyncio
import io
import json
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

import hydra
import numpy as np
import torch
from omegaconf import OmegaConf
from torch.utils.data import DataLoader
from verl import DataProto
from verl.trainer.ppo.reward import load_reward_manager
from verl.trainer.ppo.utils import create_rl_dataset, need_critic, need_reference_policy
from verl.utils import hf_tokenizer
from verl.utils.config import omega_conf_to_dataclass, validate_config
from verl.utils.dataset.rl_dataset import collate_fn
from verl.utils.logger import LocalLogger

sys.path.insert(0, str(Path.cwd()))
from settings import read_settings
from train_verl import read_data
from verl_config import overrides
from verl_log import VerlLog

AWKWARD_NAMES = ["a,b", "[1]", "007", "null", "it's \\' \"x\" = {y}: z\\", "é 模型", "$(id); `id` #", "-m", "a\nb"]


def compose(arguments: list[str]) -> Any:
    with hydra.initialize_config_module("verl.trainer.config", version_base=None):
        config = hydra.compose("ppo_trainer", arguments)
    OmegaConf.resolve(config)
    return config


async def reward(config: Any, tokeniser: Any, row: dict[str, Any], letter: str, *, cut_off: bool) -> float:
    tokens = tokeniser.encode(f"\\boxed{{{letter}}}")
    tokens += tokeniser.encode(" so") * (config.data.max_response_length - len(tokens) - (not cut_off))
    tensors = {"responses": torch.tensor([tokens]), "attention_mask": torch.ones(1, 5 + len(tokens), dtype=torch.int64)}
    columns = {name: np.array([row[name]], dtype=object) for name in ("data_source", "reward_model", "extra_info")}
    result = await load_reward_manager(config, tokeniser).run_single(DataProto.from_dict(tensors, columns))
    assert result["reward_extra_info"][config.algorithm.filter_groups.metric] == result["reward_score"]
    return float(result["reward_score"])


def progress_of(log: VerlLog) -> str:
    """What we report for a line that verl's own logger wrote."""
    with redirect_stdout(io.StringIO()) as written:
        LocalLogger().log({"actor/grad_norm": np.float64(0.5), "critic/score/mean": 0.25}, step=1)
    with redirect_stdout(io.StringIO()) as reported:
        log.read(written.getvalue())
    return reported.getvalue()


def main(model_folder: Path) -> dict[str, Any]:
    settings = read_settings(Path("settings.json"))
    data = read_data(settings, model_folder / "data")
    config = compose(overrides(settings, data, model_folder))
    actor, rollout = (omega_conf_to_dataclass(config.actor_rollout_ref[name]) for name in ("actor", "rollout"))
    # Its check of a LoRA rank imports vLLM, which needs CUDA.
    checked = OmegaConf.merge(config, {"actor_rollout_ref": {"model": {"lora_rank": 0}}})
    validate_config(checked, need_reference_policy(config), need_critic(config))

    tokeniser = hf_tokenizer(config.actor_rollout_ref.model.path)
    # With its filter on, the loader drops any prompt that it counts as longer than we did.
    strict = OmegaConf.merge(config.data, {"filter_overlong_prompts": True, "filter_overlong_prompts_workers": None})
    train, validation = (
        create_rl_dataset(strict[name], strict, tokeniser, None) for name in ("train_files", "val_files")
    )
    batch = next(iter(DataLoader(train, config.data.train_batch_size, drop_last=True, collate_fn=collate_fn)))
    key = train[0]["reward_model"]["ground_truth"]
    replies = [(key, False), ("Z", False), (key, True)]
    named = [compose(overrides(replace(settings, base_model=name), data, model_folder)) for name in AWKWARD_NAMES]
    return {
        "rows": [len(train), len(validation)],
        "batch": len(batch["raw_prompt"]),
        "prompt": train[0]["raw_prompt"],
        "repliesPerUpdate": actor.ppo_mini_batch_size * rollout.n,
        "clip": [actor.clip_ratio_low, actor.clip_ratio_high],
        "learningRate": actor.optim.lr,
        "kl": actor.kl_loss_coef if need_reference_policy(config) else None,
        "needsCritic": need_critic(config),
        "loraRank": config.actor_rollout_ref.model.lora_rank,
        "dynamicSampling": config.algorithm.filter_groups.enable,
        "trainer": OmegaConf.to_container(config.trainer),
        "rewards": [asyncio.run(reward(config, tokeniser, train[0], letter, cut_off=cut)) for letter, cut in replies],
        "namesSurvive": [one.actor_rollout_ref.model.path for one in named] == AWKWARD_NAMES,
        "progress": progress_of(VerlLog(settings, model_folder, 0)),
    }


print(json.dumps(main(Path(sys.argv[1]))))
