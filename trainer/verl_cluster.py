"""Finds out, before anything is downloaded, whether verl can run here."""

from __future__ import annotations

import os
import re
import shlex
import sys
from importlib import import_module, metadata
from importlib.util import find_spec

from report import TrainingError
from settings import Settings

VERL_VERSION = "0.9.1"
# Earlier versions lack some of the settings, and would read others differently.
OLDEST_VERL = (0, 9)
GPU_MODULES = ("vllm", "transfer_queue", "flash_attn")


def check_cluster(settings: Settings) -> None:
    _require("verl")
    _check_version()
    check_gpus(settings, _gpus_of_nodes())
    _require(*GPU_MODULES)


def check_gpus(settings: Settings, gpus_of_nodes: list[int]) -> None:
    if not any(gpus_of_nodes):
        raise TrainingError(
            "The verl recipe needs a GPU, and the cluster has none. Check that nvidia-smi works there and restart "
            "Ray, or choose the TRL recipe, which can make a trial on a CPU."
        )
    if sum(gpus >= settings.gpus_per_node for gpus in gpus_of_nodes) < settings.nodes:
        found = ", ".join(str(gpus) for gpus in sorted(gpus_of_nodes, reverse=True) if gpus)
        raise TrainingError(
            f"The job asks for {settings.nodes} x {settings.gpus_per_node} GPUs (nodes x GPUs on each), and the "
            f"cluster's nodes have {found}. Ask for fewer, or add nodes."
        )


def install_advice() -> str:
    pip = [sys.executable, "-m", "pip", "install"]
    commands = ([*pip, f"verl[vllm]=={VERL_VERSION}"], [*pip, "--no-build-isolation", "flash-attn"])
    return f"Start Ray in verl's own container image, or run on every node: {' && '.join(map(shlex.join, commands))}"


def _require(*modules: str) -> None:
    missing = [name for name in modules if find_spec(name) is None]
    if missing:
        raise TrainingError(f"The cluster lacks {', '.join(missing)}, which the verl recipe needs. {install_advice()}")


def _check_version() -> None:
    try:
        version = metadata.version("verl")
    except metadata.PackageNotFoundError:
        # A checkout on the path has no version to go by.
        return
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_VERL:
        raise TrainingError(f"The cluster has verl {version}, which is too old for this recipe. {install_advice()}")


def _gpus_of_nodes() -> list[int]:
    # Ray sets this for its jobs. Without it, init() would start a cluster.
    if not os.environ.get("RAY_ADDRESS"):
        return [import_module("torch").cuda.device_count()]
    ray = import_module("ray")
    with ray.init(address=os.environ["RAY_ADDRESS"], log_to_driver=False):
        return [int(node["Resources"].get("GPU", 0)) for node in ray.nodes() if node["Alive"]]
