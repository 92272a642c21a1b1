# What PyTorch gets wrong under any dispatch mode, even one that changes nothing.
format: 1
findings:
  - operator: pinv
    target: pt@dispatch
    versions: ==2.13.*
    reason: Under a dispatch mode a complex result has wrong phases, as if a factor of the SVD were not conjugated.
    severity: high
    dtypes: [complex64, complex128]
    symptoms: [inexact, wrong]
    example: {a: {dtype: complex64, values: [[0.0+0.0j, 0.0+2.0j]]}, rtol: 0.0013}
    expected: '[[0.0+0.0j], [0.0-0.5j]]'
    observed: '[[0.0+0.0j], [0.0+0.5j]]'
  - operator: lstsq
    target: pt@dispatch
    versions: ==2.13.*
    reason: The backward pass uses torch.linalg.pinv, which is wrong for complex matrices under a dispatch mode.
    severity: high
    check: gradient
    through: [complex]
    symptoms: [inexact, wrong]
    dtypes: [complex64, complex128]
    example: {a: {dtype: complex64, values: [[0.0+0.0j, 0.0+2.0j]]}, b: {dtype: complex64, values: [[0.0+0.0j]]}, driver: null, usage: {derivative: complex}}
    expected: '[[-0.125-0.25j]]'
    observed: '[[0.125+0.25j]]'
  - operator: matrix_rank
    target: pt@dispatch
    versions: ==2.13.*
    reason: Under a dispatch mode the tensor that is given as out= is never written.
    severity: high
    through: [out]
    satisfies: got == 77
    example: {a: {dtype: float32, values: [[0.0]]}, tol: 0.013, usage: {form: out}}
    expected: '0'
    observed: '77'
  - operator: det
    target: pt@dispatch
    versions: ==2.13.*
    reason: Under a dispatch mode the backward pass always goes through an SVD, whose derivative is NaN where singular values repeat.
    severity: high
    check: second_order
    through: [reverse-reverse]
    symptoms: [nan]
    example: {a: {dtype: float64, values: [[1.0, 0.0], [0.0, 1.0]]}, usage: {derivative: reverse-reverse}}
    expected: '[[-0.9374999999999997, -0.18749999999999992], [1.3124999999999996, 0.5624999999999999]]'
    observed: '[[nan, nan], [nan, nan]]'
  - operator: ldexp
    target: pt@dispatch
    versions: ==2.13.*
    reason: Under a dispatch mode, forward mode kills the process when the exponent is an integer tensor.
    severity: high
    verdict: crash
    check: tangent
    through: [forward]
    symptoms: [SIGSEGV]
    example: {x: {dtype: float32, values: [0.0]}, exponent: {dtype: int32, values: [0]}, usage: {derivative: forward}}
    expected: a result
    observed: 'SIGSEGV: the process was killed'
  - operator: ldexp
    target: pt@dispatch
    versions: ==2.13.*
    reason: Under a dispatch mode, a second derivative that uses forward mode kills the process as the first does.
    severity: high
    verdict: crash
    check: second_order
    through: [forward-forward, forward-reverse]
    symptoms: [SIGSEGV]
    example: {x: {dtype: float32, values: [0.0]}, exponent: {dtype: int32, values: [0]}, usage: {derivative: forward-forward}}
    expected: a result
    observed: 'SIGSEGV: the process was killed'
