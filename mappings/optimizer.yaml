# An optimiser starts afresh at the weights x, and takes one step for each of the gradients. The results are the weights
# and then its state. The definitions are PyTorch's, and the conventions say how the other frameworks differ.
format: 1
defaults: {grad: false}
templates:
  - &run
    x: {tensor: float, rank: [1, 3], finite: true}
    steps: {int: [1, 4]}
    grads: {tensor: float, dtype: x, shape: "(steps,) + x.shape", finite: true}
    # Large, so that a step is not lost in the rounding of the weights.
    lr: [0.5, 0.125]
  - &decaying {<<: *run, decay: [0.0, 0.25]}
  # PyTorch's foreach and Paddle's use_multi_tensor.
  - &many {<<: *decaying, foreach: bool}
  - &betas [[0.5, 0.75], [0.9, 0.999]]
  - &rho [0.75, 0.9]
  - &eps [0.125, 1e-8]
  # Dampening needs a momentum, and Nesterov's needs one without dampening.
  - &sgd
    kind: [plain, momentum, nesterov, dampened]
    momentum: {value: "0.0 if kind == 'plain' else 0.5"}
    nesterov: {value: kind == 'nesterov'}
    dampening: {value: "0.25 if kind == 'dampened' else 0.0"}
    maximize: bool
  - &adam {betas: *betas, eps: *eps, amsgrad: bool, maximize: bool}
  - &adagrad {initial: [0.0, 0.25], eps: *eps, lr_decay: [0.0, 0.5]}
  - &eager {eager: true}
  # Building one takes milliseconds.
  - &slow {eager: true, slow: true}
  - &no_kernel_of_its_own {missing: "It has one kernel, which the operator without `fused` calls."}
  - &keras_decay Keras takes `lr * weight_decay` of the weights before the step, where PyTorch adds the decay to the gradient.
  - &eps_hat Its epsilon is added before the bias of the second moment is corrected.
  - &full
    when: ref.optimizer.largest_squares(x, grads, decay, betas[1]) > 0.99 * finfo.max
    fact: The state has the dtype of the weights, and nothing is defined once the squares that it holds overflow that.
  - &full_at_rho {<<: *full, when: "ref.optimizer.largest_squares(x, grads, decay, rho) > 0.99 * finfo.max"}
  - &full_sum {<<: *full, when: "ref.optimizer.largest_squares(x, grads, decay) > 0.99 * finfo.max"}
