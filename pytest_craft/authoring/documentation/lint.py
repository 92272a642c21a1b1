"""Where mappings and the installed documentation have drifted apart."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pytest_craft.authoring.documentation.calls import Bound, Site, bind, sites
from pytest_craft.authoring.documentation.library import Library
from pytest_craft.authoring.documentation.model import UNKNOWN, Doc
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.trial import Trial
from pytest_craft.errors import MappingError, hint
from pytest_craft.oracle.judge import run_fault
from pytest_craft.runner.outcome import make_job
from pytest_craft.runner.target import Pair, Target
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


def _arguments(op: Operator, framework: str, doc: Doc, bound: Bound) -> Iterator[tuple[str, str]]:
    takes_any = any(each.passing == "var_keyword" for each in bound.parameters)
    for name in bound.strays if doc.has_signature else ():
        if not takes_any or (doc.is_class and name not in _LAYER_KEYWORDS):
            yield "keyword", f'"{name}" is not documented.{hint(name, (each.name for each in bound.parameters))}'
    condition = op.bindings[framework].when
    for each in (each for each in bound.parameters if each.choices and each.name in bound.arguments):
        node = bound.arguments[each.name]
        if condition and isinstance(node, ast.Name) and node.id in condition.names:
            continue  # The condition may keep a value from this binding.
        if re.search(r"\b(function|callable)\b", f"{each.type} {each.text}", re.IGNORECASE):
            continue  # The words are examples of a function's name.
        for word in dict.fromkeys(_words(node, op)):
            if not re.search(rf"\b{re.escape(word)}\b", f"{each.type} {each.text} {each.default}", re.IGNORECASE):
                yield "enum", f'{each.name} is passed "{word}", and is documented for {", ".join(each.choices)}'


def _is_same(recorded: Any, actual: Any) -> bool:
    listed = list(actual) if isinstance(actual, tuple) else actual
    return bool(recorded == listed) or str(recorded).lower() == str(listed).lower()


def _defaults(op: Operator, framework: str, docs: list[Doc]) -> Iterator[tuple[str, str]]:
    for name, recorded in op.bindings[framework].defaults.items():
        found = [e for doc in docs for overload in doc.overloads for e in overload if e.name == name]
        if not found and docs and all(doc.has_signature for doc in docs):
            known = (each.name for doc in docs for each in doc.parameters)
            yield "default", f'a default is recorded for "{name}", which is not a parameter.{hint(name, known)}'
        # A default of None stands for one that is computed, and the record may say what that comes to.
        elif found and not any(
            _is_same(recorded, e.value) or (not e.required and e.value in (None, UNKNOWN)) for e in found
        ):
            actual = "it has none" if found[0].required else f"the signature has {found[0].default}"
            yield "default", f"the default of {name} is recorded as {recorded!r}, and {actual}"


def _rejected_dtypes(op: Operator, target: Target, bound: Bound, library: Library) -> Iterator[tuple[str, str]]:
    """Dtypes that are documented for the operator's main tensor, and for which every plain call has no kernel."""
    for each in bound.parameters:
        node = bound.arguments.get(each.name)
        if not isinstance(node, ast.Name) or node.id != op.lead:
            continue
        binding = op.bindings[target.framework].model_copy(update={"dtypes": None})
        trial = Trial(
            op.model_copy(update={"bindings": {target.framework: binding}}), Pair(target, target), library.pool
        )
        rejected = []
        for dtype in (dtype for dtype in each.dtypes if dtype in op.dtypes):
            cases = [case for case in probes(op, dtype) if trial.offers(target, case)]
            outcomes = library.pool[target].run([make_job(case, op, target.framework) for case in cases])
            faults = [run_fault(op, case, target, outcome) for case, outcome in zip(cases, outcomes, strict=True)]
            rejected += [dtype] if faults and all(fault and fault.verdict == "unsupported" for fault in faults) else []
        if rejected:
            yield MISMATCH, f"{each.name} is documented for {', '.join(rejected)}, but rejected"


def lint(op: Operator, target: Target, library: Library, execute: bool = True) -> Iterator[Drift]:
    """The drift of one binding. Without `execute`, no API is called and dtypes are not checked."""
    framework, found = target.framework, list(sites(op, target.framework))
    place = f"{op.path}:{op.lines.get(framework, op.line)}"
    library.fetch(site.api for site in found)
    present: list[Site] = []
    for site in found:
        if cause := library.absence(site.api):
            yield Drift("api", place, op.name, site.api, cause)
        else:
            present.append(site)
    for site in present:
        doc = library[site.api]
        problems = list(_arguments(op, framework, doc, bind(site, doc)))
        if execute and len(found) == 1 and not op.bindings[framework].composed:
            try:
                problems += _rejected_dtypes(op, target, bind(site, doc), library)
            except MappingError as error:
                problems.append(("api", error.cause))
        yield from (Drift(kind, place, op.name, site.api, detail) for kind, detail in problems)
    for kind, detail in _defaults(op, framework, [library[site.api] for site in present]):
        yield Drift(kind, place, op.name, present[0].api, detail)
