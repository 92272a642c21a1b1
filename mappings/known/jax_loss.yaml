format: 1
findings:
  - operator: triplet_margin_loss
    target: jx
    versions: ==0.7.*
    reason: The differences are raised to norm_degree with their signs, so an odd degree gives no norm.
    severity: high
    when: p == 1
    behaves_as: ref.loss.reduce(np.maximum((x - positive).sum(1) - (x - negative).sum(1) + margin, 0), reduction)
    example: {x: {dtype: float32, values: [[0.0]]}, positive: {dtype: float32, values: [[2.0]]}, negative: {dtype: float32, values: [[-1.0]]}, margin: 1.0, p: 1, swap: false, reduction: none, eps: 1.0e-06}
    expected: '[1.999998]'
    observed: '[0]'
  - operator: ctc_loss
    target: jx
    versions: ==0.7.*
    reason: Its recursion starts from arrays of the default dtype, so with 64-bit types on the loss of float32 logits is float64.
    severity: high
    check: dtype
    symptoms: [dtype]
    dtypes: [float32]
    example: {x: {dtype: float32, shape: [5, 1, 2], values: 0.0}, labels: {dtype: int32, values: [[0]]}, frames: [5], lengths: [1], reduction: none}
    expected: dtype float32
    observed: dtype float64
  - operator: cosine_similarity
    also: [cosine_similarity.where]
    target: jx
    versions: ==0.7.*
    reason: Optax holds the squared norms in float16, where they overflow from a norm of 256, so the result is 0.
    severity: high
    dtypes: [float16]
    when: np.maximum(np.square(x).sum(axis), np.square(y).sum(axis)) > 0.999 * finfo.max
    satisfies: got == 0
    example: {x: {dtype: float16, values: [-1000.0]}, y: {dtype: float16, values: [1.0]}, axis: 0}
    examples:
      cosine_similarity.where: {x: {dtype: float16, values: [[-1000.0]]}, y: {dtype: float16, values: [[1.0]]}, keep: {dtype: bool, values: [[true]]}, axis: 1}
    expected: '-1'
    observed: '-0'
  - operator: triplet_margin_loss
    target: jx
    versions: ==0.7.*
    reason: An infinitely distant negative gives a loss of 0 and gradients of NaN.
    severity: low
    check: gradient
    symptoms: [nan]
    when: np.isinf(negative).any()
    example: {x: {dtype: float32, values: [[0.0]]}, positive: {dtype: float32, values: [[0.0]]}, negative: {dtype: float32, values: [[inf]]}, margin: 1.0, p: 2, swap: false, reduction: none}
    expected: '[[0]]'
    observed: '[[nan]]'
  - operator: sigmoid_focal_loss
    target: jx
    versions: ==0.7.*
    reason: For a label between 0 and 1, the logarithm of the focal weight is a difference of two terms as large as the logit, which cancel.
    severity: high
    when: ((target > 0) & (target < 1) & (abs(x) > 8)).any()
    within: abs(expected) * np.expm1(min(2 * gamma * finfo.eps * abs(x).max(), 200))
    example: {x: {dtype: float32, values: [100000.0]}, target: {dtype: float32, values: [0.7]}, alpha: 0.25, gamma: 2.0, reduction: none}
    expected: '[1080.0001]'
    observed: '[1081.8329]'
  - operator: soft_cross_entropy.where
    target: jx
    versions: ==0.7.*
    reason: The label of a class that is left out gets the gradient 0 * -inf.
    severity: high
    check: gradient
    argument: target
    symptoms: [nan]
    when: ~keep
    example: {x: {dtype: float32, values: [[1.0, 2.0]]}, target: {dtype: float32, values: [[0.5, 0.5]]}, keep: {dtype: bool, values: [[true, false]]}}
    expected: '[[0, 0]]'
    observed: '[[0, nan]]'
  - operator: triplet_margin_loss
    target: jx
    versions: ==0.7.*
    reason: The differences are squared in float16, so a distance past 256 is infinite.
    severity: high
    symptoms: [inf, nan]
    dtypes: [float16]
    when: np.abs([x - positive, x - negative, positive - negative]).max() ** p * x.shape[1] > finfo.max
    example: {x: {dtype: float16, values: [[0.0]]}, positive: {dtype: float16, values: [[-1000.0]]}, negative: {dtype: float16, values: [[-1.0]]}, margin: 1.0, p: 2, swap: false, reduction: none, eps: 1.0e-06}
    expected: '[1000]'
    observed: '[inf]'
