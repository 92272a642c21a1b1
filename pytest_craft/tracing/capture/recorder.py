"""Follows a model's tensors. A call becomes nodes if they reproduce its result, and a bridge if not."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pytest_craft.runner.adapters.common import flatten
from pytest_craft.tracing.capture.aliases import Memory, updated
from pytest_craft.tracing.capture.builder import TraceBuilder
from pytest_craft.tracing.capture.lowering import Call, Lowering, Patterns
from pytest_craft.tracing.capture.source import Source, calling_line
from pytest_craft.tracing.capture.values import Deferred, UnfitError, Value, agree, kind, leaves, mapped

#: Calls that hand a tensor's values to Python.
_READS = "__bool__ __int__ __float__ __index__ __complex__ __array__ __contains__ item tolist numpy asnumpy"
READS = (*_READS.split(), "equal", "allclose", "is_nonzero")
#: Operators whose shape depends on values. The nodes after them have that shape written in.
_SELECTIONS = ("nonzero", "masked_select", "unique", "unique_consecutive", "bincount")
#: The values that Python read are kept up to this many, so that a ported script can tell when its path is not theirs.
_GUARDED_ELEMENTS = 16
_RANDOM = re.compile(r"dropout|^rand|bernoulli|multinomial|normal$|uniform|rrelu|gumbel|poisson$", re.IGNORECASE)
_UNSEEN, _UNSEEN_REASON = "unseen call", "a tensor came from NumPy, an extension or a function that is not watched"
_NOT_REPRODUCED = "its form in the catalogue did not reproduce its result"
#: How a framework refuses the values of a sparse, quantized or batched tensor.
_NO_VALUES = (TypeError, RuntimeError)


class TooLargeError(BaseException):
    """No `except Exception` in the model may stop it."""


@dataclass
class _Entry:
    #: Held, so that neither its id nor its memory is used again.
    tensor: Any
    value: Value
    #: How many of the in-place writes its value has taken in.
    writes: int = 0


class Recorder:
    def __init__(
        self, source: Source, b: TraceBuilder, max_calls: int, max_bytes: int, patterns: Patterns | None = None
    ) -> None:
        self.source, self.b, self.max_calls, self.max_bytes = source, b, max_calls, max_bytes
        self.lowering = Lowering(b, source.rules, source.signatures, patterns)
        b.value = lambda tensor: None if tensor is None else self.value(tensor)
        self.scopes = [""]
        self.calls = 0
        self.bridges: list[dict[str, Any]] = []
        self.reads: list[dict[str, Any]] = []
        #: The name of each weight that was used -> its path, and whether it is trained.
        self.weights: dict[str, tuple[str, bool]] = {}
        #: The tensors that were there before the model ran, by id: each with a path if it is a weight.
        self.held: dict[int, tuple[Any, str, bool]] = {}
        self._entries: dict[int, _Entry] = {}
        #: By id: the tensor, how to make it, and what is recorded of its call.
        self._deferred: dict[int, tuple[Any, Deferred, dict[str, Any]]] = {}
        self._writes: list[tuple[Memory, Value, dict[str, Any]]] = []

    def tensors_in(self, tree: Any) -> list[Any]:
        return [each for _, each in leaves(tree) if self.source.is_tensor(each)]

    def knows(self, tensor: Any) -> bool:
        entry = self._entries.get(id(tensor))
        return bool(entry and entry.value.live) or id(tensor) in self.held or self._is_deferred(tensor)

    def _is_deferred(self, tensor: Any) -> bool:
        return id(tensor) in self._deferred and self._deferred[id(tensor)][1].after.live

    def enter(self, name: str, tensor: Any, varies: bool = False) -> Value:
        """Give the program a copy of a tensor, under a name that is not yet taken."""
        while name in self.b.tensors:
            name += "_"
        value = self.b.tensor(name, *self.source.to_numpy(tensor), varies)
        self._entries[id(tensor)] = _Entry(tensor, value)
        self._check_size()
        return value

    def value(self, tensor: Any) -> Value:
        """What stands for a tensor as it is now."""
        is_entered = id(tensor) in self._entries and self._entries[id(tensor)].value.live
        if not self.knows(tensor):
            self.bridge(_UNSEEN, _UNSEEN_REASON, [tensor], True)
        elif not is_entered and self._is_deferred(tensor):
            self._make(*self._deferred[id(tensor)])
        elif not is_entered:
            _, path, trained = self.held[id(tensor)]
            value = self.enter(path and "w_" + re.sub(r"\W", "_", path, flags=re.ASCII), tensor)
            if path:
                self.weights[value.name] = (path, trained)
        entry = self._entries[id(tensor)]
        if entry.writes < len(self._writes):
            memory = self.source.memory(tensor)
            if memory:
                self._catch_up(entry, memory)
        return self._entries[id(tensor)].value

    def _make(self, tensor: Any, deferred: Deferred, record: dict[str, Any]) -> None:
        call, self.b.call = self.b.call, record
        first = len(self.b.nodes)
        try:
            with self.source.plainly():
                value = deferred.make()
            if not self._reproduces(value, tensor):
                raise UnfitError(_NOT_REPRODUCED)
            self._entries[id(tensor)] = _Entry(tensor, self._settled([value], [tensor], first)[0], len(self._writes))
        except Exception as error:
            self.b.take_back(first)
            self.bridge(record["api"], str(error), [tensor], True)
        finally:
            self.b.call = call

    def _catch_up(self, entry: _Entry, memory: Memory) -> None:
        pending = self._writes[entry.writes :]
        entry.writes = len(self._writes)
        call = self.b.call
        try:
            for target, written, self.b.call in pending:
                if written.live and memory.may_overlap(target):
                    entry.value = updated(self.b, entry.value, memory, written, target)
        except Exception as error:
            self.bridge(self.b.call["api"], f"it wrote through a view: {error}", [entry.tensor], True)
        finally:
            self.b.call = call

    def output(self, tensor: Any) -> Value:
        if not self._reproduces(self.value(tensor), tensor):
            self.bridge(_UNSEEN, "an output was changed in place by a function that is not watched", [tensor], True)
        return self.value(tensor)

    def call(self, call: Call, run: Callable[[], Any]) -> Any:
        """Make a call for the model, and record it."""
        if call.written is not None:
            with contextlib.suppress(*_NO_VALUES):
                self._arguments(call)  # Before it changes them.
        result = run()
        outputs = self.tensors_in(result) if call.written is None else [call.written]
        if outputs:
            self._record(call, outputs)
            self._check_size()
        elif call.name in READS:
            for tensor in filter(self.knows, self.tensors_in(call.args)):
                self._read(call.api, self.value(tensor))
        return result

    def _arguments(self, call: Call) -> tuple[Any, Any, list[Value]]:
        found: list[Value] = []

        def convert(leaf: Any) -> Any:
            if self.source.is_tensor(leaf):
                found.append(self.value(leaf))
                return found[-1]
            if isinstance(leaf, np.generic):
                return leaf.item()
            return self.source.plain(leaf)

        return mapped(convert, tuple(call.args)), mapped(convert, dict(call.kwargs)), found

    def _record(self, call: Call, outputs: list[Any]) -> None:
        if call.name in ("empty", "empty_like", "new_empty"):
            for tensor in outputs:
                tensor[...] = 0  # Any content is right, and only a known one can be reproduced.
        try:
            real = [self.source.to_numpy(each) for each in outputs]
            args, kwargs, operands = self._arguments(call)
        except _NO_VALUES as error:
            self.bridge(call.api, f"a tensor of it has no dense values: {_first_line(error)}", [], True)
            return
        self.b.results = [(dtype, tuple(values.shape)) for values, dtype in real]
        self.b.call = {"api": call.api, "call": self.calls, "scope": self.scopes[-1], "defaults": []}
        self.b.call["in_place"] = call.written is not None
        first = len(self.b.nodes)
        try:
            with self.source.plainly():
                values = self._lower(call, args, kwargs, outputs)
        except UnfitError as error:
            self.b.take_back(first)
            # A function among the arguments may read the inputs by itself.
            opaque = any(callable(each) for _, each in leaves([args, kwargs]))
            varies = opaque or any(each.varies for each in operands)
            values = self.bridge(call.api, str(error), outputs, varies, operands)
        else:
            self.calls += len(self.b.nodes) > first
            self._note_baked_values(call, operands, self.b.nodes[first:])
        unchanged = operands and values[0] is operands[0]
        if call.written is not None and not unchanged:
            memory = self.source.memory(call.written)
            if memory:
                self._writes.append((memory, values[0], self.b.call))
        for tensor, value in zip(outputs, values, strict=True):
            if isinstance(value, Deferred):
                self._deferred[id(tensor)] = (tensor, value, self.b.call)
            else:
                self._entries[id(tensor)] = _Entry(tensor, value, len(self._writes))

    def _lower(self, call: Call, args: Any, kwargs: Any, outputs: list[Any]) -> list[Value]:
        if call.autocast and kind(self.b.dtype) == "float":
            args, kwargs = mapped(self._in_result_dtype, (args, kwargs))
        first, reasons = len(self.b.nodes), []
        for way in self.lowering.ways(call, args, kwargs):
            try:
                made = way()
                if made is None:
                    continue
                values = flatten(made) if call.written is None else [self.b.cast(made, self.b.dtype)]
                if len(values) == len(outputs) and all(map(self._reproduces, values, outputs)):
                    return self._settled(values, outputs, first)
                reasons.append(_NOT_REPRODUCED)
            except UnfitError as error:
                reasons.append(str(error))
            except Exception as error:
                reasons.append(f"its form in the catalogue raised {_first_line(error)}")
            self.b.take_back(first)
        if _RANDOM.search(call.name):
            raise UnfitError("it is random")
        if reasons:
            raise UnfitError(reasons[0])
        if self.lowering.knows(call.name):
            raise UnfitError("this form of it is not in the catalogue")
        raise UnfitError("it is not in the catalogue")

    def _in_result_dtype(self, leaf: Any) -> Any:
        if isinstance(leaf, Value) and kind(leaf.dtype) == "float":
            return self.b.cast(leaf, self.b.dtype)
        return leaf

    def _reproduces(self, value: Value | Deferred, tensor: Any) -> bool:
        if isinstance(value, Deferred):
            return True
        real, dtype = self.source.to_numpy(tensor)
        return (value.dtype, value.shape) == (dtype, real.shape) and agree(self.b.array(value), real, dtype)

    def _settled(self, values: list[Value], outputs: list[Any], first: int) -> list[Value]:
        """Later calls start from the real result, so that rounding does not pile up between the two."""
        made = [value for node in self.b.nodes[first:] for value in node["outputs"]]
        for value, tensor in zip(values, outputs, strict=True):
            if value in made:
                value.data = self.b.own(*self.source.to_numpy(tensor))
        return values

    def _note_baked_values(self, call: Call, operands: list[Value], nodes: list[dict[str, Any]]) -> None:
        if nodes and not call.name.endswith(("_as", "_like", "to")):
            used = [value for node in nodes for value in node["inputs"].values()]
            for value in operands:
                if value not in used and value.ndim == 0:  # It served as a size, a bound or an option.
                    self._read(call.api, value)
        for node in nodes:
            if node["operator"] in _SELECTIONS:
                self._read(call.api, node["outputs"][0], shape_only=True)

    def _read(self, api: str, value: Value, shape_only: bool = False) -> None:
        if value.varies:
            few = value.size <= _GUARDED_ELEMENTS and kind(value.dtype) != "complex" and not shape_only
            read = {"api": api, "scope": self.scopes[-1], "place": calling_line(self.source.packages)}
            seen = self.b.array(value).tolist() if few else None
            self.reads.append(read | {"value": value.name, "seen": seen, "shape_only": shape_only})

    def bridge(
        self, api: str, reason: str, outputs: list[Any], varies: bool, operands: Sequence[Value] = ()
    ) -> list[Value]:
        values = [self.enter(f"b{len(self.bridges)}", tensor, varies) for tensor in outputs]
        for tensor in outputs:
            self._entries[id(tensor)].writes = len(self._writes)
        bridge = {"api": api, "scope": self.scopes[-1], "reason": reason, "outputs": values, "varies": varies}
        self.bridges.append(bridge | {"inputs": [each.name for each in operands]})
        self.calls += 1
        return values

    def mark(self) -> tuple[int, int, int, int]:
        return len(self.b.nodes), len(self.bridges), len(self.reads), self.calls

    def take_back(self, mark: tuple[int, int, int, int]) -> None:
        """Forget what has happened since the mark."""
        nodes, bridges, reads, self.calls = mark
        self.b.take_back(nodes)
        for bridge in self.bridges[bridges:]:
            for value in bridge["outputs"]:
                value.live = False
        del self.bridges[bridges:], self.reads[reads:]

    def release(self) -> None:
        """Let go of the model's own tensors, once it has run."""
        self._entries.clear()
        self._deferred.clear()
        self.held = {}

    def _check_size(self) -> None:
        if self.calls > self.max_calls:
            raise TooLargeError(f"makes more than {self.max_calls:,} calls")
        if self.b.bytes > self.max_bytes:
            raise TooLargeError(f"has more than {self.max_bytes >> 20:,} MiB of weights and intermediate tensors")


def _first_line(error: Exception) -> str:
    return f"{type(error).__name__}: {str(error).strip()}".splitlines()[0][:200]
