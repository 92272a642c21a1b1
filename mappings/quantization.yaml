# Eight-bit floats, and integers with a scale and a zero point. A float8 tensor exists only inside a call.
format: 1
defaults: {grad: false}
templates:
  - &format [float8_e4m3fn, float8_e5m2]
  - &only_ascend {missing: It casts to float8 only on Ascend.}
  - &x {tensor: float32, rank: [1, 3], finite: true}
  - &scale [0.5, 0.1, 0.015625]
  - &whole {scale: *scale, zero: [0, 3, 15]}
  - &channels
    axis: {int: [0, x.ndim - 1]}
    scale: {tensor: float32, shape: ["x.shape[axis]"], range: [0.001, 100]}
    zero: {tensor: int32, shape: ["x.shape[axis]"], range: [0, 15]}
    # The shape in which those two broadcast against x.
    across: {value: "[-1] + [1] * (x.ndim - 1 - axis)"}
  - &levels {dtype: [int8, uint8], low: {value: int(np.iinfo(dtype).min)}, high: {value: int(np.iinfo(dtype).max)}}
  - &halves_up TensorFlow rounds halves up, where PyTorch rounds them to the even level.
  - &symmetric Its scale is that of the level 127, and it has no zero point.
operators:
  to_float8:
    params: {x: {tensor: float}, format: *format}
    elementwise: true
    accuracy: exact
    note: There and back. float8_e4m3fn has no infinity, so what overflows it becomes NaN unless the cast saturates.
    reference: ref.quantization.to_float8(x, format)
    conventions:
      - targets: pt
        when: format == 'float8_e4m3fn'
        behaves_as: &saturated ref.quantization.to_float8(x, format, saturate=True)
        fact: PyTorch saturates at 448 in float8_e4m3fn, infinities included, and overflows in float8_e5m2.
      - {targets: pd, behaves_as: *saturated, fact: "Paddle saturates in both formats, infinities included."}
    pt: x.to(dtype_of(format)).to(x.dtype)
    tf: tf.cast(tf.cast(x, format), x.dtype)
    pd: paddle.cast(paddle.cast(x, format), x.dtype)
    ms: *only_ascend
  from_float8:
    params: {bits: {tensor: uint8, rank: [1, 3]}, format: *format, dtype: [float32, float64, float16, bfloat16]}
    elementwise: true
    accuracy: exact
    reference: ref.quantization.from_float8(bits, format)
    returns: dtype
    pt: bits[...].view(dtype_of(format)).to(dtype_of(dtype))
    tf: {call: "tf.cast(tf.constant(bits.numpy().view(dtype_of(format).as_numpy_dtype)), dtype)", eager: true, note: tf.bitcast takes no float8.}
    pd: paddle.cast(bits.contiguous().view(format), dtype)
    ms: *only_ascend
  fake_quantize_float8:
    params: {x: {tensor: float}, format: *format, scale: [1.0, 0.125, 0.1], largest: {value: "448.0 if format == 'float8_e4m3fn' else 57344.0"}}
    elementwise: true
    note: Scales, saturates, rounds to float8 and scales back.
    reference: ref.quantization.to_float8(x / scale, format, saturate=True) * scale
    pt: {call: "(x / scale).clamp(-largest, largest).to(dtype_of(format)).to(x.dtype) * scale", composed: true}
    tf: tf.keras.quantizers.quantize_and_dequantize(x, tf.constant(scale, x.dtype), format, x.dtype.name)
    pd:
      call: paddle.nn.quant.format.LinearQuanter(scale * largest, 0.0, None, (4, 3) if largest == 448 else (5, 2))(x) * scale
      dtypes: float32
      eager: true
    ms: *only_ascend
  saturate_cast:
    params: {x: {tensor: [float32, float64, int32, int64], finite: true}, dtype: [int8, uint8, int16], low: {value: int(np.iinfo(dtype).min)}, high: {value: int(np.iinfo(dtype).max)}}
    elementwise: true
    accuracy: exact
    reference: np.clip(x, low, high).astype(dtype)
    returns: dtype
    pt: {call: &clamped "cast(x.clamp(low, high), dtype)", composed: true}
    tf: tf.saturate_cast(x, dtype)
    pd: {call: "cast(x.clip(low, high), dtype)", composed: true}
    ms: {call: *clamped, composed: true}
  quantize_per_tensor:
    params: {x: *x, <<: [*whole, *levels]}
    elementwise: true
    reference: ref.quantization.quantize(x, scale, zero, dtype)
    returns: dtype
    conventions:
      - {targets: tf, behaves_as: "ref.quantization.quantize(x, scale, zero, dtype, 'up')", fact: *halves_up}
      - targets: pt
        when: zero % 2 == 1
        behaves_as: reference(x=x + zero * scale, zero=0)
        fact: &zero_first PyTorch defines the level as round(x / scale + zero_point), so an odd zero point turns a tie the other way.
    pt: {call: "torch.quantize_per_tensor(x, scale, zero, dtype_of('q' + dtype)).int_repr()", eager: true}
    tf: >-
      tf.bitcast(tf.raw_ops.UniformQuantize(input=x, scales=scale, zero_points=zero, Tout=dtype_of('q' + dtype),
      quantization_min_val=low, quantization_max_val=high), dtype)
    pd:
      call: cast(paddle.nn.quant.format.LinearQuanter(127 * scale, 0.0)(x), dtype)
      when: zero == 0 and dtype == 'int8'
      eager: true
      note: *symmetric
    ms: {call: "cast(((x / scale).round() + zero).clamp(low, high), dtype)", composed: true}
  quantize_per_channel:
    params: {x: *x, <<: [*channels, *levels]}
    reference: ref.quantization.quantize(x, scale.reshape(across), zero.reshape(across), dtype)
    returns: dtype
    conventions:
      - {targets: tf, behaves_as: "ref.quantization.quantize(x, scale.reshape(across), zero.reshape(across), dtype, 'up')", fact: *halves_up}
      - {targets: pt, behaves_as: "reference(x=x + (zero * scale).reshape(across), zero=0 * zero)", when: (zero % 2 == 1).any(), fact: *zero_first}
    pt: {call: "torch.quantize_per_channel(x, scale, zero, axis, dtype_of('q' + dtype)).int_repr()", eager: true}
    tf: >-
      tf.bitcast(tf.raw_ops.UniformQuantize(input=x, scales=scale, zero_points=zero, Tout=dtype_of('q' + dtype),
      quantization_min_val=low, quantization_max_val=high, quantization_axis=axis), dtype)
    pd: {call: "cast(((x / scale.reshape(across)).round() + cast(zero, 'float32').reshape(across)).clip(low, high), dtype)", composed: true}
    ms: {call: "cast(((x / scale.reshape(across)).round() + cast(zero, 'float32').reshape(across)).clamp(low, high), dtype)", composed: true}
  dequantize_per_tensor:
    params: {x: &q {tensor: [int8, uint8], rank: [1, 3]}, <<: *whole}
    elementwise: true
    reference: ref.quantization.dequantize(x, scale, zero)
    returns: float32
    pt: {call: "torch._make_per_tensor_quantized_tensor(x, scale, zero).dequantize()", eager: true}
    tf: >-
      tf.raw_ops.UniformDequantize(input=tf.bitcast(x, dtype_of('q' + x.dtype.name)), scales=scale, zero_points=zero, Tout=tf.float32,
      quantization_min_val=x.dtype.min, quantization_max_val=x.dtype.max)
    pd: {call: "paddle.nn.quant.format.LinearDequanter(127 * scale, 0.0)(cast(x, 'float32'))", when: zero == 0, eager: true, note: *symmetric}
    ms: {call: "(cast(x, 'float32') - zero) * scale", composed: true}
  dequantize_per_channel:
    params: {x: *q, <<: *channels}
    reference: ref.quantization.dequantize(x, scale.reshape(across), zero.reshape(across))
    returns: float32
    pt: {call: "torch._make_per_channel_quantized_tensor(x, scale.double(), zero.long(), axis).dequantize()", eager: true}
    tf: >-
      tf.raw_ops.UniformDequantize(input=tf.bitcast(x, dtype_of('q' + x.dtype.name)), scales=scale, zero_points=zero, Tout=tf.float32,
      quantization_min_val=x.dtype.min, quantization_max_val=x.dtype.max, quantization_axis=axis)
    pd: {call: &dequantized "(cast(x, 'float32') - cast(zero, 'float32').reshape(across)) * scale.reshape(across)", composed: true}
    ms: {call: *dequantized, composed: true}
  fake_quantize_per_tensor:
    params: {x: {<<: *x, tensor: float}, <<: *whole, bits: [8, 4]}
    elementwise: true
    note: Its gradient is by definition not its slope. See fake_quantize_gradient.
    reference: ref.quantization.fake_quantize(x, scale, zero, bits)
    conventions:
      - {targets: tf, behaves_as: "ref.quantization.fake_quantize(x, scale, zero, bits, 'up')", fact: *halves_up}
    pt: torch.fake_quantize_per_tensor_affine(x, scale, zero, 0, 2 ** bits - 1)
    tf: {call: "tf.quantization.fake_quant_with_min_max_args(x, -zero * scale, (2 ** bits - 1 - zero) * scale, bits)", dtypes: float32}
    pd: {call: "(x / scale).round().clip(-zero, 2 ** bits - 1 - zero) * scale", dtypes: float32, composed: true}
    ms: {call: "(x / scale).round().clamp(-zero, 2 ** bits - 1 - zero) * scale", dtypes: float32, composed: true}
  fake_quantize_per_channel:
    params: {x: *x, <<: *channels, bits: [8, 4]}
    reference: ref.quantization.fake_quantize(x, scale.reshape(across), zero.reshape(across), bits)
    conventions:
      - {targets: tf, behaves_as: "ref.quantization.fake_quantize(x, scale.reshape(across), zero.reshape(across), bits, 'up')", fact: *halves_up}
    pt: torch.fake_quantize_per_channel_affine(x, scale, zero, axis, 0, 2 ** bits - 1)
    tf:
      call: >-
        tf.quantization.fake_quant_with_min_max_vars_per_channel(x, cast(-zero, 'float32') * scale,
        cast(2 ** bits - 1 - zero, 'float32') * scale, bits)
      when: axis == x.ndim - 1
    pd:
      call: >-
        (((x / scale.reshape(across)).round() + cast(zero, 'float32').reshape(across)).clip(0, 2 ** bits - 1)
        - cast(zero, 'float32').reshape(across)) * scale.reshape(across)
      composed: true
    ms:
      call: >-
        (((x / scale.reshape(across)).round() + cast(zero, 'float32').reshape(across)).clamp(0, 2 ** bits - 1)
        - cast(zero, 'float32').reshape(across)) * scale.reshape(across)
      composed: true
  fake_quantize_gradient:
    alias_of: fake_quantize_per_tensor
    params: {x: *x, cotangents: {tensor: float32, dtype: x, shape: x, finite: true}, <<: *whole, bits: [8, 4]}
    elementwise: true
    note: The straight-through estimator, which passes the gradient where nothing was clipped.
    reference: np.where((np.rint(x / scale) >= -zero) & (np.rint(x / scale) < 2 ** bits - zero), cotangents, 0)
    conventions:
      - targets: tf
        behaves_as: np.where((x / scale >= -zero) & (x / scale <= 2 ** bits - 1 - zero), cotangents, 0)
        fact: TensorFlow's gradient stops at the outermost levels, and PyTorch's half a step beyond them.
    pt:
      call: torch.autograd.grad(torch.fake_quantize_per_tensor_affine(x.requires_grad_(), scale, zero, 0, 2 ** bits - 1), x, cotangents)
      eager: true
    tf: tf.quantization.fake_quant_with_min_max_args_gradient(cotangents, x, -zero * scale, (2 ** bits - 1 - zero) * scale, bits)
    pd: &no_estimator {missing: It has no fake quantisation with a given scale and zero point.}
    ms: *no_estimator
  abs_max_quantize:
    params: {x: *x, axis: {axis: x}, eps: [1e-7, 0.5]}
    reference: ref.quantization.abs_max_quantize(x, axis, eps)
    returns: [int8, x]
    pt: {call: "((x * (127 / (x.abs().amax(axis, True) + eps))).round().to(torch.int8), 127 / (x.abs().amax(axis, True) + eps))", composed: true}
    tf: tf.keras.quantizers.abs_max_quantize(x, axis, epsilon=eps)
    pd: &by_maximum
      call: (cast((x * (127 / (x.abs().amax(axis, True) + eps))).round(), 'int8'), 127 / (x.abs().amax(axis, True) + eps))
      composed: true
    ms: *by_maximum
  fake_quantize_abs_max:
    # With an axis, each row or column has its own scale.
    params: {x: {<<: *x, rank: 2, nonzero: true}, bits: [8, 4], axis: [null, 0, 1], over: {value: "[0, 1] if axis is None else [1 - axis]"}}
    reference: ref.quantization.fake_abs_max(x, bits, axis)
    conventions:
      - {targets: pd, behaves_as: "ref.quantization.fake_abs_max(x, bits, axis, 'away')", fact: Paddle rounds halves away from zero here.}
    pt: &by_hand
      call: (x / x.abs().amax(over, True) * (2 ** (bits - 1) - 1)).round() * x.abs().amax(over, True) / (2 ** (bits - 1) - 1)
      composed: true
    tf:
      call: tf.quantization.quantize_and_dequantize_v2(x, 0.0, 0.0, num_bits=bits, narrow_range=True)
      when: axis is None
    pd:
      call: >-
        paddle.nn.quant.quant_layers.FakeQuantAbsMax(quant_bits=bits)(x) if axis is None
        else paddle.nn.quant.quant_layers.FakeQuantChannelWiseAbsMax(None, x.shape[axis], bits, axis, quant_on_weight=True)(x)
      eager: true
    ms: *by_hand
  pack_int4:
    params: {x: {tensor: int8, shape: [2 * N, C], range: [-8, 7]}}
    reference: ref.quantization.pack_int4(x)
    pt: {call: "x[0::2] & 15 | x[1::2] << 4", composed: true}
    tf: {call: "tf.keras.quantizers.pack_int4(x)[0]", eager: true}
    pd: &no_int4 {missing: It packs weights only for the kernels of an accelerator.}
    ms: *no_int4
  unpack_int4:
    params: {x: {tensor: int8, shape: [N, C]}}
    reference: ref.quantization.unpack_int4(x)
    pt: {call: "torch.stack([x << 4 >> 4, x >> 4], 1).flatten(0, 1)", composed: true}
    tf: tf.keras.quantizers.unpack_int4(x, 2 * x.shape[0])
    pd: *no_int4
    ms: *no_int4
