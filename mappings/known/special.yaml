format: 1
findings:
  - operator: bessel_j0
    also: [bessel_j1, bessel_y0, bessel_y1]
    target: pt
    versions: ==2.13.*
    reason: The approximations have an absolute error of up to 1e-6 in float64.
    severity: high
    dtypes: [float64]
    when: np.abs(x) < 25
    within: 2.0e-06
    example: {x: {dtype: float64, values: [-5.2]}}
    examples:
      bessel_j1: {x: {dtype: float64, values: [-5.2]}}
      bessel_y0: {x: {dtype: float64, values: [5.1]}}
      bessel_y1: {x: {dtype: float64, values: [6.0]}}
    expected: '[-0.11029043979098647]'
    observed: '[-0.11029071742105757]'
  - operator: bessel_j0
    also: [bessel_j1, bessel_y0, bessel_y1, bessel_k0, bessel_k0e, bessel_k1, bessel_k1e]
    target: pt
    versions: ==2.13.*
    reason: The result does not require a gradient, and nothing says so.
    severity: high
    check: gradient
    symptoms: [missing]
    example: {x: {dtype: float32, values: [1.0]}}
    examples:
      bessel_j1: {x: {dtype: float32, values: [0.0]}}
      bessel_y0: {x: {dtype: float32, values: [1.0]}}
      bessel_y1: {x: {dtype: float32, values: [1.0]}}
      bessel_k0: {x: {dtype: float32, values: [1.0]}}
      bessel_k0e: {x: {dtype: float32, values: [1.0]}}
      bessel_k1: {x: {dtype: float32, values: [1.0]}}
      bessel_k1e: {x: {dtype: float32, values: [1.0]}}
    expected: '[-0.6600759]'
    observed: '[0]'
  - operator: bessel_k0
    also: [bessel_k*, bessel_y*]
    target: ms
    versions: ==2.10.*
    reason: A negative x, where the function is not real, gives an infinity instead of NaN.
    severity: medium
    symptoms: [inf, flush]
    when: x < 0
    example: {x: {dtype: float32, values: [-1.0]}}
    examples:
      bessel_y0: {x: {dtype: float32, values: [-1.0]}}
      bessel_y1: {x: {dtype: float32, values: [-1.0]}}
      bessel_k0e: {x: {dtype: float32, values: [-1.0]}}
      bessel_k1: {x: {dtype: float32, values: [-1.0]}}
      bessel_k1e: {x: {dtype: float32, values: [-1.0]}}
    expected: '[nan]'
    observed: '[inf]'
  - operator: bessel_k0
    also: [bessel_k*, bessel_y*]
    target: tf
    versions: ==2.21.*
    reason: A negative x, where the function is not real, gives an infinity instead of NaN.
    severity: medium
    symptoms: [inf, flush]
    when: x < 0
    example: {x: {dtype: float32, values: [-1.0]}}
    examples:
      bessel_y0: {x: {dtype: float32, values: [-1.0]}}
      bessel_y1: {x: {dtype: float32, values: [-1.0]}}
      bessel_k0e: {x: {dtype: float32, values: [-1.0]}}
      bessel_k1: {x: {dtype: float32, values: [-1.0]}}
      bessel_k1e: {x: {dtype: float32, values: [-1.0]}}
    expected: '[nan]'
    observed: '[inf]'
  - operator: bessel_k0
    also: [bessel_k*]
    target: tf
    versions: ==2.21.*
    reason: x / 2 is subnormal and is flushed to zero before its log is taken.
    severity: medium
    symptoms: [inf, nan, wrong]
    when: (x > 0) & (x < 2 * finfo.tiny)
    example: {x: {dtype: float32, values: [2.0e-38]}}
    examples:
      bessel_k0e: {x: {dtype: float32, values: [2.0e-38]}}
      bessel_k1: {x: {dtype: float32, values: [2.0e-38]}}
      bessel_k1e: {x: {dtype: float32, values: [2.0e-38]}}
    expected: '[86.92102]'
    observed: '[inf]'
  - operator: bessel_k1
    also: [bessel_k*]
    target: ms
    versions: ==2.10.*
    reason: Half of the smallest subnormal is rounded to zero before its log is taken.
    severity: low
    symptoms: [inf, nan, flush]
    when: x == finfo.tiny * finfo.eps
    example: {x: {dtype: float32, values: [1.0e-45]}}
    examples:
      bessel_k0: {x: {dtype: float32, values: [1.0e-45]}}
      bessel_k0e: {x: {dtype: float32, values: [1.0e-45]}}
      bessel_k1e: {x: {dtype: float32, values: [1.0e-45]}}
    expected: '[inf]'
    observed: '[nan]'
  - operator: bessel_k1
    also: [bessel_k*]
    target: pt
    versions: ==2.13.*
    reason: Half of the smallest subnormal is rounded to zero before its log is taken.
    severity: low
    symptoms: [inf, nan, flush]
    when: x == finfo.tiny * finfo.eps
    example: {x: {dtype: float32, values: [1.0e-45]}}
    examples:
      bessel_k0: {x: {dtype: float64, values: [5.0e-324]}}
      bessel_k0e: {x: {dtype: float32, values: [1.0e-45]}}
      bessel_k1e: {x: {dtype: float32, values: [1.0e-45]}}
    expected: '[inf]'
    observed: '[nan]'
  - operator: bessel_y1
    target: ms
    versions: ==2.10.*
    reason: The pole at zero gives NaN.
    severity: medium
    symptoms: [nan, flush]
    dtypes: [float32, float16]
    when: np.abs(x) < finfo.tiny
    example: {x: {dtype: float32, values: [0.0]}}
    expected: '[-inf]'
    observed: '[nan]'
  - operator: bessel_y1
    target: tf
    versions: ==2.21.*
    reason: The pole at zero gives NaN.
    severity: medium
    symptoms: [nan, flush]
    dtypes: [float32, float16]
    when: np.abs(x) < finfo.tiny
    example: {x: {dtype: float32, values: [0.0]}}
    expected: '[-inf]'
    observed: '[nan]'
  - operator: betainc
    target: ms
    versions: ==2.10.*
    reason: Log-gamma values of large parameters are subtracted in float32, which leaves about three digits.
    severity: high
    symptoms: [inexact, flush]
    dtypes: [float32]
    when: a + b > 100
    example: {x: {dtype: float32, values: [0.68]}, a: {dtype: float32, values: [782.28]}, b: {dtype: float32, values: [350.94226]}}
    expected: '[0.22527376]'
    observed: '[0.22508982]'
  - operator: betainc
    target: tf
    versions: ==2.21.*
    reason: Log-gamma values of large parameters are subtracted in float32, which leaves about three digits.
    severity: high
    symptoms: [inexact, flush]
    dtypes: [float32]
    when: a + b > 100
    example: {x: {dtype: float32, values: [0.68]}, a: {dtype: float32, values: [782.28]}, b: {dtype: float32, values: [350.94226]}}
    expected: '[0.22527376]'
    observed: '[0.22508982]'
  - operator: betainc
    target: ms
    versions: ==2.10.*
    reason: At 0 and 1 the gradient takes (a - 1) * log(0), which is NaN for a parameter of 1.
    severity: high
    check: gradient
    symptoms: [nan]
    when: (x == 0) & (a == 1) | (x == 1) & (b == 1)
    example: {x: {dtype: float32, values: [0.0]}, a: {dtype: float32, values: [1.0]}, b: {dtype: float32, values: [1.0]}}
    expected: '[1.5]'
    observed: '[nan]'
  - operator: betainc
    target: ms
    versions: ==2.10.*
    reason: A subnormal x loses its digits before its logarithm is taken.
    severity: low
    when: (x > 0) & (x < finfo.tiny)
    within: abs(expected)
    example: {x: {dtype: float64, shape: [257], values: 1.0e-323}, a: {dtype: float64, shape: [257], values: 0.5}, b: {dtype: float64, shape: [257], values: 2.0}}
    expected: '[5.003770079370883e-162, 5.003770079370883e-162, 5.003770079370883e-162, 5.003770079370883e-162, 5.003770079370883e-162, 5.003770079370883e-162] at [[0], [1], [2], [3], [4], [5]]'
    observed: '[4.715183354107841e-162, 4.715183354107841e-162, 4.715183354107841e-162, 4.715183354107841e-162, 4.715183354107841e-162, 4.715183354107841e-162] at [[0], [1], [2], [3], [4], [5]]'
  - operator: digamma
    target: ms
    versions: ==2.10.*
    reason: A float64 input is computed in float32, with its precision and its range.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [1.0]}}
    expected: '[-0.5772156649015329]'
    observed: '[-0.5772159099578857]'
  - operator: digamma
    target: ms
    versions: ==2.10.*
    reason: An empty tensor is refused.
    severity: medium
    verdict: error
    symptoms: [ValueError]
    message: must have value
    inputs: [empty]
    example: {x: {dtype: float32, shape: [0], values: []}}
    expected: a result
    observed: 'ValueError: For Digamma, the input must have value. ---------------------------------------------------- - C++ Call Stac'
  - operator: digamma
    target: ms
    versions: ==2.10.*
    reason: The gradient takes one step for each unit that x lies below zero.
    severity: high
    verdict: timeout
    check: gradient
    symptoms: [hang]
    dtypes: [float64]
    when: (x < -1e7) & (x != np.floor(x))
    example: {x: {dtype: float64, values: [-1000000000000000.5]}}
    expected: a result
    observed: no result after 4 s
  - operator: digamma
    target: pd
    versions: ==3.3.*
    reason: The derivative is a zeta function, which is wrong below about -5 in float32.
    severity: high
    check: gradient
    symptoms: [nan, inf, finite, inexact, wrong, flush]
    dtypes: [float32]
    when: x < -4
    example: {x: {dtype: float32, values: [-184.13]}}
    expected: '[93.846504]'
    observed: '[-0.008124337]'
  - operator: digamma
    target: pd
    versions: ==3.3.*
    reason: The gradient takes one step for each unit that x lies below zero.
    severity: high
    verdict: timeout
    check: gradient
    symptoms: [hang]
    dtypes: [float64]
    when: (x < -1e7) & (x != np.floor(x))
    example: {x: {dtype: float64, values: [-1000000000000000.5]}}
    expected: a result
    observed: no result after 4 s
  - operator: digamma
    target: tf
    versions: ==2.21.*
    reason: The derivative is a zeta function, which is wrong below about -5 in float32.
    severity: high
    check: gradient
    symptoms: [nan, inf, finite, inexact, wrong, flush]
    dtypes: [float32]
    when: x < -4
    example: {x: {dtype: float32, values: [-184.13]}}
    expected: '[93.846504]'
    observed: '[-0.008124337]'
  - operator: digamma
    target: tf
    versions: ==2.21.*
    reason: The gradient takes one step for each unit that x lies below zero.
    severity: high
    verdict: timeout
    check: gradient
    symptoms: [hang]
    dtypes: [float64]
    when: (x < -1e7) & (x != np.floor(x))
    example: {x: {dtype: float64, values: [-1000000000000000.5]}}
    expected: a result
    observed: no result after 4 s
  - operator: digamma
    also: [polygamma]
    target: tf
    versions: ==2.21.*
    reason: A subnormal is read as the pole at zero.
    severity: low
    symptoms: [nan]
    when: (x != 0) & (np.abs(x) < finfo.tiny)
    example: {x: {dtype: float32, values: [1.0e-40]}}
    examples:
      polygamma: {x: {dtype: float64, values: [-1.0e-323]}, n: 2}
    expected: '[-inf]'
    observed: '[nan]'
  - operator: digamma
    target: pt
    versions: ==2.13.*
    reason: The gradient is a trigamma function whose series is cut off early, so in float64 it has nine digits.
    severity: high
    check: gradient
    dtypes: [float64]
    within: 2e-9 * abs(expected)
    example: {x: {dtype: float64, values: [1.0]}}
    expected: '[2.46740110027234]'
    observed: '[2.467401101457506]'
  - operator: erf
    target: tf
    versions: ==2.21.*
    reason: In float64 the result is NaN where x * x overflows.
    severity: medium
    symptoms: [nan]
    dtypes: [float64]
    when: np.abs(x) > 1e154
    example: {x: {dtype: float64, values: [1.0e+308]}}
    expected: '[1]'
    observed: '[nan]'
  - operator: erf
    also: ['*']
    target: pd
    versions: ==3.3.*
    reason: In every operator, some gradients far below the range of float16 become small numbers instead of 0.
    severity: high
    check: gradient
    dtypes: [float16]
    satisfies: (abs(expected) < 1e-7) & (abs(got) < 1e-3)
    example: {x: {dtype: float16, values: [-7.6015625]}}
    expected: '[1.3595071e-25]'
    observed: '[2.503395e-06]'
  - operator: erfinv
    target: ms
    versions: ==2.10.*
    reason: It is a series that is cut off too early for the tails, where it levels off at 2.44.
    severity: high
    symptoms: [inexact, wrong]
    when: (np.abs(x) > 0.9) & (np.abs(x) < 1)
    satisfies: (abs(got) < abs(expected)) & (got / expected > 0.4)
    example: {x: {dtype: float64, values: [-0.999]}}
    expected: '[-2.3267537655135246]'
    observed: '[-2.277742838279725]'
    url: https://github.com/mindspore-ai/mindspore/issues/354
  - operator: erfinv
    target: pd
    versions: ==3.3.*
    reason: It is computed from (1 + x) / 2, which loses the digits of a small x.
    severity: high
    symptoms: [inexact, wrong, flush]
    when: np.abs(x) < 0.02
    within: 4 * finfo.eps
    example: {x: {dtype: float32, values: [-0.0001]}}
    expected: '[-8.862269e-05]'
    observed: '[-8.86374e-05]'
  - operator: erfinv
    target: pd
    versions: ==3.3.*
    reason: Outside [-1, 1] it gives an infinity instead of NaN.
    severity: medium
    symptoms: [inf]
    when: np.abs(x) > 1
    example: {x: {dtype: float32, values: [2.0]}}
    expected: '[nan]'
    observed: '[inf]'
  - operator: erfinv
    target: tf
    versions: ==2.21.*
    reason: It is computed from (1 + x) / 2, which loses the digits of a small x.
    severity: high
    symptoms: [inexact, wrong, flush]
    when: np.abs(x) < 0.02
    within: 4 * finfo.eps
    example: {x: {dtype: float32, values: [-0.0001]}}
    expected: '[-8.862269e-05]'
    observed: '[-8.86374e-05]'
  - operator: erfinv
    target: tf
    versions: ==2.21.*
    reason: The number next above 1 gives an infinity instead of NaN.
    severity: medium
    symptoms: [inf]
    when: (np.abs(x) > 1) & (np.abs(x) <= 1 + finfo.eps)
    example: {x: {dtype: float32, values: [1.0000001]}}
    expected: '[nan]'
    observed: '[inf]'
  - operator: erfinv
    also: [mvlgamma]
    target: ms
    versions: ==2.10.*
    reason: The backward pass of float64 takes a step in float32, and has seven digits.
    severity: high
    check: gradient
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [0.0, 0.95588]}}
    examples:
      mvlgamma: {x: {dtype: float64, values: [2.0]}, p: 1}
    expected: '[1.329340388179137, -3.360374153015774]'
    observed: '[1.329340388179137, -3.3603741529815983]'
  - operator: erfinv
    target: ms
    versions: ==2.10.*
    reason: The gradient is computed from the value, whose series is cut off too early for the tails.
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    when: (np.abs(x) > 0.9) & (np.abs(x) < 1)
    satisfies: (abs(got) < abs(expected)) & (got / expected > 0)
    example: {x: {dtype: float32, values: [-0.9909365]}}
    expected: '[40.037647]'
    observed: '[40.031555]'
  - operator: i0
    also: [i1]
    target: ms
    versions: ==2.10.*
    reason: exp(|x|) is a factor, so it overflows before the result does, and an infinite x gives NaN.
    severity: low
    symptoms: [inf, nan]
    when: np.abs(x) > np.log(finfo.max) - 0.01
    example: {x: {dtype: float32, values: [inf]}}
    examples:
      i1: {x: {dtype: float32, values: [inf]}}
    expected: '[inf]'
    observed: '[nan]'
  - operator: i0
    also: [i1]
    target: pd
    versions: ==3.3.*
    reason: exp(|x|) is a factor, so it overflows before the result does, and an infinite x gives NaN.
    severity: low
    symptoms: [inf, nan]
    when: np.abs(x) > np.log(finfo.max) - 0.01
    example: {x: {dtype: float32, values: [inf]}}
    examples:
      i1: {x: {dtype: float32, values: [inf]}}
    expected: '[inf]'
    observed: '[nan]'
  - operator: i0
    also: [i1]
    target: pt
    versions: ==2.13.*
    reason: exp(|x|) is a factor, so it overflows before the result does, and an infinite x gives NaN.
    severity: low
    symptoms: [inf, nan]
    when: np.abs(x) > np.log(finfo.max) - 0.01
    example: {x: {dtype: float32, values: [inf]}}
    examples:
      i1: {x: {dtype: float32, values: [inf]}}
    expected: '[inf]'
    observed: '[nan]'
  - operator: i0
    also: [i1]
    target: tf
    versions: ==2.21.*
    reason: exp(|x|) is a factor, so it overflows before the result does, and an infinite x gives NaN.
    severity: low
    symptoms: [inf, nan]
    when: np.abs(x) > np.log(finfo.max) - 0.01
    example: {x: {dtype: float32, values: [inf]}}
    examples:
      i1: {x: {dtype: float32, values: [inf]}}
    expected: '[inf]'
    observed: '[nan]'
  - operator: i1
    target: ms
    versions: ==2.10.*
    reason: The derivative at zero is 1 instead of 1/2.
    severity: high
    check: gradient
    symptoms: [wrong]
    when: x == 0
    satisfies: got == cotangent
    example: {x: {dtype: float32, values: [0.0]}}
    expected: '[0.75]'
    observed: '[1.5]'
  - operator: i1
    target: tf
    versions: ==2.21.*
    reason: The derivative at zero is 1 instead of 1/2.
    severity: high
    check: gradient
    symptoms: [wrong]
    when: x == 0
    satisfies: got == cotangent
    example: {x: {dtype: float32, values: [0.0]}}
    expected: '[0.75]'
    observed: '[1.5]'
  - operator: igamma
    also: [igammac]
    target: ms
    versions: ==2.10.*
    reason: The series has no limit on its steps, and does not end when a and x are large and close.
    severity: high
    verdict: timeout
    symptoms: [hang]
    dtypes: [float32, float64]
    when: (a > 1e7) & (np.abs(x / a - 1) < 1e-4)
    example: {a: {dtype: float64, values: [1000000000000000.0]}, x: {dtype: float64, values: [1000000000000000.0]}}
    expected: a result
    observed: no result after 4 s
  - operator: igamma
    also: [igammac]
    target: ms
    versions: ==2.10.*
    reason: The log of x ** a * exp(-x) / Gamma(a) is a float32 difference of large terms, which cancel or overflow.
    severity: high
    symptoms: [nan, inf, finite, inexact, wrong, flush]
    when: (a > 1e30) | (a > 1) & (np.abs(x - a) < 8 * np.sqrt(a) + 30)
    example: {a: {dtype: float64, values: [100.0]}, x: {dtype: float64, values: [102.0]}}
    examples:
      igammac: {a: {dtype: float64, values: [2.0]}, x: {dtype: float64, values: [1.0]}}
    expected: '[0.5917186345188439]'
    observed: '[0.5917149044170871]'
  - operator: igamma
    also: [igammac]
    target: ms
    versions: ==2.10.*
    reason: The result for x = 0 is returned before a is checked.
    severity: medium
    symptoms: [finite]
    when: (np.abs(x) < finfo.tiny) & ~(a >= 0)
    satisfies: (got == 0) | (got == 1)
    example: {a: {dtype: float32, values: [-1.0]}, x: {dtype: float32, values: [0.0]}}
    expected: '[nan]'
    observed: '[0]'
  - operator: igamma
    target: ms
    versions: ==2.10.*
    reason: A factor of the size of a underflows, and the result is lost with it.
    severity: low
    symptoms: [nan, inf, finite, inexact, wrong, flush]
    when: (a > 0) & (a < 1e4 * finfo.tiny)
    example: {a: {dtype: float32, values: [1.0e-40]}, x: {dtype: float32, values: [1.0]}}
    expected: '[1]'
    observed: '[0.36788487]'
  - operator: igamma
    also: [igammac]
    target: pd
    versions: ==3.3.*
    reason: The derivative is x ** (a - 1) * exp(-x) / Gamma(a) as written, and its factors overflow.
    severity: high
    check: gradient
    symptoms: [nan, inf, wrong, inexact]
    when: np.maximum(np.abs((a - 1) * np.log(x)), np.maximum(scipy.special.gammaln(a), x)) > np.log(finfo.max) - 2
    example: {a: {dtype: float32, values: [99.0]}, x: {dtype: float32, values: [3.0]}}
    examples:
      igammac: {a: {dtype: float32, values: [100.0]}, x: {dtype: float32, values: [3.0]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: igamma
    target: pt
    versions: ==2.13.*
    reason: A factor of the size of a underflows, and the result is lost with it.
    severity: low
    symptoms: [nan, inf, finite, inexact, wrong, flush]
    when: (a > 0) & (a < 1e4 * finfo.tiny)
    example: {a: {dtype: float32, values: [1.0e-40]}, x: {dtype: float32, values: [1.0]}}
    expected: '[1]'
    observed: '[0]'
  - operator: igamma
    also: [igammac]
    target: pt
    versions: ==2.13.*
    reason: The log of Gamma(a) overflows, and the result is NaN.
    severity: medium
    symptoms: [nan]
    when: a > finfo.max / 1000
    example: {a: {dtype: float32, values: [3.4e+38]}, x: {dtype: float32, values: [3.0]}}
    examples:
      igammac: {a: {dtype: float32, values: [2.0e+38]}, x: {dtype: float32, values: [10.0]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: igamma
    also: [igammac]
    target: pt
    versions: ==2.13.*
    reason: The results for x = 0 and an infinite x are returned even if a is NaN.
    severity: low
    symptoms: [finite]
    when: np.isnan(a) & ((x == 0) | np.isinf(x))
    satisfies: (got == 0) | (got == 1)
    example: {a: {dtype: float32, values: [nan]}, x: {dtype: float32, values: [inf]}}
    examples:
      igammac: {a: {dtype: float32, values: [nan]}, x: {dtype: float32, values: [0.0]}}
    expected: '[nan]'
    observed: '[1]'
  - operator: igamma
    also: [igammac]
    target: tf
    versions: ==2.21.*
    reason: There is no asymptotic expansion for large a near x. Large logs cancel, and the series is cut off.
    severity: high
    symptoms: [nan, inf, finite, inexact, wrong, flush]
    when: (a > 300) & (np.abs(x - a) < 8 * np.sqrt(a) + 64 * finfo.eps * a)
    example: {a: {dtype: float32, values: [56000.0]}, x: {dtype: float32, values: [56000.0]}}
    examples:
      igammac: {a: {dtype: float32, values: [100000.0]}, x: {dtype: float32, values: [100000.0]}}
    expected: '[0.50056195]'
    observed: '[0.4772865]'
  - operator: igamma
    also: [igammac]
    target: tf
    versions: ==2.21.*
    reason: There is no asymptotic expansion for large a near x. Large logs cancel, and the series is cut off.
    severity: high
    check: gradient
    symptoms: [nan, inf, finite, inexact, wrong, flush]
    when: (a > 100) & (np.abs(x - a) < 8 * np.sqrt(a))
    example: {a: {dtype: float32, values: [5620.0]}, x: {dtype: float32, values: [5620.0]}}
    examples:
      igammac: {a: {dtype: float32, values: [10000.0]}, x: {dtype: float32, values: [10000.0]}}
    expected: '[-0.007982513]'
    observed: '[-0.0077569587]'
  - operator: igamma
    also: [igammac]
    target: tf
    versions: ==2.21.*
    reason: The result for x = 0 is returned before a is checked.
    severity: medium
    symptoms: [finite]
    when: (np.abs(x) < finfo.tiny) & ~(a >= 0)
    satisfies: (got == 0) | (got == 1)
    example: {a: {dtype: float32, values: [-1.0]}, x: {dtype: float32, values: [0.0]}}
    expected: '[nan]'
    observed: '[0]'
    url: https://github.com/tensorflow/tensorflow/issues/108641
  - operator: igamma
    also: [igammac]
    target: tf
    versions: ==2.21.*
    reason: A factor of the size of a underflows, and the result is lost with it.
    severity: medium
    symptoms: [nan, inf, finite, inexact, wrong, flush]
    when: (a > 0) & (a < 1e4 * finfo.tiny)
    example: {a: {dtype: float32, values: [2.0e-38]}, x: {dtype: float32, values: [1.0]}}
    examples:
      igammac: {a: {dtype: float32, values: [1.2e-38]}, x: {dtype: float32, values: [0.5]}}
    expected: '[1]'
    observed: '[0]'
  - operator: igamma
    also: [igammac]
    target: tf
    versions: ==2.21.*
    reason: At x = 0 the gradient takes (a - 1) * log(0), which is NaN for a = 1.
    severity: high
    check: gradient
    symptoms: [nan]
    when: (x == 0) & (a == 1)
    example: {a: {dtype: float32, values: [1.0]}, x: {dtype: float32, values: [0.0]}}
    examples:
      igammac: {a: {dtype: float32, values: [1.0]}, x: {dtype: float32, values: [0.0]}}
    expected: '[1.5]'
    observed: '[nan]'
  - operator: igamma
    also: [igammac]
    target: ms
    versions: ==2.10.*
    reason: At x = 0 the gradient takes (a - 1) * log(0), which is NaN for a = 1.
    severity: high
    check: gradient
    symptoms: [nan]
    when: (x == 0) & (a == 1)
    example: {a: {dtype: float32, values: [1.0]}, x: {dtype: float32, values: [0.0]}}
    examples:
      igammac: {a: {dtype: float32, values: [1.0]}, x: {dtype: float32, values: [0.0]}}
    expected: '[1.5]'
    observed: '[nan]'
  - operator: igamma
    also: [igammac]
    target: pd
    versions: ==3.3.*
    reason: The parameter a gets no gradient.
    severity: high
    check: gradient
    argument: [a]
    symptoms: [missing]
    example: {a: {dtype: float32, values: [1.0]}, x: {dtype: float32, values: [1.0]}}
    examples:
      igammac: {a: {dtype: float32, values: [1.0]}, x: {dtype: float32, values: [1.0]}}
    expected: '[-0.6475946]'
    observed: '[0]'
  - operator: igamma
    target: pd
    versions: ==3.3.*
    reason: It is 1 less the upper function, so a small result loses its digits.
    severity: high
    within: 64 * finfo.eps
    example: {a: {dtype: float32, values: [200.0]}, x: {dtype: float32, values: [70.0]}}
    expected: '[8.080252e-37]'
    observed: '[0]'
  - operator: igamma
    also: [igammac]
    target: ms
    versions: ==2.10.*
    reason: float64 is computed in float32.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {a: {dtype: float64, values: [0.1]}, x: {dtype: float64, values: [1.0]}}
    examples:
      igammac: {a: {dtype: float64, values: [0.1]}, x: {dtype: float64, values: [1.0]}}
    expected: '[0.9758726562736723]'
    observed: '[0.9758726560319254]'
    url: https://github.com/mindspore-ai/mindspore/issues/402
  - operator: igamma
    also: [igammac]
    target: pt
    versions: ==2.13.*
    reason: For a large a near x, the asymptotic series leaves a float64 result ten digits.
    severity: high
    dtypes: [float64]
    when: (a > 20) & (np.abs(x - a) < 0.4 * a)
    within: 1e-8 * abs(expected)
    example: {a: {dtype: float64, values: [100.0]}, x: {dtype: float64, values: [100.0]}}
    examples:
      igammac: {a: {dtype: float64, values: [100.0]}, x: {dtype: float64, values: [100.0]}}
    expected: '[0.5132987982791487]'
    observed: '[0.5132987980941123]'
  - operator: igamma
    also: [igammac]
    target: pd
    versions: ==3.3.*
    reason: A subnormal a gives a result outside 0 and 1.
    severity: low
    symptoms: [inexact, wrong]
    when: (a > 0) & (a < finfo.tiny)
    satisfies: abs(got - expected) <= 1
    example: {a: {dtype: float32, values: [1.0e-45]}, x: {dtype: float32, values: [0.5]}}
    expected: '[1]'
    observed: '[2]'
  - operator: igammac
    also: [igamma]
    target: ms
    versions: ==2.10.*
    reason: An infinite x gives NaN.
    severity: low
    symptoms: [nan]
    when: np.isposinf(x)
    example: {a: {dtype: float32, values: [1.0]}, x: {dtype: float32, values: [inf]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: igammac
    also: [igamma]
    target: pd
    versions: ==3.3.*
    reason: An infinite x gives NaN.
    severity: low
    symptoms: [nan]
    when: np.isposinf(x)
    example: {a: {dtype: float64, values: [1.0]}, x: {dtype: float64, values: [inf]}}
    examples:
      igamma: {a: {dtype: float64, values: [1.0]}, x: {dtype: float64, values: [inf]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: igammac
    also: [igamma]
    target: pd
    versions: ==3.3.*
    reason: The log of Gamma(a) overflows, and the result is NaN.
    severity: medium
    symptoms: [nan]
    when: a > finfo.max / 1000
    example: {a: {dtype: float64, values: [1.7976931348623157e+308]}, x: {dtype: float64, values: [1.7976931348623157e+308]}}
    expected: '[0.5]'
    observed: '[nan]'
  - operator: igammac
    target: ms
    versions: ==2.10.*
    reason: The gradient of a takes a difference of large logarithms, which cancel.
    severity: high
    check: gradient
    argument: [a]
    when: a > 300
    within: 0.1 * abs(expected)
    example: {a: {dtype: float32, values: [10000.0]}, x: {dtype: float32, values: [10000.0]}}
    expected: '[0.005984184]'
    observed: '[0.005992221]'
  - operator: lgamma
    target: tf
    versions: ==2.21.*
    reason: The log inside the kernel reads every subnormal as half of the smallest one.
    severity: low
    when: (x != 0) & (np.abs(x) < finfo.tiny)
    behaves_as: -np.log(x * 0 + np.longdouble(finfo.tiny) * finfo.eps / 2)
    example: {x: {dtype: float32, values: [1.0e-40]}}
    expected: '[92.10341]'
    observed: '[103.97208]'
  - operator: lgamma
    also: [betaln]
    target: ms
    versions: ==2.10.*
    reason: The backward pass of float64 takes a step in float32, and has seven digits.
    severity: high
    check: gradient
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [1.0]}}
    expected: '[-0.8658234973522994]'
    observed: '[-0.8658238649368286]'
  - operator: logit
    target: pd
    versions: ==3.3.*
    reason: The vector kernel of log takes a subnormal for a number near the smallest normal one.
    severity: low
    symptoms: [wrong, inexact]
    when: (x > 0) & (x < finfo.tiny)
    satisfies: abs(got - np.log(finfo.tiny)) < 1
    example: {x: {dtype: float32, values: [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0e-40]}, eps: null}
    expected: '[-inf, -inf, -inf, -inf, -inf, -inf, -inf, -92.10341]'
    observed: '[-inf, -inf, -inf, -inf, -inf, -inf, -inf, -87.33655]'
  - operator: logit
    target: ms
    versions: ==2.10.*
    reason: Repeated backward passes run past their buffers, the sooner the larger the tensor.
    severity: high
    verdict: crash
    check: gradient
    symptoms: [SIGSEGV]
    unstable: true
    example: {x: {dtype: float32, shape: [131], values: 0.625}, eps: null}
    expected: a result
    observed: 'SIGSEGV: the process was killed'
  - operator: ndtr
    target: ms
    versions: ==2.10.*
    reason: A constant is rounded to float32, so a float64 result has seven digits.
    severity: high
    verdict: disagree
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [1.0]}}
    expected: '[0.8413447460685429]'
    observed: '[0.8413447419273903]'
  - operator: polygamma
    target: ms
    versions: ==2.10.*
    reason: At infinity it gives NaN instead of the limit 0.
    severity: low
    symptoms: [nan]
    when: np.isposinf(x)
    example: {x: {dtype: float32, values: [inf]}, n: 1}
    expected: '[0]'
    observed: '[nan]'
  - operator: polygamma
    target: pd
    versions: ==3.3.*
    reason: At infinity it gives NaN instead of the limit 0.
    severity: low
    symptoms: [nan]
    when: np.isposinf(x)
    example: {x: {dtype: float32, values: [inf]}, n: 1}
    expected: '[0]'
    observed: '[nan]'
  - operator: polygamma
    target: pt
    versions: ==2.13.*
    reason: At infinity it gives NaN instead of the limit 0.
    severity: low
    symptoms: [nan]
    when: np.isposinf(x)
    example: {x: {dtype: float32, values: [inf]}, n: 2}
    expected: '[-0.0]'
    observed: '[nan]'
  - operator: polygamma
    target: pt
    versions: ==2.13.*
    reason: For n = 1 a pole gives a large finite number, because sin(pi * x) is not exactly 0.
    severity: medium
    symptoms: [finite]
    when: (n == 1) & (x < 0) & (x == np.floor(x))
    satisfies: got > 1 / finfo.eps
    example: {x: {dtype: float32, values: [-1.0]}, n: 1}
    expected: '[inf]'
    observed: '[1291369700000000]'
  - operator: polygamma
    target: tf
    versions: ==2.21.*
    reason: In the zeta function an asymptotic series takes over after nine terms, even if the argument is still near or below zero.
    severity: high
    symptoms: [nan, inf, finite, inexact, wrong, flush]
    dtypes: [float32]
    when: x < -4
    example: {x: {dtype: float32, values: [-7.2]}, n: 1}
    expected: '[28.43721]'
    observed: '[28.40785]'
  - operator: polygamma
    target: tf
    versions: ==2.21.*
    reason: The gradient is the next polygamma, whose asymptotic series takes over while the argument is still negative.
    severity: high
    check: gradient
    symptoms: [inexact, wrong, nan, inf]
    dtypes: [float32]
    when: x < -4
    example: {x: {dtype: float32, values: [-92.5]}, n: 2}
    expected: '[292.22726]'
    observed: '[-3.7294715e-06]'
  - operator: polygamma
    target: tf
    versions: ==2.21.*
    reason: The power x ** -(n + 1) is subnormal or vanishes before it is scaled by x.
    severity: high
    when: x ** -(n + 1.0) < finfo.tiny
    satisfies: abs(got) <= 1.01 * abs(expected)
    example: {x: {dtype: float32, values: [-99.9]}, n: 2}
    expected: '[-1998.7513]'
    observed: '[-9.920231e-05]'
  - operator: polygamma
    target: pd
    versions: ==3.3.*
    reason: The power x ** -(n + 1) is subnormal or vanishes before it is scaled by x.
    severity: medium
    when: x ** -(n + 1.0) < finfo.tiny
    satisfies: abs(got) <= 1.01 * abs(expected)
    example: {x: {dtype: float32, values: [1.0e+23]}, n: 1}
    expected: '[1e-23]'
    observed: '[0]'
  - operator: polygamma
    target: ms
    versions: ==2.10.*
    reason: The power x ** -(n + 1) is subnormal or vanishes before it is scaled by x.
    severity: medium
    when: x ** -(n + 1.0) < finfo.tiny
    satisfies: abs(got) <= 1.01 * abs(expected)
    example: {x: {dtype: float32, values: [1.0e+23]}, n: 1}
    expected: '[1e-23]'
    observed: '[0]'
  - operator: polygamma
    target: pt
    versions: ==2.13.*
    reason: For n = 1 the series is cut off at float32's precision, so a float64 result has nine digits.
    severity: high
    dtypes: [float64]
    when: n == 1
    within: 2e-9 * abs(expected)
    example: {x: {dtype: float64, values: [1.0]}, n: 1}
    expected: '[1.6449340668482264]'
    observed: '[1.6449340676383375]'
  - operator: polygamma
    target: pt
    versions: ==2.13.*
    reason: The power x ** -(n + 1) is subnormal or vanishes before it is scaled by x.
    severity: medium
    when: x ** -(n + 1.0) < finfo.tiny
    satisfies: abs(got) <= 1.01 * abs(expected)
    example: {x: {dtype: float64, values: [1.0e+74]}, n: 4}
    expected: '[-6.000000000000001e-296]'
    observed: '[-0.0]'
  - operator: xlog1py
    target: pt
    versions: ==2.13.*
    reason: For x = 0 the function is constant in y, but its derivative at the pole of the log is 0 / 0.
    severity: high
    check: gradient
    symptoms: [nan]
    when: (x == 0) & (y == -1)
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [-1.0]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: xlogy
    target: ms
    versions: ==2.10.*
    reason: x = 0 is not a special case, so 0 * log(0) is NaN.
    severity: high
    symptoms: [nan]
    when: (x == 0) & ((y <= 0) | np.isinf(y))
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [0.0]}}
    expected: '[0]'
    observed: '[nan]'
    url: https://github.com/mindspore-ai/mindspore/issues/385
  - operator: xlogy
    target: pt
    versions: ==2.13.*
    reason: For x = 0 the function is constant in y, but its derivative at the pole of the log is 0 / 0.
    severity: high
    check: gradient
    symptoms: [nan]
    when: (x == 0) & (y == 0)
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [0.0]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: xlogy
    also: [xlog1py]
    target: tf
    versions: ==2.21.*
    reason: A subnormal x is read as zero, so it hides a NaN or an infinity of the log.
    severity: low
    symptoms: [finite, nan]
    when: (x != 0) & (np.abs(x) < finfo.tiny)
    satisfies: (abs(got) < finfo.tiny) | np.isnan(got)
    example: {x: {dtype: float32, values: [1.0e-40]}, y: {dtype: float32, values: [nan]}}
    examples:
      xlog1py: {x: {dtype: float32, values: [1.0e-40]}, y: {dtype: float32, values: [nan]}}
    expected: '[nan]'
    observed: '[0]'
  - operator: xlogy
    target: tf
    versions: ==2.21.*
    reason: The log inside the kernel reads every subnormal as half of the smallest one.
    severity: low
    when: (y != 0) & (np.abs(y) < finfo.tiny)
    behaves_as: x * np.log(y * 0 + np.longdouble(finfo.tiny) * finfo.eps / 2)
    example: {x: {dtype: float32, values: [1.0]}, y: {dtype: float32, values: [1.0e-40]}}
    expected: '[-92.10341]'
    observed: '[-103.97208]'
  - operator: zeta
    target: ms
    versions: ==2.10.*
    reason: An empty tensor is refused.
    severity: medium
    verdict: error
    symptoms: [ValueError]
    message: must have value
    inputs: [empty]
    example: {s: {dtype: float32, shape: [0], values: []}, q: {dtype: float32, shape: [0], values: []}}
    expected: a result
    observed: 'ValueError: For Zeta, the input_x must have value. ---------------------------------------------------- - C++ Call Stack'
  - operator: zeta
    target: ms
    versions: ==2.10.*
    reason: In the zeta function an asymptotic series takes over after nine terms, even if the argument is still near or below zero.
    severity: high
    dtypes: [float32]
    when: q < -4
    example: {s: {dtype: float32, values: [2.0]}, q: {dtype: float32, values: [-11.6]}}
    expected: '[10.828977]'
    observed: '[-0.082595184]'
  - operator: zeta
    target: ms
    versions: ==2.10.*
    reason: The sum stops once a term is negligible, and drops the tail of about 1 / (s - 1).
    severity: medium
    symptoms: [inexact, wrong]
    when: (s < 1.1) & (q > 0) & (q < 1e-5)
    within: 1.1 / (s - 1)
    example: {s: {dtype: float32, values: [1.0000153]}, q: {dtype: float32, values: [1.0e-08]}}
    expected: '[100093650]'
    observed: '[100028110]'
  - operator: zeta
    target: pt
    versions: ==2.13.*
    reason: Where q is infinite or s is huge, the terms of the expansion are NaN, and so is the result instead of 0.
    severity: low
    symptoms: [nan]
    when: np.isposinf(q) | (s > 1e4) & (q > 1)
    example: {s: {dtype: float32, values: [2.0]}, q: {dtype: float32, values: [inf]}}
    expected: '[0]'
    observed: '[nan]'
    url: https://github.com/pytorch/pytorch/issues/187294
  - operator: zeta
    target: tf
    versions: ==2.21.*
    reason: In the zeta function an asymptotic series takes over after nine terms, even if the argument is still near or below zero.
    severity: high
    dtypes: [float32]
    when: q < -4
    example: {s: {dtype: float32, values: [2.0]}, q: {dtype: float32, values: [-11.6]}}
    expected: '[10.828977]'
    observed: '[-0.082595184]'
    url: https://github.com/tensorflow/tensorflow/issues/58139
  - operator: zeta
    target: tf
    versions: ==2.21.*
    reason: The sum stops once a term is negligible, and drops the tail of about 1 / (s - 1).
    severity: medium
    symptoms: [inexact, wrong]
    when: (s < 1.1) & (q > 0) & (q < 1e-5)
    within: 1.1 / (s - 1)
    example: {s: {dtype: float32, values: [1.0000153]}, q: {dtype: float32, values: [1.0e-08]}}
    expected: '[100093650]'
    observed: '[100028110]'
  - operator: zeta
    target: tf
    versions: ==2.21.*
    reason: A subnormal q is read as the pole at zero.
    severity: low
    symptoms: [nan]
    when: (q != 0) & (np.abs(q) < finfo.tiny)
    example: {s: {dtype: float32, values: [3.0]}, q: {dtype: float32, values: [1.0e-40]}}
    expected: '[inf]'
    observed: '[nan]'
  - operator: zeta
    target: tf
    versions: ==2.21.*
    reason: The term q ** -s is subnormal and is flushed to zero before it is scaled by q / (s - 1).
    severity: medium
    when: (q > 1) & (q ** -s < finfo.tiny / finfo.eps)
    satisfies: abs(got) <= 1.01 * abs(expected)
    example: {s: {dtype: float64, values: [1.01]}, q: {dtype: float64, values: [1.0e+308]}}
    expected: '[0.08317637711026651]'
    observed: '[0]'
  - operator: zeta
    target: tf
    versions: ==2.21.*
    reason: The gradient is the next zeta function, whose asymptotic series takes over while the argument is still negative.
    severity: high
    check: gradient
    dtypes: [float32]
    when: q < -4
    within: 2 * abs(expected) + 1e3
    example: {s: {dtype: float32, values: [3.0]}, q: {dtype: float32, values: [-94.5]}}
    expected: '[-146.11363]'
    observed: '[1.7494293e-06]'
  - operator: zeta
    target: ms
    versions: ==2.10.*
    reason: The gradient is the next zeta function, whose asymptotic series takes over while the argument is still negative.
    severity: high
    check: gradient
    dtypes: [float32]
    when: q < -4
    within: 2 * abs(expected) + 1e3
    example: {s: {dtype: float32, values: [3.0]}, q: {dtype: float32, values: [-94.5]}}
    expected: '[-146.11363]'
    observed: '[1.7494293e-06]'
  - operator: zeta
    target: ms
    versions: ==2.10.*
    reason: The term q ** -s vanishes before it is scaled by q / (s - 1).
    severity: medium
    when: (q > 1) & (q ** -s < finfo.tiny)
    satisfies: abs(got) <= abs(expected)
    example: {s: {dtype: float32, values: [2.8]}, q: {dtype: float32, values: [1.0e+19]}}
    expected: '[3.505326e-35]'
    observed: '[0]'
  - operator: zeta
    target: pt
    versions: ==2.13.*
    reason: The term q ** -s vanishes before it is scaled by q / (s - 1).
    severity: medium
    when: (q > 1) & (q ** -s < finfo.tiny)
    satisfies: abs(got) <= 1.01 * abs(expected)
    example: {s: {dtype: float64, values: [2.0]}, q: {dtype: float64, values: [1.0e+162]}}
    expected: '[1.0000000000000001e-162]'
    observed: '[0]'
  - operator: zeta
    target: tf
    versions: ==2.21.*
    reason: Terms that are subnormal are flushed to zero, and are missing from the sum.
    severity: high
    check: gradient
    when: (q > 1) & (q ** -(s + 1) < finfo.tiny / finfo.eps)
    within: abs(expected)
    example: {s: {dtype: float32, values: [25.0]}, q: {dtype: float32, values: [25.0]}}
    expected: '[-2.6767852e-35]'
    observed: '[-2.615035e-35]'
  - operator: igammac
    target: tf
    versions: ==2.21.*
    reason: 'The logarithm of a subnormal x is neither its own nor that of zero, which shows for a small a.'
    severity: low
    symptoms: [inexact, wrong]
    when: (x > 0) & (x < finfo.tiny) & (a < 1)
    satisfies: (got >= 0) & (got <= 1)
    example: {a: {dtype: float32, values: [0.0001]}, x: {dtype: float32, values: [1.0e-40]}}
    expected: '[0.00911087]'
    observed: '[0.0102856755]'
  - operator: igammac
    target: ms
    versions: ==2.10.*
    reason: 'A subnormal a gives NaN, or a number that has nothing to do with it.'
    severity: low
    symptoms: [nan, inexact, wrong]
    when: (a > 0) & (a < 2 * finfo.tiny)
    satisfies: ~(got < 0) & ~(got > 1)
    example: {a: {dtype: float32, values: [1.0e-40]}, x: {dtype: float32, values: [0.6]}}
    expected: '[4.5437e-41]'
    observed: '[0.4511925]'
  - operator: zeta
    target: pt
    versions: ==2.13.*
    reason: 'For a negative q and a large s, terms of both signs overflow, and their sum is NaN instead of infinite.'
    severity: medium
    symptoms: [nan]
    when: (q < 0) & (s > 1e3)
    example: {s: {dtype: float32, values: [8388609.0]}, q: {dtype: float32, values: [-0.99998474]}}
    expected: '[inf]'
    observed: '[nan]'
  - operator: zeta
    target: tf
    versions: ==2.21.*
    reason: 'For a negative q and a large s, terms of both signs overflow, and their sum is NaN instead of infinite.'
    severity: medium
    symptoms: [nan]
    when: (q < 0) & (s > 1e3)
    example: {s: {dtype: float32, values: [8388609.0]}, q: {dtype: float32, values: [-0.99998474]}}
    expected: '[inf]'
    observed: '[nan]'
  - operator: igamma
    target: pt
    versions: ==2.13.*
    reason: In float32, where a is just under 200 and x some 0.6 of it, a result of up to 1e-9 is 0 or has few right digits.
    severity: high
    symptoms: [inexact, wrong]
    dtypes: [float32]
    when: (a > 180) & (a < 200) & (x > 0.59 * a) & (x < 0.64 * a)
    within: 1.01 * abs(expected)
    example: {a: {dtype: float32, values: [199.0]}, x: {dtype: float32, values: [120.0]}}
    expected: '[2.749187e-11]'
    observed: '[0]'
  - operator: igammac
    also: [igamma]
    target: tf
    versions: ==2.21.*
    reason: 'Where x is a little above both 1 and a, the float32 gradient of a is up to 200 roundings off.'
    severity: high
    check: gradient
    symptoms: [inexact]
    dtypes: [float32]
    when: (x > 1) & (x > a)
    argument: [a]
    within: 3.0e-05 * abs(expected)
    example: {a: {dtype: float32, values: [1.540398]}, x: {dtype: float32, values: [1.7415696]}}
    expected: '[0.47233182]'
    observed: '[0.47232637]'
  - operator: igamma
    also: [igammac]
    target: ms
    versions: ==2.10.*
    reason: 'Where x is a little above both 1 and a, the float32 gradient of a is up to 200 roundings off.'
    severity: high
    check: gradient
    symptoms: [inexact]
    dtypes: [float32]
    when: (x > 1) & (x > a)
    argument: [a]
    within: 3.0e-05 * abs(expected)
    example: {a: {dtype: float32, values: [1.5435781]}, x: {dtype: float32, values: [1.9709622]}}
    expected: '[-0.42671344]'
    observed: '[-0.4267035]'
