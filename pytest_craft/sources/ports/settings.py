"""The settings of modules and optimisers, under one name and in one convention for all frameworks."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from pytest_craft.sources.ports.pairs import family
from pytest_craft.sources.ports.run import Call
from pytest_craft.sources.ports.side import Side

#: Each setting, and the attributes that hold it, without their leading underscores.
_MODULE = {
    "epsilon": "eps epsilon variance_epsilon",
    "momentum": "momentum",
    "the window": "kernel_size ksize pool_size",
    "the stride": "stride strides",
    "the padding": "padding",
    "the dilation": "dilation dilation_rate",
    "groups": "groups num_groups group",
    "ceil_mode": "ceil_mode",
    "count_include_pad": "count_include_pad",
    "align_corners": "align_corners",
    "the interpolation": "mode interpolation",
    "the negative slope": "negative_slope",
    "the number of heads": "num_heads",
    "padding_idx": "padding_idx",
}
_OPTIMIZER = {
    "weight decay": "weight_decay",
    "momentum": "momentum",
    "epsilon": "eps epsilon",
    "beta1": "beta1 beta_1",
    "beta2": "beta2 beta_2",
    "nesterov": "nesterov use_nesterov",
    "amsgrad": "amsgrad",
    "dampening": "dampening",
}


def _named(attributes: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    plain = {name.lstrip("_"): value for name, value in attributes.items()}
    settings = {}
    for setting, spellings in names.items():
        for name in filter(plain.__contains__, spellings.split()):
            value = plain[name]
            if isinstance(value, list) and len(set(value)) == 1:
                value = value[0]
            if isinstance(value, str):
                value = value.lower()
            settings[setting] = value
    return settings


def settings_of(side: Side, call: Call) -> dict[str, Any]:
    """`momentum` is the batch's share in the running statistics."""
    attributes, kind = side.settings[call.path], family(call.kind)
    settings = _named(attributes, _MODULE)
    if settings.get("the padding") == "valid":
        settings["the padding"] = 0
    if "momentum" in settings and not side.conventions.momentum_of_batch:
        settings["momentum"] = round(1 - settings["momentum"], 12)
    if kind == "pool" and settings.get("the padding"):
        if "exclusive" in attributes:
            settings["count_include_pad"] = not attributes["exclusive"]
    else:
        settings.pop("count_include_pad", None)
    if call.kind.startswith("UpSampling"):
        settings["align_corners"] = False
    if kind != "resize":
        settings.pop("the interpolation", None)
    if call.kind in ("Embedding", "Embed"):
        settings.setdefault("padding_idx", None)
    if kind in ("batch norm", "dropout"):
        is_training = call.is_training and attributes.get("_trainable", True) is not False
        if kind == "batch norm" and "_use_global_stats" in attributes:
            is_training = not attributes["_use_global_stats"]
        settings["training"] = is_training
    return settings


def optimizer_settings(side: Side) -> dict[str, Any]:
    assert side.training is not None
    kind, attributes = side.training.optimizer, side.training.settings
    settings = _named(attributes, _OPTIMIZER)
    if kind:
        settings["the optimiser"] = {"Momentum": "SGD", "AdamW": "Adam", "AdamWeightDecay": "Adam"}.get(kind, kind)
    if settings.get("the optimiser") == "SGD":
        settings.setdefault("momentum", 0.0)
    is_decoupled = attributes.get("decoupled") or attributes.get("decoupled_weight_decay")
    if settings.get("weight decay"):
        settings["decoupled decay"] = bool(is_decoupled or kind in ("AdamW", "AdamWeightDecay"))
    return settings


def differing(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> list[str]:
    """The settings that both have, with other values. Some frameworks keep theirs in float32."""
    names = []
    for name, value in ours.items():
        other = theirs.get(name, value)
        is_rounded = isinstance(value, float) and isinstance(other, float) and math.isclose(value, other, rel_tol=1e-6)
        if value != other and not is_rounded:
            names.append(name)
    return names


def shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.6g}".replace("e-0", "e-")
    if isinstance(value, str):
        return f'"{value}"'
    return str(value)


def contrast(name: str, ours: Any, theirs: Any) -> str:
    return f"{name} is {shown(ours)} here and {shown(theirs)} in the source"
