"""What one side's documentation says of an operator's calls: as text for a reader, and as limits on a case."""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches
from typing import Any

from pytest_craft.authoring.documentation.calls import Site, bind, of_stage, sites
from pytest_craft.authoring.documentation.library import Library
from pytest_craft.authoring.documentation.model import Doc, Parameter
from pytest_craft.authoring.grammar import MOVES, dotted
from pytest_craft.catalog.schema import Operator
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.outcome import make_job
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Target
from pytest_craft.strategies.sampler import Sampler

#: Python's own words for a call that does not fit a signature.
SIGNATURE_ERROR = re.compile(
    r"unexpected keyword|Unrecognized keyword|[Mm]issing \d* ?required|multiple values for|positional arguments? but"
)
_SUMMARY_LENGTH = 140
_SHORTEST_ENTRY = 20
_NAMESAKES = 3
#: Calls that show which limits an API enforces: in the first dtype, and in each further one.
_CALLS, _FURTHER_CALLS = 24, 3
_NOT_NEGATIVE = re.compile(r"non-?negative|\[0, ?(rank|r\b|\w*\.?n?dim)|not support negative", re.IGNORECASE)
#: A description that lists some values and then opens the list again sets no limit.
_OPEN_ENDED = re.compile(r"\b(e\.g|etc|such as|for example|at least|or (higher|more|above)|N-?D|any)\b", re.IGNORECASE)


class Manual:
    """It reads in the side's own runner, so a nightly build or a mapping's `imports` speak for themselves."""

    def __init__(self, pool: Pool, side: Target) -> None:
        self.side, self.library = side, Library(pool, side)
        self._unenforced_limits: dict[tuple[str, str], set[str]] = {}

    def doc(self, api: str) -> Doc | None:
        return None if self.library.absence(api) else self.library[api]

    def namesakes(self, api: str) -> list[str]:
        """For an API that does not exist, those with the nearest names."""
        by_leaf: dict[str, list[str]] = {}
        for name in self.library.members(self.side.spec.root):
            by_leaf.setdefault(name.rpartition(".")[2], []).append(name)
        found = []
        for leaf in get_close_matches(api.rpartition(".")[2], by_leaf, _NAMESAKES):
            nearest = max(by_leaf[leaf], key=lambda name: SequenceMatcher(None, name, api).ratio())
            if self.doc(nearest):
                found.append(nearest)
        return found

    def calls(self, op: Operator) -> Iterator[tuple[Site, Doc]]:
        """The binding's uses of APIs that exist, outermost first."""
        for site in sites(op, self.side.framework, imports=True):
            doc = self.doc(site.api)
            if doc:
                yield site, doc

    def excerpt(self, api: str, length: int) -> str:
        return self.library.absence(api) or excerpt(self.library[api], length)

    def misfits(self, op: Operator) -> bool:
        """Whether a call in the binding has an argument too many or too few for its documented signature."""
        for site, doc in self.calls(op):
            bound = bind(site, doc)
            if bound.strays or bound.is_incomplete or bound.missing:
                return True
        return False

    def objection(self, op: Operator, case: Case) -> str:
        """The documented limit that explains why a case fails; empty if there is none. Silence allows an input.

        A limit that the API does not enforce explains nothing, or it would excuse every defect in such a call.
        """
        for limit in self._violated(op, case):
            if limit not in self._unenforced(op):
                return limit
        return ""

    def _unenforced(self, op: Operator) -> set[str]:
        """The limits that some plain call breaks, and still returns."""
        key = op.name, op.bindings[self.side.framework].call.text
        if key not in self._unenforced_limits:
            cases = [case for case in _plain_cases(op) if any(self._violated(op, case))]
            jobs = [make_job(case, op, self.side.framework) for case in cases]
            limits: set[str] = set()
            for case, outcome in zip(cases, self.library.pool[self.side].run(jobs), strict=True):
                if outcome.outputs is not None:
                    limits.update(self._violated(op, case))
            self._unenforced_limits[key] = limits
        return self._unenforced_limits[key]

    def _violated(self, op: Operator, case: Case) -> Iterator[str]:
        for site, doc in self.calls(op):
            bound = bind(site, doc)
            for name, node in bound.arguments.items():
                while isinstance(node, ast.Call) and dotted(node.func) in MOVES and node.args:
                    node = node.args[0]
                if not isinstance(node, ast.Name) or case.args.get(node.id) is None:
                    continue
                causes = [_objection(parameter, case.args[node.id]) for parameter in doc.parameters_named(name)]
                if causes and all(causes):
                    yield f'{site.api} documents {causes[0]} for "{name}"'


