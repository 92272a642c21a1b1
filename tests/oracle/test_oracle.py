"""The oracle on results that the test makes itself: right ones in working precision, and wrong ones."""

from functools import partial

import mpmath
import numpy as np
import pytest
import scipy.linalg
import scipy.special
from hypothesis import given
from hypothesis import strategies as st

from pytest_craft.catalog.loader import build_operator
from pytest_craft.oracle.judge import Judge
from pytest_craft.oracle.reference import NoReferenceError, Reference
from pytest_craft.oracle.wide import to_mpf
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Tensor, cotangent
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.target import Target

SIDE = Target("pt", "pt")
MISSING = object()
WEIGHT = float(cotangent(()))
seeds = st.integers(0, 2**32)


def f32(*values):
    return np.array(values, "float32")


def faults(reference, got, gradient=None, entry=(), **arrays):
    arrays = {name: np.asarray(each) for name, each in arrays.items()}
    params = {name: {"tensor": each.dtype.name} for name, each in arrays.items()}
    op = build_operator({"params": params, "reference": reference, "pt": "torch.f()", **dict(entry)}, "op")
    case = Case.call("op", {n: Tensor(a.dtype.name, a) for n, a in arrays.items()}, () if gradient is None else ("x",))
    outputs = [Tensor(each.dtype.name, np.asarray(each)) for each in (got if isinstance(got, tuple) else [got])]
    gradients = None if gradient is None else [None if gradient is MISSING else Tensor(gradient.dtype.name, gradient)]
    return Judge(op, case, op.reference, thorough=True).faults(SIDE, Outcome(outputs, gradients))


def verdicts(*args, **kwargs):
    return {each.verdict for each in faults(*args, **kwargs)}


@given(
    seeds, st.sampled_from(["exp", "log", "tanh", "sin", "sqrt"]), st.sampled_from(["float16", "float32", "float64"])
)
def test_a_right_kernel_agrees_over_the_whole_range(seed, name, dtype):
    rng, top = np.random.default_rng(seed), np.log(np.finfo(dtype).max.item())
    with np.errstate(all="ignore"):
        x = (np.exp(rng.uniform(-top, top, 50)) * rng.choice([-1, 1], 50)).astype(dtype)
        assert not faults(f"np.{name}(x)", getattr(np, name)(x), x=x)


@given(seeds, st.sampled_from([("float16", 0.05), ("float32", 1e-3), ("float64", 1e-6)]))
def test_one_wrong_element_is_a_defect_at_that_element(seed, setting):
    rng, (dtype, error) = np.random.default_rng(seed), setting
    x, position = rng.uniform(0.5, 2, 30).astype(dtype), rng.integers(30)
    got = np.exp(x)
    got[position] *= 1 + error
    (fault,) = faults("np.exp(x)", got, x=x)
    assert (fault.verdict, fault.severity, fault.positions.tolist()) == ("defect", "high", [position])


@given(seeds, st.integers(1, 20_000), st.sampled_from([0, 1, 1000]), st.sampled_from([0, 1, 100]))
def test_a_long_sum_added_one_by_one_agrees(seed, length, offset, scale):
    x = (offset + 0.1 + scale * np.random.default_rng(seed).standard_normal(length)).astype("float32")
    assert not faults("np.sum(x)", np.cumsum(x)[-1], x=x)


def test_the_gradient_of_a_deviation_may_keep_the_rounding_of_the_mean():
    x = f32(99.6, 100)
    right = np.float32(WEIGHT) * (x - x.mean()) / (2 * x.std())
    assert abs(right.sum()) > 1e-5
    assert not faults("np.std(x)", x.std(), right, x=x)
    assert verdicts("np.std(x)", x.std(), right * np.float32(1.01), x=x) == {"defect"}


