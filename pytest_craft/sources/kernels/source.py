"""A kernel's item: the search of an operator, with the further cases and the fewer findings that suit one kernel."""

from __future__ import annotations

import itertools
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import replace

from pytest_craft.engine.calls.causes import CallCauses, History, Sightings
from pytest_craft.engine.options import Options
from pytest_craft.engine.search import Batch, Search
from pytest_craft.oracle.reference import NoReferenceError
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program import codec, dtypes
from pytest_craft.program.case import Case
from pytest_craft.sources.kernels.definition import KernelDefinition
from pytest_craft.sources.kernels.edges import KernelEdges
from pytest_craft.sources.kernels.operator import KernelOperator
from pytest_craft.sources.kernels.reach import Reach
from pytest_craft.sources.kernels.study import Study
from pytest_craft.sources.kernels.summary import cases_in_words, first_of_each_kind, limits_in_words
from pytest_craft.sources.operators import OperatorSource, fail_if_unconfirmed
from pytest_craft.sources.plan import Plan
from pytest_craft.sources.sizes import MEDIUM
from pytest_craft.strategies.edges import edge_cases
from pytest_craft.strategies.layout import simplest
from pytest_craft.strategies.sampler import Sampler
from pytest_craft.strategies.values import make_case

#: Where even the smallest case has more elements than this, fewer cases run in proportion, down to one in _MAX_STEP.
_SMALL, _MAX_STEP = 4096, 16
#: The gradients of a larger example are not judged.
_MAX_DIFFERENTIATED = codec.MAX_ELEMENTS // 16
#: The longest axis that a case of the edge classes of all operators may keep. Longer ones are the kernel's own.
_MAX_EDGE_GROWTH = 128


class KernelPlan(Plan):
    op: KernelOperator
    large_layouts = 10

    def __init__(self, op: KernelOperator, options: Options, study: Study) -> None:
        super().__init__(op, options)
        assert isinstance(op.reference, KernelDefinition)
        self.study = study
        self.reach = Reach(op, options.effort, [study.kernel, *[study.definition] * (not op.reference.is_traced)])
        sampler = Sampler(op, op.dtypes[0], "least")
        layout = sampler.layout(choose=simplest, sizes=(1, 1))
        self.smallest = sampler.case(layout) if layout else self.examples()[0]

    def examples(self) -> list[Case]:
        cases = [make_case(self.op, row, gradients=True) for row in self.study.examples.rows]
        return [case if case.size <= _MAX_DIFFERENTIATED else case.without_gradients() for case in cases]

    def edges(self, dtype: str) -> list[Case]:
        longest = _MAX_EDGE_GROWTH + _longest_axis(self.smallest)
        cases = [case for case in edge_cases(self.op, dtype) if _longest_axis(case) <= longest]
        for salt in self._salts(1):
            cases += KernelEdges(self.op, self.reach, dtype, salt).small()
        return cases

    def eager_edges(self, dtype: str) -> list[Case]:
        return self.edges(dtype)

    def sizes(self, dtype: str) -> list[Case]:
        found: list[Case] = []
        for salt in self._salts(1):
            found += KernelEdges(self.op, self.reach, dtype, salt).large()
        return found

    def outside(self, dtype: str) -> list[Case]:
        return []

    def _is_of_use(self, case: Case) -> bool:
        return case.usage.derivative in ("", *self.op.derivatives)


def _longest_axis(case: Case) -> int:
    return max(itertools.chain([0], *(each.shape for each in case.tensors.values())))


class KernelCauses(CallCauses):
    """A fault of a kernel shows in most kinds of case. Each check gets the plainest, and the rest count with it."""

    def _explain(self, sightings: Sightings, history: History) -> Fault | None:
        fault = sightings.evidence[0].fault
        for cause in self.confirmed.values():
            if cause.evidence[0].fault.is_same_check(fault):
                cause.include(sightings)
                return None
        return super()._explain(sightings, history)


class KernelSource(OperatorSource):
    op: KernelOperator
    plan: KernelPlan

    def __init__(self, search: Search, study: Study) -> None:
        op = study.operator()
        search.tally.operators = {op.name: op}
        super().__init__(search, KernelPlan(op, search.options, study))
        assert isinstance(op.reference, KernelDefinition)
        self.study, self.definition = study, op.reference
        self.examiner.causes = KernelCauses(self.examiner.matcher, self.examiner.trial, self.plan.answers)
        self.step = min(1 + self.plan.smallest.size // _SMALL, _MAX_STEP)

    def batches(self) -> Iterator[Batch]:
        for batch in super().batches():
            cases = batch.cases
            if batch.phase != "examples":
                cases = self._valid(cases)
            yield replace(batch, cases=cases, memo=None)
            if batch.phase == "examples" and self.study.subject.first.error and self.examiner.causes.suspects:
                return

    def _probe_dtypes(self) -> Generator[Batch, None, list[str]]:
        """The study has done that."""
        yield from ()
        return list(self.op.dtypes)

    def _may_have_kernels(self, dtype: str) -> bool:
        return True

    def _valid(self, cases: Iterable[Case]) -> list[Case]:
        """As the kernel requires them, and without those that the definition rejects."""
        valid, result = [], self.search.result
        for case in filter(self._is_allowed, map(self._laid_out, cases)):
            try:
                self.definition.program(case)
                self.op.runs.result_dtypes(case)
            except NoReferenceError as error:
                result.cases += 1
                self.search.tally.notes.add("invalid", result.source, str(error), self.op.dtype_of(case.args))
            else:
                valid.append(case)
        return valid

    def _laid_out(self, case: Case) -> Case:
        """In the views that the kernel requires. If it may convert float64, with values that survive that."""
        changes = {}
        for name, tensor in case.tensors.items():
            if name in self.op.views:
                changes[name] = tensor = replace(tensor, view=self.op.views[name])
            if tensor.dtype == "float64" and self.definition.finest == "float32":
                changes[name] = dtypes.make(dtypes.make(tensor.data, "float32").data, "float64", tensor.view)
        return case.with_args(changes) if changes else case

    def _is_allowed(self, case: Case) -> bool:
        """Nothing can be written to a tensor whose elements share their memory."""
        written: Sequence[str] = self.bindings[0].overwrites
        if any(tensor.view == "expanded" and name in written for name, tensor in case.tensors.items()):
            return False
        return not (self.op.overwrites_cotangent and case.usage.cotangent == "expanded")

    def report(self) -> None:
        result = self.search.result
        remarks = [limits_in_words(self.op, self.study.contents), *self.study.remarks]
        for letters, length in self.plan.reach.cut.items():
            remarks.append(f"its calls take too long for {letters} to grow past {max(length, MEDIUM):,}")
        for note in result.notes:
            if note.verdict in ("unsupported", "unconfirmed", "invalid"):
                remarks.append(note.detail)
        remarks, cases = first_of_each_kind(remarks), cases_in_words(self.op, self.definition.finest)
        result.details["kernel"] = {"cases": cases, "remarks": remarks}
        result.lines += [f"{result.id}: {cases}", *map("  {}".format, remarks)]
        fail_if_unconfirmed(result)
