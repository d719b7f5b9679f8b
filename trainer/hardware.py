"""Finds out what this machine offers."""

from __future__ import annotations

import math
from pathlib import Path

import psutil
import torch

from plan import Hardware


def claim_hardware() -> Hardware:
    if torch.cuda.is_available():
        free_bytes, _ = torch.cuda.mem_get_info()
        bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
        return Hardware(torch.cuda.get_device_name(), gpu=True, free_bytes=free_bytes, bfloat16=bfloat16)

    cores = _usable_cores()
    # Ray limits a job to one thread unless it reserves cores.
    torch.set_num_threads(cores)
    free_bytes = min([psutil.virtual_memory().available, *_container_limit("memory.max")])
    return Hardware(f"the CPU (cores: {cores})", gpu=False, free_bytes=free_bytes, bfloat16=_cpu_has_bfloat16())


def _cpu_has_bfloat16() -> bool:
    """With these instructions bfloat16 is several times faster than float32. Emulated, it is slower."""
    try:
        return "avx512_bf16" in Path("/proc/cpuinfo").read_text(encoding="utf-8")
    except OSError:
        return False


def _usable_cores() -> int:
    process = psutil.Process()
    cores: int = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count()
    quota = _container_limit("cpu.max")
    return min(cores, math.ceil(quota[0] / quota[1])) if quota else cores


def _container_limit(name: str) -> list[int]:
    """A container sees its host's cores and memory, but may use only this much. Empty when there is no limit."""
    try:
        return [int(word) for word in Path("/sys/fs/cgroup", name).read_text(encoding="ascii").split()]
    except (OSError, ValueError):
        return []
