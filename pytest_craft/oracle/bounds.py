"""How far a correct kernel may be from the reference. docs/verdicts.md explains each term."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.oracle.reference import NoReferenceError, Reference, Values
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Array

#: Error units that a result may be off. Correct float32 kernels were measured at up to 37.
UNITS = 64
#: 64 units of bfloat16 would be half of the value.
HALF_UNITS = 8
#: Most suspects are cleared by a few perturbations. With few inputs, it takes many to be sure that one cancels.
_PERTURBATIONS = (3, 24)
_ROUGH_POINTS = 8
#: A larger tensor repeats a pattern of this length, which is prime.
_PATTERN = 131_071
# (rtol, atol) of torch.testing.assert_close. Its atol for the half dtypes is a hundredth of their spacing at 1, which
# would turn every rounded intermediate into a defect; they get two such spacings.
_CUSTOMARY = {"float32": (1.3e-6, 1e-5), "float64": (1e-7, 1e-7), "float16": (1e-3, 2**-9), "bfloat16": (1.6e-2, 2**-6)}


def magnitude(values: Array) -> Array:
    """Absolute values, with 0 for what is not finite."""
    size = np.abs(values)
    return np.where(np.isfinite(size), size, 0)


def units_of(dtype: str) -> float:
    return HALF_UNITS if dtype in dtypes.HALVES else UNITS


def plainly_close(got: Array, expected: Array, dtype: str) -> Array:
    """The test that nearly every element passes: finite, and within the relative part of the bound."""
    lim = dtypes.limits(dtype)
    return np.asarray(np.abs(got - expected) - units_of(dtype) * lim.eps * np.abs(expected) <= lim.tiny)


def distance(got: Array, expected: Array, dtype: str, strict_complex: bool) -> Array:
    """The error of each element. An infinity counts as the first number past the dtype's largest."""
    lim = dtypes.limits(dtype)
    error = np.abs(got - expected)
    if np.isfinite(error).all():
        return np.asarray(error)
    if error.dtype.kind == "f" and (got.dtype.kind == "c" or expected.dtype.kind == "c"):
        overflowed = ~(np.abs(expected) <= lim.max)
        # C99 fixes both parts only for a function of one argument whose result has no NaN.
        strict = ~np.isnan(expected) & strict_complex
        parts = [
            np.isclose(part(got), part(expected), units_of(dtype) * lim.eps, lim.tiny) for part in (np.real, np.imag)
        ]
        same = np.where(strict, parts[0] & parts[1], overflowed & ~np.isfinite(got))
        same |= np.isfinite(expected) & overflowed & ~np.isfinite(got)
        return np.where(same, 0, np.where(np.isfinite(error), error, np.inf))
    short_of_overflow = np.maximum(lim.max - expected * np.sign(got), 0)
    error = np.where(np.isinf(got) & np.isfinite(expected), short_of_overflow, error)
    same = (got == expected) | (np.isnan(got) & np.isnan(expected))
    return np.where(same, 0, np.where(np.isnan(error), np.inf, error))


def customary(expected: Array, dtype: str, accuracy: str) -> Array:
    rtol, atol = _CUSTOMARY[dtypes.real_part(dtype)]
    return np.asarray(rtol * magnitude(expected) + (0 if accuracy == "relative" else atol))


def unsuspicious(size: Array, dtype: str, op: Operator, strict: bool) -> Array:
    """An error up to this is not a defect, whatever the dearer terms come to. With `strict`, not imprecise either."""
    lim, (rtol, atol) = dtypes.limits(dtype), _CUSTOMARY[dtypes.real_part(dtype)]
    plain = units_of(dtype) * lim.eps * size + lim.tiny
    return np.asarray(plain if strict or op.accuracy == "relative" else np.maximum(plain, rtol * size + atol))


def allowance(reference: Reference, output: int, dtype: str, error: Array, got: Array) -> Array:
    """The rounding bound of each element. The dearer terms are computed only while some element is outside it."""
    op, expected, lim = reference.op, reference.observed[output], dtypes.limits(dtype)
    size = magnitude(expected)
    units = units_of(dtype)
    unit = lim.eps * size + lim.tiny
    if op.accuracy == "normwise":
        unit = unit + lim.eps * size.max(initial=0)
    allowed = np.asarray(units * unit)
    if op.accuracy == "rounded" or not (error > allowed).any():
        return allowed
    if not op.elementwise:
        # Adding n terms one by one can lose n/2 units. Half dtypes are expected to accumulate in float32.
        units += _terms(reference, expected) / 2 * min(1, dtypes.limits("float32").eps / lim.eps)
    rng, moved = np.random.default_rng(0), np.zeros(expected.shape, size.dtype)
    for count in _PERTURBATIONS:
        suspects = (error > allowed) & np.isfinite(error)
        for movement in _movements(reference, output, lim.eps, suspects, count, rng) if suspects.any() else ():
            moved = np.maximum(moved, movement)
            allowed = np.asarray(units * (unit + moved))
            if not (error > allowed).any():
                return allowed
    if not op.elementwise and (error > allowed).any():
        allowed = allowed + _range_slack(reference, output, dtype, got)
    return allowed


