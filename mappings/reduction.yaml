format: 1
templates:
  - &floats {x: {tensor: float}, axes: {axes: x, optional: true}, keepdims: bool}
  - &reals {<<: *floats, x: {tensor: real}}
  - &along {x: {tensor: real}, axis: {axis: x}, keepdims: bool}
  - &off {choice: [false, true], default: false}
  - &wider {choice: [null, float64], default: null}
  - &index_dtype {choice: [null, int32, int64], default: null}
  - &masked {<<: *along, x: {tensor: [float32, float64, int32]}, mask: {tensor: bool, shape: x}, initial: [0, -3, 100]}
  - &selection  # A value and its index. Any index that holds the value is right.
    params: *along
    accuracy: exact
    returns: [x, index]
    observe: (out[0], np.take_along_axis(x, out[1] if keepdims else np.expand_dims(out[1], axis), axis), out[1] >= 0)
  - &spread
    params: {<<: *floats, correction: [0, 1, 2]}
    conventions:
      - when: ref.reduction.count(x, axes, keepdims) <= correction
        fact: With no degrees of freedom left, a variance is undefined.
  - &quantile
    params:
      x: {tensor: [float32, float64]}
      q: [0.5, 0.0, 1.0, 0.25, 0.375, 0.875, 0.3]
      axis: {axis: x, optional: true}
      keepdims: bool
      method: [linear, lower, higher, midpoint, nearest]
    conventions:
      - when: np.isinf(x).any(axis, keepdims=keepdims) & (method in ("linear", "midpoint"))
        fact: Interpolating next to an infinity takes inf - inf or 0 * inf, which is undefined.
  - &segments
    x: {tensor: [float, int32, int64], shape: [N, C]}
    ids: {tensor: [int32, int64], shape: [N], range: [0, 4], structure: sorted}
  - &empty_segment
    when: (np.bincount(ids) == 0)[:, None]
    fact: A segment with no rows has no mean, maximum or minimum, and each framework has its own filler.
