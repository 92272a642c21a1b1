"""What an item's cases came to: counts, what is listed, and the suspects for each signature."""

from __future__ import annotations

import itertools
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from pytest_craft.engine.finding import ItemResult, Note, signature
from pytest_craft.engine.investigate import Evidence
from pytest_craft.engine.ledger import Ledger
from pytest_craft.engine.trial import Result
from pytest_craft.oracle.verdict import LISTED, Fault
from pytest_craft.runner.target import Target

#: Every death costs a new process. An item with this many has made its point.
MAX_DEATHS = {"crash": 40, "timeout": 8}
#: Cases kept for each signature, in case a wider reference clears the first.
_SUSPECTS = 6
_NOTE_LENGTH = 300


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


class Tally:
    def __init__(self, result: ItemResult, ledger: Ledger, imprecise_fails: bool) -> None:
        self.result, self.ledger, self.op = result, ledger, ledger.op
        self.listed = [verdict for verdict in LISTED if verdict != "imprecise" or not imprecise_fails]
        self.suspects: dict[tuple[str, ...], Suspects] = defaultdict(Suspects)
        self.notes = Notes()
        self.deaths: Counter[str] = Counter()
        self.hung: set[Target] = {side for side, entry in ledger.active if entry.verdict == "timeout"}

    @property
    def too_many_deaths(self) -> bool:
        return any(self.deaths[verdict] >= most for verdict, most in MAX_DEATHS.items())

    def add(self, result: Result) -> None:
        dtype = self.op.dtype_of(result.case.args)
        if result.case.outside:
            self.result.outside += 1
        elif not result.void:
            self.result.cases += 1
            self.result.valid += not result.rejection
            self.result.compared += result.compared
        if result.rejection:
            self.notes.add("invalid", self.result.source, result.rejection, dtype)
        listed = set()
        for fault in result.faults:
            if fault.verdict in MAX_DEATHS:
                self.deaths[fault.verdict] += 1
                self.hung |= {fault.side} if fault.verdict == "timeout" else set()
            if fault.verdict in self.listed:
                listed.add((fault.verdict, fault.side.name, fault.detail))
            elif rest := self.ledger.uncovered(result.case, fault):
                self._suspect(result, rest, dtype)
        for verdict, side, detail in sorted(listed):
            self.notes.add(verdict, side, detail, dtype)

    def _suspect(self, result: Result, fault: Fault, dtype: str) -> None:
        suspects = self.suspects[signature(self.op, result, fault)]
        suspects.seen.add((dtype, fault.symptom))
        suspects.cases += 1
        suspects.first = suspects.first or self.result.cases + self.result.outside

        def rank(evidence: Evidence) -> tuple[int, int, int]:
            case = evidence[0].case
            return len(evidence[1].inputs), self.op.dtypes.index(self.op.dtype_of(case.args)), case.size

        # Suspects of one dtype tend to be cleared together, so each dtype keeps its own.
        kept = sorted([*suspects.evidence, (result, fault)], key=rank)
        by_dtype = itertools.groupby(kept, key=lambda evidence: rank(evidence)[:2])
        suspects.evidence = [each for _, group in by_dtype for each in list(group)[:2]][:_SUSPECTS]
