format: 1
findings:
  - operator: cumprod
    target: ms
    versions: ==2.10.*
    reason: 'The gradient divides by the input, and so is NaN where that is 0.'
    severity: high
    check: gradient
    symptoms: [nan, inf]
    when: x == 0
    example: {x: {dtype: float32, values: [0.0, 0.0]}, axis: 0}
    expected: '[1, 0]'
    observed: '[nan, nan]'
  - operator: cumprod
    target: tf
    versions: ==2.21.*
    reason: 'The gradient divides by the input and takes 0 for 0 / 0, so a zero factor gets no gradient.'
    severity: high
    check: gradient
    symptoms: [wrong, inexact]
    when: x == 0
    example: {x: {dtype: float32, values: [0.0]}, axis: 0}
    expected: '[1]'
    observed: '[0]'
  - operator: cumsum
    target: ms
    versions: ==2.10.*
    reason: 'The running total is kept in the half dtype, and stalls once a term is below half of its spacing.'
    severity: high
    symptoms: [wrong, inexact]
    dtypes: [float16, bfloat16]
    when: 'x.shape[axis] > 32'
    example: {x: {dtype: float16, shape: [2082], values: 1.0}, axis: 0}
    expected: '[2082] at [[2081]]'
    observed: '[2048] at [[2081]]'
  - operator: cumsum
    target: ms
    versions: ==2.10.*
    reason: The kernel fails to launch for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: 'Launch kernel failed,'
    inputs: [empty]
    example: {x: {dtype: float32, shape: [0], values: []}, axis: 0}
    expected: a result
    observed: 'RuntimeError: Launch kernel failed, name:Default/CumSum-op0 ---------------------------------------------------- - C++ C'
  - operator: cumsum
    target: tf
    versions: ==2.21.*
    reason: 'The running total is kept in the half dtype, and stalls once a term is below half of its spacing.'
    severity: high
    symptoms: [wrong, inexact]
    dtypes: [float16, bfloat16]
    when: 'x.shape[axis] > 32'
    example: {x: {dtype: float16, shape: [2082], values: 1.0}, axis: 0}
    expected: '[2082] at [[2081]]'
    observed: '[2048] at [[2081]]'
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
    observed: 'axis is below its bound, and the call returns a result instead of raising'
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
    reason: 'Two equal infinities are subtracted, which gives NaN.'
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
    example: {x: {dtype: float32, values: [nan, 0.0]}, axis: 0}
    expected: '[nan, nan]'
    observed: '[nan, 0.6931472]'
  - operator: logcumsumexp
    target: pd
    versions: ==3.3.*
    reason: 'Two infinities give NaN, and a leading -inf gives the lowest finite number.'
    severity: low
    symptoms: [nan, finite]
    inputs: [inf]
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
    example: {x: {dtype: float32, values: [nan, 0.0]}, axis: 0}
    expected: '[nan, nan]'
    observed: '[-3.4028235e+38, 0]'
  - operator: logcumsumexp
    target: tf
    versions: ==2.21.*
    reason: 'The running total is kept in the half dtype, and stalls once a term is below half of its spacing.'
    severity: high
    symptoms: [wrong, inexact]
    dtypes: [float16, bfloat16]
    when: 'x.shape[axis] > 32'
    example: {x: {dtype: float16, shape: [240], values: 0.0}, axis: 0}
    expected: '[5.480639] at [[239]]'
    observed: '[5.4257812] at [[239]]'
  - operator: logcumsumexp
    target: tf
    versions: ==2.21.*
    reason: 'Two equal infinities are subtracted, which gives NaN.'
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
    example: {x: {dtype: float32, values: [nan, 0.0]}, axis: 0}
    expected: '[nan, nan]'
    observed: '[-inf, 0]'
  - operator: nancumsum
    target: ms
    versions: ==2.10.*
    reason: 'The running total is kept in the half dtype, and stalls once a term is below half of its spacing.'
    severity: high
    symptoms: [wrong, inexact]
    dtypes: [float16, bfloat16]
    when: 'x.shape[axis] > 32'
    example: {x: {dtype: float16, shape: [2082], values: 1.0}, axis: 0}
    expected: '[2082] at [[2081]]'
    observed: '[2048] at [[2081]]'
  - operator: nancumsum
    target: ms
    versions: ==2.10.*
    reason: The kernel fails to launch for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: 'Launch kernel failed,'
    inputs: [empty]
    example: {x: {dtype: float32, shape: [0], values: []}, axis: 0}
    expected: a result
    observed: 'RuntimeError: Launch kernel failed, name:Default/CumSum-op0 ---------------------------------------------------- - C++ C'
  - operator: nancumsum
    target: tf
    versions: ==2.21.*
    reason: 'The running total is kept in the half dtype, and stalls once a term is below half of its spacing.'
    severity: high
    symptoms: [wrong, inexact]
    dtypes: [float16, bfloat16]
    when: 'x.shape[axis] > 32'
    example: {x: {dtype: float16, shape: [2082], values: 1.0}, axis: 0}
    expected: '[2082] at [[2081]]'
    observed: '[2048] at [[2081]]'
  - operator: logcumsumexp
    target: ms
    versions: ==2.10.*
    reason: mindspore.ops.logcumsumexp gives a finite number where the result is not finite for an infinity.
    severity: low
    symptoms: [finite]
    dtypes: [float32]
    inputs: [inf]
    example: {x: {dtype: float32, values: [inf, inf, 0.0]}, axis: 0}
    expected: '[inf, inf, inf]'
    observed: '[inf, nan, 0.6931472]'
