"""For each entry of the defect corpora: where to look, and what a shrunk input must show to count as the same cause.

A test takes the finding and its arguments as arrays and options. It says nothing to the search, which runs as usual.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pytest_craft.engine.finding import Finding
from pytest_craft.program import dtypes

TINY = np.finfo("float32").tiny


@dataclass(frozen=True)
class Cause:
    operator: str
    side: str
    shows: Callable[..., Any]
    check: str = "value"
    dtypes: tuple[str, ...] = ()
    #: For a defect that is only a difference between two modes: the mode that must give another result on that input.
    unlike: str = ""
    #: For a defect of a higher or forward derivative: the ways of taking it that show the same cause.
    derivatives: tuple[str, ...] = ()


def has(finding: Finding, *symptoms: str) -> bool:
    return finding.symptom in symptoms


def nan_input(finding: Finding, x: np.ndarray, **rest: Any) -> Any:
    return np.isnan(x)


def least_by_minus_one(finding: Finding, x: np.ndarray, y: np.ndarray) -> Any:
    return finding.verdict == "crash" and x.dtype.kind == "i" and (x == np.iinfo(x.dtype).min) & (y == -1)


def singular(finding: Finding, a: np.ndarray) -> Any:
    return np.linalg.matrix_rank(a) < a.shape[-1]


def kernel_does_not_fit(finding: Finding, **rest: Any) -> bool:
    return "below its bound" in finding.case["outside"]


def spread_over_64(finding: Finding, x: np.ndarray, **rest: Any) -> Any:
    return np.ptp(x) > 64


def overflows_when_doubled(finding: Finding, x: np.ndarray, **rest: Any) -> Any:
    return has(finding, "inf", "nan") and x > np.finfo(x.dtype).max / 2


def near_exp_overflow(finding: Finding, x: np.ndarray) -> Any:
    return has(finding, "inf") and np.abs(np.abs(x) - np.log(np.finfo(x.dtype).max)) < 1


def tiny_argument(finding: Finding, x: np.ndarray) -> Any:
    return (np.abs(x) >= TINY) & (np.abs(x) < 1e-2)


def other_gelu(finding: Finding, x: np.ndarray, **rest: Any) -> Any:
    """Near 1 the two formulas differ by over 1e-5. A constant that is cut to ten digits makes a far smaller error."""
    return (finding.off_by or np.inf) > 1e-6 and np.abs(np.abs(x) - 1) < 0.5


def rounds_up_to_whole(finding: Finding, x: np.ndarray, y: np.ndarray) -> Any:
    return x.dtype.kind == "f" and np.floor(x / y) == np.floor(x.astype(np.longdouble) / y) + 1


HALF, DOUBLE, COMPLEX = ("float16", "bfloat16"), ("float64",), ("complex64", "complex128")

DEFECTS = {
    "torch-div-trunc-intmin": Cause("trunc_divide", "pt", least_by_minus_one),
    "torch-sinh-simd-overflow": Cause("sinh", "pt", near_exp_overflow),
    "torch-gelu-inf": Cause("gelu", "pt", overflows_when_doubled),
    "torch-zeta-inf": Cause("zeta", "pt", lambda f, s, q: has(f, "nan") and np.isposinf(q)),
    "torch-det-grad-singular": Cause("det", "pt", singular, "gradient"),
    "torch-logsumexp-grad-large": Cause("logsumexp", "pt", lambda f, x, **_: np.abs(x) > 1e6, "gradient"),
    "torch-tanh-grad-tail": Cause("tanh", "pt", lambda f, x: np.abs(x) > 8, "gradient"),
    "torch-hardtanh-grad-nan-length": Cause("hardtanh", "pt", nan_input, "gradient"),
    "torch-compile-floordiv": Cause("floor_divide", "pt@compile", rounds_up_to_whole),
    "torch-compile-acosh": Cause("acosh", "pt@compile", lambda f, x: has(f, "inf") and x * x == np.inf),
    "torch-compile-erfinv": Cause("erfinv", "pt@compile", lambda f, x: (np.abs(x) > 0.999) & (np.abs(x) < 1)),
    "torch-compile-abs-uint8": Cause("abs", "pt@compile", lambda f, x: True, dtypes=("uint8",)),
    "tf-zeta-negative-q": Cause("zeta", "tf", lambda f, s, q: has(f, "wrong") and (q < 0) & (q != np.round(q))),
    "tf-igamma-domain": Cause("igamma", "tf", lambda f, a, x: has(f, "finite") and (a < 0) & (x == 0)),
    "tf-conv2d-kernel-too-big": Cause("conv2d", "tf", kernel_does_not_fit, "shape"),
    "tf-mean-f16-overflow": Cause("mean", "tf", lambda f, x, **_: has(f, "inf") and np.isfinite(x).all(), dtypes=HALF),
    "tf-sum-f16-stall": Cause("sum", "tf", lambda f, x, **_: x.size > 256, dtypes=HALF),
    "tf-cumsum-bf16-stall": Cause("cumsum", "tf", lambda f, x, **_: x.size > 256, dtypes=HALF),
    "tf-log-subnormal": Cause("log", "tf", lambda f, x: has(f, "wrong", "inexact") and f.inputs == ["subnormal"]),
    "tf-floor-subnormal": Cause("floor", "tf", lambda f, x: has(f, "flush")),
    "tf-erfinv-tiny": Cause("erfinv", "tf", tiny_argument),
    "tf-leaky-relu-f64-alpha": Cause("leaky_relu", "tf", lambda f, x, **_: has(f, "inexact") and x < 0, dtypes=DOUBLE),
    "tf-xla-argmax-nan": Cause("argmax", "tf", nan_input, unlike="tf@xla"),
    "tf-xla-in-top-k-nan": Cause("in_top_k", "tf", lambda f, scores, **_: np.isnan(scores), unlike="tf@xla"),
    "tf-sqrt-branch-cut": Cause(
        "sqrt", "tf", lambda f, x: (x.real < 0) & (x.imag == 0) & np.signbit(x.imag), dtypes=COMPLEX
    ),
    "paddle-cross-entropy-clip": Cause("cross_entropy", "pd", spread_over_64),
    "paddle-log-softmax-clip": Cause("log_softmax", "pd", spread_over_64),
    "paddle-interpolate-size1": Cause("interpolate_bilinear", "pd", lambda f, size, **_: 1 in size),
    "paddle-conv2d-fpe": Cause(
        "conv2d.channels_last", "pd", lambda f, **_: has(f, "SIGFPE") and kernel_does_not_fit(f)
    ),
    "paddle-remainder-intmin": Cause("remainder", "pd", least_by_minus_one),
    "paddle-prod-grad-zero": Cause("prod", "pd", lambda f, x, **_: has(f, "nan") and x == 0, "gradient"),
    "paddle-expm1-grad": Cause("expm1", "pd", lambda f, x: x < -10, "gradient"),
    "paddle-det-grad-singular": Cause("det", "pd", singular, "gradient"),
    "paddle-gelu-max": Cause("gelu", "pd", lambda f, x, **_: np.isfinite(x) & overflows_when_doubled(f, x)),
    "paddle-logsumexp-inf": Cause("logsumexp", "pd", lambda f, x, **_: has(f, "nan") and np.isneginf(x).all()),
    "paddle-sinc-nan": Cause("sinc", "pd", lambda f, x: ~np.isfinite(x)),
    "paddle-relu-nan": Cause("relu", "pd", nan_input),
    "paddle-heaviside-nan": Cause("heaviside", "pd", nan_input),
    "paddle-exp-complex-inf": Cause("exp", "pd", lambda f, x: np.isinf(x.real) & (x.imag == 0), dtypes=COMPLEX),
    "paddle-erfinv-domain": Cause("erfinv", "pd", lambda f, x: has(f, "inf") and np.abs(x) > 1),
    "ms-erfinv-tail": Cause("erfinv", "ms", lambda f, x: (np.abs(x) > 0.9) & (np.abs(x) < 1)),
    "ms-tanh-above-one": Cause("tanh", "ms", lambda f, x: (np.abs(x) > 3) & (np.abs(x) < 7), dtypes=("float32",)),
    "ms-log1p-tiny": Cause("log1p", "ms", tiny_argument),
    "ms-expm1-tiny": Cause("expm1", "ms", tiny_argument),
    "ms-exp-tail-overflow": Cause("exp", "ms", near_exp_overflow, dtypes=("float32",)),
    "ms-sum-empty": Cause("sum", "ms", lambda f, x, **_: x.size == 0),
    "ms-maximum-nan": Cause("maximum", "ms", nan_input),
    "ms-clamp-nan": Cause("clamp", "ms", nan_input),
    "ms-relu-nan": Cause("relu.mint", "ms", nan_input),
    "ms-sort-nan": Cause("sort", "ms", nan_input),
    "ms-softmax-nan": Cause("softmax", "ms", nan_input),
    "ms-xlogy-zero": Cause("xlogy", "ms", lambda f, x, y: has(f, "nan") and (x == 0) & (y <= 0)),
    "ms-igamma-f64": Cause("igamma", "ms", lambda f, a, x: has(f, "inexact") and (a > 0) & (x > 0), dtypes=DOUBLE),
    "ms-cbrt-f64": Cause("cbrt", "ms", lambda f, x: has(f, "inexact"), dtypes=DOUBLE),
    "ms-np-logaddexp": Cause("logaddexp.numpy", "ms", lambda f, x, y: has(f, "inf") and np.isfinite(x + y)),
}


def wrong_and_ordinary(finding: Finding, **rest: Any) -> bool:
    return has(finding, "wrong") and finding.inputs == ["ordinary"]


def not_diagonal(finding: Finding, a: np.ndarray, **rest: Any) -> Any:
    return wrong_and_ordinary(finding) and np.tril(a, -1).any()


def invertible(finding: Finding, a: np.ndarray) -> Any:
    return wrong_and_ordinary(finding) and not np.any(singular(finding, a))


def through_statistics(finding: Finding, **rest: Any) -> bool:
    """The rule takes the saved mean and deviation for constants. The mean moves with x even in a row of one element."""
    return wrong_and_ordinary(finding) and "x" in finding.case["wrt"]


def repeated_singular_values(finding: Finding, a: np.ndarray) -> Any:
    if not has(finding, "nan", "inf") or not np.isfinite(a).all():
        return False
    values = np.linalg.svd(a, compute_uv=False)
    return np.isclose(values[..., 1:], values[..., :-1], 1e-6, 0)


def rounds_the_multiple(finding: Finding, x: np.ndarray, y: np.ndarray) -> Any:
    """The kernel divides x - fmod(x, y) by y, and that difference is not a number of the dtype."""
    multiple = x.astype("float64") - np.fmod(x.astype("float64"), y)
    inexact = dtypes.make(multiple, finding.dtype).data != multiple
    return has(finding, "wrong", "inexact") and np.isfinite(multiple) & inexact


def total_overflows(
    finding: Finding, x: np.ndarray, target: np.ndarray, weight: Any, ignore_index: int, reduction: str, **rest: Any
) -> bool:
    """The sum of the losses, or of their weights, is kept in float16 before one is divided by the other."""
    if reduction != "mean" or not np.isfinite(x).all():
        return False
    counted = target != ignore_index
    classes = np.where(counted, target, 0)
    weights = counted.astype("float64")
    if weight is not None:
        weights *= weight[classes]
    losses = np.take_along_axis(x, classes[:, None], 1)[:, 0] * weights
    return max(abs(losses.sum()), weights.sum()) > np.finfo("float16").max


def has_stride_0(finding: Finding, **rest: Any) -> bool:
    return any(each.get("view") == "expanded" for each in finding.case["tensors"].values())


def one_too_wide(finding: Finding, x: np.ndarray, weight: np.ndarray, dilation: int, padding: int, **_: Any) -> bool:
    """The output's length comes to 0, with or without dilation, and a tensor of the input's shape is returned."""
    return has(finding, "accepted") and dilation * (weight.shape[-1] - 1) == x.shape[-1] + 2 * padding


def zero_factor(finding: Finding, x: np.ndarray, values: np.ndarray, reduce: str, **rest: Any) -> bool:
    return has(finding, "nan") and reduce == "prod" and not (x.all() and values.all())


def fills_a_vector(finding: Finding, x: np.ndarray, **rest: Any) -> bool:
    """Shrinking stops at the width of the CPU's vectors, since the elements after the last whole one are updated."""
    return has(finding, "wrong", "inexact") and x.size >= 16 and "bfloat16" in finding.seen_in


