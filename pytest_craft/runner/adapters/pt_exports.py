"""PyTorch's two exporters, and what runs their graphs. Scripts copy these functions.

A mode is `export` or `onnx`, or `onnx:` and a stage at which `engine/origin.py` looks for the fault.
"""

from __future__ import annotations

import ctypes
import os
import re
import tempfile
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch

from pytest_craft.runner.adapters.common import FallbackError

Function = Callable[..., Any]
Loader = Callable[[bytes | str, str], Function]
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


def on_runtime(model: bytes | str, mode: str) -> Function:
    """Runs a serialised model, or a file, from tensors by name to a list of tensors."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    if mode == "onnx:unoptimised-runtime":
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    try:
        session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except Exception as error:
        raise LoadError(
            re.sub(r"^\[ONNXRuntimeError\] : \d+ : |Load model from .*? failed:", "", str(error))
        ) from error

    def run(inputs: dict[str, Any]) -> list[Any]:
        feed = {}
        for name, x in inputs.items():
            if x.dtype == torch.bfloat16:
                feed[name] = onnxruntime.OrtValue.ortvalue_from_numpy_with_onnx_type(as_array(x), ONNX_BFLOAT16)
            else:
                feed[name] = onnxruntime.OrtValue.ortvalue_from_numpy(as_array(x))
        return list(map(from_runtime, session.run_with_ort_values(None, feed)))

    return run


def on_evaluator(model: bytes | str, mode: str) -> Function:
    import onnx.reference

    if mode == "onnx:checker":
        onnx.checker.check_model(model, full_check=True)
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


def loader(mode: str) -> Loader:
    return on_evaluator if mode in ("onnx:evaluator", "onnx:checker") else on_runtime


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
        return torch.complex(*output.unbind(-1))
    return output


def output_nodes(program: Any) -> list[Any]:
    """Those of an exported program's results that are the function's own."""
    nodes = zip(program.graph.output_node().args[0], program.graph_signature.output_specs, strict=True)
    return [node for node, spec in nodes if spec.kind.name == "USER_OUTPUT"]


def as_output(value: Any) -> Any:
    """A graph returns only tensors."""
    if isinstance(value, bool | torch.SymBool):
        return torch.scalar_tensor(value, dtype=torch.bool)
    if isinstance(value, int | torch.SymInt):
        return torch.scalar_tensor(value, dtype=torch.int64)
    if isinstance(value, float | torch.SymFloat):
        return torch.scalar_tensor(value, dtype=torch.float64)
    return value


def exported_module(module: Any, args: Sequence[Any], kwargs: dict[str, Any], mode: str, load: Loader) -> Function:
    """Exports the module. The function that it gives takes the same arguments, and runs the graph and nothing else."""
    program = export_module(module, args, kwargs, mode)
    if mode == "export":
        graph: Function = program.module()
        return graph
    with tempfile.TemporaryDirectory() as folder:
        program.save(os.path.join(folder, "model.onnx"))
        run = load(os.path.join(folder, "model.onnx"), mode)
    names = [each.name for each in program.model.graph.inputs]
    nodes = output_nodes(program.exported_program)
    structure = program.exported_program.call_spec.out_spec

    def call(*args: Any, **kwargs: Any) -> Any:
        tensors = filter(torch.is_tensor, torch.utils._pytree.tree_leaves((args, kwargs)))
        outputs = iter(run(dict(zip(names, tensors, strict=True))))
        return structure.unflatten([None if node is None else as_traced(next(outputs), node) for node in nodes])

    return call


class Call(torch.nn.Module):  # type: ignore[misc]
    """Returns the proof that it is being exported, and the function's result."""

    def __init__(self, function: Function) -> None:
        super().__init__()
        self.function = function

    def forward(self, *args: Any) -> Any:
        return torch.utils._pytree.tree_map(as_output, (torch.compiler.is_exporting(), self.function(*args)))


def proven(was_exported: Any, result: Any) -> Any:
    if not was_exported:
        raise FallbackError("the function did not go through the exporter")
    return result


def exported(function: Function, mode: str, load: Loader = on_runtime) -> Function:
    """It is exported at its first call, for the shapes of that."""
    graphs: list[Function] = []

    def call(*args: Any) -> Any:
        if not graphs:
            graphs.append(exported_module(Call(function).eval(), args, {}, mode, load))
        return proven(*graphs[0](*args))

    return call
