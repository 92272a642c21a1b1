"""Whether a proposed repair may be accepted. Every proposal passes through here, whoever made it."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from pytest_craft.authoring import grammar
from pytest_craft.authoring.documentation import safety
from pytest_craft.authoring.documentation.manual import SIGNATURE_ERROR, Manual
from pytest_craft.authoring.grammar import RefusedError
from pytest_craft.authoring.repair.edits import without_moves
from pytest_craft.authoring.repair.proposal import Attempt, Repair
from pytest_craft.authoring.scoring import (
    Effect,
    Score,
    Scorer,
    first_wrong_value,
    fresh_cases,
    is_exception,
    unused_inputs,
    with_binding,
)
from pytest_craft.catalog import expr
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.context import Engine
from pytest_craft.engine.harness import Harness
from pytest_craft.engine.matcher import Matcher
from pytest_craft.engine.trial import offers
from pytest_craft.errors import MappingError
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program.case import Case
from pytest_craft.runner.target import Pair, Target
from pytest_craft.strategies.edges import edge_cases

#: Most wrong proposals fail on any case, so this many go ahead.
_FIRST_CASES = 3
_LEAST_AGREEING = 8
#: A binding that is right on fewer of the ordinary cases than this is right by chance, as with axes of size 1.
_BY_CHANCE = 0.1
#: A call in a wrong layout is right on fewer cases than this.
_MOSTLY = 0.75
#: Known defects are looked up only for a proposal that is right on this share of the cases without them.
_WORTH_EXCUSING = 0.25
_MESSAGE_LENGTH = 400


def short(error: str) -> str:
    """Without colours, node names and C++ stacks."""
    text = re.sub(r"\x1b\[\d*m|\{\{function_node.*?\}\} |-{10,}.*|\(at /[^)]*\)", "", " ".join(error.split()))
    return text.strip()[:_MESSAGE_LENGTH]


def repaired(op: Operator, framework: str, repair: Repair) -> Operator:
    """The operator with a repair that has passed the grammar."""
    old = op.bindings[framework]
    changes: dict[str, Any] = {}
    if repair.call:
        changes["call"] = expr.parse(repair.call)
    if repair.when and old.when:
        changes["when"] = expr.parse(f"np.all({old.when.text}) and np.all({repair.when})")
    elif repair.when:
        changes["when"] = expr.parse(repair.when)
    if repair.dtypes:
        changes["dtypes"] = tuple(dtype for dtype in old.dtypes or op.dtypes if dtype in repair.dtypes)
    return with_binding(op, framework, old.model_copy(update=changes))


class Verifier:
    """Checks proposals for one side's binding, which raised `error` or crashed on `case`."""

    def __init__(
        self, engine: Engine, op: Operator, pair: Pair, side: Target, case: Case, error: str, crashed: bool
    ) -> None:
        self.op, self.pair, self.side = op, pair, side
        self.case = case.without_gradients()
        self.error, self.crashed = error, crashed
        self.binding = op.bindings[side.framework]
        self.other = pair.target if side == pair.source else pair.source
        self.manual = Manual(engine.pool, side)
        self.other_manual = Manual(engine.pool, self.other)
        self._engine = engine
        self._scorer = Scorer(op, pair, side, engine.pool)
        self._attempts: dict[str, Attempt] = {}

    @cached_property
    def offered(self) -> tuple[str, ...]:
        """The binding's own APIs. Only one that does not exist is replaced, by a harmless one with a near name."""
        own = self.op.apis(self.side.framework)
        found = []
        for api in own:
            if self.manual.doc(api):
                found.append(api)
            else:
                found += self.manual.namesakes(api)
        return tuple(api for api in dict.fromkeys(found) if not safety.refusal(self.manual.library[api], own))

    @cached_property
    def fresh(self) -> list[Case]:
        return fresh_cases(self.op, self.pair, f"repair {self._engine.options.seed}")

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
        score = self._score(op, self.fresh[:_FIRST_CASES])
        if score.agreed or not score.failed:
            score = self._score(op, self.fresh)
        if score.failed and score.share_agreed >= _WORTH_EXCUSING:
            known = Matcher(Harness(self._engine, {op.name: op}, self.pair))
            score = self._score(op, self.fresh, known)
        faults = score.first_faults or self._faults_on_failing_case(op)
        if faults:
            fault = min(faults, key=_is_wrong_result)  # An exception says more about what to change.
            return Attempt(repair, False, _described(fault), _error(fault))
        agreed = len(score.agreed)
        if agreed < min(_LEAST_AGREEING, len(self.fresh) // 4 + 1):
            raise RefusedError(f"only {agreed} fresh cases could be compared")
        if repair.call and not self.crashed and not self.is_mappings_fault(op, self.case, self.error):
            raise RefusedError(
                "the binding works on other cases and the documentation does not rule this one out, "
                "so the exception may be the framework's defect"
            )
        judge = "the reference" if op.reference else self.other.name
        return Attempt(repair, True, f"agrees with {judge} on {agreed} fresh cases")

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
        for case in self._valid_cases():
            is_dropped = offers(self.op, self.side, case) and not offers(op, self.side, case)
            if is_dropped and not self.manual.objection(op, case):
                raise RefusedError(f"it drops inputs that the documentation allows, such as {_layout_text(case)}")

    def _valid_cases(self) -> Iterator[Case]:
        yield self.case
        yield from self.fresh
        for dtype in self.op.dtypes:
            yield from edge_cases(self.op, dtype)

    def _score(self, op: Operator, cases: Sequence[Case], known: Matcher | None = None) -> Score:
        """A source is judged alone if it can be, since the target's binding may be broken too."""
        return self._scorer.score(
            [case for case in cases if offers(op, self.side, case)],
            partial(self._effect, op),
            binding=op.bindings[self.side.framework],
            alone=self.side == self.pair.source and op.reference is not None,
            known=known,
        )

    def _effect(self, op: Operator, fault: Fault, takes_dtype: bool) -> Effect:
        is_source = self.side == self.pair.source
        if not is_source and fault.side == self.pair.source and is_exception(fault):
            return Effect.DISCARD
        if fault.side != self.side and op.reference:
            return Effect.IGNORE
        if fault.verdict == "convention":
            return Effect.EXCUSE
        fails = True
        if fault.verdict == "unsupported":
            # MindSpore words a misplaced argument as it words a missing kernel.
            fails = takes_dtype and fault.detail.startswith(("TypeError", "ValueError"))
        elif fault.verdict == "error" and is_source:
            fails = takes_dtype
        elif fault.verdict == "imprecise":
            # An option that is left out, such as a small epsilon, may show as no more than this.
            fails = bool(unused_inputs(op, self.side, self.other))
        return Effect.FAIL if fails else Effect.IGNORE

    def _faults_on_failing_case(self, op: Operator) -> list[Fault]:
        """Whether the failing case itself still fails. A wrong value on it is for the item's search to report."""
        taken = {op.dtype_of(case.args) for case in self._baseline.agreed}
        has_kernel = offers(op, self.side, self.case) and op.dtype_of(self.case.args) in taken
        effect = partial(_fail_unless_run, has_kernel)
        score = self._scorer.score([self.case], effect, binding=op.bindings[self.side.framework], alone=True)
        if not score.failed:
            return []
        faults = score.failed[0].faults
        if short(faults[0].detail) != short(self.error) and not self._baseline.agreed:
            return []  # The broken call hid this fault, and the search will report it.
        return faults

    @cached_property
    def _baseline(self) -> Score:
        """The score of the binding before any repair."""
        try:
            return self._score(self.op, self.fresh)
        except MappingError:
            return Score()

    def only_moves_axes(self, op: Operator) -> bool:
        """Whether the old call is the new one in a wrong layout, and so computes another function."""
        if all(map(_error, self._baseline.first_faults)) or self._baseline.share_agreed >= _MOSTLY:
            return False
        return without_moves(op.bindings[self.side.framework].call) == without_moves(self.binding.call)

    def is_mappings_fault(self, op: Operator, case: Case, error: str) -> bool:
        """An exception on valid input is a finding. A call that merely steps around it would hide that."""
        # A framework's own code can misspell a keyword too.
        if SIGNATURE_ERROR.search(error) and self.manual.misfits(self.op):
            return True
        if self._baseline.share_agreed < _BY_CHANCE:
            return True
        return bool(self.manual.objection(self.op, case)) or self.only_moves_axes(op)


def _fail_unless_run(has_kernel: bool, fault: Fault, takes_dtype: bool) -> Effect:
    """An argument of the wrong type can raise what a missing kernel does."""
    if fault.verdict in ("error", "crash", "timeout") or (has_kernel and fault.verdict == "unsupported"):
        return Effect.FAIL
    return Effect.IGNORE


def _is_wrong_result(fault: Fault) -> bool:
    return bool(fault.positions.size) or fault.check != "value"


def _error(fault: Fault) -> str:
    """The exception that a fault stands for; empty for a wrong result."""
    if _is_wrong_result(fault):
        return ""
    return short(fault.detail)


def _described(fault: Fault) -> str:
    error = _error(fault)
    if error:
        return f"it fails with {error}"
    wrong_value = first_wrong_value(fault)
    if wrong_value:
        return f"it {wrong_value}"
    return fault.detail


def _layout_text(case: Case) -> str:
    parts = []
    for name, value in case.args.items():
        if name in case.tensors:
            parts.append(f"{name} = {value.dtype} {list(value.shape)}")
        else:
            parts.append(f"{name} = {value!r}")
    return ", ".join(parts)
