"""What an item's cases came to: counts, what is listed, and the suspects for each signature."""

from __future__ import annotations

import itertools
import re
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine import judged
from pytest_craft.engine.choices import Choices
from pytest_craft.engine.extent import Extent, merge
from pytest_craft.engine.finding import ItemResult, Note, signature
from pytest_craft.engine.investigate import Evidence
from pytest_craft.engine.ledger import Ledger
from pytest_craft.engine.trial import Result
from pytest_craft.oracle.reference import quiet
from pytest_craft.oracle.verdict import LISTED, Check, Fault
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.target import Target

#: Every death costs a new process. An item with this many has made its point.
MAX_DEATHS = {"crash": 40, "timeout": 8}
#: Cases kept for each signature, in case a wider reference clears the first.
_SUSPECTS = 6
_NOTE_LENGTH = 300
#: A larger tensor is shown in a note by its shape and its range.
_SHOWN_ELEMENTS = 6


@dataclass
class Suspects:
    """The faults of one signature."""

    #: The plainest cases that show it.
    evidence: list[Evidence] = field(default_factory=list)
    #: Each dtype and symptom with which it was met.
    seen: set[tuple[str, str]] = field(default_factory=set)
    cases: int = 0
    #: How many cases the item had run when it first met one.
    first: int = 0
    extent: Extent | None = None


class Notes(dict[tuple[str, ...], Note]):
    """What passes and is listed. Messages that begin with the same words are one note."""

    def add(self, verdict: str, target: str, detail: str, dtype: str = "", cases: int = 1) -> None:
        gist = " ".join(
            re.findall(r"\b[A-Za-z]\w*\b(?=:)|\b[A-Za-z]+\b", detail)[: None if verdict == "convention" else 5]
        )
        detail = detail if verdict == "convention" else detail[:_NOTE_LENGTH]
        note = self.setdefault((verdict, target, gist), Note(verdict, target, detail))
        note.cases += cases
        note.dtypes += [dtype] if dtype and dtype not in note.dtypes else []

    def add_imprecise(self, op: Operator, case: Case, fault: Fault, prefix: str = "") -> None:
        """One note for each check, which shows the element with the largest relative error."""
        note = self.setdefault(
            ("imprecise", fault.side.name, prefix, fault.check), Note("imprecise", fault.side.name, "")
        )
        note.cases += 1
        if (dtype := op.dtype_of(case.args)) not in note.dtypes:
            note.dtypes.append(dtype)
        assert fault.observed is not None
        assert fault.expected is not None
        got, expected = fault.observed.reshape(-1)[fault.positions], fault.expected.reshape(-1)[fault.positions]
        with quiet:
            errors = np.abs(got - expected)
            shares = np.nan_to_num(errors / np.maximum(np.abs(got), np.abs(expected))).astype(float)
        worst = np.lexsort((errors, shares.round(3)))[-1]
        if shares[worst] > note.error or not note.detail:
            what = f"the gradient of {case.wrt[fault.output]}" if fault.check == "gradient" else "the value"
            numbers = f"{got[worst].item():.8g} for {expected[worst].astype(got.dtype).item():.8g}"
            given = _arguments(op, case, fault.observed.shape, int(fault.positions[worst]))
            note.error = float(shares[worst])
            note.detail = f"{prefix}{what} is {numbers}, off by {float(errors[worst]):.2g}, at {given}"[:_NOTE_LENGTH]


def _arguments(op: Operator, case: Case, shape: tuple[int, ...], position: int) -> str:
    """The call, or for an elementwise operator the operands of one element."""
    shown = []
    for name, value in case.args.items():
        text = repr(value)
        if isinstance(value, Tensor) and op.elementwise and np.broadcast_shapes(value.shape, shape) == shape:
            text = f"{value.dtype} {np.broadcast_to(value.data, shape).flat[position]!s}"
        elif isinstance(value, Tensor) and value.data.size <= _SHOWN_ELEMENTS:
            text = f"{value.dtype} {' '.join(np.array2string(value.data, separator=', ').split())}"
        elif isinstance(value, Tensor):
            text = f"{value.dtype} of shape {list(value.shape)}, up to {float(np.abs(value.data).max()):.3g}"
        shown.append(f"{name} = {text}")
    return "; ".join(shown)


