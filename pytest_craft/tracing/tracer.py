"""Traces a user's model in a runner of its framework."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pytest_craft.catalog.defaults import completed_case
from pytest_craft.catalog.inline import at_defaults, imports_of
from pytest_craft.catalog.schema import BATCH, Operator, Param
from pytest_craft.errors import RunnerError, UsageError
from pytest_craft.frameworks import frameworks, traceable
from pytest_craft.program import codec, dtypes
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.client import Runner
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Target
from pytest_craft.tracing.sizing import Sizing, sizing_from
from pytest_craft.tracing.trace import (
    KEPT_ELEMENTS,
    SUFFIX,
    Bridge,
    Read,
    Trace,
    bridge_from,
    placeholder,
    record_from,
)

#: A model of a hundred layers makes a few thousand calls. Far more means an unrolled loop, which no one can review.
MAX_CALLS = 20_000
#: Weights and intermediate tensors together. Checking a model holds several copies of them.
MAX_BYTES = 4 << 30
#: Building a model may include downloading it.
MIN_SECONDS = 1800.0
#: The model, the program's copy of it, and the framework.
MIN_MEMORY = 3 * MAX_BYTES
_ENTRY = "pytest_craft.tracing.capture.entry"
_FOLLOW = "pytest_craft.tracing.capture.sizes:follow"
_FETCH_BYTES = 64 << 20


class EmptyTraceError(UsageError):
    def __init__(self, cause: str, bridged: Sequence[Bridge]) -> None:
        super().__init__(cause)
        self.bridged = bridged


def trace_model(
    pool: Pool,
    target: Target,
    spec: str,
    operators: Mapping[str, Operator],
    *,
    arguments: Sequence[Any] = (),
    data: bool = True,
    name: str = "",
) -> Trace:
    """Trace `module:function` or `file.py:function`, or load a trace file. Raises a CraftError that names the cause.

    The function is called with `arguments`, which are plain data. Without `data`, only small tensors keep their values.
    """
    if is_file(spec):
        return _loaded(spec, operators, data)
    with _traced(pool, target, spec, operators, arguments, data, name) as (trace, _):
        return trace


def trace_for_any_size(
    pool: Pool, target: Target, spec: str, operators: Mapping[str, Operator], arguments: Sequence[Any] = ()
) -> tuple[Trace, Sizing]:
    """The trace, and how its program follows the sizes of the inputs."""
    if is_file(spec):
        return _loaded(spec, operators, True), Sizing(fixed={"": "a trace file holds one size of each input"})
    with _traced(pool, target, spec, operators, arguments, True, "") as (trace, runner):
        if any(each.varies for each in trace.bridged) or any(each.seen is None for each in trace.reads):
            return trace, Sizing(fixed={"": "a bridged call, a shape or a large read depends on the inputs' values"})
        try:
            answer = runner.request(_FOLLOW)
            if not answer["sizes"]:
                return trace, Sizing(fixed=answer["fixed"])
            waiting = answer["trace"]["waiting"]
            weights = {name: trace.case.tensors[name] for name in trace.weights if name in waiting}
            tensors = weights | _fetch(runner, {name: waiting[name] for name in waiting.keys() - weights.keys()})
        except RunnerError as error:
            return trace, Sizing(fixed={"": f"at other sizes, {error}"})
    general = replace(_assemble(answer["trace"], tensors, trace.name, trace.framework), facts=trace.facts)
    return trace, sizing_from(answer, general)


@contextlib.contextmanager
def _traced(
    pool: Pool,
    target: Target,
    spec: str,
    operators: Mapping[str, Operator],
    arguments: Sequence[Any],
    data: bool,
    name: str,
) -> Iterator[tuple[Trace, Runner]]:
    """While it lasts, the runner still has the model."""
    request = build_request(target, spec, arguments)
    runner = pool[target.eager]
    if not isinstance(runner, Runner) or not target.spec.tracer:
        raise UsageError(f"models can be traced in {', '.join(traceable())}, and not in {target.name}")
    request |= {
        "tracer": target.spec.tracer,
        "roots": [each.root for each in frameworks().values()],
        "catalogue": catalogue_for_runner(operators, target),
        "max_calls": MAX_CALLS,
        "max_bytes": MAX_BYTES,
        "kept": None if data else KEPT_ELEMENTS,
    }
    version = runner.facts["version"]
    with _patient(runner):
        try:
            answer = runner.request(f"{_ENTRY}:trace", request)
        except RunnerError as error:
            raise RunnerError(f"the model {spec} could not be traced in {error}") from None
        if "failed" in answer:
            raise UsageError(f"the model {spec} {answer['failed']}")
        tensors = _fetch(runner, answer["waiting"])
        trace = _assemble(answer, tensors, name or request["function"], target.framework)
        if not trace.nodes:
            calls = "; ".join(dict.fromkeys(f"{each.api} ({each.reason})" for each in trace.bridged[:5]))
            cause = f"the model {spec} has no call that is in the catalogue: {calls or 'it makes none'}"
            raise EmptyTraceError(cause, trace.bridged)
        yield replace(trace, has_data=data, facts={"version": version, **answer["facts"]}), runner


def build_request(target: Target, spec: str, arguments: Sequence[Any] = ()) -> dict[str, Any]:
    """What a runner needs to build `module:function` or `file.py:function`."""
    module, _, function = spec.rpartition(":")
    if not module or not function.isidentifier():
        raise UsageError(f'"{spec}" names no model. Write module:function, file.py:function or a {SUFFIX} file')
    if module.endswith(".py") and not Path(module).is_file():
        raise UsageError(f"the model {spec} does not exist: there is no file {module}")
    return {
        "module": module,
        "function": function,
        "arguments": list(arguments),
        "folder": str(Path.cwd()),
        "paths": sys.path if target.python == sys.executable else [],
        "framework": target.framework,
        "packages": _packages(),
    }


def is_file(spec: str) -> bool:
    """Whether a model is named by its trace file."""
    return spec.endswith(SUFFIX) or (not spec.endswith(".py") and Path(spec).is_file())


def _loaded(spec: str, operators: Mapping[str, Operator], data: bool) -> Trace:
    trace = Trace.load(Path(spec))
    if data and not trace.has_data:
        raise UsageError(f"{spec} was saved without its weights and inputs. Trace the model again without --no-data")
    trace = replace(trace, case=completed_case(trace.case, operators))
    for node in trace.nodes:
        op = operators.get(node.operator)
        if op is None or op.params.keys() != {*node.inputs, *node.options}:
            raise UsageError(f'{spec} was traced with another mapping of "{node.operator}". Trace the model again')
    return trace if data else trace.without_data()


@contextlib.contextmanager
def _patient(runner: Runner) -> Iterator[None]:
    """A fresh runner with room for a model. The model's code changes it for good, so it is replaced afterwards."""
    runner.replace()
    try:
        with runner.patient(MIN_SECONDS, MIN_MEMORY):
            yield
    finally:
        runner.replace()


