"""The patch that a run leaves: its accepted repairs and its LLM's cases, as changes to mapping files."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from operator import attrgetter
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from pytest_craft.catalog.problems import first_problem, keys_of
from pytest_craft.catalog.schema import Binding, Operator, Record
from pytest_craft.engine.finding import ItemResult
from pytest_craft.errors import UsageError

FORMAT = 1
NAME = "repairs.json"


class Keys(Record):
    """The keys of a binding that a repair can change."""

    call: str
    when: str | None = None
    dtypes: list[str] | None = None


class Change(Record):
    """A new binding, or one more example."""

    #: As the run named it. Empty for the built-in catalogue.
    file: str
    operator: str
    form: str = ""
    by: str
    framework: str = ""
    before: Keys | None = None
    after: Keys | None = None
    example: dict[str, Any] | None = None

    @property
    def name(self) -> str:
        return f"{self.operator}.{self.form}" if self.form else self.operator


class Patch(Record):
    format: int = FORMAT
    changes: list[Change]


def binding_keys(binding: Binding) -> Keys:
    when = binding.when.text if binding.when else None
    return Keys(call=binding.call.text, when=when, dtypes=list(binding.dtypes or ()) or None)


def _place(op: Operator, framework: str = "") -> dict[str, Any]:
    """A form that has no binding of its own is repaired in its operator."""
    place = {"file": op.path, "operator": op.form_of or op.name, "form": ""}
    if op.shipped:
        place["file"] = ""
    if op.form_of and framework not in op.inherited:
        place["form"] = op.name.removeprefix(f"{op.form_of}.")
    return place


def _changes(result: ItemResult, op: Operator) -> Iterator[Change]:
    for each in result.repairs:
        # A way around a crash is left out: in the mapping it would hide the crash from every later run.
        if each["accepted"] and not each["workaround"]:
            keys = {key: each[key] for key in ("by", "framework", "before", "after")}
            yield Change(**_place(op, each["framework"]), **keys)
    for example in result.details.get("mutation", {}).get("examples", ()):
        yield Change(**_place(op), by="llm", example=example)


def collect(results: Iterable[ItemResult], operators: Mapping[str, Operator]) -> Patch:
    """Several directions meet the same broken binding, and the first one's repair is kept."""
    found: dict[str, Change] = {}
    for result in sorted(results, key=attrgetter("id")):
        if result.operator not in operators:
            continue
        for change in _changes(result, operators[result.operator]):
            found.setdefault(repr((change.name, change.framework, change.before, change.example)), change)
    return Patch(changes=list(found.values()))


def text(patch: Patch) -> str:
    changes = [each.model_dump(exclude_defaults=True) for each in patch.changes]
    return json.dumps({"format": FORMAT, "changes": changes}, indent=1) + "\n"


def read(path: Path) -> Patch:
    if path.is_dir():
        path = path / NAME
    try:
        data = json.loads(path.read_bytes())
        if isinstance(data, dict) and data.get("format") != FORMAT:
            raise UsageError(f"{path} is not a patch of format {FORMAT}. If it is a newer one, upgrade pytest-craft")
        patch = Patch.model_validate(data)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}. Only a run with accepted repairs writes it") from None
    except ValidationError as error:
        raise UsageError(f"{path} is not a patch: {first_problem(error, keys_of(Patch, Change, Keys))[1]}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not a patch: it is not JSON ({error})") from None
    for each in patch.changes:
        if each.example is None and not (each.framework and each.before and each.after):
            raise UsageError(f'{path} is not a patch: the change to "{each.name}" holds no binding and no example')
    return patch
