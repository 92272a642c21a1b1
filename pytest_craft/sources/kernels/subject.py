"""A kernel and its definition, loaded into their runners and tried on the examples."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.errors import UsageError, hint
from pytest_craft.program import views
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.client import Runner
from pytest_craft.runner.outcome import Outcome
from pytest_craft.sources.kernels import named, origin, requirements
from pytest_craft.sources.kernels.callee import Callee, message_of
from pytest_craft.sources.kernels.examples import Args, contiguous, examples_of
from pytest_craft.tracing.tracer import MIN_SECONDS, catalogue_for_runner

_DESCRIBE = "pytest_craft.tracing.capture.kernel:describe"


class Subject:
    """Raises UsageError, with the words that follow the kernel's name."""

    def __init__(
        self, source: origin.Origin, runners: tuple[Runner, Runner], operators: Mapping[str, Operator], folder: Path
    ) -> None:
        """`runners` are the definition's and the kernel's. The preludes are written to `folder`."""
        self.source, self.operators, self.folder = source, operators, folder
        #: What a user should know of the search, for the summary.
        self.remarks: list[str] = []
        prelude = self._write("definition", source.definition_prelude())
        self.definition = Callee(source.name, runners[0], "plainly_called", "as_function(built[1])", [prelude])
        prelude = self._write("kernel", source.kernel_prelude(runners[1].target.framework))
        self.kernel = Callee(source.name, runners[1], "watched", origin.KERNEL, [prelude])
        described = self.load()
        self.examples = examples_of(described["examples"], described["parameters"])
        self.is_interpreted: bool = described["is_interpreted"]
        if self.is_interpreted and any(each.dtype == "bfloat16" for each in self.examples.tensors.values()):
            raise UsageError("has an example in bfloat16, in which Triton's interpreter cannot compute")
        #: For a catalogue operator as the definition, what its mapping says of each tensor's values.
        self.constraints = self._name_definition(described["operator"])
        self._take_weights(*described["weights"])
        self.requires = requirements.requirements_of(described["requires"], self.examples.tensors)
        self._bind_calls()
        #: The outcomes on the example. If the kernel's is an exception, nothing more can be learnt from the kernel.
        self.expected, self.first = self._expected(), self._first_call()
        self.views = self._required_views()

    def load(self) -> dict[str, Any]:
        """Prepare the definition's runner. Gives what the user's function returned, as plain data."""
        runner = self.definition.runner
        request = {
            "prelude": self.definition.preludes[0],
            "tracer": runner.target.spec.tracer,
            "catalogue": catalogue_for_runner(self.operators, runner.target),
        }
        with runner.patient(MIN_SECONDS, 0):  # Building a kernel may include compiling it.
            described: dict[str, Any] = runner.request(_DESCRIBE, request)
        if "failed" in described:
            raise UsageError(described["failed"])
        return described

    def laid_out(self, args: Args) -> Args:
        """In the views that the kernel requires, and otherwise contiguous."""
        args = contiguous(args)
        for name, view in self.views.items():
            if args[name]:
                args[name] = replace(args[name], view=view)
        return args

    def _write(self, name: str, text: str) -> str:
        path = self.folder / f"{name}.py"
        path.write_text(text, "utf-8")
        return str(path)

    def _name_definition(self, name: str) -> dict[str, dict[str, Any]]:
        if not name:
            return {}
        if name not in self.operators:
            raise UsageError(f'has "{name}" as its definition, which is no operator.{hint(name, self.operators)}')
        definition = named.named_definition(self.operators[name], self.definition.side, self.examples)
        self.definition.preludes += (self._write("operator", definition.source),)
        self.definition.function = named.FUNCTION
        self.remarks.append(f"the definition is {definition.call}")
        return definition.constraints

    def _take_weights(self, kernel: Mapping[str, Tensor], definition: Mapping[str, Tensor]) -> None:
        """The weights of two layers become arguments, and so get other values, dtypes and gradients."""
        examples = self.examples.with_weights(kernel, definition)
        if examples:
            self.definition.bind(examples, examples.weights[1])
            if self.definition.call(contiguous(examples.base)).outputs is not None:
                self.examples = examples
                return
            self.definition.runner.replace()  # The attempt may have changed the layer.
            self.load()
        if kernel:
            self.remarks.append("its weights keep their values and get no gradients: they have no partners to follow")

    def _bind_calls(self) -> None:
        """What the definition changes is a result, on both sides."""
        examples = self.examples
        self.definition.bind(examples, examples.weights[1])
        changed: set[str] = set()
        for number, row in enumerate(examples.rows, 1):
            outcome = self.definition.call(contiguous(row))
            if outcome.outputs is None:
                which = f"example {number}" if len(examples.rows) > 1 else "its example"
                raise UsageError(f"has a definition that rejects {which}: {message_of(outcome)}")
            changed.update(outcome.changed)
        returned = list(filter(changed.__contains__, examples.tensors))
        written = list(filter({*changed, *self.requires.overwrites}.__contains__, examples.tensors))
        self.definition.bind(examples, examples.weights[1], returned, returned)
        self.kernel.bind(examples, examples.weights[0], written, returned)

    def _expected(self) -> Outcome:
        args = contiguous(self.examples.base)
        expected = self.definition.call(args)
        outputs = [each.data for each in expected.outputs or () if each.data.size]
        if not outputs:
            raise UsageError("has examples that say nothing: the definition gives no tensor for them, or an empty one")
        if all(np.all(each != each) for each in outputs):
            raise UsageError("has examples that say nothing: the definition gives only NaN for them")
        # A device may add in another order each time.
        if expected.fingerprint != self.definition.call(args).fingerprint and not self.definition.side.mode.device:
            raise UsageError(
                "has a definition that gives another result in each call. Pass random numbers as an argument, "
                "and put layers in evaluation mode"
            )
        return expected

    def _first_call(self) -> Outcome:
        with self.kernel.runner.patient(MIN_SECONDS, 0):
            outcome = self.kernel.call(self.examples.base)
        if outcome.outputs is not None and not outcome.outputs:
            raise UsageError('returns nothing. If it leaves its result in an argument, name that under "overwrites"')
        return outcome

    def _required_views(self) -> dict[str, str]:
        """Those that are declared; and that of an example, if the kernel refuses a contiguous tensor in its place."""
        required = dict.fromkeys(requirements.named(self.requires.contiguous, list(self.examples.tensors)), "")
        for name, tensor in self.examples.tensors.items():
            if not tensor.view or self.first.error or name in required:
                continue
            if not self.kernel.raises(self.kernel.call(self.examples.base | {name: replace(tensor, view="")})):
                continue
            for view in views.NAMED:
                if views.geometry(view, tensor.data) == views.geometry(tensor.view, tensor.data):
                    required.setdefault(name, view)
        return required
