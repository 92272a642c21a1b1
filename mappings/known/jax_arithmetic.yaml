format: 1
findings:
  - operator: atan2
    target: jx
    versions: ==0.7.*
    reason: The quotient of subnormals is taken of zeros, although they were not treated as zeros before.
    severity: low
    when: (x != 0) & (abs(x) < finfo.tiny) | (y != 0) & (abs(y) < finfo.tiny)
    satisfies: np.isnan(got) | np.isclose(np.sin(2 * got), 0, atol=8 * finfo.eps)
    example: {y: {dtype: float32, values: [1.0e-40]}, x: {dtype: float32, values: [1.0e-40]}}
    expected: '[0.7853982]'
    observed: '[nan]'
  - operator: atan2
    target: jx
    versions: ==0.7.*
    reason: A Python number is rounded to float16 first, and overflows there although the angle would not.
    severity: high
    through: [scalar]
    dtypes: [float16]
    when: np.abs(x) > 65504
    behaves_as: reference(x=x * np.inf)
    example: {y: {dtype: float16, values: [1.0]}, x: {dtype: float64, values: 100000.0}, usage: {mixed: true, scalar: x}}
    expected: '[1e-05]'
    observed: '[0]'
  - operator: div
    also: [mul, xlogy, xlog1py]
    target: jx
    versions: ==0.7.*
    reason: A Python number is rounded to float16 first, and overflows there although the result would not.
    severity: high
    through: [scalar]
    dtypes: [float16]
    when: np.abs(y) > 65504
    behaves_as: reference(y=y * np.inf)
    example: &far {x: {dtype: float16, values: [1.0]}, y: {dtype: float64, values: 100000.0}, usage: {mixed: true, scalar: y}}
    examples:
      xlogy: *far
      xlog1py: *far
      mul: {x: {dtype: float16, values: [0.1]}, y: {dtype: float64, values: 100000.0}, usage: {mixed: true, scalar: y}}
    expected: '[1e-05]'
    observed: '[0]'
  - operator: floor_divide
    target: jx
    versions: ==0.7.*
    reason: A remainder that is subnormal counts as none, so a negative quotient is not rounded down.
    severity: medium
    when: (np.fmod(x, y) != 0) & (abs(np.fmod(x, y)) < finfo.tiny)
    within: 1 + finfo.eps * abs(expected)
    example: {x: {dtype: bfloat16, values: [1.8954846e-37]}, y: {dtype: bfloat16, values: [-2.0020138e-38]}}
    expected: '[-10]'
    observed: '[-9]'
  - operator: floor_divide
    target: jx
    versions: ==0.7.*
    reason: A subnormal divisor is read as zero, for which it gives NaN and not an infinity.
    severity: low
    symptoms: [nan]
    when: abs(y) < finfo.tiny
    example: {x: {dtype: float32, values: [1.0]}, y: {dtype: float32, values: [1.0e-40]}}
    expected: '[inf]'
    observed: '[nan]'
  - operator: gcd
    also: [lcm]
    target: jx
    versions: ==0.7.*
    reason: The most negative integer stays negative under abs, and Euclid's loop then need not end.
    severity: high
    verdict: timeout
    symptoms: [hang]
    dtypes: [signed]
    when: np.minimum(x, y) == np.iinfo(x.dtype).min
    example: {x: {dtype: int32, values: [0]}, y: {dtype: int32, values: [-2147483648]}}
    expected: a result
    observed: no result
  - operator: ge
    also: [gt, le, lt, remainder, floor_divide, gcd, minimum]
    target: jx
    versions: ==0.7.*
    reason: A Python integer that the other operand's dtype cannot hold is wrapped into it, with no error.
    severity: high
    through: [scalar]
    dtypes: [int8, uint8]
    when: (y < np.iinfo(dtypes['x']).min) | (y > np.iinfo(dtypes['x']).max)
    behaves_as: reference(y=y.astype(dtypes['x']))
    example: &wrapped {x: {dtype: int8, values: [1]}, y: {dtype: int64, values: 200}, usage: {mixed: true, scalar: y}}
    examples: {gt: *wrapped, le: *wrapped, lt: *wrapped, remainder: *wrapped, floor_divide: *wrapped, minimum: *wrapped,
      gcd: {x: {dtype: int8, values: [-7]}, y: {dtype: int64, values: 200}, usage: {mixed: true, scalar: y}}}
    expected: '[False]'
    observed: '[True]'
  - operator: heaviside
    target: jx
    versions: ==0.7.*
    reason: NaN is treated as zero, and gives the second operand.
    severity: low
    when: np.isnan(x)
    behaves_as: y + np.zeros(x.shape)
    example: {x: {dtype: float32, values: [nan]}, y: {dtype: float32, values: [0.0]}}
    expected: '[nan]'
    observed: '[0]'
  - operator: ldexp
    target: jx
    versions: ==0.7.*
    reason: A zero is passed through unscaled, so its gradient is not scaled either.
    severity: high
    check: gradient
    when: x == 0
    behaves_as: x + 0 * exponent
    example: {x: {dtype: float32, values: [0.0]}, exponent: {dtype: int32, values: [1]}}
    expected: '[3]'
    observed: '[1.5]'
  - operator: ldexp
    target: jx
    versions: ==0.7.*
    reason: The mantissa is doubled, which overflows the gradient on its way where the result is in the last binade.
    severity: medium
    check: gradient
    symptoms: [inf]
    when: abs(np.ldexp(x, exponent)) > finfo.max / 8
    example: {x: {dtype: float32, values: [1.0]}, exponent: {dtype: int32, values: [127]}}
    expected: '[2.5521178e+38]'
    observed: '[inf]'
  - operator: pow
    also: [float_power]
    target: jx
    versions: ==0.7.*
    reason: The derivative of x ** 0 at 0 is computed as 0 * 0 ** -1, which is NaN.
    severity: high
    check: gradient
    symptoms: [nan]
    when: (x == 0) & (y == 0)
    example: &zeros {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [0.0]}}
    examples: {float_power: *zeros}
    expected: '[0]'
    observed: '[nan]'
  - operator: pow
    target: jx
    versions: ==0.7.*
    reason: The log inside the kernel reads every subnormal as half of the smallest one.
    severity: low
    when: (x != 0) & (np.abs(x) < finfo.tiny)
    behaves_as: np.power(np.sign(x) * np.longdouble(finfo.tiny) * (finfo.eps if finfo.eps < 1e-6 else 2.0**-23) / 2, y)
    example: {x: {dtype: float32, values: [1.0e-40]}, y: {dtype: float32, values: [0.5]}}
    expected: '[9.999973e-21]'
    observed: '[2.646978e-23]'
