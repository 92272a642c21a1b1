"""No two modules import each other, not even inside a function or for annotations."""

import ast
import importlib.util
import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
FOLDERS = {"pytest_craft": "pytest_craft", "mappings": "pytest_craft.mappings", "strategies": "pytest_craft.strategies"}


def modules_in(folder, package):
    found = {}
    for path in folder.rglob("*.py"):
        parts = path.relative_to(folder).with_suffix("").parts
        found[".".join([package, *parts]).removesuffix(".__init__")] = path
    return found


def imported_by(module, modules):
    path = modules[module]
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    found = set()
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            found.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                submodule = f"{base}.{alias.name}"
                found.add(submodule if submodule in modules else base)
    return found & modules.keys()


def mutual_imports(modules):
    """A package and the modules inside it do not count: it is imported before them in any case."""
    imports = {module: imported_by(module, modules) for module in modules}
    pairs = []
    for first in sorted(modules):
        for second in sorted(imports[first]):
            if first < second and first in imports[second] and not second.startswith(f"{first}."):
                pairs.append((first, second))
    return pairs


def test_no_two_modules_import_each_other():
    modules = {}
    for folder, package in FOLDERS.items():
        modules |= modules_in(ROOT / folder, package)
    assert "pytest_craft.runner.executor" in modules
    assert mutual_imports(modules) == []


def test_imports_that_are_put_off_count_too(write, tmp_path):
    write("from toy import a\nNAME = 1", "__init__.py")
    write("from toy import NAME\nif TYPE_CHECKING:\n    from toy.b import B", "a.py")
    write("def later():\n    from . import a", "b.py")
    assert mutual_imports(modules_in(tmp_path, "toy")) == [("toy.a", "toy.b")]


def test_the_wheel_holds_every_package():
    root = Path(__file__).parents[1]
    listed = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {path.parent.relative_to(root) for path in (root / "pytest_craft").rglob("*.py")}
    assert {".".join(folder.parts) for folder in folders} <= set(listed)
