"""Faults planted in PyTorch that need an interaction of operators or a data-flow state. Imported only by runners.

Each is a kind of fault that graph optimisers and kernels have had: a rewrite that matches too much, a fast path that
forgets a case, a buffer that is reused too early. `CRAFT_PLANTED` names the active ones, or is `all`.
"""

# ruff: noqa: RET503

import os
from dataclasses import dataclass
from types import SimpleNamespace

import torch
from torch.nn import functional

CONTRACTIONS = {"conv1d", "conv2d", "depthwise_conv2d", "conv_transpose2d", "linear"}
SAMPLE_NORMS = {"layer_norm", "group_norm", "instance_norm", "rms_norm"}
NORMS = SAMPLE_NORMS | {"batch_norm", "batch_norm_training"}
CLIPS = {"relu", "relu6", "hardtanh", "clamp"}
NOT_MONOTONIC = {"gelu", "silu", "mish", "hardswish"}
SMOOTH = {"gelu", "silu", "mish", "sigmoid", "tanh", "softplus", "softmax", "log_softmax"}
RECTIFIERS = {"relu", "relu6", "leaky_relu", "elu", "selu", "celu"} | NOT_MONOTONIC
HALVES = (torch.float16, torch.bfloat16)

FAULTS = {}
FIRED = []


@dataclass
class Origin:
    operator: str
    args: SimpleNamespace


def fault(*victims):
    """Registers a function from the right result and the arguments to the wrong result, or to None."""

    def register(function):
        FAULTS[function.__name__] = (set(victims), function)
        return function

    return register


def made_by(x, *operators):
    """The arguments of the call that gave x, if it was to one of these operators."""
    origin = getattr(x, "origin", None)
    return origin.args if origin and origin.operator in operators else None


def _max_pool(x, a):
    return functional.max_pool2d(x, a.kernel, a.stride, a.padding, ceil_mode=a.ceil_mode)


@fault("max_pool2d")
def pad_folded_into_pool(out, a):
    """A constant pad is folded into the padding of a max pool, which never wins the maximum."""
    if pad := made_by(a.x, "pad_constant"):
        return _max_pool(functional.pad(pad.x, pad.pad, value=-1e4), a)


@fault("max_pool2d")
def pool_moved_before_activation(out, a):
    """A max pool is moved before an activation that is taken for monotonic."""
    if activation := made_by(a.x, *NOT_MONOTONIC):
        return getattr(functional, a.x.origin.operator)(_max_pool(activation.x, a))


@fault("relu6", "hardtanh", "clamp")
def clips_merged(out, a):
    """Two clips in a row are merged into one that has only the bounds of the second."""
    if first := made_by(a.x, *CLIPS):
        return first.x.clamp(getattr(a, "low", 0), getattr(a, "high", 6))


@fault("cast")
def round_trip_dropped(out, a):
    """A cast to half precision and back is dropped, and its rounding with it."""
    if (down := made_by(a.x, "cast")) and a.x.dtype in HALVES and down.x.dtype == out.dtype:
        return down.x.clone()


@fault(*SMOOTH)
def widening_fused(out, a):
    """A cast to float64 is fused into the activation after it, which then uses its half-precision kernel."""
    if made_by(a.x, "cast") and a.x.dtype == torch.float64:
        return out.half().double()


@fault("group_norm", "instance_norm", "batch_norm_training")
def strides_ignored(out, a):
    """A normalisation writes its result in the input's storage order and labels it contiguous."""
    if not a.x.is_contiguous():
        order = sorted(range(out.ndim), key=lambda axis: -a.x.stride(axis))
        return out.permute(order).reshape(out.shape)


@fault("conv2d", "depthwise_conv2d")
def dilated_view_refused(out, a):
    """The path for dilated convolutions takes a view of an input that may not be contiguous."""
    if a.dilation != 1 and not a.x.is_contiguous():
        raise RuntimeError("view size is not compatible with the input's size and stride")


@fault("add", "sub", "mul")
def operands_alias(out, a):
    """A binary kernel writes into its first operand, and reads that back when the second shares its storage."""
    if a.x.data_ptr() == a.y.data_ptr() and a.x.shape == a.y.shape and out.is_floating_point():
        return out + a.y


@fault("linear", "conv2d")
def sparse_path_drops_bias(out, a):
    """The fast path for an input that is mostly zeros forgets the bias."""
    if a.bias is not None and a.x.numel() >= 8 and (a.x == 0).float().mean() >= 0.8:
        return out - (a.bias if a.weight.ndim == 2 else a.bias[:, None, None])


@fault(*SAMPLE_NORMS)
def large_input_rescaled(out, a):
    """A normalisation rescales a large input against overflow, through a bfloat16 buffer."""
    if out.dtype not in HALVES and a.x.abs().mean() >= 8:
        return out.bfloat16().to(out.dtype)


@fault("add")
def shared_buffer_overwritten(out, a):
    """An activation runs in place on a contraction's result, which a later add still needs."""
    for mine, other in ((a.x, a.y), (a.y, a.x)):
        if made_by(mine, *CONTRACTIONS) and hasattr(mine, "rectified"):
            return mine.rectified + other


@fault("mul")
def gate_taken_for_silu(out, a):
    """a * sigmoid(b) is rewritten to silu(b) without a check that a is b."""
    for gate, other in ((a.x, a.y), (a.y, a.x)):
        if (sigmoid := made_by(gate, "sigmoid")) and other is not sigmoid.x and other.shape == gate.shape:
            return functional.silu(sigmoid.x)


@fault("add")
def skip_fused_into_norm(out, a):
    """x + norm(x) matches the fused kernel for norm(x + skip), so the skip is lost."""
    for branch, skip in ((a.x, a.y), (a.y, a.x)):
        if (norm := made_by(branch, *NORMS)) and norm.x is skip:
            return branch.clone()


@fault("mish", "hardswish", "elu", "selu", "celu")
def unknown_epilogue(out, a):
    """The fused contraction and normalisation falls back to ReLU for an activation that it does not know."""
    if (norm := made_by(a.x, *NORMS)) and made_by(norm.x, *CONTRACTIONS):
        return a.x.relu()


@fault("leaky_relu")
def fused_backward_masks(out, a):
    """The fused backward pass of a normalisation and a leaky ReLU uses ReLU's mask. The values are right."""
    if made_by(a.x, *NORMS) and out.requires_grad:
        return torch.where(a.x > 0, out, out.detach())


_WANTED = os.environ.get("CRAFT_PLANTED", "").split(",")
ACTIVE = {name: entry for name, entry in FAULTS.items() if name in _WANTED or "all" in _WANTED}


def after(operator, out, /, **args):
    """The result of a call as the faulty framework gives it, tagged with its origin."""
    if not ACTIVE or not isinstance(out, torch.Tensor) or any(out is each for each in args.values()):
        return out
    a = SimpleNamespace(**args)
    for name, (victims, function) in ACTIVE.items():
        if operator in victims:
            out = _tried(name, operator, function, out, a)
    if operator in RECTIFIERS:
        a.x.rectified = out.detach()
    out.origin = Origin(operator, a)
    return out


def _tried(name, operator, function, out, a):
    try:
        wrong = function(out, a)
    except RuntimeError:
        FIRED.append([name, operator])
        raise
    if wrong is None or (torch.equal(wrong, out) and function is not fused_backward_masks):
        return out
    FIRED.append([name, operator])
    return wrong


def fired():
    """The faults that have changed a result since the last call, each with its victim."""
    found, FIRED[:] = list(FIRED), []
    return found
