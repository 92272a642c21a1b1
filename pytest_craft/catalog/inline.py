"""A binding with one node's names and options filled in: the line that a person would have written for that call."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Iterable, Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

from pytest_craft.catalog.expr import BUILTINS, HOST_SCOPE
from pytest_craft.catalog.schema import Operator, Side
from pytest_craft.program.case import Case, Node
from pytest_craft.program.source import function_source, literal

#: A longer list of numbers says less than the expression that makes it.
_MAX_LISTED = 16

Shapes = Mapping[str, Sequence[int]]


def inlined(op: Operator, side: Side, node: Node, shapes: Shapes | None = None) -> str:
    """The node's call. With the shape of each tensor parameter, what follows from those is worked out too."""
    binding = op.binding(side)
    tree = _parse(binding.call.text)
    if binding.defaults:
        _drop_needless_keywords(tree, op.omitted(), binding.defaults, node)
    tree = _OptionFolder(node).visit(tree)
    if shapes is not None:
        tree = _ShapeFolder(shapes).visit(tree)
    return ast.unparse(_Renamer(node.inputs).visit(tree))


def folded(tree: ast.AST, shapes: Shapes | None = None) -> Any:
    """The tree with what follows from constants worked out, and from the shapes of these variables."""
    tree = _OptionFolder(Node("", {}, {})).visit(tree)
    if shapes is None:
        return tree
    return _ShapeFolder(shapes).visit(tree)


def at_defaults(op: Operator, side: Side) -> str:
    """The binding for calls that leave out every parameter which has a default."""
    node = Node(op.name, {}, op.omitted())
    return ast.unparse(_OptionFolder(node).visit(_parse(op.binding(side).call.text)))


def program_source(case: Case, operators: Mapping[str, Operator], side: Side, returned: Sequence[str]) -> str:
    """`def call(<tensors>)`, which gives a tuple of the outputs of the nodes in `returned`."""
    calls = {}
    for node in case.program.nodes:
        calls[node.output] = inlined(operators[node.operator], side, node)
    return function_source(case.tensors, calls, f"({', '.join(returned)},)")


def imports_of(operators: Iterable[Operator], side: Side) -> list[str]:
    """The user's modules that these operators' bindings need."""
    modules: list[str] = []
    for op in operators:
        modules += op.preludes
        for module in op.imports:
            package = module.partition(".")[0]
            if package in op.binding(side).call.names and module not in modules:
                modules.append(module)
    return modules


def _parse(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _names(tree: ast.expr) -> set[str]:
    return {each.id for each in ast.walk(tree) if isinstance(each, ast.Name)}


def _drop_needless_keywords(tree: ast.expr, ours: Mapping[str, Any], apis: Mapping[str, Any], node: Node) -> None:
    """Takes out `alpha=alpha` where the option has its default, and the binding says that this is the API's too."""

    def is_needless(keyword: ast.keyword) -> bool:
        option = ast.unparse(keyword.value)
        if option not in ours or option not in node.options or keyword.arg not in apis:
            return False
        return bool(node.options[option] == ours[option] == apis[str(keyword.arg)])

    for call in ast.walk(tree):
        if isinstance(call, ast.Call):
            call.keywords = [keyword for keyword in call.keywords if not is_needless(keyword)]


class _OptionFolder(ast.NodeTransformer):
    """Works out whatever depends on the options alone, so that branches which the call does not take are gone."""

    def __init__(self, node: Node) -> None:
        self.tensors = node.inputs.keys()
        self.options = node.options

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.expr) and not isinstance(node, ast.Starred | ast.Slice | ast.Constant):
            constant = self._constant(node)
            if constant:
                return constant
        if isinstance(node, ast.IfExp):
            test = self._constant(node.test)
            if test:
                with contextlib.suppress(ValueError):
                    taken = node.body if ast.literal_eval(test) else node.orelse
                    return self.visit(taken)
        return self.generic_visit(node)

    def _constant(self, tree: ast.expr) -> ast.expr | None:
        if isinstance(tree, ast.Compare) and isinstance(tree.ops[0], ast.Is | ast.IsNot):
            is_tensor = isinstance(tree.left, ast.Name) and tree.left.id in self.tensors
            if is_tensor and ast.unparse(tree.comparators[0]) == "None":
                return ast.Constant(isinstance(tree.ops[0], ast.IsNot))
        if isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And):
            first = self._constant(tree.values[0])
            if isinstance(first, ast.Constant) and not first.value:
                return first
        names = _names(tree)
        if names & self.tensors or not names <= {*self.options, *BUILTINS}:
            return None
        with contextlib.suppress(Exception):  # What cannot be worked out here is left to raise in the call.
            value = eval(compile(ast.Expression(tree), "", "eval"), {"__builtins__": BUILTINS}, self.options)
            text = repr(value) if isinstance(value, tuple) else literal(value)
            ast.literal_eval(text.replace('float("', '("'))  # Raises unless it is a literal.
            return _parse(text)
        return None


class _ShapeFolder(ast.NodeTransformer):
    """Works out the arguments and subscripts that depend on shapes alone."""

    def __init__(self, shapes: Shapes) -> None:
        self.tensors = {}
        for param, shape in shapes.items():
            self.tensors[param] = SimpleNamespace(shape=shape, ndim=len(shape))

    def visit_Call(self, node: ast.Call) -> ast.AST:
        args = [self._folded(each) for each in node.args]
        keywords = [ast.keyword(each.arg, self._folded(each.value)) for each in node.keywords]
        return ast.Call(self.visit(node.func), args, keywords)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        return ast.Subscript(self.visit(node.value), self._folded(node.slice, subscript=True), ast.Load())

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        if isinstance(node.op, ast.Add) and ast.unparse(node.right) == "0":  # What is left of a bias that is None.
            return self.visit(node.left)
        return self.generic_visit(node)

    def _folded(self, tree: ast.expr, subscript: bool = False) -> Any:
        names = _names(tree)
        if names and names <= {*self.tensors, *BUILTINS, "np"} and not isinstance(tree, ast.Starred):
            with contextlib.suppress(Exception):  # It needs a tensor's values, or it is not a list of sizes.
                text = _index_source(eval(ast.unparse(tree), HOST_SCOPE, self.tensors))
                if subscript and text.startswith("("):
                    text = text[1:-1]
                parsed: Any = _parse(f"x[{text}]")  # A slice parses only inside brackets.
                return parsed.slice
        return self.visit(tree)


def _index_source(value: Any) -> str:
    """Source for sizes, positions and slices. Raises ValueError for anything else."""
    if isinstance(value, np.ndarray | np.integer) and value.dtype.kind == "i" and value.size <= _MAX_LISTED:
        return repr(value.tolist())
    if isinstance(value, slice):
        bounds = [value.start, value.stop]
        if value.step not in (None, 1):
            bounds.append(value.step)
        return ":".join("" if each is None else _index_source(each) for each in bounds)
    if isinstance(value, list | tuple):
        elements = ", ".join(map(_index_source, value))
        if isinstance(value, list):
            return f"[{elements}]"
        if len(value) == 1:
            return f"({elements},)"
        return f"({elements})"
    if type(value) is not int:
        raise ValueError(value)
    return repr(value)


class _Renamer(ast.NodeTransformer):
    """Puts the source of each tensor in place of its parameter."""

    def __init__(self, sources: Mapping[str, str]) -> None:
        self.sources = sources

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id in self.sources:
            return _parse(self.sources[node.id])
        return node
