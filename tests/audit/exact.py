"""Operators written out from their definitions, sharing nothing with the references that they audit.

A tensor is a NumPy array of objects: mpmath numbers, or Python integers. NumPy only moves them about. A formula names
the parameters that it needs, and may name `dtype`, that of the case.
"""

import itertools
import math
import operator

import exact_flax
import exact_images as images
import exact_layers as layers
import exact_optimizers as optimizers
import mpmath as mp
import numpy as np
from exact_layers import each, exp, log, log_softmax, norm, sigmoid, softplus, sqrt
from exact_matrices import MATRIX_FORMULAS, MATRIX_OBSERVED

SIGNIFICAND_BITS = {"bfloat16": 8, "float16": 11, "float32": 24, "float64": 53, "complex64": 24, "complex128": 53}
#: The least normal number of each dtype is 2 to this power.
LEAST_EXPONENT = {
    "bfloat16": -126,
    "float16": -14,
    "float32": -126,
    "float64": -1022,
    "complex64": -126,
    "complex128": -1022,
}


def pointwise(function, names="x"):
    """A formula that applies a scalar function to each element of the named parameters."""
    return lambda **args: each(function)(*(args[name] for name in names.split()))


def selu(x):
    """Its constants are those for which a standard normal input keeps mean 0 and variance 1."""
    once, twice = mp.erfc(mp.sqrt(0.5)) * mp.exp(0.5), mp.erfc(mp.sqrt(2)) * mp.exp(2)
    alpha = mp.sqrt(2 / mp.pi) / (1 - once)
    scale = mp.sqrt(2 / (1 + alpha**2 * (twice - 2 * once + 1)))
    return scale * (x if x > 0 else alpha * mp.expm1(x))


def gelu(x, approximate):
    if approximate == "tanh":
        return x * (1 + mp.tanh(mp.sqrt(2 / mp.pi) * (x + mp.mpf("0.044715") * x**3))) / 2
    return x * mp.ncdf(x)


def logit(x, eps):
    if eps is not None:
        x = min(max(x, eps), 1 - eps)
    return mp.log(x) - mp.log1p(-x)


def mvlgamma(x, p):
    return p * (p - 1) * mp.log(mp.pi) / 4 + mp.fsum(mp.loggamma(x - mp.mpf(k) / 2) for k in range(p))


def relative_error(x, target):
    return abs(x - target) / max(abs(target), 1e-7)


def masked_attention(q, k, v, mask, scale):
    """With as many heads of keys as of queries. A query that sees no key gets zeros."""
    weights = exp(q @ np.swapaxes(k, -1, -2) * scale) * mask
    totals = weights.sum(-1, keepdims=True)
    return weights / np.where(totals == 0, 1, totals) @ v


def fmod(x, y):
    return x - int(x / y) * y


def nextafter(x, y, dtype):
    """Numbers lie twice as close just below a power of two, and evenly below the least normal one."""
    direction = mp.sign(y - x)
    size = max(abs(x + direction * abs(x) * mp.eps * 4), mp.ldexp(1, LEAST_EXPONENT[dtype]))
    exponent = mp.frexp(size)[1]
    return x + mp.ldexp(direction, exponent - SIGNIFICAND_BITS[dtype])


def igamma(a, x):
    """By its power series, which mpmath.gammainc gives up on when a and x are large and close."""
    return mp.exp(a * mp.log(x) - x - mp.loggamma(a + 1)) * mp.hyp1f1(1, a + 1, x, maxterms=10**5)


def igammac(a, x):
    """Where the lower function is near 1, taking it from 1 would leave no digits."""
    if x > 2 * a:
        return mp.gammainc(a, x, regularized=True)
    return 1 - igamma(a, x)


def betainc(a, b, x):
    """By a series of positive terms, which do not cancel for large a and b."""
    return x**a * (1 - x) ** b / (a * mp.beta(a, b)) * mp.hyp2f1(a + b, 1, a + 1, x, maxterms=10**5)


def zeta(s, q):
    """The terms with a negative base are added one by one."""
    negative = max(int(mp.ceil(-q)), 0)
    return mp.fsum((q + k) ** -s for k in range(negative)) + mp.zeta(s, q + negative)


def cosine_window(level, length, periodic):
    return [level - (1 - level) * mp.cospi(mp.mpf(2 * k) / (length - 1 + periodic)) for k in range(length)]


