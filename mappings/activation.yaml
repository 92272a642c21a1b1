format: 1
defaults:
  params: {x: &x {tensor: float}}
  elementwise: true
templates:
  along_axis: &along_axis
    params: {x: *x, axis: {axis: x}}
    elementwise: false
    conventions:
      - &infinite_logit {when: "np.isinf(x.max(axis, keepdims=True))", fact: "A slice whose largest logit is infinite holds inf / inf or 0 / 0."}
  no_width: &no_width
    check: gradient
    when: (x == 0) & (threshold == 0)
    fact: Where two pieces meet, the slope is that of the flat one, even if it has no width.
  # Whether Paddle is given its input with the channels last.
  format: &format {choice: [false, true], default: false}
operators:
  relu:
    accuracy: exact
    reference: np.maximum(x, 0)
    pt: {call: torch.nn.functional.relu(x), subgradient: least}
    tf: tf.nn.relu(x)
    pd: paddle.nn.functional.relu(x)
    ms: mindspore.ops.relu(x)
    forms:
      layer: {pt: {call: torch.nn.ReLU()(x), subgradient: least}, pd: paddle.nn.ReLU()(x), ms: mindspore.nn.ReLU()(x)}
      mint: {ms: mindspore.mint.nn.functional.relu(x)}
  relu6:
    accuracy: exact
    reference: np.clip(x, 0, 6)
    pt: {call: torch.nn.functional.relu6(x), subgradient: least}
    tf: tf.nn.relu6(x)
    pd: paddle.nn.functional.relu6(x)
    ms: mindspore.ops.relu6(x)
    forms:
      layer: {pt: {call: torch.nn.ReLU6()(x), subgradient: least}, pd: paddle.nn.ReLU6()(x), ms: mindspore.nn.ReLU6()(x)}
  leaky_relu:
    params: {x: *x, slope: [0.1, 0.01, 0.2, 2.0]}
    reference: np.where(x > 0, x, slope * x)
    pt: {call: "torch.nn.functional.leaky_relu(x, slope)", defaults: {negative_slope: 0.01}, subgradient: least}
    tf: {call: "tf.nn.leaky_relu(x, slope)", defaults: {alpha: 0.2}}
    pd: {call: "paddle.nn.functional.leaky_relu(x, slope)", defaults: {negative_slope: 0.01}}
    ms: {call: "mindspore.ops.leaky_relu(x, slope)", defaults: {alpha: 0.2}}
    forms:
      layer:
        pt: {call: torch.nn.LeakyReLU(slope)(x), defaults: {negative_slope: 0.01}}
        pd: {call: paddle.nn.LeakyReLU(slope)(x), defaults: {negative_slope: 0.01}}
        ms: {call: mindspore.nn.LeakyReLU(slope)(x), defaults: {alpha: 0.2}}
      inplace: {pt: "torch.nn.functional.leaky_relu_(x.clone(), slope)"}
  prelu:
    params:
      x: {tensor: float, rank: [2, 4]}
      weight: {tensor: float, dtype: x, shape: "x.shape[1:2]", finite: true}
      other_format: *format
    elementwise: false
    reference: np.where(x > 0, x, ref.normalization.per_channel(weight, x) * x)
    pt: torch.nn.functional.prelu(x, weight)
    tf:
      call: >-
        channels_first(layer(tf.keras.layers.PReLU(shared_axes=list(range(1, len(x.shape) - 1)), dtype=x.dtype.name),
        alpha=tf.reshape(weight, [1] * (len(x.shape) - 2) + [-1]))(channels_last(x)))
      dtypes: float32
      slow: true
      note: Without shared_axes, Keras learns a slope for every position.
    pd: >-
      channels_first(paddle.nn.functional.prelu(channels_last(x), weight, data_format='NHWC'))
      if other_format else paddle.nn.functional.prelu(x, weight)
    ms: mindspore.ops.prelu(x, weight)
    forms:
      layer: {pt: "layer(torch.nn.PReLU(x.shape[1]), weight=weight)(x)"}
  elu:
    params: {x: *x, alpha: [1.0, 0.5, 2.0]}
    reference: np.where(x > 0, x, alpha * np.expm1(x))
    pt: torch.nn.functional.elu(x, alpha)
    tf: tf.keras.activations.elu(x, alpha)
    pd: paddle.nn.functional.elu(x, alpha)
    ms: {call: "mindspore.ops.elu(x, alpha)", when: alpha == 1}
    forms:
      layer: {pt: torch.nn.ELU(alpha)(x), pd: paddle.nn.ELU(alpha)(x)}
      inplace: {pt: "torch.nn.functional.elu_(x.clone(), alpha)"}
  celu:
    params: {x: *x, alpha: [1.0, 0.5, 2.0]}
    reference: np.where(x > 0, x, alpha * np.expm1(x / alpha))
    conventions:
      - {targets: ms, when: 'dtypes["x"] == "float64"', computes_in: float32, fact: "It is not documented for float64, and computes that in float32."}
    pt: torch.nn.functional.celu(x, alpha)
    tf: tf.keras.activations.celu(x, alpha)
    pd: paddle.nn.functional.celu(x, alpha)
    ms: mindspore.ops.celu(x, alpha)
    forms:
      layer: {pt: torch.nn.CELU(alpha)(x), pd: paddle.nn.CELU(alpha)(x), ms: mindspore.nn.CELU(alpha)(x)}
  selu:
    reference: 1.0507009873554805 * np.where(x > 0, x, 1.6732632423543772 * np.expm1(x))
    pt: torch.nn.functional.selu(x)
    tf: tf.nn.selu(x)
    pd: paddle.nn.functional.selu(x)
    ms: mindspore.ops.selu(x)
    forms:
      layer: {pt: torch.nn.SELU()(x), pd: paddle.nn.SELU()(x), ms: mindspore.nn.SeLU()(x)}
      constants:
        params: {x: *x, scale: [1.5, 2.0], alpha: [1.0, 0.5, 2.0]}
        reference: scale * np.where(x > 0, x, alpha * np.expm1(x))
        pt: {call: "scale * torch.nn.functional.elu(x, alpha)", composed: true}
        tf: &fixed {missing: Its constants are fixed.}
        pd: paddle.nn.functional.selu(x, scale, alpha)
        ms: *fixed
  gelu:
    params: {x: *x, approximate: [none, tanh]}
    reference: ref.activation.gated(x, scipy.special.ndtr(x) if approximate == 'none' else ref.activation.tanh_gate(x))
    pt: torch.nn.functional.gelu(x, approximate=approximate)
    tf: {call: "tf.nn.gelu(x, approximate == 'tanh')", note: tf.keras.ops.gelu defaults to the tanh approximation.}
    pd: paddle.nn.functional.gelu(x, approximate == 'tanh')
    ms: mindspore.ops.gelu(x, approximate=approximate)
    forms:
      layer:
        pt: {call: torch.nn.GELU(approximate)(x), defaults: {approximate: none}}
        pd: {call: paddle.nn.GELU(approximate == 'tanh')(x), defaults: {approximate: false}}
        ms:
          call: mindspore.nn.GELU(approximate == 'tanh')(x)
          defaults: {approximate: true}
          note: The layer defaults to the tanh approximation, unlike mindspore.ops.gelu.
  silu:
    reference: ref.activation.gated(x, scipy.special.expit(x))
    pt: torch.nn.functional.silu(x)
    tf: tf.nn.silu(x)
    pd: paddle.nn.functional.silu(x)
    ms: mindspore.ops.silu(x)
    forms:
      layer: {pt: torch.nn.SiLU()(x), pd: paddle.nn.Silu()(x), ms: mindspore.nn.SiLU()(x)}
      beta:
        params: {x: *x, beta: [2.0, 0.5]}
        reference: ref.activation.gated(x, scipy.special.expit(beta * x))
        pt: {call: x * torch.sigmoid(beta * x), composed: true}
        tf: tf.nn.silu(x, beta)
        pd: *fixed
        ms: *fixed
  mish:
    reference: ref.activation.gated(x, np.tanh(ref.activation.softplus(x)))
    pt: torch.nn.functional.mish(x)
    tf: tf.keras.activations.mish(x)
    pd: paddle.nn.functional.mish(x)
    ms: mindspore.ops.mish(x)
  sigmoid:
    reference: scipy.special.expit(x)
    pt: torch.sigmoid(x)
    tf: tf.sigmoid(x)
    pd: paddle.nn.functional.sigmoid(x)
    ms: mindspore.ops.sigmoid(x)
    forms:
      layer: {pt: torch.nn.Sigmoid()(x), pd: paddle.nn.Sigmoid()(x), ms: mindspore.nn.Sigmoid()(x)}
      functional: {pt: torch.nn.functional.sigmoid(x)}
  logsigmoid:
    reference: -ref.activation.softplus(-x)
    pt: torch.nn.functional.logsigmoid(x)
    tf: tf.math.log_sigmoid(x)
    pd: paddle.nn.functional.log_sigmoid(x)
    ms: mindspore.ops.logsigmoid(x)
    forms:
      layer: {pt: torch.nn.LogSigmoid()(x), pd: paddle.nn.LogSigmoid()(x)}
  hardsigmoid:
    reference: np.clip(x + 3, 0, 6) / 6
    pt: torch.nn.functional.hardsigmoid(x)
    tf: {call: tf.keras.activations.hard_sigmoid(x), note: The slope is 1/6 in Keras 3. It was 0.2 in Keras 2.}
    pd: {call: "paddle.nn.functional.hardsigmoid(x, 1 / 6)", defaults: {slope: 0.1666667}}
    ms: mindspore.ops.hardsigmoid(x)
    forms:
      layer: {pt: torch.nn.Hardsigmoid()(x), ms: mindspore.nn.HSigmoid()(x)}
      constants:
        params: {x: *x, slope: [0.25, 2.0], offset: [0.5, 0.25]}
        reference: np.clip(slope * x + offset, 0, 1)
        pt: {call: "torch.clamp(slope * x + offset, 0, 1)", composed: true}
        tf: *fixed
        pd: paddle.nn.functional.hardsigmoid(x, slope, offset)
        ms: *fixed
  hardswish:
    reference: ref.activation.gated(x, np.clip(x + 3, 0, 6) / 6)
    pt: torch.nn.functional.hardswish(x)
    tf: tf.keras.activations.hard_silu(x)
    pd: paddle.nn.functional.hardswish(x)
    ms: mindspore.ops.hardswish(x)
    forms:
      layer: {pt: torch.nn.Hardswish()(x), pd: paddle.nn.Hardswish()(x), ms: mindspore.nn.HSwish()(x)}
  hardtanh:
    alias_of: clamp
    params: {x: *x, low: [-1.0, -2.5, 0.0], high: [1.0, 0.5, 6.0]}
    accuracy: exact
    reference: np.clip(x, low, high)
    pt: {call: "torch.nn.functional.hardtanh(x, low, high)", subgradient: least}
    tf: {call: "tf.clip_by_value(x, low, high)", note: tf.keras.activations.hard_tanh has fixed bounds of -1 and 1.}
    pd: paddle.nn.functional.hardtanh(x, low, high)
    ms: mindspore.ops.hardtanh(x, low, high)
    forms:
      layer: {pt: "torch.nn.Hardtanh(low, high)(x)", pd: "paddle.nn.Hardtanh(low, high)(x)", ms: "mindspore.nn.Hardtanh(low, high)(x)"}
  hardshrink:
    params: &shrink {x: *x, threshold: [0.5, 1.0, 0.0]}
    accuracy: exact
    reference: np.where(np.abs(x) <= threshold, 0, x)
    conventions:
      - *no_width
      - &nan_shrinks
        targets: tf
        when: np.isnan(x)
        behaves_as: np.zeros_like(x)
        fact: The result is documented as 0 wherever x is not beyond the threshold, which takes in NaN.
    pt: torch.nn.functional.hardshrink(x, threshold)
    tf: tf.keras.activations.hard_shrink(x, threshold)
    pd: paddle.nn.functional.hardshrink(x, threshold)
    ms: mindspore.ops.hardshrink(x, threshold)
    forms:
      layer: {pt: torch.nn.Hardshrink(threshold)(x), pd: paddle.nn.Hardshrink(threshold)(x), ms: mindspore.nn.HShrink(threshold)(x)}
  softshrink:
    params: *shrink
    reference: x - np.clip(x, -threshold, threshold)
    conventions: [*no_width, {<<: *nan_shrinks, targets: [tf, ms]}]
    pt: torch.nn.functional.softshrink(x, threshold)
    tf: tf.keras.activations.soft_shrink(x, threshold)
    pd: paddle.nn.functional.softshrink(x, threshold)
    ms: mindspore.ops.softshrink(x, threshold)
    forms:
      layer: {pt: torch.nn.Softshrink(threshold)(x), pd: paddle.nn.Softshrink(threshold)(x), ms: mindspore.nn.SoftShrink(threshold)(x)}
  tanhshrink:
    reference: x - np.tanh(x)
    pt: torch.nn.functional.tanhshrink(x)
    tf: tf.keras.activations.tanh_shrink(x)
    pd: paddle.nn.functional.tanhshrink(x)
    ms: mindspore.ops.tanhshrink(x)
    forms:
      layer: {pt: torch.nn.Tanhshrink()(x), pd: paddle.nn.Tanhshrink()(x), ms: mindspore.nn.Tanhshrink()(x)}
  softplus:
    params: {x: *x, beta: [1.0, 2.0], threshold: {choice: [20, 3], default: 20}}
    reference: np.where(threshold != 20 and beta * x > threshold, x, np.logaddexp(beta * x, 0) / beta)
    conventions:
      - {targets: [pt, pd, ms], when: beta * x > threshold, behaves_as: x, fact: It is documented to be linear past the threshold.}
    note: All but TensorFlow return x itself once beta * x passes the threshold. At the default of 20 the reference is the smooth function.
    pt: torch.nn.functional.softplus(x, beta, threshold)
    tf: {call: tf.math.softplus(x), when: beta == 1 and threshold == 20}
    pd: paddle.nn.functional.softplus(x, beta, threshold)
    ms: mindspore.ops.softplus(x, beta, threshold)
    forms:
      layer: {pt: "torch.nn.Softplus(beta, threshold)(x)", pd: "paddle.nn.Softplus(beta, threshold)(x)"}
  softsign:
    reference: np.where(np.isinf(x), np.sign(x), x / (1 + np.abs(x)))
    pt: torch.nn.functional.softsign(x)
    tf: tf.nn.softsign(x)
    pd: paddle.nn.functional.softsign(x)
    ms: mindspore.ops.softsign(x)
    forms:
      layer: {pt: torch.nn.Softsign()(x), pd: paddle.nn.Softsign()(x), ms: mindspore.nn.Softsign()(x)}
  threshold:
    params: {x: *x, threshold: [1.0, 0.0, -0.5], value: [0.0, -2.0, 20.0]}
    accuracy: exact
    reference: np.where(x <= threshold, value, x)
    conventions:
      - targets: [tf, pd, ms]
        when: np.isnan(x)
        behaves_as: np.where(x > threshold, x, value)
        fact: x is documented to be kept only where it is above the threshold, so NaN is replaced.
    pt: torch.nn.functional.threshold(x, threshold, value)
    tf: tf.keras.activations.threshold(x, threshold, value)
    pd: paddle.nn.functional.thresholded_relu(x, threshold, value)
    ms: mindspore.ops.threshold(x, threshold, value)
    forms:
      layer: {pt: "torch.nn.Threshold(threshold, value)(x)", ms: "mindspore.nn.Threshold(threshold, value)(x)"}
  glu:
    params: {x: {tensor: float, shape: [2 * A, B, 2 * C]}, axis: [-1, 0, 2, -3]}
    elementwise: false
    reference: ref.activation.glu(x, axis)
    pt: torch.nn.functional.glu(x, axis)
    tf: tf.keras.activations.glu(x, axis)
    pd: paddle.nn.functional.glu(x, axis)
    ms: mindspore.ops.glu(x, axis)
  swiglu:
    params: {x: {tensor: float, rank: [1, 4]}, y: {tensor: float, dtype: x, shape: x}}
    reference: ref.activation.gated(x, scipy.special.expit(x)) * y
    pt: {call: torch.nn.functional.silu(x) * y, composed: true}
    tf: {call: tf.nn.silu(x) * y, composed: true}
    pd: paddle.nn.functional.swiglu(x, y)
    ms: {call: mindspore.ops.silu(x) * y, dtypes: [float32, float64], composed: true}
  maxout:
    params: {groups: [2, 3], x: {tensor: float, shape: [N, C * groups, H, W]}, other_format: *format}
    elementwise: false
    accuracy: exact
    reference: x.reshape(len(x), -1, groups, *x.shape[2:]).max(2)
    pt: {call: "torch.amax(x.unflatten(1, (-1, groups)), 2)", composed: true}
    tf: {call: "tf.reduce_max(tf.reshape(x, [x.shape[0], -1, groups, *x.shape[2:]]), 2)", composed: true}
    pd: channels_first(paddle.nn.functional.maxout(channels_last(x), groups, -1)) if other_format else paddle.nn.functional.maxout(x, groups)
    ms: {call: "mindspore.ops.amax(x.reshape(x.shape[0], -1, groups, *x.shape[2:]), 2)", composed: true}
  softmax:
    <<: *along_axis
    reference: ref.activation.softmax(x, axis)
    pt: torch.nn.functional.softmax(x, axis)
    tf: tf.nn.softmax(x, axis)
    pd: paddle.nn.functional.softmax(x, axis)
    ms: mindspore.ops.softmax(x, axis)
    forms:
      layer: {pt: torch.nn.Softmax(axis)(x), pd: paddle.nn.Softmax(axis)(x), ms: mindspore.nn.Softmax(axis)(x)}
      layer2d: {params: {x: {tensor: float, rank: [3, 4]}, axis: [-3]}, pt: torch.nn.Softmax2d()(x)}
      dtype:
        params: &widened {x: {tensor: [float32, float16]}, axis: {axis: x}, dtype: [float64]}
        returns: dtype
        pt: torch.nn.functional.softmax(x, axis, dtype=dtype_of(dtype))
        tf: &no_dtype {missing: It takes no dtype.}
        pd: paddle.nn.functional.softmax(x, axis, dtype)
        ms: mindspore.ops.softmax(x, axis, dtype=dtype_of(dtype))
  softmin:
    <<: *along_axis
    reference: ref.activation.softmax(-x, axis)
    conventions:
      - {when: "np.isinf(x.min(axis, keepdims=True))", fact: "A slice whose least value is infinite holds inf / inf or 0 / 0."}
    pt: torch.nn.functional.softmin(x, axis)
    tf: {call: "tf.nn.softmax(-x, axis)", composed: true}
    pd: {call: "paddle.nn.functional.softmax(-x, axis)", composed: true}
    ms: mindspore.ops.softmin(x, axis)
    forms:
      layer: {pt: torch.nn.Softmin(axis)(x), ms: mindspore.nn.Softmin(axis)(x)}
      dtype:
        params: *widened
        returns: dtype
        pt: torch.nn.functional.softmin(x, axis, dtype=dtype_of(dtype))
        tf: *no_dtype
        pd: *no_dtype
        ms: mindspore.ops.softmin(x, axis, dtype=dtype_of(dtype))
  log_softmax:
    <<: *along_axis
    reference: ref.activation.log_softmax(x, axis)
    conventions:
      - *infinite_logit
      - {targets: ms, when: 'dtypes["x"] == "float64"', computes_in: float32, fact: "It is not documented for float64, and computes that in float32."}
    pt: torch.nn.functional.log_softmax(x, axis)
    tf: tf.nn.log_softmax(x, axis)
    pd: paddle.nn.functional.log_softmax(x, axis)
    ms: mindspore.ops.log_softmax(x, axis)
    forms:
      layer: {pt: torch.nn.LogSoftmax(axis)(x), pd: paddle.nn.LogSoftmax(axis)(x), ms: mindspore.nn.LogSoftmax(axis)(x)}
      dtype:
        params: *widened
        returns: dtype
        pt: torch.nn.functional.log_softmax(x, axis, dtype=dtype_of(dtype))
        tf: *no_dtype
        pd: paddle.nn.functional.log_softmax(x, axis, dtype)
        ms: *no_dtype
