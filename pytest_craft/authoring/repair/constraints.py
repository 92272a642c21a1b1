"""Narrower constraints, read from an error message. The documentation decides whether one is accepted."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pytest_craft.authoring.documentation.calls import bind
from pytest_craft.authoring.repair.proposal import Repair
from pytest_craft.authoring.repair.verify import Verifier
from pytest_craft.program import dtypes

_NUMBER = r"(-?\d+(?:\.\d+)?)"
_COMPARISONS = {
    ">=": r"at least|>=|greater than or equal to|(?:no|not be) less than",
    "<=": r"at most|<=|less than or equal to|up to|(?:no|not be) (?:more|greater) than",
    ">": r">|greater than|larger than",
    "<": r"<|less than|smaller than",
}
_OF_RANK = re.compile(r"\brank\b|dimension|\bndim|\b\d-?D\b|\bdims\b", re.IGNORECASE)


def narrowings(verifier: Verifier) -> Iterator[Repair]:
    """Only limits that the failing case breaks, and of those the first that is accepted or else the first."""
    found = [Repair(when=each, reason="a limit in the error message") for each in _conditions(verifier)]
    if taken := _dtypes(verifier):
        found.append(Repair(dtypes=taken, reason="the dtypes in the error message"))
    if verifier.crashed:  # A dead process leaves no message.
        found += [Repair(when=each, reason="a documented limit") for each in _documented(verifier)]
    yield from [each for each in found if verifier.check(each).accepted][:1] or found[:1]


def _limits(message: str) -> Iterator[tuple[str, str]]:
    expectation = re.split(r"\b(?:but|got|received|instead)\b", message, maxsplit=1, flags=re.IGNORECASE)[0]
    for sign, words in _COMPARISONS.items():
        for match in re.finditer(rf"(?:{words}) ?(?:rank )?{_NUMBER}", expectation):
            yield sign, match[1]
    if exact := re.findall(r"\b(\d)(?:-?D\b|-dimensional)|\b(?:be|of) rank (\d)\b", expectation):
        yield "in", repr(sorted({int(first or second) for first, second in exact}))
    if re.search(r"non-?negative|not be negative", expectation):
        yield ">=", "0"
    elif re.search(r"\bpositive\b(?!.(semi|def))", expectation):
        yield ">", "0"


def _conditions(verifier: Verifier) -> Iterator[str]:
    op, case, message = verifier.op, verifier.case, verifier.error
    used = [name for name in op.params if name in verifier.binding.call.names]
    subjects = {f"{name}.ndim": case.tensors[name].ndim for name in used if name in case.tensors}
    subjects = subjects if _OF_RANK.search(message) else {}
    numbers = {name: case.args[name] for name in used if type(case.args[name]) in (int, float)}
    subjects |= dict(sorted(numbers.items(), key=lambda each: each[0] not in message))
    for sign, bound in _limits(message):
        for subject, value in subjects.items():
            limit = float(bound) if sign != "in" else 0
            tests = {">=": value >= limit, "<=": value <= limit, ">": value > limit, "<": value < limit}
            if not tests.get(sign, str(value) in bound):
                is_optional = op.params[subject.partition(".")[0]].optional
                yield f"{subject.partition('.')[0]} is None or " * is_optional + f"{subject} {sign} {bound}"


def _dtypes(verifier: Verifier) -> list[str]:
    failing = verifier.op.dtype_of(verifier.case.args)
    named = set(re.findall(r"[a-z]+\d*", verifier.error.lower())) & set(dtypes.NAMES) - {failing}
    return [each for each in verifier.op.dtypes if each in named]


def _documented(verifier: Verifier) -> Iterator[str]:
    for site, doc in verifier.manual.calls(verifier.op):
        for name, node in bind(site, doc).arguments.items():
            parameter, subject = doc.parameter(name), getattr(node, "id", "")
            value = verifier.case.args.get(subject)
            if parameter and parameter.rank and subject in verifier.case.tensors:
                if not parameter.rank[0] <= verifier.case.tensors[subject].ndim <= parameter.rank[1]:
                    yield f"{parameter.rank[0]} <= {subject}.ndim <= {parameter.rank[1]}"
            elif parameter and parameter.range and isinstance(value, int | float):
                low, high = parameter.range
                if value < low:
                    yield f"{subject} {'>=' if round(low, 9) == low else '>'} {round(low, 9):g}"
                if value > high:
                    yield f"{subject} {'<=' if round(high, 9) == high else '<'} {round(high, 9):g}"
