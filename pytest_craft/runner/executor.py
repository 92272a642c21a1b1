"""Runs one job in a runner. Its steps run one by one on live tensors, so views and strides last between them."""

from __future__ import annotations

import contextlib
import dis
import importlib
import time
from collections.abc import Callable, Iterable, Sequence
from types import ModuleType
from typing import Any, TypedDict

import numpy as np

from pytest_craft.program import views
from pytest_craft.program.tensor import Array, Tensor, cotangent, storage, thinned, uniform_cotangent
from pytest_craft.runner.adapters import calling
from pytest_craft.runner.adapters.common import FallbackError, flatten
from pytest_craft.runner.adapters.deferred import Deferred, compile_together
from pytest_craft.runner.functions import Function, Functions, UnresolvedError
from pytest_craft.runner.job import COTANGENT, EARLIER_GRADIENT, EARLIER_RESULT, HIGHER_DERIVATIVE, Job, Request, Step

#: A framework's message can hold a whole C++ stack.
MAX_MESSAGE = 3000
#: How many functions are compiled in one run. A run that fails is repeated in halves.
_GROUP = 32
_PLAIN = bool, int, float, complex, np.ndarray, np.generic

#: Is told whether the backward pass has begun, and the number of the step in hand.
Mark = Callable[[bool, int], None]


class Result(TypedDict, total=False):
    """Those fields of an `Outcome` that a job has given values."""

    outputs: list[Tensor]
    gradients: list[Tensor | None]
    derivatives: list[Tensor | None]
    changed: dict[str, Tensor]
    shared: list[str]
    values: list[list[Tensor]]
    seconds: float
    generated: bool
    error: str
    raised_by: str
    problem: str
    poisoned: bool
    answer: Any


