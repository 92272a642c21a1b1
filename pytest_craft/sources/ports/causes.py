"""Why a module of the port differs, where its weights, its settings or its values show that."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np
from scipy import special

from pytest_craft.program.tensor import Array, thinned
from pytest_craft.sources.ports.alignment import Alignment
from pytest_craft.sources.ports.layouts import Link, distance, nearest
from pytest_craft.sources.ports.mistake import Mistake, describe_point
from pytest_craft.sources.ports.mixups import wrong_order, wrong_terms
from pytest_craft.sources.ports.pairs import family, last_name
from pytest_craft.sources.ports.run import Run, Value, is_exit
from pytest_craft.sources.ports.settings import contrast, differing, settings_of, shown
from pytest_craft.sources.ports.side import ModelError
from pytest_craft.sources.ports.weights import converted, following, values_of

#: A cause is one that takes away all but this share of the difference.
_EXPLAINED = 0.05
_ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "the identity": np.positive,
    "the exact gelu": lambda x: x * special.ndtr(x),
    "the tanh approximation of gelu": lambda x: x * special.expit(math.sqrt(8 / math.pi) * (x + 0.044715 * x**3)),
    "the sigmoid approximation of gelu": lambda x: x * special.expit(1.702 * x),
    "relu": lambda x: np.maximum(x, 0),
    "relu6": lambda x: np.clip(x, 0, 6),
    "silu": lambda x: x * special.expit(x),
    "sigmoid": special.expit,
    "tanh": np.tanh,
    "hardswish": lambda x: x * np.clip(x / 6 + 0.5, 0, 1),
    "a hard sigmoid of slope 1/6": lambda x: np.clip(x / 6 + 0.5, 0, 1),
    "a hard sigmoid of slope 0.2": lambda x: np.clip(x / 5 + 0.5, 0, 1),
}


class Causes:
    def __init__(self, alignment: Alignment, mistake: Mistake) -> None:
        self.alignment, self.mistake = alignment, mistake
        self.source, self.port = alignment.source, alignment.port
        self.stimulus = mistake.stimuli[-1]

    def find(self) -> list[str]:
        observed = self.mistake.fault.observed
        if self.mistake.symptom == "gradient" and observed is not None and not observed.any():
            return [f"no gradient reaches {self.mistake.what.removeprefix('the gradient of ')}"]
        if self.mistake.symptom != "value":
            return list(self._settings())
        if self._is_random():
            return [*self._settings(), "it gives other values at each run, as dropout in training mode does"]
        causes = [*self._weights(), *self._settings(), *self._dtype()]
        causes = causes or [*self._activation(), *self._wiring()] or list(self._values())
        arguments = self.alignment, self.mistake
        return causes or list(wrong_terms(*arguments))[:1] or list(wrong_order(*arguments))

    def remarks(self) -> Iterator[str]:
        """What else lies in the stretch of code that was judged as one."""
        alignment, run, ours = self.alignment, self.alignment.ours, self.mistake.ours
        unmatched = []
        for call in run.calls.values():
            is_earlier = call.exits and run.position[call.exits[0]] < run.position.get(self.mistake.key, 0)
            if call.caller is ours and is_earlier and not alignment.is_explained(run, call.exits[0]):
                unmatched.append(call.path)
        for key in ours.entries:
            if ours.caller and run.results[key].is_telling and not alignment.is_explained(run, key):
                maker = run.maker(run.origins[run.passed(key).mark])
                yield f"{describe_point(ours, key)} comes from {maker.place}, and is like nothing in the source"
        if unmatched:
            yield f"judged with it, having no counterpart in the source: {', '.join(unmatched[:6])}"
        yield from self._holdings([call.path for call in run.calls.values() if call.caller is ours and not call.height])

    def _holdings(self, paths: list[str]) -> Iterator[str]:
        """A mistake in the order of fused or like weights shows in the code that uses the results."""
        reached: dict[tuple[str, ...], int] = {}
        for path in dict.fromkeys(paths):
            for weight in self.port.weights_of(path)[:1]:
                link = self.alignment.weights.get(weight.name)
                if link and link.rows is not None:
                    start = reached.get(link.sources, 0)
                    reached[link.sources] = start + len(link.rows)
                    if (link.rows != np.arange(start, start + len(link.rows))).any():
                        yield f"{weight.name} is {_rows(link.rows)} of the source's {', '.join(link.sources)}"
                elif link and link.sources[0] != weight.name and weight.name in self.source.weights:
                    yield f"{weight.name} is the source's {link.sources[0]}"

    def _result(self, run: Run) -> Array:
        return run.results[self.mistake.key].data

    def _is_random(self) -> bool:
        first = self.port.run(self.stimulus, [self.mistake.key])
        again = self.port.run(self.stimulus, [self.mistake.key], seed=2)
        return not np.array_equal(self._result(first), self._result(again), equal_nan=True)

    def _weights(self) -> Iterator[str]:
        """The source's weights are put into the module. If that helps, those that it had are the cause."""
        path, fault = self.mistake.ours.path, self.mistake.fault
        others = self.alignment.pairs.paths.get(path) or [self.mistake.theirs.path]
        links = converted(self.source, self.port, path, others)
        links = links or following(self.source, self.port, self.alignment.weights, path)
        values, right = values_of(self.source), {}
        for name, link in links.items():
            held = self.port.weights[name].value
            wanted = link.of(values, held.dtype)
            if distance(held.data, wanted.data) > 1e-6:
                right[name] = wanted
        if not right or fault.expected is None or fault.observed is None:
            return
        try:
            run = self.port.run(replace(self.stimulus, weights=right), [self.mistake.key])
        except ModelError:
            return
        if distance(self._result(run), fault.expected) < 0.5 * distance(fault.observed, fault.expected):
            said: dict[str, list[str]] = {}
            for name, wanted in right.items():
                said.setdefault(self._what_it_holds(name, wanted, links[name], values), []).append(name)
            for sentence, names in said.items():
                yield f"{', '.join(names)}: {sentence}"

    def _what_it_holds(self, name: str, wanted: Value, link: Link, values: Mapping[str, Value]) -> str:
        held, theirs = self.port.weights[name].value, " and ".join(link.sources)
        if held.data.ndim == 2 and np.array_equal(held.data.T, wanted.data):
            if np.array_equal(held.data.T, values[link.sources[0]].data):
                return "this weight is the source's transposed, and this layer takes it as it is"
            return "this weight is the source's, not transposed"
        order = _block_order(held.data, wanted.data)
        if order and family(self.mistake.ours.kind) == "recurrent":
            return f"the gates are in another order: those here are {order} of the right ones"
        if order:
            return f"its blocks are in another order: those here are {order} of the right ones"
        if held.mark == wanted.mark and np.array_equal(held.data.reshape(-1), values[link.sources[0]].data.reshape(-1)):
            return "this weight is the source's reshaped, not transposed"
        if held.mark == wanted.mark:
            return "this weight has the source's numbers in another order"
        for other, value in values.items():
            if held.is_telling and value.mark == held.mark and link.is_sum and other in link.sources:
                return f"this bias is the source's {other} alone, and should be the sum of {theirs}"
            if held.is_telling and value.mark == held.mark:
                return f"this weight is the source's {other}, and should be its {theirs}"
        if nearest(held.data, wanted.data):
            return f"this weight is near the source's {theirs}, but rounded or trained further"
        return f"this weight was never loaded: it should be the source's {theirs}"

    def _settings(self) -> Iterator[str]:
        mistake = self.mistake
        ours, theirs = settings_of(self.port, mistake.ours), settings_of(self.source, mistake.theirs)
        for name in differing(ours, theirs):
            if name == "training":
                mode = {True: "training mode", False: "evaluation mode"}
                yield f"this layer is in {mode[ours[name]]}, and the source's is in {mode[theirs[name]]}"
            elif name == "momentum" and mistake.symptom == "state":
                yield self._momentum(ours[name], theirs[name])
            elif name == "epsilon" and math.isclose(ours[name], theirs[name], rel_tol=0.01):
                continue  # Keras's applications have 1.001e-5 for 1e-5, which explains nothing.
            elif name == "the padding":
                yield from self._padding(ours, theirs)
            elif name == "count_include_pad":
                counts = {True: "counts the padding", False: "leaves the padding out (exclusive)"}
                yield f"the average {counts[ours[name]]} here, and {counts[theirs[name]]} in the source"
            elif name != "momentum" and (name == "padding_idx") == (mistake.symptom == "gradient"):
                yield contrast(name, ours[name], theirs[name])

    def _momentum(self, ours: float, theirs: float) -> str:
        written, right, their_own = ours, theirs, theirs
        if not self.port.conventions.momentum_of_batch:
            written, right = 1 - ours, 1 - theirs
        if not self.source.conventions.momentum_of_batch:
            their_own = 1 - theirs
        if math.isclose(right, their_own):
            return contrast("momentum", written, their_own)
        return (
            f"momentum is {shown(written)} here and should be {shown(right)}: the source's {shown(their_own)} "
            "counts the other way, since only PyTorch's is the share of the new batch"
        )

    def _padding(self, ours: Mapping[str, object], theirs: Mapping[str, object]) -> Iterator[str]:
        """A layer before it may do its padding. And "same" is an ordinary padding while the stride is 1."""
        run, call = self.alignment.ours, self.mistake.ours
        if not all(self.alignment.is_explained(run, key) for key in call.entries):
            return
        sentence = contrast("the padding", ours["the padding"], theirs["the padding"])
        if "same" not in (ours["the padding"], theirs["the padding"]) or self.mistake.symptom == "shape":
            yield sentence
        elif ours.get("the stride") != 1:
            yield f'{sentence}. With a stride, "same" pads the end more than the start'

    def _dtype(self) -> Iterator[str]:
        link = self.alignment.links.get(self.mistake.key)
        if link:
            ours = self.alignment.ours.results[self.mistake.key].dtype
            theirs = self.alignment.expected[link.sources[0]].dtype
            if ours != theirs and ours != "float64":
                yield f"the result is {ours} here and {theirs} in the source"

    def _activation(self) -> Iterator[str]:
        """Both results may be known functions of a value that came shortly before."""
        fault = self.mistake.fault
        if fault.expected is None or fault.observed is None:
            return
        got, expected = thinned(fault.observed), thinned(fault.expected)
        limit = _EXPLAINED * distance(got, expected)
        for value in self._recent():
            if value.shape != fault.observed.shape:
                continue
            ours, theirs = _function(value, got, limit), _function(value, expected, limit)
            if ours and theirs and ours != theirs:
                yield f"it applies {ours} here, and {theirs} in the source"
                return

    def gate(self) -> Iterator[str]:
        """As `_activation`, for a result that is multiplied by another value. A trace says it more exactly."""
        fault = self.mistake.fault
        if self.mistake.symptom != "value" or fault.expected is None or fault.observed is None:
            return
        got, expected = thinned(fault.observed), thinned(fault.expected)
        limit = _EXPLAINED * distance(got, expected)
        factors = []
        for value in self._recent():
            if value.shape == fault.observed.shape:
                factors.append(value)
            elif value.ndim and value.shape == (*fault.observed.shape[:-1], 2 * fault.observed.shape[-1]):
                factors += np.split(value, 2, -1)
        for x, factor in itertools.permutations(factors, 2):
            ours, theirs = _function(x, got, limit, factor), _function(x, expected, limit, factor)
            if ours and theirs and ours != theirs:
                yield f"its gate is {ours} here, and {theirs} in the source"
                return

    def _recent(self) -> Iterator[Array]:
        """The forced values that came shortly before the wrong one, the latest first."""
        run = self.alignment.ours
        for key in reversed(list(run.points)[: run.position[self.mistake.key]][-8:]):
            if key in self.stimulus.forced:
                yield self.stimulus.forced[key].data

    def _wiring(self) -> Iterator[str]:
        """The point has a right value, which belongs somewhere else."""
        alignment, key = self.alignment, self.mistake.key
        run, theirs = alignment.ours, alignment.theirs
        if key not in alignment.links or self.mistake.their_stimulus or (is_exit(key) and not run.points[key].height):
            return
        wanted = theirs.origins[alignment.expected[alignment.links[key].sources[0]].mark]
        for gap, link in alignment.matches(run.results[key]):
            had = theirs.origins[alignment.expected[link.sources[0]].mark]
            if had != wanted and alignment.is_same(gap, key, link):
                sentence = f"{self.mistake.what} is what the source has as {describe_point(theirs.points[had], had)}"
                if is_exit(wanted) and last_name(theirs.points[wanted].path) != last_name(run.points[key].path):
                    sentence += f", and should be {describe_point(theirs.points[wanted], wanted)}"
                yield sentence
                return

    def _values(self) -> Iterator[str]:
        fault = self.mistake.fault
        if fault.expected is None or fault.observed is None:
            return
        got, expected = fault.observed.astype(np.float64), fault.expected.astype(np.float64)
        limit = min(_EXPLAINED * distance(got, expected), 1e-4)
        with np.errstate(all="ignore"):
            factor = float((got * expected).sum() / (expected * expected).sum())
        if abs(factor - 1) > 1e-2 and distance(got, factor * expected) <= limit:
            yield f"{self.mistake.what} is the source's times {shown(factor)}"
        elif distance(np.sort(got, None), np.sort(expected, None)) <= limit:
            yield f"{self.mistake.what} has the source's numbers in another order"


@np.errstate(all="ignore")
def _function(x: Array, y: Array, limit: float, factor: Array | None = None) -> str:
    x, scale = thinned(x).astype(np.float64), np.ones(())
    if factor is not None:
        scale = thinned(factor)
    gap, name = min((distance(y, function(x) * scale), name) for name, function in _ACTIVATIONS.items())
    return name * (gap <= max(limit, 1e-6))


def _block_order(held: Array, wanted: Array) -> str:
    """Which of the right blocks each of the held ones is, if the weight is two to four of them in another order."""
    for axis in range(held.ndim):
        for count in (2, 3, 4):
            if held.shape[axis] % count:
                continue
            right = [block.tobytes() for block in np.split(wanted, count, axis)]
            blocks = [block.tobytes() for block in np.split(held, count, axis)]
            if sorted(blocks) == sorted(right):
                return ", ".join(str(right.index(block) + 1) for block in blocks)
    return ""


def _rows(rows: Array) -> str:
    """As runs of numbers."""
    runs = np.split(rows, np.flatnonzero(np.diff(rows) != 1) + 1)
    if len(runs) > 4:
        return "a shuffle of the channels"
    return "the channels " + ", ".join(f"{run[0]}:{run[-1] + 1}" for run in runs)
