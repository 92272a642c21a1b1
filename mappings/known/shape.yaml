format: 1
findings:
  - operator: as_strided
    target: pd
    versions: ==3.3.*
    reason: paddle.as_strided does not check that the view lies within the storage, and reads past its end.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    outside: N is below its bound
    example: {x: {dtype: float32, shape: [5], values: 0.0}, shape: [1, 2, 3], strides: [4, 0, 1], offset: 3}
    expected: an exception
    observed: N is below its bound, and the call returns a result instead of raising
  - operator: as_strided
    target: pd
    versions: ==3.3.*
    reason: Where the view overlaps itself, the gradients of its elements overwrite each other instead of adding up.
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    when: len(np.unique((np.tensordot(strides, np.indices(shape), 1)))) < np.prod(shape)
    example: {x: {dtype: float32, values: [0.0]}, shape: [2, 2], strides: [0, 0], offset: 0}
    expected: '[3.75]'
    observed: '[0.75]'
  - operator: combinations
    target: ms
    versions: ==2.10.*
    reason: With fewer elements than r, the empty result loses its second axis.
    severity: high
    check: shape
    symptoms: [shape]
    when: r > x.size and not with_replacement
    example: {x: {dtype: float32, values: [0.0]}, r: 2, with_replacement: false}
    expected: shape [0, 2]
    observed: shape [0]
  - operator: meshgrid
    target: tf
    versions: ==2.21.*
    reason: tf.meshgrid broadcasts by multiplying with ones, so a complex number with one part that is not finite gets NaN in the other.
    severity: low
    symptoms: [nan]
    dtypes: [complex64]
    inputs: [inf, nan]
    example: {x: {dtype: complex64, values: [0.0+0.0j]}, y: {dtype: complex64, values: [inf+0.0j]}, z: {dtype: complex64, values: [0.0+0.0j]}, indexing: ij}
    expected: '[[[inf+0.0j]]]'
    observed: '[[[inf+nanj]]]'
  - operator: movedim
    target: tf
    versions: ==2.21.*
    reason: tf.experimental.numpy.moveaxis returns a result instead of raising for input outside its constraints.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    outside: destination is below its bound
    example: {x: {dtype: float32, shape: [2, 3], values: 0.0}, source: 0, destination: -3}
    expected: an exception
    observed: destination is below its bound, and the call returns a result instead of raising
  - operator: narrow
    target: pd
    versions: ==3.3.*
    reason: The backward pass of a slice of a non-contiguous tensor writes past its buffer.
    severity: high
    verdict: crash
    check: gradient
    symptoms: [SIGABRT, SIGSEGV]
    unstable: true
    example: {x: {dtype: float32, values: [0.0, 0.0, 0.0, 0.0], strided: true}, axis: 0, start: 3, length: 1}
    expected: a result
    observed: 'SIGABRT: the process was killed (free(): invalid next size (fast))'
  - operator: roll
    target: ms
    versions: ==2.10.*
    reason: mindspore.numpy.roll passes int64 through float32.
    severity: medium
    symptoms: [wrong, inexact]
    dtypes: [int64]
    inputs: [huge]
    satisfies: (abs(got - expected) <= 2.0 ** -23 * abs(expected)) | (got == np.iinfo(x.dtype).min)
    example: {x: {dtype: int64, values: [16777217]}, axes: [0], shifts: [-7]}
    expected: '[16777217]'
    observed: '[16777216]'
  - operator: roll
    target: ms
    versions: ==2.10.*
    reason: mindspore.numpy.roll raises ZeroDivisionError for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [ZeroDivisionError]
    message: integer modulo by zero
    inputs: [empty]
    example: {x: {dtype: float32, shape: [0], values: []}, axes: [0], shifts: [0]}
    expected: a result
    observed: 'ZeroDivisionError: integer modulo by zero'
  - operator: strided_slice
    target: ms
    versions: ==2.10.*
    reason: The backward pass raises when the slice is empty, or has a step other than 1 and leaves out the last axes.
    severity: high
    verdict: error
    check: gradient
    symptoms: [RuntimeError]
    message: input memory out of bounds.
    dtypes: [float32]
    when: x[:, start:stop:step].size == 0 or (step != 1 and x.ndim > 2)
    example: {x: {dtype: float32, values: [[0.0, 0.0, 0.0]]}, start: 0, stop: 0, step: 1}
    expected: a result
    observed: 'RuntimeError: For ''StridedSliceGrad, 0 input memory out of bounds.'
  - operator: strided_slice
    target: ms
    versions: ==2.10.*
    reason: With a negative step, a start past the end is not moved to the last element, and memory beyond the row is read.
    severity: high
    when: step < 0 and start >= x.shape[1]
    unstable: true
    example: {x: {dtype: int64, values: [[1, 2, 3], [4, 5, 6]]}, start: 3, stop: 0, step: -1}
    expected: '[[3, 2], [6, 5]]'
    observed: '[[4, 3], [-4671640185252937728, 6]]'
  - operator: strided_slice
    target: ms
    versions: ==2.10.*
    reason: Where the backward pass of an empty slice does not raise, it returns memory that was never set.
    severity: high
    check: gradient
    when: x[:, start:stop:step].size == 0
    unstable: true
    example: {x: {dtype: float32, values: [[0.0, 0.0, 0.0]]}, start: 0, stop: 0, step: 2}
    expected: '[[0, 0, 0]]'
    observed: '[[4.1849236e+34, 0, 3.0894e-41]]'
  - operator: strided_slice
    target: ms
    versions: ==2.10.*
    reason: The backward pass does not follow a negative step, and loses the gradient of elements that were read.
    severity: high
    check: gradient
    when: step < 0
    example: {x: {dtype: float32, values: [[0.0, 0.0, 0.0]]}, start: 1, stop: 0, step: -1}
    expected: '[[0, 1.5, 0]]'
    observed: '[[0, 0, 0]]'
  - operator: strided_slice
    target: ms
    versions: ==2.10.*
    reason: With a negative step, the backward pass raises if the slice is empty or leaves out the last axes.
    severity: high
    verdict: error
    check: gradient
    symptoms: [RuntimeError]
    message: is less than 0
    when: step < 0 and (x[:, start:stop:step].size == 0 or x.ndim > 2)
    example: {x: {dtype: float32, values: [[[0.0], [0.0], [0.0]]]}, start: 0, stop: 0, step: -1}
    expected: a result
    observed: 'RuntimeError: The int value(-1) is less than 0. ---------------------------------------------------- - Framework Unexpec'
  - operator: tensor_split
    target: ms
    versions: ==2.10.*
    reason: mindspore.ops.tensor_split has the wrong shape for an empty tensor.
    severity: medium
    check: shape
    symptoms: [shape]
    inputs: [empty]
    example: {x: {dtype: float32, shape: [0], values: []}, axis: 0, sections: 2}
    expected: shape [0], [0]
    observed: shape [0]
  - operator: tile
    target: ms
    versions: ==2.10.*
    reason: mindspore.ops.tile raises RuntimeError for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: fast stride can not be equal to 0
    inputs: [empty]
    example: {x: {dtype: float32, shape: [0], values: []}, repeats: [2, 1]}
    expected: a result
    observed: 'RuntimeError: For ''Tile'', fast stride can not be equal to 0'
  - operator: transpose
    target: tf
    versions: ==2.21.*
    reason: tf.experimental.numpy.swapaxes returns a result instead of raising for input outside its constraints.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    outside: axis0 is below its bound
    example: {x: {dtype: float32, shape: [2, 3], values: 0.0}, axis0: -3, axis1: 0}
    expected: an exception
    observed: axis0 is below its bound, and the call returns a result instead of raising
  - operator: view_as_real
    target: ms
    versions: ==2.10.*
    reason: mindspore.ops.view_as_real raises RuntimeError for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    inputs: [empty]
    example: {x: {dtype: complex64, shape: [0], values: []}}
    expected: a result
    observed: RuntimeError
  - operator: strided_slice.masks
    target: ms
    versions: ==2.10.*
    reason: If the ellipsis stands for several axes, the entries after it go to the wrong ones, and memory outside the tensor is read.
    severity: high
    when: x.ndim > 3
    example: {x: {dtype: float32, values: [[[[[0.0, -1.0, 0.0]]]]]}, at: 1, step: 1, new: 1}
    expected: '[[[[[-1]]]]]'
    observed: '[[[[[0]]]]]'
  - operator: strided_slice.masks
    target: ms
    versions: ==2.10.*
    reason: The backward pass does not follow the masks, and loses the gradient of elements that were read.
    severity: high
    check: gradient
    when: x.ndim >= 3
    example: {x: {dtype: float32, values: [[[[0.0, 0.0, 0.0]]]]}, at: 0, step: 1, new: 1}
    expected: '[[[[1.5, 0, 0]]]]'
    observed: '[[[[0, 0, 0]]]]'
  - operator: transpose.adjoint
    target: ms
    versions: ==2.10.*
    reason: No kernel can be created to conjugate an empty tensor.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: CreateKernel
    inputs: [empty]
    example: {x: {dtype: complex64, shape: [1, 0], values: []}}
    expected: a result
    observed: 'RuntimeError: mindspore/ccsrc/plugin/cpu/cpu_device_context.cc:543 CreateKernel'
  - operator: strided_slice.masks
    target: ms
    versions: ==2.10.*
    reason: With a negative step, the backward pass of a slice with masks raises.
    severity: high
    verdict: error
    check: gradient
    symptoms: [RuntimeError]
    message: is less than 0
    when: step < 0
    example: {x: {dtype: float32, values: [[[0.0, 0.0, 0.0]]]}, at: 0, step: -1, new: 0}
    expected: a result
    observed: 'RuntimeError: The int value(-1) is less than 0.'
