"""Applies a mutation at a site, under the input, internal and output constraints."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pytest_craft.program import dtypes
from pytest_craft.sources.fuzz.flow.edge import Edge, leaf
from pytest_craft.sources.fuzz.flow.graph import Graph
from pytest_craft.sources.fuzz.flow.pool import EXPRESSION_ERRORS, Mutation
from pytest_craft.sources.fuzz.flow.propagation import Propagator
from pytest_craft.sources.fuzz.flow.recipe import Recipe
from pytest_craft.sources.fuzz.flow.site import Site
from pytest_craft.sources.graph.call import InvalidCallError, bind

#: What the pool's expressions can call, beside the catalogue's operators.
HELPERS = frozenset(
    ["named", "again", "computed_in", "normed", "dropped", "tracked", "weights", "gains", "shifts", "full", "bound"]
)
#: These are Python's in an expression, not the catalogue's.
_BUILTINS = ("min", "max", "range")
_SPREAD = 0.2


class FilteredError(Exception):
    """Why a candidate is not run: it breaks an `input`, `internal` or `output` constraint, or changes `nothing`."""

    def __init__(self, constraint: str, cause: object = "") -> None:
        super().__init__(f"{constraint}: {cause}")
        self.constraint = constraint


def mutate(propagator: Propagator, mutation: Mutation, site: Site, key: str, max_size: int) -> Graph:
    """The mutant. `key` seeds its new tensors. Raises FilteredError."""
    editor = Editor(propagator, site, key, max_size)
    old = site.t if mutation.edit == "tensor" else site.y
    try:
        new = mutation.replacement.evaluate(editor, mutation.scope)  # type: ignore[arg-type]
        if mutation.edit == "operand":
            new = editor.again(new)
    except InvalidCallError as error:
        constraint = "input" if error.operand in site.graph.names else "internal"
        raise FilteredError(constraint, error) from None
    except EXPRESSION_ERRORS as error:
        raise FilteredError("internal", error) from None
    try:
        mutant = editor.substituted(old, new)
    except InvalidCallError as error:
        raise FilteredError("output", error) from None
    if mutant.same_as(site.graph) or not mutant.anchors:
        raise FilteredError("nothing")
    return mutant


class Editor:
    """The scope of a mutation's expression. Calling an operator in it adds a checked call to the graph."""

    def __init__(self, propagator: Propagator, site: Site, key: str, max_size: int) -> None:
        self.propagator = propagator
        self.site = site
        self.key = key
        self.max_size = max_size
        self.leaves = 0

    def __getitem__(self, name: str) -> Any:
        if name in HELPERS:
            return getattr(self, name)
        if name in self.propagator.operators and name not in _BUILTINS:
            return partial(self.named, name)
        return self.site[name]

    def named(self, operator: str, /, *tensors: Any, **keywords: Any) -> Any:
        """Tensors go by position or name. A number stands for a constant, and a choice defaults to its first value."""
        op = self.propagator.operators[operator]
        args = dict(zip(op.tensors, tensors, strict=False)) | keywords
        dtype = next(each.dtype for each in args.values() if isinstance(each, Edge))
        for name in op.tensors:
            argument = args.get(name)
            if argument is not None and not isinstance(argument, Edge):
                args[name] = self._leaf(Recipe("", dtype, (), argument))
        call = bind(op, args, self.site.node.scope)
        finite = self.site.t.finite and self.site.y.finite
        max_size = max(self.max_size, self.site.y.size)
        results = self.propagator.checked(call, self.site.t.influence, max_size, finite)
        return results[0] if len(results) == 1 else results

    def again(self, anchor: Edge | None = None, /, **changes: Any) -> Any:
        """The consumer, on another tensor in the anchor's place or with other arguments."""
        node = self.site.node
        given = {**node.operands, **node.options, self.site.param: anchor or self.site.t, **changes}
        result = self.named(node.operator, **given)
        return replace(result, influence=self.site.y.influence)

    def computed_in(self, dtype: str) -> Any:
        """The consumer with all its floating operands cast."""
        floating = {param: edge for param, edge in self.site.node.operands.items() if edge.floating}
        return self.again(**{param: self.named("cast", edge, dtype=dtype) for param, edge in floating.items()})

    def normed(self, operator: str, x: Edge) -> Any:
        """A new normalisation layer, with statistics that suit x."""
        width = (x.shape[-1:] if operator in ("layer_norm", "rms_norm") else x.shape[1:2]) or (1,)
        given: dict[str, Any] = {
            "weight": self.gains(*width),
            "bias": self.shifts(*width),
            "groups": math.gcd(*width, 2),
        }
        given["mean"] = self.full(x.profile.mean, width)
        given["variance"] = self.full(x.profile.deviation**2, width)
        return self.named(operator, x, **given)

    def dropped(self, x: Edge, rate: float) -> Any:
        """Dropout with one mask for both sides."""
        return self.named("mul", x, self._leaf(Recipe("", x.dtype, x.shape, 1 / (1 - rate), zeros=rate)))

    def tracked(self, x: Edge, grad: bool) -> Edge:
        return replace(x, grad=grad)

    def weights(self, *shape: int) -> Edge:
        return self._leaf(Recipe("", self.site.t.dtype, shape, 0, math.prod(shape[1:]) ** -0.5))

    def gains(self, *shape: int) -> Edge:
        return self._leaf(Recipe("", self.site.t.dtype, shape, 1, _SPREAD))

    def shifts(self, *shape: int) -> Edge:
        return self._leaf(Recipe("", self.site.t.dtype, shape, 0, _SPREAD))

    def full(self, value: float, shape: Sequence[int]) -> Edge:
        return self._leaf(Recipe("", self.site.t.dtype, tuple(shape), value))

    def bound(self, value: float) -> float:
        """A number near this one that the anchor's dtype and float32 hold exactly, as the catalogue's bounds are."""
        return float(dtypes.make(dtypes.make(value, "bfloat16").data, self.site.t.dtype).data)

    def _leaf(self, recipe: Recipe) -> Edge:
        self.leaves += 1
        recipe = replace(recipe, key=f"{self.key}.{self.leaves}")
        return leaf(recipe, recipe.make())

    def substituted(self, old: Edge, new: Edge) -> Graph:
        """The graph with a new edge in place of an old one.

        A change of shape or dtype travels downstream if every call there can take it. If not, adapters restore both.
        """
        try:
            return self.propagator.rewritten(self.site.graph, old, new, self.max_size)
        except InvalidCallError:
            if new.like(old):
                raise
        return self.propagator.rewritten(self.site.graph, old, self._adapted(new, old), self.max_size)

    def _adapted(self, x: Edge, old: Edge) -> Edge:
        """x with the dtype and shape of the edge that it replaces."""
        if x.dtype != old.dtype:
            x = self.named("cast", x, dtype=old.dtype)
        if x.ndim != old.ndim or (x.size == old.size and x.shape != old.shape):
            if x.size != old.size:
                x = self._resized(self.named("reshape", x, shape=[x.size]), (old.size,))
            return self.named("reshape", x, shape=list(old.shape))  # type: ignore[no-any-return]
        if x.ndim == 4 and x.shape[2] < old.shape[2] and x.shape[3] < old.shape[3]:
            x = self.named("interpolate_nearest", x, size=list(old.shape[2:]))
        return self._resized(x, old.shape)

    def _resized(self, x: Edge, shape: tuple[int, ...]) -> Edge:
        repeats = [-(-want // have) for want, have in zip(shape, x.shape, strict=True)]
        if math.prod(repeats) > 1:
            x = self.named("tile", x, repeats=repeats)
        for axis, length in enumerate(shape):
            if x.shape[axis] > length:
                x = self.named("slice", x, axis=axis, start=0, stop=length, step=1)
        return x
