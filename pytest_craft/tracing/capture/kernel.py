"""The requests that the pytest process makes of a kernel's definition: what its examples are, and its trace."""

from __future__ import annotations

import contextlib
import gc
import importlib
import inspect
import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pytest_craft.errors import UsageError
from pytest_craft.program import views
from pytest_craft.program.source import FUNCTION
from pytest_craft.program.tensor import Array, Tensor, storage
from pytest_craft.runner.adapters.kernels import as_function
from pytest_craft.runner.imports import prelude_names
from pytest_craft.tracing.capture.builder import TraceBuilder
from pytest_craft.tracing.capture.entry import forward_of, model_code
from pytest_craft.tracing.capture.lowering import Lowering
from pytest_craft.tracing.capture.recorder import Recorder, TooLargeError
from pytest_craft.tracing.capture.values import Value, kind
from pytest_craft.tracing.capture.watcher import Watcher

#: A definition that makes more calls is an unrolled loop, and quicker to run than to follow.
_MAX_CALLS = 400
_MAX_BYTES = 1 << 30
_SHAPE = "(kernel, definition, examples), and may add a dict of what the kernel requires"
#: The one `_Tracer` of this runner.
_TRACER: list[_Tracer] = []


def describe(request: Mapping[str, Any]) -> dict[str, Any]:
    """Run the prelude, which leaves the user's tuple in `built`, and give what is in that as plain data."""
    adapter = sys.modules["craft_adapter"]
    watcher: Watcher | None = None
    if request["tracer"]:
        watcher = importlib.import_module(request["tracer"]).WATCHER(adapter)
    try:
        with model_code("could not be built"):
            built = prelude_names(request["prelude"])["built"]
        answer = _Describer(adapter, watcher).described(built)
    except UsageError as error:
        return {"failed": str(error)}
    if watcher:
        _TRACER[:] = [_Tracer(watcher, request["catalogue"])]
    return answer


class _Describer:
    def __init__(self, adapter: Any, watcher: Watcher | None) -> None:
        self.adapter, self.watcher = adapter, watcher

    def described(self, built: Any) -> dict[str, Any]:
        if not isinstance(built, tuple | list):
            raise UsageError(f"returned {type(built).__name__}. It must return {_SHAPE}")
        if len(built) not in (3, 4) or not isinstance(built[-1] if built[3:] else {}, Mapping):
            raise UsageError(f"returned {len(built)} values. It must return {_SHAPE}")
        kernel, definition, examples = built[:3]
        if type(kernel).__module__.startswith("triton."):
            raise UsageError("is a bare Triton kernel. Give the Python function that launches it")
        if not callable(kernel):
            raise UsageError(f"is {type(kernel).__name__}, which cannot be called")
        if not (callable(definition) or isinstance(definition, str)):
            raise UsageError(
                f"has {type(definition).__name__} as its definition. Give a function or an operator's name"
            )
        return {
            "examples": list(map(self._example, _as_examples(examples))),
            "operator": definition if isinstance(definition, str) else "",
            "parameters": self._parameters(definition) or self._parameters(kernel),
            "weights": [self._weights(kernel), self._weights(definition)],
            "is_interpreted": "triton" in sys.modules and os.environ.get("TRITON_INTERPRET") == "1",
            "requires": _as_json(dict(*built[3:])),
        }

    def _example(self, example: Any) -> dict[str, Any]:
        if isinstance(example, Mapping):
            return {"args": [], "kwargs": {str(name): self._argument(each) for name, each in example.items()}}
        return {"args": list(map(self._argument, example)), "kwargs": {}}

    def _argument(self, value: Any) -> dict[str, Any]:
        """One key says what it is: `tensor`, `plain`, `dtype`, `tuple`, `list`, or `other` for what cannot be sent."""
        if isinstance(value, np.ndarray):
            return {"tensor": Tensor(value.dtype.name, np.asarray(value, storage(value.dtype.name))), "grad": False}
        if self.adapter.is_tensor(value):
            return {"tensor": self._tensor(value), "grad": bool(getattr(value, "requires_grad", False))}
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or type(value) in (bool, int, float, str):
            return {"plain": value}
        if isinstance(value, tuple | list):
            return {"list" if isinstance(value, list) else "tuple": list(map(self._argument, value))}
        if self.watcher and isinstance(self.watcher.plain(value), str):
            return {"dtype": self.watcher.plain(value)}
        return {"other": type(value).__name__}

    def _tensor(self, value: Any) -> Tensor:
        try:
            data, dtype = self.adapter.to_numpy(value)
            return Tensor(dtype, np.array(data, storage(dtype), order="C"), views.of_array(data))
        except (TypeError, RuntimeError) as error:
            raise UsageError(f"has an example whose values cannot be read: {error}") from None

    def _parameters(self, function: Any) -> list[dict[str, Any]]:
        """The name of each, and its default if it has one."""
        found: list[dict[str, Any]] = []
        with contextlib.suppress(TypeError, ValueError):
            signature = inspect.signature(getattr(function, "_init_fn", None) or forward_of(function))
            for parameter in signature.parameters.values():
                if parameter.kind == parameter.VAR_POSITIONAL:
                    break
                if parameter.name == "ctx" and as_function(function) is not function:
                    continue
                found.append({"name": parameter.name})
                if parameter.default is not parameter.empty:
                    found[-1]["default"] = self._argument(parameter.default)
        return found

    def _weights(self, function: Any) -> dict[str, Tensor]:
        """The trained ones, by their paths."""
        weights = {}
        if self.watcher and isinstance(function, self.watcher.layer_type):
            for path, weight, is_trained in self.watcher.weights(function):
                if is_trained:
                    data, dtype = self.watcher.to_numpy(weight)
                    weights[path] = Tensor(dtype, np.array(data, storage(dtype)))
        return weights


