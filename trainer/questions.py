"""Draws questions from the job's files, and blends two streams of them. Standard library only."""

from __future__ import annotations

import json
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from report import TrainingError

Messages = list[dict[str, str]]


@dataclass(frozen=True)
class Question:
    id: str
    messages: Messages
    answer: str
    # How many options it has. 0 when the answer is free text.
    choices: int


class QuestionFile:
    """Holds only where each line starts: a run of a hundred steps reads little of a large dataset."""

    def __init__(self, path: Path, fits: Callable[[Question], bool]) -> None:
        self._path = path
        self._fits = fits
        self._offsets = list(_line_starts(path)) if path.exists() else []
        self.too_long: set[str] = set()

    def __len__(self) -> int:
        return len(self._offsets)

    def shuffled(self, seed: str) -> Iterator[Question]:
        """Each question that fits the model's context, once. A cut prompt would be no task."""
        for offset in random.Random(seed).sample(self._offsets, len(self._offsets)):
            question = self._read(offset)
            if self._fits(question):
                yield question
            else:
                self.too_long.add(question.id)

    def endless(self, seed: int) -> Iterator[Question]:
        """Pass after pass, each in a new order."""
        for number in count():
            drawn = False
            for question in self.shuffled(f"{seed} {number}"):
                drawn = True
                yield question
            if not drawn:
                raise TrainingError(
                    f"Nothing in {self._path.name} fits in the base model's context together with a reply. "
                    "Choose a model with a longer context, or allow shorter replies."
                )

    def _read(self, offset: int) -> Question:
        with self._path.open("rb") as file:
            file.seek(offset)
            row = json.loads(file.readline())
        return Question(str(row.get("id") or offset), row["prompt"], row["answer"], row.get("choices") or 0)


def blend(own: Iterator[Question], other: Iterator[Question], ratio: float) -> Iterator[Question]:
    """Takes from `other` at even intervals, so that even a short run has the share that was asked for."""
    taken = 0
    for position in count(1):
        from_other = taken + 0.5 < position * ratio
        taken += from_other
        yield next(other if from_other else own)


def _line_starts(path: Path) -> Iterator[int]:
    offset = 0
    with path.open("rb") as file:
        for line in file:
            if line.strip():
                yield offset
            offset += len(line)
