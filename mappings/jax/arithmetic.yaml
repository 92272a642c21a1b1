format: 1
extends: builtin
operators:
  add:
    jx: {call: "jax.numpy.add(x, y)", when: alpha == 1}
  sub:
    jx: {call: "jax.numpy.subtract(x, y)", when: alpha == 1}
  mul:
    jx: jax.numpy.multiply(x, y)
  div:
    jx: jax.numpy.divide(x, y)
  true_divide:
    jx: jax.numpy.true_divide(x, y)
  divide_no_nan:
    jx: {call: "jax.numpy.where(y == 0, 0, x / jax.numpy.where(y == 0, 1, y))", composed: true}
  floor_divide:
    jx: jax.numpy.floor_divide(x, y)
  trunc_divide:
    jx: {call: "jax.lax.div(*jax.numpy.broadcast_arrays(x, y))", dtypes: int}
  remainder:
    jx: jax.numpy.remainder(x, y)
  fmod:
    jx: jax.numpy.fmod(x, y)
  gcd:
    jx: jax.numpy.gcd(x, y)
  lcm:
    jx: jax.numpy.lcm(x, y)
  pow:
    jx: jax.numpy.pow(x, y)
  float_power:
    jx:
      call: jax.numpy.float_power(cast(x, 'float64'), cast(y, 'float64'))
      note: By itself it widens only integers, and int32 only to float32.
  ldexp:
    jx: jax.numpy.ldexp(x, exponent)
  squared_difference:
    jx: {call: "jax.numpy.square(x - y)", composed: true}
  hypot:
    jx: jax.numpy.hypot(x, y)
  atan2:
    jx: jax.numpy.atan2(y, x)
  logaddexp:
    jx: jax.numpy.logaddexp(x, y)
  logaddexp2:
    jx: jax.numpy.logaddexp2(x, y)
  maximum:
    jx: jax.numpy.maximum(x, y)
  minimum:
    jx: jax.numpy.minimum(x, y)
  fmax:
    jx: jax.numpy.fmax(x, y)
  fmin:
    jx: jax.numpy.fmin(x, y)
  clamp:
    jx: &clip jax.numpy.clip(x, low, high)
    forms: {ends: {jx: *clip}}
  heaviside:
    jx: jax.numpy.heaviside(x, y)
  copysign:
    jx: jax.numpy.copysign(x, y)
  nextafter:
    jx: jax.numpy.nextafter(x, y)
  lerp:
    jx: {call: "x + weight * (y - x)", composed: true}
  addcmul:
    jx: {call: "x + value * y * z", composed: true}
  addcdiv:
    jx: {call: "x + value * y / z", composed: true}