def test_a_scale_may_overflow_with_one_factor_of_a_sum_of_products():
    a, b = np.full((1, 1, 1), -1e308), np.full((1, 1, 1), -0.1)
    assert "defect" not in verdicts("2 * np.sum(a @ b, 0)", np.full((1, 1), np.inf), a=a, b=b)
    assert verdicts("2 * np.sum(a @ b, 0)", np.full((1, 1), np.inf), a=a / 4, b=b) == {"defect"}


def test_several_values_on_the_edges_of_a_bin_may_each_fall_either_way():
    reference, x = "ref.reduction.histogram(x, 16, -8.0, 16.0)", f32(0, -2.582e-08, 1e-34, 0, 0, 0.99999917)
    assert not faults(reference, np.bincount([8] * 6, minlength=16), x=x)
    assert verdicts(reference, np.bincount([8] * 5 + [10], minlength=16), x=x) == {"defect"}


@pytest.mark.parametrize("side", [-1, 1])
def test_a_one_sided_slope_is_right_at_every_position(side):
    x = np.zeros(300)
    slopes = side * cotangent(x.shape).astype(float)
    assert not faults("scipy.special.i0e(x)", x + 1, slopes, x=x)
    assert verdicts("scipy.special.i0e(x)", x + 1, slopes * (1 + 1e-9), x=x) == {"defect"}


def test_an_exact_operator_may_not_be_off_by_one_step():
    x, y, exact = f32(2, 0.3), f32(1, 1), {"accuracy": "exact"}
    reference = "np.nextafter(x.astype('float32'), y.astype('float32'))"
    assert not faults(reference, np.nextafter(x, y), entry=exact, x=x, y=y)
    (fault,) = faults(reference, x, entry=exact, x=x, y=y)
    assert (fault.verdict, fault.positions.tolist()) == ("defect", [0, 1])


@pytest.mark.parametrize("x", [f32(1e8, 1, -1e8), f32(*[0.1] * 2048, *[-0.1] * 2048), f32(3e38, 3e38, -3e38)])
def test_cancellation_and_the_order_of_overflow_are_not_faults(x):
    with np.errstate(all="ignore"):
        assert verdicts("np.sum(x)", np.cumsum(x)[-1], x=x) <= {"unjudged"}


def test_a_dropped_term_and_a_stalled_accumulator_are():
    assert verdicts("np.sum(x)", np.float32(999), x=np.ones(1000, "float32")) == {"defect"}
    assert verdicts("np.sum(x)", np.float16(2048), x=np.ones(3000, "float16")) == {"defect"}


@given(seeds, st.integers(0, 5))
def test_an_ill_conditioned_solve_agrees_and_a_wrong_one_does_not(seed, digits):
    rng = np.random.default_rng(seed)
    left, right = (np.linalg.qr(rng.standard_normal((6, 6)))[0] for _ in range(2))
    a, b = (left * np.logspace(0, -digits, 6) @ right).astype("float32"), rng.standard_normal((6, 1)).astype("float32")
    got, entry = scipy.linalg.lu_solve(scipy.linalg.lu_factor(a), b), {"accuracy": "normwise"}
    assert not faults("np.linalg.solve(a, b)", got, entry=entry, a=a, b=b)
    assert digits > 3 or verdicts("np.linalg.solve(a, b)", -got, entry=entry, a=a, b=b) == {"defect"}


def test_two_ties_may_each_fall_their_own_way():
    x = f32([1e12, 0, 0], [0, 1e12, 0], [1, 0, 0]) + np.diag(f32(0, 0, 1e12))
    first_columns = f32([0, 0, 1.5e-24], [0, 0, 0], [3e-12, 0, -1.5e-24])
    entry, value = {"accuracy": "normwise"}, np.float32(1)
    assert not verdicts("np.linalg.cond(x, -1)", value, first_columns, entry, x=x) - {"unjudged"}
    assert "defect" in verdicts("np.linalg.cond(x, -1)", value, 100 * first_columns, entry, x=x)


