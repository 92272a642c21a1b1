"""Many functions in one export. Its graph is then cut into a part for each, which runs nothing of the others."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any

import torch

from pytest_craft.runner.adapters.deferred import Function
from pytest_craft.runner.adapters.pt_export_speed import noting_refusals
from pytest_craft.runner.adapters.pt_exports import (
    Call,
    ExportError,
    as_output,
    as_traced,
    export_module,
    exported_module,
    loader,
    on_runtime,
    output_nodes,
    proven,
)

#: From the numbers of some inputs and outputs of the whole graph to the function between them.
Cutter = Callable[[range, list[int]], Function]


def export_all(functions: Sequence[Function], examples: Sequence[Sequence[Any]], mode: str) -> list[Function | None]:
    """A `deferred.Compiler`. One function is exported just as its script would export it."""
    if len(functions) == 1:
        module = Call(functions[0]).eval()
        graph = exported_module(module, examples[0], {}, mode, loader(mode))
        return [lambda *args: proven(*graph(*args))]
    args: list[Any] = []
    places = []
    for example in examples:
        places.append(range(len(args), len(args) + len(example)))
        args += example
    with noting_refusals(mode) as refusals:
        program = export_module(_Calls(functions, places).eval(), args, {}, mode)
    if mode == "export":
        cut, structure = _fx_cutter(program), program.call_spec.out_spec
    else:
        cut, structure = _onnx_cutter(program, refusals), program.exported_program.call_spec.out_spec
    proof, *results = structure.unflatten(range(structure.num_leaves))
    compiled: list[Function | None] = []
    for place, result in zip(places, results, strict=True):
        outputs, own_structure = torch.utils._pytree.tree_flatten(result)
        if outputs:
            compiled.append(partial(_run_part, cut(place, [proof, *outputs]), own_structure))
        else:
            compiled.append(None)
    return compiled


def _run_part(part: Function, structure: Any, *args: Any) -> Any:
    was_exported, *outputs = part(*args)
    return proven(was_exported, structure.unflatten(outputs))


class _Calls(torch.nn.Module):  # type: ignore[misc]
    """Returns the proof that it is being exported, and each function's result. One that raises has none."""

    def __init__(self, functions: Sequence[Function], places: Sequence[range]) -> None:
        super().__init__()
        self.functions = functions
        self.places = places

    def forward(self, *args: Any) -> Any:
        results = [torch.compiler.is_exporting()]
        for function, place in zip(self.functions, self.places, strict=True):
            try:
                results.append(function(*args[place.start : place.stop]))
            except Exception:
                results.append([])
        return torch.utils._pytree.tree_map(as_output, results)


def _names_read(node: Any) -> Iterator[str]:
    yield from node.input
    for attribute in node.attribute:
        for graph in (attribute.g, *attribute.graphs):
            for output in graph.output:
                yield output.name
            for inner in graph.node:
                yield from _names_read(inner)


def _onnx_part(model: Any, outputs: Sequence[int]) -> Any:
    """The model of all that these outputs need."""
    graph = model.graph
    part = type(model)(ir_version=model.ir_version, opset_import=model.opset_import, functions=model.functions)
    part.graph.name = graph.name
    part.graph.output.extend(graph.output[number] for number in outputs)
    needed = {each.name for each in part.graph.output}
    nodes = []
    for node in reversed(graph.node):
        if not needed.isdisjoint(filter(None, node.output)):
            nodes.append(node)
            needed.update(_names_read(node), node.output)
    part.graph.node.extend(reversed(nodes))
    for field in ("input", "initializer", "value_info"):
        getattr(part.graph, field).extend(each for each in getattr(graph, field) if each.name in needed)
    return part


def _onnx_cutter(program: Any, refusals: dict[Any, str]) -> Cutter:
    model = program.model_proto
    names = [each.name for each in model.graph.input]
    nodes = output_nodes(program.exported_program)
    if len(nodes) != len(model.graph.output):
        raise ExportError(f"the graph has {len(model.graph.output)} outputs, and the program {len(nodes)}")

    def cut(inputs: range, outputs: list[int]) -> Function:
        part = _onnx_part(model, outputs)
        own_nodes = list(map(nodes.__getitem__, outputs))
        read = {each.name for each in part.graph.input}
        # The part is loaded at its first call, so that a refusal or a crash of the runtime is that job's.
        session = cache(partial(on_runtime, part.SerializeToString(), "onnx"))

        def run(*args: Any) -> list[Any]:
            for node in own_nodes:
                if node in refusals:
                    raise ExportError(refusals[node])
            feed = {}
            for number, x in zip(inputs, args, strict=True):
                if names[number] in read:
                    feed[names[number]] = x
            return list(map(as_traced, session()(feed), own_nodes))

        return run

    return cut


def _fx_cutter(program: Any) -> Cutter:
    module = program.module()
    placeholders = module.graph.find_nodes(op="placeholder")
    results = module.graph.output_node().args[0]

    def cut(inputs: range, outputs: list[int]) -> Function:
        own_results = list(map(results.__getitem__, outputs))
        pending = list(own_results)
        needed = set()
        while pending:
            node = pending.pop()
            if node not in needed:
                needed.add(node)
                pending += node.all_input_nodes
        graph, copies = torch.fx.Graph(), {}
        for number in inputs:
            copies[placeholders[number]] = graph.placeholder(placeholders[number].name)
        for node in module.graph.nodes:
            if node in needed and node not in copies:
                copies[node] = graph.node_copy(node, copies.__getitem__)
        graph.output([copies[node] for node in own_results])
        part: Function = torch.fx.GraphModule(module, graph).forward
        return part

    return cut
