format: 1
findings:
  - operator: gelu
    also: [silu, silu.*, mish, hardswish, hardswish.*]
    target: jx
    versions: ==0.7.*
    reason: x times its gate is -inf * 0 at minus infinity, where the limit is 0.
    severity: low
    symptoms: [nan]
    when: x == -np.inf
    example: {x: {dtype: float32, values: [-inf]}, approximate: none}
    examples:
      silu: {x: {dtype: float32, values: [-inf]}}
      mish: {x: {dtype: float32, values: [-inf]}}
      hardswish: {x: {dtype: float32, values: [-inf]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: softsign
    target: jx
    versions: ==0.7.*
    reason: It computes inf / inf at an infinity, where the limit is 1 or -1.
    severity: low
    symptoms: [nan]
    when: np.isinf(x)
    example: {x: {dtype: float32, values: [inf]}}
    expected: '[1]'
    observed: '[nan]'
  - operator: softplus.square
    target: jx
    versions: ==0.7.*
    reason: Below zero x + sqrt(x * x + b) cancels, so the result loses its digits and ends at 0.
    severity: high
    when: x < 0
    within: 2 * finfo.eps * abs(x)
    example: {x: {dtype: float32, values: [-10000.0]}, b: 4.0}
    expected: '[1e-04]'
    observed: '[0]'
  - operator: softplus.square
    target: jx
    versions: ==0.7.*
    reason: x * x overflows where the result does not.
    severity: medium
    symptoms: [inf, nan]
    when: np.square(x) + b > finfo.max
    example: {x: {dtype: float32, values: [1.0e+20]}, b: 4.0}
    expected: '[1e+20]'
    observed: '[inf]'
  - operator: softplus.square
    target: jx
    versions: ==0.7.*
    reason: Below zero the slope 1 + x / sqrt(x * x + b) cancels, so the gradient loses its digits and ends at 0.
    severity: high
    check: gradient
    when: x < 0
    within: 2 * finfo.eps * abs(cotangent)
    example: {x: {dtype: float32, values: [-88.223]}, b: 4.0}
    expected: '[0.00019264611]'
    observed: '[0.00019262492]'
