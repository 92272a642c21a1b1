format: 1
extends: builtin
imports: [optax]
templates:
  - &no_kernel {missing: "Optax has no fused kernels, and leaves that to jax.jit."}
  - &corrected_max
    targets: jx
    when: amsgrad
    behaves_as: ref.optimizer.adam(x, -grads if maximize else grads, lr, decay, betas, eps, True, max_of_corrected=True)
    fact: optax.amsgrad keeps the largest second moment after its bias is corrected, and PyTorch before.
operators:
  sgd:
    jx:
      call: >-
        optimized(optax.chain(optax.add_decayed_weights(decay), optax.sgd(lr, momentum or None, nesterov)), -grads if maximize else grads,
        *['trace'] * (momentum > 0), weights=x)
      when: dampening == 0
  fused_sgd: {jx: *no_kernel}
  adam:
    conventions: [*corrected_max]
    jx: >-
      optimized(optax.chain(optax.add_decayed_weights(decay), optax.amsgrad(lr, *betas, eps) if amsgrad else optax.adam(lr, *betas, eps)),
      -grads if maximize else grads, 'mu', 'nu', weights=x)
  fused_adam: {jx: *no_kernel}
  adamw:
    jx:
      call: optimized(optax.adamw(lr, *betas, eps, weight_decay=decay), -grads if maximize else grads, 'mu', 'nu', weights=x)
      when: not amsgrad
      defaults: {eps: 1e-8, weight_decay: 1e-4}
  fused_adamw: {jx: *no_kernel}
  rmsprop:
    jx:
      call: >-
        optimized(optax.chain(optax.add_decayed_weights(decay), optax.rmsprop(lr, rho, eps, eps_in_sqrt=False, centered=centered,
        momentum=momentum or None)), grads, 'nu', weights=x)
      defaults: {decay: 0.9, eps: 1e-8, eps_in_sqrt: true}
  adagrad:
    conventions:
      - {targets: jx, behaves_as: "ref.optimizer.adagrad(x, grads, lr, decay, initial, eps, 0, inside=True)", fact: Optax adds its epsilon under the root.}
    jx:
      call: optimized(optax.chain(optax.add_decayed_weights(decay), optax.adagrad(lr, initial, eps)), grads, 'sum_of_squares', weights=x)
      when: lr_decay == 0
      defaults: {initial_accumulator_value: 0.1, eps: 1e-7}
  fused_adagrad: {jx: *no_kernel}
  adadelta: {jx: "optimized(optax.adadelta(lr, rho, eps, decay), grads, 'e_g', 'e_x', weights=x)"}
  adamax: {jx: "optimized(optax.chain(optax.add_decayed_weights(decay), optax.adamax(lr, *betas, eps)), grads, 'mu', 'nu', weights=x)"}
  nadam:
    conventions:
      - {targets: jx, behaves_as: reference(warming=None), fact: In Optax the momentum is constant from the first step.}
    jx: optimized(optax.chain(optax.add_decayed_weights(decay), optax.nadam(lr, *betas, eps)), grads, 'mu', 'nu', weights=x)
  radam:
    conventions:
      - targets: jx
        behaves_as: ref.optimizer.radam(x, grads, lr, decay, betas, eps, eps_hat=False)
        fact: Optax adds its epsilon after the bias of the second moment is corrected, and PyTorch's RAdam before.
    jx:
      call: optimized(optax.chain(optax.add_decayed_weights(decay), optax.radam(lr, *betas, eps)), grads, 'mu', 'nu', weights=x)
      slow: true
  rprop: {jx: "optimized(optax.rprop(lr, *etas, *limits), grads, 'step_sizes', weights=x)"}
  asgd: {jx: {missing: Optax averages weights only exponentially.}}
  lamb: {jx: "optimized(optax.lamb(lr, *betas, eps, weight_decay=decay), grads, 'mu', 'nu', weights=x)"}
  lion:
    conventions:
      - targets: jx
        when: ((grads != 0) & (np.abs(grads) * (1 - betas[1]) < finfo.tiny)).any(0) & (finfo.tiny < 1e-30)
        fact: It is documented that subnormal numbers may be read as zero, and the step is the sign of such a one.
    jx: {call: "optimized(optax.lion(lr, *betas, weight_decay=decay), grads, 'mu', weights=x)", defaults: {weight_decay: 1e-3}}
  ftrl: {jx: {missing: Optax has no FTRL.}}
  adafactor:
    conventions:
      - targets: jx
        behaves_as: ref.optimizer.adafactor(x, grads, lr, eps, clip, added=True)
        fact: Optax adds the first epsilon to the squares as the paper does, where PyTorch bounds their estimate by it.
    jx:
      call: optimized(optax.adafactor(lr, 1, clipping_threshold=clip, eps=eps[0]), grads, weights=x)
      when: eps[1] == 1e-3 and x.ndim < 3
      defaults: {min_dim_size_to_factor: 128}
      note: It factors the two longest axes, where the others take the last two.
  clip_grad_norm:
    jx: {call: "(optax.tree.norm([x, y]), *optax.clip_by_global_norm(max_norm).update([x, y], optax.EmptyState())[0])", when: p == 2}
  clip_grad_value: {jx: "optax.clip(limit).update(x, optax.EmptyState())[0]"}
