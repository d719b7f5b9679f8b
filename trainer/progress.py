"""Turns TRL's metrics into the log's tagged lines."""

from __future__ import annotations

import time
from typing import Any

from transformers import TrainerCallback

from report import report

# TRL's name for each metric that the log shows. Those of a rollout come only with its first step.
METRICS = {
    "reward": "reward",
    "cutOff": "completions/clipped_ratio",
    "clipped": "clip_ratio/region_mean",
    "kl": "kl",
    "gradientNorm": "grad_norm",
}


class ProgressReporter(TrainerCallback):  # type: ignore[misc]  # Transformers is not installed for type checks.
    def __init__(self, *, direct: bool) -> None:
        self.learnt = False
        self._direct = direct
        self._started = time.monotonic()

    def on_log(self, args: object, state: Any, control: object, logs: dict[str, Any], **_: object) -> None:
        if "loss" not in logs:
            return
        metrics = {name: round(logs[key], 4) for name, key in METRICS.items() if logs.get(key) is not None}
        if self._direct:
            # A lone letter always reaches its limit of one token.
            metrics.pop("cutOff", None)
        if "frac_reward_zero_std" in logs:
            metrics["mixed"] = round(1 - logs["frac_reward_zero_std"], 4)
            self.learnt |= metrics["mixed"] > 0
        seconds = round(time.monotonic() - self._started)
        report(step=state.global_step, totalSteps=state.max_steps, **metrics, seconds=seconds)
