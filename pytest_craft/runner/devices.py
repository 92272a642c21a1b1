"""Sharing a machine's memory and GPUs among workers. Nothing here initialises a device."""

from __future__ import annotations

import os
import subprocess
from dataclasses import dataclass

import psutil

#: A template and its runner, for the largest framework, and the worker that drives them.
HOST_BYTES_PER_TARGET, HOST_BYTES_PER_WORKER = 800 << 20, 300 << 20
#: A CUDA context with its kernels and library workspaces. The tensors themselves are tiny.
DEVICE_BYTES_PER_TARGET = 1536 << 20
#: Under MIG the driver tells no free memory. This is the smallest slice.
_MIG_BYTES = 4864 << 20


@dataclass(frozen=True)
class Gpu:
    #: As CUDA_VISIBLE_DEVICES names it. A slice under MIG has no name here, and is left as it was assigned.
    name: str
    free: int


def visible_gpus() -> list[Gpu]:
    command = ["nvidia-smi", "--query-gpu=index,uuid,memory.free", "--format=csv,noheader,nounits"]
    by_index = {}
    try:
        text = subprocess.run(command, capture_output=True, text=True, timeout=30, check=True).stdout
        for line in filter(str.strip, text.splitlines()):
            index, uuid, mebibytes = map(str.strip, line.split(","))
            if not mebibytes.isdigit():
                return [Gpu("", _MIG_BYTES)]
            by_index[index] = Gpu(uuid, int(mebibytes) << 20)
    except (OSError, ValueError, subprocess.SubprocessError):
        return []
    if "CUDA_VISIBLE_DEVICES" not in os.environ:
        return list(by_index.values())
    visible = []
    for name in map(str.strip, os.environ["CUDA_VISIBLE_DEVICES"].split(",")):
        for index, gpu in by_index.items():
            if name and (name == index or gpu.name.startswith(name)):
                visible.append(Gpu(name, gpu.free))
    return visible


def worker_env(worker: int, gpus: list[Gpu]) -> dict[str, str]:
    """Workers take the GPUs in turn, and each sees only its own."""
    if not gpus or not gpus[0].name:
        return {}
    return {"CUDA_VISIBLE_DEVICES": gpus[worker % len(gpus)].name}


def most_workers(targets: int, cuda_targets: int, gpus: list[Gpu]) -> int:
    """How many workers fit, each with a runner for every target."""
    most = psutil.virtual_memory().available // (targets * HOST_BYTES_PER_TARGET + HOST_BYTES_PER_WORKER)
    if cuda_targets and gpus:
        most = min(most, len(gpus) * min(gpu.free // (cuda_targets * DEVICE_BYTES_PER_TARGET) for gpu in gpus))
    return max(1, most)
