"""Judging many cases at once may only clear what the judge of one case would."""

from dataclasses import replace

import numpy as np
import pytest

from pytest_craft.catalog.loader import build_operator
from pytest_craft.oracle import fast_path
from pytest_craft.oracle.judge import Judge
from pytest_craft.oracle.reference import quiet, widen
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import cotangent
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.target import Target
from pytest_craft.strategies.search import draw_batches
from pytest_craft.strategies.validity import violation

SIDE = Target("pt", "pt")
PARAMS = {
    "x": {"tensor": ["float32", "float16", "complex64"]},
    "y": {"tensor": "number", "dtype": "x", "broadcast": "x"},
}
OP = build_operator({"params": PARAMS, "reference": "np.multiply(x, y)", "pt": "torch.mul(x, y)"}, "mul")


def right_outcome(case):
    x, y = (widen(each.data) for each in case.tensors.values())
    dtype, shape = case.tensors["x"].dtype, np.broadcast_shapes(x.shape, y.shape)

    def gradient(own, other):
        owner = np.broadcast_to(np.arange(own.size).reshape(own.shape), shape).reshape(-1)
        return dtypes.make(np.bincount(owner, np.reshape(cotangent(shape) * other, -1)).reshape(own.shape), dtype)

    return Outcome([dtypes.make(x * y, dtype)], [gradient(x, y), gradient(y, x)] if case.wrt else None)


def corrupted(outcome, rng):
    part = "gradients" if outcome.gradients else "outputs"
    tensors = list(getattr(outcome, part))
    number = rng.integers(len(tensors))
    data = tensors[number].data.copy()
    data.flat[rng.integers(data.size)] *= rng.choice([-1, 0, 1.001, 1.1, np.inf, np.nan])
    tensors[number] = replace(tensors[number], data=data)
    return replace(outcome, **{part: tensors})


@pytest.fixture(scope="module")
def layouts():
    groups = {}
    for case in draw_batches(OP, OP.dtypes, 1024, "fast path", layouts=16, size=32):
        groups.setdefault(case.layout, []).append(case)
    return list(groups.values())


def test_tensors_drawn_as_one_are_valid_and_a_fifth_want_gradients():
    cases = draw_batches(OP, OP.dtypes, 8192, "gradients", layouts=16, size=32)
    assert not any(violation(OP, case.args) for case in cases)
    assert np.mean([bool(case.wrt) for case in cases if case.tensors["x"].dtype == "float32"]) > 0.17


def test_it_clears_most_right_results_and_no_wrong_one(layouts):
    rng, cleared, faulty = np.random.default_rng(0), [], []
    with quiet:
        for cases in layouts:
            judges = {number: Judge(OP, case, OP.reference) for number, case in enumerate(cases)}
            right = [right_outcome(case) for case in cases]
            cleared += zip(cases, fast_path.plainly_right(judges, cases, {SIDE: right})[SIDE].whole, strict=True)
            wrong = [corrupted(each, rng) for each in right]
            whole = fast_path.plainly_right(judges, cases, {SIDE: wrong})[SIDE].whole
            for number, outcome in enumerate(wrong):
                if found := judges[number].faults(SIDE, outcome):
                    assert not whole[number], cases[number].args
                    faulty.append(found[0].check)
    assert np.mean([fine for case, fine in cleared if case.wrt]) > 0.9
    assert np.mean([fine for _, fine in cleared]) > 0.9
    assert min(faulty.count("gradient"), faulty.count("value")) > 20
