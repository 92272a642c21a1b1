format: 1
findings:
  - operator: acosh
    target: pd
    versions: ==3.3.*
    reason: The complex gradient takes the wrong branch of the square root where the real part is negative.
    severity: high
    check: gradient
    through: [complex]
    symptoms: [inexact, wrong]
    when: x.real <= 0
    example: {x: {dtype: complex64, values: [-1.0+1.0j]}, usage: {derivative: complex}}
    expected: '[0.46814647+1.4685575j]'
    observed: '[-0.46814644-1.4685575j]'
  - operator: batch_norm
    target: pd
    versions: ==3.3.*
    reason: The second derivative raises in inference mode.
    severity: high
    verdict: error
    check: second_order
    through: [reverse-reverse]
    symptoms: [ValueError]
    message: CANNOT be used in train program. If you want to use global s
    example: {x: {dtype: float32, values: [[0.0]]}, mean: {dtype: float32, values: [0.0]}, variance: {dtype: float32, values: [0.0]}, weight: {dtype: float32, values: [0.0]}, bias: {dtype: float32, values: [0.0]}, eps: 1.0e-05, usage: {derivative: reverse-reverse}}
    expected: a result
    observed: 'ValueError: (InvalidArgument) `is_test = True` CANNOT be used in train program. If you want to use global status in pre_'
  - operator: batch_norm_training
    target: pd
    versions: ==3.3.*
    reason: The second derivative raises on a null tensor.
    severity: high
    verdict: error
    check: second_order
    through: [reverse-reverse]
    symptoms: [ValueError]
    message: 'Required tensor shall not be nullptr, but received nullptr.'
    example: {x: {dtype: float64, values: [[0.0]]}, weight: {dtype: float64, values: [0.0]}, bias: {dtype: float64, values: [0.0]}, eps: 1.0e-05, usage: {derivative: reverse-reverse}}
    expected: a result
    observed: 'ValueError: (InvalidArgument) Required tensor shall not be nullptr, but received nullptr. [Hint: tensor should not be nu'
  - operator: diagonal_scatter
    target: pd
    versions: ==3.3.*
    reason: Complex values get a gradient of zero.
    severity: high
    check: gradient
    through: [complex]
    symptoms: [inexact, wrong]
    argument: [values]
    example: {x: {dtype: complex64, values: [[0.0+0.0j]]}, values: {dtype: complex64, values: [0.0+0.0j]}, offset: 0, usage: {derivative: complex}}
    expected: '[1.5-1.75j]'
    observed: '[0.0+0.0j]'
  - operator: slogdet
    also: [matrix_power, lu_solve]
    target: pd
    versions: ==3.3.*
    reason: The complex gradient is not the conjugate product that every other operator gives.
    severity: high
    check: gradient
    through: [complex]
    symptoms: [inexact, wrong]
    example: {a: {dtype: complex64, values: [[0.0+2.0j]]}, usage: {derivative: complex}}
    examples:
      matrix_power: {a: {dtype: complex64, values: [[0.0+2.0j]]}, n: 2, usage: {derivative: complex}}
      lu_solve: {a: {dtype: complex64, values: [[0.0+2.0j]]}, b: {dtype: complex64, values: [[0.0+0.0j]]}, usage: {derivative: complex}}
    expected: '[[0.75+0.75j]]'
    observed: '[[0.875+0.75j]]'
  - operator: cholesky_inverse
    target: pt
    versions: ==2.13.*
    reason: The forward-mode formula is wrong for a factor that is not diagonal.
    severity: high
    check: tangent
    through: [forward]
    symptoms: [inexact, wrong]
    example: {a: {dtype: float32, values: [[1.0, -0.1], [-0.1, 1.0]]}, upper: false, usage: {derivative: forward}}
    expected: '[[-0.29971433, 0.41194776], [0.41194776, 0.7103867]]'
    observed: '[[-0.3027777, 0.4152909], [0.4152909, 0.70290184]]'
  - operator: cholesky_inverse
    target: pt
    versions: ==2.13.*
    reason: The forward-mode formula is wrong for a factor that is not diagonal.
    severity: high
    check: second_order
    through: [forward-reverse, forward-forward]
    symptoms: [inexact, wrong]
    example: {a: {dtype: float32, values: [[1.0, -0.4], [-0.4, 1.0]]}, upper: false, usage: {derivative: forward-reverse}}
    expected: '[[-2.0473964, -4.161858], [-4.161858, -5.501903]]'
    observed: '[[-2.0771384, -3.961734], [-3.9617343, -5.0221014]]'
  - operator: det
    also: [logdet, slogdet, solve, det.alias, slogdet.alias]
    target: pt
    versions: ==2.13.*
    reason: 'The tangent uses a saved LU factorisation that carries no tangent, so differentiating it again in forward mode is wrong.'
    severity: high
    check: second_order
    through: [forward-forward]
    symptoms: [inexact, wrong]
    example: {a: {dtype: float32, values: [[1.0]]}, usage: {derivative: forward-forward}}
    examples:
      logdet: {a: {dtype: float32, values: [[1.0]]}, usage: {derivative: forward-forward}}
      slogdet: {a: {dtype: float32, values: [[1.0]]}, usage: {derivative: forward-forward}}
      solve: {a: {dtype: float64, values: [[1.0]]}, b: {dtype: float64, values: [[0.0]]}, usage: {derivative: forward-forward}}
      det.alias: {a: {dtype: float64, values: [[1.0]]}, usage: {derivative: forward-forward}}
      slogdet.alias: {a: {dtype: float64, values: [[1.0]]}, usage: {derivative: forward-forward}}
    expected: '0'
    observed: '0.140625'
  - operator: instance_norm
    also: [layer_norm, batch_norm_training]
    target: pt
    versions: ==2.13.*
    reason: 'The tangent treats the saved mean and variance as constants, so differentiating it again in forward mode is wrong.'
    severity: high
    check: second_order
    through: [forward-forward]
    symptoms: [inexact, wrong]
    example: {x: {dtype: float32, values: [[[0.0, 0.0]]]}, weight: {dtype: float32, values: [0.0]}, bias: {dtype: float32, values: [0.0]}, eps: 1.0e-05, usage: {derivative: forward-forward}}
    examples:
      layer_norm: {x: {dtype: float32, values: [[0.0]]}, weight: {dtype: float32, values: [0.0]}, bias: {dtype: float32, values: [0.0]}, rank: 1, eps: 1.0e-05, usage: {derivative: forward-forward}}
      batch_norm_training: {x: {dtype: float32, values: [[0.0], [0.0]]}, weight: {dtype: float32, values: [0.0]}, bias: {dtype: float32, values: [0.0]}, eps: 1.0e-05, usage: {derivative: forward-forward}}
    expected: '[[[49.321774, -49.321774]]]'
    observed: '[[[39.52847, -59.2927]]]'
  - operator: sparse_to_dense
    target: pt
    versions: ==2.13.*
    reason: Nested forward mode fails inside the constructor of a sparse tensor.
    severity: high
    verdict: error
    check: second_order
    through: [forward-forward]
    symptoms: [RuntimeError]
    message: Cannot access data pointer of Tensor that
    example: {rows: {dtype: int64, values: [0]}, columns: {dtype: int64, values: [0]}, values: {dtype: float32, values: [0.0]}, shape: [1, 1], usage: {derivative: forward-forward}}
    expected: a result
    observed: 'RuntimeError: Cannot access data pointer of Tensor that doesn''t have storage'
  - operator: triangular_solve
    target: pt
    versions: ==2.13.*
    reason: 'The forward-mode formula is wrong for the transposed system, which the backward pass also solves.'
    severity: high
    check: tangent
    through: [forward]
    symptoms: [inexact, wrong]
    example: {a: {dtype: float32, values: [[1.0, 0.0], [0.0, 1.0]]}, b: {dtype: float32, values: [[1.0], [1.0]]}, transpose: true, usage: {derivative: forward}}
    expected: '[[-0.25], [0.875]]'
    observed: '[[0.625], [0]]'
  - operator: triangular_solve
    target: pt
    versions: ==2.13.*
    reason: 'The forward-mode formula is wrong for the transposed system, which the backward pass also solves.'
    severity: high
    check: second_order
    through: [forward-forward, forward-reverse]
    symptoms: [inexact, wrong]
    example: {a: {dtype: float32, values: [[1.0, 0.0], [0.0, 1.0]]}, b: {dtype: float32, values: [[0.0], [0.0]]}, transpose: true, usage: {derivative: forward-forward}}
    expected: '[[-0.09375], [-0.5625]]'
    observed: '[[-1.1875], [-0.78125]]'
