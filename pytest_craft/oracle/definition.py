"""A reference that is a user's own code, and not an expression of a mapping."""

from __future__ import annotations

from pytest_craft.catalog.expr import Expr
from pytest_craft.catalog.schema import Operator
from pytest_craft.oracle.judge import Judge
from pytest_craft.program.case import Case


class Definition(Expr):
    """What a kernel should compute. Its `evaluate` finds the case among the values, under `reference.CASE`.

    Like a source, it says which cases are valid, so an exception of the kernel can be a fault.
    """

    def judge(self, op: Operator, case: Case, thorough: bool) -> Judge:
        raise NotImplementedError
