"""A user's model under an exporter of its own framework. It is exported as it is, and not as a trace."""

from __future__ import annotations

import math
from collections.abc import Iterator

from pytest_craft.engine.modules.examiner import ModuleExaminer
from pytest_craft.engine.modules.model import ExportedModel, ModuleResult
from pytest_craft.engine.search import Batch, Search, Source
from pytest_craft.runner.target import Pair
from pytest_craft.tracing.tracer import MIN_MEMORY, MIN_SECONDS, build_request, is_file


def is_exported_whole(model: str, pair: Pair) -> bool:
    """A saved trace, or a model of another framework, reaches an exporter as a program of catalogue operators."""
    return pair.exports and pair.source.framework == pair.target.framework and not is_file(model)


class ExportSource(Source[ModuleResult]):
    examiner: ModuleExaminer

    def __init__(self, search: Search, spec: str) -> None:
        self.search, self.models = search, []
        for side in dict.fromkeys(search.pair.sides):
            if side.mode.exports:
                self.models.append(ExportedModel(search.engine, side, spec, build_request(side, spec)))
        self.examiner = ModuleExaminer(search, self.models)
        search.deadline = math.inf  # A budget cannot cut one model short.

    def batches(self) -> Iterator[Batch]:
        for model in self.models:
            self.search.resources.enter_context(model.runner.patient(MIN_SECONDS, MIN_MEMORY))
            self.search.resources.callback(model.runner.replace)  # The model's code changes it for good.
            model.load()
        yield Batch(())

    def report(self) -> None:
        result = self.search.result
        result.lines = ["", f"{result.id}:", *(f"  {line}" for line in self.examiner.lines)]
        for whole in self.examiner.wholes:
            if whole.fault and result.outcome == "passed":
                result.outcome, result.message = "skipped", f"{whole.side.name} was not judged: {whole.fault.detail}"
