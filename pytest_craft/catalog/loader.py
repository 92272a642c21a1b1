"""Mapping files to operators. A broken operator, or a broken file, leaves the others usable."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from pytest_craft.catalog import checks, yamlio
from pytest_craft.catalog.literals import as_chosen, with_python_literals
from pytest_craft.catalog.problems import first_problem, keys_of
from pytest_craft.catalog.schema import FORMAT, NARROWING_KEYS, Binding, Convention, Operator, Param, as_list
from pytest_craft.catalog.yamlio import Table
from pytest_craft.errors import MappingError, UsageError, hint
from pytest_craft.frameworks import find_framework, frameworks
from pytest_craft.program import codec

BUILTIN = "builtin"
_FILE_KEYS = ("format", "family", "imports", "defaults", "templates", "operators")
_DERIVED = {"name", "family", "path", "line", "lines", "form_of", "bindings", "inherited", "missing", "shipped"}
_DERIVED.add("open_sizes")
_OPERATOR_KEYS = keys_of(Operator) - _DERIVED - {"preludes"}
_NAME = re.compile(r"\w[\w.\-]*")


@dataclass(frozen=True)
class Broken:
    """An operator, or a whole file, that could not be loaded."""

    name: str
    family: str
    error: MappingError
    whole_file: bool = False


@dataclass
class Catalog:
    operators: dict[str, Operator] = field(default_factory=dict)
    broken: list[Broken] = field(default_factory=list)

    def matching(self, pattern: str) -> list[Operator]:
        """The operators whose name, `family::name` or any API matches a glob."""
        found = []
        for op in self.operators.values():
            if any(fnmatchcase(name, pattern) for name in names_of(op)):
                found.append(op)
        return found

    def named(self, name: str) -> Operator:
        """Raises the operator's own error if it is broken."""
        for broken in self.broken:
            if broken.name == name or (broken.whole_file and name not in self.operators):
                raise broken.error
        if name not in self.operators:
            raise UsageError(f'there is no operator "{name}".{hint(name, self.operators)}')
        return self.operators[name]


def names_of(op: Operator) -> list[str]:
    names = [op.name, f"{op.family}::{op.name}"]
    for framework in op.bindings:
        if framework not in op.inherited:
            names += op.apis(framework)
    return names


def builtin_folder() -> Path:
    return Path(str(files("pytest_craft.mappings")))


def load_catalog(sources: Iterable[str | Path] = (BUILTIN,)) -> Catalog:
    """Load files and folders in order. A later source's operator replaces an earlier source's of the same name."""
    catalog = Catalog()
    for source in sources:
        builtin = str(source) == BUILTIN
        paths = yamlio.yaml_files(builtin_folder() if builtin else Path(source), recursive=not builtin)
        if not paths:
            raise UsageError(f"{source} holds no .yaml or .yml file")
        part = Catalog()
        for path in paths:
            try:
                _load_file(path, part, in_folder=Path(source).is_dir())
            except MappingError as error:
                part.broken.append(Broken(_plain(path.name), _plain(path.stem), error, whole_file=True))
        replaced = {*part.operators, *(each.name for each in part.broken)}
        kept = {name: op for name, op in catalog.operators.items() if not {name, op.form_of} & replaced}
        catalog = Catalog(kept | part.operators, catalog.broken + part.broken)
    return catalog


def _plain(name: str) -> str:
    return re.sub(r"[^\w.\-]", "_", name)


