"""The kernel, or its definition, as something that runs cases."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from pytest_craft.catalog.schema import Binding, Operator
from pytest_craft.errors import UsageError
from pytest_craft.oracle.judge import is_unsupported
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.runner.client import Runner
from pytest_craft.runner.outcome import Outcome, make_job
from pytest_craft.sources.kernels.examples import Examples, unpacked

#: The exceptions of the watchers in `runner.adapters`.
OUT_OF_BOUNDS, FAKE_KERNEL, FAKE_STRIDES = "OutOfBoundsError", "FakeKernelError", "FakeStridesError"
_MAX_MESSAGE = 400
_NO_BACKWARD = re.compile(r"requires? grad|no autograd formula|in-place operation|NotImplementedError")


def message_of(outcome: Outcome) -> str:
    return " ".join(outcome.error.split())[:_MAX_MESSAGE]


class Callee:
    def __init__(self, name: str, runner: Runner, caller: str, function: str, preludes: Sequence[str]) -> None:
        """`caller` is the function of the preludes through which `function` is called."""
        self.name, self.runner, self.side = name, runner, runner.target
        self.caller, self.function, self.preludes = caller, function, tuple(preludes)

    def bind(
        self, examples: Examples, weights: Mapping[str, str], written: Sequence[str] = (), returned: Sequence[str] = ()
    ) -> None:
        """Say how it is called. Afterwards `op` takes any arguments under the examples' names."""
        function = self.function
        if weights:
            function = f"layer({function}, {unpacked(weights)})"
        if written:
            function = f"overwriting(adapter, {function}, [{', '.join(written)}], [{', '.join(returned)}])"
        try:
            binding = Binding.model_validate({"call": examples.call(self.caller, function), "overwrites": written})
        except ValueError:
            raise UsageError("has too many arguments and weights. Check a part of it") from None
        params: dict[str, Any] = {}
        for name in examples.base:
            params[name] = {"choice": [None]}
            if name in examples.tensors:
                params[name] = {"tensor": dtypes.NAMES}
        place: dict[str, Any] = {"name": self.name, "family": "kernel", "path": "", "line": 0}
        self.op = Operator(**place, bindings={self.side.framework: binding}, params=params, preludes=self.preludes)

    def run(self, case: Case) -> Outcome:
        return self.runner.run([make_job(case, self.op, self.side)])[0]

    def call(self, args: Mapping[str, Any], wrt: Sequence[str] = ()) -> Outcome:
        return self.run(Case.call(self.name, args, tuple(wrt)))

    def raises(self, outcome: Outcome) -> bool:
        """Whether it ended in an exception of its own, which is not a watcher's."""
        is_watchers = outcome.error.startswith((OUT_OF_BOUNDS, FAKE_KERNEL, FAKE_STRIDES))
        return bool(outcome.error) and not outcome.death and not is_watchers

    def refuses(self, outcome: Outcome) -> bool:
        """Whether the exception was meant: a `raise`, an `assert` or `torch._check` in its own code, or no kernel."""
        if not self.raises(outcome):
            return False
        module, _, function = outcome.raised_by.partition(":")
        is_own = bool(module) and module.partition(".")[0] not in (*self.side.spec.packages, "numpy", "pytest_craft")
        return is_own or function == "_check_with" or is_unsupported(self.side, outcome.error)

    def lacks_backward(self, outcome: Outcome) -> bool:
        if not outcome.error:
            return None in (outcome.gradients or [None])
        return self.raises(outcome) and (bool(_NO_BACKWARD.search(outcome.error)) or self.refuses(outcome))
