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
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pytest_craft.errors import UsageError, hint
from pytest_craft.program.tensor import Tensor, storage
from pytest_craft.runner.adapters.as_written import as_arguments
from pytest_craft.tracing.capture.builder import TraceBuilder
from pytest_craft.tracing.capture.recorder import Recorder, TooLargeError
from pytest_craft.tracing.capture.source import is_tracer_module
from pytest_craft.tracing.capture.values import Value, leaves
from pytest_craft.tracing.capture.watcher import Watcher

#: Names that programs and ported scripts have other uses for, beside those of the frameworks.
_TAKEN = re.compile(r"[vcb]\d+_*|w(_.*)?|np|math|tensor|constant|expect|checked_sizes|require")
#: The method that does a layer's work in PyTorch and Paddle, in MindSpore, and in Keras.
_CALL_METHODS = ("forward", "construct", "call")
_MAX_MESSAGE = 600
#: The tensors of the last trace. They are fetched in parts, because a message is held three times while it is sent.
_WAITING: dict[str, Tensor] = {}


@dataclass
class Built:
    """A model with its inputs."""

    request: Mapping[str, Any]
    source: Watcher
    model: Any
    args: list[Any]
    kwargs: dict[str, Any]
    training: bool
    #: The tensors in the inputs, in order, as they were before the model ran.
    examples: dict[str, Tensor] = field(default_factory=dict)

    def ready(self) -> Callable[[], Any]:
        return self.source.prepare(self.model, self.args, self.kwargs, self.training)

    def record(self, builder: TraceBuilder) -> tuple[Recorder, list[str], dict[str, Value]]:
        """Run it under a recorder. Also gives the names of the inputs, and the outputs by their places."""
        request, source = self.request, self.source
        with model_code("failed on its example inputs"):
            run = self.ready()
        recorder = Recorder(source, builder, request["max_calls"], request["max_bytes"])
        layers = _hold_tensors(source, recorder, self.model)
        names = _enter_inputs(recorder, _by_parameter(self.model, self.args) | self.kwargs, request["roots"])
        with model_code("failed on its example inputs"), source.watching(recorder, layers):
            result = run()
        returns = {path: recorder.output(each) for path, each in leaves(result) if source.is_tensor(each)}
        if not returns:
            raise UsageError(f"gave {type(result).__name__}, with no tensor of {request['framework']} in it")
        return recorder, names, returns


#: The model of the last trace.
BUILT: list[Built] = []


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
    source: Watcher = importlib.import_module(request["tracer"]).WATCHER(adapter)
    model, inputs, facts = build_model(request, adapter)
    built = Built(request, source, model, *as_arguments(adapter, inputs), bool(facts.get("training")))
    BUILT[:] = [built]
    if not built.training:
        for _, root in _roots(source, model):
            source.evaluate(root)
    recorder, names, returns = built.record(TraceBuilder(adapter, request["catalogue"]))
    for name in names:
        value = recorder.b.tensors[name]
        built.examples[name] = Tensor(value.dtype, recorder.b.array(value))
    return answer_of(recorder, names, returns, request["kept"]) | {"facts": facts}


@contextlib.contextmanager
def model_code(what: str) -> Iterator[None]:
    try:
        yield
    except UsageError:
        raise
    except (Exception, SystemExit) as error:
        message = f"{type(error).__name__}: {str(error).strip()[:_MAX_MESSAGE]}"
        raise UsageError(f"{what}{_place(error)}: {message}") from None


def _place(error: BaseException) -> str:
    """The innermost line of the user's own that an exception passed through, or else of an installed package."""
    standard_library = os.path.dirname(os.__file__)
    own = installed = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        path = frame.f_code.co_filename
        if not os.path.isfile(path) or path.startswith(standard_library):
            continue
        if is_tracer_module(frame.f_globals.get("__name__", "")):
            continue
        if "site-packages" in path:
            installed = f" at {path}:{line}"
        else:
            own = f" at {path}:{line}"
    return own or installed


