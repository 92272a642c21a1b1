format: 1
findings:
  - operator: betaln
    target: jx
    versions: ==0.7.*
    reason: In float64 it has only about seven digits once an argument reaches 8.
    severity: high
    dtypes: [float64]
    when: np.maximum(a, b) >= 8
    within: 1e-5
    example: {a: {dtype: float64, values: [1.0]}, b: {dtype: float64, values: [10.0]}}
    expected: '[-2.302585092994046]'
    observed: '[-2.302584681963185]'
  - operator: log_ndtr
    target: jx
    versions: ==0.7.*
    reason: Before its upper tail it takes the logarithm of a probability that is rounded near 1.
    severity: high
    when: x > 0
    within: 2 * finfo.eps
    example: {x: {dtype: float32, values: [5.0]}}
    expected: '[-2.866516e-07]'
    observed: '[-2.9802328e-07]'
  - operator: log_ndtr
    target: jx
    versions: ==0.7.*
    reason: The slope is exp(-x * x / 2 - log_ndtr(x)), and the two terms cancel in the lower tail.
    severity: high
    check: gradient
    when: x < -4
    satisfies: (finfo.eps * x * x > 10) | (abs(np.log(got / expected)) <= 4 * finfo.eps * x * x)
    example: {x: {dtype: float32, values: [-100000.0]}}
    expected: '[150000]'
    observed: '[1.5]'
