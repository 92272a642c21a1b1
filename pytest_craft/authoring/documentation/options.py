"""Which options of the bound APIs the mappings exercise."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from pytest_craft.authoring.documentation.calls import Site, bind, sites
from pytest_craft.authoring.documentation.library import Library
from pytest_craft.authoring.documentation.model import UNKNOWN, Parameter, literal_of
from pytest_craft.catalog.schema import Operator

#: Globs of the options that cannot change the result of a valid call, by the reason. docs/drafting.md lists them too.
NOT_COUNTED = {
    "labels": "name group_name",
    "storage": "out inplace copy overwrite_[ab] device place layout pin_memory memory_format",
    "whether gradients are recorded": "requires_grad stop_gradient",
    "deprecated aliases": "size_average reduce min_value max_value keep_prob",
    "seeds": "seed generator",
    "checks of the input": "validate_* check_* error_if_nonfinite bad_indices_policy",
    "private": "_*",
}
_GLOBS = " ".join(NOT_COUNTED.values()).split()
#: A layer's options for the first values of its weights, which the binding replaces, and for training them.
OF_WEIGHTS = "dtype *_initializer *_init *_regularizer *_constraint weight*_attr"
#: Stands for an argument that has more than one value by itself.
_VARIES = "varies"


@dataclass(frozen=True)
class Option:
    api: str
    name: str
    is_exercised: bool


def is_counted(parameter: Parameter) -> bool:
    """Whether a parameter is an option, and one that can change a result."""
    if parameter.required or parameter.passing in ("var_positional", "var_keyword"):
        return False
    globs = _GLOBS
    if parameter.constructor:
        globs = _GLOBS + OF_WEIGHTS.split()
    return not any(fnmatchcase(parameter.name, glob) for glob in globs)


def _pinned(condition: ast.expr) -> set[str]:
    """The parameters that a binding's `when` holds to one value, as `alpha == 1 and not reverse` does."""
    if isinstance(condition, ast.BoolOp) and isinstance(condition.op, ast.And):
        return set().union(*map(_pinned, condition.values))
    if isinstance(condition, ast.UnaryOp) and isinstance(condition.op, ast.Not):
        condition = condition.operand
    elif isinstance(condition, ast.Compare) and isinstance(condition.ops[0], ast.Eq | ast.Is):
        is_constant = literal_of(ast.unparse(condition.comparators[0])) is not UNKNOWN
        if is_constant:
            condition = condition.left
    if isinstance(condition, ast.Name):
        return {condition.id}
    return set()


def _values(op: Operator, framework: str, parameter: Parameter, argument: ast.expr | None) -> Iterator[str]:
    """What one call passes for an option."""
    if argument is None:
        yield _spelling(parameter.default)
        return
    names = {node.id for node in ast.walk(argument) if isinstance(node, ast.Name)}
    condition = op.bindings[framework].when
    if condition:
        names -= _pinned(condition.tree.body)
    for name in names & op.params.keys():
        param = op.params[name]
        if param.optional or not param.choice or len(param.choice) > 1:
            yield _VARIES
    yield _spelling(ast.unparse(argument))


def _spelling(source: str | None) -> str:
    value = literal_of(source)
    if value is UNKNOWN:
        return str(source)
    if isinstance(value, bool | int):
        value = float(value)
    return repr(value).lower()


def _with_application(site: Site, binding: ast.AST) -> Site:
    """In `layer(Module(...), weight=w)(x, mask)`, the last arguments are those of the module's own call."""
    for node in ast.walk(binding):
        if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Call):
            continue
        helper = node.func
        if ast.unparse(helper.func) != "layer" or not helper.args:
            continue
        module = helper.args[0]
        # It may be followed by methods that return it, such as `eval`.
        while module is not site.call and isinstance(module, ast.Call) and isinstance(module.func, ast.Attribute):
            module = module.func.value
        if module is site.call:
            return replace(site, applied=node)
    return site


def options_of(operators: Iterable[Operator], framework: str, library: Library) -> list[Option]:
    """Every counted option of every API that the bindings call. Two names of one function are one API."""
    passed: dict[tuple[str, str], set[str]] = defaultdict(set)
    spelt: dict[str, str] = {}
    for op in operators:
        if op.bindings[framework].composed:
            continue
        for site in sites(op, framework):
            if library.absence(site.api):
                continue
            doc = library[site.api]
            bound = bind(_with_application(site, op.bindings[framework].call.tree), doc)
            api = spelt.setdefault(doc.identity, site.api)
            for parameter in filter(is_counted, bound.parameters):
                argument = bound.arguments.get(parameter.name)
                passed[api, parameter.name].update(_values(op, framework, parameter, argument))
    return [Option(api, name, len(values) > 1) for (api, name), values in sorted(passed.items())]