def _as_examples(examples: Any) -> Sequence[Any]:
    """A list of tuples, lists or dicts is several examples. Anything else is one."""
    if isinstance(examples, list) and all(isinstance(each, tuple | list | Mapping) for each in examples):
        return examples
    if isinstance(examples, tuple | list | Mapping):
        return [examples]
    return [(examples,)]


def _as_json(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _as_json(each) for key, each in value.items()}
    if isinstance(value, tuple | list | set):
        return list(map(_as_json, value))
    if value is None or type(value) in (bool, int, float, str):
        return value
    return str(value)


class _Builder(TraceBuilder):
    """Keeps Python's numbers as they were written. A kernel may hold them in a wider dtype than its tensors'."""

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.unrounded: dict[str, Array] = {}

    def constant(self, values: Any, dtype: str) -> Value:
        self._scalars.clear()
        value = super().constant(values, dtype)
        if kind(dtype) == "float":
            self.unrounded[value.name] = np.asarray(values, np.float64)
        return value


class _Tracer:
    def __init__(self, watcher: Watcher, catalogue: Mapping[str, Any]) -> None:
        self.watcher, self.adapter, self.catalogue = watcher, watcher.adapter, catalogue
        self.patterns = Lowering(_Builder(self.adapter, catalogue), watcher.rules, watcher.signatures).patterns
        self.held = {id(each): (each, "", False) for each in filter(watcher.is_tensor, gc.get_objects())}

    def trace(self, function: Any, tensors: Mapping[str, Tensor]) -> dict[str, Any]:
        builder = _Builder(self.adapter, self.catalogue)
        recorder = Recorder(self.watcher, builder, _MAX_CALLS, _MAX_BYTES, self.patterns)
        recorder.held = dict(self.held)
        arguments = [builder.own(each.data, each.dtype) for each in tensors.values()]
        inputs = [recorder.enter(f"input{number}", each, varies=True).name for number, each in enumerate(arguments)]
        with self.watcher.watching(recorder, {}):
            results = function(*arguments)
        if not all(map(self.watcher.is_tensor, results)):
            return {"untraced": "it returns a Python number"}
        outputs = [recorder.output(each) for each in results]
        for bridge in recorder.bridges:
            if bridge["varies"]:
                return {"untraced": f"{bridge['api']} ({bridge['reason']})"}
        constants = {}
        for name, value in builder.tensors.items():
            if name in builder.unrounded:
                constants[name] = Tensor("float64", builder.unrounded[name])
            elif name not in inputs:
                constants[name] = Tensor(value.dtype, builder.array(value))
        return {
            "inputs": dict(zip(tensors, inputs, strict=True)),
            "constants": constants,
            "nodes": list(map(_plain_node, builder.nodes)),
            "outputs": [(each.name, each.dtype) for each in outputs],
            "reads_values": bool(recorder.reads),
        }


def _plain_node(node: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "operator": node["operator"],
        "options": node["options"],
        "inputs": {param: (value.name, value.dtype) for param, value in node["inputs"].items()},
        "outputs": [(value.name, value.dtype) for value in node["outputs"]],
    }


def trace(preludes: Sequence[str], source: str, tensors: Mapping[str, Tensor]) -> dict[str, Any]:
    """The function that `source` defines, as catalogue operators on these tensors; or under `untraced`, why not."""
    if not _TRACER:
        return {"untraced": "its framework has no tracer"}
    scope: dict[str, Any] = {}
    for path in preludes:
        scope |= prelude_names(path)
    exec(source, scope)
    try:
        return _TRACER[0].trace(scope[FUNCTION], tensors)
    except TooLargeError as error:
        return {"untraced": f"it {error}"}
    except Exception as error:
        return {"untraced": f"tracing it raised {type(error).__name__}: {error}"}
