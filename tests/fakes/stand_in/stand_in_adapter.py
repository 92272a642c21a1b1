"""PyTorch on a device like CUDA: a kernel that meets a bad index returns, and every later call of the process fails.

That is so only with STAND_IN_STICKY set. STAND_IN_LOG names a file that gets a line for each runner and each poisoning.
"""

import os
import re

import torch

from pytest_craft.runner.adapters import pt
from pytest_craft.runner.adapters.pt import *  # noqa: F403

BAD_INDEX = re.compile(r"out of (bounds|range)|Class values must be")


def log(event):
    with open(os.environ["STAND_IN_LOG"], "a") as file:
        print(event, file=file)


class Device(torch.overrides.TorchFunctionMode):
    is_poisoned = False

    def __torch_function__(self, function, types, args=(), kwargs=None):
        if self.is_poisoned:
            raise RuntimeError("CUDA error: device-side assert triggered")
        try:
            return function(*args, **(kwargs or {}))
        except (IndexError, RuntimeError) as error:
            is_in_kernel = BAD_INDEX.search(str(error)) and "Dimension" not in str(error)
            if not (is_in_kernel and os.environ["STAND_IN_STICKY"]):
                raise
        self.is_poisoned = True
        log("poisoned")
        return torch.zeros(1)


def setup(variant):
    if variant == "cuda":
        log("runner")
        Device().__enter__()
    return pt.setup("")
