# Faults of torch.export and its decompositions.
format: 1
findings:
  - operator: lerp
    target: pt@export
    versions: ==2.13.*
    reason: 'The decomposition takes y - x from the far end, which overflows where the result does not.'
    severity: medium
    symptoms: [inf]
    when: abs(y - x) * (1 + abs(weight)) > finfo.max
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [2.0e+38]}, weight: {dtype: float32, values: [-1.0]}}
    expected: '[-2e+38]'
    observed: '[-inf]'
  - operator: l1_loss
    target: pt@export
    versions: ==2.13.*
    reason: 'The function does not hand its weight on to a torch function mode, such as the tracer, so it is ignored.'
    severity: high
    when: weight is not None
    behaves_as: reference(weight=None)
    example: {weight: {dtype: float32, values: [2.0]}, x: {dtype: float32, values: [0.0]}, target: {dtype: float32, values: [1.0]}, reduction: none}
    expected: '[2]'
    observed: '[1]'
  - operator: multilabel_margin_loss
    target: pt@export
    versions: ==2.13.*
    reason: 'The decomposition goes on past the label that ends a sample, and scores class 0 for each place from there.'
    severity: high
    when: (labels == 0).any()
    satisfies: ~(got < expected)
    example: {x: {dtype: float32, values: [[0.0]]}, labels: {dtype: int64, values: [[0]]}, reduction: none}
    expected: '[0]'
    observed: '[1]'
  - operator: interpolate_linear
    also: [interpolate_trilinear]
    target: pt@export
    versions: ==2.13.*
    reason: 'The decomposition interpolates as a + (b - a) * t, so an infinity gives NaN.'
    severity: low
    symptoms: [nan]
    inputs: [inf]
    example: {x: {dtype: float32, values: [[[inf, 1.4096966]]]}, size: [1], align_corners: false, other_format: false}
    expected: '[[[inf]]]'
    observed: '[[[nan]]]'
  - operator: xlog1py
    target: pt@export
    versions: ==2.13.*
    reason: The decomposition takes the logarithm for a subnormal y as 0.
    severity: low
    symptoms: [flush]
    when: abs(y) < finfo.tiny
    satisfies: (got == 0) | (np.isinf(x) & np.isnan(got))
    example: {x: {dtype: float32, values: [inf]}, y: {dtype: float32, values: [1.0e-45]}}
    expected: '[inf]'
    observed: '[nan]'
