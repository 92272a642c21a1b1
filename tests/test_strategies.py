import numpy as np
import pytest
from hypothesis import find, given
from hypothesis import strategies as st

from pytest_craft.catalog.loader import build_operator
from pytest_craft.errors import MappingError
from pytest_craft.program import dtypes
from pytest_craft.strategies.edges import edge_cases
from pytest_craft.strategies.outside import outside_cases
from pytest_craft.strategies.search import cases, draw_batches
from pytest_craft.strategies.validity import violation


def operator(params, **more):
    return build_operator({"params": params, "pt": "torch.f()", **more}, "op")


BINARY = operator(
    {"x": {"tensor": "any"}, "y": {"tensor": "any", "dtype": "x", "broadcast": "x", "nonzero": True}}, elementwise=True
)
UNARY = operator({"x": {"tensor": "any", "domain": [-1, 1]}}, elementwise=True)
GATHER = operator(
    {
        "index": {"tensor": ["int64", "int32"], "shape": ["K"], "index": "x.shape[axis]"},
        "x": {"tensor": "any"},
        "axis": {"axis": "x"},
        "shape": {"reshape": "x"},
        "order": {"permutation": "x"},
        "axes": {"axes": "x"},
    }
)
CONV = operator(
    {
        "x": {"tensor": "float", "shape": ["...", "C * groups", "L"], "range": [0.1, 0.7]},
        "w": {"tensor": "float", "dtype": "x", "shape": ["O * groups", "C", "K"]},
        "groups": {"int": [1, 3]},
        "dilation": {"int": [1, 2]},
    },
    sizes={"K": [1, 3], "L": ["dilation * (K - 1) + 1", 8]},
)
CHOLESKY = operator({"a": {"tensor": ["float32", "complex128"], "shape": ["...", "N", "N"], "structure": "spd"}})


def check_binary(x, y):
    assert x.dtype == y.dtype
    assert y.data.all()
    np.broadcast_shapes(x.shape, y.shape)


def check_gather(x, index, axis, shape, order, axes):
    assert np.take(x.data, index.data, axis).ndim == x.data.transpose(order).ndim
    assert x.data.reshape(shape).size == x.data.size
    assert np.any(x.data, tuple(axes)).ndim == x.ndim - len(axes)


def check_conv(x, w, groups, dilation):
    assert x.shape[-2] == w.shape[1] * groups
    assert w.shape[0] % groups == 0
    assert x.shape[-1] >= dilation * (w.shape[2] - 1) + 1
    assert ((x.data.astype(float) >= 0.1) & (x.data.astype(float) <= 0.7)).all()


def check_cholesky(a):
    assert np.isfinite(np.linalg.cholesky(a.data)).all()


CHECKED = [(BINARY, check_binary), (GATHER, check_gather), (CONV, check_conv), (CHOLESKY, check_cholesky)]


@pytest.mark.parametrize(("op", "check"), CHECKED, ids=["binary", "gather", "conv", "cholesky"])
class TestValidByConstruction:
    @given(data=st.data())
    def test_drawn(self, op, check, data):
        case = data.draw(cases(op))
        check(**case.args)
        assert not violation(op, case.args)

    def test_edges(self, op, check):
        for dtype in op.dtypes[:3]:
            for case in edge_cases(op, dtype):
                check(**case.args)
                assert not violation(op, case.args)


def test_a_seed_repeats_and_another_differs():
    first, again, other = ([c.digest for c in draw_batches(CONV, CONV.dtypes, 40, seed)] for seed in "112")
    assert first == again != other
    assert len(set(first)) == 40


def test_every_dtype_is_drawn():
    assert {case.args["x"].dtype for case in draw_batches(BINARY, BINARY.dtypes, 4000, "0")} == set(
        dtypes.CLASSES["any"]
    )


def test_a_strategy_shrinks_to_a_small_layout():
    assert find(cases(GATHER), lambda case: case.args["x"].ndim >= 2).args["x"].data.size <= 6


def test_the_edge_classes_of_a_unary_operator():
    tensors = [case.args["x"] for case in edge_cases(UNARY, "float32")]
    values = np.concatenate([each.data.reshape(-1) for each in tensors])
    size, top = np.abs(values), np.finfo("float32")
    for present in (np.isnan(values), np.isposinf(values), (values == 0) & np.signbit(values), size == top.max):
        assert present.any()
    assert ((size > 0) & (size < top.tiny)).any()
    assert {1 - top.eps, 1 + top.eps} <= set(size.tolist())
    decades = set(np.floor(np.log10(size[np.isfinite(size) & (size > 0)]) / 2).astype(int))
    assert set(range(-19, 19)) <= decades
    assert {(), (0,), (1,), (15,), (16,), (17,)} <= {each.shape for each in tensors}
    assert any(each.view for each in tensors)
    assert max(each.ndim for each in tensors) >= 6


@pytest.mark.parametrize("dtype", dtypes.CLASSES["signed"])
def test_integer_limits_meet_each_other(dtype):
    pairs = set()
    for case in edge_cases(BINARY, dtype):
        x, y = np.broadcast_arrays(case.args["x"].data, case.args["y"].data)
        pairs |= set(zip(x.reshape(-1).tolist(), y.reshape(-1).tolist(), strict=True))
    limits = (np.iinfo(dtype).min, -1, np.iinfo(dtype).max)
    assert {(x, y) for x in limits for y in limits} <= pairs


def test_outside_cases_break_one_constraint_each():
    found = outside_cases(CONV, "float32") + outside_cases(GATHER, "float32")
    assert {"L is below its bound", "axis is above its bound", "index holds an index past the end"} <= {
        case.outside for case in found
    }
    assert all(violation(CONV if "w" in case.args else GATHER, case.args) for case in found)


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"k": {"int": [3, 1]}}, "no call meets all of the constraints"),
        ({"x": {"tensor": "float", "shape": ["N * 10000", "N * 10000"]}}, "over the limit"),
        ({"x": {"tensor": "float"}, "k": {"int": [0, "x.shap[0]"]}}, "`x.shap\\[0\\]` failed"),
    ],
)
def test_constraints_that_cannot_be_met_are_a_mapping_error(params, cause):
    op = operator(params)
    with pytest.raises(MappingError, match=cause):
        draw_batches(op, op.dtypes, 8, "0")


@pytest.mark.parametrize("bounds", [[-100, np.inf], [-np.inf, 100]])
def test_values_on_a_long_half_line_do_not_crowd_at_its_end(bounds):
    op = operator({"x": {"tensor": "float64", "range": bounds}})
    values = np.concatenate([case.tensors["x"].data.ravel() for case in draw_batches(op, ["float64"], 100, "0")])
    assert bounds[0] <= values.min() <= values.max() <= bounds[1]
    assert np.mean(np.abs(values) < 10) > 0.4
