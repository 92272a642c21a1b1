"""A model whose modules can be watched and given other values, in any framework. Scripts copy this.

A *point* is one tensor at the entry or the exit of one call of a module. Its key is as `blocks.0.fc#0:out0`: the
module's path, how often it has been called before, and the tensor's place among the arguments or the results.
"""

from __future__ import annotations

import collections
import contextlib
import copy
import dataclasses
import functools
import inspect
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

#: An array with the name of its dtype.
Typed = tuple[Any, str]
#: Makes one call, given the module's path, the module, the function to call, and its positional and keyword arguments.
Report = Callable[[str, Any, Callable[..., Any], Any, Any], Any]


def replaced(tree: Any, change: Callable[[Any], Any]) -> Any:
    """The tree with each leaf changed. A container in which nothing changes stays the same object."""
    if isinstance(tree, tuple | list):
        items = [replaced(each, change) for each in tree]
        if all(map(operator.is_, items, tree)):
            return tree
        if hasattr(tree, "_fields"):
            return type(tree)(*items)
        return type(tree)(items)
    store: Callable[[Any, Any, Any], None]
    if isinstance(tree, dict):
        parts, store = dict(tree.items()), operator.setitem
    elif dataclasses.is_dataclass(tree) and not isinstance(tree, type):
        parts, store = dict(getattr(tree, "__dict__", {})), object.__setattr__
    else:
        return change(tree)
    result = tree
    for name, old in parts.items():
        new = replaced(old, change)
        if new is not old:
            if result is tree:
                result = copy.copy(tree)
            store(result, name, new)
    return result


