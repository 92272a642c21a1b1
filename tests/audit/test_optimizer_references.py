"""Each optimiser's reference and its exact formula were written apart, and must agree."""

import numpy as np
import pytest
from calculation import Calculation
from exact_optimizers import FORMULAS

from pytest_craft.oracle.reference import Reference
from pytest_craft.strategies.edges import probes


@pytest.mark.parametrize("name", FORMULAS)
def test_the_reference_is_the_published_algorithm(name, operators):
    op = operators[name]
    for case in probes(op, "float64"):
        exact = Calculation(case, operators).exact.outputs
        for got, right in zip(Reference(op, case, op.reference).outputs, exact, strict=True):
            np.testing.assert_allclose(got, right.astype(float), 1e-9)
