format: 1
findings:
  - operator: full_like
    target: pd
    versions: ==3.3.*
    reason: The fill value passes through float64, which rounds an int64 above 2**53.
    severity: high
    symptoms: [wrong, inexact]
    when: fill > 2**53
    within: 2.0 ** -52 * abs(expected)
    example: {x: {dtype: int64, values: [0]}, n: 9007199254740993, fill: 9007199254740993}
    expected: '[9007199254740993]'
    observed: '[9007199254740992]'
  - operator: hamming_window
    target: ms
    versions: ==2.10.*
    reason: A window of length 1 is float64, whatever dtype is asked for.
    severity: high
    check: dtype
    symptoms: [dtype]
    when: length == 1
    example: {length: 1, periodic: false, dtype: float32}
    expected: dtype float32
    observed: dtype float64
  - operator: hamming_window
    target: tf
    versions: ==2.21.*
    reason: periodic=True is ignored when the length is odd, and the symmetric window is returned.
    severity: high
    when: periodic and length % 2 == 1
    behaves_as: reference(periodic=False)
    example: {length: 3, periodic: true, dtype: float32}
    expected: '[0.08, 0.77, 0.77]'
    observed: '[0.08000001, 1, 0.08000001]'
  - operator: hamming_window
    target: ms
    versions: ==2.10.*
    reason: A constant is rounded to float32, so a float64 result has seven digits.
    severity: high
    when: dtype == "float64"
    computes_in: float32
    example: {length: 2, periodic: false, dtype: float64}
    expected: '[0.08, 0.08]'
    observed: '[0.08000001, 0.08000001]'
  - operator: hann_window
    target: ms
    versions: ==2.10.*
    reason: A window of length 1 is float64, whatever dtype is asked for.
    severity: high
    check: dtype
    symptoms: [dtype]
    when: length == 1
    example: {length: 1, periodic: false, dtype: float32}
    expected: dtype float32
    observed: dtype float64
  - operator: hann_window
    target: tf
    versions: ==2.21.*
    reason: periodic=True is ignored when the length is odd, and the symmetric window is returned.
    severity: high
    when: periodic and length % 2 == 1
    behaves_as: reference(periodic=False)
    example: {length: 3, periodic: true, dtype: float32}
    expected: '[0, 0.75, 0.75]'
    observed: '[0, 1, 0]'
  - operator: kaiser_window
    target: ms
    versions: ==2.10.*
    reason: A window of length 1 is float64, whatever dtype is asked for.
    severity: high
    check: dtype
    symptoms: [dtype]
    when: length == 1
    example: {beta: 0.0, length: 1, periodic: false, dtype: float32}
    expected: dtype float32
    observed: dtype float64
  - operator: kaiser_window
    target: tf
    versions: ==2.21.*
    reason: beta is rounded to float32, so a float64 window has seven digits.
    severity: high
    when: dtype == "float64"
    computes_in: float32
    example: {beta: 7.7, length: 2, periodic: false, dtype: float64}
    expected: '[0.0030951366882150605, 0.0030951366882150605]'
    observed: '[0.003095137238777696, 0.003095137238777696]'
  - operator: logspace
    target: ms
    versions: ==2.10.*
    reason: A float64 result is rounded to float16.
    severity: high
    symptoms: [inexact]
    when: dtype == "float64"
    within: 1e-3 * abs(expected)
    example: {start: 2.78, stop: 0.0, steps: 1, base: 10, dtype: float64}
    expected: '[602.5595860743575]'
    observed: '[602.5]'
  - operator: vander
    target: ms
    versions: ==2.10.*
    reason: The column of ones is computed as x ** 0, whose gradient at 0 comes out as 0 * inf.
    severity: high
    check: gradient
    symptoms: [nan]
    dtypes: [float32, float64]
    when: x == 0
    example: {x: {dtype: float32, values: [0.0]}, columns: null, increasing: false}
    expected: '[0]'
    observed: '[nan]'
  - operator: vander
    target: pt
    versions: ==2.13.*
    reason: torch.vander overwrites the result of its own cumprod in place, so its backward pass raises.
    severity: high
    verdict: error
    check: gradient
    symptoms: [RuntimeError]
    message: modified by an inplace operation
    dtypes: [float32, float64]
    example: {x: {dtype: float32, values: [0.0, 0.0]}, columns: null, increasing: false}
    expected: a result
    observed: 'RuntimeError: one of the variables needed for gradient computation has been modified by an inplace operation'
  - operator: vander
    target: tf
    versions: ==2.21.*
    reason: The column of ones is computed as x ** 0, whose gradient at 0 comes out as 0 * inf.
    severity: high
    check: gradient
    symptoms: [nan]
    dtypes: [float32, float64]
    when: abs(x) < finfo.tiny  # A subnormal is read as 0.
    example: {x: {dtype: float32, values: [0.0]}, columns: null, increasing: false}
    expected: '[0]'
    observed: '[nan]'
  - operator: vander
    target: ms
    versions: ==2.10.*
    reason: Integer powers are computed in float64, which rounds those above 2**53.
    severity: high
    symptoms: [wrong]
    dtypes: [int64]
    when: np.abs(np.vander(x.astype(float), columns, increasing)) >= 2.0**53
    within: 2.0 ** -50 * abs(expected)
    example: {x: {dtype: int64, values: [524289]}, columns: 4, increasing: false}
    expected: '[[144116012711149569, 274878955521, 524289, 1]]'
    observed: '[[144116012711149568, 274878955521, 524289, 1]]'
