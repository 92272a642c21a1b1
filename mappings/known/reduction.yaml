format: 1
findings:
  - operator: amax
    also: [amin, aminmax, max, min, ptp]
    target: ms
    versions: ==2.10.*
    reason: NaN is passed over unless it comes first.
    severity: low
    symptoms: [finite, inf]
    inputs: [nan]
    example: {x: {dtype: float32, values: [0.0, nan]}, axes: null, keepdims: false}
    expected: nan
    observed: '0'
  - operator: average
    target: ms
    versions: ==2.10.*
    reason: The weighted sum overflows float16 before it is divided.
    severity: medium
    symptoms: [inf, nan]
    dtypes: [float16]
    when: np.abs(x * weights).sum(axis) > finfo.max
    example: {x: {dtype: float16, values: [40000.0]}, weights: {dtype: float16, values: [2.0]}, axis: null}
    expected: '40000'
    observed: inf
  - operator: average
    target: tf
    versions: ==2.21.*
    reason: The weighted sum overflows float16 before it is divided.
    severity: medium
    symptoms: [inf, nan]
    dtypes: [float16]
    when: np.abs(x * weights).sum(axis) > finfo.max
    example: {x: {dtype: float16, values: [40000.0]}, weights: {dtype: float16, values: [2.0]}, axis: null}
    expected: '40000'
    observed: inf
  - operator: corrcoef
    target: ms
    versions: ==2.10.*
    reason: 'float64 is computed in float32, whatever dtype is asked for.'
    severity: high
    dtypes: [float64]
    when: x.astype("float32") != x
    example: {x: {dtype: float64, values: [[0.0, 96.95, 99.347], [101.85, 99.218, 100.42]]}}
    expected: '[[1, -0.8800761104255679], [-0.8800761104255679, 1]]'
    observed: '[[1, -0.8800766468048096], [-0.8800766468048096, 1]]'
  - operator: corrcoef
    target: ms
    versions: ==2.10.*
    reason: A row whose variance is not finite makes every coefficient NaN.
    severity: low
    symptoms: [nan]
    inputs: [nan, inf, huge]
    example: {x: {dtype: float32, values: [[nan, 0.0], [0.0, 1.0]]}}
    expected: '[[nan, nan], [nan, 1]]'
    observed: '[[nan, nan], [nan, nan]]'
  - operator: corrcoef
    target: pd
    versions: ==3.3.*
    reason: 'Only one factor of the product is centred, so a mean that is large beside the deviation cancels the digits.'
    severity: high
    when: np.abs(x.mean(1)) > 16 * x.std(1)
    example: {x: {dtype: float32, values: [[0.0, 1.0], [100.0, 99.9]]}}
    expected: '[[1, -1], [-1, 1]]'
    observed: '[[1, -0.9314724], [-0.9314014, 1]]'
  - operator: corrcoef
    target: pd
    versions: ==3.3.*
    reason: 'Only one factor of the product is centred, so it overflows early.'
    severity: medium
    unstable: true
    symptoms: [nan, inf]
    inputs: [huge]
    example: {x: {dtype: float32, values: [[-4.0e+18, -3.0e+19], [0.0, 0.0]]}}
    expected: '[[1, nan], [nan, nan]]'
    observed: '[[nan, nan], [nan, nan]]'
  - operator: corrcoef
    target: tf
    versions: ==2.21.*
    reason: 'A subnormal variance is flushed to zero, which gives NaN.'
    severity: medium
    symptoms: [nan]
    inputs: [tiny, subnormal]
    example: {x: {dtype: float32, values: [[0.0, 0.0], [0.0, -1.0e-20]]}}
    expected: '[[nan, nan], [nan, 1]]'
    observed: '[[nan, nan], [nan, nan]]'
  - operator: cov
    target: ms
    versions: ==2.10.*
    reason: float16 comes back as float32.
    severity: high
    check: dtype
    symptoms: [dtype]
    dtypes: [float16]
    example: {x: {dtype: float16, values: [[0.0, 0.0]]}, correction: 1}
    expected: dtype float16
    observed: dtype float32
  - operator: cov
    target: pd
    versions: ==3.3.*
    reason: 'Only one factor of the product is centred, so a mean that is large beside the deviation cancels the digits.'
    severity: high
    when: np.abs(x.mean(1)) > 16 * x.std(1)
    example: {x: {dtype: float32, values: [[84000.0, 83885.586]]}, correction: 1}
    expected: '6545.289'
    observed: '5889.5'
  - operator: cov
    target: pd
    versions: ==3.3.*
    reason: 'Only one factor of the product is centred, so it overflows early.'
    severity: medium
    unstable: true
    symptoms: [nan, inf]
    inputs: [huge]
    example: {x: {dtype: float32, values: [[2.0e+19, -2.0e+19], [1.0e+19, 2.0e+19]]}, correction: 1}
    expected: '[[inf, -2e+38], [-2e+38, 5e+37]]'
    observed: '[[inf, -inf], [-2e+38, 5.0000014e+37]]'
  - operator: cov
    target: pt
    versions: ==2.13.*
    reason: The sums overflow float16 before they are divided.
    severity: high
    symptoms: [inf, nan]
    dtypes: [float16]
    when: (x * x).sum(1) > finfo.max
    example: {x: {dtype: float16, values: [[-100.0, 0.0, -100.0, 100.0, -100.0, 100.0, 100.0, -100.0, 0.0, 0.0]]}, correction: 1}
    expected: '7666.6665'
    observed: inf
  - operator: cov
    target: tf
    versions: ==2.21.*
    reason: The sums overflow float16 before they are divided.
    severity: medium
    symptoms: [inf, nan]
    dtypes: [float16]
    when: (x * x).sum(1) > finfo.max
    example: {x: {dtype: float16, values: [[40000.0, 40000.0]]}, correction: 1}
    expected: '0'
    observed: inf
  - operator: dist
    target: pd
    versions: ==3.3.*
    reason: The exponent 1 / p is rounded to float32.
    severity: high
    symptoms: [inexact]
    dtypes: [float64]
    when: p == 3
    example: {x: {dtype: float64, values: [34.0]}, y: {dtype: float64, values: [0.0]}, p: 3}
    expected: '34'
    observed: '34.000003573187115'
  - operator: dist
    target: pd
    versions: ==3.3.*
    reason: The power of a single difference overflows.
    severity: medium
    symptoms: [inf]
    inputs: [huge]
    example: {x: {dtype: float32, values: 1.0e+38}, y: {dtype: float32, values: 0.0}, p: 2}
    expected: 1e+38
    observed: inf
  - operator: dist
    target: pd
    versions: ==3.3.*
    reason: The infinity norm passes over NaN.
    severity: low
    symptoms: [finite, inf]
    inputs: [nan, inf]
    when: p == np.inf
    example: {x: {dtype: float32, values: [nan, 0.0]}, y: {dtype: float32, values: [0.0]}, p: {float: inf}}
    expected: nan
    observed: '0'
  - operator: dist
    target: pt
    versions: ==2.13.*
    reason: 'For p = 0 the backward pass hands on an undefined gradient, and raises.'
    severity: high
    verdict: error
    check: gradient
    symptoms: [RuntimeError]
    message: Expected a proper Tensor but got None
    when: p == 0
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [0.0]}, p: 0}
    expected: a result
    observed: 'RuntimeError: Expected a proper Tensor but got None (or an undefined Tensor in C++) for argument #0 ''self'''
  - operator: histc
    target: ms
    versions: ==2.10.*
    reason: NaN is counted in the first bin.
    severity: low
    inputs: [nan]
    example: {x: {dtype: float32, values: [nan]}, bins: 4, low: -2.0, width: 4.0}
    expected: '[0, 0, 0, 0]'
    observed: '[1, 0, 0, 0]'
  - operator: histc
    target: pd
    versions: ==3.3.*
    reason: 'The counts of an empty tensor have its dtype, not int64.'
    severity: medium
    check: dtype
    symptoms: [dtype]
    inputs: [empty]
    example: {x: {dtype: float32, shape: [0], values: []}, bins: 4, low: -2.0, width: 4.0}
    expected: dtype int64 or int32
    observed: dtype float32
  - operator: is_nonzero
    target: pd
    versions: ==3.3.*
    reason: 'Tensor.__bool__ tests x > 0, so a negative number or NaN is false.'
    severity: high
    when: ~(x >= 0)
    example: {x: {dtype: float32, values: [-1.0]}}
    expected: 'True'
    observed: 'False'
  - operator: logsumexp
    target: ms
    versions: ==2.10.*
    reason: 'An infinite maximum is subtracted from itself, which gives NaN.'
    severity: low
    symptoms: [nan]
    inputs: [inf]
    when: np.isinf(x.max(tuple(axes)))
    example: {x: {dtype: float32, values: [inf]}, axes: [-1], keepdims: false}
    expected: inf
    observed: nan
  - operator: logsumexp
    target: pd
    versions: ==3.3.*
    reason: 'An infinite maximum is subtracted from itself, which gives NaN.'
    severity: low
    symptoms: [nan]
    inputs: [inf]
    when: np.isinf(x.max(tuple(axes)))
    example: {x: {dtype: float32, values: [inf]}, axes: [-1], keepdims: false}
    expected: inf
    observed: nan
  - operator: max
    also: [min]
    target: pd
    versions: ==3.3.*
    reason: 'The value is taken at argmax or argmin, which can pass over NaN.'
    severity: low
    symptoms: [finite, inf]
    inputs: [nan]
    example: {x: {dtype: float32, values: [nan, 0.0]}, axis: 0, keepdims: false}
    expected: nan
    observed: '0'
  - operator: mean
    target: tf
    versions: ==2.21.*
    reason: The sum overflows float16 before it is divided.
    severity: medium
    symptoms: [inf, nan]
    dtypes: [float16]
    when: 'np.nansum(np.abs(x), axes and tuple(axes)) > finfo.max'
    example: {x: {dtype: float16, values: [40000.0, 40000.0]}, axes: null, keepdims: false}
    expected: '40000'
    observed: inf
  - operator: median
    target: ms
    versions: ==2.10.*
    reason: 'Values less than epsilon apart count as equal, so the index can be a neighbour''s.'
    severity: medium
    dtypes: [float]
    when: '(np.diff(np.sort(x, axis), axis=axis) > 0) & (np.diff(np.sort(x, axis), axis=axis) <= finfo.eps)'
    example: {x: {dtype: float32, values: [0.0, 0.0, 1.0, -1.0e-20]}, axis: 0, keepdims: false}
    expected: '[0]'
    observed: '[-1e-20]'
  - operator: median
    target: ms
    versions: ==2.10.*
    reason: 'Values less than epsilon apart count as equal, which makes the selection run out of bounds.'
    severity: high
    verdict: crash
    when: '(np.diff(np.sort(x, axis), axis=axis) > 0) & (np.diff(np.sort(x, axis), axis=axis) <= finfo.eps)'
    unstable: true
    example: {x: {dtype: float32, values: [[[4.2085544e-20, -2.7621968e-20, 5.710691e-22, -8.244938e-21]]]}, axis: 2, keepdims: false}
    expected: a result
    observed: 'SIGSEGV: the process was killed'
  - operator: nanmax
    target: ms
    versions: ==2.10.*
    reason: 'NaN is replaced by -2**63, which is returned if nothing is larger.'
    severity: low
    inputs: [nan]
    when: '~(np.fmax.reduce(x, axis) > -2.0 ** 63)'
    example: {x: {dtype: float32, values: [nan]}, axis: 0, keepdims: false}
    expected: nan
    observed: '-9.223372e+18'
  - operator: nanmean
    target: ms
    versions: ==2.10.*
    reason: The sum overflows float16 before it is divided.
    severity: medium
    symptoms: [inf, nan]
    dtypes: [float16]
    when: 'np.nansum(np.abs(x), axes and tuple(axes)) > finfo.max'
    example: {x: {dtype: float16, values: [40000.0, 40000.0]}, axes: null, keepdims: false}
    expected: '40000'
    observed: inf
  - operator: nanmean
    target: ms
    versions: ==2.10.*
    reason: The backward pass puts several axes back in the wrong order if one is negative.
    severity: high
    verdict: error
    check: gradient
    when: not keepdims and len(axes) > 1 and min(axes) < 0
    example: {x: {dtype: float64, values: [[[0.0]]]}, axes: [-3, 1], keepdims: false}
    expected: a result
    observed: 'ValueError: Dimension out of range (expected to be in range of [-2, 2), but got -3) ------------------------------------'
  - operator: nanmean
    target: pt
    versions: ==2.13.*
    reason: The sum overflows float16 before it is divided.
    severity: medium
    symptoms: [inf, nan]
    dtypes: [float16]
    when: 'np.nansum(np.abs(x), axes and tuple(axes)) > finfo.max'
    example: {x: {dtype: float16, values: [40000.0, 40000.0]}, axes: null, keepdims: false}
    expected: '40000'
    observed: inf
  - operator: nanmean
    target: tf
    versions: ==2.21.*
    reason: The sum overflows float16 before it is divided.
    severity: medium
    symptoms: [inf, nan]
    dtypes: [float16]
    when: 'np.nansum(np.abs(x), axes and tuple(axes)) > finfo.max'
    example: {x: {dtype: float16, values: [40000.0, 40000.0]}, axes: null, keepdims: false}
    expected: '40000'
    observed: inf
  - operator: nanmedian
    target: ms
    versions: ==2.10.*
    reason: 'Values less than epsilon apart count as equal, so the wrong one is selected.'
    severity: medium
    when: '(np.diff(np.sort(x, axis), axis=axis) > 0) & (np.diff(np.sort(x, axis), axis=axis) <= finfo.eps)'
    example: {x: {dtype: float32, values: [0.0, 1.0e-17, 0.0, 0.0]}, axis: 0, keepdims: false}
    expected: '0'
    observed: 1e-17
  - operator: nanmedian
    target: ms
    versions: ==2.10.*
    reason: 'Values less than epsilon apart count as equal, which makes the selection run out of bounds.'
    severity: high
    verdict: crash
    when: '(np.diff(np.sort(x, axis), axis=axis) > 0) & (np.diff(np.sort(x, axis), axis=axis) <= finfo.eps)'
    unstable: true
    example: {x: {dtype: float32, values: [0.0, 1.0e-19, 1.0e-20, -1.0e-20]}, axis: 0, keepdims: false}
    expected: a result
    observed: 'SIGSEGV: the process was killed'
  - operator: nanmin
    target: ms
    versions: ==2.10.*
    reason: 'NaN is replaced by 2**63, which is returned if nothing is smaller.'
    severity: low
    inputs: [nan]
    when: '~(np.fmin.reduce(x, axis) < 2.0 ** 63)'
    example: {x: {dtype: float32, values: [nan]}, axis: 0, keepdims: false}
    expected: nan
    observed: '9.223372e+18'
  - operator: nanvar
    target: ms
    versions: ==2.10.*
    reason: The mean of float64 is taken in float32.
    severity: medium
    dtypes: [float64]
    when: x.astype("float32") != x
    example: {x: {dtype: float64, values: [100000000000000.0]}, axis: 0, keepdims: false}
    expected: '0'
    observed: '142002356224'
  - operator: nanvar
    target: ms
    versions: ==2.10.*
    reason: The NaN from inf - inf is skipped like a missing value.
    severity: low
    symptoms: [finite, inf]
    inputs: [inf]
    example: {x: {dtype: float32, values: [inf]}, axis: 0, keepdims: false}
    expected: nan
    observed: '0'
  - operator: prod
    target: pd
    versions: ==3.3.*
    reason: 'The gradient divides the product by the input, and so is NaN where that is 0.'
    severity: high
    check: gradient
    symptoms: [nan]
    when: x == 0
    example: {x: {dtype: float32, values: [0.0]}, axis: null, keepdims: false}
    expected: '[1]'
    observed: '[nan]'
  - operator: quantile
    also: [nanquantile]
    target: pd
    versions: ==3.3.*
    reason: 'The midpoint adds the neighbours before halving, and overflows.'
    severity: medium
    symptoms: [inf]
    inputs: [huge]
    when: method == "midpoint"
    example: {x: {dtype: float32, values: [2.0e+38]}, q: 0.5, axis: null, keepdims: false, method: midpoint}
    expected: 2e+38
    observed: inf
  - operator: quantile
    also: [nanquantile]
    target: tf
    versions: ==2.21.*
    reason: 'The midpoint adds the neighbours before halving, and overflows.'
    severity: medium
    symptoms: [inf]
    inputs: [huge]
    when: method == "midpoint"
    example: {x: {dtype: float32, values: [2.0e+38]}, q: 0.5, axis: null, keepdims: false, method: midpoint}
    expected: 2e+38
    observed: inf
  - operator: segment_max
    also: [segment_min]
    target: ms
    versions: ==2.10.*
    reason: 'The search starts from the largest finite magnitude, which an infinity of that sign does not replace.'
    severity: low
    symptoms: [finite]
    inputs: [inf]
    example: {x: {dtype: float32, values: [[-inf]]}, ids: {dtype: int64, values: [0]}}
    expected: '[[-inf]]'
    observed: '[[-3.4028235e+38]]'
  - operator: segment_max
    also: [segment_min]
    target: ms
    versions: ==2.10.*
    reason: NaN can be passed over.
    severity: low
    symptoms: [finite, inf]
    inputs: [nan]
    example: {x: {dtype: float32, values: [[nan]]}, ids: {dtype: int64, values: [0]}}
    expected: '[[nan]]'
    observed: '[[-3.4028235e+38]]'
  - operator: segment_max
    also: [segment_min]
    target: pd
    versions: ==3.3.*
    reason: NaN can be passed over.
    severity: low
    symptoms: [finite, inf]
    inputs: [nan]
    example: {x: {dtype: float32, values: [[nan], [0.0]]}, ids: {dtype: int32, values: [0, 0]}}
    expected: '[[nan]]'
    observed: '[[0]]'
  - operator: segment_max
    also: [segment_min]
    target: tf
    versions: ==2.21.*
    reason: NaN can be passed over.
    severity: low
    symptoms: [finite, inf]
    inputs: [nan]
    example: {x: {dtype: float32, values: [[nan], [0.0]]}, ids: {dtype: int32, values: [0, 0]}}
    expected: '[[nan]]'
    observed: '[[0]]'
  - operator: segment_sum
    target: ms
    versions: ==2.10.*
    reason: 'The total is kept in the half dtype, and stalls once a term is below half of its spacing.'
    severity: high
    symptoms: [wrong, inexact]
    dtypes: [float16, bfloat16]
    when: np.bincount(ids) > 32
    example: {x: {dtype: float16, shape: [2082, 1], values: 1.0}, ids: {dtype: int64, shape: [2082], values: 0}}
    expected: '[[2082]]'
    observed: '[[2048]]'
  - operator: segment_sum
    also: [segment_mean]
    target: pd
    versions: ==3.3.*
    reason: 'The total is kept in the half dtype, and stalls once a term is below half of its spacing.'
    severity: high
    symptoms: [wrong, inexact]
    dtypes: [float16, bfloat16]
    when: np.bincount(ids) > 32
    example: {x: {dtype: float16, shape: [2082, 1], values: 1.0}, ids: {dtype: int64, shape: [2082], values: 0}}
    expected: '[[2082]]'
    observed: '[[2048]]'
  - operator: segment_sum
    also: [segment_mean]
    target: pt
    versions: ==2.13.*
    reason: 'The total is kept in the half dtype, and stalls once a term is below half of its spacing.'
    severity: high
    symptoms: [wrong, inexact]
    dtypes: [float16, bfloat16]
    when: np.bincount(ids) > 32
    example: {x: {dtype: float16, shape: [2082, 1], values: 1.0}, ids: {dtype: int64, shape: [2082], values: 0}}
    expected: '[[2082]]'
    observed: '[[2048]]'
  - operator: segment_sum
    also: [segment_mean]
    target: tf
    versions: ==2.21.*
    reason: 'The total is kept in the half dtype, and stalls once a term is below half of its spacing.'
    severity: high
    symptoms: [wrong, inexact]
    dtypes: [float16, bfloat16]
    when: np.bincount(ids) > 32
    example: {x: {dtype: float16, shape: [2082, 1], values: 1.0}, ids: {dtype: int64, shape: [2082], values: 0}}
    expected: '[[2082]]'
    observed: '[[2048]]'
  - operator: std
    also: [std_mean, var, var_mean]
    target: ms
    versions: ==2.10.*
    reason: 'With a correction of 0 or 1, float64 is computed in float32.'
    severity: high
    dtypes: [float64]
    when: correction < 2
    symptoms: [inexact, wrong, inf, nan, flush]
    example: {x: {dtype: float64, values: [99.7, 99.0]}, correction: 0, axes: null, keepdims: false}
    expected: '0.3500000000000014'
    observed: '0.34999847412109375'
  - operator: std
    also: [var]
    target: tf
    versions: ==2.21.*
    reason: The mean and the squared deviations overflow float16 on the way.
    severity: high
    symptoms: [inf, nan]
    dtypes: [float16]
    when: (x * x).sum(axes and tuple(axes)) > finfo.max
    example: {x: {dtype: float16, values: [0.0, 1000.0]}, correction: 0, axes: null, keepdims: false}
    expected: '500'
    observed: inf
  - operator: sum
    also: [all, any, count_nonzero, histc, logsumexp, mean, nanmean, nansum, prod, vector_norm*]
    target: ms
    versions: ==2.10.*
    reason: Reducing an empty axis leaves the result uninitialised.
    severity: medium
    inputs: [empty]
    unstable: true
    example: {x: {dtype: float32, shape: [0], values: []}, axes: null, keepdims: false}
    expected: '0'
    observed: whatever memory held
  - operator: sum
    target: ms
    versions: ==2.10.*
    reason: 'int64 is added up in float64, which loses the low bits.'
    severity: medium
    dtypes: [int64]
    inputs: [huge]
    when: np.abs(x.astype(float)).sum(axes and tuple(axes)) >= 2 ** 53
    example: {x: {dtype: int64, values: [9007199254740993]}, axes: null, keepdims: false}
    expected: '9007199254740993'
    observed: '9007199254740992'
  - operator: sum
    also: [logsumexp, mean, nanmean, nansum, std, var]
    target: tf
    versions: ==2.21.*
    reason: 'float16 is added up in float16 along an outer axis, and stalls at 2,048 times a term.'
    severity: high
    symptoms: [wrong, inexact]
    dtypes: [float16]
    when: 'ref.reduction.count(x, axes, False) > 32'
    example: {x: {dtype: float16, shape: [3143, 2], values: 1.0}, axes: [0], keepdims: false}
    expected: '[3143, 3143]'
    observed: '[2048, 2048]'
  - operator: trapezoid
    target: ms
    versions: ==2.10.*
    reason: Other float dtypes come back as float32.
    severity: high
    check: dtype
    symptoms: [dtype]
    dtypes: [float64, float16, bfloat16]
    example: {y: {dtype: float64, values: [0.0]}, x: null, dx: 1.0, axis: 0}
    expected: dtype float64
    observed: dtype float32
  - operator: trapezoid
    target: ms
    versions: ==2.10.*
    reason: 'With points and a single sample, the result is not 0.'
    severity: high
    when: 'x is not None and y.shape[axis] == 1'
    unstable: true
    after: {y: {dtype: float32, values: [[[[-1.0, 1.0], [-1.0, 0.0]]], [[[1.0, 1.0], [-1.0, 2.0]]], [[[-1.0, 1.0], [0.0, 1.0]]]]}, x: null, dx: 1.0, axis: 0}
    example: {y: {dtype: float32, values: [-0.92493194]}, x: {dtype: float32, values: [1.5267762]}, dx: 3.0, axis: 0}
    expected: '0'
    observed: '-0.5'
  - operator: trapezoid
    target: ms
    versions: ==2.10.*
    reason: Sums overflow float16 before they are halved.
    severity: medium
    symptoms: [inf, nan]
    dtypes: [float16]
    inputs: [huge]
    example: {y: {dtype: float16, values: [40000.0, 40000.0]}, x: {dtype: float16, values: [0.0, 1.0]}, dx: 1.0, axis: 0}
    expected: '40000'
    observed: inf
  - operator: trapezoid
    target: ms
    versions: ==2.10.*
    reason: 'Half of each end is subtracted from the sum, so an end that is not finite gives NaN.'
    severity: low
    symptoms: [nan]
    inputs: [inf, nan]
    when: 'x is None and ~np.isfinite(y.take([0, -1], axis))'
    example: {y: {dtype: float32, values: [inf]}, x: null, dx: 1.0, axis: 0}
    expected: '0'
    observed: nan
  - operator: trapezoid
    target: pt
    versions: ==2.13.*
    reason: Sums overflow float16 before they are halved.
    severity: medium
    symptoms: [inf, nan]
    dtypes: [float16]
    inputs: [huge]
    example: {y: {dtype: float16, values: [0.0, 40000.0]}, x: {dtype: float16, values: [1.0, -1.0]}, dx: 1.0, axis: 0}
    expected: '-40000'
    observed: -inf
  - operator: trapezoid
    target: pt
    versions: ==2.13.*
    reason: 'Half of each end is subtracted from the sum, so an end that is not finite gives NaN.'
    severity: low
    symptoms: [nan]
    inputs: [inf, nan]
    when: 'x is None and ~np.isfinite(y.take([0, -1], axis))'
    example: {y: {dtype: float32, values: [inf]}, x: null, dx: 1.0, axis: 0}
    expected: '0'
    observed: nan
  - operator: trapezoid
    target: tf
    versions: ==2.21.*
    reason: Sums overflow float16 before they are halved.
    severity: medium
    symptoms: [inf, nan]
    dtypes: [float16]
    inputs: [huge]
    example: {y: {dtype: float16, values: [40000.0, 40000.0]}, x: null, dx: 1.0, axis: 0}
    expected: '40000'
    observed: inf
  - operator: trapezoid
    target: tf
    versions: ==2.21.*
    reason: A negative axis other than -1 raises.
    severity: high
    verdict: error
    symptoms: [ValueError]
    message: Scalar tensor has no
    when: axis < -1
    example: {y: {dtype: float32, values: [[[[0.0]]]]}, x: null, dx: 1.0, axis: -4}
    expected: a result
    observed: 'ValueError: TypeError: Scalar tensor has no `len()`'
  - operator: var
    target: ms
    versions: ==2.10.*
    reason: 'The variance is the square of the deviation, whose gradient is not finite for constant input.'
    severity: high
    check: gradient
    symptoms: [nan, inf]
    when: 'correction < 2 and np.ptp(x, axes and tuple(axes)) == 0'
    example: {x: {dtype: float32, values: [0.0]}, correction: 0, axes: null, keepdims: false}
    expected: '[0]'
    observed: '[nan]'
  - operator: var_mean
    target: ms
    versions: ==2.10.*
    reason: 'The variance is the square of the deviation, whose gradient is not finite for constant input.'
    severity: high
    check: gradient
    symptoms: [nan, inf]
    when: 'correction < 2 and np.ptp(x, axes and tuple(axes)) == 0'
    example: {x: {dtype: float32, values: [0.0]}, correction: 0, axes: null, keepdims: false}
    expected: '[1]'
    observed: '[nan]'
  - operator: var_mean
    also: [std_mean]
    target: pt
    versions: ==2.13.*
    reason: 'The running mean subtracts an infinity from itself, and gives NaN.'
    severity: low
    symptoms: [nan]
    inputs: [inf]
    example: {x: {dtype: float32, values: [inf, 0.0]}, correction: 0, axes: null, keepdims: false}
    expected: inf
    observed: nan
  - operator: vector_norm
    target: ms
    versions: ==2.10.*
    reason: The infinity norms pass over NaN.
    severity: low
    symptoms: [finite, inf]
    inputs: [nan]
    when: np.isinf(p)
    example: {x: {dtype: float16, values: [0.0, nan]}, p: {float: inf}, axis: null, keepdims: false}
    expected: nan
    observed: '0'
  - operator: vector_norm
    target: ms
    versions: ==2.10.*
    reason: 'The powers are taken in float16, where they overflow or vanish long before the norm does.'
    severity: high
    dtypes: [float16]
    when: 0 < p < np.inf and ((np.abs(x) ** p).sum(axis) > finfo.max) | ((np.abs(x) ** p).sum(axis) < finfo.tiny)
    example: {x: {dtype: float16, values: [100.0]}, p: 3, axis: null, keepdims: false}
    expected: '100'
    observed: inf
  - operator: vector_norm
    target: tf
    versions: ==2.21.*
    reason: 'The powers are taken in float16, where they overflow or vanish long before the norm does.'
    severity: high
    dtypes: [float16]
    when: 0 < p < np.inf and ((np.abs(x) ** p).sum(axis) > finfo.max) | ((np.abs(x) ** p).sum(axis) < finfo.tiny)
    example: {x: {dtype: float16, values: [100.0]}, p: 3, axis: null, keepdims: false}
    expected: '100'
    observed: inf
  - operator: vector_norm
    target: tf
    versions: ==2.21.*
    reason: 'float16 is added up in float16 along an outer axis, and stalls at 2,048 times a term.'
    severity: high
    symptoms: [wrong, inexact]
    dtypes: [float16]
    when: 'ref.reduction.count(x, axis, False) > 32'
    example: {x: {dtype: float16, values: 1, shape: [2115, 2]}, p: 2, axis: 0, keepdims: false}
    expected: '[45.98913, 45.98913]'
    observed: '[45.25, 45.25]'
  - operator: nanvar
    target: ms
    versions: ==2.10.*
    reason: mindspore.numpy.nanvar gives an infinity for very large values.
    severity: medium
    symptoms: [inf]
    dtypes: [float16]
    inputs: [huge]
    example: {x: {dtype: float16, values: [40000.0, 40000.0]}, axis: 0, keepdims: false}
    expected: '0'
    observed: inf
  - operator: nanvar
    target: tf
    versions: ==2.21.*
    reason: tf.keras.ops.nanvar gives an infinity for very large values.
    severity: medium
    symptoms: [inf]
    dtypes: [float16]
    inputs: [huge]
    example: {x: {dtype: float16, values: [-400.0, 0.0]}, axis: 0, keepdims: false}
    expected: '40000'
    observed: inf
  - operator: nanvar
    target: tf
    versions: ==2.21.*
    reason: 'The squares are summed in float16, which overflows although the variance fits.'
    severity: high
    symptoms: [inf]
    dtypes: [float16]
    when: 'np.nansum(np.square(x - np.nanmean(x, axis, keepdims=True)), axis) > 6e4'
    example: {x: {dtype: float16, values: [100.0, 100.0, 10.0, -10.0, -100.0, 10.0, 10.0, 10.0, -100.0, -10.0, -10.0, -100.0, 100.0, 100.0]}, axis: 0, keepdims: false}
    expected: '4988.265'
    observed: inf
  - operator: nanvar
    target: tf
    versions: ==2.21.*
    reason: 'The sum behind the mean is accumulated in half precision, and drifts along a long axis.'
    severity: high
    symptoms: [wrong]
    dtypes: [float16]
    when: x.size > 32
    example: {x: {dtype: float16, shape: [375, 2], values: 1.76171875}, axis: 0, keepdims: false}
    expected: '[0, 0]'
    observed: '[0.0019836426, 0.0019836426]'
  - operator: nanmean
    target: tf
    versions: ==2.21.*
    reason: tf.keras.ops.nanmean gives an infinity for very large values.
    severity: medium
    symptoms: [inf]
    dtypes: [bfloat16]
    inputs: [huge]
    example: {x: {dtype: bfloat16, values: [[90.0, -1.993842e+38], [1.993842e+38, -3.004332e+32], [-1.0004442e-10, 2.0], [1.0004442e-10, -0.6015625], [-3.004332e+32, 3.0013325e-10], [-7.0, -0.020019531], [-1.9936124e-09, -9.01972e+23], [1.0011718e-07, -10.0], [1.0, -5.9969807e-12], [10.0, -0.30078125], [-9.0, 0.30078125], [-3008.0, 1.0004442e-10], [1.993842e+38, 40.0], [-4.0, -1.9984014e-14], [20.0, -0.8984375], [-10.0, -4.0]]}, axes: null, keepdims: false}
    expected: '6.230737e+36'
    observed: inf
  - operator: vector_norm
    target: ms
    versions: ==2.10.*
    reason: 'The exponent 1 / p is rounded to float32, so a float64 norm has seven digits.'
    severity: high
    symptoms: [inexact]
    dtypes: [float64]
    when: p == 3
    example: {x: {dtype: float64, values: [-80.0]}, p: 3, axis: null, keepdims: false}
    expected: '80'
    observed: '80.00001044756632'
  - operator: vector_norm
    target: pd
    versions: ==3.3.*
    reason: 'The exponent 1 / p is rounded to float32, so a float64 norm has seven digits.'
    severity: high
    symptoms: [inexact]
    dtypes: [float64]
    when: p == 3
    example: {x: {dtype: float64, values: [-80.0]}, p: 3, axis: null, keepdims: false}
    expected: '80'
    observed: '80.00001044756632'
  - operator: trapezoid
    target: ms
    versions: ==2.10.*
    reason: mindspore.ops.trapz gives NaN for very large values.
    severity: medium
    symptoms: [nan]
    dtypes: [float64]
    inputs: [huge]
    example: {y: {dtype: float64, values: [-1.0e+308]}, x: null, dx: 1.0, axis: 0}
    expected: '0'
    observed: nan
  - operator: trapezoid
    target: pt
    versions: ==2.13.*
    reason: torch.trapezoid gives an infinity for very large values.
    severity: medium
    symptoms: [inf]
    dtypes: [float64]
    inputs: [huge]
    example: {y: {dtype: float64, values: [-1.0e+308]}, x: null, dx: 1.0, axis: 0}
    expected: '0'
    observed: inf
  - operator: vector_norm
    target: pd
    versions: ==3.3.*
    reason: paddle.linalg.vector_norm gives a finite number where the result is not finite for NaN.
    severity: low
    symptoms: [finite]
    dtypes: [float64]
    inputs: [nan]
    example: {x: {dtype: float64, values: [nan, 0.0]}, p: {float: inf}, axis: null, keepdims: false}
    expected: nan
    observed: '0'
