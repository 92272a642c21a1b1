"""Which statements of some Python modules have run, at the cost of one store for each block of them.

A tracing function would slow a compiler that is written in Python severalfold, and `sys.monitoring` needs Python 3.12.
So the modules' functions are compiled again with a store before each block, and given that code.
"""

from __future__ import annotations

import ast
import gc
import inspect
from collections.abc import Callable, Iterator, Sequence
from types import CodeType, FunctionType, ModuleType

import numpy as np

#: The global that the probes write to. Python mangles no name of this form.
HITS = "__craft_hits__"
#: After one of these a new block begins, since it may have returned.
_BRANCHING = (ast.If, ast.For, ast.While, ast.Try, ast.With, ast.Match)

#: Is given the statements of a block, and returns the number of its probe.
Register = Callable[[Sequence[ast.stmt]], int]


def add_probes(tree: ast.AST, register: Register, hits: str = HITS, in_function: bool = False) -> None:
    """Put `hits[n] = 1` before each block of statements that lies in a function."""
    is_function = isinstance(tree, ast.FunctionDef)
    in_function = in_function or is_function
    for part in (*getattr(tree, "handlers", ()), *getattr(tree, "cases", ())):
        add_probes(part, register, hits, in_function)
    for field in ("body", "orelse", "finalbody"):
        body = getattr(tree, field, [])
        for statement in body:
            add_probes(statement, register, hits, in_function)
        if not body or not in_function or isinstance(tree, ast.ClassDef):
            continue
        probed = []
        if isinstance(tree, ast.FunctionDef) and ast.get_docstring(tree, clean=False) is not None:
            probed.append(body.pop(0))
        for block in _blocks(body):
            probed += [_probe(hits, register(block), block[0].lineno), *block]
        setattr(tree, field, probed)


def _blocks(body: Sequence[ast.stmt]) -> Iterator[list[ast.stmt]]:
    block = []
    for statement in body:
        block.append(statement)
        if isinstance(statement, _BRANCHING):
            yield block
            block = []
    if block:
        yield block


def _probe(hits: str, number: int, line: int) -> ast.stmt:
    place = {"lineno": line, "end_lineno": line, "col_offset": 0, "end_col_offset": 0}
    array, index = ast.Name(hits, ast.Load(), **place), ast.Constant(number, **place)  # type: ignore[arg-type]
    element = ast.Subscript(array, index, ast.Store(), **place)
    return ast.Assign([element], ast.Constant(1, **place), **place)  # type: ignore[arg-type]


def _codes(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _codes(constant)


def _identity(code: CodeType) -> tuple[object, ...]:
    return code.co_filename, code.co_firstlineno, code.co_name, code.co_freevars, code.co_varnames


class Probes:
    """The modules keep them for as long as the process lives."""

    def __init__(self, modules: Sequence[ModuleType]) -> None:
        #: Of each block, as `module:line`.
        self._names: list[str] = []
        codes = {}
        for module in modules:
            for code in _codes(self._compiled(module)):
                if not code.co_name.startswith("<"):  # One line may hold several lambdas, and none has a statement.
                    codes[_identity(code)] = code
        self._hits = bytearray(len(self._names))
        self._taken = bytes(self._hits)
        for module in modules:
            vars(module)[HITS] = self._hits
        gc.unfreeze()  # What the template froze is not among the collector's objects.
        for each in gc.get_objects():
            if type(each) is FunctionType and each.__globals__.get(HITS) is self._hits:
                each.__code__ = codes.get(_identity(each.__code__), each.__code__)
        gc.freeze()

    def _compiled(self, module: ModuleType) -> CodeType:
        def register(block: Sequence[ast.stmt]) -> int:
            self._names.append(f"{module.__name__}:{block[0].lineno}")
            return len(self._names) - 1

        tree = ast.parse(inspect.getsource(module))
        add_probes(tree, register)
        code: CodeType = compile(tree, inspect.getfile(module), "exec", dont_inherit=True)
        return code

    def clear(self) -> None:
        self._taken = bytes(len(self._hits))
        self._hits[:] = self._taken

    def take(self) -> list[str]:
        """The blocks that have run since `clear`, less those that an earlier call gave."""
        if self._hits == self._taken:
            return []
        before, self._taken = self._taken, bytes(self._hits)
        new = np.flatnonzero(np.frombuffer(self._taken, np.uint8) != np.frombuffer(before, np.uint8))
        return [self._names[number] for number in new.tolist()]
