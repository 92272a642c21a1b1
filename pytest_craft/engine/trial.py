"""Running cases of one operator on a pair, and judging both sides."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.between import Between
from pytest_craft.oracle import fast_path, inputs
from pytest_craft.oracle.definition import Definition
from pytest_craft.oracle.effects import mutation_faults
from pytest_craft.oracle.judge import Judge, run_fault
from pytest_craft.oracle.reference import NoReferenceError, holds, quiet, values_of
from pytest_craft.oracle.sampling import sample_faults
from pytest_craft.oracle.verdict import DEATHS, ORDINARY, Fault, Rule
from pytest_craft.program import codec
from pytest_craft.program.case import Case
from pytest_craft.runner.outcome import Outcome, make_jobs
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Pair, Target
from pytest_craft.runner.usage import is_expressible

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
    #: Whether each side stood alone, so that the case says nothing of what the source accepts.
    is_independent: bool = False

    @property
    def compared(self) -> bool:
        return not self.void and all(each.outputs is not None for each in self.outcomes.values())

    @property
    def has_gradients(self) -> bool:
        return all(each.gradients is not None for each in self.outcomes.values())

    @property
    def is_unsupported(self) -> bool:
        return any(fault.verdict == "unsupported" for fault in self.faults)


@dataclass
class Submission:
    """Cases that have been sent to the runners."""

    cases: list[Case]
    #: For each side, the cases that it has not run before.
    sent: dict[Target, list[Case]]
    memo: Memo
    alone: bool
    is_independent: bool = False


_NOT_RUN = Outcome(), None
_MAX_SHOWN = 300


class _Judges(dict[int, Judge]):
    """A judge for each case, made when it is first needed."""

    def __init__(self, op: Operator, cases: Sequence[Case], thorough: bool) -> None:
        self.op, self.cases, self.thorough = op, cases, thorough

    def __missing__(self, number: int) -> Judge:
        assert self.op.reference is not None
        if isinstance(self.op.reference, Definition):
            self[number] = self.op.reference.judge(self.op, self.cases[number], self.thorough)
        else:
            self[number] = Judge(self.op, self.cases[number], self.op.reference, self.thorough)
        return self[number]


def offers(op: Operator, side: Target, case: Case) -> bool:
    """Whether the side's binding is declared for the case's dtype and options."""
    binding = op.binding(side)
    if binding.dtypes and op.lead and op.dtype_of(case.args) not in binding.dtypes:
        return False
    if case.usage and not is_expressible(op, side, case):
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
        if verdict == "timeout":
            return self.pool[side].impatient()
        return nullcontext()

    def submit(self, cases: Sequence[Case], only: Target | None = None, memo: Memo | None = None) -> Submission:
        first = only or self.pair.source
        offered = [case for case in cases if self.offers(first, case)]
        submission = Submission(offered, {}, {} if memo is None else memo, alone=bool(only))
        self._send(submission, first, offered)
        target = self.pair.target
        if not only and target != first:
            self._send(submission, target, [case for case in offered if self.offers(target, case)])
        return submission

    def submit_to_each(self, cases: Sequence[Case], sides: Sequence[Target], memo: Memo | None = None) -> Submission:
        """Each side runs the cases that it offers, and is judged whether or not another takes them."""
        offered = {side: [case for case in cases if self.offers(side, case)] for side in sides}
        taken = [case for case in cases if any(case in own for own in offered.values())]
        submission = Submission(taken, {}, {} if memo is None else memo, alone=True, is_independent=True)
        for side, own in offered.items():
            self._send(submission, side, own)
        return submission

    def _send(self, submission: Submission, side: Target, cases: Sequence[Case]) -> None:
        submission.sent[side] = [case for case in cases if (side, case.digest) not in submission.memo]
        self.pool[side].submit(make_jobs(submission.sent[side], self.op, side))

    def collect(self, submission: Submission) -> Submission:
        for side, cases in submission.sent.items():
            for case, outcome in zip(cases, self.pool[side].collect(), strict=True):
                submission.memo[side, case.digest] = outcome, None
        return submission

    def judge(self, submission: Submission, thorough: bool = False) -> list[Result]:
        """For a separable operator this needs no runner, so they can be at work on the next cases meanwhile."""
        with quiet:
            judges = _Judges(self.op, submission.cases, thorough)
            cleared: set[tuple[Target, int]] = set()
            if self.separable:
                cleared = self._fast_path(submission, judges)
            return [self._judge(number, submission, judges, cleared) for number in range(len(submission.cases))]

    def _fast_path(self, submission: Submission, judges: _Judges) -> set[tuple[Target, int]]:
        """The sides and numbers of the cases whose outputs are plainly right. If all is, the memo says so too."""
        cleared: set[tuple[Target, int]] = set()
        for _, group in itertools.groupby(range(len(submission.cases)), lambda number: submission.cases[number].layout):
            numbers = list(group)
            cases = [submission.cases[number] for number in numbers]
            if not fast_path.applies(self.op, cases):
                continue
            outcomes = _not_yet_judged(submission, cases)
            if not outcomes:
                continue
            own = _Judges(self.op, cases, judges.thorough)
            for side, passed in fast_path.plainly_right(own, cases, outcomes).items():
                for number in itertools.compress(numbers, passed.outputs):
                    cleared.add((side, number))
                for case, outcome in itertools.compress(zip(cases, outcomes[side], strict=True), passed.whole):
                    submission.memo[side, case.digest] = outcome, []
            for place, judge in own.items():
                judges[numbers[place]] = judge
        return cleared

    def _judge(self, number: int, submission: Submission, judges: _Judges, cleared: set[tuple[Target, int]]) -> Result:
        case, memo = submission.cases[number], submission.memo
        result, is_settled = Result(case, is_independent=submission.is_independent), self.separable
        for side in submission.sent:
            if submission.is_independent and (side, case.digest) not in memo:
                continue
            outcome, faults = memo.get((side, case.digest), _NOT_RUN)
            result.outcomes[side] = outcome
            is_settled = is_settled and faults == [] and outcome.outputs is not None
        if is_settled:
            return result
        judge = judges[number] if self.op.reference else None
        first = next(iter(result.outcomes.values()))
        try:
            for side in result.outcomes:
                result.faults += self._faults_of(side, case, memo, judge, (side, number) in cleared)
            if judge and first.outputs is None and not case.outside:
                _ = judge.reference.outputs  # A case that the reference refuses too is not held against the source.
        except NoReferenceError as error:
            return self._void(result, error)
        if isinstance(self.op.reference, Definition):
            return result
        if submission.is_independent:
            return _without_refusals(result)
        if case.outside or submission.alone:
            return result
        if first.outputs is None and not first.death:
            deaths = [fault for fault in result.faults if fault.verdict in DEATHS]
            return replace(result, faults=deaths, rejection=" ".join(first.error.split()))
        if not self.separable and result.compared:
            result.faults = Between(self.op, self.pair, self.pool, case, result.outcomes).faults(
                result.faults, judge, self.rule
            )
        return result

    def _faults_of(self, side: Target, case: Case, memo: Memo, judge: Judge | None, is_cleared: bool) -> list[Fault]:
        if (side, case.digest) not in memo:
            return [Fault("unsupported", side, detail="outside what its binding declares")]
        outcome, faults = memo[side, case.digest]
        if faults is not None:
            return faults
        if judge:
            faults = sample_faults(self.op, case, side, outcome)
            if faults is None:
                faults = judge.faults(side, outcome, is_cleared)
        else:
            faults = self._unreferenced(case, side, outcome)
        memo[side, case.digest] = outcome, faults
        return faults

    def _void(self, result: Result, error: NoReferenceError) -> Result:
        """The reference is what says whether an operator has a meaning for empty or 0-d tensors.

        And on extreme values its own iteration may fail, which leaves no right answer to hold a side to.
        """
        case = result.case
        if isinstance(self.op.reference, Definition):
            return replace(result, faults=[], void=str(error))
        diverged = "did not converge" in str(error) and inputs.case_classes(case) != {ORDINARY}
        if not diverged and all(tensor.data.size and tensor.ndim for tensor in case.tensors.values()):
            shown = str(codec.encode_args(case.args))[:_MAX_SHOWN]
            raise self.op.error(f"the reference {error}, for {shown}", "reference") from None
        return replace(result, faults=[], void=str(error))

    def _unreferenced(self, case: Case, side: Target, outcome: Outcome) -> list[Fault]:
        fault = run_fault(self.op, case, side, outcome)
        if fault and (outcome.death or not case.outside):
            return [fault]
        return list(mutation_faults(case, side, outcome))


def _without_refusals(result: Result) -> Result:
    """With no source to say that a call is valid, a side's exception says only that it does not take it."""
    refusing = [side for side, outcome in result.outcomes.items() if outcome.outputs is None and not outcome.death]
    faults = []
    for fault in result.faults:
        if fault.side in refusing:
            fault = replace(fault, verdict="unsupported")
        faults.append(fault)
    outcomes = {side: outcome for side, outcome in result.outcomes.items() if side not in refusing}
    return replace(result, faults=faults, outcomes=outcomes)


def _not_yet_judged(submission: Submission, cases: Sequence[Case]) -> dict[Target, list[Outcome]]:
    """The outcomes of each side that has outputs for all of the cases, and a verdict on none."""
    found = {}
    for side in submission.sent:
        outcomes = []
        for case in cases:
            outcome, faults = submission.memo.get((side, case.digest), _NOT_RUN)
            if outcome.outputs and faults is None and not case.outside:
                outcomes.append(outcome)
        if len(outcomes) == len(cases):
            found[side] = outcomes
    return found
