"""Applying a change to a mapping file. Only the characters of the changed value are touched, so all else is kept."""

from __future__ import annotations

import codecs
import json
import re
import tempfile
from pathlib import Path
from typing import Any

import yaml

from pytest_craft.authoring.repair.patch import Change, binding_keys
from pytest_craft.catalog import yamlio
from pytest_craft.catalog.loader import Catalog, load_catalog
from pytest_craft.catalog.schema import Operator
from pytest_craft.errors import UsageError
from pytest_craft.frameworks import find_framework

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def _flow(value: Any) -> str:
    """Every string is quoted, so that it reads the same under YAML 1.1 and 1.2."""
    if isinstance(value, dict):
        keys = (key if key.isidentifier() else json.dumps(key) for key in value)
        return "{" + ", ".join(f"{key}: {_flow(each)}" for key, each in zip(keys, value.values(), strict=True)) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_flow, value))}]"
    return (
        json.dumps(value).replace("Infinity", ".inf").replace("NaN", ".nan")
        if type(value) is float
        else json.dumps(value)
    )


def _written(value: Any, in_flow: bool) -> str:
    is_plain = isinstance(value, str) and re.match(r"[A-Za-z]", value) and not re.search(r": |:$| #|[^ -~]", value)
    return value if is_plain and not in_flow else _flow(value)


class MappingFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            raw = path.read_bytes()
            self.mark = next((each for each in _MARKS if raw.startswith(each)), b"")
            self.encoding = _MARKS.get(self.mark, "utf-8")
            self.text = self.original = raw[len(self.mark) :].decode(self.encoding, "surrogateescape")
        except (OSError, UnicodeError) as error:
            raise UsageError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
        self.newline = next(iter(re.findall(r"\r\n|\r|\n", self.text)), "\n")
        self.catalog = load_catalog([path])

    @property
    def content(self) -> bytes:
        return self.mark + self.text.encode(self.encoding, "surrogateescape")

    def apply(self, change: Change) -> bool:
        """Whether anything was left to do. Raises UsageError, and then the text is as it was."""
        op = self.catalog.operators.get(change.name)
        if op is None:
            broken = (each.error for each in self.catalog.broken if each.whole_file or each.name == change.operator)
            raise UsageError(str(next(broken, f"{self.path} has no such operator")))
        before = self.text
        try:
            if not (self._add_example(op, change) if change.example else self._set_binding(op, change)):
                return False
            self._verify(change)
        except (UsageError, yaml.YAMLError) as error:
            self.text = before
            raise UsageError(" ".join(str(error).split())) from None
        return True

    @property
    def _readable(self) -> str:
        """Of the same length, without what the loader also overlooks."""
        return re.sub("[\udc80-\udcff]", "?", self.text).replace("\N{NO-BREAK SPACE}", " ")

    def _entry(self, change: Change) -> tuple[yaml.MappingNode, dict[str, Any]]:
        """The operator's or the form's own node, and its keys with merges, defaults and inheritance applied."""
        node: Any = yaml.compose(self._readable.replace("\t", " "), yaml.SafeLoader)
        value = yamlio.parse(self._readable, str(self.path))
        merged = dict(value.get("defaults") or {})
        for depth, key in enumerate(["operators", change.operator, *(["forms", change.form] if change.form else [])]):
            _, node = _own(node, key)
            if not isinstance(node, yaml.MappingNode):
                raise UsageError("it is written as an alias or a merge of something shared, so change that by hand")
            value = value[key]
            merged |= value if depth % 2 else {}
        return node, merged

    def _set_binding(self, op: Operator, change: Change) -> bool:
        assert change.after is not None
        now = binding_keys(op.bindings[change.framework]) if change.framework in op.bindings else None
        if now == change.after:
            return False
        if now != change.before:
            raise UsageError("the binding has changed since the run")
        changed = {key: value for key, value in change.after if value != getattr(change.before, key)}
        for key, value in changed.items():
            entry, values = self._entry(change)
            name = [each for each in values if find_framework(each) == find_framework(change.framework)][-1]
            _, node = _own(entry, name)
            if isinstance(node, yaml.MappingNode):
                self._set(node, key, value)
            elif isinstance(values[name], dict):
                self._set(entry, name, values[name] | {key: value})
            else:
                self._set(entry, name, value if key == "call" else {"call": values[name], key: value})
        return True

    def _add_example(self, op: Operator, change: Change) -> bool:
        if _flow(change.example) in map(_flow, op.examples):
            return False
        entry, _ = self._entry(change)
        key, node = _own(entry, "examples")
        if isinstance(node, yaml.SequenceNode) and node.flow_style:
            start = self.text.index("[", node.start_mark.index) + 1
            self._splice(start, start, _flow(change.example) + ", " * bool(node.value))
        elif key and isinstance(node, yaml.SequenceNode):
            dash = re.compile(r"^( *)-", re.MULTILINE).search(self._readable.replace("\r", "\n"), key.end_mark.index)
            self._append(key, f"{dash[1] if dash else ''}- {_flow(change.example)}")
        elif key or entry.flow_style:
            self._set(entry, "examples", [*op.examples, change.example])
        else:
            indent = " " * entry.value[-1][0].start_mark.column
            lines = [f"{indent}examples:", *(f"{indent}  - {_flow(each)}" for each in (*op.examples, change.example))]
            self._append(entry.value[-1][0], self.newline.join(lines))
        return True

    def _splice(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]

    def _append(self, key: yaml.Node, line: str) -> None:
        """Add a line after the last that belongs to a key of a block mapping."""
        column, end = key.start_mark.column, None
        for match in re.compile(r"[^\r\n]+").finditer(self._readable, key.start_mark.index):
            text = match[0].lstrip()
            if end and text and not text.startswith("#") and len(match[0]) - len(text) + text.startswith("-") <= column:
                break
            end = match.end() if text and not text.startswith("#") else end
        self._splice(end or 0, end or 0, self.newline + line)

    def _set(self, mapping: yaml.MappingNode, name: str, value: Any) -> None:
        key, node = _own(mapping, name)
        text = _written(value, bool(mapping.flow_style))
        if key and node:
            old = self.text[node.start_mark.index : node.end_mark.index]
            comments = re.findall(r"[ \t]+#[^\r\n]*", old.splitlines()[0]) if old.startswith((">", "|")) else []
            self._splice(node.start_mark.index, node.start_mark.index + len(old.rstrip()), text + "".join(comments))
        elif key and (alias := re.compile(r"\*[^\s,\]}]+").search(self.text, key.end_mark.index)):
            self._splice(*alias.span(), text)
        elif mapping.flow_style:
            start = self.text.index("{", mapping.start_mark.index) + 1
            self._splice(start, start, f"{name}: {text}, ")
        else:
            last = mapping.value[-1][0]
            self._append(last, f"{' ' * last.start_mark.column}{name}: {text}")

    def _verify(self, change: Change) -> None:
        """Load the new text. An anchor can carry a change to operators that the run never tried it on."""
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, self.path.name)).write_bytes(self.content)
            catalog = load_catalog([path])
        for each in catalog.broken:
            if each.name not in {old.name for old in self.catalog.broken}:
                raise UsageError(
                    f'the file would no longer load ("{each.name}": {each.error.cause}), so change it by hand'
                )
        for name in _differing(self.catalog, catalog):
            op = catalog.operators[name]
            inherits = op.form_of == change.name and (change.example or change.framework in op.inherited)
            if name != change.name and not inherits:
                raise UsageError(f'it is shared with "{name}", so change it by hand')
        op = catalog.operators[change.name]
        if change.after and binding_keys(op.bindings[change.framework]) != change.after:
            raise UsageError("it is written in a way that cannot be edited safely, so change it by hand")
        self.catalog = catalog


def _differing(old: Catalog, new: Catalog) -> list[str]:
    def meaning(op: Operator) -> object:
        return {name: binding_keys(each) for name, each in op.bindings.items()}, repr(op.examples)

    return [name for name, op in old.operators.items() if meaning(op) != meaning(new.operators[name])]


def _own(mapping: Any, name: str) -> tuple[yaml.Node | None, yaml.Node | None]:
    """A key that is written in a mapping, and its value unless that is an alias."""
    for key, value in mapping.value:
        if key.value == name:
            return key, value if value.start_mark.index > key.start_mark.index else None
    return None, None
