format: 1
extends: builtin
operators:
  route_top_k:
    jx:
      call: >-
        (jax.nn.softmax(jax.lax.top_k(logits, k)[0]) if renormalize
        else jax.numpy.take_along_axis(jax.nn.softmax(logits), jax.lax.top_k(logits, k)[1], 1), jax.lax.top_k(logits, k)[1])
      returns: [logits, int32]
      composed: true
  dispatch_tokens: {jx: {call: "x[jax.numpy.argsort(experts.ravel()) // experts.shape[1]]", composed: true}}
  dynamic_partition: {jx: {call: "(x[experts == 0], x[experts == 1], x[experts == 2])", composed: true, eager: true}}
  grouped_matmul: {jx: "jax.lax.ragged_dot(x, weights, np.array(rows, 'int32'))"}
  grouped_outer:
    jx: jax.lax.ragged_dot_general(x, y, np.array(rows, 'int32'), jax.lax.RaggedDotDimensionNumbers((([0], [0]), ([], [])), [0], []))
  scaled_matmul:
    jx:
      call: jax.lax.dot(cast(a, 'float8_e4m3fn'), cast(b, 'float8_e4m3fn'), preferred_element_type='float32') * scale_a * scale_b
      composed: true
  int8_weight_matmul: {jx: {call: "(x @ weight.T.astype(x.dtype)) * scale", composed: true}}
