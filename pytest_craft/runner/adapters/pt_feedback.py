"""What Inductor does with each call of a program: decompositions, patterns, lowerings, kernels, and its own lines.

A batch holds many programs, so each event is traced to its call by the stack that Dynamo leaves on a graph's nodes.
"""

from __future__ import annotations

import contextlib
import importlib
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from typing import Any

import torch

from pytest_craft.runner.adapters.pt_compile_sympy import is_affine
from pytest_craft.runner.probes import Probes

Place = tuple[str, int]
Note = Callable[[Iterable[Place], Iterable[str], float], None]
#: From the arguments of one step of the compiler to the graph's nodes that it works on, its events and its work.
Describe = Callable[..., tuple[Iterable[Any], list[str], float]]

#: The modules whose lines run for one node or kernel at a time. What runs for a whole graph tells nothing of a call.
_PROBED = (
    *("lowering", "ir", "graph", "kernel.conv", "kernel.mm", "kernel.bmm"),
    *("codegen.common", "codegen.cpp", "codegen.cpp_utils", "fx_passes.joint_graph", "fx_passes.post_grad"),
)
#: Work, in nodes lowered: of a step in a loop, of an index that SymPy must simplify, and of a call of an eager kernel.
_STEP_WORK, _INDEX_WORK, _EXTERN_WORK = 0.25, 6.0, 2.0
_FRAME = re.compile(r'File "([^"]+)", line (\d+)')


def observed(variant: str, note: Note) -> contextlib.AbstractContextManager[None] | None:
    if variant != "compile":
        return None
    return _observing(note)


@contextlib.contextmanager
def _observing(note: Note) -> Iterator[None]:
    """Cached graphs would hide the compiler, so none is read. Cached machine code hides nothing that is observed."""
    probes = _probes()
    probes.clear()
    counters = torch._dynamo.utils.counters["inductor"]
    before = dict(counters)
    with contextlib.ExitStack() as stack:
        stack.enter_context(torch._inductor.config.patch(fx_graph_cache=False))
        stack.enter_context(torch._functorch.config.patch(enable_autograd_cache=False))
        for path, describe in _STEPS.items():
            with contextlib.suppress(ImportError, AttributeError):  # Another release tells less.
                stack.enter_context(_wrapped(path, describe, probes, note))
        yield
    passes = [f"pass {name}" for name, count in counters.items() if count > before.get(name, 0) and "cache" not in name]
    note((), passes + probes.take(), 0)


@cache
def _probes() -> Probes:
    modules = []
    for name in _PROBED:
        with contextlib.suppress(ImportError):
            modules.append(importlib.import_module(f"torch._inductor.{name}"))
    return Probes(modules)


@contextlib.contextmanager
def _wrapped(path: str, describe: Describe, probes: Probes, note: Note) -> Iterator[None]:
    module, class_name, method = path.rsplit(".", 2)
    owner = getattr(importlib.import_module(f"torch._inductor.{module}"), class_name)
    original = getattr(owner, method)

    def observed(*args: Any, **kwargs: Any) -> Any:
        earlier = probes.take()
        if earlier:
            note((), earlier, 0)
        places: list[Place] = []
        events: list[str] = []
        work = 0.0
        with contextlib.suppress(Exception):  # An error of the observer's would be taken for the compiler's.
            nodes, events, work = describe(*args, **kwargs)
            for node in nodes:
                places += _places(node.meta.get("stack_trace") or "")
        try:
            return original(*args, **kwargs)
        finally:
            note(places, events + probes.take(), work)

    setattr(owner, method, observed)
    try:
        yield
    finally:
        setattr(owner, method, original)


@lru_cache(1 << 10)
def _places(stack: str) -> list[Place]:
    return [(path, int(line)) for path, line in _FRAME.findall(stack)]


def _name(target: Any) -> str:
    return str(getattr(target, "__name__", target))


def _lowering(graph: Any, node: Any) -> tuple[Iterable[Any], list[str], float]:
    if node.op != "call_function":
        return (), [], 0
    name = _name(node.target)
    events = [f"lowering {name} {getattr(node.meta.get('val'), 'dtype', '')}"]
    whole = _name(node.meta.get("original_aten", name))
    if whole != name:
        events.append(f"decomposition {whole} {name}")
    return [node], events, 1


def _pattern(entry: Any, match: Any, *rest: Any) -> tuple[Iterable[Any], list[str], float]:
    name = getattr(entry, "pattern_name", None) or _name(getattr(entry, "handler", "replacement"))
    return match.nodes, [f"pattern {name}"], 0


def _kernel(backend: Any, fused: Any) -> tuple[Iterable[Any], list[str], float]:
    """An event for each loop: what it reduces by, its dtype, its depth and whether it is fused with others."""
    origins, events, work = [], [], 0.0
    loops = fused.get_nodes()
    for loop in loops:
        buffer = loop.node
        origins += buffer.origins
        kind = buffer.get_reduction_type() or type(buffer.data).__name__
        depths = [len(sizes) for sizes in loop.get_ranges()]
        events.append(f"kernel {kind} {buffer.get_dtype()} {depths}{' fused' * (len(loops) > 1)}")
        work += _STEP_WORK * len(list(loop._body.get_nodes()))
        work += _INDEX_WORK * sum(not is_affine(index) for index in loop._body.indexing_exprs.values())
    return origins, events, work


def _extern(scheduler: Any, call: Any) -> tuple[Iterable[Any], list[str], float]:
    kernel = call.node
    name = kernel.python_kernel_name or type(kernel).__name__
    return kernel.origins, [f"extern {name}"], _EXTERN_WORK * bool(kernel.python_kernel_name)


_STEPS: dict[str, Describe] = {
    "graph.GraphLowering.run_node": _lowering,
    "pattern_matcher.LoweringPatternEntry.apply": _pattern,
    "pattern_matcher.GraphPatternEntry.apply": _pattern,
    "pattern_matcher.ReplacementPatternEntry.apply": _pattern,
    "codegen.cpp.CppScheduling.codegen_node": _kernel,
    "scheduler.Scheduler.codegen_extern_call": _extern,
}