def _load_file(path: Path, catalog: Catalog, in_folder: bool) -> None:
    document, where = yamlio.load(path, FORMAT), yamlio.display_path(path)
    if in_folder and "findings" in document:
        return
    for key in document:
        if key not in _FILE_KEYS:
            raise MappingError(f'unknown key "{key}".{hint(key, _FILE_KEYS)}', where, document.lines[key])
    operators, defaults = document.get("operators"), document.get("defaults") or Table()
    if not isinstance(operators, Table) or not operators or not isinstance(defaults, Table):
        cause = '"operators" must hold at least one operator, and "defaults" only keys of an operator'
        raise MappingError(cause, where, yamlio.line_of(document, ["operators"]))
    for key, line in yamlio.duplicates(defaults):
        raise MappingError(f'the key "{key}" appears twice', where, line)
    family = _plain(str(document.get("family") or path.stem))
    for cause, line in _unclear_keys(defaults):
        raise MappingError(cause, where, line)
    shared = _overlay(_table({"imports": document.get("imports") or []}), defaults)
    shipped = path.resolve().parent == builtin_folder().resolve()
    for name, entry in operators.items():
        origin: dict[str, Any] = {
            "name": name,
            "family": family,
            "path": where,
            "line": operators.lines[name],
            "shipped": shipped,
        }
        try:
            if name in operators.duplicates or name in catalog.operators:
                other = catalog.operators.get(name)
                place = f"{other.path}:{other.line}" if other else f"line {operators.duplicates[name]}"
                raise MappingError(f"it is defined twice, here and at {place}", where, origin["line"], name)
            catalog.operators |= {op.name: op for op in _with_forms(origin, entry, shared)}
        except MappingError as error:
            catalog.broken.append(Broken(_plain(name), family, error))


def _table(values: Mapping[str, Any]) -> Table:
    table = Table()
    table.update(values)
    return table


def _overlay(base: Table, over: Table) -> Table:
    merged = _table(base | over)
    merged.line, merged.lines = over.line, base.lines | over.lines
    return merged


def _unclear_keys(entry: Table) -> Iterator[tuple[str, int]]:
    """Keys of an operator, a form or the defaults that would change its meaning in silence, with their lines."""
    spellings: dict[str, str] = {}
    narrowed = list(as_list(entry.get("conventions")))
    for key, value in entry.items():
        framework = find_framework(key)
        if framework is None:
            continue
        if framework.name in spellings:
            yield f'"{spellings[framework.name]}" and "{key}" are one framework. Keep one binding', entry.lines[key]
        if key in entry.empty:
            yield f"the {key} binding is empty. Write a call, or {{missing: why}}", entry.lines[key]
        spellings[framework.name] = key
        narrowed.append(value)
    for table in narrowed:
        for key, line in yamlio.empty_keys(table, NARROWING_KEYS):
            yield f'"{key}" is empty. Fill it in, or remove the key', line


def _with_forms(origin: dict[str, Any], entry: Any, shared: Table) -> list[Operator]:
    def error(cause: str, line: int = 0) -> MappingError:
        return MappingError(cause, origin["path"], line or origin["line"], origin["name"])

    if not isinstance(entry, Table):
        raise error("expected params, a reference and bindings under it")
    for key, line in yamlio.duplicates(entry):
        raise error(f'the key "{key}" appears twice', line)
    for cause, line in _unclear_keys(entry):
        raise error(cause, line)
    entry = _overlay(shared, entry)
    forms = entry.pop("forms", None) or Table()
    if not isinstance(forms, Table) or not all(isinstance(form, Table) for form in forms.values()):
        raise error('"forms" holds a name for each form, with its bindings under it', entry.lines.get("forms", 0))
    found = [build_operator(entry, **origin)]
    for name, form in forms.items():
        for cause, line in _unclear_keys(form):
            raise error(cause, line)
        own = {framework.name for framework in map(find_framework, form) if framework}
        inherited = frozenset(found[0].bindings.keys() - own)
        place: dict[str, Any] = origin | {"name": f"{origin['name']}.{name}", "line": forms.lines[name]}
        found.append(build_operator(_overlay(entry, form), **place, form_of=origin["name"], inherited=inherited))
    return found


