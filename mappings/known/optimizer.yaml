format: 1
findings:
  - operator: fused_sgd
    target: pt
    versions: ==2.13.*
    reason: In half precision, the whole vectors of a parameter are not updated, or get garbage from the momentum. Only the elements after them are right.
    severity: high
    symptoms: [inexact, wrong, inf, nan]
    dtypes: [float16, bfloat16]
    when: (np.arange(x.size) < x.size // 16 * 16).reshape(x.shape)
    example: {x: {dtype: float16, shape: [4, 4], values: 0.0}, grads: {dtype: float16, shape: [1, 4, 4], values: 1.0}, decay: 0.0, steps: 1, lr: 0.5, kind: plain, momentum: 0.0, nesterov: false, dampening: 0.0, maximize: false}
    expected: '[[-0.5, -0.5, -0.5, -0.5], [-0.5, -0.5, -0.5, -0.5], [-0.5, -0.5, -0.5, -0.5], [-0.5, -0.5, -0.5, -0.5]]'
    observed: '[[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]'
  - operator: fused_sgd
    also: [fused_adam, fused_adamw, fused_adagrad]
    target: pt
    versions: ==2.13.*
    reason: A fused step pairs the weights and the gradient in the order of their memory, so it updates the wrong elements if they lie differently.
    severity: high
    through: [transposed, permuted, channels_last]
    symptoms: [inexact, wrong, inf, nan]
    when: sum(np.greater(x.shape, 1)) > 1
    example: {x: {dtype: float32, values: [[0.0, 0.0], [0.0, 0.0]], view: transposed}, grads: {dtype: float32, values: [[[0.0, 0.0], [1.0, 0.0]]]}, decay: 0.0, steps: 1, lr: 0.5, kind: plain, momentum: 0.0, nesterov: false, dampening: 0.0, maximize: false}
    expected: '[[0, 0], [-0.5, 0]]'
    observed: '[[0, -0.5], [0, 0]]'
  - operator: nadam
    target: pt
    versions: ==2.13.*
    reason: The product of the momenta is kept in float32 whatever the dtype of the weights.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [0.0]}, grads: {dtype: float64, values: [[1.0]]}, betas: [0.5, 0.75], eps: 0.125, warming: 1.0, foreach: false, decay: 0.0, steps: 1, lr: 0.5}
    expected: '[-0.5088716445759753]'
    observed: '[-0.508871638670066]'
  - operator: radam
    target: pt
    versions: ==2.13.*
    reason: With foreach, a step that is not yet adaptive still divides by the root plus eps, which is 0 in float16.
    severity: high
    symptoms: [nan]
    dtypes: [float16]
    when: foreach and eps < 3e-8
    example: {x: {dtype: float16, values: [0.0]}, grads: {dtype: float16, values: [[0.0]]}, steps: 1, betas: [0.5, 0.75], eps: 1.0e-08, foreach: true, decay: 0.0, lr: 0.5}
    expected: '[0]'
    observed: '[nan]'
  - operator: fused_adam
    target: tf
    versions: ==2.21.*
    reason: The gradient is squared in float16 before it is scaled, and overflows although the state would not.
    severity: high
    symptoms: [inf, nan, inexact, wrong]
    dtypes: [float16]
    when: np.square(grads).max(0) > finfo.max
    example: {x: {dtype: float16, values: [0.0]}, grads: {dtype: float16, values: [[1000.0]]}, decay: 0.0, steps: 1, lr: 0.5, betas: [0.9, 0.999], eps: 0.125, amsgrad: false, maximize: false}
    expected: '[1000]'
    observed: '[inf]'
  - operator: fused_adam
    target: tf
    versions: ==2.21.*
    reason: The betas and the epsilon are rounded to float32 for float64 weights too.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [0.0]}, grads: {dtype: float64, values: [[1.0]]}, decay: 0.0, steps: 1, lr: 0.5, betas: [0.9, 0.999], eps: 0.125, amsgrad: false, maximize: false}
    expected: '[-0.10095203675933249]'
    observed: '[-0.10095151810739866]'
  - operator: adadelta
    also: [nadam, radam, lamb]
    target: pd
    versions: ==3.3.*
    reason: The options are rounded to float32 for float64 weights too.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [0.0]}, grads: {dtype: float64, values: [[1.0]]}, rho: 0.75, eps: 1.0e-06, foreach: false, decay: 0.0, steps: 1, lr: 0.5}
    expected: '[-0.000999998000006]'
    observed: '[-0.000999997998743629]'
  - operator: rmsprop
    target: pd
    versions: ==3.3.*
    reason: The options are rounded to float32 for float64 weights too.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [0.0]}, grads: {dtype: float64, values: [[1.0]]}, rho: 0.9, eps: 0.125, momentum: 0.0, centered: false, foreach: false, decay: 0.0, steps: 1, lr: 0.5}
    expected: '[-1.0540925533894598]'
    observed: '[-1.054092497541631]'
  - operator: adamax
    target: pd
    versions: ==3.3.*
    reason: The options are rounded to float32 for float64 weights too.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [0.0]}, grads: {dtype: float64, values: [[1.0]]}, betas: [0.9, 0.999], eps: 0.125, foreach: false, decay: 0.0, steps: 1, lr: 0.5}
    expected: '[-0.5]'
    observed: '[-0.5000001192092897]'
  - operator: sgd
    also: [adam, adamw, nadam, lamb]
    target: pd
    versions: ==3.3.*
    reason: A gradient of another shape than the weights is taken without a word.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    outside: the last axis of x is one too long
    example: {x: {dtype: float32, shape: [2, 4], values: 0.0}, grads: {dtype: float32, shape: [3, 2, 3], values: 0.0}, foreach: false, decay: 0.0, steps: 3, lr: 0.125, kind: nesterov, momentum: 0.5, nesterov: true, dampening: 0.0, maximize: true}
    expected: an exception
    observed: 'the last axis of x is one too long, and the call returns a result instead of raising'
  - operator: adam
    target: ms
    versions: ==2.10.*
    reason: It is documented to add eps after the bias correction and to offer AMSGrad. Its kernel adds eps before, and amsgrad is never read.
    severity: high
    behaves_as: ref.optimizer.adam(x, -grads if maximize else grads, lr, decay, betas, eps, False, eps_hat=True)
    example: {x: {dtype: float32, values: [0.0]}, grads: {dtype: float32, values: [[1.0]]}, foreach: false, decay: 0.0, steps: 1, lr: 0.5, betas: [0.5, 0.75], eps: 0.125, amsgrad: false, maximize: false}
    expected: '[-0.44444445]'
    observed: '[-0.4]'
  - operator: fused_sgd
    target: ms
    versions: ==2.10.*
    reason: The CPU kernel of mindspore.nn.Momentum ignores use_nesterov.
    severity: high
    when: nesterov
    behaves_as: reference(nesterov=False)
    example: {x: {dtype: float32, values: [0.0]}, grads: {dtype: float32, values: [[1.0]]}, decay: 0.0, steps: 1, lr: 0.5, kind: nesterov, momentum: 0.5, nesterov: true, dampening: 0.0, maximize: false}
    expected: '[-0.75]'
    observed: '[-0.5]'
  - operator: adam
    also: [sgd, fused_sgd, fused_adam, adamw, fused_adamw, rmsprop, adagrad, fused_adagrad, adadelta, adamax, nadam, radam, rprop, asgd, ftrl]
    target: ms
    versions: ==2.10.*
    reason: An optimiser cannot make its state for an empty parameter.
    severity: medium
    verdict: error
    symptoms: [ValueError]
    message: For 'initializer'
    inputs: [empty]
    example: {x: {dtype: float32, shape: [0], values: []}, grads: {dtype: float32, shape: [1, 0], values: []}, foreach: false, decay: 0.0, steps: 1, lr: 0.5, betas: [0.5, 0.75], eps: 0.125, amsgrad: false, maximize: false}
    expected: a result
    observed: 'ValueError: For ''initializer'', the argument ''shape'' is invalid, the value of ''shape'' must be positive integer, but got ('
  - operator: rprop
    target: pt
    versions: ==2.13.*
    reason: It compares the signs of two gradients by their product, which underflows, so the step does not adapt.
    severity: medium
    symptoms: [inexact, wrong, flush]
    when: ((np.abs(grads[1:] * grads[:-1]) < finfo.tiny) & (grads[1:] != 0) & (grads[:-1] != 0)).any(0)
    example: {x: {dtype: bfloat16, values: [0.0]}, grads: {dtype: bfloat16, values: [[1.0005577e-20], [9.992342e-22]]}, foreach: false, etas: [0.5, 1.25], limits: [1.0e-06, 50.0], steps: 2, lr: 0.5}
    expected: '[-1.125]'
    observed: '[-1]'
  - operator: rprop
    target: pd
    versions: ==3.3.*
    reason: It compares the signs of two gradients by their product, which underflows, so the step does not adapt.
    severity: medium
    symptoms: [inexact, wrong, flush]
    when: ((np.abs(grads[1:] * grads[:-1]) < finfo.tiny) & (grads[1:] != 0) & (grads[:-1] != 0)).any(0)
    example: {x: {dtype: bfloat16, values: [0.0]}, grads: {dtype: bfloat16, values: [[1.0005577e-20], [9.992342e-22]]}, foreach: false, etas: [0.5, 1.25], limits: [1.0e-06, 50.0], steps: 2, lr: 0.5}
    expected: '[-1.125]'
    observed: '[-1]'
  - operator: asgd
    target: pt
    versions: ==2.13.*
    reason: The rate and the share of the average are kept in float32 whatever the dtype of the weights.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [1.0]}, grads: {dtype: float64, values: [[0.0], [0.0]]}, shrink: 0.25, power: 0.75, start: 0, foreach: false, decay: 0.0, steps: 2, lr: 0.5}
    expected: '[0.774872430504515]'
    observed: '[0.7748724306002259]'
  - operator: ftrl
    target: ms
    versions: ==2.10.*
    reason: Where the linear term is negative, the L1 penalty is applied with the wrong sign and makes the weight larger.
    severity: high
    symptoms: [inexact, wrong]
    when: l1 > 0
    example: {x: {dtype: float32, values: [0.0]}, grads: {dtype: float32, values: [[-1.0]]}, initial: 0.25, l1: 0.5, l2: 0.0, steps: 1, lr: 0.5}
    expected: '[0.2236068]'
    observed: '[0.67082036]'
  - operator: adafactor
    target: pt
    versions: ==2.13.*
    reason: The squares and their products are held in float16, where they overflow although the step does not.
    severity: high
    symptoms: [nan, inf, inexact, wrong]
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [0.0]}, grads: {dtype: float16, values: [[-1000.0]]}, foreach: false, eps: [0.125, 0.5], clip: 1.0, steps: 1, lr: 0.5}
    expected: '[0.25]'
    observed: '[nan]'
  - operator: clip_grad_norm
    target: pt
    versions: ==2.13.*
    reason: The norm is held in float16, and where that overflows every gradient becomes 0.
    severity: medium
    dtypes: [float16]
    when: ref.optimizer.clip_gradients([x, y], max_norm, p)[0] > finfo.max
    satisfies: got == 0
    example: {x: {dtype: float16, values: [[40000.0, 40000.0, 40000.0]]}, y: {dtype: float16, values: [0.0]}, max_norm: 1.0, p: 2.0, foreach: false}
    expected: '[[0.57735026, 0.57735026, 0.57735026]]'
    observed: '[[0, 0, 0]]'
  - operator: clip_grad_norm
    target: tf
    versions: ==2.21.*
    reason: The sum of the squares is held in float16, so a norm past 256 is infinite and the gradients become NaN.
    severity: high
    symptoms: [inf, nan]
    dtypes: [float16]
    when: np.sum(x * x) + np.sum(y * y) > 0.99 * finfo.max
    example: {x: {dtype: float16, values: [[0.0, 100.0, 99.0], [100.0, 2.0, 100.0]]}, y: {dtype: float16, values: [200.0]}, max_norm: 1.0, p: 2.0, foreach: false}
    expected: '282.4978'
    observed: inf
  - operator: adadelta
    also: [adam, adamw, rmsprop, nadam, lamb]
    target: tf
    versions: ==2.21.*
    reason: 'The gradient is squared in float16 before it is scaled, and overflows although the state would not.'
    severity: high
    symptoms: [inf, nan, inexact, wrong]
    dtypes: [float16]
    when: np.square(grads).max(0) > finfo.max
    example: {x: {dtype: float16, values: [0.0]}, grads: {dtype: float16, values: [[-260.0]]}, rho: 0.9, eps: 0.125, foreach: false, decay: 0.0, steps: 1, lr: 0.5}
    expected: '[6760]'
    observed: '[inf]'
  - operator: adam
    also: [adamax, nadam, adafactor, adamw, lamb, lion, ftrl]
    target: tf
    versions: ==2.21.*
    reason: The options are rounded to float32 for float64 weights too.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [0.0]}, grads: {dtype: float64, values: [[1.0]]}, foreach: false, decay: 0.0, steps: 1, lr: 0.5, betas: [0.9, 0.999], eps: 0.125, amsgrad: false, maximize: false}
    examples:
      adamax: {x: {dtype: float64, values: [0.0]}, grads: {dtype: float64, values: [[1.0]]}, betas: [0.9, 0.999], eps: 0.125, foreach: false, decay: 0.0, steps: 1, lr: 0.5}
      nadam: {x: {dtype: float64, values: [1.0]}, grads: {dtype: float64, values: [[1.0]]}, betas: [0.5, 0.75], eps: 0.125, warming: 1.0, foreach: false, decay: 0.25, steps: 1, lr: 0.5}
      adafactor: {x: {dtype: float64, values: [0.0]}, grads: {dtype: float64, values: [[1.0]]}, foreach: false, eps: [0.001, 0.001], clip: 1.0, steps: 1, lr: 0.5}
    expected: '[-0.10095203675933249]'
    observed: '[-0.10095136282984889]'
  - operator: nadam
    target: tf
    versions: ==2.21.*
    reason: 'The second beta is cast to bfloat16, where the default 0.999 is 1, so the bias correction divides 0 by 0.'
    severity: high
    symptoms: [nan]
    dtypes: [bfloat16]
    when: 'betas[1] > 0.998'
    example: {x: {dtype: bfloat16, values: [0.0]}, grads: {dtype: bfloat16, values: [[0.0]]}, betas: [0.9, 0.999], eps: 0.125, warming: 1.0, foreach: false, decay: 0.0, steps: 1, lr: 0.5}
    expected: '[0]'
    observed: '[nan]'
  - operator: adafactor
    target: tf
    versions: ==2.21.*
    reason: 'In float16 a Keras variable is converted with copy=None, which NumPy 1 refuses.'
    severity: high
    verdict: error
    symptoms: [ValueError]
    message: copy mode not allowed
    dtypes: [float16]
    example: {x: {dtype: float16, values: [[0.0]]}, grads: {dtype: float16, values: [[[0.0]]]}, foreach: false, eps: [0.125, 0.5], clip: 1.0, steps: 1, lr: 0.5}
    expected: a result
    observed: 'ValueError: NoneType copy mode not allowed.'
  - operator: adadelta
    also: [adamax, adamw, nadam, radam, rmsprop, asgd]
    target: ms
    versions: ==2.10.*
    reason: The options are rounded to float32 for float64 weights too.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [0.0]}, grads: {dtype: float64, values: [[1.0]]}, rho: 0.75, eps: 0.125, foreach: false, decay: 0.0, steps: 1, lr: 0.5}
    examples:
      adamax: {x: {dtype: float64, values: [0.0]}, grads: {dtype: float64, values: [[0.0], [-1.0]]}, betas: [0.5, 0.75], eps: 0.125, foreach: false, decay: 0.0, steps: 2, lr: 0.5}
      adamw: {x: {dtype: float64, values: [0.0]}, grads: {dtype: float64, values: [[1.0]]}, foreach: false, decay: 0.0, steps: 1, lr: 0.5, betas: [0.9, 0.999], eps: 0.125, amsgrad: false, maximize: false}
      nadam: {x: {dtype: float64, values: [0.0]}, grads: {dtype: float64, values: [[1.0]]}, betas: [0.5, 0.75], eps: 0.125, warming: 1.0, foreach: false, decay: 0.0, steps: 1, lr: 0.5}
      radam: {x: {dtype: float64, values: [0.0]}, grads: {dtype: float64, values: [[1.0]]}, steps: 1, betas: [0.9, 0.999], eps: 0.125, foreach: false, decay: 0.0, lr: 0.5}
      rmsprop: {x: {dtype: float64, values: [0.0]}, grads: {dtype: float64, values: [[1.0]]}, rho: 0.9, eps: 0.125, momentum: 0.0, centered: false, foreach: false, decay: 0.0, steps: 1, lr: 0.5}
    expected: '[-0.28867513459481287]'
    observed: '[-0.28867512941360474]'
  - operator: adamw
    also: [nadam, rmsprop, radam, adadelta, fused_adamw]
    target: ms
    versions: ==2.10.*
    reason: 'The gradient is squared in float16 before it is scaled, and overflows although the state would not.'
    severity: high
    symptoms: [inf, nan, inexact, wrong]
    dtypes: [float16]
    when: np.square(np.abs(grads) + np.abs(x) / 4).max(0) > finfo.max
    example: {x: {dtype: float16, values: [0.0]}, grads: {dtype: float16, values: [[1000.0]]}, foreach: false, decay: 0.0, steps: 1, lr: 0.5, betas: [0.9, 0.999], eps: 0.125, amsgrad: false, maximize: false}
    examples:
      nadam: {x: {dtype: float16, values: [0.0]}, grads: {dtype: float16, values: [[1000.0]]}, betas: [0.9, 0.999], eps: 0.125, warming: 1.0, foreach: false, decay: 0.0, steps: 1, lr: 0.5}
      rmsprop: {x: {dtype: float16, values: [0.0]}, grads: {dtype: float16, values: [[-300.0]]}, rho: 0.75, eps: 0.125, momentum: 0.0, centered: false, foreach: false, decay: 0.0, steps: 1, lr: 0.5}
    expected: '[1000]'
    observed: '[inf]'
  - operator: adadelta
    target: ms
    versions: ==2.10.*
    reason: 'A step is taken in float32 for float64 weights too, so larger values overflow.'
    severity: medium
    symptoms: [inf, nan]
    dtypes: [float64]
    when: np.square(np.abs(grads) + np.abs(x) / 4).max(0) > 3e38
    example: {x: {dtype: float64, values: [1.0e+154]}, grads: {dtype: float64, values: [[0.0]]}, rho: 0.75, eps: 0.125, foreach: false, decay: 0.25, steps: 1, lr: 0.5}
    expected: '[1e+154]'
    observed: '[nan]'
  - operator: adagrad
    target: ms
    versions: ==2.10.*
    reason: 'The kernel takes float16 and float64 weights without a word, and reads its float32 rate as that dtype.'
    severity: high
    symptoms: [inexact, wrong, inf, nan]
    dtypes: [float64, float16]
    example: {x: {dtype: float64, values: [0.0]}, grads: {dtype: float64, values: [[1.0]]}, foreach: false, decay: 0.0, steps: 1, lr: 0.5, initial: 0.0, eps: 0.125, lr_decay: 0.0}
    expected: '[-0.4444444444444444]'
    observed: '[0]'
  - operator: nadam
    target: pt
    versions: ==2.13.*
    reason: 'The second moment is divided by its bias correction in float16, which overflows past gradients of 256, so the step is 0.'
    severity: high
    symptoms: [inexact, wrong]
    dtypes: [float16]
    when: np.square(np.abs(grads) + np.abs(x) / 4).max(0) > finfo.max
    example: {x: {dtype: float16, values: [0.0]}, grads: {dtype: float16, values: [[400.0]]}, betas: [0.5, 0.75], eps: 0.125, warming: 1.0, foreach: false, decay: 0.0, steps: 1, lr: 0.5}
    expected: '[-0.57230175]'
    observed: '[0]'
  - operator: clip_by_norm
    target: ms
    versions: ==2.10.*
    reason: A tensor within the limit is returned itself, so whether a write to the result changes it depends on its values.
    severity: high
    firm: false
    check: alias
    symptoms: [input]
    example: {x: {dtype: float32, values: [0.0]}, max_norm: 1.0, p: 2, axis: null, usage: {aliasing: true}}
    expected: a new tensor
    observed: the result shares its memory with x
  - operator: fused_sgd
    also: [fused_adagrad, fused_adamw]
    target: ms
    versions: ==2.10.*
    reason: The step is computed in float32 for float64 weights too.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [0.0]}, grads: {dtype: float64, values: [[97.1]]}, decay: 0.0, steps: 1, lr: 0.5, kind: plain, momentum: 0.0, nesterov: false, dampening: 0.0, maximize: false}
    expected: '[-48.55]'
    observed: '[-48.54999923706055]'
  - operator: fused_sgd
    target: ms
    versions: ==2.10.*
    reason: 'The kernel ignores use_nesterov, and computes the step of float64 weights in float32.'
    severity: high
    when: nesterov
    behaves_as: reference(nesterov=False)
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [0.0]}, grads: {dtype: float64, values: [[-0.6]]}, decay: 0.0, steps: 1, lr: 0.5, kind: nesterov, momentum: 0.5, nesterov: true, dampening: 0.0, maximize: false}
    expected: '[0.44999999999999996]'
    observed: '[0.30000001192092896]'
  - operator: rprop
    target: ms
    versions: ==2.10.*
    reason: 'A subnormal gradient is read as zero, so its sign is lost.'
    severity: low
    symptoms: [wrong, flush]
    inputs: [subnormal]
    when: ((grads != 0) & (np.abs(grads) < finfo.tiny)).any(0)
    example: {x: {dtype: float64, values: [0.0]}, grads: {dtype: float64, values: [[1.0e-309], [1.0e-309]]}, foreach: false, etas: [0.5, 1.25], limits: [1.0e-06, 50.0], steps: 2, lr: 0.5}
    expected: '[-1.125]'
    observed: '[-1]'
  - operator: ftrl
    target: tf
    versions: ==2.21.*
    reason: 'The accumulator and the linear term are held in float16, and where one overflows the weights become NaN.'
    severity: high
    when: (np.square(grads).sum(0) > 0.99 * finfo.max) | (np.abs(grads).sum(0) * (np.abs(x) / lr + 2) > 0.99 * finfo.max)
    dtypes: [float16]
    symptoms: [inf, nan, inexact, wrong]
    example: {x: {dtype: float16, values: [0.0]}, grads: {dtype: float16, values: [[-1000.0]]}, initial: 0.25, l1: 0.0, l2: 0.0, steps: 1, lr: 0.5}
    expected: '[0.49999994]'
    observed: '[nan]'
  - operator: lamb
    target: tf
    versions: ==2.21.*
    reason: 'The sum of the squares is held in float16, so a norm of the weights past 256 is infinite.'
    severity: high
    when: np.sum(x * x) * (1 + lr) ** (2 * steps) > finfo.max
    dtypes: [float16]
    symptoms: [inf, nan]
    example: {x: {dtype: float16, values: [-1000.0]}, grads: {dtype: float16, values: [[1.0], [1.0]]}, betas: [0.5, 0.75], eps: 0.125, decay: 0.0, steps: 2, lr: 0.5}
    expected: '[-2250]'
    observed: '[nan]'
  - operator: adafactor
    target: pt
    versions: ==2.13.*
    reason: The root mean square of an empty parameter is divided by zero.
    severity: medium
    verdict: error
    symptoms: [ZeroDivisionError]
    inputs: [empty]
    example: {x: {dtype: float32, shape: [0], values: []}, grads: {dtype: float32, shape: [1, 0], values: []}, foreach: false, eps: [0.125, 0.5], clip: 1.0, steps: 1, lr: 0.5}
    expected: a result
    observed: 'ZeroDivisionError: float division by zero'
