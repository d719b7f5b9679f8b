"""The reward: 1 when the reply's last box holds the right letter, otherwise 0.

Needs only the standard library. src/core/task/grade.ts applies the same rules: change both together.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

BOX = "\\boxed{"
THINK_START = "<think>"
THINK_END = "</think>"

TYPEFACE = re.compile(r"\\(?:text(?:bf|it|rm|sf|tt)?|math(?:bf|it|rm|sf|tt))(?![a-zA-Z])")
# White space is spelt out because \s means different things in Python and JavaScript.
LONE_LETTER = re.compile(r"[ \t\r\n{}(\[$*]*([A-Z])[ \t\r\n{})\]$*.:]*")


def final_box(reply: str) -> str:
    """What the reply's last box holds. Boxes in the model's thinking do not count."""
    conclusion = reply.rpartition(THINK_END)[2]
    return "" if THINK_START in conclusion else _last_box(conclusion)


def extract_letter(reply: str) -> str | None:
    """The capital letter that stands alone in the reply's last box."""
    match = LONE_LETTER.fullmatch(TYPEFACE.sub("", final_box(reply)))
    return match[1] if match else None


def grade(reply: str, answer: str) -> float:
    return float(extract_letter(reply) == answer)


def compute_score(
    data_source: str, solution_str: str, ground_truth: str, extra_info: object = None, **_: object
) -> float:
    """The reward function in verl's signature."""
    return grade(solution_str, ground_truth)


def trl_reward(
    completions: Sequence[str | Sequence[Mapping[str, str | None]]],
    answer: Sequence[str],
    completion_ids: Sequence[Sequence[int]] = (),
    max_tokens: int | None = None,
    **_: object,
) -> list[float]:
    """The reward function in TRL's signature.

    Bind `max_tokens` to give 0 to a reply that reaches the limit: its last box need not be its conclusion.
    """
    cut_off = {index for index, ids in enumerate(completion_ids) if max_tokens and len(ids) >= max_tokens}
    return [
        0.0 if index in cut_off else grade(_text_of(completion), letter)
        for index, (completion, letter) in enumerate(zip(completions, answer, strict=True))
    ]


def _text_of(completion: str | Sequence[Mapping[str, str | None]]) -> str:
    return completion if isinstance(completion, str) else completion[-1].get("content") or ""


def _last_box(text: str) -> str:
    _, box, rest = text.rpartition(BOX)
    depth = 1
    for index, character in enumerate(rest if box else ""):
        depth += (character == "{") - (character == "}")
        if depth == 0:
            return rest[:index]
    return ""