def _import(location: str) -> Any:
    if not location.endswith(".py"):
        return importlib.import_module(location)
    name = os.path.basename(location).removesuffix(".py")
    sys.path.insert(0, os.path.dirname(os.path.abspath(location)))
    if name in sys.modules:
        name += "_"
    spec = importlib.util.spec_from_file_location(name, location)
    assert spec is not None
    assert spec.loader is not None
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def build_model(request: Mapping[str, Any], adapter: Any) -> tuple[Any, Any, dict[str, Any]]:
    built = call_builder(request, adapter)
    return built[0], built[1], json.loads(json.dumps(dict(*built[2:]), default=str))


def call_builder(request: Mapping[str, Any], adapter: Any) -> Sequence[Any]:
    """What the user's function returns: a model, its inputs, and perhaps a dict."""
    os.chdir(request["folder"])
    sys.path[:] = [request["folder"], *sys.path, *request["paths"]]
    # A model with random weights is then the same model in every run and on every worker.
    for seed in (random.seed, np.random.seed, adapter.seed):
        seed(0)
    if hasattr(adapter, "before_model"):
        adapter.before_model()
    with model_code("could not be imported"):
        module = _import(request["module"])
    function = getattr(module, request["function"], None)
    if not callable(function):
        advice = hint(request["function"], [name for name, each in vars(module).items() if callable(each)])
        raise UsageError(f'does not exist: {request["module"]} has no function "{request["function"]}".{advice}')
    with model_code("could not be built"):
        built = function(*request["arguments"])
    is_model, forms = getattr(adapter, "is_model", callable), getattr(adapter, "MODEL_FORMS", "")
    if not (isinstance(built, tuple | list) and len(built) in (2, 3)):
        raise UsageError(f"returned {type(built).__name__}. It must return (model, example_inputs)")
    if not is_model(built[0]):
        kind = type(built[0]).__name__
        raise UsageError(f"returned {kind} as its model. It must return (model, example_inputs){forms}")
    if len(built) == 3 and not isinstance(built[2], Mapping):
        raise UsageError(f"returned three values. Put the example inputs in one tuple or dict{forms}")
    _check_framework(built[0], request["framework"], request["packages"])
    return built


def _check_framework(model: Any, framework: str, packages: Mapping[str, str]) -> None:
    """`packages` has the framework that each package belongs to."""
    found = []
    for base in type(model).__mro__:
        package = base.__module__.partition(".")[0]
        if package in packages:
            found.append(packages[package])
    if found and framework not in found:
        raise UsageError(f"is a model of {found[0]}, and the source is {framework}. Name {found[0]} as the source")


def _hold_tensors(source: Watcher, recorder: Recorder, model: Any) -> dict[int, str]:
    """Note the tensors that exist before the model runs. Gives the path of each layer, by its id."""
    paths: dict[int, str] = {}
    for tensor in filter(source.is_tensor, gc.get_objects()):
        recorder.held[id(tensor)] = (tensor, "", False)
    for prefix, root in _roots(source, model):
        for path, layer in source.layers(root):
            paths.setdefault(id(layer), f"{prefix}.{path}".strip("."))
            for tensor in recorder.tensors_in(vars(layer)):
                recorder.held.setdefault(id(tensor), (tensor, "", False))
        for path, weight, trained in source.weights(root):
            recorder.held[id(weight)] = (weight, f"{prefix}.{path}".strip("."), trained)
    return paths


def _roots(source: Watcher, model: Any) -> list[tuple[str, Any]]:
    """The model; or, if it is a function or a method, the layers that it refers to."""
    owner = getattr(model, "__self__", model)
    if isinstance(owner, source.layer_type):
        return [("", owner)]
    function = inspect.unwrap(model)
    if not inspect.isfunction(function):
        return []
    closure = inspect.getclosurevars(function)
    variables = {**closure.globals, **closure.nonlocals}
    return [(name, each) for name, each in variables.items() if isinstance(each, source.layer_type)]


