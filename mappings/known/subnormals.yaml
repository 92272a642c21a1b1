format: 1
findings:
  - operator: floor
    also: ['*']
    target: tf
    versions: ==2.21.*
    reason: CPU kernels run with subnormal inputs read as zero, in every operator.
    severity: low
    symptoms: [flush]
    example: {x: {dtype: float32, values: [-1.0e-40]}}
    expected: '[-1]'
    observed: '[-0.0]'
    url: https://github.com/tensorflow/tensorflow/issues/124151
