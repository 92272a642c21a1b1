"""A call of one API as a call of another: each argument goes by its documented name, or else by its position."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from dataclasses import dataclass

from pytest_craft.authoring.documentation.calls import Bound, Site, render
from pytest_craft.authoring.documentation.model import UNKNOWN, Doc, Parameter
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
        """None usually stands for a value that is computed, so it is not held against a stated one."""
        stated = ((a, b) for a, b in self.pairs if all(each.value not in (None, UNKNOWN) for each in (a, b)))
        return [(a, b) for a, b in stated if str(a.value).lower() != str(b.value).lower() and a.value != b.value]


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


def match(bound: Bound, parameters: tuple[Parameter, ...], renames: Mapping[str, str | None]) -> dict[str, Parameter]:
    """The counterpart of each of the source's parameters that has one."""
    ours = [each for each in bound.parameters if each.kind != "ignored" and renames.get(each.name, "") is not None]
    theirs = [each for each in parameters if each.kind != "ignored"]
    found: dict[str, Parameter] = {}

    def pair(own: Parameter, others: list[Parameter]) -> None:
        if own.name not in found and (other := next((e for e in others if e not in found.values()), None)):
            found[own.name] = other

    named = [each for each in ours if not (each.is_tensor and each.name.lower() in _PLACEHOLDERS)]
    for each in ours:
        pair(each, [other for other in theirs if other.name == renames.get(each.name)])
    for each in named:
        pair(each, [other for other in theirs if other.name == each.name and _fits(each, other)])
    for each in named:
        pair(each, [other for other in theirs if canonical(other.name) == canonical(each.name) and _fits(each, other)])
    passed = [each for each in ours if each.name in bound.arguments]
    for each in (each for each in passed if each.is_tensor):
        pair(each, [other for other in theirs if other.is_tensor and other.required])
    for each in (each for each in passed if each.is_tensor):
        pair(each, [other for other in theirs if other.is_tensor and (each.required or other.name in _PLACEHOLDERS)])
    for each in passed:
        # A layer's options are counted apart from its inputs, and a function's from the first that is not a tensor.
        options, counterparts = ([p for p in side if not (p.is_tensor and p.required)] for side in (ours, theirs))
        same_place = counterparts[options.index(each) :][:1] if each in options else []
        needed = [other for other in theirs if other.required]
        places = [*same_place, *(needed if each.required else ())]
        is_switch = each.kind == "bool" and not each.required  # Two switches in one place rarely mean the same.
        pair(each, [other for other in places if _is_compatible(each, other) and not is_switch])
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
    arguments = {}
    for each in (each for each in bound.parameters if each.name in found):
        other = found[each.name]
        if each.name in bound.arguments:
            arguments[other.name] = _converted(ast.unparse(bound.arguments[each.name]), each, other)
        elif other.required and each.value not in (None, UNKNOWN):
            arguments[other.name] = literal(each.value)
    for each in parameters:
        if each.required and each.name not in arguments and each.passing != "var_positional":
            raise UntranslatableError(f'{target.api} needs "{each.name}", and {site.api} has no argument to give it')
    if training and any(each.name == "training" for each in parameters):
        arguments.setdefault("training", "True")
    if channels_last and (first := next((e for e in parameters if e.is_tensor and e.name in arguments), None)):
        arguments[first.name] = f"channels_last({arguments[first.name]})"
    call = render(target, parameters, arguments)
    call = f"channels_first({call})" if channels_last else call
    return Translation(
        binding.replace(ast.unparse(site.applied or site.call), call),
        tuple((each, found[each.name]) for each in bound.parameters if each.name in found),
        tuple(each for each in bound.parameters if each.name in bound.arguments and each.name not in found),
        tuple(
            each
            for each in bound.parameters
            if each.name not in {*bound.arguments, *found} and _is_lacking(each, parameters)
        ),
    )


def verbatim(binding: str, site: Site, target: Doc) -> str:
    """`binding` with only the name changed. Paddle takes PyTorch's arguments in places where it documents others."""
    name = f"{ast.unparse(site.receiver)}.{target.api.rpartition('.')[2]}" if site.receiver else target.api
    return binding.replace(f"{ast.unparse(site.call.func)}(", f"{name}(")


def _is_lacking(ours: Parameter, theirs: tuple[Parameter, ...]) -> bool:
    has_namesake = any(canonical(each.name) == canonical(ours.name) for each in theirs)
    return not (ours.required or has_namesake) and ours.kind not in ("ignored", "dtype")


def _converted(text: str, ours: Parameter, theirs: Parameter) -> str:
    return f"[{text}]" if (ours.kind, theirs.kind) == ("tensor", "tensors") else text