class Tally:
    def __init__(self, result: ItemResult, ledger: Ledger, imprecise_fails: bool) -> None:
        self.result, self.ledger, self.op = result, ledger, ledger.op
        self.listed = [verdict for verdict in LISTED if verdict != "imprecise" or not imprecise_fails]
        self.suspects: dict[tuple[str, ...], Suspects] = defaultdict(Suspects)
        self.notes = Notes()
        #: What each unbounded known finding has covered, by its place.
        self.covered: dict[str, Extent | None] = {}
        self.choices = Choices(ledger.trial)
        #: What the reference raised on the first case that it did not take.
        self.void = ""
        self.deaths: Counter[str] = Counter()
        self.hung: set[Target] = {side for side, entry in ledger.active if entry.verdict == "timeout"}

    @property
    def too_many_deaths(self) -> bool:
        return any(self.deaths[verdict] >= most for verdict, most in MAX_DEATHS.items())

    def add(self, result: Result) -> None:
        dtype = self.op.dtype_of(result.case.args)
        if result.case.outside:
            self.result.outside += 1
        elif result.void:
            self.void = self.void or result.void
        else:
            self.choices.add(result)
            self.result.cases += 1
            self.result.valid += not result.rejection
            self.result.compared += result.compared
        if result.rejection:
            self.notes.add("invalid", self.result.source, result.rejection, dtype)
        listed, reasons = set(), {}
        for fault in result.faults:
            if fault.verdict in MAX_DEATHS:
                self.deaths[fault.verdict] += 1
                self.hung |= {fault.side} if fault.verdict == "timeout" else set()
            if fault.verdict == "unjudged":
                reasons[fault.check] = fault.detail
            elif fault.verdict == "imprecise" and fault.verdict in self.listed:
                self.notes.add_imprecise(self.op, result.case, fault)
            elif fault.verdict in self.listed:
                listed.add((fault.verdict, fault.side.name, fault.detail))
            elif self._file(result, fault, dtype):
                reasons[fault.check] = judged.UNBOUNDED
        for verdict, side, detail in sorted(listed):
            self.notes.add(verdict, side, detail, dtype)
        if not result.case.outside and not result.void:
            self._count(result, reasons)

    def _file(self, result: Result, fault: Fault, dtype: str) -> bool:
        """Give a fault to the known findings, and keep the rest. True if one that bounds nothing took it all."""
        rest, taken = self.ledger.split(result.case, fault)
        unbounded = [(entry, part) for entry, part in taken if entry.is_unbounded]
        for entry, part in unbounded:
            if not entry.shipped:
                self.covered[entry.place] = merge(self.covered.get(entry.place), Extent.of(self.op, result.case, part))
        if rest:
            self._suspect(result, rest, dtype)
        return bool(unbounded) and not rest

    def _count(self, result: Result, reasons: dict[Check, str]) -> None:
        stopped = ""
        if result.rejection:
            stopped = judged.REJECTED
        elif not result.compared:
            stopped = _why_none(result, "value")
        judged.count(self.result.judged, "value", stopped or reasons.get("value", ""))
        if result.case.wrt:
            if not stopped and any(each.gradients is None for each in result.outcomes.values()):
                stopped = _why_none(result, "gradient")
            judged.count(self.result.judged, "gradient", stopped or reasons.get("gradient", ""))

    def unbounded(self) -> list[dict[str, Any]]:
        """The user's entries in force that cover any wrong value, with what they covered."""
        for result, fault, entry in self.ledger.reproduced:
            self.covered[entry.place] = merge(self.covered.get(entry.place), Extent.of(self.op, result.case, fault))
        records = {}
        for _, entry in self.ledger.active:
            if entry.is_unbounded and not entry.shipped:
                extent = self.covered.get(entry.place)
                records[entry.place] = {
                    "place": entry.place,
                    "operator": entry.operator,
                    "reason": entry.reason,
                    "elementwise": self.op.elementwise,
                    "extent": asdict(extent) if extent else {},
                }
        return list(records.values())

    def _suspect(self, result: Result, fault: Fault, dtype: str) -> None:
        suspects = self.suspects[signature(self.op, result, fault)]
        suspects.seen.add((dtype, fault.symptom))
        suspects.cases += 1
        suspects.extent = merge(suspects.extent, Extent.of(self.op, result.case, fault))
        suspects.first = suspects.first or self.result.cases + self.result.outside

        def rank(evidence: Evidence) -> tuple[int, int, int]:
            case = evidence[0].case
            return len(evidence[1].inputs), self.op.dtypes.index(self.op.dtype_of(case.args)), case.size

        # Suspects of one dtype tend to be cleared together, so each dtype keeps its own.
        kept = sorted([*suspects.evidence, (result, fault)], key=rank)
        by_dtype = itertools.groupby(kept, key=lambda evidence: rank(evidence)[:2])
        suspects.evidence = [each for _, group in by_dtype for each in list(group)[:2]][:_SUSPECTS]


def _why_none(result: Result, check: str) -> str:
    """Why a side has no outputs, or no gradients."""
    failed = any(each.check == check and each.verdict in ("error", *MAX_DEATHS) for each in result.faults)
    return judged.NO_RESULT if failed else judged.UNSUPPORTED
