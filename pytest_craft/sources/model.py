"""The item of a user's model: exported or compiled as it is, or else traced."""

from __future__ import annotations

from functools import partial

from pytest_craft.engine.options import Options
from pytest_craft.engine.search import Search
from pytest_craft.engine.task import NotForThisPairError, Task
from pytest_craft.errors import UsageError
from pytest_craft.sources.model_compile import CompileSource, is_compiled_whole
from pytest_craft.sources.model_export import ExportSource, is_exported_whole
from pytest_craft.sources.model_names import model_names
from pytest_craft.sources.model_trace import ModelSource
from pytest_craft.tracing.trace import Trace
from pytest_craft.tracing.tracer import is_file, trace_model


def tasks(options: Options, workers: int) -> list[Task]:
    found = []
    for name, model in model_names(options.model).items():
        found.append(Task("model", name, partial(_source, model)))
    return found


def _source(model: str, search: Search) -> ModelSource | ExportSource | CompileSource:
    if is_exported_whole(model, search.pair):
        return ExportSource(search, model)
    if is_compiled_whole(model, search.pair):
        return CompileSource(search, model, partial(_traced, model, search))
    if not search.pair.source.spec.tracer and not _is_chosen(model, search.options):
        raise NotForThisPairError(f"models are not traced in {search.pair.source.framework}")
    return ModelSource(search, _traced(model, search))


def _is_chosen(model: str, options: Options) -> bool:
    """Among all directions, only those from the model's own framework are its porter's."""
    return bool(is_file(model) or (options.pair and "all" not in options.pair) or options.ids)


def _traced(model: str, search: Search) -> Trace:
    source, is_chosen = search.pair.source, _is_chosen(model, search.options)
    traces: dict[str, Trace] = search.engine.memory.setdefault(Trace, {})
    try:
        if model not in traces:
            traces.clear()  # A trace holds its model's weights.
            with search.engine.clock.phase("trace"):
                traces[model] = trace_model(search.engine.pool, source, model, search.context.operators)
    except UsageError as error:
        if is_chosen or "is a model of" not in str(error):
            raise
    if model not in traces or not (is_chosen or traces[model].framework == source.framework):
        raise NotForThisPairError(f"the model is not written in {source.framework}")
    return traces[model]
