"""Mapping files to operators. A broken operator, or a broken file, leaves the others usable."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import partial
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import ValidationError

from pytest_craft.catalog import checks, yamlio
from pytest_craft.catalog.extension import at_defaults_where_unused, extended, only_binds_targets
from pytest_craft.catalog.keys import Key, Targets, find_key, key_names
from pytest_craft.catalog.literals import as_chosen, with_python_literals
from pytest_craft.catalog.overlays import Overlay, overlay_files, with_overlay
from pytest_craft.catalog.problems import first_problem, keys_of
from pytest_craft.catalog.schema import FORMAT, NARROWING_KEYS, Binding, Convention, Operator, Param, as_list
from pytest_craft.catalog.yamlio import Table
from pytest_craft.errors import MappingError, UsageError, hint
from pytest_craft.frameworks import frameworks
from pytest_craft.program import codec
from pytest_craft.pyproject import TABLE

BUILTIN = "builtin"
_FILE_KEYS = ("format", "extends", "family", "imports", "defaults", "templates", "operators")
_DERIVED = {"name", "family", "path", "line", "lines", "form_of", "bindings", "inherited", "missing", "shipped"}
_DERIVED |= {"open_sizes", "preludes", "target_bindings", "target_frameworks", "earlier_files"}
_OPERATOR_KEYS = keys_of(Operator) - _DERIVED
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
    for key in op.all_bindings:
        if key not in op.inherited:
            names += op.apis(key)
    return names


def builtin_folder() -> Path:
    return Path(str(files("pytest_craft.mappings")))


def load_catalog(sources: Iterable[str | Path] = (BUILTIN,), targets: Targets | None = None) -> Catalog:
    """Load files and folders in order. A later source's operator replaces an earlier source's of the same name."""
    loader = _Loader(targets or {})
    for source in sources:
        loader.load(source)
    return loader.catalog


def _plain(name: str) -> str:
    return re.sub(r"[^\w.\-]", "_", name)


class _Loader:
    def __init__(self, targets: Targets) -> None:
        self.targets = targets
        self.catalog = Catalog()
        #: Each operator as it was written, for a later file to add to.
        self._entries: dict[str, Table] = {}
        #: What the catalogue's overlays add to the operators that are still to be loaded.
        self._overlays: dict[str, Overlay] = {}
        self._has_builtin = self._is_extended = False

    def load(self, source: str | Path) -> None:
        builtin = str(source) == BUILTIN
        if builtin and self._is_extended:
            return  # It would undo what was added to it.
        self._has_builtin |= builtin
        place = builtin_folder() if builtin else Path(source)
        paths = yamlio.yaml_files(place, recursive=not builtin)
        if not paths:
            raise UsageError(f"{source} holds no .yaml or .yml file")
        part = Catalog()
        overlays = list(filter(self._read_overlay, overlay_files(place)))
        for path in itertools.filterfalse(overlays.__contains__, paths):
            try:
                self._load_file(path, part, in_folder=Path(source).is_dir())
            except MappingError as error:
                part.broken.append(Broken(_plain(path.name), _plain(path.stem), error, whole_file=True))
        for name, overlay in self._overlays.items():
            unknown = MappingError("the catalogue has no such operator", overlay.path, overlay.entry.line, name)
            part.broken.append(Broken(name, _plain(Path(overlay.path).stem), unknown))
        self._overlays = {}
        self.catalog = _combined(self.catalog, part)

    def _read_overlay(self, path: Path) -> bool:
        """Whether the file is one. Adding it first saves building each operator twice."""
        try:
            document, where = yamlio.load(path, FORMAT), yamlio.display_path(path)
            shared = _shared_keys(document, where, self.targets)
        except MappingError:
            if path.is_relative_to(builtin_folder()):
                raise
            return False  # It is reported as any other file is.
        if "extends" not in document:
            return False
        for name, entry in document["operators"].items():
            self._overlays[name] = Overlay(_overlay(shared, entry), where)
        return True

    def _require_builtin(self) -> None:
        """It goes under the sources that came before."""
        if not self._has_builtin:
            base = _Loader(self.targets)
            base.load(BUILTIN)
            self.catalog = _combined(base.catalog, self.catalog)
            self._entries = base._entries | self._entries
        self._has_builtin = self._is_extended = True

    def _load_file(self, path: Path, part: Catalog, in_folder: bool) -> None:
        document, where = yamlio.load(path, FORMAT), yamlio.display_path(path)
        if in_folder and "findings" in document:
            return
        shared = _shared_keys(document, where, self.targets)
        if "extends" in document:
            self._require_builtin()
        family = _plain(str(document.get("family") or path.stem))
        shipped = path.resolve().parent == builtin_folder().resolve()
        operators = document["operators"]
        for name, entry in operators.items():
            origin = _Origin(name, family, where, operators.lines[name], shipped)
            is_misspelt = False
            try:
                if name in operators.duplicates:
                    raise origin.error(f"it is defined twice, here and at line {operators.duplicates[name]}")
                entry = _overlay(shared, _checked(origin, entry, self.targets))
                if "extends" in document and "params" not in entry:
                    is_misspelt = name not in self._entries
                    origin, entry = self._extended(origin, entry, part)
                elif name in part.operators:
                    other = part.operators[name]
                    raise origin.error(f"it is defined twice, here and at {other.path}:{other.line}")
                if name in self._overlays:
                    overlay = self._overlays.pop(name)
                    origin, entry = origin._replace(earlier=overlay.places), with_overlay(entry, overlay)
                part.operators |= {op.name: op for op in _with_forms(origin, entry, self.targets)}
                self._entries[name] = entry
            except MappingError as error:
                # The operator that was meant would run without the addition, so the error is selected whatever is.
                part.broken.append(Broken(_plain(name), family, error, whole_file=is_misspelt))

    def _extended(self, origin: _Origin, addition: Table, part: Catalog) -> tuple[_Origin, Table]:
        operators = self.catalog.operators | part.operators
        base = operators.get(origin.name)
        if base is None:
            advice = hint(origin.name, self._entries) or ' A new one needs "params".'
            raise origin.error(f"the catalogue has no such operator.{advice}")
        if base.form_of:
            raise origin.error(f'it is a form. Add to it under "forms" of "{base.form_of}"')
        shipped = base.shipped and only_binds_targets(addition, self.targets)
        origin = origin._replace(family=base.family, shipped=shipped, earlier=base.earlier_files | _places(base))
        return origin, extended(self._entries[origin.name], addition, self.targets)


class _Origin(NamedTuple):
    name: str
    family: str
    path: str
    line: int
    shipped: bool
    earlier: Mapping[str, tuple[str, int]] = {}

    def error(self, cause: str, line: int = 0) -> MappingError:
        return MappingError(cause, self.path, line or self.line, self.name)


def _places(op: Operator) -> dict[str, tuple[str, int]]:
    return {key: (op.path, line) for key, line in op.lines.items()}


def _combined(earlier: Catalog, later: Catalog) -> Catalog:
    replaced = {*later.operators, *(each.name for each in later.broken)}
    kept = {name: op for name, op in earlier.operators.items() if not {name, op.form_of} & replaced}
    return Catalog(kept | later.operators, earlier.broken + later.broken)


def _shared_keys(document: Table, where: str, targets: Targets) -> Table:
    """Checks the top of a file, and gives the keys that all of its operators get."""
    for key in document:
        if key not in _FILE_KEYS:
            raise MappingError(f'unknown key "{key}".{hint(key, _FILE_KEYS)}', where, document.lines[key])
    if document.get("extends", BUILTIN) != BUILTIN:
        raise MappingError(f'"extends" takes only the word {BUILTIN}', where, document.lines["extends"])
    operators, defaults = document.get("operators"), document.get("defaults") or Table()
    if not isinstance(operators, Table) or not operators or not isinstance(defaults, Table):
        cause = '"operators" must hold at least one operator, and "defaults" only keys of an operator'
        raise MappingError(cause, where, yamlio.line_of(document, ["operators"]))
    for key, line in yamlio.duplicates(defaults):
        raise MappingError(f'the key "{key}" appears twice', where, line)
    for cause, line in _unclear_keys(defaults, targets):
        raise MappingError(cause, where, line)
    return _overlay(_table({"imports": document.get("imports") or []}), defaults)


def _table(values: Mapping[str, Any]) -> Table:
    table = Table()
    table.update(values)
    return table


def _overlay(base: Table, over: Table) -> Table:
    merged = _table(base | over)
    merged.line, merged.lines = over.line, base.lines | over.lines
    return merged


def _unclear_keys(entry: Table, targets: Targets) -> Iterator[tuple[str, int]]:
    """Keys of an operator, a form or the defaults that would change its meaning in silence, with their lines."""
    spellings: dict[str, str] = {}
    narrowed = list(as_list(entry.get("conventions")))
    for word, value in entry.items():
        key = find_key(word, targets)
        if key is None or word in _OPERATOR_KEYS:
            continue
        if key.name in spellings:
            noun = "target" if key.is_of_target else "framework"
            yield f'"{spellings[key.name]}" and "{word}" are one {noun}. Keep one binding', entry.lines[word]
        if word in entry.empty:
            yield f"the {word} binding is empty. Write a call, or {{missing: why}}", entry.lines[word]
        spellings[key.name] = word
        narrowed.append(value)
    for table in narrowed:
        for word, line in yamlio.empty_keys(table, NARROWING_KEYS):
            yield f'"{word}" is empty. Fill it in, or remove the key', line


def _checked(origin: _Origin, entry: Any, targets: Targets) -> Table:
    if not isinstance(entry, Table):
        raise origin.error("expected params, a reference and bindings under it")
    for key, line in yamlio.duplicates(entry):
        raise origin.error(f'the key "{key}" appears twice', line)
    for cause, line in _unclear_keys(entry, targets):
        raise origin.error(cause, line)
    return entry


def _with_forms(origin: _Origin, written: Table, targets: Targets) -> list[Operator]:
    entry = _overlay(Table(), written)
    forms = entry.pop("forms", None) or Table()
    if not isinstance(forms, Table) or not all(isinstance(form, Table) for form in forms.values()):
        cause = '"forms" holds a name for each form, with its bindings under it'
        raise origin.error(cause, entry.lines.get("forms", 0))
    build = partial(
        build_operator,
        family=origin.family,
        path=origin.path,
        targets=targets,
        shipped=origin.shipped,
        earlier_files=origin.earlier,
    )
    found = [build(entry, origin.name, line=origin.line)]
    for name, form in forms.items():
        for cause, line in _unclear_keys(form, targets):
            raise origin.error(cause, line)
        merged, own = _overlay(entry, form), set()
        for word in form:
            key = find_key(word, targets)
            if key:
                own.add(key.name)
        for word in entry.keys() - form.keys():
            key = find_key(word, targets)
            if key and key.is_of_target and key.framework in own:
                del merged[word]  # The form is another API than the one that the target's binding stands in for.
        inherited = frozenset(found[0].all_bindings.keys() - own)
        line = forms.lines[name]
        found.append(build(merged, f"{origin.name}.{name}", line=line, form_of=origin.name, inherited=inherited))
    return found


def build_operator(
    entry: Mapping[str, Any],
    name: str,
    family: str = "custom",
    path: str = "",
    line: int = 0,
    *,
    needs_binding: bool = True,
    targets: Targets | None = None,
    **derived: Any,
) -> Operator:
    """One operator from its entry in a mapping file. Raises MappingError."""

    def error(keys: tuple[str | int, ...], cause: str) -> MappingError:
        if keys and keys[0] in derived.get("earlier_files", ()) and keys[0] not in getattr(entry, "lines", ()):
            other_path, other_line = derived["earlier_files"][keys[0]]
            return MappingError(cause, other_path, other_line, name)
        return MappingError(cause, path, (keys and yamlio.line_of(entry, keys, line)) or line, name)

    if not _NAME.fullmatch(name):
        raise error((), "the name of an operator holds only letters, digits, _, - and .")
    targets = targets or {}
    fields: dict[str, Any] = {"bindings": {}, "target_bindings": {}, "target_frameworks": {}, "missing": {}}
    fields["lines"] = dict(getattr(entry, "lines", {}))
    for word, value in entry.items():
        if word == "reference" and value is None and not derived.get("form_of"):
            raise error((word,), "the reference is empty. Write one, or remove the key to compare the sides directly")
        if word in _OPERATOR_KEYS:
            fields[word] = value
            continue
        key = find_key(word, targets)
        if key is None:
            advice = hint(word, [*_OPERATOR_KEYS, *key_names(targets), "forms"])
            if not advice and isinstance(value, str) and "(" in value:
                advice = f" If it is a target, name it in pyproject.toml under [{TABLE}.targets.{word}]."
            raise error((word,), f'unknown key "{word}".{advice}')
        _bind(fields, key, word, value)
    try:
        op = Operator(name=name, family=family, path=path, line=line, **derived, **fields)
    except ValidationError as invalid:
        raise error(*first_problem(invalid, keys_of(Param, Binding, Convention))) from None
    op = with_python_literals(op)
    for keys, cause in checks.problems(op, targets):
        raise error(keys, cause)
    if op.target_bindings:
        op = at_defaults_where_unused(op)
    if needs_binding and not op.all_bindings:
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


def _bind(fields: dict[str, Any], key: Key, word: str, value: Any) -> None:
    """`word` is the key as it was written. A target's binding that is taken back leaves its framework's."""
    bindings = fields["target_bindings" if key.is_of_target else "bindings"]
    bindings.pop(key.name, None)
    if isinstance(value, dict) and set(value) == {"missing"}:
        fields["missing"][key.name] = str(value["missing"])
    elif value is not None:
        bindings[key.name] = value
        if key.is_of_target:
            fields["target_frameworks"][key.name] = key.framework
        if word in fields["lines"]:
            fields["lines"][key.name] = fields["lines"][word]
    elif not key.is_of_target:
        fields["missing"][key.name] = ""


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
