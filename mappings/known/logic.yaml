format: 1
findings:
  - operator: allclose
    target: pd
    versions: ==3.3.*
    reason: An infinite y makes the tolerance infinite, so every x is close to it.
    severity: low
    symptoms: [wrong]
    when: np.isinf(y)
    satisfies: got == 1
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [-inf]}, rtol: 1.0e-05, atol: 1.0e-08, equal_nan: false}
    expected: 'False'
    observed: 'True'
  - operator: eq
    target: pd
    versions: ==3.3.*
    reason: Floating numbers less than 1e-15 apart count as equal.
    severity: high
    symptoms: [wrong, flush]
    dtypes: [float, complex]
    when: (np.abs(x.real - y.real) < 1.01e-15) & (np.abs(x.imag - y.imag) < 1.01e-15) & (x != y)
    satisfies: got == 1
    example: {x: {dtype: float64, values: [1.0]}, y: {dtype: float64, values: [1.0000000000000004]}}
    expected: '[False]'
    observed: '[True]'
  - operator: isclose
    target: pd
    versions: ==3.3.*
    reason: An infinite y makes the tolerance infinite, so every x is close to it.
    severity: low
    symptoms: [wrong]
    when: np.isinf(y)
    satisfies: got == 1
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [-inf]}, rtol: 1.0e-05, atol: 1.0e-08, equal_nan: false}
    expected: '[False]'
    observed: '[True]'
  - operator: isclose
    also: [allclose]
    target: pd
    versions: ==3.3.*
    reason: A difference that exceeds the tolerance by less than 1e-15 counts as close.
    severity: medium
    symptoms: [wrong, flush]
    when: np.abs(np.abs(x - y) - atol - rtol * np.abs(y)) < 1.01e-15
    satisfies: got == 1
    example: {x: {dtype: float32, values: [-1.1754944e-38]}, y: {dtype: float32, values: [0.0]}, rtol: 1.0e-05, atol: 0.0, equal_nan: false}
    expected: '[False]'
    observed: '[True]'
  - operator: isclose
    also: [allclose]
    target: tf
    versions: ==2.21.*
    reason: A subnormal difference is flushed to zero.
    severity: medium
    symptoms: [wrong]
    when: (x != y) & (np.abs(x - y) < finfo.tiny)
    satisfies: got == 1
    example: {x: {dtype: bfloat16, values: [1.9983404e-37]}, y: {dtype: bfloat16, values: [1.9542594e-37]}, rtol: 1.0e-05, atol: 0.0, equal_nan: false}
    expected: '[False]'
    observed: '[True]'
  - operator: isreal
    target: pd
    versions: ==3.3.*
    reason: An imaginary part below 1e-15 counts as zero.
    severity: medium
    symptoms: [wrong, flush]
    dtypes: [complex]
    when: np.abs(x.imag) < 1.01e-15
    satisfies: got == 1
    example: {x: {dtype: complex128, values: [1e+154-1e-17j]}}
    expected: '[False]'
    observed: '[True]'
  - operator: ne
    target: pd
    versions: ==3.3.*
    reason: Floating numbers less than 1e-15 apart count as equal.
    severity: high
    symptoms: [wrong, flush]
    dtypes: [float, complex]
    when: (np.abs(x.real - y.real) < 1.01e-15) & (np.abs(x.imag - y.imag) < 1.01e-15) & (x != y)
    satisfies: got == 0
    example: {x: {dtype: float64, values: [1.0]}, y: {dtype: float64, values: [1.0000000000000004]}}
    expected: '[True]'
    observed: '[False]'
    firm: false
