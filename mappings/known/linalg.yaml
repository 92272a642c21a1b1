format: 1
findings:
  - operator: addbmm
    target: pt
    versions: ==2.13.*
    reason: The sum over the batch is rounded to the half dtype after each matrix, and so stalls.
    severity: high
    dtypes: [float16, bfloat16]
    computes_in: own
    example: {a: {dtype: float16, values: 1, shape: [4099, 1, 1]}, b: {dtype: float16, values: 1, shape: [4099, 1, 1]}, c: {dtype: float16, values: [[0]]}}
    expected: '[[4099]]'
    observed: '[[2048]]'
  - operator: addr
    also: [multi_dot, multi_dot.*, bilinear, bilinear.*]
    target: pt
    versions: ==2.13.*
    reason: A partial product is held in float16, where it overflows although the result fits.
    severity: medium
    symptoms: [inf, nan]
    dtypes: [float16]
    computes_in: own
    example: {a: {dtype: float16, values: [40000.0]}, b: {dtype: float16, values: [0.0]}, c: {dtype: float16, values: [[0.0]]}, beta: 1.0, alpha: 2.0}
    examples:
      multi_dot: {a: {dtype: float16, values: [[0.0]]}, b: {dtype: float16, values: [[0.0, 49984.0]]}, c: {dtype: float16, values: [[2.0], [2.0]]}}
      bilinear: {x: {dtype: float16, values: [[100.0]]}, y: {dtype: float16, values: [[0.0]]}, weight: {dtype: float16, values: [[[1000.0]]]}, bias: {dtype: float16, values: [0.0]}}
    expected: '[[0]]'
    observed: '[[nan]]'
  - operator: baddbmm
    also: [addbmm, multi_dot, bilinear, bilinear.*]
    target: ms
    versions: ==2.10.*
    reason: A partial product is held in float16, where it overflows although the result fits.
    severity: medium
    symptoms: [inf, nan]
    dtypes: [float16]
    computes_in: own
    example: {a: {dtype: float16, values: [[[1000.0]]]}, b: {dtype: float16, values: [[[100.0]]]}, c: {dtype: float16, values: [[[0.0]]]}, beta: 1.0, alpha: -0.5}
    examples:
      addbmm: {a: {dtype: float16, values: [[[100.0, 97.0, 98.0]], [[99.0, 100.0, 100.0]], [[100.0, 99.0, 100.0]]]}, b: {dtype: float16, values: [[[100.0], [98.0], [100.0]], [[100.0], [100.0], [100.0]], [[100.0], [100.0], [100.0]]]}, c: {dtype: float16, values: [[101.625]]}, beta: 1.0, alpha: -0.5}
      multi_dot: {a: {dtype: float16, values: [[0.0]]}, b: {dtype: float16, values: [[49984.0]]}, c: {dtype: float16, values: [[2.0]]}}
      bilinear: {x: {dtype: float16, values: [[100.0]]}, y: {dtype: float16, values: [[0.0]]}, weight: {dtype: float16, values: [[[1000.0]]]}, bias: {dtype: float16, values: [0.0]}}
    expected: '[[[-50000]]]'
    observed: '[[[-inf]]]'
  - operator: cdist
    target: ms
    versions: ==2.10.*
    reason: float64 is computed in float32.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [[-23.3]]}, y: {dtype: float64, values: [[-22.0]]}, p: 2.0}
    expected: '[[1.3000000000000007]]'
    observed: '[[1.2999992370605469]]'
  - operator: cdist
    target: ms
    versions: ==2.10.*
    reason: The infinity norm passes over NaN.
    severity: low
    symptoms: [finite]
    inputs: [nan, inf]
    when: p == np.inf
    satisfies: got >= 0
    example: {x: {dtype: float64, values: [[0.0, 0.0]]}, y: {dtype: float64, values: [[nan, 1.1]]}, p: {float: inf}}
    expected: '[[nan]]'
    observed: '[[1.100000023841858]]'
  - operator: cdist
    target: pd
    versions: ==3.3.*
    reason: The infinity norm passes over NaN.
    severity: low
    symptoms: [finite]
    inputs: [nan, inf]
    when: p == np.inf
    satisfies: got >= 0
    example: {x: {dtype: float64, values: [[0.0, 0.0]]}, y: {dtype: float64, values: [[nan, 0.0]]}, p: {float: inf}}
    expected: '[[nan]]'
    observed: '[[0]]'
  - operator: cdist
    target: pt
    versions: ==2.13.*
    reason: The infinity norm passes over NaN.
    severity: low
    symptoms: [finite]
    inputs: [nan, inf]
    when: p == np.inf
    satisfies: got >= 0
    example: {x: {dtype: float64, values: [[0.0]]}, y: {dtype: float64, values: [[nan]]}, p: {float: inf}}
    expected: '[[nan]]'
    observed: '[[0]]'
  - operator: cdist
    target: tf
    versions: ==2.21.*
    reason: The square root at a distance of 0 gives both points a NaN gradient.
    severity: high
    check: gradient
    symptoms: [nan]
    when: np.any((x[..., :, None, :] == y[..., None, :, :]).all(-1))
    example: {x: {dtype: float64, values: [[0.0]]}, y: {dtype: float64, values: [[1.0], [0.0]]}, p: 2.0}
    expected: '[[-1.5]]'
    observed: '[[nan]]'
    firm: false
  - operator: cond
    target: ms
    versions: ==2.10.*
    reason: The results of a batch, and those from singular values, are cast to float32.
    severity: high
    check: dtype
    symptoms: [dtype]
    dtypes: [float64]
    example: {a: {dtype: float64, values: [[[0.0, 1.0], [1.0, 0.0]]]}, p: fro}
    expected: dtype float64
    observed: dtype float32
  - operator: cond
    target: ms
    versions: ==2.10.*
    reason: mindspore.ops.cond raises ValueError for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [ValueError]
    message: For hstack, the input must have at least
    dtypes: [float32]
    inputs: [empty]
    example: {a: {dtype: float32, shape: [0, 2, 2], values: []}, p: fro}
    expected: a result
    observed: 'ValueError: For hstack, the input must have at least 1 tensor, but got 0.'
  - operator: cond
    target: pt
    versions: ==2.13.*
    reason: It changes the inverse in place, so the backward pass raises.
    severity: high
    verdict: error
    check: gradient
    symptoms: [RuntimeError]
    message: modified by an inplace operation
    dtypes: [float32, float64]
    example: {a: {dtype: float32, values: [[1.0]]}, p: fro}
    expected: a result
    observed: 'RuntimeError: one of the variables needed for gradient computation has been modified by an inplace operation: [torch.Flo'
  - operator: cond
    target: ms
    versions: ==2.10.*
    reason: The gradient of the least singular value has only three or four digits when the matrix is ill-conditioned.
    severity: high
    check: gradient
    symptoms: [inexact]
    when: np.any(np.linalg.cond(a) > 100)
    example: {a: {dtype: float32, values: [[4.01, 3.0], [8.0, 6.01]]}, p: -2}
    expected: '[[0.071927994, -0.09590415], [-0.03609577, 0.047928005]]'
    observed: '[[0.07193068, -0.09590709], [-0.036097117, 0.047929488]]'
  - operator: det
    target: ms
    versions: ==2.10.*
    reason: The gradient is zero for a singular matrix, where the cofactors are right.
    severity: high
    check: gradient
    symptoms: [wrong]
    when: np.any(np.linalg.cond(a) * finfo.eps > 0.1)
    within: 1.01 * abs(expected).max()
    example: {a: {dtype: float32, values: [[1.0, 1.0], [1.0, 1.0]]}}
    expected: '[[1.5, -1.5], [-1.5, 1.5]]'
    observed: '[[0, 0], [0, 0]]'
  - operator: det
    target: pd
    versions: ==3.3.*
    reason: The gradient is zero for a singular matrix, where the cofactors are right.
    severity: high
    check: gradient
    symptoms: [wrong]
    when: np.any(np.linalg.cond(a) * finfo.eps > 0.1)
    within: 1.01 * abs(expected).max()
    example: {a: {dtype: float32, values: [[1.0, 1.0], [1.0, 1.0]]}}
    expected: '[[1.5, -1.5], [-1.5, 1.5]]'
    observed: '[[0, 0], [0, 0]]'
  - operator: det
    target: pt
    versions: ==2.13.*
    reason: The gradient is zero for a singular matrix, where the cofactors are right.
    severity: high
    check: gradient
    symptoms: [wrong]
    when: np.any(np.linalg.cond(a) * finfo.eps > 0.1)
    within: 1.01 * abs(expected).max()
    example: {a: {dtype: float32, values: [[1.0, 1.0], [1.0, 1.0]]}}
    expected: '[[1.5, -1.5], [-1.5, 1.5]]'
    observed: '[[0, 0], [0, 0]]'
    url: https://github.com/pytorch/pytorch/issues/104675
  - operator: det
    target: pt
    versions: ==2.13.*
    reason: torch.linalg.det gives NaN for subnormal input.
    severity: low
    symptoms: [nan]
    dtypes: [float32, float64]
    inputs: [subnormal]
    example: {a: {dtype: float32, values: [[0.0, 0.0, 1.0e-39], [0.0, 0.0, 0.0], [0.0, 0.0, 0.0]]}}
    expected: '0'
    observed: nan
  - operator: det
    target: pt
    versions: ==2.13.*
    reason: torch.linalg.det gives NaN for subnormal input.
    severity: low
    symptoms: [nan]
    dtypes: [complex64, complex128]
    inputs: [subnormal]
    example: {a: {dtype: complex64, values: [[0.0-1e-41j, 0.0+0.0j], [0.0+0.0j, 0.0+0.0j]]}}
    expected: 0.0+0.0j
    observed: nan+nanj
  - operator: det
    target: tf
    versions: ==2.21.*
    reason: The gradient inverts the matrix, and so raises for a singular one, whose cofactors are right.
    severity: high
    verdict: error
    check: gradient
    symptoms: [InvalidArgumentError]
    message: Input is not invertible
    dtypes: [float32, float64]
    example: {a: {dtype: float32, values: [[0.0]]}}
    expected: a result
    observed: 'InvalidArgumentError: {{function_node __wrapped__MatrixInverse_device_/job:localhost/replica:0/task:0/device:CPU:0}} Inp'
  - operator: det
    target: tf
    versions: ==2.21.*
    reason: Where rounding lets a singular matrix be inverted, the gradient is zero, and the cofactors are right.
    severity: high
    check: gradient
    symptoms: [wrong]
    when: np.any(np.linalg.cond(a) * finfo.eps > 0.1)
    within: 1.01 * abs(expected).max()
    example: {a: {dtype: float32, values: [[-2, -1, -1, 0, 1], [-1, 2, -2, 0, 2], [-2, 0, -1, -1, -1], [1, 0, 2, 0, -2], [-1, 2, 2, 2, 2]]}}
    expected: '[30, -60, 30, 24, -48, 24] at [[0, 2], [0, 3], [0, 4], [1, 2], [1, 3], [1, 4]]'
    observed: '[-0.0, 0, -0.0, -0.0, 0, -0.0] at [[0, 2], [0, 3], [0, 4], [1, 2], [1, 3], [1, 4]]'
  - operator: det
    target: tf
    versions: ==2.21.*
    reason: A complex elimination whose squares overflow gives 0.
    severity: medium
    symptoms: [finite, wrong]
    dtypes: [complex64, complex128]
    when: np.abs(a).max() > np.sqrt(finfo.max)
    satisfies: got == 0
    example: {a: {dtype: complex128, values: [[-1.0+2.68e+154j, 1.0-10000.0j, 2.68e+154-30.0j, -2.5-1.0j], [0.3-1.0j, -0.001+710.0j, 0.3-1.0j, 1.0-30.0j], [-2.68e+154-10000.0j, -0.0+0.3j, 710.0+10000.0j, -30.0-2.68e+154j], [-2.78e-17-30.0j, 10000.0+0.001j, -0.001+1.0j, 0.3-0.3j]]}}
    expected: inf+infj
    observed: 0.0+0.0j
  - operator: eig
    target: ms
    versions: ==2.10.*
    reason: The matrix is not scaled first, so squares of its entries overflow or vanish.
    severity: medium
    symptoms: [finite, inexact, inf, nan, wrong]
    inputs: [huge, tiny, subnormal]
    example: {a: {dtype: float32, values: [[3.6574795e+19, 3.6574795e+19, 3.6574795e+19], [3.66e+19, 0.0, 0.0], [3.6574795e+19, 0.0, 0.0]]}}
    expected: '[[1.0+0.0j, 1.0+0.0j, 1.0+0.0j], [1.0+0.0j, 1.0+0.0j, 1.0+0.0j], [1.0+0.0j, 1.0+0.0j, 1.0+0.0j]]'
    observed: '[[3.9118908e+18-2.36255e-39j, 1.0+0.0j, 1.0+0.0j], [-5.0542436e+16-2.393098e-39j, 1.0+0.0j, 1.0+0.0j], [-5.050763e+16+3.0903e-41j, 1.0+0.0j, 1.0+0.0j]]'
  - operator: eig
    target: pd
    versions: ==3.3.*
    reason: The matrix is not scaled first, so squares of its entries overflow or vanish.
    severity: medium
    symptoms: [wrong]
    inputs: [tiny, subnormal]
    example: {a: {dtype: float32, values: [[0.0, 0.0, 1.0e-20], [2.0e-20, 0.0, 0.0], [0.0, 1.0e-20, 0.0]]}}
    expected: '[[1.0-1.8062206e-16j, 1.0+2.0034832e-16j, 1.0-1.2940219e-17j], [1.0+5.257766e-16j, 1.0-4.1472912e-16j, 1.0+0.0j], [1.0-3.7050267e-17j, 1.0+1.6079195e-17j, 1.0+1.6303654e-17j]]'
    observed: '[[0.7909349+0.120703705j, 0.87929636+0.20906508j, 0.9999998+0.0j], [1.0000002-0.3832106j, 1.3832105+0.0j, 0.99999994+0.0j], [1.2634053+0.15207732j, 0.84792274-0.26340544j, 0.99999994+0.0j]]'
  - operator: eig
    also: [eigvals]
    target: tf
    versions: ==2.21.*
    reason: The matrix is not scaled first, so squares of its entries overflow or vanish.
    severity: medium
    verdict: error
    symptoms: [InvalidArgumentError]
    message: Eigen decomposition was not successful
    inputs: [huge, tiny, subnormal]
    example: {a: {dtype: complex64, values: [[0.0+0.0j, 0.0+0.0j], [0.0-1e+20j, 0.0+0.0j]]}}
    examples:
      eigvals: {a: {dtype: complex64, values: [[0.0+0.0j, 0.0+0.0j], [0.0-1e+20j, 0.0+0.0j]]}}
    expected: a result
    observed: 'InvalidArgumentError: {{function_node __wrapped__Eig_device_/job:localhost/replica:0/task:0/device:CPU:0}} Eigen decompo'
  - operator: eig
    also: [eigvals]
    target: tf
    versions: ==2.21.*
    reason: The matrix is not scaled first, so squares of its entries overflow or vanish.
    severity: medium
    symptoms: [finite, inexact, inf, nan, wrong]
    inputs: [huge, tiny, subnormal]
    example: {a: {dtype: float32, values: [[0.0, 0.0, -1.0e+20], [0.0, 0.0, -1.0e+19], [1.0e+20, 0.0, 0.0]]}}
    examples:
      eigvals: {a: {dtype: complex64, values: [[0.0+0.0j, 0.0-1e-19j], [0.0-1e-19j, 0.0+0.0j]]}}
    expected: '[[1.0+0.0j, 1.0+0.0j, 1.0+5.551115e-17j], [1.0+0.0j, 1.0+0.0j, 1.0+3.469447e-18j], [1.0+0.0j, 1.0-1.2072e-16j, 1.0+9.164e-17j]]'
    observed: '[[1.0-1.8125215e-07j, 1.0+1.8125215e-07j, nan+nanj], [1.0-7.755356e-09j, 1.0+7.755356e-09j, nan+nanj], [1.0+0.0j, 1.0+0.0j, nan+nanj]]'
  - operator: eig
    target: pd
    versions: ==3.3.*
    reason: Two eigenvalues that are nearly a complex pair are taken as real, and the second eigenvector comes out as zero or inexact.
    severity: high
    symptoms: [wrong, inexact]
    dtypes: [float64]
    when: (np.abs(np.diff(np.sort_complex(np.linalg.eigvals(a)))) < 1e-3 * np.abs(a).max()).any()
    example: {a: {dtype: float64, values: [[-2.0, -2.0], [2.0, 2.0]]}}
    expected: '[0.9999999999999999, 1]'
    observed: '[1, 1.1102230246251565e-16]'
  - operator: eigh
    target: ms
    versions: ==2.10.*
    reason: The eigenvalues of a complex matrix are not in ascending order.
    severity: high
    symptoms: [inexact, wrong]
    dtypes: [complex64, complex128]
    within: 2 * a.shape[-1] * abs(expected).max()
    example: {a: {dtype: complex64, values: [[0.0+0.0j, 0.0-2.0j], [0.0+2.0j, 0.0+0.0j]]}}
    expected: '[-2, 2]'
    observed: '[1.9999999+0.0j, -1.9999999+0.0j]'
  - operator: eigvals
    target: ms
    versions: ==2.10.*
    reason: The matrix is not scaled first, so squares of its entries overflow or vanish.
    severity: medium
    symptoms: [inexact, inf, nan, wrong]
    inputs: [huge, tiny, subnormal]
    unstable: true
    example: {a: {dtype: float32, values: [[[10.0, -10.0, 1.0e-06, -0.001], [1.0, 1.0e+17, 10.0, -1.0e-05], [-10.0, 1.0e-10, -1.0, 1.0], [10.0, 1.0e-06, 10.0, 10.0]], [[-10.0, 1.0e+21, -10.0, 10000000.0], [-1.0, 1.0, -10.0, 1.0e+34], [-1.0e+19, 10000000000000.0, 100.0, -10.0], [10.0, -1.0, -10.0, 1.0e+38]]]}}
    expected: '[[4.0+0.0j, 2.5e-22+0.0j, 6.3e-44+0.0j, 0.0+0.0j, 0.0+0.0j], [4.0+0.0j, 0.25+0.0j, 0.0625+0.0j, 0.015625+0.0j, 0.00390625+0.0j]]'
    observed: '[[4.0+0.0j, 2.4999997e-22+0.0j, 6.3e-44+0.0j, 0.0+0.0j, 0.0+0.0j], [4.0+0.0j, 1.4629863e-16+0.0j, 2.1403216e-32+0.0j, 0.0+0.0j, 0.0+0.0j]]'
  - operator: eigvalsh
    target: ms
    versions: ==2.10.*
    reason: The eigenvalues of a complex matrix are not in ascending order.
    severity: high
    symptoms: [inexact, wrong]
    dtypes: [complex64, complex128]
    satisfies: (got.imag != 0) | (abs(got - expected) <= 2 * abs(expected).max())
    example: {a: {dtype: complex64, values: [[0.0+0.0j, 0.0+1.0j], [0.0-1.0j, 0.0+0.0j]]}}
    expected: '[-1, 1]'
    observed: '[0.99999994+0.0j, -0.99999994+0.0j]'
  - operator: eigvalsh
    target: pd
    versions: ==3.3.*
    reason: For a batch, the rows of the gradients are interleaved between the matrices.
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    when: a.size > a.shape[-1] ** 2
    satisfies: abs(got) <= 2.5 * a.shape[-1]
    example: {a: {dtype: float32, shape: [2, 2, 2], values: 1.0}}
    expected: '[[[0.5, -1], [-1, 0.5]], [[1.375, -0.625], [-0.625, 1.375]]]'
    observed: '[[[0.49999994, -0.99999994], [-0.625, 1.3749999]], [[0.49999994, -0.99999994], [-0.625, 1.3749999]]]'
  - operator: einsum
    also: [tensordot]
    target: tf
    versions: ==2.21.*
    reason: Where one term is summed, oneDNN's bfloat16 product turns an infinity into NaN. Seen on an Intel CPU without bfloat16 instructions.
    severity: low
    symptoms: [nan]
    dtypes: [bfloat16]
    inputs: [inf]
    unstable: true
    example: {a: {dtype: bfloat16, values: [[[0.0]], [[-.inf]]]}, b: {dtype: bfloat16, values: [[[1.0, 1.0]]]}, equation: 'ijk,jkl->il'}
    expected: '[[0, 0], [-inf, -inf]]'
    observed: '[[0, 0], [nan, nan]]'
  - operator: inner
    target: pd
    versions: ==3.3.*
    reason: When an operand has one element it multiplies elementwise, and keeps the axis that it should sum over.
    severity: high
    check: shape
    symptoms: [shape]
    when: a.size == 1 or b.size == 1
    example: {a: {dtype: float32, values: [0.0]}, b: {dtype: float32, values: [[0.0]]}}
    expected: shape [1]
    observed: shape [1, 1]
  - operator: logdet
    target: ms
    versions: ==2.10.*
    reason: It takes the logarithm of the determinant, which overflows or underflows where the logarithm is moderate.
    severity: medium
    behaves_as: np.log(np.linalg.det(a))
    computes_in: own
    example: {a: {dtype: float32, values: [[1000000000000000.0, 10000000000000.0, -10.0], [10000000000000.0, 1000000000000000.0, 10.0], [-10.0, 10.0, 1000000000000000.0]]}}
    expected: '103.61623'
    observed: inf
  - operator: lstsq
    target: pd
    versions: ==3.3.*
    reason: The default driver, gelsy, is given a pivot array that is not cleared, so it may skip pivoting and take too low a rank.
    severity: high
    symptoms: [inexact, wrong]
    when: a.shape[-2] < a.shape[-1]
    unstable: true
    example: {a: {dtype: float64, values: [[[0.0, 1.0]], [[0.0, -1.0]]]}, b: {dtype: float64, values: [[[0.0]], [[1.0]]]}}
    expected: '[[[0], [0]], [[0], [-1]]]'
    observed: '[[[0], [0]], [[0], [0]]]'
  - operator: lstsq
    target: pt
    versions: ==2.13.*
    reason: The default driver, gelsy, is given a pivot array that is not cleared, so it may skip pivoting and take too low a rank.
    severity: high
    symptoms: [inexact, wrong]
    when: a.shape[-2] < a.shape[-1]
    unstable: true
    example: {a: {dtype: float64, values: [[0.0, 1.0]]}, b: {dtype: float64, values: [[1.0]]}}
    expected: '[[0], [1]]'
    observed: '[[0], [0]]'
  - operator: lstsq
    target: pd
    versions: ==3.3.*
    reason: A batch axis of size 1 is dropped from the result.
    severity: high
    check: shape
    symptoms: [shape]
    when: a.ndim > 2 and 1 in a.shape[:-2]
    example: {a: {dtype: float64, values: [[[1.0]]]}, b: {dtype: float64, values: [[[0.0]]]}}
    expected: shape [1, 1, 1]
    observed: shape [1, 1]
  - operator: lstsq
    target: pd
    versions: ==3.3.*
    reason: It has no gradient.
    severity: high
    check: gradient
    symptoms: [missing]
    example: {a: {dtype: float32, values: [[1.0]]}, b: {dtype: float32, values: [[0.0]]}}
    expected: '[[1.5]]'
    observed: '[[0]]'
  - operator: lu_solve
    target: pd
    versions: ==3.3.*
    reason: paddle.linalg.lu_solve raises ValueError for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [ValueError]
    message: should be greater than
    dtypes: [float32]
    inputs: [empty]
    example: {a: {dtype: float32, shape: [0, 1, 1], values: []}, b: {dtype: float32, shape: [0, 1, 1], values: []}}
    expected: a result
    observed: 'ValueError: (InvalidArgument) The dims of Input(X) should be greater than 0. [Hint: Expected 0 < x_dim[i], but received '
  - operator: matmul
    also: [inner]
    target: pd
    versions: ==3.3.*
    reason: Integer matrices are multiplied in float32.
    severity: medium
    symptoms: [wrong]
    dtypes: [int32, int64]
    satisfies: (abs(got - expected) <= 2.0 ** -20 * a.size * abs(a / 1).max() * abs(b / 1).max()) | (got == np.iinfo(a.dtype).min)
    example: {a: {dtype: int32, values: [[1]]}, b: {dtype: int32, values: [[1073741825]]}}
    examples:
      inner: {a: {dtype: int32, values: [1, 1]}, b: {dtype: int32, values: [[1, 16777216]]}}
    expected: '[[1073741825]]'
    observed: '[[1073741824]]'
  - operator: matmul
    also: [bmm, inner]
    target: tf
    versions: ==2.21.*
    reason: With an inner size of 1, oneDNN's bfloat16 product turns an infinity into NaN. Seen on an Intel CPU without bfloat16 instructions.
    severity: low
    symptoms: [nan]
    dtypes: [bfloat16]
    inputs: [inf]
    when: a.shape[-1] == 1
    unstable: true
    example: {a: {dtype: bfloat16, values: [[1.0], [.inf]]}, b: {dtype: bfloat16, values: [[1.0, 1.0]]}}
    expected: '[[1, 1], [inf, inf]]'
    observed: '[[1, 1], [nan, nan]]'
  - operator: matmul.mm
    target: ms
    versions: ==2.10.*
    reason: With an inner size of 0 the result is memory that was never written, not zeros.
    severity: medium
    inputs: [empty]
    unstable: true
    after: {a: {dtype: complex128, values: [[0.11716496104662122-0.020001400137687936j, 0.5795929820787203-0.4301825621392696j, 0.1980822217872142+0.21224578502115485j, 2.651155565427234-0.8413925434306663j, -0.5248276811332797+0.2623138188118361j, 0.4667593322226749+0.223140448898144j], [0.3672648571577776-0.6398921491878338j, 1.437086607616809-0.9112043329059744j, 1.2203166099538572-0.8457581836434883j, -0.17764487175891122+0.19199654421560886j, -0.7886485563809802-0.4350732169140133j, -1.2329882585539862-0.4183484150542443j]]}, b: {dtype: complex128, values: [[0.6523543369052207+0.822403670044716j, 2.002149513407468-0.2585081744943025j, -0.5041598559124187-0.17143194954623162j], [-0.6954900500931559+0.7474290031638039j, 1.2463745427215518-0.34291855053624215j, -0.47733557150135647+1.0143906285107978j], [-0.10558322547025602+2.10718890833739j, -0.8391478054487715-1.5410439843167858j, -0.8724088935738158-0.9481595138937441j], [0.9958297117003794+0.2877721965291446j, -1.7098213370526574+1.0121570236863255j, -0.702022434717673-2.0304312743976958j], [0.8413138423105966-0.932020875266646j, -0.9235313364466089+0.2384048746782952j, 0.6584120585434146-0.9697439921059382j], [2.4939311440555576-1.4925873945995025j, -1.470048756968975-1.9019372234505079j, -1.0725673674689058-1.5935337587223588j]]}}
    example: {a: {dtype: int32, shape: [3, 0], values: []}, b: {dtype: int32, shape: [0, 2], values: []}}
    expected: '[[0, 0], [0, 0], [0, 0]]'
    observed: '[[0, 1074646453], [-597261857, 1073432902], [-121469194, -1073450405]]'
  - operator: matrix_exp
    target: pd
    versions: ==3.3.*
    reason: The squaring loop changes its result in place, so the backward pass raises.
    severity: high
    verdict: error
    check: gradient
    symptoms: [RuntimeError]
    message: modified by an inplace operation
    dtypes: [float32, float64]
    example: {a: {dtype: float32, values: [[0.0, 0.0], [0.0, 8.0]]}}
    expected: a result
    observed: 'RuntimeError: (PermissionDenied) Tensor '''' used in gradient computation has been modified by an inplace operation. Its v'
  - operator: matrix_exp
    target: pd
    versions: ==3.3.*
    reason: The number of squarings is rounded down, so the Pade approximant is used up to twice beyond its range.
    severity: high
    symptoms: [inexact, wrong]
    when: np.any(abs(a).sum(-2) > 3.9)
    within: 0.1 * abs(expected).max()
    example: {a: {dtype: float32, values: [[3.0, 3.0], [3.0, 3.0]]}}
    expected: '[[202.2144, 201.2144], [201.2144, 202.2144]]'
    observed: '[[202.2528, 201.2528], [201.2528, 202.2528]]'
  - operator: matrix_exp
    target: pd
    versions: ==3.3.*
    reason: paddle.linalg.matrix_exp raises ValueError for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [ValueError]
    message: Cannot perform reduction along an axis
    dtypes: [float32]
    inputs: [empty]
    example: {a: {dtype: float32, shape: [0, 2, 2], values: []}}
    expected: a result
    observed: 'ValueError: (InvalidArgument) Cannot perform reduction along an axis (0) that has a size of 0. [Hint: Expected x.dims().'
  - operator: matrix_exp
    target: tf
    versions: ==2.21.*
    reason: The number of squarings is rounded down, so the Pade approximant is used up to twice beyond its range.
    severity: high
    symptoms: [inexact, wrong]
    when: np.any(abs(a).sum(-2) > 3.9)
    within: 0.1 * abs(expected).max()
    example: {a: {dtype: float32, values: [[15.0]]}}
    expected: '[[3269017.2]]'
    observed: '[[3318618.8]]'
  - operator: matrix_exp
    target: tf
    versions: ==2.21.*
    reason: The gradient is that of the Pade approximant, which is used up to twice beyond its range.
    severity: high
    check: gradient
    when: np.any(abs(a).sum(-2) > 2)
    within: 0.1 * abs(expected).max()
    example: {a: {dtype: float32, values: [[[[-11.798934, 12.81622], [15.157687, -13.876415]]], [[[7.5313716, -14.982319], [-10.35991, 8.57117]]]]}}
    expected: '[[[[3.4035032, 3.2380173], [3.0085218, 2.8682535]]], [[[256850860, -261829950], [-431422820, 423115000]]]]'
    observed: '[[[[3.4035277, 3.238039], [3.0085442, 2.8682742]]], [[[256885250, -261862910], [-431473920, 423163650]]]]'
  - operator: matrix_norm
    target: ms
    versions: ==2.10.*
    reason: The orders that need singular values return float32.
    severity: high
    check: dtype
    symptoms: [dtype]
    dtypes: [float64]
    when: p in (2, -2, "nuc")
    example: {a: {dtype: float64, values: [[0.0]]}, p: 2, keepdims: false}
    expected: dtype float64
    observed: dtype float32
  - operator: matrix_norm
    target: tf
    versions: ==2.21.*
    reason: With keepdims and an order that needs singular values, negative axes are put back in the wrong places.
    severity: high
    verdict: error
    symptoms: [InvalidArgumentError]
    message: Tried to expand dim index
    dtypes: [float32, float64]
    when: keepdims and p in (2, -2, "nuc")
    example: {a: {dtype: float32, values: [[0.0]]}, p: -2, keepdims: true}
    expected: a result
    observed: 'InvalidArgumentError: {{function_node __wrapped__ExpandDims_device_/job:localhost/replica:0/task:0/device:CPU:0}} Tried '
  - operator: matrix_norm
    target: tf
    versions: ==2.21.*
    reason: With keepdims and an order that needs singular values, negative axes are put back in the wrong places.
    severity: high
    check: shape
    symptoms: [shape]
    when: keepdims and p in (2, -2, "nuc")
    example: {a: {dtype: float32, values: [[[0.0]], [[0.0]]]}, p: -2, keepdims: true}
    expected: shape [2, 1, 1]
    observed: shape [1, 2, 1]
  - operator: matrix_norm
    target: tf
    versions: ==2.21.*
    reason: At a zero matrix the gradient of the Frobenius norm is 0 / 0, although 0 is a subgradient.
    severity: high
    check: gradient
    symptoms: [nan]
    when: ~a.any((-2, -1), keepdims=True)
    example: {a: {dtype: float64, values: [[0.0]]}, p: fro, keepdims: false}
    expected: '[[0]]'
    observed: '[[nan]]'
  - operator: matrix_norm
    target: ms
    versions: ==2.10.*
    reason: At a zero matrix the gradient of the Frobenius norm is 0 / 0, although 0 is a subgradient.
    severity: high
    check: gradient
    symptoms: [nan]
    when: ~a.any((-2, -1), keepdims=True)
    example: {a: {dtype: float64, values: [[0.0]]}, p: fro, keepdims: false}
    expected: '[[0]]'
    observed: '[[nan]]'
  - operator: matrix_norm
    also: [cdist, pdist]
    target: pd
    versions: ==3.3.*
    reason: The backward pass adds 1e-12 to the norm that it divides by.
    severity: high
    check: gradient
    dtypes: [float64]
    computes_in: float32
    example: {a: {dtype: float64, values: [[0.4]]}, p: fro, keepdims: false}
    examples:
      cdist: {x: {dtype: float64, values: [[1.0]]}, y: {dtype: float64, values: [[1.4]]}, p: 2.0}
    expected: '[[1.5]]'
    observed: '[[1.49999999999625]]'
  - operator: multi_dot
    target: tf
    versions: ==2.21.*
    reason: The bfloat16 product of three matrices keeps its sums in bfloat16, where they stall.
    severity: high
    dtypes: [bfloat16]
    computes_in: own
    example: {a: {dtype: bfloat16, shape: [1, 512], values: 1.0}, b: {dtype: bfloat16, shape: [512, 1], values: 1.0}, c: {dtype: bfloat16, values: [[1.0]]}}
    expected: '[[512]]'
    observed: '[[256]]'
  - operator: multi_dot
    target: tf
    versions: ==2.21.*
    reason: A partial product is held in float16, where it overflows although the result fits.
    severity: medium
    symptoms: [inf, nan]
    dtypes: [float16]
    computes_in: own
    example: {a: {dtype: float16, values: [[0.0]]}, b: {dtype: float16, values: [[0.0, 49984.0]]}, c: {dtype: float16, values: [[0.0], [2.0]]}}
    expected: '[[0]]'
    observed: '[[nan]]'
  - operator: pdist
    target: ms
    versions: ==2.10.*
    reason: For an infinite p the float64 gradient is zero unless float32 holds the distance exactly.
    severity: high
    check: gradient
    symptoms: [wrong]
    dtypes: [float64]
    when: p == np.inf
    satisfies: abs(got) <= len(x) * 2.5
    example: {x: {dtype: float64, values: [[1.0], [8.1]]}, p: {float: inf}}
    expected: '[[-1.5], [1.5]]'
    observed: '[[0], [0]]'
  - operator: pdist
    target: ms
    versions: ==2.10.*
    reason: The infinity norm passes over NaN.
    severity: low
    symptoms: [finite]
    inputs: [nan, inf]
    when: p == np.inf
    satisfies: got >= 0
    example: {x: {dtype: float32, values: [[nan], [0.0]]}, p: {float: inf}}
    expected: '[nan]'
    observed: '[0]'
  - operator: pdist
    also: [cdist]
    target: pd
    versions: ==3.3.*
    reason: The exponent 1 / p is rounded to float32.
    severity: high
    dtypes: [float64]
    when: p == 3
    computes_in: float32
    example: {x: {dtype: float64, values: [[38.0], [0.0]]}, p: 3.0}
    expected: '[38]'
    observed: '[38.00000411952381]'
  - operator: pdist
    target: pd
    versions: ==3.3.*
    reason: The infinity norm passes over NaN.
    severity: low
    symptoms: [finite]
    inputs: [nan, inf]
    when: p == np.inf
    satisfies: got >= 0
    example: {x: {dtype: float32, values: [[nan, 0.0], [0.0, 0.0]]}, p: {float: inf}}
    expected: '[nan]'
    observed: '[0]'
  - operator: pdist
    target: tf
    versions: ==2.21.*
    reason: Where two rows are equal, the gradient of tf.norm is 0 / 0, although 0 is a subgradient.
    severity: high
    verdict: disagree
    check: gradient
    symptoms: [nan]
    when: np.any(reference() == 0)
    example: {x: {dtype: float32, values: [[0.0], [0.0]]}, p: 2.0}
    expected: '[[0], [0]]'
    observed: '[[nan], [nan]]'
  - operator: pdist
    target: ms
    versions: ==2.10.*
    reason: The backward pass of float64 takes a step in float32, and has seven digits.
    severity: high
    check: gradient
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [[-0.97], [1.0]]}, p: 2.0}
    expected: '[[-1.5], [1.5]]'
    observed: '[[-1.4999998807907104], [1.4999998807907104]]'
  - operator: pinv
    target: ms
    versions: ==2.10.*
    reason: The backward pass of float64 takes a step in float32, and has seven digits.
    severity: high
    check: gradient
    dtypes: [float64]
    computes_in: float32
    example: {a: {dtype: float64, values: [[0.0], [3.0]]}, rtol: 0.0013}
    expected: '[[0.16666666666666666], [0.055555555555555546]]'
    observed: '[[0.1666666679084301], [0.05555555555555555]]'
  - operator: pinv
    target: ms
    versions: ==2.10.*
    reason: The backward pass raises for some batches of matrices that are not square.
    severity: high
    verdict: error
    check: gradient
    symptoms: [RuntimeError]
    message: must be equal to
    when: a.shape[-1] != a.shape[-2]
    example: {a: {dtype: float32, values: [[[0.0], [0.0]]]}, rtol: 0.0013}
    expected: a result
    observed: 'RuntimeError: For ''MatMulExt'' op, shape1[-1] must be equal to shape2[-2], but got 1 and 2. -----------------------------'
  - operator: qr
    target: ms
    versions: ==2.10.*
    reason: The Householder step squares the entries without scaling them, so they overflow or vanish.
    severity: medium
    inputs: [huge, tiny, subnormal]
    satisfies: np.isnan(got) | (abs(got - expected) <= 2 * abs(expected).max())
    example: {a: {dtype: float32, values: [[0.0], [2.0e+19]]}, mode: reduced}
    expected: '[[0], [2e+19]]'
    observed: '[[nan], [nan]]'
  - operator: qr
    target: pd
    versions: ==3.3.*
    reason: The Householder step squares the entries without scaling them, so they overflow or vanish.
    severity: medium
    inputs: [huge, tiny, subnormal]
    satisfies: np.isnan(got) | (abs(got - expected) <= 2 * abs(expected).max())
    example: {a: {dtype: float32, values: [[0.0], [-3.0e+19]]}, mode: reduced}
    expected: '[[0], [-3e+19]]'
    observed: '[[nan], [nan]]'
  - operator: qr
    target: pt
    versions: ==2.13.*
    reason: torch.linalg.qr gives NaN for subnormal input.
    severity: low
    symptoms: [nan]
    dtypes: [complex64, complex128]
    inputs: [subnormal]
    example: {a: {dtype: complex64, values: [[0.0+1e-40j]]}, mode: reduced}
    expected: '[[0.0+1e-40j]]'
    observed: '[[nan+nanj]]'
  - operator: qr
    target: tf
    versions: ==2.21.*
    reason: The Householder step squares the entries without scaling them, so they overflow or vanish.
    severity: medium
    inputs: [huge, tiny, subnormal]
    satisfies: np.isnan(got) | (abs(got - expected) <= 2 * abs(expected).max())
    example: {a: {dtype: float32, values: [[0.0], [-3.0e+19]]}, mode: reduced}
    expected: '[[0], [-3e+19]]'
    observed: '[[nan], [nan]]'
  - operator: renorm
    target: tf
    versions: ==2.21.*
    reason: The sum of squares is taken in the dtype itself and overflows, in float16 from a norm of 256.
    severity: high
    computes_in: own
    example: {x: {dtype: float16, values: [[1000.0]]}, p: 2, axis: 0, limit: 1.0}
    expected: '[[1]]'
    observed: '[[0]]'
  - operator: renorm
    target: ms
    versions: ==2.10.*
    reason: The sum of squares is held in float16, where it overflows.
    severity: medium
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [[-40000.0, -40000.0, -40000.0]]}, p: 2, axis: 0, limit: 1.0}
    expected: '[[-0.57735026, -0.57735026, -0.57735026]]'
    observed: '[[-0.0, -0.0, -0.0]]'
  - operator: renorm
    target: pt
    versions: ==2.13.*
    reason: It adds 1e-7 to the norm that it divides by, so a float64 result has seven digits.
    severity: high
    dtypes: [float64]
    behaves_as: np.where(reference() == x, x, reference() / (1 + 1e-7 * reference() / np.where(x == 0, 1, x) / limit))
    example: {x: {dtype: float64, values: [[2.0]]}, p: 2, axis: 0, limit: 1.0}
    expected: '[[1]]'
    observed: '[[0.9999999500000026]]'
  - operator: slogdet
    also: [logdet]
    target: pd
    versions: ==3.3.*
    reason: It takes the logarithm of the determinant, which overflows or underflows where the logarithm is moderate.
    severity: medium
    symptoms: [inexact, inf, nan, wrong]
    when: abs(np.linalg.slogdet(a)[1]) > 0.9 * np.log(finfo.max)
    example: {a: {dtype: float32, values: [[1000000000000000.0, 0, 0], [0, 1000000000000000.0, 0], [0, 0, 1000000000000000.0]]}}
    examples:
      logdet: {a: {dtype: float32, values: [[1000.0, -1.0, 1.0, -0.01, -1.0, 1.0, -0.1, -1.0, -1.0, -1.0, -1.0, -0.01, 1.0], [-1.0, 1000.0, 1.0, -0.1, -1.0, 1.0, 0.1, -1.0, -0.1, 0.1, -0.1, 1.0, 1.0], [1.0, 1.0, 1000.0, -1.0, -1.0, 1.0, -1.0, -1.0, -1.0, -0.01, -0.1, 0.1, 1.0], [-0.01, -0.1, -1.0, 1000.0, -1.0, 1.0, -0.1, -1.0, -1.0, 1.0, -1.0, -1.0, 1.0], [-1.0, -1.0, -1.0, -1.0, 1000.0, 1.0, 0.1, -1.0, -0.1, 0.001, -1.0, 1.0, -1.0], [1.0, 1.0, 1.0, 1.0, 1.0, 1000.0, -1.0, -0.1, 0.01, 0.1, -1.0, -1.0, 1.0], [-0.1, 0.1, -1.0, -0.1, 0.1, -1.0, 1000.0, -0.1, -1.0, -1.0, 0.1, -0.1, -0.01], [-1.0, -1.0, -1.0, -1.0, -1.0, -0.1, -0.1, 1000.0, -0.1, -1.0, 1.0, -0.01, -1.0], [-1.0, -0.1, -1.0, -1.0, -0.1, 0.01, -1.0, -0.1, 1000.0, -0.1, -1.0, -0.01, -1.0], [-1.0, 0.1, -0.01, 1.0, 0.001, 0.1, -1.0, -1.0, -0.1, 1000.0, 1.0, -0.1, -0.1], [-1.0, -0.1, -0.1, -1.0, -1.0, -1.0, 0.1, 1.0, -1.0, 1.0, 1000.0, -1.0, -1.0], [-0.01, 1.0, 0.1, -1.0, 1.0, -1.0, -0.1, -0.01, -0.01, -0.1, -1.0, 1000.0, 0.1], [1.0, 1.0, 1.0, 1.0, -1.0, 1.0, -0.01, -1.0, -1.0, -0.1, -1.0, 0.1, 1000.0]]}}
    expected: '103.61633'
    observed: inf
  - operator: solve
    target: ms
    versions: ==2.10.*
    reason: The gradient of a float64 matrix is computed and returned in float32.
    severity: high
    check: gradient
    symptoms: [layout]
    dtypes: [float64]
    example: {a: {dtype: float64, values: [[1.0]]}, b: {dtype: float64, values: [[0.0]]}}
    expected: a result
    observed: the gradient of a is float32 [1, 1], unlike a itself
  - operator: svd
    also: [svdvals]
    target: tf
    versions: ==2.21.*
    reason: Complex entries of very different sizes give inexact factors.
    severity: medium
    symptoms: [inexact, wrong]
    dtypes: [complex64, complex128]
    inputs: [huge]
    within: 4 * abs(expected).max()
    example: {a: {dtype: complex128, values: [[10.0-1.0j, 0.0+0.0j, 0.0+0.0j], [0.0+0.0j, 0.0+1e+154j, 0.0+0.0j]]}, full: true}
    expected: '[[1.0+0.0j, 0.0+0.0j, 0.0+0.0j], [0.0+0.0j, 1.0000000000000002+0.0j, 0.0+0.0j], [0.0+0.0j, 0.0+0.0j, 1.0+0.0j]]'
    observed: '[[1.0+0.0j, 0.0+0.0j, 0.0+0.0j], [0.0+0.0j, 1.01+0.0j, 0.0+0.0j], [0.0+0.0j, 0.0+0.0j, 1.0+0.0j]]'
  - operator: svd
    target: tf
    versions: ==2.21.*
    reason: Beside a very large entry, the singular vectors of a matrix that is not square are not of unit length.
    severity: medium
    symptoms: [inexact, wrong]
    dtypes: [float32, float64]
    inputs: [huge]
    within: 4 * abs(expected).max()
    example: {a: {dtype: float32, values: [[0.0, 0.0, 1.0e+19], [2.0, 0.1, 0.0]]}, full: false}
    expected: '[[1, 0], [0, 1]]'
    observed: '[[1, 0], [0, 1.0025003]]'
  - operator: svd
    target: ms
    versions: ==2.10.*
    reason: A complex matrix is not scaled first, so squares of its entries overflow or vanish.
    severity: medium
    symptoms: [finite, inexact, inf, nan, wrong]
    dtypes: [complex64, complex128]
    when: np.abs(a).max() > np.sqrt(finfo.max) / 8
    example: {a: {dtype: complex64, values: [[0.0+0.0j, -0.001+0.0j], [3.7e+19+0.0j, 0.0+0.0j]]}, full: false}
    expected: '[3.7e+19, 0.001]'
    observed: '[2.671374e+19+0.0j, 0.000721993+0.0j]'
  - operator: svdvals
    target: ms
    versions: ==2.10.*
    reason: Complex entries of very different sizes give inexact values.
    severity: medium
    symptoms: [inexact, wrong]
    dtypes: [complex64, complex128]
    inputs: [huge]
    within: 0.2 * abs(expected).max()
    example: {a: {dtype: complex64, values: [[10000.0+1.0j, -88.52284+30.0j, -0.0+0.001j, 10000.0+0.001j, -0.0+1.0j], [-0.001+0.001j, 1.0+0.001j, -0.001+1.4901161e-08j, 1.4901161e-08+1.4901161e-08j, 10000.0+10000.0j], [10000.0-3.6893486e+19j, 2.5+1.0j, -0.3+2.5j, 0.0-4.0j, 0.001-0.0j], [-1.0+30.0j, -10000.0-3.6893486e+19j, 88.52284-0.0j, 0.0-0.001j, -0.0+10.0j], [-10000.0+3.6893486e+19j, 1.4901161e-08-3.6893486e+19j, -3.6893486e+19-1.4901161e-08j, -30.0+10000.0j, -1.0-1.0j]]}}
    expected: '[7.127274e+19, 3.6893486e+19, 1.9097475e+19]'
    observed: '[7.1277143e+19+0.0j, 3.690467e+19+0.0j, 1.910188e+19+0.0j]'
  - operator: svdvals
    target: pd
    versions: ==3.3.*
    reason: With two or more batch axes the result loses one of them.
    severity: high
    verdict: error
    check: gradient
    symptoms: [ValueError]
    dtypes: [float32, float64]
    when: a.ndim > 3
    example: {a: {dtype: float32, values: [[[[0.0]], [[0.0]]], [[[0.0]], [[0.0]]]]}}
    expected: a result
    observed: 'ValueError: (InvalidArgument) Input(X) and Input(Y) has error dim. X_broadcast''s shape[1] must be equal to Y_broadcast''s'
  - operator: svdvals
    target: pd
    versions: ==3.3.*
    reason: With two or more batch axes the result loses one of them.
    severity: high
    check: gradient
    symptoms: [layout]
    when: a.ndim > 3
    example: {a: {dtype: float64, values: [[[[0.0]]], [[[0.0]]]]}}
    expected: a result
    observed: the gradient of a is float64 [2, 2, 1, 1], unlike a itself
  - operator: svdvals
    target: pd
    versions: ==3.3.*
    reason: With two or more batch axes the result loses one of them.
    severity: high
    check: shape
    symptoms: [shape]
    when: a.ndim > 3
    example: {a: {dtype: float32, values: [[[[0.0]]]]}}
    expected: shape [1, 1, 1]
    observed: shape [1, 1]
  - operator: svdvals
    target: pd
    versions: ==3.3.*
    reason: With a batch axis of size 1 the backward pass multiplies matrices of the wrong shapes.
    severity: high
    verdict: error
    check: gradient
    symptoms: [ValueError]
    when: a.ndim > 2 and 1 in a.shape[:-2]
    example: {a: {dtype: float32, values: [[[0.0], [0.0]]]}}
    expected: a result
    observed: 'ValueError: (InvalidArgument) In operator matmul, the [1] dimension of Input(X) must be equal to the [1] dimension of In'
  - operator: vecdot
    target: ms
    versions: ==2.10.*
    reason: The sum of no products is memory that was never written, not zero.
    severity: medium
    inputs: [empty]
    unstable: true
    after: {a: {dtype: float32, values: [[[[[[1.1591079, -1.4424537], [1.4558519, -0.67305636], [-1.3884158, -0.44440326]]], [[[-1.4097886, 0.95803845], [0.637496, 0.8010387], [-0.014129414, 1.5520567]]]]], [[[[[1.7495232, 0.040453658], [-0.29692957, -0.20538956], [-0.5943572, 1.3873092]]], [[[-0.87177306, 0.087982886], [-1.1643025, -0.34781504], [-1.2447236, -0.1420589]]]]]]}, b: {dtype: float32, values: [[[[[[0.91055477, 1.6586825], [-0.5623893, 0.68472654], [0.83325374, -0.08370154]]], [[[-2.390853, -0.17295289], [0.5175692, -1.8927917], [-0.9237555, -1.5072621]]]]], [[[[[-0.52890766, 0.6647049], [-0.43562332, 0.24001779], [-0.38358277, 0.0970028]]], [[[-0.31627756, 0.7582582], [-0.9597262, -0.25951454], [-0.24273914, 0.5989081]]]]]]}, axis: 1}
    example: {a: {dtype: float32, shape: [0], values: []}, b: {dtype: float32, shape: [0], values: []}, axis: 0}
    expected: '0'
    observed: '1.0554312'
  - operator: matrix_power
    target: ms
    versions: ==2.10.*
    reason: A float64 matrix is refused as singular if it is so at the precision of float32.
    severity: high
    verdict: error
    symptoms: [ValueError]
    message: 'For MatrixPower, negative power can not apply to singular ma'
    when: n < 0 and np.any(np.linalg.cond(a) > 1e6)
    dtypes: [float64]
    example: {a: {dtype: float64, values: [[[-1.0e-05, 0.0], [0.0, 100.0]]]}, n: -1}
    expected: a result
    observed: 'ValueError: For MatrixPower, negative power can not apply to singular matrix. ------------------------------------------'
  - operator: pinv
    target: ms
    versions: ==2.10.*
    reason: 'The gradient goes through that of the SVD, and lacks a term where two singular values are equal.'
    severity: high
    check: gradient
    symptoms: [wrong, inexact]
    when: 'a.shape[-1] > 1 and np.any(-np.diff(np.linalg.svd(a, compute_uv=False)) <= 64 * finfo.eps * np.abs(a).max())'
    within: 4 * abs(expected).max()
    example: {a: {dtype: float32, values: [[2.0, -1.0], [1.0, 2.0]]}, rtol: 0.0013}
    expected: '[[-0.01, 0.18], [-0.48, 0.14]]'
    observed: '[[-0.19999997, -0.020000001], [-0.09999999, 0.040000003]]'
  - operator: pinv
    target: pd
    versions: ==3.3.*
    reason: 'The gradient goes through that of the SVD, which is NaN or rounding noise where two singular values are equal.'
    severity: high
    check: gradient
    symptoms: [nan, inf, inexact, wrong]
    when: 'a.shape[-1] > 1 and np.any(-np.diff(np.linalg.svd(a, compute_uv=False)) <= 64 * finfo.eps * np.abs(a).max())'
    example: {a: {dtype: float32, values: [[2.0, -1.0], [1.0, 2.0]]}, rtol: 0.0013}
    expected: '[[-0.01, 0.18], [-0.48, 0.14]]'
    observed: '[[nan, nan], [nan, nan]]'
    firm: false
  - operator: pinv
    target: tf
    versions: ==2.21.*
    reason: 'The gradient goes through that of the SVD, and lacks a term where two singular values are equal.'
    severity: high
    check: gradient
    symptoms: [wrong, inexact]
    when: 'a.shape[-1] > 1 and np.any(-np.diff(np.linalg.svd(a, compute_uv=False)) <= 64 * finfo.eps * np.abs(a).max())'
    within: 4 * abs(expected).max()
    example: {a: {dtype: float64, values: [[0.0, 1.0], [1.0, 0.0]]}, rtol: 0.0013}
    expected: '[[-0.75, -2], [0.5, -1.5]]'
    observed: '[[-1.1249999999999998, -0.7499999999999998], [-0.7499999999999998, -1.1249999999999998]]'
  - operator: pinv.hermitian
    target: ms
    versions: ==2.10.*
    reason: With hermitian=True, a batch of matrices gives one matrix.
    severity: high
    check: shape
    when: a.ndim > 2
    example: {a: {dtype: float32, values: [[[2.0]]]}}
    expected: shape [1, 1, 1]
    observed: shape [1, 1]
  - operator: triangular_solve.lower
    target: pd
    versions: ==3.3.*
    reason: With unitriangular=True the diagonal and the upper triangle are not read, and still get a gradient.
    severity: high
    check: gradient
    argument: a
    when: unit
    satisfies: (expected == 0) & ~np.tri(a.shape[-1], k=-1, dtype=bool)
    example: {a: {dtype: float32, values: [[1.0]]}, b: {dtype: float32, values: [[1.0]]}, unit: true}
    expected: '[[0]]'
    observed: '[[-1.5]]'
  - operator: lu_solve
    target: tf
    versions: ==2.21.*
    reason: For a batch it raises if tf.linalg.lu was asked for an int64 permutation.
    severity: high
    verdict: error
    symptoms: [InvalidArgumentError]
    message: cannot compute Pack
    when: index_dtype == "int64" and a.ndim > 2
    example: {a: {dtype: float64, values: [[[1.0]]]}, b: {dtype: float64, values: [[[0.0]]]}, index_dtype: int64}
    expected: a result
    observed: 'InvalidArgumentError: cannot compute Pack as input #1(zero-based) was expected to be a int32 tensor but is a int64 tensor'
  - operator: lu_solve
    target: pd
    versions: ==3.3.*
    reason: With trans="T" the gradient of the factors is not that of the transposed system.
    severity: high
    check: gradient
    argument: a
    when: transposed and a.shape[-1] > 1
    example: {a: {dtype: float32, values: [[0.0, 1.0], [1.0, 1.0]]}, b: {dtype: float32, values: [[-1.0], [0.0]]}, transposed: true}
    expected: '[[2, -2], [-1.5, 1.5]]'
    observed: '[[2, -1], [-1.5, 3]]'
  - operator: lu_solve
    target: ms
    versions: ==2.10.*
    reason: With trans=1 the rows are permuted before the solve, where they should be after it.
    severity: high
    when: transposed and a.shape[-1] > 1
    example: {a: {dtype: float32, values: [[0.0, 1.0], [1.0, 1.0]]}, b: {dtype: float32, values: [[-1.0], [0.0]]}, transposed: true}
    expected: '[[1], [-1]]'
    observed: '[[0], [-1]]'
  - operator: matrix_norm
    target: ms
    versions: ==2.10.*
    reason: The norms that come from singular values ignore dtype.
    severity: high
    check: dtype
    when: dtype is not None and p in (2, -2, "nuc")
    example: {a: {dtype: float32, values: [[1.0]]}, p: 2, dtype: float64}
    expected: dtype float64
    observed: dtype float32
  - operator: det
    target: pd
    versions: ==3.3.*
    reason: A subnormal determinant counts as singular, and so the gradient is zero.
    severity: low
    check: gradient
    when: np.any(np.abs(np.linalg.det(a)) < finfo.tiny)
    satisfies: got == 0
    example: {a: {dtype: float64, values: [[-1.0e-309]]}}
    expected: '[[1.5]]'
    observed: '[[0]]'
  - operator: pinv
    target: pd
    versions: ==3.3.*
    reason: 'The gradient goes through that of the SVD, whose squares of singular values overflow.'
    severity: medium
    check: gradient
    symptoms: [nan]
    when: np.linalg.norm(a, 2, (-2, -1)).max() > np.sqrt(finfo.max)
    example: {a: {dtype: float32, values: [[-1.0e+20]]}, rtol: 0.0013}
    expected: '[[-1.5e-40]]'
    observed: '[[nan]]'
  - operator: renorm
    target: pd
    versions: ==3.3.*
    reason: 'The gradient of the scale is a power of the norm that underflows, so the scale counts as a constant.'
    severity: medium
    check: gradient
    symptoms: [wrong, inexact]
    when: np.abs(x).sum() > finfo.tiny ** (-1 / (p + 1))
    within: 3 * x.size * limit * finfo.tiny ** (1 / (p + 1))
    example: {x: {dtype: float32, values: [[1.0e+17]]}, p: 2, axis: 0, limit: 1.0}
    expected: '[[0]]'
    observed: '[[1.5e-17]]'
  - operator: det
    target: ms
    versions: ==2.10.*
    reason: 'The gradient goes through the inverse, which overflows for a matrix of subnormals.'
    severity: low
    check: gradient
    symptoms: [nan]
    inputs: [subnormal]
    example: {a: {dtype: float32, values: [[0.0, 0.0], [0.0, 1.0e-39]]}}
    expected: '[[1.5e-39, 0], [0, 0]]'
    observed: '[[0, nan], [0, nan]]'
  - operator: det
    target: ms
    versions: ==2.10.*
    reason: 'A complex pivot is divided by through the squares of its parts, which overflow.'
    severity: medium
    symptoms: [inf, nan]
    dtypes: [complex]
    when: np.abs(a).max() > finfo.max ** 0.5
    example: {a: {dtype: complex64, values: [[-10.0+0.0j, 10.0+1.0j, -0.0+0.0j], [1e+20+10000.0j, 0.001-1e+20j, -1.0+1.0j], [100.0-10000.0j, -100.0-1e+20j, 1.0-10000.0j]]}}
    expected: 9.0000004e+24+1.0001901e+25j
    observed: inf+infj
  - operator: pdist
    target: ms
    versions: ==2.10.*
    reason: 'A very small distance is taken for 0, and passes no gradient.'
    severity: medium
    check: gradient
    symptoms: [wrong]
    inputs: [tiny, subnormal]
    within: 2.5 * len(x)
    example: {x: {dtype: float32, values: [[-1.0e-20], [1.0e-20]]}, p: 1.0}
    expected: '[[-1.5], [1.5]]'
    observed: '[[0], [0]]'
  - operator: pinv
    target: ms
    versions: ==2.10.*
    reason: 'The gradient goes through that of the SVD, whose squares of singular values overflow.'
    severity: medium
    check: gradient
    symptoms: [nan]
    when: np.abs(a).max() > finfo.max ** 0.5 / 16
    example: {a: {dtype: float32, values: [[0.0, 1.0e+20], [1.0e+19, 0.0]]}, rtol: 0.0013}
    expected: '[[-7.5e-40, -2e-40], [5e-39, -1.5e-39]]'
    observed: '[[nan, nan], [nan, nan]]'
