format: 1
findings:
  - operator: abs
    target: ms
    versions: ==2.10.*
    reason: The magnitude of a complex tensor comes back as a complex tensor.
    severity: high
    check: dtype
    symptoms: [dtype]
    dtypes: [complex64, complex128]
    example: {x: {dtype: complex64, values: 0.0+0.0j}}
    expected: dtype float32
    observed: dtype complex64
  - operator: acosh
    target: pd
    versions: ==3.3.*
    reason: At infinity the gradient is NaN in the vector loop and 0 in its scalar tail.
    severity: low
    check: gradient
    symptoms: [position]
    dtypes: [float32]
    inputs: [inf]
    example: {x: {dtype: float32, shape: [9], values: inf}}
    expected: '[nan] at [[8]]'
    observed: '[-0.0] at [[8]]'
  - operator: asinh
    target: pd
    versions: ==3.3.*
    reason: At infinity the gradient is NaN in the vector loop and 0 in its scalar tail.
    severity: low
    check: gradient
    symptoms: [position]
    dtypes: [float32]
    inputs: [inf]
    example: {x: {dtype: float32, shape: [9], values: inf}}
    expected: '[nan] at [[8]]'
    observed: '[-0.0] at [[8]]'
  - operator: cast
    target: pd
    versions: ==3.3.*
    reason: Some numbers far below the range of float16 become subnormals of it instead of 0.
    severity: medium
    dtypes: [float]
    when: dtype == 'float16' and np.abs(x) < 3e-8
    satisfies: (abs(expected) < 1e-7) & (abs(got) < 1e-3)
    example: {x: {dtype: float32, values: [1.0e-26]}, dtype: float16}
    expected: '[0]'
    observed: '[1.7881393e-07]'
  - operator: cast
    target: tf
    versions: ==2.21.*
    reason: A result that is subnormal in float32 becomes 0.
    severity: medium
    when: abs(x) < 1.2e-38
    satisfies: got == 0
    example: {x: {dtype: float64, values: [1.0e-44]}, dtype: float32}
    expected: '[9.80908925027372e-45]'
    observed: '[0]'
  - operator: cbrt
    target: ms
    versions: ==2.10.*
    reason: A float16 input is promoted to float32 and not cast back.
    severity: high
    check: dtype
    symptoms: [dtype]
    dtypes: [float16]
    example: {x: {dtype: float16, values: 0.0}}
    expected: dtype float16
    observed: dtype float32
  - operator: cbrt
    target: ms
    versions: ==2.10.*
    reason: The sign is computed as |x| / x, which is NaN at zero and at infinity.
    severity: high
    symptoms: [nan]
    when: (x == 0) | np.isinf(x)
    example: {x: {dtype: float32, values: [0.0]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: cbrt
    target: ms
    versions: ==2.10.*
    reason: The exponent 1/3 is rounded to float32, so a float64 result has only seven digits.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [100000.0]}}
    expected: '[46.415888336127786]'
    observed: '[46.415893644742894]'
    url: https://github.com/mindspore-ai/mindspore/issues/401
  - operator: cbrt
    target: tf
    versions: ==2.21.*
    reason: The exponent 1 / 3 is rounded to bfloat16, and a large or small x magnifies that.
    severity: medium
    dtypes: [bfloat16]
    behaves_as: np.sign(x) * np.abs(x) ** 0.333984375
    example: {x: {dtype: bfloat16, values: [9.96921e+37]}}
    expected: '[4636820400000]'
    observed: '[4913442600000]'
  - operator: conj
    target: ms
    versions: ==2.10.*
    reason: No kernel can be created for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: CreateKernel
    inputs: [empty]
    example: {x: {dtype: complex64, shape: [0], values: []}}
    expected: a result
    observed: 'RuntimeError: ---------------------------------------------------- - C++ Call Stack: (For framework developers) --------'
  - operator: cosh
    target: pt
    versions: ==2.13.*
    reason: The vector kernel overflows where exp(x) does, although the result is half of that.
    severity: medium
    symptoms: [inf]
    dtypes: [float]
    when: np.abs(np.abs(x) - np.log(finfo.max)) < 1
    example: {x: {dtype: float32, shape: [32], values: 89.02284}}
    expected: '[2.2966734e+38, 2.2966734e+38, 2.2966734e+38, 2.2966734e+38, 2.2966734e+38, 2.2966734e+38] at [[0], [1], [2], [3], [4], [5]]'
    observed: '[inf, inf, inf, inf, inf, inf] at [[0], [1], [2], [3], [4], [5]]'
    url: https://github.com/pytorch/pytorch/issues/48641
  - operator: cosh
    also: [sinh]
    target: pt
    versions: ==2.13.*
    reason: The gradient is the vector kernel of the other hyperbolic function, which overflows where exp(x) does.
    severity: medium
    check: gradient
    symptoms: [inf]
    when: np.abs(np.abs(x) - np.log(finfo.max)) < 1
    example: {x: {dtype: bfloat16, shape: [32], values: -89.0}}
    expected: '[1.1224032e+38, -5.612016e+37, -1.1224032e+38, 1.1224032e+38, -5.612016e+37, -1.1224032e+38] at [[1], [5], [9], [12], [16], [20]]'
    observed: '[inf, -inf, -inf, inf, -inf, -inf] at [[1], [5], [9], [12], [16], [20]]'
  - operator: deg2rad
    target: ms
    versions: ==2.10.*
    reason: It multiplies by pi before it divides by 180, and overflows.
    severity: medium
    symptoms: [inf]
    when: np.abs(x) > finfo.max / 3.15
    example: {x: {dtype: float32, values: [2.0e+38]}}
    expected: '[3.4906585e+36]'
    observed: '[inf]'
  - operator: deg2rad
    also: [rad2deg]
    target: ms
    versions: ==2.10.*
    reason: A constant is rounded to float32, so a float64 result has seven digits.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [1.0]}}
    examples:
      rad2deg: {x: {dtype: float64, values: [1.0]}}
    expected: '[0.017453292519943295]'
    observed: '[0.017453293005625408]'
  - operator: exp
    target: ms
    versions: ==2.10.*
    reason: The scalar tail of the kernel overflows slightly below the largest finite result.
    severity: medium
    symptoms: [inf]
    dtypes: [float32]
    when: (x > 88) & (x < 89)
    example: {x: {dtype: float32, values: [88.52284]}}
    expected: '[2.7860056e+38]'
    observed: '[inf]'
  - operator: exp
    target: pd
    versions: ==3.3.*
    reason: A complex128 exponential is computed in float32, with its precision and its range.
    severity: high
    dtypes: [complex128]
    computes_in: float32
    example: {x: {dtype: complex128, values: [3.072570904964059+0.0j]}}
    expected: '[21.59735611173922+0.0j]'
    observed: '[21.597352981567383+0.0j]'
  - operator: exp
    target: pd
    versions: ==3.3.*
    reason: It multiplies exp(re) by cos(im) and sin(im) with no special cases, so an infinite factor or angle gives NaN.
    severity: low
    symptoms: [nan, inf]
    dtypes: [complex64, complex128]
    when: ~np.isfinite(x) | (x.real > 88)
    example: {x: {dtype: complex64, values: [inf+0.0j]}}
    expected: '[inf+0.0j]'
    observed: '[inf+nanj]'
    url: https://github.com/PaddlePaddle/Paddle/issues/79463
  - operator: exp
    also: ['*']
    target: pd
    versions: ==3.3.*
    reason: In every operator, some results far below the range of float16 become small numbers instead of 0.
    severity: high
    dtypes: [float16]
    satisfies: (abs(expected) < 1e-7) & (abs(got) < 1e-3)
    example: {x: {dtype: float16, values: [-57.0]}}
    expected: '[1.7587923e-25]'
    observed: '[3.2186508e-06]'
  - operator: exp2
    target: ms
    versions: ==2.10.*
    reason: A bfloat16 input gives a float32 result.
    severity: high
    check: dtype
    symptoms: [dtype]
    dtypes: [bfloat16]
    example: {x: {dtype: bfloat16, values: 0.0}}
    expected: dtype bfloat16
    observed: dtype float32
  - operator: expm1
    target: ms
    versions: ==2.10.*
    reason: It is computed as exp(x) - 1, which cancels near zero.
    severity: high
    symptoms: [inexact, wrong, flush]
    when: np.abs(x) < 0.1
    within: 2 * finfo.eps
    example: {x: {dtype: float32, values: [0.0001]}}
    expected: '[0.000100004996]'
    observed: '[0.000100016594]'
  - operator: imag
    target: ms
    versions: ==2.10.*
    reason: No kernel can be created for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: CreateKernel
    inputs: [empty]
    example: {x: {dtype: complex64, shape: [0], values: []}}
    expected: a result
    observed: 'RuntimeError: ---------------------------------------------------- - C++ Call Stack: (For framework developers) --------'
  - operator: log
    target: tf
    versions: ==2.21.*
    reason: The vector kernel gives a NaN real part where the square of the magnitude overflows.
    severity: medium
    symptoms: [nan]
    dtypes: [complex64, complex128]
    when: np.abs(x) > np.sqrt(finfo.max)
    example: {x: {dtype: complex64, values: [0.0+0.0j, 0.0+0.0j, 0.0+0.0j, 0.0+1e+20j]}}
    expected: '[-inf+0.0j, -inf+0.0j, -inf+0.0j, 46.0517+1.5707964j]'
    observed: '[-inf+0.0j, -inf+0.0j, -inf+0.0j, nan+1.5707964j]'
  - operator: log
    also: [log10, log2]
    target: tf
    versions: ==2.21.*
    reason: The scalar tail of the log kernel reads every subnormal as half of the smallest one.
    severity: low
    dtypes: [float]
    when: (x != 0) & (np.abs(x) < finfo.tiny)
    behaves_as: reference(x=np.abs(x) * 0 + np.longdouble(finfo.tiny) * finfo.eps / 2)
    example: {x: {dtype: float32, values: [1.0e-40]}}
    examples:
      log2: {x: {dtype: float32, values: [1.0e-40]}}
      log10: {x: {dtype: float32, values: [1.0e-40]}}
    expected: '[-92.10341]'
    observed: '[-103.97208]'
    url: https://github.com/tensorflow/tensorflow/issues/62399
  - operator: log10
    also: [log, log2]
    target: ms
    versions: ==2.10.*
    reason: The vector kernel of log takes a subnormal for a number near the smallest normal one.
    severity: low
    symptoms: [wrong, inexact]
    dtypes: [float]
    when: (x > 0) & (x < finfo.tiny)
    satisfies: abs(got - reference(x=x * 0 + finfo.tiny)) < 1.1
    unstable: true
    example: {x: {dtype: float32, values: [0.0, 0.0, 0.0, 1.0e-45]}}
    examples:
      log: {x: {dtype: float32, values: [0.0, 0.0, 0.0, 1.0e-40]}}
      log2: {x: {dtype: float32, values: [0.0, 0.0, 0.0, 1.0e-45]}}
    expected: '[-inf, -inf, -inf, -44.85347]'
    observed: '[-inf, -inf, -inf, -38.2308]'
  - operator: log1p
    target: ms
    versions: ==2.10.*
    reason: It is computed as log(1 + x), which loses the digits of a small x.
    severity: high
    symptoms: [inexact, wrong, flush]
    when: np.abs(x) < 0.1
    within: 2 * finfo.eps
    example: {x: {dtype: float32, values: [1.7782793e-05]}}
    expected: '[1.7782635e-05]'
    observed: '[1.7762026e-05]'
  - operator: neg
    target: pd
    versions: ==3.3.*
    reason: It is a complex multiplication by -1, so an infinite or NaN part spoils the other one.
    severity: low
    symptoms: [nan, inf]
    dtypes: [complex64, complex128]
    when: ~np.isfinite(x)
    example: {x: {dtype: complex64, values: [0.0+infj]}}
    expected: '[-0.0-infj]'
    observed: '[nan-infj]'
  - operator: real
    target: ms
    versions: ==2.10.*
    reason: No kernel can be created for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: CreateKernel
    inputs: [empty]
    example: {x: {dtype: complex64, shape: [0], values: []}}
    expected: a result
    observed: 'RuntimeError: ---------------------------------------------------- - C++ Call Stack: (For framework developers) --------'
  - operator: rsqrt
    target: pd
    versions: ==3.3.*
    reason: The vector kernel reads subnormals as zero.
    severity: low
    symptoms: [flush]
    dtypes: [float32]
    inputs: [subnormal]
    example: {x: {dtype: float32, values: [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, -1.0e-45]}}
    expected: '[inf, inf, inf, inf, inf, inf, inf, nan]'
    observed: '[inf, inf, inf, inf, inf, inf, inf, -inf]'
  - operator: rsqrt
    target: tf
    versions: ==2.21.*
    reason: The sign of a zero imaginary part is ignored, so the lower side of the branch cut gets the root of the upper side.
    severity: medium
    symptoms: [wrong]
    dtypes: [complex64, complex128]
    when: (x.real < 0) & (x.imag == 0) & np.signbit(x.imag)
    satisfies: np.isclose(got, np.conj(expected), 1e-5, 0)
    example: {x: {dtype: complex64, values: [-3.0-0.0j]}}
    expected: '[0.0+0.57735026j]'
    observed: '[0.0-0.57735026j]'
  - operator: sgn
    target: ms
    versions: ==2.10.*
    reason: The square of the magnitude overflows, and the result is 0.
    severity: medium
    symptoms: [wrong, nan]
    dtypes: [complex64, complex128]
    when: np.abs(x) > np.sqrt(finfo.max)
    satisfies: (got == 0) | np.isnan(got)
    example: {x: {dtype: complex64, values: [0.0-1e+20j]}}
    expected: '[-2.5082788e-20-1.0j]'
    observed: '[0.0-0.0j]'
  - operator: sign
    target: ms
    versions: ==2.10.*
    reason: The sign of NaN is 0. For float64 the documentation promises NaN.
    severity: low
    symptoms: [finite]
    dtypes: [float]
    inputs: [nan]
    satisfies: got == 0
    example: {x: {dtype: float32, values: [nan]}}
    expected: '[nan]'
    observed: '[0]'
  - operator: sign
    target: pt
    versions: ==2.13.*
    reason: The sign of NaN is 0.
    severity: low
    symptoms: [finite]
    dtypes: [float]
    inputs: [nan]
    satisfies: got == 0
    example: {x: {dtype: float32, values: [nan]}}
    expected: '[nan]'
    observed: '[0]'
  - operator: sinc
    target: ms
    versions: ==2.10.*
    reason: pi * x overflows, and its sine is NaN.
    severity: medium
    symptoms: [nan]
    when: np.abs(x) > finfo.max / 3.15
    example: {x: {dtype: float16, values: [65504.0]}}
    expected: '[-3.8981717e-17]'
    observed: '[nan]'
  - operator: sinc
    target: pd
    versions: ==3.3.*
    reason: 'Every NaN is replaced with 1: that of a NaN input, of an infinite one, and of an overflow of pi * x.'
    severity: low
    symptoms: [finite, wrong]
    when: ~(np.abs(x) < finfo.max / 3.15)
    satisfies: got == 1
    example: {x: {dtype: float32, values: [nan]}}
    expected: '[nan]'
    observed: '[1]'
    url: https://github.com/PaddlePaddle/Paddle/issues/79348
  - operator: sinc
    target: tf
    versions: ==2.21.*
    reason: The branch that is not taken at zero divides 0 by 0, and its NaN reaches the gradient.
    severity: high
    check: gradient
    symptoms: [nan]
    when: x == 0
    example: {x: {dtype: float32, values: [0.0]}}
    expected: '[0]'
    observed: '[nan]'
    url: https://github.com/tensorflow/tensorflow/issues/127226
  - operator: sinc
    target: tf
    versions: ==2.21.*
    reason: pi * x overflows, and its sine is NaN.
    severity: medium
    symptoms: [nan]
    when: np.abs(x) > finfo.max / 3.15
    example: {x: {dtype: float16, values: [65504.0]}}
    expected: '[-3.8981717e-17]'
    observed: '[nan]'
  - operator: sinh
    target: pt
    versions: ==2.13.*
    reason: The vector kernel overflows where exp(x) does, although the result is half of that.
    severity: medium
    symptoms: [inf]
    dtypes: [float]
    when: np.abs(np.abs(x) - np.log(finfo.max)) < 1
    example: {x: {dtype: float32, shape: [32], values: 89.02284}}
    expected: '[2.2966734e+38, 2.2966734e+38, 2.2966734e+38, 2.2966734e+38, 2.2966734e+38, 2.2966734e+38] at [[0], [1], [2], [3], [4], [5]]'
    observed: '[inf, inf, inf, inf, inf, inf] at [[0], [1], [2], [3], [4], [5]]'
    url: https://github.com/pytorch/pytorch/issues/48641
  - operator: sqrt
    target: pd
    versions: ==3.3.*
    reason: The vector kernel refines an estimate of 1 / sqrt(x), which fails at infinity and for subnormals.
    severity: low
    symptoms: [nan, inf, flush]
    dtypes: [float32]
    when: np.isinf(x) | (x != 0) & (np.abs(x) < finfo.tiny)
    example: {x: {dtype: float32, values: [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, inf]}}
    expected: '[0, 0, 0, 0, 0, 0, 0, inf]'
    observed: '[0, 0, 0, 0, 0, 0, 0, nan]'
  - operator: sqrt
    target: tf
    versions: ==2.21.*
    reason: The sign of a zero imaginary part is ignored, so the lower side of the branch cut gets the root of the upper side.
    severity: medium
    symptoms: [wrong, inf]
    dtypes: [complex64, complex128]
    when: (x.real < 0) & ((x.imag == 0) | np.isinf(x.real)) & np.signbit(x.imag)
    satisfies: (got == np.conj(expected)) | np.isclose(got, np.conj(expected), 1e-5, 0) | np.isinf(expected) & (got.imag == -expected.imag)
    example: {x: {dtype: complex64, values: [-3.0-0.0j]}}
    expected: '[0.0-1.7320508j]'
    observed: '[0.0+1.7320508j]'
  - operator: tanh
    target: ms
    versions: ==2.10.*
    reason: The float32 kernel is a short rational approximation that is off by up to 1e-4 as it nears 1, and can exceed 1.
    severity: high
    symptoms: [inexact]
    dtypes: [float32]
    when: (np.abs(x) > 1) & (np.abs(x) < 7)
    within: 0.0002
    example: {x: {dtype: float32, values: [6.0]}}
    expected: '[0.9999877]'
    observed: '[1]'
    url: https://github.com/mindspore-ai/mindspore/issues/348
  - operator: tanh
    target: ms
    versions: ==2.10.*
    reason: The gradient is 1 - y * y of a result that is inexact as it nears 1.
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [float32]
    when: (np.abs(x) > 1) & (np.abs(x) < 7)
    within: 4e-4 * abs(cotangent)
    example: {x: {dtype: float32, values: [6.4]}}
    expected: '[1.6564542e-05]'
    observed: '[0]'
  - operator: round.decimals
    target: tf
    versions: ==2.21.*
    reason: The power of ten is computed in float32, so for negative decimals a float64 result has seven digits.
    severity: high
    dtypes: [float64]
    when: decimals < 0
    behaves_as: np.rint(x * float(np.float32(10.0**decimals))) / float(np.float32(10.0**decimals))
    example: {x: {dtype: float64, values: [10.0]}, decimals: -1}
    expected: '[10]'
    observed: '[9.99999985098839]'
