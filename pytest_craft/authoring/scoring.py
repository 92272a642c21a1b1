"""Scoring one binding: run it on some cases, and sort them into agreed, failed and excused.

Repair, diagnosis, validation and probing all score here. Each brings its own cases, and a policy for the faults.
"""

from __future__ import annotations

import enum
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from pytest_craft.catalog.schema import Binding, Operator
from pytest_craft.engine.matcher import Matcher
from pytest_craft.engine.trial import Memo, Result, Trial
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program.case import Case
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Pair, Target
from pytest_craft.strategies.sampler import Sampler

#: Rounding in half precision says little about what a call means. An item's own search covers those dtypes.
SCORED_DTYPES = ("float32", "float64", "int64", "int32", "bool", "complex64")
_FLAVOURS = ("normal", "uniform", "wide")
#: Fresh cases in the first dtype, and in each further one.
_CASES, _FURTHER_CASES = 32, 6


class Effect(enum.Enum):
    """What a fault does to its case. Of several effects on one case, the first in this list holds."""

    #: The case is left out of the score.
    DISCARD = enum.auto()
    FAIL = enum.auto()
    #: The case counts, but not as agreement.
    EXCUSE = enum.auto()
    IGNORE = enum.auto()


#: From a fault of either side to its effect. The flag says whether the binding takes the case's dtype: it returned on
#: some case of that dtype, or on no case at all. A case that the source rejects has an `error` of the source.
Policy = Callable[[Fault, bool], Effect]


@dataclass(frozen=True)
class FailedCase:
    case: Case
    #: Only those that fail it.
    faults: list[Fault]
    #: Whether every side that ran gave a result.
    returned: bool


@dataclass
class Score:
    agreed: list[Case] = field(default_factory=list)
    failed: list[FailedCase] = field(default_factory=list)
    #: Cases that say nothing either way: a known finding, a convention, or no kernel.
    excused: list[Case] = field(default_factory=list)
    #: The source's exception on the first case that it rejected.
    rejection: str = ""

    @property
    def share_agreed(self) -> float:
        counted = len(self.agreed) + len(self.failed) + len(self.excused)
        return len(self.agreed) / max(counted, 1)

    @property
    def first_faults(self) -> list[Fault]:
        """One for each failed case."""
        return [failure.faults[0] for failure in self.failed]


class Scorer:
    """Scores bindings for one side of one operator. The other side runs each case only once."""

    def __init__(self, op: Operator, pair: Pair, side: Target, pool: Pool) -> None:
        self.op, self.pair, self.side, self.pool = op, pair, side, pool
        self._memo: Memo = {}

    def score(
        self,
        cases: Sequence[Case],
        policy: Policy,
        *,
        binding: Binding | None = None,
        alone: bool = False,
        known: Matcher | None = None,
    ) -> Score:
        """Score `binding`, or else the operator's own. Raises MappingError if it names something that does not exist.

        With `alone`, the other side does not run. A fault that `known` covers excuses its case.
        """
        op = self.op
        if binding is not None:
            op = with_binding(op, op.key_of(self.side), binding)
        trial = Trial(op, self.pair, self.pool)
        results = self._run(trial, cases, alone)
        working_dtypes = set()
        for result in results:
            if result.outcomes[self.side].outputs is not None:
                working_dtypes.add(op.dtype_of(result.case.args))

        score = Score()
        for result in results:
            score.rejection = score.rejection or result.rejection
            takes_dtype = not working_dtypes or op.dtype_of(result.case.args) in working_dtypes
            effects = set()
            failing = []
            for fault in self._faults(result):
                effect = policy(fault, takes_dtype)
                if effect is Effect.FAIL and known and not known.uncovered(result.case, fault):
                    effect = Effect.EXCUSE
                if effect is Effect.FAIL:
                    failing.append(fault)
                effects.add(effect)
            if Effect.DISCARD in effects:
                continue
            if failing:
                score.failed.append(FailedCase(result.case, failing, result.compared))
            elif Effect.EXCUSE in effects or not result.compared:
                score.excused.append(result.case)
            else:
                score.agreed.append(result.case)
        return score

    def _run(self, trial: Trial, cases: Sequence[Case], alone: bool) -> list[Result]:
        """The results of the cases that have a right answer."""
        if alone:
            results = trial.run(cases, only=self.side)
        else:
            for target, digest in list(self._memo):
                if target.framework == self.side.framework:
                    del self._memo[target, digest]
            results = trial.run(cases, memo=self._memo)
        return [result for result in results if not result.void]

    def _faults(self, result: Result) -> list[Fault]:
        if not result.rejection:
            return result.faults
        own = [fault for fault in result.faults if fault.side == self.side]
        return [Fault("error", self.pair.source, detail=result.rejection), *own]


def with_binding(op: Operator, key: str, binding: Binding) -> Operator:
    if key in op.target_bindings:
        return op.model_copy(update={"target_bindings": op.target_bindings | {key: binding}})
    return op.model_copy(update={"bindings": op.bindings | {key: binding}})


def is_exception(fault: Fault) -> bool:
    """Whether the call itself raised, and not its gradient."""
    return fault.verdict == "error" and fault.check == "value"


def first_wrong_value(fault: Fault) -> str:
    """As in "gives 2 where 3 is right"; empty for a fault that has no wrong elements."""
    if fault.expected is None or fault.observed is None or not fault.positions.size:
        return ""
    position = fault.positions[0]
    got = fault.observed.reshape(-1)[position]
    right = fault.expected.reshape(-1)[position]
    return f"gives {got:.6g} where {right:.6g} is right"


def fresh_cases(op: Operator, pair: Pair, purpose: str, flavours: Sequence[str] = _FLAVOURS) -> list[Case]:
    """Ordinary cases that no search and no proposer has seen. Their sizes differ, so that a wrong layout shows."""
    declared = list(op.dtypes)
    for side in pair.sides:
        taken = op.binding(side).dtypes or op.dtypes
        declared = [dtype for dtype in declared if dtype in taken]
    chosen = [dtype for dtype in declared if dtype in SCORED_DTYPES] or declared[:1]
    cases = {}
    count = _CASES
    for dtype in chosen:
        sampler = Sampler(op, dtype, purpose)
        for number in range(count):
            layout = sampler.layout()
            if layout is not None:
                case = sampler.case(layout, flavour=flavours[number % len(flavours)])
                cases[case.digest] = case
        count = _FURTHER_CASES
    return list(cases.values())


def unused_inputs(op: Operator, side: Target, other: Target) -> list[str]:
    """The inputs that the other side's binding uses, and this side's neither uses nor sets a condition on."""
    own = op.binding(side)
    unused = (op.binding(other).call.names & op.params.keys()) - own.call.names
    if own.when:
        unused -= own.when.names
    return sorted(unused)
