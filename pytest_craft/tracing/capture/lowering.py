"""The ways to write one call in catalogue operators: a rule of its own, or a binding read backwards."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from pytest_craft.tracing.capture.builder import TraceBuilder
from pytest_craft.tracing.capture.patterns import IGNORED, Pattern, patterns, same

#: Takes the builder and then the call's own arguments, with values for tensors and names for dtypes.
Rule = Callable[..., Any]
Patterns = Mapping[str, list[Pattern]]
_R = TypeVar("_R", bound=Rule)

#: Rules are spelt as PyTorch is.
_KEYWORDS = {"axis": "dim", "keepdims": "keepdim", "keep_dims": "keepdim", "y": "other", "b": "other"}
_FIRST = ("input", "x", "a", "tensor", "values", "input_tensor", "shape")
#: What APIs call an option, besides its name in the catalogue.
_SYNONYMS = {
    "axis": ("dim",),
    "axes": ("dim", "axis"),
    "keepdims": ("keepdim",),
    "causal": ("is_causal",),
    "eps": ("epsilon",),
    "slope": ("negative_slope", "alpha"),
    "stride": ("strides",),
    "dilation": ("dilation_rate",),
}


class Rules(dict[str, Rule]):
    """A table of rules by the name of a function, a method or a layer class. Call it to decorate one."""

    def __call__(self, names: str) -> Callable[[_R], _R]:
        def register(rule: _R) -> _R:
            self.update(dict.fromkeys(names.split(), rule))
            return rule

        return register

    def only(self, names: str) -> dict[str, Rule]:
        return {name: self[name] for name in names.split()}


@dataclass(frozen=True)
class Call:
    #: As it is reported.
    api: str
    #: As rules and patterns know it: `add` for `torch.add` and `Tensor.add_`; the class's name for a layer.
    name: str
    function: Any
    args: Sequence[Any]
    kwargs: Mapping[str, Any] = field(default_factory=dict)
    #: The tensor that it overwrites.
    written: Any = None
    #: The layer object that is called, which its rule takes first.
    layer: Any = None
    #: Whether the framework may have cast its floating arguments to the result's dtype.
    autocast: bool = False


class Lowering:
    def __init__(
        self,
        b: TraceBuilder,
        rules: Mapping[str, Rule],
        signatures: Callable[[Call, Pattern], list[inspect.Signature]],
        known: Patterns | None = None,
    ) -> None:
        """`known` are the patterns of an earlier lowering with the same catalogue."""
        self.b, self.rules, self.signatures = b, rules, signatures
        self.patterns = known or patterns(b.catalogue, b.scope)

    def knows(self, name: str) -> bool:
        return name in self.rules or name in self.patterns

    def ways(self, call: Call, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Iterator[Callable[[], Any]]:
        """Each adds nodes and gives the call's outputs, or gives None if it is for another overload."""
        kwargs = {key: value for key, value in kwargs.items() if key not in IGNORED}
        if call.name in self.rules:
            yield partial(self._by_rule, call, args, kwargs)
        if call.layer is not None:
            return
        for pattern in self.patterns.get(call.name, []):
            for signature in self.signatures(call, pattern):
                yield partial(self._by_pattern, pattern, signature, args, kwargs)

    def _by_pattern(
        self, pattern: Pattern, signature: inspect.Signature, args: Sequence[Any], kwargs: Mapping[str, Any]
    ) -> Any:
        matched = pattern.match(signature, args, kwargs)
        if not matched:
            return None
        arguments, defaults = matched
        outputs = self.b(pattern.operator, **arguments)
        node = self.b.nodes[-1]
        node["defaults"] = [name for name in defaults if name in node["options"]]
        return outputs

    def _by_rule(self, call: Call, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        rule, first = self.rules[call.name], len(self.b.nodes)
        signature = inspect.signature(rule)
        args, kwargs = _respelt(signature, args, kwargs)
        if call.layer is not None:
            args = (call.layer, *args)
        args = (self.b, *args)
        try:
            signature.bind(*args, **kwargs)
        except TypeError:
            return None
        outputs = rule(*args, **kwargs)
        with contextlib.suppress(TypeError, ValueError):
            own = inspect.signature(call.function if call.layer is None else type(call.layer).__init__)
            if list(own.parameters) != ["args", "kwargs"]:
                signature = own
        for node in self.b.nodes[first:]:
            options = node["options"]
            node["defaults"] = [option for option in options if _is_default(signature, option, options[option])]
        return outputs


def _respelt(
    signature: inspect.Signature, args: Sequence[Any], kwargs: Mapping[str, Any]
) -> tuple[Sequence[Any], dict[str, Any]]:
    """A call's arguments as a rule takes them: the first by position, and the keywords by the rule's names."""
    keywords = dict(kwargs)
    if not args:
        for key in _FIRST:
            if key in keywords:
                args = [keywords.pop(key)]
                break
    renamed = {}
    for key, value in keywords.items():
        if key not in signature.parameters:
            key = _KEYWORDS.get(key, key)
        renamed[key] = value
    return args, renamed


def _is_default(signature: inspect.Signature, option: str, value: Any) -> bool:
    for name in (option, *_SYNONYMS.get(option, ())):
        if name in signature.parameters and same(signature.parameters[name].default, value):
            return True
    return False


def python_signatures(call: Call, pattern: Pattern) -> list[inspect.Signature]:
    """The signature of what was called; for a method written in C, that of the function which it mirrors."""
    for function in (call.function, pattern.function):
        with contextlib.suppress(TypeError, ValueError):
            signature = inspect.signature(function)
            if all(each.kind != each.VAR_POSITIONAL for each in signature.parameters.values()):
                return [signature]
    return []
