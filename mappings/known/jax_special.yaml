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
  - operator: lgamma
    also: [mvlgamma]
    target: jx
    versions: ==0.7.*
    reason: Terms of up to 7 cancel near the zeros at 1 and 2, which leaves an error of 1e-6 in float32, however small the result.
    severity: high
    dtypes: [float32]
    when: (x > 0.5) & (x < 5)
    within: 4e-6
    example: {x: {dtype: float32, values: [1.0173733]}}
    examples:
      mvlgamma: {x: {dtype: float32, values: [1.8138088]}, p: 1}
    expected: '[-0.009781984]'
    observed: '[-0.009780884]'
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
