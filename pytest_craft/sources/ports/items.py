"""The items of `--craft-port`."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

from pytest_craft.engine.options import Options
from pytest_craft.engine.search import Batch, Search, Source
from pytest_craft.engine.task import Task
from pytest_craft.errors import UsageError
from pytest_craft.sources.model_names import model_names
from pytest_craft.sources.ports import summary
from pytest_craft.sources.ports.examiner import PortExaminer
from pytest_craft.sources.ports.side import Side, load_afresh
from pytest_craft.tracing.tracer import MIN_MEMORY, MIN_SECONDS


def tasks(options: Options, workers: int) -> list[Task]:
    models, ports = list(options.model), list(options.port)
    if len(models) == 1:
        models *= len(ports)
    if len(models) != len(ports):
        raise UsageError("--craft-port needs its source: give one --craft-model for all the ports, or one for each")
    if not options.ids and (not options.pair or "all" in options.pair):
        raise UsageError("--craft-port needs the frameworks of the source and of the port, as in --craft-pair=pt:pd")
    sources = dict(zip(ports, models, strict=True))
    if len(set(zip(ports, models, strict=True))) > len(sources):
        raise UsageError("one --craft-port is given with two sources. Check those in two runs")
    return [Task("port", name, partial(PortSource, sources[port], port)) for name, port in model_names(ports).items()]


class PortSource(Source[Any]):
    examiner: PortExaminer

    def __init__(self, model: str, port: str, search: Search) -> None:
        pool, pair = search.engine.pool, search.pair
        self.search = search
        self.sides = Side(pool, pair.source, model, "source"), Side(pool, pair.target, port, "port")
        self.examiner = PortExaminer(search, *self.sides)
        search.deadline = math.inf  # A budget cannot cut one model short.

    def batches(self) -> Iterator[Batch]:
        for side in self.sides:
            self.search.resources.enter_context(side.runner.patient(MIN_SECONDS, MIN_MEMORY))
            self.search.resources.callback(side.runner.replace)  # The model's code changes it for good.
        load_afresh(*self.sides)
        yield Batch(())

    def report(self) -> None:
        result, examiner = self.search.result, self.examiner
        checks, trainer = examiner.checks, examiner.trainer
        facts = result.details["port"] = summary.details(checks)
        lines = summary.lines(facts, checks.has_gradients)
        wrong = [
            each.ours.path for each in examiner.mistakes if each not in examiner.acquitted and not each.is_training
        ]
        if wrong:
            lines.append(f"modules that differ on the source's inputs: {summary.listed(wrong)}")
        for mistake in examiner.acquitted:
            lines.append(f"{mistake.ours.place} is ported rightly, and differs because a framework is wrong")
        if trainer:
            result.details["training"] = trainer.details()
            lines.append(f"training: {trainer.agreed} of {trainer.steps} steps agree")
            if wrong or examiner.acquitted:
                lines.pop()
                checks.gaps.append("training was not compared, since the modules do not agree")
        result.lines = ["", f"{result.id}:", *(f"  {line}" for line in (*lines, *checks.gaps[:8]))]
        if checks.gaps and result.outcome in ("passed", "xfailed"):
            result.outcome, result.message = "skipped", checks.gaps[0]
