"""A call of one API as a call of another: each argument goes by its documented name, or else by its position."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product

from pytest_craft.authoring.documentation.calls import Bound, Site, render
from pytest_craft.authoring.documentation.model import Doc, Parameter
from pytest_craft.program.source import literal

_SYNONYMS = (
    "axis dim dims axes dimension",
    "keepdim keepdims keep_dims",
    "label labels target targets y_true",
    "index indices ids",
    "shape size sizes newshape",
    "eps epsilon",
    "stride strides",
    "kernel_size ksize pool_size",
    "dilation dilations dilation_rate",
    "shift shifts",
    "min a_min clip_value_min min_val",
    "max a_max clip_value_max max_val",
    "end stop limit",
    "steps num",
    "diagonal offset",
    "correction ddof",
    "return_indices return_mask",
    "negative_slope alpha",
)
_CANONICAL = {name: group.split()[0] for group in _SYNONYMS for name in group.split()}
#: These names of tensors say only where they stand: `paddle.atan2(x, y)` is `tf.atan2(y, x)`.
_PLACEHOLDERS = {"self", "x", "y", "a", "b", "input", "inputs", "other", "x1", "x2", "tensor", "value", "values"}
_FAMILIES = ({"axis", "axes", "int", "ints", "shape", "permutation"}, {"int", "float", "tensor"}, {"choice", "text"})


class UntranslatableError(Exception):
    """No call of the target can be written. The text says why."""


@dataclass(frozen=True)
class Translation:
    call: str
    #: The source's parameter and the target's, for each that has a counterpart.
    pairs: tuple[tuple[Parameter, Parameter], ...]
    #: Arguments of the source that found no parameter.
    dropped: tuple[Parameter, ...]
    #: Options of the source that the target lacks, and that the call does not exercise.
    lacking: tuple[Parameter, ...]

    @property
    def differing_defaults(self) -> list[tuple[Parameter, Parameter]]:
        differing = []
        for ours, theirs in self.pairs:
            is_same = ours.value == theirs.value or str(ours.value).lower() == str(theirs.value).lower()
            if ours.has_stated_default and theirs.has_stated_default and not is_same:
                differing.append((ours, theirs))
        return differing


def canonical(name: str) -> str:
    return _CANONICAL.get(name.lower(), name.lower())


def _is_compatible(ours: Parameter, theirs: Parameter) -> bool:
    kinds = {ours.kind, theirs.kind}
    return len(kinds) == 1 or "unknown" in kinds or any(kinds <= family for family in _FAMILIES)


def _fits(ours: Parameter, theirs: Parameter) -> bool:
    """For two namesakes. A `padding` that is a number is not the `padding` that is a word."""
    return (
        theirs.required
        or (ours.kind in _FAMILIES[-1]) == (theirs.kind in _FAMILIES[-1])
        or _is_compatible(ours, theirs)
    )


def _options(parameters: list[Parameter]) -> list[Parameter]:
    """A layer's options are counted apart from its inputs, and a function's from the first that is not a tensor."""
    return [parameter for parameter in parameters if not (parameter.is_tensor and parameter.required)]


def _by_place(own: Parameter, ours: list[Parameter], theirs: list[Parameter]) -> list[Parameter]:
    """The parameters that could take an argument because of where they stand."""
    if own.kind == "bool" and not own.required:
        return []  # Two switches in one place rarely mean the same.
    candidates = []
    if own in _options(ours):
        position = _options(ours).index(own)
        candidates += _options(theirs)[position : position + 1]
    if own.required:
        candidates += [other for other in theirs if other.required]
    return [other for other in candidates if _is_compatible(own, other)]


def _candidate_pairs(
    bound: Bound, parameters: tuple[Parameter, ...], renames: Mapping[str, str | None]
) -> Iterator[tuple[Parameter, Parameter]]:
    """Each parameter of the source with each that may be its counterpart, the surest kind of evidence first."""
    ours = [each for each in bound.parameters if each.kind != "ignored" and renames.get(each.name, "") is not None]
    theirs = [each for each in parameters if each.kind != "ignored"]
    named = [each for each in ours if not (each.is_tensor and each.name.lower() in _PLACEHOLDERS)]
    passed = [each for each in ours if each.name in bound.arguments]
    for own, other in product(ours, theirs):
        if other.name == renames.get(own.name):
            yield own, other
    for own, other in product(named, theirs):
        if other.name == own.name and _fits(own, other):
            yield own, other
    for own, other in product(named, theirs):
        if canonical(other.name) == canonical(own.name) and _fits(own, other):
            yield own, other
    for own, other in product(passed, theirs):
        if own.is_tensor and other.is_tensor and other.required:
            yield own, other
    for own, other in product(passed, theirs):
        if own.is_tensor and other.is_tensor and (own.required or other.name in _PLACEHOLDERS):
            yield own, other
    for own in passed:
        for other in _by_place(own, ours, theirs):
            yield own, other


def match(bound: Bound, parameters: tuple[Parameter, ...], renames: Mapping[str, str | None]) -> dict[str, Parameter]:
    """The counterpart of each of the source's parameters that has one."""
    found: dict[str, Parameter] = {}
    for own, other in _candidate_pairs(bound, parameters, renames):
        if own.name not in found and other not in found.values():
            found[own.name] = other
    return found


