"""Faults planted in Inductor. A copy of this file is imported by the probed PyTorch, and hooks into its compiler.

Each is a condition on what Inductor really compiles, of a kind that its public bug reports have. Meeting the condition
is noted. Only a fault that was made active also changes the result: it negates what the step computes.
They were written after the policy `novel` was committed, by its author, and neither has been changed since.
"""

import json
import linecache
import os

import torch

HALVES = (torch.float16, torch.bfloat16)
VIEWS = ("view", "reshape", "_unsafe_view", "convert_element_type")
PRODUCTS = ("mm", "addmm", "bmm", "baddbmm")
POOLS = ("avg_pool2d", "_low_memory_max_pool_with_offsets", "max_pool2d_with_indices", "_adaptive_avg_pool2d")
REDUCTIONS = ("sum", "mean", "amax", "amin", "var", "var_mean", "prod", "argmax", "argmin", "max", "min")
GATES = ("relu", "sigmoid", "tanh", "clamp_min", "erf", "exp")


def _short(target):
    return getattr(getattr(target, "overloadpacket", target), "__name__", "")


class Call:
    """A node of the graph that is being lowered."""

    def __init__(self, node, is_backward):
        self.node, self.is_backward = node, is_backward
        self.name, self.origin = _short(node.target), _short(node.meta.get("original_aten"))
        self.result = _first(node.meta.get("val"))
        self.dtype = getattr(self.result, "dtype", None)

    @property
    def x(self):
        return self.node.all_input_nodes[0].meta["val"]

    def arg(self, position, name="", default=None):
        if position < len(self.node.args):
            return self.node.args[position]
        return self.node.kwargs.get(name, default)

    def follows(self, *names):
        """Whether one of these gives an operand, perhaps through reshapes and casts."""
        for node in self.node.all_input_nodes:
            while _short(node.target) in VIEWS and _short(node.target) not in names:
                node = node.all_input_nodes[0]
            if _short(node.target) in names:
                return True
        return False


def _first(value):
    if isinstance(value, list | tuple) and value:
        return value[0]
    return value


def _is_last(axis, tensor):
    return axis % tensor.ndim == tensor.ndim - 1


#: By name: the operators that it is in, and its condition on a `Call`.
LOWERINGS = {
    "cat_of_three_rows": (["cat"], lambda c: len(c.arg(0)) > 2 and _is_last(c.arg(1, "dim", 0), c.result)),
    "cat_of_strided_halves": (["cat"], lambda c: c.dtype in HALVES and not c.x.is_contiguous()),
    "padded_ceil_pool": (["avg_pool2d"], lambda c: c.arg(4) and any(c.arg(3))),
    "pool_gradient_without_padding": (["avg_pool2d_backward"], lambda c: not c.arg(6)),
    "strided_max_pool_in_half": (POOLS[1:3], lambda c: c.dtype in HALVES and max(c.arg(2)) > 1),
    "negative_pad": (["constant_pad_nd"], lambda c: min(c.arg(1)) < 0),
    "stepped_slice_scatter": (["slice_scatter"], lambda c: c.arg(5, "step", 1) > 1),
    "scatter_without_self": (["scatter_reduce"], lambda c: not c.node.kwargs.get("include_self", True)),
    "accumulating_put_in_double": (["index_put", "index_put_"], lambda c: c.arg(3) and c.dtype == torch.float64),
    "outer_cumsum_in_half": (["cumsum"], lambda c: c.dtype in HALVES and not _is_last(c.arg(1), c.x)),
    "grouped_strided_convolution": (["convolution"], lambda c: c.arg(8) > 1 and max(c.arg(3)) > 1),
    "transposed_convolution_gradient": (["convolution_backward"], lambda c: c.arg(7)),
    "narrow_integer_division": (["div"], lambda c: c.dtype in (torch.int8, torch.int16, torch.uint8)),
    "flip_of_two_axes": (["rev"], lambda c: len(c.arg(1)) > 1),
    "product_in_bfloat16": (["bmm", "baddbmm"], lambda c: c.dtype == torch.bfloat16),
    "strided_gather": (["gather"], lambda c: not c.x.is_contiguous()),
}
DECOMPOSITIONS = {
    "gelu_by_tanh": (["tanh"], lambda c: c.origin == "gelu"),
    "softmax_to_half": (["convert_element_type"], lambda c: c.origin == "_softmax" and c.dtype in HALVES),
    "layer_norm_of_two_axes": (["var_mean"], lambda c: c.origin == "native_layer_norm" and len(c.arg(1)) > 1),
    "group_norm_gradient": (["sum"], lambda c: c.origin == "native_group_norm_backward"),
    "elu_gradient_in_double": (["exp"], lambda c: c.origin == "elu_backward" and c.dtype == torch.float64),
    "resize_of_strided": (["_unsafe_index"], lambda c: "pad" not in c.origin and not c.x.is_contiguous()),
    "reflection_in_half": (["_unsafe_index"], lambda c: c.origin == "reflection_pad2d" and c.dtype in HALVES),
    "log_softmax_gradient": (["sum"], lambda c: c.origin == "_log_softmax_backward_data"),
    "roll_of_channels": (["index"], lambda c: c.origin == "roll" and len(c.arg(1)) == 2),
    "logsumexp_in_double": (["log"], lambda c: c.origin == "logsumexp" and c.dtype == torch.float64),
    "batch_norm_of_one": (["var_mean"], lambda c: "batch_norm" in c.origin and c.x.shape[0] == 1),
    "hardswish_gradient": (["where"], lambda c: c.origin == "hardswish_backward"),
}
PATTERNS = {
    "convolution_epilogue": (GATES, lambda c: c.follows("convolution")),
    "product_epilogue": (GATES, lambda c: c.follows(*PRODUCTS)),
    "reduction_of_transpose": (REDUCTIONS, lambda c: not c.is_backward and c.follows("permute")),
    "pad_into_window": ((*POOLS, "convolution"), lambda c: c.follows("constant_pad_nd")),
    "slice_of_cat": (["slice"], lambda c: c.follows("cat")),
    "extreme_of_monotonic": (REDUCTIONS[2:4] + REDUCTIONS[7:], lambda c: c.follows("neg", "abs", *GATES)),
    "two_clips": (["clamp_min"], lambda c: c.follows("clamp_max", "relu")),
    "two_products": (PRODUCTS, lambda c: not c.is_backward and c.follows(*PRODUCTS)),
    "pool_of_pool": (POOLS, lambda c: c.follows("avg_pool2d", "_adaptive_avg_pool2d", "convolution")),
    "scan_of_comparison": (["cumsum", "cumprod", "sort"], lambda c: not c.is_backward and c.follows("where")),
}


