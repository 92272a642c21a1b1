"""A Flax model as a side of a port. Scripts copy this."""

from __future__ import annotations

import collections
import contextlib
import pathlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import flax
import jax
import numpy as np
from flax import nnx

from pytest_craft.runner.adapters.jx_flax import Slot, concrete, is_numeric, network_of
from pytest_craft.runner.adapters.jx_optax import learning_rate, optax_name, optax_settings
from pytest_craft.runner.adapters.ports import Report, Subject


class Model(Subject):
    conventions = ("kernel_outputs_last", "layers_in_cells")
    suffix = ".msgpack"

    def prepare(self) -> None:
        jax.config.update("jax_disable_jit", True)  # Or the values inside `jit` and `scan` would be hidden.
        self.to_numpy, self.read, self.is_tensor = self.read, self.values_of, is_numeric
        optimizer = self.facts.get("optimizer")
        self.optimizer: Any = getattr(optimizer, "tx", optimizer)
        self.optimizer_state, self.steps = None, 0
        trained = getattr(optimizer, "wrt", nnx.Param)
        args, kwargs = self.arguments
        self.network = network_of(self.model, args, kwargs, self.training, trained)
        self.network.find_modules(args, kwargs)
        self.layer_type, self.loading = self.network.layer_type, self.network.loading
        self.paths = {id(module): path for path, module in self.network.modules.items()}
        #: By the path of the module that holds them, or None: modules and weights, with their names in it.
        self.held_modules: dict[str | None, list[tuple[str, Any]]] = collections.defaultdict(list)
        self.held_weights: dict[str | None, list[tuple[str, Any, bool]]] = collections.defaultdict(list)
        for path, module in self.network.modules.items():
            holder, name = self.place_of(path)
            self.held_modules[holder].append((name, module))
        for slot in self.network.weights().values():
            holder, name = self.place_of(".".join(slot.keys))
            self.held_weights[holder].append((name, slot, slot.is_trained))

    def values_of(self, x: Any) -> tuple[Any, str]:
        if isinstance(x, Slot):
            x = x.value
        if concrete(x) is None:
            raise TypeError("a tracer has no values")
        values, dtype = self.to_numpy(concrete(x))
        return values, dtype

    def evaluate(self, module: Any) -> None:
        """The network has seen to it."""

    def place_of(self, path: str) -> tuple[str | None, str]:
        """The innermost module around a module or a weight, and its name there."""
        outer = path
        while outer:
            outer = outer.rpartition(".")[0]
            if outer in self.network.modules:
                return outer, path.removeprefix(outer).lstrip(".")
        return None, path

    def _roots(self) -> list[tuple[str, Any]]:
        return self.held_modules[None]

    def children(self, module: Any) -> Iterable[tuple[str, Any]]:
        return self.held_modules[self.paths[id(module)]]

    def own_weights(self, module: Any) -> Iterable[tuple[str, Any, bool]]:
        return self.held_weights[self.paths[id(module)]]

    def attributes(self, module: Any) -> Mapping[str, Any]:
        found = dict(vars(module))
        if "feature_group_count" in found:
            found |= {"groups": found["feature_group_count"], "dilation": found["kernel_dilation"] or 1}
            found["strides"] = found["strides"] or 1
        if isinstance(found.get("padding"), tuple | list):
            found["padding"] = even_padding(found["padding"])
        if "axis" in found and "batch_dims" in found:
            found["input_axes"] = np.size(found["axis"])
        elif "axis" in found and "in_features" in found:
            found["input_axes"] = np.size(found["in_features"])
        return found

    def assign(self, weight: Any, value: Any) -> None:
        weight.value = value

    def is_training(self, module: Any, kwargs: Mapping[str, Any]) -> bool:
        for name in ("use_running_average", "deterministic"):
            for given in (kwargs.get(name), getattr(module, name, None)):
                if isinstance(given, bool):
                    return not given
        return self.training

    def call_model(self, *args: Any, **kwargs: Any) -> Any:
        return self.network(*args, **kwargs)

    @contextlib.contextmanager
    def watching(self, report: Report) -> Iterator[None]:
        running = [""]

        def watched(path: str, module: Any, forward: Callable[..., Any], args: Any, kwargs: Any) -> Any:
            # A module passes twice if it calls its base class, or is wrapped in a transformation.
            if path == running[-1] or path not in self.layers or not has_values((args, kwargs)):
                return forward(*args, **kwargs)
            running.append(path)
            try:
                return report(path, module, forward, args, kwargs)
            finally:
                running.pop()

        with self.network.watching(watched):
            yield

    def detached(self, x: Any) -> Any:
        return concrete(x)

    def differentiate(self, objective: Callable[..., Any], leaves: list[Any], weights: list[Any]) -> Sequence[Any]:
        def total(*values: Any) -> Any:
            with holding(weights, values[len(leaves) :]):
                return objective(*values[: len(leaves)])

        value, backward = jax.vjp(total, *leaves, *[slot.value for slot in weights])
        return list(backward(jax.numpy.ones_like(value)))

    def loss_of(self, output: Any, targets: Sequence[Any]) -> Any:
        """Optax's own losses give one number for each example."""
        value = super().loss_of(output, targets)
        if getattr(self.facts["loss"], "__module__", "").startswith("optax."):
            return value.mean()
        return value

    def step(self, gradients: Mapping[str, Any]) -> float:
        given = {id(self.weights[name]): each for name, each in gradients.items()}
        slots = [slot for slot in self.network.slots.values() if slot.is_trained]
        parameters = self.network.parameters(self.network.variables())
        leaves = []
        for slot in slots:
            leaves.append(given.get(id(slot), jax.device_put(np.zeros(slot.value.shape, slot.value.dtype))))
        if not self.steps:
            self.optimizer_state = self.optimizer.init(parameters)
        tree = jax.tree.structure(parameters).unflatten(leaves)
        updates, self.optimizer_state = self.optimizer.update(tree, self.optimizer_state, parameters)
        for slot, update in zip(slots, jax.tree.leaves(updates), strict=True):
            slot.value = (slot.value + update).astype(slot.value.dtype)
        self.steps += 1
        return learning_rate(self.optimizer, self.steps - 1)

    def optimizer_name(self) -> str:
        return optax_name(self.optimizer)

    def optimizer_settings(self) -> Mapping[str, Any]:
        return optax_settings(self.optimizer)

    def save(self, path: str) -> None:
        pathlib.Path(path).write_bytes(flax.serialization.msgpack_serialize(self.network.saved()))


def has_values(tree: Any) -> bool:
    return all(concrete(leaf) is not None for leaf in jax.tree.leaves(tree))


def even_padding(padding: Sequence[Any]) -> list[Any]:
    """One number for an axis whose two ends are padded alike."""
    found = []
    for each in padding:
        if isinstance(each, tuple | list) and each[0] == each[1]:
            each = each[0]
        found.append(each)
    return found


@contextlib.contextmanager
def holding(slots: Sequence[Slot], values: Sequence[Any]) -> Iterator[None]:
    before = [slot.value for slot in slots]
    for slot, value in zip(slots, values, strict=True):
        slot.value = value
    try:
        yield
    finally:
        for slot, value in zip(slots, before, strict=True):
            slot.value = value
