"""Running a PyTorch model with noise in every kernel, to measure what rounding can do to its results."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_map_only

#: These compare or select. Noise in their operands would part values that are equal in every correct run.
_EXACT = {"eq", "ne", "isin", "max", "min", "amax", "amin", "sort", "topk", "clone", "_to_copy", "_local_scalar_dense"}
#: These give the same bits in any implementation, and many of them jump.
_ALSO_EXACT = re.compile(
    r"[lg][te]|arg(max|min)|round|floor|ceil|trunc|frac|sign|sgn|heaviside|remainder|fmod|floor_divide|abs|neg|where|relu"
    r"|threshold.*|clamp.*|hardtanh.*|m(ax|in)imum|cum(max|min)|.*max_pool.*|kthvalue|.*median|mode|searchsorted|bucketize"
    r"|.*unique.*|cat|stack|flip|roll|repeat|index|index_select|gather|masked_fill|.*_pad.*|tri[lu]|is_?[a-z]+"
)


class Noise(TorchDispatchMode):  # type: ignore[misc]
    """Moves the operands of every kernel by what rounding may do: all down, all up, or with a later seed at random."""

    def __init__(self, seed: int, roundings: Sequence[int]) -> None:
        super().__init__()
        self.seed, self.roundings = seed, roundings
        self.generator = torch.Generator().manual_seed(seed)

    def __torch_dispatch__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if self._rounds(function, args, kwargs or {}):
            args = tree_map_only(torch.Tensor, self._moved, args)
        return function(*args, **(kwargs or {}))

    def _rounds(self, function: Any, args: Any, kwargs: Any) -> bool:
        return not (function.is_view or function._schema.is_mutable or function.overloadpacket.__name__ in _EXACT)

    def _moved(self, x: Any) -> Any:
        """Masks, counts and positions are whole numbers, which no run rounds."""
        if x.is_complex():
            return torch.complex(self._moved(x.real), self._moved(x.imag))
        if not x.is_floating_point():
            return x
        limits = torch.finfo(x.dtype)
        step = self.roundings[limits.bits < 32] * limits.eps
        direction = 2 * self.seed - 1
        if self.seed > 1:
            direction = 2 * torch.rand(x.shape, generator=self.generator) - 1
        is_exact = ((x == x.round()) & (x.abs() < 1 / step)) | (x.abs() > limits.max / 2)
        return torch.empty_like(x).copy_(torch.where(is_exact, x, x + step * direction * x.abs()))


class CompilerNoise(Noise):
    """An input is exact in every run, so what only moves or compares it gets no noise."""

    def __torch_dispatch__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = super().__torch_dispatch__(function, types, args, kwargs)
        if "empty" in function.overloadpacket.__name__.split("_"):
            result.fill_(self.seed % 2)  # What was in the memory is nobody's fault.
        elif function._schema.is_mutable and torch.Tag.pointwise in function.tags and torch.is_tensor(result):
            result.copy_(self._moved(result))
        return result

    def _rounds(self, function: Any, args: Any, kwargs: Any) -> bool:
        name = function.overloadpacket.__name__
        if name == "_to_copy":
            # A compiler may hand on a narrow value without ever rounding it.
            dtype = kwargs.get("dtype") or args[0].dtype
            return bool(dtype.is_floating_point and dtype.itemsize > args[0].dtype.itemsize)
        return super()._rounds(function, args, kwargs) and not _ALSO_EXACT.fullmatch(name)
