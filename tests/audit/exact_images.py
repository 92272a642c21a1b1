"""The pooling and resampling among the formulas of exact.py."""

import mpmath as mp
import numpy as np
from exact_layers import along


def _window_sums(x, kernel, stride, padding, ceil_mode):
    for axis, width in enumerate(np.broadcast_to(kernel, x.ndim - 2).tolist(), 2):
        n = x.shape[axis]
        last = n + padding - width + (stride - 1) * ceil_mode
        starts = range(-padding, min(last + 1, n), stride)
        x = along(x, axis, [[int(start <= j < start + width) for j in range(n)] for start in starts])
    return x


def avg_pool(x, kernel, stride, padding, ceil_mode, count_include_pad, divisor=None):
    sums = _window_sums(x, kernel, stride, padding, ceil_mode)
    if divisor:
        return sums / divisor
    counted = np.pad(np.ones(x.shape, int), [(0, 0)] * 2 + [(padding, padding)] * (x.ndim - 2), "constant")
    counts = _window_sums(counted | count_include_pad, kernel, stride, 0, ceil_mode)
    return sums / counts[tuple(map(slice, sums.shape))]


def lp_pool(x, p, kernel, stride, ceil_mode, padding=0):
    return _window_sums(x**p, kernel, stride, padding, ceil_mode) ** (1 / mp.mpf(p))


def max_pool(x, kernel, stride, padding, ceil_mode, dilation):
    assert (padding, ceil_mode, dilation) == (0, False, 1)
    for axis, width in enumerate(kernel, 2):
        starts = range(0, x.shape[axis] - width + 1, stride)
        x = np.stack([x.take(range(start, start + width), axis).max(axis) for start in starts], axis)
    return x


def _adaptive(x, size, combine):
    """Window k of n along an axis of length m runs from floor(k * m / n) to ceil((k + 1) * m / n)."""
    for axis, new in enumerate(np.broadcast_to(size, x.ndim - 2).tolist(), 2):
        old, parts = x.shape[axis], []
        for k in range(new):
            window = range(k * old // new, ((k + 1) * old + new - 1) // new)
            parts.append(combine(x.take(window, axis), axis))
        x = np.stack(parts, axis)
    return x


def adaptive_avg_pool(x, size):
    return _adaptive(x, size, lambda window, axis: window.sum(axis) / window.shape[axis])


def adaptive_max_pool(x, size):
    return _adaptive(x, size, np.max)


def _triangle(t):
    return max(1 - abs(t), 0)


def _cubic(t, a=-0.75):
    """The convolution kernel of Keys."""
    t = abs(t)
    return (a + 2) * t**3 - (a + 3) * t**2 + 1 if t <= 1 else a * (t**3 - 5 * t**2 + 8 * t - 4) if t < 2 else 0


def _centres(old, new, align_corners, scale=None, half_pixel=True):
    """Where each output pixel lies, counted in input pixels."""
    if align_corners:
        return [mp.mpf(k) * (old - 1) / max(new - 1, 1) for k in range(new)]
    step = 1 / scale if scale else mp.mpf(old) / new
    shift = 0.5 * half_pixel
    return [(k + shift) * step - shift for k in range(new)]


def _resize(x, size, align_corners, kernel, scale=None, half_pixel=True):
    """The image goes on past each edge with the value at that edge."""
    for axis, new in enumerate(size, 2):
        old = x.shape[axis]
        matrix = np.zeros((new, old), object)
        for k, centre in enumerate(_centres(old, new, align_corners, scale, half_pixel)):
            for j in range(-2, old + 2):
                matrix[k, min(max(j, 0), old - 1)] += kernel(j - centre)
        x = along(x, axis, matrix)
    return x


def resize_linear(x, size, align_corners, half_pixel=True, scale=None, recompute=True):
    return _resize(x, size, align_corners, _triangle, None if recompute else scale, half_pixel)


def scale_nearest(x, size, scale, recompute):
    for axis, new in enumerate(size, 2):
        old = x.shape[axis]
        x = x.take([k * old // new if recompute else int(k / scale) for k in range(new)], axis)
    return x


def resize_cubic(x, size, align_corners):
    return _resize(x, size, align_corners, _cubic)


def _resize_antialiased(x, size, kernel):
    """When shrinking, the kernel widens by the same factor. The weights inside the image add up to 1."""
    for axis, new in enumerate(size, 2):
        old = x.shape[axis]
        width = max(mp.mpf(old) / new, 1)
        rows = [[kernel((j - centre) / width) for j in range(old)] for centre in _centres(old, new, False)]
        x = along(x, axis, [[weight / sum(row) for weight in row] for row in rows])
    return x


def resize_linear_antialiased(x, size):
    return _resize_antialiased(x, size, _triangle)


def resize_cubic_antialiased(x, size):
    return _resize_antialiased(x, size, lambda t: _cubic(t, a=-0.5))


def _nearest(t):
    """No API says which pixel is nearest to a point halfway between two."""
    if abs(t) == 0.5:
        raise ValueError("the nearest pixel is not defined at a tie")
    return int(abs(t) < 0.5)


def _pixel(coordinate, n, padding_mode, align_corners):
    if padding_mode == "reflection":
        coordinate = 1 - abs((coordinate + 1) % 4 - 2)
    place = (coordinate + 1) * (n - 1) / 2 if align_corners else ((coordinate + 1) * n - 1) / 2
    return place if padding_mode == "zeros" else min(max(place, 0), n - 1)


def grid_sample(x, grid, mode, padding_mode, align_corners):
    kernel = {"bilinear": _triangle, "nearest": _nearest}[mode]
    out = np.zeros((*x.shape[:2], *grid.shape[1:-1]), object)
    for n, *cell in np.ndindex(grid.shape[:-1]):
        sample = x[n]
        for coordinate in grid[n, *cell]:
            place = _pixel(coordinate, sample.shape[-1], padding_mode, align_corners)
            sample = sample.dot([kernel(k - place) for k in range(sample.shape[-1])])
        out[n, :, *cell] = sample
    return out