class Subject:
    """What a builder returned. Each framework has a subclass, with the methods that are empty here."""

    layer_type: Any = None
    #: Those of the fields of `sources.ports.side.Conventions` that hold for the framework.
    conventions: tuple[str, ...] = ()
    #: How the name of a file of weights ends, whether it has to, and the call that loads the file `{!r}`.
    suffix, needs_suffix, loading = "", False, ""

    def __init__(self, built: Sequence[Any], tensor: Any, to_numpy: Any, is_tensor: Any) -> None:
        self.from_numpy, self.read, self.is_tensor = tensor, to_numpy, is_tensor
        self.model, inputs = built[:2]
        self.facts = dict(*built[2:])
        self.training = bool(self.facts.get("training", "optimizer" in self.facts))
        if hasattr(inputs, "keys"):
            arguments: Any = ((), dict(inputs))
        elif isinstance(inputs, tuple | list):
            arguments = (tuple(inputs), {})
        else:
            arguments = ((inputs,), {})
        self.arguments = replaced(arguments, self.as_tensor)
        self.prepare()
        #: By path.
        self.layers: dict[str, Any] = {}
        #: By name: each weight, whether it is trained, the modules that hold it, and its values as it was built.
        self.weights: dict[str, Any] = {}
        self.trained: list[str] = []
        self.owners: dict[str, list[str]] = {}
        self.initial: dict[str, Typed] = {}
        self._names: dict[int, str] = {}
        self._changed: set[str] = set()
        for path, root in self._roots():
            if not self.training:
                self.evaluate(root)
            self._walk(root, path, None)

    def prepare(self) -> None:
        """Make the model ready to be walked and called."""

    def evaluate(self, module: Any) -> None:
        module.eval()

    def children(self, module: Any) -> Iterable[tuple[str, Any]]:
        return ()

    def own_weights(self, module: Any) -> Iterable[tuple[str, Any, bool]]:
        """The parameters and buffers that are not its children's, each with whether it is trained."""
        return ()

    def attributes(self, module: Any) -> Mapping[str, Any]:
        """Its settings are among these, under the names that `sources.ports.settings` knows."""
        return dict(vars(module))

    def assign(self, weight: Any, value: Any) -> None:
        """Give a weight the values of a tensor."""

    def is_training(self, module: Any, kwargs: Mapping[str, Any]) -> bool:
        return bool(getattr(module, "training", self.training))

    def without_gradients(self) -> contextlib.AbstractContextManager[Any]:
        return contextlib.nullcontext()

    def detached(self, x: Any) -> Any:
        return x.detach()

    def in_place_of(self, old: Any, new: Any) -> Any:
        """`new`, with whatever else travels on `old`."""
        return new

    def total(self, x: Any) -> Any:
        return x.sum()

    def differentiate(self, objective: Callable[..., Any], leaves: list[Any], weights: list[Any]) -> Sequence[Any]:
        """The gradients of `objective(*leaves)` for the leaves and then the weights. None stands for zeros."""
        return ()

    def loss_of(self, output: Any, targets: Sequence[Any]) -> Any:
        return self.facts["loss"](output, *targets)

    def step(self, gradients: Mapping[str, Any]) -> float:
        """One step of the optimiser and of the schedule. Gives the learning rate that it had, or NaN if unknown."""
        return 0.0

    def optimizer_name(self) -> str:
        """Empty if it has none that another framework's could be held against."""
        return type(self.facts["optimizer"]).__name__

    def optimizer_settings(self) -> Mapping[str, Any]:
        return {}

    def save(self, path: str) -> None:
        """Write the weights in the framework's own format."""

    def call_model(self, *args: Any, **kwargs: Any) -> Any:
        return self.model(*args, **kwargs)

    @contextlib.contextmanager
    def watching(self, report: Report) -> Iterator[None]:
        """While it lasts, the calls of the modules inside the model go through `report`."""
        kind = self.layer_type
        plain = kind.__call__
        paths = {id(module): path for path, module in self.layers.items()}

        def watched(module: Any, /, *args: Any, **kwargs: Any) -> Any:
            if not paths.get(id(module)):
                return plain(module, *args, **kwargs)
            return report(paths[id(module)], module, functools.partial(plain, module), args, kwargs)

        kind.__call__ = watched
        try:
            yield
        finally:
            kind.__call__ = plain

    def as_tensor(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return self.made((value, value.dtype.name))
        return value

    def made(self, value: Typed) -> Any:
        return self.from_numpy(np.array(value[0], order="C"), value[1])

    def copied(self, x: Any) -> Typed:
        values, dtype = self.read(x)
        return np.array(values, order="C"), dtype

    def _roots(self) -> list[tuple[str, Any]]:
        """The model; or, if it is a function or a method, the modules that it refers to."""
        holder = getattr(self.model, "__self__", self.model)
        if isinstance(holder, self.layer_type):
            return [("", holder)]
        if not inspect.isfunction(inspect.unwrap(self.model)):
            return []
        closure = inspect.getclosurevars(inspect.unwrap(self.model))
        variables = {**closure.globals, **closure.nonlocals}
        return [(name, each) for name, each in variables.items() if isinstance(each, self.layer_type)]

    def _walk(self, module: Any, path: str, recurrent: str | None) -> None:
        """The cells inside a framework's recurrent layer are no modules of the user's."""
        if id(module) in self._names:
            return
        self._names[id(module)] = path
        holder = recurrent
        if holder is None:
            holder = path
            self.layers[path] = module
            is_own = type(module).__module__.partition(".")[0] == self.layer_type.__module__.partition(".")[0]
            if is_own and re.search("RNN|LSTM|GRU|Bidirectional", type(module).__name__):
                recurrent = path
        for short_name, weight, is_trained in self.own_weights(module):
            if id(weight) not in self._names:
                name = f"{path}.{short_name}".strip(".")
                while name in self.weights:
                    name += "_"
                self._names[id(weight)], self.weights[name], self.owners[name] = name, weight, []
                self.initial[name] = self.copied(weight)
                if is_trained:
                    self.trained.append(name)
            if holder not in self.owners[self._names[id(weight)]]:
                self.owners[self._names[id(weight)]].append(holder)
        for name, child in self.children(module):
            self._walk(child, f"{path}.{name}".strip("."), recurrent)

    def load(self, weights: Mapping[str, Typed]) -> None:
        """These weights get the given values, and all others those that they were built with."""
        for name in self._changed | weights.keys():
            self.assign(self.weights[name], self.made(weights.get(name, self.initial[name])))
        self._changed = set(weights)

    def run(self, stimulus: Mapping[str, Any]) -> Pass:
        """Run the model once. Each key of the stimulus is optional:

        forced      points, and the values that go on from them in place of their own
        weights     weights, and the values that they have for this run
        cotangents  exits, and their weights in a backward pass, which goes no further than from them to...
        leaves      ...these forced entries
        targets     with this key, the backward pass is that of the loss
        gradients   with this key the model is not run, and its optimiser takes a step with these
        """
        self.load(stimulus.get("weights", {}))
        before = {**self.initial, **stimulus.get("weights", {})}
        done = Pass(self, stimulus)
        if "gradients" in stimulus:
            rate = self.step({name: self.made(each) for name, each in stimulus["gradients"].items()})
            done.results["learning rate"] = np.array(rate), "float32"
            for name in stimulus["gradients"]:
                done.results[f"update {name}"] = self.copied(self.weights[name])[0] - before[name][0], before[name][1]
            self._changed.update(self.trained)
            return done
        done.run()
        for name in self.weights.keys() - set(self.trained):
            after = self.copied(self.weights[name])
            if after[0].shape == before[name][0].shape and not np.array_equal(after[0], before[name][0]):
                done.results[f"state {name}"] = after
                self._changed.add(name)
        return done


class Pass:
    """One run of a model."""

    def __init__(self, subject: Subject, stimulus: Mapping[str, Any]) -> None:
        self.subject, self.stimulus = subject, stimulus
        self.forced, self.cotangents = stimulus.get("forced", {}), stimulus.get("cotangents", {})
        self.is_backward = bool(self.cotangents) or "targets" in stimulus
        #: Each call's path, number, caller's place in this list, and whether it is in training mode.
        self.calls: list[tuple[str, int, int, bool]] = []
        #: Each point's key and its call's place, in the order of execution.
        self.points: list[tuple[str, int]] = []
        #: What the model had at each point; and `gradient NAME`, `state NAME`, `update NAME`, `loss`, `learning rate`.
        self.results: dict[str, Typed] = {}
        #: The arguments of the call whose first point has the key `stimulus["kept"]`.
        self.kept: Any = None
        self._callers = [-1]
        self._counts: collections.Counter[str] = collections.Counter()
        self._seen: dict[int, tuple[Any, Typed]] = {}
        self._leaves: dict[str, Any] = {}
        self._terms: list[Any] = []

    def run(self) -> None:
        subject = self.subject
        if not self.is_backward:
            with subject.without_gradients():
                self._output()
            return
        keys = list(self.stimulus.get("leaves", ()))
        leaves = [subject.made(self.forced[key]) for key in keys]
        weights = [subject.weights[name] for name in subject.trained]
        gradients = subject.differentiate(self._objective, leaves, weights)
        for name, gradient in zip([*keys, *subject.trained], gradients, strict=True):
            if gradient is not None:
                self.results[f"gradient {name}"] = subject.copied(gradient)

    def _objective(self, *leaves: Any) -> Any:
        self._leaves = dict(zip(self.stimulus.get("leaves", ()), leaves, strict=True))
        output = self._output()
        if "targets" not in self.stimulus:
            return functools.reduce(operator.add, self._terms)
        loss = self.subject.loss_of(output, list(map(self.subject.made, self.stimulus["targets"])))
        self.results["loss"] = self.subject.copied(loss)
        return loss

    def _output(self) -> Any:
        with self.subject.watching(self._call):
            return self._call("", self.subject.model, self.subject.call_model, *self.subject.arguments)

    def _call(self, path: str, module: Any, forward: Callable[..., Any], args: Any, kwargs: Any) -> Any:
        name = f"{path}#{self._counts[path]}"
        self.calls.append((path, self._counts[path], self._callers[-1], self.subject.is_training(module, kwargs)))
        self._counts[path] += 1
        self._callers.append(len(self.calls) - 1)
        try:
            args, kwargs = self._cross(f"{name}:in", (args, kwargs))
            if self.stimulus.get("kept") == name:
                self.kept = args, kwargs
            return self._cross(f"{name}:out", forward(*args, **kwargs))
        finally:
            self._callers.pop()

    def _cross(self, stem: str, tree: Any) -> Any:
        """A tensor that is given twice is one point."""
        passed: dict[int, Any] = {}

        def cross(x: Any) -> Any:
            if not self.subject.is_tensor(x):
                return x
            if id(x) not in passed:
                passed[id(x)] = self._point(f"{stem}{len(passed)}", x)
            return passed[id(x)]

        return replaced(tree, cross)

    def _point(self, key: str, x: Any) -> Any:
        subject = self.subject
        try:
            values, dtype = subject.read(x)
        except (TypeError, RuntimeError, AttributeError):  # It is sparse, symbolic or batched.
            return x
        if values.dtype.kind not in "biuf":
            return x
        if id(x) not in self._seen or not np.array_equal(values, self._seen[id(x)][1][0]):
            self._seen[id(x)] = x, (np.array(values, order="C"), dtype)
        self.points.append((key, self._callers[-1]))
        self.results[key] = self._seen[id(x)][1]
        if key in self._leaves:
            return subject.in_place_of(x, self._leaves[key] * 1)  # A leaf itself may not be written to.
        if key in self.cotangents:
            self._terms.append(subject.total(x * subject.made(self.cotangents[key])))
            return subject.in_place_of(x, subject.made(self.forced.get(key, self.results[key])))
        if key not in self.forced:
            return x
        new = subject.made(self.forced[key])
        if self.is_backward and values.dtype.kind == "f" and values.shape == self.forced[key][0].shape:
            if not np.isfinite(values).all():
                return x
            new = new + (x - subject.detached(x))
        self._seen[id(new)] = new, self.forced[key]
        return subject.in_place_of(x, new)