def test_a_lost_tail_is_imprecise_unless_the_operator_exists_for_it():
    x = f32(1e-10)
    assert verdicts("np.log1p(x)", np.log(1 + x), x=x) == {"imprecise"}
    assert verdicts("np.log1p(x)", np.log(1 + x), entry={"accuracy": "relative"}, x=x) == {"defect"}


def test_each_element_has_the_severity_of_its_own_input():
    found = faults("np.abs(x)", f32(7, 7, 7, 7), x=f32(1, 1e30, np.nan, 1e-40))
    assert {(each.input_class, each.severity) for each in found} == {
        ("ordinary", "high"),
        ("huge", "medium"),
        ("nan", "low"),
        ("subnormal", "low"),
    }


def test_integers_are_exact():
    x = np.array([2**53, 1])
    assert verdicts("np.sum(x)", np.int64(2**53), x=x) == {"defect"}
    assert not faults("np.sum(x)", np.int64(2**53 + 1), x=x)


def test_float64_is_not_blamed_for_the_reference_overflowing():
    x = np.array([3e200, 4e200])
    assert not faults("np.sqrt(np.sum(x * x))", np.float64(5e200), x=x)


def test_dtype_and_shape_are_checked_apart():
    x = f32(1, 2)
    assert [each.check for each in faults("np.abs(x)", x.astype(float), x=x)] == ["dtype"]
    assert [each.check for each in faults("np.abs(x)", x[None], x=x)] == ["shape"]


def test_flushed_subnormals_have_their_own_symptom():
    assert [each.symptom for each in faults("np.log(x)", f32(-np.inf, -100), x=f32(1e-40, 1e-40))] == ["wrong", "flush"]


def test_a_branch_cut_follows_the_sign_of_zero():
    x = np.array([complex(-4, -0.0)], "complex64")
    assert not faults("np.sqrt(x)", np.sqrt(x), x=x)
    assert verdicts("np.sqrt(x)", -np.sqrt(x), x=x) == {"defect"}


def test_a_convention_excuses_only_what_it_says():
    convention = {"targets": "pt", "when": "x == 0", "reference": "x < 0", "fact": "Defined as x < 0."}
    entry, x = {"conventions": [convention]}, f32(-0.0, -1)
    assert verdicts("np.signbit(x)", np.array([False, True]), entry=entry, x=x) == {"convention"}
    assert verdicts("np.signbit(x)", np.array([False, False]), entry=entry, x=x) == {"convention", "defect"}
    other = {"conventions": [convention | {"targets": "tf"}]}
    assert verdicts("np.signbit(x)", np.array([False, True]), entry=other, x=x) == {"defect"}


def test_a_composed_binding_is_never_blamed():
    entry = {"pt": {"call": "torch.f()", "composed": True}}
    assert verdicts("np.abs(x)", f32(np.inf), entry=entry, x=f32(1e30)) == {"convention", "unjudged"}
    assert [each.blamed for each in faults("np.abs(x)", f32(5), entry=entry, x=f32(1))] == [False]


def test_any_order_of_ties_is_right_but_a_repeated_index_is_not():
    entry = {"observe": "(np.take(x, out), np.sort(out))", "accuracy": "exact", "returns": "index"}
    x = f32(2, 1, 1)
    assert not faults("np.argsort(x)", np.array([2, 1, 0]), entry=entry, x=x)
    assert verdicts("np.argsort(x)", np.array([1, 1, 0]), entry=entry, x=x) == {"defect"}


@given(seeds)
def test_a_random_operator_is_judged_by_its_distribution(seed):
    entry, x = {"distribution": "scipy.stats.uniform(0, 1)"}, np.zeros(4000, "float32")
    sample = np.random.default_rng(seed).random(4000, "float32")
    assert not faults("x", sample, entry=entry, x=x)
    assert [each.symptom for each in faults("x", sample**2, entry=entry, x=x)] == ["distribution"]
    assert [each.symptom for each in faults("x", sample * 1.01, entry=entry, x=x)] == ["support"]


