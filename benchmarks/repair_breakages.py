"""Ways to break a binding as a porter does. Each applies to whatever binding it fits, and names no operator."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from pytest_craft.authoring.documentation.calls import bind
from pytest_craft.authoring.documentation.manual import Manual
from pytest_craft.authoring.grammar import dotted, names_dtypes
from pytest_craft.authoring.repair.edits import call_text, everywhere, keywords_of, replaced, without_moves
from pytest_craft.catalog import expr
from pytest_craft.catalog.schema import Operator

#: What PyTorch and C call the dtypes.
OTHER_SPELLINGS = {"float32": "float", "float64": "double", "int32": "int", "int64": "long"}


@dataclass(frozen=True)
class Breakage:
    kind: str
    operator: str
    source: str
    target: str
    call: str

    @property
    def name(self) -> str:
        return f"{self.kind} {self.operator} {self.source}:{self.target} {self.call}"

    def applied(self, op: Operator) -> Operator:
        """As a user's own mapping."""
        binding = op.bindings[self.target].model_copy(update={"call": expr.parse(self.call)})
        return op.model_copy(update={"bindings": op.bindings | {self.target: binding}, "shipped": False})


def _inputs(op: Operator, node: ast.AST) -> frozenset[str]:
    return frozenset(each.id for each in ast.walk(node) if isinstance(each, ast.Name) and each.id in op.params)


def keywords(op: Operator, source: Manual, target: Manual) -> Iterator[str]:
    """Every option goes under the keyword that the source has for it."""
    ours, theirs = (next(manual.calls(op), None) for manual in (target, source))
    if not ours or not theirs:
        return
    (site, doc), call = ours, op.bindings[target.side.framework].call
    options = {_inputs(op, node): name for name, node in bind(*theirs).arguments.items()}
    options = {inputs: name for inputs, name in options.items() if inputs and not inputs <= op.tensors.keys()}
    bound = bind(site, doc)
    own = {node: name for name, node in bound.arguments.items()}
    if bound.is_incomplete or any(node not in own for node in site.call.args):
        return
    named = [(own[node], node) for node in site.call.args] + keywords_of(site.call)
    sent = [(options.get(_inputs(op, node), name), node) for name, node in named]
    changed = [number for number, (old, new) in enumerate(zip(named, sent, strict=True)) if old[0] != new[0]]
    if changed and len(dict(sent)) == len(sent):
        first = min(changed[0], len(site.call.args))
        yield replaced(call, {site.call: call_text(site.call, site.call.args[:first], sent[first:])})


def layout(op: Operator, source: Manual, target: Manual) -> Iterator[str]:
    """No axes are moved; or the input's are, and the weight's are forgotten."""
    call = op.bindings[target.side.framework].call
    yield without_moves(call)
    is_permute = lambda node: isinstance(node, ast.Call) and dotted(node.func) == "permute"  # noqa: E731
    yield everywhere(call, lambda node: ast.unparse(node.args[0]) if is_permute(node) else None)


def missing(op: Operator, source: Manual, target: Manual) -> Iterator[str]:
    """One required argument, other than the first, is left out."""
    call = op.bindings[target.side.framework].call
    for site, doc in list(target.calls(op))[:1]:
        bound = bind(site, doc)
        required = [bound.arguments.get(each.name) for each in bound.parameters if each.required]
        for node in required[1:]:
            args = [each for each in site.call.args if each is not node]
            rest = [each for each in keywords_of(site.call) if each[1] is not node]
            yield replaced(call, {site.call: call_text(site.call, args, rest)})


def dtype(op: Operator, source: Manual, target: Manual) -> Iterator[str]:
    """A dtype is passed as a word, as NumPy's, or by its name in C."""
    call = op.bindings[target.side.framework].call

    def as_word(node: ast.expr) -> str | None:
        return ast.unparse(node.args[0]) if isinstance(node, ast.Call) and dotted(node.func) == "dtype_of" else None

    def as_numpy(node: ast.expr) -> str | None:
        word = as_word(node) or (node.id if isinstance(node, ast.Name) and names_dtypes(op, node.id) else None)
        return word and f"np.dtype({word})"

    def as_in_c(node: ast.expr) -> str | None:
        head, _, leaf = dotted(node).rpartition(".")
        if head == target.side.spec.root and leaf in OTHER_SPELLINGS:
            return f"{head}.{OTHER_SPELLINGS[leaf]}"
        is_word = isinstance(node, ast.Constant) and node.value in OTHER_SPELLINGS
        return repr(OTHER_SPELLINGS[node.value]) if is_word else None

    yield from (everywhere(call, change) for change in (as_word, as_numpy, as_in_c))


KINDS = {"keywords": keywords, "layout": layout, "missing": missing, "dtype": dtype}


def breakages(op: Operator, source: Manual, target: Manual) -> Iterator[Breakage]:
    framework = target.side.framework
    intact = ast.unparse(op.bindings[framework].call.tree)
    for kind, rule in KINDS.items():
        for call in dict.fromkeys(rule(op, source, target)):
            if call != intact:
                yield Breakage(kind, op.name, source.side.framework, framework, call)
