"""A user's JAX function or Flax model under `jax.jit`. Scripts copy these functions."""

from __future__ import annotations

import contextlib
import inspect
from typing import Any

import jax
import numpy as np
from flax import nnx

from pytest_craft.runner.adapters.as_written import Function, Ready
from pytest_craft.runner.adapters.jx_flax import is_numeric, keyed_leaves, network_of

KEEPS_PYTHON = False
#: As a jaxpr spells them, the coarsest first.
FLOATS = {"bf16[": "bfloat16", "f16[": "float16", "f32[": "float32"}


def ready(model: Any, args: list[Any], kwargs: dict[str, Any], training: bool) -> Ready:
    """A function of every array in the arguments and in the model's variables, by name. All else is static."""
    network = network_of(model, args, kwargs, training, nnx.Param)
    tree = {"args": args, "kwargs": kwargs, "variables": network.variables()}
    structure, names = jax.tree.structure(tree), parameter_names(model)
    leaves = {}
    for (group, *keys), leaf in keyed_leaves(tree).items():
        if group == "args":
            keys[0] = names.get(keys[0], f"input{keys[0]}")
        name = ".".join(map(str, keys))
        while name in leaves:
            name += "_"
        leaves[name] = jax.device_put(leaf) if isinstance(leaf, np.ndarray) else leaf

    def pure(**arrays: Any) -> Any:
        given = structure.unflatten((leaves | arrays).values())
        result, variables = network.applied(given["variables"], given["args"], given["kwargs"])
        state = {}
        for keys, value in keyed_leaves(variables).items():
            if training and keys in network.slots and not network.slots[keys].is_trained and is_numeric(value):
                state[".".join(map(str, keys))] = value
        if state:
            return {"output": result, "state": state}
        return result

    return pure, [], {name: leaf for name, leaf in leaves.items() if is_numeric(leaf)}


def parameter_names(model: Any) -> dict[int, str]:
    names = {}
    with contextlib.suppress(TypeError, ValueError):
        for number, parameter in enumerate(inspect.signature(model).parameters.values()):
            if parameter.kind < parameter.VAR_POSITIONAL:
                names[number] = parameter.name
    return names


def weights_of(model: Any) -> dict[str, Any]:
    """They are among the arguments."""
    return {}


def is_trained(weight: Any) -> bool:
    return False


def assign(weight: Any, value: Any) -> None:
    raise AttributeError("JAX's arrays cannot be changed")


def widen(model: Any) -> None:
    jax.config.update("jax_enable_x64", True)


def precision_of(function: Function, args: list[Any], kwargs: dict[str, Any]) -> str:
    text = str(jax.make_jaxpr(function)(*args, **kwargs))
    for spelling, dtype in FLOATS.items():
        if spelling in text:
            return dtype
    return "float64"


def eagerly(model: Any) -> Any:
    jax.config.update("jax_disable_jit", True)
    return model


def as_users_compile(model: Any, mode: str) -> Any:
    def staged(**arrays: Any) -> Any:
        # While a function is staged, even a call on constants gives a tracer.
        jitted.is_staged = isinstance(jax.lax.neg(1), jax.core.Tracer)
        return model(**arrays)

    jitted: Any = jax.jit(staged)
    return jitted


def inferred(function: Function, args: list[Any], kwargs: dict[str, Any]) -> Any:
    return function(*args, **kwargs)


def proof_of_compiling(function: Any) -> str:
    if not getattr(function, "is_staged", False):
        return ""
    return "one graph"
