"""From a kernel's origin to its operator: load it, try its examples, and find out what it and its definition take."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from pytest_craft.catalog.schema import Operator, Param
from pytest_craft.errors import UsageError, hint
from pytest_craft.oracle.reference import NoReferenceError
from pytest_craft.program import codec, dtypes, views
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.client import Runner
from pytest_craft.runner.outcome import Outcome
from pytest_craft.sources.kernels import named, origin, requirements
from pytest_craft.sources.kernels.callee import Callee
from pytest_craft.sources.kernels.contents import Contents, contents_of, has_nan
from pytest_craft.sources.kernels.definition import KernelDefinition, KernelJudge
from pytest_craft.sources.kernels.derivatives import Derivatives, derivatives_of
from pytest_craft.sources.kernels.examples import Args, examples_of
from pytest_craft.sources.kernels.operator import KernelOperator
from pytest_craft.sources.kernels.refusals import Refusals
from pytest_craft.sources.kernels.runs import Runs
from pytest_craft.sources.kernels.shapes import Shapes, shapes_of
from pytest_craft.strategies.layout import Shape
from pytest_craft.strategies.patterns import Mask, Repeated
from pytest_craft.strategies.values import make_case
from pytest_craft.tracing.tracer import MIN_SECONDS, catalogue_for_runner

_DESCRIBE = "pytest_craft.tracing.capture.kernel:describe"
_MAX_MESSAGE = 400
#: Probes of sizes go a little past the largest tensor of a case.
_MAX_PROBED = 4 * codec.MAX_ELEMENTS


class Study:
    """Raises UsageError, with the words that follow the kernel's name."""

    def __init__(
        self, source: origin.Origin, runners: tuple[Runner, Runner], operators: Mapping[str, Operator], folder: Path
    ) -> None:
        """`runners` are the definition's and the kernel's. The preludes are written to `folder`."""
        self.source, self.operators, self.folder = source, operators, folder
        #: What a user should know of the search, for the summary.
        self.remarks: list[str] = []
        prelude = self._write("definition", source.definition_prelude())
        self.definition = Callee(source.name, runners[0], "called", "as_function(built[1])", [prelude])
        prelude = self._write("kernel", source.kernel_prelude(runners[1].target.framework))
        self.kernel = Callee(source.name, runners[1], "watched", origin.KERNEL, [prelude])
        described = self._load()
        self.is_interpreted: bool = described["is_interpreted"]
        self.examples = examples_of(described["examples"], described["parameters"])
        self.constraints = self._name_definition(described["operator"])
        self._take_weights(*described["weights"])
        self.requires = requirements.requirements_of(described["requires"], self.examples.tensors)
        self.expected = self._bind_calls()
        #: The kernel's outcome on the example. If that is an exception, nothing more can be learnt from it.
        self.plain = self._first_call()
        self.views = self._required_views()

    def _write(self, name: str, text: str) -> str:
        path = self.folder / f"{name}.py"
        path.write_text(text, "utf-8")
        return str(path)

    def _load(self) -> dict[str, Any]:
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
            if self.definition.call(_contiguous(examples.base)).outputs is not None:
                self.examples = examples
                return
            self.definition.runner.replace()  # The attempt may have changed the layer.
            self._load()
        if kernel:
            self.remarks.append("its weights keep their values and get no gradients: the definition has not the same")

    def _bind_calls(self) -> Outcome:
        """What the definition changes is a result, on both sides. Gives its outcome on the example."""
        examples = self.examples
        self.definition.bind(examples, examples.weights[1])
        changed: dict[str, Tensor] = {}
        for number, row in enumerate(examples.rows, 1):
            outcome = self.definition.call(_contiguous(row))
            if outcome.outputs is None:
                cause = " ".join(outcome.error.split())[:_MAX_MESSAGE]
                which = f"example {number}" if len(examples.rows) > 1 else "its example"
                raise UsageError(f"has a definition that rejects {which}: {cause}")
            changed |= outcome.changed
        returned = [name for name in examples.tensors if name in changed]
        written = [name for name in examples.tensors if name in (*returned, *self.requires.overwrites)]
        self.definition.bind(examples, examples.weights[1], returned, returned)
        self.kernel.bind(examples, examples.weights[0], written, returned)
        expected, again = (self.definition.call(_contiguous(examples.base)) for _ in range(2))
        outputs = [each.data for each in expected.outputs or () if each.data.size]
        if not outputs:
            raise UsageError("has examples that say nothing: the definition gives no tensor for them, or an empty one")
        if all(each.dtype.kind == "f" and np.isnan(each).all() for each in outputs):
            raise UsageError("has examples that say nothing: the definition gives only NaN for them")
        if expected.fingerprint != again.fingerprint and self.definition.side.variant != "cuda":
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
        names = list(self.examples.tensors)
        required = dict.fromkeys(requirements.named(self.requires.contiguous, names), "")
        for name, tensor in self.examples.tensors.items():
            if not tensor.view or self.plain.error or name in required:
                continue
            if self.kernel.raises(self.kernel.call(self.examples.base | {name: replace(tensor, view="")})):
                strides = views.geometry(tensor.view, tensor.data)
                alike = [view for view in views.NAMED if views.geometry(view, tensor.data) == strides]
                required |= dict.fromkeys([name], *alike[:1]) if alike else {}
        return required

    def _laid_out(self, args: Args) -> Args:
        return _contiguous(args) | {name: replace(args[name], view=v) for name, v in self.views.items() if args[name]}

    def operator(self) -> KernelOperator:
        contents = contents_of(self.examples, self.definition)
        for name, keys in self.constraints.items():
            if name in contents and not contents[name].bound:
                contents[name] = Contents(keys)
        for name, interval in self.requires.ranges.items():
            contents[name] = Contents({"range": interval})
        multiples = {(name, -1): 2 for name, each in contents.items() if isinstance(each.pattern, Repeated)}
        multiples |= self.requires.multiples(self.examples.tensors)
        shapes = shapes_of(self.examples, multiples, partial(self._accepts, contents))
        self.contents, lead = contents, self._lead(contents)
        derivatives = derivatives_of(
            self.examples, self._laid_out, self.requires, contents, self.kernel, self.definition
        )
        self.remarks += derivatives.remarks
        runs = Runs(self.definition, self.operators, self._load)
        taken = self._dtypes(lead)
        runs.widest = self._widest(runs)
        params = self._params(lead, taken, contents, shapes, derivatives)
        op = self._assembled(lead, params, shapes, runs, derivatives, is_traced=True)
        obstacle = self._obstacle(op)
        if not obstacle:
            return op
        self.remarks.append(f"the definition is run in {runs.widest or 'its own dtype'}, and not traced: {obstacle}")
        return self._assembled(lead, params, shapes, runs, derivatives, is_traced=False)

    def _accepts(
        self, contents: Mapping[str, Contents], shapes: Mapping[str, Shape], options: Mapping[str, int], is_grown: bool
    ) -> bool:
        """Beyond the example's sizes any exception of the kernel shows a limit. Below them, only a refusal does."""
        if any(np.prod(shape) > _MAX_PROBED for shape in shapes.values()):
            return False
        args = self.examples.base | dict(options)
        for name, value in args.items():
            if isinstance(value, Tensor):
                args[name] = contents[name].resized(value, name, shapes)
        expected = self.definition.call(args)
        if expected.outputs is None or (is_grown and has_nan(expected) and not has_nan(self.expected)):
            return False
        if self.plain.error:
            return True
        outcome = self.kernel.call(self._laid_out(args))
        if self.kernel.refuses(outcome) or (is_grown and self.kernel.raises(outcome)):
            remark = f"it refuses some sizes: {' '.join(outcome.error.split())[:_MAX_MESSAGE]}"
            if not any(each.startswith("it refuses some sizes") for each in self.remarks):
                self.remarks.append(remark)
            return False
        return True

    def _lead(self, contents: Mapping[str, Contents]) -> str:
        def rank(name: str) -> tuple[bool, bool, bool]:
            kind, own = dtypes.kind(self.examples.tensors[name].dtype), contents[name]
            return kind != "float", isinstance(own.pattern, Mask) or bool(own.bound), kind == "bool"

        return min((name for name in contents if not self.examples.is_optional(name)), key=rank)

    def _alike(self, lead: str) -> list[str]:
        """The tensors that have the lead's floating dtype in every example, and so follow it."""
        found = [lead]
        for name in self.examples.tensors if dtypes.is_inexact(self.examples.base[lead].dtype) else ():
            rows = [row for row in self.examples.rows if row[name]]
            if name != lead and all(row[name].dtype == row[lead].dtype for row in rows):
                found.append(name)
        return found

    def _dtypes(self, lead: str) -> list[str]:
        """Those of the examples, and the other floating ones that both sides take."""
        shown = list(dict.fromkeys(each.dtype for each in self.examples.all_of(lead)))
        taken = []
        for dtype in dict.fromkeys([*(dtypes.CLASSES["float"] if dtypes.kind(shown[0]) == "float" else ()), *shown]):
            if self.requires.dtypes and dtype not in (*self.requires.dtypes, *shown):
                continue
            args = dict(self.examples.base)
            args |= {name: dtypes.make(args[name].data, dtype) for name in self._alike(lead) if args[name]}
            if dtype in shown:
                taken.append(dtype)
            elif dtype == "bfloat16" and self.is_interpreted:
                self.remarks.append("Triton's interpreter cannot compute in bfloat16, so that is not tried")
            elif self.definition.call(_contiguous(args)).outputs is None:
                self.remarks.append(f"the definition rejects {dtype}, so that is not tried")
            elif self.kernel.raises(outcome := self.kernel.call(self._laid_out(args))):
                self.remarks.append(f"it refuses {dtype}: {' '.join(outcome.error.split())[:_MAX_MESSAGE]}")
            else:
                taken.append(dtype)
        return taken

    def _widest(self, runs: Runs) -> str:
        for runs.widest in ("float64", "float32", ""):
            try:
                runs.wide_outcome(Case.call(self.source.name, self.examples.base))
            except NoReferenceError:
                continue
            break
        return runs.widest

    def _params(
        self, lead: str, taken: list[str], contents: Mapping[str, Contents], shapes: Shapes, derivatives: Derivatives
    ) -> dict[str, Param]:
        params, alike = {}, self._alike(lead)
        for name in self.examples.base:
            if name in shapes.options:
                params[name] = Param.model_validate({"value": shapes.options[name].text})
            elif name not in contents:
                params[name] = Param.model_validate({"choice": self._choices(name)})
            else:
                keys: dict[str, Any] = {"tensor": [each.dtype for each in self.examples.all_of(name)]}
                if name in alike:
                    keys = {"tensor": taken, "dtype": lead} if name != lead else {"tensor": taken}
                keys |= {"optional": self.examples.is_optional(name), "grad": name in derivatives.wrt}
                params[name] = contents[name].param(shape=shapes.texts(name), **keys)
        return params

    def _choices(self, name: str) -> list[Any]:
        """Those of the examples; and the other truth value, or half of a float, which a kernel must not ignore."""
        seen = {repr(row[name]): row[name] for row in (self.examples.base, *self.examples.rows)}
        value = self.examples.base[name]
        if type(value) in (bool, float) and len(seen) == 1:
            other = not value if isinstance(value, bool) else value / 2
            outcome = self.definition.call(_contiguous(self.examples.base) | {name: other})
            if outcome.outputs is not None and not outcome.changed and outcome.fingerprint != self.expected.fingerprint:
                again = self.definition.call(_contiguous(self.examples.base) | {name: other})
                if again.fingerprint == outcome.fingerprint:  # It may have turned on a dropout.
                    seen[repr(other)] = other
        return list(seen.values())

    def _assembled(
        self, lead: str, params: dict[str, Param], shapes: Shapes, runs: Runs, derivatives: Derivatives, is_traced: bool
    ) -> KernelOperator:
        shown = tuple(dict.fromkeys(each.dtype for each in self.examples.all_of(lead)))
        digests = {Case.call(self.source.name, row).digest for row in self.examples.rows}
        overwrites_cotangent = requirements.COTANGENT in self.requires.overwrites
        refusals = Refusals(self.kernel, lead, shown, digests, overwrites_cotangent)
        is_wide = any(dtypes.real_part(each) == "float64" for each in (*shown, *(self.requires.dtypes or ())))
        outputs = enumerate(self.expected.outputs or ())
        fields: dict[str, Any] = {
            "bindings": self.kernel.op.bindings,
            "preludes": self.kernel.preludes,
            "params": params,
            "sizes": {letter: [0, "3+"] for letter in shapes.slacks},
            "reference": KernelDefinition.of(runs, refusals, is_traced, "float64" if is_wide else "float32"),
            "label": self.source.label,
            "first": lead,
            "example_dtypes": shown,
            "like_first": {number for number, each in outputs if each.dtype == self.examples.base[lead].dtype},
            "shapes": shapes,
            "runs": runs,
            "views": self.views,
            "derivatives": derivatives.modes,
            "overwrites_cotangent": overwrites_cotangent,
        }
        return KernelOperator(name=self.source.name, family="kernel", path="", line=0, **fields)

    def _obstacle(self, op: KernelOperator) -> str:
        """Why the trace cannot stand for the definition; empty if it can."""
        assert isinstance(op.reference, KernelDefinition)
        case = make_case(op, _contiguous(self.examples.base), gradients=True)
        if op.runs.program(case) is None:
            return op.runs.obstacle
        try:
            if not KernelJudge(op, case, op.reference).agrees_with_trace(self.definition.side, with_gradients=True):
                return "its trace gives other values or gradients than it does"
        except NoReferenceError as error:
            return f"its trace {error}"[:_MAX_MESSAGE]
        return ""


def _contiguous(args: Args) -> Args:
    return {name: replace(value, view="") if isinstance(value, Tensor) else value for name, value in args.items()}
