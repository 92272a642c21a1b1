"""Finds how a number follows from sizes, given its values in traces of one model at several sizes."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pytest_craft.program.tensor import Array

#: A model may have worked a number out in float32.
_RTOL = 3e-7
#: As in batch * height * width.
_MAX_FACTORS = 3
#: A real number may be a power of a simple formula, as the scale of a mean or of attention is.
_POWERS = {1.0: "{}", -1.0: "1 / ({})", 0.5: "({}) ** 0.5", -0.5: "({}) ** -0.5"}

_DIVISORS = (2 ** np.arange(1, 11)[:, None], np.arange(2, 100)[:, None])


class Formulas:
    """A series is a number's value in each trace. A formula is Python over the sizes that are known so far."""

    def __init__(self, sizes: dict[str, Sequence[int]]) -> None:
        self.inputs = {name: np.array(series, float) for name, series in sizes.items()}
        #: Axes of values whose lengths no plain formula gives, as after a convolution with a stride.
        self.axes: dict[str, Array] = {}
        self._found: dict[str, str] = {}

    def learn(self, source: str, series: Sequence[int]) -> None:
        """`source` is the Python for the length of an axis."""
        if len(set(series)) == 1:
            return
        known = self.of(series)
        if not known or "//" in known:
            self.axes[source] = np.array(series, float)
            self._found[repr(list(series))] = source

    def of(self, series: Sequence[Any]) -> str:
        """Empty if no formula gives the series."""
        key = repr(list(series))
        if not self._found.get(key):
            self._found[key] = self._search(series, self.inputs) or self._search(series, self.inputs | self.axes)
        return self._found[key]

    def _search(self, series: Sequence[Any], sizes: dict[str, Array]) -> str:
        kinds = set(map(type, series))
        if not kinds <= {int, float} or not np.isfinite(series).all():
            return ""
        wanted = np.array(series, float)
        if float not in kinds:
            return _linear(wanted, sizes, whole=True)
        for power, spelling in _POWERS.items():
            with np.errstate(all="ignore"):
                base = wanted ** (1 / power)
                is_undone = np.allclose(base**power, wanted, _RTOL, 0)
            if is_undone and np.isfinite(base).all():
                found = _linear(base, sizes, whole=False)
                if found:
                    return spelling.format(found)
        return ""


def _terms(sizes: dict[str, Array], whole: bool) -> Iterator[tuple[str, Array]]:
    """The simplest first."""
    for count in range(1, _MAX_FACTORS + 1):
        for names in itertools.combinations_with_replacement(sizes, count):
            yield " * ".join(names), np.prod([sizes[name] for name in names], 0)
    for first, second in itertools.combinations(sizes, 2):
        yield f"({first} + {second})", sizes[first] + sizes[second]
        yield f"({first} - {second})", sizes[first] - sizes[second]
    if not whole:
        for name, series in sizes.items():
            yield f"float(np.log({name}))", np.log(np.maximum(series, 1))


def _linear(wanted: Array, sizes: dict[str, Array], whole: bool) -> str:
    """A multiple of one term, or failing that a multiple plus a number."""
    terms = [(text, series) for text, series in _terms(sizes, whole) if np.ptp(series)]
    for has_offset in (False, True):
        for text, series in terms:
            low, high = int(series.argmin()), int(series.argmax())
            factor, offset = wanted[high] / (series[high] or 1), 0.0
            if has_offset:
                factor = (wanted[high] - wanted[low]) / (series[high] - series[low])
                offset = wanted[high] - factor * series[high]
            factor, offset = _tidied(factor), _tidied(offset)
            if whole and not (isinstance(factor, int) and isinstance(offset, int)):
                continue
            if np.allclose(factor * series + offset, wanted, 0 if whole else _RTOL, 0):
                return _spelt(factor, text, offset)
    if whole:
        return _quotient(wanted, terms)
    return ""


def _quotient(wanted: Array, terms: list[tuple[str, Array]]) -> str:
    """A term over a number, rounded down or up, if only one number fits. Powers of two are the likeliest."""
    for divisors, (text, series) in itertools.product(_DIVISORS, terms):
        for spelling, quotients in (("{} // {}", series // divisors), ("-(-{} // {})", -(-series // divisors))):
            fitting = divisors[(quotients == wanted).all(1), 0]
            if len(fitting) == 1:
                return spelling.format(text, int(fitting[0]))
    return ""


def _tidied(number: float) -> int | float:
    if abs(number - round(number)) <= 1e-6 * max(1, abs(number)) and (round(number) or abs(number) < 1e-12):
        return round(number)
    return float(number)


def _spelt(factor: float, term: str, offset: float) -> str:
    text = {1: term, -1: f"-{term}"}.get(factor, f"{factor!r} * {term}")  # type: ignore[call-overload]
    if offset:
        return f"{text} {'+-'[offset < 0]} {abs(offset)!r}"
    return str(text)
