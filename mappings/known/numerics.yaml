format: 1
findings:
  - operator: interp
    target: ms
    versions: ==2.10.*
    reason: The backward pass raises, in the gradient of one of its own lookups.
    severity: high
    verdict: error
    check: gradient
    symptoms: [ValueError]
    message: ScatterNd
    example: {x: {dtype: float32, values: [0.0]}, heights: {dtype: float32, values: [0.0, 0.0]}, knots: [0.0, 1.0]}
    expected: a result
    observed: 'ValueError: For primitive[ScatterNd], the rank(indices) must be greater than or equal to 2, but got 1. -----------------'
  - operator: interp
    target: ms
    versions: ==2.10.*
    reason: It multiplies a height by a distance before it divides, which overflows.
    severity: medium
    symptoms: [inf, nan]
    when: 4 * np.abs(heights).max() > finfo.max
    example: {x: {dtype: float32, values: [1.0]}, heights: {dtype: float32, values: [0.0, 0.0, 2.0e+38, 0.0]}, knots: [-2.0, -0.5, 0.0, 3.0]}
    expected: '[1.3333333e+38]'
    observed: '[inf]'
  - operator: polyval
    target: ms
    versions: ==2.10.*
    reason: It raises x to each power, and the slope of the power 0 is NaN at 0.
    severity: high
    check: gradient
    symptoms: [nan]
    when: x == 0
    argument: [x]
    example: {x: {dtype: float32, values: [0.0]}, coefficients: {dtype: float32, values: [0.0, 0.0]}, terms: 2}
    expected: '[0]'
    observed: '[nan]'
  - operator: polyval
    target: ms
    versions: ==2.10.*
    reason: Half precision is promoted to float32.
    severity: high
    check: dtype
    symptoms: [dtype]
    dtypes: [float16, bfloat16]
    example: {x: {dtype: float16, values: [0.0]}, coefficients: {dtype: float16, values: [0.0, 0.0]}, terms: 2}
    expected: dtype float16
    observed: dtype float32
  - operator: polyval
    target: ms
    versions: ==2.10.*
    reason: It adds up the terms one by one, and a power or a term can overflow where their sum does not.
    severity: medium
    symptoms: [inf, nan]
    when: np.polyval(np.abs(coefficients) + 1, np.abs(x)) > finfo.max
    example: {x: {dtype: float32, values: [-3.0e+19]}, coefficients: {dtype: float32, values: [-0.1, -0.1, -0.1]}, terms: 3}
    expected: '[-9.000001e+37]'
    observed: '[-inf]'
  - operator: segment_prod
    target: ms
    versions: ==2.10.*
    reason: The running product is held in float16, where it overflows.
    severity: medium
    symptoms: [inf, nan]
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [[10.0], [-10.0], [10.0], [10.0], [-10.0], [1.0], [-0.0999755859375]]}, ids: {dtype: int64, shape: [7], values: 0}, count: 1}
    expected: '[[-9997.559]]'
    observed: '[[-inf]]'
  - operator: log_ndtr
    target: pt
    versions: ==2.13.*
    reason: The slope is exp(-x * x / 2 - log_ndtr(x)), and the two terms cancel in the lower tail.
    severity: high
    check: gradient
    when: x < -4
    satisfies: (finfo.eps * x * x > 10) | (abs(np.log(got / expected)) <= 4 * finfo.eps * x * x)
    example: {x: {dtype: float32, values: [-100000.0]}}
    expected: '[150000]'
    observed: '[0.5984134]'
  - operator: polyval
    target: ms
    versions: ==2.10.*
    reason: 'A subnormal is read as 0, where the gradient of x ** 0 comes out as 0 * inf.'
    severity: low
    check: gradient
    symptoms: [nan]
    when: ((x != 0) & (np.abs(x) < finfo.tiny)).any()
    example: {x: {dtype: float32, values: [-1.0e-40]}, coefficients: {dtype: float32, values: [0.0, 0.0]}, terms: 2}
    expected: '[0]'
    observed: '[nan]'
