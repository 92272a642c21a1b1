"""PyTorch's two exporters, and what runs their graphs. Scripts copy these functions.

A mode is `export` or `onnx`, or `onnx:` and a stage at which `engine/origin.py` looks for the fault.
"""

from __future__ import annotations

import ctypes
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch

from pytest_craft.runner.adapters.common import FallbackError

Function = Callable[..., Any]
ONNX_BFLOAT16 = 16


class ExportError(Exception):
    """The exporter gave no graph."""


class LoadError(Exception):
    """The runtime did not take the graph."""


def export_module(module: Any, args: Sequence[Any], kwargs: dict[str, Any], mode: str) -> Any:
    try:
        if mode == "export":
            return torch.export.export(module, tuple(args), kwargs).run_decompositions()
        optimize = mode != "onnx:unoptimised-graph"
        return torch.onnx.export(module, tuple(args), kwargs=kwargs, dynamo=True, optimize=optimize, verbose=False)
    except Exception as error:
        raise ExportError(root_cause(error)) from error


def root_cause(error: BaseException) -> str:
    """The exporter's own message is a page of advice, which is the same for every cause."""
    while error.__cause__:
        error = error.__cause__
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {re.sub(r' at 0x[0-9a-f]+', '', first_line)}"


def onnx_function(model: Any, mode: str) -> Function:
    """Runs a serialised model, or a file, from tensors by name to a list of tensors."""
    if mode == "onnx:evaluator":
        return on_evaluator(model)
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    if mode == "onnx:unoptimised-runtime":
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    try:
        session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except Exception as error:
        raise LoadError(re.sub(r"^\[ONNXRuntimeError\] : \d+ : ", "", str(error))) from error

    def run(inputs: dict[str, Any]) -> list[Any]:
        feed = {}
        for name, x in inputs.items():
            if x.dtype == torch.bfloat16:
                feed[name] = onnxruntime.OrtValue.ortvalue_from_numpy_with_onnx_type(as_array(x), ONNX_BFLOAT16)
            else:
                feed[name] = onnxruntime.OrtValue.ortvalue_from_numpy(as_array(x))
        return list(map(from_runtime, session.run_with_ort_values(None, feed)))

    return run


def on_evaluator(model: Any) -> Function:
    import onnx.reference

    evaluator = onnx.reference.ReferenceEvaluator(model)
    bfloat16 = onnx.helper.tensor_dtype_to_np_dtype(ONNX_BFLOAT16)

    def run(inputs: dict[str, Any]) -> list[Any]:
        feed = {}
        for name, x in inputs.items():
            feed[name] = as_array(x)
            if x.dtype == torch.bfloat16:
                feed[name] = feed[name].view(bfloat16)
        outputs = []
        for array in map(np.array, evaluator.run(None, feed)):
            if array.dtype == bfloat16:
                outputs.append(torch.from_numpy(array.view(np.int16)).view(torch.bfloat16))
            else:
                outputs.append(torch.from_numpy(array))
        return outputs

    return run


def as_array(x: Any) -> Any:
    """The exporter gives a complex tensor a last axis of two. NumPy has no bfloat16, so that goes as its bits."""
    if x.is_complex():
        x = torch.view_as_real(x.resolve_conj())
    if x.dtype == torch.bfloat16:
        x = x.view(torch.uint16)
    return np.array(x.numpy(force=True), order="C")


def from_runtime(value: Any) -> Any:
    if value.element_type() != ONNX_BFLOAT16:
        return torch.from_numpy(np.array(value.numpy()))
    bits = np.zeros(value.shape(), np.int16)
    ctypes.memmove(bits.ctypes.data, value.data_ptr(), bits.nbytes)
    return torch.from_numpy(bits).view(torch.bfloat16)


def as_traced(output: Any, node: Any) -> Any:
    """An output of an ONNX graph, complex again if the exported program's is."""
    traced = getattr(node, "meta", {}).get("val")
    is_pair = output.is_floating_point() and output.shape[-1:] == (2,)
    if isinstance(traced, torch.Tensor) and traced.is_complex() and is_pair:
        return torch.view_as_complex(output)
    return output


def output_nodes(program: Any) -> list[Any]:
    """Those of an exported program's results that are the function's own."""
    nodes = zip(program.graph.output_node().args[0], program.graph_signature.output_specs, strict=True)
    return [node for node, spec in nodes if spec.kind.name == "USER_OUTPUT"]