def _has_tail(kernel):
    return bool(getattr(kernel, "tail_size", None))


def _is_tiled(kernel):
    return hasattr(kernel, "outer_idx")


def _reduced(kernel):
    size = 1
    for length in kernel.ranges[kernel.reduction_depth :]:
        size *= length
    return size


#: Conditions on the C++ kernel that is being written, and the dtype of the first operand.
STEPS = {
    "tail_of_double_erf": (["erf", "erfc"], lambda k, dtype: _has_tail(k) and dtype == torch.float64),
    "tail_of_power": (["pow"], lambda k, dtype: _has_tail(k)),
    "tile_with_logarithm": (["log", "log1p", "log2", "log10"], lambda k, dtype: _is_tiled(k)),
    "tile_of_doubles": (["maximum", "minimum"], lambda k, dtype: _is_tiled(k) and dtype == torch.float64),
    "remainder_of_integers": (["remainder", "mod", "fmod"], lambda k, dtype: dtype in (torch.int16, torch.int32)),
    "sine_inside_reduction": (["sin", "cos"], lambda k, dtype: _reduced(k) > 1),
}
LOOPS = {
    "tail_of_product": (["prod"], lambda k, dtype: _has_tail(k)),
    "tail_of_double_argmax": (["argmax", "argmin"], lambda k, dtype: _has_tail(k) and dtype == torch.float64),
    "tiled_variance": (["welford_reduce"], lambda k, dtype: _is_tiled(k)),
    "long_sum": (["sum"], lambda k, dtype: _reduced(k) > 4096),
    "integer_extreme": (["max", "min"], lambda k, dtype: not dtype.is_floating_point and dtype != torch.bool),
    "long_maximum": (["max", "min"], lambda k, dtype: _reduced(k) > 256),
}
NAMES = [*LOWERINGS, *DECOMPOSITIONS, *PATTERNS, *STEPS, *LOOPS]
_active = set()
_noted = set()


def activate(name):
    _active.add(name)


def _by_operator(faults):
    table = {}
    for name, (operators, condition) in faults.items():
        for operator in operators:
            table.setdefault(operator, []).append((name, condition))
    return table


def _strikes(faults, *args):
    """Notes those that are triggered, with the source of the program. Returns whether one is active."""
    is_struck = False
    for name, condition in faults:
        try:
            if not condition(*args):
                continue
        except (AttributeError, LookupError, TypeError):
            continue
        is_struck |= name in _active
        context = torch._guards.TracingContext.try_get()
        paths = [code.co_filename for code in getattr(context, "traced_code", ())]
        path = next((each for each in paths if "craft_program_" in each), "")
        if not path or (name, path) not in _noted:
            _noted.add((name, path))
            with open(os.environ["CRAFT_TRIGGERS"], "a") as file:
                print(json.dumps([name, "".join(linecache.getlines(path))]), file=file)
    return is_struck


def plant_in_lowering(module):
    original, table = module.GraphLowering.call_function, _by_operator(LOWERINGS | DECOMPOSITIONS | PATTERNS)

    def negated(value):
        if isinstance(value, list | tuple):
            return type(value)([negated(value[0]), *value[1:]])
        if value is None:
            return None
        return module.lowerings[torch.ops.aten.neg.default](value)

    def call_function(graph, target, args, kwargs):
        result = original(graph, target, args, kwargs)
        faults = table.get(_short(target))
        if faults and _strikes(faults, Call(graph.current_node, graph.is_backward)):
            return negated(result)
        return result

    module.GraphLowering.call_function = call_function


def plant_in_kernels(module):
    step, reduction = module.CSEProxy._default, module.CSEProxy.reduction
    steps, loops = _by_operator(STEPS), _by_operator(LOOPS)

    def planted_step(proxy, name, args, kwargs):
        result = step(proxy, name, args, kwargs)
        if name in steps and _strikes(steps[name], proxy.kernel, getattr(args[0], "dtype", None)):
            return step(proxy, "neg", (result,), {})
        return result

    def planted_reduction(proxy, dtype, src_dtype, kind, value):
        if kind in loops and _strikes(loops[kind], proxy.kernel, src_dtype):
            value = step(proxy, "neg", (value,), {})
        return reduction(proxy, dtype, src_dtype, kind, value)

    for name in steps:
        setattr(module.CSEProxy, name, lambda proxy, *args, _name=name: planted_step(proxy, _name, args, {}))
    module.CSEProxy.reduction = planted_reduction
