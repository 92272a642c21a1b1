# Comparisons, tests of single values, and logical and bitwise operators.
format: 1
defaults:
  elementwise: true
  accuracy: exact
  grad: false
  params: {x: {tensor: real}, y: {tensor: real, dtype: x, broadcast: x}}
templates:
  - &anything {x: {tensor: any}, y: {tensor: any, dtype: x, broadcast: x}}
  - &floats {x: {tensor: float}}
  - &inexact {x: {tensor: [float, complex]}}
  - &truths {x: {tensor: bool}, y: {tensor: bool, broadcast: x}}
  - &bits {x: {tensor: [int, bool]}, y: {tensor: [int, bool], dtype: x, broadcast: x}}
  - &shift
    params: {x: {tensor: int}, y: {tensor: int, dtype: x, broadcast: x}}
    conventions:
      - when: (y < 0) | (y >= 8 * x.itemsize)
        fact: A shift by a negative count, or by the width of the dtype or more, is left to the implementation.
  - &tolerances
    x: {tensor: float}
    y: {tensor: float, dtype: x, shape: x}
    rtol: [1e-5, 0.0, 0.125]
    atol: [1e-8, 0.0, 0.5]
    equal_nan: bool

operators:
  eq:
    params: *anything
    reference: np.equal(x, y)
    pt: torch.eq(x, y)
    tf: tf.equal(x, y)
    pd: paddle.equal(x, y)
    ms: mindspore.ops.equal(x, y)
  ne:
    params: *anything
    reference: np.not_equal(x, y)
    pt: torch.ne(x, y)
    tf: tf.not_equal(x, y)
    pd: paddle.not_equal(x, y)
    ms: mindspore.ops.not_equal(x, y)
  lt:
    reference: np.less(x, y)
    pt: torch.lt(x, y)
    tf: tf.less(x, y)
    pd: paddle.less_than(x, y)
    ms: mindspore.ops.less(x, y)
  le:
    reference: np.less_equal(x, y)
    pt: torch.le(x, y)
    tf: tf.less_equal(x, y)
    pd: paddle.less_equal(x, y)
    ms: mindspore.ops.less_equal(x, y)
  gt:
    reference: np.greater(x, y)
    pt: torch.gt(x, y)
    tf: tf.greater(x, y)
    pd: paddle.greater_than(x, y)
    ms: mindspore.ops.greater(x, y)
  ge:
    reference: np.greater_equal(x, y)
    pt: torch.ge(x, y)
    tf: tf.greater_equal(x, y)
    pd: paddle.greater_equal(x, y)
    ms: mindspore.ops.greater_equal(x, y)
  equal:
    params: {x: {tensor: [real, bool]}, y: {tensor: any, dtype: x, shape: x}}
    elementwise: false
    reference: np.array_equal(x, y)
    note: One truth value for whole tensors. The other frameworks' `equal` is elementwise, as `eq` is.
    pt: torch.tensor(torch.equal(x, y), device=x.device)
    tf: tf.experimental.numpy.array_equal(x, y)
    pd: paddle.equal_all(x, y)
    ms: mindspore.numpy.array_equal(x, y)
    forms:
      equal_nan:
        params: {x: {tensor: [float32, float64]}, y: {tensor: float, dtype: x, shape: x}}
        reference: np.all((x == y) | (np.isnan(x) & np.isnan(y))) if x.shape == y.shape else np.array(False)
        pt: {call: "torch.all((x == y) | (x.isnan() & y.isnan()))", when: x.shape == y.shape, composed: true}
        tf: &nan_differs {missing: NaN never equals NaN.}
        pd: *nan_differs
        ms: mindspore.numpy.array_equal(x, y, equal_nan=True)
        examples:
          - {x: {dtype: float32, values: [1, .nan]}, y: {dtype: float32, values: [1, .nan]}}
  isclose:
    params: *tolerances
    reference: np.isclose(x, y, rtol, atol, equal_nan)
    pt: torch.isclose(x, y, rtol, atol, equal_nan)
    tf: tf.keras.ops.isclose(x, y, rtol, atol, equal_nan)
    pd: paddle.isclose(x, y, rtol, atol, equal_nan)
    ms: mindspore.ops.isclose(x, y, rtol, atol, equal_nan)
  allclose:
    params: *tolerances
    elementwise: false
    reference: np.allclose(x, y, rtol, atol, equal_nan)
    pt: torch.tensor(torch.allclose(x, y, rtol, atol, equal_nan), device=x.device)
    tf: tf.keras.ops.allclose(x, y, rtol, atol, equal_nan)
    pd: paddle.allclose(x, y, rtol, atol, equal_nan)
    ms: {call: "mindspore.ops.isclose(x, y, rtol, atol, equal_nan).all()", composed: true}
  where:
    params:
      condition: {tensor: bool, broadcast: x}
      x: {tensor: any}
      y: {tensor: any, dtype: x, shape: x}
    grad: true
    reference: np.where(condition, x, y)
    pt: torch.where(condition, x, y)
    tf: tf.where(condition, x, y)
    pd: paddle.where(condition, x, y)
    ms: mindspore.ops.where(condition, x, y)

  isnan:
    params: *inexact
    reference: np.isnan(x)
    pt: torch.isnan(x)
    tf: tf.math.is_nan(x)
    pd: paddle.isnan(x)
    ms: mindspore.ops.isnan(x)
  isinf:
    params: *inexact
    reference: np.isinf(x)
    pt: torch.isinf(x)
    tf: tf.math.is_inf(x)
    pd: paddle.isinf(x)
    ms: mindspore.ops.isinf(x)
  isfinite:
    params: *inexact
    reference: np.isfinite(x)
    pt: torch.isfinite(x)
    tf: tf.math.is_finite(x)
    pd: paddle.isfinite(x)
    ms: mindspore.ops.isfinite(x)
  isposinf:
    params: *floats
    reference: np.isposinf(x)
    pt: torch.isposinf(x)
    tf: tf.keras.ops.isposinf(x)
    pd: paddle.isposinf(x)
    ms: mindspore.ops.isposinf(x)
  isneginf:
    params: *floats
    reference: np.isneginf(x)
    pt: torch.isneginf(x)
    tf: tf.keras.ops.isneginf(x)
    pd: paddle.isneginf(x)
    ms: mindspore.ops.isneginf(x)
  isreal:
    params: *inexact
    reference: np.isreal(x)
    pt: torch.isreal(x)
    tf: tf.keras.ops.isreal(x)
    pd: paddle.isreal(x)
    ms: mindspore.ops.isreal(x)
  signbit:
    params: {x: {tensor: real}}
    reference: np.signbit(x)
    conventions:
      - {when: np.isnan(x), fact: The sign of a NaN carries no meaning.}
      - {targets: ms, when: x == 0, behaves_as: x < 0, fact: "mindspore.ops.signbit is documented as x < 0, so it is false for -0.0."}
    pt: torch.signbit(x)
    tf: tf.keras.ops.signbit(x)
    pd: paddle.signbit(x)
    ms: mindspore.ops.signbit(x)

  logical_and:
    params: *truths
    reference: np.logical_and(x, y)
    pt: torch.logical_and(x, y)
    tf: tf.math.logical_and(x, y)
    pd: paddle.logical_and(x, y)
    ms: mindspore.ops.logical_and(x, y)
  logical_or:
    params: *truths
    reference: np.logical_or(x, y)
    pt: torch.logical_or(x, y)
    tf: tf.math.logical_or(x, y)
    pd: paddle.logical_or(x, y)
    ms: mindspore.ops.logical_or(x, y)
  logical_xor:
    params: *truths
    reference: np.logical_xor(x, y)
    pt: torch.logical_xor(x, y)
    tf: tf.math.logical_xor(x, y)
    pd: paddle.logical_xor(x, y)
    ms: mindspore.ops.logical_xor(x, y)
  logical_not:
    params: {x: {tensor: bool}}
    reference: np.logical_not(x)
    pt: torch.logical_not(x)
    tf: tf.math.logical_not(x)
    pd: paddle.logical_not(x)
    ms: mindspore.ops.logical_not(x)

  bitwise_and:
    params: *bits
    reference: np.bitwise_and(x, y)
    pt: torch.bitwise_and(x, y)
    tf: tf.bitwise.bitwise_and(x, y)
    pd: paddle.bitwise_and(x, y)
    ms: mindspore.ops.bitwise_and(x, y)
  bitwise_or:
    params: *bits
    reference: np.bitwise_or(x, y)
    pt: torch.bitwise_or(x, y)
    tf: tf.bitwise.bitwise_or(x, y)
    pd: paddle.bitwise_or(x, y)
    ms: mindspore.ops.bitwise_or(x, y)
  bitwise_xor:
    params: *bits
    reference: np.bitwise_xor(x, y)
    pt: torch.bitwise_xor(x, y)
    tf: tf.bitwise.bitwise_xor(x, y)
    pd: paddle.bitwise_xor(x, y)
    ms: mindspore.ops.bitwise_xor(x, y)
  bitwise_not:
    params: {x: {tensor: [int, bool]}}
    reference: np.invert(x)
    pt: torch.bitwise_not(x)
    tf: tf.bitwise.invert(x)
    pd: paddle.bitwise_not(x)
    ms: mindspore.ops.invert(x)
  bitwise_left_shift:
    <<: *shift
    reference: np.left_shift(x, y)
    pt: torch.bitwise_left_shift(x, y)
    tf: tf.bitwise.left_shift(x, y)
    pd: paddle.bitwise_left_shift(x, y)
    ms: mindspore.ops.bitwise_left_shift(x, y)
    forms:
      logical: {pd: "paddle.bitwise_left_shift(x, y, is_arithmetic=False)"}
  bitwise_right_shift:
    <<: *shift
    reference: np.right_shift(x, y)
    pt: torch.bitwise_right_shift(x, y)
    tf: tf.bitwise.right_shift(x, y)
    pd: paddle.bitwise_right_shift(x, y)
    ms: mindspore.ops.bitwise_right_shift(x, y)
    forms:
      logical:  # Zeros come in from the left, whatever the sign.
        reference: np.right_shift(x.astype("u%d" % x.itemsize), y.astype("u%d" % x.itemsize)).astype(x.dtype)
        pt: {call: "torch.where(y == 0, x, (x >> 1 & torch.iinfo(x.dtype).max) >> y - 1)", composed: true, dtypes: signed}
        tf: {missing: A signed integer is always shifted arithmetically.}
        pd: paddle.bitwise_right_shift(x, y, is_arithmetic=False)
        ms: {missing: A signed integer is always shifted arithmetically.}
