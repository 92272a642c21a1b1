format: 1
findings:
  - operator: addbmm
    target: pt
    versions: ==2.13.*
    reason: 'The sum over the batch is rounded to the half dtype after each matrix, and so stalls.'
    severity: high
    symptoms: [inexact, wrong]
    dtypes: [float16, bfloat16]
    when: len(a) > 16
    example: {a: {dtype: float16, values: 1, shape: [4099, 1, 1]}, b: {dtype: float16, values: 1, shape: [4099, 1, 1]}, c: {dtype: float16, values: [[0]]}}
    expected: '[[4099]]'
    observed: '[[2048]]'
  - operator: det
    target: ms
    versions: ==2.10.*
    reason: 'The gradient is zero for a singular matrix, where the cofactors are right.'
    severity: high
    check: gradient
    symptoms: [wrong]
    when: np.linalg.cond(a) * finfo.eps > 0.1
    example: {a: {dtype: float32, values: [[1.0, 1.0], [1.0, 1.0]]}}
    expected: '[[1, -1], [-1, 1]]'
    observed: '[[0, 0], [0, 0]]'
  - operator: det
    target: ms
    versions: ==2.10.*
    reason: 'The gradient is det(a) times the inverse, from two factorisations, which loses the digits of the cofactors when a is ill-conditioned.'
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [float32]
    when: np.linalg.cond(a) > 1000
    example: {a: {dtype: float32, values: [[3.0012, 4.0], [6.0, 8.001192]]}}
    expected: '[[8.001192, -6], [-4, 3.0012]]'
    observed: '[[7.999421, -5.9986715], [-3.9991148, 3.000536]]'
  - operator: det
    target: pd
    versions: ==3.3.*
    reason: 'The gradient is zero for a singular matrix, where the cofactors are right.'
    severity: high
    check: gradient
    symptoms: [wrong]
    when: np.linalg.cond(a) * finfo.eps > 0.1
    example: {a: {dtype: float32, values: [[1.0, 1.0], [1.0, 1.0]]}}
    expected: '[[1, -1], [-1, 1]]'
    observed: '[[0, 0], [0, 0]]'
  - operator: det
    target: pt
    versions: ==2.13.*
    reason: 'The gradient is zero for a singular matrix, where the cofactors are right.'
    severity: high
    check: gradient
    symptoms: [wrong]
    when: np.linalg.cond(a) * finfo.eps > 0.1
    example: {a: {dtype: float32, values: [[1.0, 1.0], [1.0, 1.0]]}}
    expected: '[[1, -1], [-1, 1]]'
    observed: '[[0, 0], [0, 0]]'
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
    reason: 'The gradient is det(a) times the inverse, from two factorisations, which loses the digits of the cofactors when a is ill-conditioned.'
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [float32]
    when: np.linalg.cond(a) > 1000
    example: {a: {dtype: float32, values: [[3.0012, 4.0], [6.0, 8.001192]]}}
    expected: '[[8.001192, -6], [-4, 3.0012]]'
    observed: '[[7.9994545, -5.998697], [-3.9991312, 3.0005481]]'
  - operator: det
    target: tf
    versions: ==2.21.*
    reason: 'The gradient inverts the matrix, and so raises for a singular one, whose cofactors are right.'
    severity: high
    verdict: error
    check: gradient
    symptoms: [InvalidArgumentError]
    message: Input is not invertible
    dtypes: [float32, float64]
    example: {a: {dtype: float32, values: [[0.0]]}}
    expected: a result
    observed: 'InvalidArgumentError: {{function_node __wrapped__MatrixInverse_device_/job:localhost/replica:0/task:0/device:CPU:0}} Inp'
  - operator: inner
    target: pd
    versions: ==3.3.*
    reason: 'When an operand has one element it multiplies elementwise, and keeps the axis that it should sum over.'
    severity: high
    check: shape
    symptoms: [shape]
    when: a.size == 1 or b.size == 1
    example: {a: {dtype: float32, values: [0.0]}, b: {dtype: float32, values: [[0.0]]}}
    expected: 'shape [1]'
    observed: 'shape [1, 1]'
  - operator: logdet
    target: ms
    versions: ==2.10.*
    reason: 'It takes the logarithm of the determinant, which overflows or underflows where the logarithm is moderate.'
    severity: high
    symptoms: [inexact, inf, nan]
    when: 'abs(np.linalg.slogdet(a)[1]) > 0.9 * np.log(finfo.max)'
    example: {a: {dtype: float32, values: [[1000000000000000.0, 10000000000000.0, -10.0], [10000000000000.0, 1000000000000000.0, 10.0], [-10.0, 10.0, 1000000000000000.0]]}}
    expected: '103.61623'
    observed: inf
  - operator: lstsq
    target: pd
    versions: ==3.3.*
    reason: 'The default driver, gelsy, is given a pivot array that is not cleared, so it may skip pivoting and take too low a rank.'
    severity: high
    symptoms: [inexact, wrong]
    when: 'np.linalg.cond(a[..., :min(a.shape[-2:])]) * finfo.eps > 0.01'
    unstable: true
    example: {a: {dtype: float64, values: [[[0.0, 1.0]], [[0.0, -1.0]]]}, b: {dtype: float64, values: [[[0.0]], [[1.0]]]}}
    expected: '[[[0], [0]], [[0], [-1]]]'
    observed: '[[[0], [0]], [[0], [0]]]'
  - operator: lstsq
    target: pt
    versions: ==2.13.*
    reason: 'The default driver, gelsy, is given a pivot array that is not cleared, so it may skip pivoting and take too low a rank.'
    severity: high
    symptoms: [inexact, wrong]
    when: 'np.linalg.cond(a[..., :min(a.shape[-2:])]) * finfo.eps > 0.01'
    unstable: true
    example: {a: {dtype: float64, values: [[0.0, 1.0]]}, b: {dtype: float64, values: [[1.0]]}}
    expected: '[[0], [1]]'
    observed: '[[0], [0]]'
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
    also: [inner, tensordot]
    target: pd
    versions: ==3.3.*
    reason: Integer matrices are multiplied in float32.
    severity: medium
    symptoms: [wrong]
    dtypes: [int32, int64]
    inputs: [huge]
    example: {a: {dtype: int32, values: [[1]]}, b: {dtype: int32, values: [[1073741825]]}}
    expected: '[[1073741825]]'
    observed: '[[1073741824]]'
  - operator: matmul.mm
    target: ms
    versions: ==2.10.*
    reason: 'With an inner size of 0 the result is memory that was never written, not zeros.'
    severity: medium
    inputs: [empty]
    unstable: true
    after: {a: {dtype: complex128, values: [[0.11716496104662122-0.020001400137687936j, 0.5795929820787203-0.4301825621392696j, 0.1980822217872142+0.21224578502115485j, 2.651155565427234-0.8413925434306663j, -0.5248276811332797+0.2623138188118361j, 0.4667593322226749+0.223140448898144j], [0.3672648571577776-0.6398921491878338j, 1.437086607616809-0.9112043329059744j, 1.2203166099538572-0.8457581836434883j, -0.17764487175891122+0.19199654421560886j, -0.7886485563809802-0.4350732169140133j, -1.2329882585539862-0.4183484150542443j]]}, b: {dtype: complex128, values: [[0.6523543369052207+0.822403670044716j, 2.002149513407468-0.2585081744943025j, -0.5041598559124187-0.17143194954623162j], [-0.6954900500931559+0.7474290031638039j, 1.2463745427215518-0.34291855053624215j, -0.47733557150135647+1.0143906285107978j], [-0.10558322547025602+2.10718890833739j, -0.8391478054487715-1.5410439843167858j, -0.8724088935738158-0.9481595138937441j], [0.9958297117003794+0.2877721965291446j, -1.7098213370526574+1.0121570236863255j, -0.702022434717673-2.0304312743976958j], [0.8413138423105966-0.932020875266646j, -0.9235313364466089+0.2384048746782952j, 0.6584120585434146-0.9697439921059382j], [2.4939311440555576-1.4925873945995025j, -1.470048756968975-1.9019372234505079j, -1.0725673674689058-1.5935337587223588j]]}}
    example: {a: {dtype: int32, shape: [3, 0], values: []}, b: {dtype: int32, shape: [0, 2], values: []}}
    expected: '[[0, 0], [0, 0], [0, 0]]'
    observed: '[[0, 1074646453], [-597261857, 1073432902], [-121469194, -1073450405]]'
  - operator: pinv
    target: ms
    versions: ==2.10.*
    reason: mindspore.ops.pinv raises RuntimeError for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: 'For Svd, the input can not be a empty tensor, but got:'
    dtypes: [float32]
    inputs: [empty]
    example: {a: {dtype: float32, shape: [0, 1, 1], values: []}, rtol: 0.0013}
    expected: a result
    observed: 'RuntimeError: For Svd, the input can not be a empty tensor, but got: [const vector]{0, 1, 1} ---------------------------'
  - operator: pinv
    target: pd
    versions: ==3.3.*
    reason: 'For a complex matrix the result is conjugated wrongly: the pseudoinverse of i is i.'
    severity: high
    symptoms: [inexact, wrong]
    dtypes: [complex64, complex128]
    example: {a: {dtype: complex64, values: [[0.0+1.0j]]}, rtol: 0.0013}
    expected: '[[0.0-1.0j]]'
    observed: '[[0.0+1.0j]]'
  - operator: qr
    target: pd
    versions: ==3.3.*
    reason: 'The Householder step squares the entries without scaling them, which overflows.'
    severity: medium
    symptoms: [nan]
    inputs: [huge]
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
    reason: 'The Householder step squares the entries without scaling them, which overflows.'
    severity: medium
    symptoms: [nan]
    inputs: [huge]
    example: {a: {dtype: float32, values: [[0.0], [-3.0e+19]]}, mode: reduced}
    expected: '[[0], [-3e+19]]'
    observed: '[[nan], [nan]]'
  - operator: slogdet
    also: [logdet]
    target: pd
    versions: ==3.3.*
    reason: 'It takes the logarithm of the determinant, which overflows or underflows where the logarithm is moderate.'
    severity: high
    symptoms: [inexact, inf, nan, wrong]
    when: 'abs(np.linalg.slogdet(a)[1]) > 0.9 * np.log(finfo.max)'
    example: {a: {dtype: float32, values: [[1000000000000000.0, 0, 0], [0, 1000000000000000.0, 0], [0, 0, 1000000000000000.0]]}}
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
    observed: 'the gradient of a is float32 [1, 1], unlike a itself'
  - operator: vecdot
    target: ms
    versions: ==2.10.*
    reason: 'The sum of no products is memory that was never written, not zero.'
    severity: medium
    inputs: [empty]
    unstable: true
    after: {a: {dtype: float32, values: [[[[[[1.1591079, -1.4424537], [1.4558519, -0.67305636], [-1.3884158, -0.44440326]]], [[[-1.4097886, 0.95803845], [0.637496, 0.8010387], [-0.014129414, 1.5520567]]]]], [[[[[1.7495232, 0.040453658], [-0.29692957, -0.20538956], [-0.5943572, 1.3873092]]], [[[-0.87177306, 0.087982886], [-1.1643025, -0.34781504], [-1.2447236, -0.1420589]]]]]]}, b: {dtype: float32, values: [[[[[[0.91055477, 1.6586825], [-0.5623893, 0.68472654], [0.83325374, -0.08370154]]], [[[-2.390853, -0.17295289], [0.5175692, -1.8927917], [-0.9237555, -1.5072621]]]]], [[[[[-0.52890766, 0.6647049], [-0.43562332, 0.24001779], [-0.38358277, 0.0970028]]], [[[-0.31627756, 0.7582582], [-0.9597262, -0.25951454], [-0.24273914, 0.5989081]]]]]]}, axis: 1}
    example: {a: {dtype: float32, shape: [0], values: []}, b: {dtype: float32, shape: [0], values: []}, axis: 0}
    expected: '0'
    observed: '1.0554312'
