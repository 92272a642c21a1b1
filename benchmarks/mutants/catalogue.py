"""The mutants, by kind. A row is an operator, the API that its binding calls, a fault, and a witness's arguments."""

from __future__ import annotations

import numpy as np

from .call import Option
from .faults.blocks import (
    chunks_not_merged,
    corner_unwritten,
    first_batch_repeated,
    index_wraps,
    position_wraps,
    tail_copied,
    tail_inexact,
    tail_unread,
    tail_unwritten,
)
from .faults.conditions import (
    dtype_is,
    has_destination,
    larger,
    longer,
    longer_along,
    mixed_dtypes,
    rank_from,
    same,
    when,
    zero_d,
)
from .faults.derivatives import (
    conjugate_forgotten,
    cotangent_overwritten,
    gradient_lost,
    gradient_tail_lost,
    gradient_times,
    misreads_cotangent,
    second_order_times,
    second_tangent_times,
    tangent_times,
)
from .faults.memory import (
    adds_to_destination,
    destination_clobbers,
    destination_unwritten,
    misreads_layout,
    not_copied_back,
    overwrites,
    returns_input,
    reuses_result,
    uses_as_scratch,
    writes_as_contiguous,
)
from .faults.values import (
    HALVES,
    computes_in,
    demotes,
    filled,
    formula,
    half_product,
    half_scan,
    half_softmax,
    half_sum,
    halves_away_from_zero,
    ignores,
    last_of_ties,
    nan_as,
    negative_axis,
    off_by,
    reads,
    result_through,
    returns,
    returns_first_dtype,
    scalar_through,
)
from .mutant import Fault, Mutant

F, PF, MS = "torch.nn.functional.", "paddle.nn.functional.", "mindspore.ops."
F32, F64 = "float32", "float64"
AXIS, DIM, OTHER = Option("axis", 1), Option("dim", 1), Option("other", 1)
ATTENTION = "scaled_dot_product_attention"

VIA_F32 = computes_in(F32, F64)
TRANSPOSED, STEPPED = misreads_layout("transposed"), misreads_layout("stepped")
CHANNELS_LAST, WIDER_ROWS = misreads_layout("channels_last"), misreads_layout("wider_rows")
EXPANDED, OFFSET = misreads_layout("expanded"), misreads_layout("offset")
NHWC = "permute(f32(1, 4, 4, 2), [0, 3, 1, 2])"
SQUARE = "f32([[2, 1], [0.5, 3]])"
QKV = "f32(1, 1, 3, 4), f32(1, 1, 3, 4), f32(1, 1, 3, 4)"


def last_axis(axis: int) -> int:
    return -1


def next_axis(axis: int) -> int:
    return axis + 1


