# Gated linear units, and activations that are made of polynomials and roots. See activation.yaml for glu and swiglu.
format: 1
defaults: {elementwise: true}
templates:
  - &x {tensor: float}
  - &gated {x: {tensor: float, rank: [1, 4], finite: true}, y: {tensor: float, dtype: x, shape: x, finite: true}}
operators:
  geglu:
    params: {<<: *gated, approximate: [none, tanh]}
    reference: x * (scipy.special.ndtr(x) if approximate == 'none' else ref.activation.tanh_gate(x)) * y
    pt: {call: "torch.nn.functional.gelu(x, approximate=approximate) * y", composed: true}
    tf: {call: "tf.nn.gelu(x, approximate == 'tanh') * y", composed: true}
    pd:
      call: paddle.nn.functional.gelu(x, approximate == 'tanh') * y
      composed: true
      note: paddle.incubate.nn.functional.fused_bias_act has no CPU kernel.
    ms: {call: "mindspore.ops.gelu(x, approximate=approximate) * y", composed: true}
  reglu:
    params: *gated
    reference: np.maximum(x, 0) * y
    pt: {call: torch.relu(x) * y, composed: true}
    tf: {call: tf.nn.relu(x) * y, composed: true}
    pd: {call: paddle.nn.functional.relu(x) * y, composed: true}
    ms: {call: mindspore.ops.relu(x) * y, composed: true}
  squareplus:
    params: {x: *x, b: [4, 0.5]}
    reference: (x + np.sqrt(x * x + b)) / 2
    pt: {call: &squareplus (x + (x * x + b).sqrt()) / 2, composed: true}
    tf: tf.keras.ops.squareplus(x, b)
    pd: {call: *squareplus, composed: true}
    ms: {call: *squareplus, composed: true}
  sparse_plus:
    params: {x: *x}
    reference: np.where(x >= 1, x, np.square(np.clip(x, -1, 1) + 1) / 4)
    pt: {call: "torch.where(x >= 1, x, (x.clamp(-1, 1) + 1).square() / 4)", composed: true}
    tf: tf.keras.ops.sparse_plus(x)
    pd: {call: "paddle.where(x >= 1, x, (x.clip(-1, 1) + 1).square() / 4)", composed: true}
    ms: {call: "mindspore.ops.where(x >= 1, x, (x.clamp(-1, 1) + 1).square() / 4)", composed: true}
  sparse_sigmoid:
    params: {x: *x}
    reference: np.clip(x + 1, 0, 2) / 2
    pt: {call: &sparse_sigmoid "(x.clamp(-1, 1) + 1) / 2", composed: true}
    tf: tf.keras.ops.sparse_sigmoid(x)
    pd: paddle.nn.functional.hardsigmoid(x, 0.5, 0.5)
    ms: {call: *sparse_sigmoid, composed: true}
  sparsemax:
    params: {x: {tensor: float, rank: [1, 3], finite: true}, axis: {axis: x}}
    elementwise: false
    note: The nearest point whose elements are not negative and add up to 1.
    reference: ref.activation.sparsemax(x, axis)
    pt:
      call: >-
        (x - x.amax(axis, True) - (((x - x.amax(axis, True)).sort(axis, True).values.cumsum(axis) - 1)
        / torch.ones_like(x).cumsum(axis)).amax(axis, True)).relu()
      composed: true
    tf: tf.keras.ops.sparsemax(x, axis)
    pd: &no_sparsemax {missing: It has no such function.}
    ms: *no_sparsemax
