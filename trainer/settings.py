"""The job's settings, as src/core/training/settings.ts has checked and written them."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    base_model: str
    steps: int
    learning_rate: float
    temperature: float
    seed: int
    recipe: str = "trl"
    kl_coefficient: float = 1e-4
    lora: bool = False
    direct_answers: bool = False
    blend_ratio: float = 0.5
    gpus_per_node: int = 1
    nodes: int = 1
    output_folder: str = "~/golden-goose-models"
    # plan.py chooses those that are None.
    group_size: int | None = None
    tasks_per_rollout: int | None = None
    max_completion_tokens: int | None = None
    evaluation_limit: int | None = None


def read_settings(path: Path) -> Settings:
    fields = json.loads(path.read_text(encoding="utf-8"))
    return Settings(**{re.sub("([A-Z])", r"_\1", name).lower(): value for name, value in fields.items()})
