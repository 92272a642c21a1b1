"""Watching a PyTorch kernel's memory and its fake kernels. Scripts copy these functions."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import torch

from pytest_craft.runner.adapters.kernels import parts_of, with_tensors_changed

Function = Callable[..., Any]

#: Bytes on each side of a guarded tensor: a block of 4,096 in float32.
GUARD = 16384
#: What they hold. A kernel that copies past the end of an input would leave equal guards as they were.
INPUT_GUARD = 0x5B
OUTPUT_GUARD = 0x4D
#: A kernel that allocates in a loop gets guards around this many tensors.
MOST_GUARDED = 64
#: For each dtype, a NaN that no arithmetic makes but all hands on, as an integer of the same width.
UNWRITTEN = {
    torch.float64: (torch.int64, 0x7FFAA00000000000),
    torch.float32: (torch.int32, 0x7FD50000),
    torch.float16: (torch.int16, 0x7EA8),
    torch.bfloat16: (torch.int16, 0x7FD5),
}
ALLOCATORS = "empty empty_like empty_strided new_empty zeros zeros_like new_zeros"
#: The guarded tensors of the call in hand, each as its memory, the byte in its guards and a description.
GUARDED: list[tuple[Any, int, str]] = []


class OutOfBoundsError(Exception):
    pass


class FakeKernelError(Exception):
    pass


class FakeStridesError(Exception):
    pass


def is_plain(x: Any) -> bool:
    if torch.compiler.is_compiling() or torch._C._are_functorch_transforms_active():
        return False
    return type(x) is torch.Tensor and x.layout == torch.strided and not (x.is_meta or x.is_quantized) and x.numel() > 0


def guarded(x: Any, byte: int, description: str) -> Any:
    """A copy of the tensor, with the same strides, whose storage lies between guards."""
    own = x.new_ones(0, dtype=torch.uint8).set_(x.untyped_storage())
    memory = own.new_full((len(own) + 2 * GUARD,), byte)
    memory[GUARD:-GUARD] = own
    GUARDED.append((memory, byte, f"{description} of shape {list(x.shape)}"))
    return x.new_ones(0).set_(memory.untyped_storage()[GUARD:], x.storage_offset(), x.shape, x.stride())


def check_guards() -> None:
    for memory, byte, description in GUARDED:
        for guard, place in ((memory[-GUARD:], "past the end"), (memory[:GUARD], "before the start")):
            if (guard != byte).any():
                raise OutOfBoundsError(f"it writes {place} of {description}")


def watching_allocator(allocate: Function, name: str) -> Function:
    @functools.wraps(allocate)
    def allocator(*args: Any, **kwargs: Any) -> Any:
        x = allocate(*args, **kwargs)
        if not is_plain(x) or x.requires_grad or "out" in kwargs or kwargs.get("pin_memory"):
            return x
        if "empty" in name and 0 not in x.stride():
            dtype, bits = UNWRITTEN.get(x.dtype, (x.dtype, 77))
            x.view(dtype).fill_(bits)
        if len(GUARDED) >= MOST_GUARDED:
            return x
        return guarded(x, OUTPUT_GUARD, f"a tensor from {name}")

    return allocator


@functools.cache
def watch_allocations() -> None:
    for name in ALLOCATORS.split():
        owner = torch.Tensor if name.startswith("new_") else torch
        setattr(owner, name, watching_allocator(getattr(owner, name), name))


def check_after_backward(gradient: Any) -> None:
    torch.autograd.Variable._execution_engine.queue_callback(check_guards)


def watched(adapter: Any, kernel: Function, /, *args: Any, **kwargs: Any) -> list[Any]:
    """New memory holds a NaN until it is written, and a write outside an input or a new tensor raises."""
    watch_allocations()
    GUARDED.clear()
    for x in filter(is_plain, parts_of([args, kwargs])):
        x.data = guarded(x.detach(), INPUT_GUARD, "the input")
    outputs = parts_of(kernel(*args, **kwargs))
    check_guards()
    for y in filter(is_plain, outputs):
        if y.grad_fn:
            y.register_hook(check_after_backward)
    return outputs


def compare_with_fake(op: Any, fakes: Any, reals: Any, is_contiguous: bool) -> None:
    """A size that depends on the values is a symbol in the fake, and is not compared."""
    fakes, reals = parts_of(fakes), parts_of(reals)
    if len(fakes) != len(reals):
        raise FakeKernelError(f"the fake kernel of {op} gives {len(fakes)} results, and the real one {len(reals)}")
    for fake, real in zip(fakes, reals, strict=True):
        if not (torch.is_tensor(fake) and torch.is_tensor(real) and all(type(size) is int for size in fake.shape)):
            continue
        said, given = (f"{x.dtype} {list(x.shape)}".removeprefix("torch.") for x in (fake, real))
        if said != given:
            raise FakeKernelError(f"the fake kernel of {op} gives {said}, and the real one {given}")
        for size, stride, real_stride in zip(real.shape, fake.stride(), real.stride(), strict=True):
            if size > 1 and real.numel() and stride != real_stride:
                error = FakeKernelError if is_contiguous else FakeStridesError
                raise error(f"the fake kernel of {op} gives strides {fake.stride()}, and the real one {real.stride()}")


def dispatch_beside_fake(mode: Any, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
    from torch._subclasses.fake_tensor import FakeTensorMode
    from torch.fx.experimental.symbolic_shapes import ShapeEnv
    from torch.utils._pytree import tree_map_only

    kwargs = kwargs or {}
    reals = op(*args, **kwargs)
    if op.namespace in ("aten", "prim", "prims", "profiler"):
        return reals
    fake_mode = FakeTensorMode(allow_fallback_kernels=False, shape_env=ShapeEnv(), static_shapes=True)
    fake_args, fake_kwargs = tree_map_only(torch.Tensor, fake_mode.from_tensor, (args, kwargs))
    try:
        with fake_mode:
            fakes = op(*fake_args, **fake_kwargs)
    except Exception as error:
        if "no fake impl" in str(error) or type(error).__name__ == "UnsupportedOperatorException":
            return reals
        raise FakeKernelError(f"the fake kernel of {op} raises {error!r}, and the real one does not") from None
    tensors = filter(torch.is_tensor, parts_of([args, kwargs]))
    compare_with_fake(op, fakes, reals, all(x.is_contiguous() for x in tensors))
    return reals


def with_fakes(adapter: Any, kernel: Function, /, *args: Any, **kwargs: Any) -> list[Any]:
    """First the kernel runs on copies, forward and backward, with each custom operator beside its fake or meta one."""
    from torch.utils._python_dispatch import TorchDispatchMode

    def copy(x: Any) -> Any:
        if not is_plain(x):
            return x
        return guarded(x.detach(), INPUT_GUARD, "the input").requires_grad_(x.requires_grad)

    mode = type("BesideFakes", (TorchDispatchMode,), {"__torch_dispatch__": dispatch_beside_fake})
    copies, copied_kwargs = with_tensors_changed(adapter, (args, kwargs), copy)
    leaves = [x for x in parts_of([copies, copied_kwargs]) if getattr(x, "requires_grad", False)]
    with mode():
        try:
            outputs = [y for y in parts_of(kernel(*copies, **copied_kwargs)) if getattr(y, "requires_grad", False)]
            if leaves and outputs:
                torch.autograd.grad(outputs, leaves, [y.new_ones(y.shape) for y in outputs], allow_unused=True)
        except (FakeKernelError, FakeStridesError):
            raise
        except Exception:
            pass  # The call below meets it again, unless the mode was its cause.
    return watched(adapter, kernel, *args, **kwargs)
