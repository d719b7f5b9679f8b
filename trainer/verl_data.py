"""Fits the job's files to the model and to verl's loader. Standard library only."""

from __future__ import annotations

import json
import math
import random
from collections.abc import Callable, Iterator
from pathlib import Path

from report import TrainingError, report
from settings import Settings
from verl_config import Data, tasks_per_rollout

REPLY_TOKENS = 2048

PromptLength = Callable[[list[dict[str, str]]], int]


def prepare_data(
    settings: Settings, job_folder: Path, folder: Path, prompt_length: PromptLength, context_tokens: int
) -> Data:
    """Copies the tasks whose prompts leave room for a reply into `folder`. A cut prompt would be no task."""
    reply_tokens = settings.max_completion_tokens or min(REPLY_TOKENS, context_tokens // 4)
    lengths: list[int] = []

    def fitting(name: str) -> Iterator[str]:
        too_long = 0
        with (job_folder / name).open(encoding="utf-8") as lines:
            for line in filter(str.strip, lines):
                length = prompt_length(json.loads(line)["prompt"])
                if length + reply_tokens > context_tokens:
                    too_long += 1
                else:
                    lengths.append(length)
                    yield line.rstrip("\n") + "\n"
        if too_long:
            report(warning=f"Tasks in {name} passed over because they leave the model no room to reply: {too_long}.")

    folder.mkdir(parents=True)
    train_file, validation_file = folder / "train.jsonl", folder / "validation.jsonl"
    with train_file.open("w", encoding="utf-8") as file:
        file.writelines(fitting("train.jsonl"))
    train_count = len(lengths)
    if not train_count:
        raise TrainingError(
            "No task fits in the base model's context together with a reply. "
            "Choose a model with a longer context, or allow shorter replies."
        )
    # verl drops a batch that it cannot fill, which would leave a tiny dataset with none.
    copies = math.ceil(tasks_per_rollout(settings, train_count) / train_count)
    if copies > 1:
        train_file.write_bytes(train_file.read_bytes() * copies)

    held_out = list(fitting("validation.jsonl")) if (job_folder / "validation.jsonl").exists() else []
    if settings.evaluation_limit is not None and settings.evaluation_limit < len(held_out):
        # Not the run's seed, so that runs on the same data are asked the same questions.
        held_out = random.Random("validation").sample(held_out, settings.evaluation_limit)
    # verl loads a validation file even when told not to validate, and refuses an empty one.
    with train_file.open(encoding="utf-8") as file:
        validation_file.write_text("".join(held_out) or file.readline(), encoding="utf-8")
    return Data(train_file, validation_file, train_count, len(held_out), max(lengths), reply_tokens)


def chance_of(data: Data) -> float:
    """The score of a blind guess on the validation tasks."""
    with data.validation_file.open(encoding="utf-8") as lines:
        guesses: list[float] = [1 / json.loads(line)["extra_info"]["choices"] for line in lines]
    return round(sum(guesses) / len(guesses), 4)
