# Elementwise functions of two or three tensors.
format: 1
defaults:
  elementwise: true
  params: {x: {tensor: float}, y: {tensor: float, dtype: x, broadcast: x}}
templates:
  - &numbers {x: {tensor: number}, y: {tensor: number, dtype: x, broadcast: x}}
  - &summands {<<: *numbers, alpha: {choice: [1, 2, -3], default: 1}}
  - &reals {x: {tensor: real}, y: {tensor: real, dtype: x, broadcast: x}}
  - &integers {x: {tensor: int}, y: {tensor: int, dtype: x, broadcast: x}}
  - &division {x: {tensor: real}, y: {tensor: real, dtype: x, broadcast: x, nonzero: true}}
  - &limits
    value: >-
      [np.iinfo(x.dtype).min, np.iinfo(x.dtype).max] if "int" in x.dtype else [-255 * 2.0**120, 255 * 2.0**120] if x.dtype == "bfloat16"
      else [np.finfo(x.dtype).min, np.finfo(x.dtype).max]
  - &scaled
    x: {tensor: float}
    y: {tensor: float, dtype: x, broadcast: x}
    z: {tensor: float, dtype: x, shape: y}
    value: [1.0, -0.5, 3.0]

operators:
  add:
    params: *summands
    accuracy: rounded
    reference: np.add(x, ref.elementwise.scaled(y, alpha))
    pt: {call: "torch.add(x, y, alpha=alpha)", defaults: {alpha: 1}}
    tf: {call: "tf.add(x, y)", when: alpha == 1}
    pd: {call: "paddle.add(x, y, alpha=alpha)", defaults: {alpha: 1}}
    ms: {call: "mindspore.ops.add(x, y)", when: alpha == 1}
    forms:
      ends:
        params: {<<: *reals, limits: *limits, end: [1, 0], alpha: {value: "limits[end]"}}
        tf: {missing: tf.add has no alpha.}
        ms: {missing: mindspore.ops.add has no alpha.}
  sub:
    params: *summands
    accuracy: rounded
    reference: np.subtract(x, ref.elementwise.scaled(y, alpha))
    pt: {call: "torch.sub(x, y, alpha=alpha)", defaults: {alpha: 1}}
    tf: {call: "tf.subtract(x, y)", when: alpha == 1}
    pd: {call: "paddle.subtract(x, y, alpha=alpha)", defaults: {alpha: 1}}
    ms: {call: "mindspore.ops.sub(x, y)", when: alpha == 1}
  mul:
    params: *numbers
    accuracy: rounded
    reference: np.multiply(x, y)
    pt: torch.mul(x, y)
    tf: tf.multiply(x, y)
    pd: paddle.multiply(x, y)
    ms: mindspore.ops.mul(x, y)
  div:
    params: {x: {tensor: [float, complex]}, y: {tensor: [float, complex], dtype: x, broadcast: x}}
    accuracy: rounded
    reference: np.divide(x, y)
    conventions:
      - when: np.iscomplexobj(x) & np.isfinite(x) & np.isinf(y)
        behaves_as: np.zeros_like(x * y)
        fact: C99 counts a complex number with one infinite part as infinite, so a finite number over it is 0. NumPy gives NaN.
    pt: torch.div(x, y)
    tf: tf.divide(x, y)
    pd: paddle.divide(x, y)
    ms: mindspore.ops.div(x, y)
  true_divide:
    alias_of: div
    params: *integers
    reference: np.true_divide(x, y)
    note: Integers divided to a float. TensorFlow gives float64 for int32 and int64, where PyTorch gives float32.
    pt: torch.true_divide(x, y)
    tf: tf.truediv(x, y)
    pd: paddle.true_divide(x, y)
    ms: mindspore.ops.true_divide(x, y)
  divide_no_nan:
    accuracy: rounded
    reference: np.where(y == 0, 0, x / y)
    pt: {call: "torch.where(y == 0, 0, x / torch.where(y == 0, 1, y))", composed: true}
    tf: tf.math.divide_no_nan(x, y)
    pd: {call: "(x / y.masked_fill(y == 0, 1)).masked_fill(y == 0, 0)", composed: true}
    ms: mindspore.ops.DivNoNan()(x, y)
  floor_divide:
    params: *division
    accuracy: rounded
    grad: false
    reference: np.floor_divide(x, y)
    conventions:
      - targets: [tf, pd, ms]
        when: x.dtype.kind == 'f'
        behaves_as: np.floor(ref.elementwise.rounded(x / y, finfo))
        fact: It is documented as floor(x / y), and the quotient is rounded first, so 1 // 0.1 is 10 where Python gives 9.
    pt: torch.floor_divide(x, y)
    tf: tf.math.floordiv(x, y)
    pd: paddle.floor_divide(x, y)
    ms: mindspore.ops.floor_divide(x, y)
  trunc_divide:
    params: *division
    accuracy: rounded
    grad: false
    reference: np.trunc(x / y) if x.dtype.kind == 'f' else (x - np.fmod(x, y)) // y
    pt: torch.div(x, y, rounding_mode='trunc')
    tf: tf.truncatediv(x, y)
    pd: paddle.divide(x, y, rounding_mode='trunc')
    ms: mindspore.ops.div(x, y, rounding_mode='trunc')
  remainder:
    params: *division
    accuracy: rounded
    reference: np.remainder(x, y)
    note: The result has the sign of y.
    conventions:
      - targets: ms
        when: x.dtype.kind == 'f'
        behaves_as: x - ref.elementwise.rounded(ref.elementwise.rounded(np.floor(x / y), finfo) * y, finfo)
        fact: mindspore.ops.remainder is documented as x - floor(x / y) * y, with a warning about its accuracy.
    pt: torch.remainder(x, y)
    tf: tf.math.floormod(x, y)
    pd: paddle.remainder(x, y)
    ms: mindspore.ops.remainder(x, y)
  fmod:
    params: *division
    accuracy: rounded
    reference: np.fmod(x, y)
    note: The result has the sign of x.
    pt: torch.fmod(x, y)
    tf: tf.truncatemod(x, y)
    pd: {call: "paddle.remainder(x, paddle.where(x < 0, -paddle.abs(y), paddle.abs(y)))", composed: true, dtypes: float}
    ms: mindspore.ops.fmod(x, y)
  gcd:
    params: *integers
    reference: np.gcd(x, y)
    conventions: [{when: "np.gcd(x, y) < 0", fact: The magnitude of the most negative integer does not fit its dtype.}]
    pt: torch.gcd(x, y)
    tf: tf.keras.ops.gcd(x, y)
    pd: {call: "paddle.gcd(x, y)", dtypes: [int32, int64]}
    ms: mindspore.ops.gcd(x, y)
  lcm:
    params: *integers
    reference: np.lcm(x, y)
    conventions:
      - when: abs(x.astype('O') * y.astype('O')) > np.gcd(x.astype('O'), y.astype('O')) * np.iinfo(x.dtype).max
        fact: The least common multiple does not fit the dtype.
    pt: torch.lcm(x, y)
    tf: tf.keras.ops.lcm(x, y)
    pd: {call: "paddle.lcm(x, y)", dtypes: [int32, int64]}
    ms: mindspore.ops.lcm(x, y)

  pow:
    reference: np.power(x, y)
    pt: torch.pow(x, y)
    tf: tf.pow(x, y)
    pd: paddle.pow(x, y)
    ms: mindspore.ops.pow(x, y)
  float_power:
    alias_of: pow
    params: {x: {tensor: [float32, float16, int32]}, y: {tensor: real, dtype: x, broadcast: x}}
    reference: np.float_power(x, y)
    returns: float64
    pt: torch.float_power(x, y)
    tf:
      call: tf.pow(cast(x, 'float64'), cast(y, 'float64'))
      composed: true
      note: The float_power of Keras and of tf.experimental.numpy does not widen to float64.
    pd: {call: "paddle.pow(cast(x, 'float64'), cast(y, 'float64'))", composed: true}
    ms: mindspore.ops.float_power(x, y)
  ldexp:
    params: {x: {tensor: float}, exponent: {tensor: int32, shape: x}}
    accuracy: rounded
    reference: np.ldexp(x, exponent)
    pt: torch.ldexp(x, exponent)
    tf: tf.keras.ops.ldexp(x, exponent)
    pd: {call: "paddle.ldexp(x, exponent)", dtypes: [float32, float64]}
    ms: mindspore.ops.ldexp(x, exponent)
  squared_difference:
    reference: np.square(x - y)
    pt: {call: torch.square(x - y), composed: true}
    tf: tf.math.squared_difference(x, y)
    pd: paddle.nn.functional.square_error_cost(x, y)
    ms: mindspore.ops.SquaredDifference()(x, y)
  hypot:
    reference: np.hypot(x, y)
    pt: torch.hypot(x, y)
    tf: tf.keras.ops.hypot(x, y)
    pd: paddle.hypot(x, y)
    ms: mindspore.ops.hypot(x, y)
  atan2:
    params: {y: {tensor: float}, x: {tensor: float, dtype: y, broadcast: y}}
    reference: np.arctan2(y, x)
    pt: torch.atan2(y, x)
    tf: tf.atan2(y, x)
    pd: paddle.atan2(y, x)
    ms: mindspore.ops.atan2(y, x)
  logaddexp:
    reference: np.logaddexp(x, y)
    pt: torch.logaddexp(x, y)
    tf: tf.keras.ops.logaddexp(x, y)
    pd: paddle.logaddexp(x, y)
    ms: mindspore.ops.logaddexp(x, y)
    forms:
      numpy: {ms: "mindspore.numpy.logaddexp(x, y)"}
  logaddexp2:
    reference: np.logaddexp2(x, y)
    pt: torch.logaddexp2(x, y)
    tf: tf.keras.ops.logaddexp2(x, y)
    pd: {call: "paddle.maximum(x, y) + paddle.log2(1 + 2 ** -paddle.abs(x - y))", composed: true}
    ms: mindspore.ops.logaddexp2(x, y)

  maximum:
    params: *reals
    accuracy: exact
    reference: np.maximum(x, y)
    pt: {call: "torch.maximum(x, y)", subgradient: least}
    tf: tf.maximum(x, y)
    pd: paddle.maximum(x, y)
    ms: mindspore.ops.maximum(x, y)
    forms: {clamp: {pt: "torch.clamp(x, min=y)"}}
  minimum:
    params: *reals
    accuracy: exact
    reference: np.minimum(x, y)
    pt: {call: "torch.minimum(x, y)", subgradient: least}
    tf: tf.minimum(x, y)
    pd: paddle.minimum(x, y)
    ms: mindspore.ops.minimum(x, y)
    forms: {clamp: {pt: "torch.clamp(x, max=y)"}}
  fmax:
    accuracy: exact
    reference: np.fmax(x, y)
    pt: torch.fmax(x, y)
    tf: tf.keras.ops.fmax(x, y)
    pd: paddle.fmax(x, y)
    ms: mindspore.ops.fmax(x, y)
  fmin:
    accuracy: exact
    reference: np.fmin(x, y)
    pt: torch.fmin(x, y)
    tf: tf.keras.ops.fmin(x, y)
    pd: paddle.fmin(x, y)
    ms: {call: "-mindspore.ops.fmax(-x, -y)", composed: true, note: mindspore.ops.fmin has no CPU kernel.}
  clamp:
    params: {x: {tensor: [float, signed]}, low: {int: [-3, 3]}, high: {int: [low, 6]}}
    accuracy: exact
    reference: np.clip(x, low, high)
    conventions:
      - {when: low > high, fact: No value lies between bounds that are in the wrong order.}
      - {when: (x == low) & (low == high), check: gradient, fact: "The gradient passes at a bound, even when both bounds are one point."}
    pt: torch.clamp(x, low, high)
    tf: tf.clip_by_value(x, low, high)
    pd: paddle.clip(x, low, high)
    ms: mindspore.ops.clamp(x, low, high)
    forms:
      ends:  # Bounds at the ends of the dtype, and as near to them as an integer can be.
        params:
          x: {tensor: real}
          limits: *limits
          inset: [0, 1]
          low: {value: "limits[0] + inset"}
          high: {value: "limits[1] - inset"}
  heaviside:
    accuracy: exact
    reference: np.heaviside(x, y)
    pt: torch.heaviside(x, y)
    tf: tf.keras.ops.heaviside(x, y)
    pd: paddle.heaviside(x, y)
    ms: mindspore.ops.heaviside(x, y)
  copysign:
    accuracy: exact
    reference: np.copysign(x, y)
    conventions: [{when: np.isnan(y), behaves_as: "np.copysign(x, -y)", fact: The sign of a NaN carries no meaning.}]
    pt: torch.copysign(x, y)
    tf: tf.keras.ops.copysign(x, y)
    pd: paddle.copysign(x, y)
    ms: mindspore.ops.copysign(x, y)
  nextafter:
    params: {x: {tensor: [float32, float64]}, y: {tensor: float, dtype: x, broadcast: x}}
    accuracy: exact
    grad: false
    reference: np.nextafter(x.astype(dtypes['x']), y.astype(dtypes['x']))
    pt: torch.nextafter(x, y)
    tf: tf.math.nextafter(x, y)
    pd: paddle.nextafter(x, y)
    ms:
      call: mindspore.ops.nextafter(x, y)
      when: x.shape == y.shape
      note: It does not broadcast. Unequal shapes give garbage instead of an error.

  lerp:
    params:
      x: {tensor: float}
      y: {tensor: float, dtype: x, broadcast: x}
      weight: {tensor: float, dtype: x, shape: y, domain: [0, 1]}
    reference: x + weight * (y - x)
    conventions:
      - when: np.isinf(x) | np.isinf(y) | np.isinf(weight)
        fact: It is documented as x + weight * (y - x), and a term of that is not finite. Equal formulas then differ.
    pt: torch.lerp(x, y, weight)
    tf: {call: x + weight * (y - x), composed: true}
    pd: paddle.lerp(x, y, weight)
    ms: mindspore.ops.lerp(x, y, weight)
  addcmul:
    params: *scaled
    reference: x + value * y * z
    pt: torch.addcmul(x, y, z, value=value)
    tf: {call: x + value * y * z, composed: true}
    pd: {call: x + value * y * z, composed: true}
    ms: mindspore.ops.addcmul(x, y, z, mindspore.Tensor(value, x.dtype))
  addcdiv:
    params: *scaled
    reference: x + value * y / z
    pt: torch.addcdiv(x, y, z, value=value)
    tf: {call: x + value * y / z, composed: true}
    pd: {call: x + value * y / z, composed: true}
    ms: mindspore.ops.addcdiv(x, y, z, mindspore.Tensor(value, x.dtype))
