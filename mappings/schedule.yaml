# Schedules of the learning rate. The result is the rate of each of the first steps, counted from 0.
format: 1
defaults: {returns: float, accuracy: normwise}
templates:
  - &run {steps: {int: [1, 16]}, lr: [0.5, 0.1]}
  - &gamma [0.5, 0.9]
  - &period {int: [1, 7]}
  - &end [0.0, 0.03125]
  - &eager {eager: true}
  - &slow {eager: true, slow: true}
  - &by_lambda {missing: "It has no such class, and users write the formula for LambdaLR."}
  - &no_such {missing: It has no such schedule.}
operators:
  step_decay:
    params: {<<: *run, period: *period, gamma: *gamma}
    reference: lr * gamma ** (np.arange(steps) // period)
    pt: {<<: *eager, call: "scheduled(torch.optim.lr_scheduler.StepLR(torch.optim.SGD([torch.zeros(1)], lr), period, gamma), steps)"}
    tf: {slow: true, call: "scheduled(tf.keras.optimizers.schedules.ExponentialDecay(lr, period, gamma, staircase=True), steps)"}
    pd: {<<: *eager, call: "scheduled(paddle.optimizer.lr.StepDecay(lr, period, gamma), steps)"}
    ms:
      <<: *slow
      call: >-
        scheduled(mindspore.experimental.optim.lr_scheduler.StepLR(
        mindspore.experimental.optim.SGD([mindspore.Parameter(mindspore.ops.zeros(1), 'x')], lr), period, gamma), steps)
  multistep_decay:
    params: {<<: *run, first: {int: [1, 6]}, second: {int: [first + 1, 12]}, gamma: *gamma}
    reference: lr * gamma ** np.searchsorted([first, second], np.arange(steps), 'right')
    pt: {<<: *eager, call: "scheduled(torch.optim.lr_scheduler.MultiStepLR(torch.optim.SGD([torch.zeros(1)], lr), [first, second], gamma), steps)"}
    tf:
      slow: true
      call: >-
        scheduled(tf.keras.optimizers.schedules.PiecewiseConstantDecay([first - 1, second - 1], [lr, lr * gamma, lr * gamma ** 2]), steps)
      note: A boundary is the last step of the old rate, where PyTorch's milestone is the first of the new one.
    pd: {<<: *eager, call: "scheduled(paddle.optimizer.lr.MultiStepDecay(lr, [first, second], gamma), steps)"}
    ms:
      <<: *slow
      call: >-
        scheduled(mindspore.experimental.optim.lr_scheduler.MultiStepLR(
        mindspore.experimental.optim.SGD([mindspore.Parameter(mindspore.ops.zeros(1), 'x')], lr), [first, second], gamma), steps)
  exponential_decay:
    params: {<<: *run, gamma: *gamma}
    reference: lr * gamma ** np.arange(steps)
    pt: {<<: *eager, call: "scheduled(torch.optim.lr_scheduler.ExponentialLR(torch.optim.SGD([torch.zeros(1)], lr), gamma), steps)"}
    tf: {slow: true, call: "scheduled(tf.keras.optimizers.schedules.ExponentialDecay(lr, 1, gamma), steps)"}
    pd: {<<: *eager, call: "scheduled(paddle.optimizer.lr.ExponentialDecay(lr, gamma), steps)"}
    ms:
      <<: *slow
      call: >-
        scheduled(mindspore.experimental.optim.lr_scheduler.ExponentialLR(
        mindspore.experimental.optim.SGD([mindspore.Parameter(mindspore.ops.zeros(1), 'x')], lr), gamma), steps)
  inverse_time_decay:
    params: {<<: *run, gamma: *gamma}
    reference: lr / (1 + gamma * np.arange(steps))
    pt: *by_lambda
    tf: {slow: true, call: "scheduled(tf.keras.optimizers.schedules.InverseTimeDecay(lr, 1, gamma), steps)"}
    pd: {<<: *eager, call: "scheduled(paddle.optimizer.lr.InverseTimeDecay(lr, gamma), steps)"}
    ms: {<<: *eager, call: "mindspore.Tensor(np.array(mindspore.nn.inverse_decay_lr(lr, gamma, steps, 1, 1)))"}
  polynomial_decay:
    params: {<<: *run, end: *end, period: *period, power: [2.0, 0.5, 1.0], cycle: bool}
    reference: ref.schedule.polynomial(steps, lr, end, period, power, cycle)
    pt:
      <<: *eager
      call: scheduled(torch.optim.lr_scheduler.PolynomialLR(torch.optim.SGD([torch.zeros(1)], lr), period, power), steps)
      when: &to_zero end == 0 and not cycle
    tf:
      slow: true
      call: scheduled(tf.keras.optimizers.schedules.PolynomialDecay(lr, period, end, power, cycle), steps)
      defaults: {end_learning_rate: 1e-4}
    pd: {<<: *eager, call: "scheduled(paddle.optimizer.lr.PolynomialDecay(lr, period, end, power, cycle), steps)", defaults: {end_lr: 1e-4}}
    ms:
      <<: *slow
      call: >-
        scheduled(mindspore.experimental.optim.lr_scheduler.PolynomialLR(
        mindspore.experimental.optim.SGD([mindspore.Parameter(mindspore.ops.zeros(1), 'x')], lr), period, power), steps)
      when: *to_zero
  linear_schedule:
    alias_of: polynomial_decay
    # The two factors of lr that it goes between.
    params: {<<: *run, start: [0.25, 1.0], end: [1.0, 0.5], period: *period}
    reference: ref.schedule.polynomial(steps, lr * start, lr * end, period, 1, False)
    pt: {<<: *eager, call: "scheduled(torch.optim.lr_scheduler.LinearLR(torch.optim.SGD([torch.zeros(1)], lr), start, end, period), steps)"}
    tf: {slow: true, call: "scheduled(tf.keras.optimizers.schedules.PolynomialDecay(lr * start, period, lr * end), steps)"}
    pd: {<<: *eager, call: "scheduled(paddle.optimizer.lr.LinearLR(lr, period, start, end), steps)"}
    ms:
      <<: *slow
      call: >-
        scheduled(mindspore.experimental.optim.lr_scheduler.LinearLR(
        mindspore.experimental.optim.SGD([mindspore.Parameter(mindspore.ops.zeros(1), 'x')], lr), start, end, period), steps)
  cosine_decay:
    params: {<<: *run, end: *end, period: *period}
    reference: ref.schedule.cosine(steps, lr, end, period)
    conventions:
      - targets: [pt, pd, ms]
        when: steps > period + 1
        behaves_as: ref.schedule.cosine(steps, lr, end, period, stays=False)
        fact: Past T_max the cosine goes on and the rate rises again, where Keras and Optax stay at the end.
    pt: {<<: *eager, call: "scheduled(torch.optim.lr_scheduler.CosineAnnealingLR(torch.optim.SGD([torch.zeros(1)], lr), period, end), steps)"}
    tf:
      slow: true
      call: scheduled(tf.keras.optimizers.schedules.CosineDecay(lr, period, end / lr), steps)
      note: Its alpha is a share of the first rate.
    pd: {<<: *eager, call: "scheduled(paddle.optimizer.lr.CosineAnnealingDecay(lr, period, end), steps)"}
    ms:
      <<: *slow
      call: >-
        scheduled(mindspore.experimental.optim.lr_scheduler.CosineAnnealingLR(
        mindspore.experimental.optim.SGD([mindspore.Parameter(mindspore.ops.zeros(1), 'x')], lr), period, end), steps)
  warmup_cosine_decay:
    params: {<<: *run, end: *end, period: *period, warmup: {int: [1, 5]}}
    reference: ref.schedule.cosine(steps, lr, end, period, warmup)
    conventions:
      - targets: pd
        when: steps > warmup + period + 1
        behaves_as: ref.schedule.cosine(steps, lr, end, period, warmup, stays=False)
        fact: Past T_max the cosine goes on and the rate rises again, where Keras and Optax stay at the end.
    pt: &in_sequence {missing: "SequentialLR joins two schedules of one optimiser, which one expression cannot name twice."}
    tf:
      <<: *slow
      call: scheduled(tf.keras.optimizers.schedules.CosineDecay(0.0, period, end / lr, warmup_target=lr, warmup_steps=warmup), steps)
    pd:
      <<: *eager
      call: scheduled(paddle.optimizer.lr.LinearWarmup(paddle.optimizer.lr.CosineAnnealingDecay(lr, period, end), warmup, 0.0, lr), steps)
    ms: *in_sequence
  cosine_restarts:
    params: {<<: *run, end: *end, period: *period, growth: [1, 2, 3]}
    reference: ref.schedule.restarts(steps, lr, end, period, growth)
    pt:
      <<: *eager
      call: scheduled(torch.optim.lr_scheduler.CosineAnnealingWarmRestarts(torch.optim.SGD([torch.zeros(1)], lr), period, growth, end), steps)
      defaults: {T_mult: 1}
    tf:
      <<: *slow
      call: scheduled(tf.keras.optimizers.schedules.CosineDecayRestarts(lr, period, float(growth), alpha=end / lr), steps)
      defaults: {t_mul: 2}
    pd: {<<: *eager, call: "scheduled(paddle.optimizer.lr.CosineAnnealingWarmRestarts(lr, period, growth, end), steps)", defaults: {T_mult: 1}}
    ms:
      <<: *slow
      call: >-
        scheduled(mindspore.experimental.optim.lr_scheduler.CosineAnnealingWarmRestarts(
        mindspore.experimental.optim.SGD([mindspore.Parameter(mindspore.ops.zeros(1), 'x')], lr), period, growth, end), steps)
  one_cycle:
    # lr is the peak, and rising the share of the steps before it.
    params: {<<: *run, steps: {int: [8, 16]}, rising: [0.25, 0.3], shape: [cos, linear], three_phase: bool}
    reference: ref.schedule.one_cycle(steps, lr, rising, shape, three_phase)
    pt:
      <<: *eager
      call: >-
        scheduled(torch.optim.lr_scheduler.OneCycleLR(torch.optim.SGD([torch.zeros(1)], lr), lr, steps, pct_start=rising, anneal_strategy=shape,
        div_factor=4, final_div_factor=8, three_phase=three_phase), steps)
      note: The last rate is given as a divisor of the first, where Paddle takes the rate itself.
    tf: *no_such
    pd: {<<: *eager, call: "scheduled(paddle.optimizer.lr.OneCycleLR(lr, steps, 4.0, lr / 32, rising, shape, three_phase), steps)"}
    ms: *no_such
  cyclic_schedule:
    params: {<<: *run, up: {int: [1, 4]}, down: {int: [1, 4]}, mode: [triangular, triangular2, exp_range], gamma: *gamma}
    reference: ref.schedule.cyclic(steps, lr, 1.0, up, down, mode, gamma)
    pt: {<<: *eager, call: "scheduled(torch.optim.lr_scheduler.CyclicLR(torch.optim.SGD([torch.zeros(1)], lr), lr, 1.0, up, down, mode, gamma), steps)"}
    tf: *no_such
    pd: {<<: *eager, call: "scheduled(paddle.optimizer.lr.CyclicLR(lr, 1.0, up, down, mode, gamma), steps)"}
    ms:
      <<: *slow
      call: >-
        scheduled(mindspore.experimental.optim.lr_scheduler.CyclicLR(
        mindspore.experimental.optim.SGD([mindspore.Parameter(mindspore.ops.zeros(1), 'x')], lr), lr, 1.0, up, down, mode, gamma), steps)
  noam_decay:
    params: {<<: *run, width: [64, 768], warmup: {int: [1, 8]}}
    reference: lr / math.sqrt(width) * np.minimum(np.arange(steps) / warmup ** 1.5, 1 / np.sqrt(np.arange(steps)))
    pt: *by_lambda
    tf: *no_such
    pd: {<<: *eager, call: "scheduled(paddle.optimizer.lr.NoamDecay(width, warmup, lr), steps)"}
    ms: *no_such
  plateau_decay:
    params: {losses: {ints: [1, 6], length: [1, 12]}, lr: [0.5, 0.1], gamma: *gamma, patience: [0, 1, 2], cooldown: [0, 2], end: *end}
    reference: ref.schedule.plateau(losses, lr, gamma, patience, cooldown, end)
    conventions:
      - targets: pd
        when: cooldown > 0
        behaves_as: ref.schedule.plateau(losses, lr, gamma, patience, cooldown, end, watches=False)
        fact: Paddle does not look at the losses of a cooldown, where PyTorch still keeps the best of them.
    pt:
      <<: *eager
      call: >-
        scheduled(torch.optim.lr_scheduler.ReduceLROnPlateau(torch.optim.SGD([torch.zeros(1)], lr), 'min', gamma, patience, cooldown=cooldown,
        min_lr=end), len(losses) + 1, losses)
    tf: {missing: tf.keras.callbacks.ReduceLROnPlateau needs a model that is being fitted.}
    pd:
      <<: *eager
      call: scheduled(paddle.optimizer.lr.ReduceOnPlateau(lr, 'min', gamma, patience, cooldown=cooldown, min_lr=end), len(losses) + 1, losses)
    ms:
      <<: *slow
      call: >-
        scheduled(mindspore.experimental.optim.lr_scheduler.ReduceLROnPlateau(
        mindspore.experimental.optim.SGD([mindspore.Parameter(mindspore.ops.zeros(1), 'x')], lr), 'min', gamma, patience, cooldown=cooldown, min_lr=end),
        len(losses) + 1, losses)
