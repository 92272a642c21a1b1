"""Arithmetic that a reference can run on unchanged: it rounds at random, watches the range, and records derivatives.

`run` says what one evaluation does to each intermediate, and `array` is the array that applies it. The other modules
hold the rules for NumPy's and SciPy's functions, and register them when they are imported.
"""

from pytest_craft.oracle.arithmetic import elementwise, formulas, linalg, movement, opaque, sums

__all__ = ["elementwise", "formulas", "linalg", "movement", "opaque", "sums"]
