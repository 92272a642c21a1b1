format: 1
extends: builtin
operators:
  eq:
    jx: jax.numpy.equal(x, y)
  ne:
    jx: jax.numpy.not_equal(x, y)
  lt:
    jx: jax.numpy.less(x, y)
  le:
    jx: jax.numpy.less_equal(x, y)
  gt:
    jx: jax.numpy.greater(x, y)
  ge:
    jx: jax.numpy.greater_equal(x, y)
  equal:
    jx: jax.numpy.array_equal(x, y)
    forms:
      equal_nan:
        jx: jax.numpy.array_equal(x, y, equal_nan=True)
  isclose:
    jx: jax.numpy.isclose(x, y, rtol, atol, equal_nan)
  allclose:
    jx: jax.numpy.allclose(x, y, rtol, atol, equal_nan)
  where:
    jx: jax.numpy.where(condition, x, y)
  isnan:
    jx: jax.numpy.isnan(x)
  isinf:
    jx: jax.numpy.isinf(x)
  isfinite:
    jx: jax.numpy.isfinite(x)
  isposinf:
    jx: jax.numpy.isposinf(x)
  isneginf:
    jx: jax.numpy.isneginf(x)
  isreal:
    jx: jax.numpy.isreal(x)
  signbit:
    jx: jax.numpy.signbit(x)
  logical_and:
    jx: jax.numpy.logical_and(x, y)
  logical_or:
    jx: jax.numpy.logical_or(x, y)
  logical_xor:
    jx: jax.numpy.logical_xor(x, y)
  logical_not:
    jx: jax.numpy.logical_not(x)
  bitwise_and:
    jx: jax.numpy.bitwise_and(x, y)
  bitwise_or:
    jx: jax.numpy.bitwise_or(x, y)
  bitwise_xor:
    jx: jax.numpy.bitwise_xor(x, y)
  bitwise_not:
    jx: jax.numpy.bitwise_not(x)
  bitwise_left_shift:
    jx: jax.numpy.bitwise_left_shift(x, y)
  bitwise_right_shift:
    jx: jax.numpy.bitwise_right_shift(x, y)
    forms:
      logical:
        jx: jax.lax.shift_right_logical(*jax.numpy.broadcast_arrays(x, y))
