"""Who is blamed when the two sides of a whole program differ. Their outcomes are written here."""

import numpy as np
import pytest
from whole_cases import OPERATORS, assign, step, whole

from pytest_craft.engine.programs.checked import Checked
from pytest_craft.engine.programs.execute import Run
from pytest_craft.engine.whole.judge import EAGER_DIFFERS, REFUSED, WholeJudge
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import cotangent
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.target import parse_target

X = np.float32([1, 2, 3])
DOUBLES_AND_WRITES = whole([step("v0", "mul", x="x0", y=2), assign("x0", (0,), 9)], ["v0"], x0=X)
DOUBLES = whole([step("v0", "mul", x="x0", y=2)], ["v0"], wrt=("x0",), x0=X)
CLAMPS = whole([step("v0", "clamp", x="x0", low=0, high=260)], ["v0"], x0=np.int8([7, 120]))


def gave(result, afterwards=None, gradient=None, dtype="float32"):
    outcome = Outcome(outputs=[], values=[[dtypes.make(result, dtype)]])
    if afterwards is not None:
        outcome.changed = {"x0": dtypes.make(afterwards, "float32")}
    if gradient is not None:
        outcome.gradients = [dtypes.make(gradient, "float32")]
    return outcome


def judged(case, eager, compiled, twin=None, mode="pt@compile"):
    """The verdict, check and detail of each fault. `twin` is the eager outcome of any other program."""
    checked = Checked(case)
    for name, outcome in ((mode.partition("@")[0], eager), (mode, compiled)):
        checked.runs[parse_target(name)] = Run.of(case, parse_target(name), outcome)
    WholeJudge(checked, OPERATORS, lambda other, side: Run.of(other, side, twin)).judge()
    assert all(each.fault.side.name == mode for each in checked.faults)
    return [(each.fault.verdict, each.fault.check, each.fault.detail) for each in (*checked.faults, *checked.listed)]


RIGHT = gave([2, 4, 6], [9, 2, 3])


@pytest.mark.parametrize(
    ("compiled", "check"),
    [
        (gave([18, 4, 6], [9, 2, 3]), "value"),
        (gave([2, 4, 6.01], [9, 2, 3]), "value"),
        (gave([2, 4, 6]), "mutation"),
        (gave([2, 4, 6], [9, 2, 3], dtype="float64"), "dtype"),
        (gave([[2, 4, 6]], [9, 2, 3]), "shape"),
    ],
)
def test_the_compiler_is_blamed_where_eager_execution_is_right(compiled, check):
    assert [each[:2] for each in judged(DOUBLES_AND_WRITES, RIGHT, compiled)] == [("defect", check)]


def test_it_is_not_blamed_for_rounding_nor_where_eager_execution_is_wrong():
    assert judged(DOUBLES_AND_WRITES, RIGHT, gave([2, 4, 6.000001], [9, 2, 3])) == []
    assert judged(DOUBLES_AND_WRITES, gave([2, 4, 7], [9, 2, 3]), RIGHT) == []
    both = judged(DOUBLES_AND_WRITES, gave([2, 4, 7], [9, 2, 3]), gave([2, 4, 8], [9, 2, 3]))
    assert both == [("unjudged", "value", EAGER_DIFFERS)]


def test_the_same_holds_for_gradients():
    right, wrong, other = (gave([2, 4, 6], gradient=cotangent((3,)) * [2, 2, last]) for last in (2, 2.1, 3))
    assert judged(DOUBLES, right, wrong) == [("defect", "gradient", "")]
    assert judged(DOUBLES, wrong, right) == []
    assert [each[0] for each in judged(DOUBLES, wrong, other)] == ["unjudged"]


def test_where_eager_execution_refuses_a_number_the_compiler_may_refuse_it_or_be_exact():
    refuses = Outcome(error="RuntimeError: overflow")
    exact, wraps = gave([7, 120], dtype="int8"), gave([4, 4], dtype="int8")
    assert judged(CLAMPS, refuses, refuses) == judged(CLAMPS, refuses, exact) == []
    assert judged(CLAMPS, refuses, wraps, twin=exact) == [("defect", "value", REFUSED)]
    assert judged(CLAMPS, refuses, wraps, twin=refuses) == []  # Then the number is not why it is refused.


def test_an_exception_is_a_fault_only_of_a_compiler_that_promises_to_take_all():
    raises = Outcome(error="ValueError: it cannot be done")
    assert judged(DOUBLES_AND_WRITES, RIGHT, raises)[0][0] == "error"
    assert judged(DOUBLES_AND_WRITES, RIGHT, raises, mode="pd@static")[0][0] == "unsupported"
