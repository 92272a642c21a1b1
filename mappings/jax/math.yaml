format: 1
extends: builtin
operators:
  abs:
    jx: jax.numpy.abs(x)
  neg:
    jx: jax.numpy.negative(x)
  sign:
    jx: jax.numpy.sign(x)
  sgn:
    jx: jax.numpy.sign(x)
  square:
    jx: jax.numpy.square(x)
  reciprocal:
    jx: jax.numpy.reciprocal(x)
  sqrt:
    jx: jax.numpy.sqrt(x)
  rsqrt:
    jx: jax.lax.rsqrt(x)
  cbrt:
    jx: jax.numpy.cbrt(x)
  exp:
    jx: jax.numpy.exp(x)
  exp2:
    jx: jax.numpy.exp2(x)
  expm1:
    jx: jax.numpy.expm1(x)
  log:
    jx: jax.numpy.log(x)
  log2:
    jx: jax.numpy.log2(x)
  log10:
    jx: jax.numpy.log10(x)
  log1p:
    jx: jax.numpy.log1p(x)
  sin:
    jx: jax.numpy.sin(x)
  cos:
    jx: jax.numpy.cos(x)
  tan:
    jx: jax.numpy.tan(x)
  asin:
    jx: jax.numpy.asin(x)
  acos:
    jx: jax.numpy.acos(x)
  atan:
    jx: jax.numpy.atan(x)
  sinh:
    jx: jax.numpy.sinh(x)
  cosh:
    jx: jax.numpy.cosh(x)
  tanh:
    jx: jax.numpy.tanh(x)
  asinh:
    jx: jax.numpy.asinh(x)
  acosh:
    jx: jax.numpy.acosh(x)
  atanh:
    jx: jax.numpy.atanh(x)
  sinc:
    jx: jax.numpy.sinc(x)
  deg2rad:
    jx: jax.numpy.deg2rad(x)
  rad2deg:
    jx: jax.numpy.rad2deg(x)
  floor:
    jx: jax.numpy.floor(x)
  ceil:
    jx: jax.numpy.ceil(x)
  round:
    jx: jax.numpy.round(x)
    forms:
      decimals:
        jx: jax.numpy.round(x, decimals)
  trunc:
    jx: jax.numpy.trunc(x)
  frac:
    jx: jax.numpy.modf(x)[0]
  nan_to_num:
    jx: jax.numpy.nan_to_num(x, nan=nan, posinf=posinf, neginf=neginf)
  cast:
    jx: jax.numpy.astype(x, dtype_of(dtype))
  real:
    jx: jax.numpy.real(x)
  imag:
    jx: jax.numpy.imag(x)
  conj:
    jx: jax.numpy.conj(x)
  angle:
    jx: jax.numpy.angle(x)
  complex:
    jx: jax.lax.complex(*jax.numpy.broadcast_arrays(real, imag))
  polar:
    jx: {call: "jax.lax.complex(radius * jax.numpy.cos(angle), radius * jax.numpy.sin(angle))", composed: true}
