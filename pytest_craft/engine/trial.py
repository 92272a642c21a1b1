"""Running cases of one operator on a pair, and judging both sides."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.oracle import budget, fast_path, inputs
from pytest_craft.oracle.fixed import rule_faults
from pytest_craft.oracle.judge import NO_DERIVATIVE, Judge, run_fault
from pytest_craft.oracle.reference import NoReferenceError, Values, holds, quiet, values_of, widen
from pytest_craft.oracle.values import SYMPTOMS, symptoms
from pytest_craft.oracle.verdict import ORDINARY, Fault, Rule
from pytest_craft.program import codec, dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.runner.outcome import Outcome, make_job, make_jobs
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Pair, Target

#: What each target made of each case of one operator, by the case's digest. Twelve directions share four of these.
Memo = dict[tuple[Target, str], tuple[Outcome, list[Fault] | None]]


@dataclass
class Result:
    case: Case
    outcomes: dict[Target, Outcome] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)
    #: Why the source did not take the case; empty if it did.
    rejection: str = ""
    #: Why the case has no right answer, as the maximum of nothing has none. Such a case is not counted.
    void: str = ""

    @property
    def compared(self) -> bool:
        return not self.void and all(each.outputs is not None for each in self.outcomes.values())


@dataclass
class Batch:
    cases: list[Case]
    #: For each side, the cases that it has not run before.
    sent: dict[Target, list[Case]]
    memo: Memo
    alone: bool


_NOT_RUN = Outcome(), None


class _Judges(dict[int, Judge]):
    """A judge for each case, made when it is first needed."""

    def __init__(self, op: Operator, cases: Sequence[Case], thorough: bool) -> None:
        self.op, self.cases, self.thorough = op, cases, thorough

    def __missing__(self, number: int) -> Judge:
        assert self.op.reference is not None
        self[number] = Judge(self.op, self.cases[number], self.op.reference, self.thorough)
        return self[number]


def offers(op: Operator, side: Target, case: Case) -> bool:
    """Whether the side's binding is declared for the case's dtype and options."""
    binding = op.bindings[side.framework]
    if binding.dtypes and op.lead and op.dtype_of(case.args) not in binding.dtypes:
        return False
    return binding.when is None or bool(holds(binding.when, values_of(op, case)).all())


class Trial:
    def __init__(self, op: Operator, pair: Pair, pool: Pool, rule: Rule | None = None) -> None:
        self.op, self.pair, self.pool, self.rule = op, pair, pool, rule
        #: Whether a side's verdict is independent of what the other side did.
        self.separable = op.reference is not None and rule is None

    def offers(self, side: Target, case: Case) -> bool:
        return offers(self.op, side, case)

    def run(
        self, cases: Sequence[Case], thorough: bool = False, only: Target | None = None, memo: Memo | None = None
    ) -> list[Result]:
        """With `only`, just that side runs, and an exception is its fault even if it is the source."""
        return self.judge(self.collect(self.submit(cases, only, memo)), thorough)

    def expecting(self, verdict: str, side: Target) -> AbstractContextManager[None]:
        """A hang that has been seen once need not be waited out again."""
        return self.pool[side].impatient() if verdict == "timeout" else nullcontext()

    def submit(self, cases: Sequence[Case], only: Target | None = None, memo: Memo | None = None) -> Batch:
        sides = [only] if only else list(dict.fromkeys(self.pair.sides))
        memo = {} if memo is None else memo
        batch = Batch([case for case in cases if self.offers(sides[0], case)], {}, memo, bool(only))
        for side in sides:
            offered = batch.cases if side == sides[0] else [case for case in batch.cases if self.offers(side, case)]
            batch.sent[side] = new = [case for case in offered if (side, case.digest) not in memo]
            self.pool[side].submit(make_jobs(new, self.op, side.framework))
        return batch

    def collect(self, batch: Batch) -> Batch:
        for side, cases in batch.sent.items():
            for case, outcome in zip(cases, self.pool[side].collect(), strict=True):
                batch.memo[side, case.digest] = outcome, None
        return batch

    def judge(self, batch: Batch, thorough: bool = False) -> list[Result]:
        """For a separable operator this needs no runner, so they can be at work on the next batch meanwhile."""
        with quiet:
            judges = _Judges(self.op, batch.cases, thorough)
            cleared = self._fast_path(batch, judges) if self.separable else set()
            return [self._judge(number, batch, judges, cleared) for number in range(len(batch.cases))]

    def _fast_path(self, batch: Batch, judges: _Judges) -> set[tuple[Target, int]]:
        """The sides and numbers of the cases whose outputs are plainly right. If all is, the memo says so too."""
        cleared: set[tuple[Target, int]] = set()
        for _, group in itertools.groupby(range(len(batch.cases)), lambda number: batch.cases[number].layout):
            numbers = list(group)
            cases = [batch.cases[number] for number in numbers]
            if not fast_path.applies(self.op, cases):
                continue
            outcomes = _not_yet_judged(batch, cases)
            if not outcomes:
                continue
            own = _Judges(self.op, cases, judges.thorough)
            for side, passed in fast_path.plainly_right(own, cases, outcomes).items():
                for number in itertools.compress(numbers, passed.outputs):
                    cleared.add((side, number))
                for case, outcome in itertools.compress(zip(cases, outcomes[side], strict=True), passed.whole):
                    batch.memo[side, case.digest] = outcome, []
            for place, judge in own.items():
                judges[numbers[place]] = judge
        return cleared

    def _judge(self, number: int, batch: Batch, judges: _Judges, cleared: set[tuple[Target, int]]) -> Result:
        case, sides, memo, alone = batch.cases[number], list(batch.sent), batch.memo, batch.alone
        result, settled = Result(case), self.separable
        for side in sides:
            outcome, faults = memo.get((side, case.digest), _NOT_RUN)
            result.outcomes[side], settled = outcome, settled and faults == [] and outcome.outputs is not None
        if settled:
            return result
        judge = judges[number] if self.op.reference else None
        try:
            for side, outcome in result.outcomes.items():
                if (side, case.digest) not in memo:
                    result.faults.append(Fault("unsupported", side, detail="outside what its binding declares"))
                    continue
                faults = memo[side, case.digest][1]
                if faults is None:
                    right = (side, number) in cleared
                    faults = judge.faults(side, outcome, right) if judge else self._unreferenced(case, side, outcome)
                    memo[side, case.digest] = outcome, faults
                result.faults += faults
            first = result.outcomes[sides[0]]
            if judge and first.outputs is None and not case.outside:
                _ = judge.reference.outputs
        except NoReferenceError as error:
            # The reference is what says whether an operator has a meaning for empty or 0-d tensors.
            # And on extreme values its own iteration may fail, which leaves no right answer to hold a side to.
            diverged = "did not converge" in str(error) and inputs.case_classes(case) != {ORDINARY}
            if not diverged and not any(each.data.size == 0 or each.ndim == 0 for each in case.tensors.values()):
                shown = str(codec.encode_args(case.args))[:300]
                raise self.op.error(f"the reference {error}, for {shown}", "reference") from None
            return replace(result, faults=[], void=str(error))
        if first.outputs is None and not first.death and not case.outside and not alone:
            deaths = [each for each in result.faults if each.verdict in ("crash", "timeout")]
            return replace(result, faults=deaths, rejection=" ".join(first.error.split()))
        if not self.separable and not alone and result.compared and not case.outside:
            result.faults = self._between(result, judge)
        return result

    def _unreferenced(self, case: Case, side: Target, outcome: Outcome) -> list[Fault]:
        fault = run_fault(self.op, case, side, outcome)
        return [fault] if fault and (outcome.death or not case.outside) else []

    def _between(self, result: Result, judge: Judge | None) -> list[Fault]:
        """The faults of a case whose sides are compared with each other."""
        source, target = (result.outcomes[side] for side in self.pair.sides)
        found = result.faults
        if judge is None:
            judge = Judge(self.op, result.case, lambda values: self._source_outputs(result, values))
            stand_in = judge.faults(self.pair.target, replace(target, gradients=None, error=""))
            found = found + [_unblamed(each) for each in stand_in + self._gradient_differences(result)]
        if self.rule is None or self.op.distribution:
            return found
        differences = list(rule_faults(self.rule, judge.reference, self.pair.target, source, target))
        by_value = [each for each in found if each.positions.size]
        others = [each for each in found if not each.positions.size]
        # The rule says whether the case fails. The reference still says whose fault that is, where it can.
        for difference in differences:
            blamed = [each for each in by_value if each.verdict == "defect" and each.check == difference.check]
            others += blamed or [difference]
        return list(dict.fromkeys(others))

    def _source_outputs(self, result: Result, values: Values, widened: bool = False) -> list[Array]:
        """The source in the role of the reference, which also shows how sensitive the case is to its inputs."""
        case, source = result.case, self.pair.source

        def tensor(name: str) -> Tensor:
            dtype = case.tensors[name].dtype
            return dtypes.make(values[name], "float64" if widened and dtypes.kind(dtype) == "float" else dtype)

        near = case.with_args({name: tensor(name) for name in case.tensors})
        outcome = result.outcomes[source]
        if near.digest != case.digest:
            job = make_job(near.without_gradients(), self.op, source.framework)
            (outcome,) = self.pool[source].run([job])
        if outcome.outputs is None:
            raise NoReferenceError(outcome.error)
        return [widen(each.data) for each in outcome.outputs]

    def _gradient_differences(self, result: Result) -> list[Fault]:
        """Gradients that differ are put to the source's own float64 derivative, which knows where the kinks are."""
        source, target = (result.outcomes[side] for side in self.pair.sides)
        if source.gradients is None or target.gradients is None:
            return []
        judge = Judge(self.op, result.case, lambda values: self._source_outputs(result, values, widened=True))
        differences: dict[int, Fault] = {}
        for number, name in enumerate(result.case.wrt):
            tensor = result.case.tensors[name]
            zeros = Tensor(tensor.dtype, np.zeros_like(tensor.data))
            expected, got = (widen((each[number] or zeros).data) for each in (source.gradients, target.gradients))
            if expected.shape != got.shape:
                continue
            allowed = budget.unsuspicious(self.op, expected, tensor.dtype, strict=False)
            positions = np.flatnonzero(budget.distance(got, expected, tensor.dtype) > allowed)
            if positions.size:
                symptom = SYMPTOMS[symptoms(got, expected).reshape(-1)[positions[0]]]
                classes, arrays = inputs.case_classes(result.case), (positions, expected, got, allowed)
                differences[number] = Fault(
                    "disagree", self.pair.target, "gradient", symptom, classes, "", number, *arrays
                )
        try:
            held = [judge.gradients(side, result.outcomes[side]) for side in self.pair.sides if differences]
        except NoReferenceError:
            return [Fault("unjudged", self.pair.target, "gradient", detail=NO_DERIVATIVE)]
        faults = list(itertools.chain(*held))
        wrong = {each.output for each in faults if each.verdict == "defect"}
        unjudged = [each for each in faults if each.verdict == "unjudged"]
        return [fault for number, fault in differences.items() if number in wrong] + unjudged


def _not_yet_judged(batch: Batch, cases: Sequence[Case]) -> dict[Target, list[Outcome]]:
    """The outcomes of each side that has outputs for all of the cases, and a verdict on none."""
    found = {}
    for side in batch.sent:
        outcomes = []
        for case in cases:
            outcome, faults = batch.memo.get((side, case.digest), _NOT_RUN)
            if outcome.outputs and faults is None and not case.outside:
                outcomes.append(outcome)
        if len(outcomes) == len(cases):
            found[side] = outcomes
    return found


def _unblamed(fault: Fault) -> Fault:
    return replace(fault, verdict="disagree") if fault.verdict == "defect" else fault
