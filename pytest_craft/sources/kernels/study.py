"""From a kernel to its operator, by finding out what it and its definition take."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from pytest_craft.catalog.schema import Param
from pytest_craft.oracle.reference import NoReferenceError
from pytest_craft.program import codec, dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Tensor
from pytest_craft.sources.kernels import requirements
from pytest_craft.sources.kernels.callee import message_of
from pytest_craft.sources.kernels.contents import Contents, contents_of, has_nan
from pytest_craft.sources.kernels.definition import KernelDefinition, KernelJudge
from pytest_craft.sources.kernels.derivatives import derivatives_of
from pytest_craft.sources.kernels.examples import contiguous
from pytest_craft.sources.kernels.operator import KernelOperator
from pytest_craft.sources.kernels.refusals import Refusals
from pytest_craft.sources.kernels.runs import Runs
from pytest_craft.sources.kernels.shapes import shapes_of
from pytest_craft.sources.kernels.subject import Subject
from pytest_craft.strategies.layout import Shape
from pytest_craft.strategies.patterns import Mask, Repeated
from pytest_craft.strategies.values import make_case

#: Probes of sizes go a little past the largest tensor of a case.
_MAX_PROBED = 4 * codec.MAX_ELEMENTS


class Study:
    def __init__(self, subject: Subject) -> None:
        self.subject, self.examples, self.requires = subject, subject.examples, subject.requires
        self.kernel, self.definition, self.remarks = subject.kernel, subject.definition, subject.remarks
        self.contents = self._contents()
        self.shapes = shapes_of(self.examples, self._multiples(), self._accepts)
        self.derivatives = derivatives_of(subject, self.contents)
        required = [name for name in self.contents if not self.examples.is_optional(name)]
        #: The tensor whose dtype is the case's, and the dtypes that it has in the examples.
        self.lead = min(required, key=self._unfitness_to_lead)
        self.shown = tuple(dict.fromkeys(each.dtype for each in self.examples.all_of(self.lead)))
        self.runs = Runs(self.definition, subject.operators, subject.load)
        self.runs.find_widest(Case.call(self.kernel.name, self.examples.base))

    def operator(self) -> KernelOperator:
        params = self._params()
        op = self._assembled(params, is_traced=True)
        obstacle = self._obstacle(op)
        if not obstacle:
            return op
        widest = self.runs.widest or "its own dtype"
        self.remarks.append(f"the definition is run in {widest}, and not traced: {obstacle}")
        return self._assembled(params, is_traced=False)

    def _contents(self) -> dict[str, Contents]:
        contents = contents_of(self.examples, self.definition)
        for name, keys in self.subject.constraints.items():
            if name in contents and not contents[name].bound:
                contents[name] = Contents(keys)
        for name, interval in self.requires.ranges.items():
            contents[name] = Contents({"range": interval})
        return contents

    def _multiples(self) -> dict[tuple[str, int], int]:
        multiples = self.requires.multiples(self.examples.tensors)
        for name, contents in self.contents.items():
            if isinstance(contents.pattern, Repeated):
                multiples.setdefault((name, -1), 2)
        return multiples

    def _accepts(self, shapes: Mapping[str, Shape], options: Mapping[str, int], is_grown: bool) -> bool:
        """Beyond the example's sizes any exception of the kernel shows a limit. Below them, only a refusal does."""
        if max(map(math.prod, shapes.values())) > _MAX_PROBED:
            return False
        args = self.examples.base | dict(options)
        for name, value in args.items():
            if isinstance(value, Tensor):
                args[name] = self.contents[name].resized(value, name, shapes)
        expected = self.definition.call(args)
        if expected.outputs is None or (is_grown and has_nan(expected) and not has_nan(self.subject.expected)):
            return False
        if self.subject.first.error:
            return True
        outcome = self.kernel.call(self.subject.laid_out(args))
        if self.kernel.refuses(outcome) or (is_grown and self.kernel.raises(outcome)):
            self.remarks.append(f"it refuses some sizes: {message_of(outcome)}")
            return False
        return True

    def _unfitness_to_lead(self, name: str) -> tuple[bool, bool, bool]:
        kind, contents = dtypes.kind(self.examples.tensors[name].dtype), self.contents[name]
        return kind != "float", isinstance(contents.pattern, Mask) or bool(contents.bound), kind == "bool"

    def _follows_lead(self, name: str) -> bool:
        """Whether a tensor has the lead's floating dtype in every example."""
        if name == self.lead:
            return True
        for row in self.examples.rows:
            if row[name] and row[name].dtype != row[self.lead].dtype:
                return False
        return dtypes.is_inexact(self.shown[0])

    def _dtypes(self) -> list[str]:
        """Those of the examples, and the other floating ones that both sides take."""
        candidates = self.shown
        if dtypes.kind(self.shown[0]) == "float":
            candidates = (*dtypes.CLASSES["float"], *self.shown)
        return list(filter(self._is_taken, dict.fromkeys(candidates)))

    def _is_taken(self, dtype: str) -> bool:
        if dtype in self.shown:
            return True
        if self.requires.dtypes and dtype not in self.requires.dtypes:
            return False
        if dtype == "bfloat16" and self.subject.is_interpreted:
            self.remarks.append("Triton's interpreter cannot compute in bfloat16, so that is not tried")
            return False
        args = dict(self.examples.base)
        for name in filter(self._follows_lead, self.contents):
            args[name] = args[name] and dtypes.make(args[name].data, dtype)
        if self.definition.call(contiguous(args)).outputs is None:
            self.remarks.append(f"the definition rejects {dtype}, so that is not tried")
            return False
        outcome = self.kernel.call(self.subject.laid_out(args))
        if self.kernel.raises(outcome) and not self.subject.first.error:
            self.remarks.append(f"it refuses {dtype}: {message_of(outcome)}")
        return not self.kernel.raises(outcome)

    def _params(self) -> dict[str, Param]:
        params, taken = {}, self._dtypes()
        for name in self.examples.base:
            if name in self.shapes.options:
                params[name] = Param.model_validate({"value": self.shapes.options[name].text})
            elif name in self.contents:
                params[name] = self._tensor_param(name, taken)
            else:
                params[name] = Param.model_validate({"choice": self._choices(name)})
        return params

    def _tensor_param(self, name: str, taken: list[str]) -> Param:
        keys: dict[str, Any] = {"shape": self.shapes.texts(name), "tensor": taken}
        if not self._follows_lead(name):
            keys["tensor"] = [each.dtype for each in self.examples.all_of(name)]
        elif name != self.lead:
            keys["dtype"] = self.lead
        is_optional, has_gradient = self.examples.is_optional(name), name in self.derivatives.wrt
        return self.contents[name].param(optional=is_optional, grad=has_gradient, **keys)

    def _choices(self, name: str) -> list[Any]:
        """Those of the examples; and the other truth value, or half of a float, which a kernel must not ignore."""
        seen = {repr(row[name]): row[name] for row in (self.examples.base, *self.examples.rows)}
        value = self.examples.base[name]
        if type(value) not in (bool, float) or len(seen) > 1:
            return list(seen.values())
        other = not value if isinstance(value, bool) else value / 2
        args = contiguous(self.examples.base) | {name: other}
        outcome = self.definition.call(args)
        if outcome.outputs is None or outcome.changed or outcome.fingerprint == self.subject.expected.fingerprint:
            return [value]
        if self.definition.call(args).fingerprint != outcome.fingerprint:
            return [value]  # It has turned on a dropout.
        return [value, other]

    def _assembled(self, params: dict[str, Param], is_traced: bool) -> KernelOperator:
        name = self.kernel.name
        digests = {Case.call(name, row).digest for row in self.examples.rows}
        overwrites_cotangent = requirements.COTANGENT in self.requires.overwrites
        refusals = Refusals(self.kernel, self.lead, self.shown, digests, overwrites_cotangent)
        finest = "float32"
        if "float64" in map(dtypes.real_part, (*self.shown, *(self.requires.dtypes or ()))):
            finest = "float64"
        like_lead = set()
        for number, output in enumerate(self.subject.expected.outputs or ()):
            if output.dtype == self.examples.base[self.lead].dtype:
                like_lead.add(number)
        fields: dict[str, Any] = {
            "bindings": self.kernel.op.bindings,
            "preludes": self.kernel.preludes,
            "params": params,
            "sizes": {letter: [0, "3+"] for letter in self.shapes.slacks},
            "reference": KernelDefinition.of(self.runs, refusals, is_traced, finest),
            "label": self.subject.source.label,
            "first": self.lead,
            "example_dtypes": self.shown,
            "like_first": like_lead,
            "shapes": self.shapes,
            "runs": self.runs,
            "views": self.subject.views,
            "derivatives": self.derivatives.modes,
            "overwrites_cotangent": overwrites_cotangent,
        }
        return KernelOperator(name=name, family="kernel", path="", line=0, **fields)

    def _obstacle(self, op: KernelOperator) -> str:
        """Why the trace cannot stand for the definition; empty if it can."""
        assert isinstance(op.reference, KernelDefinition)
        case = make_case(op, contiguous(self.examples.base), gradients=True)
        if self.runs.program(case) is None:
            return self.runs.obstacle
        try:
            if not KernelJudge(op, case, op.reference).agrees_with_trace(self.definition.side, with_gradients=True):
                return "its trace gives other values or gradients than it does"
        except NoReferenceError as error:
            return f"its trace {error}"
        return ""