def names_read(node: Any) -> Iterator[str]:
    yield from node.input
    for attribute in node.attribute:
        for graph in (attribute.g, *attribute.graphs):
            yield from (each.name for each in graph.output)
            for inner in graph.node:
                yield from names_read(inner)


def onnx_part(model: Any, outputs: Sequence[int]) -> Any:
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
            needed.update(names_read(node), node.output)
    part.graph.node.extend(reversed(nodes))
    for field in ("input", "initializer", "value_info"):
        getattr(part.graph, field).extend(each for each in getattr(graph, field) if each.name in needed)
    return part


def onnx_parts(program: Any, mode: str) -> Callable[[range, list[int]], Function]:
    model = program.model_proto
    names = [each.name for each in model.graph.input]
    nodes = output_nodes(program.exported_program)
    if len(nodes) != len(model.graph.output):
        raise ExportError(f"the graph has {len(model.graph.output)} outputs, and the program {len(nodes)}")

    def function_of(inputs: range, outputs: list[int]) -> Function:
        part = onnx_part(model, outputs)
        read = {each.name for each in part.graph.input}
        loaded: list[Function] = []

        def run(*args: Any) -> list[Any]:
            if not loaded:
                loaded.append(onnx_function(part.SerializeToString(), mode))
            feed = {names[number]: x for number, x in zip(inputs, args, strict=True) if names[number] in read}
            return list(map(as_traced, loaded[0](feed), [nodes[number] for number in outputs]))

        return run

    return function_of


def fx_parts(program: Any) -> Callable[[range, list[int]], Function]:
    module = program.module()
    placeholders = module.graph.find_nodes(op="placeholder")
    results = module.graph.output_node().args[0]

    def function_of(inputs: range, outputs: list[int]) -> Function:
        pending = [results[number] for number in outputs]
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
        graph.output([copies[results[number]] for number in outputs])
        part: Function = torch.fx.GraphModule(module, graph).forward
        return part

    return function_of


def as_output(value: Any) -> Any:
    """A graph returns only tensors."""
    if isinstance(value, bool | torch.SymBool):
        return torch.scalar_tensor(value, dtype=torch.bool)
    if isinstance(value, int | torch.SymInt):
        return torch.scalar_tensor(value, dtype=torch.int64)
    if isinstance(value, float | torch.SymFloat):
        return torch.scalar_tensor(value, dtype=torch.float64)
    return value


class Calls(torch.nn.Module):  # type: ignore[misc]
    """Returns the proof that it is being exported, and then each function's result on its own arguments."""

    def __init__(self, functions: Sequence[Function], places: Sequence[range]) -> None:
        super().__init__()
        self.functions = functions
        self.places = places

    def forward(self, *args: Any) -> list[Any]:
        results = [torch.compiler.is_exporting()]
        for function, place in zip(self.functions, self.places, strict=True):
            try:
                results.append(function(*args[place.start : place.stop]))
            except Exception:
                if len(self.functions) == 1:
                    raise
                results.append([])
        return list(torch.utils._pytree.tree_map(as_output, results))


def exported(functions: Sequence[Function], examples: Sequence[Sequence[Any]], mode: str) -> list[Function | None]:
    """One export of all the functions, cut into a graph for each. A `deferred.Compiler`."""
    args: list[Any] = []
    places = []
    for example in examples:
        places.append(range(len(args), len(args) + len(example)))
        args += example
    program = export_module(Calls(functions, places).eval(), args, {}, mode)
    if mode == "export":
        function_of, layout = fx_parts(program), program.call_spec.out_spec
    else:
        function_of, layout = onnx_parts(program, mode), program.exported_program.call_spec.out_spec
    proof, *results = layout.unflatten(range(layout.num_leaves))
    compiled: list[Function | None] = []
    for place, result in zip(places, results, strict=True):
        outputs, structure = torch.utils._pytree.tree_flatten(result)
        if outputs or len(functions) == 1:
            compiled.append(proven(function_of(place, [proof, *outputs]), structure))
        else:
            compiled.append(None)
    return compiled


def proven(run: Function, structure: Any) -> Function:
    def call(*args: Any) -> Any:
        was_exported, *outputs = run(*args)
        if not was_exported:
            raise FallbackError("the function did not go through the exporter")
        return structure.unflatten(outputs)

    return call