def _terms(reference: Reference, expected: Array) -> int:
    tensors = reference.case.tensors.values()
    return max((max(*each.shape, each.data.size // max(expected.size, 1), 1) for each in tensors), default=1)


def _movements(
    reference: Reference, output: int, eps: float, suspects: Array, count: int, rng: np.random.Generator
) -> Iterator[Array]:
    """How far the reference moves when each input moves by up to one relative `eps`, for `count` patterns."""
    subset = reference.op.elementwise
    values = reference.elements(suspects) if subset else reference.values
    known = not subset and reference.precision == "double"
    centre = reference.observed[output] if known else reference.near(values)[output]
    if not reference.floating:
        yield np.zeros(suspects.shape)
    for number in range(count if reference.floating else 0):
        nudged = dict(values)
        for name in reference.floating:
            data = values[name]
            size = magnitude(data).max(initial=0) if reference.op.accuracy == "normwise" else magnitude(data)
            # The first pattern moves every input up, which shows a sum the size of its terms even if they cancel.
            steps = 1 if number == 0 else _pattern(data.shape, rng)
            if data.dtype.kind == "c":
                imaginary = np.where(data.imag == 0, data.imag, data.imag + eps * size * rng.uniform(-1, 1, data.shape))
                nudged[name] = np.array(data + eps * size * steps)
                nudged[name].imag = imaginary
            else:
                nudged[name] = np.where(size == 0, data, data + eps * size * steps)
        other = _attempt(reference, nudged, output, centre)
        moved = np.zeros(suspects.shape, np.abs(centre).dtype)
        if other is not None:
            moved[suspects if subset else ...] = magnitude(other - centre)
        yield moved


def _pattern(shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    drawn = shape if math.prod(shape) <= _PATTERN else (_PATTERN,)
    steps = np.asarray((2 * rng.integers(0, 2, drawn) - 1) * rng.uniform(0.5, 1, drawn))
    return steps if drawn == shape else np.resize(steps.astype(np.float32), shape)


def _attempt(reference: Reference, values: Values, output: int, like: Array) -> Array | None:
    # A nudge may carry the largest number to infinity, on which LAPACK does not return.
    finite_before = (name for name in reference.floating if np.isfinite(reference.values[name]).all())
    if not reference.op.elementwise and not all(np.isfinite(values[name]).all() for name in finite_before):
        return None
    try:
        other = reference.near(values)[output]
    except (NoReferenceError, IndexError):
        return None
    return other if other.shape == like.shape else None


def _range_slack(reference: Reference, output: int, dtype: str, got: Array) -> Array:
    """What the dtype's own range costs. A kernel is not blamed for what the textbook formula suffers as well."""
    expected = reference.observed[output]
    slack = np.zeros(expected.shape, np.abs(expected).dtype)

    def changed(change: Callable[[Array], Array]) -> Array | None:
        values = reference.values | {name: change(reference.values[name]) for name in reference.floating}
        return _attempt(reference, values, output, expected)

    working = np.float64 if dtypes.real_part(dtype) == "float64" else np.float32

    def narrow(data: Array) -> Array:
        return data.astype(np.result_type(working, np.complex64) if data.dtype.kind == "c" else working)

    rough = changed(narrow)
    if rough is not None:
        lost = np.isfinite(expected) & ~np.isfinite(rough)
        slack = np.where(lost, np.inf, 4 * magnitude(rough - expected))
    # The formula's intermediates may round luckily at the inputs themselves, so it is also tried an ulp or two away.
    rng, eps = np.random.default_rng(0), float(np.finfo(working).eps)
    for _ in range(_ROUGH_POINTS if np.isfinite(got).all() else 0):
        if (rough := changed(lambda data: narrow(data * (1 + eps * rng.uniform(-2, 2, data.shape))))) is not None:
            slack = np.maximum(slack, 4 * magnitude(rough - expected))
    # Partial sums may overflow in one order and not in another, and so may the steps of an elimination.
    largest, gross = dtypes.limits(dtype).max, changed(lambda data: magnitude(data).astype(data.dtype))
    overflows = gross is not None and np.abs(gross) > largest
    if reference.op.accuracy == "normwise":
        sizes = [
            magnitude(each).max(initial=0) for each in (expected, *(reference.values[n] for n in reference.floating))
        ]
        overflows = overflows | (max(sizes) > largest / UNITS)
        if reference.op.observe and max(sizes) > largest / UNITS and not np.isfinite(expected).all():
            return np.full(expected.shape, np.inf)  # Putting the reference's own factors together has overflowed.
    # Once a result holds NaN, it is spoilt, and which of its other elements are infinite or NaN says nothing.
    spoilt = np.isnan(expected).any() & ~np.isfinite(expected)
    return np.where((overflows | spoilt) & ~np.isfinite(got), np.inf, slack)