@given(seeds)
def test_a_right_gradient_agrees_and_a_slightly_wrong_one_does_not(seed):
    x = np.random.default_rng(seed).standard_normal(5).astype("float32")
    y, weights = scipy.special.softmax(x), cotangent((5,)).astype("float32")
    gradient = y * (weights - y @ weights)
    assert not faults("scipy.special.softmax(x)", y, gradient, x=x)
    assert {each.check for each in faults("scipy.special.softmax(x)", y, gradient * 1.01, x=x)} == {"gradient"}


@pytest.mark.parametrize(("slope", "valid"), [(-1, True), (0, True), (0.5, True), (1, True), (2, False)])
def test_any_subgradient_is_right_at_a_kink(slope, valid):
    assert bool(faults("np.abs(x)", f32(0), f32(WEIGHT * slope), x=f32(0))) != valid


@pytest.mark.parametrize("gradient", [f32(1, 0, 0), f32(0, 0, 1), f32(1, 1, 1) / 3])
@pytest.mark.parametrize("reference", ["np.max(x)", "np.median(x)"])
def test_any_share_among_ties_is_right(reference, gradient):
    assert not faults(reference, np.float32(2), WEIGHT * gradient, x=f32(2, 2, 2))


def test_an_extreme_element_does_not_spoil_the_gradient_of_its_neighbour():
    x = np.array([-1.7e308, 2])
    assert not faults("np.negative(x)", -x, -cotangent((2,)), x=x)


def test_a_gradient_must_be_finite_where_the_function_is_smooth():
    x = f32(2, 0, 5)
    assert not faults("np.prod(x)", np.float32(0), f32(0, 10 * WEIGHT, 0), x=x)
    assert [each.symptom for each in faults("np.prod(x)", np.float32(0), f32(0, np.nan, 0), x=x)] == ["nan"]


@pytest.mark.parametrize(
    ("name", "exact"), [("erfinv", mpmath.erfinv), ("gammaln", mpmath.loggamma), ("i0", lambda x: mpmath.besseli(0, x))]
)
def test_the_wide_reference_has_more_digits_than_float64(name, exact):
    entry = {"params": {"x": {"tensor": "float64"}}, "reference": f"scipy.special.{name}(x)", "pt": "torch.f()"}
    op = build_operator(entry, "op")
    (value,) = Reference(op, Case.call("op", {"x": dtypes.make(0.3, "float64")}), op.reference, "mpmath").outputs
    with mpmath.workprec(200):
        assert abs(to_mpf(value) / exact(mpmath.mpf(0.3)) - 1) < 2 * np.finfo(np.longdouble).eps.astype(float)


def test_the_slope_of_lgamma_is_right_beside_a_negative_pole():
    x = np.array([0.5, -1 + 20 * 2.0**-53])
    right = np.array([float(mpmath.digamma(each)) for each in x]) * cotangent((2,))
    assert not faults("scipy.special.gammaln(x)", scipy.special.gammaln(x), right, x=x)
    assert verdicts("scipy.special.gammaln(x)", scipy.special.gammaln(x), right * [1.01, 1], x=x) == {"defect"}


def test_a_result_on_which_scipy_underflows_early_is_held_to_mpmath():
    x = np.full(300, 0.2131295144893962)
    reference, entry = "scipy.special.betainc(488.8324994494115, 39.60543202224703, x)", {"elementwise": True}
    assert verdicts(reference, np.full(300, 4.0488283416868026e-274), entry=entry, x=x) <= {"imprecise"}
    assert "defect" in verdicts(reference, np.full(300, 4.05e-274), entry=entry, x=x)


