"""YAML as people type it: line numbers kept, YAML 1.2 scalars, duplicate keys noticed, and limits on size."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml

from pytest_craft.catalog.yamltext import YamlText
from pytest_craft.errors import MappingError, UsageError

MAX_BYTES = 16 << 20
MAX_DEPTH = 40
#: Counted with aliases expanded, which is what stops an alias bomb.
MAX_VALUES = 1_000_000

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_WORDS_OF_FLOATS = {".inf": "inf", "+.inf": "inf", "-.inf": "-inf", ".nan": "nan"}
_INT = re.compile(r"[-+]?[0-9][0-9_]{0,40}")
_FLOAT = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_PLAIN_SCALAR_HELP = '. An expression that holds ": " or " #", or that stands inside [] or {}, needs quotes'
#: Words that are strings to YAML, and values to someone who writes Python.
PYTHON_LITERALS = {
    "None": None,
    "nan": math.nan,
    "inf": math.inf,
    "+inf": math.inf,
    "-inf": -math.inf,
    "np.inf": math.inf,
    "-np.inf": -math.inf,
    "math.inf": math.inf,
    "-math.inf": -math.inf,
}


class Unquoted(str):
    """One of PYTHON_LITERALS, written without quotes. Where it stands decides what it means."""


class Table(dict[str, Any]):
    """A YAML mapping that knows the line of each key, which keys it held twice, and which had nothing after them."""

    def __init__(self, line: int = 0) -> None:
        super().__init__()
        self.line = line
        self.lines: dict[str, int] = {}
        self.duplicates: dict[str, int] = {}
        self.empty: set[str] = set()


def copied(table: Table) -> Table:
    copy = Table(table.line)
    copy.update(table)
    copy.lines = dict(table.lines)
    return copy


def line_of(value: Any, keys: Sequence[str | int], default: int = 0) -> int:
    """The line of the deepest key on the path that exists."""
    line = getattr(value, "line", default)
    for key in keys:
        if isinstance(value, Table) and isinstance(key, str) and key in value:
            line, value = value.lines.get(key, line), value[key]
        elif isinstance(value, list) and isinstance(key, int) and key < len(value):
            value = value[key]
            line = getattr(value, "line", line)
    return line


def duplicates(value: Any) -> Iterator[tuple[str, int]]:
    """Each repeated key at any depth, with the line of the repeat."""
    if isinstance(value, Table):
        yield from value.duplicates.items()
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        for child in value:
            yield from duplicates(child)


def empty_keys(value: Any, keys: Collection[str]) -> Iterator[tuple[str, int]]:
    """Those of the keys that have nothing after them, not even `null`, with their lines."""
    if isinstance(value, Table):
        for key in value:
            if key in value.empty and key in keys:
                yield key, value.lines[key]


def display_path(path: Path) -> str:
    relative = os.path.relpath(path)
    return str(path) if relative.startswith("..") else relative


def yaml_files(path: Path, recursive: bool = True) -> list[Path]:
    """The file itself, or the YAML files of a folder."""
    if not path.exists():
        raise UsageError(f"{path} does not exist")
    if not path.is_dir():
        return [path]
    found = path.rglob("*") if recursive else path.iterdir()
    return sorted(each for each in found if each.suffix.lower() in (".yaml", ".yml") and not each.name.startswith("."))


def load(path: Path, newest_format: int) -> Table:
    """The top-level mapping of a file whose `format` this version can read."""
    name = display_path(path)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise MappingError(f"the file is over the limit of {MAX_BYTES >> 20} MiB", name)
        document = parse(YamlText.decode(path.read_bytes(), name).readable, name)
    except OSError as error:
        raise MappingError(f"cannot read the file: {error.strerror}", name) from None
    if not isinstance(document, Table) or "format" not in document:
        raise MappingError(f'the file needs the line "format: {newest_format}" at its top level', name, 1)
    if str(document["format"]) not in map(str, range(1, newest_format + 1)):
        cause = f"format {document['format']!r} is not one that this pytest-craft reads (1 to {newest_format})"
        raise MappingError(f"{cause}. Upgrade pytest-craft, or correct the number", name, document.lines["format"])
    for key, line in document.duplicates.items():
        raise MappingError(f'the key "{key}" appears twice', name, line)
    return document


def parse(text: str, name: str) -> Any:
    try:
        return _Reader(yaml.parse(text, Loader=_LOADER), name).document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 0
        if "nesting depth" in str(error.problem):  # The scanner reads ahead, and has a limit of its own.
            raise MappingError(f"values are nested more than {MAX_DEPTH} deep", name, line) from None
        content = "".join(text.splitlines()[line - 1 : line])
        if content.startswith("```"):
            raise MappingError("not valid YAML: remove the Markdown fence around it", name, line) from None
        advice = ". Indent with spaces, not tabs" if "\t" in content else _PLAIN_SCALAR_HELP
        raise MappingError(f"not valid YAML: {error.problem}{advice}", name, line) from None
    except yaml.YAMLError as error:
        raise MappingError(f"not valid YAML: {str(error).splitlines()[0]}", name) from None


class _Reader:
    """Makes values from parser events, so that the limits hold before anything large exists."""

    def __init__(self, events: Iterator[Any], name: str) -> None:
        self.events, self.name = events, name
        self.anchors: dict[str, tuple[Any, int, int]] = {}
        self.count = self.deepest = 0

    def document(self) -> Any:
        document = None
        for event in self.events:
            if not isinstance(event, yaml.NodeEvent):
                continue
            value = self.value(event, 0)
            if value is None:
                continue
            if document is not None:
                raise self.error("the file holds a second YAML document", event)
            document = value
        return document

    def error(self, cause: str, event: Any) -> MappingError:
        return MappingError(cause, self.name, event.start_mark.line + 1)

    def spend(self, count: int, depth: int, event: Any) -> None:
        self.count += count
        self.deepest = max(self.deepest, depth)
        if depth > MAX_DEPTH:
            raise self.error(f"values are nested more than {MAX_DEPTH} deep", event)
        if self.count > MAX_VALUES:
            raise self.error(f"the file holds more than {MAX_VALUES:,} values once its aliases are expanded", event)

    def value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.error(f'the alias "*{event.anchor}" has no anchor that ends before it', event)
            value, count, height = self.anchors[str(event.anchor)]
            self.spend(count, depth + height, event)
            return value
        if event.tag not in (None, "!", "tag:yaml.org,2002:str"):
            raise self.error(f'the tag "{event.tag}" is not allowed', event)
        before, outer_deepest, self.deepest = self.count, self.deepest, 0
        self.spend(1, depth, event)
        if isinstance(event, yaml.ScalarEvent):
            value = event.value if event.style or event.tag else _scalar(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.value(child, depth + 1) for child in self.children()]
        else:
            value = self.table(event, depth)
        if event.anchor:
            self.anchors[event.anchor] = (value, self.count - before, self.deepest - depth)
        self.deepest = max(self.deepest, outer_deepest)
        return value

    def children(self) -> Iterator[Any]:
        for event in self.events:
            if isinstance(event, yaml.CollectionEndEvent):
                return
            yield event

    def table(self, start: Any, depth: int) -> Table:
        table, merged = Table(start.start_mark.line + 1), []
        for event in self.children():
            if not isinstance(event, yaml.ScalarEvent):
                raise self.error("a key must be a name", event)
            value_event = next(self.events)
            key, value = event.value, self.value(value_event, depth + 1)
            line = event.start_mark.line + 1 if event.start_mark else 0
            if key == "<<":
                merged += value if isinstance(value, list) else [value]
            elif key in table:
                table.duplicates[key] = line
            else:
                table[key], table.lines[key] = value, line
                if value is None and isinstance(value_event, yaml.ScalarEvent) and not value_event.value:
                    table.empty.add(key)
        for base in merged:
            if not isinstance(base, Table):
                raise self.error('"<<" merges only mappings', start)
            for key in base:
                if key not in table:
                    table[key], table.lines[key] = base[key], base.lines[key]
                    table.empty |= base.empty & {key}
        return table


def _scalar(text: str) -> Any:
    lower = text.lower()
    if lower in _WORDS:
        return _WORDS[lower]
    if _INT.fullmatch(text):
        return int(text.replace("_", ""))
    if lower in _WORDS_OF_FLOATS or _FLOAT.fullmatch(text):
        return float(_WORDS_OF_FLOATS.get(lower, text))
    if text in PYTHON_LITERALS:
        return Unquoted(text)
    return text


class _Dumper(yaml.SafeDumper):
    """PyYAML quotes what YAML 1.1 would not read as a string, which leaves out `1e5` and `08`."""

    def represent_data(self, data: Any) -> yaml.Node:
        if not isinstance(data, str):
            return super().represent_data(data)
        style = None if isinstance(_scalar(data), str) else "'"
        return self.represent_scalar("tag:yaml.org,2002:str", str(data), style)


def flow_text(value: Any) -> str:
    """A list or a mapping on one line, which `parse` reads back as it is."""
    return yaml.dump(value, Dumper=_Dumper, default_flow_style=True, width=1 << 30, sort_keys=False).strip()
