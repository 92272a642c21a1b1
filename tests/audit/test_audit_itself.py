"""The audit rejects false alarms, and its formulas agree with a framework where that is right."""

import numpy as np
import pytest
from calculation import Calculation
from checks import check_record, is_wrong_here, returned, run

from pytest_craft.engine.known import Known


def tensor(values, dtype="float32"):
    return {"dtype": dtype, "values": values}


def entry(operator, example, expected=None, observed=None, **keys):
    keys = {"target": "pt", "reason": "Planted.", "symptoms": ["wrong"]} | keys
    return Known(operator=operator, example=example, expected=expected, observed=observed, **keys)


def gradient_entry(operator, example, expected=None, observed=None, **keys):
    return entry(operator, example, expected, observed, check="gradient", **keys)


ONE = {"x": tensor([1.0])}
KINK = {"x": tensor([[0.0]]), "weight": tensor([0.5])}
OVERLAPPING_TIES = {"x": tensor([[[1.0, 1.0, 1.0]]]), "size": 2}
CANCELLING = {"x": tensor([1.0, -1.0]), "axes": None, "keepdims": False}
CONSTANT = {"x": tensor([0.1]), "axis": 0, "p": 2, "eps": 1e-12}

FALSE_ALARMS = {
    "the right value": entry("exp", ONE, "[2.7182817]", "[2.7182817]"),
    "the next float32": entry("exp", ONE, "[2.7182817]", "[2.718282]"),
    "rounding to float16": entry("exp", {"x": tensor([1.0], "float16")}, "[2.7182817]", "[2.71875]"),
    "a true overflow": entry("exp", {"x": tensor([12.0], "float16")}, "[162754.8]", "[inf]"),
    "terms that cancel": entry("sum", CANCELLING, "0", "6e-08"),
    "the right gradient": gradient_entry("exp", ONE, "[4.0774226]", "[4.077423]"),
    "another subgradient": gradient_entry("prelu", KINK, "[[0.75]]", "[[1.5]]"),
    "ties in two windows": gradient_entry("adaptive_max_pool1d", OVERLAPPING_TIES, "[1.5, -0.5, 0]", "[0, 1.5, -0.5]"),
    "a saturated slope": gradient_entry("tanh", {"x": tensor([10.0])}, "[1.2366922e-08]", "[0]"),
    "slopes that cancel": gradient_entry("normalize", CONSTANT, "[0]", "[1e-06]"),
}
FAULTS = {
    "a wrong value": entry("exp", ONE, "[2.7182817]", "[2.7184]"),
    "a wrong gradient": gradient_entry("exp", ONE, "[4.0774226]", "[2.7182817]"),
    "a missing gradient": gradient_entry("exp", ONE, "[4.0774226]", "[0]", symptoms=["missing"]),
    "no subgradient": gradient_entry("prelu", KINK, "[[0.75]]", "[[0.5]]"),
    "NaN at a kink": gradient_entry("prelu", KINK, "[[0.75]]", "[[nan]]"),
}
WRONG_EXPECTATIONS = {
    "a value": entry("exp", ONE, "[2.71829]", "[0]"),
    "too few digits for float64": entry("exp", {"x": tensor([1.0], "float64")}, "[2.7182817]", "[0]"),
    "a gradient without the cotangent": gradient_entry("exp", ONE, "[2.7182817]", "[0]"),
    "an unbounded slope": gradient_entry("cbrt", {"x": tensor([0.0])}, "[0]", "[nan]"),
}


@pytest.mark.parametrize("name", FALSE_ALARMS)
def test_a_right_result_filed_as_a_defect_fails(name, operators):
    with pytest.raises(AssertionError, match="rounding or a subgradient explains"):
        check_record(FALSE_ALARMS[name], operators)


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_passes_only_with_its_wrong_result(name, operators):
    fault = FAULTS[name]
    check_record(fault, operators)
    with pytest.raises(AssertionError, match="rounding or a subgradient explains"):
        check_record(fault.model_copy(update={"observed": fault.expected}), operators)


