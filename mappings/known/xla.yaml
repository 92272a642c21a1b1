# Faults of TensorFlow under tf.function, with and without XLA.
format: 1
findings:
  - operator: ldexp
    target: tf@xla
    versions: ==2.21.*
    reason: 'From 64 elements on, 2 ** exponent in float16 is 1 for a positive exponent and NaN for a negative one.'
    severity: high
    dtypes: [float16]
    when: (x.size >= 32) & (exponent != 0)
    symptoms: [nan, wrong, finite, inexact]
    satisfies: np.isnan(got) | (got == x) | (np.abs(exponent / 1) > 2 ** 24)
    example: {x: {dtype: float16, shape: [64], values: -12.0}, exponent: {dtype: int32, shape: [64], values: -12}}
    expected: '[-0.0029296875, -0.0029296875, -0.0029296875, -0.0029296875, -0.0029296875, -0.0029296875] at [[0], [1], [2], [3], [4], [5]]'
    observed: '[nan, nan, nan, nan, nan, nan] at [[0], [1], [2], [3], [4], [5]]'
  - operator: maximum
    also: [minimum]
    target: tf@xla
    versions: ==2.21.*
    reason: 'A NaN operand can be dropped, where the eager call returns it.'
    severity: low
    symptoms: [inf, finite]
    when: np.isnan(x) | np.isnan(y)
    satisfies: '(got == x) | (got == y) | (got == 0) & (np.fmin(abs(x), abs(y)) < finfo.tiny)'
    example: {x: {dtype: float32, values: [inf]}, y: {dtype: float32, values: [nan]}}
    examples: {minimum: {x: {dtype: float32, values: [inf]}, y: {dtype: float32, values: [nan]}}}
    expected: '[nan]'
    observed: '[inf]'
    url: 'https://github.com/tensorflow/tensorflow/issues/116992'
  - operator: hypot
    target: tf@xla
    versions: ==2.21.*
    reason: 'The maximum of the sizes drops a NaN, so NaN beside zero gives 0.'
    severity: low
    symptoms: [finite]
    when: np.isnan(x) | np.isnan(y)
    satisfies: got == 0
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [nan]}}
    expected: '[nan]'
    observed: '[0]'
  - operator: unfold
    target: tf@xla
    versions: ==2.21.*
    reason: 'Patches are taken by a convolution, so an infinity or NaN spreads to its whole patch.'
    severity: low
    symptoms: [nan]
    inputs: [nan, inf]
    example: {x: {dtype: float32, values: [[[[nan, 0.0, 0.0]]]]}, kernel: [1, 3], stride: 1, padding: 0, dilation: 1}
    expected: '[[[nan], [0], [0]]]'
    observed: '[[[nan], [nan], [nan]]]'
  - operator: svdvals
    also: [svd, pinv, matrix_rank]
    target: tf@xla
    versions: ==2.21.*
    reason: 'The SVD squares the elements, which overflow or vanish.'
    severity: medium
    when: np.abs(a).max() > finfo.max ** 0.5 / 16 or np.abs(a).max() < finfo.tiny ** 0.5 * 16
    symptoms: [nan, wrong, inexact]
    example: {a: {dtype: float32, values: [[4.855436e+19, -1.6877219e+19], [3.4652099e+19, -8.471029e+19], [4.2076375e+19, -9.819542e+18]]}}
    examples: {svd: {a: {dtype: float32, values: [[5.308319e+18, -2.0593505e+19, -6.9630633e+19, -3.6059977e+19], [2.8725408e+19, 3.937999e+19, 2.057143e+19, -2.168036e+19], [1.2136316e+19, 2.8052427e+19, -5.35724e+18, 2.0278172e+19], [-1.1487503e+19, -6.6370095e+18, -1.1328299e+19, -4.877338e+19], [3.3696412e+19, -1.3508801e+19, 1.9234947e+19, 2.0953683e+18], [-5.092621e+19, 6.178283e+19, -7.009192e+19, -1.2674526e+19], [2.0955214e+19, 3.4625435e+19, 2.0130362e+19, 3.1260756e+19]]}, full: false}, pinv: {a: {dtype: float32, values: [[-7.1075686e+19, 6.04304e+19, -5.0509084e+19], [4.3951438e+18, -6.7884147e+19, 2.1425242e+19], [-2.8747642e+19, -5.622949e+18, 1.6648657e+19], [2.9932442e+18, 9.612828e+18, -3.741888e+19]]}, rtol: 0.0013}, matrix_rank: {a: {dtype: float32, values: [[[9.86116e+18, -4.3835145e+19], [2.4815505e+19, 2.712362e+19]], [[-1.8611915e+19, 4.455922e+19], [-1.4820367e+19, -1.5467167e+19]], [[-2.6017482e+19, 1.332852e+19], [-8.547352e+18, 4.8791695e+19]]]}, tol: 0.7}}
    expected: '[1.0371732e+20, 4.6136005e+19]'
    observed: '[nan, nan]'
  - operator: pinv
    target: tf@xla
    versions: ==2.21.*
    reason: 'The SVD is not iterated to float64 precision, and about ten digits are right.'
    severity: high
    dtypes: [float64]
    within: 1.0e-06 * abs(expected).max()
    example: {a: {dtype: float64, values: [[1.2038421040182896, -0.33590754153951974, 0.14618049391508445], [1.0963065099117637, -2.326405536889337, 0.9514556857087558], [0.19817115001795635, 0.14983394739099126, 0.5870411042710352], [-0.011784283826215089, -0.26686181506021067, -0.9635609525486759]]}, rtol: 0.0013}
    expected: '[[0.9360242007154121, -0.13662647451226734, 0.12064784844682268, 0.08059655173732883], [0.36170398090846967, -0.4397676607777579, 0.22103095672609196, -0.24470804583699116], [-0.19132347119159504, 0.132841971900792, 0.38567930504407, -0.7006976602125243]]'
    observed: '[[0.9360242007194062, -0.1366264745003823, 0.1206478484476494, 0.08059655173672269], [0.3617039809428679, -0.4397676606753849, 0.2210309567332131, -0.24470804584221145], [-0.19132347112096157, 0.13284197211100573, 0.38567930505869275, -0.7006976602232434]]'
  - operator: pinv
    target: tf
    versions: ==2.21.*
    reason: 'The gradient goes through that of the SVD, whose squares of singular values overflow.'
    severity: medium
    check: gradient
    symptoms: [nan]
    when: np.abs(a).max() > finfo.max ** 0.5 / 16
    example: {a: {dtype: float32, values: [[-7.1075686e+19, 6.04304e+19], [4.3951438e+18, -6.7884147e+19]]}, rtol: 0.0013}
    expected: '[[-2.72145e-40, 8.1396e-41], [-8.27363e-40, -1.28175e-40]]'
    observed: '[[nan, nan], [nan, nan]]'
  - operator: amax
    also: [amin]
    target: tf@xla
    versions: ==2.21.*
    reason: 'The reduction passes over a NaN, where the eager call returns it.'
    severity: low
    symptoms: [inf, finite]
    inputs: [nan]
    satisfies: 'np.isnan(expected) & (np.isin(got, x) | np.isinf(got))'
    example: {x: {dtype: float32, values: [[nan, 0.83192104, -0.052981302], [1.2360878, -0.9864554, 0.16630296]]}, axes: [0, -1], keepdims: false}
    examples: {amin: {x: {dtype: float32, values: [[nan, 0.84762067, 0.48781034], [-0.88880104, 1.0745355, 0.09845884]]}, axes: null, keepdims: true}}
    expected: nan
    observed: '1.2360878'
    url: 'https://github.com/tensorflow/tensorflow/issues/116992'
  - operator: ptp
    also: [max_pool1d]
    target: tf@xla
    versions: ==2.21.*
    reason: 'The maximum passes over a NaN, where the eager call returns it.'
    severity: low
    symptoms: [inf, finite]
    inputs: [nan]
    satisfies: np.isnan(expected)
    example: {x: {dtype: float32, values: [[nan, 1.2638698, 0.63477755], [0.2506899, -0.6512449, 2.0504231]]}, axis: -1, keepdims: true}
    examples: {max_pool1d: {x: {dtype: float32, values: [[[nan, 0.162149, -0.6040263, 0.43703303, 0.5553183, -1.6635804, -0.36641288, -1.5909832]]]}, kernel: 1, padding: 0, stride: 3, ceil_mode: false, dilation: 1, other_format: true}}
    expected: '[[nan], [2.701668]]'
    observed: '[[0.6290922], [2.701668]]'
  - &exp2
    operator: exp2
    target: tf@graph
    versions: ==2.21.*
    reason: Keras writes the base as a Python number, which a graph makes float32 whatever the exponent's dtype.
    severity: high
    verdict: error
    symptoms: [TypeError]
    message: of 'Pow' Op has type
    dtypes: [float64, float16, bfloat16]
    example: {x: {dtype: float64, values: 0.0}}
    expected: '1'
    observed: "TypeError: Input 'y' of 'Pow' Op has type float64 that does not match type float32 of argument 'x'."
  - {<<: *exp2, target: tf@xla}
  - &longer_window
    operator: adaptive_avg_pool1d
    also: [adaptive_avg_pool2d, adaptive_avg_pool3d]
    target: tf@graph
    versions: ==2.21.*
    reason: Keras also pools with a window one longer than it needs. Where that exceeds the axis, as in global pooling, the graph cannot be built.
    severity: high
    verdict: error
    symptoms: [ValueError]
    message: Negative dimension size
    when: np.min(size) == 1 or 1 in x.shape[2:]
    example: {x: {dtype: float32, values: [[[0.0, 1.0]]]}, size: 1}
    examples:
      adaptive_avg_pool2d: {x: {dtype: float32, values: [[[[0.0, 1.0]]]]}, size: [1, 1]}
      adaptive_avg_pool3d: {x: {dtype: float32, values: [[[[[0.0, 1.0]]]]]}, size: [1, 1, 1]}
    expected: '[[[0.5]]]'
    observed: 'ValueError: Negative dimension size caused by subtracting 3 from 2'
  - {<<: *longer_window, target: tf@xla}
  - &cudnn_ctc
    operator: ctc_loss
    target: tf@graph
    versions: ==2.21.*
    reason: A graph also traces the call for cuDNN, which takes no float64, even where there is no GPU.
    severity: high
    verdict: error
    symptoms: [TypeError]
    message: CTCLossV2
    dtypes: [float64]
    example: {x: {dtype: float64, shape: [5, 1, 2], values: 0.0}, labels: {dtype: int32, values: [[0]]}, frames: [5], lengths: [1], reduction: none}
    expected: '[0.7576857016975165]'
    observed: "TypeError: Input 'inputs' of 'CTCLossV2' Op has type float64 that does not match expected type of float32."
  - {<<: *cudnn_ctc, target: tf@xla}
  - operator: mish
    target: tf@graph
    versions: ==2.21.*
    reason: Grappler fuses the formula into a oneDNN kernel, whose code for a tensor of rank 0 gives NaN where exp(x) overflows.
    severity: high
    symptoms: [nan]
    dtypes: [float32, bfloat16]
    when: (x.ndim == 0) & (x > np.log(finfo.max))
    example: {x: {dtype: float32, values: 100.0}}
    expected: '100'
    observed: nan
  - operator: trunc_divide
    target: tf@graph
    versions: ==2.21.*
    reason: Grappler leaves out a division by the constant 1, and the truncation with it.
    severity: high
    through: [scalar]
    dtypes: [float]
    when: y == 1
    behaves_as: x / y
    example: {x: {dtype: float32, values: [0.5]}, y: {dtype: int64, values: 1}, usage: {mixed: true, scalar: y}}
    expected: '[0]'
    observed: '[0.5]'
  - operator: conv3d
    target: tf@graph
    versions: ==2.21.*
    reason: >-
      With oneDNN, Grappler fuses a tf.pad into the convolution. Where the result would have one element a sample without the
      padding, a transposition that follows is dropped.
    severity: high
    check: shape
    symptoms: [shape]
    when: >-
      padding > 0 and len(weight) == 1 and
      np.all(np.abs(np.array(x.shape[2:]) - dilation * (np.array(weight.shape[2:]) - 1) - 1) < stride)
    unstable: true
    example: {x: {dtype: float32, values: [[[[[1.0]]]]]}, weight: {dtype: float32, values: [[[[[1.0]]]]]}, padding: 1, bias: null, groups: 1, stride: 1, dilation: 1}
    expected: shape [1, 1, 3, 3, 3]
    observed: shape [1, 3, 3, 3, 1]
  - operator: acos
    also: [acosh, asin, asinh, atan, atanh]
    target: tf@xla
    versions: ==2.21.*
    reason: 'The sign of a zero part is ignored, so one side of a branch cut gets the value of the other.'
    severity: medium
    dtypes: [complex]
    when: (x.real == 0) & np.signbit(x.real) | (x.imag == 0) & np.signbit(x.imag)
    behaves_as: reference(x=x + 0j)
    example: {x: {dtype: complex64, values: [2.0-0.0j]}}
    examples:
      acosh: {x: {dtype: complex64, values: [0.0-0.0j]}}
      asin: {x: {dtype: complex64, values: [2.0-0.0j]}}
      asinh: {x: {dtype: complex64, values: [0.0+0.0j, -0.0+4.0j]}}
      atan: {x: {dtype: complex64, values: [-0.0+infj]}}
      atanh: {x: {dtype: complex64, values: [1e+20-0.0j]}}
    expected: '[0.0+1.316958j]'
    observed: '[0.0-1.316958j]'
  - operator: abs
    also: [sqrt]
    target: tf@xla
    versions: ==2.21.*
    reason: The larger part of a complex number is found by a maximum that drops NaN.
    severity: low
    symptoms: [finite, nan]
    dtypes: [complex]
    when: np.isnan(x)
    satisfies: 'np.isinf(x) | (abs(got) <= 2 * np.fmax(abs(x.real), abs(x.imag)) + 2 * (got != 0))'
    example: {x: {dtype: complex64, values: [0.0+nanj]}}
    examples:
      sqrt: {x: {dtype: complex64, values: [0.0+nanj]}}
    expected: '[nan]'
    observed: '[0]'
  - operator: atan
    also: [atanh]
    target: tf@xla
    versions: ==2.21.*
    reason: 'Beside an infinite part, a part that is NaN gives pi / 2 with a sign, where C99 and NumPy give NaN.'
    severity: low
    symptoms: [finite]
    dtypes: [complex]
    when: np.isinf(x) & np.isnan(x)
    satisfies: 'np.isclose(abs(got), np.pi / 2)'
    example: {x: {dtype: complex64, values: [nan+infj]}}
    examples:
      atanh: {x: {dtype: complex64, values: [inf+nanj]}}
    expected: '[nan+0.0j]'
    observed: '[-1.5707964+0.0j]'
  - operator: cos
    also: [sin]
    target: tf@xla
    versions: ==2.21.*
    reason: The exponential of the imaginary part overflows before it is halved.
    severity: medium
    symptoms: [inf, nan]
    dtypes: [complex]
    when: abs(x.imag) > np.log(finfo.max) - 1
    example: {x: {dtype: complex64, values: [1.0-88.0j]}}
    examples:
      sin: {x: {dtype: complex64, values: [1.0-89.0j]}}
    expected: '[4.4619146e+37+6.9490197e+37j]'
    observed: '[inf+infj]'
  - operator: exp
    target: tf@xla
    versions: ==2.21.*
    reason: A real part of -inf gives NaN if the imaginary part is not finite. C99 and NumPy give 0.
    severity: low
    symptoms: [nan]
    dtypes: [complex]
    when: np.isneginf(x.real) & ~np.isfinite(x.imag)
    example: {x: {dtype: complex64, values: [-inf+infj]}}
    expected: '[0.0+0.0j]'
    observed: '[nan+nanj]'
  - operator: sin
    target: tf@xla
    versions: ==2.21.*
    reason: 'The hyperbolic sine of the imaginary part is a difference of exponentials, which cancels near zero.'
    severity: high
    symptoms: [inexact, wrong]
    dtypes: [complex]
    when: abs(x.imag) < 0.1
    within: finfo.eps
    example: {x: {dtype: complex64, values: [0.0+0.001j]}}
    expected: '[0.0+0.0010000002j]'
    observed: '[0.0+0.0010000169j]'
  - operator: reciprocal
    also: [rsqrt, sqrt]
    target: tf@xla
    versions: ==2.21.*
    reason: 'The complex gradient lacks the conjugate of the slope, so it has the right size and another angle.'
    severity: high
    check: gradient
    through: [complex]
    symptoms: [inexact, wrong]
    satisfies: 'np.isclose(abs(got), abs(expected), 1e-3, 0)'
    example: {x: {dtype: complex64, values: [1.0+1.0j]}, usage: {derivative: complex}}
    examples:
      rsqrt: {x: {dtype: complex64, values: [0.0+2.0j]}, usage: {derivative: complex}}
      sqrt: {x: {dtype: complex64, values: [0.0+2.0j]}, usage: {derivative: complex}}
    expected: '[-0.875-0.75j]'
    observed: '[0.875+0.75j]'
  - operator: average
    target: tf@xla
    versions: ==2.21.*
    reason: 'Two divisions by the sum of the weights become one by its square, which overflows float16, so that term of the gradient is lost.'
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [float16]
    when: weights.sum(axis).max() > 255
    argument: [weights]
    within: abs(x).max() / 100
    example: {x: {dtype: float16, values: [1.0]}, weights: {dtype: float16, values: [1000.0]}, axis: null}
    expected: '[0]'
    observed: '[0.0015001297]'
  - operator: integer_mean
    target: tf@xla
    versions: ==2.21.*
    reason: 'A sum of int32 wraps around, although the mean fits and the eager call gives it.'
    severity: medium
    dtypes: [int32]
    when: 'np.abs(np.sum(x / 1, axes and tuple(axes), keepdims=keepdims)) >= 2.0**31'
    satisfies: 'np.abs(got / 1) <= 2.0**31 / ref.reduction.count(x, axes, keepdims)'
    example: {x: {dtype: int32, values: [-3, -2147483647]}, axes: null, keepdims: false}
    expected: '-1073741825'
    observed: '1073741823'
  - operator: local_response_norm
    target: tf@xla
    versions: ==2.21.*
    reason: 'The lowering multiplies float16 by its float32 sums without a cast, and XLA rejects its own program.'
    severity: high
    verdict: error
    symptoms: [InternalError]
    message: different precisions
    dtypes: [float16]
    example: {x: {dtype: float16, values: [[[[0.0]]]]}, size: 3, alpha: 1.0, beta: 0.75, k: 1.0, other_format: false}
    expected: a result
    observed: 'InternalError: during context [Unknown]: Seen floating point types of different precisions in %LRN.23 = f32[1,1,1,1]{3,2'
  - operator: max_pool2d
    target: tf@xla
    versions: ==2.21.*
    reason: 'A NaN in a window can be skipped, so the maximum is that of the other elements, or -inf if there are none.'
    severity: low
    symptoms: [finite, inf]
    inputs: [nan]
    satisfies: 'np.isin(got, x) | (got == -np.inf)'
    example: {x: {dtype: float64, values: [[[[nan], [nan], [nan], [nan]]]]}, kernel: [4, 1], padding: 0, stride: 1, ceil_mode: false, dilation: 1, other_format: false}
    expected: '[[[[nan]]]]'
    observed: '[[[[-inf]]]]'
  - operator: vector_norm
    target: tf@xla
    versions: ==2.21.*
    reason: 'The maximum or minimum passes over a NaN, where the eager call returns it.'
    severity: low
    symptoms: [finite, inf]
    inputs: [nan]
    when: abs(p) == np.inf
    satisfies: 'np.isin(got, abs(x)) | np.isinf(got)'
    example: {x: {dtype: float16, values: [nan, 0.0]}, p: {float: inf}, axis: null, keepdims: false, dtype: null}
    expected: nan
    observed: '0'
  - operator: bucketize
    also: [searchsorted]
    target: tf@xla
    versions: ==2.21.*
    reason: 'NaN is placed first, where the eager call places it last.'
    severity: low
    symptoms: [wrong]
    inputs: [nan]
    satisfies: got == 0
    example: {x: {dtype: float32, values: [nan]}, boundaries: [0.0], right: true, index_dtype: null}
    examples:
      searchsorted: {sequence: {dtype: float32, values: [0.0]}, values: {dtype: float32, values: [nan]}, right: true, index_dtype: null, by_sorter: false}
    expected: '[1]'
    observed: '[0]'
  - operator: cosine_similarity
    target: tf@xla
    versions: ==2.21.*
    reason: 'The slope of rsqrt is the cube of its result, which is subnormal in float16 for a norm past 25 and vanishes past 256.'
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [float16]
    when: 'max(np.square(x).sum(axis).max(), np.square(y).sum(axis).max()) > 625'
    within: '0.02'
    example: {x: {dtype: float16, values: [[[39.875], [80.625]], [[-59.59375], [98.125]], [[-58.90625], [-147.75]]]}, y: {dtype: float16, values: [[[19.046875], [-49.03125]], [[-18.9375], [-30.65625]], [[3.298828125], [8.0078125]]]}, axis: 0, eps: 1.0e-08}
    expected: '[[[0.006692485], [0.0013949755]], [[-0.0043104896], [0.00042213738]], [[0.008891095], [0.0010415711]]]'
    observed: '[[[0.006702423], [0.0014820099]], [[-0.004310608], [0.0005288124]], [[0.008895874], [0.00088119507]]]'
  - operator: digamma
    target: tf@xla
    versions: ==2.21.*
    reason: 'The derivative is a zeta function whose series takes nine steps whatever x is, so it is wrong below about -5.'
    severity: high
    check: gradient
    symptoms: [nan, inf, inexact, wrong]
    when: x < -4
    example: {x: {dtype: float64, values: [-45.2]}}
    expected: '[42.81745556672476]'
    observed: '[-0.03282144766240266]'
  - operator: polygamma
    target: tf@xla
    versions: ==2.21.*
    reason: 'It is a zeta function whose series takes nine steps whatever x is, so it is wrong below about -5.'
    severity: high
    symptoms: [nan, inf, inexact, wrong]
    when: x < -4
    example: {x: {dtype: float32, values: [-8.4]}, n: 1}
    expected: '[10.799333]'
    observed: '[10.2195835]'
  - operator: polygamma
    target: tf@xla
    versions: ==2.21.*
    reason: At infinity it gives NaN instead of the limit 0.
    severity: low
    symptoms: [nan]
    when: np.isposinf(x)
    example: {x: {dtype: float32, values: [inf]}, n: 1}
    expected: '[0]'
    observed: '[nan]'
  - operator: lgamma
    also: [mvlgamma]
    target: tf@xla
    versions: ==2.21.*
    reason: 'Larger terms cancel near its zeros, which leaves an error of some 1e-6 in float32, however small the result.'
    severity: high
    symptoms: [inexact, wrong]
    dtypes: [float32]
    when: abs(x) < 6
    within: '8e-06'
    example: {x: {dtype: float32, values: [1.999]}}
    expected: '[-0.00042248153]'
    observed: '[-0.0004210472]'
  - operator: ndtri
    target: tf@xla
    versions: ==2.21.*
    reason: 'It is erfinv(2 * x - 1), and that difference loses the digits of a small x.'
    severity: high
    when: x < 0.01
    behaves_as: np.sqrt(2) * scipy.special.erfinv(2 * x - 1)
    example: {x: {dtype: float32, values: [1.78e-05]}}
    expected: '[-4.1343246]'
    observed: '[-4.134424]'
  - operator: interpolate_bilinear
    also: [interpolate_bilinear.fitted]
    target: tf@xla
    versions: ==2.21.*
    reason: 'In half precision the gradient of a resize is read as another dtype than it has, and is garbage.'
    severity: high
    check: gradient
    symptoms: [nan, inf, inexact, wrong]
    dtypes: [float16, bfloat16]
    example: {x: {dtype: float16, values: [[[[0.0]]]]}, size: [1, 1], align_corners: false, half_pixel: true, other_format: false}
    examples:
      interpolate_bilinear.fitted: {x: {dtype: float16, shape: [1, 1, 3, 3], values: 0.0}, bounds: [3, 3], size: [3, 3]}
    expected: '[[[[1.5]]]]'
    observed: '[[[[0]]]]'
  - operator: interpolate_linear
    target: tf@xla
    versions: ==2.21.*
    reason: 'In half precision the gradient of a resize comes as float32, and XLA rejects its own program.'
    severity: high
    verdict: error
    check: gradient
    symptoms: [InternalError]
    message: different precisions
    dtypes: [float16, bfloat16]
    example: {x: {dtype: float16, values: [[[0.0]]]}, size: [1], align_corners: false, other_format: false}
    expected: a result
    observed: 'InternalError: during context [Unknown]: Seen floating point types of different precisions in %StridedSliceGrad.17 = f32'
  - operator: interpolate_bilinear
    also: [interpolate_linear, interpolate_bilinear.fitted]
    target: tf@xla
    versions: ==2.21.*
    reason: 'A resize is a product with a matrix of weights, so an infinity or NaN spreads to outputs that give it no weight.'
    severity: low
    symptoms: [nan]
    inputs: [nan, inf]
    example: {x: {dtype: float32, values: [[[[0.0, 0.0, inf]]]]}, size: [1, 1], align_corners: false, half_pixel: false, other_format: false}
    examples:
      interpolate_bilinear.fitted: {x: {dtype: float32, values: [[[[0.0, 0.0, 0.0], [0.0, 0.0, nan], [0.0, 0.0, 0.0]]]]}, bounds: [3, 3], size: [3, 3]}
      interpolate_linear: {x: {dtype: float32, values: [[[nan, 0.0, 0.0]]]}, size: [6], align_corners: false, other_format: false}
    expected: '[[[[0]]]]'
    observed: '[[[[nan]]]]'
  - operator: poisson_nll_loss
    target: tf@xla
    versions: ==2.21.*
    reason: 'The exponential is clamped just past overflow and fused with the subtraction, which brings it back into range.'
    severity: medium
    symptoms: [finite]
    when: (x > np.log(finfo.max)) & (x * target > finfo.max / 100)
    example: {x: {dtype: float32, values: [1.0e+38, 0.0]}, target: {dtype: float32, values: [1.0, 1.0]}, full: false, reduction: none}
    expected: '[inf, 1]'
    observed: '[2.6757926e+38, 1]'
  - operator: strided_slice
    target: tf@xla
    versions: ==2.21.*
    reason: The gradient of an empty slice with a step is longer than the tensor.
    severity: high
    check: gradient
    symptoms: [layout]
    when: 'abs(step) > 1 and x[:, start:stop:step].size == 0'
    example: {x: {dtype: float32, values: [[0.0, 0.0, 0.0]]}, start: 0, stop: 0, step: 2}
    expected: a result
    observed: 'the gradient of x is float32 [1, 4], unlike x itself'
  - operator: igamma
    also: [igammac]
    target: tf@xla
    versions: ==2.21.*
    reason: The series has no limit on its steps, and does not end when a and x are large and close.
    severity: high
    verdict: timeout
    symptoms: [hang]
    when: (a > 1e7) & (np.abs(x / a - 1) < 1e-4)
    example: {a: {dtype: float64, values: [1.0e+19]}, x: {dtype: float64, values: [1.0e+19]}}
    expected: a result
    observed: no result after 5 s
  - operator: betainc
    target: tf@xla
    versions: ==2.21.*
    reason: 'Logs of gamma functions cancel in the common factor, which costs digits as a and b grow.'
    severity: high
    symptoms: [inexact]
    within: 'finfo.eps * (8 * (a + b) * abs(np.log(a + b)) * abs(expected) + 256 * np.minimum(1e3 * abs(expected), 1))'
    example: {x: {dtype: float32, values: [0.6]}, a: {dtype: float32, values: [997.0]}, b: {dtype: float32, values: [430.0]}}
    expected: '[4.5600514e-15]'
    observed: '[4.5536538e-15]'
  - operator: igamma
    also: [igammac]
    target: tf@xla
    versions: ==2.21.*
    reason: 'The log of Gamma(a) overflows, and the result is NaN.'
    severity: medium
    symptoms: [nan]
    when: a > finfo.max / 1000
    example: {a: {dtype: float32, values: [3.0e+38]}, x: {dtype: float32, values: [6.0]}}
    examples:
      igammac: {a: {dtype: float32, values: [2.0e+38]}, x: {dtype: float32, values: [10.0]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: igammac
    target: tf@xla
    versions: ==2.21.*
    reason: 'Outside its domain it gives 1, or 0 for an infinite x, where the eager call gives NaN.'
    severity: medium
    symptoms: [finite]
    when: ~(a >= 0) | ~(x >= 0)
    satisfies: (got == 1) | (got == 0) & np.isposinf(x)
    example: {a: {dtype: float32, values: [1.0]}, x: {dtype: float32, values: [-1.0]}}
    expected: '[nan]'
    observed: '[1]'
  - operator: zeta
    target: tf@xla
    versions: ==2.21.*
    reason: 'The series takes nine steps whatever q is, so it is wrong below about -5.'
    severity: high
    symptoms: [nan, inf, inexact, wrong]
    when: q < -4
    example: {s: {dtype: float64, values: [2.0]}, q: {dtype: float64, values: [-8.4]}}
    expected: '[10.799324402180485]'
    observed: '[10.219567177778973]'
  - operator: zeta
    target: tf@xla
    versions: ==2.21.*
    reason: The terms of the tail are 0 times infinity where s or q is very large.
    severity: high
    symptoms: [nan]
    when: (s > 1e3) | np.isposinf(q)
    example: {s: {dtype: float32, values: [100000.0]}, q: {dtype: float32, values: [2.0]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: zeta
    target: tf@xla
    versions: ==2.21.*
    reason: A pole in q is returned before s is checked.
    severity: medium
    symptoms: [inf]
    when: (s < 1) & (q < finfo.tiny) & ((q == np.floor(q)) | (abs(q) < finfo.tiny))
    example: {s: {dtype: float32, values: [0.0]}, q: {dtype: float32, values: [0.0]}}
    expected: '[nan]'
    observed: '[inf]'
  - operator: conv2d.layer
    also: [conv1d.layer, depthwise_conv2d]
    target: tf@xla
    versions: ==2.21.*
    reason: 'In float64 a grouped convolution is a whole one with zero weights, so an infinity or NaN spreads to the other groups.'
    severity: low
    symptoms: [nan]
    dtypes: [float64]
    inputs: [nan, inf]
    example: {x: {dtype: float64, values: [[[[nan]], [[0.0]]]]}, weight: {dtype: float64, values: [[[[0.0]]], [[[0.0]]]]}, padding_mode: zeros, bias: null, groups: 2, stride: 1, padding: 0, dilation: 1, other_format: false}
    examples:
      conv1d.layer: {x: {dtype: float64, values: [[[nan], [0.0]]]}, weight: {dtype: float64, values: [[[0.0]], [[0.0]]]}, padding_mode: zeros, bias: null, groups: 2, stride: 1, padding: 0, dilation: 1, other_format: false}
      depthwise_conv2d: {x: {dtype: float64, values: [[[[nan]], [[0.0]]]]}, weight: {dtype: float64, values: [[[[0.0]]], [[[0.0]]]]}, stride: 1, padding: 0, dilation: 1, other_format: false}
    expected: '[[[[nan]], [[0]]]]'
    observed: '[[[[nan]], [[nan]]]]'
  - operator: conv_transpose2d
    target: tf@xla
    versions: ==2.21.*
    reason: 'The simplifier swaps the operands of a strided convolution whose kernel is longer than its input, and then fails its own check.'
    severity: high
    verdict: crash
    symptoms: [SIGABRT]
    when: 'stride > 1 and padding > 0 and np.greater(weight.shape[2:], x.shape[2:]).any()'
    example: {x: {dtype: float32, values: [[[[-0.23073189, 0.20716225, -1.1529335, 0.3510857], [-1.8552606, 1.5061343, 0.05093925, -0.16232027]]]]}, weight: {dtype: float32, values: [[[[-0.36335865, 2.3462644], [2.1926246, -1.19507], [0.41086334, 0.68817365]]]]}, bias: {dtype: float32, values: [-0.13201855]}, output_padding: 0, sized: false, groups: 1, stride: 2, padding: 1, dilation: 1, other_format: false}
    expected: a result
    observed: 'SIGABRT: the process was killed ( @ 0x7f959cfa6ce3 cfunction_call)'
  - operator: div
    target: tf@xla
    versions: ==2.21.*
    reason: 'Two divisions by y become one by its square, which overflows float16, so the gradient of y is 0.'
    severity: high
    check: gradient
    symptoms: [wrong]
    dtypes: [float16]
    when: abs(y) > 255
    argument: [y]
    satisfies: got == 0
    example: {x: {dtype: float16, values: [1.0]}, y: {dtype: float16, values: [-1000.0]}}
    expected: '[-1.5e-06]'
    observed: '[-0.0]'
  - operator: eigvalsh
    also: [eigh]
    target: tf@xla
    versions: ==2.21.*
    reason: 'The real eigenvalues of a complex matrix are read as if they were complex, so they are paired up and end in whatever memory held.'
    severity: high
    symptoms: [nan, inf, inexact, wrong]
    dtypes: [complex]
    unstable: true
    example: {a: {dtype: complex64, values: [[0.0+0.0j, 0.0+0.0j], [0.0+0.0j, 0.0+0.0j]]}, triangle: L}
    expected: '[0, 0]'
    observed: '[0.0+0.0j, -6.0459816e-30+4.5768e-41j]'
  - operator: eigh
    also: [svd]
    target: tf@xla
    versions: ==2.21.*
    reason: 'The Jacobi iteration stops short of float64 precision, and about nine digits are right.'
    severity: high
    symptoms: [inexact, wrong]
    dtypes: [float64]
    within: 1.0e-06 * abs(expected).max()
    example: {a: {dtype: float64, values: [[0.0, -1.0, 1.0], [-1.0, -1.0, 0.0], [1.0, 0.0, 0.0]]}, upper: false}
    examples:
      svd: {a: {dtype: float64, values: [[-0.42172628638030624, 0.0, 0.7757608900335801, -0.333606212481763, -0.7698001621604531], [0.0, 0.1371912471242448, 0.0, -0.4395265929041749, 0.8957433329390033], [0.0, 0.0, 0.35377292039034786, 0.0, 0.0]]}, full: false}
    expected: '[[-1.0028870095490916e-16, -0.9999999999999996, 0.9999999999999996], [-0.9999999999999996, -0.9999999999999992, -2.678928042940121e-16], [0.9999999999999996, -2.679199093483242e-16, -1.9041300654276672e-16]]'
    observed: '[[8.464184486764101e-10, -1.0000000002348612, 0.9999999988141922], [-1.0000000002348612, -1.0000000019018909, -7.625981512259959e-10], [0.9999999988141922, -7.625981512395484e-10, 1.0554725700753255e-09]]'
  - operator: relu6
    target: tf@xla
    versions: ==2.21.*
    reason: 'The clamp drops a NaN, where the eager call returns it.'
    severity: low
    symptoms: [finite]
    when: np.isnan(x)
    satisfies: (got == 0) | (got == 6)
    example: {x: {dtype: float32, values: [nan]}}
    expected: '[nan]'
    observed: '[0]'
  - operator: slice_scatter
    target: tf@xla
    versions: ==2.21.*
    reason: The update of an empty tensor gets no output.
    severity: medium
    verdict: error
    symptoms: [InternalError]
    message: Missing xla_context
    inputs: [empty]
    example: {x: {dtype: float32, shape: [0, 1], values: []}, values: {dtype: float32, shape: [0, 1], values: []}, axis: -1, start: 0, stop: 1, step: 1}
    expected: a result
    observed: 'InternalError: Missing xla_context 0-th output from {{node TensorStridedSliceUpdate}} tf2xla conversion failed while con'
  - operator: take_along_axis
    target: tf@xla
    versions: ==2.21.*
    reason: 'The gradient of its gather is built with a wrong order of axes, and cannot be compiled.'
    severity: high
    verdict: error
    check: gradient
    symptoms: [InvalidArgumentError]
    when: axis < 0
    example: {x: {dtype: float32, values: [[0.0]]}, index: {dtype: int64, values: [[0]]}, broadcast: true, axis: -1, k: 1}
    expected: a result
    observed: 'InvalidArgumentError: 0 is duplicated in the input. Stack trace for op definition: File "tmp/wt/fb/pytest_craft/runner/b'
  - operator: cond
    target: tf@xla
    versions: ==2.21.*
    reason: 'The Jacobi iteration stops early, so singular vectors of close values, and the gradient with them, have three digits.'
    severity: high
    verdict: disagree
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [float32]
    when: 'p in (2, -2)'
    within: 0.01 * abs(expected).max()
    example: {a: {dtype: float32, values: [[[[203.20203, 99.950615, 100.5474, 99.137115, 100.363625, 99.37597], [97.89374, 203.68881, 100.70201, 101.371216, 100.30961, 99.780205], [99.45317, 99.7111, 204.21704, 100.97754, 100.21301, 100.523964], [100.25403, 99.28806, 101.34247, 201.91528, 100.569275, 99.96381], [100.52935, 99.15134, 102.96382, 101.69502, 202.59085, 99.5679], [99.06222, 101.153145, 99.7089, 100.6579, 99.6074, 202.07843]], [[203.59833, 99.17462, 100.25304, 98.46258, 102.20904, 100.13951], [100.27684, 202.12967, 100.5, 101.50466, 96.661514, 100.20813], [100.68431, 98.768234, 202.53705, 99.31837, 100.18832, 99.433334], [98.85611, 100.40956, 100.5, 203.9942, 101.06261, 99.257286], [100.37143, 102.64408, 99.81833, 99.795364, 202.93478, 101.14991], [100.6044, 100.528984, 98.847374, 99.606415, 99.361244, 203.0775]], [[202.1854, 100.09774, 98.92463, 101.05268, 100.633995, 100.91941], [101.66468, 202.46606, 98.34011, 100.90908, 101.32648, 100.51871], [101.806244, 100.17672, 202.53748, 99.20285, 99.15351, 98.601166], [98.73138, 99.94625, 99.577065, 203.95128, 101.78315, 97.883194], [99.83281, 99.91087, 99.431526, 99.60176, 201.76144, 100.39481], [100.14828, 102.21776, 98.584114, 100.115974, 101.711105, 202.2369]]]]}, p: 2}
    expected: '[0.0055100895, -5.1521765e-06, 0.0013691895, -0.0017094458, 0.005716245, -0.0014933546] at [[0, 0, 1, 3], [0, 0, 1, 4], [0, 0, 1, 5], [0, 0, 2, 3], [0, 0, 3, 1], [0, 0, 3, 2]]'
    observed: '[0.005608963, -8.6607644e-05, 0.0013423815, -0.0016432907, 0.005813706, -0.0014265315] at [[0, 0, 1, 3], [0, 0, 1, 4], [0, 0, 1, 5], [0, 0, 2, 3], [0, 0, 3, 1], [0, 0, 3, 2]]'
  - operator: quantize_per_channel
    also: [dequantize_per_channel]
    target: tf@xla
    versions: ==2.21.*
    reason: 'By channel, the lowering makes a broadcast that it then calls illegal.'
    severity: high
    verdict: error
    symptoms: [InvalidArgumentError]
    message: failed to legalize operation
    example: {x: {dtype: float32, values: [[0.0]]}, scale: {dtype: float32, values: [1.0]}, zero: {dtype: int32, values: [0]}, axis: 0, across: [-1, 1], dtype: int8, low: -128, high: 127}
    examples:
      dequantize_per_channel: {x: {dtype: int8, values: [[0]]}, scale: {dtype: float32, values: [1.0]}, zero: {dtype: int32, values: [0]}, axis: 0, across: [-1, 1]}
    expected: a result
    observed: 'InvalidArgumentError: TF to XLA legalization failed: <unknown>:0: error: loc(fused["UniformQuantize:", "UniformQuantize"'
  - operator: fake_quantize_per_tensor
    also: [fake_quantize_per_channel]
    target: tf@xla
    versions: ==2.21.*
    reason: 'The level is scaled and shifted in one fused multiply-add, so the level of zero is not exactly zero.'
    severity: high
    symptoms: [wrong]
    dtypes: [float32]
    within: finfo.eps * 2 ** bits * np.max(scale)
    satisfies: expected == 0
    example: {x: {dtype: float32, values: [0.0]}, bits: 8, scale: 0.1, zero: 3}
    examples:
      fake_quantize_per_channel: {x: {dtype: float32, values: [0.0]}, scale: {dtype: float32, values: [3.0]}, zero: {dtype: int32, values: [3]}, bits: 8, axis: 0, across: [-1]}
    expected: '[0]'
    observed: '[-7.450581e-09]'
  - operator: sparsemax
    target: tf@xla
    versions: ==2.21.*
    reason: 'It counts the ranks with a float16 range, whose length a graph cannot infer.'
    severity: high
    verdict: error
    symptoms: [ValueError]
    message: Unsupported dtype
    dtypes: [float16]
    example: {x: {dtype: float16, values: [0.0]}, axis: 0}
    expected: a result
    observed: 'ValueError: Unsupported dtype19 for ''{{node range}} = Range[Tidx=DT_HALF](range/start, range/Cast, range/delta)'' with in'
  - operator: sparsemax
    target: tf@graph
    versions: ==2.21.*
    reason: 'It counts the ranks with a float16 range, whose length a graph cannot infer.'
    severity: high
    verdict: error
    symptoms: [ValueError]
    message: Unsupported dtype
    dtypes: [float16]
    example: {x: {dtype: float16, values: [0.0]}, axis: 0}
    expected: a result
    observed: 'ValueError: Unsupported dtype19 for ''{{node range}} = Range[Tidx=DT_HALF](range/start, range/Cast, range/delta)'' with in'