def _plain_cases(op: Operator) -> Iterator[Case]:
    count = _CALLS
    for dtype in op.dtypes:
        sampler = Sampler(op, dtype, "limits")
        for _ in range(count):
            layout = sampler.layout()
            if layout is not None:
                yield sampler.case(layout)
        count = _FURTHER_CALLS


def excerpt(doc: Doc, length: int) -> str:
    """The signature and the summary, and as much about each parameter as fits."""
    parameters = [each for each in doc.parameters if each.kind != "ignored" and each.name != "self"]
    signature = doc.api
    if doc.is_class:
        signature += _listed(of_stage(parameters, constructor=True))
    signature += _listed(of_stage(parameters, constructor=False))
    lines = [signature, _cut(doc.summary, _SUMMARY_LENGTH)]
    described = [parameter for parameter in parameters if parameter.text]
    room = (length - sum(map(len, lines))) // max(len(described), 1)
    if room > _SHORTEST_ENTRY:
        for parameter in described:
            label = f"{parameter.name} ({parameter.type})" if parameter.type else parameter.name
            lines.append(_cut(f"{label}: {parameter.text}", room))
    return "\n".join(filter(None, lines))


def _listed(parameters: list[Parameter]) -> str:
    words = [f"{each.name}={each.default}" if each.default else each.name for each in parameters]
    return f"({', '.join(words)})"


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length].rpartition(" ")[0] + " ..."


def _objection(parameter: Parameter, value: Any) -> str:
    """The documented limit that the value is outside; empty if there is none."""
    if isinstance(value, Tensor):
        return _tensor_objection(parameter, value)
    if isinstance(value, str):
        is_mentioned = value.lower() in parameter.text.lower() + parameter.type.lower()
        if parameter.choices and not is_mentioned and not _OPEN_ENDED.search(parameter.text):
            return f"the choices {', '.join(parameter.choices)}"
        return ""
    if not isinstance(value, list):
        return _number_objection(parameter, [value])
    if "tuple" in parameter.type.lower() and "list" not in parameter.type.lower():
        return "a tuple"
    return _number_objection(parameter, value)


def _tensor_objection(parameter: Parameter, tensor: Tensor) -> str:
    is_closed = not _OPEN_ENDED.search(parameter.text)
    if is_closed and parameter.dtypes and tensor.dtype not in parameter.dtypes:
        return f"the dtypes {', '.join(parameter.dtypes)}"
    least, most = parameter.rank or (0, tensor.ndim)
    if tensor.ndim < least or (is_closed and tensor.ndim > most):
        if least == most:
            return f"a rank of {least}"
        return f"a rank of {least} to {most}"
    # An index may be described as [0, n), and a real function's range may be that of its result.
    if parameter.range and "must" in parameter.text and tensor.data.dtype.kind in "iuf":
        low, high = parameter.range
        if ((tensor.data < low) | (tensor.data > high)).any():
            return f"values from {low:g} to {high:g}"
    return ""


def _number_objection(parameter: Parameter, values: list[Any]) -> str:
    numbers = [value for value in values if type(value) in (int, float)]
    if parameter.kind in ("axis", "axes", "permutation"):
        is_limited = _NOT_NEGATIVE.search(parameter.text) and not re.search(r"\[ ?-|-\d|< ?0", parameter.text)
        if is_limited and any(number < 0 for number in numbers):
            return "no negative axis"
        return ""
    low, high = parameter.range or (-math.inf, math.inf)
    if all(low <= number <= high for number in numbers):
        return ""
    return f"values from {low:g} to {high:g}"