@pytest.mark.parametrize("name", WRONG_EXPECTATIONS)
def test_a_wrong_expectation_fails(name, operators):
    with pytest.raises(AssertionError, match="but the definition gives"):
        check_record(WRONG_EXPECTATIONS[name], operators)


def test_an_entry_without_a_formula_fails_and_says_so(operators):
    with pytest.raises(AssertionError, match="cosh has no formula: add one to FORMULAS"):
        check_record(entry("cosh", ONE, "[1.5430807]", "[0]"), operators)


@pytest.mark.frameworks
@pytest.mark.parametrize("check", ["value", "gradient"])
def test_a_further_example_on_which_the_framework_is_right_is_not_confirmed(check, operators, pool):
    planted = entry("exp", ONE, check=check, also=["tanh"], examples={"tanh": ONE})
    assert not is_wrong_here(planted, "tanh", operators, pool)


def normal(*shape, seed=0):
    return tensor(np.random.default_rng(seed).standard_normal(shape).tolist(), "float64")


POSITIVE_DEFINITE = [[[2.0, 0.5], [0.5, 1.0]], [[3.0, -1.0], [-1.0, 4.0]]]
DECODER = {"x": normal(1, 2, 2), "memory": normal(1, 3, 2, seed=1), "w": normal(10, 2, 2), "b": normal(10, 2)}
CALLS = [
    ("adaptive_max_pool1d", {"x": normal(1, 2, 5), "size": 3}),
    ("adaptive_max_pool2d", {"x": normal(1, 1, 3, 5), "size": [4, 2]}),
    ("adaptive_max_pool3d", {"x": normal(1, 1, 3, 2, 3), "size": [2, 1, 2]}),
    ("addcdiv", {"x": normal(2, 3), "y": normal(3, seed=1), "z": normal(2, 1, seed=2), "value": 1.0}),
    *[("cdist", {"x": normal(2, 2, 3), "y": normal(2, 1, 3, seed=1), "p": p}) for p in (1.0, 2.0, 3.0, np.inf)],
    *[(name, {"x": normal(3, 5), "axes": axes}) for name in ("fftshift", "ifftshift") for axes in (None, [-1])],
    ("logcumsumexp", {"x": normal(2, 4), "axis": -1}),
    ("logdet", {"a": tensor(POSITIVE_DEFINITE, "float64")}),
    *[("logit", {"x": tensor([0.01, 0.3, 0.95], "float64"), "eps": eps}) for eps in (None, 0.125)],
    ("max_pool3d", {"x": normal(1, 1, 3, 2, 3), "kernel": [2, 1, 2], "stride": 1, "padding": 0, "ceil_mode": False}),
    ("mish", {"x": normal(5)}),
]
for norm_first in (False, True):
    CALLS.append(
        ("transformer_decoder_layer", DECODER | {"heads": 2, "depth": 1, "width": 2, "norm_first": norm_first})
    )
for mode in ("bilinear", "nearest"):
    for padding_mode in ("zeros", "border", "reflection"):
        for align_corners in (False, True):
            options = {"mode": mode, "padding_mode": padding_mode, "align_corners": align_corners}
            CALLS.append(("grid_sample", {"x": normal(1, 2, 2, 3), "grid": normal(1, 2, 3, 2, seed=3)} | options))
CALLS.append(("grid_sample_3d", {"x": normal(1, 1, 2, 3, 2), "grid": normal(1, 1, 2, 2, 3, seed=1)}))


@pytest.mark.frameworks
@pytest.mark.parametrize(("name", "example"), CALLS, ids=[name for name, _ in CALLS])
def test_a_formula_gives_the_values_and_gradients_of_pytorch(name, example, operators, pool):
    calculation = Calculation(gradient_entry(name, example).case(operators[name]), operators)
    outcome = run(calculation, "pt", pool)
    assert calculation.case.wrt
    for source in (0, *calculation.case.wrt):
        positions = calculation.positions(source)
        got = returned(calculation, outcome, source)
        assert got.shape == positions.shape
        assert not calculation.any_is_wrong(source, positions, got), source
        for position, value in zip(positions.flat, got.flat, strict=True):
            assert calculation.is_wrong(source, position, value + 2.0**-23), (source, position)