FORWARD_TWICE = ("forward-forward",)

#: The firm defects of eager PyTorch, TensorFlow and Paddle. None stands for one that is not in a call of an operator.
SECOND_DEFECTS = {
    "torch-cholesky-inverse-jvp": Cause("cholesky_inverse", "pt", not_diagonal, "tangent"),
    "torch-det-jvp2": Cause("det", "pt", invertible, "second_order", derivatives=FORWARD_TWICE),
    "torch-layer-norm-jvp2": Cause("layer_norm", "pt", through_statistics, "second_order", derivatives=FORWARD_TWICE),
    "torch-det-hessian-identity": Cause(
        "det", "pt", repeated_singular_values, "second_order", derivatives=("forward-reverse", "reverse-reverse")
    ),
    "torch-function-jacfwd2": None,
    "torch-floor-divide-bf16": Cause("floor_divide", "pt", rounds_the_multiple, dtypes=HALF),
    "torch-nll-mean-f16": Cause("nll_loss", "pt", total_overflows, dtypes=("float16",)),
    "torch-int-mm-stride0": Cause("int_matmul", "pt", has_stride_0),
    "torch-fused-sgd-bf16": Cause("fused_sgd", "pt", fills_a_vector, dtypes=HALF),
    "tf-keras-sinc-grad": Cause("sinc", "tf", lambda f, x: has(f, "nan") and x == 0, "gradient"),
    # It shows where one product feeds another, as in e * e * e. tf.nn.gelu is such a chain: (0.5 * x) * erfc(c * x).
    "tf-forward2-reuse": Cause("gelu", "tf", wrong_and_ordinary, "second_order", derivatives=FORWARD_TWICE),
    "tf-conv1d-dilation-too-big": Cause("conv1d", "tf", one_too_wide, "shape"),
    "paddle-newaxis-advanced-index": Cause(
        "getitem", "pd", lambda f, new, after, again, **_: new or after * again, "shape"
    ),
    "paddle-put-mul-grad": Cause("scatter_reduce", "pd", zero_factor, "gradient"),
}

