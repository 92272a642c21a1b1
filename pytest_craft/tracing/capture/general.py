"""One program for many sizes, made of the traces of a model at a few."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pytest_craft.program.tensor import Array
from pytest_craft.runner.adapters.common import flatten
from pytest_craft.tracing.capture.builder import TraceBuilder
from pytest_craft.tracing.capture.formulas import Formulas
from pytest_craft.tracing.capture.recorder import Recorder
from pytest_craft.tracing.capture.values import UnfitError, Value

#: A vector up to this long may be a shape.
_MAX_LISTED = 8


class SampleBuilder(TraceBuilder):
    """Keeps Python's numbers as they were written, and shares the weights with the other samples."""

    def __init__(self, adapter: Any, catalogue: Mapping[str, Any], weights: dict[str, Value]) -> None:
        super().__init__(adapter, catalogue)
        self.weights = weights
        self.unrounded: dict[str, Array] = {}

    def tensor(self, name: str, values: Array, dtype: str, varies: bool = False) -> Value:
        known = self.weights.get(name)
        if known and known.shape == values.shape:
            self.tensors[name] = known
            return known
        value = super().tensor(name, values, dtype, varies)
        if name.startswith("w_"):
            self.weights[name] = value
        return value

    def features(self, values: Array, dtype: str) -> dict[str, Any]:
        """Rules ask only about positions, and measuring the rest would take most of the time."""
        if "float" in dtype:
            return super().features(np.zeros(0), dtype) | {"shape": values.shape}
        return super().features(values, dtype)

    def drop_results(self, kept: Collection[Value]) -> None:
        """Their shapes are all that is needed once the model has run."""
        for node in self.nodes:
            for value in node["outputs"]:
                if value not in kept:
                    value.data = None

    def constant(self, values: Any, dtype: str) -> Value:
        self._scalars.clear()
        value = super().constant(values, dtype)
        if "float" in dtype:
            self.unrounded[value.name] = np.asarray(values, np.float64)
        return value


@dataclass
class Sample:
    """A trace at one set of sizes."""

    sizes: dict[str, int]
    recorder: Recorder
    b: SampleBuilder
    inputs: list[str]
    returns: dict[str, Value]

    def needed_nodes(self) -> list[dict[str, Any]]:
        """Those that an output or a read comes from."""
        needed = {value.name for value in self.returns.values()} | {read["value"] for read in self.recorder.reads}
        nodes = []
        for node in reversed(self.b.nodes):
            if any(value.name in needed for value in node["outputs"]):
                needed.update(value.name for value in node["inputs"].values())
                nodes.append(node)
        return nodes[::-1]

    def outline(self) -> list[Any]:
        """Equal for two samples that make the same calls on the same values."""
        outline: list[Any] = [{place: value.name for place, value in self.returns.items()}]
        outline += [(read["value"], read["seen"]) for read in self.recorder.reads]
        for node in self.needed_nodes():
            inputs = {param: value.name for param, value in node["inputs"].items()}
            outline.append((node["operator"], inputs, [(each.name, each.dtype) for each in node["outputs"]]))
        return outline

    def numbers(self, name: str) -> Array:
        if name in self.b.unrounded:
            return self.b.unrounded[name]
        return self.b.array(self.b.tensors[name])


