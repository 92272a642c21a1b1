format: 1
extends: builtin
operators:
  identity:
    jx: jax.nn.identity(x)
  detach:
    jx: jax.lax.stop_gradient(x)
  contiguous:
    jx: {call: jax.numpy.asarray(x), note: Arrays are always contiguous.}
  to_channels_last:
    jx: {call: jax.numpy.asarray(x), note: The compiler chooses how an array lies in memory.}
