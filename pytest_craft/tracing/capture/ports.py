"""The requests that the pytest process makes of a port, and of its source."""

from __future__ import annotations

import contextlib
import importlib
import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any

import numpy as np

from pytest_craft.errors import UsageError, hint
from pytest_craft.program.tensor import Tensor, storage
from pytest_craft.runner.adapters.ports import Pass, Subject, Typed, replaced
from pytest_craft.tracing.capture.entry import call_builder, model_code

#: By role, since both models of a pair such as `pt:pt` are in one runner.
_LOADED: dict[str, Subject] = {}
_TRAINING_KEYS = ("optimizer", "loss", "schedule", "targets", "steps")
_SCALARS = (bool, int, float, str)


def _request(function: Callable[..., dict[str, Any]]) -> Callable[..., dict[str, Any]]:
    """What is wrong with the user's code is an answer, and no error of the runner."""

    @wraps(function)
    def answer(*arguments: Any) -> dict[str, Any]:
        try:
            return function(*arguments)
        except UsageError as error:
            return {"failed": str(error)}

    return answer


def _built(request: Mapping[str, Any]) -> Subject:
    adapter = sys.modules["craft_adapter"]
    kind = importlib.import_module(request["subject"]).Model
    built = call_builder(request, adapter)
    with model_code("failed on its example inputs"):
        subject: Subject = kind(built, adapter.tensor, adapter.to_numpy, adapter.is_tensor)
    _check_facts(subject.facts, request["framework"])
    return subject


def _check_facts(facts: Mapping[str, Any], framework: str) -> None:
    """Other keys are a trace's facts. But a misspelt one would silently leave training unchecked."""
    known = (*_TRAINING_KEYS, "training", "modules")
    for key in facts:
        advice = hint(str(key), known)
        if key not in known and advice:
            raise UsageError(f'returned the key "{key}", which means nothing to the check of a port.{advice}')
    given = [key for key in _TRAINING_KEYS if key in facts]
    for key in ("optimizer", "loss"):
        if given and facts.get(key) is None:
            raise UsageError(f'returned "{given[0]}" and no "{key}". Training needs an optimizer and a loss')
    if "schedule" in facts and not hasattr(facts["schedule"], "step") and framework in ("pt", "pd"):
        raise UsageError('returned a "schedule" that has no step()')
    steps = facts.get("steps", 1)
    if not isinstance(steps, int) or steps < 1:
        raise UsageError(f'returned {steps!r} for "steps", which must be a whole number above 0')
    hints = facts.get("modules", {})
    if not isinstance(hints, Mapping) or not all(isinstance(each, str) for each in (*hints, *hints.values())):
        raise UsageError('returned "modules" that is no dict from paths in the port to paths in the source')


def _sent(value: Typed) -> Tensor:
    return Tensor(value[1], np.asarray(value[0], storage(value[1])))


def _received(leaf: Any) -> Any:
    if isinstance(leaf, Tensor):
        return leaf.data, leaf.dtype
    if isinstance(leaf, dict):
        return {key: _received(each) for key, each in leaf.items()}
    if isinstance(leaf, list):
        return list(map(_received, leaf))
    return leaf


