"""Narrower constraints, read from an error message. The documentation decides whether one is accepted."""

from __future__ import annotations

import operator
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
_TESTS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_OF_RANK = re.compile(r"\brank\b|dimension|\bndim|\b\d-?D\b|\bdims\b", re.IGNORECASE)


def narrowings(verifier: Verifier) -> Iterator[Repair]:
    """Only limits that the failing case breaks, and of those the first that is accepted or else the first."""
    found = []
    for condition in _conditions(verifier):
        found.append(Repair(when=condition, reason="a limit in the error message"))
    taken = _dtypes(verifier)
    if taken:
        found.append(Repair(dtypes=taken, reason="the dtypes in the error message"))
    if verifier.crashed:  # A dead process leaves no message.
        for condition in _documented(verifier):
            found.append(Repair(when=condition, reason="a documented limit"))
    accepted = [repair for repair in found if verifier.check(repair).accepted]
    yield from (accepted or found)[:1]


def _limits(message: str) -> Iterator[tuple[str, str]]:
    expectation = re.split(r"\b(?:but|got|received|instead)\b", message, maxsplit=1, flags=re.IGNORECASE)[0]
    for sign, words in _COMPARISONS.items():
        for match in re.finditer(rf"(?:{words}) ?(?:rank )?{_NUMBER}", expectation):
            yield sign, match[1]
    exact = re.findall(r"\b(\d)(?:-?D\b|-dimensional)|\b(?:be|of) rank (\d)\b", expectation)
    if exact:
        yield "in", repr(sorted({int(first or second) for first, second in exact}))
    if re.search(r"non-?negative|not be negative", expectation):
        yield ">=", "0"
    elif re.search(r"\bpositive\b(?!.(semi|def))", expectation):
        yield ">", "0"


def _subjects(verifier: Verifier) -> dict[str, float]:
    """What a limit in the message may be about, with its value in the failing case: ranks, then named numbers."""
    case, message = verifier.case, verifier.error
    ranks, named, unnamed = {}, {}, {}
    for name in verifier.op.params:
        if name not in verifier.binding.call.names:
            continue
        value = case.args[name]
        if name in case.tensors and _OF_RANK.search(message):
            ranks[f"{name}.ndim"] = value.ndim
        elif type(value) in (int, float) and name in message:
            named[name] = value
        elif type(value) in (int, float):
            unnamed[name] = value
    return ranks | named | unnamed


def _meets(value: float, sign: str, bound: str) -> bool:
    if sign == "in":
        return str(value) in bound
    return bool(_TESTS[sign](value, float(bound)))


def _conditions(verifier: Verifier) -> Iterator[str]:
    subjects = _subjects(verifier)
    for sign, bound in _limits(verifier.error):
        for subject, value in subjects.items():
            if _meets(value, sign, bound):
                continue
            name = subject.partition(".")[0]
            if verifier.op.params[name].optional:
                yield f"{name} is None or {subject} {sign} {bound}"
            else:
                yield f"{subject} {sign} {bound}"


def _dtypes(verifier: Verifier) -> list[str]:
    failing = verifier.op.dtype_of(verifier.case.args)
    named = set(re.findall(r"[a-z]+\d*", verifier.error.lower())) & set(dtypes.NAMES) - {failing}
    return [each for each in verifier.op.dtypes if each in named]


def _documented(verifier: Verifier) -> Iterator[str]:
    """The documented ranks and ranges that the failing case breaks."""
    for site, doc in verifier.manual.calls(verifier.op):
        for name, node in bind(site, doc).arguments.items():
            parameter = doc.parameter(name)
            if parameter is None:
                continue
            subject = getattr(node, "id", "")
            value = verifier.case.args.get(subject)
            if parameter.rank and subject in verifier.case.tensors:
                least, most = parameter.rank
                if not least <= verifier.case.tensors[subject].ndim <= most:
                    yield f"{least} <= {subject}.ndim <= {most}"
            elif parameter.range and isinstance(value, int | float):
                low, high = parameter.range
                if value < low:
                    yield _bounded(subject, ">", low)
                if value > high:
                    yield _bounded(subject, "<", high)


def _bounded(subject: str, sign: str, bound: float) -> str:
    """An open end of a documented range is stored just inside its round number."""
    rounded = round(bound, 9)
    if rounded == bound:
        sign += "="
    return f"{subject} {sign} {rounded:g}"