@pytest.mark.parametrize(("slip", "failing"), [(1.06, set()), (1.3, {"defect"})])
def test_the_gradient_of_logsumexp_may_have_the_rounding_of_its_result_in_an_exponent(slip, failing, operators):
    op, x = operators["logsumexp"], dtypes.make(np.random.default_rng(0).uniform(0, 0.1, 8195), "bfloat16")
    case = Case.call(op.name, {"x": x, "axes": [0], "keepdims": False}, ("x",))
    total = dtypes.make(scipy.special.logsumexp(x.data), "bfloat16")
    gradient = dtypes.make(scipy.special.softmax(x.data) * WEIGHT * slip, "bfloat16")
    found = Judge(op, case, op.reference, thorough=True).faults(SIDE, Outcome([total], [gradient]))
    assert {each.verdict for each in found} - {"imprecise"} == failing


def test_a_group_that_is_summed_term_by_term_agrees_and_a_one_pass_variance_does_not():
    x = np.full((1, 8, 16, 16), 1.3, "float32")
    x.flat[::16] = np.random.default_rng(0).uniform(0, 1.3, 128)

    def mean(values):
        return np.cumsum(values)[-1] / np.float32(values.size)

    def judged(x, variance):
        got = (x - mean(x)) / np.sqrt(variance + np.float32(1e-5))
        return verdicts("ref.normalization.group_norm(x, 1, np.ones(8, x.dtype), np.zeros(8, x.dtype), 1e-5)", got, x=x)

    assert not judged(x, mean(np.square(x - mean(x))))
    assert "defect" in judged(x + 30, mean(np.square(x + 30)) - np.square(mean(x + 30)))


def test_lapack_is_not_given_an_infinity_on_which_it_would_hang():
    op = build_operator(
        {"params": {"a": {"tensor": "float64"}}, "reference": "np.linalg.svd(a)", "pt": "torch.f()"}, "op"
    )
    reference = Reference(op, Case.call("op", {"a": Tensor("float64", np.ones((3, 3)))}), op.reference, "long")
    reference.values["a"][0, 0] = np.longdouble(np.finfo("float64").max) * 2
    with pytest.raises(NoReferenceError, match="past float64's range"):
        reference.raw(reference.values)


def test_no_allowance_is_a_constant():
    x = np.random.default_rng(0).random(4096).astype("float16")
    assert verdicts("scipy.special.softmax(x)", x * 0, x=x) == {"defect"}
    assert verdicts("x * x", f32(0), x=f32(1e-4)) == {"defect"}


def test_a_large_row_does_not_hide_an_error_in_the_others():
    x = f32(1e4, 1, 2, 3).reshape(4, 1).repeat(5, 1)
    (fault,) = faults("x.sum(1)", x.sum(1) * f32(1, 1, 1.0001, 1), x=x)
    assert (fault.verdict, fault.positions.tolist()) == ("defect", [2])


def test_an_intermediate_may_overflow_its_accumulator_but_not_float16():
    assert verdicts("np.sqrt(np.sum(x * x))", np.float32(np.inf), x=f32(3e30, 4e30)) == {"unjudged"}
    assert verdicts("np.sqrt(np.sum(x * x))", np.float16(np.inf), x=np.float16([300, 400])) == {"defect"}


@pytest.mark.parametrize(
    ("reference", "value", "x"),
    [
        ("np.std(x)", 0, f32(2e38, 2e38)),
        ("np.where([False, True], x * x / 2, 1)[:1].sum()", 1, f32(2e19, 1)),
        ("x[0] * x[1]", 2e8, f32(2e38, 1e-30)),
    ],
)
def test_a_gradient_that_is_not_finite_is_not_judged_where_a_step_nears_overflow(reference, value, x):
    assert verdicts(reference, np.float32(value), f32(np.nan, np.nan), x=x) == {"unjudged"}


