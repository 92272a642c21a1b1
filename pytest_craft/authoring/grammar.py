"""The part of the expression grammar that is open to text which nobody has vouched for.

A binding runs in a runner, beside namespaces that load files and run code. A condition runs in the pytest process.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator

from pytest_craft.catalog import expr
from pytest_craft.catalog.schema import Operator
from pytest_craft.frameworks import frameworks
from pytest_craft.program import dtypes

MOVES = ("permute", "channels_last", "channels_first")
_LAYOUT_FACTS = ("shape", "ndim", "size", "dtype", "name")
_BUILTINS = ("tuple", "list", "len", "int", "float", "bool", "min", "max", "abs", "range", "sorted", "reversed")
#: No path, address or format fits in this.
_WORD = re.compile(r"(?!_)[\w\-]{0,40}", re.ASCII)
_LARGEST_NUMBER = 1 << 16
_ARITHMETIC = (ast.Add, ast.Sub, ast.FloorDiv, ast.Mod)


class RefusedError(Exception):
    """A proposal is not accepted. The text says why."""


def dotted(node: ast.AST) -> str:
    """`a.b.c` for a chain of attributes on a name; empty for anything else."""
    if isinstance(node, ast.Attribute):
        return (base := dotted(node.value)) and f"{base}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def parse(text: object) -> expr.Expr:
    try:
        if not isinstance(text, str):
            raise ValueError(f"expected an expression as text, not {text!r:.60}")
        return expr.parse(text)
    except ValueError as error:
        raise RefusedError(str(error)) from None


def _check_constant(node: ast.Constant) -> None:
    if isinstance(node.value, bytes) or (isinstance(node.value, str) and not _WORD.fullmatch(node.value)):
        raise RefusedError(f"it holds the text {node.value!r:.60}, which is not a plain word")
    if type(node.value) is int and node.value > _LARGEST_NUMBER:
        raise RefusedError(f"it holds a number above {_LARGEST_NUMBER:,}")


def condition(text: object, names: Collection[str]) -> expr.Expr:
    """A condition or a bound over `names`. It can call no library, and can build nothing large."""
    parsed = parse(text)
    for name in sorted(parsed.names - set(names)):
        raise RefusedError(f'`{parsed.text}` uses "{name}", which is not a parameter')
    for node in ast.walk(parsed.tree):
        if isinstance(node, ast.Constant):
            _check_constant(node)
        is_call = isinstance(node, ast.Call) and (
            dotted(node.func) not in ("len", "min", "max", "abs") or node.keywords
        )
        is_attribute = isinstance(node, ast.Attribute) and node.attr not in ("shape", "ndim", "size")
        if is_call or is_attribute or (isinstance(node, ast.BinOp) and not isinstance(node.op, _ARITHMETIC)):
            allowed = "comparisons, + - // %, len, min, max, abs, and a tensor's shape, ndim and size"
            raise RefusedError(f"`{ast.unparse(node)}` is not allowed in a constraint, which may hold {allowed}")
    return parsed


def is_dtype_name(value: object) -> bool:
    return isinstance(value, str) and value in dtypes.NAMES


def names_dtypes(op: Operator, name: str) -> bool:
    """Whether a parameter's values are names of dtypes."""
    return name in op.params and all(map(is_dtype_name, op.params[name].choice or [None]))


