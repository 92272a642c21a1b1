"""What one side's documentation says of an operator's calls: as text for a reader, and as limits on a case."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches
from typing import Any

from pytest_craft.authoring.documentation.calls import Site, bind, sites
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
        self._lax: dict[tuple[str, str], set[str]] = {}

    def doc(self, api: str) -> Doc | None:
        return None if self.library.absence(api) else self.library[api]

    def namesakes(self, api: str) -> list[str]:
        """For an API that does not exist, those with the nearest names."""
        by_leaf: dict[str, list[str]] = {}
        for name in self.library.members(self.side.spec.root):
            by_leaf.setdefault(name.rpartition(".")[2], []).append(name)
        leaves = get_close_matches(api.rpartition(".")[2], by_leaf, _NAMESAKES)
        found = (max(by_leaf[leaf], key=lambda name: SequenceMatcher(None, name, api).ratio()) for leaf in leaves)
        return [name for name in found if self.doc(name)]

    def calls(self, op: Operator) -> Iterator[tuple[Site, Doc]]:
        """The binding's uses of APIs that exist, outermost first."""
        for site in sites(op, self.side.framework, imports=True):
            if doc := self.doc(site.api):
                yield site, doc

    def excerpt(self, api: str, length: int) -> str:
        return excerpt(doc, length) if (doc := self.doc(api)) else self.library.absence(api)

    def misfits(self, op: Operator) -> bool:
        """Whether a call in the binding has an argument too many or too few for its documented signature."""
        for bound in (bind(site, doc) for site, doc in self.calls(op)):
            absent = (each for each in bound.parameters if each.required and each.name not in bound.arguments)
            if bound.strays or bound.is_incomplete or any(absent):
                return True
        return False

    def objection(self, op: Operator, case: Case) -> str:
        """The documented limit that explains why a case fails; empty if there is none. Silence allows an input.

        A limit that the API does not enforce explains nothing, or it would excuse every defect in such a call.
        """
        return next((each for each in self._broken(op, case) if each not in self._overlooked(op)), "")

    def _overlooked(self, op: Operator) -> set[str]:
        """The limits that some plain call breaks, and still returns."""
        key = op.name, op.bindings[self.side.framework].call.text
        if key not in self._lax:
            samplers = [Sampler(op, dtype, "limits") for dtype in op.dtypes]
            draws = (each for number, each in enumerate(samplers) for _ in range(_FURTHER_CALLS if number else _CALLS))
            cases = [each.case(layout) for each in draws if (layout := each.layout()) is not None]
            cases = [each for each in cases if any(self._broken(op, each))]
            jobs = [make_job(each, op, self.side.framework) for each in cases]
            pairs = zip(cases, self.library.pool[self.side].run(jobs), strict=True)
            self._lax[key] = {e for case, out in pairs if out.outputs is not None for e in self._broken(op, case)}
        return self._lax[key]

    def _broken(self, op: Operator, case: Case) -> Iterator[str]:
        for site, doc in self.calls(op):
            bound = bind(site, doc)
            for name, node in bound.arguments.items():
                while isinstance(node, ast.Call) and dotted(node.func) in MOVES and node.args:
                    node = node.args[0]
                if not isinstance(node, ast.Name) or case.args.get(node.id) is None:
                    continue
                namesakes = [each for overload in doc.overloads for each in overload if each.name == name]
                causes = [_objection(each, case.args[node.id]) for each in namesakes]
                if causes and all(causes):
                    yield f'{site.api} documents {causes[0]} for "{name}"'


def excerpt(doc: Doc, length: int) -> str:
    """The signature and the summary, and as much about each parameter as fits."""
    parameters = [each for each in doc.parameters if each.kind != "ignored" and each.name != "self"]
    built, called = ([e for e in parameters if e.constructor == stage] for stage in (True, False))
    lines = [doc.api + (_listed(built) if doc.is_class else "") + _listed(called), _cut(doc.summary, _SUMMARY_LENGTH)]
    described = [each for each in parameters if each.text]
    room = (length - sum(map(len, lines))) // max(len(described), 1)
    for each in described if room > 20 else ():
        lines.append(_cut(f"{each.name}{f' ({each.type})' if each.type else ''}: {each.text}", room))
    return "\n".join(filter(None, lines))


def _listed(parameters: list[Parameter]) -> str:
    return f"({', '.join(each.name + (f'={each.default}' if each.default else '') for each in parameters)})"


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length].rpartition(" ")[0] + " ..."


def _objection(parameter: Parameter, value: Any) -> str:
    low, high = parameter.range or (-float("inf"), float("inf"))
    is_closed = not _OPEN_ENDED.search(parameter.text)
    if isinstance(value, Tensor):
        if is_closed and parameter.dtypes and value.dtype not in parameter.dtypes:
            return f"the dtypes {', '.join(parameter.dtypes)}"
        least, most = parameter.rank or (0, value.ndim)
        if value.ndim < least or (is_closed and value.ndim > most):
            return f"a rank of {least}" + (f" to {most}" if most != least else "")
        is_outside = value.data.dtype.kind in "iuf" and ((value.data < low) | (value.data > high)).any()
        # An index may be described as [0, n), and a real function's range may be that of its result.
        return f"values from {low:g} to {high:g}" if is_outside and "must" in parameter.text else ""
    if isinstance(value, str):
        is_other = parameter.choices and value.lower() not in parameter.text.lower() + parameter.type.lower()
        return f"the choices {', '.join(parameter.choices)}" if is_closed and is_other else ""
    if isinstance(value, list) and re.search("tuple", parameter.type, re.I) and "list" not in parameter.type.lower():
        return "a tuple"
    numbers = [each for each in (value if isinstance(value, list) else [value]) if type(each) in (int, float)]
    if parameter.kind in ("axis", "axes", "permutation"):
        is_limited = _NOT_NEGATIVE.search(parameter.text) and not re.search(r"\[ ?-|-\d|< ?0", parameter.text)
        return "no negative axis" if is_limited and any(each < 0 for each in numbers) else ""
    return f"values from {low:g} to {high:g}" if any(not low <= each <= high for each in numbers) else ""
