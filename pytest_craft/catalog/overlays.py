"""The catalogue's overlays: files that hold one further framework's bindings of a family."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pytest_craft.catalog import yamlio
from pytest_craft.catalog.extension import extended
from pytest_craft.catalog.keys import find_key
from pytest_craft.catalog.schema import as_list
from pytest_craft.catalog.yamlio import Table

#: The catalogue's folders that hold overlays.
_FOLDERS = ("jax",)
#: A form with any of these computes something else than its operator.
_OF_THE_FUNCTION = {"params", "reference", "observe", "distribution", "returns"}


class Overlay(NamedTuple):
    """What an overlay adds to one operator."""

    entry: Table
    path: str

    @property
    def bound(self) -> list[str]:
        return [word for word in self.entry if find_key(word, {})]

    @property
    def places(self) -> dict[str, tuple[str, int]]:
        """The file and the line of each binding."""
        return {word: (self.path, self.entry.lines[word]) for word in self.bound}


def overlay_files(catalogue: Path) -> Iterator[Path]:
    """Each is named after its family's file. So a copy of the catalogue's folder has them too."""
    for name in _FOLDERS:
        for path in sorted((catalogue / name).glob("*.yaml")):
            if (catalogue / path.name).is_file():
                yield path


def with_overlay(base: Table, overlay: Overlay) -> Table:
    """As `extended`, but the operator keeps its lines, and a form of another function does not inherit the binding."""
    merged = extended(base, overlay.entry, {})
    merged.line, merged.lines = base.line, base.lines
    # Each binding imports only what it names.
    merged["imports"] = list(dict.fromkeys(as_list(merged["imports"])))
    if not base.get("forms"):
        return merged
    forms = merged["forms"] = yamlio.copied(merged["forms"])
    forms.lines = forms.lines | base["forms"].lines
    for name, written in base["forms"].items():
        form = forms[name] = yamlio.copied(forms[name])
        form.line, form.lines = written.line, written.lines
        added = (overlay.entry.get("forms") or {}).get(name, {})
        if "conventions" in written and "conventions" not in added:
            # A form's conventions replace its operator's, among which are those of the binding that it inherits.
            # Where the overlay gives the form conventions of its own, the operator's are not meant for it.
            form["conventions"] = [*as_list(form["conventions"]), *as_list(overlay.entry.get("conventions", ()))]
        if _OF_THE_FUNCTION & written.keys():
            for word in overlay.bound:
                form.setdefault(word, None)
    return merged
