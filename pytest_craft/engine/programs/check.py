"""Running programs on a pair, and finding the nodes that are wrong on their own inputs."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.options import Options
from pytest_craft.engine.programs import evaluate, forward, fused
from pytest_craft.engine.programs.backward import Backward
from pytest_craft.engine.programs.checked import Checked
from pytest_craft.engine.programs.execute import Run, program_job
from pytest_craft.engine.suspect import Suspect
from pytest_craft.engine.trial import Trial
from pytest_craft.engine.whole.judge import WholeJudge
from pytest_craft.errors import UsageError, hint
from pytest_craft.oracle.fixed import meets_rule
from pytest_craft.oracle.reference import NoReferenceError, quiet
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program.case import Case, Node
from pytest_craft.runner.job import Job
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Pair, Target


class Checker:
    def __init__(self, pool: Pool, operators: Mapping[str, Operator], pair: Pair, options: Options) -> None:
        self.pool, self.operators, self.pair, self.rule = pool, operators, pair, options.rule
        self.strict = options.fails("imprecise")
        self.backward = Backward(pool, operators, pair)
        self._stage = ""

    def at_stage(self, case: Case, side: Target, stage: str) -> list[Fault]:
        """A side's faults when its graphs are run in another way, or its compiler stops early."""
        staged = copy.copy(self)
        staged._stage = stage
        (checked,) = staged.check([case])
        faults = [each.fault for each in checked.faults if each.fault.side == side]
        if not checked.compared:
            faults.append(Fault("unsupported", side))
        return faults

    def _job(self, case: Case, side: Target, exposed: bool) -> Job:
        job = program_job(case, self.operators, side, exposed)
        if side.mode.exports or side.mode.stages:
            return job._replace(stage=self._stage)
        return job

    def check(self, cases: Sequence[Case], every_gradient: bool = False) -> list[Checked]:
        """With `every_gradient`, each node's gradient is compared even if the whole program's agree."""
        batch = list(map(self._start, cases))
        runnable = [checked for checked in batch if not checked.listed]
        sides = dict.fromkeys(self.pair.sides)
        for side in sides:
            exposed = self._exposes(side)
            self.pool[side].submit([self._job(each.case, side, exposed) for each in runnable])
        for side in sides:
            for checked, outcome in zip(runnable, self.pool[side].collect(), strict=True):
                checked.runs[side] = Run.of(checked.case, side, outcome, self._exposes(side))
        with quiet:
            for checked in runnable:
                self._judge(checked, every_gradient)
        return batch

    def run(self, case: Case, side: Target, exposed: bool = False) -> Run:
        (outcome,) = self.pool[side].run([self._job(case, side, exposed)])
        return Run.of(case, side, outcome, exposed)

    def _exposes(self, side: Target) -> bool:
        """Between two compilers, one has to show its values."""
        return side == self.pair.source and side.compiles and self.pair.target.compiles

    def _start(self, case: Case) -> Checked:
        if self.pair.exports:
            case = case.without_gradients()
        checked = Checked(case)
        for node in case.program.nodes:
            if node.operator not in self.operators:
                advice = hint(node.operator, self.operators)
                raise UsageError(f'the program calls "{node.operator}", which is not in the mappings.{advice}')
            for side in self.pair.sides:
                if not self.operators[node.operator].has_binding(side):
                    checked.listed.append(Suspect(Fault("unsupported", side, detail="it has no binding"), node))
                    if side == self.pair.source:
                        checked.rejection = f"{node.operator} has no {side.framework} binding"
        return checked

    def _judge(self, checked: Checked, every_gradient: bool) -> None:
        case, runs = checked.case, list(checked.runs.values())
        if case.program.calling:
            WholeJudge(checked, self.operators, self.run).judge()
            return
        source = runs[0]
        if not source.finished and not source.outcome.death and not source.outcome.problem:
            checked.rejection = " ".join(source.outcome.error.split())
            if source.stopped_at is not None:
                checked.rejection = f"{case.program.nodes[source.stopped_at].operator}: {checked.rejection}"
            return
        plain = [run for run in runs if not run.side.compiles or self._exposes(run.side)]
        forward.judge_nodes(checked, plain, self.operators, self.strict)
        for run in runs:
            if run.outcome.died_backward:
                continue
            if not run.finished:
                try:
                    forward.judge_stop(checked, run, self.operators)
                except NoReferenceError as error:
                    checked.rejection = f"the reference does not take it: {error}"
            elif run not in plain and self._needs_a_look(checked, run, plain[0]):
                self._look_inside(checked, run)
        for node in case.program.nodes:
            self._between(checked, node)
        order = {node.output: number for number, node in enumerate(case.program.nodes)}
        checked.faults.sort(key=lambda each: order[each.node.output])
        ran = all(run.finished or run.outcome.died_backward for run in runs)
        if case.wrt and ran and not self._exposes(self.pair.source):
            self.backward.judge(checked, every_gradient)

    def _needs_a_look(self, checked: Checked, run: Run, plain: Run) -> bool:
        if checked.faults:
            return True
        if fused.is_close(run, plain):
            return False
        is_right = plain.finished and all(each.fault.verdict == "imprecise" for each in checked.listed)
        return not (is_right and fused.is_as_accurate(checked.case, self.operators, run, plain))

    def _look_inside(self, checked: Checked, run: Run) -> None:
        """Compile again with every node's outputs asked for. If all are right then, only fusion can be at fault."""
        case, exposed = checked.case, self.run(checked.case, run.side, exposed=True)
        before = len(checked.faults), len(checked.listed)
        forward.judge_nodes(checked, [exposed], self.operators, self.strict)
        found, listed = checked.faults[before[0] :], checked.listed[before[1] :]
        sure = [each for each in found if not fused.reads_computed_half(case, each)]
        checked.faults[before[0] :] = sure
        if exposed.finished and not sure and all(each.fault.verdict == "imprecise" for each in listed):
            checked.faults += fused.fused_faults(case, self.operators, run, exposed, is_right=not found)
        run.outputs, run.values = exposed.outputs | run.outputs, exposed.values | run.values

    def _between(self, checked: Checked, node: Node) -> None:
        """With no reference, or under a fixed rule, a node is run again with the same inputs on both sides."""
        op = self.operators[node.operator]
        if op.reference and self.rule is None:
            return
        pairs = checked.both(node)
        if not pairs:
            return
        if op.reference and self.rule and all(meets_rule(self.rule, source, target) for source, target in pairs):
            return
        try:
            call = evaluate.call_of(
                node, forward.values_before(checked, checked.runs[self.pair.source], self.operators, node)
            )
        except NoReferenceError:
            return
        for result in Trial(op, self.pair, self.pool, self.rule).run([call]):
            new = [each for each in result.faults if not op.reference or each.verdict == "disagree"]
            forward.record(checked, op, node, call, new, self.strict)
