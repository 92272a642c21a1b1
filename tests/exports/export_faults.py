"""Functions that go wrong under an exporter, and switches that plant a fault in one runner."""

import os
import signal

import torch

EXPORTS = []


def count_exports():
    plain = torch.onnx.export

    def counted(*args, **kwargs):
        EXPORTS.append(1)
        return plain(*args, **kwargs)

    torch.onnx.export = counted


def exports():
    return len(EXPORTS)


def negate_but(x, length, trouble):
    """Under an exporter, a vector of that length meets the trouble."""
    if len(x) != length or not torch.compiler.is_exporting():
        return -x
    if trouble == "crash":
        os.kill(os.getpid(), signal.SIGSEGV)
    if trouble == "exception":
        raise ValueError("not this length")
    if trouble == "no translation":
        return torch.erfinv(x)
    if trouble == "no kernel":
        return torch.atan(x.double())
    if trouble == "no decomposition":
        return torch.argmax(x[:0], 0)
    return x


def negate_once_exported(x):
    return -x if torch.compiler.is_exporting() else x


def bypass_the_exporter():
    torch.compiler.is_exporting = lambda: False


def spoil_the_runtime(is_only_optimised):
    import onnxruntime

    class Spoilt(onnxruntime.InferenceSession):
        def run_with_ort_values(self, names, feed):
            level = self.get_session_options().graph_optimization_level
            outputs = super().run_with_ort_values(names, feed)
            if is_only_optimised and level == onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL:
                return outputs
            return [outputs[0], onnxruntime.OrtValue.ortvalue_from_numpy(outputs[1].numpy() + 1)]

    onnxruntime.InferenceSession = Spoilt


def spoil_the_runtime_and_lose_the_evaluator():
    import onnx.reference

    spoil_the_runtime(False)
    onnx.reference.ReferenceEvaluator = None


def spoil_the_optimiser():
    def optimize(program):
        for node in program.model.graph:
            if node.op_type == "Neg":
                node.op_type = "Abs"

    torch.onnx.ONNXProgram.optimize = optimize
