"""Lists the kernels that a module offers. It needs only the standard library.

It runs by path, in a process of its own. Its argument is a JSON object, which names the file for its answer.
"""

from __future__ import annotations

import contextlib
import importlib
import json
import os
import sys
import traceback
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, tuple | list):
        for each in value:
            yield from _leaves(each)
    else:
        yield value


def target_of(examples: Any, packages: Mapping[str, str]) -> str:
    """As `pt` or `pt@cuda`, by the tensors among the examples or else by what has been imported; empty if unclear.

    `packages` has the framework that each package belongs to.
    """
    for value in _leaves(examples):
        for base in type(value).__mro__:
            framework = packages.get(base.__module__.partition(".")[0])
            if framework and hasattr(value, "shape"):
                place = str(getattr(value, "place", None) or getattr(value, "device", "")).lower()
                return f"{framework}@cuda" if "cuda" in place or "gpu" in place else framework
    imported = {framework for package, framework in packages.items() if package in sys.modules}
    return imported.pop() if len(imported) == 1 else ""


def _listed(request: Mapping[str, Any]) -> dict[str, Any]:
    try:
        module = importlib.import_module(request["module"])
    except BaseException:
        return {"failed": traceback.format_exc(limit=-1).partition("\n")[2]}
    functions = [name for name, each in vars(module).items() if callable(each)]
    targets = {}
    for name in functions:
        if not fnmatchcase(name, request["pattern"]):
            continue
        is_imported = getattr(getattr(module, name), "__module__", None) != module.__name__
        if name != request["pattern"] and (name.startswith("_") or (is_imported and request["pattern"] == "*")):
            continue
        examples = None
        with contextlib.suppress(Exception):  # Its own item reports that.
            examples = getattr(module, name)()[2]
        targets[name] = target_of(examples, request["packages"])
    return {"targets": targets, "functions": functions}


def main() -> None:
    request = json.loads(sys.argv[1])
    sys.path[:1] = request["paths"]
    with open(request["answer"], "w", encoding="utf-8") as file:
        json.dump(_listed(request), file)
    os._exit(0)  # A framework takes its time to shut down.


if __name__ == "__main__":
    main()
