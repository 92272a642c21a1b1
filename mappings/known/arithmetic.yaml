format: 1
findings:
  - operator: addcdiv
    target: ms
    versions: ==2.10.*
    reason: A divisor of magnitude 1e-6 or less counts as +0, and the result is then an infinity or NaN whatever x is.
    severity: medium
    symptoms: [nan, inf, finite, inexact, wrong, flush]
    when: np.abs(z) < 1.02e-6
    satisfies: ~np.isfinite(got)
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [1.0]}, z: {dtype: float32, values: [-1.0e-19]}, value: 1.0}
    expected: '[-1e+19]'
    observed: '[inf]'
  - operator: addcdiv
    target: ms
    versions: ==2.10.*
    reason: The backward pass of float64 takes a step in float32, and has seven digits.
    severity: high
    check: gradient
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [0.0]}, y: {dtype: float64, values: [0.0]}, z: {dtype: float64, values: [0.155]}, value: 1.0}
    expected: '[9.67741935483871]'
    observed: '[9.677419662475586]'
  - operator: addcdiv
    target: pt
    versions: ==2.13.*
    reason: The gradient of the divisor divides by its square, which vanishes in float16.
    severity: high
    check: gradient
    argument: [z]
    symptoms: [nan, inf]
    dtypes: [float16]
    when: z * z < finfo.tiny * 64
    example: {x: {dtype: float16, values: [0.0]}, y: {dtype: float16, values: [0.0]}, z: {dtype: float16, values: [-0.00010001659393310547]}, value: 1.0}
    expected: '[-0.0]'
    observed: '[nan]'
  - operator: addcdiv
    target: pt
    versions: ==2.13.*
    reason: The gradient of the divisor divides by its square, which overflows in float16, and is then 0.
    severity: high
    check: gradient
    argument: [z]
    dtypes: [float16]
    when: z * z > finfo.max
    satisfies: got == 0
    example: {x: {dtype: float16, values: [0.0]}, y: {dtype: float16, values: [-6000.0]}, z: {dtype: float16, values: [300.0]}, value: 1.0}
    expected: '[0.1]'
    observed: '[0]'
  - operator: addcdiv
    target: pt
    versions: ==2.13.*
    reason: The gradient of the divisor divides by its square, which has few digits where it is subnormal in float16.
    severity: high
    check: gradient
    argument: [z]
    symptoms: [inexact, wrong]
    dtypes: [float16]
    when: z * z < finfo.tiny
    within: abs(expected) * finfo.tiny * finfo.eps / (z * z)
    example: {x: {dtype: float16, values: [0.0]}, y: {dtype: float16, values: [0.00010001659393310547]}, z: {dtype: float16, values: [0.0002999305725097656]}, value: 1.0}
    expected: '[-1667.7151]'
    observed: '[-1258]'
  - operator: addcmul
    target: ms
    versions: ==2.10.*
    reason: The backward pass of float64 takes a step in float32, and has seven digits.
    severity: high
    check: gradient
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [0.0]}, y: {dtype: float64, values: [0.0]}, z: {dtype: float64, values: [-1.4]}, value: 1.0}
    expected: '[-2.0999999999999996]'
    observed: '[-2.099999964237213]'
  - operator: addcmul
    also: [addcdiv]
    target: ms
    versions: ==2.10.*
    reason: The product is held in float16, where it overflows although the sum fits.
    severity: medium
    symptoms: [inf, nan]
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [65504.0]}, y: {dtype: float16, values: [2.0]}, z: {dtype: float16, values: [-40000.0]}, value: 1.0}
    examples:
      addcdiv: {x: {dtype: float16, values: [-65504.0]}, y: {dtype: float16, values: [40000.0]}, z: {dtype: float16, values: [0.5]}, value: 1.0}
    expected: '[-14496]'
    observed: '[-inf]'
  - operator: atan2
    target: tf
    versions: ==2.21.*
    reason: Two subnormal operands give NaN.
    severity: low
    when: (np.abs(x) < finfo.tiny) & (np.abs(y) < finfo.tiny) & ((x != 0) | (y != 0))
    satisfies: np.isnan(got) | (np.abs(np.sin(4 * got)) < 0.1)
    example: {y: {dtype: float32, values: [-1.0e-45]}, x: {dtype: float32, values: [1.0e-45]}}
    expected: '[-0.7853982]'
    observed: '[nan]'
  - operator: atan2
    target: tf
    versions: ==2.21.*
    reason: A subnormal y is read as a zero of the wrong sign, so the result is on the other side of the cut.
    severity: low
    symptoms: [wrong]
    dtypes: [float64]
    inputs: [subnormal]
    satisfies: abs(got + expected) < 1e-12
    example: {y: {dtype: float64, values: [1.0e-323]}, x: {dtype: float64, values: [-1.0]}}
    expected: '[3.141592653589793]'
    observed: '[-3.141592653589793]'
  - operator: clamp
    target: ms
    versions: ==2.10.*
    reason: NaN becomes one of the bounds.
    severity: low
    symptoms: [finite]
    dtypes: [float]
    inputs: [nan]
    satisfies: (np.abs(got - low) <= finfo.eps * abs(low)) | (np.abs(got - high) <= finfo.eps * abs(high))
    example: {x: {dtype: float32, values: [nan]}, low: 0, high: 0}
    expected: '[nan]'
    observed: '[0]'
    url: https://github.com/mindspore-ai/mindspore/issues/367
  - operator: copysign
    target: ms
    versions: ==2.10.*
    reason: The sign of -0.0 is read as positive.
    severity: medium
    when: (y == 0) & np.signbit(y)
    behaves_as: np.abs(x) + np.zeros_like(y)
    example: {x: {dtype: float32, values: [1.0]}, y: {dtype: float32, values: [-0.0]}}
    expected: '[-1]'
    observed: '[1]'
  - operator: div
    target: ms
    versions: ==2.10.*
    reason: A zero divisor gives an infinity with the sign of x alone, even for -0.0 and for a NaN x.
    severity: medium
    symptoms: [inf]
    dtypes: [float]
    when: (y == 0) & (np.signbit(y) | np.isnan(x))
    example: {x: {dtype: float32, values: [1.0]}, y: {dtype: float32, values: [-0.0]}}
    expected: '[-inf]'
    observed: '[inf]'
  - operator: div
    target: ms
    versions: ==2.10.*
    reason: A complex division by zero leaves the result as memory held it.
    severity: medium
    symptoms: [finite]
    dtypes: [complex64, complex128]
    when: y == 0
    example: {x: {dtype: complex64, values: [0.0+0.0j]}, y: {dtype: complex64, values: [0.0+0.0j]}}
    expected: '[nan+nanj]'
    observed: '[0.0+0.0j]'
  - operator: div
    target: tf
    versions: ==2.21.*
    reason: The vector kernel gives NaN for a finite complex number over an infinite one, and its scalar tail gives 0.
    severity: low
    symptoms: [nan]
    dtypes: [complex64, complex128]
    when: np.isinf(y)
    example: {x: {dtype: complex64, values: [0.0+0.0j]}, y: {dtype: complex64, values: [0.0+0.0j, 0.0+0.0j, 0.0+0.0j, inf+0.0j]}}
    expected: '[0.0+0.0j, 0.0+0.0j, 0.0+0.0j, 0.0+0.0j]'
    observed: '[nan+nanj, nan+nanj, nan+nanj, nan+nanj]'
  - operator: divide_no_nan
    target: ms
    versions: ==2.10.*
    reason: A divisor below the machine epsilon counts as zero.
    severity: medium
    when: (y != 0) & (np.abs(y) <= finfo.eps)
    behaves_as: np.where(False, x * y, 0)
    example: {x: {dtype: float32, values: [1.0]}, y: {dtype: float32, values: [-2.0e-38]}}
    expected: '[-5e+37]'
    observed: '[0]'
  - operator: float_power
    target: ms
    versions: ==2.10.*
    reason: The derivative of x ** 0 at 0 is computed as 0 * 0 ** -1, which is NaN.
    severity: high
    check: gradient
    symptoms: [nan]
    when: (x == 0) & (y == 0)
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [0.0]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: float_power
    target: tf
    versions: ==2.21.*
    reason: The derivative of x ** 0 at 0 is computed as 0 * 0 ** -1, which is NaN.
    severity: high
    verdict: disagree
    check: gradient
    symptoms: [nan]
    when: (x == 0) & (y == 0)
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [0.0]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: floor_divide
    target: ms
    versions: ==2.10.*
    reason: Integers are divided in float64, which does not hold them all.
    severity: medium
    symptoms: [wrong]
    dtypes: [int64]
    when: np.maximum(np.abs(x / 1), np.abs(y / 1)) >= 2**53
    satisfies: (abs(got - expected) <= 1 + 2.0 ** -51 * abs(expected)) | (got == np.iinfo(x.dtype).min)
    example: {x: {dtype: int64, values: [9007199254740993]}, y: {dtype: int64, values: [1]}}
    expected: '[9007199254740993]'
    observed: '[9007199254740992]'
  - operator: floor_divide
    target: pd
    versions: ==3.3.*
    reason: Dividing the most negative integer by -1 kills the process.
    severity: high
    verdict: crash
    symptoms: [SIGFPE]
    dtypes: [int32, int64]
    when: (x == np.iinfo(x.dtype).min) & (y == -1)
    example: {x: {dtype: int32, values: [-2147483648]}, y: {dtype: int32, values: [-1]}}
    expected: a result
    observed: 'SIGFPE: the process was killed'
  - operator: fmax
    target: ms
    versions: ==2.10.*
    reason: The backward pass of float64 takes a step in float32, and has seven digits.
    severity: high
    check: gradient
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [0.9999999997671694]}, y: {dtype: float64, values: [1.0]}}
    expected: '[0]'
    observed: '[1.5]'
  - operator: fmin
    target: ms
    versions: ==2.10.*
    reason: The backward pass of float64 takes a step in float32, and has seven digits.
    severity: high
    verdict: disagree
    check: gradient
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [1.0]}, y: {dtype: float64, values: [0.9999999999997726]}}
    expected: '[0]'
    observed: '[1.5]'
  - operator: fmod
    target: ms
    versions: ==2.10.*
    reason: The quotient of integers is taken in float32, which does not hold them all.
    severity: medium
    symptoms: [wrong]
    dtypes: [int32, int64]
    when: np.maximum(np.abs(x / 1), np.abs(y / 1)) >= 2**24
    within: abs(y / 1) + 2.0 ** -22 * abs(x / 1)
    example: {x: {dtype: int32, values: [-2147483647]}, y: {dtype: int32, values: [1]}}
    expected: '[0]'
    observed: '[1]'
  - operator: fmod
    target: ms
    versions: ==2.10.*
    reason: It is computed as x - trunc(x / y) * y with every step rounded, so the error is that of x, not of the result.
    severity: high
    dtypes: [float]
    when: (np.abs(x) >= np.abs(y)) | np.isinf(y)
    behaves_as: x - np.trunc(x / y) * y
    computes_in: own
    example: {x: {dtype: float32, values: [-12.0]}, y: {dtype: float32, values: [-2.4]}}
    expected: '[-2.3999996]'
    observed: '[0]'
  - operator: fmod
    target: pt
    versions: ==2.13.*
    reason: The vector kernel gives NaN where x / y overflows.
    severity: medium
    symptoms: [nan, flush]
    dtypes: [float]
    when: np.abs(x / y) > finfo.max / 2
    example: {x: {dtype: float32, values: [3.0e+38]}, y: {dtype: float32, shape: [16], values: 0.5}}
    expected: '[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]'
    observed: '[nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan]'
  - operator: gcd
    target: pd
    versions: ==3.3.*
    reason: The most negative integer stays negative under abs, and Euclid's loop then need not end.
    severity: high
    verdict: timeout
    symptoms: [hang]
    dtypes: [int32, int64]
    when: np.minimum(x, y) == np.iinfo(x.dtype).min
    example: {x: {dtype: int32, values: [0]}, y: {dtype: int32, values: [2, -2147483648, -2147483647]}}
    expected: a result
    observed: no result
  - operator: gcd
    target: pt
    versions: ==2.13.*
    reason: The result can be negative when an operand is the most negative integer.
    severity: medium
    symptoms: [wrong]
    dtypes: [signed]
    when: np.minimum(x, y) == np.iinfo(x.dtype).min
    satisfies: got == -expected
    example: {x: {dtype: int32, values: [-2147483648]}, y: {dtype: int32, values: [2147483647]}}
    expected: '[1]'
    observed: '[-1]'
  - operator: gcd
    target: tf
    versions: ==2.21.*
    reason: The result can be negative when an operand is the most negative integer.
    severity: medium
    symptoms: [wrong]
    dtypes: [signed]
    when: np.minimum(x, y) == np.iinfo(x.dtype).min
    satisfies: got == -expected
    example: {x: {dtype: int32, values: [1]}, y: {dtype: int32, values: [-2147483648]}}
    expected: '[1]'
    observed: '[-1]'
  - operator: heaviside
    target: ms
    versions: ==2.10.*
    reason: An x below float64's epsilon counts as zero.
    severity: medium
    when: (x != 0) & (np.abs(x) < 2.3e-16)
    behaves_as: y + np.zeros_like(x)
    example: {x: {dtype: float32, values: [-1.0e-19]}, y: {dtype: float32, values: [1.0]}}
    expected: '[0]'
    observed: '[1]'
  - operator: heaviside
    target: ms
    versions: ==2.10.*
    reason: NaN gives 0.
    severity: low
    symptoms: [finite]
    when: np.isnan(x)
    satisfies: got == 0
    example: {x: {dtype: float32, values: [nan]}, y: {dtype: float32, values: [0.0]}}
    expected: '[nan]'
    observed: '[0]'
  - operator: heaviside
    target: pd
    versions: ==3.3.*
    reason: NaN gives 0.
    severity: low
    symptoms: [finite]
    when: np.isnan(x)
    satisfies: got == 0
    example: {x: {dtype: float32, values: [nan]}, y: {dtype: float32, values: [0.0]}}
    expected: '[nan]'
    observed: '[0]'
    url: https://github.com/PaddlePaddle/Paddle/issues/79459
  - operator: heaviside
    target: pt
    versions: ==2.13.*
    reason: NaN gives 0.
    severity: low
    symptoms: [finite]
    when: np.isnan(x)
    satisfies: got == 0
    example: {x: {dtype: float32, values: [nan]}, y: {dtype: float32, values: [0.0]}}
    expected: '[nan]'
    observed: '[0]'
  - operator: hypot
    target: pd
    versions: ==3.3.*
    reason: It is computed as sqrt(x * x + y * y), so the squares overflow or vanish.
    severity: medium
    behaves_as: np.sqrt(x * x + y * y)
    computes_in: own
    example: {x: {dtype: float32, values: [-1.0e+38]}, y: {dtype: float32, values: [0.0]}}
    expected: '[1e+38]'
    observed: '[inf]'
  - operator: hypot
    target: ms
    versions: ==2.10.*
    reason: The backward pass of float64 takes a step in float32, and has seven digits.
    severity: high
    check: gradient
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [1.0]}, y: {dtype: float64, values: [1.0]}}
    expected: '[1.0606601717798212]'
    observed: '[1.0606601238250732]'
  - operator: hypot
    target: pt
    versions: ==2.13.*
    reason: At the origin the gradient is 0 / 0, although 0 is a subgradient.
    severity: high
    check: gradient
    symptoms: [nan]
    when: (x == 0) & (y == 0)
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [0.0]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: hypot
    target: pd
    versions: ==3.3.*
    reason: At the origin the gradient is 0 / 0, although 0 is a subgradient.
    severity: high
    check: gradient
    symptoms: [nan]
    when: (x == 0) & (y == 0)
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [0.0]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: hypot
    target: ms
    versions: ==2.10.*
    reason: At the origin the gradient is 0 / 0, although 0 is a subgradient.
    severity: high
    check: gradient
    symptoms: [nan]
    when: (x == 0) & (y == 0)
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [0.0]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: hypot
    target: pd
    versions: ==3.3.*
    reason: It is computed as sqrt(x * x + y * y), so NaN wins over an infinity.
    severity: low
    symptoms: [nan]
    when: np.isinf(x) | np.isinf(y)
    example: {x: {dtype: float32, values: [inf]}, y: {dtype: float32, shape: [8], values: 0.0}}
    expected: '[inf, inf, inf, inf, inf, inf, inf, inf]'
    observed: '[nan, nan, nan, nan, nan, nan, nan, nan]'
  - operator: lcm
    target: pd
    versions: ==3.3.*
    reason: The most negative integer stays negative under abs, and Euclid's loop then need not end.
    severity: high
    verdict: timeout
    symptoms: [hang]
    dtypes: [int32, int64]
    when: np.minimum(x, y) == np.iinfo(x.dtype).min
    example: {x: {dtype: int32, values: [2]}, y: {dtype: int32, values: [2147483646, -2147483648, -1]}}
    expected: a result
    observed: no result
  - operator: lcm
    target: pd
    versions: ==3.3.*
    reason: It is computed as |x * y| // gcd, and the product overflows where the result does not.
    severity: high
    when: np.abs(x / 1 * y) >= np.iinfo(x.dtype).max
    behaves_as: np.abs(x * y) // np.maximum(np.gcd(x, y), 1)
    example: {x: {dtype: int32, values: [-16777216]}, y: {dtype: int32, values: [-16384]}}
    expected: '[16777216]'
    observed: '[0]'
  - operator: lcm
    target: pt
    versions: ==2.13.*
    reason: With the most negative integer the gcd can be -1, and dividing by it kills the process.
    severity: high
    verdict: crash
    symptoms: [SIGFPE]
    dtypes: [int32, int64]
    when: x == np.iinfo(x.dtype).min
    example: {x: {dtype: int32, values: [-2147483648]}, y: {dtype: int32, values: [1073741825]}}
    expected: a result
    observed: 'SIGFPE: the process was killed'
  - operator: ldexp
    target: ms
    versions: ==2.10.*
    reason: A half-precision x gives a float32 result.
    severity: high
    check: dtype
    symptoms: [dtype]
    dtypes: [float16, bfloat16]
    example: {x: {dtype: float16, values: 0.0}, exponent: {dtype: int32, values: 0}}
    expected: dtype float16
    observed: dtype float32
  - operator: ldexp
    target: ms
    versions: ==2.10.*
    reason: 2 ** exponent is computed first, and in float32, so it overflows or vanishes where the result does not.
    severity: high
    symptoms: [nan, inf, finite, inexact, wrong, flush]
    when: (exponent > 127) | (exponent < -126)
    satisfies: ~np.isfinite(got) | (got == 0)
    example: {x: {dtype: float64, values: [1.0]}, exponent: {dtype: int32, values: [128]}}
    expected: '[3.402823669209385e+38]'
    observed: '[inf]'
  - operator: ldexp
    target: pd
    versions: ==3.3.*
    reason: 2 ** exponent is computed first, so it overflows or vanishes where the result does not.
    severity: high
    symptoms: [nan, inf, finite, inexact, wrong, flush]
    when: (exponent >= np.frexp(finfo.max)[1]) | (exponent < np.log2(finfo.tiny))
    satisfies: ~np.isfinite(got) | (got == 0)
    example: {x: {dtype: float64, values: [-9.999999999999999e-05]}, exponent: {dtype: int32, values: [1024]}}
    expected: '[-1.7976931348623158e+304]'
    observed: '[-inf]'
  - operator: ldexp
    target: pt
    versions: ==2.13.*
    reason: The derivative 2 ** exponent is computed in integers, so it is 0 for a negative exponent and wraps for a large one.
    severity: high
    check: gradient
    symptoms: [wrong]
    when: (exponent < 0) | (exponent > 30)
    satisfies: (got == 0) | (exponent == 31) & (got == -expected)
    example: {x: {dtype: float32, values: [0.0]}, exponent: {dtype: int32, values: [-1]}}
    expected: '[0.75]'
    observed: '[0]'
  - operator: ldexp
    target: tf
    versions: ==2.21.*
    reason: 2 ** exponent is computed first, so it overflows or vanishes where the result does not.
    severity: high
    symptoms: [nan, inf, finite, inexact, wrong, flush]
    when: (exponent >= np.frexp(finfo.max)[1]) | (exponent < np.log2(finfo.tiny))
    satisfies: ~np.isfinite(got) | (got == 0)
    example: {x: {dtype: float16, values: [0.0999755859375]}, exponent: {dtype: int32, values: [16]}}
    expected: '[6552]'
    observed: '[inf]'
  - operator: ldexp
    target: ms
    versions: ==2.10.*
    reason: 2 ** exponent is computed in float32, where it overflows or vanishes.
    severity: high
    check: gradient
    dtypes: [float64]
    when: (exponent > 127) | (exponent < -126)
    satisfies: ~np.isfinite(got) | (got == 0)
    example: {x: {dtype: float64, values: [0.0]}, exponent: {dtype: int32, values: [-511]}}
    expected: '[2.237502219360062e-154]'
    observed: '[0]'
  - operator: lerp
    target: pd
    versions: ==3.3.*
    reason: The weight gets no gradient.
    severity: high
    check: gradient
    argument: [weight]
    symptoms: [missing]
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [1.0]}, weight: {dtype: float32, values: [0.0]}}
    expected: '[1.5]'
    observed: '[0]'
  - operator: logaddexp
    target: ms
    versions: ==2.10.*
    reason: Equal infinities give NaN, from their difference.
    severity: low
    symptoms: [nan]
    when: np.isinf(x) & (x == y)
    example: {x: {dtype: float32, values: [inf]}, y: {dtype: float32, values: [inf]}}
    expected: '[inf]'
    observed: '[nan]'
  - operator: logaddexp
    target: pd
    versions: ==3.3.*
    reason: Equal infinities give NaN, from their difference.
    severity: low
    symptoms: [nan]
    when: np.isinf(x) & (x == y)
    example: {x: {dtype: float32, values: [inf]}, y: {dtype: float32, values: [inf]}}
    expected: '[inf]'
    observed: '[nan]'
  - operator: logaddexp
    target: ms
    versions: ==2.10.*
    reason: The float32 kernel is off by up to 2e-6, some twenty roundings of its operands.
    severity: high
    symptoms: [inexact, wrong]
    dtypes: [float32]
    within: 2.0e-06
    example: {x: {dtype: float32, values: [-0.82]}, y: {dtype: float32, values: [-0.48]}}
    expected: '[0.05752812]'
    observed: '[0.057526916]'
  - operator: logaddexp.numpy
    target: ms
    versions: ==2.10.*
    reason: It is computed as log(exp(x) + exp(y)), so the exponentials overflow or vanish.
    severity: high
    behaves_as: np.log(np.exp(x) + np.exp(y))
    computes_in: own
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [100.0]}}
    expected: '[100]'
    observed: '[inf]'
    url: https://github.com/mindspore-ai/mindspore/issues/387
  - operator: logaddexp.numpy
    target: ms
    versions: ==2.10.*
    reason: It is log(exp(x) + exp(y)), and an exponential that underflows drops out of the gradient.
    severity: high
    check: gradient
    when: np.minimum(x, y) < np.log(finfo.tiny)
    behaves_as: np.log(np.exp(x) + np.exp(y))
    computes_in: own
    example: {x: {dtype: float64, values: [-1000.0]}, y: {dtype: float64, values: [-710.0]}}
    expected: '[1.7009498415566183e-126]'
    observed: '[nan]'
  - operator: logaddexp.numpy
    target: ms
    versions: ==2.10.*
    reason: It takes exp of each operand, whose kernel overflows slightly below the largest finite result.
    severity: high
    symptoms: [inf]
    dtypes: [float32]
    when: np.maximum(x, y) > 88
    example: {x: {dtype: float32, values: [88.6]}, y: {dtype: float32, values: [0.0]}}
    expected: '[88.6]'
    observed: '[inf]'
  - operator: logaddexp2
    target: ms
    versions: ==2.10.*
    reason: Equal infinities give NaN, from their difference.
    severity: low
    symptoms: [nan]
    when: np.isinf(x) & (x == y)
    example: {x: {dtype: float32, values: [inf]}, y: {dtype: float32, values: [inf]}}
    expected: '[inf]'
    observed: '[nan]'
  - operator: logaddexp2
    target: tf
    versions: ==2.21.*
    reason: A constant is rounded to float32, so a float64 result has seven digits.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [0.0]}, y: {dtype: float64, values: [0.0]}}
    expected: '[1]'
    observed: '[0.9999999972521647]'
  - operator: maximum
    target: ms
    versions: ==2.10.*
    reason: A NaN operand can be dropped, although the documentation says that it is returned.
    severity: low
    symptoms: [inf, finite]
    dtypes: [float]
    when: np.isnan(x) | np.isnan(y)
    satisfies: (got == x) | (got == y)
    example: {x: {dtype: float32, values: [nan]}, y: {dtype: float32, values: [inf]}}
    expected: '[nan]'
    observed: '[inf]'
    url: https://github.com/mindspore-ai/mindspore/issues/368
  - operator: minimum
    target: ms
    versions: ==2.10.*
    reason: A NaN operand can be dropped, although the documentation says that it is returned.
    severity: low
    symptoms: [inf, finite]
    dtypes: [float]
    when: np.isnan(x) | np.isnan(y)
    satisfies: (got == x) | (got == y)
    example: {x: {dtype: float32, values: [nan]}, y: {dtype: float32, values: [0.0]}}
    expected: '[nan]'
    observed: '[0]'
  - operator: nextafter
    target: ms
    versions: ==2.10.*
    reason: A float32 x comes back unchanged.
    severity: high
    symptoms: [inexact, wrong, inf, finite, flush]
    dtypes: [float32]
    when: x != y
    satisfies: got == x
    example: {x: {dtype: float32, values: [2.0]}, y: {dtype: float32, values: [1.0]}}
    expected: '[1.9999999]'
    observed: '[2]'
  - operator: pow
    target: ms
    versions: ==2.10.*
    reason: The derivative of x ** 0 at 0 is computed as 0 * 0 ** -1, which is NaN.
    severity: high
    check: gradient
    symptoms: [nan]
    when: (x == 0) & (y == 0)
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [0.0]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: pow
    target: tf
    versions: ==2.21.*
    reason: The derivative of x ** 0 at 0 is computed as 0 * 0 ** -1, which is NaN.
    severity: high
    check: gradient
    symptoms: [nan]
    when: (x == 0) & (y == 0)
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [0.0]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: pow
    target: tf
    versions: ==2.21.*
    reason: The log inside the kernel reads every subnormal as half of the smallest one.
    severity: low
    when: (x != 0) & (np.abs(x) < finfo.tiny)
    behaves_as: np.power(np.sign(x) * np.longdouble(finfo.tiny) * finfo.eps / 2, y)
    example: {x: {dtype: bfloat16, values: [9.1835e-41]}, y: {dtype: bfloat16, values: [-0.5]}}
    expected: '[1.0435054e+20]'
    observed: '[3.7778932e+22]'
  - operator: remainder
    target: ms
    versions: ==2.10.*
    reason: The quotient of integers is taken in float64, which does not hold them all.
    severity: medium
    symptoms: [wrong]
    dtypes: [int64]
    when: np.maximum(np.abs(x / 1), np.abs(y / 1)) >= 2**53
    within: abs(y / 1) + 2.0 ** -51 * abs(x / 1)
    example: {x: {dtype: int64, values: [9223372036854775807]}, y: {dtype: int64, values: [1]}}
    expected: '[0]'
    observed: '[-1]'
  - operator: remainder
    target: pd
    versions: ==3.3.*
    reason: Dividing the most negative integer by -1 kills the process.
    severity: high
    verdict: crash
    symptoms: [SIGFPE]
    dtypes: [int32, int64]
    when: (x == np.iinfo(x.dtype).min) & (y == -1)
    example: {x: {dtype: int32, values: [-2147483648]}, y: {dtype: int32, values: [-1]}}
    expected: a result
    observed: 'SIGFPE: the process was killed'
  - operator: remainder
    target: pt
    versions: ==2.13.*
    reason: The vector kernel gives NaN where x / y overflows.
    severity: medium
    symptoms: [nan, flush]
    dtypes: [float]
    when: np.abs(x / y) > finfo.max / 2
    example: {x: {dtype: float32, values: [3.0e+38]}, y: {dtype: float32, shape: [16], values: 0.5}}
    expected: '[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]'
    observed: '[nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan]'
  - operator: remainder
    target: tf
    versions: ==2.21.*
    reason: A truncated remainder that is subnormal counts as 0, so the divisor is not added to correct its sign.
    severity: medium
    symptoms: [wrong]
    when: abs(np.fmod(x, y)) < finfo.tiny
    satisfies: abs(got) < finfo.tiny
    example: {x: {dtype: float32, values: [-7.2]}, y: {dtype: float32, values: [1.9226053e-37]}}
    expected: '[1.8093247e-37]'
    observed: '[-1.1328052e-38]'
  - operator: trunc_divide
    target: ms
    versions: ==2.10.*
    reason: The quotient of integers is taken in float32, which does not hold them all.
    severity: medium
    symptoms: [wrong]
    dtypes: [int32, int64]
    when: np.maximum(np.abs(x / 1), np.abs(y / 1)) >= 2**24
    satisfies: (abs(got - expected) <= 1 + 2.0 ** -22 * abs(expected)) | (got == np.iinfo(x.dtype).min)
    example: {x: {dtype: int32, values: [-2147483647]}, y: {dtype: int32, values: [1]}}
    expected: '[-2147483647]'
    observed: '[-2147483648]'
  - operator: trunc_divide
    target: pd
    versions: ==3.3.*
    reason: Dividing the most negative integer by -1 kills the process.
    severity: high
    verdict: crash
    symptoms: [SIGFPE]
    dtypes: [int32, int64]
    when: (x == np.iinfo(x.dtype).min) & (y == -1)
    example: {x: {dtype: int32, values: [-2147483648]}, y: {dtype: int32, values: [-1]}}
    expected: a result
    observed: 'SIGFPE: the process was killed'
  - operator: trunc_divide
    target: pt
    versions: ==2.13.*
    reason: Dividing the most negative integer by -1 kills the process.
    severity: high
    verdict: crash
    symptoms: [SIGFPE]
    dtypes: [int32, int64]
    when: (x == np.iinfo(x.dtype).min) & (y == -1)
    example: {x: {dtype: int32, values: [-2147483648]}, y: {dtype: int32, values: [-1]}}
    expected: a result
    observed: 'SIGFPE: the process was killed'
    url: https://github.com/pytorch/pytorch/issues/138425
  - operator: pow
    target: tf
    versions: ==2.21.*
    reason: 'The power is multiplied by the incoming gradient before the logarithm is, and overflows where the gradient fits.'
    severity: medium
    check: gradient
    symptoms: [inf]
    when: np.abs(x ** y) > finfo.max / 4
    example: {x: {dtype: float16, values: [1.6103515625]}, y: {dtype: float16, values: [0.0, 0.0, 22.0]}}
    expected: '[0.71467876, -0.23822626, 33986.387]'
    observed: '[0.71484375, -0.23828125, inf]'
  - operator: add
    also: [sub]
    target: pt
    versions: ==2.13.*
    reason: In the scalar tail, alpha * y is rounded to float16, and overflows there although the sum would not.
    severity: medium
    symptoms: [inf]
    dtypes: [float16]
    when: np.abs(alpha * y) > finfo.max
    example: {x: {dtype: float16, values: [-49984.0]}, y: {dtype: float16, values: [-30000.0]}, alpha: -3}
    expected: '[40016]'
    observed: '[inf]'