@pytest.mark.parametrize(
    ("reference", "value", "gradient", "x"),
    [
        ("np.std(x)", 0, f32(np.nan, np.nan), f32(2, 2)),
        ("x[0] * x[1]", 2e15, f32(np.nan, np.inf), f32(2e30, 1e-15)),
        ("x[0] * x[1]", 2e8, f32(7, 7), f32(2e38, 1e-30)),
        ("x.max()", 2e38, f32(np.nan, np.nan), f32(2e38, 1)),
        ("x[0] * x[1]", 8000, np.float16([np.nan, np.nan]), np.float16([8000, 1])),
    ],
)
def test_any_other_wrong_gradient_is_still_a_defect(reference, value, gradient, x):
    found = faults(reference, x.dtype.type(value), gradient, x=x)
    assert {(each.verdict, each.check) for each in found} == {("defect", "gradient")}


def test_a_gate_may_fall_either_way_only_after_an_overflow():
    gated = "np.maximum(np.sqrt(x[0] * x[0]) - x[1], 0)"
    assert verdicts(gated, np.float32(2e19), f32(0, 0), x=f32(2e19, 1)) == {"unjudged"}
    assert verdicts(gated, np.float32(1e19), f32(0, 0), x=f32(1e19, 1)) == {"defect"}
    assert "defect" in verdicts("np.sqrt(x[0] * x[0]) - x[1]", np.float32(2e19), f32(0, 0), x=f32(2e19, 1))


def test_a_product_may_overflow_in_another_order():
    big, small = f32(1e30), f32(1e-30)
    assert verdicts("x * y * z", f32(np.inf), x=small, y=big, z=big) == {"unjudged"}
    assert verdicts("x * y", f32(np.inf), x=small, y=big) == {"defect"}


def test_rounding_may_decide_a_threshold_unless_the_step_is_exact():
    assert not faults("np.floor(x / y)", f32(10), x=f32(1), y=f32(0.1))
    assert verdicts("np.floor(x / y)", f32(11), x=f32(1), y=f32(0.1)) == {"defect"}
    assert verdicts("x / y >= 2", np.array([False]), x=f32(1), y=f32(0.5)) == {"defect"}


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_one_wrong_element_of_a_large_gradient_is_found(dtype):
    x = np.random.default_rng(0).standard_normal((100, 50)).astype(dtype)
    x[0, 0] = 1e-6
    gradient = np.repeat(cotangent((100, 1)), 50, 1).astype(dtype)
    assert not faults("x.sum(1)", x.astype(float).sum(1).astype(dtype), gradient, x=x)
    gradient[61, 17] *= 1.1
    (fault,) = faults("x.sum(1)", x.astype(float).sum(1).astype(dtype), gradient, x=x)
    assert (fault.check, fault.positions.tolist()) == ("gradient", [61 * 50 + 17])


def test_a_missing_gradient_is_a_fault_unless_it_would_be_zero():
    assert [each.symptom for each in faults("np.abs(x)", f32(2), MISSING, x=f32(2))] == ["missing"]
    assert not faults("np.floor(x)", f32(2), MISSING, x=f32(2.5))


@pytest.mark.parametrize("reference", ["np.abs(x).sum()", "np.sqrt(np.sum(x * x))", "np.std(x)"])
def test_nan_at_a_kink_is_a_fault(reference):
    assert not faults(reference, np.float32(0), f32(0, 0), x=f32(0, 0))
    assert [each.symptom for each in faults(reference, np.float32(0), f32(np.nan, np.nan), x=f32(0, 0))] == ["nan"]


def test_any_gradient_passes_where_the_slope_is_unbounded():
    assert verdicts("np.sqrt(x)", f32(0), f32(np.nan), x=f32(0)) == {"unjudged"}


def test_a_backward_pass_that_ignores_the_weight_of_a_single_output_fails():
    assert verdicts("np.sum(x)", np.float32(3), f32(1, 1), x=f32(1, 2)) == {"defect"}


