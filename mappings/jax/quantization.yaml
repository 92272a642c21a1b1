format: 1
extends: builtin
operators:
  to_float8: {jx: "jax.lax.convert_element_type(jax.lax.convert_element_type(x, format), x.dtype)"}
  from_float8: {jx: "jax.lax.convert_element_type(jax.lax.bitcast_convert_type(bits, format), dtype)"}
  fake_quantize_float8: {jx: {call: "cast(jax.numpy.clip(x / scale, -largest, largest), format).astype(x.dtype) * scale", composed: true}}
  saturate_cast: {jx: {call: "cast(jax.numpy.clip(x, low, high), dtype)", composed: true}}
  quantize_per_tensor: {jx: {call: "cast(jax.numpy.clip(jax.numpy.round(x / scale) + zero, low, high), dtype)", composed: true}}
  quantize_per_channel:
    jx: {call: "cast(jax.numpy.clip(jax.numpy.round(x / scale.reshape(across)) + zero.reshape(across), low, high), dtype)", composed: true}
  dequantize_per_tensor: {jx: {call: "(cast(x, 'float32') - zero) * scale", composed: true}}
  dequantize_per_channel: {jx: {call: "(cast(x, 'float32') - zero.reshape(across)) * scale.reshape(across)", composed: true}}
  fake_quantize_per_tensor: {jx: {call: "jax.numpy.clip(jax.numpy.round(x / scale), -zero, 2 ** bits - 1 - zero) * scale", composed: true}}
  fake_quantize_per_channel:
    jx:
      call: >-
        jax.numpy.clip(jax.numpy.round(x / scale.reshape(across)), -zero.reshape(across), 2 ** bits - 1 - zero.reshape(across))
        * scale.reshape(across)
      composed: true
  fake_quantize_gradient: {jx: {missing: It has no fake quantisation.}}
  abs_max_quantize:
    jx:
      call: >-
        (cast(jax.numpy.round(x * (127 / (abs(x).max(axis, keepdims=True) + eps))), 'int8'), 127 / (abs(x).max(axis, keepdims=True) + eps))
      composed: true
  fake_quantize_abs_max:
    jx:
      call: >-
        jax.numpy.round(x / abs(x).max(over, keepdims=True) * (2 ** (bits - 1) - 1)) * abs(x).max(over, keepdims=True) / (2 ** (bits - 1) - 1)
      composed: true
  pack_int4: {jx: "jax.lax.bitcast_convert_type(cast(x.T.reshape(x.shape[1], -1, 2), 'int4'), 'int8').T"}
  unpack_int4: {jx: "cast(jax.lax.bitcast_convert_type(x.T, 'int4'), 'int8').reshape(x.shape[1], 2 * x.shape[0]).T"}
