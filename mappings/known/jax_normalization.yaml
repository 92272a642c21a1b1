format: 1
findings:
  - operator: layer_norm.standardize
    target: jx
    versions: ==0.7.*
    reason: The variance is E[x^2] - E[x]^2, where x.var() is documented. It cancels for values far from zero, and may come out negative.
    severity: high
    behaves_as: ref.normalization.standardize_kept(x, (axis,), eps, keep, -np.inf)
    example: {x: {dtype: float32, values: [10000.0, 10001.0]}, axis: 0, keep: null, eps: 1.0e-05}
    expected: '[-0.99998, 0.99998]'
    observed: '[-158.11389, 158.11389]'
  - operator: group_norm
    also: [batch_norm_training, layer_norm, layer_norm.*, instance_norm, instance_norm.*, rms_norm]
    target: jx
    versions: ==0.7.*
    reason: The slope of rsqrt at a huge variance is flushed to zero, so the gradient leaves out the term that passes through the variance.
    severity: medium
    check: gradient
    argument: x
    when: abs(x).max() > finfo.tiny ** (-1 / 3) / 2
    within: 8 * math.sqrt(x.size) * ref.normalization.magnitude(weight).max() * finfo.tiny ** (1 / 3)
    example: {x: {dtype: float32, values: [[[[0.0, 1.0e+15, 3.0e+15]]]]}, groups: 1, weight: null, bias: null, eps: 0.001}
    examples:
      batch_norm_training: {x: {dtype: float32, values: [[0.0], [1.0e+15], [3.0e+15]]}, weight: null, bias: null, eps: 0.001}
      layer_norm: {x: {dtype: float32, values: [[0.0, 1.0e+15, 3.0e+15]]}, rank: 1, weight: null, bias: null, eps: 0.001}
      instance_norm: {x: {dtype: float32, values: [[[0.0, 1.0e+15, 3.0e+15]]]}, weight: null, bias: null, eps: 0.001}
      rms_norm: {x: {dtype: float32, values: [0.0, 1.0e+15, 3.0e+15]}, weight: null, eps: 0.001}
    expected: '[[[[7.445135e-16, -1.1167702e-15, 3.722567e-16]]]]'
    observed: '[[[[4.0089185e-16, -1.2026756e-15, 8.0178365e-16]]]]'
  - operator: instance_norm
    also: [batch_norm, batch_norm.*, batch_norm_training, layer_norm, layer_norm.*, group_norm, group_norm.*, rms_norm]
    target: jx
    versions: ==0.7.*
    reason: Flax multiplies the weight by rsqrt(variance + eps) first, which overflows where the result does not.
    severity: medium
    symptoms: [inf, nan]
    when: ref.normalization.magnitude(weight).max() / math.sqrt(eps) > finfo.max
    example: {x: {dtype: float32, values: [[[0.0, 1.0]]]}, weight: {dtype: float32, values: [2.0e+38]}, bias: null, eps: 1.0e-05}
    examples:
      group_norm: {x: {dtype: float32, values: [[[[0.0, 1.0]]]]}, groups: 1, weight: {dtype: float32, values: [2.0e+38]}, bias: null, eps: 1.0e-05}
    expected: '[[[-1.99996e+38, 1.99996e+38]]]'
    observed: '[[[-inf, inf]]]'
  - operator: clip_by_norm
    target: jx
    versions: ==0.7.*
    reason: Optax sums the squares in float16, where they overflow from a norm of 256, so the result is 0.
    severity: high
    dtypes: [float16]
    when: np.square(x).sum() > 0.999 * finfo.max
    satisfies: got == 0
    example: {x: {dtype: float16, values: [-1000.0]}, max_norm: 1.0}
    expected: '[-1]'
    observed: '[-0]'
  - operator: clip_by_global_norm
    target: jx
    versions: ==0.7.*
    reason: Optax sums the squares in float16, where they overflow from a norm of 256, so the result is 0.
    severity: high
    dtypes: [float16]
    when: np.square(x).sum() + np.square(y).sum() > 0.999 * finfo.max
    satisfies: got == 0
    example: {x: {dtype: float16, values: [-1000.0]}, y: {dtype: float16, values: [0.0]}, max_norm: 1.0}
    expected: '[-1]'
    observed: '[-0]'
