"""What a job writes to its log. src/core/training/job-log.ts reads the tagged lines."""

import json

TAG = "[golden-goose]"


class TrainingError(Exception):
    """A fault that the user can act on. Its message names the cause and the next step."""


def say(message: str) -> None:
    print(message, flush=True)


def report(**fields: object) -> None:
    say(f"{TAG} {json.dumps(fields)}")
