format: 1
findings:
  - operator: average
    target: jx
    versions: ==0.7.*
    reason: The weighted sum overflows float16 before it is divided.
    severity: high
    symptoms: [inf, nan]
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [99.0]}, weights: {dtype: float16, values: [1000.0]}, axis: null}
    expected: '99'
    observed: inf
  - operator: cov
    target: jx
    versions: ==0.7.*
    reason: The sums of products overflow float16 before they are divided.
    severity: high
    symptoms: [inf, nan]
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [[-150.0, 150.0, -150.0, 150.0]]}, correction: 1}
    expected: '30000'
    observed: inf
  - operator: logsumexp.weighted
    target: jx
    versions: ==0.7.*
    reason: An element whose weight is 0 is masked out, so that weight gets no gradient.
    severity: high
    check: gradient
    argument: weights
    when: weights == 0
    satisfies: got == 0
    example: {x: {dtype: float32, values: [0.0, 0.0]}, weights: {dtype: float32, values: [0.0, 2.0]}, axis: 0}
    expected: '[0.75, 0.75]'
    observed: '[0, 0.75]'
  - operator: mode.values
    target: jx
    versions: ==0.7.*
    reason: jax.scipy.stats.mode leaves a negative axis in the shape of its result, and then fails to reshape.
    severity: high
    verdict: error
    symptoms: [TypeError]
    message: cannot reshape array
    when: axis < 0
    example: {x: {dtype: float32, values: [0.0, 0.0]}, axis: -1, keepdims: false}
    expected: '0'
    observed: TypeError
  - operator: mode.values
    target: jx
    versions: ==0.7.*
    reason: jax.scipy.stats.mode keeps a negative axis of size 1, whatever keepdims says.
    severity: high
    check: shape
    symptoms: [shape]
    when: axis < 0 and x.shape[axis] == 1 and not keepdims
    example: {x: {dtype: float32, values: [0.0]}, axis: -1, keepdims: false}
    expected: shape []
    observed: shape [1]
  - operator: quantile
    also: [nanquantile, nanquantile.median]
    target: jx
    versions: ==0.7.*
    reason: A midpoint, and so a median, adds its two values before it halves them, which overflows.
    severity: medium
    symptoms: [inf]
    when: method == "midpoint" or q == 0.5
    satisfies: abs(expected) > finfo.max / 2
    example: {x: {dtype: float32, values: [2.0e+38]}, q: 0.5, axis: null, keepdims: false, method: midpoint}
    examples:
      nanquantile.median: {x: {dtype: float32, values: [2.0e+38]}, q: 0.5, axis: 0, keepdims: false, method: linear}
    expected: '2e+38'
    observed: inf
  - operator: std
    target: jx
    versions: ==0.7.*
    reason: For equal values the gradient of the root is 0 / 0, although 0 is a subgradient.
    severity: high
    check: gradient
    symptoms: [nan, inf]
    when: &equal np.ptp(x, axes and tuple(axes), keepdims=True) == 0
    example: &zeros {x: {dtype: float32, values: [0.0, 0.0]}, correction: 0, axes: null, keepdims: false}
    expected: '[0, 0]'
    observed: '[nan, nan]'
  - operator: std_mean
    target: jx
    versions: ==0.7.*
    reason: For equal values the gradient of the root is 0 / 0, although 0 is a subgradient.
    severity: high
    verdict: disagree
    check: gradient
    symptoms: [nan, inf]
    when: *equal
    example: *zeros
    expected: '[0.75, 0.75]'
    observed: '[nan, nan]'
  - operator: trapezoid
    target: jx
    versions: ==0.7.*
    reason: Neighbours are added in float16, where they overflow before they are halved.
    severity: medium
    symptoms: [inf, nan]
    dtypes: [float16]
    computes_in: own
    example: {y: {dtype: float16, values: [40000.0, 40000.0]}, x: null, dx: 1.0, axis: 0}
    expected: '40000'
    observed: inf
  - operator: vector_norm
    target: jx
    versions: ==0.7.*
    reason: For a vector of zeros the gradient of the root is 0 / 0, although 0 is a subgradient.
    severity: high
    check: gradient
    symptoms: [nan]
    when: (x == 0).all(axis, keepdims=True) & (1 < p < np.inf)
    example: {x: {dtype: float32, values: [0.0]}, p: 2, axis: null, keepdims: false}
    expected: '[0]'
    observed: '[nan]'
