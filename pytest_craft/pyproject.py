"""Finding the settings in pyproject.toml. Every pytest run does this, so it needs only the standard library."""

from __future__ import annotations

import re
import shlex
import tomllib
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from pytest_craft.errors import UsageError

TABLE = "tool.pytest-craft"
#: One wrong, missing or swapped letter leaves a table's name this similar to ours.
_SIMILARITY = 0.9
#: These alone do not show that a table was meant for this plugin.
_KEYS_OF_MANY_TOOLS = {"kernel", "port"}


@dataclass(frozen=True)
class Pyproject:
    path: Path
    document: dict[str, Any]

    def _tables(self) -> dict[str, Any]:
        """The entries of the first two levels, by dotted name."""
        tables = {}
        for name, value in self.document.items():
            tables[name] = value
            if isinstance(value, dict):
                for inner_name, inner in value.items():
                    tables[f"{name}.{inner_name}"] = inner
        return tables

    def similar_tables(self) -> dict[str, Any]:
        """Our table, and any that may be a misspelling of it."""
        similar = {}
        for name, value in self._tables().items():
            for wanted in (TABLE, "pytest-craft", "tool.craft"):
                if SequenceMatcher(None, _normalized(name), wanted).ratio() >= _SIMILARITY:
                    similar[name] = value
        return similar

    def settings(self, known_keys: set[str]) -> dict[str, Any]:
        """Our table, with hyphens in its keys. A table of a similar name is another tool's unless it has our keys."""
        own = {}
        for name, table in self.similar_tables().items():
            if _normalized(name) == TABLE:
                own[name] = table
            elif _has_only(table, known_keys):
                raise UsageError(f"{self.path}: [{name}] is not read. Did you mean [{TABLE}]?")
        if not own:
            return {}
        if len(own) > 1:
            raise UsageError(f"{self.path} has both [{'] and ['.join(own)}]. Merge them into [{TABLE}]")
        name, table = own.popitem()
        if not isinstance(table, dict):
            raise UsageError(f"{self.path}: {name} must be one table. Write [{TABLE}], with single brackets")
        settings = {}
        for key, value in table.items():
            hyphenated = key.replace("_", "-")
            if hyphenated in settings:
                raise UsageError(f'{self.path}: [{name}] sets "{hyphenated}" twice')
            settings[hyphenated] = value
        return settings

    def pythonpath(self) -> list[str]:
        """pytest's own setting, for the commands that run without pytest."""
        try:
            table = self._tables().get("tool.pytest", {})
            entries = table.get("ini_options", table).get("pythonpath", [])
            if isinstance(entries, str):
                entries = shlex.split(entries)
            return [str(self.path.parent / entry) for entry in entries]
        except (AttributeError, TypeError, ValueError):
            raise UsageError(f"{self.path}: pytest's pythonpath must be a list of folders") from None


def _normalized(name: str) -> str:
    return re.sub(r"[-_ ]+", "-", name.lower())


def _has_only(table: Any, known_keys: set[str]) -> bool:
    if not isinstance(table, dict) or not table:
        return False
    keys = set(map(_normalized, table))
    return keys <= known_keys and not keys <= _KEYS_OF_MANY_TOOLS


def find_pyproject(start: Path) -> Path | None:
    for folder in (start, *start.parents):
        path = folder / "pyproject.toml"
        if path.is_file():
            return path
    return None


def read_pyproject(path: Path) -> Pyproject:
    try:
        return Pyproject(path, tomllib.loads(path.read_text("utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"{path} is not valid TOML: {error}") from None


def may_have_settings(start: Path) -> bool:
    path = find_pyproject(start)
    if path is None:
        return False
    try:
        return bool(read_pyproject(path).similar_tables())
    except UsageError:
        # A broken file that does not mention this plugin is not this plugin's to report.
        return re.search(rb"tool\W+pytest\W?_?craft", path.read_bytes()) is not None
