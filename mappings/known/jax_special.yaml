format: 1
findings:
  - operator: digamma
    target: jx
    versions: ==0.7.*
    reason: The derivative is a zeta function whose series takes nine steps whatever x is, so it is wrong below about -5.
    severity: high
    check: gradient
    symptoms: [nan, inf, inexact, wrong]
    when: x < -4
    example: {x: {dtype: float32, values: [-49.9]}}
    expected: '[155.00858]'
    observed: '[-0.029760927]'
  - operator: digamma
    target: jx
    versions: ==0.7.*
    reason: A subnormal is read as zero, and the pole there gives NaN.
    severity: low
    symptoms: [nan]
    when: (x != 0) & (np.abs(x) < finfo.tiny)
    example: {x: {dtype: float32, values: [1.0e-40]}}
    expected: '[-inf]'
    observed: '[nan]'
  - operator: i0
    also: [i1]
    target: jx
    versions: ==0.7.*
    reason: exp(|x|) is a factor in the input's dtype, so it overflows before the result does, and an infinite x gives NaN.
    severity: high
    symptoms: [inf, nan]
    when: np.abs(x) > np.log(finfo.max) - 0.01
    example: {x: {dtype: float16, values: [11.1640625]}}
    examples:
      i1: {x: {dtype: float16, values: [11.1640625]}}
    expected: '[8523.028]'
    observed: '[inf]'
  - operator: i0
    target: jx
    versions: ==0.7.*
    reason: It is exp(|x|) * i0e(x), and at zero the factors take slopes from different sides, which add up to 1 and not 0.
    severity: high
    check: gradient
    when: x == 0
    satisfies: np.isclose(abs(got), abs(cotangent), 4 * finfo.eps)
    example: {x: {dtype: float32, values: [0.0]}}
    expected: '[0]'
    observed: '[1.5000002]'
  - operator: igammac
    also: [igamma]
    target: jx
    versions: ==0.7.*
    reason: The large logs in the slope cancel where a is large and x is near it.
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    when: (a > 100) & (np.abs(x - a) < 8 * np.sqrt(a))
    example: {a: {dtype: float32, values: [3162.2776]}, x: {dtype: float32, values: [3162.2776]}}
    expected: '[0.010641743]'
    observed: '[0.010628569]'
  - operator: igamma
    also: [igammac]
    target: jx
    versions: ==0.7.*
    reason: The series has no limit on its steps, and does not end when a and x are large and close.
    severity: high
    verdict: timeout
    symptoms: [hang]
    when: (a > 1e7) & (np.abs(x / a - 1) < 1e-4)
    example: {a: {dtype: float64, values: [1.0e+19]}, x: {dtype: float64, values: [1.0e+19]}}
    expected: a result
    observed: no result after 4 s
  - operator: igamma
    also: [igammac]
    target: jx
    versions: ==0.7.*
    reason: There is no asymptotic expansion for large a near x, and the large logs in the common factor cancel.
    severity: high
    symptoms: [inf, inexact, wrong]
    when: (a > 300) & (np.abs(x - a) < 8 * np.sqrt(a) + 64 * finfo.eps * a)
    example: {a: {dtype: float32, values: [100000.0]}, x: {dtype: float32, values: [100000.0]}}
    expected: '[0.5004205]'
    observed: '[0.4584809]'
  - operator: igamma
    also: [igammac]
    target: jx
    versions: ==0.7.*
    reason: The slope in x is exp((a - 1) * log(x) - ...), which is 0 times infinity at a = 1 and x = 0.
    severity: high
    check: gradient
    symptoms: [nan]
    when: (a == 1) & (x == 0)
    example: {a: {dtype: float32, values: [1.0]}, x: {dtype: float32, values: [0.0]}}
    expected: '[1.5]'
    observed: '[nan]'
  - operator: igamma
    also: [igammac]
    target: jx
    versions: ==0.7.*
    reason: A factor of the size of a underflows, and the result is lost with it.
    severity: medium
    when: (a > 0) & (a < 1e4 * finfo.tiny)
    satisfies: np.isnan(got) | (got == 0) | (got == 1)
    example: {a: {dtype: float64, values: [3.0e-308]}, x: {dtype: float64, values: [0.5]}}
    expected: '[1]'
    observed: '[0]'
  - operator: igamma
    also: [igammac]
    target: jx
    versions: ==0.7.*
    reason: The log of Gamma(a) overflows, and the result is NaN.
    severity: medium
    symptoms: [nan]
    when: a > finfo.max / 1000
    example: {a: {dtype: float32, values: [3.0e+38]}, x: {dtype: float32, values: [6.0]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: igammac
    also: [igamma]
    target: jx
    versions: ==0.7.*
    reason: The gradient has the error of lgamma and digamma near their zeros, and so only five digits in float32.
    severity: high
    check: gradient
    dtypes: [float32]
    when: a < 6
    within: 2e-5 * abs(expected)
    example: {a: {dtype: float32, values: [1.5285]}, x: {dtype: float32, values: [1.97]}}
    expected: '[0.4254497]'
    observed: '[0.42544597]'
  - operator: lgamma
    also: [mvlgamma]
    target: jx
    versions: ==0.7.*
    reason: Larger terms cancel near its zeros, which leaves an error of some 1e-6 in float32, however small the result.
    severity: high
    dtypes: [float32]
    when: abs(x) < 6
    within: 8e-6
    example: {x: {dtype: float32, values: [1.0173733, 1.0173733]}}
    examples:
      mvlgamma: {x: {dtype: float32, values: [2.0, 1.8138088]}, p: 1}
    expected: '[-0.009781984, -0.009781984]'
    observed: '[-0.009780884, -0.009780884]'
  - operator: polygamma
    target: jx
    versions: ==0.7.*
    reason: It is a zeta function whose series takes nine steps whatever x is, so it is wrong below about -5.
    severity: high
    symptoms: [nan, inf, inexact, wrong]
    when: x < -4
    example: {x: {dtype: float32, values: [-41.7]}, n: 1}
    expected: '[15.055771]'
    observed: '[-0.023695571]'
  - operator: polygamma
    target: jx
    versions: ==0.7.*
    reason: The first term of the series underflows, and the whole sum is scaled by it.
    severity: medium
    when: (x > 1) & ((n + 1) * np.log(x) > -np.log(finfo.tiny))
    satisfies: got == 0
    example: {x: {dtype: float32, values: [1.0e+19]}, n: 1}
    expected: '[1.00000003e-19]'
    observed: '[0]'
  - operator: polygamma
    target: jx
    versions: ==0.7.*
    reason: At infinity it gives NaN instead of the limit 0.
    severity: low
    symptoms: [nan]
    when: np.isposinf(x)
    example: {x: {dtype: float32, values: [inf]}, n: 1}
    expected: '[0]'
    observed: '[nan]'
  - operator: xlogy
    target: jx
    versions: ==0.7.*
    reason: For x = 0 the function is constant in y, but its derivative at the pole of the log is 0 / 0. The docstring promises one.
    severity: high
    check: gradient
    symptoms: [nan]
    when: (x == 0) & (y == 0)
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [0.0]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: xlog1py
    target: jx
    versions: ==0.7.*
    reason: For x = 0 the function is constant in y, but its derivative at the pole of the log is 0 / 0. The docstring promises one.
    severity: high
    check: gradient
    symptoms: [nan]
    when: (x == 0) & (y == -1)
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [-1.0]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: xlogy
    target: jx
    versions: ==0.7.*
    reason: In a long tensor, the log inside the kernel reads every subnormal as half of the smallest one.
    severity: low
    when: (y != 0) & (np.abs(y) < finfo.tiny)
    behaves_as: x * np.log(y * 0 + np.longdouble(finfo.tiny) * finfo.eps / 2)
    example: {x: {dtype: float32, shape: [1027], values: -0.5}, y: {dtype: float32, shape: [1027], values: 1.83671e-40}}
    expected: '[45.747715] at [[1026]]'
    observed: '[51.98604] at [[1026]]'
  - operator: zeta
    target: jx
    versions: ==0.7.*
    reason: An asymptotic series takes over after nine terms, even if the argument is still near or below zero.
    severity: high
    symptoms: [nan, inf, inexact, wrong]
    when: q < -4
    example: {s: {dtype: float32, values: [2.0]}, q: {dtype: float32, values: [-8.9]}}
    expected: '[103.248795]'
    observed: '[-7259.864]'
  - operator: zeta
    target: jx
    versions: ==0.7.*
    reason: The gradient is the next zeta function, whose asymptotic series takes over while the argument is still negative.
    severity: high
    check: gradient
    symptoms: [nan, inf, inexact, wrong]
    when: q < -4
    example: {s: {dtype: float32, values: [2.0]}, q: {dtype: float32, values: [-8.1]}}
    expected: '[2997.935]'
    observed: '[1.8057563e+20]'
  - operator: zeta
    target: jx
    versions: ==0.7.*
    reason: For a large s or an infinite q, factors of the expansion overflow and are multiplied by zero.
    severity: high
    symptoms: [nan]
    when: (s > 100) | np.isposinf(q)
    example: {s: {dtype: float32, values: [100000.0]}, q: {dtype: float32, values: [1.0]}}
    expected: '[1]'
    observed: '[nan]'
  - operator: zeta
    target: jx
    versions: ==0.7.*
    reason: A pole in q, as which a subnormal counts, is returned before s is checked, so an s below 1 gives infinity and not NaN.
    severity: medium
    symptoms: [inf, nan]
    when: (s < 1) & (q <= 0) & (q == np.floor(q)) | (q != 0) & (abs(q) < finfo.tiny)
    example: {s: {dtype: float32, values: [0.0]}, q: {dtype: float32, values: [0.0]}}
    expected: '[nan]'
    observed: '[inf]'
  - operator: zeta
    target: jx
    versions: ==0.7.*
    reason: The term q ** -s is subnormal and is flushed to zero before it is scaled by q / (s - 1).
    severity: high
    when: (q > 1) & (q ** -s < finfo.tiny / finfo.eps)
    satisfies: abs(got) <= 1.01 * abs(expected)
    example: {s: {dtype: float32, values: [10.0]}, q: {dtype: float32, values: [10000.0]}}
    expected: '[1.1116112e-37]'
    observed: '[0]'
  - operator: zeta
    target: jx
    versions: ==0.7.*
    reason: The gradient is the next zeta function, whose later terms are subnormal and are flushed to zero.
    severity: high
    check: gradient
    when: (q > 1) & (q ** (-s - 1) < finfo.tiny / finfo.eps)
    satisfies: abs(got) <= 1.01 * abs(expected)
    example: {s: {dtype: float32, values: [25.0]}, q: {dtype: float32, values: [25.0]}}
    expected: '[-2.6767852e-35]'
    observed: '[-2.615035e-35]'
  - operator: betainc
    target: jx
    versions: ==0.7.*
    reason: Logs of gamma functions cancel in the common factor, which costs digits as a and b grow, and the continued fraction goes on rounding until the slowest element has converged.
    severity: medium
    symptoms: [inexact]
    within: finfo.eps * (8 * (a + b) * abs(np.log(a + b)) + 512) * np.maximum(abs(expected), x > (a + 1) / (a + b + 2))
    example: {x: {dtype: float32, values: [2.0e-38]}, a: {dtype: float32, values: [0.5]}, b: {dtype: float32, values: [999.999]}}
    expected: '[5.0456318e-18]'
    observed: '[5.0498665e-18]'
  - operator: betainc
    target: jx
    versions: ==0.7.*
    reason: The common factor is subnormal and is flushed to zero, although the result is a normal number.
    severity: high
    satisfies: (got == 0) & (expected < finfo.tiny / finfo.eps)
    example: {x: {dtype: float32, values: [0.444]}, a: {dtype: float32, values: [950.0]}, b: {dtype: float32, values: [618.0]}}
    expected: '[3.8442003e-38]'
    observed: '[0]'
  - operator: betainc
    target: jx
    versions: ==0.7.*
    reason: At an end of the interval the gradient takes 0 * log(0), which is NaN where that end's parameter is 1.
    severity: high
    check: gradient
    symptoms: [nan]
    when: ((x == 0) & (a == 1)) | ((x == 1) & (b == 1))
    example: {x: {dtype: float32, values: [0.0]}, a: {dtype: float32, values: [1.0]}, b: {dtype: float32, values: [1.0]}}
    expected: '[1.5]'
    observed: '[nan]'
  - operator: igammac
    also: [igamma]
    target: jx
    versions: ==0.7.*
    reason: 'Where x is a little above both 1 and a, the float32 gradient of a is up to 300 roundings off.'
    severity: high
    check: gradient
    symptoms: [inexact]
    dtypes: [float32]
    when: (x > 1) & (x > a)
    argument: [a]
    within: 4.0e-05 * abs(expected)
    example: {a: {dtype: float32, values: [1.559]}, x: {dtype: float32, values: [1.6687]}}
    expected: '[0.48644656]'
    observed: '[0.48643067]'
