"""Hypothesis strategies for an operator."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Callable, Sequence
from functools import lru_cache

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis import strategies as st

from pytest_craft.catalog.schema import Operator
from pytest_craft.program.case import Case
from pytest_craft.strategies.layout import MAX_DRAWN_SIZE, Choose, InfeasibleError, LayoutBuilder, suits_every_binding
from pytest_craft.strategies.values import FLAVOURS, ORDINARY, differentiable, fill_each, make_case, seeded

#: The draw and the round trip cost more than a kernel does, so one layout serves several cases.
BATCH_SIZE = 8
#: Of every BATCH_SIZE cases.
_GRADIENT_CASES = 2
_ATTEMPTS = 8
_LONG_SIZES = (6, 40)
# Hypothesis mixes in the constants of whichever local modules happen to be imported, which would make a run with
# xdist differ from one without. No source file holds a constant in the range that starts here.
_OFFSET = 7**17


def explicit_settings(max_examples: int, *phases: Phase) -> hypothesis.settings:
    """Settings that take nothing from the user's profile or from `CI=true`."""
    return hypothesis.settings(
        max_examples=max_examples,
        phases=phases,
        database=None,
        deadline=None,
        derandomize=False,
        backend="hypothesis",
        print_blob=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )


@lru_cache(256)
def integers(low: int, high: int) -> st.SearchStrategy[int]:
    """Like `st.integers`, but the same in every process, and shrinking towards `low`."""
    return st.integers(_OFFSET, _OFFSET + high - low).map(lambda drawn: drawn - _OFFSET + low)


@st.composite
def batches(draw: st.DrawFn, op: Operator, dtypes: Sequence[str], size: int = BATCH_SIZE) -> list[Case]:
    """Valid cases that share a layout and differ in their values."""
    return (
        _batch(op, dtypes, size, lambda low, high: low if low == high else draw(integers(low, high)))
        or hypothesis.reject()
    )


def _batch(op: Operator, dtypes: Sequence[str], size: int, choose: Choose) -> list[Case]:
    """Empty if the choices lead to no layout."""
    # The first usable dtype of a drawn order: pairs that differ in their dtypes still share most of their cases.
    shuffle = choose(0, 1 << 16)
    order = seeded(shuffle).permutation(op.dtypes).tolist() if shuffle else op.dtypes
    dtype = next(each for each in order if each in dtypes)
    sizes_until_long = choose(0, 6)

    def free_size() -> int:
        nonlocal sizes_until_long
        sizes_until_long -= 1
        return choose(*_LONG_SIZES) if sizes_until_long == 0 else choose(1, MAX_DRAWN_SIZE)

    layout = None
    # Half of the layouts try to keep to what every binding can express, or a narrow one would see few cases.
    attempts = (_ATTEMPTS, 1)[choose(0, 1)] if any(each.when for each in op.all_bindings.values()) else 1
    for attempt in range(attempts):
        wanted = op.omitted() if attempt >= _ATTEMPTS // 2 else None  # Most bindings take the defaults.
        with contextlib.suppress(InfeasibleError):
            layout = LayoutBuilder(op, dtype, choose, wanted, free_size=free_size).layout()
            if suits_every_binding(op, layout):
                break
    if layout is None:
        return []
    first, rng = choose(0, len(FLAVOURS) - 1), seeded(choose(0, 1 << 30), dtype, layout)
    flavours = [FLAVOURS[(first + number) % len(FLAVOURS)] for number in range(size)]
    cases: dict[bytes, Case] = {}
    for number, args in enumerate(fill_each(op, layout, flavours, rng)):
        like = next(iter(cases.values()), None)
        gradients = number % BATCH_SIZE < _GRADIENT_CASES and flavours[number] in ORDINARY
        if like:
            tensors = {name: args[name] for name in like.tensors}
            case = like.refilled(tensors, differentiable(op, tensors) if gradients else ())
        else:
            case = make_case(op, args, gradients)
        cases.setdefault(b"".join(each.data.tobytes() for each in case.tensors.values()), case)
    return list(cases.values())


def cases(op: Operator) -> st.SearchStrategy[Case]:
    """Single valid cases of any of the operator's dtypes."""
    return batches(op, op.dtypes, size=1).map(lambda batch: batch[0])


def draw_batches(
    op: Operator, dtypes: Sequence[str], count: int, seed: str, layouts: int = 1, size: int = BATCH_SIZE
) -> list[Case]:
    """Up to `count` distinct cases, fewer if the operator has no more. The same arguments give the same cases.

    Each draw gives this many `layouts`: its own, and others from a generator that it seeds. A draw costs as much as
    twenty cases do, and Hypothesis comes back to much the same choices. Each layout is filled `size` times.
    """
    drawn: dict[str, Case] = {}

    @hypothesis.seed(f"{seed}:{op.form_of or op.name}")
    @explicit_settings(-(-count // (size * layouts)), Phase.generate)
    @hypothesis.given(batches(op, dtypes, size))
    def collect(batch: list[Case]) -> None:
        drawn.update((case.digest, case) for case in batch)
        choose = random.Random(f"{seed}:{len(drawn)}:{batch[0].digest}").randint
        for _ in range(layouts - 1):
            if len(drawn) < count:
                drawn.update((case.digest, case) for case in _batch(op, dtypes, size, choose))

    run: Callable[[], None] = collect
    try:
        run()
    except hypothesis.errors.Unsatisfiable:
        raise op.error("no call meets all of the constraints", "params") from None
    return list(drawn.values())[:count]
