"""The runner's side of a program of several nodes. They run one by one on live tensors, so views and strides last."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from pytest_craft.program.tensor import Array, Tensor, cotangent, thinned
from pytest_craft.runner.adapters.common import flatten

if TYPE_CHECKING:
    from pytest_craft.runner.executor import Executor

#: A binding's text, its tensor parameters' values by name, its options, and the name of its output.
Step = tuple[str, dict[str, str], dict[str, Any], str]


def _named(name: str, outputs: Sequence[Any]) -> dict[str, Any]:
    named = {f"{name}[{number}]": each for number, each in enumerate(outputs)}
    return named | {name: outputs[0]} if len(outputs) == 1 else named


class Steps:
    """One job. `values` holds each node's outputs as far as the program got, or those of `returned` if compiled."""

    def __init__(self, executor: Executor, job: dict[str, Any], mark: Callable[[bool, int], None]) -> None:
        self.executor, self.adapter, self.job, self.mark = executor, executor.adapter, job, mark
        self.steps: list[Step] = job["steps"]
        self.imports = tuple(job["imports"])
        self.values: list[list[Tensor]] = []

    def _call(self, step: Step, live: dict[str, Any]) -> list[Any]:
        text, inputs, options, _ = step
        code, scope = self.executor.expression(text, self.imports)
        return flatten(eval(code, scope, options | {param: live[name] for param, name in inputs.items()}))

    def _read(self, outputs: Sequence[Any]) -> list[Tensor]:
        """Copies, or a later node that wrote to its input would change what this one is judged by."""
        return [Tensor(each.dtype, each.data.copy()) for each in map(self.executor.read, outputs)]

    def _whole(self, *tensors: Any) -> list[Any]:
        live, outputs = dict(zip(self.job["names"], tensors, strict=True)), {}
        for step in self.steps:
            outputs[step[3]] = self._call(step, live)
            live |= _named(step[3], outputs[step[3]])
        return [outputs[name] for name in self.job["returned"]]

    def run(self, result: dict[str, Any]) -> None:
        job, start = self.job, time.perf_counter()
        answer: dict[str, Any] = result.setdefault("answer", {"values": self.values})
        if job["seeded"]:
            self.adapter.seed(job["seeded"])
        function = self.executor.function_of(job) if "source" in job else self._whole
        if "source" in job:
            self.values += [self._read(flatten(each)) for each in function(*self.executor.tensors(job))]
        else:
            self._forward()
        result["outputs"], answer["seconds"] = [], time.perf_counter() - start
        if job["wrt"]:
            self.mark(True, -1)
            found = self._chained() if "noise" in job else self._gradients(function)
            result["gradients"] = [each and Tensor(each.dtype, thinned(each.data)) for each in found]
        if "noise" in job:
            self.values.clear()

    def _forward(self) -> None:
        live = dict(zip(self.job["names"], self.executor.tensors(self.job), strict=True))
        for number, step in enumerate(self.steps):
            self.mark(False, number)
            outputs = self._call(step, live)
            self.values.append(self._read(outputs))
            live |= _named(step[3], outputs)

    def _gradients(self, function: Callable[..., Any]) -> list[Tensor | None]:
        found = self.adapter.vjp(function, self.executor.tensors(self.job), self.job["wrt"])
        return [None if each is None else self.executor.read(each) for each in found]

    def _chained(self) -> list[Tensor | None]:
        """The same gradients by the chain rule, from each node's own on new tensors, with `noise` added on the way."""
        job, rng = self.job, np.random.default_rng(0)
        values = dict(zip(job["names"], job["tensors"], strict=True))
        wanted = {id(job["tensors"][position]) for position in job["wrt"]}
        for step, outputs in zip(self.steps, self.values, strict=True):
            values |= _named(step[3], outputs)
            if any(id(values[name]) in wanted for name in step[1].values()):
                wanted |= {id(each) for each in outputs if each.data.dtype.kind == "f"}
        flows: dict[int, Array] = {}
        for step, outputs in reversed(list(zip(self.steps, self.values, strict=True))):
            own = step[3] in job["returned"]
            weights = [flows.pop(id(each), np.zeros(each.shape)) + own * cotangent(each.shape) for each in outputs]
            tensors = [values[name] for name in step[1].values()]
            wrt = [number for number, each in enumerate(tensors) if id(each) in wanted]
            scale = max(np.abs(each).max(initial=0) for each in weights)
            if not wrt or not any(id(each) in wanted for each in outputs):
                continue
            for number, found in zip(wrt, self._step_gradients(step, tensors, wrt, outputs, weights), strict=True):
                if found is not None:
                    data = self.executor.read(found).data
                    if job["noise"]:
                        data = data + job["noise"] * (np.abs(data) + scale) * (rng.random(data.shape, "f4") * 2 - 1)
                    flows[id(tensors[number])] = flows.get(id(tensors[number]), 0) + data
        leaves = [job["tensors"][position] for position in job["wrt"]]
        return [Tensor("float64", thinned(flows[id(e)]).astype(float)) if id(e) in flows else None for e in leaves]

    def _step_gradients(
        self, step: Step, tensors: list[Tensor], wrt: list[int], outputs: list[Tensor], weights: list[Array]
    ) -> Any:
        text, inputs, options, name = step
        # An adapter weights outputs by the usual cotangent. These factors turn that into the wanted one.
        factors = {
            number: self.adapter.tensor(np.array(weight / cotangent(each.shape), each.data.dtype), each.dtype)
            for number, (each, weight) in enumerate(zip(outputs, weights, strict=True))
            if each.data.dtype.kind == "f"
        }

        def weighted(*given: Any) -> list[Any]:
            found = self._call((text, {e: e for e in inputs}, options, name), dict(zip(inputs, given, strict=True)))
            return [found[number] * factor for number, factor in factors.items()]

        return self.adapter.vjp(weighted, self.executor.tensors({"tensors": tensors}), wrt)
