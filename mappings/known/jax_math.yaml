format: 1
findings:
  - operator: sqrt
    also: [acos, acosh, asin, asinh, atan, atanh]
    target: jx
    versions: ==0.7.*
    reason: The sign of a zero part is ignored, so one side of a branch cut gets the value of the other.
    severity: medium
    dtypes: [complex]
    when: (x.real == 0) & np.signbit(x.real) | (x.imag == 0) & np.signbit(x.imag)
    behaves_as: reference(x=x + 0j)
    example: {x: {dtype: complex64, values: [-3.0-0.0j]}}
    examples:
      acos: {x: {dtype: complex64, values: [2.0-0.0j]}}
      acosh: {x: {dtype: complex64, values: [0.0-0.0j]}}
      asin: {x: {dtype: complex64, values: [2.0-0.0j]}}
      asinh: {x: {dtype: complex64, values: [0.0+0.0j, -0.0+4.0j]}}
      atan: {x: {dtype: complex64, values: [-0.0+infj]}}
      atanh: {x: {dtype: complex64, values: [1.0e+20-0.0j]}}
    expected: '[0.0-1.7320508j]'
    observed: '[0.0+1.7320508j]'
  - operator: abs
    also: [sqrt]
    target: jx
    versions: ==0.7.*
    reason: A complex number with an infinite part gives NaN if its other part is NaN. C99 and NumPy give infinity.
    severity: low
    symptoms: [nan]
    dtypes: [complex]
    when: np.isinf(x) & np.isnan(x)
    example: {x: {dtype: complex64, values: [inf+nanj]}}
    examples:
      sqrt: {x: {dtype: complex64, values: [nan+infj]}}
    expected: '[inf]'
    observed: '[nan]'
  - operator: acosh
    target: jx
    versions: ==0.7.*
    reason: The complex gradient is 1 / sqrt(x * x - 1), which has the wrong sign where the real part is negative.
    severity: high
    check: gradient
    through: [complex]
    when: x.real <= 0
    satisfies: np.isclose(got, -expected, 1e-3, 0)
    example: {x: {dtype: complex64, values: [-1.0+1.0j]}, usage: {derivative: complex}}
    expected: '[0.46814647+1.4685575j]'
    observed: '[-0.46814644-1.4685575j]'
  - operator: atan
    also: [atanh]
    target: jx
    versions: ==0.7.*
    reason: Beside an infinite part, a part that is NaN gives pi / 2 with a sign, where C99 and NumPy give NaN.
    severity: low
    symptoms: [finite]
    dtypes: [complex]
    when: np.isinf(x) & np.isnan(x)
    satisfies: np.isclose(abs(got), np.pi / 2)
    example: {x: {dtype: complex64, values: [nan+infj]}}
    examples:
      atanh: {x: {dtype: complex64, values: [inf+nanj]}}
    expected: '[nan+0.0j]'
    observed: '[-1.5707964+0.0j]'
  - operator: cbrt
    target: jx
    versions: ==0.7.*
    reason: The root of a subnormal is neither right nor zero.
    severity: low
    symptoms: [wrong, inexact]
    when: (x != 0) & (abs(x) < finfo.tiny)
    satisfies: (abs(got) <= np.cbrt(finfo.tiny)) & (got * np.sign(x) >= 0)
    example: {x: {dtype: float32, values: [1.0e-40]}}
    expected: '[4.6415806e-14]'
    observed: '[8.881775e-16]'
  - operator: cos
    also: [sin]
    target: jx
    versions: ==0.7.*
    reason: The exponential of the imaginary part overflows before it is halved.
    severity: medium
    symptoms: [inf]
    dtypes: [complex]
    when: abs(x.imag) > np.log(finfo.max)
    example: {x: {dtype: complex64, values: [0.0-89.0j]}}
    examples:
      sin: {x: {dtype: complex64, values: [0.0+89.0j]}}
    expected: '[2.2448064e+38+0.0j]'
    observed: '[inf+0.0j]'
  - operator: exp
    target: jx
    versions: ==0.7.*
    reason: A real part of -inf gives NaN if the imaginary part is not finite. C99 and NumPy give 0.
    severity: low
    symptoms: [nan]
    dtypes: [complex]
    when: np.isneginf(x.real) & ~np.isfinite(x.imag)
    example: {x: {dtype: complex64, values: [-inf+infj]}}
    expected: '[0.0+0.0j]'
    observed: '[nan+nanj]'
  - operator: sgn
    target: jx
    versions: ==0.7.*
    reason: The derivative of the sign is taken to be zero for complex numbers too, where x / abs(x) turns with x.
    severity: high
    check: gradient
    through: [complex]
    satisfies: got == 0
    example: {x: {dtype: complex64, values: [0.0+2.0j]}, usage: {derivative: complex}}
    expected: '[0.75+0.0j]'
    observed: '[0.0-0.0j]'
  - operator: sinc
    target: jx
    versions: ==0.7.*
    reason: pi * x overflows in float16, and its sine is NaN.
    severity: medium
    symptoms: [nan]
    dtypes: [float16]
    when: abs(x) * np.pi > 65000
    example: {x: {dtype: float16, values: [65504.0]}}
    expected: '[-3.8981717e-17]'
    observed: '[nan]'
