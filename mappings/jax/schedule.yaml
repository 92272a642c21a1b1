format: 1
extends: builtin
imports: [optax]
templates:
  - &no_such {missing: Optax has no such schedule.}
operators:
  step_decay: {jx: "scheduled(optax.exponential_decay(lr, period, gamma, staircase=True), steps)"}
  multistep_decay: {jx: "scheduled(optax.piecewise_constant_schedule(lr, {first: gamma, second: gamma}), steps)"}
  exponential_decay: {jx: "scheduled(optax.exponential_decay(lr, 1, gamma), steps)"}
  inverse_time_decay: {jx: *no_such}
  polynomial_decay: {jx: {call: "scheduled(optax.polynomial_schedule(lr, end, power, period), steps)", when: not cycle}}
  linear_schedule: {jx: "scheduled(optax.linear_schedule(lr * start, lr * end, period), steps)"}
  cosine_decay: {jx: "scheduled(optax.cosine_decay_schedule(lr, period, end / lr), steps)"}
  warmup_cosine_decay:
    jx:
      call: scheduled(optax.warmup_cosine_decay_schedule(0.0, lr, warmup, warmup + period, end), steps)
      note: Its decay_steps include the warm-up, and Keras's do not.
  cosine_restarts: {jx: {missing: optax.sgdr_schedule takes a list of every cycle.}}
  one_cycle: {jx: {missing: "Its peak and its end are one step later than PyTorch's, and fall on whole steps."}}
  cyclic_schedule: {jx: *no_such}
  noam_decay: {jx: *no_such}
  plateau_decay: {jx: {missing: "optax.contrib.reduce_on_plateau scales the updates, and is not a schedule."}}
