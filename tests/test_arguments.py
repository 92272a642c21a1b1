"""`cases`, the strategy for a user's own `@given` tests."""

import numpy as np
import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st

from pytest_craft import UsageError, cases
from pytest_craft.engine.options import Options
from pytest_craft.equivalence import Checker

ENTRY = {"params": {"x": {"tensor": "float32"}}, "reference": "-x", "grad": False}


@given(cases("softmax"))
def test_arguments_meet_the_constraints(arguments):
    x, axis = arguments["x"], arguments["axis"]
    assert isinstance(x, np.ndarray)
    assert -x.ndim <= axis < x.ndim


@pytest.mark.parametrize("dtype", ["float64", "bfloat16"])
@settings(max_examples=10)
@given(data=st.data())
def test_dtypes_can_be_narrowed(dtype, data):
    assert data.draw(cases("softmax", dtypes=dtype))["x"].dtype.name == dtype


def test_a_case_can_be_handed_to_assert_equivalent(fakes):
    checker = Checker(Options())
    entry = ENTRY | {"good": "fake.negate(x)", "bad": "fake.wrong_shape(x)"}

    def fails(arguments):
        try:
            checker.assert_equivalent(entry, "good:bad", **arguments)
        except AssertionError:
            return True
        return False

    try:
        assert find(cases(ENTRY), fails)["x"].shape == (1, 1)
    finally:
        checker.close()


@pytest.mark.parametrize(
    ("name", "dtypes", "cause"),
    [("sofmax", (), 'Did you mean "softmax"'), ("softmax", "bool", "and not bool"), ("softmax", "flaot", "Did you")],
)
def test_what_cannot_be_drawn_is_a_usage_error(name, dtypes, cause):
    with pytest.raises(UsageError, match=cause):
        cases(name, dtypes=dtypes)
