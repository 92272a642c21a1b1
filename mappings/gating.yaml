# Gated linear units, and activations that are made of polynomials and roots. See activation.yaml for glu and swiglu.
format: 1
defaults: {elementwise: true}
templates:
  - &x {tensor: float}
  - &gated {x: {tensor: float, rank: [1, 4], finite: true}, y: {tensor: float, dtype: x, shape: x, finite: true}}
  # The parts of a composed binding have items of their own, which judge their gradients and their other dtypes.
  - &composed {composed: true, grad: false}
  - &single {<<: *composed, dtypes: float32}
operators:
  geglu:
    params: {<<: *gated, approximate: [none, tanh]}
    reference: x * (scipy.special.ndtr(x) if approximate == 'none' else ref.activation.tanh_gate(x)) * y
    pt: {call: "torch.nn.functional.gelu(x, approximate=approximate) * y", <<: *composed}
    tf: {call: "tf.nn.gelu(x, approximate == 'tanh') * y", <<: *single}
    pd:
      call: paddle.nn.functional.gelu(x, approximate == 'tanh') * y
      <<: *composed
      note: paddle.incubate.nn.functional.fused_bias_act has no CPU kernel.
    ms: {call: "mindspore.ops.gelu(x, approximate=approximate) * y", <<: *single}
  reglu:
    params: *gated
    reference: np.maximum(x, 0) * y
    pt: {call: torch.relu(x) * y, <<: *composed}
    tf: {call: tf.nn.relu(x) * y, <<: *composed}
    pd: {call: paddle.nn.functional.relu(x) * y, <<: *composed}
    ms: {call: mindspore.ops.relu(x) * y, <<: *single}
  squareplus:
    params: {x: *x, b: [4, 0.5]}
    reference: (x + np.sqrt(x * x + b)) / 2
    pt: {call: &squareplus (x + (x * x + b).sqrt()) / 2, <<: *composed}
    tf: tf.keras.ops.squareplus(x, b)
    pd: {call: *squareplus, <<: *composed}
    ms: {call: *squareplus, <<: *single}
  sparse_plus:
    params: {x: *x}
    reference: np.where(x >= 1, x, np.square(np.clip(x, -1, 1) + 1) / 4)
    pt: {call: "torch.where(x >= 1, x, (x.clamp(-1, 1) + 1).square() / 4)", <<: *composed}
    tf: tf.keras.ops.sparse_plus(x)
    pd: {call: "paddle.where(x >= 1, x, (x.clip(-1, 1) + 1).square() / 4)", <<: *composed}
    ms: {call: "mindspore.ops.where(x >= 1, x, (x.clamp(-1, 1) + 1).square() / 4)", <<: *single}
  sparse_sigmoid:
    params: {x: *x}
    reference: np.clip(x + 1, 0, 2) / 2
    pt: {call: &sparse_sigmoid "(x.clamp(-1, 1) + 1) / 2", <<: *composed}
    tf: tf.keras.ops.sparse_sigmoid(x)
    pd: paddle.nn.functional.hardsigmoid(x, 0.5, 0.5)
    ms: {call: *sparse_sigmoid, <<: *single}
