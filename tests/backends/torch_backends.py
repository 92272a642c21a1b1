"""Backends of PyTorch of every kind. The hooks run the function that a file names, so one target serves all tests."""

import os
import sys
from pathlib import Path

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

aten = torch.ops.aten
KEPT = []


def _chosen():
    return globals()[Path(os.environ["BACKEND_CHOICE"]).read_text()]


def install():
    _chosen()()


def convert(function, example_args):
    return _chosen()(function, example_args)


class Kernels(TorchDispatchMode):
    def __init__(self, kernels):
        super().__init__()
        self.kernels = kernels

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        return self.kernels.get(func, func)(*args, **kwargs or {})


def eight_faults():
    sys.path.append(str(Path(__file__).parents[2] / "benchmarks" / "backends"))
    __import__("planted_backend").install()


def passing_on():
    Kernels({}).__enter__()


def wrong_in_what_reads_results():
    """These are what an adapter would use to make tensors, to read them and to weigh a gradient."""
    wrong = (aten.sum.default, aten.as_strided.default, aten.view.dtype, aten.lift_fresh.default)
    Kernels({each: lambda *args, kernel=each, **options: kernel(*args, **options) * 0 for each in wrong}).__enter__()


def only_float32():
    def neg(x):
        if x.dtype != torch.float32:
            raise NotImplementedError
        return -x

    Kernels({aten.neg.default: neg}).__enter__()


def wrong_tanh():
    Kernels({aten.tanh.default: lambda x: x.clamp(-1, 1)}).__enter__()


def function_mode():
    class Mode(TorchFunctionMode):
        def __torch_function__(self, func, types, args=(), kwargs=None):
            return (torch.abs if func is torch.neg else func)(*args, **kwargs or {})

    Mode().__enter__()


def my_neg(x):
    return x.abs()


def kernel():
    KEPT.append(torch.library.Library("aten", "IMPL"))
    KEPT[-1].impl("neg", my_neg, "CPU")


def native_kernel():
    """To the dispatcher and the interpreter, this is what a kernel of an extension looks like."""
    KEPT.append(torch._C._dispatch_library("IMPL", "aten", "CPU", "kernels.cpp", 1))
    KEPT[-1].impl("neg", torch._C.DispatchKey.CPU, torch.zeros_like)
    KEPT[-1].impl("ceil", torch._C.DispatchKey.CPU, torch.round)


def kernel_for_another_device():
    KEPT.append(torch.library.Library("aten", "IMPL"))
    KEPT[-1].impl("neg", my_neg, "CUDA")


def library_that_is_dropped():
    torch.library.Library("aten", "IMPL").impl("neg", my_neg, "CPU")
    __import__("gc").collect()


def mode_that_is_left():
    with Kernels({}):
        pass


def patch():
    torch.neg = my_neg


def patch_with_a_builtin():
    torch.neg = torch.negative


def npu():
    """A device whose tensors keep their values in host memory. Its `neg` is wrong."""
    torch.utils.backend_registration._setup_privateuseone_for_python_backend("npu")

    def on_device(host):
        x = torch._C._acc.create_empty_tensor(host.shape, host.dtype)
        x.host = host
        return x

    def copy(source, destination, non_blocking=False):
        getattr(destination, "host", destination).copy_(getattr(source, "host", source))
        return destination

    def empty(size, *strides, dtype=None, **options):
        return on_device(torch.empty(size, dtype=dtype, device="cpu"))

    KEPT.append(torch.library.Library("aten", "IMPL"))
    kernels = {"empty.memory_format": empty, "empty_strided": empty, "_copy_from": copy}
    kernels |= {"neg": lambda x: on_device(x.host.abs()), "sign": lambda x: on_device(x.host.sign())}
    kernels |= {"floor": lambda x: x.host.floor(), "detach": lambda x: on_device(x.host)}
    for name, function in kernels.items():
        KEPT[-1].impl(name, function, "PrivateUse1")


def dynamo(function, example_args):
    """Its backend turns tanh into sin."""

    def backend(graph, inputs):
        for node in graph.graph.find_nodes(op="call_function", target=torch.tanh):
            node.target = torch.sin
        graph.recompile()
        return graph

    return torch.compile(function, backend=backend, dynamic=False)


def dynamo_that_gives_up(function, example_args):
    def backend(graph, inputs):
        raise RuntimeError("no lowering")

    torch._dynamo.config.suppress_errors = True
    return torch.compile(function, backend=backend)


def for_inference(function, example_args):
    traced = torch.jit.trace(function, tuple(each.detach() for each in example_args))
    return lambda *args: traced(*(each.detach() for each in args))


def in_a_mode(function, example_args):
    def run(*args):
        with Kernels({}):
            return function(*args)

    return run