def translate(
    binding: str,
    site: Site,
    bound: Bound,
    target: Doc,
    renames: Mapping[str, str | None],
    channels_last: bool = False,
    training: bool = False,
) -> Translation:
    """`binding` with the call at `site` replaced. With `channels_last`, the first tensor and the result are moved.

    With `training`, a Keras layer is told to act as in training, which is what the others do by default.
    """
    options = [(match(bound, overload, renames), overload) for overload in target.overloads]
    found, parameters = max(options, key=lambda option: len(option[0].keys() & bound.arguments.keys()))
    pairs, dropped, lacking = [], [], []
    for own in bound.parameters:
        if own.name in found:
            pairs.append((own, found[own.name]))
        elif own.name in bound.arguments:
            dropped.append(own)
        elif _is_lacking(own, parameters):
            lacking.append(own)

    arguments = {}
    for own, other in pairs:
        if own.name in bound.arguments:
            arguments[other.name] = _converted(ast.unparse(bound.arguments[own.name]), own, other)
        elif other.required and own.has_stated_default:
            arguments[other.name] = literal(own.value)
    for other in parameters:
        if other.required and other.name not in arguments and other.passing != "var_positional":
            raise UntranslatableError(f'{target.api} needs "{other.name}", and {site.api} has no argument to give it')
        if training and other.name == "training":
            arguments.setdefault("training", "True")

    tensors = [other.name for other in parameters if other.is_tensor and other.name in arguments]
    if channels_last and tensors:
        arguments[tensors[0]] = f"channels_last({arguments[tensors[0]]})"
    call = render(target, parameters, arguments)
    if channels_last:
        call = f"channels_first({call})"
    whole = binding.replace(ast.unparse(site.applied or site.call), call)
    return Translation(whole, tuple(pairs), tuple(dropped), tuple(lacking))


def verbatim(binding: str, site: Site, target: Doc) -> str:
    """`binding` with only the name changed. Paddle takes PyTorch's arguments in places where it documents others."""
    name = f"{ast.unparse(site.receiver)}.{target.api.rpartition('.')[2]}" if site.receiver else target.api
    return binding.replace(f"{ast.unparse(site.call.func)}(", f"{name}(")


def _is_lacking(ours: Parameter, theirs: tuple[Parameter, ...]) -> bool:
    has_namesake = any(canonical(each.name) == canonical(ours.name) for each in theirs)
    return not (ours.required or has_namesake) and ours.kind not in ("ignored", "dtype")


def _converted(text: str, ours: Parameter, theirs: Parameter) -> str:
    return f"[{text}]" if (ours.kind, theirs.kind) == ("tensor", "tensors") else text
