"""What passes and is listed."""

from __future__ import annotations

import re

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.finding import Note
from pytest_craft.oracle.reference import quiet
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Tensor

_NOTE_LENGTH = 300
#: Messages that begin with this many equal words are one note.
_GIST_WORDS = 5
#: A larger tensor is shown by its shape and its range.
_SHOWN_ELEMENTS = 6


class Notes(dict[tuple[str, ...], Note]):
    def add(self, verdict: str, target: str, detail: str, dtype: str = "", cases: int = 1) -> None:
        words = re.findall(r"\b[A-Za-z]\w*\b(?=:)|\b[A-Za-z]+\b", detail)
        if verdict != "convention":
            words, detail = words[:_GIST_WORDS], detail[:_NOTE_LENGTH]
        note = self.setdefault((verdict, target, " ".join(words)), Note(verdict, target, detail))
        note.cases += cases
        if dtype and dtype not in note.dtypes:
            note.dtypes.append(dtype)

    def add_imprecise(self, op: Operator, case: Case, fault: Fault, prefix: str = "") -> None:
        """One note for each check, which shows the element with the largest relative error."""
        side = fault.side.name
        note = self.setdefault(("imprecise", side, prefix, fault.check), Note("imprecise", side, ""))
        note.cases += 1
        dtype = op.dtype_of(case.args)
        if dtype not in note.dtypes:
            note.dtypes.append(dtype)
        assert fault.observed is not None
        assert fault.expected is not None
        got, expected = fault.observed.reshape(-1)[fault.positions], fault.expected.reshape(-1)[fault.positions]
        with quiet:
            errors = np.abs(got - expected)
            shares = np.nan_to_num(errors / np.maximum(np.abs(got), np.abs(expected))).astype(float)
        worst = np.lexsort((errors, shares.round(3)))[-1]
        if shares[worst] <= note.error and note.detail:
            return
        what = "the value"
        if fault.check == "gradient":
            what = f"the gradient of {case.wrt[fault.output]}"
        numbers = f"{got[worst].item():.8g} for {expected[worst].astype(got.dtype).item():.8g}"
        given = _arguments(op, case, fault.observed.shape, int(fault.positions[worst]))
        note.error = float(shares[worst])
        note.detail = f"{prefix}{what} is {numbers}, off by {float(errors[worst]):.2g}, at {given}"[:_NOTE_LENGTH]

    def first(self, verdict: str) -> Note | None:
        for note in self.values():
            if note.verdict == verdict:
                return note
        return None


def _arguments(op: Operator, case: Case, shape: tuple[int, ...], position: int) -> str:
    """The call, or for an elementwise operator the operands of one element."""
    shown = []
    for name, value in case.args.items():
        if not isinstance(value, Tensor):
            text = repr(value)
        elif op.elementwise and np.broadcast_shapes(value.shape, shape) == shape:
            text = f"{value.dtype} {np.broadcast_to(value.data, shape).flat[position]!s}"
        elif value.data.size <= _SHOWN_ELEMENTS:
            text = f"{value.dtype} {' '.join(np.array2string(value.data, separator=', ').split())}"
        else:
            text = f"{value.dtype} of shape {list(value.shape)}, up to {float(np.abs(value.data).max()):.3g}"
        shown.append(f"{name} = {text}")
    return "; ".join(shown)
