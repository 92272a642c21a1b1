"""A `sympy.simplify` that gives the same answers sooner. Inductor calls it on every index of every loop."""

from __future__ import annotations

import importlib
from functools import lru_cache
from typing import Any

_REMEMBERED = 1 << 12


def simplify(expression: Any, *args: Any, **options: Any) -> Any:
    if args or options or not hasattr(expression, "as_coeff_Mul"):
        return _original()(expression, *args, **options)
    if is_affine(expression):
        return expression
    return _remembered(expression)


def is_affine(expression: Any) -> bool:
    """Whether it is a sum of whole multiples of symbols, and a whole number. SymPy leaves such a sum as it is."""
    terms = expression.args if expression.is_Add else (expression,)
    for term in terms:
        factor, rest = term.as_coeff_Mul()
        if not factor.is_Integer or not (rest.is_Symbol or rest == 1):
            return False
    return True


@lru_cache(_REMEMBERED)
def _remembered(expression: Any) -> Any:
    return _original()(expression)


def _original() -> Any:
    return importlib.import_module("sympy.simplify.simplify").simplify