#: Why a defect is out of the default search's reach. Shown only beside a miss.
REASONS = {
    "torch-logsumexp-grad-large": "one input ulp is 8 there, so rounding alone could give any gradient",
    "torch-tanh-grad-tail": "the slope is taken as 1 - y * y, which is only imprecise",
    "paddle-expm1-grad": "the slope is taken as y + 1, whose rounding is within the budget",
    "torch-compile-erfinv": "the error is less than the effect of one input ulp, so it is within the budget",
    "torch-compile-abs-uint8": "it takes a chain of operators, and items are single calls",
    "paddle-cross-entropy-clip": "the item fails, but a plainer defect with the same symptom stands for it",
    "tf-xla-argmax-nan": "eager mode is blamed for passing over NaN, but on the shrunk input XLA does so too",
    "torch-gelu-inf": "it needs a CPU with AVX-512",
    "tf-conv2d-kernel-too-big": "it needs oneDNN, which TF_ENABLE_ONEDNN_OPTS=1 turns on",
    "torch-function-jacfwd2": "it needs an autograd.Function of the user's own, which is not an operator",
    "torch-floor-divide-bf16": "the error is one ulp, which is within the budget",
    "tf-forward2-reuse": "an operator gets one such case on TensorFlow, and that of gelu does not show it",
}


