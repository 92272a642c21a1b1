"""Whether a proposed repair may be accepted. Every proposal passes through here, whoever made it."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from pytest_craft.authoring import grammar
from pytest_craft.authoring.documentation import safety
from pytest_craft.authoring.documentation.manual import Manual
from pytest_craft.authoring.grammar import RefusedError
from pytest_craft.authoring.repair.edits import without_moves
from pytest_craft.authoring.repair.proposal import Attempt, Repair
from pytest_craft.catalog import expr
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.context import Engine
from pytest_craft.engine.harness import Harness
from pytest_craft.engine.matcher import Matcher
from pytest_craft.engine.trial import Memo, Result, Trial
from pytest_craft.errors import MappingError
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program.case import Case
from pytest_craft.runner.target import Pair, Target
from pytest_craft.strategies.edges import edge_cases
from pytest_craft.strategies.sampler import Sampler

#: Rounding in half precision says little about what a call means. The item's own search covers those dtypes.
_DTYPES = ("float32", "float64", "int64", "int32", "bool", "complex64")
_FLAVOURS = ("normal", "uniform", "wide")
#: Fresh cases in the first dtype, and in each further one.
_CASES, _FURTHER_CASES = 32, 6
#: Most wrong proposals fail on any case, so this many go ahead.
_FIRST_CASES = 3
_LEAST_AGREEING = 8
#: A binding that is right on fewer of the ordinary cases than this is right by chance, as with axes of size 1.
_BY_CHANCE = 0.1
#: A call in a wrong layout is right on fewer cases than this.
_MOSTLY = 0.75
#: Known defects are looked up only for a proposal that is right on this share of the cases without them.
_WORTH_EXCUSING = 0.25
#: Python's own words for a call that does not fit a signature.
SIGNATURE_ERROR = re.compile(
    r"unexpected keyword|Unrecognized keyword|[Mm]issing \d* ?required|multiple values for|positional arguments? but"
)
_MESSAGE_LENGTH = 400


def short(error: str) -> str:
    """Without colours, node names and C++ stacks."""
    text = re.sub(r"\x1b\[\d*m|\{\{function_node.*?\}\} |-{10,}.*|\(at /[^)]*\)", "", " ".join(error.split()))
    return text.strip()[:_MESSAGE_LENGTH]


def repaired(op: Operator, framework: str, repair: Repair) -> Operator:
    """The operator with a repair that has passed the grammar."""
    old, changes = op.bindings[framework], dict[str, Any]()
    if repair.call:
        changes["call"] = expr.parse(repair.call)
    if repair.when:
        both = f"np.all({old.when.text}) and np.all({repair.when})" if old.when else repair.when
        changes["when"] = expr.parse(both)
    if repair.dtypes:
        changes["dtypes"] = tuple(each for each in old.dtypes or op.dtypes if each in repair.dtypes)
    return op.model_copy(update={"bindings": op.bindings | {framework: old.model_copy(update=changes)}})


def fresh_cases(op: Operator, pair: Pair, purpose: str, flavours: Sequence[str] = _FLAVOURS) -> list[Case]:
    """Ordinary cases that no search and no proposer has seen. Their sizes differ, so that a wrong layout shows."""
    limits = [op.bindings[side.framework].dtypes or op.dtypes for side in pair.sides]
    declared = [each for each in op.dtypes if all(each in limit for limit in limits)]
    cases = []
    for position, dtype in enumerate([each for each in declared if each in _DTYPES] or declared[:1]):
        sampler = Sampler(op, dtype, purpose)
        for number in range(_FURTHER_CASES if position else _CASES):
            if (layout := sampler.layout()) is not None:
                cases.append(sampler.case(layout, flavour=flavours[number % len(flavours)]))
    return list({case.digest: case for case in cases}.values())


def left_out(op: Operator, side: Target, other: Target) -> list[str]:
    """The inputs that the other side's binding uses, and this side's neither uses nor sets a condition on."""
    own, needed = op.bindings[side.framework], op.bindings[other.framework].call.names & op.params.keys()
    return sorted(needed - own.call.names - (own.when.names if own.when else set()))


@dataclass
class Score:
    """What one binding made of some cases."""

    agreed: int = 0
    #: Cases that say nothing: a known defect, or no kernel.
    excused: int = 0
    faults: list[Fault] = field(default_factory=list)

    @property
    def share(self) -> float:
        return self.agreed / max(self.agreed + self.excused + len(self.faults), 1)


class Verifier:
    def __init__(self, engine: Engine, op: Operator, pair: Pair, side: Target, case: Case, error: str, crashed: bool):
        self.engine, self.op, self.pair, self.side = engine, op, pair, side
        self.case, self.error, self.crashed = case.without_gradients(), error, crashed
        self.binding = op.bindings[side.framework]
        self.other = pair.target if side == pair.source else pair.source
        self.manual, self.other_manual = Manual(engine.pool, side), Manual(engine.pool, self.other)
        self._attempts: dict[str, Attempt] = {}
        self._memo: Memo = {}

    @cached_property
    def offered(self) -> tuple[str, ...]:
        """The binding's own APIs. Only one that does not exist is replaced, by a harmless one with a near name."""
        found = []
        for api in self.op.apis(self.side.framework):
            found += [api] if self.manual.doc(api) else self.manual.namesakes(api)
        own = self.op.apis(self.side.framework)
        return tuple(api for api in dict.fromkeys(found) if not safety.refusal(self.manual.library[api], own))

    @cached_property
    def fresh(self) -> list[Case]:
        return fresh_cases(self.op, self.pair, f"repair {self.engine.options.seed}")

    def check(self, repair: Repair) -> Attempt:
        key = repr(replace(repair, reason=""))
        if key not in self._attempts:
            try:
                self._attempts[key] = self._check(repair)
            except RefusedError as refusal:
                self._attempts[key] = Attempt(repair, False, str(refusal))
            except MappingError as error:
                self._attempts[key] = Attempt(repair, False, error.cause, error.cause)
        return replace(self._attempts[key], repair=repair)

    def _check(self, repair: Repair) -> Attempt:
        if repair.action != "repair":
            raise RefusedError("advice changes no verdict")
        op = self._parsed(repair)
        if repair.when or repair.dtypes:
            self._check_narrowing(op)
        ahead = self._score(op, self.fresh[:_FIRST_CASES])
        score = ahead if ahead.faults and not ahead.agreed else self._score(op, self.fresh)
        if score.faults and score.share >= _WORTH_EXCUSING:
            score = self._score(op, self.fresh, Matcher(Harness(self.engine, {op.name: op}, self.pair)))
        faults = score.faults or self._stops(op)
        if faults:
            fault = min(faults, key=lambda each: bool(each.positions.size or each.check != "value"))
            return Attempt(repair, False, _described(fault), _error(fault))
        if score.agreed < min(_LEAST_AGREEING, len(self.fresh) // 4 + 1):
            raise RefusedError(f"only {score.agreed} fresh cases could be compared")
        if repair.call and not self.crashed and not self.is_mappings_fault(op, self.case, self.error):
            raise RefusedError(
                "the binding works on other cases and the documentation does not rule this one out, "
                "so the exception may be the framework's defect"
            )
        judge = "the reference" if op.reference else self.other.name
        return Attempt(repair, True, f"agrees with {judge} on {score.agreed} fresh cases")

    def _parsed(self, repair: Repair) -> Operator:
        if repair.call:
            grammar.Bindings(self.op, self.side.framework, (*self.offered, *repair.offer)).check(repair.call)
        if repair.when:
            grammar.condition(repair.when, self.op.params)
        if repair.dtypes and not (self.op.lead and all(map(grammar.is_dtype_name, repair.dtypes))):
            raise RefusedError(f"{repair.dtypes!r:.80} is not a list of dtypes of a tensor")
        try:
            op = repaired(self.op, self.side.framework, repair)
        except ValueError as error:
            raise RefusedError(str(error)) from None
        new = op.bindings[self.side.framework]
        if new.dtypes == ():
            raise RefusedError("it leaves no dtype")
        is_same_call = ast.dump(new.call.tree) == ast.dump(self.binding.call.tree)
        if is_same_call and (new.when, new.dtypes) == (self.binding.when, self.binding.dtypes):
            raise RefusedError("it changes nothing")
        return op

    def _check_narrowing(self, op: Operator) -> None:
        before, after = self._trial(self.op), self._trial(op)
        edges = (case for dtype in self.op.dtypes for cases in [edge_cases(self.op, dtype)] for case in cases)
        for case in (self.case, *self.fresh, *edges):
            is_dropped = before.offers(self.side, case) and not after.offers(self.side, case)
            if is_dropped and not self.manual.objection(op, case):
                raise RefusedError(f"it drops inputs that the documentation allows, such as {layout_text(case)}")

    def _trial(self, op: Operator) -> Trial:
        return Trial(op, self.pair, self.engine.pool)

    def _run(self, op: Operator, cases: Sequence[Case]) -> list[Result]:
        """A source is judged alone if it can be, since the target's binding may be broken too."""
        if self.side == self.pair.source:
            return self._trial(op).run(cases, only=self.side if op.reference else None)
        self._memo = {key: value for key, value in self._memo.items() if key[0] != self.side}
        return self._trial(op).run(cases, memo=self._memo)

    def _score(self, op: Operator, cases: Sequence[Case], ledger: Matcher | None = None) -> Score:
        trial, score = self._trial(op), Score()
        results = [each for each in self._run(op, cases) if not each.void and trial.offers(self.side, each.case)]
        working = {op.dtype_of(each.case.args) for each in results if each.outcomes[self.side].outputs is not None}
        for result in results:
            faults = [each for each in result.faults if each.side == self.side or not op.reference]
            if result.rejection and self.side == self.pair.source:
                faults = [Fault("error", self.side, detail=result.rejection)]
            elif result.rejection:
                continue
            takes_dtype = not working or op.dtype_of(result.case.args) in working
            serious = [each for each in faults if self._is_serious(op, each, takes_dtype)]
            if left := [each for each in serious if not ledger or ledger.uncovered(result.case, each)]:
                score.faults.append(left[0])
            elif serious or not result.compared or any(each.verdict == "convention" for each in faults):
                score.excused += 1
            else:
                score.agreed += 1
        return score

    def _is_serious(self, op: Operator, fault: Fault, takes_dtype: bool) -> bool:
        if fault.verdict == "unsupported":
            # MindSpore words a misplaced argument as it words a missing kernel.
            return takes_dtype and fault.detail.startswith(("TypeError", "ValueError"))
        if fault.verdict == "error" and self.side == self.pair.source:
            return takes_dtype
        if fault.verdict == "imprecise":
            # An option that is left out, such as a small epsilon, may show as no more than this.
            return bool(left_out(op, self.side, self.other))
        return fault.verdict != "convention"

    def _stops(self, op: Operator) -> list[Fault]:
        """Whether the failing case itself still fails. A wrong value on it is for the item's search to report."""
        trial = self._trial(op)
        results = trial.run([self.case], only=self.side)
        stops = [each for result in results for each in result.faults if each.verdict in ("error", "crash", "timeout")]
        if stops and short(stops[0].detail) != short(self.error) and not self._baseline.agreed:
            return []  # The broken call hid this fault, and the search will report it.
        return stops

    @cached_property
    def _baseline(self) -> Score:
        try:
            return self._score(self.op, self.fresh)
        except MappingError:
            return Score()

    def only_moves_axes(self, op: Operator) -> bool:
        """Whether the old call is the new one in a wrong layout, and so computes another function."""
        calls = (each.bindings[self.side.framework].call for each in (op, self.op))
        is_wrong = any(not _error(each) for each in self._baseline.faults)
        return len({without_moves(each) for each in calls}) == 1 and is_wrong and self._baseline.share < _MOSTLY

    def is_mappings_fault(self, op: Operator, case: Case, error: str) -> bool:
        """An exception on valid input is a finding. A call that merely steps around it would hide that."""
        # A framework's own code can misspell a keyword too.
        if (SIGNATURE_ERROR.search(error) and self.manual.misfits(self.op)) or self._baseline.share < _BY_CHANCE:
            return True
        return bool(self.manual.objection(self.op, case)) or self.only_moves_axes(op)


def _error(fault: Fault) -> str:
    return short(fault.detail) if not fault.positions.size and fault.check == "value" else ""


def _described(fault: Fault) -> str:
    if error := _error(fault):
        return f"it fails with {error}"
    if fault.expected is None or fault.observed is None or not fault.positions.size:
        return fault.detail
    got, right = (each.reshape(-1)[fault.positions[0]] for each in (fault.observed, fault.expected))
    return f"it gives {got:.6g} where {right:.6g} is right"


def layout_text(case: Case) -> str:
    shown = {name: f"{each.dtype} {list(each.shape)}" for name, each in case.tensors.items()}
    return ", ".join(f"{name} = {shown.get(name) or repr(value)}" for name, value in case.args.items())
