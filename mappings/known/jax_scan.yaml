format: 1
findings:
  - operator: cumprod
    target: jx
    versions: ==0.7.*
    reason: Partial products are kept in float16, where they overflow before smaller factors bring them back.
    severity: medium
    symptoms: [inf, nan]
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [-10000.0, 10.0, -0.0078125]}, axis: 0}
    expected: '[781.25] at [[2]]'
    observed: '[inf] at [[2]]'