def _settings(attributes: Mapping[str, Any]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for name, value in attributes.items():
        if not isinstance(name, str):
            continue
        if isinstance(value, _SCALARS):
            settings[name] = value
        elif isinstance(value, tuple | list) and all(type(each) is int for each in value):
            settings[name] = list(value)
        elif name == "activation" and inspect.isfunction(value):
            settings[name] = value.__name__
    return settings


def _tensors(subject: Subject, tree: Any) -> list[Any]:
    """In the order of a call's points."""
    found: dict[int, Any] = {}

    def note(leaf: Any) -> Any:
        if subject.is_tensor(leaf):
            found[id(leaf)] = leaf
        return leaf

    replaced(tree, note)
    return list(found.values())


def _inputs(subject: Subject) -> list[tuple[str, Tensor]]:
    """Each with its name, if the builder gave it one."""
    args, kwargs = subject.arguments
    if not kwargs and len(args) == 1 and isinstance(args[0], dict):
        kwargs = args[0]
    names = {id(value): name for name, value in kwargs.items()}
    return [(names.get(id(each), ""), _sent(subject.copied(each))) for each in _tensors(subject, subject.arguments)]


@_request
def load(role: str, request: Mapping[str, Any], is_described: bool) -> dict[str, Any]:
    _LOADED[role] = subject = _built(request)
    if not is_described:
        return {}
    modules: dict[str, Any] = {"": (getattr(subject.model, "__name__", type(subject.model).__name__), {})}
    for path, module in subject.layers.items():
        modules[path] = type(module).__name__, _settings(subject.attributes(module))
    weights = {}
    for name, value in subject.initial.items():
        weights[name] = _sent(value), name in subject.trained, subject.owners[name]
    answer: dict[str, Any] = {"modules": modules, "weights": weights, "inputs": _inputs(subject), "training": None}
    if "optimizer" in subject.facts:
        targets = _tensors(subject, replaced(subject.facts.get("targets"), subject.as_tensor))
        with model_code('returned an "optimizer" that is not one of its framework\'s'):
            settings = _settings(subject.optimizer_settings())
        answer["training"] = {
            "optimizer": subject.optimizer_name(),
            "settings": settings,
            "targets": [_sent(subject.copied(each)) for each in targets],
            "steps": subject.facts.get("steps", 0),
        }
    answer["conventions"] = list(subject.conventions)
    answer["file"] = subject.suffix, subject.needs_suffix, subject.loading
    return answer | {"hints": dict(subject.facts.get("modules", {}))}


@_request
def run(role: str, stimulus: dict[str, Any], wanted: Sequence[str] | None, seed: int, noise: Any) -> dict[str, Any]:
    """With `noise`, a seed and the roundings of each precision, the operands of every PyTorch kernel are moved."""
    sys.modules["craft_adapter"].seed(seed)
    stimulus = _received(stimulus)
    with contextlib.ExitStack() as stack:
        if noise:
            stack.enter_context(importlib.import_module("pytest_craft.runner.adapters.pt_noise").Noise(*noise))
        stack.enter_context(model_code("raised"))
        done = _LOADED[role].run(stimulus)
    return _answer(done, wanted)


def _answer(done: Pass, wanted: Sequence[str] | None) -> dict[str, Any]:
    """An array that several points have is sent once, and one that was forced is not sent back."""
    forced = {id(value): key for key, value in done.forced.items()}
    tensors: list[Tensor] = []
    numbers: dict[int, int] = {}
    results: dict[str, int | str] = {}
    for key, value in done.results.items():
        if wanted is not None and key not in wanted:
            continue
        if id(value) in forced:
            results[key] = forced[id(value)]
            continue
        if id(value) not in numbers:
            numbers[id(value)] = len(tensors)
            tensors.append(_sent(value))
        results[key] = numbers[id(value)]
    return {"calls": done.calls, "points": done.points, "results": results, "tensors": tensors}


@_request
def save(role: str, weights: dict[str, Tensor], path: str) -> dict[str, Any]:
    _LOADED[role].load(_received(weights))
    with model_code("could not save its weights"):
        _LOADED[role].save(path)
    return {}


def one_call(request: Mapping[str, Any], stimulus: dict[str, Any]) -> tuple[Any, Any, dict[str, Any]]:
    """A builder for the tracer: the call that the stimulus keeps, on the arguments that it has there."""
    subject = _built(request)
    kept = subject.run(_received(stimulus)).kept
    subject.load({})
    path = stimulus["kept"].rpartition("#")[0]
    module = subject.layers[path] if path else subject.model
    tensors = _tensors(subject, kept)
    numbers = {id(each): number for number, each in enumerate(tensors)}

    def call(*given: Any) -> Any:
        def swap(leaf: Any) -> Any:
            return given[numbers[id(leaf)]] if id(leaf) in numbers else leaf

        args, kwargs = replaced(kept, swap)
        if path:
            return module(*args, **kwargs)
        return subject.call_model(*args, **kwargs)

    return call, tuple(tensors), {"training": True}
