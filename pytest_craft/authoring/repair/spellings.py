"""Rules for an argument that means the right thing, and is not written as the API wants it."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import partial

from pytest_craft.authoring.documentation.model import Parameter
from pytest_craft.authoring.grammar import dotted, names_dtypes
from pytest_craft.authoring.repair.edits import Use, everywhere, replaced
from pytest_craft.catalog.expr import Expr
from pytest_craft.catalog.schema import Operator
from pytest_craft.program import dtypes

_WANTS_SEQUENCE = re.compile("list|tuple|sequence|iterable|len")


def of_dtypes(op: Operator, call: Expr, root: str) -> Iterator[str]:
    """Every dtype as the framework's own object, and then every dtype as a word."""
    callees, casts = set(), set()
    for node in ast.walk(call.tree):
        if isinstance(node, ast.Call):
            callees.add(node.func)
            if dotted(node.func) == "cast":
                casts.add(node.args[-1])

    def respell(form: str, node: ast.expr) -> str | None:
        if node in callees:
            return None
        word = _dtype_word(op, root, node)
        if not word or node in casts:  # The helper `cast` takes only a word.
            return word
        return form.format(word)

    yield everywhere(call, partial(respell, "dtype_of({})"))
    yield everywhere(call, partial(respell, "{}"))


def _dtype_word(op: Operator, root: str, node: ast.expr) -> str | None:
    """For a node that stands for a dtype, an expression for that dtype's name."""
    if isinstance(node, ast.Call) and dotted(node.func) in ("dtype_of", "np.dtype") and node.args:
        return _dtype_word(op, root, node.args[0])
    if isinstance(node, ast.Name):
        return node.id if names_dtypes(op, node.id) else None
    if isinstance(node, ast.Constant):
        if not isinstance(node.value, str):
            return None
        leaf = node.value.rpartition(".")[2]
    else:
        module, _, leaf = dotted(node).rpartition(".")
        if module not in ("", "np", root):
            return None
    if leaf in ("any", "real", "number", "complex"):
        return None
    try:
        return repr(dtypes.expand(leaf)[0])
    except ValueError:
        return None


def of_values(op: Operator, call: Expr, use: Use, error: str) -> Iterator[tuple[str, str]]:
    """A tuple for a list, an axis in a list or from the front, a choice's letter case, an index's dtype.

    Each new text comes with the name of its rule.
    """
    tuples: dict[ast.AST, str] = {}
    for name, node in use.bound.arguments.items():
        parameter = use.doc.parameter(name)
        if parameter is None or not hasattr(node, "lineno"):
            continue
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            for choice in _letter_cases(node.value, parameter, error):
                yield replaced(call, {node: repr(choice)}), "a choice's spelling"
            continue
        text = ast.unparse(node)
        param = op.params.get(text)
        if param is None:
            continue
        integers = [dtype for dtype in parameter.dtypes if "int" in dtype]
        if param.kind in ("axes", "ints", "permutation", "reshape"):
            tuples[node] = f"{text} and tuple({text})" if param.optional else f"tuple({text})"
        elif param.index and integers:
            yield replaced(call, {node: f"cast({text}, {integers[0]!r})"}), "an index's dtype"
        elif param.axis and not param.optional:
            if parameter.kind in ("axes", "ints") or _WANTS_SEQUENCE.search(error):
                yield replaced(call, {node: f"[{text}]"}), "axis convention"
            rank = param.axis.text
            if rank in op.tensors:
                rank = f"len({rank}.shape)"
            yield replaced(call, {node: f"{text} % ({rank})"}), "axis convention"
    if tuples:
        yield replaced(call, tuples), "a tuple for a list"


def _letter_cases(word: str, parameter: Parameter, error: str) -> Iterator[str]:
    """The word as the documentation writes it, and as the error does."""
    for choice in parameter.choices:
        if choice.lower() == word.lower() and choice != word.lower():
            yield choice
    for choice in (word.upper(), word.lower()):
        if repr(choice) in error:
            yield choice