operators:
  sum:
    params: {<<: *floats, x: {tensor: number}}
    reference: np.sum(x, axes and tuple(axes), x.dtype, keepdims=keepdims)
    note: Without a dtype, PyTorch, Paddle and MindSpore widen integers to int64. TensorFlow never does.
    conventions:
      - targets: ms
        when: x.dtype.kind in "iu" and np.abs(np.sum(x, axes and tuple(axes), float, keepdims=keepdims)) > np.iinfo(x.dtype).max
        fact: An integer sum that does not fit its dtype is undefined. The others wrap around, and MindSpore does not.
    pt: torch.sum(x, axes, keepdims, dtype=x.dtype)
    tf: tf.reduce_sum(x, axes, keepdims)
    pd: paddle.sum(x, axes, x.dtype, keepdims)
    ms: mindspore.ops.sum(x, axes, keepdims, dtype=x.dtype)
  mean:
    params: {<<: *floats, x: {tensor: [float, complex]}}
    reference: np.mean(x, axes and tuple(axes), keepdims=keepdims)
    pt: torch.mean(x, axes, keepdims)
    tf: tf.reduce_mean(x, axes, keepdims)
    pd: paddle.mean(x, axes, keepdims)
    ms: mindspore.ops.mean(x, axes, keepdims)
    conventions:
      - targets: pt@onnx
        when: not x.size
        satisfies: got == 0
        fact: ONNX's ReduceMean is documented as undefined over no elements.
    forms:
      dtype:
        params: {<<: *reals, dtype: [float64]}
        reference: np.mean(ref.reduction.converted(x, dtype), axes and tuple(axes), keepdims=keepdims)
        returns: dtype
        pt: torch.mean(x, axes, keepdims, dtype=dtype_of(dtype))
        tf: &no_dtype {missing: It takes no dtype.}
        pd: paddle.mean(x, axes, keepdims, dtype=dtype)
        ms: *no_dtype
  integer_mean:
    params: {<<: *floats, x: {tensor: int}}
    reference: ref.reduction.truncated_mean(x, axes, keepdims)
    note: The mean, rounded towards zero. It always fits the dtype, although the sum may not.
    pt:
      call: torch.div(torch.sum(x, axes, keepdims), x.numel() // torch.sum(x, axes).numel(), rounding_mode="trunc").to(x.dtype)
      composed: true
      dtypes: [int8, uint8, int16, int32]
    tf: tf.reduce_mean(x, axes, keepdims)
    pd: paddle.mean(x, axes, keepdims)
    ms: mindspore.ops.mean(x, axes, keepdims)
  average:
    params: {x: {tensor: float}, weights: {tensor: float, dtype: x, shape: x, range: [0.001, 1000]}, axis: {axis: x, optional: true}}
    reference: np.average(x, axis, weights)
    pt: {call: "torch.sum(x * weights, axis) / torch.sum(weights, axis)", composed: true}
    tf: tf.keras.ops.average(x, axis, weights)
    pd: {call: "paddle.sum(x * weights, axis) / paddle.sum(weights, axis)", composed: true}
    ms: {call: "mindspore.numpy.average(x, axis, weights)", dtypes: [float32, float64, float16]}
    forms:
      returned:
        reference: (np.average(x, axis, weights), np.sum(weights, axis))
        pt: {call: "(torch.sum(x * weights, axis) / torch.sum(weights, axis), torch.sum(weights, axis))", composed: true}
        tf: &no_total {missing: It does not return the sum of the weights.}
        pd: *no_total
        ms: {call: "mindspore.numpy.average(x, axis, weights, returned=True)", dtypes: [float32, float64, float16]}
  prod:
    params: {x: {tensor: [float, int32, int64]}, axis: {axis: x, optional: true}, keepdims: bool}
    reference: np.prod(x, axis, x.dtype, keepdims=keepdims)
    pt:
      call: torch.prod(x, dtype=x.dtype) if axis is None else torch.prod(x, axis, keepdims, dtype=x.dtype)
      when: axis is not None or not keepdims
    tf: tf.reduce_prod(x, axis, keepdims)
    pd: paddle.prod(x, axis, keepdims)
    ms: {call: "mindspore.ops.prod(x, axis, keepdims, x.dtype)", when: axis is not None or not keepdims}
    forms:
      dtype:
        params: {x: {tensor: [float32, int32]}, axis: {axis: x}, keepdims: bool, dtype: [float64]}
        reference: np.prod(ref.reduction.converted(x, dtype), axis, keepdims=keepdims)
        returns: dtype
        pt: torch.prod(x, axis, keepdims, dtype=dtype_of(dtype))
        tf: *no_dtype
        pd: paddle.prod(x, axis, keepdims, dtype)
        ms: mindspore.ops.prod(x, axis, keepdims, dtype_of(dtype))
  amax:
    params: *reals
    accuracy: exact
    reference: np.max(x, axes and tuple(axes), keepdims=keepdims)
    pt: {call: "torch.amax(x, axes or (), keepdims)", subgradient: least}
    tf: tf.reduce_max(x, axes, keepdims)
    pd: {call: "paddle.amax(x, axes, keepdims)", when: x.ndim <= 4, note: "amax shares the gradient among ties, and max gives all of it to each.", subgradient: least}
    ms: mindspore.ops.amax(x, axes, keepdims)
    forms:
      masked: &masked_max
        params: *masked
        reference: np.maximum(np.max(np.where(mask, x, initial), axis, keepdims=keepdims), initial)
        pt: {call: "torch.amax(x.where(mask, initial), axis, keepdims).clamp(min=initial)", composed: true}
        tf: {missing: It takes no mask and no initial value.}
        pd: {missing: It takes no mask and no initial value.}
        ms: mindspore.ops.amax(x, axis, keepdims, initial=initial, where=mask)
      masked_max:
        <<: *masked_max
        ms: {call: "mindspore.ops.max(x, axis, keepdims, initial=initial, where=mask)[0]", when: x.size > 0}
  amin:
    params: *reals
    accuracy: exact
    reference: np.min(x, axes and tuple(axes), keepdims=keepdims)
    pt: {call: "torch.amin(x, axes or (), keepdims)", subgradient: least}
    tf: tf.reduce_min(x, axes, keepdims)
    pd: {call: "paddle.amin(x, axes, keepdims)", when: x.ndim <= 4, subgradient: least}
    ms: mindspore.ops.amin(x, axes, keepdims)
    forms:
      masked: &masked_min
        params: *masked
        reference: np.minimum(np.min(np.where(mask, x, initial), axis, keepdims=keepdims), initial)
        pt: {call: "torch.amin(x.where(mask, initial), axis, keepdims).clamp(max=initial)", composed: true}
        tf: {missing: It takes no mask and no initial value.}
        pd: {missing: It takes no mask and no initial value.}
        ms: mindspore.ops.amin(x, axis, keepdims, initial=initial, where=mask)
      masked_min:
        <<: *masked_min
        ms: {call: "mindspore.ops.min(x, axis, keepdims, initial=initial, where=mask)[0]", when: x.size > 0}
  max:
    <<: *selection
    reference: (np.max(x, axis, keepdims=keepdims), np.argmax(x, axis, keepdims=keepdims))
    pt: {call: "torch.max(x, axis, keepdims)", ties: first}
    tf: {call: "(tf.reduce_max(x, axis, keepdims), tf.keras.ops.argmax(x, axis, keepdims))", composed: true}
    pd: {call: "paddle.compat.max(x, axis, keepdims)", dtypes: [float32, float64, int32, int64, uint8], note: paddle.max returns no indices.}
    ms: {call: "mindspore.ops.max(x, axis, keepdims)", when: x.size > 0}
  min:
    <<: *selection
    reference: (np.min(x, axis, keepdims=keepdims), np.argmin(x, axis, keepdims=keepdims))
    pt: {call: "torch.min(x, axis, keepdims)", ties: first}
    tf: {call: "(tf.reduce_min(x, axis, keepdims), tf.keras.ops.argmin(x, axis, keepdims))", composed: true}
    pd: {call: "paddle.compat.min(x, axis, keepdims)", dtypes: [float32, float64, int32, int64, uint8], note: paddle.min returns no indices.}
    ms: {call: "mindspore.ops.min(x, axis, keepdims)", when: x.size > 0}
  aminmax:
    params: *along
    accuracy: exact
    reference: (np.min(x, axis, keepdims=keepdims), np.max(x, axis, keepdims=keepdims))
    pt: torch.aminmax(x, dim=axis, keepdim=keepdims)
    tf: {call: "(tf.reduce_min(x, axis, keepdims), tf.reduce_max(x, axis, keepdims))", composed: true}
    pd: {call: "(paddle.min(x, axis, keepdims), paddle.max(x, axis, keepdims))", composed: true}
    ms: {call: "mindspore.ops.aminmax(x, axis=axis, keepdims=keepdims)", when: x.size > 0, defaults: {axis: 0}}
  ptp:
    params: {<<: *along, x: {tensor: float}}
    reference: np.ptp(x, axis, keepdims=keepdims)
    pt: {call: "torch.amax(x, axis, keepdims) - torch.amin(x, axis, keepdims)", composed: true}
    tf: tf.keras.ops.ptp(x, axis, keepdims)
    pd: {call: "paddle.max(x, axis, keepdims) - paddle.min(x, axis, keepdims)", composed: true}
    ms: mindspore.numpy.ptp(x, axis, keepdims)
  all:
    params: {<<: *floats, x: {tensor: bool}}
    reference: np.all(x, axes and tuple(axes), keepdims=keepdims)
    pt: torch.all(x, axes, keepdims)
    tf: tf.reduce_all(x, axes, keepdims)
    pd: paddle.all(x, axes, keepdims)
    ms: mindspore.ops.all(x, axes, keepdims)
  any:
    params: {<<: *floats, x: {tensor: bool}}
    reference: np.any(x, axes and tuple(axes), keepdims=keepdims)
    pt: torch.any(x, axes, keepdims)
    tf: tf.reduce_any(x, axes, keepdims)
    pd: paddle.any(x, axes, keepdims)
    ms: mindspore.ops.any(x, axes, keepdims)
  logsumexp:
    params: {<<: *floats, axes: {axes: x}}
    reference: ref.reduction.logsumexp(x, axes, keepdims)
    pt: torch.logsumexp(x, axes, keepdims)
    tf: tf.reduce_logsumexp(x, axes, keepdims)
    pd: {call: "paddle.logsumexp(x, axes, keepdims)", when: x.ndim <= 4}
    ms: mindspore.ops.logsumexp(x, tuple(axes), keepdims)
  count_nonzero:
    params: {x: {tensor: [real, bool]}, axes: {axes: x, optional: true}, keepdims: *off, index_dtype: *index_dtype}
    reference: np.count_nonzero(x, axes and tuple(axes), keepdims=keepdims)
    returns: index
    grad: false
    pt: {call: "torch.count_nonzero(x, axes)", when: not keepdims}
    tf: {call: "tf.math.count_nonzero(x, axes, keepdims, dtype_of(index_dtype or 'int64'))", returns: index_dtype}
    pd: paddle.count_nonzero(x, axes, keepdims)
    ms: {call: "mindspore.ops.count_nonzero(x, tuple(axes or ()), keepdims, dtype_of(index_dtype or 'int32'))", returns: index_dtype}

  nansum:
    params: {<<: *floats, dtype: *wider}
    reference: np.nansum(x, axes and tuple(axes), keepdims=keepdims)
    returns: dtype
    pt: torch.nansum(x, axes, keepdims, dtype=dtype_of(dtype) if dtype else None)
    tf: {call: "tf.keras.ops.nansum(x, axes, keepdims)", when: dtype is None}
    pd: paddle.nansum(x, axes, dtype=dtype, keepdim=keepdims)
    ms: mindspore.ops.nansum(x, axes and tuple(axes), keepdims, dtype=dtype_of(dtype) if dtype else None)
  nanmean:
    params: {<<: *floats, dtype: *wider}
    reference: np.nanmean(x, axes and tuple(axes), keepdims=keepdims)
    returns: dtype
    pt: torch.nanmean(x, axes, keepdims, dtype=dtype_of(dtype) if dtype else None)
    tf: {call: "tf.keras.ops.nanmean(x, axes, keepdims)", when: dtype is None}
    pd: {call: "paddle.nanmean(x, axes, keepdims)", when: dtype is None}
    ms: mindspore.ops.nanmean(x, axes and tuple(axes), keepdims, dtype=dtype_of(dtype) if dtype else None)
  nanmax:
    params: &nan_along {<<: *along, x: {tensor: float}}
    accuracy: exact
    reference: np.fmax.reduce(x, axis, keepdims=keepdims)
    pt: {call: "torch.amax(x.masked_fill(x.isnan(), -np.inf), axis, keepdims)", composed: true}
    tf: tf.keras.ops.nanmax(x, axis, keepdims)
    pd: {call: "paddle.max(x.masked_fill(x.isnan(), -np.inf), axis, keepdims)", composed: true}
    ms: mindspore.numpy.nanmax(x, axis, keepdims=keepdims)
  nanmin:
    params: *nan_along
    accuracy: exact
    reference: np.fmin.reduce(x, axis, keepdims=keepdims)
    pt: {call: "torch.amin(x.masked_fill(x.isnan(), np.inf), axis, keepdims)", composed: true}
    tf: tf.keras.ops.nanmin(x, axis, keepdims)
    pd: {call: "paddle.min(x.masked_fill(x.isnan(), np.inf), axis, keepdims)", composed: true}
    ms: mindspore.numpy.nanmin(x, axis, keepdims=keepdims)
  nanvar:
    params: *nan_along
    reference: np.nanvar(x, axis, keepdims=keepdims)
    pt: {call: "torch.nanmean((x - torch.nanmean(x, axis, True)) ** 2, axis, keepdims)", composed: true, dtypes: [float32, float64]}
    tf: tf.keras.ops.nanvar(x, axis, keepdims)
    pd: {call: "paddle.nanmean((x - paddle.nanmean(x, axis, True)) ** 2, axis, keepdims)", composed: true, dtypes: [float32, float64]}
    ms: mindspore.numpy.nanvar(x, axis, x.dtype, keepdims=keepdims)

  var:
    <<: *spread
    reference: np.var(x, axes and tuple(axes), ddof=correction, keepdims=keepdims)
    pt: {call: "torch.var(x, axes, correction=correction, keepdim=keepdims)", defaults: {correction: 1}}
    tf:
      call: >-
        tf.math.reduce_variance(x, axes, keepdims) if correction == 0 else tf.math.reduce_variance(x, axes, keepdims)
        / float(1 - correction / np.prod(np.take(x.shape, axes) if axes else x.shape))
      when: &rescalable correction == 0 or (finfo.eps < 1e-6 and np.prod(np.take(x.shape, axes) if axes else x.shape) > correction)
      note: Always the population variance, which a correction rescales.
    pd: {call: "paddle.var(x, axes, keepdim=keepdims, correction=correction)", defaults: {correction: 1}}
    ms: {call: "mindspore.ops.var(x, axes and tuple(axes), correction, keepdims)", defaults: {ddof: 0}}
    forms:
      unbiased:
        params: {<<: *floats, correction: [1, 0]}
        pd: paddle.var(x, axes, correction == 1, keepdims)
  std:
    <<: *spread
    reference: np.std(x, axes and tuple(axes), ddof=correction, keepdims=keepdims)
    pt: {call: "torch.std(x, axes, correction=correction, keepdim=keepdims)", defaults: {correction: 1}}
    tf:
      call: >-
        tf.math.reduce_std(x, axes, keepdims) if correction == 0 else tf.math.reduce_std(x, axes, keepdims)
        / float(np.sqrt(1 - correction / np.prod(np.take(x.shape, axes) if axes else x.shape)))
      when: *rescalable
      note: Always the population deviation, which a correction rescales.
    pd: {call: "paddle.std(x, axes, correction == 1, keepdims)", when: correction < 2, defaults: {unbiased: true}}
    ms: {call: "mindspore.ops.std(x, axes and tuple(axes), correction, keepdims)", defaults: {ddof: 0}}
  var_mean:
    <<: *spread
    reference: (np.var(x, axes and tuple(axes), ddof=correction, keepdims=keepdims), np.mean(x, axes and tuple(axes), keepdims=keepdims))
    pt: {call: "torch.var_mean(x, axes, correction=correction, keepdim=keepdims)", defaults: {correction: 1}}
    tf: {call: "tf.nn.moments(x, axes, keepdims=keepdims)[::-1]", when: correction == 0, note: The mean comes first.}
    pd: {call: "(paddle.var(x, axes, keepdim=keepdims, correction=correction), paddle.mean(x, axes, keepdims))", composed: true}
    ms: {call: "mindspore.ops.var_mean(x, axes and tuple(axes), correction, keepdims)", defaults: {ddof: 0}}
  std_mean:
    <<: *spread
    reference: (np.std(x, axes and tuple(axes), ddof=correction, keepdims=keepdims), np.mean(x, axes and tuple(axes), keepdims=keepdims))
    pt: {call: "torch.std_mean(x, axes, correction=correction, keepdim=keepdims)", defaults: {correction: 1}}
    tf:
      call: (tf.math.reduce_std(x, axes, keepdims), tf.reduce_mean(x, axes, keepdims))
      when: correction == 0
      composed: true
      dtypes: [float32, float64]
    pd: {call: "(paddle.std(x, axes, correction == 1, keepdims), paddle.mean(x, axes, keepdims))", when: correction < 2, composed: true}
    ms: {call: "mindspore.ops.std_mean(x, axes and tuple(axes), correction, keepdims)", defaults: {ddof: 0}}
  cov:
    params: {x: {tensor: [float32, float64, float16], shape: [M, N]}, correction: [1, 0], transposed: *off}
    sizes: {M: [1, 4+]}
    reference: ref.reduction.cov(x, correction)
    conventions:
      - {when: "x.shape[1] <= correction", fact: "With no degrees of freedom left, a covariance is undefined."}
    pt: torch.cov(x, correction=correction)
    tf: {call: tf.keras.ops.cov(x), when: correction == 1}
    pd: paddle.linalg.cov(x.T, rowvar=False, ddof=correction == 1) if transposed else paddle.linalg.cov(x, ddof=correction == 1)
    ms: mindspore.ops.cov(x, correction=correction)
    forms:
      weighted:
        params:
          x: {tensor: [float32, float64], shape: [M, N]}
          correction: [1, 0]
          frequencies: {tensor: int64, shape: [N], range: [1, 4]}
          weights: {tensor: float, dtype: x, shape: [N], range: [0.25, 4], grad: false}
        sizes: {M: [1, 4+], N: [2, 5+]}
        reference: ref.reduction.weighted_cov(x, correction, frequencies, weights)
        pt: torch.cov(x, correction=correction, fweights=frequencies, aweights=weights)
        tf: {missing: tf.keras.ops.cov takes no weights.}
        pd: paddle.linalg.cov(x, ddof=correction == 1, fweights=frequencies, aweights=weights)
        ms: mindspore.ops.cov(x, correction=correction, fweights=frequencies, aweights=weights)
  corrcoef:
    params: {x: {tensor: [float32, float64], shape: [M, N]}, transposed: *off}
    sizes: {M: [2, 4+]}
    reference: ref.reduction.corrcoef(x)
    conventions:
      - when: (np.ptp(x, 1) == 0) | (np.ptp(x, 1) == 0)[:, None]
        fact: The correlation with a constant row is 0 / 0.
    pt: torch.corrcoef(x)
    tf: tf.keras.ops.corrcoef(x)
    pd: paddle.linalg.corrcoef(x.T, rowvar=False) if transposed else paddle.linalg.corrcoef(x)
    ms: mindspore.numpy.corrcoef(x.T if transposed else x, rowvar=not transposed, dtype=x.dtype)

  median:
    <<: *selection
    reference: ref.reduction.median(x, axis, keepdims)
    note: The lower of two middle values. Their average, which NumPy and Keras call the median, is `quantile` at 0.5.
    pt: torch.median(x, axis, keepdims)
    tf: {missing: tf.keras.ops.median averages the two middle values and returns no index.}
    pd: {call: "paddle.median(x, axis, keepdims, mode='min')", defaults: {mode: avg}}
    ms: mindspore.ops.median(x, axis, keepdims)
  nanmedian:
    <<: *selection
    params: *nan_along
    reference: ref.reduction.median(x, axis, keepdims, skip_nan=True)
    conventions:
      - targets: pd
        when: np.isnan(x).all(axis, keepdims=keepdims)
        satisfies: (got == 0) & (expected == 1)
        fact: A slice that is all NaN has no median, and its index is -1.
    pt: torch.nanmedian(x, axis, keepdims)
    tf: {missing: tf.keras.ops.nanmedian averages the two middle values and returns no index.}
    pd: {call: "paddle.nanmedian(x, axis, keepdims, mode='min')", defaults: {mode: avg}}
    ms: mindspore.ops.nanmedian(x, axis, keepdims)
  quantile:
    <<: *quantile
    reference: ref.reduction.quantile(x, q, axis, keepdims, method)
    pt: {call: "torch.quantile(x, q, axis, keepdims, interpolation=method)", when: x.size > 0}
    tf: tf.keras.ops.quantile(x, q, axis, method, keepdims)
    pd: paddle.quantile(x, q, axis, keepdims, method)
    ms: {missing: mindspore.ops.quantile has no CPU kernel.}
    forms:
      median:
        params: {x: {tensor: [float32, float64]}, q: [0.5], axis: {axis: x}, keepdims: bool, method: [linear]}
        pd: paddle.median(x, axis, keepdims, mode="avg")
  nanquantile:
    <<: *quantile
    reference: ref.reduction.quantile(x, q, axis, keepdims, method, skip_nan=True)
    pt: {call: "torch.nanquantile(x, q, axis, keepdims, interpolation=method)", when: x.size > 0}
    tf: {call: "tf.keras.ops.nanquantile(x, q, axis, method, keepdims)", dtypes: float32, grad: false}
    pd: paddle.nanquantile(x, q, axis, keepdims, method)
    ms: {missing: mindspore.ops.nanquantile has no CPU kernel.}
    forms:
      median:
        params: {x: {tensor: [float32, float64]}, q: [0.5], axis: {axis: x}, keepdims: bool, method: [linear]}
        pd: paddle.nanmedian(x, axis, keepdims, mode="avg")
  mode:
    <<: *selection
    reference: ref.reduction.mode(x, axis, keepdims)
    observe: >-
      ((x == (out[0] if keepdims else np.expand_dims(out[0], axis))).sum(axis, keepdims=keepdims),
      np.take_along_axis(x, out[1] if keepdims else np.expand_dims(out[1], axis), axis).reshape(out[0].shape) == out[0])
    grad: false
    note: Any of the most frequent values is right.
    conventions:
      - {when: "np.isnan(x).any(axis, keepdims=keepdims)", fact: "NaN equals nothing, so how often it occurs is undefined."}
    pt: torch.mode(x, axis, keepdims)
    tf: {missing: There is no mode.}
    pd: paddle.mode(x, axis, keepdims)
    ms: {missing: There is no mode.}

  vector_norm:
    params: {x: {tensor: float}, p: [2, 1, .inf, -.inf, 0, 3, 0.5], axis: {axis: x, optional: true}, keepdims: bool, dtype: *wider}
    reference: ref.reduction.norm(x, p, axis, keepdims)
    conventions:
      - {targets: tf, when: 'dtypes["x"] == "float16"', computes_in: own, fact: "It is not documented for float16, and keeps its sums in that dtype."}
    returns: dtype
    pt: torch.linalg.vector_norm(x, p, axis, keepdims, dtype=dtype_of(dtype) if dtype else None)
    tf: {call: "tf.norm(x, p, axis, keepdims)", when: p > 0 and dtype is None}
    pd: paddle.linalg.vector_norm(x, p, axis, keepdims, dtype=dtype)
    ms: mindspore.ops.vector_norm(x, p, axis, keepdims, dtype=dtype_of(dtype) if dtype else None)
    forms:
      norm: {pt: "torch.norm(x, p, axis, keepdims, dtype=dtype_of(dtype) if dtype else None)"}
  dist:
    params: {x: {tensor: float}, y: {tensor: float, dtype: x, broadcast: x}, p: [2, 1, 3, .inf, 0]}
    reference: ref.reduction.norm(x - y, p)
    pt: torch.dist(x, y, p)
    tf: {call: "tf.norm(x - y, p)", when: p > 0, composed: true, dtypes: [float32, float64]}
    pd: paddle.dist(x, y, p)
    ms: {call: "mindspore.ops.dist(x, y, p)", when: p != np.inf}
  trapezoid:
    params: {y: {tensor: float}, x: {tensor: float, dtype: y, shape: y, optional: true}, dx: [1.0, 0.25, 3.0], axis: {axis: y}}
    reference: ref.scan.trapezoids(y, x, dx, axis).sum(axis)
    pt: torch.trapezoid(y, dx=dx, dim=axis) if x is None else torch.trapz(y, x, dim=axis)
    tf: tf.keras.ops.trapezoid(y, x, dx, axis)
    pd: paddle.trapezoid(y, x, dx if x is None else None, axis)
    ms: mindspore.ops.trapz(y, x, dx=dx, dim=axis)

  histc:
    params: {x: {tensor: [float32, float64]}, bins: [4, 1, 2, 16], low: [-2.0, 0.0, -8.0], width: [4.0, 1.0, 16.0]}
    reference: ref.reduction.histogram(x, bins, low, width)
    accuracy: exact
    grad: false
    pt: {call: "torch.histc(x, bins, low, low + width)", returns: x}
    tf:
      call: tf.keras.ops.histogram(tf.reshape(x, [-1]), bins, (low, low + width))[0]
      returns: float
      note: tf.histogram_fixed_width differs. It counts values outside the range in the first and last bins.
    pd: paddle.histogram(x, bins, low, low + width)
    ms: {call: "mindspore.ops.histc(x, bins, low, low + width)", returns: x}
    forms:
      weighted:
        params:
          x: {tensor: [float32, float64], rank: 1, range: [-2, 2]}
          weights: {tensor: float, dtype: x, shape: x, range: [0.25, 4]}
          bins: [4, 1, 2, 16]
          low: [-2.0]
          width: [4.0]
          density: bool
        accuracy: normal
        reference: ref.reduction.weighted_histogram(x, weights, bins, low, width, density)
        pt: torch.histogram(x, bins, range=(low, low + width), weight=weights, density=density).hist
        tf: &no_weights {missing: It takes no weights.}
        pd: {call: "paddle.histogram(x, bins, low, low + width, weights, density)", returns: float}
        ms: *no_weights
  bincount:
    params:
      x: {tensor: [int32, int64], rank: 1, range: [0, 12]}
      minlength: {int: [0, 16]}
      maxlength: {int: ["max(minlength, 1)", 17], optional: true, default: null}
      binary: *off
      index_dtype: *index_dtype
    reference: ref.reduction.bincount(x, minlength, maxlength, binary)
    returns: index
    pt: {call: "torch.bincount(x, minlength=minlength)", when: &all_counts maxlength is None and not binary}
    tf:
      call: tf.math.bincount(x, minlength=minlength, maxlength=maxlength, dtype=dtype_of(index_dtype or "int32"), binary_output=binary)
      returns: index_dtype
    pd: {call: "paddle.bincount(x, minlength=minlength)", when: *all_counts}
    ms:
      call: mindspore.ops.bincount(x, minlength=minlength)
      when: x.size > 0 and maxlength is None and not binary
      returns: float32
      note: The counts are float32.
    forms:
      weighted:
        params:
          weights: {tensor: [float32, float64], shape: [N]}
          x: {tensor: [int32, int64], shape: [N], range: [0, 12]}
          minlength: {int: [0, 16]}
        reference: ref.indexing.update(np.zeros(len(np.bincount(x, minlength=minlength))), (x,), weights, "sum")
        returns: weights
        grad: false
        pt: torch.bincount(x, weights, minlength)
        tf: tf.math.bincount(x, weights, minlength)
        pd: paddle.bincount(x, weights, minlength)
        ms: {call: "mindspore.ops.bincount(x, weights, minlength)", when: x.size > 0, dtypes: float32}
      rows:
        params: {x: {tensor: [int32, int64], shape: [N, K], range: [0, 12]}, minlength: {int: [0, 16]}, binary: *off}
        reference: np.minimum((x[..., None] == np.arange(max(x.max() + 1, minlength))).sum(1), 1 if binary else x.size)
        pt: &one_vector {missing: It counts one vector.}
        tf: tf.math.bincount(x, minlength=minlength, axis=-1, binary_output=binary)
        pd: *one_vector
        ms: *one_vector
  segment_sum:
    params: {<<: *segments, by_offsets: *off}
    reference: ref.reduction.segment(x, ids, "sum")
    pt: >-
      torch.segment_reduce(x, "sum", offsets=torch.bincount(ids + 1).cumsum(0)) if by_offsets
      else torch.segment_reduce(x, "sum", lengths=torch.bincount(ids))
    tf: tf.math.segment_sum(x, ids)
    pd: paddle.geometric.segment_sum(x, ids)
    ms: mindspore.ops.unsorted_segment_sum(x, ids, ids[-1] + 1)
  segment_mean:
    params: {<<: *segments, x: {tensor: float, shape: [N, C]}}
    reference: ref.reduction.segment(x, ids, "mean")
    conventions: [*empty_segment]
    pt: torch.segment_reduce(x, "mean", lengths=torch.bincount(ids))
    tf: tf.math.segment_mean(x, ids)
    pd: paddle.geometric.segment_mean(x, ids)
    ms: {missing: There is no segment mean.}
  segment_max:
    params: *segments
    accuracy: exact
    reference: ref.reduction.segment(x, ids, "max")
    conventions: [*empty_segment]
    pt: torch.segment_reduce(x, "max", lengths=torch.bincount(ids))
    tf: tf.math.segment_max(x, ids)
    pd: paddle.geometric.segment_max(x, ids)
    ms: mindspore.ops.unsorted_segment_max(x, ids, int(ids[-1]) + 1)
  segment_min:
    params: *segments
    accuracy: exact
    reference: ref.reduction.segment(x, ids, "min")
    conventions: [*empty_segment]
    pt: torch.segment_reduce(x, "min", lengths=torch.bincount(ids))
    tf: tf.math.segment_min(x, ids)
    pd: paddle.geometric.segment_min(x, ids)
    ms: mindspore.ops.unsorted_segment_min(x, ids, int(ids[-1]) + 1)

  numel:
    params: {x: {tensor: [float32, int64, bool]}, index_dtype: *index_dtype}
    reference: np.array(x.size)
    returns: index
    grad: false
    pt: torch.numel(x)
    tf: {call: "tf.size(x, dtype_of(index_dtype) if index_dtype else None)", returns: index_dtype}
    pd: paddle.numel(x)
    ms: mindspore.ops.numel(x)
  is_nonzero:
    params: {x: {tensor: [real, bool], shape: [1]}}
    reference: np.array(x.item() != 0)
    grad: false
    conventions:
      - {targets: pd@static, behaves_as: x != 0, fact: "to_static turns bool(x) into a cast, which keeps the shape."}
    pt: torch.is_nonzero(x)
    tf: {call: "tf.reshape(tf.cast(x, tf.bool), [])", composed: true}
    pd: bool(x)
    ms: mindspore.ops.is_nonzero(x)
