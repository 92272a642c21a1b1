# Faults of mindspore.jit.
format: 1
findings:
  - operator: trunc_divide
    target: ms@graph
    versions: ==2.10.*
    reason: 'The float64 quotient is truncated in float32, with that dtype''s digits and range.'
    severity: high
    dtypes: [float64]
    behaves_as: np.trunc((x / y).astype('float32'))
    example: {x: {dtype: float64, values: [-0.9999999999999775]}, y: {dtype: float64, values: [1.0000000023467859]}}
    expected: '[-0.0]'
    observed: '[-1]'
  - operator: fmod
    target: ms@graph
    versions: ==2.10.*
    reason: 'The float64 quotient is truncated in float32, with that dtype''s digits and range.'
    severity: high
    dtypes: [float64]
    behaves_as: x - np.trunc((x / y).astype('float32')) * y
    computes_in: own
    example: {x: {dtype: float64, values: [-0.9999999997671694]}, y: {dtype: float64, values: [1.0000000000230997]}}
    expected: '[-0.9999999997671694]'
    observed: '[2.559303879934305e-10]'
  - operator: logaddexp.numpy
    target: ms
    versions: ==2.10.*
    reason: 'It takes exp of each operand, whose kernel gives 0 slightly above the least normal result.'
    severity: high
    symptoms: [inf]
    dtypes: [float32]
    when: 'np.maximum(x, y) < -87'
    example: {x: {dtype: float32, values: [-107.158104]}, y: {dtype: float32, values: [-87.00654]}}
    expected: '[-87.00654]'
    observed: '[-inf]'
  - operator: full
    also: [full_like, linspace, hann_window]
    target: ms@graph
    versions: ==2.10.*
    reason: 'A Python float in a graph is a float32, so a float64 result has only that dtype''s digits.'
    severity: high
    when: dtype == 'float64'
    symptoms: [inexact]
    computes_in: float32
    example: {shape: [2, 2], dtype: float64, n: 9007199254740993, fill: 900719925474099.2}
    examples:
      full_like: {x: {dtype: float32, values: [[0.41035298, 0.2865692, -0.43081266, 0.33097732, 1.0651884], [1.0102924, 0.69856685, -0.09487048, 0.74449426, -0.77330405], [-0.7398385, -2.355297, -1.5856633, 0.57478744, -0.32165036]]}, dtype: float64, n: 2, fill: 0.2}
      linspace: {start: -7.3, stop: 9.1, steps: 1, dtype: float64}
      hann_window: {length: 4, periodic: false, dtype: float64}
    expected: '[[900719925474099.2, 900719925474099.2], [900719925474099.2, 900719925474099.2]]'
    observed: '[[900719938895872, 900719938895872], [900719938895872, 900719938895872]]'
  - operator: fmod
    target: ms@graph
    versions: ==2.10.*
    reason: A subnormal divisor is read as zero, in some graphs and not in others.
    severity: low
    symptoms: [flush]
    when: np.abs(y) < finfo.tiny
    unstable: true
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [1.83671e-40, 1.83671e-40]}}
    expected: '[0, 0]'
    observed: '[nan, nan]'
  - operator: vander
    target: ms
    versions: ==2.10.*
    reason: 'A subnormal is read as 0, where the gradient of x ** 0 comes out as 0 * inf.'
    severity: low
    check: gradient
    symptoms: [nan]
    when: (x != 0) & (np.abs(x) < finfo.tiny)
    example: {x: {dtype: float32, values: [-5.22847e-40, -2.55866e-40, -6.21316e-40, -4.63536e-40, -1.277264e-39]}, columns: 5, increasing: false}
    expected: '[0.75, -0.75, 2, 2.5, -0.5]'
    observed: '[nan, nan, nan, nan, nan]'
  - operator: amax
    also: [var, std, amin, nanmax, nanmin, ptp, var_mean, std_mean, maxout]
    target: ms@graph
    versions: ==2.10.*
    reason: 'The backward graph makes a float32 where the input has another dtype, and a reshape then meets too many or too few bytes.'
    severity: high
    verdict: error
    check: gradient
    symptoms: [RuntimeError]
    message: 'For ''Reshape'', the size of'
    dtypes: [float64, float16]
    example: {x: {dtype: float16, values: [0.0]}, axes: null, keepdims: false}
    examples:
      var: {x: {dtype: float64, values: [0.0]}, correction: 0, axes: null, keepdims: false}
      std: {x: {dtype: float64, values: [0.0]}, correction: 0, axes: null, keepdims: false}
    expected: a result
    observed: 'RuntimeError: For ''Reshape'', the size of ''input_x'': {4} is not equal to the size of the first output: {2} --------------'
  - operator: prod
    target: ms@graph
    versions: ==2.10.*
    reason: 'In float16 the backward graph gives zeros, or whatever memory held.'
    severity: high
    check: gradient
    symptoms: [inexact, wrong, nan, inf]
    dtypes: [float16]
    unstable: true
    example: {x: {dtype: float16, values: [1.0]}, axis: null, keepdims: false}
    expected: '[1.5]'
    observed: '[0]'
  - operator: prod
    target: ms@graph
    versions: ==2.10.*
    reason: 'The backward graph divides the product by each factor, so where the product underflows every gradient is 0.'
    severity: medium
    check: gradient
    symptoms: [wrong]
    when: 'np.abs(np.prod(x, axis, keepdims=True)) < finfo.tiny'
    satisfies: got == 0
    example: {x: {dtype: float32, values: [0.7, 1.2e-38]}, axis: null, keepdims: false}
    expected: '[1.8e-38, 1.05]'
    observed: '[0, 0]'
  - operator: clip_by_norm
    target: ms@graph
    versions: ==2.10.*
    reason: 'In a graph the root of a norm of 0 is differentiated although nothing is clipped, which gives NaN.'
    severity: high
    check: gradient
    symptoms: [nan]
    dtypes: [float32, float64, float16]
    when: 'np.sum(np.abs(x) ** p, axis, keepdims=True) < finfo.tiny'
    example: {x: {dtype: float32, values: [0.0]}, max_norm: 1.0, p: 2, axis: null}
    expected: '[1.5]'
    observed: '[nan]'
  - operator: max_pool3d.indices
    target: ms@graph
    versions: ==2.10.*
    reason: 'Where the indices are returned too, the backward graph sends the cotangent to other elements than the maxima.'
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    satisfies: 'np.isclose(got.sum(), expected.sum(), 0.01, 0.01)'
    example: {x: {dtype: float32, values: [[[[[0.0], [0.0]]]]]}, kernel: [1, 1, 1], padding: 0, stride: 1, ceil_mode: false, dilation: 1, as_layer: false}
    expected: '[[[[[1.5], [-0.5]]]]]'
    observed: '[[[[[1], [0]]]]]'
  - operator: batch_norm_training
    target: ms@graph
    versions: ==2.10.*
    reason: 'In a graph, the kernel fails to copy a weight or a bias that is a view.'
    severity: high
    verdict: error
    through: [view]
    symptoms: [RuntimeError]
    message: Memcpy_s error
    example: {x: {dtype: float32, values: [[-0.33433005, -0.7034594, 1.7241932, -0.5502924], [0.650477, 0.21029978, 0.34823456, 0.3923926], [-0.6210101, 0.94616514, 0.76016736, -0.43306527]]}, weight: {dtype: float32, values: [-0.167213, 0.07465486, -0.68549794, 0.5], view: rows}, bias: {dtype: float32, values: [0.13260171, 0.13260171, 0.13260171, 0.13260171], view: expanded}, eps: 1.0e-05, other_format: true}
    expected: a result
    observed: 'RuntimeError: Memcpy_s error. ---------------------------------------------------- - C++ Call Stack: (For framework deve'
  - operator: slice
    also: [dsplit, hsplit]
    target: ms@graph
    versions: ==2.10.*
    reason: 'In a graph, a slice of an empty tensor divides by zero, which kills the process.'
    severity: high
    verdict: crash
    symptoms: [SIGFPE]
    inputs: [empty]
    example: {x: {dtype: float32, shape: [0, 2], values: []}, axis: 1, start: 0, stop: 1, step: 1}
    examples:
      hsplit: {x: {dtype: float32, shape: [0, 2], values: []}, at: 1}
      dsplit: {x: {dtype: float32, shape: [1, 0, 2], values: []}, at: 1}
    expected: a result
    observed: 'SIGFPE: the process was killed'
  - operator: trapezoid
    also: [narrow]
    target: ms@graph
    versions: ==2.10.*
    reason: 'In a graph, the slice of an empty tensor fails.'
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: 'For ''Slice'', memcpy failed'
    inputs: [empty]
    example: {y: {dtype: float32, shape: [2, 0], values: []}, x: {dtype: float32, shape: [2, 0], values: []}, dx: 1.0, axis: 0}
    examples:
      narrow: {x: {dtype: float32, shape: [1, 0], values: []}, axis: -2, start: 0, length: 1}
    expected: a result
    observed: 'RuntimeError: For ''Slice'', memcpy failed. Error no: 34 ---------------------------------------------------- - C++ Call S'
  - operator: lt
    target: ms@graph
    versions: ==2.10.*
    reason: 'A Python integer that the tensor''s dtype cannot hold is wrapped into it, where the eager call is right.'
    severity: high
    through: [scalar]
    dtypes: [int8, uint8]
    when: '(y < np.iinfo(dtypes[''x'']).min) | (y > np.iinfo(dtypes[''x'']).max)'
    behaves_as: 'reference(x=x.astype(dtypes[''x'']), y=y.astype(dtypes[''x'']))'
    example: {x: {dtype: int8, values: [0]}, y: {dtype: int64, values: 200}, usage: {mixed: true, scalar: y}}
    expected: '[True]'
    observed: '[False]'
  - operator: pad_constant
    target: ms@graph
    versions: ==2.10.*
    reason: The gradient of a compiled pad is right at its first call, and zeros or garbage from the second on.
    severity: high
    check: gradient
    symptoms: [inexact, wrong, nan, inf]
    when: any(pad)
    unstable: true
    example: {x: {dtype: float32, values: [[[0.0, 1.0]]]}, pad: [2, 0], value: 0}
    expected: '[[[2, 0.75]]]'
    observed: '[[[0, 0]]]'
  - operator: pad_constant
    target: ms@graph
    versions: ==2.10.*
    reason: The later calls of a compiled pad's backward pass sometimes do not end.
    severity: high
    verdict: timeout
    check: gradient
    symptoms: [hang]
    unstable: true
    example: {x: {dtype: float32, values: [[[0.0, 1.0]]]}, pad: [2, 0], value: 0}
    expected: a result
    observed: no result after 60 s
  - operator: meshgrid
    also: [cartesian_prod]
    target: ms@graph
    versions: ==2.10.*
    reason: 'In a graph each vector is spread by a product with ones, so a complex infinity gets a part that is NaN.'
    severity: low
    symptoms: [nan]
    dtypes: [complex]
    inputs: [inf]
    example: {x: {dtype: complex64, values: [0.0+0.0j]}, y: {dtype: complex64, values: [inf+0.0j]}, z: {dtype: complex64, values: [0.0+0.0j]}, indexing: ij}
    examples:
      cartesian_prod: {x: {dtype: complex64, values: [-inf+0.0j]}, y: {dtype: complex64, values: [0.0+0.0j]}}
    expected: '[[[inf+0.0j]]]'
    observed: '[[[inf+nanj]]]'
  - operator: nonzero
    target: ms@graph
    versions: ==2.10.*
    reason: 'In a graph, the kernel cannot be sized for an empty tensor.'
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: Resize failed for kernel
    inputs: [empty]
    example: {x: {dtype: float32, shape: [0], values: []}, as_tuple: false}
    expected: a result
    observed: 'RuntimeError: Resize failed for kernel: Default/NonZero-op0 ---------------------------------------------------- - The T'
  - operator: tensor_split
    target: ms@graph
    versions: ==2.10.*
    reason: 'In a graph, an empty axis cannot be split.'
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: For 'Split'
    inputs: [empty]
    example: {x: {dtype: float32, shape: [0], values: []}, axis: 0, sections: 1}
    expected: a result
    observed: 'RuntimeError: For ''Split'', the ''output_num'' must be less than or equal to 0, but got 1 ---------------------------------'
  - operator: mvlgamma
    target: ms@graph
    versions: ==2.10.*
    reason: The result for a 0-d tensor comes out of a graph as a Python number.
    severity: high
    check: dtype
    symptoms: [dtype]
    dtypes: [float32]
    when: x.ndim == 0
    example: {x: {dtype: float32, values: 2.0}, p: 1}
    expected: dtype float32
    observed: dtype float64
  - operator: mvlgamma
    target: ms@graph
    versions: ==2.10.*
    reason: 'The result for a 0-d tensor comes out of a graph as a Python number, which has no gradient.'
    severity: high
    check: gradient
    symptoms: [missing]
    dtypes: [float32, float64]
    when: x.ndim == 0
    example: {x: {dtype: float32, values: 2.0}, p: 1}
    expected: '0.6341765'
    observed: '0'
  - operator: diagonal_scatter
    target: ms@graph
    versions: ==2.10.*
    reason: 'In a graph, a scatter into an empty tensor fails.'
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: must be positive
    inputs: [empty]
    example: {x: {dtype: float32, shape: [0, 1, 1], values: []}, values: {dtype: float32, shape: [0, 1], values: []}, offset: 0, swapped: false}
    expected: a result
    observed: 'RuntimeError: Failure info [The elements of input [sh] must be positive.]. ---------------------------------------------'
  - operator: select_scatter
    also: [slice_scatter]
    target: ms@graph
    versions: ==2.10.*
    reason: 'In a graph, a scatter into an empty tensor fails.'
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: For 'BroadcastTo'
    inputs: [empty]
    example: {x: {dtype: float32, shape: [0, 1], values: []}, values: {dtype: float32, shape: [0], values: []}, axis: 1, at: 0}
    examples:
      slice_scatter: {x: {dtype: float32, shape: [0, 1], values: []}, values: {dtype: float32, shape: [0, 1], values: []}, axis: -1, start: 0, stop: 1, step: 1}
    expected: a result
    observed: 'RuntimeError: For ''BroadcastTo'', each dimension pair, ''input_x'' shape and target shape, must be either equal or input is'
  - operator: full
    also: [full_like]
    target: ms@graph
    versions: ==2.10.*
    reason: A Python integer in a graph is cut to 32 bits.
    severity: high
    when: dtype == 'int64' and abs(fill) >= 2 ** 31
    behaves_as: reference(fill=(fill + 2 ** 31) % 2 ** 32 - 2 ** 31)
    example: {shape: [], dtype: int64, n: 9007199254740993, fill: 9007199254740993}
    examples:
      full_like: {x: {dtype: float32, values: [0.0]}, dtype: int64, n: 9007199254740993, fill: 9007199254740993}
    expected: '9007199254740993'
    observed: '1'
  - operator: lu_solve
    target: ms@graph
    versions: ==2.10.*
    reason: 'In a graph, the rows are swapped by a scatter whose indices have too few axes.'
    severity: high
    verdict: error
    symptoms: [ValueError]
    message: For 'TensorScatterUpdate'
    example: {a: {dtype: float32, values: [[1.0]]}, b: {dtype: float32, values: [[0.0]]}, transposed: false, index_dtype: int32}
    expected: a result
    observed: 'ValueError: For ''TensorScatterUpdate'', the dimension of ''indices'' cannot be less than 2, but got 1.'
  - operator: masked_select.slices
    target: ms@graph
    versions: ==2.10.*
    reason: 'In a graph, a mask picks from other memory if the tensor is a view made by as_strided.'
    severity: high
    through: [view]
    symptoms: [nan, inf, inexact, wrong]
    unstable: true
    example: {x: {dtype: float32, values: [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]], view: rows}, mask: {dtype: bool, values: [false, false, true], view: offset}, axis: 1}
    expected: '[[3], [6], [9]]'
    observed: '[[1.1e-44], [0], [0]]'
  - operator: matmul.mm
    also: [matmul, matmul.*]
    target: ms@graph
    versions: ==2.10.*
    reason: A product over an empty axis is whatever memory held.
    severity: medium
    symptoms: [wrong, nan, inf]
    inputs: [empty]
    unstable: true
    after: {a: {dtype: complex64, values: [[0.8608574-0.16773522j, 0.097116955-0.8895297j, 1.0509005-0.59738445j], [-0.8775991+0.45181224j, 0.14634866-1.2690966j, 0.04678696+0.26398328j], [-0.36064774-0.5461836j, -1.2160681+1.0869538j, 0.49901944+0.36767644j]], view: transposed}, b: {dtype: complex64, values: [[0.8756184-0.85285187j, 1.0160261+0.15419564j, 0.49585602-0.16331857j, 0.40852875-1.410128j], [0.5+1.0636259j, 0.57731533+0.51619035j, -0.31934956+2.4621246j, -0.17516802-0.6128962j], [-0.6327303+0.38713917j, -0.96252966+0.12502478j, 1.3015451-0.068737164j, 0.08158166+0.6445482j]], view: permuted}}
    example: {a: {dtype: complex128, shape: [67, 0], values: []}, b: {dtype: complex128, shape: [0, 2], values: []}}
    expected: '[0.0+0.0j, 0.0+0.0j, 0.0+0.0j, 0.0+0.0j, 0.0+0.0j, 0.0+0.0j] at [[0, 1], [1, 0], [1, 1], [2, 0], [16, 0], [16, 1]]'
    observed: '[-9.510201915087469e-05+1.1123598579206348e-05j, -0.03602416046026566+1.7255129469643976e-07j, -5.306817896795286e-05+0.013247115526116513j, 1.6838514476022187e-06+0.0j, -0.0016070606629932387+1.740195763558262e-09j, -2.705285322089024e-09-0.08006401332492416j] at [[0, 1], [1, 0], [1, 1], [2, 0], [16, 0], [16, 1]]'
