"""Asks the same held-out questions before and after training."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, takewhile
from pathlib import Path
from typing import Any, Literal

import torch

from answers import answer_in, is_right
from questions import Question
from report import report, say
from student import Student

When = Literal["before", "after"]


@dataclass
class Evaluation:
    name: Literal["validation", "questions"]
    questions: list[Question]
    replies: dict[When, list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # Neighbours then share a batch with little padding.
        self.questions.sort(key=lambda question: (question.choices, len(str(question.messages))))

    def run(self, when: When, model: Any, student: Student, *, batch_size: int, bfloat16: bool) -> None:
        say(f"Asking {len(self.questions)} held-out questions ({self.name}) {when} training.")
        model.eval()
        with torch.no_grad(), torch.autocast(model.device.type, torch.bfloat16, enabled=bfloat16):
            batches = _batches(self.questions, batch_size)
            self.replies[when] = [reply for batch in batches for reply in _ask(model, student, batch)]
        report(evaluation=self._summary(when))

    def save(self, folder: Path) -> None:
        with (folder / f"evaluation-{self.name}.jsonl").open("w", encoding="utf-8") as file:
            for question, before, after in zip(self.questions, *self.replies.values(), strict=True):
                row = {"id": question.id, "answer": question.answer, "before": before, "after": after}
                file.write(f"{json.dumps(row)}\n")

    def _marks(self, when: When) -> list[bool]:
        pairs = zip(self.questions, self.replies[when], strict=True)
        return [is_right(reply, question.answer, question.choices) for question, reply in pairs]

    def _summary(self, when: When) -> dict[str, str | float]:
        pairs = zip(self.questions, self.replies[when], strict=True)
        guesses = sum(1 / question.choices for question in self.questions if question.choices)
        summary: dict[str, str | float] = {
            "set": self.name,
            "when": when,
            "total": len(self.questions),
            "right": sum(self._marks(when)),
            "unanswered": sum(answer_in(reply, question.choices) is None for question, reply in pairs),
            "chance": round(guesses / len(self.questions), 4),
        }
        if when == "after":
            changes = list(zip(self._marks("before"), self._marks("after"), strict=True))
            summary |= {"gained": changes.count((False, True)), "lost": changes.count((True, False))}
        return summary


def _batches(questions: Sequence[Question], size: int) -> Iterator[list[Question]]:
    for _, group in groupby(questions, key=lambda question: question.choices):
        alike = list(group)
        for start in range(0, len(alike), size):
            yield alike[start : start + size]


def _ask(model: Any, student: Student, batch: Sequence[Question]) -> list[str]:
    """Greedy, so that a model which has not changed gives the same replies."""
    choices, tokeniser = batch[0].choices, student.tokeniser
    prompts = tokeniser([student.prompt(question) for question in batch], padding=True, return_tensors="pt")
    output = model.generate(
        input_ids=prompts["input_ids"].to(model.device),
        attention_mask=prompts["attention_mask"].to(model.device),
        do_sample=False,
        use_cache=True,
        repetition_penalty=1.0,
        max_new_tokens=student.reply_tokens(choices),
        pad_token_id=tokeniser.pad_token_id,
        **student.sampling_limits(choices, model.config.get_text_config().vocab_size),
    )
    replies = output[:, prompts["input_ids"].shape[1] :].tolist()
    padding = tokeniser.pad_token_id
    return [student.reply(list(takewhile(lambda token: token != padding, reply)), choices) for reply in replies]