class General:
    """The first sample's program, with a formula for each number that differs. Raises UnfitError if there is none."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        self.samples, self.first = samples, samples[0]
        self.nodes = self.first.needed_nodes()
        if any(each.outline() != self.first.outline() for each in samples[1:]):
            raise UnfitError("the model makes other calls at other sizes")
        self._formulas = Formulas({name: [each.sizes[name] for each in samples] for name in self.first.sizes})
        #: Node -> option -> its formula.
        self.options: dict[str, dict[str, str]] = {}
        #: Constant -> the formula of its values.
        self.constants: dict[str, str] = {}
        #: The values whose shapes differ.
        self.resized: set[str] = set()
        for nodes in zip(*(each.needed_nodes() for each in samples), strict=True):
            self._fit(nodes)
        for value in self.first.returns.values():
            self._fit_constant(value.name, "an output")

    def _fit(self, nodes: Sequence[dict[str, Any]]) -> None:
        node = nodes[0]
        where = f"{node['api']} in {node['scope']}".removesuffix(" in ")
        for param, value in node["inputs"].items():
            self._fit_constant(value.name, where)
            if len({each["inputs"][param].shape for each in nodes}) > 1:
                self.resized.add(value.name)
        for option, given in node["options"].items():
            series = [each["options"][option] for each in nodes]
            if any(repr(each) != repr(given) for each in series):
                self.options.setdefault(node["output"], {})[option] = self._formula(series, where)
        for values in zip(*(each["outputs"] for each in nodes), strict=True):
            for axis, lengths in enumerate(zip(*(each.shape for each in values), strict=False)):
                self._formulas.learn(f"{values[0].name}.shape[{axis}]", lengths)

    def _fit_constant(self, name: str, where: str) -> None:
        tensors = [each.b.tensors.get(name) for each in self.samples]
        if name in self.first.inputs or name in self.constants or all(each is tensors[0] for each in tensors):
            return
        arrays = [each.numbers(name) for each in self.samples]
        if all(np.array_equal(each, arrays[0], equal_nan=True) for each in arrays):
            return
        if name in self.first.recorder.weights or not name.startswith("c"):
            raise UnfitError(f"{where} takes a recorded tensor that depends on the sizes")
        if len({each.shape for each in arrays}) == 1 and arrays[0].size <= _MAX_LISTED:
            self.constants[name] = self._formula([each.tolist() for each in arrays], where)
        elif all(len(np.unique(each)) == 1 for each in arrays):
            shape = self._formula([list(each.shape) for each in arrays], where)
            fill = self._formula([each.flat[0].item() for each in arrays], where)
            self.constants[name] = f"np.full({shape}, {fill})"
        else:
            raise UnfitError(f"{where} takes a table of numbers that depends on the sizes")

    def _formula(self, series: Sequence[Any], where: str) -> str:
        if all(isinstance(each, list) and len(each) == len(series[0]) for each in series):
            entries = [self._formula(each, where) for each in zip(*series, strict=True)]
            return f"[{', '.join(entries)}]"
        if len(set(map(repr, series))) == 1 and "inf" not in repr(series) and "nan" not in repr(series):
            return repr(series[0])
        found = self._formulas.of(list(series))
        if not found:
            raise UnfitError(f"no simple formula gives an argument of {where}")
        return found

    def run(self, sizes: Mapping[str, int], inputs: Sequence[Any]) -> tuple[dict[str, Any] | None, int]:
        """The outputs by their places, or None if a value that the model read is not as traced; and the bytes made."""
        b = self.first.b
        values = {name: each.data for name, each in b.tensors.items()}
        values.update(zip(self.first.inputs, inputs, strict=True))
        scope: dict[str, Any] = {"np": np, **sizes}
        made = 0

        def value_of(name: str) -> Any:
            if name in self.constants:
                dtype = b.tensors[name].dtype
                return b.own(b.rounded(eval(self.constants[name], scope), dtype), dtype)
            return values[name]

        for node in self.nodes:
            arguments = dict(node["options"])
            for option, formula in self.options.get(node["output"], {}).items():
                arguments[option] = eval(formula, scope)
            for param, value in node["inputs"].items():
                arguments[param] = value_of(value.name)
            scope[node["output"]] = result = b.run(node["operator"], arguments)
            for value, tensor in zip(node["outputs"], flatten(result), strict=True):
                values[value.name] = tensor
                made += 4 * int(np.prod(tuple(tensor.shape)))
            if node["operator"] in ("rnn", "gru", "lstm"):
                made += self.first.recorder.source.step_bytes * int(arguments["x"].shape[1])
        for read in self.first.recorder.reads:
            if b.adapter.to_numpy(value_of(read["value"]))[0].tolist() != read["seen"]:
                return None, made
        return {place: value_of(value.name) for place, value in self.first.returns.items()}, made
