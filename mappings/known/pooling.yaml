format: 1
findings:
  - operator: adaptive_avg_pool3d
    target: pt
    versions: ==2.13.*
    reason: The sum is kept in float16, so it overflows although the mean is in range.
    severity: medium
    symptoms: [inf]
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [[[[[40000.0, 40000.0]]]]]}, size: [2, 2, 1]}
    expected: '[[[[[40000], [40000]], [[40000], [40000]]]]]'
    observed: '[[[[[inf], [inf]], [[inf], [inf]]]]]'
  - operator: adaptive_max_pool1d
    target: tf
    versions: ==2.21.*
    reason: Keras also pools with a window one longer than it needs. Where that exceeds the axis, as in global pooling, oneDNN divides by zero.
    severity: high
    verdict: crash
    symptoms: [SIGFPE]
    when: np.min(size) == 1 or 1 in x.shape[2:]
    example: {x: {dtype: float32, values: [[[0.0]]]}, size: 1}
    expected: a result
    observed: 'SIGFPE: the process was killed'
  - operator: adaptive_max_pool1d
    also: [adaptive_max_pool2d*, adaptive_max_pool3d*]
    target: tf
    versions: ==2.21.*
    reason: Keras also pools with a window one longer than it needs. Where that exceeds the axis and oneDNN is off, the gradient of the empty result is whatever memory held.
    severity: high
    check: gradient
    when: np.min(size) == 1 or 1 in x.shape[2:]
    unstable: true
    example: {x: {dtype: float32, values: [[[0.0, 1.0]]]}, size: 1}
    expected: '[[[0, 1.5]]]'
    observed: '[[[-6.0823513e-05, 1.5]]]'
  - operator: adaptive_max_pool2d
    target: tf
    versions: ==2.21.*
    reason: Keras also pools with a window one longer than it needs. Where that exceeds the axis, as in global pooling, oneDNN divides by zero.
    severity: high
    verdict: crash
    symptoms: [SIGFPE]
    when: np.min(size) == 1 or 1 in x.shape[2:]
    example: {x: {dtype: float32, values: [[[[0.0]]]]}, size: [1, 1]}
    expected: a result
    observed: 'SIGFPE: the process was killed'
  - operator: adaptive_max_pool3d
    target: tf
    versions: ==2.21.*
    reason: Keras also pools with a window one longer than it needs. Where that exceeds the axis, as in global pooling, oneDNN divides by zero.
    severity: high
    verdict: crash
    symptoms: [SIGFPE]
    when: np.min(size) == 1 or 1 in x.shape[2:]
    example: {x: {dtype: float32, values: [[[[[0.0]]]]]}, size: [1, 1, 1]}
    expected: a result
    observed: 'SIGFPE: the process was killed'
  - operator: avg_pool2d
    also: [avg_pool1d, avg_pool1d.*]
    target: ms
    versions: ==2.10.*
    reason: float64 input is pooled in float32, so the result has seven digits.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [[[[0.6]]]]}, count_include_pad: true, kernel: [1, 1], padding: 0, stride: 1, ceil_mode: false}
    examples:
      avg_pool1d: {x: {dtype: float64, values: [[[-0.6]]]}, count_include_pad: true, kernel: 1, padding: 0, stride: 1, ceil_mode: false}
    expected: '[[[[0.6]]]]'
    observed: '[[[[0.6000000238418579]]]]'
  - operator: avg_pool2d
    also: [avg_pool3d, adaptive_avg_pool1d, adaptive_avg_pool2d, adaptive_avg_pool3d, interpolate_area, avg_pool1d*]
    target: pd
    versions: ==3.3.*
    reason: The backward pass rounds one over the size of a window to float32, so a float64 gradient has seven digits.
    severity: high
    check: gradient
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [[[[0.0], [0.0], [0.0]]]]}, count_include_pad: true, kernel: [3, 1], padding: 0, stride: 1, ceil_mode: false}
    examples:
      avg_pool3d: {x: {dtype: float64, shape: [1, 1, 2, 3, 1], values: 0.0}, count_include_pad: true, kernel: [2, 3, 1], padding: 0, stride: 1, ceil_mode: false}
      adaptive_avg_pool1d: {x: {dtype: float64, values: [[[0.0, 0.0, 0.0]]]}, size: 1}
      adaptive_avg_pool2d: {x: {dtype: float64, values: [[[[0.0], [0.0], [0.0]]]]}, size: [1, 1]}
      adaptive_avg_pool3d: {x: {dtype: float64, values: [[[[[0.0], [0.0], [0.0]]]]]}, size: [1, 1, 1]}
      interpolate_area: {x: {dtype: float64, values: [[[[0.0, 0.0, 0.0]]]]}, size: [1, 1]}
    expected: '[[[[0.5], [0.5], [0.5]]]]'
    observed: '[[[[0.5000000149011612], [0.5000000149011612], [0.5000000149011612]]]]'
  - operator: lp_pool1d
    also: [lp_pool2d*]
    target: pd
    versions: ==3.3.*
    reason: A kernel that is larger than the padded input gives a result instead of an error.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    when: any(np.add(x.shape[2:], 2 * padding) < kernel)
    outside: W is below its bound
    example: {x: {dtype: float32, values: [[[0.0], [0.0]], [[0.0], [0.0]]]}, p: 4, kernel: 2, stride: 2, ceil_mode: false}
    expected: an exception
    observed: W is below its bound, and the call returns a result instead of raising
  - operator: lp_pool1d
    also: [lp_pool2d*]
    target: pd
    versions: ==3.3.*
    reason: float64 input is pooled in float32, so the result has seven digits.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [[[531.7646808534673, 17.32078650109261]]]}, p: 2, kernel: 2, stride: 1, ceil_mode: false}
    examples:
      lp_pool2d: {x: {dtype: float64, values: [[[[0.6]]]]}, p: 2, kernel: [1, 1], stride: 1, ceil_mode: false}
    expected: '[[[532.0466948005658]]]'
    observed: '[[[532.0467529296875]]]'
  - operator: lp_pool1d
    also: [lp_pool2d*]
    target: pt
    versions: ==2.13.*
    reason: With ceil_mode a partial window's mean is multiplied by the full kernel size, which inflates its norm.
    severity: high
    when: ceil_mode and ref.windows.has_partial_window(x, kernel, stride)
    behaves_as: (ref.windows.avg_pool(x ** p, kernel, stride, 0, ceil_mode, False) * math.prod(np.broadcast_to(kernel, x.ndim - 2))) ** (1 / p)
    example: {x: {dtype: float32, values: [[[0.0, 0.0, 1.0]]]}, p: 2, kernel: 2, stride: 2, ceil_mode: true}
    examples:
      lp_pool2d: {x: {dtype: float32, values: [[[[0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0]]]]}, p: 2, kernel: [3, 3], stride: 2, ceil_mode: true}
    expected: '[[[0, 1]]]'
    observed: '[[[0, 1.4142135]]]'
  - operator: lp_pool1d
    also: [lp_pool*]
    target: pt
    versions: ==2.13.*
    reason: The powers are formed without scaling, so they overflow, or in float16 vanish, although the norm is in range.
    severity: high
    behaves_as: (ref.windows.avg_pool(x ** p, kernel, stride, 0, ceil_mode, False) * math.prod(np.broadcast_to(kernel, x.ndim - 2))) ** (1 / p)
    computes_in: own
    example: {x: {dtype: float16, values: [[[1000.0]]]}, p: 2, kernel: 1, stride: 1, ceil_mode: false}
    examples:
      lp_pool2d: {x: {dtype: float32, values: [[[[0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0]]]]}, p: 2, kernel: [3, 3], stride: 2, ceil_mode: true}
    expected: '[[[1000]]]'
    observed: '[[[inf]]]'
  - operator: lp_pool1d
    also: [lp_pool2d*]
    target: ms
    versions: ==2.10.*
    reason: With ceil_mode a partial window's mean is multiplied by the full kernel size, which inflates its norm.
    severity: high
    when: ceil_mode and ref.windows.has_partial_window(x, kernel, stride)
    behaves_as: (ref.windows.avg_pool(x ** p, kernel, stride, 0, ceil_mode, False) * math.prod(np.broadcast_to(kernel, x.ndim - 2))) ** (1 / p)
    example: {x: {dtype: float32, values: [[[0.0, 0.0, 1.0]]]}, p: 2, kernel: 2, stride: 2, ceil_mode: true}
    examples:
      lp_pool2d: {x: {dtype: float32, values: [[[[0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0]]]]}, p: 2, kernel: [3, 3], stride: 2, ceil_mode: true}
    expected: '[[[0, 1]]]'
    observed: '[[[0, 1.4142135]]]'
  - operator: lp_pool1d
    also: [lp_pool*]
    target: pd
    versions: ==3.3.*
    reason: The powers are formed in float32 without scaling, so they overflow or vanish although the norm is in range.
    severity: medium
    when: np.any((np.abs(x) ** p * np.prod(kernel) > min(finfo.max, 3.4e38)) | (x != 0) & (np.abs(x) ** p < 1e-37))
    satisfies: ~np.isfinite(got) | (abs(got) <= abs(expected))
    example: {x: {dtype: float32, values: [[[1.0e+18]]]}, p: 4, kernel: 1, stride: 1, ceil_mode: false}
    examples:
      lp_pool2d: {x: {dtype: float32, values: [[[[-1.0e+20]]]]}, p: 2, kernel: [1, 1], stride: 1, ceil_mode: false}
    expected: '[[[1e+18]]]'
    observed: '[[[inf]]]'
  - operator: lp_pool1d
    also: [lp_pool2d*]
    target: ms
    versions: ==2.10.*
    reason: The sum passes through sign(s) * relu(abs(s)), so with p = 1 a window that sums to zero gets no gradient.
    severity: high
    check: gradient
    when: (p == 1) & (ref.windows.lp_pool(x, p, kernel, stride, ceil_mode) == 0)
    behaves_as: np.where(reference() == 0, 0, reference())
    example: {x: {dtype: float32, values: [[[0.0]]]}, p: 1, kernel: 1, stride: 1, ceil_mode: false}
    expected: '[[[1.5]]]'
    observed: '[[[0]]]'
    firm: false
  - operator: lp_pool1d
    also: [lp_pool2d*]
    target: ms
    versions: ==2.10.*
    reason: A window that holds NaN gives 0.
    severity: low
    symptoms: [finite, inexact]
    inputs: [nan, inf]
    satisfies: np.isfinite(got)
    example: {x: {dtype: float32, values: [[[nan]]]}, p: 2, kernel: 1, stride: 1, ceil_mode: false}
    examples:
      lp_pool2d: {x: {dtype: float32, values: [[[[nan]]]]}, p: 2, kernel: [1, 1], stride: 1, ceil_mode: false}
    expected: '[[[nan]]]'
    observed: '[[[0]]]'
  - operator: lp_pool1d
    also: [lp_pool2d]
    target: pd
    versions: ==3.3.*
    reason: For a window of zeros the gradient is 0 / 0, although 0 is a subgradient.
    severity: high
    check: gradient
    symptoms: [nan]
    when: np.any(reference() == 0)
    example: {x: {dtype: float32, values: [[[0.0]]]}, p: 2, kernel: 1, stride: 1, ceil_mode: false}
    examples:
      lp_pool2d: {x: {dtype: float32, values: [[[[0.0]]]]}, p: 2, kernel: [1, 1], stride: 1, ceil_mode: false}
    expected: '[[[0]]]'
    observed: '[[[nan]]]'
  - operator: lp_pool1d
    also: [lp_pool2d]
    target: tf
    versions: ==2.21.*
    reason: For a window of zeros the gradient of the root is 0 / 0, although 0 is a subgradient.
    severity: high
    verdict: disagree
    check: gradient
    symptoms: [nan]
    when: np.any(reference() == 0)
    example: {x: {dtype: float32, values: [[[0.0]]]}, p: 2, kernel: 1, stride: 1, ceil_mode: false}
    examples:
      lp_pool2d: {x: {dtype: float32, values: [[[[0.0]]]]}, p: 2, kernel: [1, 1], stride: 1, ceil_mode: false}
    expected: '[[[0]]]'
    observed: '[[[nan]]]'
  - operator: lp_pool1d
    also: [lp_pool2d]
    target: ms
    versions: ==2.10.*
    reason: float64 input is pooled in float32, with its precision and its range.
    severity: high
    dtypes: [float64]
    behaves_as: (ref.windows.avg_pool(x ** p, kernel, stride, 0, ceil_mode, False) * math.prod(np.broadcast_to(kernel, x.ndim - 2))) ** (1 / p)
    computes_in: float32
    example: {x: {dtype: float64, values: [[[0.7]]]}, p: 2, kernel: 1, stride: 1, ceil_mode: false}
    examples:
      lp_pool2d: {x: {dtype: float64, values: [[[[0.6]]]]}, p: 2, kernel: [1, 1], stride: 1, ceil_mode: false}
    expected: '[[[0.7]]]'
    observed: '[[[0.7000000068119594]]]'
  - operator: lp_pool2d
    also: [lp_pool*]
    target: ms
    versions: ==2.10.*
    reason: The powers are formed without scaling, so they overflow, or in float16 vanish, although the norm is in range.
    severity: high
    behaves_as: (ref.windows.avg_pool(x ** p, kernel, stride, 0, ceil_mode, False) * math.prod(np.broadcast_to(kernel, x.ndim - 2))) ** (1 / p)
    computes_in: own
    example: {x: {dtype: float16, values: [[[[40.0]]]]}, p: 4, kernel: [1, 1], stride: 1, ceil_mode: false}
    examples:
      lp_pool1d: {x: {dtype: float16, values: [[[-46.0]]]}, p: 4, kernel: 1, stride: 1, ceil_mode: false}
    expected: '[[[[40]]]]'
    observed: '[[[[inf]]]]'
  - operator: max_pool1d
    also: ['max_pool[23]d', 'max_pool[23]d.layer']
    target: tf
    versions: ==2.21.*
    reason: A kernel that is larger than the input makes oneDNN divide by zero, which kills the process.
    severity: high
    verdict: crash
    symptoms: [SIGFPE]
    inputs: [outside]
    when: any(np.add(x.shape[2:], 2 * padding) < kernel)
    outside: W is below its bound
    example: {x: {dtype: float32, values: [[[0.0]], [[0.0]]]}, kernel: 2, padding: 0, stride: 1, ceil_mode: false}
    expected: an exception
    observed: 'SIGFPE: the process was killed'
  - operator: max_pool2d
    also: ['max_pool[123]d', 'max_pool[123]d.layer', adaptive_max_pool*, fractional_max_pool2d*, max_pool2d_with_indices]
    target: tf
    versions: ==2.21.*
    reason: A NaN in a window is skipped, so the maximum is that of the other elements, or the lowest number if there are none.
    severity: low
    symptoms: [finite, inf]
    inputs: [nan]
    satisfies: np.isin(got, x) | (got <= -finfo.max)
    example: {x: {dtype: float32, values: [[[[nan]]]]}, kernel: [1, 1], padding: 0, stride: 1, ceil_mode: false}
    examples:
      max_pool1d: {x: {dtype: float32, values: [[[nan]]]}, kernel: 1, padding: 0, stride: 1, ceil_mode: false}
      max_pool3d: {x: {dtype: float32, values: [[[[[nan, 0.0, 0.0]]]]]}, kernel: [1, 1, 3], padding: 0, stride: 1, ceil_mode: false}
      max_pool2d_with_indices: {x: {dtype: float32, values: [[[[0.0, 0.0, nan]]]]}, kernel: [1, 3], padding: 0, stride: 1, ceil_mode: false}
      adaptive_max_pool1d: {x: {dtype: float32, values: [[[0.0, nan]]]}, size: 2}
      adaptive_max_pool2d: {x: {dtype: float32, values: [[[[0.0, 0.0], [0.0, nan]]]]}, size: [2, 2]}
      adaptive_max_pool3d: {x: {dtype: float32, values: [[[[[nan, 0.0, 0.0, nan], [0.0, 0.0, 0.0, 0.0]], [[0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0]]]]]}, size: [2, 2, 2]}
    expected: '[[[[nan]]]]'
    observed: '[[[[-3.4028235e+38]]]]'
  - operator: max_pool2d
    also: ['max_pool[123]d', 'max_pool[123]d.layer', adaptive_max_pool*, fractional_max_pool2d*, max_pool2d_with_indices]
    target: tf
    versions: ==2.21.*
    reason: The running maximum starts at the lowest finite number, which a window of -inf then returns.
    severity: low
    symptoms: [finite]
    inputs: [inf]
    when: x == -np.inf
    satisfies: got == -finfo.max
    example: {x: {dtype: float32, values: [[[[-inf]]]]}, kernel: [1, 1], padding: 0, stride: 1, ceil_mode: false}
    examples:
      max_pool1d: {x: {dtype: float32, values: [[[-inf]]]}, kernel: 1, padding: 0, stride: 1, ceil_mode: false}
      adaptive_max_pool1d: {x: {dtype: float32, values: [[[0.0, -inf]]]}, size: 2}
      adaptive_max_pool2d: {x: {dtype: float32, values: [[[[0.0, 0.0], [0.0, -inf]]]]}, size: [2, 2]}
    expected: '[[[[-inf]]]]'
    observed: '[[[[-3.4028235e+38]]]]'
  - operator: max_pool2d
    also: ['max_pool[123]d', 'max_pool[123]d.layer', adaptive_max_pool*, fractional_max_pool2d*]
    target: pd
    versions: ==3.3.*
    reason: A NaN in a window is skipped, so the maximum is that of the other elements, or the lowest number if there are none.
    severity: low
    symptoms: [finite, inf]
    inputs: [nan]
    satisfies: np.isin(got, x) | (got < -3.4e38) | (got == -finfo.max)
    example: {x: {dtype: float32, values: [[[[nan, 0.0], [0.0, 0.0]]]]}, kernel: [4, 4], padding: 1, stride: 1, ceil_mode: false}
    examples:
      max_pool1d: {x: {dtype: float32, values: [[[nan, 0.0]]]}, kernel: 2, padding: 0, stride: 1, ceil_mode: false}
      max_pool3d: {x: {dtype: float32, values: [[[[[nan, 0.0, 0.0]]]]]}, kernel: [1, 1, 3], padding: 0, stride: 1, ceil_mode: false}
      adaptive_max_pool1d: {x: {dtype: float32, values: [[[nan]]]}, size: 1}
      adaptive_max_pool2d: {x: {dtype: float32, values: [[[[nan]]]]}, size: [1, 1]}
      adaptive_max_pool3d: {x: {dtype: float32, values: [[[[[nan]]]]]}, size: [1, 1, 1]}
      fractional_max_pool2d: {x: {dtype: float32, values: [[[[nan, 0.0], [0.0, 0.0]]]]}, kernel: 1, size: [2, 2], u: 0.45}
    expected: '[[[[nan]]]]'
    observed: '[[[[0]]]]'
  - operator: max_pool2d
    also: ['max_pool[123]d', 'max_pool[123]d.layer', adaptive_max_pool*, fractional_max_pool2d*]
    target: pd
    versions: ==3.3.*
    reason: The running maximum starts at float32's lowest number, even in float64, and a window of -inf or lower values returns that.
    severity: low
    when: x < -3.4e38
    behaves_as: reference(x=np.maximum(x, max(-3.4028234663852886e38, -finfo.max)))
    example: {x: {dtype: float32, values: [[[[-inf]]]]}, kernel: [1, 1], padding: 0, stride: 1, ceil_mode: false}
    examples:
      max_pool1d: {x: {dtype: float32, values: [[[-inf]]]}, kernel: 1, padding: 0, stride: 1, ceil_mode: false}
      max_pool3d: {x: {dtype: float32, values: [[[[[-inf]]]]]}, kernel: [1, 1, 1], padding: 0, stride: 1, ceil_mode: false}
      adaptive_max_pool1d: {x: {dtype: float32, values: [[[-inf]]]}, size: 1}
      adaptive_max_pool2d: {x: {dtype: float64, values: [[[[-1.0e+93]]]]}, size: [1, 1]}
      adaptive_max_pool3d: {x: {dtype: float64, values: [[[[[-1.0e+154]]]]]}, size: [1, 1, 1]}
      fractional_max_pool2d: {x: {dtype: float64, values: [[[[0.0, 0.0], [-1.0e+155, 0.0]]]]}, kernel: 1, size: [2, 2], u: 0.45}
    expected: '[[[[-inf]]]]'
    observed: '[[[[-3.4028235e+38]]]]'
  - operator: max_pool2d
    also: ['max_pool[123]d', 'max_pool[123]d.layer', adaptive_max_pool*, fractional_max_pool2d*]
    target: ms
    versions: ==2.10.*
    reason: A NaN in a window is skipped, so the maximum is that of the other elements, or the lowest number if there are none.
    severity: low
    symptoms: [finite, inf]
    inputs: [nan]
    satisfies: np.isin(got, x) | (got <= -finfo.max)
    example: {x: {dtype: float32, values: [[[[nan]]]]}, kernel: [1, 1], padding: 0, stride: 1, ceil_mode: false}
    examples:
      adaptive_max_pool1d: {x: {dtype: float32, values: [[[nan, 0.0]]]}, size: 1}
      adaptive_max_pool2d: {x: {dtype: float32, values: [[[[0.0], [nan]]]]}, size: [1, 1]}
      adaptive_max_pool3d: {x: {dtype: float32, values: [[[[[0.0, nan]]]]]}, size: [1, 1, 1]}
      fractional_max_pool2d: {x: {dtype: float32, values: [[[[nan, 0.0], [0.0, 0.0]]]]}, kernel: 1, size: [2, 2], u: 0.45}
    expected: '[[[[nan]]]]'
    observed: '[[[[-3.4028235e+38]]]]'
  - operator: max_pool2d
    also: ['max_pool[123]d', 'max_pool[123]d.layer', adaptive_max_pool*, fractional_max_pool2d*]
    target: ms
    versions: ==2.10.*
    reason: The running maximum starts at the lowest finite number, which a window of -inf then returns.
    severity: low
    symptoms: [finite]
    inputs: [inf]
    when: x == -np.inf
    satisfies: got == -finfo.max
    example: {x: {dtype: float32, values: [[[[-inf]]]]}, kernel: [1, 1], padding: 0, stride: 1, ceil_mode: false}
    examples:
      adaptive_max_pool1d: {x: {dtype: float32, values: [[[-inf]]]}, size: 1}
    expected: '[[[[-inf]]]]'
    observed: '[[[[-3.4028235e+38]]]]'
  - operator: max_pool2d
    also: [max_pool*, avg_pool*]
    target: pd
    versions: ==3.3.*
    reason: A kernel that is larger than the padded input gives a result instead of an error.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    when: any(np.add(x.shape[2:], 2 * padding) < kernel)
    outside: H is below its bound
    example: {x: {dtype: float32, shape: [2, 1, 1, 3], values: 0.0}, kernel: [2, 1], padding: 0, stride: 3, ceil_mode: false}
    expected: an exception
    observed: H is below its bound, and the call returns a result instead of raising
  - operator: max_pool2d_with_indices
    also: ['*max_pool[123]d.indices']
    target: pd
    versions: ==3.3.*
    reason: NaN, -inf and the lowest numbers never replace the starting maximum, so the value and its index can lie outside the window.
    severity: low
    symptoms: [finite, inf, wrong, property]
    when: np.any(~(x > -3.4e38))
    example: {x: {dtype: float32, values: [[[[nan]]]]}, kernel: [1, 1], padding: 0, stride: 1, ceil_mode: false}
    expected: '[[[[nan]]]]'
    observed: '[[[[-3.4028235e+38]]]]'
  - operator: max_pool2d_with_indices
    target: ms
    versions: ==2.10.*
    reason: NaN, -inf and the lowest numbers never replace the starting maximum, so the value and its index can lie outside the window.
    severity: low
    symptoms: [finite, inf, wrong, property]
    when: np.any(~(x > -finfo.max))
    example: {x: {dtype: float32, values: [[[[nan]]]]}, kernel: [1, 1], padding: 0, stride: 1, ceil_mode: false}
    expected: '[[[[nan]]]]'
    observed: '[[[[-3.4028235e+38]]]]'
  - operator: max_pool2d_with_indices
    also: ['max_pool[13]d.indices']
    target: pd
    versions: ==3.3.*
    reason: The empty last window that ceil_mode keeps has no index, and the backward pass writes outside its buffer.
    severity: high
    verdict: crash
    check: gradient
    symptoms: [SIGABRT, SIGSEGV]
    when: ceil_mode and ref.windows.has_empty_window(x, kernel, stride, padding)
    unstable: true
    example: {x: {dtype: float32, values: [[[[1.0, 0.0]]]]}, kernel: [1, 1], padding: 0, stride: 2, ceil_mode: true}
    expected: a result
    observed: 'SIGABRT: the process was killed (malloc(): invalid next size (unsorted))'
  - operator: max_pool2d_with_indices
    also: ['max_pool[13]d.indices', adaptive_max_pool*, fractional_max_pool2d*]
    target: pd
    versions: ==3.3.*
    reason: A window of only NaN, -inf and the lowest numbers has no index, and the backward pass writes before its buffer.
    severity: high
    verdict: crash
    check: gradient
    symptoms: [SIGABRT, SIGSEGV]
    when: np.any(np.isneginf(reference(x=np.where(x > -3.4e38, x, -np.inf))))
    unstable: true
    example: {x: {dtype: float32, values: [[[[nan]]]]}, kernel: [1, 1], padding: 0, stride: 1, ceil_mode: false}
    expected: a result
    observed: 'SIGABRT: the process was killed (malloc(): invalid next size (unsorted))'
  - operator: avg_pool2d
    also: [avg_pool3d*]
    target: pd
    versions: ==3.3.*
    reason: divisor_override multiplies the average by the full size of the kernel, although a window at the border was divided by less.
    severity: high
    when: divisor is not None
    behaves_as: reference(divisor=None) * math.prod(kernel) / divisor
    example: {x: {dtype: float32, values: [[[[1.0]]]]}, kernel: [2, 2], padding: 1, stride: 1, ceil_mode: false, count_include_pad: false, divisor: 1}
    examples:
      avg_pool3d: {x: {dtype: float32, shape: [1, 1, 2, 2, 2], values: 1.0}, kernel: [2, 2, 2], padding: 1, stride: 2, ceil_mode: false, count_include_pad: false, divisor: 1}
    expected: '[[[[1, 1], [1, 1]]]]'
    observed: '[[[[4, 4], [4, 4]]]]'
  - operator: max_pool2d_with_indices
    also: [max_pool1d.indices]
    target: pt
    versions: ==2.13.*
    reason: A dilated window that steps over the whole input gets an index past its end.
    severity: medium
    symptoms: [property]
    when: ref.windows.skips_the_input(x, kernel, stride, padding, ceil_mode, dilation)
    example: {x: {dtype: float32, shape: [1, 1, 1, 5], values: 0.0}, kernel: [2, 4], padding: 1, stride: 1, ceil_mode: false, dilation: 2, as_layer: false}
    expected: a result
    observed: '`(out[0], np.take_along_axis(x.reshape(*x.shape[:2], -1), out[1].reshape(*x.shape[:2], -1), -1), out[1] >= 0)` raised In'
  - operator: max_pool2d_with_indices
    also: ['max_pool[12]d*']
    target: pt
    versions: ==2.13.*
    reason: A dilated window that steps over the whole input gets an index past its end, and the backward pass writes outside its buffer.
    severity: high
    verdict: crash
    check: gradient
    symptoms: [SIGABRT, SIGSEGV]
    when: ref.windows.skips_the_input(x, kernel, stride, padding, ceil_mode, dilation)
    unstable: true
    example: {x: {dtype: bfloat16, shape: [2, 1, 1, 6], values: 0.0}, kernel: [2, 3], padding: 1, stride: 1, ceil_mode: false, dilation: 2, as_layer: false}
    expected: a result
    observed: 'SIGABRT: the process was killed (free(): invalid next size (fast))'
  - operator: max_pool2d_with_indices
    also: [max_pool1d.indices]
    target: ms
    versions: ==2.10.*
    reason: A dilated window that steps over the whole input gets an index past its end.
    severity: medium
    symptoms: [property]
    when: ref.windows.skips_the_input(x, kernel, stride, padding, ceil_mode, dilation)
    example: {x: {dtype: float32, shape: [1, 1, 1, 5], values: 0.0}, kernel: [2, 4], padding: 1, stride: 1, ceil_mode: false, dilation: 2, as_layer: false}
    expected: a result
    observed: '`(out[0], np.take_along_axis(x.reshape(*x.shape[:2], -1), out[1].reshape(*x.shape[:2], -1), -1), out[1] >= 0)` raised In'
  - operator: avg_pool3d
    target: pd
    versions: ==3.3.*
    reason: The sum of a window overflows float16 before it is divided.
    severity: medium
    symptoms: [inf]
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, shape: [1, 1, 3, 3, 3], values: 40000.0}, kernel: [3, 2, 3], padding: 1, stride: 3, ceil_mode: true, count_include_pad: true, divisor: 2, other_format: false}
    expected: '[[[[[80000, 40000], [80000, 40000]], [[40000, 20000], [40000, 20000]]]]]'
    observed: '[[[[[inf, inf], [inf, inf]], [[inf, inf], [inf, inf]]]]]'
  - operator: avg_pool3d
    target: ms
    versions: ==2.10.*
    reason: 'With a divisor, the backward pass still scales a window that the border cuts short up to the size of the kernel.'
    severity: high
    check: gradient
    symptoms: [wrong]
    when: divisor is not None and not count_include_pad
    within: math.prod(kernel) * abs(expected).max()
    example: {x: {dtype: float32, values: [[[[[0.0, 0.0, 0.0]]]]]}, kernel: [1, 1, 2], padding: 0, stride: 2, ceil_mode: true, count_include_pad: false, divisor: 1, other_format: false}
    expected: '[[[[[1.5, 1.5, -0.5]]]]]'
    observed: '[[[[[1.5, 1.5, -1]]]]]'
  - operator: max_pool3d
    target: tf
    versions: ==2.21.*
    reason: Every element within 1e-5 of its window's maximum gets the whole gradient.
    severity: high
    check: gradient
    behaves_as: ref.windows.sum_near_maximum(x, kernel, stride, 1e-5)
    example: {x: {dtype: float32, values: [[[[[1.0, 1.000005]]]]]}, kernel: [1, 1, 2], padding: 0, stride: 1, ceil_mode: false}
    expected: '[[[[[0, 1.5]]]]]'
    observed: '[[[[[1.5, 1.5]]]]]'
  - operator: lp_pool1d
    also: [lp_pool2d]
    target: ms
    versions: ==2.10.*
    reason: 'An element outside every window gets 0 times its power, which is NaN where that overflows.'
    severity: medium
    check: gradient
    symptoms: [nan]
    when: np.abs(x) ** (p - 1) * p > finfo.max
    example: {x: {dtype: float32, values: [[[-0.017782794, 5.421011e-20], [-0.5, 3.1622776e-06]], [[-0.25, -3.144559e-36], [-7.25, 7.9254145e+17]]]}, p: 4, kernel: 1, padding: 0, stride: 2, ceil_mode: false, other_format: false}
    expected: '[[[-1.5, 0], [0.5, 0]], [[-2, 0], [-0.75, 0]]]'
    observed: '[[[-1.4999999, 0], [0.5, 0]], [[-2, -0.0], [-0.75, nan]]]'
