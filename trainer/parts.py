"""Joins data that was too large for one upload. src/core/training/job-package.ts has cut it up."""

from __future__ import annotations

import json
import os
import shutil
import sys
from collections import defaultdict
from pathlib import Path

from report import TrainingError, say


def join_parts(job_folder: Path) -> None:
    index = job_folder / "parts.json"
    if not index.exists():
        return
    count = len(json.loads(index.read_text(encoding="utf-8")))
    say(f"Joining the data from {count} packages.")
    pieces: defaultdict[str, list[Path]] = defaultdict(list)
    for number in range(1, count + 1):
        for piece in _find_part(number).glob("*.jsonl"):
            pieces[piece.name].append(piece)
    for name, paths in pieces.items():
        _concatenate(paths, job_folder / name)


def _find_part(number: int) -> Path:
    """Ray unpacks each part as if it were a Python module, and puts its folder on the path."""
    for folder in map(Path, sys.path):
        if (folder / f"golden-goose-part-{number}").exists():
            return folder
    raise TrainingError(f"Part {number} of the data did not reach this node. Check its disk space and send again.")


def _concatenate(pieces: list[Path], target: Path) -> None:
    # Jobs with equal packages share a folder, so none may see half a file.
    unfinished = target.with_suffix(f".{os.getpid()}")
    with unfinished.open("wb") as joined:
        for piece in pieces:
            with piece.open("rb") as content:
                shutil.copyfileobj(content, joined)
    unfinished.replace(target)
