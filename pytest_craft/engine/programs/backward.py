"""Judging a program's gradients: each node's against the reference, and the whole against the chain rule."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.programs import evaluate
from pytest_craft.engine.programs.checked import Checked, gap
from pytest_craft.engine.programs.execute import Run, program_job
from pytest_craft.engine.programs.forward import record, values_before
from pytest_craft.engine.suspect import Suspect
from pytest_craft.engine.trial import Trial
from pytest_craft.oracle import inputs
from pytest_craft.oracle.arithmetic.run import magnitude
from pytest_craft.oracle.judge import run_fault
from pytest_craft.oracle.reference import NoReferenceError
from pytest_craft.oracle.values import SYMPTOMS, symptoms
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case, Node
from pytest_craft.program.tensor import Tensor, thinned
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Pair, Target
from pytest_craft.strategies.values import differentiable

#: The operator that ends a gradient on purpose.
_STOP = "detach"
#: Added to each gradient on its way, relative to its size, to see how much rounding the whole gradient can gather.
_NOISE, _SPREAD = 1e-4, 4
#: Whole gradients that are this close between the sides need no judge. The limits are a shortcut, not a verdict.
_RTOL, _ATOL = 1e-4, 1e-5
#: A kink that rounding put one side just past is gone when the inputs move by this much.
_JITTER = 1e-3
#: Up to this many elements, a suspect node gets the thorough judge.
_THOROUGH_SIZE = 2000

Gradients = Sequence[Tensor | None]


def _pairs(first: Gradients, second: Gradients) -> Iterator[tuple[Tensor, Tensor]]:
    """No gradient is one of zeros."""
    for a, b in zip(first, second, strict=True):
        if a and b:
            yield a, b
        elif a:
            yield a, Tensor(a.dtype, np.zeros_like(a.data))
        elif b:
            yield Tensor(b.dtype, np.zeros_like(b.data)), b


def largest_gap(first: Outcome, second: Outcome) -> float | None:
    """The largest difference between two sides' gradients, as a share of each one's size; None if either has none."""
    if first.gradients is None or second.gradients is None:
        return None
    floor = _ATOL / _RTOL
    pairs = _pairs(first.gradients, second.gradients)
    return max((gap(a, b) / (floor + float(magnitude(a.data).max(initial=0))) for a, b in pairs), default=0.0)


def _agree(first: Outcome, second: Outcome) -> bool:
    largest = largest_gap(first, second)
    return largest is not None and largest <= _RTOL


class Backward:
    def __init__(self, pool: Pool, operators: Mapping[str, Operator], pair: Pair) -> None:
        self.pool, self.operators, self.pair = pool, operators, pair

    def judge(self, checked: Checked, every_node: bool) -> None:
        """Unless `every_node` is set, a program whose whole gradients agree between the sides needs no more."""
        source, target = checked.runs[self.pair.source].outcome, checked.runs[self.pair.target].outcome
        checked.gradient_gap = largest_gap(source, target)
        agree = _agree(source, target)
        if agree and not every_node:
            return
        eager = checked.runs[self.pair.source]
        if eager.side.compiles:
            eager = checked.runs[self.pair.target]
        try:
            values = values_before(checked, eager, self.operators)
        except NoReferenceError:
            values = {}
        path = list(self._path(checked.case, values))
        if values:
            for node in path:
                self._node(checked, node, values)
        # A node that is wrong, or follows a convention, is reason enough for the whole gradient to differ.
        explained = {e.fault.side for e in (*checked.faults, *checked.listed) if e.fault.verdict != "imprecise"}
        for run in checked.runs.values():
            if not agree and run.side not in explained:
                self._whole(checked, run, path)

    def _path(self, case: Case, values: evaluate.Values) -> Iterator[Node]:
        """The nodes that a gradient passes through."""
        reached = set(case.wrt)
        for node in case.program.nodes:
            first = values.get(node.output) or values.get(f"{node.output}[0]")
            floating = first is None or dtypes.is_inexact(first.dtype)
            if floating and node.operator != _STOP and reached & set(map(evaluate.producer, node.inputs.values())):
                reached.add(node.output)
                yield node

    def _node(self, checked: Checked, node: Node, values: evaluate.Values) -> None:
        """The node alone on both sides, from the same inputs. Only where they differ is the reference asked."""
        op, call = self.operators[node.operator], evaluate.call_of(node, values)
        call = replace(call, wrt=differentiable(op, call.tensors))
        if not call.wrt or op.reference is None:
            return
        trial = Trial(op, self.pair.eager, self.pool)
        if trial.pair.source == trial.pair.target or self._differ_only_in_a_compile_hook():
            return  # A compiler against its own kernels, which the operator's items have judged.
        batch = trial.collect(trial.submit([call]))
        outcomes = [outcome for outcome, _ in batch.memo.values()]
        checked.gradient_nodes += len(outcomes) == 2 and all(each.gradients is not None for each in outcomes)
        if len(outcomes) == 2 and not _agree(*outcomes):
            sides = {side.eager: side for side in self.pair.sides}
            for result in trial.judge(batch, thorough=call.size <= _THOROUGH_SIZE):
                found = [replace(each, side=sides[each.side]) for each in result.faults if each.check == "gradient"]
                record(checked, op, node, call, found, strict=False)

    def _differ_only_in_a_compile_hook(self) -> bool:
        hooks = {key for side in self.pair.sides for key in side.hooks.given}
        return hooks == {"compile"} and self.pair.source.plain == self.pair.target.plain

    def _whole(self, checked: Checked, run: Run, path: Sequence[Node]) -> None:
        case, side = checked.case, run.side
        last = case.program.nodes[-1]
        fault = run_fault(self.operators[last.operator], case, side, run.outcome)
        if fault:
            for node in path:
                op = self.operators[node.operator]
                if not (op.grad and op.binding(side).grad):
                    fault = Fault("unsupported", side, "gradient", detail=f"{op.name} promises no gradient")
            checked.add(Suspect(fault, last))
        elif all(map(_can_be_judged, checked.runs.values())):
            fault = self._against_chain(case, side, run.outcome)
            if fault and self._persists(case, side, seed=0) and self._persists(case, side, seed=1):
                checked.faults.append(Suspect(fault, last))

    def _persists(self, case: Case, side: Target, seed: int) -> bool:
        rng = np.random.default_rng(seed)
        tensors = dict(case.tensors)
        for name in case.wrt:
            tensor = case.tensors[name]
            moved = tensor.data * (1 + _JITTER * rng.uniform(-1, 1, tensor.shape))
            tensors[name] = dtypes.make(moved, tensor.dtype, tensor.view)
        near = replace(case, tensors=tensors)
        (outcome,) = self.pool[side].run([program_job(near, self.operators, side)])
        return self._against_chain(near, side, outcome) is not None

    def _against_chain(self, case: Case, side: Target, outcome: Outcome) -> Fault | None:
        """The side's own kernels, one at a time, meet every kink as it does. So what differs lies between the calls."""
        job, runner = program_job(case, self.operators, side.eager), self.pool[side.eager]
        exact = runner.run([job._replace(chain_noise=0)])[0]
        if exact.gradients is None or outcome.gradients is None or _agree(exact, outcome):
            return None
        noisy = runner.run([job._replace(chain_noise=_NOISE)])[0].gradients or exact.gradients
        for number, name in enumerate(case.wrt):
            zeros = Tensor("float64", np.zeros(thinned(case.tensors[name].data).shape))
            got = (outcome.gradients[number] or zeros).data.astype(float)
            right = (exact.gradients[number] or zeros).data.astype(float)
            near = (noisy[number] or zeros).data.astype(float)
            if got.shape != right.shape or not np.isfinite(right).all() or not np.isfinite(near).all():
                continue
            allowed = _ATOL + _RTOL * np.abs(right).max(initial=0)
            allowed += _SPREAD * np.abs(near - right).max(initial=0)
            positions = np.flatnonzero(~(np.abs(got - right) <= allowed))
            if positions.size:
                symptom = SYMPTOMS[symptoms(got, right)[positions[0]]]
                detail = f"the gradient of {name} is not what the chain rule makes of each call's own gradient"
                arrays = positions, right, got, np.asarray(allowed)
                return Fault("defect", side, "gradient", symptom, inputs.case_classes(case), detail, number, *arrays)
        return None


def _can_be_judged(run: Run) -> bool:
    """Half precision rounds by more than the noise allows for, and complex gradients have no one convention."""
    for tensor in run.values.values():
        if tensor.dtype in dtypes.HALVES or dtypes.kind(tensor.dtype) == "complex":
            return False
    return True
