"""What SORT's rule, an absolute difference over 1e-3 at any node, would have made of the same cases."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.programs.checked import Checked
from pytest_craft.oracle.verdict import LISTED, NAMED_RULES

THRESHOLD = NAMED_RULES["sort"].atol
#: The key in an item's details -> what its cases are.
_PARTS = {"subgraphs": "subgraphs", "alone": "calls alone"}
_FLAGGED = ("rounding", "imprecise", "faulty", "undecided")


def _verdict(checked: Checked, operators: Mapping[str, Operator]) -> str:
    """What the reference says of the forward pass. Only if it judged every node on both sides is that `rounding`."""
    verdicts = set()
    for suspect in (*checked.faults, *checked.listed):
        if suspect.fault.check != "gradient":
            verdicts.add(suspect.fault.verdict)
    if verdicts - {*LISTED, "disagree"}:
        return "faulty"
    has_references = all(operators[node.operator].reference for node in checked.case.program.nodes)
    if verdicts - {"imprecise"} or not has_references:
        return "undecided"
    if verdicts:
        return "imprecise"
    return "rounding"


def tally(checked: Checked, operators: Mapping[str, Operator]) -> Iterator[str]:
    """The counts to which a case adds one."""
    if checked.compared:
        yield "compared"
        verdict = _verdict(checked, operators)
        if max(checked.gaps) > THRESHOLD:
            yield from ("flagged", verdict)
        elif verdict == "faulty":
            yield "missed"


def summary_lines(results: Iterable[ItemResult]) -> Iterator[str]:
    totals = {part: Counter[str]() for part in _PARTS}
    for result in results:
        for part, counts in result.details.get("sort_rule", {}).items():
            totals[part].update(counts)
    for part, counts in totals.items():
        if counts["compared"]:
            yield _summary_line(part, counts)


def _summary_line(part: str, counts: Counter[str]) -> str:
    line = f"SORT's {THRESHOLD:g} rule on {_PARTS[part]}: flags {counts['flagged']:,} of {counts['compared']:,} cases"
    kinds = ", ".join(f"{counts[kind]:,} {kind}" for kind in _FLAGGED if counts[kind])
    if kinds:
        line += f" (by the reference: {kinds})"
    if counts["missed"]:
        line += f", and misses {counts['missed']:,} faulty ones"
    return line
