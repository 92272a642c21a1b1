"""A named target's hooks: checking how they are written, finding their modules, and calling them in a script."""

from __future__ import annotations

import re
from collections.abc import Sequence
from importlib.machinery import PathFinder

from pytest_craft.engine.excerpt import defines
from pytest_craft.runner.hooks import Hooks
from pytest_craft.runner.process import adapter_path
from pytest_craft.runner.target import Target

_DOTTED = r"[^\W\d]\w*(\.[^\W\d]\w*)*"


def check_hook(text: str) -> str:
    if not re.fullmatch(f"{_DOTTED}:{_DOTTED}", text) or text.partition(":")[0].endswith(".py"):
        raise ValueError(f'"{text}" is not module:function, as in "my_backend:install"')
    return text


def with_folders(hooks: Hooks, folders: Sequence[str]) -> Hooks:
    """With the first of the folders that holds each of their modules. Nothing is imported."""
    found = []
    for module in hooks.modules:
        holding = [each for each in folders if PathFinder.find_spec(module.partition(".")[0], [each])]
        found += holding[:1]
    return hooks._replace(folders=tuple(dict.fromkeys(found)))


def setup_lines(side: Target) -> list[str]:
    """What a script runs in place of a runner's start."""
    hooks, lines = side.hooks, []
    if hooks.modules:
        # The current folder goes first, so that a script tests the checkout that it is run in.
        lines += ["import pkgutil", f"sys.path += [os.getcwd(), *{list(hooks.folders)!r}]"]
    if hooks.compile:
        lines.append(f"compile_hook = pkgutil.resolve_name({hooks.compile!r})")
    if hooks.setup:
        lines.append(f"pkgutil.resolve_name({hooks.setup!r})()")
    if hooks.device:
        lines.append(f"setup({side.variant!r}, {hooks.device!r})")
    elif hooks.given or side.variant or side.spec.needs_setup:
        lines.append(f"setup({side.variant!r})")
    if hooks.setup and defines(adapter_path(side.spec), "shield"):
        lines.append("shield(adapter)")
    return lines
