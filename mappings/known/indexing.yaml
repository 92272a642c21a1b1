format: 1
findings:
  - operator: diag
    target: ms
    versions: ==2.10.*
    reason: mindspore.numpy.diag multiplies by an identity matrix, so an infinity or NaN spreads NaN off the diagonal.
    severity: low
    symptoms: [nan]
    dtypes: [float32]
    inputs: [inf, nan]
    example: {x: {dtype: float32, values: [inf, 0.0]}, offset: 0}
    expected: '[[inf, 0], [0, 0]]'
    observed: '[[inf, 0], [nan, 0]]'
  - operator: diag_embed
    target: pd
    versions: ==3.3.*
    reason: It has no gradient.
    severity: high
    check: gradient
    symptoms: [missing]
    example: {x: {dtype: float32, values: [0.0]}, offset: 0}
    expected: '[1.5]'
    observed: '[0]'
  - operator: diagonal
    target: ms
    versions: ==2.10.*
    reason: The backward pass raises when the offset leaves the diagonal empty.
    severity: high
    verdict: error
    check: gradient
    symptoms: [RuntimeError]
    message: Input device address is null
    when: np.diagonal(x, offset, *order[:2]).size == 0
    example: {x: {dtype: float32, values: [[0.0]]}, offset: 1, order: [0, 1]}
    expected: a result
    observed: 'RuntimeError: Input device address is null for 1_1_ZerosLiketruetruetrue243_0, input index: 0'
  - operator: diagonal
    target: ms
    versions: ==2.10.*
    reason: The backward pass of bfloat16 raises.
    severity: high
    verdict: error
    check: gradient
    message: Input device address is null
    dtypes: [bfloat16]
    example: {x: {dtype: bfloat16, values: [[0.0]]}, offset: 1, order: [0, 1]}
    expected: a result
    observed: 'RuntimeError: Input device address is null for 1_1_ZerosLiketruetruetrue245_0, input index: 0 --------------------------'
  - operator: diagonal_scatter
    target: ms
    versions: ==2.10.*
    reason: The old diagonal is removed by subtracting it, so a NaN on it stays.
    severity: low
    symptoms: [nan]
    dtypes: [float32]
    inputs: [nan]
    when: np.isnan(np.diagonal(x, offset, -2, -1))
    example: {x: {dtype: float32, values: [[nan]]}, values: {dtype: float32, values: [0.0]}, offset: 0}
    expected: '[[0]]'
    observed: '[[nan]]'
  - operator: diagonal_scatter
    target: pd
    versions: ==3.3.*
    reason: The values get no gradient.
    severity: high
    check: gradient
    argument: [values]
    symptoms: [missing]
    example: {x: {dtype: float32, values: [[0.0]]}, values: {dtype: float32, values: [0.0]}, offset: 0}
    expected: '[1.5]'
    observed: '[0]'
  - operator: index_add
    target: ms
    versions: ==2.10.*
    reason: mindspore.ops.index_add raises RuntimeError for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: is invalid, which should > 0
    inputs: [empty]
    example: {x: {dtype: float32, shape: [0, 1], values: []}, values: {dtype: float32, shape: [0, 1], values: []}, index: {dtype: int32, values: [0]}, axis: -1}
    expected: a result
    observed: 'RuntimeError: For ''IndexAdd'', ''x'' shape[0] or ''y'' shape [0] is invalid, which should > 0, but got 0 and 0'
  - operator: index_add
    target: tf
    versions: ==2.21.*
    reason: tf.tensor_scatter_nd_add raises InvalidArgumentError for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [InvalidArgumentError]
    message: Indices and updates specified for empty output shape
    inputs: [empty]
    example: {x: {dtype: float32, shape: [1, 0], values: []}, values: {dtype: float32, shape: [1, 0], values: []}, index: {dtype: int64, values: [0]}, axis: 0}
    expected: a result
    observed: 'InvalidArgumentError: Indices and updates specified for empty output shape'
  - operator: index_copy
    target: ms
    versions: ==2.10.*
    reason: mindspore.ops.TensorScatterUpdate raises RuntimeError for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: memcpy_s
    inputs: [empty]
    example: {x: {dtype: float32, shape: [1, 0], values: []}, index: {dtype: int64, values: [0]}, values: {dtype: float32, shape: [1, 0], values: []}}
    expected: a result
    observed: 'RuntimeError: For ''TensorScatterUpdate'', memcpy_s error. Error no: 34'
  - operator: index_copy
    target: pd
    versions: ==3.3.*
    reason: paddle.scatter returns a result instead of raising for input outside its constraints.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    outside: the last axis of values is one too long
    example: {x: {dtype: float32, values: [-0.3744846, -0.52111536]}, index: {dtype: int64, values: [0]}, values: {dtype: float32, values: [-0.23335573, -0.23335573]}}
    expected: an exception
    observed: the last axis of values is one too long, and the call returns a result instead of raising
  - operator: index_copy
    target: tf
    versions: ==2.21.*
    reason: tf.tensor_scatter_nd_update raises InvalidArgumentError for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [InvalidArgumentError]
    message: Indices and updates specified for empty output shape
    inputs: [empty]
    example: {x: {dtype: float32, shape: [1, 0], values: []}, index: {dtype: int64, values: [0]}, values: {dtype: float32, shape: [1, 0], values: []}}
    expected: a result
    observed: 'InvalidArgumentError: Indices and updates specified for empty output shape'
  - operator: index_fill
    target: pd
    versions: ==3.3.*
    reason: An index past the end is not checked, and the write corrupts the heap.
    severity: high
    verdict: crash
    inputs: [outside]
    unstable: true
    outside: index holds an index past the end
    example: {index: {dtype: int64, values: [2, 2, 3]}, x: {dtype: float32, shape: [2, 3], values: 0.0}, fill: 0, axis: -1}
    expected: an exception
    observed: 'SIGABRT: the process was killed (malloc(): invalid size (unsorted))'
  - operator: index_put
    target: ms
    versions: ==2.10.*
    reason: mindspore.ops.TensorScatterUpdate raises RuntimeError for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: memcpy_s
    inputs: [empty]
    example: {values: {dtype: float32, shape: [1, 0], values: []}, x: {dtype: float32, shape: [1, 0], values: []}, index: {dtype: int64, values: [[0]]}, depth: 1}
    expected: a result
    observed: 'RuntimeError: For ''TensorScatterUpdate'', memcpy_s error. Error no: 34'
  - operator: index_put
    target: pd
    versions: ==3.3.*
    reason: paddle.index_put returns a result instead of raising for input outside its constraints.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    outside: depth is above its bound
    example: {values: {dtype: float32, values: [0.0]}, x: {dtype: float32, shape: [2, 3], values: 0.0}, index: {dtype: int64, values: [[1, 1, 1]]}, depth: 3}
    expected: an exception
    observed: depth is above its bound, and the call returns a result instead of raising
  - operator: index_put
    target: tf
    versions: ==2.21.*
    reason: tf.tensor_scatter_nd_update raises InvalidArgumentError for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [InvalidArgumentError]
    message: Indices and updates specified for empty output shape
    inputs: [empty]
    example: {values: {dtype: float32, shape: [1, 0], values: []}, x: {dtype: float32, shape: [1, 0], values: []}, index: {dtype: int64, values: [[0]]}, depth: 1}
    expected: a result
    observed: 'InvalidArgumentError: Indices and updates specified for empty output shape'
  - operator: index_reduce
    target: ms
    versions: ==2.10.*
    reason: The maximum and the minimum are kept by a comparison that drops NaN.
    severity: low
    symptoms: [finite, inf]
    dtypes: [float32, float64]
    inputs: [nan]
    satisfies: np.isin(got, x) | np.isin(got, values)
    example: {x: {dtype: float32, values: [0.0]}, index: {dtype: int64, values: [0]}, values: {dtype: float32, values: [nan]}, reduce: amax}
    expected: '[nan]'
    observed: '[0]'
  - operator: index_reduce
    target: ms
    versions: ==2.10.*
    reason: mindspore.ops.tensor_scatter_max raises RuntimeError for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: memcpy_s
    inputs: [empty]
    example: {x: {dtype: float32, shape: [1, 0], values: []}, index: {dtype: int64, values: [0]}, values: {dtype: float32, shape: [1, 0], values: []}, reduce: amin}
    expected: a result
    observed: 'RuntimeError: For ''TensorScatterMin'', it''s memcpy_s function run error. Error no: 34'
  - operator: index_reduce
    target: pd
    versions: ==3.3.*
    reason: The maximum and the minimum are kept by a comparison that drops NaN.
    severity: low
    symptoms: [finite, inf]
    dtypes: [float32, float64]
    inputs: [nan]
    satisfies: np.isin(got, x) | np.isin(got, values)
    example: {x: {dtype: float32, values: [0.0]}, index: {dtype: int64, values: [0]}, values: {dtype: float32, values: [nan]}, reduce: amax}
    expected: '[nan]'
    observed: '[0]'
  - operator: index_reduce
    target: tf
    versions: ==2.21.*
    reason: The maximum and the minimum are kept by a comparison that drops NaN.
    severity: low
    symptoms: [finite, inf]
    dtypes: [float32, float64]
    inputs: [nan]
    satisfies: np.isin(got, x) | np.isin(got, values)
    example: {x: {dtype: float32, values: [0.0]}, index: {dtype: int64, values: [0]}, values: {dtype: float32, values: [nan]}, reduce: amax}
    expected: '[nan]'
    observed: '[0]'
  - operator: index_reduce
    target: tf
    versions: ==2.21.*
    reason: tf.tensor_scatter_nd_max raises InvalidArgumentError for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [InvalidArgumentError]
    message: Indices and updates specified for empty output shape
    inputs: [empty]
    example: {x: {dtype: float32, shape: [1, 0], values: []}, index: {dtype: int64, values: [0]}, values: {dtype: float32, shape: [1, 0], values: []}, reduce: amax}
    expected: a result
    observed: 'InvalidArgumentError: Indices and updates specified for empty output shape'
  - operator: masked_fill
    target: pd
    versions: ==3.3.*
    reason: The gradient of the fill value is 0 whenever x needs a gradient too.
    severity: high
    check: gradient
    argument: [fill]
    symptoms: [wrong]
    when: mask.any()
    satisfies: got == 0
    example: {x: {dtype: float32, values: 0.0}, mask: {dtype: bool, values: true}, fill: {dtype: float32, values: 0.0}}
    expected: '1.5'
    observed: '0'
  - operator: one_hot
    target: ms
    versions: ==2.10.*
    reason: mindspore.ops.one_hot raises RuntimeError for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: should not contain 0
    inputs: [empty]
    example: {index: {dtype: int64, shape: [0], values: []}, classes: 1}
    expected: a result
    observed: 'RuntimeError: Shape of input should not contain 0, bug got shape: [const vector]{0}'
  - operator: scatter
    target: ms
    versions: ==2.10.*
    reason: mindspore.ops.scatter raises RuntimeError for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: got empty tensor
    inputs: [empty]
    example: {values: {dtype: float32, shape: [1, 0], values: []}, x: {dtype: float32, shape: [1, 0], values: []}, index: {dtype: int64, shape: [1, 0], values: []}, axis: 0, k: 1}
    expected: a result
    observed: 'RuntimeError: Failure info [For Scatter, [input] or [src] got empty tensor, which is not allowed.].'
  - operator: scatter
    target: ms
    versions: ==2.10.*
    reason: The kernel keeps state from an earlier call of higher rank, and then drops updates or writes them to the wrong place.
    severity: high
    symptoms: [wrong, inexact, finite, nan, inf]
    when: x.ndim < 3
    after: {values: {dtype: float32, values: [[[-1.5163999, -0.25930095, -0.14701723]]]}, x: {dtype: float32, values: [[[-1.7521348, 0.065465055, 0.9598519]]]}, index: {dtype: int64, values: [[[0, 0, 0]]]}, axis: -3, k: 1}
    example: {values: {dtype: float32, values: [2.0]}, x: {dtype: float32, values: [-1.0, -2.0]}, index: {dtype: int64, values: [1]}, axis: -1, k: 1}
    expected: '[-1, 2]'
    observed: '[-1, -2]'
  - operator: scatter_nd_add
    target: ms
    versions: ==2.10.*
    reason: mindspore.ops.tensor_scatter_add raises RuntimeError for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: memcpy_s
    inputs: [empty]
    example: {x: {dtype: float32, shape: [0], values: []}, values: {dtype: float32, shape: [0], values: []}, index: {dtype: int64, shape: [0, 1], values: []}, depth: 1}
    expected: a result
    observed: 'RuntimeError: For ''TensorScatterAdd'', it''s memcpy_s function run error. Error no: 34'
  - operator: scatter_nd_add
    target: pd
    versions: ==3.3.*
    reason: paddle.scatter_nd_add has the wrong shape for an empty tensor.
    severity: medium
    check: shape
    symptoms: [shape]
    inputs: [empty]
    example: {x: {dtype: float32, values: [0.0]}, values: {dtype: float32, shape: [0], values: []}, index: {dtype: int64, shape: [0, 1], values: []}, depth: 1}
    expected: shape [1]
    observed: shape [0]
  - operator: scatter_nd_add
    target: pd
    versions: ==3.3.*
    reason: paddle.scatter_nd_add raises ValueError for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [ValueError]
    message: Broadcast dimension mismatch. Operands could not be broadcas
    inputs: [empty]
    example: {x: {dtype: float32, values: [0.0, 0.0]}, values: {dtype: float32, shape: [0], values: []}, index: {dtype: int64, shape: [0, 1], values: []}, depth: 1}
    expected: a result
    observed: 'ValueError: (InvalidArgument) Broadcast dimension mismatch. Operands could not be broadcast together with the shape of X'
  - operator: scatter_nd_add
    target: tf
    versions: ==2.21.*
    reason: tf.tensor_scatter_nd_add raises InvalidArgumentError for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [InvalidArgumentError]
    message: Indices and updates specified for empty output shape
    inputs: [empty]
    example: {x: {dtype: float32, shape: [1, 0], values: []}, values: {dtype: float32, shape: [1, 0], values: []}, index: {dtype: int64, values: [[0]]}, depth: 1}
    expected: a result
    observed: 'InvalidArgumentError: Indices and updates specified for empty output shape'
  - operator: scatter_reduce
    target: pd
    versions: ==3.3.*
    reason: The gradient of prod divides the product by each factor, which is NaN for a factor of 0.
    severity: high
    check: gradient
    symptoms: [nan]
    when: reduce == "prod" and not (x.all() and values.all())
    example: {x: {dtype: float32, values: [0.0]}, values: {dtype: float32, values: [0.0]}, index: {dtype: int64, values: [0]}, reduce: prod, include_self: true, axis: 0, k: 1}
    expected: '[0]'
    observed: '[nan]'
    url: https://github.com/PaddlePaddle/Paddle/pull/79717
  - operator: scatter_reduce
    target: pd
    versions: ==3.3.*
    reason: With include_self=False, an element of x that equals the extreme is still counted as a tie, so part of the gradient is lost.
    severity: high
    check: gradient
    symptoms: [wrong]
    when: reduce in ("amax", "amin") and not include_self and (np.take_along_axis(x, index, axis) == values).any()
    satisfies: abs(got) < abs(expected) + 1e-3
    example: {x: {dtype: float64, values: [0.0]}, values: {dtype: float64, values: [0.0]}, index: {dtype: int64, values: [0]}, reduce: amax, include_self: false, axis: 0, k: 1}
    expected: '[1.5]'
    observed: '[0.75]'
  - operator: scatter_reduce
    target: pt
    versions: ==2.13.*
    reason: With include_self=False, an element of x that equals the extreme is still counted as a tie, so part of the gradient is lost.
    severity: high
    check: gradient
    symptoms: [wrong]
    when: reduce in ("amax", "amin") and not include_self and (np.take_along_axis(x, index, axis) == values).any()
    satisfies: abs(got) < abs(expected) + 1e-3
    example: {x: {dtype: float64, values: [0.0]}, values: {dtype: float64, values: [0.0]}, index: {dtype: int64, values: [0]}, reduce: amax, include_self: false, axis: 0, k: 1}
    expected: '[1.5]'
    observed: '[0.75]'
  - operator: select_scatter
    target: pd
    versions: ==3.3.*
    reason: paddle.select_scatter returns a result instead of raising for input outside its constraints.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    outside: at is below its bound
    example: {x: {dtype: float32, shape: [2, 3], values: 0.0}, values: {dtype: float32, values: [0.0, 0.0, 0.0]}, axis: 0, at: -3}
    expected: an exception
    observed: at is below its bound, and the call returns a result instead of raising
  - operator: select_scatter
    target: tf
    versions: ==2.21.*
    reason: tf.tensor_scatter_nd_update raises InvalidArgumentError for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [InvalidArgumentError]
    message: Indices and updates specified for empty output shape
    inputs: [empty]
    example: {x: {dtype: float32, shape: [1, 0], values: []}, values: {dtype: float32, shape: [0], values: []}, axis: 0, at: 0}
    expected: a result
    observed: 'InvalidArgumentError: Indices and updates specified for empty output shape'
  - operator: slice_scatter
    target: pd
    versions: ==3.3.*
    reason: A negative axis is used as an array index unchanged, which corrupts memory. The call crashes, raises or writes nothing.
    severity: high
    verdict: crash
    when: axis < 0
    unstable: true
    example: {x: {dtype: bfloat16, values: [[0.0]]}, values: {dtype: bfloat16, values: [[0.0]]}, axis: -1, start: 0, stop: 1, step: 1}
    expected: a result
    observed: 'SIGSEGV: the process was killed'
  - operator: slice_scatter
    target: pd
    versions: ==3.3.*
    reason: An axis below -ndim is not checked, and corrupts memory as every negative axis does.
    severity: high
    verdict: crash
    inputs: [outside]
    when: axis < 0
    unstable: true
    outside: axis is below its bound
    example: {x: {dtype: float32, shape: [2, 3], values: 0.0}, values: {dtype: float32, values: [[0.0, 0.0, 0.0]]}, axis: -3, start: 0, stop: 1, step: 1}
    expected: an exception
    observed: 'SIGSEGV: the process was killed'
  - operator: sparse_to_dense
    target: pd
    versions: ==3.3.*
    reason: paddle.sparse.sparse_coo_tensor returns a result instead of raising for input outside its constraints.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    outside: columns holds an index past the end
    example: {rows: {dtype: int64, values: [0]}, columns: {dtype: int64, values: [2]}, values: {dtype: float32, values: [0.5]}, shape: [5, 2]}
    expected: an exception
    observed: columns holds an index past the end, and the call returns a result instead of raising
  - operator: tril
    target: ms
    versions: ==2.10.*
    reason: mindspore.ops.tril raises RuntimeError for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: input matrix width should
    inputs: [empty]
    example: {x: {dtype: float32, shape: [0, 1], values: []}, offset: 0}
    expected: a result
    observed: 'RuntimeError: For tril in cpu backend, input matrix width should >= 1, but got: 0'
  - operator: tril
    target: tf
    versions: ==2.21.*
    reason: The zero that fills the other triangle is made from the integer 0, which cannot be converted to bool.
    severity: high
    verdict: error
    symptoms: [TypeError]
    message: to EagerTensor of dtype bool
    dtypes: [bool]
    example: {x: {dtype: bool, values: [[false]]}, offset: 0}
    expected: a result
    observed: 'TypeError: Cannot convert 0 to EagerTensor of dtype bool'
  - operator: triu
    target: tf
    versions: ==2.21.*
    reason: The zero that fills the other triangle is made from the integer 0, which cannot be converted to bool.
    severity: high
    verdict: error
    symptoms: [TypeError]
    message: to EagerTensor of dtype bool
    dtypes: [bool]
    example: {x: {dtype: bool, values: [[false]]}, offset: 0}
    expected: a result
    observed: 'TypeError: Cannot convert 0 to EagerTensor of dtype bool'
  - operator: unravel_index
    target: pt
    versions: ==2.13.*
    reason: An index past the end wraps around instead of raising.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    outside: flat holds an index past the end
    example: {flat: {dtype: int32, values: [32]}, shape: [2, 4, 4]}
    expected: an exception
    observed: flat holds an index past the end, and the call returns a result instead of raising
  - operator: scatter_reduce
    target: pd
    versions: ==3.3.*
    reason: amax and amin pass over NaN.
    severity: low
    symptoms: [finite, inf]
    inputs: [nan]
    when: 'reduce in ("amax", "amin")'
    satisfies: 'np.isin(got, x) | np.isin(got, values) | (abs(got) >= finfo.max)'
    example: {x: {dtype: float64, values: [0.0]}, values: {dtype: float64, values: [nan]}, index: {dtype: int64, values: [0]}, reduce: amax, include_self: true, axis: 0, k: 1}
    expected: '[nan]'
    observed: '[0]'
  - operator: diag
    target: ms
    versions: ==2.10.*
    reason: An empty int64 vector gives an int32 matrix.
    severity: medium
    check: dtype
    symptoms: [dtype]
    when: x.size == 0
    example: {x: {dtype: int64, shape: [0], values: []}, offset: 0}
    expected: dtype int64
    observed: dtype int32
  - operator: take.outside
    target: ms
    versions: ==2.10.*
    reason: With mode="clip" a negative index counts from the end, although that mode is documented to disable this.
    severity: high
    when: mode == "clip"
    behaves_as: reference(index=np.where(index < 0, index + np.size(x, axis), index))
    example: {x: {dtype: float32, values: [0.0, 1.0]}, index: {dtype: int64, values: [-1]}, axis: null, mode: clip}
    expected: '[0]'
    observed: '[1]'
  - operator: embedding.max_norm
    target: pt
    versions: ==2.13.*
    reason: It adds 1e-7 to the norm that it divides by, so a float64 result has seven digits.
    severity: high
    also: [embedding.max_norm_layer]
    dtypes: [float64]
    behaves_as: ref.linalg.renorm(weight, p, 0, max_norm, 1e-7)[index]
    examples: {embedding.max_norm_layer: {weight: {dtype: float64, values: [[2.0]]}, index: {dtype: int64, values: [0]}, max_norm: 1.0, p: 2.0}}
    example: {weight: {dtype: float64, values: [[2.0]]}, index: {dtype: int64, values: [0]}, max_norm: 1.0, p: 2.0}
    expected: '[[1]]'
    observed: '[[0.9999999500000026]]'
  - operator: index_reduce
    target: pt
    versions: ==2.13.*
    reason: With include_self=False, an element of x that equals the extreme is still counted as a tie, so part of the gradient is lost.
    severity: high
    check: gradient
    symptoms: [wrong]
    when: not include_self and (x[index] == values).any()
    satisfies: abs(got) < abs(expected) + 1e-3
    example: {x: {dtype: float64, values: [0.0]}, values: {dtype: float64, values: [0.0]}, index: {dtype: int64, values: [0]}, reduce: amax, include_self: false}
    expected: '[1.5]'
    observed: '[0.75]'
  - operator: embedding.max_norm
    target: pd
    versions: ==3.3.*
    reason: It adds 1e-7 to the norm that it divides by, so a float64 result has seven digits.
    severity: high
    also: [embedding.max_norm_layer]
    dtypes: [float64]
    behaves_as: ref.linalg.renorm(weight, p, 0, max_norm, 1e-7)[index]
    examples: {embedding.max_norm_layer: {weight: {dtype: float64, values: [[2.0]]}, index: {dtype: int64, values: [0]}, max_norm: 1.0, p: 2.0}}
    example: {weight: {dtype: float64, values: [[2.0]]}, index: {dtype: int64, values: [0]}, max_norm: 1.0, p: 2.0}
    expected: '[[1]]'
    observed: '[[0.9999999500000026]]'
  - operator: index_reduce
    target: pd
    versions: ==3.3.*
    reason: With include_self=False, an element of x that equals the extreme is still counted as a tie, so part of the gradient is lost.
    severity: high
    check: gradient
    symptoms: [wrong]
    when: not include_self and (x[index] == values).any()
    satisfies: abs(got) < abs(expected) + 1e-3
    example: {x: {dtype: float64, values: [0.0]}, values: {dtype: float64, values: [0.0]}, index: {dtype: int64, values: [0]}, reduce: amax, include_self: false}
    expected: '[1.5]'
    observed: '[0.75]'
  - operator: embedding_bag.max_norm
    target: pt
    versions: ==2.13.*
    reason: It adds 1e-7 to the norm that it divides by, so a float64 result has seven digits.
    severity: high
    dtypes: [float64]
    behaves_as: ref.linalg.renorm(weight, p, 0, max_norm, 1e-7)[index].sum(1)
    example: {weight: {dtype: float64, values: [[2.0]]}, index: {dtype: int64, values: [[0]]}, max_norm: 1.0, p: 2.0}
    expected: '[[1]]'
    observed: '[[0.9999999500000026]]'
  - operator: getitem
    target: pd
    versions: ==3.3.*
    reason: None before an index tensor binds the index to the wrong axis, and between two it is put in the wrong place.
    severity: high
    check: shape
    when: new > 0 or (after and again)
    example: {x: {dtype: float32, shape: [2, 2, 2, 2], values: 0.0}, index: {dtype: int64, values: [0]}, new: 1}
    expected: shape [1, 1, 2, 2, 2]
    observed: shape [1, 2, 2, 2, 2]
    url: https://github.com/PaddlePaddle/Paddle/pull/79716
  - operator: getitem
    target: pd
    versions: ==3.3.*
    reason: None before an index tensor binds the index to the wrong axis, so other elements are read.
    severity: high
    when: new > 0 or (after and again)
    example: {x: {dtype: int64, shape: [2, 2, 2, 2], values: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]}, index: {dtype: int64, values: [0, 0]}, new: 1, between: 1}
    expected: '[0] at [[0, 0, 1, 0, 0]]'
    observed: '[4]'
    url: https://github.com/PaddlePaddle/Paddle/pull/79716
  - operator: getitem
    target: pd
    versions: ==3.3.*
    reason: None before an index tensor binds the index to the wrong axis, for which it may be out of range.
    severity: high
    verdict: error
    symptoms: [ValueError]
    message: has wrong value
    when: new > 0
    example: {x: {dtype: complex64, shape: [2, 2, 2, 2], values: 0.0, strided: true}, index: {dtype: int64, values: [1]}, new: 1}
    expected: a result
    observed: 'ValueError: (InvalidArgument) Input(index[-1)] has wrong value, it is [1]'
    url: https://github.com/PaddlePaddle/Paddle/pull/79716
  - operator: getitem
    target: pd
    versions: ==3.3.*
    reason: 'With None before or between index tensors, the backward pass writes outside its buffer.'
    severity: high
    verdict: crash
    check: gradient
    when: new > 0 or (after and again)
    unstable: true
    example: {x: {dtype: float32, shape: [3, 4, 2, 4], values: 0.0}, index: {dtype: int32, values: [1]}, new: 2, between: 1, after: 1}
    expected: a result
    observed: 'SIGABRT: the process was killed (double free or corruption (!prev))'
  - operator: setitem
    target: pd
    versions: ==3.3.*
    reason: None before an index tensor, or between two, binds it to the wrong axis. Other elements are written, or memory outside the tensor.
    severity: high
    verdict: crash
    when: new > 0 or (after and again)
    unstable: true
    example: {x: {dtype: float32, shape: [2, 3, 2, 2], values: 0.0}, index: {dtype: int64, values: [1]}, values: {dtype: float32, shape: [2, 1, 1, 1, 2, 2], values: 1.0}, before: 1, new: 2}
    expected: a result
    observed: 'SIGABRT: the process was killed (free(): invalid next size (fast))'
  - operator: scatter_nd_add.index_put
    target: pd
    versions: ==3.3.*
    reason: With no indices, paddle.index_put takes more of them than the tensor has axes.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    outside: depth is above its bound
    example: {x: {dtype: float32, shape: [2, 3], values: 0.0}, values: {dtype: float32, shape: [0], values: []}, index: {dtype: int64, shape: [0, 3], values: []}, depth: 3}
    expected: an exception
    observed: depth is above its bound, and the call returns a result instead of raising
  - operator: gather_nd.batched
    target: tf
    versions: ==2.21.*
    reason: It raises if the slices that it takes are empty.
    severity: medium
    verdict: error
    symptoms: [InvalidArgumentError]
    message: but params is empty
    inputs: [empty]
    example: {x: {dtype: float32, shape: [1, 1, 0], values: []}, index: {dtype: int64, values: [[0]]}}
    expected: a result
    observed: 'InvalidArgumentError: Requested more than 0 entries, but params is empty.'
  - operator: embedding.max_norm_layer
    target: pd
    versions: ==3.3.*
    reason: The root of the norm is taken with an exponent in float32, so a float64 result has about six digits.
    severity: high
    also: [embedding.max_norm]
    dtypes: [float64]
    when: p == 3
    within: 1e-5 * abs(expected)
    examples: {embedding.max_norm: {weight: {dtype: float64, values: [[2.0]]}, index: {dtype: int64, values: [0]}, max_norm: 1.0, p: 3.0}}
    example: {weight: {dtype: float64, values: [[2.0]]}, index: {dtype: int64, values: [0]}, max_norm: 1.0, p: 3.0}
    expected: '[[1]]'
    observed: '[[0.9999999293426091]]'
  - operator: embedding.max_norm
    target: pd
    versions: ==3.3.*
    reason: With max_norm it raises for an empty index of several axes.
    severity: medium
    also: [embedding.max_norm_layer]
    verdict: error
    symptoms: [ValueError]
    message: must be 1-D tensor
    inputs: [empty]
    examples: {embedding.max_norm_layer: {weight: {dtype: float32, values: [[0.0]]}, index: {dtype: int32, shape: [0, 2], values: []}}}
    example: {weight: {dtype: float32, values: [[0.0]]}, index: {dtype: int32, shape: [0, 2], values: []}}
    expected: a result
    observed: 'ValueError: (InvalidArgument) The ''shape'' of Input(Index) must be 1-D tensor.'
  - operator: embedding_bag
    target: pt
    versions: ==2.13.*
    reason: The sum is stored in float16 before it is divided, and overflows although the mean fits.
    severity: medium
    symptoms: [inf]
    dtypes: [float16]
    when: mode == "mean" and np.abs(reference(mode="sum")) > finfo.max
    example: {weight: {dtype: float16, values: [[40000.0]]}, index: {dtype: int64, values: [[0, 0]]}, mode: mean}
    expected: '[[40000]]'
    observed: '[[inf]]'
  - operator: masked_select.slices
    target: ms
    versions: ==2.10.*
    reason: A mask that keeps nothing gives a vector, whatever the other axes are.
    severity: high
    check: shape
    when: not mask.any()
    example: {x: {dtype: float32, values: [[0.0]]}, mask: {dtype: bool, values: [false]}, axis: 0}
    expected: shape [0, 1]
    observed: shape [0]
  - operator: masked_select.slices
    target: ms
    versions: ==2.10.*
    reason: A mask that is longer than its axis is accepted.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    outside: the last axis of mask is one too long
    example: {x: {dtype: float32, shape: [2, 3], values: 0.0}, mask: {dtype: bool, values: [false, false, true, false]}, axis: 1}
    expected: an exception
    observed: the last axis of mask is one too long, and the call returns a result instead of raising
  - operator: setitem
    target: pd
    versions: ==3.3.*
    reason: In bfloat16 the backward pass writes outside its buffer.
    severity: high
    verdict: crash
    check: gradient
    dtypes: [bfloat16]
    when: index.size > 0
    unstable: true
    example: {x: {dtype: bfloat16, shape: [2, 2, 2, 2], values: 0.0}, index: {dtype: int64, values: [0]}, values: {dtype: bfloat16, shape: [1, 2, 2, 2], values: 0.0}}
    expected: a result
    observed: 'SIGABRT: the process was killed (double free or corruption (out))'
  - operator: setitem
    target: pd
    versions: ==3.3.*
    reason: An index is not checked against the axis that it is bound to, and memory outside the tensor is written.
    severity: high
    verdict: crash
    inputs: [outside]
    when: (index >= min(x.shape)).any() or new > 0 or (after and again)
    outside: index holds an index past the end
    unstable: true
    example: {x: {dtype: float32, shape: [3, 2, 3, 3], values: 0.0}, index: {dtype: int32, values: [2]}, values: {dtype: float32, shape: [1, 3, 3], values: 1.0}, again: 1}
    expected: an exception
    observed: 'SIGSEGV: the process was killed'
  - operator: gather
    target: pd
    versions: ==3.3.*
    reason: An axis below the lowest gives a result instead of an error.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    when: axis < -x.ndim
    outside: axis is below its bound
    example: {x: {dtype: float32, shape: [2, 3], values: 0.0}, index: {dtype: int64, values: [1, 1]}, axis: -3}
    expected: an exception
    observed: 'axis is below its bound, and the call returns a result instead of raising'
  - operator: index_add
    target: pd
    versions: ==3.3.*
    reason: Values that are longer than the index give a result instead of an error.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    when: 'values.shape[axis] > len(index)'
    outside: the last axis of values is one too long
    example: {x: {dtype: float32, shape: [2, 3], values: 0.0}, values: {dtype: float32, shape: [2, 3], values: 0.0}, index: {dtype: int64, values: [1, 0]}, alpha: 2, axis: -1}
    expected: an exception
    observed: 'the last axis of values is one too long, and the call returns a result instead of raising'
  - operator: embedding.max_norm
    target: tf
    versions: ==2.21.*
    reason: 'The sum of the squares of a row overflows float16, so the row is scaled to 0.'
    severity: high
    symptoms: [wrong]
    dtypes: [float16]
    computes_in: own
    example: {weight: {dtype: float16, values: [[300.0]]}, index: {dtype: int32, values: [0]}, max_norm: 1.0, p: 2.0}
    expected: '[[1]]'
    observed: '[[0]]'
