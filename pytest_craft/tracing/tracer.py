"""Traces a user's model in a runner of its framework."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pytest_craft.catalog.schema import BATCH, Operator, Param
from pytest_craft.errors import RunnerError, UsageError
from pytest_craft.program import codec, dtypes
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.client import Runner
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Target
from pytest_craft.tracing.trace import (
    KEPT_ELEMENTS,
    SUFFIX,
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
FRAMEWORKS = ("pt", "tf", "pd", "ms")
_ENTRY = "pytest_craft.tracing.capture.entry"
_FETCH_BYTES = 64 << 20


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
    module, _, function = spec.rpartition(":")
    if not module or not function.isidentifier():
        raise UsageError(f'"{spec}" names no model. Write module:function, file.py:function or a {SUFFIX} file')
    if module.endswith(".py") and not Path(module).is_file():
        raise UsageError(f"the model {spec} does not exist: there is no file {module}")
    runner = pool[target.eager]
    if not isinstance(runner, Runner) or target.framework not in FRAMEWORKS:
        raise UsageError(f"models can be traced in {', '.join(FRAMEWORKS)}, and not in {target.name}")
    request = {"module": module, "function": function, "arguments": list(arguments), "framework": target.framework}
    request |= {"folder": str(Path.cwd()), "paths": sys.path if target.python == sys.executable else []}
    limits = {"max_calls": MAX_CALLS, "max_bytes": MAX_BYTES, "kept": None if data else KEPT_ELEMENTS}
    version = runner.facts["version"]
    with _patient(runner):
        try:
            answer = runner.request(f"{_ENTRY}:trace", request | limits | {"catalogue": _catalogue(operators, target)})
        except RunnerError as error:
            raise RunnerError(f"the model {spec} could not be traced in {error}") from None
        if "failed" in answer:
            raise UsageError(f"the model {spec} {answer['failed']}")
        tensors = _fetch(runner, answer["waiting"])
    trace = _assemble(answer, tensors, name or function, target.framework)
    if not trace.nodes:
        calls = "; ".join(dict.fromkeys(f"{each.api} ({each.reason})" for each in trace.bridged[:5])) or "it makes none"
        raise UsageError(f"the model {spec} has no call that is in the catalogue: {calls}")
    return replace(trace, has_data=data, facts={"version": version, **answer["facts"]})


def is_file(spec: str) -> bool:
    """Whether a model is named by its trace file."""
    return spec.endswith(SUFFIX) or (not spec.endswith(".py") and Path(spec).is_file())


def _loaded(spec: str, operators: Mapping[str, Operator], data: bool) -> Trace:
    trace = Trace.load(Path(spec))
    if data and not trace.has_data:
        raise UsageError(f"{spec} was saved without its weights and inputs. Trace the model again without --no-data")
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


def _catalogue(operators: Mapping[str, Operator], target: Target) -> dict[str, Any]:
    """What the runner needs of the operators, as plain data."""
    return {
        op.name: {
            "call": binding.call.text,
            "imports": [module for module in op.imports if module.partition(".")[0] in binding.call.names],
            "params": {name: _param(name, param) for name, param in op.params.items()},
        }
        for op in operators.values()
        if (binding := op.bindings.get(target.framework)) and not op.form_of and not op.distribution
    }


def _param(name: str, param: Param) -> dict[str, Any]:
    low, high = param.rank or (0, codec.MAX_RANK)
    if isinstance(param.shape, tuple):
        low, high = len(param.sizes), codec.MAX_RANK if BATCH in param.shape else len(param.sizes)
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
    return {name: t for part in parts for name, t in zip(part, runner.request(f"{_ENTRY}:fetch", part), strict=True)}


def _assemble(answer: Mapping[str, Any], data: Mapping[str, Tensor], name: str, framework: str) -> Trace:
    tensors, outputs = (
        {key: data.get(key) or placeholder(dtype, tuple(shape)) for key, (dtype, shape) in answer[group].items()}
        for group in ("tensors", "outputs")
    )
    nodes = tuple(Node(n["operator"], n["inputs"], n["options"], n["output"], n["scope"]) for n in answer["nodes"])
    trained = [key for key, (_, is_trained) in answer["weights"].items() if is_trained]
    read = {value for node in nodes for value in node.inputs.values()}
    wrt = tuple(
        key for key in (*answer["inputs"], *trained) if key in read and dtypes.kind(tensors[key].dtype) == "float"
    )
    return Trace(
        name=name,
        framework=framework,
        case=Case(Program(nodes), tensors, wrt),
        records=tuple(map(record_from, answer["nodes"])),
        inputs=tuple(answer["inputs"]),
        weights={key: path for key, (path, _) in answer["weights"].items()},
        outputs=outputs,
        returns=answer["returns"],
        bridged=tuple(map(bridge_from, answer["bridged"])),
        calls=answer["calls"],
        reads=tuple(Read(**each) for each in answer["reads"]),
    )
