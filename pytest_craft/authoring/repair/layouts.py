"""Layout conventions: mappings are channels-first with PyTorch's weights, and some APIs are not."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

from pytest_craft.authoring.grammar import dotted
from pytest_craft.authoring.repair.edits import Use, call_text, everywhere, keywords_of, replaced, without_moves
from pytest_craft.authoring.repair.verify import Verifier
from pytest_craft.catalog import expr
from pytest_craft.catalog.expr import Expr
from pytest_craft.catalog.schema import Operator
from pytest_craft.program.case import Case

_FORMAT_KEYS = ("data_format", "data_layout", "format")


def candidates(op: Operator, verifier: Verifier, uses: Sequence[Use]) -> Iterator[str]:
    call = op.bindings[verifier.side.framework].call
    plain = expr.parse(without_moves(call))
    ranks = _ranks(op, call, verifier.fresh[:8])
    if not ranks:
        return
    lead, *others = ranks
    yield plain.text
    if ranks[lead] > 2:
        yield from _channels_last(plain, ranks)
        if others:
            yield from _attention(op, plain, ranks)
    for name in [*others, lead]:
        for axes in _orders(ranks[name]):
            yield _wrapped(plain, {name: f"permute({name}, {axes})"})
    for use in uses:
        yield from _format_keywords(call, use)


def _ranks(op: Operator, call: Expr, cases: Sequence[Case]) -> dict[str, int]:
    """Of the tensors that the call uses and that have axes to reorder."""
    seen = {}
    for case in cases:
        for name, tensor in case.tensors.items():
            seen[name] = tensor.ndim
    return {name: seen[name] for name in op.tensors if name in call.names and seen.get(name, 0) >= 2}


def _channels_last(call: Expr, ranks: dict[str, int]) -> Iterator[str]:
    """The first tensor's channels go last: alone, or with one weight in another order."""
    lead, *others = ranks
    weights: list[dict[str, str]] = [{}]
    for name in others:
        for axes in _orders(ranks[name]):
            weights.append({name: f"permute({name}, {axes})"})
    for weight in weights:
        moved = _wrapped(call, {lead: f"channels_last({lead})"} | weight)
        yield from dict.fromkeys([f"channels_first({moved})", _moved_back(expr.parse(moved))])
        if not weight:
            yield moved


def _attention(op: Operator, call: Expr, ranks: dict[str, int]) -> Iterator[str]:
    """Attention's heads come before or after its positions, in every tensor of the first one's rank."""
    rank = next(iter(ranks.values()))
    alike = [name for name in ranks if ranks[name] == rank and not op.params[name].optional]
    swap = f"permute({{}}, {[0, 2, 1, *range(3, rank)]})"
    for forth, back in (("channels_last({})", "channels_first({})"), (swap, swap)):
        moved = _wrapped(call, {name: forth.format(name) for name in alike})
        yield back.format(moved)
        yield moved


def _format_keywords(call: Expr, use: Use) -> Iterator[str]:
    """The API is told that the channels come first."""
    node = use.site.call
    for key in _FORMAT_KEYS:
        parameter = use.doc.parameter(key)
        if parameter is None or parameter.name in use.bound.arguments:
            continue
        for choice in parameter.choices:
            if choice.startswith("NC") or choice == "channels_first":
                keywords = [*keywords_of(node), (parameter.name, ast.Constant(choice))]
                yield replaced(call, {node: call_text(node, node.args, keywords)})


def _orders(rank: int) -> list[list[int]]:
    """A weight's two channel axes go last, in either order, or change places."""
    window = list(range(2, rank))
    orders = []
    for order in ([*window, 1, 0], [*window, 0, 1], [1, 0, *window]):
        if order != sorted(order) and order not in orders:
            orders.append(order)
    return orders


def _wrapped(call: Expr, texts: dict[str, str]) -> str:
    """Only where a tensor's values are used: `x.shape[1]` still means its channels."""

    def change(node: ast.expr) -> str | None:
        is_size = isinstance(node, ast.Call) and dotted(node.func) == "len"
        if is_size or isinstance(node, ast.Compare) or (isinstance(node, ast.Attribute) and dotted(node)):
            return ast.unparse(node)
        if isinstance(node, ast.Name):
            return texts.get(node.id)
        return None

    return everywhere(call, change)


def _moved_back(call: Expr) -> str:
    """Each of several outputs by itself, or one output before it is cropped."""
    body = call.tree.body
    outputs = [body]
    if isinstance(body, ast.Tuple):
        outputs = body.elts
    elif isinstance(body, ast.Subscript):
        outputs = [body.value]
    return replaced(call, {output: f"channels_first({ast.unparse(output)})" for output in outputs})
