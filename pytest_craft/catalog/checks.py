"""Checks across the keys of an operator: every name that it uses must exist."""

from __future__ import annotations

import contextlib
import graphlib
import keyword
from collections.abc import Collection, Iterable, Iterator

from pytest_craft.catalog.expr import BUILTINS, Expr
from pytest_craft.catalog.schema import HELPERS, Behaviour, Operator, Param
from pytest_craft.errors import hint
from pytest_craft.frameworks import frameworks
from pytest_craft.program import dtypes

Problem = tuple[tuple[str | int, ...], str]

#: What references and conditions may use beside the parameters. The oracle supplies the values.
REFERENCE_NAMES = ("np", "scipy", "math", "ref", "finfo", "dtypes")
#: Entries of `returns` that stand for more than one dtype.
LOOSE_RETURNS = {"index": ("int64", "int32"), "float": dtypes.CLASSES["float"], "int": dtypes.CLASSES["int"]}


def problems(op: Operator, targets: Collection[str] = ()) -> Iterator[Problem]:
    yield from _params(op)
    yield from _bindings(op)
    yield from _oracle(op, targets)


def unknown_names(expression: Expr | None, allowed: Collection[str], what: str) -> Iterator[str]:
    if expression is None:
        return
    for name in sorted(expression.names - set(allowed)):
        yield f'{what} uses "{name}", which is not a parameter.{hint(name, allowed)}'


def excuse_problems(op: Operator, behaviour: Behaviour, when: Expr | None, what: str) -> Iterator[str]:
    """The names in a convention or a known finding that the operator does not have."""
    allowed = [*op.params, *REFERENCE_NAMES, "reference"]
    for expression in (when, behaviour.behaves_as):
        yield from unknown_names(expression, allowed, what)
    for expression in (behaviour.within, behaviour.satisfies):
        yield from unknown_names(expression, [*allowed, "got", "expected", "cotangent"], what)
    for name in behaviour.argument:
        if name not in op.tensors:
            yield f'{what} names the argument "{name}", which is not a tensor parameter.{hint(name, op.tensors)}'


def _at(path: tuple[str | int, ...], causes: Iterable[str]) -> Iterator[Problem]:
    for cause in causes:
        yield path, cause


def _roots() -> set[str]:
    return {framework.root for framework in frameworks().values()}


def _params(op: Operator) -> Iterator[Problem]:
    reserved = {*BUILTINS, *HELPERS, *REFERENCE_NAMES, "out", "call", *_roots()}
    allowed = {*op.params, *op.sizes, "np", "math"}
    for param in op.params.values():
        for size in param.sizes:
            allowed |= size.names
    needs: dict[str, set[str]] = {}
    for name, param in op.params.items():
        path = ("params", name)
        if not name.isidentifier() or keyword.iskeyword(name) or name in reserved or name.startswith("_"):
            yield path, f'"{name}" cannot be the name of a parameter: it is reserved or not a plain name'
        if param.has_default and not _takes_default(param):
            yield path, f'the default of "{name}" is {param.default!r}, which is not one of its values'
        links = [link for link in (param.dtype, param.broadcast, param.reshape) if link]
        for link in links:
            if link not in op.tensors:
                yield path, f'"{name}" refers to "{link}", which is not a tensor parameter.{hint(link, op.tensors)}'
        needs[name] = set(links)
        for expression in param.expressions:
            yield from _at(path, unknown_names(expression, allowed, f'"{name}"'))
            needs[name] |= expression.names
    for name, bounds in op.sizes.items():
        if name in op.params:
            yield ("sizes", name), f'"{name}" is both a size and a parameter'
        for bound in bounds:
            yield from _at(("sizes", name), unknown_names(bound, allowed, f'the size "{name}"'))
        needs[name] = {*bounds[0].names, *bounds[1].names}
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as error:
        yield ("params",), f"the constraints depend on each other in a circle: {' -> '.join(error.args[1])}"
    if not op.dtypes:
        yield ("params",), "the tensors that share a dtype have none in common"


def _takes_default(param: Param) -> bool:
    """Bounds that depend on other parameters cannot be told here."""
    default = param.default
    if param.value or (param.optional and default is None):
        return True
    if param.choice:
        return default in param.choice
    if param.real:
        return type(default) in (int, float) and param.real[0] <= default <= param.real[1]
    numbers = [default] if param.integer or param.axis else default
    if param.tensor or not isinstance(numbers, list) or any(type(each) is not int for each in numbers):
        return False
    bounds = param.integer or param.ints
    if bounds and not bounds[0].names and not bounds[1].names:
        with contextlib.suppress(ArithmeticError, TypeError):
            low, high = bounds[0].evaluate({}), bounds[1].evaluate({})
            return all(low <= each <= high for each in numbers)
    return True


def _bindings(op: Operator) -> Iterator[Problem]:
    modules = [module.partition(".")[0] for module in op.imports]
    for name, binding in op.all_bindings.items():
        root = frameworks()[op.target_frameworks.get(name, name)].root
        if binding.call.names & (_roots() - {root, *modules, *op.params}):
            yield (name,), f'the {name} binding calls another framework. It may use "{root}"'
        allowed = [*op.params, root, *modules, *HELPERS, "np"]
        yield from _at((name,), unknown_names(binding.call, allowed, f"the {name} binding"))
        conditions = unknown_names(binding.when, [*op.params, *REFERENCE_NAMES], f"the {name} condition")
        yield from _at((name,), conditions)
        yield from _at((name,), _returns(op, binding.returns))
        for word in binding.overwrites:
            if word not in op.tensors:
                yield (name,), f'"overwrites" holds "{word}", which is not a tensor parameter.{hint(word, op.tensors)}'


def _oracle(op: Operator, targets: Collection[str]) -> Iterator[Problem]:
    allowed = [*op.params, *REFERENCE_NAMES]
    for key, extra in (("reference", []), ("distribution", []), ("observe", ["out"])):
        yield from _at((key,), unknown_names(getattr(op, key), allowed + extra, f"the {key}"))
    for number, convention in enumerate(op.conventions):
        path = ("conventions", number)
        yield from _at(path, excuse_problems(op, convention, convention.when, "a convention"))
        for target in convention.targets:
            if target.partition("@")[0] not in (*frameworks(), *targets):
                advice = hint(target, [*frameworks(), *targets])
                yield path, f'a convention names "{target}", which is not a framework or a target.{advice}'
    yield from _at(("returns",), _returns(op, op.returns))
    if op.distribution and not op.reference:
        yield ("distribution",), "a random operator needs a reference too, for the shape and dtype of its result"


def _returns(op: Operator, words: tuple[str, ...] | None) -> Iterator[str]:
    allowed = [*op.params, *LOOSE_RETURNS, *dtypes.NAMES, "auto"]
    for word in words or ():
        if word not in allowed:
            yield f'"returns" holds "{word}", which is not a parameter or a dtype.{hint(word, allowed)}'
