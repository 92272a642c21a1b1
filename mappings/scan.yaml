format: 1
templates:
  - &floats {x: {tensor: float}, axis: {axis: x}}
  - &direction {exclusive: {choice: [false, true], default: false}, reverse: {choice: [false, true], default: false}}
  - &forwards not exclusive and not reverse
  - &running  # Values and their indices. Any index so far that holds the value is right.
    params: {<<: *floats, x: {tensor: real}, index_dtype: {choice: [null, int32, int64], default: null}}
    accuracy: exact
    returns: [x, index]
    observe: (out[0], np.take_along_axis(x, out[1], axis), (out[1] >= 0) & (out[1] <= np.indices(x.shape)[axis]))
    tf: {missing: There is no running maximum or minimum.}
operators:
  cumsum:
    params: {<<: [*floats, *direction], x: {tensor: number}}
    reference: ref.scan.scan("sum", x, axis, exclusive, reverse)
    note: Without a dtype, PyTorch and Paddle widen integers to int64.
    pt: {call: "torch.cumsum(x, axis, dtype=x.dtype)", when: *forwards}
    tf: {call: "tf.cumsum(x, axis, exclusive=exclusive, reverse=reverse)", defaults: {exclusive: false, reverse: false}}
    pd: {call: "paddle.cumsum(x, axis, x.dtype)", when: *forwards}
    ms: {call: "mindspore.ops.cumsum(x, axis)", when: *forwards}
    forms:
      dtype:
        params: {<<: *floats, x: {tensor: [float32, int32]}, dtype: [float64]}
        reference: np.cumsum(ref.reduction.converted(x, dtype), axis)
        returns: dtype
        pt: torch.cumsum(x, axis, dtype=dtype_of(dtype))
        tf: {missing: It takes no dtype.}
        pd: paddle.cumsum(x, axis, dtype=dtype)
        ms: mindspore.ops.cumsum(x, axis, dtype_of(dtype))
  cumprod:
    params: {<<: [*floats, *direction], x: {tensor: [float, int32, int64]}}
    reference: ref.scan.scan("prod", x, axis, exclusive, reverse)
    pt: {call: "torch.cumprod(x, axis, dtype=x.dtype)", when: *forwards}
    tf: tf.math.cumprod(x, axis, exclusive, reverse)
    pd: {call: "paddle.cumprod(x, axis)", when: *forwards}
    ms: {call: "mindspore.ops.cumprod(x, axis, x.dtype)", when: *forwards}
    forms:
      dtype:
        params: {<<: *floats, x: {tensor: [float32, int32]}, dtype: [float64]}
        reference: np.cumprod(ref.reduction.converted(x, dtype), axis)
        returns: dtype
        pt: torch.cumprod(x, axis, dtype=dtype_of(dtype))
        tf: {missing: It takes no dtype.}
        pd: paddle.cumprod(x, axis, dtype=dtype)
        ms: mindspore.ops.cumprod(x, axis, dtype_of(dtype))
  cummax:
    <<: *running
    reference: ref.scan.running(np.maximum, x, axis)
    pt: torch.cummax(x, axis)
    pd: {call: "paddle.cummax(x, axis, index_dtype or 'int64')", returns: [x, index_dtype]}
    ms: mindspore.ops.cummax(x, axis)
  cummin:
    <<: *running
    reference: ref.scan.running(np.minimum, x, axis)
    pt: torch.cummin(x, axis)
    pd: {call: "paddle.cummin(x, axis, index_dtype or 'int64')", returns: [x, index_dtype]}
    ms: mindspore.ops.cummin(x, axis)
  logcumsumexp:
    params: {<<: [*floats, *direction]}
    reference: ref.scan.scan("logsumexp", x, axis, exclusive, reverse)
    pt: {call: "torch.logcumsumexp(x, axis)", when: *forwards}
    tf: tf.math.cumulative_logsumexp(x, axis, exclusive, reverse)
    pd: {call: "paddle.logcumsumexp(x, axis)", when: *forwards}
    ms: {call: "mindspore.ops.logcumsumexp(x, axis)", when: *forwards}
    forms:
      dtype:
        params: {<<: *floats, x: {tensor: float32}, dtype: [float64]}
        reference: np.logaddexp.accumulate(x, axis)
        returns: dtype
        pt: {call: "torch.logcumsumexp(cast(x, dtype), axis)", composed: true}
        tf: &no_dtype {missing: It takes no dtype.}
        pd: paddle.logcumsumexp(x, axis, dtype)
        ms: *no_dtype
  nancumsum:
    params: {<<: *floats, dtype: {choice: [null, float64], default: null}}
    reference: np.nancumsum(x, axis)
    returns: dtype
    pt: {call: "torch.cumsum(x.masked_fill(x.isnan(), 0), axis, dtype=dtype_of(dtype) if dtype else None)", composed: true}
    tf: tf.keras.ops.nancumsum(x, axis, dtype)
    pd: {call: "paddle.cumsum(x.masked_fill(x.isnan(), 0), axis, dtype)", composed: true}
    ms: mindspore.numpy.nancumsum(x, axis, dtype_of(dtype) if dtype else None)
  diff:
    params:
      x: {tensor: [float, int32, int64, bool]}
      axis: {axis: x}
      n: {int: [1, "min(3, x.shape[axis] - 1)"]}
      prepend: &more {tensor: any, dtype: x, shape: x, optional: true, default: null}
      append: *more
    reference: np.diff(ref.scan.joined([prepend, x, append], axis), n, axis)
    pt: torch.diff(x, n, axis, prepend, append)
    tf: {call: "tf.keras.ops.diff(x, n, axis)", when: prepend is None and append is None}
    pd: paddle.diff(x, n, axis, prepend, append)
    ms: {call: "mindspore.ops.diff(x, n, axis, prepend, append)", when: n == 1 and x.size > 0}
  gradient:
    params:
      x: {tensor: float, shape: [M, N]}
      axis: {axis: x}
      spacing: [1.0, 0.25, 3.0]
      edge_order: {int: [1, "min(2, x.shape[axis] - 1)"], default: 1}
    sizes: {M: [2, 5+], N: [2, 5+]}
    reference: np.gradient(x, spacing, axis=axis, edge_order=edge_order)
    note: Central differences inside, and one-sided ones at the ends.
    pt: torch.gradient(x, spacing=spacing, dim=axis, edge_order=edge_order)
    tf: {missing: There are no central differences.}
    pd: {missing: There are no central differences.}
    ms: {call: "mindspore.numpy.gradient(x, spacing, axis=axis)", when: edge_order == 1}
  cumulative_trapezoid:
    params: {y: {tensor: float}, x: {tensor: float, dtype: y, shape: y, optional: true}, dx: [1.0, 0.25, 3.0], axis: {axis: y}}
    reference: ref.scan.trapezoids(y, x, dx, axis).cumsum(axis)
    pt: torch.cumulative_trapezoid(y, dx=dx, dim=axis) if x is None else torch.cumulative_trapezoid(y, x, dim=axis)
    tf: {missing: There is only the total.}
    pd: paddle.cumulative_trapezoid(y, x, dx if x is None else None, axis)
    ms: {missing: There is only the total.}
