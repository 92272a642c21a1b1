format: 1
findings:
  - operator: div
    target: ms
    versions: ==2.10.*
    reason: 'A zero divisor gives an infinity with the sign of x alone, even for -0.0 and for a NaN x.'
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
    reason: A complex division by zero gives 0.
    severity: medium
    symptoms: [finite]
    dtypes: [complex64, complex128]
    when: y == 0
    example: {x: {dtype: complex64, values: [0.0+0.0j]}, y: {dtype: complex64, values: [0.0+0.0j]}}
    expected: '[nan+nanj]'
    observed: '[0.0+0.0j]'
  - operator: divide_no_nan
    target: ms
    versions: ==2.10.*
    reason: A divisor below the machine epsilon counts as zero.
    severity: medium
    symptoms: [wrong, finite, flush]
    when: (y != 0) & (np.abs(y) <= finfo.eps)
    example: {x: {dtype: float32, values: [1.0]}, y: {dtype: float32, values: [-2.0e-38]}}
    expected: '[-5e+37]'
    observed: '[0]'
  - operator: floor_divide
    target: ms
    versions: ==2.10.*
    reason: 'Integers are divided in float64, which does not hold them all.'
    severity: medium
    symptoms: [wrong]
    dtypes: [int64]
    when: 'np.maximum(np.abs(x / 1), np.abs(y / 1)) >= 2**53'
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
  - operator: floor_divide
    target: tf
    versions: ==2.21.*
    reason: A subnormal quotient is flushed to zero before its floor is taken.
    severity: medium
    symptoms: [wrong]
    dtypes: [float]
    when: np.abs(x / y) < finfo.tiny
    example: {x: {dtype: float32, values: [2.0e-38]}, y: {dtype: float32, values: [-3.0]}}
    expected: '[-1]'
    observed: '[-0.0]'
  - operator: fmod
    target: ms
    versions: ==2.10.*
    reason: 'The quotient of integers is taken in float32, which does not hold them all.'
    severity: medium
    symptoms: [wrong]
    dtypes: [int32, int64]
    when: 'np.maximum(np.abs(x / 1), np.abs(y / 1)) >= 2**24'
    example: {x: {dtype: int32, values: [-2147483647]}, y: {dtype: int32, values: [1]}}
    expected: '[0]'
    observed: '[1]'
  - operator: fmod
    target: ms
    versions: ==2.10.*
    reason: 'It is computed as x - trunc(x / y) * y with every step rounded, so the error is that of x, not of the result.'
    severity: high
    symptoms: [wrong, inexact, inf, nan, flush]
    dtypes: [float]
    when: (np.abs(x) >= np.abs(y)) | np.isinf(y)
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
    target: pt
    versions: ==2.13.*
    reason: The result can be negative when an operand is the most negative integer.
    severity: medium
    symptoms: [wrong]
    dtypes: [signed]
    when: 'np.minimum(x, y) == np.iinfo(x.dtype).min'
    example: {x: {dtype: int32, values: [-2147483648]}, y: {dtype: int32, values: [2147483647]}}
    expected: '[1]'
    observed: '[-1]'
  - operator: remainder
    target: ms
    versions: ==2.10.*
    reason: 'The quotient of integers is taken in float64, which does not hold them all.'
    severity: medium
    symptoms: [wrong]
    dtypes: [int64]
    when: 'np.maximum(np.abs(x / 1), np.abs(y / 1)) >= 2**53'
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
  - operator: trunc_divide
    target: ms
    versions: ==2.10.*
    reason: 'The quotient of integers is taken in float32, which does not hold them all.'
    severity: medium
    symptoms: [wrong]
    dtypes: [int32, int64]
    when: 'np.maximum(np.abs(x / 1), np.abs(y / 1)) >= 2**24'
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
