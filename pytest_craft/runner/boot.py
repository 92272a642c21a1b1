"""Run by path to start a runner, in an interpreter where pytest-craft need not be installed."""

import importlib.util
import os
import sys


def main() -> None:
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != os.path.realpath(here)]
    # Only the package is made importable. Its parent may be a site-packages with another NumPy in it.
    spec = importlib.util.spec_from_file_location("pytest_craft", os.path.join(os.path.dirname(here), "__init__.py"))
    assert spec is not None
    assert spec.loader is not None
    sys.modules[spec.name] = package = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)
    importlib.import_module("pytest_craft.runner.server").main(*sys.argv[1:])


if __name__ == "__main__":
    main()
