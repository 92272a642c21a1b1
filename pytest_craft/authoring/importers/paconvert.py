"""PaConvert's api_mapping.json: PyTorch APIs, each with a Paddle API or the name of a piece of conversion code."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from pytest_craft.authoring.importers.model import Candidate, Imported, Skipped
from pytest_craft.authoring.names import checked_name, is_word, owner
from pytest_craft.authoring.progress import progress

#: These change only names. Any other matcher is code of PaConvert's own, which may rewrite the arguments.
_PLAIN_MATCHERS = ("ChangePrefixMatcher", "ChangeAPIMatcher", "GenericMatcher")


def is_paconvert(document: Mapping[str, Any]) -> bool:
    return any(isinstance(each, dict) and {"Matcher", "paddle_api"} & each.keys() for each in document.values())


def _renames(changes: Any) -> dict[str, str | None]:
    """A parameter that becomes several is left to the translation by position and name."""
    renames: dict[str, str | None] = {}
    if isinstance(changes, dict):
        for old, new in changes.items():
            if is_word(old) and isinstance(new, str) and (not new or is_word(new)):
                renames[old] = new or None
    return renames


def _candidate(key: str, entry: Any, place: str) -> Candidate | None:
    source = checked_name(key)
    if not isinstance(entry, dict):
        raise ValueError(f"the entry of {source} is not an object")
    matcher, target = entry.get("Matcher"), entry.get("paddle_api")
    if target is None and matcher == "ChangePrefixMatcher":
        target = "paddle." + source.partition(".")[2]
    if target is None:
        return None
    target = checked_name(str(target))
    if owner(target).name != "pd":
        raise ValueError(f"{target} is not an API of Paddle")
    note = ""
    if matcher not in (*_PLAIN_MATCHERS, None):
        note = f"PaConvert also rewrites the call, in {str(matcher)[:80]}"
    return Candidate(source=source, target=target, place=place, note=note, renames=_renames(entry.get("kwargs_change")))


def read_paconvert(document: Mapping[str, Any], place_of: Callable[[str], str]) -> Imported:
    imported = Imported()
    for key, entry in progress(list(document.items()), "reading APIs"):
        try:
            candidate = _candidate(key, entry, place_of(key))
            if candidate:
                imported.candidates.append(candidate)
            else:
                imported.unmatched.append(Skipped(place=place_of(key), reason=f"{key} has no single counterpart in pd"))
        except ValueError as error:
            imported.reject(place_of(key), error)
    return imported
