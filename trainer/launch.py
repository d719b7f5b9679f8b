"""Every job's entry point: puts the data together, then runs the recipe that settings.json names."""

from __future__ import annotations

import os
import runpy
import sys

from job import JOB_FOLDER, choose_model_folder, prepare_environment, run_explained
from parts import join_parts
from report import report
from settings import Settings, read_settings

LAUNCHERS = {"trl": "train_trl.py", "verl": "train_verl.py"}
OWN_ENTRY_POINT = "entry_point.py"


def main() -> None:
    # A dry run's folder may be started from anywhere.
    os.chdir(JOB_FOLDER)
    join_parts(JOB_FOLDER)
    settings = read_settings(JOB_FOLDER / "settings.json")
    if settings.recipe in LAUNCHERS:
        run_script(LAUNCHERS[settings.recipe])
    else:
        run_own_entry_point(settings)


def run_own_entry_point(settings: Settings) -> None:
    model_folder = choose_model_folder(settings)
    os.environ["GOLDEN_GOOSE_MODEL_FOLDER"] = str(model_folder)
    prepare_environment()
    run_script(OWN_ENTRY_POINT)
    if model_folder.exists():
        report(modelFolder=str(model_folder))


def run_script(name: str) -> None:
    try:
        runpy.run_path(str(JOB_FOLDER / name), run_name="__main__")
    except SystemExit as ending:
        if ending.code:
            raise


if __name__ == "__main__":
    sys.exit(run_explained(main))
