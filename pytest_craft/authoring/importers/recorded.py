"""Recorded calls: Craft's JSON cases, and the documents of FreeFuzz's `argVS` collection."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from pydantic import ValidationError

from pytest_craft.authoring.importers.model import Imported, Recorded, TensorSpec, Value
from pytest_craft.authoring.names import checked_name, is_word
from pytest_craft.authoring.progress import progress

_MAX_DEPTH = 8


def _value(raw: Any, depth: int = 0) -> Value:
    if isinstance(raw, list) and depth < _MAX_DEPTH:
        return [_value(each, depth + 1) for each in raw]
    if isinstance(raw, Mapping) and "shape" in raw:
        try:
            return TensorSpec(shape=raw["shape"], dtype=raw.get("dtype", "float32"))
        except ValidationError as error:
            key = error.errors()[0]["loc"][0]
            raise ValueError(f"is a tensor whose {key} {str(raw[key])[:60]!r} cannot be used") from None
    if isinstance(raw, int) and not isinstance(raw, bool):
        return int(raw)  # pymongo has a subclass for 64 bits.
    if raw is None or isinstance(raw, bool | float | str):
        return raw
    raise ValueError("is not a tensor, a number, a word or a list of them")


class _Calls:
    def __init__(self) -> None:
        self.imported = Imported()
        self._seen: set[str] = set()

    def add(self, api: str, arguments: Mapping[str, Any], place: str) -> None:
        args: dict[str, Value] = {}
        for key, raw in arguments.items():
            if key.startswith("_"):
                continue
            try:
                if not is_word(key.lstrip("*")):
                    raise ValueError("is not the name of a parameter")
                args[key.lstrip("*")] = _value(raw)
            except ValueError as error:
                self.imported.reject(place, f"{api}: {key[:60]!r} {error}")
                return
        if (key := repr((api, args))) in self._seen:
            self.imported.repeats += 1
        elif args:
            self._seen.add(key)
            self.imported.examples.append(Recorded(api=api, args=args))
        else:
            self.imported.reject(place, f"{api}: no argument is recorded")


def read_craft_cases(apis: Mapping[str, Any], place_of: Callable[[str], str]) -> Imported:
    calls = _Calls()
    for key, entry in progress(list(apis.items()), "reading APIs"):
        cases = entry.get("test_cases") if isinstance(entry, dict) else None
        try:
            api = checked_name(key)
            if not isinstance(cases, list):
                raise ValueError(f'{api} has no list under "test_cases"')
        except ValueError as error:
            calls.imported.reject(place_of(key), error)
            continue
        for number, case in enumerate(cases, 1):
            place = f"{place_of(key)}, case {number}"
            if not isinstance(case, dict) or not isinstance(case.get("inputs"), dict):
                calls.imported.reject(place, f'{api}: the case has no object under "inputs"')
                continue
            parts = (entry.get("init_params"), case.get("init_params"), case.get("attrs"), case["inputs"])
            calls.add(api, {k: v for part in parts if isinstance(part, dict) for k, v in part.items()}, place)
    return calls.imported


def read_freefuzz(documents: Iterable[Mapping[str, Any]], name: str) -> Imported:
    """A document lists the values that each parameter was seen with. Call i takes the i-th of each, or the last."""
    calls = _Calls()
    for number, document in enumerate(documents, 1):
        place = f"{name}, document {number}"
        try:
            if not isinstance(document.get("api"), str):
                raise ValueError('the document has no name under "api"')
            api = checked_name(document["api"])
        except ValueError as error:
            calls.imported.reject(place, error)
            continue
        seen = {key: values for key, values in document.items() if isinstance(values, list) and values}
        for index in range(max(map(len, seen.values()), default=1)):
            arguments = {key: values[min(index, len(values) - 1)] for key, values in seen.items()}
            calls.add(api, arguments, f"{place}, call {index + 1}")
    return calls.imported
