# Findings of --craft-fuzz=guided.
format: 1
findings:
  - operator: logit
    target: ms
    versions: ==2.10.*
    reason: 'Repeated backward passes run past their buffers, the sooner the larger the tensor: the second pass of 5,000 elements kills the process, and the eighth of 8. Until then they may spoil other tensors.'
    severity: high
    verdict: crash
    check: gradient
    symptoms: [SIGSEGV]
    unstable: true
    program: {nodes: [{operator: logit, inputs: {x: x}, options: {eps: null}, output: v0}, {operator: logit, inputs: {x: v0}, options: {eps: null}, output: v1}], tensors: {x: {dtype: float32, shape: [50000], values: 0.625}}, wrt: [x]}
    expected: a result
    observed: 'SIGSEGV: the process was killed'
  - operator: group_norm
    # Most operators hand the layout on.
    also: ['*']
    target: pt
    versions: ==2.13.*
    reason: For an input that is channels last, the variance loses its digits when the mean is large beside the spread.
    severity: high
    symptoms: [inexact, wrong]
    when: np.any(x.reshape(len(x), groups, -1).mean(2) ** 2 > 10 * (x.reshape(len(x), groups, -1).var(2) + eps))
    program: {nodes: [{operator: to_channels_last, inputs: {x: x}, options: {}, output: v0}, {operator: group_norm, inputs: {x: v0, weight: weight, bias: bias}, options: {groups: 1, eps: 1.0e-05}, output: v1}], tensors: {x: {dtype: float32, values: [[[[10.0, 10.01]], [[10.01, 10.0]]]]}, weight: {dtype: float32, values: [1.0, 1.0]}, bias: {dtype: float32, values: [0.0, 0.0]}}, wrt: []}
    expected: '[[[[-0.8451598, 0.8451598]], [[0.8451598, -0.8451598]]]]'
    observed: '[[[[-0.8718872, 0.8718859]], [[0.8718859, -0.8718872]]]]'
  - operator: expm1
    target: pt@compile
    versions: ==2.13.*
    reason: Inductor's vector kernel is exp(x) - 1, which cancels for a small x.
    severity: high
    when: abs(x) < 0.02
    within: 2 * finfo.eps
    example: {x: {dtype: float32, shape: [16], values: 0.0001}}
    expected: 1.00005e-04 at [0]
    observed: '1.0001659e-04'
    firm: true
  - operator: pad_reflect
    target: pt@compile
    versions: ==2.13.*
    reason: After normalize, Inductor's backward pass keeps the pad's gradient in a buffer of one row, while its tiled loop writes several rows there.
    severity: high
    check: gradient
    symptoms: [wrong, inexact]
    # Whether the loop is tiled depends on the CPU's vector width.
    unstable: true
    program: {nodes: [{operator: normalize, inputs: {x: x}, options: {axis: 3, p: 2, eps: 1.0e-12}, output: v0}, {operator: pad_reflect, inputs: {x: v0}, options: {pad: [1, 2, 0, 1]}, output: v1}], tensors: {x: {dtype: float64, shape: [1, 4, 8, 18], values: 1.0}}, wrt: [x]}
    expected: '[-0.1767766952966369] at [[0, 0, 0, 0]]'
    observed: '[0.0] at [[0, 0, 0, 0]]'
  - operator: avg_pool2d
    also: ['*']
    target: pt@compile
    versions: ==2.13.*
    reason: Inductor cannot compile the backward pass of a pool whose result goes into a slice_scatter with a step.
    severity: high
    verdict: error
    check: gradient
    symptoms: [InductorError]
    message: vr must not be None for symbol
    program: {nodes: [{operator: avg_pool2d, inputs: {x: x}, options: {kernel: [4, 4], stride: 2, padding: 1, ceil_mode: false, count_include_pad: true}, output: v0}, {operator: slice_scatter, inputs: {x: v0, values: values}, options: {axis: 2, start: 0, stop: 4, step: 3}, output: v1}], tensors: {x: {dtype: float64, shape: [1, 1, 8, 8], values: 1.0}, values: {dtype: float64, shape: [1, 1, 2, 4], values: 1.0}}, wrt: [x, values]}
    expected: a result
    observed: 'InductorError: AssertionError: vr must not be None for symbol q0'
  - operator: pad_replicate
    target: pt@compile
    versions: ==2.13.*
    reason: In a single call on a channels-last input too, the backward kernel gives other strides than its meta kernel promised.
    severity: high
    verdict: error
    check: gradient
    through: [view]
    symptoms: [AssertionError]
    message: replication_pad2d_backward
    example: {x: {dtype: float32, shape: [1, 2, 2, 2], values: 1.0, view: channels_last}, pad: [1, 0, 0, 1]}
    expected: a result
    observed: 'AssertionError: expected size 2==2, stride 1==4 at dim=1'
