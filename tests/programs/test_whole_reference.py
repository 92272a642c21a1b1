"""The reference of a whole program, against what plain NumPy does with views and writes."""

import random

import numpy as np
import pytest
from whole_cases import OPERATORS, assign, step, whole

from pytest_craft.engine.whole.gradients import Slopes
from pytest_craft.engine.whole.reference import WholeReference
from pytest_craft.oracle.reference import NoReferenceError
from pytest_craft.program import codec
from pytest_craft.program.tensor import complex_cotangent, cotangent
from pytest_craft.report.text import given
from pytest_craft.runner.target import parse_target

X = np.arange(12, dtype="float32").reshape(3, 4)
TRANSPOSED = step("v0", "transpose", x="x0", axis0=0, axis1=1)


def results(case, side="pt"):
    return [each.data.tolist() for each in WholeReference(case, OPERATORS, parse_target(side)).results]


def test_a_write_through_a_view_reaches_its_base_and_not_an_earlier_copy():
    nodes = [TRANSPOSED, step("v1", "clone", x="x0"), step("v2", "add", ("in_place", "v0"), x="v0", y=1)]
    nodes.append(assign("v0", (0, (1, None)), 50))
    x = X + 1
    x.T[0, 1:] = 50
    assert results(whole(nodes, ["v0", "v1"], x0=X)) == [x.T.tolist(), X.tolist(), x.tolist()]


def test_a_reshape_is_a_view_only_where_strides_can_express_it():
    nodes = [TRANSPOSED, step("v1", "reshape", x="x0", shape=[-1]), step("v2", "reshape", x="v0", shape=[-1])]
    flat, copied, _ = results(whole([*nodes, assign("x0", (0, 0), 50)], ["v1", "v2"], x0=X))
    assert (flat[0], copied[0]) == (50, 0)


def test_tensorflow_has_no_views():
    assert results(whole([TRANSPOSED, assign("x0", (0, 0), 50)], ["v0"], x0=X), "tf")[0] == X.T.tolist()


def test_a_write_that_reads_its_own_memory_has_a_result_only_through_a_copy():
    earlier = step("v0", "slice", x="x0", axis=0, start=None, stop=-1, step=1)
    copied = whole([earlier, step("v1", "clone", x="v0"), assign("x0", ((1, None),), "v1")], [], x0=X)
    assert results(copied) == [X[[0, 0, 1]].tolist()]
    with pytest.raises(NoReferenceError, match="reads memory while it writes"):
        results(whole([earlier, assign("x0", ((1, None),), "v0")], [], x0=X))


def test_a_write_to_a_broadcast_tensor_has_no_result():
    wide = step("v0", "broadcast_to", x="x0", batch=[2], shape=[2, 3, 4])
    with pytest.raises(NoReferenceError, match="twice to one place"):
        results(whole([wide, assign("v0", (), 1)], [], x0=X))


def test_a_number_outside_the_dtype_keeps_its_value_and_a_result_wraps():
    x = np.int8([-7, 120])
    assert results(whole([step("v0", "clamp", x="x0", low=-3, high=260)], ["v0"], x0=x))[0] == [-3, 120]
    assert results(whole([step("v0", "add", x="x0", y=10)], ["v0"], x0=x))[0] == [3, -126]


def test_python_numbers_move_on_from_call_to_call():
    numbers = {"n0": "generator.randint(1, 99) + number * x0.shape[0]"}
    x, longer = np.int64([0]), np.int64([0, 0])
    case = whole([step("v0", "add", x="x0", y="n0")], ["v0"], given=(100, 1000), numbers=numbers, x0=x, x0_2=longer)
    twin = random.Random(0)
    assert results(case)[:2] == [[twin.randint(1, 99) + 100], [twin.randint(1, 99) + 2000] * 2]


@pytest.mark.parametrize(("function", "is_decided"), [("relu", True), ("square", False)])
def test_a_tie_is_judged_only_if_no_rounding_can_break_it(function, is_decided):
    nodes = [step("v0", function, x="x0"), step("v1", "argmin", x="v0", axis=0, keepdims=False)]
    x = np.float32([2, -0.3, 0.3 if function == "square" else -4])
    reference = WholeReference(whole(nodes, ["v1"], x0=x), OPERATORS, parse_target("tf"))
    assert (reference.allowed(0) == 0) == is_decided


def test_a_cast_to_half_may_be_left_out_and_one_to_integers_may_not():
    def allows_the_input(dtype):
        nodes = [step("v0", "cast", x="x0", dtype=dtype), step("v1", "cast", x="v0", dtype="float32")]
        reference = WholeReference(whole(nodes, ["v1"], x0=np.float32([2.6])), OPERATORS, parse_target("pt"))
        return abs(reference.results[0].data - 2.6) <= reference.allowed(0)

    assert (allows_the_input("float16"), allows_the_input("int32")) == (True, False)


def slopes(case):
    reference = WholeReference(case, OPERATORS, parse_target("pt"))
    return np.array([Slopes(reference, "x0", 1.0).at(position) for position in range(case.tensors["x0"].data.size)])


def test_a_gradient_follows_writes_and_stops_at_a_detach():
    nodes = [step("v0", "detach", x="x0"), step("v1", "mul", x="x0", y="v0"), assign("v1", (1,), 7)]
    x = np.float64([2, 3, 4])
    found = slopes(whole(nodes, ["v1"], wrt=("x0",), x0=x))
    assert found[:, 0] == pytest.approx(cotangent((3,)) * x * [1, 0, 1])
    assert (found[:, 1].real < 0.01).all()


def test_a_complex_gradient_is_the_conjugate_slope():
    z = np.complex128([1 + 2j, -0.5j])
    found = slopes(whole([step("v0", "mul", x="x0", y="x0")], ["v0"], wrt=("x0",), x0=z))
    assert found[:, 0] == pytest.approx(complex_cotangent((2,)) * np.conj(2 * z))


def test_at_a_kink_each_subgradient_is_allowed():
    ((slope, allowed),) = slopes(whole([step("v0", "relu", x="x0")], ["v0"], wrt=("x0",), x0=np.float64([0])))
    assert abs(slope - 0) <= allowed.real >= abs(slope - cotangent((1,))[0])


def test_a_program_is_stored_whole_and_shown_as_its_lines():
    nodes = [step("v0", "identity", by_caller=True, x="x0"), assign("v0", ((1, None), 0), "n0")]
    nodes.append(step("v2", "mul", ("in_place", "x0"), x="x0", y=2))
    case = whole(nodes, ["v0"], given=(1.5,), numbers={"n0": "number + 1"}, x0=X)
    stored = codec.encode_case(case)
    assert codec.decode_case(stored).digest == case.digest
    assert given(stored)[1:] == [
        "n0 = number + 1",
        "v0 = x0   # outside the compiled function",
        "v0[1:, 0] = n0",
        "x0[...] = mul(x0, y=2)   # in place",
        "return v0",
    ]
    stored["nodes"][1]["write"]["at"][1] = 1
    assert codec.decode_case(stored).digest != case.digest
    stored["nodes"][1]["write"]["form"] = "inplace"
    with pytest.raises(ValueError, match='Did you mean "in_place"'):
        codec.decode_case(stored)
