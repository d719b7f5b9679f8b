"""Turns verl's console output and its saved replies into the log's tagged lines. Standard library only."""

from __future__ import annotations

import json
import math
import re
import time
from pathlib import Path
from typing import Any

from report import report
from reward import extract_letter
from settings import Settings
from verl_config import UPDATES_PER_ROLLOUT, rollout_count

# Ray puts the worker's name before each line.
STEP = re.compile(r"(?:^|\s|\[0m)step:(\d+) - (.*)")
NUMBER = r":(?:np\.\w+\()?(-?[\d.]+(?:e[-+]?\d+)?)"
# verl's name for each metric that the log shows.
METRICS = {
    "reward": "critic/score/mean",
    "clipped": "actor/pg_clipfrac",
    "kl": "actor/kl_loss",
    "gradientNorm": "actor/grad_norm",
}
REPLIES_SAVED = "Dumped generations to "


class VerlLog:
    def __init__(self, settings: Settings, replies_folder: Path, chance: float) -> None:
        self._settings = settings
        self._files = {
            "before": replies_folder / "0.jsonl",
            "after": replies_folder / f"{rollout_count(settings)}.jsonl",
        }
        self._chance = chance
        self._replies: dict[str, list[dict[str, Any]]] = {}
        self._started = time.monotonic()

    def read(self, line: str) -> bool:
        """True when the line shows that verl has finished a step."""
        if REPLIES_SAVED in line:
            self.report_evaluations("before")
        found = STEP.search(line)
        if found and int(found[1]) > 0:
            step = min(int(found[1]) * UPDATES_PER_ROLLOUT, self._settings.steps)
            seconds = round(time.monotonic() - self._started)
            report(step=step, totalSteps=self._settings.steps, **_metrics(found[2]), seconds=seconds)
        return found is not None

    def report_evaluations(self, *moments: str) -> None:
        """Each one once, from its replies: verl's own average cannot say which answers changed."""
        for when in moments:
            path = self._files[when]
            if when in self._replies or not path.exists():
                continue
            try:
                with path.open(encoding="utf-8") as lines:
                    self._replies[when] = [json.loads(line) for line in lines]
            except ValueError:
                # Shared storage may still be writing it. It is tried again when verl has ended.
                continue
            report(evaluation=self._summary(when))

    def _summary(self, when: str) -> dict[str, str | float]:
        replies = self._replies[when]
        summary: dict[str, str | float] = {
            "set": "validation",
            "when": when,
            "total": len(replies),
            "right": sum(reply["score"] > 0 for reply in replies),
            "unanswered": sum(_is_unanswered(reply) for reply in replies),
            "chance": self._chance,
        }
        if when == "after" and "before" in self._replies:
            # verl saves replies in a random order, and without their ids.
            was_right = {reply["input"]: reply["score"] > 0 for reply in self._replies["before"]}
            changes = [(was_right.get(reply["input"]), reply["score"] > 0) for reply in replies]
            summary |= {"gained": changes.count((False, True)), "lost": changes.count((True, False))}
        return summary


def _is_unanswered(reply: dict[str, Any]) -> bool:
    letter = extract_letter(reply["output"])
    # The right letter scores nothing only in a reply that was cut off.
    return letter is None or (letter == reply["gts"] and not reply["score"])


def _metrics(text: str) -> dict[str, float]:
    found = {name: re.search(rf"(?:^| ){re.escape(key)}{NUMBER}", text) for name, key in METRICS.items()}
    values = {name: float(match[1]) for name, match in found.items() if match}
    return {name: round(value, 4) for name, value in values.items() if math.isfinite(value)}
