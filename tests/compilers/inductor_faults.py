"""Negations that go wrong at one stage of `torch.compile`, and probes of a runner's kernels."""

import subprocess
import traceback
import uuid

import torch
from torch._inductor import decomposition, lowering

LIBRARY = torch.library.Library("planted", "DEF")


def _operator(name, kernel=torch.neg):
    LIBRARY.define(f"{name}(Tensor x) -> Tensor")
    LIBRARY.impl(name, kernel, "CPU")
    LIBRARY.impl(name, torch.empty_like, "Meta")
    return getattr(torch.ops.planted, name).default


def _crash(x):
    raise AssertionError("planted in a lowering")


lowered, crashing, decomposed = map(_operator, ("lowered", "crashing", "decomposed"))
lowering.register_lowering(lowered)(lowering.lowerings[torch.ops.aten.abs])
lowering.register_lowering(crashing)(_crash)
decomposition.decompositions[decomposed] = lambda x: x.abs() if any(step > 1 for step in x.stride()[-1:]) else -x
decomposition.fast_random_decomps.cache_clear()


def _count_modes(x):
    """A mode is off while it runs an operator, but its frame is on the stack."""
    names = [frame.name for frame in traceback.extract_stack()]
    return torch.full_like(x, names.count("__torch_dispatch__"))


modes_in_force = _operator("modes_in_force", _count_modes)


def _wrong_after_three(x):
    LENGTHS.append(len(x))
    return x.abs() if 3 in LENGTHS[:-1] and len(x) != 3 else -x


LENGTHS = []
_stateful = _operator("stateful", _wrong_after_three)


def wrong_after_a_neighbour(x):
    return _stateful(x) if torch.compiler.is_compiling() else -x


def captured(x):
    return x.abs() if torch.compiler.is_compiling() else -x


def build_together(bodies):
    """What each kernel leaves in a tensor or raises, and how often the C++ compiler ran for their group."""
    from pytest_craft.runner.adapters import pt_compile_kernels
    from pytest_craft.runner.adapters.pt_compile_ahead import error_text

    head = f'// {uuid.uuid4()}\n#include <torch/csrc/inductor/cpp_prefix.h>\nextern "C" void kernel(float* out)'
    kernels = [pt_compile_kernels.waiting_kernel(["float*"], f"{head} {{ {body} }}") for body in bodies]
    runs, plain = [], subprocess.run

    def counted(command, **options):
        runs.append(command == pt_compile_kernels.build_command())
        return plain(command, **options)

    subprocess.run, results = counted, []
    for kernel in kernels:
        out = torch.zeros(1)
        try:
            kernel(out)
            results.append(out.item())
        except Exception as error:
            results.append(error_text(error) or str(error))
    subprocess.run = plain
    return results, sum(runs)
