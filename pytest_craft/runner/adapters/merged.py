"""Independent functions in one graph, which shares a compilation's fixed cost among them.

Such a graph cannot be cut, so it runs whole: on the arguments of one function, and the examples of the others. Each
function has been run on its example by then, so an exception or a death still belongs to the call in hand.
"""

from __future__ import annotations

import contextlib
import math
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from pytest_craft.runner.adapters.deferred import Deferred, WithGradients
from pytest_craft.runner.adapters.graphs import Function, Graph

#: With more functions, or larger ones, running them all costs more than compiling them together saves.
_MOST_FUNCTIONS, _MOST_ELEMENTS = 8, 20_000


@dataclass(frozen=True)
class _Member:
    graph: Graph
    example: Sequence[Any]
    wrt: tuple[int, ...]


def mergeable(kind: type[Graph], function: Function, mode: str, wrt: Sequence[int]) -> Deferred:
    return Deferred(WithGradients(function, wrt), partial(_compile_all, kind), mode)


def _compile_all(
    kind: type[Graph], functions: Sequence[Function], examples: Sequence[Sequence[Any]], mode: str
) -> list[Function]:
    """A `deferred.Compiler`. A function whose group fails is left to compile itself, and to meet its own error."""
    members = []
    for function, example in zip(functions, examples, strict=True):
        assert isinstance(function, WithGradients)
        members.append(_Member(kind(function.function, mode), example, tuple(function.wrt)))
    small = list(filter(_is_small, members))
    for start in range(0, len(small) - 1, _MOST_FUNCTIONS):
        with contextlib.suppress(Exception):
            _merge(small[start : start + _MOST_FUNCTIONS])
    return [member.graph for member in members]


def _is_small(member: _Member) -> bool:
    return sum(math.prod(x.shape) for x in member.example) <= _MOST_ELEMENTS


def _merge(members: Sequence[_Member]) -> None:
    jit = members[0].graph.jit
    folder = Path(members[0].graph.function.__code__.co_filename).parent  # The runner's own.
    forward = _Merged(jit, folder)
    for member in members:
        member.graph.prepare()
        forward.add(member.graph.function, member.example)
    results = forward.compile()
    for number, member in enumerate(members):
        member.graph.forward = forward.part(number)

    backward = _Merged(jit, folder)
    differentiated = []
    for member, result in zip(members, results, strict=True):
        weights = member.wrt and member.graph.weights(result)
        if weights:
            differentiated.append(member)
            backward.add(member.graph.differentiated(len(member.example), member.wrt), [*member.example, *weights])
    if len(differentiated) < 2:
        return
    backward.compile()
    for number, member in enumerate(differentiated):
        member.graph.backward[member.wrt] = backward.part(number)


class _Merged:
    whole: Function

    def __init__(self, jit: Callable[[Function], Function], folder: Path) -> None:
        self.jit = jit
        self.folder = folder
        self.has_failed = False
        self.args: list[Any] = []
        #: Each function, and the bounds of its arguments among `args`.
        self.places: list[tuple[Function, int, int]] = []

    def add(self, function: Function, example: Sequence[Any]) -> None:
        self.places.append((function, len(self.args), len(self.args) + len(example)))
        self.args += example

    def compile(self) -> Any:
        """Gives each function's result on its example."""
        self.whole = self.jit(_calling_all(self.places, self.folder))
        return self.whole(*self.args)

    def part(self, number: int) -> Function:
        function, start, stop = self.places[number]
        shapes = [x.shape for x in self.args[start:stop]]
        alone = self.jit(function)

        def run(*args: Any) -> Any:
            # The shape of a cotangent may depend on the values.
            if not self.has_failed and [x.shape for x in args] == shapes:
                try:
                    return self.whole(*self.args[:start], *args, *self.args[stop:])[number]
                except Exception:  # The message must be that of the function's own graph.
                    self.has_failed = True
            return alone(*args)

        return run


def _calling_all(places: Sequence[tuple[Function, int, int]], folder: Path) -> Function:
    """It is written out, since MindSpore takes longer to compile a loop over functions than the functions."""
    names = [f"x{number}" for number in range(places[-1][2])]
    functions, calls = {}, []
    for number, (function, start, stop) in enumerate(places):
        functions[f"f{number}"] = function
        calls.append(f"f{number}({', '.join(names[start:stop])})")
    lines = [
        f"def closed({', '.join(functions)}):\n",
        f"    def whole({', '.join(names)}):\n",
        f"        return ({', '.join(calls)},)\n",
        "    return whole\n",
    ]
    source = "".join(lines)
    path = folder / f"merged_{zlib.crc32(source.encode())}.py"  # MindSpore reads a function from its file.
    path.write_text(source, "utf-8")
    scope: dict[str, Any] = {"__name__": __name__}
    exec(compile(source, path, "exec"), scope)
    whole: Function = scope["closed"](**functions)
    return whole
