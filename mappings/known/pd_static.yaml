# Faults of paddle.jit.to_static.
format: 1
findings:
  - operator: floor_divide
    target: pd@static
    versions: ==3.3.*
    reason: 'A Python number is cast to the integer tensor''s dtype, where it wraps. The eager call widens the tensor.'
    severity: high
    through: [scalar]
    dtypes: [int8, uint8, int16]
    behaves_as: 'reference(y=y.astype(dtypes[''x'']))'
    example: {x: {dtype: int8, values: [-9]}, y: {dtype: int64, values: 200}, usage: {mixed: true, scalar: y}}
    expected: '[-1]'
    observed: '[0]'
  - operator: full_like
    target: pd@static
    versions: ==3.3.*
    reason: 'In a program the fill value is held as a float32, so a float64 or int64 result has only that dtype''s digits.'
    severity: high
    satisfies: got == np.float32(fill)
    example: {x: {dtype: float32, values: [0.0]}, dtype: float64, n: 2, fill: 0.2}
    expected: '[0.2]'
    observed: '[0.20000000298023224]'
  - operator: full
    target: pd@static
    versions: ==3.3.*
    reason: 'In a program the fill value passes through float64, which rounds an int64 above 2**53.'
    severity: high
    when: fill > 2**53
    within: 2.0 ** -52 * abs(expected)
    example: {shape: [1], dtype: int64, n: 9007199254740993, fill: 9007199254740993}
    expected: '[9007199254740993]'
    observed: '[9007199254740992]'
  - operator: fftfreq
    also: [rfftfreq, blackman_window, hamming_window, kaiser_window]
    target: pd@static
    versions: ==3.3.*
    reason: 'Arithmetic with a Python float becomes paddle.scale, which in a program holds that number as a float32.'
    severity: high
    when: dtype == 'float64'
    computes_in: float32
    example: {n: 2, d: 3.0, dtype: float64}
    examples:
      rfftfreq: {n: 6, d: 0.5, dtype: float64}
      hamming_window: {length: 2, periodic: false, dtype: float64}
      kaiser_window: {beta: 0.7, length: 2, periodic: false, dtype: float64}
    expected: '[0.0, -0.16666666666666666]'
    observed: '[0.0, -0.1666666716337204]'
  - operator: nan_to_num
    target: pd@static
    versions: ==3.3.*
    reason: 'The largest float64, which is to replace an infinity, is held as a float32 and so is infinite itself.'
    severity: low
    dtypes: [float64]
    when: np.isposinf(x) & (posinf is None) | np.isneginf(x) & (neginf is None)
    satisfies: np.isinf(got)
    example: {x: {dtype: float64, values: [inf]}, nan: 0.0, posinf: null, neginf: null}
    expected: '[1.7976931348623157e+308]'
    observed: '[inf]'
  - operator: deg2rad
    also: [rad2deg, sinc, mvlgamma, gaussian_nll_loss, multilabel_margin_loss, poisson_loss, poisson_nll_loss, multi_head_attention]
    target: pd@static
    versions: ==3.3.*
    reason: 'Arithmetic with a Python float becomes paddle.scale, which in a program holds that number as a float32.'
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [1.0]}}
    examples:
      rad2deg: {x: {dtype: float64, values: [1.0]}}
      sinc: {x: {dtype: float64, values: [0.75]}}
      mvlgamma: {x: {dtype: float64, values: [2.0]}, p: 2}
      gaussian_nll_loss: {variance: {dtype: float64, values: [1.0]}, x: {dtype: float64, values: [0.0]}, target: {dtype: float64, values: [0.0]}, full: true, reduction: none}
      multilabel_margin_loss: {x: {dtype: float64, values: [[0.0, 0.0, 0.0]]}, labels: {dtype: int64, values: [[2, 0, 0]]}, reduction: none}
      poisson_loss: {x: {dtype: float64, values: [0.0]}, target: {dtype: float64, values: [1.0]}, reduction: none, eps: 1.0e-07}
      poisson_nll_loss: {x: {dtype: float64, values: [0.0]}, target: {dtype: float64, values: [2.0]}, full: true, reduction: none}
    expected: '[0.017453292519943295]'
    observed: '[0.01745329238474369]'
  - operator: cbrt
    also: [rms_norm, ndtr]
    target: pd@static
    versions: ==3.3.*
    reason: 'Arithmetic with a Python float becomes paddle.scale, which in a program holds that number as a float32.'
    severity: high
    verdict: disagree
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [2.0]}}
    examples: {rms_norm: {x: {dtype: float64, values: [-0.001]}, weight: null, eps: 1.0e-05, rank: 1}, ndtr: {x: {dtype: float64, values: [1.0]}}}
    expected: '[1.2599210498948732]'
    observed: '[1.2599210585704357]'
  - operator: clip_by_global_norm
    target: pd@static
    versions: ==3.3.*
    reason: 'In a program, need_clip is False for a tensor that is not a parameter, so its gradient is not clipped.'
    severity: high
    behaves_as: (x, y)
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [2.0]}, max_norm: 1.0, norm: null}
    expected: '[1]'
    observed: '[2]'
  - operator: diagonal
    also: ['*']
    target: pd@static
    versions: ==3.3.*
    reason: 'An eager call makes a view without a kernel. Where a program finds none for the dtype, an assertion fails.'
    severity: high
    verdict: error
    message: kernel output args (0) defs should equal op outputs
    dtypes: [float16, bfloat16, int16, complex64, complex128]
    example: {x: {dtype: bfloat16, values: [[-0.40625, -0.27929688, 0.796875, -0.10498047, -1.7734375]]}, offset: 0, order: [1, 0]}
    expected: a result
    observed: 'RuntimeError: (PreconditionNotMet) op [pd_op.diagonal] kernel output args (0) defs should equal op outputs (1) [Hint: Ex'
  - operator: setitem
    target: pd@static
    versions: ==3.3.*
    reason: 'With two index tensors that are apart, the values are transposed by a permutation of the wrong length.'
    severity: high
    verdict: error
    message: dimension should be equal to or greater than the axis's size
    when: again
    example: {index: {dtype: int64, values: [0]}, values: {dtype: bfloat16, values: [[[0.0, 0.0]], [[0.0, 0.0]]]}, x: {dtype: bfloat16, shape: [2, 2, 2, 2], values: 0.0}, before: 0, new: 0, between: 1, after: 0, again: 1}
    expected: a result
    observed: 'ValueError: (InvalidArgument) The input tensor''s dimension should be equal to or greater than the axis''s size. But recei'
  - operator: stft
    target: pd@static
    versions: ==3.3.*
    reason: 'It takes len() of the window, which a value of a program does not have.'
    severity: high
    verdict: error
    message: has no len()
    example: {x: {dtype: float32, values: [[0.0, 0.0]]}, window: {dtype: float32, values: [0.0, 0.0]}, size: 2, hop: 1, center: false, margin: 0, pad_mode: reflect, normalized: false, onesided: true}
    expected: a result
    observed: 'TypeError: object of type ''paddle.base.libpaddle.pir.Value'' has no len()'
  - operator: trapezoid
    also: [cumulative_trapezoid]
    target: pd@static
    versions: ==3.3.*
    reason: 'In a program, a gather that moves no elements has the shape of one along the first axis.'
    severity: high
    check: shape
    when: axis % y.ndim != 0 and (y.size == 0 or y.shape[axis] == 1)
    example: {y: {dtype: float32, values: [[0.0]]}, x: null, dx: 1.0, axis: 1}
    expected: shape [1]
    observed: shape [0]
  - operator: trapezoid
    also: [cumulative_trapezoid]
    target: pd@static
    versions: ==3.3.*
    reason: 'In a program, a gather from an empty tensor has the shape of one along the first axis, and no memory for it.'
    severity: medium
    verdict: error
    message: Tensor holds no memory
    when: axis % y.ndim != 0 and y.size == 0
    example: {y: {dtype: float32, shape: [0, 2], values: []}, x: null, dx: 1.0, axis: 1}
    expected: a result
    observed: 'RuntimeError: PreconditionNotMetError: Tensor holds no memory. Call Tensor::mutable_data firstly.'
  - operator: cosine_similarity
    target: pd@static
    versions: ==3.3.*
    reason: 'The square of eps, which bounds the divisor, is held as a float32.'
    severity: medium
    dtypes: [float64]
    when: np.any(np.sum(x * x, axis) * np.sum(y * y, axis) < eps ** 2)
    behaves_as: np.sum(x * y, axis) / np.sqrt(np.maximum(np.sum(x * x, axis) * np.sum(y * y, axis), float(np.float32(eps ** 2))))
    example: {x: {dtype: float64, values: [2.0]}, y: {dtype: float64, values: [1.0e-154]}, axis: 0}
    expected: '2e-146'
    observed: '1.9999999831376165e-146'
  - operator: gaussian_nll_loss
    target: pd@static
    versions: ==3.3.*
    reason: 'A program asserts that the variance is positive, where the eager call takes 0 and clamps it.'
    severity: high
    verdict: error
    message: of AssertOp must be true
    when: np.any(variance == 0)
    example: {variance: {dtype: float32, values: [0.0]}, x: {dtype: float32, values: [0.0]}, target: {dtype: float32, values: [0.0]}, full: false, reduction: none}
    expected: a result
    observed: 'ValueError: InvalidArgumentError: The condition variable of AssertOp must be true, but received false.'
  - operator: tensor_split
    target: pd@static
    versions: ==3.3.*
    reason: 'A program refuses more sections than the axis has elements, where the eager call gives empty ones.'
    severity: high
    verdict: error
    message: len(num_or_sections) must not be more than
    when: sections > x.shape[axis]
    example: {x: {dtype: float32, values: [0.0]}, axis: 0, sections: 2}
    expected: a result
    observed: 'AssertionError: len(num_or_sections) must not be more than input.shape[dim].'
  - operator: narrow
    target: pd@static
    versions: ==3.3.*
    reason: 'It reads the strides of its input, which a value of a program does not have.'
    severity: high
    verdict: error
    message: has no attribute 'strides'
    example: {x: {dtype: float32, values: [0.0]}, axis: 0, start: 0, length: 1}
    expected: a result
    observed: "AttributeError: 'paddle.base.libpaddle.pir.Value' object has no attribute 'strides'"
  - operator: topk
    target: pd@static
    versions: ==3.3.*
    reason: 'For an empty tensor, the result keeps the size -1 that stood for k in the program, and cannot be read.'
    severity: medium
    verdict: error
    message: negative dimensions are not allowed
    inputs: [empty]
    example: {x: {dtype: float32, shape: [1, 0], values: []}, axis: 0, k: 1, largest: true}
    expected: a result
    observed: 'ValueError: negative dimensions are not allowed'
  - operator: gather
    target: pd@static
    versions: ==3.3.*
    reason: 'In a program, a gather that moves no elements has the shape of one along the first axis.'
    severity: medium
    check: shape
    inputs: [empty]
    when: axis % x.ndim != 0
    example: {x: {dtype: float32, values: [[0.0]]}, index: {dtype: int64, shape: [0], values: []}, axis: 1}
    expected: shape [1, 0]
    observed: shape [0, 1]
  - operator: getitem
    target: pd@static
    versions: ==3.3.*
    reason: 'None between two index tensors binds the second to the new axis, for which it may be out of range.'
    severity: high
    verdict: error
    message: has wrong value
    when: after and again
    example: {x: {dtype: float32, shape: [2, 2, 2, 2], values: 0.0}, index: {dtype: int32, values: [1]}, before: 0, new: 0, between: 0, after: 1, again: 1}
    expected: a result
    observed: 'ValueError: InvalidArgumentError: Input(index[-1)] has wrong value, it is [1]'
  - operator: slogdet
    target: pd@static
    versions: ==3.3.*
    reason: 'In a program the result''s shape lacks the first axis, which holds the sign and the logarithm.'
    severity: high
    check: shape
    symptoms: [shape]
    example: {a: {dtype: float32, values: [[1.0]]}}
    expected: shape [], []
    observed: shape []
  - operator: slogdet
    target: pd@static
    versions: ==3.3.*
    reason: 'In a program the result''s shape lacks the first axis, so the backward pass gets a cotangent of another shape.'
    severity: high
    verdict: error
    check: gradient
    message: The grad tensor of SlogDet should contain two grad
    example: {a: {dtype: float32, values: [[1.0]]}}
    expected: a result
    observed: 'ValueError: InvalidArgumentError: The grad tensor of SlogDet should contain two grad: sign and absslogdet, but here 1.'
  - operator: logdet
    target: pd@static
    versions: ==3.3.*
    reason: 'In a program the shape of slogdet''s result lacks the first axis, so the logarithm cannot be picked from it.'
    severity: high
    verdict: error
    message: slice_item 1 at dim 0
    example: {a: {dtype: float32, values: [[1.0]]}}
    expected: a result
    observed: 'IndexError: slice_item 1 at dim 0 should be >= 0 and < x.shape[0]: 1'
  - operator: lstsq
    target: pd@static
    versions: ==3.3.*
    reason: 'It has no gradient, and a program gives zeros for it.'
    severity: high
    check: gradient
    satisfies: got == 0
    example: {a: {dtype: float32, values: [[1.0]]}, b: {dtype: float32, values: [[1.0]]}}
    expected: '[[-1.5]]'
    observed: '[[0]]'
  - operator: matrix_exp
    target: pd@static
    versions: ==3.3.*
    reason: 'The backward program reads a variable that the forward one did not keep.'
    severity: high
    verdict: error
    check: gradient
    message: should exist
    example: {a: {dtype: float32, values: [[0.0, 0.0], [0.0, 0.0]]}}
    expected: a result
    observed: 'ValueError: (InvalidArgument) The variable middle_1 should exist'
  - operator: percentage_error
    also: [softcap_attention]
    target: pd@static
    versions: ==3.3.*
    reason: 'In a program a Python number is held as a float32, so a float64 result has seven digits.'
    severity: high
    verdict: disagree
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [[1.0]]}, target: {dtype: float64, values: [[0.0]]}}
    expected: '[1000000000]'
    observed: '[999999988.3139027]'
