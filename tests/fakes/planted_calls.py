"""Kernels for `x * y + x` in PyTorch, each wrong in one way of being called."""

import torch

KEPT = {}


def right(x, y):
    return x * y + x


def itself(x):
    """A binding that calls this has the module imported."""
    return x


def ignores_strides(x, y):
    if y.ndim > 1 and y.stride(-2) == 1 and y.stride(-1) > 1:
        y = y.as_strided(y.shape, torch.empty(y.shape).stride())
    return right(x, y)


def ignores_offset(x, y):
    return right(x.as_strided(x.shape, x.stride(), 0), y)


def short_blocks(x, y):
    return right(x, y) * (2 if x.ndim and x.shape[-1] > 128 else 1)


def overwrites(x, y):
    result = right(x, y)
    if not y.requires_grad and y.is_contiguous():
        y.zero_()
    return result


def reuses_its_result(x, y):
    result = right(x, y)
    if result.requires_grad or torch._C._are_functorch_transforms_active():
        return result
    return KEPT.setdefault((result.shape, result.dtype), result.clone()).copy_(result)


def takes_one_tensor_for_two(x, y):
    return right(x, y) + (x is y)


def differentiates_one_of_two(x, y):
    return right(x, y.detach() if x is y else y)


def takes_a_tensor_for_finite(x, y):
    result = right(x, y)
    return result.nan_to_num() if x is y else result


def narrows_numbers(x, y):
    return right(x, y if torch.is_tensor(y) else torch.tensor(y).item())


def detaches_a_single_number(x, y):
    return right(x, y.detach() if x.ndim > y.ndim == 0 and x.dtype == y.dtype else y)


def loses_late_gradients(x, y):
    result = right(x, y)
    return torch.where(torch.arange(result.numel()).reshape(result.shape) < 2**16, result, result.detach())


def keeps_the_first_dtype(x, y):
    return right(x, y).to(x.dtype)


def truncates_numbers(x, y):
    return right(x, y if torch.is_tensor(y) else int(y))


def differentiated(backward=None, jvp=None):
    class Kernel(torch.autograd.Function):
        generate_vmap_rule = True
        forward = staticmethod(lambda x: x.clone())
        setup_context = staticmethod(lambda ctx, inputs, output: None)

    Kernel.backward = staticmethod(lambda ctx, g: (backward or torch.clone)(g))
    Kernel.jvp = staticmethod(lambda ctx, t: (jvp or torch.clone)(t))
    return lambda x, y: Kernel.apply(right(x, y))


def _spoils(cotangent):
    gradient = cotangent.clone()
    if cotangent.is_contiguous() and not torch.is_grad_enabled():
        cotangent.zero_()
    return gradient


def _in_stored_order(cotangent):
    if cotangent.ndim > 1 and cotangent.stride(-2) == 1 and cotangent.stride(-1) > 1:
        return cotangent.mT.reshape(cotangent.shape)
    return cotangent


wrong_tangent = differentiated(jvp=lambda t: t * 1.001)
spoils_its_cotangent = differentiated(backward=_spoils)
ignores_cotangent_strides = differentiated(backward=_in_stored_order)
forgets_the_conjugate = differentiated(backward=lambda g: g.conj().resolve_conj())


def detaches_its_slope(x, y):
    return x * y.detach() + x.detach() * y - (x * y).detach() + x


def _with_out(x, y, out=None):
    if out is not None:
        out.as_strided(out.shape, torch.empty(out.shape).stride()).copy_(right(x, y))
    return right(x, y)


torch.ignores_out_strides = _with_out
torch.wrong_in_place = right
torch.Tensor.wrong_in_place_ = lambda x, y: x.mul_(y).add_(x)