operators:
  sgd:
    params: {<<: [*many, *sgd]}
    reference: &sgd_reference ref.optimizer.sgd(x, -grads if maximize else grads, lr, decay, momentum, dampening, nesterov)
    conventions:
      - targets: tf
        behaves_as: ref.optimizer.sgd(x, -grads if maximize else grads, lr, decay, momentum, 0, nesterov, keras=True)
        fact: Keras's velocity is the step itself, -lr times PyTorch's, and its weight decay is decoupled.
    pt:
      <<: *eager
      call: >-
        optimized(torch.optim.SGD([x.clone()], lr, momentum, dampening, decay, nesterov, maximize=maximize, foreach=foreach), grads,
        *['momentum_buffer'] * (momentum > 0))
      defaults: {lr: 1e-3, momentum: 0}
    tf:
      <<: *slow
      call: >-
        optimized(tf.keras.optimizers.SGD(lr, momentum, nesterov, decay or None), -grads if maximize else grads,
        *['momentum'] * (momentum > 0), weights=x)
      when: dampening == 0
      defaults: {learning_rate: 0.01, momentum: 0}
    pd:
      <<: *eager
      call: >-
        optimized(paddle.optimizer.Momentum(lr, momentum, [paddle.nn.Parameter(x.clone())], nesterov, decay or None, use_multi_tensor=foreach)
        if momentum else paddle.optimizer.SGD(lr, [paddle.nn.Parameter(x.clone())], decay or None), -grads if maximize else grads,
        *['velocity'] * (momentum > 0))
      when: dampening == 0
      defaults: {learning_rate: 1e-3, momentum: 0.9}
    ms:
      <<: *slow
      call: >-
        optimized(mindspore.experimental.optim.SGD([mindspore.Parameter(x.copy(), 'x')], lr, momentum, dampening, decay, nesterov,
        maximize=maximize), grads, *['accum'] * (momentum > 0))
  fused_sgd:
    alias_of: sgd
    params: {<<: [*decaying, *sgd]}
    reference: *sgd_reference
    pt:
      <<: *eager
      call: >-
        optimized(torch.optim.SGD([x.clone()], lr, momentum, dampening, decay, nesterov, maximize=maximize, fused=True), grads,
        *['momentum_buffer'] * (momentum > 0))
    tf:
      <<: *eager
      call: >-
        optimized(tf.compat.v1.train.MomentumOptimizer(lr, momentum, use_nesterov=nesterov) if momentum
        else tf.compat.v1.train.GradientDescentOptimizer(lr), -grads if maximize else grads, *['momentum'] * (momentum > 0), weights=x)
      when: dampening == 0 and decay == 0
    pd: *no_kernel_of_its_own
    ms:
      <<: *slow
      call: >-
        optimized(mindspore.nn.Momentum([mindspore.Parameter(x.copy(), 'x')], lr, momentum, decay, use_nesterov=nesterov),
        -grads if maximize else grads, *['moments'] * (momentum > 0))
      when: dampening == 0
  adam:
    params: {<<: [*many, *adam]}
    reference: &adam_reference ref.optimizer.adam(x, -grads if maximize else grads, lr, decay, betas, eps, amsgrad)
    conventions:
      - *full
      - &keras_adam
        targets: tf
        behaves_as: ref.optimizer.adam(x, -grads if maximize else grads, lr, decay, betas, eps, amsgrad, decoupled=True, eps_hat=True)
        fact: Keras adds its epsilon before the bias of the second moment is corrected, and its weight decay is always decoupled.
    pt:
      <<: *eager
      call: >-
        optimized(torch.optim.Adam([x.clone()], lr, betas, eps, decay, amsgrad, maximize=maximize, foreach=foreach), grads,
        'exp_avg', 'exp_avg_sq')
      defaults: {eps: 1e-8}
    tf:
      <<: *slow
      call: >-
        optimized(tf.keras.optimizers.Adam(lr, *betas, eps, amsgrad, decay or None), -grads if maximize else grads,
        'momentum', 'velocity', weights=x)
      defaults: {epsilon: 1e-7}
    pd:
      <<: *eager
      call: >-
        optimized(paddle.optimizer.Adam(lr, *betas, eps, [paddle.nn.Parameter(x.clone())], decay or None, use_multi_tensor=foreach,
        amsgrad=amsgrad), -grads if maximize else grads, 'moment1', 'moment2')
      defaults: {epsilon: 1e-8}
      note: Its documentation puts the epsilon where Keras does, and its kernel where PyTorch does.
    ms:
      <<: *slow
      call: >-
        optimized(mindspore.experimental.optim.Adam([mindspore.Parameter(x.copy(), 'x')], lr, tuple(betas), eps, decay, amsgrad,
        maximize=maximize), grads, 'exp_avg', 'exp_avg_sq')
      defaults: {eps: 1e-8}
  fused_adam:
    alias_of: adam
    params: {<<: [*decaying, *adam]}
    reference: *adam_reference
    conventions:
      - *full
      - targets: [tf, ms]
        behaves_as: ref.optimizer.adam(x, -grads if maximize else grads, lr, decay, betas, eps, amsgrad, eps_hat=True)
        fact: *eps_hat
    pt:
      <<: *eager
      call: >-
        optimized(torch.optim.Adam([x.clone()], lr, betas, eps, decay, amsgrad, maximize=maximize, fused=True), grads,
        'exp_avg', 'exp_avg_sq')
    tf:
      <<: *eager
      call: optimized(tf.compat.v1.train.AdamOptimizer(lr, *betas, eps), -grads if maximize else grads, 'm', 'v', weights=x)
      when: decay == 0 and not amsgrad
    pd: *no_kernel_of_its_own
    ms:
      <<: *slow
      call: >-
        optimized(mindspore.nn.Adam([mindspore.Parameter(x.copy(), 'x')], lr, *betas, eps, weight_decay=decay, use_amsgrad=amsgrad),
        -grads if maximize else grads, 'moment1', 'moment2')
  adamw:
    params: {<<: [*many, *adam]}
    reference: &adamw_reference ref.optimizer.adam(x, -grads if maximize else grads, lr, decay, betas, eps, amsgrad, decoupled=True)
    conventions: [*full, {<<: *keras_adam, fact: *eps_hat}]
    pt:
      <<: *eager
      call: >-
        optimized(torch.optim.AdamW([x.clone()], lr, betas, eps, decay, amsgrad, maximize=maximize, foreach=foreach), grads,
        'exp_avg', 'exp_avg_sq')
      defaults: {eps: 1e-8, weight_decay: 0.01}
    tf:
      <<: *slow
      call: >-
        optimized(tf.keras.optimizers.AdamW(lr, decay, *betas, eps, amsgrad), -grads if maximize else grads,
        'momentum', 'velocity', weights=x)
      defaults: {epsilon: 1e-7, weight_decay: 0.004}
    pd:
      <<: *eager
      call: >-
        optimized(paddle.optimizer.AdamW(lr, *betas, eps, [paddle.nn.Parameter(x.clone())], decay, amsgrad=amsgrad),
        -grads if maximize else grads, 'moment1', 'moment2')
      defaults: {epsilon: 1e-8, weight_decay: 0.01}
    ms:
      <<: *slow
      call: >-
        optimized(mindspore.experimental.optim.AdamW([mindspore.Parameter(x.copy(), 'x')], lr, tuple(betas), eps, decay, amsgrad,
        maximize=maximize), grads, 'exp_avg', 'exp_avg_sq')
      defaults: {eps: 1e-8, weight_decay: 0.01}
  fused_adamw:
    alias_of: adamw
    params: {<<: [*decaying, *adam]}
    reference: *adamw_reference
    conventions:
      - *full
      - targets: ms
        behaves_as: ref.optimizer.adam(x, -grads if maximize else grads, lr, decay, betas, eps, False, decoupled=True, corrected=False)
        fact: mindspore.nn.AdamWeightDecay does not correct the bias of either moment.
    pt:
      <<: *eager
      call: >-
        optimized(torch.optim.AdamW([x.clone()], lr, betas, eps, decay, amsgrad, maximize=maximize, fused=True), grads,
        'exp_avg', 'exp_avg_sq')
    tf: {missing: No kernel of TensorFlow has a weight decay.}
    pd: *no_kernel_of_its_own
    ms:
      <<: *slow
      call: >-
        optimized(mindspore.nn.AdamWeightDecay([mindspore.Parameter(x.copy(), 'x')], lr, *betas, eps, decay),
        -grads if maximize else grads, 'moments1', 'moments2')
      when: not amsgrad
      defaults: {eps: 1e-6, weight_decay: 0}
  rmsprop:
    params: {<<: *many, rho: *rho, eps: *eps, momentum: [0.0, 0.5], centered: bool}
    reference: ref.optimizer.rmsprop(x, grads, lr, decay, rho, eps, momentum, centered)
    conventions:
      - *full_at_rho
      - targets: tf
        behaves_as: ref.optimizer.rmsprop(x, grads, lr, decay, rho, eps, momentum, centered, decoupled=True, inside=True)
        fact: Keras adds its epsilon under the root, and its weight decay is decoupled.
      - targets: pd
        behaves_as: ref.optimizer.rmsprop(x, grads, lr, decay, rho, eps, momentum, centered, inside=True)
        fact: Paddle adds its epsilon under the root.
    pt:
      <<: *eager
      call: optimized(torch.optim.RMSprop([x.clone()], lr, rho, eps, decay, momentum, centered, foreach=foreach), grads, 'square_avg')
      defaults: {alpha: 0.99, eps: 1e-8}
    tf:
      <<: *slow
      call: optimized(tf.keras.optimizers.RMSprop(lr, rho, momentum, eps, centered, decay or None), grads, 'velocity', weights=x)
      defaults: {rho: 0.9, epsilon: 1e-7}
    pd:
      <<: *eager
      call: >-
        optimized(paddle.optimizer.RMSProp(lr, rho, eps, momentum, centered, [paddle.nn.Parameter(x.clone())], decay or None), grads,
        'mean_square')
      defaults: {rho: 0.95, epsilon: 1e-6}
    ms:
      <<: *slow
      call: >-
        optimized(mindspore.experimental.optim.RMSprop([mindspore.Parameter(x.copy(), 'x')], lr, rho, eps, decay, momentum, centered),
        grads, 'mean_square')
      defaults: {alpha: 0.99, eps: 1e-8}
  adagrad:
    params: {<<: [*many, *adagrad]}
    reference: &adagrad_reference ref.optimizer.adagrad(x, grads, lr, decay, initial, eps, lr_decay)
    conventions:
      - *full_sum
      - targets: tf
        behaves_as: ref.optimizer.adagrad(x, grads, lr, decay, initial, eps, 0, decoupled=True, inside=True)
        fact: Keras adds its epsilon under the root, and its weight decay is decoupled.
    pt:
      <<: *eager
      call: optimized(torch.optim.Adagrad([x.clone()], lr, lr_decay, decay, initial, eps, foreach), grads, 'sum')
      defaults: {initial_accumulator_value: 0, eps: 1e-10}
    tf:
      <<: *slow
      call: optimized(tf.keras.optimizers.Adagrad(lr, initial, eps, decay or None), grads, 'accumulator', weights=x)
      when: lr_decay == 0
      defaults: {initial_accumulator_value: 0.1, epsilon: 1e-7}
    pd:
      <<: *eager
      call: >-
        optimized(paddle.optimizer.Adagrad(lr, eps, [paddle.nn.Parameter(x.clone())], decay or None, initial_accumulator_value=initial),
        grads, 'moment')
      when: lr_decay == 0
      defaults: {initial_accumulator_value: 0, epsilon: 1e-6}
    ms:
      <<: *slow
      call: >-
        optimized(mindspore.experimental.optim.Adagrad([mindspore.Parameter(x.copy(), 'x')], lr, lr_decay, decay, initial, eps), grads,
        'accum')
      defaults: {initial_accumulator_value: 0, eps: 1e-10}
  fused_adagrad:
    alias_of: adagrad
    params: {<<: [*decaying, *adagrad]}
    reference: *adagrad_reference
    conventions:
      - *full_sum
      - {targets: [tf, ms], behaves_as: reference(eps=0), fact: "It has no epsilon, and needs an accumulator that starts above 0."}
    pt:
      <<: *eager
      call: optimized(torch.optim.Adagrad([x.clone()], lr, lr_decay, decay, initial, eps, fused=True), grads, 'sum')
    tf:
      <<: *eager
      call: optimized(tf.compat.v1.train.AdagradOptimizer(lr, initial), grads, 'accumulator', weights=x)
      when: initial > 0 and decay == 0 and lr_decay == 0
    pd: *no_kernel_of_its_own
    ms:
      <<: *slow
      call: optimized(mindspore.nn.Adagrad([mindspore.Parameter(x.copy(), 'x')], initial, lr, weight_decay=decay), grads, 'accum')
      when: initial > 0 and lr_decay == 0
  adadelta:
    params: {<<: *many, rho: *rho, eps: [0.125, 1e-6]}
    reference: ref.optimizer.adadelta(x, grads, lr, decay, rho, eps)
    conventions:
      - *full_at_rho
      - {targets: tf, behaves_as: "ref.optimizer.adadelta(x, grads, lr, decay, rho, eps, decoupled=True)", fact: *keras_decay}
    pt:
      <<: *eager
      call: optimized(torch.optim.Adadelta([x.clone()], lr, rho, eps, decay, foreach), grads, 'square_avg', 'acc_delta')
      defaults: {lr: 1, rho: 0.9, eps: 1e-6}
    tf:
      <<: *slow
      call: >-
        optimized(tf.keras.optimizers.Adadelta(lr, rho, eps, decay or None), grads, 'accumulated_grad', 'accumulated_delta_var', weights=x)
      defaults: {learning_rate: 1e-3, rho: 0.95, epsilon: 1e-7}
    pd:
      <<: *eager
      call: >-
        optimized(paddle.optimizer.Adadelta(lr, eps, rho, [paddle.nn.Parameter(x.clone())], decay or None), grads,
        '_avg_squared_grad', '_avg_squared_update')
      defaults: {learning_rate: 1e-3, rho: 0.95, epsilon: 1e-6}
    ms:
      <<: *slow
      call: >-
        optimized(mindspore.experimental.optim.Adadelta([mindspore.Parameter(x.copy(), 'x')], lr, rho, eps, decay), grads,
        'accum', 'accum_update')
  adamax:
    params: {<<: *many, betas: *betas, eps: *eps}
    reference: ref.optimizer.adamax(x, grads, lr, decay, betas, eps)
    conventions:
      - targets: tf
        behaves_as: ref.optimizer.adamax(x, grads, lr, decay, betas, eps, decoupled=True, added_to='divisor')
        fact: Keras keeps its epsilon out of the norm and adds it to the divisor, and its weight decay is decoupled.
      - targets: pd
        behaves_as: ref.optimizer.adamax(x, grads, lr, decay, betas, eps, added_to='past')
        fact: Paddle adds its epsilon to the past norm, where PyTorch adds it to the size of the gradient.
    pt:
      <<: *eager
      call: optimized(torch.optim.Adamax([x.clone()], lr, betas, eps, decay, foreach), grads, 'exp_avg', 'exp_inf')
    tf: {<<: *slow, call: "optimized(tf.keras.optimizers.Adamax(lr, *betas, eps, decay or None), grads, 'momentum', 'norm', weights=x)"}
    pd:
      <<: *eager
      call: >-
        optimized(paddle.optimizer.Adamax(lr, *betas, eps, [paddle.nn.Parameter(x.clone())], decay or None), grads, 'moment', 'inf_norm')
    ms:
      <<: *slow
      call: >-
        optimized(mindspore.experimental.optim.Adamax([mindspore.Parameter(x.copy(), 'x')], lr, tuple(betas), eps, decay), grads,
        'exp_avg', 'exp_inf')
  nadam:
    params: {<<: *many, betas: *betas, eps: *eps, warming: [1.0, 0.004]}
    reference: ref.optimizer.nadam(x, grads, lr, decay, betas, eps, warming)
    conventions:
      - *full
      - targets: tf
        behaves_as: ref.optimizer.nadam(x, grads, lr, decay, betas, eps, 1, decoupled=True)
        fact: Keras's momentum rises as with PyTorch's momentum_decay=1, where that defaults to 0.004, and its weight decay is decoupled.
    pt:
      <<: *eager
      call: optimized(torch.optim.NAdam([x.clone()], lr, betas, eps, decay, warming, foreach=foreach), grads, 'exp_avg', 'exp_avg_sq')
    tf: {<<: *slow, call: "optimized(tf.keras.optimizers.Nadam(lr, *betas, eps, decay or None), grads, 'momentum', 'velocity', weights=x)"}
    pd:
      <<: *eager
      call: >-
        optimized(paddle.optimizer.NAdam(lr, *betas, eps, warming, [paddle.nn.Parameter(x.clone())], decay or None), grads,
        'moment1', 'moment2')
    ms:
      <<: *slow
      call: >-
        optimized(mindspore.experimental.optim.NAdam([mindspore.Parameter(x.copy(), 'x')], lr, tuple(betas), eps, decay, warming), grads,
        'exp_avg', 'exp_avg_sq')
  radam:
    # The first five steps at least are not adaptive.
    params: {<<: *many, steps: [1, 6, 9], betas: *betas, eps: *eps}
    reference: ref.optimizer.radam(x, grads, lr, decay, betas, eps)
    conventions: [*full]
    pt:
      <<: *eager
      call: optimized(torch.optim.RAdam([x.clone()], lr, betas, eps, decay, foreach=foreach), grads, 'exp_avg', 'exp_avg_sq')
    tf: {missing: Keras has no rectified Adam.}
    pd:
      <<: *eager
      call: >-
        optimized(paddle.optimizer.RAdam(lr, *betas, eps, [paddle.nn.Parameter(x.clone())], decay or None), grads, 'moment1', 'moment2')
    ms:
      <<: *slow
      call: >-
        optimized(mindspore.experimental.optim.RAdam([mindspore.Parameter(x.copy(), 'x')], lr, tuple(betas), eps, decay), grads,
        'exp_avg', 'exp_avg_sq')
  rprop:
    params: {<<: *run, foreach: bool, etas: [[0.5, 1.25], [0.25, 2.0]], limits: [[1e-6, 50.0], [0.0625, 0.75]]}
    reference: ref.optimizer.rprop(x, grads, lr, etas, limits)
    pt: {<<: *eager, call: "optimized(torch.optim.Rprop([x.clone()], lr, etas, limits, foreach=foreach), grads, 'step_size')"}
    tf: {missing: Keras has no Rprop.}
    pd: {<<: *eager, call: "optimized(paddle.optimizer.Rprop(lr, limits, [paddle.nn.Parameter(x.clone())], etas), grads, 'learning_rates')"}
    ms:
      <<: *slow
      call: >-
        optimized(mindspore.experimental.optim.Rprop([mindspore.Parameter(x.copy(), 'x')], lr, tuple(etas), tuple(limits)), grads,
        'step_size')
  asgd:
    params: {<<: *many, shrink: [0.25, 1e-4], power: [0.75, 1.0], start: [0, 1]}
    reference: ref.optimizer.asgd(x, grads, lr, decay, shrink, power, start)
    pt: {<<: *eager, call: "optimized(torch.optim.ASGD([x.clone()], lr, shrink, power, start, decay, foreach), grads, 'ax')"}
    tf: {missing: Keras averages weights only exponentially.}
    pd: {missing: "paddle.optimizer.ASGD averages the gradients of a number of batches, and not the weights."}
    ms:
      <<: *slow
      call: optimized(mindspore.experimental.optim.ASGD([mindspore.Parameter(x.copy(), 'x')], lr, shrink, power, float(start), decay), grads, 'ax')
  lamb:
    params: {<<: *decaying, betas: *betas, eps: *eps}
    reference: ref.optimizer.lamb(x, grads, lr, decay, betas, eps)
    conventions:
      - *full
      - targets: tf
        behaves_as: ref.optimizer.lamb(x, grads, lr, decay, betas, eps, decoupled=True)
        fact: Keras decays the weights before the step, so the decay is not scaled to their norm.
    pt: {missing: torch.optim has no LAMB.}
    tf: {<<: *slow, call: "optimized(tf.keras.optimizers.Lamb(lr, *betas, eps, decay or None), grads, 'momentum', 'velocity', weights=x)"}
    pd:
      <<: *eager
      call: >-
        optimized(paddle.optimizer.Lamb(lr, decay, *betas, eps, [paddle.nn.Parameter(x.clone())], always_adapt=True), grads,
        'moment1', 'moment2')
      defaults: {lamb_weight_decay: 0.01, always_adapt: false}
    ms: {missing: mindspore.nn.Lamb has no CPU kernel.}
  lion:
    params: {<<: *decaying, betas: [[0.5, 0.75], [0.9, 0.99]]}
    reference: ref.optimizer.lion(x, grads, lr, decay, betas)
    pt: &no_lion {missing: It has no Lion.}
    tf: {<<: *slow, call: "optimized(tf.keras.optimizers.Lion(lr, *betas, decay or None), grads, 'momentum', weights=x)"}
    pd: *no_lion
    ms: *no_lion
  ftrl:
    params: {<<: *run, initial: [0.25, 0.1], l1: [0.0, 0.5], l2: [0.0, 0.25]}
    reference: ref.optimizer.ftrl(x, grads, lr, initial, l1, l2)
    pt: {missing: torch.optim has no FTRL.}
    tf: {<<: *slow, call: "optimized(tf.keras.optimizers.Ftrl(lr, -0.5, initial, l1, l2), grads, 'accumulator', 'linear', weights=x)"}
    pd: {missing: paddle.optimizer has no FTRL.}
    ms: {<<: *slow, call: "optimized(mindspore.nn.FTRL([mindspore.Parameter(x.copy(), 'x')], initial, lr, -0.5, l1, l2), grads, 'moments', 'linear')"}
  adafactor:
    params: {<<: *run, foreach: bool, eps: [[0.125, 0.5], [1e-3, 1e-3]], clip: [1.0, 2.0]}
    note: Only the weights are a result, since each framework lays the factors out in its own way.
    reference: ref.optimizer.adafactor(x, grads, lr, eps, clip)
    conventions:
      - targets: tf
        behaves_as: ref.optimizer.adafactor(x, grads, lr, eps, clip, added=True)
        fact: Keras adds the first epsilon to the squares as the paper does, where PyTorch bounds their estimate by it.
    pt: {<<: *eager, call: "optimized(torch.optim.Adafactor([x.clone()], lr, -0.8, eps, clip, foreach=foreach), grads)"}
    tf: {<<: *slow, call: "optimized(tf.keras.optimizers.Adafactor(lr, -0.8, *eps, clip), grads, weights=x)"}
    pd: {missing: paddle.optimizer has no Adafactor.}
    ms: {missing: mindspore.nn.AdaFactor either sets the rate itself or does not bound it by the number of the step.}

  # These clip the gradients of parameters in place, so each tensor is first made its own gradient.
  clip_grad_norm:
    alias_of: clip_by_global_norm
    params:
      x: {tensor: float, rank: 2, finite: true}
      y: {tensor: float, dtype: x, rank: 1, finite: true}
      max_norm: [1.0, 8.0]
      p: [2.0, 1.0, .inf]
      foreach: bool
    reference: ref.optimizer.clip_gradients([x, y], max_norm, p)
    conventions:
      - {targets: [pt, pd], behaves_as: "ref.optimizer.clip_gradients([x, y], max_norm, p, 1e-6)", fact: It adds 1e-6 to the norm that it divides by.}
    pt:
      <<: *eager
      call: >-
        (x.requires_grad_().backward(x.detach().clone()), y.requires_grad_().backward(y.detach().clone()),
        torch.nn.utils.clip_grad_norm_([x, y], max_norm, p, foreach=foreach), x.grad, y.grad)[2:]
    tf: {call: "(tf.linalg.global_norm([x, y]), *tf.clip_by_global_norm([x, y], max_norm)[0])", when: p == 2}
    pd:
      <<: *eager
      call: >-
        (x.requires_grad_().backward(x.detach().clone()), y.requires_grad_().backward(y.detach().clone()),
        paddle.nn.utils.clip_grad_norm_([x, y], max_norm, p), x.grad, y.grad)[2:]
    ms: {missing: No function returns the norm. See clip_by_global_norm.}
  clip_grad_value:
    alias_of: clamp
    params: {x: {tensor: float, rank: [1, 3], finite: true}, limit: [1.0, 0.125], foreach: bool}
    accuracy: exact
    reference: np.clip(x, -limit, limit)
    pt:
      <<: *eager
      call: (x.requires_grad_().backward(x.detach().clone()), torch.nn.utils.clip_grad_value_(x, limit, foreach), x.grad)[-1]
    tf: {<<: *slow, call: "optimized(tf.keras.optimizers.SGD(1.0, clipvalue=limit), -x[None], weights=tf.zeros_like(x))"}
    pd:
      <<: *eager
      call: (x.requires_grad_().backward(x.detach().clone()), paddle.nn.utils.clip_grad_value_(x, limit), x.grad)[-1]
    ms: mindspore.ops.clip_by_value([x], -limit, limit)
