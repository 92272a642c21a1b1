"""A dispatch mode with eight planted faults, and one that only passes each call on."""

from __future__ import annotations

import torch
from torch.utils._python_dispatch import TorchDispatchMode

aten = torch.ops.aten
BLOCK = 64


def mm(a, b):
    """A tail block: past the first block of the inner axis, a last partial one is dropped."""
    inner = a.shape[1]
    if inner > BLOCK and inner == b.shape[0]:
        inner -= inner % BLOCK
        a, b = a[:, :inner], b[:inner]
    return aten.mm.default(a, b)


def cumsum(x, dim, **options):
    """Strides: a transposed input is read as if it were contiguous."""
    if x.ndim > 1 and x.mT.is_contiguous():
        x = x.mT.view(x.shape)
    return aten.cumsum.default(x, dim, **options)


def erfinv(x):
    """A dtype: float64 goes through the float32 kernel."""
    if x.dtype == torch.float64:
        return aten.erfinv.default(x.float()).double()
    return aten.erfinv.default(x)


def leaky_relu_backward(gradient, x, slope, is_result):
    """A backward kernel: it has the default slope built in."""
    return aten.leaky_relu_backward.default(gradient, x, 0.01, is_result)


def avg_pool2d(x, kernel, stride=(), padding=0, ceil_mode=False, count_include_pad=True, divisor=None):
    """An option: the padding is always counted."""
    return aten.avg_pool2d.default(x, kernel, stride, padding, ceil_mode, True, divisor)


def minimum(x, y):
    """A special value: NaN loses against a number."""
    return aten.fmin.default(x, y)


def softplus(x, beta=1, threshold=20):
    """A mutation: the input is scaled in place."""
    result = aten.softplus.default(x, beta, threshold)
    if x.is_contiguous():
        x.mul_(beta)
    return result


def remainder(x, y):
    """A sign: integers take the dividend's, as in C."""
    if not torch.result_type(x, y).is_floating_point:
        return aten.fmod(x, y)
    return aten.remainder(x, y)


KERNELS = {
    aten.mm.default: mm,
    aten.cumsum.default: cumsum,
    aten.erfinv.default: erfinv,
    aten.leaky_relu_backward.default: leaky_relu_backward,
    aten.avg_pool2d.default: avg_pool2d,
    aten.minimum.default: minimum,
    aten.softplus.default: softplus,
    aten.remainder.Tensor: remainder,
}


class Backend(TorchDispatchMode):
    def __init__(self, kernels):
        super().__init__()
        self.kernels = kernels

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        return self.kernels.get(func, func)(*args, **kwargs or {})


def install():
    Backend(KERNELS).__enter__()


def install_without_faults():
    Backend({}).__enter__()
