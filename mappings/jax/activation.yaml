format: 1
extends: builtin
templates:
  - &x {tensor: float}
  - &jax_only {pt: &own {missing: The form follows JAX's own API.}, tf: *own, pd: *own, ms: *own}
  - &masked
    <<: *jax_only
    params: {x: {tensor: float, rank: [1, 3]}, axis: {axis: x}, keep: {tensor: bool, shape: x}}
    conventions:
      - when: keep & np.isinf(np.where(keep, x, -np.inf).max(axis, keepdims=True))
        fact: A slice whose largest logit is infinite holds inf / inf or 0 / 0.
operators:
  relu:
    jx: {call: jax.nn.relu(x), subgradient: least}
  relu6:
    jx: {call: jax.nn.relu6(x), subgradient: least}
  leaky_relu:
    jx: {call: "jax.nn.leaky_relu(x, slope)", defaults: {negative_slope: 0.01}}
  prelu:
    jx:
      call: jax.nn.leaky_relu(x, weight.reshape(x.shape[1], *[1] * (x.ndim - 2)))
      note: flax.linen.PReLU learns one slope for all channels.
  elu:
    jx: jax.nn.elu(x, alpha)
  celu:
    jx: jax.nn.celu(x, alpha)
  selu:
    jx: jax.nn.selu(x)
    forms:
      constants: {jx: &fixed {missing: Its constants are fixed.}}
  gelu:
    jx: {call: "jax.nn.gelu(x, approximate == 'tanh')", defaults: {approximate: true}, note: It defaults to the tanh approximation.}
  silu:
    jx: jax.nn.silu(x)
    forms:
      beta: {jx: {call: x * jax.nn.sigmoid(beta * x), composed: true}}
  mish:
    jx: jax.nn.mish(x)
  sigmoid:
    jx: jax.nn.sigmoid(x)
  logsigmoid:
    jx: jax.nn.log_sigmoid(x)
  hardsigmoid:
    jx: jax.nn.hard_sigmoid(x)
    forms:
      constants: {jx: *fixed}
      sparse:
        <<: *jax_only
        reference: np.clip(x + 1, 0, 2) / 2
        jx: jax.nn.sparse_sigmoid(x)
  hardswish:
    jx: jax.nn.hard_swish(x)
  hardtanh:
    jx: jax.nn.hard_tanh(x) if (low, high) == (-1, 1) else jax.numpy.clip(x, low, high)
  hardshrink:
    jx: {call: "jax.numpy.where(abs(x) <= threshold, 0, x)", composed: true}
  softshrink:
    jx: {call: "x - jax.numpy.clip(x, -threshold, threshold)", composed: true}
  tanhshrink:
    jx: {call: x - jax.numpy.tanh(x), composed: true}
  softplus:
    jx: {call: jax.nn.softplus(x), when: beta == 1 and threshold == 20}
    forms:
      square:
        <<: *jax_only
        params: {x: *x, b: [4.0, 0.5]}
        reference: ref.activation.squareplus(x, b)
        conventions: []
        jx: jax.nn.squareplus(x, b)
      sparse:
        <<: *jax_only
        params: {x: *x}
        reference: np.where(x >= 1, x, np.square(np.clip(x, -1, 1) + 1) / 4)
        conventions: []
        jx: jax.nn.sparse_plus(x)
  softsign:
    jx: jax.nn.soft_sign(x)
  threshold:
    jx: {call: "jax.numpy.where(x <= threshold, value, x)", composed: true}
  glu:
    jx: jax.nn.glu(x, axis)
  swiglu:
    jx: {call: jax.nn.silu(x) * y, composed: true}
  maxout:
    jx: {call: "jax.numpy.max(x.reshape(x.shape[0], x.shape[1] // groups, groups, *x.shape[2:]), 2)", composed: true}
  softmax:
    jx: jax.nn.softmax(x, axis)
    forms:
      layer2d: {jx: "jax.nn.softmax(x, axis)"}
      dtype: {jx: &no_dtype {missing: It takes no dtype.}}
      where:
        <<: *masked
        reference: np.where(keep, ref.activation.softmax(ref.activation.kept_logits(x, keep, axis), axis), 0)
        jx: jax.nn.softmax(x, axis, keep)
  softmin:
    jx: {call: "jax.nn.softmax(-x, axis)", composed: true}
    forms:
      dtype: {jx: *no_dtype}
  log_softmax:
    jx: jax.nn.log_softmax(x, axis)
    forms:
      dtype: {jx: *no_dtype}
      where:
        <<: *masked
        reference: np.where(keep, ref.activation.log_softmax(ref.activation.kept_logits(x, keep, axis), axis), -np.inf)
        jx: jax.nn.log_softmax(x, axis, keep)
