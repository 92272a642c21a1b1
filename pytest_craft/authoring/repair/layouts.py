"""Layout conventions: mappings are channels-first with PyTorch's weights, and some APIs are not."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

from pytest_craft.authoring.documentation.calls import Bound, Site
from pytest_craft.authoring.documentation.model import Doc
from pytest_craft.authoring.grammar import dotted
from pytest_craft.authoring.repair.edits import call_text, everywhere, keywords_of, replaced, without_moves
from pytest_craft.authoring.repair.verify import Verifier
from pytest_craft.catalog import expr
from pytest_craft.catalog.expr import Expr
from pytest_craft.catalog.schema import Operator

_FORMAT_KEYS = ("data_format", "data_layout", "format")


def candidates(op: Operator, verifier: Verifier, sites: Sequence[tuple[Site, Doc, Bound]]) -> Iterator[str]:
    call = op.bindings[verifier.side.framework].call
    plain = expr.parse(without_moves(call))
    ranks = {name: each.ndim for case in verifier.fresh[:8] for name, each in case.tensors.items()}
    used = [name for name in op.tensors if name in call.names and ranks.get(name, 0) >= 2]
    if not used:
        return
    lead, others = used[0], used[1:]
    yield plain.text
    weights = [{}, *({name: f"permute({name}, {axes})"} for name in others for axes in _orders(ranks[name]))]
    for weight in weights if ranks[lead] > 2 else ():
        moved = _wrapped(plain, {lead: f"channels_last({lead})"} | weight)
        yield from dict.fromkeys([f"channels_first({moved})", _moved_back(expr.parse(moved))])
        yield from () if weight else [moved]
    if ranks[lead] > 2 and others:
        # Attention's heads come before or after its positions.
        for forth, back in (("channels_last({})", "channels_first({})"), [f"permute({{}}, {_swap(ranks[lead])})"] * 2):
            alike = [name for name in used if ranks[name] == ranks[lead] and not op.params[name].optional]
            moved = _wrapped(plain, {name: forth.format(name) for name in alike})
            yield from (back.format(moved), moved)
    for name in [*others, lead]:
        yield from (_wrapped(plain, {name: f"permute({name}, {axes})"}) for axes in _orders(ranks[name]))
    for site, doc, bound in sites:
        for parameter in filter(None, map(doc.parameter, _FORMAT_KEYS)):
            first = [each for each in parameter.choices if each.startswith("NC") or each == "channels_first"]
            for value in first if parameter.name not in bound.arguments else ():
                keywords = [*keywords_of(site.call), (parameter.name, ast.Constant(value))]
                yield replaced(call, {site.call: call_text(site.call, site.call.args, keywords)})


def _orders(rank: int) -> list[list[int]]:
    """A weight's two channel axes go last, in either order, or change places."""
    window = list(range(2, rank))
    orders = [[*window, 1, 0], [*window, 0, 1], [1, 0, *window]]
    return [each for number, each in enumerate(orders) if each != sorted(each) and each not in orders[:number]]


def _wrapped(call: Expr, texts: dict[str, str]) -> str:
    """Only where a tensor's values are used: `x.shape[1]` still means its channels."""

    def change(node: ast.expr) -> str | None:
        is_size = isinstance(node, ast.Call) and dotted(node.func) == "len"
        if is_size or isinstance(node, ast.Compare) or (isinstance(node, ast.Attribute) and dotted(node)):
            return ast.unparse(node)
        return texts.get(node.id) if isinstance(node, ast.Name) else None

    return everywhere(call, change)


def _swap(rank: int) -> list[int]:
    return [0, 2, 1, *range(3, rank)]


def _moved_back(call: Expr) -> str:
    """Each of several outputs by itself, or one output before it is cropped."""
    body = call.tree.body
    parts = body.elts if isinstance(body, ast.Tuple) else [body.value if isinstance(body, ast.Subscript) else body]
    return replaced(call, {each: f"channels_first({ast.unparse(each)})" for each in parts})
