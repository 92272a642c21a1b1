format: 1
findings:
  - operator: adamw
    also: [adam, rmsprop, adadelta, nadam, radam, lamb, adafactor]
    target: jx
    versions: ==0.7.*
    reason: The gradient is squared in float16 before it is scaled, and overflows although the state would not.
    severity: high
    symptoms: [inf, nan, inexact, wrong]
    dtypes: [float16]
    when: np.square(np.abs(grads) + np.abs(x) / 4).max(0) > finfo.max
    example: {x: {dtype: float16, values: [0.0]}, grads: {dtype: float16, values: [[-1000.0]]}, foreach: false, decay: 0.0, steps: 1, lr: 0.5, betas: [0.9, 0.999], eps: 0.125, amsgrad: false, maximize: false}
    expected: '[1000]'
    observed: '[inf]'
  - operator: rprop
    target: jx
    versions: ==0.7.*
    reason: optax.rprop applies the change of the step before, so the first step moves nothing and each later one is late.
    severity: high
    behaves_as: ref.optimizer.rprop(x, grads, lr, etas, limits, late=True)
    example: {x: {dtype: float32, values: [0.0]}, grads: {dtype: float32, values: [[1.0]]}, steps: 1, lr: 0.5, foreach: false, etas: [0.5, 1.25], limits: [1.0e-06, 50.0]}
    expected: '[-0.5]'
    observed: '[0]'
  - operator: adafactor
    target: jx
    versions: ==0.7.*
    reason: The weights are squared in float16 for their root mean square, which overflows past 256.
    severity: high
    symptoms: [inf, nan]
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [1000.0]}, grads: {dtype: float16, values: [[1.0]]}, foreach: false, eps: [0.001, 0.001], clip: 1.0, steps: 1, lr: 0.5}
    expected: '[500.24982]'
    observed: '[-inf]'
  - operator: clip_grad_norm
    target: jx
    versions: ==0.7.*
    reason: The sum of the squares is held in float16, so a norm past 256 is infinite and the gradients become 0.
    severity: high
    dtypes: [float16]
    when: np.sum(x * x) + np.sum(y * y) > 0.99 * finfo.max
    satisfies: (got == 0) | np.isinf(got)
    example: {x: {dtype: float16, values: [[99.3125, 99.625, 99.4375], [100.125, 100.5625, 101.875]]}, y: {dtype: float16, values: [101.375]}, max_norm: 1.0, p: 2.0, foreach: false}
    expected: '265.4603'
    observed: inf
  - operator: adafactor
    target: jx
    versions: ==0.7.*
    reason: 'A squared gradient that overflows float16 spoils the norm of the step, and with it every weight.'
    severity: medium
    symptoms: [nan, inf, inexact, wrong]
    dtypes: [float16]
    when: np.square(grads).max() > finfo.max
    example: {x: {dtype: float16, values: [0.0, 1.0]}, grads: {dtype: float16, values: [[-64992.0, 0.0], [0.0, 1.0]]}, foreach: false, eps: [0.001, 0.001], clip: 1.0, steps: 2, lr: 0.5}
    expected: '[0.35355338, 0.50561476]'
    observed: '[0, 0.5341797]'
  - operator: adafactor
    target: jx
    versions: ==0.7.*
    reason: The rate at which the squares decay is computed in float32 for float64 weights too.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [0.0, 0.0]}, grads: {dtype: float64, values: [[-0.09999999999999999, -1.0], [-0.01, 0.09999999999999999]]}, foreach: false, eps: [0.001, 0.001], clip: 1.0, steps: 2, lr: 0.5}
    expected: '[0.0005453214130457581, 0.0004237123043386873]'
    observed: '[0.0005453214122448178, 0.0004237123054298902]'
