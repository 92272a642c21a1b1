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
