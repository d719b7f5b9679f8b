"""The TRL recipe's launcher. Trains on the files beside it, as settings.json says."""

from __future__ import annotations

import os
import sys

from job import JOB_FOLDER, choose_model_folder, prepare_environment, run_explained
from settings import read_settings


def main() -> None:
    settings = read_settings(JOB_FOLDER / "settings.json")
    model_folder = choose_model_folder(settings)
    prepare_environment()
    # The plan is for one GPU, and Transformers would spread each batch over all that it sees.
    os.environ["CUDA_VISIBLE_DEVICES"] = os.environ.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0]
    # Only now, because the libraries read the environment as they are imported, and may be missing.
    from grpo import train

    train(settings, JOB_FOLDER, model_folder)


if __name__ == "__main__":
    sys.exit(run_explained(main))
