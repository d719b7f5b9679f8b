"""Grades questions from elsewhere too, whose answers need not be letters. Standard library only."""

from __future__ import annotations

import re
from fractions import Fraction

from reward import TYPEFACE, extract_letter, final_box

DECORATION = re.compile(r"\\(?:left|right)(?![a-z])|\\[,;! ]|\\?\$|[\s{}]")
FRACTION = re.compile(r"\\[dt]?frac\{(-?\d+)\}\{(\d+)\}")
THOUSANDS = re.compile(r"-?\d{1,3}(,\d{3})+(\.\d+)?")
NUMBER = re.compile(r"-?\d{0,40}(\.\d{1,40}|/[1-9]\d{0,40})?")


def answer_in(reply: str, choices: int) -> str | None:
    """What the reply gives as its answer. None when it gives none in the form that was asked for."""
    return extract_letter(reply) if choices else final_box(reply).strip() or None


def is_right(reply: str, answer: str, choices: int) -> bool:
    given = answer_in(reply, choices)
    return given is not None and _normal_form(given) == _normal_form(answer)


def _normal_form(answer: str) -> str | Fraction:
    """Case, spacing and typeface do not count, and numbers are compared by value. No algebra is done."""
    text = DECORATION.sub("", TYPEFACE.sub("", FRACTION.sub(r"\1/\2", answer))).removesuffix(".").casefold()
    if THOUSANDS.fullmatch(text):
        text = text.replace(",", "")
    try:
        return Fraction(text) if NUMBER.fullmatch(text) else text
    except ValueError:
        return text
