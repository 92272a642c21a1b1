"""Names in a user's known findings that match nothing.

Such an entry hides no fault, and may be meant for another run's mappings or targets. So these are warnings.
"""

from __future__ import annotations

import signal
from collections.abc import Collection, Iterator
from fnmatch import filter as matching

from pytest_craft.catalog.loader import BUILTIN, Catalog, load_catalog
from pytest_craft.engine.known import Known, load_known
from pytest_craft.engine.options import Options
from pytest_craft.errors import hint
from pytest_craft.frameworks import find_framework, frameworks
from pytest_craft.oracle.values import SYMPTOMS

_OF_RESULTS = (
    *SYMPTOMS,
    *("accepted", "distribution", "dtype", "layout", "missing", "position", "property", "shape", "support", "tie"),
    *("bounds", "cotangent", "fake", "gradient", "input", "result", "unwritten"),
)
#: By verdict. The symptom of an `error` is the class of an exception, which can be any word.
_SYMPTOMS = {
    "defect": _OF_RESULTS,
    "disagree": _OF_RESULTS,
    "imprecise": _OF_RESULTS,
    "crash": ("exit", "memory", *signal.Signals.__members__),
    "timeout": ("hang",),
}


def unmatched_names(options: Options, catalog: Catalog, kernels: Collection[str] = ()) -> list[str]:
    """One line for each target, operator or symptom that the run does not know."""
    entries = load_known(source for source in options.known if source != BUILTIN)
    operators = {*catalog.operators, *kernels}
    operators.update(broken.name for broken in catalog.broken)
    if BUILTIN not in options.mappings and any(any(_operator_problems(each, operators)) for each in entries):
        operators.update(load_catalog().operators)
    lines = []
    for entry in entries:
        causes = [*_target_problems(entry, options), *_operator_problems(entry, operators), *_symptom_problems(entry)]
        for cause in causes:
            lines.append(f'{entry.place}: operator "{entry.operator}": {cause}')
    return lines


def _target_problems(entry: Known, options: Options) -> Iterator[str]:
    names = list(options.named_targets)
    for framework in frameworks().values():
        names.append(framework.name)
        names += [f"{framework.name}@{variant}" for variant in framework.all_variants]
    for name, target in options.named_targets.items():
        names += [f"{name}@{variant}" for variant in target.spec.all_variants]
    if entry.target in names:
        return
    word, at, variant = entry.target.partition("@")
    meant = find_framework(word)
    if meant:
        word = meant.name
    yield f'there is no target "{entry.target}".{hint(word + at + variant, names)}'


def _operator_problems(entry: Known, operators: Collection[str]) -> Iterator[str]:
    for name in (entry.operator, *entry.examples):
        if name not in operators:
            yield f'no mapping defines "{name}".{hint(name, operators)}'
    if entry.program:
        return  # Its `also` may name a kind of operator.
    for pattern in entry.also:
        if not matching(operators, pattern):
            yield f'"{pattern}" under "also" matches no operator.{hint(pattern, operators)}'


def _symptom_problems(entry: Known) -> Iterator[str]:
    symptoms = _SYMPTOMS.get(entry.verdict)
    for word in entry.symptoms:
        if symptoms and word not in symptoms:
            yield f'"{word}" is not a symptom of the verdict "{entry.verdict}".{hint(word, symptoms)}'
