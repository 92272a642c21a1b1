"""JAX."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import jax
import numpy as np

from pytest_craft.runner.adapters.common import (
    FallbackError,
    bfloat16_bits,
    cotangent,
    first_to_last,
    flatten,
    last_to_first,
)
from pytest_craft.runner.adapters.graphs import Graph, graph_in

Function = Callable[..., Any]

LAZY_MODULES = ("jax.scipy.linalg", "jax.scipy.special", "flax.linen", "optax")
MODEL_FORMS = ". A model is a function, a flax.nnx module, or a flax.linen module: alone, or as (module, variables)"
STATE: dict[str, Any] = {}
#: Each kernel holds a few of the 65,530 memory maps that Linux gives a process, and JAX keeps them all.
_MOST_KERNELS = 1500


def setup(variant: str, device: str = "") -> dict[str, Any]:
    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_cpu_enable_async_dispatch", False)  # Or a death would be blamed on a later call.
    jax.config.update("jax_traceback_filtering", "off")
    facts: dict[str, Any] = {"version": jax.__version__, "gpus": gpus(), "device": "cpu", "x64": True}
    platform, _, index = (device or "cpu").partition(":")
    if variant.rpartition("+")[2] == "cuda":
        if not facts["gpus"]:
            raise FallbackError("jax sees no CUDA device")
        platform = "cuda"
        jax.config.update("jax_default_matmul_precision", "highest")
        facts |= {"device": jax.devices(platform)[0].device_kind, "tf32": False, "deterministic": False}
    STATE["device"] = jax.devices(platform)[int(index or 0)]
    jax.config.update("jax_default_device", STATE["device"])
    return facts


def gpus() -> int:
    return sum(each.platform == "gpu" for each in jax.devices())


def tidy() -> None:
    if len(STATE["device"].client.live_executables()) > _MOST_KERNELS:
        jax.clear_caches()


def seed(number: int) -> None:
    np.random.seed(number)  # JAX has no generator of its own. Bindings draw their keys from this one.


def tensor(values: Any, dtype: str) -> Any:
    if dtype == "bfloat16":
        values = bfloat16_bits(values).view(jax.numpy.bfloat16)
    return jax.device_put(values)


def strided(x: Any) -> Any:
    return x  # JAX's arrays are always contiguous.


def dtype_name(x: Any) -> str:
    return str(x.dtype.name)


def is_tensor(value: Any) -> bool:
    return isinstance(value, jax.Array)


def check_placement(x: Any) -> None:
    if x.devices() != {STATE["device"]}:
        raise FallbackError(f"the result is on {x.devices()}, not on {STATE['device']}")


def to_numpy(x: Any) -> tuple[Any, str]:
    values, dtype = np.asarray(x), dtype_name(x)
    if dtype == "bfloat16":
        values = values.astype("float32")
    return values, dtype


def outputs_of_kind(result: Any, kind: Any) -> list[Any]:
    return [y for y in flatten(result) if is_tensor(y) and jax.numpy.issubdtype(y.dtype, kind)]


def of_some(function: Function, args: Sequence[Any], wrt: Sequence[int], kind: Any) -> Function:
    """The function of only the arguments in `wrt`, which gives only the outputs of this kind."""

    def partial(*leaves: Any) -> list[Any]:
        given = list(args)
        for position, leaf in zip(wrt, leaves, strict=True):
            given[position] = leaf
        return outputs_of_kind(function(*given), kind)

    return partial


def weights_of(outputs: Sequence[Any]) -> list[Any]:
    return [jax.device_put(np.array(cotangent(y.shape), y.dtype)) for y in outputs]


def vjp(function: Function, args: list[Any], wrt: list[int]) -> list[Any]:
    graph = graph_in(function)
    if graph:
        return graph.gradients(args, wrt)
    leaves = [args[position] for position in wrt]
    outputs, backward = jax.vjp(of_some(function, args, wrt, jax.numpy.floating), *leaves)
    if not outputs:
        return [None] * len(wrt)
    return list(backward(weights_of(outputs)))


def pullback(function: Function, args: list[Any], wrt: list[int], weigh: Any, again: str) -> list[Any]:
    """JAX pulls back through the transpose, and the other frameworks through its conjugate."""
    leaves = [args[position] for position in wrt]
    outputs, backward = jax.vjp(of_some(function, args, wrt, jax.numpy.inexact), *leaves)
    if not outputs:
        return [None] * len(wrt)
    gradients = backward([conjugate(weigh(y)) for y in outputs])
    return list(map(conjugate, gradients))


def conjugate(x: Any) -> Any:
    if jax.numpy.iscomplexobj(x):
        return x.conj()
    return x


def jvp(function: Function, args: list[Any], wrt: list[int], along: list[Any]) -> list[Any]:
    leaves = [args[position] for position in wrt]
    _, tangents = jax.jvp(of_some(function, args, wrt, jax.numpy.floating), leaves, along)
    return list(tangents)


class JaxGraph(Graph):
    def jit(self, function: Function) -> Function:
        def traced(*args: Any) -> Any:
            # While a function is staged, even a call on constants gives a tracer.
            if not isinstance(jax.lax.neg(1), jax.core.Tracer):
                raise FallbackError("jax.jit ran the function eagerly")
            return function(*args)

        graph: Function = jax.jit(traced)
        return graph

    def weights(self, result: Any) -> list[Any]:
        return weights_of(outputs_of_kind(result, jax.numpy.floating))

    def differentiated(self, count: int, wrt: Sequence[int]) -> Function:
        def gradients(*args: Any) -> list[Any]:
            leaves = [args[position] for position in wrt]
            _, backward = jax.vjp(of_some(self.function, args[:count], wrt, jax.numpy.floating), *leaves)
            return list(backward(list(args[count:])))

        return gradients


def compiled(function: Function, variant: str) -> Function:
    return JaxGraph(function, variant)


def for_any_size(function: Function, mode: str) -> Function:
    """JAX compiles again for each size."""
    return compiled(function, mode)


def before_script() -> None:
    """A ported model keeps the dtypes of its source."""
    jax.config.update("jax_enable_x64", True)


def before_model() -> None:
    """A user's model runs in JAX's default of 32 bits, as it does for them, unless its own code asks for 64."""
    if not STATE.get("has_model"):
        jax.config.update("jax_enable_x64", False)
    STATE["has_model"] = True


def is_model(value: Any) -> bool:
    if isinstance(value, tuple) and len(value) == 2:
        return hasattr(value[0], "bind") and hasattr(value[1], "keys")
    return callable(value)


def permute(x: Any, axes: list[int]) -> Any:
    return jax.numpy.transpose(x, axes)


def channels_last(x: Any) -> Any:
    return jax.numpy.transpose(x, first_to_last(x.ndim))


def channels_first(x: Any) -> Any:
    return jax.numpy.transpose(x, last_to_first(x.ndim))


def dtype_of(name: str) -> Any:
    return jax.numpy.dtype(name)


def cast(x: Any, name: str) -> Any:
    return jax.numpy.astype(x, name)


def assigned(x: Any, key: Any, values: Any) -> Any:
    return x.at[key].set(values)


def layer(module: Any, **weights: Any) -> Function:
    """A module of `flax.linen`. A name may be dotted, and is that of a parameter unless it is in `batch_stats`."""
    variables: dict[str, Any] = {}
    for key, value in weights.items():
        if value is None:
            continue
        *path, name = key.split(".")
        if path[:1] != ["batch_stats"]:
            path.insert(0, "params")
        owner = variables
        for step in path:
            owner = owner.setdefault(step, {})
        owner[name] = value

    def apply(*args: Any, **kwargs: Any) -> Any:
        result, _ = module.apply(variables, *args, mutable=["batch_stats"], **kwargs)
        return result

    return apply


def optimized(optimizer: Any, gradients: Any, *state: str, weights: Any) -> list[Any]:
    import optax

    kept = optimizer.init(weights)
    for gradient in gradients:
        change, kept = optimizer.update(gradient, kept, weights)
        weights = optax.apply_updates(weights, change)
    return [weights, *(optax.tree_utils.tree_get(kept, name) for name in state)]


def scheduled(schedule: Any, steps: int) -> Any:
    return jax.numpy.stack(list(map(schedule, jax.numpy.arange(steps))))


#: How a person writes these steps, for `pytest-craft bug`.
IDIOMS = {
    "setup": "jax.config.update('jax_enable_x64', True)",
    "tensor": "jax.numpy.array({values}, {name!r})",
    "array": "np.asarray({x})",
    "reverse": "[{gradients}] = jax.vjp({function}, {leaves})[1]({cotangents})",
    "complex": "[{gradients}] = map(jax.numpy.conj, jax.vjp({function}, {leaves})[1]({cotangents}.conj()))",
    "forward": "{tangents} = jax.jvp({function}, {tuple}, {directions})[1]",
    "jit": "compiled = jax.jit({function})",
    "jit for any size": "compiled = jax.jit({function})",
    "cuda": "jax.config.update('jax_default_matmul_precision', 'highest')",
}
