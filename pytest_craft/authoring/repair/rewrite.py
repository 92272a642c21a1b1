"""Applying a change to a mapping file. Only the characters of the changed value are touched, so all else is kept."""

from __future__ import annotations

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
from pytest_craft.catalog.yamltext import YamlText
from pytest_craft.errors import MappingError, UsageError
from pytest_craft.frameworks import find_framework

_LINE = re.compile(r"[^\r\n]+")
_DASH = re.compile(r"^( *)-", re.MULTILINE)
_ALIAS = re.compile(r"\*[^\s,\]}]+")


def _flow(value: Any) -> str:
    """Every string is quoted, so that it reads the same under YAML 1.1 and 1.2."""
    if isinstance(value, dict):
        pairs = []
        for key, entry in value.items():
            name = key if key.isidentifier() else json.dumps(key)
            pairs.append(f"{name}: {_flow(entry)}")
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_flow, value))}]"
    if type(value) is float:
        return json.dumps(value).replace("Infinity", ".inf").replace("NaN", ".nan")
    return json.dumps(value)


def _written(value: Any, in_flow: bool) -> str:
    is_plain = isinstance(value, str) and re.match(r"[A-Za-z]", value) and not re.search(r": |:$| #|[^ -~]", value)
    if is_plain and not in_flow:
        return str(value)
    return _flow(value)


class MappingFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.source = YamlText.decode(path.read_bytes(), yamlio.display_path(path))
        except OSError as error:
            raise UsageError(f"cannot read {path}: {error.strerror}") from None
        except MappingError as error:
            raise UsageError(str(error)) from None
        self.original = self.source.text
        self.catalog = load_catalog([path])

    def apply(self, change: Change) -> bool:
        """Whether anything was left to do. Raises UsageError, and then the text is as it was."""
        op = self._operator(change)
        before = self.source.text
        try:
            if change.example:
                changed = self._add_example(op, change)
            else:
                changed = self._set_binding(op, change)
            if changed:
                self._verify(change)
        except (UsageError, yaml.YAMLError) as error:
            self.source.text = before
            raise UsageError(" ".join(str(error).split())) from None
        return changed

    def _operator(self, change: Change) -> Operator:
        if change.name in self.catalog.operators:
            return self.catalog.operators[change.name]
        for broken in self.catalog.broken:
            if broken.whole_file or broken.name == change.operator:
                raise UsageError(str(broken.error))
        raise UsageError(f"{self.path} has no such operator")

    def _entry(self, change: Change) -> tuple[yaml.MappingNode, dict[str, Any]]:
        """The operator's or the form's own node, and its keys with merges, defaults and inheritance applied."""
        node = self.source.root()
        values = yamlio.parse(self.source.readable, str(self.path))
        merged = dict(values.get("defaults") or {})
        steps = [("operators", change.operator)]
        if change.form:
            steps.append(("forms", change.form))
        for group, name in steps:
            node = _own_mapping(_own_mapping(node, group), name)
            values = values[group][name]
            merged |= values
        return node, merged

    def _set_binding(self, op: Operator, change: Change) -> bool:
        assert change.after is not None
        now = None
        if change.framework in op.bindings:
            now = binding_keys(op.bindings[change.framework])
        if now == change.after:
            return False
        if now != change.before:
            raise UsageError("the binding has changed since the run")
        for key, value in change.after:
            if value != getattr(change.before, key):
                self._set_binding_key(change, key, value)
        return True

    def _set_binding_key(self, change: Change, key: str, value: Any) -> None:
        entry, values = self._entry(change)
        spellings = [name for name in values if find_framework(name) == find_framework(change.framework)]
        name = spellings[-1]
        _, node = _own(entry, name)
        if isinstance(node, yaml.MappingNode):
            self._set(node, key, value)
        elif isinstance(values[name], dict):
            self._set(entry, name, values[name] | {key: value})
        elif key == "call":
            self._set(entry, name, value)
        else:
            self._set(entry, name, {"call": values[name], key: value})

    def _add_example(self, op: Operator, change: Change) -> bool:
        text = _flow(change.example)
        if text in map(_flow, op.examples):
            return False
        entry, _ = self._entry(change)
        key, node = _own(entry, "examples")
        if isinstance(node, yaml.SequenceNode) and node.flow_style:
            if node.value:
                text += ", "
            self.source.insert(self.source.text.index("[", node.start_mark.index) + 1, text)
        elif key and isinstance(node, yaml.SequenceNode):
            dash = _DASH.search(self.source.readable.replace("\r", "\n"), key.end_mark.index)
            indent = dash[1] if dash else ""
            self._append(key, f"{indent}- {text}")
        elif key or entry.flow_style:
            self._set(entry, "examples", [*op.examples, change.example])
        else:
            last_key = entry.value[-1][0]
            indent = " " * last_key.start_mark.column
            lines = [f"{indent}examples:"]
            for example in (*op.examples, change.example):
                lines.append(f"{indent}  - {_flow(example)}")
            self._append(last_key, "\n".join(lines))
        return True

    def _append(self, key: yaml.Node, line: str) -> None:
        """Add a line after the last that belongs to a key of a block mapping."""
        end = 0
        for match in _LINE.finditer(self.source.readable, key.start_mark.index):
            content = match[0].lstrip()
            if not content or content.startswith("#"):
                continue
            indent = len(match[0]) - len(content)
            if content.startswith("-"):  # The items of a list may stand as far left as its key.
                indent += 1
            if end and indent <= key.start_mark.column:
                break
            end = match.end()
        self.source.insert(end, "\n" + line)

    def _set(self, mapping: yaml.MappingNode, name: str, value: Any) -> None:
        key, node = _own(mapping, name)
        text = _written(value, bool(mapping.flow_style))
        if node:
            start = node.start_mark.index
            old = self.source.text[start : node.end_mark.index]
            if old.startswith((">", "|")):  # The first line of a block scalar may hold a comment.
                text += "".join(re.findall(r"[ \t]+#[^\r\n]*", old.splitlines()[0]))
            self.source.splice(start, start + len(old.rstrip()), text)
            return
        alias = key and _ALIAS.search(self.source.text, key.end_mark.index)
        if alias:
            self.source.splice(alias.start(), alias.end(), text)
        elif mapping.flow_style:
            self.source.insert(self.source.text.index("{", mapping.start_mark.index) + 1, f"{name}: {text}, ")
        else:
            last_key = mapping.value[-1][0]
            self._append(last_key, f"{' ' * last_key.start_mark.column}{name}: {text}")

    def _verify(self, change: Change) -> None:
        """Load the new text. An anchor can carry a change to operators that the run never tried it on."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, self.path.name)
            path.write_bytes(self.source.encode())
            catalog = load_catalog([path])
        already_broken = {broken.name for broken in self.catalog.broken}
        for broken in catalog.broken:
            if broken.name not in already_broken:
                cause = f'"{broken.name}": {broken.error.cause}'
                raise UsageError(f"the file would no longer load ({cause}), so change it by hand")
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
        if key.value != name:
            continue
        is_alias = value.start_mark.index <= key.start_mark.index
        if is_alias:
            return key, None
        return key, value
    return None, None


def _own_mapping(mapping: yaml.MappingNode, name: str) -> yaml.MappingNode:
    _, node = _own(mapping, name)
    if not isinstance(node, yaml.MappingNode):
        raise UsageError("it is written as an alias or a merge of something shared, so change that by hand")
    return node
