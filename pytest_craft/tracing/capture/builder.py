"""Builds a program node by node. Each node is run through the source's own binding as it is added."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from pytest_craft.program.tensor import Array, storage
from pytest_craft.runner.adapters.common import flatten
from pytest_craft.tracing.capture import fitting
from pytest_craft.tracing.capture.values import UnfitError, Value, features


@cache
def _code(text: str) -> CodeType:
    return compile(text, "<binding>", "eval")


class TraceBuilder:
    """`b("add", x=a, y=2)` adds a node, with the constants and casts that it needs, and gives its output."""

    def __init__(self, adapter: ModuleType, catalogue: Mapping[str, Any]) -> None:
        self.adapter, self.catalogue = adapter, catalogue
        self.scope = dict(vars(adapter))
        self.nodes: list[dict[str, Any]] = []
        #: The program's inputs, weights and constants, and the outputs of bridged calls.
        self.tensors: dict[str, Value] = {}
        #: The dtype and shape of each tensor that the call in hand really returned.
        self.results: list[tuple[str, tuple[int, ...]]] = []
        #: What is recorded with each node of the call in hand.
        self.call: dict[str, Any] = {}
        #: For a rule that reads a layer's weights: the value of a tensor of the model's, or None for None.
        self.value: Callable[[Any], Value | None] = lambda tensor: None
        self.bytes = 0
        self._scalars: dict[tuple[str, str], Value] = {}
        self._constants = 0

    @property
    def dtype(self) -> str:
        return self.results[0][0]

    @property
    def shape(self) -> list[int]:
        return list(self.results[0][1])

    def __call__(self, operator: str, /, **given: Any) -> Any:
        if operator not in self.catalogue:
            raise UnfitError(f'it needs the operator "{operator}", which the mappings lack')
        entry = self.catalogue[operator]
        inputs, options = {}, {}
        for param, value in self._fit(operator, entry["params"], entry["defaults"] | given).items():
            if isinstance(value, Value):
                inputs[param] = value
            else:
                options[param] = value
        result = self.run(operator, options | {param: value.data for param, value in inputs.items()})
        results, name = flatten(result), f"v{len(self.nodes)}"
        if isinstance(result, tuple | list) and len(results) < 2:
            raise UnfitError(f"{operator} gives a list of fewer than two tensors here")
        varies = any(each.varies for each in inputs.values()) and not operator.endswith("_like")
        outputs = []
        for number, data in enumerate(results):
            label = name if len(results) == 1 else f"{name}[{number}]"
            outputs.append(self._value(label, data, varies))
        node = {"operator": operator, "inputs": inputs, "options": options, "output": name, "outputs": outputs}
        self.nodes.append(node | self.call)
        if len(outputs) > 1:
            return outputs
        return outputs[0]

    def run(self, operator: str, arguments: Mapping[str, Any]) -> Any:
        """The source's binding, on tensors of the framework. It adds no node."""
        entry = self.catalogue[operator]
        for module in entry["imports"]:
            importlib.import_module(module)
            self.scope[module.partition(".")[0]] = sys.modules[module.partition(".")[0]]
        return eval(_code(entry["call"]), self.scope, arguments)

    def _fit(self, operator: str, params: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments in the forms that the operator declares, with the casts and constants that this takes."""
        if params.keys() != given.keys():
            raise UnfitError(f"the mappings give {operator} other parameters than the catalogue does")
        args = dict(given)
        for name, param in params.items():
            if args[name] is None and param["optional"]:
                continue
            try:
                if param["kind"] != "tensor":
                    args[name] = fitting.option(param, self.plain(args[name]))
                elif not param["like"]:
                    args |= self._cast_alike(name, params, args)
            except UnfitError as error:
                raise UnfitError(f"{operator} in the catalogue takes no {name} {error}") from None
        for name, param in params.items():
            if isinstance(args[name], Value) and not param["ranks"][0] <= args[name].ndim <= param["ranks"][1]:
                raise UnfitError(f"{operator} in the catalogue takes no {name} of rank {args[name].ndim}")
        return args

    def _cast_alike(self, name: str, params: Mapping[str, Any], args: Mapping[str, Any]) -> dict[str, Value]:
        """A tensor parameter and those that are like it, in one dtype."""
        group = {}
        for other, param in params.items():
            if name in (other, param["like"]) and args[other] is not None:
                group[other] = args[other]
        dtype = fitting.tensor_dtype(params[name], list(group.values()), self.dtype)
        return {other: self.cast(value, dtype) for other, value in group.items()}

    def _value(self, name: str, data: Any, varies: bool) -> Value:
        values, dtype = self.adapter.to_numpy(data)
        self.bytes += values.nbytes
        return Value(name, data, dtype, tuple(values.shape), self.features(values, dtype), varies)

    def features(self, values: Array, dtype: str) -> dict[str, Any]:
        return features(values, dtype)

    def own(self, values: Array, dtype: str) -> Any:
        """A new tensor of the framework."""
        return self.adapter.tensor(np.array(values, storage(dtype), order="C"), dtype)

    def array(self, value: Value) -> Array:
        return np.asarray(self.adapter.to_numpy(value.data)[0], storage(value.dtype))

    def tensor(self, name: str, values: Array, dtype: str, varies: bool = False) -> Value:
        """Give the program a tensor. With no name it is a constant."""
        if not name:
            name, self._constants = f"c{self._constants}", self._constants + 1
        self.tensors[name] = self._value(name, self.own(values, dtype), varies)
        return self.tensors[name]

    def rounded(self, values: Any, dtype: str) -> Array:
        with np.errstate(all="ignore"):
            data = np.asarray(values).astype(storage(dtype))
        if dtype == "bfloat16":
            data = self.adapter.to_numpy(self.adapter.cast(self.own(data, "float32"), dtype))[0]
        return data

    def constant(self, values: Any, dtype: str) -> Value:
        data = self.rounded(values, dtype)
        if data.ndim:
            return self.tensor("", data, dtype)
        key = (dtype, repr(data.item()))
        if key not in self._scalars:
            self._scalars[key] = self.tensor("", data, dtype)
        return self._scalars[key]

    def plain(self, value: Any) -> Any:
        """A tensor's values as Python's, for a parameter that the catalogue has as an option."""
        if isinstance(value, list | tuple):
            return [self.plain(each) for each in value]
        if isinstance(value, Value):
            return self.array(value).tolist()
        return value

    def cast(self, x: Any, dtype: str) -> Value:
        if not isinstance(x, Value):
            return self.constant(x, dtype)
        if x.dtype == dtype:
            return x
        return self.one("cast", x=x, dtype=dtype)

    def one(self, operator: str, /, **given: Any) -> Value:
        """A call of an operator that has one output."""
        value: Value = self(operator, **given)
        return value

    def reshape(self, x: Value, shape: Sequence[int]) -> Value:
        if x.shape == tuple(shape):
            return x
        return self.one("reshape", x=x, shape=list(shape))

    def expand(self, x: Value, shape: Sequence[int]) -> Value:
        if x.shape == tuple(shape):
            return x
        batch = list(shape[: len(shape) - x.ndim])
        return self.one("broadcast_to", x=x, batch=batch, shape=list(shape))

    def permute(self, x: Value, axes: Sequence[int]) -> Value:
        order = [axis % x.ndim for axis in axes]
        if self.nodes and self.nodes[-1]["operator"] == "permute" and self.nodes[-1]["outputs"] == [x]:
            # Between two channels-last layers, the second change of layout undoes the first.
            last = self.nodes[-1]
            if [last["options"]["axes"][axis] for axis in order] == sorted(order):
                before: Value = last["inputs"]["x"]
                return before
        if order == sorted(order):
            return x
        return self.one("permute", x=x, axes=order)

    def take_back(self, count: int) -> None:
        """Keep only the first nodes."""
        while len(self.nodes) > count:
            for value in self.nodes.pop()["outputs"]:
                value.live = False
