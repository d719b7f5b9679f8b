"""Fits a run to the hardware, the model and the dataset. Arithmetic only, so it is tested without PyTorch."""

from __future__ import annotations

import math
from dataclasses import dataclass

from report import TrainingError
from settings import Settings

GIB = 1024**3
# Weights, gradients and Adam's two moments, in float32: updates this small vanish in bfloat16 weights.
TRAINING_BYTES_PER_PARAMETER = 16
FLOAT32_BYTES = 4
BFLOAT16_BYTES = 2
# An adapter's weights, gradients and moments, spread over the model's parameters. Generous for rank 16.
ADAPTER_BYTES_PER_PARAMETER = 0.5
# The rest is for activations and fragmentation.
ROLLOUT_SHARE_OF_SPARE_MEMORY = 0.5
# At a rollout's first update the policy is still the one that sampled it, so clipping needs a second.
UPDATES_PER_ROLLOUT = 2


@dataclass(frozen=True)
class Hardware:
    name: str
    gpu: bool
    free_bytes: int
    bfloat16: bool


@dataclass(frozen=True)
class ModelSize:
    parameters: int
    context_tokens: int
    # What each token of each sequence holds while a rollout is sampled.
    rollout_bytes_per_token: int


@dataclass(frozen=True)
class Plan:
    group_size: int
    tasks_per_rollout: int
    max_completion_tokens: int

    @property
    def replies_per_rollout(self) -> int:
        return self.group_size * self.tasks_per_rollout

    @property
    def passes_per_rollout(self) -> int:
        """A rollout is shared out among its updates. One that does not divide evenly is used whole by each."""
        return UPDATES_PER_ROLLOUT if self.replies_per_rollout % UPDATES_PER_ROLLOUT else 1

    @property
    def replies_per_step(self) -> int:
        return self.replies_per_rollout * self.passes_per_rollout // UPDATES_PER_ROLLOUT


GPU_DEFAULTS = Plan(group_size=16, tasks_per_rollout=16, max_completion_tokens=2048)
CPU_DEFAULTS = Plan(group_size=4, tasks_per_rollout=1, max_completion_tokens=64)
GPU_EVALUATION_LIMIT = 1000
CPU_EVALUATION_LIMIT = 32


def bytes_per_parameter(settings: Settings, hardware: Hardware) -> float:
    if settings.lora:
        # The frozen weights double as the reference model.
        return (BFLOAT16_BYTES if hardware.bfloat16 else FLOAT32_BYTES) + ADAPTER_BYTES_PER_PARAMETER
    return TRAINING_BYTES_PER_PARAMETER + (FLOAT32_BYTES if settings.kl_coefficient else 0)


def spare_bytes(settings: Settings, hardware: Hardware, model: ModelSize) -> int:
    """The memory that training the weights leaves free."""
    needed = int(model.parameters * bytes_per_parameter(settings, hardware))
    if needed >= hardware.free_bytes:
        raise TrainingError(
            f"Training this model needs more than {needed / GIB:.1f} GiB of memory, and {hardware.name} has "
            f"{hardware.free_bytes / GIB:.1f} GiB free. Choose {'' if settings.lora else 'LoRA, '}"
            "a smaller base model or a machine with more memory."
        )
    return hardware.free_bytes - needed


def reply_tokens(settings: Settings, hardware: Hardware, model: ModelSize) -> int:
    """Unless the user says otherwise, three quarters of the context is kept for the prompt."""
    if settings.direct_answers:
        return 1
    return settings.max_completion_tokens or min(_defaults(hardware).max_completion_tokens, model.context_tokens // 4)


def rollout_count(settings: Settings) -> int:
    return math.ceil(settings.steps / UPDATES_PER_ROLLOUT)


def most_draws(settings: Settings, hardware: Hardware) -> int:
    """No plan trains on more tasks than this, so no more need to be read."""
    return rollout_count(settings) * (settings.tasks_per_rollout or _defaults(hardware).tasks_per_rollout)


def evaluation_limit(settings: Settings, hardware: Hardware) -> int:
    if settings.evaluation_limit is not None:
        return settings.evaluation_limit
    return GPU_EVALUATION_LIMIT if hardware.gpu else CPU_EVALUATION_LIMIT


def make_plan(settings: Settings, hardware: Hardware, model: ModelSize, task_count: int, longest_prompt: int) -> Plan:
    defaults = _defaults(hardware)
    max_completion_tokens = reply_tokens(settings, hardware, model)
    bytes_per_reply = (longest_prompt + max_completion_tokens) * model.rollout_bytes_per_token
    affordable_replies = int(spare_bytes(settings, hardware, model) * ROLLOUT_SHARE_OF_SPARE_MEMORY / bytes_per_reply)

    group_size = settings.group_size or _clamp(affordable_replies, 2, defaults.group_size)
    tasks = settings.tasks_per_rollout or _clamp(affordable_replies // group_size, 1, defaults.tasks_per_rollout)
    # TRL drops a batch that it cannot fill, which would leave a small dataset with none.
    return Plan(group_size, min(tasks, task_count), max_completion_tokens)


def _defaults(hardware: Hardware) -> Plan:
    return GPU_DEFAULTS if hardware.gpu else CPU_DEFAULTS


def _clamp(value: int, least: int, most: int) -> int:
    return max(least, min(value, most))
