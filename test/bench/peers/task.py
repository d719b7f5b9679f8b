"""What the peers' drivers share: their arguments, and the checks that make a task of a reply."""

import argparse
import json
import random
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MODEL = "simulated"
OPTIONS = 9
MASK = "[MASK]"
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


@dataclass(frozen=True)
class Job:
    url: str
    prompts: Path  # JSON Lines with `prompt` and `passage`
    count: int
    request: dict[str, Any]  # `system`, `response_format`, `max_tokens`, `temperature` and `top_p`
    out: Path
    concurrency: int
    workers: int


def read_job() -> Job:
    parser = argparse.ArgumentParser()
    parser.add_argument("job", type=json.loads)
    fields = parser.parse_args().job
    return Job(**{**fields, "prompts": Path(fields["prompts"]), "out": Path(fields["out"])})


def is_usable(option: str) -> bool:
    return bool(option) and MASK not in option and not CONTROL_CHARACTER.search(option)


def make_task(passage: str, reply: str | None) -> str:
    """A row as JSON, or nothing unless the span is in the passage once and has eight distinct distractors."""
    try:
        parsed = json.loads(reply or "")
        span = parsed["removed_content"].strip()
        distractors = [text.strip() for text in parsed["distractors"]]
    except (ValueError, KeyError, TypeError, AttributeError):
        return ""
    distinct = {"".join(text.split()): text for text in distractors if is_usable(text)}
    distinct.pop("".join(span.split()), None)
    if not span or passage.count(span) != 1 or len(distinct) < OPTIONS - 1:
        return ""
    options = [span, *random.sample(list(distinct.values()), OPTIONS - 1)]
    random.shuffle(options)
    answer = chr(ord("A") + options.index(span))
    return json.dumps({"question": passage.replace(span, MASK), "options": options, "answer": answer})


def write_tasks(job: Job, tasks: Iterable[str]) -> None:
    with job.out.open("w") as file:
        file.writelines(f"{task}\n" for task in tasks if task)