def _packages() -> dict[str, str]:
    """The framework of each package that a model's class can come from."""
    owners = {}
    for name, framework in frameworks().items():
        for package in framework.packages:
            owners[package] = name
    return owners


def catalogue_for_runner(operators: Mapping[str, Operator], target: Target) -> dict[str, Any]:
    """What the runner needs of the operators, as plain data."""
    entries = {}
    for op in operators.values():
        if target.framework in op.bindings and not op.form_of and not op.distribution:
            entries[op.name] = {
                "call": op.bindings[target.framework].call.text,
                "defaults": op.omitted(),
                "call_at_defaults": at_defaults(op, target.framework) if op.omitted() else "",
                "imports": imports_of([op], target.framework),
                "params": {name: _param(name, param) for name, param in op.params.items()},
            }
    return entries


def _param(name: str, param: Param) -> dict[str, Any]:
    low, high = param.rank or (0, codec.MAX_RANK)
    if isinstance(param.shape, tuple):
        low = len(param.sizes)
        high = codec.MAX_RANK if BATCH in param.shape else low
    lengths = {each.text for each in param.length or ()}
    return {
        "name": name,
        "kind": param.kind,
        "optional": param.optional,
        "choice": param.choice,
        "dtypes": param.tensor,
        "like": param.dtype,
        "index": param.index is not None,
        "ranks": (low, high if low == high else codec.MAX_RANK),
        "length": int(min(lengths)) if len(lengths) == 1 and min(lengths).isdigit() else None,
    }


def _fetch(runner: Runner, sizes: Mapping[str, int]) -> dict[str, Tensor]:
    parts: list[list[str]] = []
    room = 0
    for name, size in sizes.items():
        if not parts or size > room:
            parts.append([])
            room = _FETCH_BYTES
        parts[-1].append(name)
        room -= size
    tensors: dict[str, Tensor] = {}
    for part in parts:
        tensors.update(zip(part, runner.request(f"{_ENTRY}:fetch", part), strict=True))
    return tensors


def _tensors(layouts: Mapping[str, Any], data: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """A tensor for each dtype and shape, with its values if they were fetched."""
    tensors = {}
    for name, (dtype, shape) in layouts.items():
        tensors[name] = data.get(name) or placeholder(dtype, tuple(shape))
    return tensors


def _assemble(answer: Mapping[str, Any], data: Mapping[str, Tensor], name: str, framework: str) -> Trace:
    tensors = _tensors(answer["tensors"], data)
    nodes = []
    used: set[str] = set()
    for form in answer["nodes"]:
        nodes.append(Node(form["operator"], form["inputs"], form["options"], form["output"], form["scope"]))
        used.update(form["inputs"].values())
    paths = {}
    variables = list(answer["inputs"])
    for key, (path, is_trained) in answer["weights"].items():
        paths[key] = path
        if is_trained:
            variables.append(key)
    wrt = tuple(key for key in variables if key in used and dtypes.kind(tensors[key].dtype) == "float")
    return Trace(
        name=name,
        framework=framework,
        case=Case(Program(tuple(nodes)), tensors, wrt),
        records=tuple(map(record_from, answer["nodes"])),
        inputs=tuple(answer["inputs"]),
        weights=paths,
        outputs=_tensors(answer["outputs"], data),
        returns=answer["returns"],
        bridged=tuple(map(bridge_from, answer["bridged"])),
        calls=answer["calls"],
        reads=tuple(Read(**each) for each in answer["reads"]),
    )
