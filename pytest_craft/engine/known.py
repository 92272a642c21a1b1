"""Known findings: their files, and which faults each one covers. docs/known-findings.md describes the format."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version
from pydantic import AfterValidator, BeforeValidator, ValidationError, model_validator

from pytest_craft.catalog import yamlio
from pytest_craft.catalog.checks import excuse_problems
from pytest_craft.catalog.loader import BUILTIN, builtin_folder, example_args
from pytest_craft.catalog.problems import first_problem, keys_of
from pytest_craft.catalog.schema import NARROWING_KEYS, Behaviour, Dtypes, Expression, Operator, Words
from pytest_craft.engine.options import OFF
from pytest_craft.errors import MappingError, hint
from pytest_craft.oracle import excuses
from pytest_craft.oracle.reference import holds, values_of
from pytest_craft.oracle.verdict import INPUT_CLASSES, Check, Fault
from pytest_craft.program import codec, views
from pytest_craft.program.case import Case
from pytest_craft.program.usage import DERIVATIVES, FEATURES, PLAIN, Usage
from pytest_craft.runner.target import Target
from pytest_craft.strategies.usages import with_derivative
from pytest_craft.strategies.values import make_case

FORMAT = 1
#: The key under which an example says how it is called.
USAGE = "usage"
_BY_VALUE = ("defect", "disagree", "imprecise")
_OF_NUMBERS = ("value", *DERIVATIVES.values())
#: These do not say what the result is, nor how near it is to the right one.
_UNBOUNDED_SYMPTOMS = {"wrong", "finite", "support"}


def _specifier(text: str) -> str:
    SpecifierSet(text)
    return text


def _classes(words: tuple[str, ...]) -> tuple[str, ...]:
    for word in words:
        if word not in INPUT_CLASSES:
            raise ValueError(f'"{word}" is not one of {", ".join(INPUT_CLASSES)}.{hint(word, INPUT_CLASSES)}')
    return words


def _features(words: tuple[str, ...]) -> tuple[str, ...]:
    allowed = [*FEATURES, *views.NAMED]
    for word in words:
        if word not in allowed:
            raise ValueError(f'"{word}" is not one of {", ".join(allowed)}.{hint(word, allowed)}')
    return words


def _program(form: dict[str, Any]) -> dict[str, Any]:
    form = {"wrt": [], "outside": ""} | form
    try:
        codec.decode_case(form)
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"a program is the `case` of a finding in report.json ({error!r})") from None
    return form


class Known(Behaviour):
    operator: str
    #: Globs of further operators in which the same cause shows.
    also: Words = ()
    target: str
    versions: Annotated[str, BeforeValidator(str), AfterValidator(_specifier)] = ""
    verdict: Literal["defect", "disagree", "error", "crash", "timeout", "imprecise"] = "defect"
    check: Check = "value"
    #: The call must be made in one of these ways.
    through: Annotated[Words, AfterValidator(_features)] = ()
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
    #: For operators under `also`, an example of each.
    examples: dict[str, dict[str, Any]] = {}
    #: In place of an example, for a fault that takes several calls: their encoded case.
    program: Annotated[dict[str, Any], AfterValidator(_program)] | None = None
    #: For an example that breaks a constraint, which one.
    outside: str = ""
    #: For a fault that needs the state of an earlier call, that call.
    after: dict[str, Any] | None = None
    expected: Any = None
    observed: Any = None
    url: str = ""
    #: Overrules the rule that tells firm findings from corner cases.
    firm: bool | None = None
    #: `path:line`, filled in by the loader.
    place: str = ""
    shipped: bool = False

    @model_validator(mode="after")
    def _is_scoped(self) -> Self:
        if self._is_of_values and not (self.symptoms or self.inputs or self.when or self.is_stated):
            raise ValueError('the entry would hide every wrong value. Narrow it with "symptoms", "inputs" or "when"')
        if self.is_stated and (self.program or self.verdict not in _BY_VALUE or self.check not in _OF_NUMBERS):
            raise ValueError("only an entry for the wrong values of one call can say what to expect of them")
        if self.argument and self.check not in ("gradient", "second_order"):
            raise ValueError('"argument" names a gradient, so the entry needs "check: gradient"')
        if ("example" in self.model_fields_set) == (self.program is not None):
            raise ValueError('the entry needs an "example", or for a fault that takes several calls a "program"')
        if not self.reason.strip():
            raise ValueError("the entry needs a reason")
        return self

    @property
    def _is_of_values(self) -> bool:
        return self.verdict in ("defect", "disagree") and self.check in _OF_NUMBERS

    @property
    def is_unbounded(self) -> bool:
        """Whether any number at all would be covered where the entry's conditions hold."""
        if not self._is_of_values or self.program or self.is_stated:
            return False
        return not self.symptoms or not _UNBOUNDED_SYMPTOMS.isdisjoint(self.symptoms)

    @property
    def _implies_gradient(self) -> bool:
        """Another formula, or another dtype, has a derivative of its own."""
        is_formula = bool(self.behaves_as or self.computes_in) and not (self.symptoms or self.within or self.satisfies)
        return self.check == "value" and is_formula

    def example_for(self, op: Operator) -> dict[str, Any] | None:
        examples = {self.operator: self.example} | self.examples
        return examples.get(op.name, examples.get(op.form_of))

    def owns(self, op: Operator) -> bool:
        """Whether an example is a call of this operator."""
        return self.example_for(op) is not None

    def concerns(self, op: Operator) -> bool:
        """Whether the entry names the operator at all. Every item asks this of every entry."""
        if op.name == self.operator or op.form_of == self.operator:
            return True
        return bool(self.examples and self.owns(op)) or bool(self.also and _globs(self.also).match(op.name))

    def applies(self, op: Operator, side: Target, version: str) -> bool:
        """Whether the entry is worth replaying. For a shipped one the replay alone decides, on any version."""
        if not side.is_a(self.target) or not self.concerns(op):
            return False
        if not self.owns(op) and any(excuse_problems(op, self.model_copy(update={"argument": ()}), self.when, "")):
            return False  # A glob under `also` may reach an operator with other parameters.
        return self.shipped or self.fits(version)

    def fits(self, version: str) -> bool:
        try:
            return SpecifierSet(self.versions).contains(Version(version), prereleases=True)
        except InvalidVersion:
            return not self.versions

    def holds_unseen(self, side: Target, version: str) -> bool:
        """Whether the entry is in force although its replay passed. A shipped one is so only where it was seen."""
        is_there = self.target == side.kind or (side.mode.calls_eager_kernels and self.target == side.eager.kind)
        return self.unstable and self.fits(version) and (is_there or not self.shipped)

    def case(self, op: Operator) -> Case:
        """The example. Raises ValueError if it does not fit the operator's parameters."""
        for cause in excuse_problems(op, self, None, "the entry"):
            raise ValueError(cause)
        for cause in excuse_problems(op, Behaviour(), self.when, '"when"'):
            raise ValueError(cause)
        example = self.example_for(op)
        given = dict(self.example if example is None else example)
        usage = PLAIN
        if USAGE in given and USAGE not in op.params:
            usage = Usage.decode(given.pop(USAGE))
        after = None if self.after is None else make_case(op, example_args(op, self.after))
        case = make_case(op, example_args(op, given), gradients=self.check == "gradient" or bool(usage.cotangent))
        for name in {*usage.same, usage.scalar, usage.out} - {"", *views.NAMED, *case.tensors}:
            raise ValueError(f'its usage names "{name}", which is not one of its tensors')
        case = replace(case, outside=self.outside, after=after).used(usage)
        if usage.derivative:
            return with_derivative(op, case, usage.derivative)
        return case

    def takes(self, op: Operator, case: Case, classes: frozenset[str]) -> bool:
        """Whether the dtype and the class of input are this entry's. Only an entry for them covers outside cases."""
        if self.through:
            ways = {*case.features, *(tensor.view for tensor in case.tensors.values())}
            if ways.isdisjoint(self.through):
                return False
        given = {op.dtype_of(case.args)}
        if case.usage.mixed:
            given = {case.tensors[name].dtype for name in op.alike if name in case.tensors}
        if self.dtypes and given.isdisjoint(self.dtypes):
            return False
        return bool(classes & set(self.inputs)) if self.inputs or case.outside else True

    def _reads_like(self, fault: Fault) -> bool:
        return (not self.symptoms or fault.symptom in self.symptoms) and self.message in fault.detail

    def is_kind_of(self, fault: Fault) -> bool:
        """For a program. Its defect is reported as `disagree` where a binding is composed."""
        is_verdict = fault.verdict == self.verdict or (fault.verdict, self.verdict) == ("defect", "disagree")
        return is_verdict and fault.check == self.check and self._reads_like(fault)

    def _has_verdict_of(self, op: Operator, fault: Fault) -> bool:
        """A defect or an error of an API is a `disagree` in the composed bindings that call it."""
        if self.verdict in ("defect", "error") and fault.verdict == "disagree":
            return op.binding(fault.side).composed
        return fault.verdict == self.verdict

    def uncovered(self, op: Operator, case: Case, fault: Fault) -> Fault | None:
        """What is left of a fault beside this entry; the very same object if the entry covers none of it."""
        follows_from_flush = (self.check, self.symptoms, fault.check) == ("value", ("flush",), "gradient")
        implied = follows_from_flush or (fault.check in DERIVATIVES.values() and self._implies_gradient)
        if not self._has_verdict_of(op, fault) or (fault.check != self.check and not implied):
            return fault
        if not self.takes(op, case, fault.inputs):
            return fault
        # One tensor as two operands gets the sum of two gradients, which is wrong if either is missing.
        lacks_a_term = "missing" in self.symptoms and excuses.argument_of(case, fault) in case.usage.same
        if not (follows_from_flush or lacks_a_term or self._reads_like(fault)):
            return fault
        if not excuses.is_about(self, case, fault):
            return fault
        mask = holds(self.when, values_of(op, case)) if self.when else np.asarray(True)
        # An entry that states nothing may be older than masks, and then meant its condition for the whole case.
        by_element = op.elementwise or ((self.is_stated or bool(self.argument) or self.shipped) and not implied)
        covered = excuses.under(mask if by_element else np.asarray(mask.any()), op, fault)
        if covered.any() and follows_from_flush:
            covered = covered & excuses.as_if_flushed(op, case, fault)
        if covered.any():
            covered = covered & excuses.as_stated(self, op, case, fault)
        return excuses.without(fault, covered)


@cache
def _globs(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, patterns)))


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
        for key, key_line in yamlio.empty_keys(entry, NARROWING_KEYS):
            cause = f'"{key}" is empty. Fill it in, or remove the key'
            raise MappingError(cause, name, key_line, str(entry.get("operator", "")))
        extra = {"place": f"{name}:{line}", "shipped": shipped}
        try:
            yield Known.model_validate(entry | extra if isinstance(entry, dict) else entry)
        except ValidationError as error:
            keys, cause = first_problem(error, keys_of(Known))
            raise MappingError(cause, name, yamlio.line_of(entry, keys, line)) from None
