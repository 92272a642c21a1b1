format: 1
findings:
  - operator: vander
    target: jx
    versions: ==0.7.*
    reason: The column of ones is x ** 0.0, whose derivative at 0 is computed as 0 * 0 ** -1, which is NaN.
    severity: high
    check: gradient
    symptoms: [nan]
    when: abs(x) < finfo.tiny
    example: {x: {dtype: float32, values: [0.0]}, columns: 1, increasing: false}
    expected: '[0]'
    observed: '[nan]'
