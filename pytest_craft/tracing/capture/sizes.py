"""The request that finds which axes of a model's inputs its program can follow, and how far.

The model is traced at a few sizes, which gives a formula for each number in the program. The program with those
formulas is then held against the real model at many more.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pytest_craft.errors import UsageError
from pytest_craft.program.tensor import Array
from pytest_craft.tracing.capture.entry import BUILT, Built, answer_of
from pytest_craft.tracing.capture.general import General, Sample, SampleBuilder
from pytest_craft.tracing.capture.recorder import TooLargeError
from pytest_craft.tracing.capture.values import UnfitError, Value, agree, leaves, mapped

#: Two samples settle a formula, and the others test it.
_SAMPLES = 4
_MAX_SIZES = 4
#: More axes of one length than this are not tried in every combination.
_MAX_COMBINED = 5
#: Every size up to this is checked, which meets what a model does for multiples of a small number.
_EVERY_SIZE = 16
#: Past that, the check doubles the size up to this one, or until its runs have made this many bytes.
_LARGEST, _BYTES = 1024, 1 << 30
#: For a whole model. It is about the tolerance of a ported script.
_ROUNDINGS = 2048

#: The name of an input, and one of its axes.
Axis = tuple[str, int]


@dataclass
class _Size:
    """Axes that have one length."""

    axes: tuple[Axis, ...]
    example: int
    name: str = ""
    #: Other lengths that the model takes.
    others: list[int] = field(default_factory=list)
    low: int = 0
    high: int = 0


def follow() -> dict[str, Any]:
    """For the model that was just traced: the sizes that are followed, why others are not, and the general program."""
    (built,) = BUILT
    resizer = _Resizer(built)
    sizes = resizer.sizes()
    general, fixed = None, {}
    try:
        if sizes:
            general = resizer.general(sizes)
    except UnfitError as error:
        fixed[sizes[0].name] = str(error)
        sizes, each_alone = [], sizes * (len(sizes) > 1)
        for size in each_alone:
            try:
                general = resizer.general([*sizes, size])
                sizes.append(size)
                fixed.pop(size.name, None)
            except UnfitError as error:
                fixed[size.name] = str(error)
    if general is None:
        return {"sizes": [], "fixed": fixed}
    first = general.first
    return {
        "sizes": [{"name": each.name, "axes": each.axes, "low": each.low, "high": each.high} for each in sizes],
        "fixed": fixed,
        "max_product": resizer.max_product,
        "options": general.options,
        "constants": general.constants,
        "resized": sorted(general.resized),
        "trace": answer_of(first.recorder, first.inputs, first.returns, None),
    }


class _Resizer:
    def __init__(self, built: Built) -> None:
        self.built, self.source = built, built.source
        self.weights: dict[str, Value] = {}
        #: For the last general program, the largest product of its sizes at which it was found right.
        self.max_product = 0
        self._products: list[int] = []
        tensors = [each for _, each in leaves([built.args, built.kwargs]) if self.source.is_tensor(each)]
        #: The id of each tensor in the inputs -> its name.
        self.names = dict(zip(dict.fromkeys(map(id, tensors)), built.examples, strict=True))

    def _inputs(self, lengths: Mapping[Axis, int], noisy: bool) -> dict[str, Any]:
        """The example, stretched or thinned. That keeps indices in range, and padding at its end."""
        inputs = {}
        for name, example in self.built.examples.items():
            data = example.data
            for axis, old in enumerate(example.shape):
                new = lengths.get((name, axis), old)
                if new != old:
                    data = np.take(data, -(-np.arange(1, new + 1) * old // new) - 1, axis)
            if noisy and "float" in example.dtype:
                data = _with_noise(data, example.dtype)
            inputs[name] = self.source.adapter.tensor(np.array(data, order="C"), example.dtype)
        return inputs

    def _resized(self, lengths: Mapping[Axis, int], noisy: bool = False) -> Built:
        inputs = self._inputs(lengths, noisy)

        def resized(leaf: Any) -> Any:
            return inputs.get(self.names.get(id(leaf), ""), leaf)

        return replace(self.built, args=mapped(resized, self.built.args), kwargs=mapped(resized, self.built.kwargs))

    def _real(self, lengths: Mapping[Axis, int], noisy: bool = False) -> dict[str, Any] | None:
        """The model's outputs by their places; None if it does not take these lengths."""
        try:
            result = self._resized(lengths, noisy).ready()()
            found = {}
            for place, each in leaves(result):
                if self.source.is_tensor(each):
                    found[place] = self.source.to_numpy(each)
            return found
        except Exception:
            return None

    def sizes(self) -> list[_Size]:
        """The groups of axes whose length the model lets change."""
        by_length: dict[int, list[Axis]] = {}
        for name, example in self.built.examples.items():
            for axis, length in enumerate(example.shape):
                if length:
                    by_length.setdefault(length, []).append((name, axis))
        found: list[_Size] = []
        for length, axes in by_length.items():
            free = set(axes)
            for group in _groups(axes):
                if free.issuperset(group):
                    size = _Size(group, length)
                    self._find_others(size)
                    if len(size.others) == _SAMPLES:
                        found.append(size)
                        free -= set(group)
        found = sorted(found, key=lambda size: size.axes[0][1])[:_MAX_SIZES]
        self._name(found)
        return found

    def _find_others(self, size: _Size) -> None:
        """Lengths of 1 are left out, since a program drops calls that they make needless."""
        n = size.example
        near = [n + 1, n + n // 2 + 3, 2 * n + 3, n + 2, n + 4, n - 1, n - 2, n - 3, n // 2]
        if n > _EVERY_SIZE:
            near = [n - 1, 3 * n // 4 + 1, n // 2 + 1, 5 * n // 8 + 2, n + 1]
        multiples = [2 * n, 3 * n // 2, n // 2, 3 * n, 3 * n // 4, 4 * n, 5 * n]
        for length in dict.fromkeys(near + multiples):
            is_new = length > 1 and length != n and len(size.others) < _SAMPLES
            if is_new and self._real(dict.fromkeys(size.axes, length)) is not None:
                size.others.append(length)

    def _name(self, sizes: Sequence[_Size]) -> None:
        taken = set(self.built.examples)
        for size in sizes:
            name, axis = size.axes[0]
            inner = [each for each in sizes if each.axes[0][0] == name and each.axes[0][1]]
            size.name = "batch"
            if axis and len(inner) == 2 and self.built.examples[name].ndim == 4:
                size.name = ("height", "width")[inner.index(size)]
            elif axis:
                size.name = "length"
            stem, number = size.name, 1
            while size.name in taken:
                number += 1
                size.name = f"{stem}{number}"
            taken.add(size.name)

    def general(self, sizes: Sequence[_Size]) -> General:
        """Also sets the range of each size. Raises UnfitError."""
        general = General([self._sample(sizes, number) for number in range(_SAMPLES)])
        self._products = []
        example = {size.name: size.example for size in sizes}
        for chosen in (example, general.first.sizes):
            if not self._check(general, sizes, chosen)[0]:
                raise UnfitError("the model takes another path at the example's sizes than at others")
        ranges = [self._range(general, sizes, size) for size in sizes]
        lowest = {size.name: low for size, (low, _) in zip(sizes, ranges, strict=True)}
        if self._check(general, sizes, lowest)[0] is False:
            raise UnfitError("the model takes another path where all sizes are small")
        highest = {size.name: high for size, (_, high) in zip(sizes, ranges, strict=True)}
        self.max_product = self._together(general, sizes, highest)
        for size in sizes:
            size.low, size.high = lowest[size.name], highest[size.name]
        return general

    def _together(self, general: General, sizes: Sequence[_Size], highest: Mapping[str, int]) -> int:
        """Doubles all sizes at once, since a model may branch on the number of tokens. Gives the product reached."""
        chosen = {size.name: size.example for size in sizes}
        reached, made = math.prod(chosen.values()), 0
        while len(sizes) > 1 and chosen != highest and made << len(sizes) < _BYTES:
            chosen = {name: min(2 * length, highest[name]) for name, length in chosen.items()}
            verdict, made = self._check(general, sizes, chosen)
            if verdict is False:
                if reached < math.prod(general.first.sizes.values()):
                    raise UnfitError("the model takes another path where all sizes are larger")
                return reached
            if verdict:
                reached = math.prod(chosen.values())
        return max(self._products)

    def _sample(self, sizes: Sequence[_Size], number: int) -> Sample:
        """Each size takes its lengths in another order, so that none can be mistaken for another."""
        chosen = {}
        for place, size in enumerate(sizes):
            chosen[size.name] = size.others[(number + place) % _SAMPLES]
        b = SampleBuilder(self.source.adapter, self.built.request["catalogue"], self.weights)
        try:
            recorder, inputs, returns = self._resized(_lengths(sizes, chosen)).record(b)
        except (UsageError, TooLargeError):
            raise UnfitError("the model could not be traced at other sizes") from None
        if any(each["varies"] for each in recorder.bridges) or any(each["seen"] is None for each in recorder.reads):
            raise UnfitError("at other sizes a call is bridged, or the model reads a large value")
        b.drop_results(kept=returns.values())
        recorder.release()
        return Sample(chosen, recorder, b, inputs, returns)

    def _check(self, general: General, sizes: Sequence[_Size], chosen: Mapping[str, int]) -> tuple[bool | None, int]:
        """Whether the program gives what the model does, or None if either refuses; and the bytes that it made."""
        verdict, made = self._compare(general, _lengths(sizes, chosen), chosen, noisy=True)
        if verdict is None and any("float" in each.dtype for each in self.built.examples.values()):
            verdict, made = self._compare(general, _lengths(sizes, chosen), chosen, noisy=False)
        return verdict, made

    def _compare(
        self, general: General, lengths: Mapping[Axis, int], chosen: Mapping[str, int], noisy: bool
    ) -> tuple[bool | None, int]:
        real = self._real(lengths, noisy)
        if real is None:
            return None, 0
        try:
            outputs, made = general.run(chosen, list(self._inputs(lengths, noisy).values()))
            if outputs is None:
                return None, made
            ours = {place: self.source.to_numpy(each) for place, each in outputs.items()}
        except Exception:
            return False, 0
        if ours.keys() != real.keys():
            return False, made
        for place, (values, dtype) in real.items():
            data, own_dtype = ours[place]
            if (data.shape, own_dtype) != (values.shape, dtype) or not agree(data, values, dtype, _ROUNDINGS):
                return False, made
        self._products.append(math.prod(chosen.values()))
        return True, made

    def _range(self, general: General, sizes: Sequence[_Size], size: _Size) -> tuple[int, int]:
        """The lengths between which the program is right. It may be wrong only beyond them, as past a threshold."""
        rest = {each.name: min(max(each.example, 2), *each.others) for each in sizes}
        right, spent, refusals = [size.example], 0, 0
        wrong: list[int] = []
        tried = []
        for length in _checked_lengths(size):
            is_extra = length > max(size.example, *size.others)
            if is_extra and (spent > _BYTES // 2 or refusals > 2 or max(wrong, default=0) > max(right) * 2):
                break
            verdict, made = self._check(general, sizes, rest | {size.name: length})
            spent += made
            tried.append(length)
            refusals += verdict is None and is_extra and length % _EVERY_SIZE == 0
            if verdict:
                right.append(length)
            elif verdict is not None:
                wrong.append(length)
        low, high = min(right), max(right)
        if low == high or any(low <= length <= high for length in wrong):
            raise UnfitError("the model takes another path at some sizes")
        beyond = min((length for length in tried if length > high), default=high)
        while beyond - high > 1:  # The end lies between them, as at the last of a model's positions.
            middle = (high + beyond) // 2
            if self._check(general, sizes, rest | {size.name: middle})[0]:
                high = middle
            else:
                beyond = middle
        return low, high


def _with_noise(data: Array, dtype: str) -> Array:
    """An example of zeros, or rows that are copies of one, would give one result on every path."""
    if not data.any():
        data = np.ones_like(data)
    noise = np.random.default_rng(0).uniform(0.5, 1, data.shape)
    noisy = np.asarray(data * noise, data.dtype)
    if dtype == "bfloat16":
        return np.asarray(noisy.view(np.uint32) & np.uint32(0xFFFF0000)).view(np.float32)
    return noisy


def _lengths(sizes: Sequence[_Size], chosen: Mapping[str, int]) -> dict[Axis, int]:
    return {axis: chosen[size.name] for size in sizes for axis in size.axes}


def _groups(axes: Sequence[Axis]) -> Iterator[tuple[Axis, ...]]:
    """Those that may change together: first the same axis of every input, and then any, the most first."""
    by_place: dict[int, tuple[Axis, ...]] = {}
    for axis in axes:
        by_place[axis[1]] = (*by_place.get(axis[1], ()), axis)
    groups = [*by_place.values(), tuple(axes)]
    if len(axes) <= _MAX_COMBINED:
        for count in range(len(axes) - 1, 0, -1):
            groups += itertools.combinations(axes, count)
    yield from dict.fromkeys(groups)


def _checked_lengths(size: _Size) -> list[int]:
    lengths = {*range(1, _EVERY_SIZE + 1), *size.others, size.example - 1, size.example + 1, 2 * size.example} - {0}
    length = _EVERY_SIZE
    while length < _LARGEST:
        lengths |= {length + 1, 2 * length}
        length *= 2
    return sorted(lengths)