class Bindings:
    """What may stand in place of one binding: the APIs that are offered, and whatever the binding already holds."""

    def __init__(self, op: Operator, framework: str, offered: Collection[str]) -> None:
        self.op, self.offered, self.root = op, offered, frameworks()[framework].root
        self.old = op.bindings[framework]
        self.modules = {self.root, "np", *(each.partition(".")[0] for each in op.imports)}
        nodes = list(ast.walk(self.old.call.tree))
        inner = {id(node.value) for node in nodes if isinstance(node, ast.Attribute)}
        #: Whole dotted names only: `torch.nn` is not trusted because `torch.nn.ReLU` is.
        self.trusted = {ast.dump(node) for node in nodes if id(node) not in inner and not isinstance(node, ast.Name)}
        self.callees = {ast.dump(node.func) for node in nodes if isinstance(node, ast.Call)}
        self.members = {e.attr for e in nodes if isinstance(e, ast.Attribute) and not self._is_of_module(e)}
        of_tensors = f"{frameworks()[framework].tensor_api}."
        self.members |= {api.rpartition(".")[2] for api in offered if api.startswith(of_tensors)}

    def check(self, text: object) -> expr.Expr:
        """Raises RefusedError."""
        new = parse(text)
        self._visit(new.tree.body)
        if (
            self.old.call.calls
            and self._gives_result(self.old.call.tree.body)
            and not self._gives_result(new.tree.body)
        ):
            raise RefusedError("its result does not come from an offered API")
        excused = self.old.when.names - self.op.tensors.keys() if self.old.when else set()
        for name in sorted((self.old.call.names & self.op.params.keys()) - new.names - excused):
            raise RefusedError(f'it no longer uses the input "{name}"')
        for name in sorted(self._operands(self.old.call.tree) - self._operands(new.tree)):
            raise RefusedError(f'it no longer uses the values of "{name}"')
        if len(list(self._computations(new.tree))) > len(list(self._computations(self.old.call.tree))):
            raise RefusedError("it casts a tensor or computes with one, which could hide a defect of the API")
        return new

    def _is_of_module(self, node: ast.AST) -> bool:
        return dotted(node).partition(".")[0] in self.modules

    def _visit(self, node: ast.AST) -> None:
        if isinstance(node, ast.expr) and ast.dump(node) in self.trusted:
            return
        children: Iterator[ast.AST] = ast.iter_child_nodes(node)
        if isinstance(node, ast.Call):
            self._check_call(node)
            callee = [] if self._is_of_module(node.func) or isinstance(node.func, ast.Name) else [node.func]
            children = iter([*callee, *node.args, *node.keywords])
        elif self._is_of_module(node):
            module, _, leaf = dotted(node).partition(".")
            if dotted(node) not in self.offered and not (
                module in (self.root, "np") and is_dtype_name(leaf.rstrip("_"))
            ):
                raise RefusedError(f"it uses {dotted(node)}, which was not offered")
            return
        elif isinstance(node, ast.Name) and node.id not in self.op.params:
            raise RefusedError(f'it uses "{node.id}", which is not a parameter')
        elif isinstance(node, ast.Attribute) and node.attr not in (*_LAYOUT_FACTS, *self.members):
            raise RefusedError(f'it uses the attribute "{node.attr}", which was not offered')
        elif isinstance(node, ast.Constant):
            _check_constant(node)
        elif isinstance(node, ast.keyword) and (node.arg or "_").startswith("_"):
            raise RefusedError("it passes a private or an unpacked keyword")
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow | ast.LShift) and not self._operands(node):
            raise RefusedError("it raises a number to a power, or shifts it")
        for child in children:
            self._visit(child)

    def _check_call(self, call: ast.Call) -> None:
        name, callee = dotted(call.func), call.func
        if name in ("dtype_of", "cast") and not call.keywords and call.args:
            # dtype_of looks its argument up in the framework's package, where it could find any function.
            last = call.args[-1]
            is_literal = isinstance(last, ast.Constant) and is_dtype_name(last.value)
            if not (is_literal or names_dtypes(self.op, dotted(last)) or dotted(last).endswith(".dtype.name")):
                raise RefusedError(f"{name} takes the name of a dtype, not `{ast.unparse(last)}`")
            return
        is_plain = name in (*MOVES, *_BUILTINS) and not call.keywords
        is_layer = isinstance(callee, ast.Call) and dotted(callee.func) in (*self.offered, "layer")
        is_method = isinstance(callee, ast.Attribute) and callee.attr in self.members and not self._is_of_module(callee)
        is_old = ast.dump(callee) in self.callees and name not in ("dtype_of", "cast")
        if not (name in self.offered or is_old or is_plain or is_layer or is_method):
            raise RefusedError(f"it calls {ast.unparse(callee)[:80]}, which was not offered")

    def _gives_result(self, node: ast.AST) -> bool:
        """Whether the value is that of an API, but for its layout."""
        if isinstance(node, ast.IfExp):
            return self._gives_result(node.body) and self._gives_result(node.orelse)
        if isinstance(node, ast.Tuple | ast.List):
            return bool(node.elts) and all(map(self._gives_result, node.elts))
        if isinstance(node, ast.Subscript | ast.Attribute | ast.Starred):
            return self._gives_result(node.value)
        if isinstance(node, ast.BinOp):
            return self._gives_result(node.left) or self._gives_result(node.right)
        if isinstance(node, ast.Call) and dotted(node.func) in (*MOVES, *_BUILTINS, "cast", "dtype_of"):
            return any(map(self._gives_result, node.args[:1]))
        return isinstance(node, ast.Call)

    def _operands(self, node: ast.AST) -> set[str]:
        """The tensors whose values are used, and not only their layout."""
        if isinstance(node, ast.Attribute) and node.attr in _LAYOUT_FACTS:
            return set()
        if isinstance(node, ast.Name):
            return {node.id} & self.op.tensors.keys()
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Is | ast.IsNot):
            return set()
        if isinstance(node, ast.Call) and dotted(node.func) == "len":
            return set()
        return {name for child in ast.iter_child_nodes(node) for name in self._operands(child)}

    def _computations(self, tree: ast.AST) -> Iterator[ast.AST]:
        """Arithmetic and casts on tensors. Indices may be cast: their values stay the same."""
        for node in ast.walk(tree):
            name = dotted(node.func) if isinstance(node, ast.Call) else ""
            leaf = node.func.attr if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) else name
            operands = self._operands(node)
            if leaf in ("cast", "astype", "to") and all(self.op.params[each].index for each in operands):
                continue
            is_arithmetic = isinstance(node, ast.BinOp | ast.UnaryOp | ast.Compare | ast.BoolOp)
            if operands and (is_arithmetic or name in _BUILTINS[3:] or leaf in ("cast", "astype", "to")):
                yield node
