"""What an Optax optimiser is made of. Scripts copy this.

It is a pair of closures with no attributes, so its settings are read from the variables that they close over. They
only explain a difference. An optimiser that is built in another way is compared all the same.
"""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable
from typing import Any

#: The stage that tells an optimiser, and PyTorch's name for that.
OPTIMIZER_NAMES = {"scale_by_adam": "Adam", "scale_by_rms": "RMSprop", "scale_by_rss": "Adagrad", "trace": "SGD"}
#: The stages that may stand around it.
COMMON_STAGES = ("scale", "scale_by_schedule", "add_decayed_weights", "identity")


def stages_of(update: Callable[..., Any]) -> list[tuple[str, dict[str, Any]]]:
    """In order, the name of the function that made each stage, and its arguments."""
    if not inspect.isfunction(update):
        return [("", {})]
    name, variables = update.__qualname__.partition(".")[0], dict(inspect.getclosurevars(update).nonlocals)
    if name == "with_extra_args_support":
        return stages_of(variables["tx"].update)
    if name == "masked":
        inner = stages_of(variables["inner"].update)
        if inner[0][0] == "add_decayed_weights":
            return inner
    if name != "chain":
        return [(name, variables)]
    stages = []
    for each in variables["update_fns"]:
        stages += stages_of(each)
    return stages


def learning_rate(optimizer: Any, count: int) -> float:
    """After so many steps. NaN if no stage shows it."""
    factors = []
    for name, variables in stages_of(optimizer.update):
        if name == "scale":
            factors.append(float(variables["step_size"]))
        elif name == "scale_by_schedule":
            factors.append(float(variables["step_size_fn"](count)))
    if not factors:
        return math.nan
    return -math.prod(factors)


def optax_name(optimizer: Any) -> str:
    names = []
    for name, _ in stages_of(optimizer.update):
        if name not in COMMON_STAGES and not name.startswith("clip"):
            names.append(OPTIMIZER_NAMES.get(name, ""))
    return next(iter(names), "SGD")


def optax_settings(optimizer: Any) -> dict[str, Any]:
    settings: dict[str, Any] = {"clips": False}
    if optax_name(optimizer):
        settings["weight_decay"] = 0.0
    is_past_moments = False
    for name, variables in stages_of(optimizer.update):
        if name == "scale_by_adam":
            settings |= {"beta1": variables["b1"], "beta2": variables["b2"], "eps": variables["eps"]}
        elif name == "trace":
            settings |= {"momentum": variables["decay"], "nesterov": variables["nesterov"]}
        elif name in OPTIMIZER_NAMES:
            settings["eps"] = variables["eps"]
        elif name == "add_decayed_weights":
            settings |= {"weight_decay": variables["weight_decay"], "decoupled": is_past_moments}
        elif name not in COMMON_STAGES:
            settings["clips"] = True  # For all that is known, each update depends on every gradient.
        is_past_moments |= name in OPTIMIZER_NAMES
    return settings
