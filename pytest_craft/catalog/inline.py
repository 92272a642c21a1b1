"""A binding with one node's names and options filled in: the line that a person would have written for that call."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Iterable, Mapping, Sequence

from pytest_craft.catalog.expr import BUILTINS
from pytest_craft.catalog.schema import Operator
from pytest_craft.program.case import Case, Node
from pytest_craft.program.source import FUNCTION, literal


def _parse(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


class _Filler(ast.NodeTransformer):
    """Works out whatever depends on the options alone, so that branches which the call does not take are gone."""

    def __init__(self, node: Node) -> None:
        self.node = node

    def _constant(self, tree: ast.expr) -> ast.expr | None:
        if isinstance(tree, ast.Compare) and isinstance(tree.ops[0], ast.Is | ast.IsNot):
            given = isinstance(tree.left, ast.Name) and tree.left.id in self.node.inputs
            if given and ast.unparse(tree.comparators[0]) == "None":
                return ast.Constant(isinstance(tree.ops[0], ast.IsNot))
        names = {each.id for each in ast.walk(tree) if isinstance(each, ast.Name)}
        if names & self.node.inputs.keys() or not names <= {*self.node.options, *BUILTINS}:
            return None
        with contextlib.suppress(Exception):  # What cannot be worked out here is left to raise in the call.
            value = eval(compile(ast.Expression(tree), "", "eval"), {"__builtins__": BUILTINS}, self.node.options)
            text = repr(value) if isinstance(value, tuple) else literal(value)
            ast.literal_eval(text.replace('float("', '("'))
            return _parse(text)
        return None

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.expr) and not isinstance(node, ast.Starred | ast.Slice | ast.Constant):
            if constant := self._constant(node):
                return constant
            if isinstance(node, ast.Name) and node.id in self.node.inputs:
                return _parse(self.node.inputs[node.id])
        if isinstance(node, ast.IfExp) and (test := self._constant(node.test)):
            with contextlib.suppress(ValueError):
                return self.visit(node.body if ast.literal_eval(test) else node.orelse)
        return self.generic_visit(node)


def inlined(op: Operator, framework: str, node: Node) -> str:
    return ast.unparse(_Filler(node).visit(_parse(op.bindings[framework].call.text)))


def program_source(case: Case, operators: Mapping[str, Operator], framework: str, returned: Sequence[str]) -> str:
    """`def call(<tensors>)`, which gives a tuple of the outputs of the nodes in `returned`."""
    lines = [f"{node.output} = {inlined(operators[node.operator], framework, node)}" for node in case.program.nodes]
    lines.append(f"return ({', '.join(returned)},)")
    return f"def {FUNCTION}({', '.join(case.tensors)}):\n" + "".join(f"    {line}\n" for line in lines)


def imports_of(operators: Iterable[Operator], framework: str) -> list[str]:
    """The user's modules that these operators' bindings need."""
    used = (m for op in operators for m in op.imports if m.partition(".")[0] in op.bindings[framework].call.names)
    return list(dict.fromkeys(used))
