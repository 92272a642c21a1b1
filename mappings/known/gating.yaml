format: 1
findings:
  - operator: squareplus
    target: tf
    versions: ==2.21.*
    reason: It squares x in float16, where that overflows past 256.
    severity: high
    symptoms: [inf]
    dtypes: [float16]
    when: x * x + b > finfo.max
    example: {x: {dtype: float16, values: [1000.0]}, b: 4}
    expected: '[1000.001]'
    observed: '[inf]'
  - operator: sparsemax
    target: tf
    versions: ==2.21.*
    reason: 'The logits are not shifted, so the 1 that they must add up to is lost beside large ones. With no element left it divides by 0.'
    severity: high
    symptoms: [inf, inexact, wrong]
    when: 'np.abs(x).max(axis, keepdims=True) * finfo.eps * x.shape[axis] > 0.25'
    example: {x: {dtype: bfloat16, values: [1000.0]}, axis: 0}
    expected: '[1]'
    observed: '[inf]'
  - operator: sparsemax
    target: tf
    versions: ==2.21.*
    reason: 'The logits are not shifted, so beside large ones the wrong elements are taken to be positive.'
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    when: 'np.abs(x).max(axis, keepdims=True) * finfo.eps * x.shape[axis] > 0.25'
    example: {x: {dtype: bfloat16, values: [200.0, 200.0, 200.0]}, axis: 0}
    expected: '[0.5, -1.5, 1]'
    observed: '[-1.5, -0.5, 2]'
  - operator: sparsemax
    target: tf
    versions: ==2.21.*
    reason: 'The ranks are counted in the dtype of the logits, so an axis past 2,047 in float16 or 255 in bfloat16 raises.'
    severity: high
    verdict: error
    symptoms: [InvalidArgumentError]
    dtypes: [float16, bfloat16]
    when: 'x.shape[axis] > 1 / finfo.eps'
    example: {x: {dtype: float16, shape: [2048], values: 0.0}, axis: 0}
    expected: a result
    observed: 'InvalidArgumentError: {{function_node __wrapped__RealDiv_device_/job:localhost/replica:0/task:0/device:CPU:0}} Incompati'
