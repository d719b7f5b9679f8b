"""The verl recipe's launcher, for several GPUs or nodes. Trains on the files beside it, as settings.json says."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
import sys
import threading
from collections.abc import Sequence
from pathlib import Path

from job import JOB_FOLDER, OUT_OF_MEMORY, choose_model_folder, prepare_environment, run_explained
from report import TrainingError, report, say
from settings import Settings, read_settings
from verl_cluster import check_cluster, install_advice
from verl_config import Data, overrides, replies_folder, saved_model, tasks_per_rollout
from verl_data import chance_of, prepare_data
from verl_log import VerlLog

VERL = [sys.executable, "-m", "verl.trainer.main_ppo"]
# verl samples until it has a batch of groups with mixed rewards, and has no limit of its own on that.
LONGEST_STEP_HOURS = 3
EXCEPTION = re.compile(r"\b\w+(?:Error|Exception): .*")


def main() -> None:
    settings = read_settings(JOB_FOLDER / "settings.json")
    model_folder = choose_model_folder(settings)
    prepare_environment()
    check_cluster(settings)

    # Not in the job's folder: verl may read it on any node, and only the output folder is shared.
    data_folder = model_folder / "data"
    try:
        data = read_data(settings, data_folder)
        shutil.copyfile(JOB_FOLDER / "settings.json", model_folder / "golden-goose-settings.json")
        say(f"Tasks: {data.train_count}. Tasks per rollout: {tasks_per_rollout(settings, data.train_count)}.")
        command = [*VERL, *overrides(settings, data, model_folder)]
        say(f"Running {shlex.join(command)}")
        report(step=0, totalSteps=settings.steps)
        run_verl(command, VerlLog(settings, replies_folder(model_folder), chance_of(data)))
    finally:
        shutil.rmtree(data_folder, ignore_errors=True)
    report_model(settings, model_folder)


def read_data(settings: Settings, folder: Path) -> Data:
    # Only now, because the libraries read the environment as they are imported, and may be missing.
    from base_model import load_tokeniser, measure_model

    say(f"Loading {settings.base_model}.")
    context_tokens = measure_model(settings.base_model).context_tokens
    tokeniser = load_tokeniser(settings.base_model)

    def prompt_length(messages: list[dict[str, str]]) -> int:
        return len(tokeniser.apply_chat_template(messages, add_generation_prompt=True, return_dict=True)["input_ids"])

    return prepare_data(settings, JOB_FOLDER, folder, prompt_length, context_tokens)


def run_verl(command: Sequence[str], log: VerlLog, longest_step_seconds: float = LONGEST_STEP_HOURS * 3600) -> None:
    """Passes verl's output on, with tagged lines for its progress. Raises if it fails or stalls."""
    # Ray would fold lines that differ only in their numbers, as those of the steps do.
    environment = {**os.environ, "PYTHONUNBUFFERED": "1", "RAY_DEDUP_LOGS": "0"}
    cause, out_of_memory = "", False
    stepped, stalled = threading.Event(), threading.Event()
    with subprocess.Popen(
        command, cwd=JOB_FOLDER, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
    ) as process:

        def watch() -> None:
            while stepped.wait(longest_step_seconds):
                stepped.clear()
            stalled.set()
            process.terminate()

        threading.Thread(target=watch, daemon=True).start()
        for line in process.stdout or ():
            say(line.rstrip("\n"))
            if log.read(line):
                stepped.set()
            if found := EXCEPTION.search(line):
                cause = found[0].strip()
            out_of_memory |= bool(OUT_OF_MEMORY.search(line))
    log.report_evaluations("before", "after")
    if process.returncode == 0:
        return
    if stalled.is_set():
        raise TrainingError(
            f"verl finished no step in {LONGEST_STEP_HOURS} hours, and was stopped. It passes over tasks whose replies "
            "are all right or all wrong, and may have found no others. Measure the tasks on this model first."
        )
    if out_of_memory:
        raise TrainingError("Memory ran out. Choose LoRA, more GPUs, shorter replies or a smaller model.")
    advice = install_advice() if cause.startswith(("ModuleNotFound", "ImportError")) else "The log has the details."
    raise TrainingError(f"verl failed ({cause or f'exit code {process.returncode}'}). {advice}")


def report_model(settings: Settings, model_folder: Path) -> None:
    model = saved_model(settings, model_folder)
    if not model.exists():
        report(warning=f"{model} is on the node that trained. Choose an output folder that all nodes share.")
    if settings.lora:
        merge = ["merge", "--backend", "fsdp", "--local_dir", str(model), "--target_dir", str(model_folder / "merged")]
        say(f"To get the adapter out of the checkpoint: python -m verl.model_merger {shlex.join(merge)}")
    report(modelFolder=str(model))


if __name__ == "__main__":
    sys.exit(run_explained(main))
