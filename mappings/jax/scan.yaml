format: 1
extends: builtin
templates:
  - &only_jax {pt: null, tf: null, pd: null, ms: null}
  - &values {<<: *only_jax, params: {x: {tensor: real}, axis: {axis: x}, reverse: bool}, returns: x, observe: null}
operators:
  cumsum:
    jx: {call: "jax.numpy.cumsum(x, axis) if not reverse else jax.lax.cumsum(x, range(x.ndim)[axis], True)", when: not exclusive}
    forms:
      dtype: {jx: "jax.numpy.cumsum(x, axis, dtype_of(dtype))"}
  cumprod:
    jx: {call: "jax.numpy.cumprod(x, axis) if not reverse else jax.lax.cumprod(x, range(x.ndim)[axis], True)", when: not exclusive}
    forms:
      dtype: {jx: "jax.numpy.cumprod(x, axis, dtype_of(dtype))"}
  cummax:
    jx:
      call: >-
        (jax.lax.cummax(x, range(x.ndim)[axis]),
        jax.lax.cummax((x == jax.lax.cummax(x, range(x.ndim)[axis])) * np.indices(x.shape, sparse=True)[axis], range(x.ndim)[axis]))
      composed: true
    forms:
      values:
        <<: *values
        reference: np.flip(np.maximum.accumulate(np.flip(x, axis), axis), axis) if reverse else np.maximum.accumulate(x, axis)
        pt: {call: "torch.cummax(x, axis)[0]", when: not reverse}
        jx: jax.lax.cummax(x, range(x.ndim)[axis], reverse)
  cummin:
    jx:
      call: >-
        (jax.lax.cummin(x, range(x.ndim)[axis]),
        jax.lax.cummax((x == jax.lax.cummin(x, range(x.ndim)[axis])) * np.indices(x.shape, sparse=True)[axis], range(x.ndim)[axis]))
      composed: true
    forms:
      values:
        <<: *values
        reference: np.flip(np.minimum.accumulate(np.flip(x, axis), axis), axis) if reverse else np.minimum.accumulate(x, axis)
        pt: {call: "torch.cummin(x, axis)[0]", when: not reverse}
        jx: jax.lax.cummin(x, range(x.ndim)[axis], reverse)
  logcumsumexp:
    jx: {call: "jax.lax.cumlogsumexp(x, range(x.ndim)[axis], reverse)", when: not exclusive}
  nancumsum:
    jx: jax.numpy.nancumsum(x, axis, dtype_of(dtype) if dtype else None)
  diff:
    jx: jax.numpy.diff(x, n, axis, prepend, append)
  gradient:
    jx: {call: "jax.numpy.gradient(x, spacing, axis=axis)", when: edge_order == 1}
  cumulative_trapezoid:
    jx: {missing: There is only the total.}
