format: 1
operators:
  log2:
    params:
      x: {tensor: float}
    reference: np.log2(x)
    pt: torch.log2(x)
    pd: paddle.log2(x)
    ms: mindspore.ops.log2(x)
    tf: tf.experimental.numpy.log2(x)
    examples:
      - x: {dtype: float32, values: [0.5, 8.0, .inf]}
  maximum:
    params:
      x: {tensor: float}
      y: {tensor: float, dtype: x, broadcast: x}
    reference: np.maximum(x, y)
    pt: torch.maximum(x, y)
    tf: tf.maximum(x, y)
  matmul:
    grad: false
    params:
      a: {tensor: float, shape: [M, K]}
      b: {tensor: float, dtype: a, shape: [K, N]}
    reference: np.matmul(a, b)
    pt: torch.matmul(a, b)
    tf: tf.matmul(a, b)
