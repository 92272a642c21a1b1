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
  - operator: betaln
    target: jx
    versions: ==0.7.*
    reason: 'For large arguments the slopes of a series are taken in float16, where their terms leave its range.'
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [float16]
    when: 'np.minimum(a, b) >= 8'
    within: '4'
    example: {a: {dtype: float16, values: [100.0]}, b: {dtype: float16, values: [1000.0]}}
    expected: '[-0.14303347]'
    observed: '[-0.29296875]'
  - operator: frexp
    target: jx
    versions: ==0.7.*
    reason: A subnormal is neither read as zero nor split rightly.
    severity: low
    symptoms: [inexact, wrong]
    when: (x != 0) & (abs(x) < finfo.tiny)
    example: {x: {dtype: float32, values: [1.0e-40]}}
    expected: '[0.54444885]'
    observed: '[0.5]'
  - operator: interp
    target: jx
    versions: ==0.7.*
    reason: 'It asks NumPy for the spacing of its dtype, and NumPy has no bfloat16.'
    severity: high
    verdict: error
    symptoms: [ValueError]
    message: not inexact
    dtypes: [bfloat16]
    example: {x: {dtype: bfloat16, values: [0.0]}, heights: {dtype: bfloat16, values: [0.0, 0.0]}, knots: [0.0, 1.0]}
    expected: a result
    observed: 'ValueError: data type <class ''ml_dtypes.bfloat16''> not inexact'
  - operator: log_ndtr
    target: jx
    versions: ==0.7.*
    reason: 'From -20 down it takes three terms of an asymptotic series, which leaves eleven digits in float64.'
    severity: high
    symptoms: [inexact]
    dtypes: [float64]
    when: x <= -20
    within: '5e-09'
    example: {x: {dtype: float64, values: [-20.0]}}
    expected: '[-203.91715537109727]'
    observed: '[-203.91715537511897]'
