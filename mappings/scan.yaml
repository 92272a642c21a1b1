format: 1
templates:
  - &floats {x: {tensor: float}, axis: {axis: x}}
  - &running  # Values and their indices. Any index so far that holds the value is right.
    params: {<<: *floats, x: {tensor: real}}
    accuracy: exact
    returns: [x, index]
    observe: (out[0], np.take_along_axis(x, out[1], axis), (out[1] >= 0) & (out[1] <= np.indices(x.shape)[axis]))
    tf: {missing: There is no running maximum or minimum.}
operators:
  cumsum:
    params: {<<: *floats, x: {tensor: number}}
    reference: np.cumsum(x, axis, x.dtype)
    note: Without a dtype, PyTorch and Paddle widen integers to int64.
    pt: torch.cumsum(x, axis, dtype=x.dtype)
    tf: tf.cumsum(x, axis)
    pd: paddle.cumsum(x, axis, x.dtype)
    ms: mindspore.ops.cumsum(x, axis)
  cumprod:
    params: {<<: *floats, x: {tensor: [float, int32, int64]}}
    reference: np.cumprod(x, axis, x.dtype)
    pt: torch.cumprod(x, axis, dtype=x.dtype)
    tf: tf.math.cumprod(x, axis)
    pd: paddle.cumprod(x, axis)
    ms: mindspore.ops.cumprod(x, axis, x.dtype)
  cummax:
    <<: *running
    reference: ref.scan.running(np.maximum, x, axis)
    pt: torch.cummax(x, axis)
    pd: paddle.cummax(x, axis)
    ms: mindspore.ops.cummax(x, axis)
  cummin:
    <<: *running
    reference: ref.scan.running(np.minimum, x, axis)
    pt: torch.cummin(x, axis)
    pd: paddle.cummin(x, axis)
    ms: mindspore.ops.cummin(x, axis)
  logcumsumexp:
    params: *floats
    reference: np.logaddexp.accumulate(x, axis)
    pt: torch.logcumsumexp(x, axis)
    tf: tf.math.cumulative_logsumexp(x, axis)
    pd: paddle.logcumsumexp(x, axis)
    ms: mindspore.ops.logcumsumexp(x, axis)
  nancumsum:
    params: *floats
    reference: np.nancumsum(x, axis)
    pt: {call: "torch.cumsum(x.masked_fill(x.isnan(), 0), axis)", composed: true}
    tf: tf.keras.ops.nancumsum(x, axis)
    pd: {call: "paddle.cumsum(x.masked_fill(x.isnan(), 0), axis)", composed: true}
    ms: mindspore.numpy.nancumsum(x, axis)
  diff:
    params: {x: {tensor: [float, int32, int64, bool]}, axis: {axis: x}, n: {int: [1, "min(3, x.shape[axis] - 1)"]}}
    reference: np.diff(x, n, axis)
    pt: torch.diff(x, n, axis)
    tf: tf.keras.ops.diff(x, n, axis)
    pd: paddle.diff(x, n, axis)
    ms: {call: "mindspore.ops.diff(x, n, axis)", when: n == 1 and x.size > 0}
  gradient:
    params: {x: {tensor: float, shape: [M, N]}, axis: {axis: x}, spacing: [1.0, 0.25, 3.0]}
    sizes: {M: [2, 5+], N: [2, 5+]}
    reference: np.gradient(x, spacing, axis=axis)
    note: Central differences inside, and one-sided ones at the ends.
    pt: torch.gradient(x, spacing=spacing, dim=axis)
    tf: {missing: There are no central differences.}
    pd: {missing: There are no central differences.}
    ms: mindspore.numpy.gradient(x, spacing, axis=axis)
  cumulative_trapezoid:
    params: {y: {tensor: float}, x: {tensor: float, dtype: y, shape: y, optional: true}, dx: [1.0, 0.25, 3.0], axis: {axis: y}}
    reference: ref.scan.trapezoids(y, x, dx, axis).cumsum(axis)
    pt: torch.cumulative_trapezoid(y, dx=dx, dim=axis) if x is None else torch.cumulative_trapezoid(y, x, dim=axis)
    tf: {missing: There is only the total.}
    pd: paddle.cumulative_trapezoid(y, x, dx if x is None else None, axis)
    ms: {missing: There is only the total.}
