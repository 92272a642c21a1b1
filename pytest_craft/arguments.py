"""A Hypothesis strategy for the arguments of an operator, for a user's own `@given` tests."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import ml_dtypes
from hypothesis import strategies as st

from pytest_craft.catalog.loader import Catalog, build_operator
from pytest_craft.catalog.schema import Operator, as_list
from pytest_craft.engine.options import load_options
from pytest_craft.errors import UsageError
from pytest_craft.program.case import Case
from pytest_craft.program.dtypes import expand
from pytest_craft.strategies.search import batches


def cases(op: str | Mapping[str, Any], /, dtypes: str | Sequence[str] = ()) -> st.SearchStrategy[dict[str, Any]]:
    """Valid arguments of one call, by parameter. Tensors are NumPy arrays, and may hold NaN and extreme values.

    `op` is the name of an operator in the configured mappings, or an entry as in a mapping file. `dtypes` narrows the
    operator's own to these dtypes or classes.

        @given(cases("softmax", dtypes="float32"))
        def test_softmax(arguments):
            assert_equivalent("softmax", "pt:tf", **arguments)
    """
    if isinstance(op, str):
        operator = _catalog(Path.cwd()).named(op)
    else:
        operator = build_operator(op, "custom", needs_binding=False)
    return batches(operator, _narrowed(operator, as_list(dtypes)), size=1).map(_arguments)


@cache
def _catalog(folder: Path) -> Catalog:
    return load_options(folder).load_catalog()


def _narrowed(op: Operator, words: Sequence[str]) -> Sequence[str]:
    if not words:
        return op.dtypes
    wanted: set[str] = set()
    for word in words:
        try:
            wanted.update(expand(word))
        except ValueError as error:
            raise UsageError(str(error)) from None
    if wanted.isdisjoint(op.dtypes):
        raise UsageError(f"{op.name} takes {', '.join(op.dtypes) or 'no tensor'}, and not {', '.join(words)}")
    return [dtype for dtype in op.dtypes if dtype in wanted]


def _arguments(batch: list[Case]) -> dict[str, Any]:
    (case,) = batch
    arguments = dict(case.args)
    for name, tensor in case.tensors.items():
        arguments[name] = tensor.data.astype(ml_dtypes.bfloat16 if tensor.dtype == "bfloat16" else tensor.dtype)
    return arguments