def test_a_documented_subgradient_is_the_only_right_one():
    entry = {"pt": {"call": "torch.f()", "subgradient": "least"}}
    assert not faults("np.maximum(x, 0)", f32(0), f32(0), entry, x=f32(0))
    assert verdicts("np.maximum(x, 0)", f32(0), f32(WEIGHT), entry, x=f32(0)) == {"defect"}
    assert not faults("np.max(x)", np.float32(2), f32(WEIGHT, WEIGHT) / 2, entry, x=f32(2, 2))
    assert verdicts("np.max(x)", np.float32(2), f32(WEIGHT, 0), entry, x=f32(2, 2)) == {"defect"}


def test_a_documented_tie_is_the_only_right_one():
    entry, x = {"observe": "np.take(x, out)", "accuracy": "exact", "returns": "index"}, f32(1, 2, 2)
    first = entry | {"pt": {"call": "torch.f()", "ties": "first"}}
    assert not faults("np.argmax(x)", np.int64(2), entry=entry, x=x)
    assert not faults("np.argmax(x)", np.int64(1), entry=first, x=x)
    assert [each.symptom for each in faults("np.argmax(x)", np.int64(2), entry=first, x=x)] == ["tie"]


def test_the_gradient_of_a_result_that_follows_a_convention_is_still_judged():
    entry, x = {"conventions": [{"behaves_as": "3 * x", "fact": "It is documented as three times."}]}, f32(2)
    assert verdicts("2 * x", 3 * x, f32(3 * WEIGHT), entry, x=x) == {"convention"}
    assert verdicts("2 * x", 3 * x, f32(4 * WEIGHT), entry, x=x) == {"convention", "defect"}


def test_a_wrong_value_is_shown_beside_the_formula_of_its_convention():
    entry, x = {"conventions": [{"behaves_as": "3 * x", "fact": "It is documented as three times."}]}, f32(2)
    (fault,) = faults("2 * x", f32(6.01), entry=entry, x=x)
    assert (fault.verdict, fault.expected.tolist()) == ("defect", [6])
    assert "three times" in fault.detail


def test_a_singular_value_below_the_rounding_of_the_largest_may_count_or_not():
    swamped = np.array([[-1e250, 0, 0], [0, 0, 1]])
    reference = "np.linalg.matrix_rank(x, 0.013)"
    assert not faults(reference, np.int64(1), x=swamped)
    assert verdicts(reference, np.int64(0), x=swamped) == {"defect"}
    assert verdicts(reference, np.int64(1), x=np.array([[-1e9, 0, 0], [0, 0, 1]])) == {"defect"}


def test_a_slope_that_is_differenced_far_out_in_a_tail_is_not_held_to_its_own_noise():
    a, far = np.array([0.011484108911111178]), np.array([271.85765702611127])
    with mpmath.workdps(50):
        slope = mpmath.diff(lambda a: mpmath.gammainc(a, far[0], regularized=True), a[0])
    value, gradient = scipy.special.gammaincc(a, far), np.array([WEIGHT * float(slope)])
    reference = "scipy.special.gammaincc(x, far)"
    assert not faults(reference, value, gradient, x=a, far=far)
    assert verdicts(reference, value, gradient * (1 + 1e-6), x=a, far=far) == {"defect"}


def test_a_determinant_whose_backward_error_overflows_is_not_judged():
    swamped = np.array([[1e4 - 1e4j, -3e154j, -30 - 3e154j], [0.3, 2 + 0.3j, 0.3 + 1j], [10 - 2j, 0.5j, 30]])
    entry = {"accuracy": "normwise"}
    assert verdicts("np.linalg.det(x)", np.complex128(3e289), entry=entry, x=swamped) == {"unjudged"}
    swamped[0, 1:] *= 1e-152
    assert verdicts("np.linalg.det(x)", np.linalg.det(swamped) * 1.000001, entry=entry, x=swamped) == {"defect"}


