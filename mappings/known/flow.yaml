# Findings of --craft-fuzz=flow. Those with a program need the state that an earlier call leaves on a tensor.
format: 1
findings:
  - operator: group_norm
    also: [pad_*, '*_pool2d', conv2d]
    target: pt
    versions: ==2.13.*
    reason: The backward pass kills the process if the input is channels last and needs no gradient while the weight does.
    severity: high
    verdict: crash
    check: gradient
    symptoms: [SIGSEGV]
    program: {nodes: [{operator: to_channels_last, inputs: {x: x}, options: {}, output: v0}, {operator: group_norm, inputs: {x: v0, weight: weight, bias: bias}, options: {groups: 1, eps: 1.0e-05}, output: v1}], tensors: {x: {dtype: float32, shape: [1, 2, 1, 2], values: 1.0}, weight: {dtype: float32, values: [1.0, 1.0]}, bias: {dtype: float32, values: [0.0, 0.0]}}, wrt: [weight, bias]}
    expected: a result
    observed: 'SIGSEGV: the process was killed'
  - operator: pad_replicate
    also: ['*']
    target: pt@compile
    versions: ==2.13.*
    reason: For a channels-last input, the backward kernel gives other strides than its meta kernel promised, and an assertion fails.
    severity: high
    verdict: error
    check: gradient
    symptoms: [AssertionError]
    message: replication_pad2d_backward
    # Any call may give it that layout, as a convolution does inside Inductor.
    program: {nodes: [{operator: pad_replicate, inputs: {x: x}, options: {pad: [1, 0, 0, 1]}, output: v0}], tensors: {x: {dtype: float32, shape: [1, 2, 2, 2], values: 1.0, view: channels_last}}, wrt: [x]}
    expected: a result
    observed: 'AssertionError: expected size 2==2, stride 1==4 at dim=1'
  - operator: narrow
    target: pd
    versions: ==3.3.*
    reason: The backward pass ignores the strides of a view, so each gradient goes to another element.
    severity: high
    check: gradient
    symptoms: [wrong, inexact]
    program: {nodes: [{operator: transpose, inputs: {x: x}, options: {axis0: 0, axis1: 1}, output: v0}, {operator: narrow, inputs: {x: v0}, options: {axis: 1, start: 0, length: 1}, output: v1}], tensors: {x: {dtype: float32, values: [[1.0, 1.0], [1.0, 1.0]]}}, wrt: [x]}
    expected: '[1.5, -0.5, 0, 0]'
    observed: '[1.5, 0, -0.5, 0]'
  - operator: cast
    also: [a view]
    target: pd
    versions: ==3.3.*
    reason: A gradient passes through a cast to integers and back, although the result is a step function.
    severity: high
    check: gradient
    symptoms: [wrong, inexact]
    program: {nodes: [{operator: cast, inputs: {x: x}, options: {dtype: int32}, output: v0}, {operator: cast, inputs: {x: v0}, options: {dtype: float32}, output: v1}], tensors: {x: {dtype: float32, values: [1.5]}}, wrt: [x]}
    expected: '[0]'
    observed: '[1]'
  - operator: cast
    also: [a view]
    target: ms
    versions: ==2.10.*
    reason: A gradient passes through a cast to integers and back, although the result is a step function.
    severity: high
    check: gradient
    symptoms: [wrong, inexact]
    program: {nodes: [{operator: cast, inputs: {x: x}, options: {dtype: int32}, output: v0}, {operator: cast, inputs: {x: v0}, options: {dtype: float32}, output: v1}], tensors: {x: {dtype: float32, values: [1.5]}}, wrt: [x]}
    expected: '[0]'
    observed: '[1]'
  - operator: group_norm
    target: pd
    versions: ==3.3.*
    reason: The backward pass uses the variance E[x**2] - E[x]**2, which cancels when the mean is large beside the spread.
    severity: high
    check: gradient
    symptoms: [wrong, inexact, nan]
    when: np.any(ref.normalization.offset(x.reshape(len(x), groups, -1), (2,), eps) > 2)
    within: 64 * finfo.eps * (1 + ref.normalization.offset(x.reshape(len(x), groups, -1), (2,), eps).max() ** 2) * abs(expected).max()
    example: {x: {dtype: float32, shape: [1, 1, 1, 6], values: 43.4}, weight: {dtype: float32, values: [1.0]}, bias: {dtype: float32, values: [0.0]}, groups: 1, eps: 1.0e-05}
    expected: '[[[[355.75623, -276.6993, 513.8701, 118.58541, -671.984, -39.52847]]]]'
    observed: '[[[[58.00118, -45.112026, 83.77948, 19.333725, -109.55778, -6.4445763]]]]'
  - operator: matmul
    target: ms
    versions: ==2.10.*
    reason: The backward pass raises for a batch of one whose inner size is 1.
    severity: high
    verdict: error
    check: gradient
    symptoms: [RuntimeError]
    message: For 'MatMulExt' op
    when: a.ndim > 2 and a.shape[-1] == 1
    example: {a: {dtype: float32, values: [[[1.0]]]}, b: {dtype: float32, values: [[[1.0, 1.0]]]}}
    expected: a result
    observed: 'RuntimeError: For ''MatMulExt'' op, shape1[-1] must be equal to shape2[-2], but got 1 and 2.'
  - operator: scaled_dot_product_attention
    target: ms
    versions: ==2.10.*
    reason: With a single key, the backward pass of the matmul in the binding raises.
    severity: high
    verdict: disagree
    check: gradient
    symptoms: [RuntimeError]
    message: For 'MatMulExt' op
    when: k.shape[2] == 1
    example: {q: {dtype: float32, values: [[[[0.0, 0.0]]]]}, k: {dtype: float32, values: [[[[0.0, 0.0]]]]}, v: {dtype: float32, values: [[[[0.0, 0.0]]]]}, per_row: false, mask: null, causal: false, scale: null}
    expected: a result
    observed: 'RuntimeError: For ''MatMulExt'' op, shape1[-1] must be equal to shape2[-2], but got 1 and 2.'
  - operator: slice
    target: ms
    versions: ==2.10.*
    reason: The backward pass raises when a slice has a step other than 1 and leaves out the last axes.
    severity: high
    verdict: error
    check: gradient
    symptoms: [RuntimeError]
    message: input memory out of bounds.
    when: step != 1 and axis < x.ndim - 1
    example: {x: {dtype: float32, values: [[[[0.0], [0.0]], [[0.0], [0.0]]]]}, axis: 2, start: 0, stop: 2, step: 2}
    expected: a result
    observed: 'RuntimeError: For ''StridedSliceGrad, 6 input memory out of bounds.'
