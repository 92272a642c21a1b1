format: 1
extends: builtin
operators:
  cat:
    jx: jax.numpy.concatenate([x, y], axis)
  slice:
    jx: x[(slice(None),) * axis + (slice(start, stop, step),)]
