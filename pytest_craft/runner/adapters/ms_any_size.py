"""A function compiled for tensors of any size. Scripts copy this."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pytest_craft.runner.adapters.ms_graphs import MindSporeGraph


class AnySizeGraph(MindSporeGraph):
    #: The second compilation leaves out the sizes that have changed.
    options = {"dynamic": 1}


def for_any_size(function: Callable[..., Any], mode: str) -> Callable[..., Any]:
    return AnySizeGraph(function, mode)
