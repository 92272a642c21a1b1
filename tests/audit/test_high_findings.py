"""Recomputes the example of each shipped finding of high severity, without the references."""

import re

import mpmath as mp
import numpy as np
import pytest
from calculation import DIGITS, SLOPE_NOISE, Calculation, Quantity, agree, exactly

from pytest_craft.engine.known import load_known
from pytest_craft.program import codec
from pytest_craft.runner.outcome import make_job
from pytest_craft.runner.target import parse_target

#: With these symptoms the right result is no number: it is a distribution, a gradient's dtype and shape, or any result.
NOT_NUMBERS = {"distribution", "layout", "RuntimeError"}
#: The share by which `expected` may be off: it is computed in float64, and has a float32's digits in narrower dtypes.
RECORDING_ERROR = {"double": 16 * 2.0**-52, "single": 2 * 2.0**-23}

HIGH = [each for each in load_known(["builtin"]) if each.severity == "high" and each.verdict in ("defect", "disagree")]
OF_NUMBERS = [each for each in HIGH if each.check in ("value", "gradient") and NOT_NUMBERS.isdisjoint(each.symptoms)]
OF_SHAPES = [each for each in HIGH if each.check == "shape"]
OF_DTYPES = [each for each in HIGH if each.check == "dtype"]
FURTHER_EXAMPLES = [(each, name) for each in OF_NUMBERS if not each.unstable for name in each.examples]


@pytest.fixture(autouse=True)
def _precision():
    with mp.workdps(DIGITS):
        yield


def label(value):
    return value if isinstance(value, str) else f"{value.operator}-{value.target}-{value.check}"


def calculation_of(entry, operators):
    case = codec.decode_case(entry.program) if entry.program else entry.case(operators[entry.operator])
    return Calculation(case, operators)


def parse(text):
    """The numbers of a text such as `[0, -70]` or `[nan] at [[32]]`, and the index that picks them from the whole."""
    body, _, places = str(text).partition(" at ")
    words = {"True": 1, "False": 0}

    def number(word):
        if word in words or word.lstrip("-").isdigit():
            return words[word] if word in words else int(word)
        return mp.mpmathify(complex(word) if word.endswith("j") else float(word))

    values = np.array([number(word) for word in re.findall(r"[^\[\], ]+", body)], object)
    rows = [[int(n) for n in row.split(",")] for row in re.findall(r"\[([\d, ]+)\]", places)]
    return values, tuple(zip(*rows, strict=True)) or ...


def quantities(entry, calculation, index=...):
    """The outputs, or the gradients, that the entry can be about."""
    if entry.check == "gradient":
        return [Quantity(name, index) for name in calculation.case.wrt if name in entry.argument or not entry.argument]
    return [Quantity(number, index) for number in range(len(calculation.outputs(calculation.tensors)))]


def is_recorded_as(calculation, quantity, expected):
    share = RECORDING_ERROR["double" if calculation.eps < 2.0**-23 else "single"] if calculation.eps else 0
    floor = calculation.underflow()
    if quantity.is_gradient:
        share, floor = max(share, calculation.eps), max(floor, SLOPE_NOISE)
    exact = calculation.nearest_right(quantity, expected)
    return agree(exact, expected, abs(exact) * share + floor)


@pytest.mark.parametrize("entries", [OF_NUMBERS, OF_SHAPES, OF_DTYPES, FURTHER_EXAMPLES])
def test_there_is_something_to_audit(entries):
    assert entries


@pytest.mark.parametrize("entry", OF_NUMBERS, ids=label)
def test_the_expected_value_is_right_and_the_observed_one_is_not(entry, operators):
    assert None not in (entry.expected, entry.observed), f"{entry.place}: it needs expected and observed"
    calculation = calculation_of(entry, operators)
    (expected, index), (observed, _) = parse(entry.expected), parse(entry.observed)

    # The text does not say which output or which tensor's gradient it shows.
    tried = []
    for quantity in quantities(entry, calculation, index):
        if quantity.is_gradient and index is ... and calculation.tensors[quantity.source].size != expected.size:
            continue
        exact = calculation.exact(quantity)
        if exact.size == expected.size and is_recorded_as(calculation, quantity, expected):
            break
        tried.append([mp.nstr(value, 17) for value in exact])
    else:
        pytest.fail(f"{entry.place}: expected is {entry.expected}, but the definition gives {tried}")

    observed = np.broadcast_to(observed, expected.shape)
    assert calculation.is_wrong(quantity, observed), f"{entry.place}: {entry.observed} is rounding or a subgradient"
    if "missing" in entry.symptoms:
        assert not observed.any(), f"{entry.place}: a missing gradient counts as zeros"


@pytest.mark.parametrize("entry", OF_SHAPES, ids=label)
def test_the_expected_shape_is_that_of_the_definition(entry, operators):
    calculation = calculation_of(entry, operators)
    (output,) = calculation.outputs(calculation.tensors)
    assert entry.expected == f"shape {list(output.shape)}" != entry.observed, entry.place


@pytest.mark.parametrize("entry", OF_DTYPES, ids=label)
def test_the_expected_dtype_is_the_one_asked_for_or_the_inputs(entry, operators):
    dtype = calculation_of(entry, operators).dtype
    if entry.operator == "abs":
        dtype = {"complex64": "float32", "complex128": "float64"}.get(dtype, dtype)
    assert entry.expected == f"dtype {dtype}" != entry.observed, entry.place


@pytest.mark.frameworks
@pytest.mark.parametrize(("entry", "name"), FURTHER_EXAMPLES, ids=label)
def test_the_framework_is_wrong_on_each_further_example(entry, name, operators, pool):
    op, target = operators[name], parse_target(entry.target)
    case = entry.case(op)
    (outcome,) = pool[target].run([make_job(case, op, target.framework)])
    assert not outcome.error, entry.place

    calculation = Calculation(case, operators)
    for quantity in quantities(entry, calculation):
        if not quantity.is_gradient:
            got = exactly(outcome.outputs[quantity.source])
        elif gradient := outcome.gradients[case.wrt.index(quantity.source)]:
            got = exactly(gradient)
        else:
            got = np.zeros(case.tensors[quantity.source].shape, object)
        if calculation.is_wrong(quantity, np.ravel(got)):
            return
    pytest.fail(f"{entry.place}: {name} is right but for rounding: {outcome}")
