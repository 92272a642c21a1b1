"""The operators that programs for one target may call, in the groups that the kinds of program draw from."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping

from pytest_craft.catalog.schema import Operator
from pytest_craft.program import dtypes
from pytest_craft.program.calling import IDENTITY
from pytest_craft.runner.target import Pair

#: A binding that builds a layer, or changes its arguments by itself, is no plain call.
_NOT_PLAIN = re.compile(r"\blayer\(|\.(nn|layers)\.[A-Z]|\w_\(|inplace\s*=|\bout\s*=")
#: How much of a campaign a family gets, beside the others. Compilers write the index arithmetic of windows and
#: indices anew, hand transforms to a library, and take seconds for one recurrent layer.
_FAMILIES = {"pooling": 2, "resampling": 1.5, "indexing": 1.5, "fft": 0.3, "sequence": 0.3}
#: Elementwise calls are part of most programs anyway, and a form is mostly its operator again.
_ELEMENTWISE, _FORM = 0.3, 0.3
_DTYPE_KINDS = {"float": 1, "complex": 1, "int": 0.3, "bool": 0.2}


class Palette:
    def __init__(self, operators: Mapping[str, Operator], pair: Pair) -> None:
        self.operators = {name: op for name, op in operators.items() if _is_usable(op, pair)}
        self.unary, self.binary, self.chained = [], [], []
        #: Each operator with each kind of its dtypes, as `add float`, and its share of the programs about one call.
        self.subjects: dict[str, float] = {}
        for name, op in self.operators.items():
            if name == IDENTITY:
                continue
            for kind in dict.fromkeys(map(dtypes.kind, op.dtypes)):
                self.subjects[f"{name} {kind}"] = _share(op) * (_DTYPE_KINDS[kind] if op.lead else 1)
            if op.form_of or not op.lead:
                continue
            if not op.elementwise:
                self.chained.append(name)
            elif len(op.tensors) == 1:
                self.unary.append(name)
            else:
                self.binary.append(name)

    def taking(self, dtype: str, names: Iterable[str]) -> list[str]:
        """Those that there are, and that take the dtype."""
        return [name for name in names if name in self.operators and takes(self.operators[name], dtype)]


def words(text: str) -> list[str]:
    """The names of several operators."""
    return text.split()


def takes(op: Operator, dtype: str) -> bool:
    """A mapping lists few dtypes for an operator that only moves data, and any will do."""
    return dtype in op.dtypes or (op.accuracy == "exact" and op.family in ("shape", "models", "indexing"))


def _is_usable(op: Operator, pair: Pair) -> bool:
    if op.reference is None or op.distribution or (op.observe and op.accuracy != "exact"):
        return False
    if op.observe and op.family not in ("sorting", "reduction", "scan", "pooling"):
        return False
    if op.name == IDENTITY:
        return True  # It is spelt as its operand alone.
    for side in pair.sides:
        if not op.has_binding(side):
            return False
        binding = op.binding(side)
        if binding.composed or binding.slow or binding.eager or binding.overwrites:
            return False
        if _NOT_PLAIN.search(binding.call.text):
            return False
    return op.key_of(pair.target) not in op.inherited


def _share(op: Operator) -> float:
    """An operator with more options needs more programs."""
    combinations = math.prod(len(param.choice or "1") * (1 + param.optional) for param in op.params.values())
    share = _FAMILIES.get(op.family, 1) * (1 + math.log2(combinations) / 3)
    return share * (_ELEMENTWISE if op.elementwise else 1) * (_FORM if op.form_of else 1)
