format: 1
findings:
  - operator: grouped_matmul
    also: [grouped_outer]
    target: pt
    versions: ==2.13.*
    reason: The backward pass hands the cotangent to the kernel as it lies, so one that is a view raises, as that of a sum does.
    severity: high
    verdict: error
    check: gradient
    through: [cotangent]
    symptoms: [RuntimeError]
    message: strides
    example: {x: {dtype: float32, shape: [1, 8], values: 0.0}, weights: {dtype: float32, shape: [1, 8, 8], values: 0.0}, rows: [1], owners: [0], usage: {cotangent: stepped}}
    examples:
      grouped_outer: {x: {dtype: float32, shape: [3, 8], values: 0.0}, y: {dtype: float32, shape: [3, 8], values: 0.0}, rows: [1, 1, 1], owners: [0, 1, 2], usage: {cotangent: expanded}}
    expected: a result
    observed: 'RuntimeError: Invalid strides/sizes, got [16, 2] for strides and [1, 8] for sizes'
  - operator: int8_weight_matmul
    target: pt
    versions: ==2.13.*
    reason: In bfloat16 it dies unless the rows are whole vectors long.
    severity: high
    verdict: crash
    symptoms: [SIGSEGV]
    dtypes: [bfloat16]
    when: x.shape[1] % 16 != 0
    unstable: true
    example: {x: {dtype: bfloat16, values: [[0.0]]}, weight: {dtype: int8, values: [[0]]}, scale: {dtype: bfloat16, values: [1.0]}}
    expected: a result
    observed: 'SIGSEGV: the process was killed'
