format: 1
findings:
  - operator: cumprod
    target: ms
    versions: ==2.10.*
    reason: The gradient divides by the input, and so is NaN where that is 0.
    severity: high
    check: gradient
    symptoms: [nan, inf]
    when: x == 0
    example: {x: {dtype: float32, values: [0.0, 0.0]}, axis: 0}
    expected: '[1.5, 0]'
    observed: '[nan, nan]'
  - operator: cumprod
    target: tf
    versions: ==2.21.*
    reason: The gradient divides by the input and takes 0 for 0 / 0, so a zero factor gets no gradient.
    severity: high
    check: gradient
    symptoms: [wrong, inexact]
    when: abs(x) < min(finfo.tiny, 2.0 ** -126)  # A subnormal is read as 0, except in float16.
    satisfies: got == 0
    example: {x: {dtype: float32, values: [0.0]}, axis: 0}
    expected: '[1.5]'
    observed: '[0]'
  - operator: cumprod
    target: tf
    versions: ==2.21.*
    reason: The running product is kept in float16, where it overflows before smaller factors bring it back.
    severity: high
    symptoms: [inf, nan]
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [-100.0, 1000.0, 0.0]}, axis: 0}
    expected: '[-100, -100000, -0.0]'
    observed: '[-100, -inf, nan]'
  - operator: cumprod
    target: ms
    versions: ==2.10.*
    reason: The running product is kept in float16, where it overflows before smaller factors bring it back.
    severity: high
    symptoms: [inf, nan]
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [-100.0, 1000.0, 0.0]}, axis: 0}
    expected: '[-100, -100000, -0.0]'
    observed: '[-100, -inf, nan]'
  - operator: cumprod
    target: ms
    versions: ==2.10.*
    reason: From the second backward pass on, the gradient for a negative axis may be taken along another one.
    severity: high
    check: gradient
    when: axis < 0
    symptoms: [inexact, wrong]
    unstable: true
    example: {x: {dtype: float64, values: [[[0.7233262948057689], [0.4611862120821476]], [[-0.5363193237841072], [-0.7260699773257502]], [[-0.5894510906355171], [-1.8587216016207824]]]}, axis: -2}
    expected: '[[[1.2694068939589263], [-0.36166314740288447]], [[1.4554475170056873], [-0.40223949283808036]], [[-2.2146804004051956], [-0.1473627726588793]]]'
    observed: '[[[1.5], [-0.5]], [[2], [0.75]], [[-1.75], [0.25]]]'
  - operator: cumsum
    also: [nancumsum]
    target: ms
    versions: ==2.10.*
    reason: The running total is kept in the half dtype, and stalls once a term is below half of its spacing.
    severity: high
    dtypes: [float16, bfloat16]
    computes_in: own
    example: {x: {dtype: float16, shape: [2082], values: 1.0}, axis: 0}
    examples:
      nancumsum: {x: {dtype: float16, shape: [2082], values: 1.0}, axis: 0}
    expected: '[2082] at [[2081]]'
    observed: '[2048] at [[2081]]'
  - operator: cumsum
    target: ms
    versions: ==2.10.*
    reason: The kernel fails to launch for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: Launch kernel failed,
    inputs: [empty]
    example: {x: {dtype: float32, shape: [0], values: []}, axis: 0}
    expected: a result
    observed: 'RuntimeError: Launch kernel failed, name:Default/CumSum-op0 ---------------------------------------------------- - C++ C'
  - operator: cumsum
    also: [nancumsum]
    target: tf
    versions: ==2.21.*
    reason: The running total is kept in the half dtype, and stalls once a term is below half of its spacing.
    severity: high
    dtypes: [float16, bfloat16]
    computes_in: own
    example: {x: {dtype: float16, shape: [2082], values: 1.0}, axis: 0}
    examples:
      nancumsum: {x: {dtype: float16, shape: [2082], values: 1.0}, axis: 0}
    expected: '[2082] at [[2081]]'
    observed: '[2048] at [[2081]]'
    url: https://github.com/tensorflow/tensorflow/issues/115731
  - operator: diff
    target: pd
    versions: ==3.3.*
    reason: An axis below -rank wraps around instead of raising.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    outside: axis is below its bound
    example: {x: {dtype: float32, shape: [2, 3], values: 0.0}, axis: -3, n: 1}
    expected: an exception
    observed: axis is below its bound, and the call returns a result instead of raising
  - operator: gradient
    target: ms
    versions: ==2.10.*
    reason: Half dtypes come back as float32.
    severity: high
    check: dtype
    symptoms: [dtype]
    dtypes: [float16, bfloat16]
    example: {x: {dtype: float16, values: [[0.0, 0.0], [0.0, 0.0]]}, axis: 0, spacing: 1.0}
    expected: dtype float16
    observed: dtype float32
  - operator: logcumsumexp
    target: ms
    versions: ==2.10.*
    reason: Two equal infinities are subtracted, which gives NaN.
    severity: low
    symptoms: [nan]
    inputs: [inf]
    example: {x: {dtype: float32, values: [inf, inf]}, axis: 0}
    expected: '[inf, inf]'
    observed: '[inf, nan]'
  - operator: logcumsumexp
    target: ms
    versions: ==2.10.*
    reason: NaN is dropped instead of carried forward.
    severity: low
    symptoms: [finite, inf]
    inputs: [nan]
    satisfies: ~np.isnan(got)
    example: {x: {dtype: float32, values: [nan, 0.0]}, axis: 0}
    expected: '[nan, nan]'
    observed: '[nan, 0.6931472]'
  - operator: logcumsumexp
    target: pd
    versions: ==3.3.*
    reason: Two infinities give NaN, and a leading -inf gives the lowest finite number.
    severity: low
    symptoms: [nan, finite]
    inputs: [inf]
    satisfies: np.isnan(got) | (got == -finfo.max)
    example: {x: {dtype: float32, values: [inf, inf]}, axis: 0}
    expected: '[inf, inf]'
    observed: '[inf, nan]'
  - operator: logcumsumexp
    target: pd
    versions: ==3.3.*
    reason: NaN is dropped instead of carried forward.
    severity: low
    symptoms: [finite, inf]
    inputs: [nan]
    satisfies: ~np.isnan(got)
    example: {x: {dtype: float32, values: [nan, 0.0]}, axis: 0}
    expected: '[nan, nan]'
    observed: '[-3.4028235e+38, 0]'
  - operator: logcumsumexp
    target: tf
    versions: ==2.21.*
    reason: The running total is kept in the half dtype, and stalls once a term is below half of its spacing.
    severity: high
    dtypes: [float16, bfloat16]
    within: np.minimum(np.log(x.shape[axis]), x.shape[axis] * finfo.eps * (abs(expected) + 1))
    example: {x: {dtype: float16, shape: [419], values: 0.0}, axis: 0}
    expected: '[6.037871] at [[418]]'
    observed: '[6.125] at [[418]]'
  - operator: logcumsumexp
    target: tf
    versions: ==2.21.*
    reason: Two equal infinities are subtracted, which gives NaN.
    severity: low
    symptoms: [nan]
    inputs: [inf]
    example: {x: {dtype: float32, values: [inf, inf]}, axis: 0}
    expected: '[inf, inf]'
    observed: '[inf, nan]'
  - operator: logcumsumexp
    target: tf
    versions: ==2.21.*
    reason: NaN is dropped instead of carried forward.
    severity: low
    symptoms: [finite, inf]
    inputs: [nan]
    satisfies: ~np.isnan(got)
    example: {x: {dtype: float32, values: [nan, 0.0]}, axis: 0}
    expected: '[nan, nan]'
    observed: '[-inf, 0]'
  - operator: logcumsumexp
    target: ms
    versions: ==2.10.*
    reason: The NaN of two equal infinities is dropped, and the total starts again.
    severity: low
    symptoms: [finite, wrong]
    inputs: [inf]
    satisfies: got <= np.max(np.where(np.isfinite(x), x, 0)) + np.log(x.shape[axis]) + 1
    example: {x: {dtype: float32, values: [inf, inf, 0.0]}, axis: 0}
    expected: '[inf, inf, inf]'
    observed: '[inf, nan, 0.6931472]'
  - operator: logcumsumexp
    target: ms
    versions: ==2.10.*
    reason: The backward pass takes exp(-y) as written, which overflows or vanishes.
    severity: high
    check: gradient
    when: np.any(np.abs(x) > 0.8 * np.log(finfo.max))
    satisfies: ~np.isfinite(got) | (abs(got) <= 2.5 * x.shape[axis])
    example: {x: {dtype: float16, values: [[100.0, 0.0], [0.0, 0.0]]}, axis: 0}
    expected: '[[3.5, -0.125], [7.4e-44, 0.375]]'
    observed: '[[nan, -0.125], [0, 0.375]]'
  - operator: nancumsum
    target: ms
    versions: ==2.10.*
    reason: The kernel fails to launch for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: Launch kernel failed,
    inputs: [empty]
    example: {x: {dtype: float32, shape: [0], values: []}, axis: 0}
    expected: a result
    observed: 'RuntimeError: Launch kernel failed, name:Default/CumSum-op0 ---------------------------------------------------- - C++ C'
  - operator: cumprod
    target: pt
    versions: ==2.13.*
    reason: 'The backward pass sums the products in float16 before it divides by the input, and overflows where the gradient fits.'
    severity: high
    check: gradient
    symptoms: [inf, nan]
    dtypes: [float16]
    when: 'np.any(np.abs(np.cumprod(x, axis)).sum(axis) > finfo.max / 2)'
    example: {x: {dtype: float16, values: [-29.0, -59.0, 38.0]}, axis: 0}
    expected: '[-4453, -2189.5, 3422]'
    observed: '[-inf, -inf, inf]'
  - operator: cumprod
    target: tf
    versions: ==2.21.*
    reason: 'The backward pass sums the products in float16 before it divides by the input, and overflows where the gradient fits.'
    severity: high
    check: gradient
    symptoms: [inf, nan]
    dtypes: [float16]
    when: 'np.any(np.abs(np.cumprod(x, axis)).sum(axis) > finfo.max / 2)'
    example: {x: {dtype: float16, values: [-29.0, -59.0, 38.0]}, axis: 0}
    expected: '[-4453, -2189.5, 3422]'
    observed: '[-inf, -inf, inf]'
  - operator: logcumsumexp.dtype
    target: pd
    versions: ==3.3.*
    reason: A leading -inf gives the lowest finite number.
    severity: low
    symptoms: [finite]
    inputs: [inf]
    satisfies: got == np.finfo(dtype).min
    example: {x: {dtype: float32, values: [-inf, 0.0]}, axis: 0}
    expected: '[-inf, 0]'
    observed: '[-1.7976931348623157e+308, 0]'
  - operator: cumulative_trapezoid
    target: pt
    versions: ==2.13.*
    reason: Sums overflow float16 before they are halved.
    severity: medium
    symptoms: [inf, nan]
    dtypes: [float16]
    computes_in: own
    example: {y: {dtype: float16, values: [40000.0, 40000.0]}, x: null, dx: 1.0, axis: 0}
    expected: '[40000]'
    observed: '[inf]'
  - operator: cumulative_trapezoid
    target: pt
    versions: ==2.13.*
    reason: Its sums overflow before they are halved.
    severity: medium
    symptoms: [flush, inf, nan]
    when: 'np.abs(ref.scan.trapezoids(np.abs(y), x, dx, axis)).cumsum(axis) > finfo.max / 2'
    example: {y: {dtype: float64, values: [-1.0, 0.0, 1.0]}, x: {dtype: float64, values: [0.0, -1.0e+308, 0.0]}, dx: 1.0, axis: 0}
    expected: '[5e+307, 1e+308]'
    observed: '[5e+307, inf]'
  - operator: logcumsumexp
    target: pd
    versions: ==3.3.*
    reason: The backward pass adds the cotangent's logarithm to a very large number, which absorbs it.
    severity: medium
    check: gradient
    when: np.abs(x).max() * finfo.eps > 1
    symptoms: [wrong, inexact]
    within: 3 * x.shape[axis]
    example: {x: {dtype: float32, values: [[0.0, 0.0], [0.0, 2.0e+19]]}, axis: 0}
    expected: '[[2.5, -0.5], [1, 0.75]]'
    observed: '[[2.5, -0.5], [1, 1]]'
