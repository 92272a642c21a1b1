"""Holds each example of a high finding about views, forms, operands, sizes or higher derivatives to a witness."""

from dataclasses import replace

import pytest
from witness import Witness, high_defects, needs_a_witness, relative_error, run

from pytest_craft.engine.known import Known
from pytest_craft.program import dtypes
from pytest_craft.runner.target import parse_target

pytestmark = pytest.mark.frameworks

ENTRIES = [each for each in high_defects() if needs_a_witness(each)]
OF_NUMBERS = [each for each in ENTRIES if each.check in ("value", "gradient", "tangent", "second_order", "shape")]
EXAMPLES = [
    (entry, name)
    for entry in OF_NUMBERS
    if "layout" not in entry.symptoms and entry.symptoms != ("RuntimeError",)
    for name in (entry.operator, *entry.examples)
]


def label(value):
    return value if isinstance(value, str) else f"{value.operator}-{value.target}-{value.check}"


def is_confirmed(entry, name, operators, pool):
    op = operators[name]
    case = entry.case(op)
    if entry.argument:
        case = replace(case, wrt=tuple(each for each in case.wrt if each in entry.argument))
    right = Witness(op, case, entry.target, pool).right(entry.check)
    outcome = run(op, case, entry.target, pool)
    if entry.unstable:
        pool[parse_target(entry.target)].replace()
    assert not outcome.error, f"{entry.place}: {name} gives no result: {outcome.error}"
    # Operands of several dtypes are promoted before anything is computed.
    tensors = outcome.outputs if case.usage.mixed else [*case.tensors.values(), *outcome.outputs]
    floating = [each.dtype for each in tensors if dtypes.is_inexact(each.dtype)]
    rounding = max((4 * dtypes.limits(each).eps for each in floating), default=0)
    if case.usage.derivative:
        rounding += 1e-5  # That of the differences.
    return relative_error(op, case, entry.check, outcome, right) > rounding


@pytest.mark.parametrize(("entry", "name"), EXAMPLES, ids=label)
def test_the_framework_is_wrong_on_the_example(entry, name, operators, pool):
    confirmed = is_confirmed(entry, name, operators, pool)
    if not confirmed and entry.unstable:
        pytest.skip(f"{entry.place}: the fault does not show in this run")
    assert confirmed, f"{entry.place}: {name} is right but for rounding"


@pytest.mark.parametrize(
    ("check", "dtype", "usage"),
    [
        ("value", "float32", {"form": "in_place"}),
        ("gradient", "float16", {"cotangent": "expanded"}),
        ("gradient", "complex64", {"derivative": "complex"}),
        ("tangent", "float32", {"derivative": "forward"}),
        ("second_order", "float32", {"derivative": "reverse-reverse"}),
        ("second_order", "float64", {"derivative": "forward-forward"}),
    ],
)
def test_a_right_result_is_not_confirmed(check, dtype, usage, operators, pool):
    example = {"x": {"dtype": dtype, "values": [0.5, -1.0], "view": "stepped"}, "usage": usage}
    planted = Known(operator="tanh", target="pt", reason="Planted.", check=check, symptoms=["wrong"], example=example)
    assert not is_confirmed(planted, "tanh", operators, pool)