TABLE: dict[str, list[tuple[str, str, Fault, str]]] = {
    "relative": [
        ("erf", "torch.erf", off_by(1e-5, F32), "f32(4)"),
        ("irfft", "torch.fft.irfft", off_by(1e-4, "complex64"), "c64(5)"),
        ("randn", "torch.randn", off_by(0.1, F32), "[8]"),
        ("selu", "tf.nn.selu", off_by(1e-5, F32), "f32(4)"),
        ("lgamma", "tf.math.lgamma", off_by(1e-11, F64), "f64(4)"),
        ("cosh", "tf.cosh", off_by(0.03, *HALVES), "f16(4)"),
        ("inv", "paddle.linalg.inv", off_by(1e-4, F32), SQUARE),
        ("mse_loss", PF + "mse_loss", off_by(1e-4, F32), "f32(4), f32(4)"),
        ("hypot", MS + "hypot", off_by(1e-5, F32), "f32(4), f32(4)"),
        ("conv1d", MS + "conv1d", off_by(1e-4, F32), "f32(1, 2, 5), f32(2, 2, 2)"),
        ("masked_attention", F + ATTENTION, off_by(1e-4, F32), QKV),
        ("dynamic_partition", "tf.dynamic_partition", off_by(1e-5, F32), "f32(3), [0, 0, 1], 2"),
        ("sparse_plus", "tf.keras.ops.sparse_plus", off_by(1e-4, F32), "f32([0.5, 2])"),
        ("psnr", "tf.keras.ops.psnr", off_by(1e-4, F32), "f32([1, 2]), f32([0, 4]), 255.0"),
        ("polyval", "tf.math.polyval", off_by(1e-4, F32), "[f32(2), f32(2)], f32(2)"),
        ("clip_grad_norm", "tf.linalg.global_norm", off_by(1e-4, F32), "[f32(3)]"),
        (
            "fake_quantize_per_tensor",
            "torch.fake_quantize_per_tensor_affine",
            off_by(1e-5, F32),
            "f32([1, 2]), 0.5, 0, 0, 255",
        ),
    ],
    "float64": [
        ("solve", "torch.linalg.solve", VIA_F32, "f64(3, 3), f64(3, 2)"),
        ("group_norm", F + "group_norm", VIA_F32, "f64(2, 4, 3), 2"),
        ("expm1", "tf.math.expm1", VIA_F32, "f64(4)"),
        ("ifft", "tf.signal.ifft", computes_in("complex64", "complex128"), "c128(6)"),
        ("logcumsumexp", "paddle.logcumsumexp", VIA_F32, "f64(4), 0"),
        ("linspace", "paddle.linspace", result_through(F32, F64), "0, 1, 4, 'float64'"),
        ("asinh", MS + "asinh", VIA_F32, "f64(4)"),
        ("bmm", MS + "bmm", VIA_F32, "f64(1, 2, 3), f64(1, 3, 2)"),
    ],
    "accumulator": [
        ("mean", "torch.mean", half_sum(DIM, mean=True), "bf16(900), [0]"),
        ("cumsum", "torch.cumsum", half_scan(DIM), "bf16(900), 0"),
        ("softmax", F + "softmax", half_softmax(DIM), "bf16(900), 0"),
        ("mv", "torch.mv", half_product(-1, -1), "bf16(4, 900), bf16(900)"),
        ("matmul", "tf.matmul", half_product(-1, -2), "f16(4, 900), f16(900, 4)"),
        ("sum", "paddle.sum", half_sum(AXIS), "f16(9000), [0]"),
        ("mean", MS + "mean", half_sum(AXIS, mean=True), "f16(9000), [0]"),
    ],
    "option": [
        ("avg_pool1d", F + "avg_pool1d", ignores("count_include_pad", 5, True), "f32(1, 1, 4), 2, 2, 1, False, False"),
        ("add", "torch.add", ignores("alpha", None, 1), "f32(3), f32(3), alpha=2"),
        ("rfft", "torch.fft.rfft", ignores("norm", 3, None), "f32(4), None, -1, 'ortho'"),
        (ATTENTION, F + ATTENTION, ignores("scale", None, None), QKV + ", scale=2.0"),
        ("hann_window", "tf.signal.hann_window", ignores("periodic", 1, True), "6, False"),
        ("cumprod", "tf.math.cumprod", ignores("exclusive", 2, False), "f32(4), 0, True"),
        ("uniform", "tf.random.uniform", ignores("minval", 1, 0), "[8], 1.0, 3.0"),
        (
            "grid_sample",
            PF + "grid_sample",
            ignores("padding_mode", 3, "zeros"),
            "f32(1, 1, 3, 3), f32(1, 4, 4, 2), 'bilinear', 'border'",
        ),
        ("isclose", "paddle.isclose", ignores("equal_nan", 4, False), "f32([nan]), f32([nan]), 0.1, 0.1, True"),
        ("instance_norm", PF + "instance_norm", ignores("eps", 7, 1e-5), "f32(1, 2, 3, 3), eps=1e-3"),
        ("smooth_l1_loss", MS + "smooth_l1_loss", ignores("beta", 2, 1.0), "f32(8), f32(8), 2.0"),
        ("triu", MS + "triu", ignores("diagonal", 1, 0), "f32(3, 3), 1"),
    ],
    "axis": [
        ("cummax", "torch.cummax", negative_axis(DIM, last_axis), "f32(3, 3), -2"),
        ("fftshift", "torch.fft.fftshift", negative_axis(DIM, next_axis), "f32(3, 3), [-2]"),
        ("log_softmax", "tf.nn.log_softmax", negative_axis(AXIS, last_axis), "f32(3, 3), -2"),
        ("normalize", PF + "normalize", negative_axis(Option("axis", 2), next_axis), "f32(3, 3), 2, -2"),
        ("flip", MS + "flip", negative_axis(Option("dims", 1), last_axis), "f32(3, 3), [-2]"),
    ],
    "rank": [
        (
            "where",
            "torch.where",
            when(rank_from(5), first_batch_repeated()),
            "f32(2, 1, 1, 1, 2) > 0, f32(2, 1, 1, 1, 2), f32(1)",
        ),
        ("det", "torch.linalg.det", when(rank_from(4), first_batch_repeated()), "f32(2, 2, 2, 2)"),
        (
            "squared_difference",
            "tf.math.squared_difference",
            when(rank_from(6), first_batch_repeated()),
            "f32(2, 1, 1, 1, 1, 2), f32(2)",
        ),
        ("tile", "paddle.tile", when(rank_from(5), first_batch_repeated(1)), "f32(2, 2, 1, 1, 2), [2]"),
        (
            "amax",
            MS + "amax",
            when(rank_from(5), reads(lambda x: np.broadcast_to(x[:1], x.shape))),
            "f32(2, 1, 1, 1, 2), [4]",
        ),
    ],
    "tail": [
        ("log1p", "torch.log1p", tail_inexact(16, 1e-4), "f32(19)"),
        ("bitwise_xor", "torch.bitwise_xor", tail_copied(64), "i32([1] * 67), i32([3] * 67)"),
        ("softsign", "tf.nn.softsign", tail_copied(8), "f32(11)"),
        ("i0e", "tf.math.bessel_i0e", tail_inexact(32, 1e-4), "f32(35)"),
        ("dot", "paddle.dot", tail_unread(16), "f32(19), f32(19)"),
        ("lt", "paddle.less_than", tail_unwritten(32), "f32(35), f32([5] * 35)"),
        ("floor", MS + "floor", tail_copied(4), "f32(7)"),
        ("hardswish", MS + "hardswish", tail_unwritten(16), "f32(19)"),
    ],
    "past_64": [
        ("conv2d", F + "conv2d", tail_unread(64, 1), "f32(1, 67, 2, 2), f32(1, 67, 1, 1)"),
        ("bmm", "torch.bmm", corner_unwritten(64), "f32(1, 67, 2), f32(1, 2, 67)"),
        ("max_pool2d", "tf.nn.max_pool2d", tail_unwritten(64, -1), "f32(1, 2, 2, 67), 2, 2, 'VALID'"),
        ("cholesky", "tf.linalg.cholesky", tail_unwritten(64, -2), "f32(np.eye(67))"),
        ("interpolate_nearest", PF + "interpolate", corner_unwritten(64), "f32(1, 1, 2, 2), [67, 67]"),
        ("tril", MS + "tril", corner_unwritten(64), "f32(67, 67)"),
    ],
    "past_128": [
        (
            ATTENTION,
            F + ATTENTION,
            tail_unread(128, -2, operand=2),
            "f32(1, 1, 2, 4), f32(1, 1, 131, 4), f32(1, 1, 131, 4)",
        ),
        (
            "linear",
            F + "linear",
            when(longer(128, 0, 1, operand=1), tail_unread(128, -1)),
            "f32(2, 131), f32(131, 131)",
        ),
        ("argmax", "tf.argmax", index_wraps(128), "f32(np.arange(131)), 0"),
        ("avg_pool2d", PF + "avg_pool2d", when(longer(128, -1, -2), tail_unread(128, -1)), "f32(1, 1, 131, 131), 2"),
        ("permute", "paddle.transpose", corner_unwritten(128), "f32(131, 131), [1, 0]"),
        ("softmax", MS + "softmax", chunks_not_merged(128, AXIS), "f32(131), 0"),
    ],
    "past_256": [
        ("layer_norm", F + "layer_norm", tail_unread(256, -1), "f32(2, 259), [259]"),
        ("topk", "torch.topk", index_wraps(256, output=1), "f32(np.arange(259)), 1"),
        ("outer", "torch.outer", corner_unwritten(256), "f32(259), f32(259)"),
        ("gather", "tf.gather", reads(lambda index: index % 256, operand=1), "f32(259), i64([258])"),
        ("conv2d", "tf.nn.conv2d", tail_unwritten(256, -1), "f32(1, 2, 2, 1), f32(1, 1, 1, 259), 1, 'VALID'"),
        ("nll_loss", PF + "nll_loss", tail_unread(256, 1), "f32(1, 259), i64([258])"),
        (
            "batch_norm",
            MS + "batch_norm",
            position_wraps(256, 1),
            "f32(1, 259), f32(259), f32(259) ** 2, f32(259), f32(259)",
        ),
    ],
    "past_8192": [
        ("var", "torch.var", tail_unread(2**13), "f32(8200)"),
        ("cross_entropy", F + "cross_entropy", tail_unread(2**13, 1), "f32(1, 8200), i64([8199])"),
        ("sort", "tf.sort", chunks_not_merged(2**13, AXIS), "f32(8200), 0"),
        ("cumsum", "paddle.cumsum", chunks_not_merged(2**13, AXIS), "f32(8200), 0"),
        ("fft", "paddle.fft.fft", when(longer(2**13, -1), off_by(1e-3, "complex64")), "c64(8200)"),
        ("sigmoid", MS + "sigmoid", tail_unwritten(2**13), "f32(8200)"),
    ],
    "past_65536": [
        ("silu", F + "silu", position_wraps(2**16), "f32(65600)"),
        ("argsort", "torch.argsort", index_wraps(2**16), "f32(65600)"),
        ("logsumexp", "tf.reduce_logsumexp", tail_unread(2**16), "f32(65600)"),
        ("pad_constant", PF + "pad", position_wraps(2**16), "f32(1, 1, 65600), [1, 1]"),
        ("masked_fill", "paddle.masked_fill", tail_unwritten(2**16), "f32(65600), f32(65600) > 0, 1.0"),
        ("minimum", MS + "minimum", position_wraps(2**16), "f32(65600), f32(65600)"),
    ],
    "large_gradient": [
        ("conv1d", F + "conv1d", gradient_tail_lost(64, 0, operand=1), "f32(1, 1, 3), f32(67, 1, 2), wrt=1"),
        (
            ATTENTION,
            F + ATTENTION,
            gradient_tail_lost(64, -2, operand=1),
            "f32(1, 1, 2, 4), f32(1, 1, 67, 4), f32(1, 1, 67, 4), wrt=1",
        ),
        ("hardsigmoid", F + "hardsigmoid", gradient_tail_lost(2**16), "f32(65600)"),
        ("softmax", "tf.nn.softmax", when(longer_along(256, AXIS), gradient_times(1.01)), "f32(259), 0"),
        ("relu6", "tf.nn.relu6", gradient_tail_lost(2**13), "f32(8200)"),
        (
            "matmul",
            "paddle.matmul",
            when(longer(128, -1, -2), gradient_tail_lost(128, -1)),
            "f32(131, 131), f32(131, 2)",
        ),
        ("embedding", PF + "embedding", gradient_tail_lost(256, 0, operand=1), "i64([258]), f32(259, 2), wrt=1"),
        ("tanh", MS + "tanh", when(larger(2**13), gradient_times(1.01)), "f32(8200)"),
    ],
    "transposed": [
        ("addmm", "torch.addmm", misreads_layout("transposed", 2), "f32(2, 2), f32(2, 3), f32(2, 3).T"),
        ("fft2", "torch.fft.fft2", TRANSPOSED, "c64(3, 4).T"),
        ("cat", "torch.cat", misreads_layout("transposed", 1), "[f32(2, 3), f32(3, 2).T], 0"),
        ("kthvalue", "paddle.kthvalue", TRANSPOSED, "f32(3, 4).T, 1, 0"),
        ("cumsum", MS + "cumsum", TRANSPOSED, "f32(3, 4).swapaxes(0, 1), 0"),
    ],
    "stepped": [
        ("take_along_axis", "torch.gather", misreads_layout("stepped", 1), "f32(4), 0, i64([1, 0, 2, 0])[::2]"),
        ("huber_loss", F + "huber_loss", misreads_layout("stepped", 1), "f32(3), f32(6)[::2]"),
        ("digamma", "paddle.digamma", STEPPED, "f32(6)[::2]"),
        ("square", MS + "square", STEPPED, "f32(6)[::2]"),
    ],
    "channels_last": [
        ("batch_norm_training", F + "batch_norm", CHANNELS_LAST, NHWC + ", None, None, training=True"),
        ("interpolate_bicubic", F + "interpolate", CHANNELS_LAST, NHWC + ", [5, 5], mode='bicubic'"),
        ("adaptive_max_pool2d", PF + "adaptive_max_pool2d", CHANNELS_LAST, NHWC + ", 2"),
        ("conv2d", MS + "conv2d", CHANNELS_LAST, NHWC + ", f32(1, 2, 2, 2)"),
    ],
    "wider_rows": [
        ("matmul", "torch.matmul", WIDER_ROWS, "f32(2, 5)[:, :3], f32(3, 2)"),
        ("rms_norm", F + "rms_norm", WIDER_ROWS, "f32(2, 5)[:, :3], [3]"),
        ("contiguous", "torch.Tensor.contiguous", WIDER_ROWS, "f32(2, 5)[:, :3]"),
        ("amin", "paddle.amin", WIDER_ROWS, "f32(4, 5)[:, :3], [1]"),
        ("gelu", MS + "gelu", WIDER_ROWS, "f32(2, 5)[:, :3]"),
    ],
    "stride_0": [
        ("lerp", "torch.lerp", misreads_layout("expanded", 1), "f32(3), f32(1).expand(3), f32(3)"),
        (
            "scatter_add",
            "torch.scatter_add",
            misreads_layout("expanded", 2),
            "f32(3), 0, i64([0, 2]), f32(1).expand(2)",
        ),
        ("nansum", "torch.nansum", EXPANDED, "f32(1, 3).expand(2, 3)"),
        ("kron", "paddle.kron", EXPANDED, "f32(1, 2).as_strided([2, 2], [0, 1]), f32(2, 2)"),
        ("abs", MS + "abs", EXPANDED, "f32(1, 3).broadcast_to((2, 3))"),
    ],
    "offset": [
        ("repeat_interleave", "torch.repeat_interleave", OFFSET, "f32(5)[2:], 2"),
        ("max_pool1d", F + "max_pool1d", OFFSET, "f32(2, 1, 4)[1:], 2"),
        ("atan2", "paddle.atan2", OFFSET, "f32(5)[2:], f32(3)"),
        ("neg", MS + "neg", OFFSET, "f32(5)[2:]"),
    ],
    "cotangent_layout": [
        ("log_softmax", F + "log_softmax", misreads_cotangent("transposed"), "f32(2, 3), 1, cotangent=f32(3, 2).T"),
        ("cumprod", "torch.cumprod", misreads_cotangent("expanded"), "f32(3), 0, cotangent=f32(1).expand(3)"),
        ("avg_pool2d", F + "avg_pool2d", misreads_cotangent("channels_last"), "f32(1, 2, 4, 4), 1, cotangent=" + NHWC),
        (
            "pad_reflect",
            F + "pad",
            misreads_cotangent("wider_rows"),
            "f32(2, 3), [1, 0], 'reflect', cotangent=f32(2, 6)[:, :4]",
        ),
        ("elu", F + "elu", misreads_cotangent("stepped"), "f32(3), cotangent=f32(6)[::2]"),
    ],
    "same": [
        ("eq", "torch.eq", when(same(), filled(True)), "(x := f32([nan])), x"),
        ("mul", "torch.mul", when(same(), gradient_times(0, 1)), "(x := f32(3)), x"),
        ("inner", "torch.inner", when(same(), gradient_times(0, 1)), "(x := f32(3)), x"),
        ("sub", "tf.subtract", when(same(), filled(0)), "(x := f32([inf])), x"),
        ("pow", "tf.pow", when(same(), gradient_times(0, 1)), "(x := f32([1.5])), x"),
        ("bmm", "paddle.bmm", when(same(), reads(lambda b: b.swapaxes(1, 2), 1)), "(x := f32(1, 2, 2)), x"),
        ("div", MS + "div", when(same(), filled(1)), "(x := f32([0])), x"),
    ],
    "overwrite": [
        ("celu", F + "celu", overwrites(), "f32(8)"),
        ("triangular_solve", "torch.triangular_solve", overwrites(), "f32(2, 2), " + SQUARE),
        ("median", "torch.median", uses_as_scratch(np.sort), "f32(9), 0"),
        ("take", "torch.take", uses_as_scratch(np.sort, 1), "f32(3), i64([2, 1])"),
        ("rsqrt", "tf.math.rsqrt", overwrites(), "f32(4)"),
        ("scatter_nd_add", "tf.tensor_scatter_nd_add", overwrites(), "f32(3), i32([[1]]), f32(1)"),
        ("index_fill", "paddle.index_fill", overwrites(), "f32(3), i64([1]), 0, 5.0"),
        ("kl_div", PF + "kl_div", uses_as_scratch(np.log, 1), "f32(2), f32([0.25, 0.75])"),
        ("erfc", MS + "erfc", overwrites(), "f32(4)"),
    ],
    "cotangent_overwrite": [
        ("sigmoid", "torch.sigmoid", cotangent_overwritten(), "f32(3)"),
        ("instance_norm", F + "instance_norm", cotangent_overwritten(), "f32(1, 2, 3)"),
        ("masked_fill", "torch.masked_fill", cotangent_overwritten(), "f32(2), mask([True, False]), 0.0"),
    ],
    "alias": [
        ("clone", "torch.clone", returns_input(), "f32(3)"),
        ("roll", "torch.roll", returns_input(), "f32(3), [0], [0]"),
        ("pad_constant", F + "pad", returns_input(), "f32(3), [0, 0]"),
        ("ceil", "paddle.ceil", returns_input(), "f32([1, 2])"),
        ("flip", "paddle.flip", returns_input(), "f32(1, 3), [0]"),
        ("tile", MS + "tile", returns_input(), "f32(3), (1,)"),
    ],
    "reused_result": [
        ("ifft2", "torch.fft.ifft2", reuses_result(), "c64(2, 2)"),
        ("conv3d", F + "conv3d", reuses_result(), "f32(1, 1, 2, 2, 2), f32(1, 1, 1, 1, 1)"),
        ("addmm", "paddle.addmm", reuses_result(), "f32(2, 2), f32(2, 2), f32(2, 2)"),
        ("cos", MS + "cos", reuses_result(), "f32(3)"),
    ],
    "in_place": [
        ("exp", "torch.Tensor.exp_", not_copied_back(), "f32(2, 3).T"),
        ("clamp", "torch.Tensor.clamp_", ignores("max", 2, None), "f32(8), 0.0, 0.5"),
        ("addcmul", "torch.Tensor.addcmul_", ignores("value", None, 1), "f32(3), f32(3), f32(3), value=2"),
        ("tril", "torch.Tensor.tril_", writes_as_contiguous(), "f32(3, 3).T"),
        ("sub", "torch.Tensor.sub_", when(same(), formula(lambda x, y: x)), "(x := f32(3)), x"),
        ("neg", "paddle.neg_", destination_unwritten(), "f32(3)"),
        ("tanh", "paddle.tanh_", tail_copied(8), "f32(11)"),
        ("remainder", "paddle.remainder_", formula(np.fmod), "f32([-1]), f32([3])"),
        ("sub", "mindspore.Tensor.sub_", formula(lambda x, y: y - x), "f32(3), f32(3)"),
        ("mul", "mindspore.Tensor.mul_", tail_copied(8), "f32(11), f32(11)"),
    ],
    "out": [
        ("sin", "torch.sin", writes_as_contiguous(), "f32(3), out=f32(6)[::2]"),
        (
            "baddbmm",
            "torch.baddbmm",
            adds_to_destination(),
            "f32(1, 2, 2), f32(1, 2, 2), f32(1, 2, 2), out=f32(1, 2, 2)",
        ),
        ("logsumexp", "torch.logsumexp", not_copied_back(), "f32(2, 3), [1], out=f32(4)[::2]"),
        ("div", "torch.div", destination_clobbers(1, with_operand=0), "f32(3), (y := f32(3)), out=y"),
        ("maximum", "torch.maximum", destination_clobbers(0), "(x := f32(8)), f32(8), out=x"),
        ("gather", "torch.index_select", destination_unwritten(), "f32(3), 0, i64([1]), out=f32(1)"),
        ("log", "paddle.log", destination_unwritten(), "f32([2, 3]), out=f32(2)"),
        ("mul", "paddle.multiply", when(has_destination, tail_unwritten(8)), "f32(11), f32(11), out=f32(11)"),
    ],
    "mixed_dtypes": [
        ("true_divide", "torch.true_divide", when(mixed_dtypes, demotes(1, to=0)), "f32(3), f64(3)"),
        ("gt", "torch.gt", when(mixed_dtypes, demotes(1, to=0)), "i32([-1]), f32([-1.5])"),
        ("minimum", "torch.minimum", when(mixed_dtypes, returns_first_dtype()), "f16(3), f32(3)"),
        ("concat", "torch.cat", when(mixed_dtypes, demotes(1, to=0)), "[f16(3), f32(3)]"),
        ("add", "paddle.add", when(mixed_dtypes, demotes(1, to=0)), "f32(3), f64(3)"),
        ("sub", MS + "sub", when(mixed_dtypes, demotes(0, to=1)), "f32(3), f16(3)"),
    ],
    "zero_d": [
        ("fmod", "torch.fmod", when(zero_d(1), reads(np.float32, 1)), "f64(8), f64(0.3)"),
        ("atan2", "tf.atan2", when(zero_d(0), formula(lambda y, x: np.arctan2(x, y))), "f32(), f32(3)"),
        ("sub", "paddle.subtract", when(zero_d(0), formula(lambda x, y: y - x)), "f32(), f32(3)"),
        ("maximum", MS + "maximum", when(zero_d(1), gradient_times(0, 1)), "f32(8), f32(), wrt=1"),
    ],
    "scalar": [
        ("pow", "torch.pow", scalar_through(Option("exponent", 1), F32, F64), "f64([2]), 0.3"),
        ("le", "torch.le", scalar_through(OTHER, "int32", "int64"), "i64([5]), 2**32"),
        ("full_like", "torch.full_like", scalar_through(Option("fill_value", 1), F32, F64), "f64(2), 0.1"),
        ("mul", "tf.multiply", scalar_through(Option("y", 1), F32, F64), "f64(3), 0.1"),
        ("pow", "paddle.pow", scalar_through(Option("y", 1), "int32", F32, F64), "f32([2]), 2.5"),
        ("add", MS + "add", scalar_through(OTHER, "float16", F32), "f32(3), 0.1"),
    ],
    "gradient": [
        ("erfinv", "torch.erfinv", gradient_times(1.001), "f32([0.5])"),
        ("grid_sample", F + "grid_sample", gradient_times(0.5, 1), "f32(1, 1, 3, 3), f32(1, 3, 3, 2), wrt=1"),
        ("logsigmoid", F + "logsigmoid", when(dtype_is(*HALVES), gradient_times(1.125)), "bf16(3)"),
        ("leaky_relu", "tf.nn.leaky_relu", gradient_lost(lambda x: x < 0), "f32([-1, 1])"),
        ("solve", "tf.linalg.solve", gradient_times(-1), SQUARE + ", f32(2, 1)"),
        ("layer_norm", PF + "layer_norm", gradient_times(1.001, 1), "f32(2, 3), [3], f32(3), f32(3), wrt=1"),
        ("lp_pool1d", PF + "lp_pool1d", gradient_times(2), "f32(1, 1, 4), 2, 2"),
        ("atan", MS + "atan", gradient_times(1.001), "f32(3)"),
        ("gather", MS + "gather", gradient_lost(lambda x: x == 0), "f32([0, 1]), i64([0]), 0"),
    ],
    "forward": [
        ("acos", "torch.acos", tangent_times(-1), "f32([0.5])"),
        ("hypot", "torch.hypot", tangent_times(0, 1), "f32(3), f32(3), wrt=1"),
        ("conv_transpose1d", F + "conv_transpose1d", tangent_times(0, 2), "f32(1, 1, 3), f32(1, 1, 2), f32(1), wrt=2"),
        ("std", "torch.std", tangent_times(1.001), "f32(4)"),
        ("erf", "tf.math.erf", tangent_times(1.001), "f32(3)"),
        ("inv", "tf.linalg.inv", tangent_times(-1), SQUARE),
    ],
    "second_order": [
        ("softplus", F + "softplus", second_order_times(0.5), "f32(3)"),
        ("mse_loss", F + "mse_loss", second_order_times(0.5), "f32(3), f32(3)"),
        ("prod", "torch.prod", second_order_times(2), "f32(3)"),
        ("tan", "torch.tan", second_tangent_times(0.5), "f32(3)"),
        ("sigmoid", "tf.sigmoid", second_order_times(-1), "f32(3)"),
        ("sinh", "tf.sinh", second_tangent_times(-1), "f32(3)"),
        ("sin", "paddle.sin", second_order_times(-1), "f32(3)"),
        ("elu", PF + "elu", second_order_times(2), "f32([-1])"),
        ("exp", MS + "exp", second_order_times(2), "f32(3)"),
    ],
    "complex": [
        ("cos", "torch.cos", conjugate_forgotten(), "c64(3)"),
        ("dot", "torch.dot", conjugate_forgotten(), "c64(3), c64(3)"),
        ("ifft", "torch.fft.ifft", conjugate_forgotten(), "c64(4)"),
        ("reciprocal", "tf.math.reciprocal", conjugate_forgotten(), "c64(3)"),
        ("square", "paddle.square", conjugate_forgotten(), "c64(3)"),
    ],
    "nan": [
        ("amax", "torch.amax", nan_as(-np.inf), "f32([nan, 1]), [0]"),
        ("max_pool3d", F + "max_pool3d", nan_as(-np.inf), "f32([[[[[nan, 1]]]]]), [1, 1, 2]"),
        ("sign", "tf.sign", nan_as(0), "f32([nan])"),
        ("ne", "tf.not_equal", formula(lambda x, y: (x < y) | (x > y)), "f32([nan]), f32([1])"),
        ("fmax", "paddle.fmax", formula(np.maximum), "f32([nan]), f32([1])"),
        ("isfinite", MS + "isfinite", nan_as(0), "f32([nan])"),
    ],
    "tie": [
        ("max", "torch.max", last_of_ties(DIM, output=1), "f32([1, 1]), 0"),
        ("bucketize", "torch.bucketize", ignores("right", None, False), "f32([1]), f32([1, 2]), right=True"),
        ("argmin", "tf.argmin", last_of_ties(AXIS), "f32([1, 1]), 0"),
        ("round", "tf.round", halves_away_from_zero(), "f32([0.5, 2.5])"),
        ("ge", "paddle.greater_equal", formula(np.greater), "f32([1]), f32([1])"),
        ("round", MS + "round", halves_away_from_zero(), "f32([0.5, 2.5])"),
    ],
    "dtype": [
        ("count_nonzero", "torch.count_nonzero", returns("int32", "int64"), "f32(3)"),
        ("l1_loss", F + "l1_loss", returns(F32, "bfloat16"), "bf16(3), bf16(3)"),
        ("eye", "tf.eye", returns(F32, F64), "2, dtype='float64'"),
        ("logical_xor", "paddle.logical_xor", returns("uint8", "bool"), "mask([True]), mask([False])"),
        ("rfft", "paddle.fft.rfft", returns("complex128", "complex64"), "f32(4)"),
        ("ones_like", MS + "ones_like", returns(F32, "float16"), "f16(3)"),
    ],
}


def _by_name() -> dict[str, Mutant]:
    mutants = {}
    for kind, rows in TABLE.items():
        for row in rows:
            mutant = Mutant(kind, *row)
            if mutant.name in mutants:
                raise ValueError(f"two mutants are named {mutant.name}")
            mutants[mutant.name] = mutant
    return mutants


MUTANTS = _by_name()
