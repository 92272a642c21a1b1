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
