"""Where the whole reference is too dear, a deep search judges a sample that holds every tail and corner."""

import numpy as np
import pytest

from pytest_craft.catalog.loader import build_operator
from pytest_craft.engine.trial import Trial
from pytest_craft.oracle.sampling import independent_axis, sample_faults
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.sample import Sample, sample_positions
from pytest_craft.runner.target import parse_pairs
from pytest_craft.sources import sizes

RIGHT = "(x[:, :, None] * x[:, None, :]).sum(2)"


def operator(reference=RIGHT, call=RIGHT):
    params = {"x": {"tensor": "float32", "shape": ["N", 8]}}
    return build_operator({"params": params, "reference": reference, "pt": call}, "rows")


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setitem(sizes.LIMITS, "deep", sizes.Limits(sizes.HUGE, 4 << 20, 16_000, 0))
    cases = sizes.Sizes(operator(), "deep").cases("float32")
    (case,) = [each for each in cases if each.sample]
    assert case.size > max(each.size for each in cases if not each.sample)
    return case


@pytest.mark.parametrize("length", [67, 1027, 2**21 + 3])
def test_a_sample_holds_both_ends_and_the_edges_of_blocks(length):
    positions = set(sample_positions(length).tolist())
    assert {0, 63, 64, *range(length - 16, length)} <= positions
    assert max(positions) == length - 1
    assert len(positions) < 70


@pytest.mark.parametrize(
    ("reference", "sample"),
    [
        (RIGHT, Sample((("x", 0),), (0,))),
        ("x.T * 2", Sample((("x", 0),), (1,))),
        ("np.cumsum(x, 0)", None),
        ("x - x.mean(0)", None),
        ("x.sum(0)", None),
    ],
)
def test_only_an_axis_whose_slices_are_independent_is_sampled(reference, sample):
    x = dtypes.make(np.random.default_rng(0).normal(size=(19, 8)), "float32")
    assert independent_axis(operator(reference), Case.call("rows", {"x": x}), 19) == sample


@pytest.mark.frameworks
def test_a_right_result_is_cleared_by_its_sample(large, pool):
    (pair,) = parse_pairs(["pt:reference"])
    (result,) = Trial(operator(), pair, pool).run([large])
    assert result.compared
    assert not result.faults
    assert sample_faults(operator(), large, pair.source, result.outcomes[pair.source]) == []


@pytest.mark.frameworks
def test_a_wrong_last_row_is_reported_at_its_place_in_the_whole(large, pool):
    op = operator(call=f"torch.cat([{RIGHT}[:-1], x[-1:] * 0])")
    (result,) = Trial(op, *parse_pairs(["pt:reference"]), pool).run([large])
    (fault,) = result.faults
    assert fault.verdict == "defect"
    assert set(fault.positions // 8) == {len(large.tensors["x"].data) - 1}


@pytest.mark.parametrize("most_calls", range(8))
def test_the_limit_of_calls_holds_when_it_is_reached_as_a_generator_closes(most_calls):
    def numbers():
        yield from (1, 2)

    assert sizes._memory_of(lambda: [next(numbers()) for _ in range(50)], most_calls) == np.inf