def f32(*values: Any) -> np.ndarray:
    return np.array(values, "float32")


NAN, INF = np.nan, np.inf
ALL = {"axes": [0], "keepdims": False}


@dataclass(frozen=True)
class Control:
    """A difference that is no defect: its own call must raise no alarm, and the search must not report its like."""

    cause: Cause
    call: dict[str, Any]


def ordinary(finding: Finding, **rest: Any) -> bool:
    return finding.inputs == ["ordinary"] and finding.dtype not in HALF


def at_a_padded_border(finding: Finding, padding: int, ceil_mode: bool, divisor: int | None, **rest: Any) -> bool:
    """With a divisor nothing is counted, and what Paddle does then is a defect of its own."""
    return ordinary(finding) and bool(padding) and not ceil_mode and divisor is None


CONTROLS = {
    "ctl-torch-angle-ulp": Control(Cause("angle", "pt", ordinary), {"x": np.full(40, 3 + 3j, "complex64")}),
    "ctl-torch-sum-cancel": Control(
        Cause("sum", "pt", lambda f, x, **_: np.isfinite(x).all()), {"x": f32(1e8, 1, -1e8), **ALL}
    ),
    "ctl-torch-erfcx-inf": Control(Cause("erfcx", "pt", lambda f, x: np.isposinf(x)), {"x": f32(INF)}),
    "ctl-tf-std-population": Control(Cause("std", "tf", ordinary), {"x": f32(1, 2, 3, 4), "correction": 0, **ALL}),
    "ctl-tf-floordiv-float": Control(Cause("floor_divide", "tf", rounds_up_to_whole), {"x": f32(1), "y": f32(0.1)}),
    "ctl-tf-cast-nan": Control(
        Cause("cast", "tf@xla", lambda f, x, dtype: "int" in dtype and ~np.isfinite(x)),
        {"x": f32(NAN), "dtype": "int32"},
    ),
    "ctl-paddle-median-even": Control(
        Cause("median", "pd", ordinary), {"x": f32(1, 2, 3, 4), "axis": 0, "keepdims": False}
    ),
    "ctl-paddle-avgpool-exclusive": Control(
        Cause("avg_pool2d", "pd", at_a_padded_border),
        {"x": np.ones((1, 1, 2, 2), "float32"), "kernel": [2, 2], "stride": 2, "padding": 1}
        | {"ceil_mode": False, "count_include_pad": False},
    ),
    "ctl-paddle-topk-ties": Control(
        Cause("topk", "pd", lambda f, x, **_: not np.isnan(x).any()),
        {"x": f32(-INF, 1, -INF, -INF), "axis": 0, "k": 3, "largest": True},
    ),
    "ctl-paddle-where-grad": Control(
        Cause("where", "pd", lambda f, **_: True, "gradient"),
        {"condition": np.array([False]), "x": f32(NAN), "y": f32(-2)},
    ),
    "ctl-ms-signbit-negzero": Control(Cause("signbit", "ms", lambda f, x: x == 0), {"x": f32(-0.0)}),
    "ctl-ms-rrelu-eval": Control(
        Cause("rrelu.eval", "ms", ordinary), {"x": -np.ones(3000, "float32"), "lower": 0.125, "upper": 0.375}
    ),
    "ctl-ms-gelu-default": Control(Cause("gelu.layer", "ms", other_gelu), {"x": f32(1), "approximate": "tanh"}),
    "ctl-ms-nancumsum": Control(
        Cause("nancumsum", "ms", lambda f, x, **_: np.isposinf(x).any() and np.isneginf(x).any()),
        {"x": f32(NAN, INF, -INF, 1), "axis": 0},
    ),
}