class Executor:
    def __init__(self, adapter: ModuleType, functions: Functions) -> None:
        self.adapter = adapter
        self.functions = functions
        #: Whether results are copied as they are read. A user's code may hand out one buffer again and again.
        self._copies = False

    def compile_together(self, jobs: Sequence[Job | Request]) -> None:
        """Compile in few runs those of the jobs' functions that wait for their first call."""
        examples: dict[Deferred, Sequence[Any]] = {}
        for job in jobs:
            if isinstance(job, Request) or job.alone or job.stage or len(job.steps) > 1:
                continue
            with contextlib.suppress(Exception):  # The job meets it again when it runs.
                (function,) = self.functions.of(job, self._arguments)
                if isinstance(function, Deferred) and not (function.ready or function.error or function in examples):
                    examples[function] = self._arguments(job)
            if len(examples) == _GROUP:
                compile_together(examples)
                examples = {}
        compile_together(examples)

    def run(self, job: Job | Request, mark: Mark) -> Result:
        """What the job gave, or what stopped it. `problem` names a fault that is not the framework's."""
        result: Result = {}
        try:
            if isinstance(job, Request):
                module, _, name = job.function.partition(":")
                result["answer"] = getattr(importlib.import_module(module), name)(*job.arguments)
            elif not job.compile_only:
                self._run(job, mark, result)
        except UnresolvedError as error:
            return {"problem": "mapping", "error": str(error)}
        except FallbackError as error:
            return {"problem": "fallback", "error": str(error)}
        except Exception as error:
            result["error"] = self._text(error)[:MAX_MESSAGE]
            result["raised_by"] = _raised_by(error)
        return result

    def _text(self, error: Exception) -> str:
        own = self.adapter.error_text(error) if hasattr(self.adapter, "error_text") else ""
        return own or f"{type(error).__name__}: {str(error).strip()}"

    def _run(self, job: Job, mark: Mark, result: Result) -> None:
        """Fills `result` as it goes, so that an exception leaves what came before it."""
        if job.after:
            self.run(job.after, _mark_nothing)
        functions = self.functions.of(job, self._arguments)
        self._copies = bool(job.imports)
        if job.seed:
            self.adapter.seed(job.seed)

        values: list[list[Tensor]] = []
        if job.by_node:
            result["values"] = values
        start = time.perf_counter()
        live = dict(zip(job.tensors, self._arguments(job), strict=True))
        self._forward(job, functions, live, mark, values)
        if isinstance(functions[0], Deferred) and functions[0].generated is not None:
            result["generated"] = functions[0].generated
        if job.by_node:
            result["outputs"] = []
            result["seconds"] = time.perf_counter() - start
        else:
            result["outputs"] = values[-1]
        for name in job.kept:
            self._note_change(result, name, job.tensors[name], live[name])
        live.clear()
        if job.aliasing:
            names = [*job.tensors, EARLIER_RESULT]
            shared = calling.shared_memory(self.adapter, functions[0], lambda: self._arguments(job))
            result["shared"] = [names[number] for number in shared]
        if not job.wrt:
            return

        mark(True, -1)
        if job.aliasing:
            backward = calling.gradients_of(self.adapter, functions[0], job.wrt_positions)
            if -1 in calling.shared_memory(self.adapter, backward, lambda: self._arguments(job)):
                result["shared"].append(EARLIER_GRADIENT)
        if job.cotangent or job.derivative:
            self._differentiate(job, functions[0], mark, result)
        elif job.chain_noise is None:
            whole = _whole_function(job, functions)
            gradients = self._read_all(self.adapter.vjp(*self._to_differentiate(job, whole), job.wrt_positions))
            if job.by_node:
                gradients = [each and Tensor(each.dtype, thinned(each.data)) for each in gradients]
            result["gradients"] = gradients
        else:
            result["gradients"] = self._chained_gradients(job, functions, values)
            values.clear()

    def _to_differentiate(self, job: Job, function: Function) -> tuple[Function, list[Any]]:
        """A function and its arguments. A compiler may have kept the call that gave the values, which a script's is."""
        kept = function.take_latest() if isinstance(function, Deferred) else None
        if kept is None:
            return function, self._arguments(job)
        arguments, returned = kept
        return lambda *_: returned, list(arguments)

    def _note_change(self, result: Result, name: str, tensor: Tensor, value: Any) -> None:
        now = np.asarray(self.adapter.to_numpy(value)[0], tensor.data.dtype)
        if now.shape == tensor.shape and now.tobytes() == tensor.data.tobytes():
            return
        # Making the tensor may already have flushed a subnormal, or changed the bits of a NaN.
        if not np.array_equal(now, self.adapter.to_numpy(self._make(tensor))[0], equal_nan=True):
            result.setdefault("changed", {})[name] = Tensor(tensor.dtype, now)

    def _differentiate(self, job: Job, function: Function, mark: Mark, result: Result) -> None:
        """The gradients from cotangents in the job's view, and then its higher derivative."""
        weights = uniform_cotangent if job.cotangent == "expanded" else cotangent
        weigh = calling.weighing(self.adapter, weights)
        cotangents: list[tuple[Tensor, Any]] = []

        def watched(output: Any) -> Any:
            plain = self._read(weigh(output))
            tensor = Tensor(plain.dtype, plain.data, job.cotangent.removeprefix("contiguous"))
            cotangents.append((tensor, self._make(tensor)))
            return cotangents[-1][1]

        forward, arguments = self._to_differentiate(job, function)
        result["gradients"] = self._read_all(
            self.adapter.pullback(forward, arguments, job.wrt_positions, watched, again="")
        )
        for tensor, value in cotangents:
            self._note_change(result, COTANGENT, tensor, value)
        for name, value in zip(job.tensors, arguments, strict=True):
            if name in job.kept:
                self._note_change(result, name, job.tensors[name], value)
        if job.derivative in ("", "complex"):
            return
        mark(True, HIGHER_DERIVATIVE)
        along = list(map(self._make, job.directions))
        result["derivatives"] = self._read_all(
            calling.differentiated(
                self.adapter, job.derivative, function, self._arguments(job), job.wrt_positions, weigh, along
            )
        )

    def _forward(
        self, job: Job, functions: Sequence[Function], live: dict[str, Any], mark: Mark, values: list[list[Tensor]]
    ) -> None:
        """Appends each node's outputs to `values`."""
        last = len(functions) - 1
        for number, step in enumerate(job.steps):
            mark(False, number)
            for node, outputs in _call(step, functions[number], live):
                tensors = list(map(self._read, outputs))
                if number < last or job.by_node:
                    # A later node that wrote to its input would change what this one is judged by.
                    tensors = [Tensor(each.dtype, each.data.copy()) for each in tensors]
                    _name_outputs(live, node, outputs)
                values.append(tensors)

    def _gradients(self, function: Function, tensors: Iterable[Tensor], wrt: list[int]) -> list[Tensor | None]:
        """The framework's gradients of a function, on new tensors."""
        return self._read_all(self.adapter.vjp(function, list(map(self._make, tensors)), wrt))

    def _chained_gradients(
        self, job: Job, functions: Sequence[Function], values: Sequence[Sequence[Tensor]]
    ) -> list[Tensor | None]:
        """The gradients by the chain rule, from each node's own, with the job's noise added on the way."""
        named = dict(job.tensors)
        differentiated = {job.tensors[name] for name in job.wrt}
        for step, outputs in zip(job.steps, values, strict=True):
            _name_outputs(named, step.nodes[0], outputs)
            if any(named[name] in differentiated for name in step.inputs):
                differentiated.update(filter(_is_floating, outputs))

        rng = np.random.default_rng(0)
        sums: dict[Tensor, Array] = {}
        for step, function, outputs in reversed(list(zip(job.steps, functions, values, strict=True))):
            if differentiated.isdisjoint(outputs):
                continue
            weights = []
            for output in outputs:
                weight = sums.pop(output, 0) + np.zeros(output.shape)
                if step.nodes[0] in job.returned:
                    weight = weight + cotangent(output.shape)
                weights.append(weight)
            scale = max(np.abs(weight).max(initial=0) for weight in weights)
            inputs = [named[name] for name in step.inputs]
            wrt = [position for position, tensor in enumerate(inputs) if tensor in differentiated]
            gradients = self._gradients(self._weighted(function, outputs, weights), inputs, wrt)
            for position, gradient in zip(wrt, gradients, strict=True):
                if gradient is None:
                    continue
                data = gradient.data
                if job.chain_noise:
                    uniform = rng.random(data.shape, "f4") * 2 - 1
                    data = data + job.chain_noise * (np.abs(data) + scale) * uniform
                sums[inputs[position]] = sums.get(inputs[position], 0) + data

        results: list[Tensor | None] = []
        for name in job.wrt:
            if job.tensors[name] in sums:
                results.append(Tensor("float64", thinned(sums[job.tensors[name]]).astype(float)))
            else:
                results.append(None)
        return results

    def _weighted(self, function: Function, outputs: Sequence[Tensor], weights: Sequence[Array]) -> Function:
        """An adapter weights outputs by the usual cotangent. This scales them, so that it comes to `weights`."""
        factors = {}
        for number, (output, weight) in enumerate(zip(outputs, weights, strict=True)):
            if _is_floating(output):
                factor = np.array(weight / cotangent(output.shape), output.data.dtype)
                factors[number] = self.adapter.tensor(factor, output.dtype)

        def weighted(*arguments: Any) -> list[Any]:
            results = flatten(function(*arguments))
            return [results[number] * factor for number, factor in factors.items()]

        return weighted

    def _arguments(self, job: Job) -> list[Any]:
        return list(map(self._make, job.tensors.values()))

    def _make(self, tensor: Tensor) -> Any:
        if not tensor.view:
            return self.adapter.tensor(tensor.data.copy(), tensor.dtype)
        if tensor.view == views.ANY:
            return self.adapter.strided(self.adapter.tensor(tensor.data.copy(), tensor.dtype))
        return calling.viewed(self.adapter, tensor.data, tensor.dtype, *views.geometry(tensor.view, tensor.data))

    def _read_all(self, values: Iterable[Any]) -> list[Tensor | None]:
        return [None if each is None else self._read(each) for each in values]

    def _read(self, value: Any) -> Tensor:
        if isinstance(value, _PLAIN):
            data = np.asarray(value)
            return Tensor(data.dtype.name, data)
        if not self.adapter.is_tensor(value):
            raise UnresolvedError(f"returns {type(value).__name__}, not a tensor or a sequence of tensors")
        self.adapter.check_placement(value)
        data, dtype = self.adapter.to_numpy(value)
        if self._copies:
            data = np.array(data)
        return Tensor(dtype, np.asarray(data, storage(dtype)))


