format: 1
extends: builtin
imports: [jax.scipy.stats]
templates:
  - &only_jax {pt: null, tf: null, pd: null, ms: null}
operators:
  sum:
    jx: {call: "jax.numpy.sum(x, axes, keepdims=keepdims, promote_integers=False)", defaults: {promote_integers: true}}
  mean:
    jx: jax.numpy.mean(x, axes and tuple(axes), keepdims=keepdims)
    forms:
      dtype: {jx: "jax.numpy.mean(x, axes and tuple(axes), dtype_of(dtype), keepdims=keepdims)"}
  integer_mean:
    jx: {missing: The mean of integers is a float.}
  average:
    jx: jax.numpy.average(x, axis, weights)
    forms:
      returned: {jx: "jax.numpy.average(x, axis, weights, returned=True)"}
  prod:
    jx: {call: "jax.numpy.prod(x, axis, keepdims=keepdims, promote_integers=False)", defaults: {promote_integers: true}}
    forms:
      dtype: {jx: "jax.numpy.prod(x, axis, dtype_of(dtype), keepdims=keepdims)"}
  amax:
    jx: jax.numpy.max(x, axes, keepdims=keepdims)
    forms:
      masked: {jx: "jax.numpy.max(x, axis, keepdims=keepdims, initial=initial, where=mask)"}
  amin:
    jx: jax.numpy.min(x, axes, keepdims=keepdims)
    forms:
      masked: {jx: "jax.numpy.min(x, axis, keepdims=keepdims, initial=initial, where=mask)"}
  max:
    jx: {call: "(jax.numpy.max(x, axis, keepdims=keepdims), jax.numpy.argmax(x, axis, keepdims=keepdims))", composed: true}
  min:
    jx: {call: "(jax.numpy.min(x, axis, keepdims=keepdims), jax.numpy.argmin(x, axis, keepdims=keepdims))", composed: true}
  aminmax:
    jx: {call: "(jax.numpy.min(x, axis, keepdims=keepdims), jax.numpy.max(x, axis, keepdims=keepdims))", composed: true}
  ptp:
    jx: jax.numpy.ptp(x, axis, keepdims=keepdims)
  all:
    jx: jax.numpy.all(x, axes, keepdims=keepdims)
  any:
    jx: jax.numpy.any(x, axes, keepdims=keepdims)
  logsumexp:
    jx: jax.nn.logsumexp(x, tuple(axes), keepdims=keepdims)
    forms:
      weighted:
        <<: *only_jax
        params:
          x: {tensor: [float32, float64], range: [-60, 60]}
          weights: {tensor: float, dtype: x, shape: x, range: [0, 8]}
          axis: {axis: x}
        reference: np.log(np.sum(weights * np.exp(x), axis))
        pt: {call: "torch.log(torch.sum(weights * torch.exp(x.double()), axis)).to(x.dtype)", composed: true}
        jx: jax.scipy.special.logsumexp(x, axis, weights)
  count_nonzero:
    jx: jax.numpy.count_nonzero(x, axes and tuple(axes), keepdims)

  nansum:
    jx: jax.numpy.nansum(x, axes and tuple(axes), dtype_of(dtype) if dtype else None, keepdims=keepdims)
  nanmean:
    jx: jax.numpy.nanmean(x, axes and tuple(axes), dtype_of(dtype) if dtype else None, keepdims=keepdims)
  nanmax:
    jx: jax.numpy.nanmax(x, axis, keepdims=keepdims)
  nanmin:
    jx: jax.numpy.nanmin(x, axis, keepdims=keepdims)
  nanvar:
    jx: jax.numpy.nanvar(x, axis, keepdims=keepdims)

  var:
    jx: {call: "jax.numpy.var(x, axes, ddof=correction, keepdims=keepdims)", defaults: {ddof: 0}}
  std:
    jx: {call: "jax.numpy.std(x, axes, ddof=correction, keepdims=keepdims)", defaults: {ddof: 0}}
  var_mean:
    jx: {call: "(jax.numpy.var(x, axes, ddof=correction, keepdims=keepdims), jax.numpy.mean(x, axes, keepdims=keepdims))", composed: true}
  std_mean:
    jx: {call: "(jax.numpy.std(x, axes, ddof=correction, keepdims=keepdims), jax.numpy.mean(x, axes, keepdims=keepdims))", composed: true}
  cov:
    jx: jax.numpy.cov(x.T, rowvar=False, ddof=correction) if transposed else jax.numpy.cov(x, ddof=correction)
    forms:
      weighted: {jx: "jax.numpy.cov(x, ddof=correction, fweights=frequencies, aweights=weights)"}
  corrcoef:
    jx: jax.numpy.corrcoef(x.T, rowvar=False) if transposed else jax.numpy.corrcoef(x)

  median:
    jx:
      call: >-
        (jax.numpy.sort(x, axis).take(np.full([1] * keepdims, (x.shape[axis] - 1) // 2), axis),
        jax.numpy.argsort(x, axis).take(np.full([1] * keepdims, (x.shape[axis] - 1) // 2), axis))
      composed: true
  nanmedian:
    jx: {missing: jax.numpy.nanmedian averages the two middle values and returns no index.}
  quantile:
    jx: jax.numpy.quantile(x, q, axis, method=method, keepdims=keepdims)
    forms:
      median: {jx: "jax.numpy.median(x, axis, keepdims=keepdims)"}
  nanquantile:
    jx: jax.numpy.nanquantile(x, q, axis, method=method, keepdims=keepdims)
    forms:
      median: {jx: "jax.numpy.nanmedian(x, axis, keepdims=keepdims)"}
  mode:
    jx:
      call: >-
        (jax.scipy.stats.mode(x, range(x.ndim)[axis], keepdims=keepdims).mode,
        jax.numpy.argmax(x == jax.scipy.stats.mode(x, range(x.ndim)[axis], keepdims=True).mode, axis, keepdims=keepdims))
      composed: true
    forms:
      values:
        <<: *only_jax
        reference: ref.reduction.mode(x, axis, keepdims)[0]
        returns: x
        observe: (x == (out if keepdims else np.expand_dims(out, axis))).sum(axis, keepdims=keepdims)
        pt: torch.mode(x, axis, keepdims)[0]
        jx: jax.scipy.stats.mode(x, axis, keepdims=keepdims).mode

  vector_norm:
    jx: {call: "jax.numpy.linalg.vector_norm(x, axis=axis, keepdims=keepdims, ord=p)", when: dtype is None}
  dist:
    jx: {call: "jax.numpy.linalg.vector_norm(x - y, ord=p)", composed: true}
  trapezoid:
    jx: jax.numpy.trapezoid(y, x, dx, axis)

  histc:
    jx: {call: "jax.numpy.histogram(x, bins, (low, low + width))[0]", returns: float}
    forms:
      weighted: {jx: "jax.numpy.histogram(x, bins, (low, low + width), weights, density)[0]"}
  bincount:
    jx: {call: "jax.numpy.bincount(x, minlength=minlength)", when: maxlength is None and not binary}
    forms:
      weighted: {jx: "jax.numpy.bincount(x, weights, minlength)"}
  segment_sum:
    jx: jax.ops.segment_sum(x, ids, indices_are_sorted=True)
    forms:
      buckets:
        <<: *only_jax
        note: The ids come in any order, and those outside the range are dropped.
        params:
          x: {tensor: [float, int32], shape: [N, C]}
          ids: {tensor: [int32, int64], shape: [N], range: [-1, 4]}
          count: [4, 2]
          bucket_size: [null, 2, 3]
        reference: ref.indexing.update(np.zeros((count + 1, x.shape[1]), x.dtype), (ref.indexing.bounded(ids, count, "drop", False),), x, "sum")[:-1]
        jx: jax.ops.segment_sum(x, ids, count, bucket_size=bucket_size)
  segment_mean:
    jx: {call: "jax.ops.segment_sum(x, ids) / cast(jax.numpy.bincount(ids).clip(1)[:, None], x.dtype)", composed: true}
  segment_max:
    jx: jax.ops.segment_max(x, ids, indices_are_sorted=True)
  segment_min:
    jx: jax.ops.segment_min(x, ids, indices_are_sorted=True)

  numel:
    jx: jax.numpy.size(x)
  is_nonzero:
    jx: bool(x)
