"""Functions for references that do not fit on a line. A mapping calls them as `ref.<module>.<function>`.

Each uses only NumPy and SciPy, keeps the dtype of its inputs (float64 or long double), and raises on
arguments that are not valid. The oracle also runs them on its own array, so they do not call `np.asarray` on floats,
and write only into arrays that are made like one of their inputs.
"""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType


def __getattr__(name: str) -> ModuleType:
    if name.startswith("_") or find_spec(f"{__name__}.{name}") is None:
        raise AttributeError(f'there is no reference module "ref.{name}"')
    return import_module(f"{__name__}.{name}")
