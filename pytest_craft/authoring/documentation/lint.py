"""Where mappings and the installed documentation have drifted apart."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pytest_craft.authoring.documentation.calls import Bound, Site, bind, sites
from pytest_craft.authoring.documentation.library import Library
from pytest_craft.authoring.documentation.model import Doc, Parameter
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.trial import offers
from pytest_craft.errors import MappingError, hint
from pytest_craft.oracle.judge import run_fault
from pytest_craft.runner.outcome import make_job
from pytest_craft.runner.target import Target
from pytest_craft.strategies.edges import probes

#: The framework contradicts its own documentation. Every other kind is the mapping's to fix.
MISMATCH = "documentation mismatch"
#: What a Keras layer takes through `**kwargs`.
_LAYER_KEYWORDS = {"dtype", "name", "trainable", "autocast", "training", "mask"}


@dataclass(frozen=True)
class Drift:
    #: api, keyword, enum, default, or MISMATCH.
    kind: str
    place: str
    operator: str
    api: str
    detail: str


def _words(node: ast.expr, op: Operator) -> Iterator[str]:
    """The strings that an argument can be."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif isinstance(node, ast.IfExp):
        yield from (*_words(node.body, op), *_words(node.orelse, op))
    elif isinstance(node, ast.Name) and node.id in op.params:
        yield from (each for each in op.params[node.id].choice or () if isinstance(each, str))


def _stray_keywords(doc: Doc, bound: Bound) -> Iterator[tuple[str, str]]:
    if not doc.has_signature:
        return
    takes_any = any(parameter.passing == "var_keyword" for parameter in bound.parameters)
    known = [parameter.name for parameter in bound.parameters]
    for name in bound.strays:
        if not takes_any or (doc.is_class and name not in _LAYER_KEYWORDS):
            yield "keyword", f'"{name}" is not documented.{hint(name, known)}'


def _undocumented_choices(op: Operator, framework: str, bound: Bound, docstring: str) -> Iterator[tuple[str, str]]:
    condition = op.bindings[framework].when
    for parameter in bound.parameters:
        node = bound.arguments.get(parameter.name)
        if node is None or not parameter.choices:
            continue
        if condition and isinstance(node, ast.Name) and node.id in condition.names:
            continue  # The condition may keep a value from this binding.
        description = f"{parameter.type} {parameter.text}"
        if re.search(r"\b(function|callable)\b", description, re.IGNORECASE):
            continue  # The words are examples of a function's name.
        choices = ", ".join(parameter.choices)
        for word in dict.fromkeys(_words(node, op)):
            if f"`'{word}'`" in docstring:
                continue  # The body lists it as a value, where the parameter's own entry names only the defaults.
            if not re.search(rf"\b{re.escape(word)}\b", f"{description} {parameter.default}", re.IGNORECASE):
                yield "enum", f'{parameter.name} is passed "{word}", and is documented for {choices}'


def _has_default(parameter: Parameter, recorded: Any) -> bool:
    if not parameter.required and not parameter.has_stated_default:
        return True  # It is computed, and the record may say what that comes to.
    actual = parameter.value
    if isinstance(actual, tuple):
        actual = list(actual)
    return bool(recorded == actual) or str(recorded).lower() == str(actual).lower()


def _defaults(op: Operator, framework: str, docs: list[Doc]) -> Iterator[tuple[str, str]]:
    for name, recorded in op.bindings[framework].defaults.items():
        found = []
        for doc in docs:
            found += doc.parameters_named(name)
        if not found and docs and all(doc.has_signature for doc in docs):
            known = (parameter.name for doc in docs for parameter in doc.parameters)
            yield "default", f'a default is recorded for "{name}", which is not a parameter.{hint(name, known)}'
        elif found and not any(_has_default(parameter, recorded) for parameter in found):
            actual = "it has none" if found[0].required else f"the signature has {found[0].default}"
            yield "default", f"the default of {name} is recorded as {recorded!r}, and {actual}"


def _has_no_kernel(op: Operator, target: Target, dtype: str, library: Library) -> bool:
    """Whether every plain call in a dtype is unsupported, whatever dtypes the binding declares."""
    binding = op.bindings[target.framework].model_copy(update={"dtypes": None})
    unrestricted = op.model_copy(update={"bindings": {target.framework: binding}})
    cases = [case for case in probes(op, dtype) if offers(unrestricted, target, case)]
    outcomes = library.pool[target].run([make_job(case, op, target.framework) for case in cases])
    faults = [run_fault(op, case, target, outcome) for case, outcome in zip(cases, outcomes, strict=True)]
    return bool(faults) and all(fault and fault.verdict == "unsupported" for fault in faults)


def _rejected_dtypes(op: Operator, target: Target, bound: Bound, library: Library) -> Iterator[tuple[str, str]]:
    """Dtypes that are documented for the operator's main tensor, and have no kernel."""
    for parameter in bound.parameters:
        node = bound.arguments.get(parameter.name)
        if not isinstance(node, ast.Name) or node.id != op.lead:
            continue
        rejected = []
        for dtype in parameter.dtypes:
            if dtype in op.dtypes and _has_no_kernel(op, target, dtype, library):
                rejected.append(dtype)
        if rejected:
            yield MISMATCH, f"{parameter.name} is documented for {', '.join(rejected)}, but rejected"


def lint(op: Operator, target: Target, library: Library, execute: bool = True) -> Iterator[Drift]:
    """The drift of one binding. Without `execute`, no API is called and dtypes are not checked."""
    framework, found = target.framework, list(sites(op, target.framework))
    place = f"{op.path}:{op.lines.get(framework, op.line)}"
    library.fetch(site.api for site in found)
    present: list[Site] = []
    for site in found:
        cause = library.absence(site.api)
        if cause:
            yield Drift("api", place, op.name, site.api, cause)
        else:
            present.append(site)
    for site in present:
        doc = library[site.api]
        bound = bind(site, doc)
        problems = [*_stray_keywords(doc, bound), *_undocumented_choices(op, framework, bound, library.text(site.api))]
        if execute and len(found) == 1 and not op.bindings[framework].composed:
            try:
                problems += _rejected_dtypes(op, target, bound, library)
            except MappingError as error:
                problems.append(("api", error.cause))
        for kind, detail in problems:
            yield Drift(kind, place, op.name, site.api, detail)
    for kind, detail in _defaults(op, framework, [library[site.api] for site in present]):
        yield Drift(kind, place, op.name, present[0].api, detail)
