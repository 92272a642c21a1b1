"""The requests that the pytest process makes to trace a model."""

from __future__ import annotations

import builtins
import contextlib
import gc
import importlib
import importlib.util
import inspect
import json
import keyword
import os
import random
import re
import sys
import traceback
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from pytest_craft.errors import UsageError, hint
from pytest_craft.program.tensor import Tensor, storage
from pytest_craft.tracing.capture.builder import Builder
from pytest_craft.tracing.capture.recorder import Recorder, TooLargeError
from pytest_craft.tracing.capture.source import Source
from pytest_craft.tracing.capture.values import Value, leaves

_FRAMEWORKS = {"torch": "pt", "keras": "tf", "tensorflow": "tf", "paddle": "pd", "mindspore": "ms"}
#: Names that programs and ported scripts have other uses for.
_TAKEN = re.compile(r"[vcb]\d+_*|w(_.*)?|np|tf|torch|paddle|mindspore|tensor|constant|expect")
_MAX_MESSAGE = 600
#: The tensors of the last trace. They are fetched in parts, because a message is held three times while it is sent.
_WAITING: dict[str, Tensor] = {}


def trace(request: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return _trace(request)
    except UsageError as error:
        return {"failed": str(error)}
    except TooLargeError as error:
        return {"failed": f"{error}, which is the limit of a trace. Trace a part of it, or use smaller inputs"}


def fetch(names: Sequence[str]) -> list[Tensor]:
    return [_WAITING.pop(name) for name in names]


def _trace(request: Mapping[str, Any]) -> dict[str, Any]:
    adapter = sys.modules["craft_adapter"]
    source: Source = importlib.import_module(f"{__package__}.{request['framework']}").SOURCE(adapter)
    model, inputs, facts = _build(request, adapter)
    _check_framework(model, request["framework"])
    args, kwargs = _inputs(source, inputs)
    training = bool(facts.get("training"))
    for _, root in () if training else _roots(source, model):
        source.evaluate(root)
    with _model_code("failed on its example inputs"):
        run = source.prepare(model, args, kwargs, training)
    recorder = Recorder(source, Builder(adapter, request["catalogue"]), request["max_calls"], request["max_bytes"])
    layers = _take_stock(recorder, model)
    names = _enter_inputs(recorder, model, args, kwargs)
    with _model_code("failed on its example inputs"), source.watching(recorder, layers):
        result = run()
    returns = {path: recorder.output(each) for path, each in leaves(result) if source.is_tensor(each)}
    if not returns:
        raise UsageError(f"gave {type(result).__name__}, with no tensor of {request['framework']} in it")
    return _answer(recorder, names, returns, request["kept"]) | {"facts": facts}


@contextlib.contextmanager
def _model_code(what: str) -> Iterator[None]:
    try:
        yield
    except UsageError:
        raise
    except (Exception, SystemExit) as error:
        frames = [each for each in traceback.extract_tb(error.__traceback__) if os.path.isfile(each.filename)]
        own = [each for each in frames if os.path.dirname(each.filename) != os.path.dirname(__file__)]
        own = [each for each in own if not each.filename.startswith(os.path.dirname(os.__file__))]
        own = [each for each in own if "site-packages" not in each.filename] or own
        place = f" at {own[-1].filename}:{own[-1].lineno}" if own else ""
        raise UsageError(f"{what}{place}: {type(error).__name__}: {str(error).strip()[:_MAX_MESSAGE]}") from None


def _import(location: str) -> Any:
    if not location.endswith(".py"):
        return importlib.import_module(location)
    name = os.path.basename(location).removesuffix(".py")
    sys.path.insert(0, os.path.dirname(os.path.abspath(location)))
    spec = importlib.util.spec_from_file_location(f"{name}_" if name in sys.modules else name, location)
    assert spec is not None
    assert spec.loader is not None
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _build(request: Mapping[str, Any], adapter: Any) -> tuple[Any, Any, dict[str, Any]]:
    os.chdir(request["folder"])
    sys.path[:] = [request["folder"], *sys.path, *request["paths"]]
    # A model with random weights is then the same model in every run and on every worker.
    for seed in (random.seed, np.random.seed, adapter.seed):
        seed(0)
    with _model_code("could not be imported"):
        module = _import(request["module"])
    function = getattr(module, request["function"], None)
    if not callable(function):
        advice = hint(request["function"], [name for name, each in vars(module).items() if callable(each)])
        raise UsageError(f'does not exist: {request["module"]} has no function "{request["function"]}".{advice}')
    with _model_code("could not be built"):
        built = function(*request["arguments"])
    if not (isinstance(built, tuple | list) and len(built) in (2, 3) and callable(built[0])):
        raise UsageError(f"returned {type(built).__name__}. It must return (model, example_inputs)")
    if len(built) == 3 and not isinstance(built[2], Mapping):
        raise UsageError("returned three values. Put the example inputs in one tuple or dict")
    return built[0], built[1], json.loads(json.dumps(dict(*built[2:]), default=str))


def _check_framework(model: Any, framework: str) -> None:
    found = [
        _FRAMEWORKS[root] for each in type(model).__mro__ if (root := each.__module__.split(".")[0]) in _FRAMEWORKS
    ]
    if found and framework not in found:
        raise UsageError(f"is a model of {found[0]}, and the source is {framework}. Name {found[0]} as the source")


def _inputs(source: Source, inputs: Any) -> tuple[list[Any], dict[str, Any]]:
    def convert(each: Any) -> Any:
        return source.adapter.tensor(each.copy(), each.dtype.name) if isinstance(each, np.ndarray) else each

    if isinstance(inputs, Mapping):
        return [], {key: convert(each) for key, each in inputs.items()}
    return [convert(each) for each in (inputs if isinstance(inputs, tuple | list) else [inputs])], {}


def _take_stock(recorder: Recorder, model: Any) -> dict[int, str]:
    """Note the tensors that exist before the model runs. Gives the path of each layer, by its id."""
    source = recorder.source
    paths: dict[int, str] = {}
    recorder.held = {id(each): (each, "", False) for each in gc.get_objects() if source.is_tensor(each)}
    for prefix, root in _roots(source, model):
        for path, layer in source.layers(root):
            paths.setdefault(id(layer), f"{prefix}.{path}".strip("."))
            attributes = [each for _, each in leaves(vars(layer)) if source.is_tensor(each)]
            recorder.held |= {id(each): (each, "", False) for each in attributes if id(each) not in recorder.held}
        recorder.held |= {
            id(t): (t, f"{prefix}.{path}".strip("."), trained) for path, t, trained in source.weights(root)
        }
    return paths


def _roots(source: Source, model: Any) -> list[tuple[str, Any]]:
    """The model; or, if it is a function or a method, the layers that it refers to."""
    owner = getattr(model, "__self__", model)
    if isinstance(owner, source.layer_type):
        return [("", owner)]
    found = {}
    if inspect.isfunction(function := inspect.unwrap(model)):
        closure = inspect.getclosurevars(function)
        found = {**closure.globals, **closure.nonlocals}
    return [(name, each) for name, each in found.items() if isinstance(each, source.layer_type)]


def _enter_inputs(recorder: Recorder, model: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> list[str]:
    forward = next(filter(None, (getattr(model, name, None) for name in ("forward", "construct", "call"))), model)
    params: list[str] = []
    with contextlib.suppress(TypeError, ValueError):
        params = [p.name for p in inspect.signature(forward).parameters.values() if p.kind < p.VAR_POSITIONAL]
    params += [f"input{number}" for number in range(len(params), len(args))]
    entered: dict[int, str] = {}
    for path, each in leaves(dict(zip(params, args, strict=False)) | dict(kwargs)):
        if recorder.source.is_tensor(each) and id(each) not in entered:
            name = re.sub(r"\W", "_", path, flags=re.ASCII)
            taken = _TAKEN.fullmatch(name) or keyword.iskeyword(name) or name in recorder.b.scope
            if taken or not name.isidentifier() or (hasattr(builtins, name) and name != "input"):
                name = f"input_{name}"
            entered[id(each)] = recorder.enter(name, each, varies=True).name
    return list(entered.values())


def _answer(recorder: Recorder, inputs: list[str], returns: dict[str, Value], kept: int | None) -> dict[str, Any]:
    b = recorder.b
    used = {*inputs, *(value.name for value in returns.values()), *(read["value"] for read in recorder.reads)}
    used |= {value.name for node in b.nodes for value in node["inputs"].values()}
    used |= {name for bridge in recorder.bridges for name in bridge["inputs"]}
    tensors = {name: value for name, value in b.tensors.items() if name in used}
    outputs = {value.name: value for value in returns.values()}
    for name, value in (tensors | outputs).items():
        if kept is None or value.size <= kept:
            _WAITING[name] = Tensor(value.dtype, np.asarray(b.array(value), storage(value.dtype)))
            value.data = None
    return {
        "nodes": [
            node
            | {"inputs": {param: value.name for param, value in node["inputs"].items()}}
            | {"arguments": {param: value.features for param, value in node["inputs"].items()}}
            | {"outputs": [value.features for value in node["outputs"]]}
            for node in b.nodes
        ],
        "tensors": {name: (value.dtype, value.shape) for name, value in tensors.items()},
        "outputs": {name: (value.dtype, value.shape) for name, value in outputs.items()},
        "waiting": {name: tensor.data.nbytes for name, tensor in _WAITING.items()},
        "returns": {path: value.name for path, value in returns.items()},
        "inputs": inputs,
        "weights": {name: weight for name, weight in recorder.weights.items() if name in used},
        "bridged": [
            each | {"outputs": [v.name for v in each["outputs"] if v.name in used]} for each in recorder.bridges
        ],
        "reads": recorder.reads,
        "calls": recorder.calls,
    }