def build_operator(
    entry: Mapping[str, Any],
    name: str,
    family: str = "custom",
    path: str = "",
    line: int = 0,
    *,
    needs_binding: bool = True,
    **derived: Any,
) -> Operator:
    """One operator from its entry in a mapping file. Raises MappingError."""

    def error(keys: tuple[str | int, ...], cause: str) -> MappingError:
        return MappingError(cause, path, (keys and yamlio.line_of(entry, keys, line)) or line, name)

    if not _NAME.fullmatch(name):
        raise error((), "the name of an operator holds only letters, digits, _, - and .")
    fields: dict[str, Any] = {"bindings": {}, "missing": {}, "lines": dict(getattr(entry, "lines", {}))}
    for key, value in entry.items():
        if key == "reference" and value is None and not derived.get("form_of"):
            raise error((key,), "the reference is empty. Write one, or remove the key to compare the sides directly")
        if key in _OPERATOR_KEYS:
            fields[key] = value
            continue
        framework = find_framework(key)
        if framework is None:
            raise error((key,), f'unknown key "{key}".{hint(key, [*_OPERATOR_KEYS, *frameworks(), "forms"])}')
        if value is None or (isinstance(value, dict) and set(value) == {"missing"}):
            fields["bindings"].pop(framework.name, None)
            fields["missing"][framework.name] = str(value["missing"]) if value else ""
        else:
            fields["bindings"][framework.name] = value
            if key in fields["lines"]:
                fields["lines"][framework.name] = fields["lines"][key]
    try:
        op = Operator(name=name, family=family, path=path, line=line, **derived, **fields)
    except ValidationError as invalid:
        raise error(*first_problem(invalid, keys_of(Param, Binding, Convention))) from None
    op = with_python_literals(op)
    for keys, cause in checks.problems(op):
        raise error(keys, cause)
    if needs_binding and not op.bindings:
        raise error((), f"there is no binding. Add one under any of {', '.join(frameworks())}")
    if "elementwise" not in fields and _is_ufunc_call(op):
        op = op.model_copy(update={"elementwise": True})
    if op.elementwise and _has_unrelated_shapes(op):
        op = op.model_copy(update={"elementwise": False})
    for number, example in enumerate(op.examples):
        try:
            example_args(op, example)
        except ValueError as cause:
            raise error(("examples", number), f"example {number + 1}: {cause}") from None
    return op


def _has_unrelated_shapes(op: Operator) -> bool:
    """Whether two tensors are drawn with shapes that need not broadcast."""
    free = [each for each in op.tensors.values() if each.shape is None and not each.broadcast and each.rank != (0, 0)]
    return len(free) > 1


def _is_ufunc_call(op: Operator) -> bool:
    """Whether the reference is plainly elementwise, as `np.log2(x)` is."""
    match = re.fullmatch(r"(np|scipy\.special)\.(\w+)\([\w, ]*\)", op.reference.text if op.reference else "")
    if not match or any(isinstance(param.shape, tuple) or param.rank for param in op.tensors.values()):
        return False
    function = getattr(import_module(match[1].replace("np", "numpy")), match[2], None)
    return isinstance(function, np.ufunc) and function.signature is None


def example_args(op: Operator, example: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments that a written example stands for. Raises ValueError with a cause for the user."""
    for name, value in example.items():
        if name not in op.params:
            raise ValueError(f'"{name}" is not a parameter.{hint(name, op.params)}')
        if name in op.tensors and not isinstance(value, Mapping) and not (value is None and op.params[name].optional):
            raise ValueError(f'"{name}" is a tensor: write it as {{dtype: float32, values: [1, 2]}}')
    args = codec.decode_args({name: as_chosen(op.params[name], value) for name, value in example.items()})
    complete = {}
    for name, param in op.params.items():
        if name in args:
            complete[name] = args[name]
        elif param.has_default:
            complete[name] = param.default
        elif param.optional:
            complete[name] = None
        elif param.choice:
            complete[name] = param.choice[0]
        else:
            raise ValueError(f'"{name}" is missing')
    return complete
