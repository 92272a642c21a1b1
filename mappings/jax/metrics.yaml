format: 1
extends: builtin
imports: [optax]
operators:
  log_cosh_loss: {jx: "optax.log_cosh(x, target).mean(-1)"}
  hinge_loss: {jx: "optax.hinge_loss(x, 2 * target.astype(x.dtype) - 1).mean(-1)"}
  squared_hinge_loss: {jx: {call: "jax.numpy.square(optax.hinge_loss(x, 2 * target.astype(x.dtype) - 1)).mean(-1)", composed: true}}
  categorical_hinge_loss: {jx: {call: "jax.nn.relu((x * ~target).max(-1) - (x * target).sum(-1) + 1)", composed: true}}
  squared_log_error: {jx: {call: "jax.numpy.square(jax.numpy.log1p(x) - jax.numpy.log1p(target)).mean(-1)", composed: true}}
  percentage_error: {jx: {call: "100 * (abs(x - target) / jax.numpy.maximum(abs(target), 1e-7)).mean(-1)", composed: true}}
  dice_loss: {jx: {call: 1 - 2 * (x * target).sum(-1) / (x.sum(-1) + target.sum(-1) + 1e-7), composed: true}}
  tversky_loss:
    jx:
      call: 1 - (x * target).sum(-1) / ((x * target).sum(-1) + alpha * (x * (1 - target)).sum(-1) + beta * ((1 - x) * target).sum(-1) + 1e-7)
      composed: true
  psnr: {jx: {call: 10 * jax.numpy.log10(peak ** 2 / jax.numpy.square(x - target).mean()), composed: true}}
  label_smoothing: {jx: "optax.smooth_labels(x, share)"}