def test_a_large_result_is_not_blamed_for_the_error_of_scipy():
    x = np.full(900, -1 + 20 * 2.0**-53)
    with mpmath.workdps(50):
        right = np.full(x.shape, float(mpmath.digamma(x[0])))
    assert abs(scipy.special.digamma(x[0]) / right[0] - 1) > 0.01
    entry = {"accuracy": "rounded"}
    assert not faults("scipy.special.digamma(x)", right, entry=entry, x=x)
    right[-1] *= -1
    (fault,) = faults("scipy.special.digamma(x)", right, entry=entry, x=x)
    assert fault.verdict == "defect"
    assert 899 in fault.positions


def test_a_gradient_may_be_flushed_just_above_the_normal_range_and_no_higher():
    assert "defect" not in verdicts("np.exp(x)", np.exp(f32(-86)), f32(0), x=f32(-86))
    assert verdicts("np.exp(x)", np.exp(f32(-80)), f32(0), x=f32(-80)) == {"defect"}


def test_the_backward_pass_of_a_norm_may_reuse_its_rounded_mean():
    x, weight, eps = f32(2.43, 2.48), f32(1, 3), np.float32(1e-5)
    centred = x - x.mean()
    deviation = np.sqrt(np.square(centred).mean() + eps)
    y, g = centred / deviation, weight * cotangent(x.shape).astype("float32")
    gradient = (g - g.mean() - y * (g * y).mean()) / deviation
    reference = "ref.normalization.layer_norm(x, 1, weight, 0 * weight, 1e-5)"
    assert not faults(reference, y * weight, gradient, x=x, weight=weight)
    assert verdicts(reference, y * weight, gradient * np.float32(1.05), x=x, weight=weight) == {"defect"}


@pytest.mark.parametrize("seed", range(4))
def test_an_eigensolver_may_lose_what_the_norm_of_its_matrix_allows(seed):
    """One eigenvalue is 600 times the others, so every solver's error in those is far above an element's rounding."""
    half = np.random.default_rng(seed).integers(48, 51, (58, 58))
    x = (half + half.T).astype("float32")
    values, vectors = scipy.linalg.eigh(x, driver="evd")
    kept = abs(values) > 0.0013 * abs(values).max()
    got = vectors[:, kept] / values[kept] @ vectors[:, kept].T
    judged = partial(verdicts, "np.linalg.pinv(x, 0.0013)", entry={"accuracy": "normwise"}, x=x)
    assert judged(got) <= {"imprecise"}
    assert "defect" in judged(got * np.float32(1.02))


@pytest.mark.parametrize(("roundings", "is_right"), [(8, True), (24, True), (200, False)])
def test_reflections_of_nearly_equal_elements_lose_several_roundings_of_the_norm(roundings, is_right):
    """SciPy's `eigh` has a backward error of 7 on these, and up to 25. Here it all mixes two vectors at the cutoff."""
    half = np.random.default_rng(0).normal(50, 0.5, (48, 48))
    x = (half + half.T).astype("float32")
    vectors, values, _ = np.linalg.svd(x.astype(float))
    kept = np.count_nonzero(values > 0.0013 * values[0])
    error = roundings * 2.0**-24 * values[0] * np.outer(vectors[:, kept - 1], vectors[:, kept + 1])
    got = np.linalg.pinv(x + error + error.T, 0.0013).astype("float32")
    found = verdicts("np.linalg.pinv(x, 0.0013)", got, entry={"accuracy": "normwise"}, x=x)
    assert ("defect" not in found) == is_right


@pytest.mark.parametrize(("coordinate", "is_right"), [(-0.49999997, True), (-0.4999, False)])
def test_a_grid_coordinate_may_be_rounded_onto_a_tie(coordinate, is_right):
    x, grid = f32(0, 1, 0, 0).reshape(1, 1, 1, 4), f32(coordinate, 0).reshape(1, 1, 1, 2)
    reference = "ref.resampling.grid_sample(x, grid, 'nearest', 'zeros', False)"
    assert ("defect" not in verdicts(reference, np.zeros((1, 1, 1, 1), "float32"), x=x, grid=grid)) == is_right
