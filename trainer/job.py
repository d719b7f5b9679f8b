"""What every recipe's launcher needs. Standard library only, so that it can explain a cluster that lacks the rest."""

from __future__ import annotations

import os
import re
import shlex
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from pathlib import Path

from report import TrainingError, report
from settings import Settings

JOB_FOLDER = Path(__file__).resolve().parent
OUT_OF_MEMORY = re.compile("out of memory|can't allocate memory|cannot allocate memory", re.IGNORECASE)
# How Triton fails without a compiler, and when the compiler fails on its first file, most often for want of Python.h.
CANNOT_COMPILE = re.compile(r"Failed to find C compiler|cuda_utils\.c\b")


def run_explained(work: Callable[[], None]) -> int:
    """The exit code of `work`. A failure is put into words for the user."""
    try:
        work()
    except Exception as error:
        if not isinstance(error, (TrainingError, ModuleNotFoundError)):
            traceback.print_exc()
        # Last, because Ray repeats the end of the log in the job's status.
        report(problem=explain(error))
        return 1
    return 0


def choose_model_folder(settings: Settings) -> Path:
    """A new folder that outlasts the job. It is tried now, not after hours of training."""
    parent = Path(settings.output_folder).expanduser()
    try:
        parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=parent).close()
    except OSError as error:
        raise TrainingError(
            f"The cluster cannot write to {parent} ({error.strerror}). Choose another output folder."
        ) from error
    name = re.sub(r"[^\w-]", "-", os.environ.get("GOLDEN_GOOSE_JOB_ID") or time.strftime("%Y%m%d-%H%M%S"))
    # Ray lets an id be used again after a restart, and the earlier model must survive that.
    folder, copies = parent / name, 1
    while folder.exists():
        copies += 1
        folder = parent / f"{name}-{copies}"
    return folder


def prepare_environment() -> None:
    """The libraries read these when they are imported."""
    # TRL reports each run to Hugging Face unless told not to.
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")


def explain(error: Exception) -> str:
    if isinstance(error, TrainingError):
        return str(error)
    if isinstance(error, ImportError):
        return f"The cluster lacks a Python package that training needs ({error}). There, run: {install_command()}"
    if isinstance(error, MemoryError) or OUT_OF_MEMORY.search(str(error)):
        return (
            "Memory ran out. Choose LoRA, fewer tasks per rollout, a smaller group, shorter replies or a smaller model."
        )
    if CANNOT_COMPILE.search(str(error)):
        return (
            "The cluster cannot compile GPU kernels, which takes a C compiler and Python's headers. On Debian or "
            "Ubuntu, run there: sudo apt install build-essential python3-dev. If it has both, see the log."
        )
    return (
        f"Training failed ({type(error).__name__}: {error}). The log has the details. "
        f"If the cluster's packages differ from the tested ones, run there: {install_command()}"
    )


def install_command() -> str:
    lines = (JOB_FOLDER / "requirements.txt").read_text(encoding="utf-8").splitlines()
    requirements = [line for line in lines if line and not line.startswith("#")]
    return shlex.join([sys.executable, "-m", "pip", "install", *requirements])