def forward_of(model: Any) -> Any:
    """The function whose parameters are the model's."""
    for method in _CALL_METHODS:
        if getattr(model, method, None):
            return getattr(model, method)
    return model


def _by_parameter(model: Any, args: Sequence[Any]) -> dict[str, Any]:
    """The positional arguments, under the names that the model has for them."""
    names = []
    with contextlib.suppress(TypeError, ValueError):
        for parameter in inspect.signature(forward_of(model)).parameters.values():
            if parameter.kind < parameter.VAR_POSITIONAL:
                names.append(parameter.name)
    for number in range(len(names), len(args)):
        names.append(f"input{number}")
    return dict(zip(names, args, strict=False))


def _enter_inputs(recorder: Recorder, arguments: Mapping[str, Any], roots: Sequence[str]) -> list[str]:
    """Give the program each tensor in the arguments. `roots` are the names that bindings have for the frameworks."""
    entered: dict[int, str] = {}
    for path, each in leaves(arguments):
        if recorder.source.is_tensor(each) and id(each) not in entered:
            name = re.sub(r"\W", "_", path, flags=re.ASCII)
            taken = _TAKEN.fullmatch(name) or keyword.iskeyword(name) or name in roots or name in recorder.b.scope
            if taken or not name.isidentifier() or (hasattr(builtins, name) and name != "input"):
                name = f"input_{name}"
            entered[id(each)] = recorder.enter(name, each, varies=True).name
    return list(entered.values())


def _used_names(recorder: Recorder, inputs: Iterable[str], returned: Iterable[str]) -> set[str]:
    """The names of the values that anything in the trace refers to."""
    used = {*inputs, *returned}
    for read in recorder.reads:
        used.add(read["value"])
    for node in recorder.b.nodes:
        for value in node["inputs"].values():
            used.add(value.name)
    for bridge in recorder.bridges:
        used.update(bridge["inputs"])
    return used


def _plain_node(node: dict[str, Any]) -> dict[str, Any]:
    """A node with names and features in place of its values."""
    inputs, arguments = {}, {}
    for param, value in node["inputs"].items():
        inputs[param] = value.name
        arguments[param] = value.features
    outputs = [value.features for value in node["outputs"]]
    return node | {"inputs": inputs, "arguments": arguments, "outputs": outputs}


def _layouts(values: Mapping[str, Value]) -> dict[str, tuple[str, tuple[int, ...]]]:
    return {name: (value.dtype, value.shape) for name, value in values.items()}


def answer_of(recorder: Recorder, inputs: list[str], returns: dict[str, Value], kept: int | None) -> dict[str, Any]:
    """The trace as plain data. Its tensors of up to `kept` elements wait to be fetched."""
    outputs, places = {}, {}
    for path, value in returns.items():
        outputs[value.name] = value
        places[path] = value.name
    used = _used_names(recorder, inputs, outputs)
    tensors = {name: value for name, value in recorder.b.tensors.items() if name in used}
    for name, value in (tensors | outputs).items():
        if kept is None or value.size <= kept:
            _WAITING[name] = Tensor(value.dtype, np.asarray(recorder.b.array(value), storage(value.dtype)))
            value.data = None
    bridged = []
    for bridge in recorder.bridges:
        names = [value.name for value in bridge["outputs"] if value.name in used]
        bridged.append(bridge | {"outputs": names})
    return {
        "nodes": list(map(_plain_node, recorder.b.nodes)),
        "tensors": _layouts(tensors),
        "outputs": _layouts(outputs),
        "waiting": {name: tensor.data.nbytes for name, tensor in _WAITING.items()},
        "returns": places,
        "inputs": inputs,
        "weights": {name: weight for name, weight in recorder.weights.items() if name in used},
        "bridged": bridged,
        "reads": recorder.reads,
        "calls": recorder.calls,
    }
