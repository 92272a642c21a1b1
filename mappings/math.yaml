# Elementwise functions of one tensor, complex parts, and casts.
format: 1
defaults:
  elementwise: true
  params: {x: {tensor: [float, complex]}}
templates:
  - &floats {x: {tensor: float}}
  - &numbers {x: {tensor: number}}
  - &complexes {x: {tensor: complex}}
  - &positive {x: {tensor: [float, complex], domain: [0, .inf]}}
  - &unit {x: {tensor: [float, complex], domain: [-1, 1]}}
  - &infinite_parts
    when: np.iscomplexobj(x) & ~np.isfinite(x)
    fact: No standard fixes the parts of this function for a complex number that is not finite.

operators:
  abs:
    params: *numbers
    accuracy: rounded
    reference: np.abs(x)
    pt: {call: torch.abs(x), subgradient: least}
    tf: tf.abs(x)
    pd: paddle.abs(x)
    ms: mindspore.ops.abs(x)
  neg:
    params: *numbers
    accuracy: exact
    reference: np.negative(x)
    pt: torch.neg(x)
    tf: tf.negative(x)
    pd: paddle.neg(x)
    ms: mindspore.ops.neg(x)
  sign:
    params: {x: {tensor: real}}
    accuracy: exact
    reference: np.sign(x)
    pt: torch.sign(x)
    tf: tf.sign(x)
    pd: paddle.sign(x)
    ms: mindspore.ops.sign(x)
  sgn:
    params: *complexes
    reference: np.where(x == 0, 0, np.exp(1j * np.angle(x)))
    conventions: [*infinite_parts]
    pt: torch.sgn(x)
    tf: tf.sign(x)
    pd: paddle.sgn(x)
    ms: mindspore.ops.sgn(x)
  square:
    params: *numbers
    reference: np.square(x)
    conventions: [*infinite_parts]
    pt: torch.square(x)
    tf: tf.square(x)
    pd: paddle.square(x)
    ms: mindspore.ops.square(x)
  reciprocal:
    reference: np.reciprocal(x)
    conventions: [*infinite_parts]
    pt: torch.reciprocal(x)
    tf: tf.math.reciprocal(x)
    pd: paddle.reciprocal(x)
    ms: mindspore.ops.reciprocal(x)
  sqrt:
    params: *positive
    reference: np.sqrt(x)
    pt: torch.sqrt(x)
    tf: tf.sqrt(x)
    pd: paddle.sqrt(x)
    ms: mindspore.ops.sqrt(x)
  rsqrt:
    params: *positive
    reference: np.reciprocal(np.sqrt(x))
    conventions: [*infinite_parts]
    pt: torch.rsqrt(x)
    tf: tf.math.rsqrt(x)
    pd: paddle.rsqrt(x)
    ms: mindspore.ops.rsqrt(x)
  cbrt:
    params: *floats
    reference: np.cbrt(x)
    pt: {call: "torch.copysign(torch.pow(torch.abs(x), 1 / 3), x)", composed: true}
    tf: tf.keras.ops.cbrt(x)
    pd: {call: "paddle.copysign(paddle.pow(paddle.abs(x), paddle.ones_like(x) / 3), x)", composed: true}
    ms: {call: mindspore.numpy.cbrt(x), dtypes: [float32, float64, float16]}

  exp:
    reference: np.exp(x)
    pt: torch.exp(x)
    tf: tf.exp(x)
    pd: paddle.exp(x)
    ms: mindspore.ops.exp(x)
  exp2:
    params: *floats
    reference: np.exp2(x)
    pt: torch.exp2(x)
    tf: tf.keras.ops.exp2(x)
    pd: {call: "paddle.pow(paddle.full_like(x, 2), x)", composed: true}
    ms: mindspore.ops.exp2(x)
  expm1:
    params: *floats
    accuracy: relative
    reference: np.expm1(x)
    pt: torch.expm1(x)
    tf: tf.math.expm1(x)
    pd: paddle.expm1(x)
    ms: mindspore.ops.expm1(x)
  log:
    params: *positive
    reference: np.log(x)
    pt: torch.log(x)
    tf: tf.math.log(x)
    pd: paddle.log(x)
    ms: mindspore.ops.log(x)
  log2:
    params: &positive_floats {x: {tensor: float, domain: [0, .inf]}}
    reference: np.log2(x)
    pt: torch.log2(x)
    tf: tf.keras.ops.log2(x)
    pd: paddle.log2(x)
    ms: mindspore.ops.log2(x)
  log10:
    params: *positive_floats
    reference: np.log10(x)
    pt: torch.log10(x)
    tf: tf.keras.ops.log10(x)
    pd: paddle.log10(x)
    ms: mindspore.ops.log10(x)
  log1p:
    params: {x: {tensor: float, domain: [-1, .inf]}}
    accuracy: relative
    reference: np.log1p(x)
    pt: torch.log1p(x)
    tf: tf.math.log1p(x)
    pd: paddle.log1p(x)
    ms: mindspore.ops.log1p(x)

  sin:
    reference: np.sin(x)
    pt: torch.sin(x)
    tf: tf.sin(x)
    pd: paddle.sin(x)
    ms: mindspore.ops.sin(x)
  cos:
    reference: np.cos(x)
    pt: torch.cos(x)
    tf: tf.cos(x)
    pd: paddle.cos(x)
    ms: mindspore.ops.cos(x)
  tan:
    reference: np.tan(x)
    pt: torch.tan(x)
    tf: tf.tan(x)
    pd: paddle.tan(x)
    ms: mindspore.ops.tan(x)
  asin:
    params: *unit
    reference: np.arcsin(x)
    pt: torch.asin(x)
    tf: tf.asin(x)
    pd: paddle.asin(x)
    ms: mindspore.ops.asin(x)
  acos:
    params: *unit
    reference: np.arccos(x)
    pt: torch.acos(x)
    tf: tf.acos(x)
    pd: paddle.acos(x)
    ms: mindspore.ops.acos(x)
  atan:
    reference: np.arctan(x)
    pt: torch.atan(x)
    tf: tf.atan(x)
    pd: paddle.atan(x)
    ms: mindspore.ops.atan(x)
  sinh:
    reference: np.sinh(x)
    pt: torch.sinh(x)
    tf: tf.sinh(x)
    pd: paddle.sinh(x)
    ms: mindspore.ops.sinh(x)
  cosh:
    reference: np.cosh(x)
    pt: torch.cosh(x)
    tf: tf.cosh(x)
    pd: paddle.cosh(x)
    ms: mindspore.ops.cosh(x)
  tanh:
    reference: np.tanh(x)
    pt: torch.tanh(x)
    tf: tf.tanh(x)
    pd: paddle.tanh(x)
    ms: mindspore.ops.tanh(x)
    forms:
      layer: {pt: torch.nn.Tanh()(x), pd: paddle.nn.Tanh()(x), ms: mindspore.nn.Tanh()(x)}
      functional: {pt: torch.nn.functional.tanh(x)}
  asinh:
    reference: np.arcsinh(x)
    pt: torch.asinh(x)
    tf: tf.asinh(x)
    pd: paddle.asinh(x)
    ms: mindspore.ops.asinh(x)
  acosh:
    params: {x: {tensor: [float, complex], domain: [1, .inf]}}
    reference: np.arccosh(x)
    pt: torch.acosh(x)
    tf: tf.acosh(x)
    pd: paddle.acosh(x)
    ms: mindspore.ops.acosh(x)
  atanh:
    params: *unit
    reference: np.arctanh(x)
    pt: torch.atanh(x)
    tf: tf.atanh(x)
    pd: paddle.atanh(x)
    ms: mindspore.ops.atanh(x)
  sinc:
    params: *floats
    reference: np.where(np.isinf(x), 0, np.sinc(x))
    conventions:
      - {when: np.isinf(x), behaves_as: np.sinc(x), fact: "The limit at infinity is 0, and the documented sin(pi x) / (pi x) is NaN there."}
    pt: torch.sinc(x)
    tf: tf.keras.ops.sinc(x)
    pd: paddle.sinc(x)
    ms: mindspore.ops.sinc(x)
  deg2rad:
    params: *floats
    reference: np.deg2rad(x)
    pt: torch.deg2rad(x)
    tf: tf.keras.ops.deg2rad(x)
    pd: paddle.deg2rad(x)
    ms: mindspore.ops.deg2rad(x)
  rad2deg:
    params: *floats
    reference: np.rad2deg(x)
    pt: torch.rad2deg(x)
    tf: tf.keras.ops.rad2deg(x)
    pd: paddle.rad2deg(x)
    ms: mindspore.ops.rad2deg(x)

  floor:
    params: *floats
    accuracy: exact
    reference: np.floor(x)
    pt: torch.floor(x)
    tf: tf.floor(x)
    pd: paddle.floor(x)
    ms: mindspore.ops.floor(x)
  ceil:
    params: *floats
    accuracy: exact
    reference: np.ceil(x)
    pt: torch.ceil(x)
    tf: tf.math.ceil(x)
    pd: paddle.ceil(x)
    ms: mindspore.ops.ceil(x)
  round:
    params: *floats
    accuracy: exact
    reference: np.rint(x)
    note: Halves go to the even neighbour.
    pt: torch.round(x)
    tf: tf.round(x)
    pd: paddle.round(x)
    ms: {call: mindspore.ops.round(x), dtypes: [float32, float64, float16]}
    forms:
      decimals:
        params: {x: {tensor: [float32, float64]}, decimals: [1, 3, -1, -2]}
        accuracy: normal
        note: By scaling, as NumPy defines it and PyTorch documents it, so a step may overflow.
        reference: np.rint(x * 10**decimals) / 10**decimals if decimals > 0 else np.rint(x / 10**-decimals) * 10**-decimals
        pt: torch.round(x, decimals=decimals)
        tf: tf.keras.ops.round(x, decimals)
        pd: paddle.round(x, decimals)
        ms: {missing: The CPU kernel takes only 0 decimals.}
  trunc:
    params: *floats
    accuracy: exact
    reference: np.trunc(x)
    pt: torch.trunc(x)
    tf: tf.keras.ops.trunc(x)
    pd: paddle.trunc(x)
    ms: mindspore.ops.trunc(x)
  frac:
    params: *floats
    accuracy: exact
    reference: x - np.trunc(x)
    note: The result has the sign of x.
    pt: torch.frac(x)
    tf: {call: x - tf.keras.ops.trunc(x), composed: true}
    pd: paddle.frac(x)
    ms: mindspore.ops.frac(x)
  nan_to_num:
    params: {x: {tensor: float}, nan: [0.0, -2.5], posinf: [null, 100.0], neginf: [null, -7.0]}
    accuracy: exact
    reference: np.nan_to_num(x, nan=nan, posinf=posinf or finfo.max, neginf=neginf or -finfo.max)
    pt: torch.nan_to_num(x, nan, posinf, neginf)
    tf: tf.keras.ops.nan_to_num(x, nan, posinf, neginf)
    pd: {call: "paddle.nan_to_num(x, nan, posinf, neginf)", dtypes: [float32, float64]}
    ms: mindspore.ops.nan_to_num(x, nan, posinf, neginf)
  cast:
    params:
      x: {tensor: [real, bool]}
      dtype: [int32, float32, float64, int64, int16, int8, uint8, bool, bfloat16, float16]
    accuracy: exact
    grad: false
    reference: x.astype(dtype.replace('bfloat16', 'float64'))
    returns: dtype
    conventions:
      - when: x.dtype.kind == 'f' and ~((np.trunc(x) >= np.iinfo(dtype).min) & (x < np.iinfo(dtype).max + 1.0))
        fact: A cast to an integer dtype is undefined for NaN and for a float that the dtype cannot hold.
    pt: x.to(dtype_of(dtype))
    tf: tf.cast(x, dtype_of(dtype))
    pd: paddle.cast(x, dtype_of(dtype))
    ms: mindspore.ops.cast(x, dtype_of(dtype))

  real:
    params: *complexes
    accuracy: exact
    reference: np.real(x)
    pt: torch.real(x)
    tf: tf.math.real(x)
    pd: paddle.real(x)
    ms: mindspore.ops.real(x)
  imag:
    params: *complexes
    accuracy: exact
    reference: np.imag(x)
    pt: torch.imag(x)
    tf: tf.math.imag(x)
    pd: paddle.imag(x)
    ms: mindspore.ops.imag(x)
  conj:
    view: true
    params: *complexes
    accuracy: exact
    reference: np.conj(x)
    pt: torch.conj(x)
    tf: tf.math.conj(x)
    pd: paddle.conj(x)
    ms: mindspore.ops.conj(x)
  angle:
    params: *complexes
    reference: np.angle(x)
    pt: torch.angle(x)
    tf: tf.math.angle(x)
    pd: paddle.angle(x)
    ms: mindspore.ops.angle(x)
  complex:
    params:
      real: {tensor: [float32, float64]}
      imag: {tensor: float, dtype: real, broadcast: real}
    accuracy: exact
    grad: false
    reference: ref.elementwise.from_parts(real, imag)
    pt: torch.complex(real, imag)
    tf: tf.complex(real, imag)
    pd: paddle.complex(real, imag)
    ms: {call: "mindspore.ops.Complex()(real, imag)", when: real.shape == imag.shape}
  polar:
    params:
      radius: {tensor: [float32, float64], range: [0, .inf]}
      angle: {tensor: float, dtype: radius, shape: radius, finite: true}
    grad: false
    reference: ref.elementwise.from_parts(radius * np.cos(angle), radius * np.sin(angle))
    pt: torch.polar(radius, angle)
    tf: tf.keras.ops.polar(radius, angle)
    pd: paddle.polar(radius, angle)
    ms: mindspore.ops.polar(radius, angle)
