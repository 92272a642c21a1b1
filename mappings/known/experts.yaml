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
  - operator: route_top_k
    target: pd
    versions: ==3.3.*
    reason: 'Softmax clips shifted logits at -64, so no share is below 1.6e-28 of the largest.'
    severity: high
    verdict: disagree
    symptoms: [inexact, wrong]
    dtypes: [float64]
    within: '1.7e-28'
    example: {logits: {dtype: float64, values: [[0.0, -100.0]]}, k: 2, renormalize: false}
    expected: '[[1, 3.720075976020836e-44]]'
    observed: '[[1, 1.603810890548638e-28]]'
  - operator: route_top_k
    target: pd
    versions: ==3.3.*
    reason: A share that softmax clipped at 1.6e-28 passes a gradient of that size.
    severity: high
    verdict: disagree
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [float64]
    within: '1e-27 * logits.shape[1]'
    example: {logits: {dtype: float64, values: [[100.0, 0.0]]}, k: 1, renormalize: false}
    expected: '[[5.580113964031254e-44, -5.580113964031254e-44]]'
    observed: '[[0, -2.405716335822957e-28]]'
