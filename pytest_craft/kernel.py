"""Checking a kernel against its definition, in a user's own test."""

from __future__ import annotations

import atexit
import inspect
import os
import re
import sys
import tempfile
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pytest_craft.catalog.loader import BUILTIN
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.finding import Finding
from pytest_craft.engine.known import load_known
from pytest_craft.engine.options import load_options
from pytest_craft.errors import UsageError, printable
from pytest_craft.report.text import describe
from pytest_craft.runner.kernel_names import target_of
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import parse_target
from pytest_craft.sources.kernels.items import kernel_task, packages
from pytest_craft.sources.kernels.origin import REBUILDING, pickled_origin


def check_kernel(
    kernel: Callable[..., Any], definition: Callable[..., Any] | str, examples: Any, **requires: Any
) -> None:
    """Raise AssertionError unless the kernel computes what its definition does, on cases that grow from the examples.

    `definition` is plain code in the kernel's framework, or the name of a catalogue operator. `examples` is one tuple
    of arguments, or a list of tuples. The keywords declare what the kernel requires: `contiguous`, `multiple_of`,
    `ranges`, `dtypes`, `overwrites`, `gradients` and `second_order`. Settings come from pyproject.toml.

    Raises UsageError if the definition rejects the examples, or they say nothing.
    """
    __tracebackhide__ = True
    if os.environ.get(REBUILDING):
        return
    caller = sys._getframe(1)
    name = _name_of(kernel) or caller.f_code.co_name.strip("<>")
    target = target_of(examples, packages())
    if not target:
        raise UsageError(f"the kernel {name} has examples that say nothing: they hold no tensor of a known framework")
    origin = pickled_origin(name, (kernel, definition, examples, requires), inspect.getmodule(caller))
    engine, operators = _engine(Path.cwd())
    task = kernel_task(origin, parse_target(target), parse_target(target))
    result = task.result(Context(engine, operators, engine.options.budget), task.pairs[0])
    print(printable("\n".join(result.lines)))
    if result.outcome == "error":
        raise UsageError(result.message)
    if result.outcome == "skipped":
        raise AssertionError(printable(result.message))
    failing = [each for each in result.findings if not each.known and engine.options.fails(each.severity)]
    if failing:
        folder = Path(engine.options.report or tempfile.mkdtemp(prefix="craft-"))
        raise AssertionError("\n\n".join(describe(each, [("script", _saved(each, folder))]) for each in failing))


def _name_of(kernel: Any) -> str:
    """Empty for a lambda, and for whatever else has no name of its own."""
    owner = getattr(kernel, "__self__", None)
    if getattr(kernel, "__name__", "") == "apply" and isinstance(owner, type):
        kernel = owner
    name = getattr(kernel, "__name__", "") or getattr(kernel, "_name", "") or type(kernel).__name__
    return name if re.fullmatch(r"\w+", name) and name != "partial" else ""


@cache
def _engine(folder: Path) -> tuple[Engine, Mapping[str, Operator]]:
    options = load_options(folder)
    pool = Pool(options.runner_options())
    atexit.register(pool.close)
    known = load_known(source for source in options.known if source != BUILTIN)
    return Engine(pool, options, known), options.load_catalog().operators


def _saved(finding: Finding, folder: Path) -> str:
    path = folder / finding.repro
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(finding.script, "utf-8")
    return str(path)
