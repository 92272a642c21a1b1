format: 1
findings:
  - operator: to_float8
    also: [fake_quantize_float8]
    target: pd
    versions: ==3.3.*
    reason: A cast to float8_e4m3fn turns NaN into 448.
    severity: low
    symptoms: [finite]
    when: np.isnan(x) & (format == 'float8_e4m3fn')
    satisfies: abs(got) > 0
    example: {x: {dtype: float32, values: [nan]}, format: float8_e4m3fn}
    expected: '[nan]'
    observed: '[448]'
  - operator: quantize_per_tensor
    also: [quantize_per_channel]
    target: tf
    versions: ==2.21.*
    reason: It converts to int32 before it clamps, so a very large value gives the least level.
    severity: medium
    when: np.abs(x) / np.min(scale) > 2e9
    satisfies: (got == low) | (got == high)
    example: {x: {dtype: float32, values: [1.0e+38]}, scale: 0.5, zero: 0, dtype: int8, low: -128, high: 127}
    expected: '[127]'
    observed: '[-128]'
  - operator: fake_quantize_abs_max
    target: pd
    versions: ==3.3.*
    reason: With no channels, it divides by their number.
    severity: high
    verdict: crash
    symptoms: [SIGFPE]
    inputs: [empty]
    when: x.size == 0 and axis is not None
    example: {x: {dtype: float32, shape: [1, 0], values: []}, bits: 8, axis: 1, over: [0]}
    expected: a result
    observed: 'SIGFPE: the process was killed'
  - operator: fake_quantize_per_channel
    target: pt
    versions: ==2.13.*
    reason: It converts to int64 before it clamps, so a very large value gives the least level.
    severity: medium
    when: np.abs(x) / scale.reshape(across) > 9e18
    within: 2 ** bits * scale.max()
    example: {x: {dtype: float32, values: [1.0e+38]}, scale: {dtype: float32, values: [1.0]}, zero: {dtype: int32, values: [0]}, bits: 8, axis: 0, across: [-1]}
    expected: '[255]'
    observed: '[0]'
  - operator: fake_quantize_per_tensor
    target: pt
    versions: ==2.13.*
    reason: The scale is rounded to float32 for a float64 tensor too.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [-1.0]}, bits: 8, scale: 0.1, zero: 3}
    expected: '[-0.30000000000000004]'
    observed: '[-0.30000001192092896]'
  - operator: abs_max_quantize
    target: tf
    versions: ==2.21.*
    reason: It refuses an empty tensor even where the axis of the maximum is not empty.
    severity: medium
    verdict: error
    symptoms: [InvalidArgumentError]
    message: max of an empty tensor
    inputs: [empty]
    example: {x: {dtype: float32, shape: [1, 0], values: []}, axis: 0, eps: 1.0e-07}
    expected: a result
    observed: 'InvalidArgumentError: Cannot compute the max of an empty tensor. Condition x > y did not hold. First 1 elements of x: [0'
