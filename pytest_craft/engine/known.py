"""Known findings: their files, and which faults each one covers. docs/known-findings.md describes the format."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version
from pydantic import AfterValidator, BeforeValidator, ValidationError, model_validator

from pytest_craft.catalog import yamlio
from pytest_craft.catalog.checks import REFERENCE_NAMES
from pytest_craft.catalog.loader import BUILTIN, builtin_folder, example_args
from pytest_craft.catalog.problems import first_problem, keys_of
from pytest_craft.catalog.schema import Dtypes, Expression, Operator, Record, Words
from pytest_craft.engine.options import OFF
from pytest_craft.errors import MappingError, hint
from pytest_craft.oracle.reference import holds, values_of
from pytest_craft.oracle.verdict import INPUT_CLASSES, Fault
from pytest_craft.program import codec
from pytest_craft.program.case import Case
from pytest_craft.runner.target import Target
from pytest_craft.strategies.values import make_case

FORMAT = 1


def _specifier(text: str) -> str:
    SpecifierSet(text)
    return text


def _classes(words: tuple[str, ...]) -> tuple[str, ...]:
    for word in words:
        if word not in INPUT_CLASSES:
            raise ValueError(f'"{word}" is not one of {", ".join(INPUT_CLASSES)}.{hint(word, INPUT_CLASSES)}')
    return words


def _program(form: dict[str, Any]) -> dict[str, Any]:
    form = {"wrt": [], "outside": ""} | form
    try:
        codec.decode_case(form)
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"a program is the `case` of a finding in report.json ({error!r})") from None
    return form


class Known(Record):
    operator: str
    #: Globs of further operators in which the same cause shows.
    also: Words = ()
    target: str
    versions: Annotated[str, BeforeValidator(str), AfterValidator(_specifier)]
    verdict: Literal["defect", "disagree", "error", "crash", "timeout", "imprecise"] = "defect"
    check: Literal["value", "gradient", "dtype", "shape"] = "value"
    symptoms: Words = ()
    message: str = ""
    dtypes: Dtypes | None = None
    inputs: Annotated[Words, AfterValidator(_classes)] = ()
    when: Expression | None = None
    #: The fault depends on what memory held, so one good replay does not show that it is gone.
    unstable: bool = False
    reason: str
    severity: Literal["high", "medium", "low", "imprecise"] = "high"
    example: dict[str, Any] = {}
    #: In place of an example, for a fault that takes several calls: their encoded case.
    program: Annotated[dict[str, Any], AfterValidator(_program)] | None = None
    #: For an example that breaks a constraint, which one.
    outside: str = ""
    #: For a fault that needs the state of an earlier call, that call.
    after: dict[str, Any] | None = None
    expected: Any = None
    observed: Any = None
    url: str = ""
    #: `path:line`, filled in by the loader.
    place: str = ""
    shipped: bool = False

    @model_validator(mode="after")
    def _is_scoped(self) -> Self:
        by_value = self.verdict in ("defect", "disagree") and self.check in ("value", "gradient")
        if by_value and not (self.symptoms or self.inputs or self.when):
            raise ValueError('the entry would hide every wrong value. Narrow it with "symptoms", "inputs" or "when"')
        if ("example" in self.model_fields_set) == (self.program is not None):
            raise ValueError('the entry needs an "example", or for a fault that takes several calls a "program"')
        if not self.reason.strip():
            raise ValueError("the entry needs a reason")
        return self

    def owns(self, op: Operator) -> bool:
        """Whether the example is a call of this operator."""
        return self.operator in (op.name, op.form_of)

    def applies(self, op: Operator, side: Target, version: str) -> bool:
        if not side.is_a(self.target) or not (self.owns(op) or any(fnmatchcase(op.name, e) for e in self.also)):
            return False
        try:
            return SpecifierSet(self.versions).contains(Version(version), prereleases=True)
        except InvalidVersion:
            return not self.versions

    def case(self, op: Operator) -> Case:
        """The example. Raises ValueError if it does not fit the operator's parameters."""
        for name in sorted(self.when.names - {*op.params, *REFERENCE_NAMES}) if self.when else ():
            raise ValueError(f'"when" uses "{name}", which is not a parameter.{hint(name, op.params)}')
        case = make_case(op, example_args(op, self.example), gradients=self.check == "gradient")
        after = None if self.after is None else make_case(op, example_args(op, self.after))
        return replace(case, outside=self.outside, after=after)

    def takes(self, op: Operator, case: Case, classes: frozenset[str]) -> bool:
        """Whether the dtype and the class of input are this entry's. Only an entry for them covers outside cases."""
        if self.dtypes and op.dtype_of(case.args) not in self.dtypes:
            return False
        return bool(classes & set(self.inputs)) if self.inputs or case.outside else True

    def uncovered(self, op: Operator, case: Case, fault: Fault) -> Fault | None:
        """What is left of a fault beside this entry. In an elementwise operator each element stands for itself."""
        if (fault.verdict, fault.check) != (self.verdict, self.check) or not self.takes(op, case, fault.inputs):
            return fault
        if (self.symptoms and fault.symptom not in self.symptoms) or self.message not in fault.detail:
            return fault
        mask = holds(self.when, values_of(op, case)) if self.when else np.asarray(True)
        if op.elementwise and fault.observed is not None and fault.positions.size and mask.ndim:
            shape = np.broadcast_shapes(mask.shape, fault.observed.shape)
            owner = np.broadcast_to(np.arange(fault.observed.size).reshape(fault.observed.shape), shape)
            positions = np.setdiff1d(fault.positions, owner[np.broadcast_to(mask, shape)])
            if positions.size == fault.positions.size:
                return fault
            return replace(fault, positions=positions) if positions.size else None
        return None if mask.any() else fault


def load_known(sources: Iterable[str]) -> list[Known]:
    """The entries of files and folders. `builtin` names the shipped ones, and `off` none."""
    entries: list[Known] = []
    for source in sources:
        if source != OFF:
            for path in yamlio.yaml_files(builtin_folder() / "known" if source == BUILTIN else Path(source)):
                entries += _entries(path, shipped=source == BUILTIN)
    return entries


def _entries(path: Path, shipped: bool) -> Iterator[Known]:
    document, name = yamlio.load(path, FORMAT), yamlio.display_path(path)
    findings = document.get("findings") or []
    if set(document) != {"format", "findings"} or not isinstance(findings, list):
        raise MappingError('a known-findings file holds "format" and a list under "findings"', name, 1)
    for key, line in yamlio.duplicates(findings):
        raise MappingError(f'the key "{key}" appears twice', name, line)
    for entry in findings:
        line = yamlio.line_of(entry, [], document.lines["findings"])
        extra = {"place": f"{name}:{line}", "shipped": shipped}
        try:
            yield Known.model_validate(entry | extra if isinstance(entry, dict) else entry)
        except ValidationError as error:
            keys, cause = first_problem(error, keys_of(Known))
            raise MappingError(cause, name, yamlio.line_of(entry, keys, line)) from None
