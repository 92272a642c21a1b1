"""A named target's hooks in a runner: installing them, and telling for each job whether they took part."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Sequence
from functools import cached_property
from types import ModuleType
from typing import Any, cast

import numpy as np

from pytest_craft.program.source import FUNCTION
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.adapters.witness import Witness
from pytest_craft.runner.baseline import Baseline
from pytest_craft.runner.conversion import Converter
from pytest_craft.runner.executor import Executor, Mark, Result
from pytest_craft.runner.hooks import HookError, Hooks, described, load_hook
from pytest_craft.runner.job import Job, Request, Step
from pytest_craft.runner.watching import Watcher

#: A request whose answer is why the hooks can take part in no call at all; empty if they may in some.
WHY_INERT = "backend:why_inert"
#: The fact that names the variant in which the framework runs as it does under the backend's modes.
IDLE_VARIANT = "idle_variant"
#: What a backend that only does inference says when it is asked for a gradient.
_NO_GRADIENT = "NotImplementedError: it gives no gradients"

_SAMPLE = np.array([1, 2, 3], "float32")
#: A call that hardly any backend lacks.
_SQUARE = Job(
    [Step(f"def {FUNCTION}(x):\n    return x * x\n", ["x"], ["out"])], {"x": Tensor("float32", _SAMPLE)}, ["out"]
)


class BackendResult(Result, total=False):
    bypassed: str
    operators: list[str]
    kernels: list[str]


class Backend:
    """It is made in the template, and installed in each runner."""

    def __init__(self, adapter: ModuleType, hooks: Hooks, packages: Sequence[str]) -> None:
        self._adapter, self._hooks = adapter, hooks
        self._witness: Witness = getattr(adapter, "Witness", Witness)()
        self._baseline = Baseline(packages)
        self.converter: Converter | None = None
        #: The sources of the functions in whose compilation `setup` took part.
        self._compiled_through: set[str] = set()
        #: What came of differentiating `_SQUARE`.
        self._square: Result | None = None

    def install(self, variant: str) -> dict[str, Any]:
        """In place of the adapter's `setup`. The backend's goes first: it may add a device, or precede its start."""
        hooks = self._hooks
        functions = {key: load_hook(hooks, key) for key in ("setup", "compile") if key in hooks.given}
        if hooks.setup:
            try:
                functions["setup"]()
            except (Exception, SystemExit) as error:
                raise HookError(f'its setup hook "{hooks.setup}" raised {described(error)}') from None
        self._has_modes = self._witness.has_modes()
        self._watcher = Watcher(self._witness, self._baseline.new_packages())
        if hooks.compile:
            self.converter = Converter(functions["compile"], hooks.compile, self._witness, self._watcher)
        if hooks.device:
            facts = self._set_up_on_device(variant)
        else:
            facts = self._adapter.setup(variant)
            self._shield()
        if self._witness.idle_variant() and not variant:
            facts[IDLE_VARIANT] = self._witness.idle_variant()
        return facts | hooks.given

    def _shield(self) -> None:
        if self._hooks.setup and hasattr(self._adapter, "shield"):
            self._adapter.shield(self._adapter)

    def _set_up_on_device(self, variant: str) -> dict[str, Any]:
        adapter, device = self._adapter, self._hooks.device
        if "device" not in inspect.signature(adapter.setup).parameters:
            raise HookError("the adapter of its framework takes no device")
        try:
            facts: dict[str, Any] = adapter.setup(variant, device)
            self._shield()
            sample = adapter.tensor(_SAMPLE.copy(), "float32")
            adapter.check_placement(sample)
            values = adapter.to_numpy(sample)[0]
        except Exception as error:
            raise HookError(f'no tensor can be put on "{device}" and read back: {described(error)}') from None
        if not np.array_equal(values, _SAMPLE):
            raise HookError(f'the values {_SAMPLE} come back from "{device}" as {values}')
        return facts

    @cached_property
    def _is_proved_by_placement(self) -> bool:
        """The executor checks where each result lies. That says nothing of a `setup` beside the default device."""
        return not self._hooks.setup or self._hooks.device.lower() not in ("", "cpu", "cpu:0")

    def run(self, executor: Executor, job: Job | Request, mark: Mark) -> Result:
        if isinstance(job, Request) and job.function == WHY_INERT:
            return {"answer": self._why_inert(executor)}
        if isinstance(job, Request):
            return executor.run(job, mark)
        if job.only_operator:
            return self._confined(executor, job, mark)
        if self.converter:
            return self._converted(executor, job, mark)
        if self._is_proved_by_placement:
            return executor.run(job, mark)
        return self._watched(executor, job, mark)

    def _native_kernels(self, reached: list[str]) -> contextlib.AbstractContextManager[None]:
        """Looking for them takes a tenth of a second in each runner, and a mode is proof enough."""
        if self._has_modes:
            return contextlib.nullcontext()
        return self._witness.native_kernels(reached)

    def _watched(self, executor: Executor, job: Job, mark: Mark) -> BackendResult:
        native: list[str] = []
        with self._native_kernels(native), self._watcher.entries() as entered:
            result = cast(BackendResult, executor.run(job, mark))
        sources = {step.source for step in job.steps}
        if entered and executor.functions.compiles:
            self._compiled_through |= sources
        if entered or native or sources <= self._compiled_through:
            return result
        if not any(self._baseline.names_a_patch(source, vars(self._adapter)) for source in sources):
            result["bypassed"] = f"the call reaches nothing that {self._hooks.setup} installs"
        return result

    def _confined(self, executor: Executor, job: Job, mark: Mark) -> BackendResult:
        operators: list[str] = []
        native: list[str] = []
        confined = self._witness.confined(job.only_operator, operators)
        with self._native_kernels(native), confined, self._watcher.entries(every=True) as entered:
            result = cast(BackendResult, executor.run(job, mark))
        result["operators"], result["kernels"] = operators, entered + native
        return result

    def _converted(self, executor: Executor, job: Job, mark: Mark) -> BackendResult:
        assert self.converter is not None
        differentiates = self._differentiates(executor) if job.wrt else True
        calls = self.converter.calls

        def marking(backward: bool, step: int) -> None:
            if not backward:
                calls.clear()
            mark(backward, step)

        if differentiates is False:
            job = job._replace(wrt=())
        result = cast(BackendResult, executor.run(job, marking))
        if "outputs" not in result:
            return result
        forward, *backward = calls
        if forward:
            result["bypassed"] = forward
        elif any(backward):
            result.pop("gradients", None)
            result["error"] = f"NotImplementedError: when gradients are wanted, {backward[-1]}"
        if not differentiates and not any(result.get("gradients", ())):
            result.pop("gradients", None)
            result["error"] = _NO_GRADIENT
        return result

    def _differentiates(self, executor: Executor) -> bool | None:
        """None if the backend refuses the call that would tell. A gradient that is missing is then no fault."""
        if self._square is None:
            self._square = executor.run(_SQUARE._replace(wrt=["x"]), _mark_nothing)
        if "outputs" not in self._square:
            return None
        return any(self._square.get("gradients", ()))

    def _why_inert(self, executor: Executor) -> str:
        if self.converter:
            return self._converted(executor, _SQUARE, _mark_nothing).get("bypassed", "")
        if self._has_modes or self._witness.has_new_kernels() or self._baseline.is_patched():
            return ""
        return f"after {self._hooks.setup} no mode is active, no kernel is registered and no function is replaced"


def _mark_nothing(backward: bool, step: int) -> None:
    """A call of the runner's own is no step of the job in hand."""
