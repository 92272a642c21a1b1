format: 1
findings:
  - operator: squareplus
    target: jx
    versions: ==0.7.*
    reason: It squares x in float16, where that overflows past 256.
    severity: high
    symptoms: [inf]
    dtypes: [float16]
    when: x * x + b > finfo.max
    example: {x: {dtype: float16, values: [1000.0]}, b: 4}
    expected: '[1000.001]'
    observed: '[inf]'
  - operator: sparsemax
    target: jx
    versions: ==0.7.*
    reason: 'With 64-bit types on, it divides by an int64 count, and so gives float64 for any dtype.'
    severity: high
    check: dtype
    symptoms: [dtype]
    dtypes: [float32, float16, bfloat16]
    example: {x: {dtype: float32, values: [0.0]}, axis: 0}
    expected: dtype float32
    observed: dtype float64
  - operator: sparsemax
    target: jx
    versions: ==0.7.*
    reason: 'With 64-bit types on, its result is float64 and its tangent is not, so it cannot be differentiated.'
    severity: high
    verdict: error
    check: gradient
    symptoms: [TypeError]
    message: Custom JVP rule must produce
    dtypes: [float32, float16, bfloat16]
    example: {x: {dtype: float32, values: [0.0]}, axis: 0}
    expected: a result
    observed: 'TypeError: Custom JVP rule must produce primal and tangent outputs with corresponding shapes and dtypes. Expected float6'
  - operator: sparsemax
    target: jx
    versions: ==0.7.*
    reason: 'The logits are not shifted, and are added up in half precision, so the 1 that they must add up to is lost beside large ones.'
    severity: high
    symptoms: [inexact, wrong]
    dtypes: [float16, bfloat16]
    when: np.abs(x).sum() * finfo.eps > 0.25
    example: {x: {dtype: bfloat16, values: [0.0, 100.5, 0.0, 101.5, 101.0]}, axis: 0}
    expected: '[0, 0, 0, 0.75, 0.25]'
    observed: '[0, 0.33333334, 0, 1.3333334, 0.8333333]'