def kaiser_window(length, periodic, beta):
    half = mp.mpf(length - 1 + periodic) / 2
    return [mp.besseli(0, beta * mp.sqrt(1 - (k / half - 1) ** 2)) / mp.besseli(0, beta) for k in range(length)]


def logspace(start, stop, steps, base):
    return [base ** (start + (stop - start) * k / max(steps - 1, 1)) for k in range(steps)]


def vander(x, columns, increasing):
    powers = sorted(range(len(x) if columns is None else columns), reverse=not increasing)
    return [[value**power for power in powers] for value in x]


def softplus_with_threshold(x, beta, threshold):
    smooth = softplus(x * beta) / beta
    return smooth if threshold == 20 else np.where(x * beta > threshold, x, smooth)


def clip_by_global_norm(x, y, max_norm, norm=None):
    scale = max_norm / max(max_norm, norm or mp.sqrt((x * x).sum() + (y * y).sum()))
    return x * scale, y * scale


def local_response_norm(x, size, alpha, beta, k):
    result = x.copy()
    for channel in range(x.shape[1]):
        window = x[:, max(0, channel - size // 2) : channel + (size - 1) // 2 + 1]
        result[:, channel] = x[:, channel] / (k + alpha * (window * window).sum(1) / size) ** beta
    return result


def ihfftn(x, s, axes, norm):
    """The inverse transform of the input cut or padded to `s`. The last axis keeps half of its frequencies."""
    for axis, n in zip(axes, s, strict=True):
        kept = n // 2 + 1 if axis == axes[-1] else n
        roots = [[mp.expjpi(mp.mpf(2 * j * k) / n) * (j < n) for j in range(x.shape[axis])] for k in range(kept)]
        x = layers.along(x, axis, roots) / {"backward": n, "ortho": mp.sqrt(n), "forward": 1}[norm]
    return x


def hfft(x, n, axis, norm):
    """The transform of the signal of length n whose second half is the conjugate mirror image of its first."""
    weights = np.zeros((n, x.shape[axis]), object)
    for j in range(min(n // 2 + 1, x.shape[axis])):
        copies = 1 if 2 * j in (0, n) else 2
        weights[:, j] = [copies * mp.expjpi(mp.mpf(-2 * j * k) / n) for k in range(n)]
    return each(mp.re)(layers.along(x, axis, weights)) / {"backward": 1, "ortho": mp.sqrt(n), "forward": n}[norm]


def fft(x, n, axis):
    n = n or x.shape[axis]
    roots = [mp.expjpi(mp.mpf(-2 * k) / n) for k in range(n)]
    return layers.along(x, axis, [[roots[j * k % n] * (j < n) for j in range(x.shape[axis])] for k in range(n)])


def wrapped(values, dtype):
    """Integers overflow as two's complement does."""
    if not dtype.startswith("int"):
        return values
    half = 2 ** (int(dtype.removeprefix("int")) - 1)
    return (values + half) % (2 * half) - half


def multilabel_margin_loss(x, labels, reduction):
    """Labels count from 1, and the first 0 ends a sample's."""
    losses = []
    for scores, row in zip(x, labels, strict=True):
        given = [label - 1 for label in itertools.takewhile(bool, row)]
        others = [k for k in range(len(scores)) if k not in given]
        hinges = [max(1 - scores[j] + scores[k], 0) for j in given for k in others]
        losses.append(mp.fsum(hinges) / len(scores))
    return layers.reduced(np.array(losses, object), reduction)


def poisson_nll_loss(x, target, full, reduction):
    stirling = each(lambda n: n * mp.log(n) - n + mp.log(2 * mp.pi * n) / 2 if full and n > 1 else 0)
    return layers.reduced(exp(x) - target * x + stirling(target), reduction)


def fftfreq(n, d):
    return [k / (n * d) for k in [*range((n + 1) // 2), *range(-(n // 2), 0)]]


def shift_by_half(x, axes, direction):
    for axis in range(x.ndim) if axes is None else axes:
        x = np.roll(x, direction * (x.shape[axis] // 2), axis)
    return x


def diagonal_scatter(x, values, offset):
    out = x.copy()
    for k in range(values.shape[-1]):
        out[..., k + max(-offset, 0), k + max(offset, 0)] = values[..., k]
    return out


def diag_embed(x, offset):
    side = x.shape[-1] + abs(offset)
    return diagonal_scatter(np.zeros((*x.shape[:-1], side, side), object), x, offset)


def combinations(x, r, with_replacement):
    choose = itertools.combinations_with_replacement if with_replacement else itertools.combinations
    return np.array(list(choose(x, r)), object).reshape(-1, r)


def cast(x, dtype):
    """Only the step to an integer changes a value by more than rounding."""
    return each(mp.mpf if dtype in SIGNIFICAND_BITS else int)(x)


def scatter(x, axis, index, values, reduce="replace", include_self=True):
    arrivals = {}
    for place in np.ndindex(index.shape):
        cell = list(place)
        cell[axis] = index[place]
        arrivals.setdefault(tuple(cell), [x[tuple(cell)]] * include_self).append(values[place])
    ways = {"replace": lambda terms: terms[-1], "sum": sum, "prod": math.prod, "amax": max, "amin": min}
    combine = ways.get(reduce, lambda terms: sum(terms) / len(terms))
    out = x.copy()
    for cell, terms in arrivals.items():
        out[cell] = combine(terms)
    return out


def det(a):
    """Of each matrix of a batch, by cofactors of the first row."""
    if a.ndim > 2:
        return np.array([det(matrix) for matrix in a], object)
    if not len(a):
        return 1
    return sum((-1) ** j * a[0, j] * det(np.delete(a[1:], j, 1)) for j in range(len(a)))


def matrixwise(function, a):
    """Applies a function of an mpmath matrix to each matrix of a batch."""
    if a.ndim > 2:
        return np.stack([matrixwise(function, matrix) for matrix in a])
    result = function(mp.matrix(a.tolist()))
    return np.array(result.tolist() if isinstance(result, mp.matrix) else result, object)


def pinv(a, rtol=0):
    """For matrices of full rank."""
    sizes = svdvals(a)
    if np.any(sizes[..., -1] <= sizes[..., 0] * rtol):
        raise ValueError("the formula does not cut off singular values")
    return matrixwise(lambda m: (m.H * m) ** -1 * m.H if m.rows >= m.cols else m.H * (m * m.H) ** -1, a)


def eigvalsh(a):
    return matrixwise(lambda m: sorted(mp.eigh((m + m.H) / 2, eigvals_only=True)), a)


def svdvals(a):
    return matrixwise(lambda m: sorted(mp.svd(m, compute_uv=False), reverse=True), a)


def matrix_norm(a, p, keepdims):
    if p == "fro":
        result = norm(a, 2, (-2, -1))
    elif p == "nuc":
        result = svdvals(a).sum(-1)
    else:
        sizes = svdvals(a) if abs(p) == 2 else abs(a).sum(-2 if abs(p) == 1 else -1)
        result = sizes.max(-1) if p > 0 else sizes.min(-1)
    return np.expand_dims(result, (-2, -1)) if keepdims else result


def cond(a, p):
    """For the orders 2 and -2, which are ratios of the extreme singular values."""
    squares = eigvalsh(a @ a.conj().swapaxes(-1, -2))
    return (squares[..., -1] / squares[..., 0]) ** {2: 0.5, -2: -0.5}[p]


def cdist(x, y, p):
    return norm(x[..., :, None, :] - y[..., None, :, :], p, -1)


def renorm(x, p, axis, limit):
    return np.stack([part * (limit / max(norm(part, p), limit)) for part in np.moveaxis(x, axis, 0)], axis)


def _axes(axes):
    return None if axes is None else tuple(axes)


def mean(x, axes, keepdims):
    total = x.sum(_axes(axes), keepdims=keepdims)
    return total / (x.size // np.size(total))


def var(x, axes, correction, keepdims):
    total = ((x - mean(x, axes, True)) ** 2).sum(_axes(axes), keepdims=keepdims)
    return total / (x.size // np.size(total) - correction)


def std(x, axes, correction, keepdims):
    return sqrt(var(x, axes, correction, keepdims))


def nansum(x, axes, keepdims):
    return each(lambda value: 0 if mp.isnan(value) else value)(x).sum(_axes(axes), keepdims=keepdims)


def nanmean(x, axes, keepdims):
    present = each(lambda value: int(not mp.isnan(value)))(x)
    return nansum(x, axes, keepdims) / present.sum(_axes(axes), keepdims=keepdims)


def nanvar(x, axis, keepdims):
    axes = None if axis is None else [axis]
    return nanmean((x - nanmean(x, axes, True)) ** 2, axes, keepdims)


def quantile(x, q, axis, keepdims, method):
    ordered = np.sort(x, axis)
    place = q * (ordered.shape[axis or 0] - 1)
    below, above = (ordered.take(int(rank), axis) for rank in (mp.floor(place), mp.ceil(place)))
    share = {"linear": mp.frac(place), "lower": 0, "higher": 1, "midpoint": 0.5}[method]
    result = below + (above - below) * share
    if keepdims:
        return np.expand_dims(result, tuple(range(x.ndim)) if axis is None else axis)
    return result


def cov(x, correction=1):
    centred = x - mean(x, [1], True)
    return np.squeeze(centred.dot(centred.T) / (x.shape[1] - correction))


def corrcoef(x):
    deviations = sqrt(np.diag(cov(x)))
    return cov(x) / np.outer(deviations, deviations)


def trapezoid(y, x, dx, axis):
    y = np.moveaxis(y, axis, -1)
    return ((y[..., 1:] + y[..., :-1]) * (dx if x is None else x[1:] - x[:-1]) / 2).sum(-1)


def sort(x, axis, descending):
    return np.flip(np.sort(x, axis), axis) if descending else np.sort(x, axis)


def take_outside(x, index, axis, mode):
    size = np.size(x, axis)
    inside = each(lambda at: min(max(at, 0), size - 1) if mode == "clip" else at % size)(index)
    return x.take(inside.astype(int), axis)


def getitem(x, index, before, new, between, after, again):
    whole, index = [slice(None)], [index.astype(int)]
    return x[tuple(whole * before + [None] * new + whole * between + index + [None] * after + index * again)]


def index_reduce(x, index, values, reduce, include_self):
    spread = np.broadcast_to(index.reshape(-1, *[1] * (x.ndim - 1)), values.shape)
    return scatter(x, 0, spread, values, reduce, include_self)


def limited_rows(weight, index, max_norm, p):
    return renorm(weight, p, 0, max_norm)[index.astype(int)]


def lower_solve(a, b, unit):
    rows, columns = np.indices(a.shape[-2:])
    diagonal = np.where(rows == columns, mp.mpf(1) if unit else a, 0)
    return pinv(np.where(rows > columns, a, diagonal)) @ b


def integer_mean(x, axes, keepdims):
    return each(int)(mean(each(mp.mpf)(x), axes, keepdims))


def weighted_cov(x, correction, frequencies, weights):
    """Each column is repeated as often as its frequency says."""
    x, weights = x.repeat(frequencies.astype(int), 1), weights.repeat(frequencies.astype(int))
    shares = weights / weights.sum()
    centred = x - x.dot(shares)[:, None]
    return np.squeeze((centred * shares).dot(centred.T) / (1 - correction * shares.dot(shares)))


def to_float8(x, format):
    """Of normal numbers that do not overflow."""

    def nearest(value):
        with mp.workprec({"float8_e4m3fn": 4, "float8_e5m2": 3}[format]):
            return +value

    return each(nearest)(x)


def fake_quantize(x, scale, zero, bits):
    levels = each(mp.nint)(x / scale) + zero
    return (np.clip(levels, 0, 2**bits - 1) - zero) * scale


def onto_simplex(row):
    """Michelot's method: drop what the even shift leaves negative, until nothing is."""
    kept = list(row)
    while min(kept) < (sum(kept) - 1) / len(kept):
        kept.remove(min(kept))
    return np.maximum(row - (sum(kept) - 1) / len(kept), mp.mpf(0))


def linear_cross_entropy(x, weight, bias, target, reduction):
    """With no target that is ignored."""
    logits = np.dot(x, weight.T) + (0 if bias is None else bias)
    losses = log(each(mp.exp)(logits).sum(1)) - logits[np.arange(len(x)), target.astype(int)]
    return {"none": losses, "sum": losses.sum(), "mean": losses.sum() / len(x)}[reduction]


def route_top_k(logits, k, renormalize):
    """The shares alone."""
    powers = np.sort(each(mp.exp)(logits), 1)[:, ::-1]
    among = powers[:, :k] if renormalize else powers
    return powers[:, :k] / among.sum(1, keepdims=True)


FORMULAS = {
    **MATRIX_FORMULAS,
    **exact_flax.FORMULAS,
    **optimizers.FORMULAS,
    "adafactor": optimizers.adafactor,
    "clip_grad_norm": optimizers.clip_grad_norm,
    "sparsemax": lambda x, axis: np.apply_along_axis(onto_simplex, axis, x),
    "ndtri": pointwise(lambda x: mp.sqrt(2) * mp.erfinv(2 * x - 1)),
    "linear_cross_entropy": linear_cross_entropy,
    "sin": pointwise(mp.sin),
    "route_top_k": route_top_k,
    "add_layer_norm": layers.add_layer_norm,
    "adaptive_avg_pool1d": images.adaptive_avg_pool,
    "adaptive_avg_pool2d": images.adaptive_avg_pool,
    "adaptive_avg_pool3d": images.adaptive_avg_pool,
    "adaptive_max_pool1d": images.adaptive_max_pool,
    "adaptive_max_pool2d": images.adaptive_max_pool,
    "adaptive_max_pool3d": images.adaptive_max_pool,
    "addbmm": lambda a, b, c, alpha, beta: c * beta + sum(itertools.starmap(np.dot, zip(a, b, strict=True))) * alpha,
    "addcdiv": lambda x, y, z, value: x + y / z * value,
    "addcmul": lambda x, y, z, value: x + y * z * value,
    "angle": pointwise(mp.arg),
    "as_strided": lambda x, shape, strides, offset: x.ravel()[offset + np.tensordot(strides, np.indices(shape), 1)],
    "atan2": pointwise(mp.atan2, "y x"),
    "avg_pool1d": images.avg_pool,
    "avg_pool2d": images.avg_pool,
    "avg_pool3d": images.avg_pool,
    "batch_norm": layers.batch_norm,
    "batch_norm_training": layers.batch_norm_training,
    "bessel_j0": pointwise(lambda x: mp.besselj(0, x)),
    "bessel_j1": pointwise(lambda x: mp.besselj(1, x)),
    "bessel_k0": pointwise(lambda x: mp.besselk(0, x)),
    "bessel_k0e": pointwise(lambda x: mp.besselk(0, x) * mp.exp(x)),
    "bessel_k1": pointwise(lambda x: mp.besselk(1, x)),
    "bessel_k1e": pointwise(lambda x: mp.besselk(1, x) * mp.exp(x)),
    "bessel_y0": pointwise(lambda x: mp.bessely(0, x)),
    "bessel_y1": pointwise(lambda x: mp.bessely(1, x)),
    "betainc": pointwise(betainc, "a b x"),
    "binary_cross_entropy": layers.binary_cross_entropy,
    "binary_cross_entropy_with_logits": layers.binary_cross_entropy_with_logits,
    "cast": cast,
    "cbrt": pointwise(lambda x: mp.sign(x) * mp.cbrt(abs(x))),
    "cdist": cdist,
    "celu": pointwise(lambda x, alpha: x if x > 0 else alpha * mp.expm1(x / alpha), "x alpha"),
    "clip_by_global_norm": clip_by_global_norm,
    "clip_by_norm": layers.clip_by_norm,
    "combinations": combinations,
    "cond": cond,
    "corrcoef": corrcoef,
    "cosine_embedding_loss": layers.cosine_embedding_loss,
    "cosine_similarity": layers.cosine,
    "cov": cov,
    "cov.weighted": weighted_cov,
    "cross_entropy": layers.cross_entropy,
    "ctc_loss": layers.ctc_loss,
    "cumprod": lambda x, axis: np.cumprod(x, axis),
    "cumsum": lambda x, axis: np.cumsum(x, axis),
    "deg2rad": pointwise(mp.radians),
    "det": det,
    "diag_embed": diag_embed,
    "diagonal_scatter": diagonal_scatter,
    "digamma": pointwise(mp.digamma),
    "div": pointwise(operator.truediv, "x y"),
    "dist": lambda x, y, p: norm(x - y, p),
    "eig": lambda a: np.full(a.shape[:-1], mp.mpf(1)),  # Each eigenvector has length 1, by definition.
    "eigh": lambda a: (eigvalsh(a), a),
    "eigvalsh": eigvalsh,
    "embedding.max_norm": limited_rows,
    "embedding.max_norm_layer": limited_rows,
    "embedding_bag": lambda weight, index, mode: {"sum": weight[index.astype(int)].sum(1)}[mode],
    "embedding_bag.max_norm": lambda weight, index, max_norm, p: limited_rows(weight, index, max_norm, p).sum(1),
    "eq": pointwise(operator.eq, "x y"),
    "erf": pointwise(mp.erf),
    "erfc": pointwise(mp.erfc),
    "erfcx": pointwise(lambda x: mp.erfc(x) * mp.exp(x * x)),
    "erfinv": pointwise(mp.erfinv),
    "exp": pointwise(mp.exp),
    "expm1": pointwise(mp.expm1),
    "fft": fft,
    "fftfreq": fftfreq,
    "fftshift": lambda x, axes: shift_by_half(x, axes, 1),
    "float_power": pointwise(operator.pow, "x y"),
    "floor_divide": pointwise(lambda x, y: mp.floor(x / y), "x y"),
    "fmax": pointwise(lambda x, y: y if mp.isnan(x) or y > x else x, "x y"),
    "fmin": pointwise(lambda x, y: y if mp.isnan(x) or y < x else x, "x y"),
    "fmod": pointwise(fmod, "x y"),
    "full": lambda shape, fill: np.full(shape, fill, object),
    "full_like": lambda x, fill: np.full(x.shape, fill, object),
    "gaussian_nll_loss": layers.gaussian_nll_loss,
    "gelu": pointwise(gelu, "x approximate"),
    "getitem": getitem,
    "glu": lambda x, axis: np.split(x, 2, axis)[0] * sigmoid(np.split(x, 2, axis)[1]),
    "grid_sample": images.grid_sample,
    "grid_sample_3d": images.grid_sample,
    "group_norm": layers.group_norm,
    "gru": layers.gru,
    "gru.double": layers.double_gru,
    "gru_cell": layers.gru_cell,
    "hamming_window": lambda length, periodic: cosine_window(mp.mpf("0.54"), length, periodic),
    "hann_window": lambda length, periodic: cosine_window(0.5, length, periodic),
    "hardshrink": pointwise(lambda x, threshold: x if abs(x) > threshold else 0, "x threshold"),
    "hardsigmoid": pointwise(lambda x: min(max(x + 3, 0), 6) / mp.mpf(6)),
    "hfft": hfft,
    "hypot": pointwise(mp.hypot, "x y"),
    "i0": pointwise(lambda x: mp.besseli(0, x)),
    "i1": pointwise(lambda x: mp.besseli(1, x)),
    "ifftshift": lambda x, axes: shift_by_half(x, axes, -1),
    "igamma": pointwise(igamma, "a x"),
    "igammac": pointwise(igammac, "a x"),
    "ihfft2": ihfftn,
    "ihfftn": ihfftn,
    "index_reduce": index_reduce,
    "inner": lambda a, b: np.inner(a, b),
    "instance_norm": lambda x, weight, bias, eps: layers.group_norm(x, x.shape[1], weight, bias, eps),
    "integer_mean": integer_mean,
    "interpolate_area": images.adaptive_avg_pool,
    "interpolate_bicubic": images.resize_cubic,
    "interpolate_bicubic_antialias": images.resize_cubic_antialiased,
    "interpolate_bilinear": images.resize_linear,
    "interpolate_bilinear.fitted": lambda x, size: images.resize_linear(x, size, False),
    "interpolate_bilinear_antialias": images.resize_linear_antialiased,
    "interpolate_linear": images.resize_linear,
    "interpolate_nearest.scaled": images.scale_nearest,
    "interpolate_trilinear": images.resize_linear,
    "is_nonzero": lambda x: x.item() != 0,
    "kaiser_window": kaiser_window,
    "l1_loss": lambda x, target, weight, reduction: layers.averaged(abs(x - target), weight, reduction),
    "layer_norm": layers.layer_norm,
    "lcm": pointwise(math.lcm, "x y"),
    "ldexp": pointwise(mp.ldexp, "x exponent"),
    "leaky_relu": pointwise(lambda x, slope: x if x > 0 else x * slope, "x slope"),
    "lerp": lambda x, y, weight: x + (y - x) * weight,
    "lgamma": pointwise(lambda x: mp.re(mp.loggamma(x))),
    "linspace": lambda start, stop, steps: [start + (stop - start) * k / max(steps - 1, 1) for k in range(steps)],
    "local_response_norm": local_response_norm,
    "log10": pointwise(mp.log10),
    "log1p": pointwise(mp.log1p),
    "log2": pointwise(lambda x: mp.log(x, 2)),
    "betaln": lambda a, b: log(each(mp.beta)(a, b)),
    "log_ndtr": lambda x: log(each(mp.ncdf)(x)),
    "fake_quantize_per_tensor": fake_quantize,
    "fake_quantize_per_channel": lambda x, scale, zero, bits, across: fake_quantize(
        x, scale.reshape(across), zero.reshape(across), bits
    ),
    "label_smoothing": lambda x, share: x + (-x + mp.mpf(1) / x.shape[-1]) * share,
    "log_cosh_loss": lambda x, target: log(each(mp.cosh)(x - target)).sum(-1) / x.shape[-1],
    "log_softmax": log_softmax,
    "logaddexp": lambda x, y: log(exp(x) + exp(y)),
    "logaddexp2": pointwise(lambda x, y: mp.log(2**x + 2**y, 2), "x y"),
    "logcumsumexp": lambda x, axis: log(np.cumsum(exp(x), axis)),
    "logdet": lambda a: log(abs(det(a))),
    "logit": pointwise(logit, "x eps"),
    "logsigmoid": lambda x: -softplus(-x),
    "logspace": logspace,
    "logsumexp": lambda x, axes, keepdims: log(exp(x).sum(_axes(axes), keepdims=keepdims)),
    "lp_pool1d": images.lp_pool,
    "lp_pool2d": images.lp_pool,
    "lstm": layers.lstm,
    "lstm_cell": layers.lstm_cell,
    "lstsq": lambda a, b: pinv(a) @ b,
    "lu_solve": lambda a, b: pinv(a) @ b,
    "masked_fill": lambda x, mask, fill: np.where(mask.astype(bool), fill, x),
    "masked_select.slices": lambda x, axis, mask: x.compress(mask.astype(bool), axis),
    "matrix_exp": lambda a: matrixwise(mp.expm, a),
    "matrix_norm": matrix_norm,
    "matrix_power": lambda a, n: matrixwise(lambda m: m**n, a),
    "max_pool3d": images.max_pool,
    "mean": mean,
    "mish": lambda x: x * layers.tanh(softplus(x)),
    "multi_dot": lambda a, b, c: a @ b @ c,
    "multi_head_attention": layers.multi_head_attention,
    "multilabel_margin_loss": multilabel_margin_loss,
    "multilabel_soft_margin_loss": layers.multilabel_soft_margin_loss,
    "mvlgamma": pointwise(mvlgamma, "x p"),
    "nancumsum": lambda x, axis: np.cumsum(each(lambda value: 0 if mp.isnan(value) else value)(x), axis),
    "nanmean": nanmean,
    "nansum": nansum,
    "nanvar": nanvar,
    "narrow": lambda x, axis, start, length: x.take(range(start, start + length), axis),
    "ndtr": pointwise(mp.ncdf),
    "ne": pointwise(operator.ne, "x y"),
    "nextafter": pointwise(nextafter, "x y dtype"),
    "normalize": lambda x, p, axis, eps: x / np.maximum(norm(x, p, axis, True), eps),
    "pad_constant": lambda x, pad, value: np.pad(
        x, np.reshape([*pad, 0, 0, 0, 0], (-1, 2))[::-1], constant_values=value
    ),
    "pad_reflect": lambda x, pad: np.pad(x, [(0, 0), (0, 0), *np.reshape(pad, (-1, 2))[::-1]], "reflect"),
    "pairwise_distance": lambda x, y, p, keepdim, eps: norm(x - y + eps, p, -1, keepdim),
    "pdist": lambda x, p: [norm(first - second, p) for first, second in itertools.combinations(x, 2)],
    "pinv": pinv,
    "poisson_loss": layers.poisson_loss,
    "poisson_nll_loss": poisson_nll_loss,
    "polygamma": pointwise(lambda n, x: (-1) ** (n + 1) * mp.factorial(n) * zeta(n + 1, x), "n x"),
    "pow": pointwise(operator.pow, "x y"),
    "prelu": lambda x, weight: np.where(x > 0, x, x * layers.per_channel(weight, x)),
    "prod": lambda x, axis, keepdims, dtype: wrapped(x.prod(axis, keepdims=keepdims), dtype),
    "quantile": quantile,
    "rad2deg": pointwise(mp.degrees),
    "remainder": pointwise(lambda x, y: x - mp.floor(x / y) * y, "x y"),
    "renorm": renorm,
    "rfftfreq": lambda n, d: [k / (n * d) for k in range(n // 2 + 1)],
    "rms_norm": layers.rms_norm,
    "rnn": layers.rnn,
    "rnn.double": layers.double_rnn,
    "rnn_cell": layers.rnn_cell,
    "round.decimals": pointwise(lambda x, n: mp.nint(x * mp.power(10, n)) / mp.power(10, n), "x decimals"),
    "rrelu.eval": pointwise(lambda x, lower, upper: x if x > 0 else x * (lower + upper) / 2, "x lower upper"),
    "scaled_dot_product_attention": layers.attention,
    "scatter": scatter,
    "scatter_reduce": scatter,
    "segment_mean": lambda x, ids: [mean(x[ids == k], [0], False) for k in range(max(ids) + 1)],
    "segment_sum": lambda x, ids: [x[ids == k].sum(0) for k in range(max(ids) + 1)],
    "select": lambda x, axis, at: x.take(at, axis),
    "selu": pointwise(selu),
    "sigmoid_focal_loss": layers.sigmoid_focal_loss,
    "signbit": pointwise(lambda x: x < 0),
    "silu": lambda x: x * sigmoid(x),
    "sinc": pointwise(mp.sincpi),
    "slogdet": lambda a: (each(mp.sign)(det(a)), log(abs(det(a)))),
    "soft_cross_entropy": layers.soft_cross_entropy,
    "soft_margin_loss": layers.soft_margin_loss,
    "softmax": lambda x, axis: exp(log_softmax(x, axis)),
    "softmin": lambda x, axis: exp(log_softmax(-x, axis)),
    "softplus": softplus_with_threshold,
    "sort": sort,
    "square": lambda x, dtype: wrapped(x * x, dtype),
    "polyval": lambda x, coefficients: each(lambda at: mp.polyval(list(coefficients), at))(x),
    "percentage_error": lambda x, target: 100 * each(relative_error)(x, target).sum(-1) / x.shape[-1],
    "masked_attention": masked_attention,
    "psnr": lambda x, target, peak: 10 * mp.log10(peak**2 * x.size / ((x - target) ** 2).sum()),
    "squareplus": lambda x, b: (x + sqrt(x * x + b)) / 2,
    "std": std,
    "std_mean": lambda x, axes, correction, keepdims: (std(x, axes, correction, keepdims), mean(x, axes, keepdims)),
    "strided_slice": lambda x, start, stop, step: x[:, start:stop:step],
    "strided_slice.masks": lambda x, at, step, new: x[None, ::step, ..., at] if new else x[::step, ..., at],
    "sum": lambda x, axes, keepdims: x.sum(_axes(axes), keepdims=keepdims),
    "svd": lambda a: (svdvals(a), a),
    "svdvals": svdvals,
    "take.outside": take_outside,
    "tanh": pointwise(mp.tanh),
    "tanhshrink": pointwise(lambda x: x - mp.tanh(x)),
    "to_float8": to_float8,
    "fake_quantize_float8": lambda x, scale, format: to_float8(x / scale, format) * scale,
    "scaled_matmul": lambda a, b, scale_a, scale_b: np.dot(
        to_float8(a, "float8_e4m3fn") * scale_a, to_float8(b, "float8_e4m3fn") * scale_b
    ),
    "to_channels_last": lambda x: x,
    "topk": lambda x, k, axis, largest: sort(x, axis, largest).take(range(k), axis),
    "transformer_decoder_layer": layers.transformer_layer,
    "transformer_encoder_layer": layers.transformer_layer,
    "transpose": lambda x, axis0, axis1: x.swapaxes(axis0, axis1),
    "trapezoid": trapezoid,
    "trunc_divide": pointwise(lambda x, y: mp.mpf(int(x / y)), "x y"),
    "triangular_solve.lower": lower_solve,
    "vander": vander,
    "var": var,
    "var_mean": lambda x, axes, correction, keepdims: (var(x, axes, correction, keepdims), mean(x, axes, keepdims)),
    "vector_norm": norm,
    "xlog1py": pointwise(lambda x, y: x * mp.log1p(y) if x else 0, "x y"),
    "xlogy": pointwise(lambda x, y: x * mp.log(y) if x else 0, "x y"),
    "zeta": pointwise(zeta, "s q"),
}

#: Where the outputs are not unique, the formula gives a property of them. These take it from a framework's outputs.
OBSERVED = {"eig": lambda values, vectors: norm(vectors, 2, -2), **MATRIX_OBSERVED}