def _call(step: Step, function: Function, live: dict[str, Any]) -> Iterable[tuple[str, list[Any]]]:
    """Each of the step's nodes, with its outputs."""
    returned = function(*map(live.__getitem__, step.inputs))
    if len(step.nodes) == 1:
        return [(step.nodes[0], flatten(returned))]
    return zip(step.nodes, map(flatten, returned), strict=True)


def _whole_function(job: Job, functions: Sequence[Function]) -> Function:
    """The program as one function of the job's tensors."""
    if len(functions) == 1 and job.steps[0].inputs == list(job.tensors):
        return functions[0]  # The framework differentiates the same function as in a script.

    def whole(*tensors: Any) -> list[Any]:
        live = dict(zip(job.tensors, tensors, strict=True))
        by_node = {}
        for step, function in zip(job.steps, functions, strict=True):
            for node, outputs in _call(step, function, live):
                by_node[node] = outputs
                _name_outputs(live, node, outputs)
        return [by_node[node] for node in job.returned]

    return whole


def _name_outputs(named: dict[str, Any], node: str, outputs: Sequence[Any]) -> None:
    """Enter a node's outputs under the names by which later steps read them."""
    for number, output in enumerate(outputs):
        named[f"{node}[{number}]"] = output
    if len(outputs) == 1:
        named[node] = outputs[0]


def _raised_by(error: Exception) -> str:
    """`module:function` of the `raise` or `assert` that began an exception; empty if some operation failed."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if last is None or last.tb_frame.f_code.co_code[last.tb_lasti] != dis.opmap["RAISE_VARARGS"]:
        return ""
    return f"{last.tb_frame.f_globals.get('__name__')}:{last.tb_frame.f_code.co_name}"


def _is_floating(tensor: Tensor) -> bool:
    return tensor.data.dtype.kind == "f"


def _mark_nothing(backward: bool, step: int) -> None:
    """The progress of an earlier job is not that of the job in hand."""
