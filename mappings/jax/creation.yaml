format: 1
extends: builtin
operators:
  zeros:
    jx: jax.numpy.zeros(shape, dtype_of(dtype))
  ones:
    jx: jax.numpy.ones(shape, dtype_of(dtype))
  full:
    jx: &full jax.numpy.full(shape, fill, dtype_of(dtype))
    forms: {ends: {jx: *full}}
  empty:
    jx: jax.numpy.empty(shape, dtype_of(dtype))
  zeros_like:
    jx: jax.numpy.zeros_like(x, dtype_of(dtype) if dtype else None)
  ones_like:
    jx: jax.numpy.ones_like(x, dtype_of(dtype) if dtype else None)
  full_like:
    jx: jax.numpy.full_like(x, fill, dtype_of(dtype) if dtype else None)
  empty_like:
    jx: jax.numpy.empty_like(x, dtype_of(dtype) if dtype else None)
  arange:
    jx: jax.numpy.arange(start, stop, step, dtype_of(dtype))
  linspace:
    jx: jax.numpy.linspace(start, stop, steps, dtype=dtype_of(dtype))
    forms:
      vectors:
        jx: jax.numpy.linspace(start, stop, steps, axis=axis)
  logspace:
    jx: jax.numpy.logspace(start, stop, steps, endpoint, base, dtype_of(dtype))
    forms:
      vectors:
        jx: jax.numpy.logspace(start, stop, steps, base=base, axis=axis)
  eye:
    jx:
      call: jax.numpy.eye(rows, columns, dtype=dtype_of(dtype))
      when: batch is None
  tril_indices:
    jx: cast(jax.numpy.stack(jax.numpy.tril_indices(rows, offset, columns)), dtype)
  triu_indices:
    jx: cast(jax.numpy.stack(jax.numpy.triu_indices(rows, offset, columns)), dtype)
  vander:
    jx: jax.numpy.vander(x, columns, increasing)
  sequence_mask:
    jx:
      call: cast(jax.numpy.arange(lengths.max() if width is None else width) < lengths[..., None], dtype)
      composed: true
  hann_window:
    jx:
      call: cast(jax.numpy.hanning(length), dtype)
      when: not periodic
  hamming_window:
    jx:
      call: cast(jax.numpy.hamming(length), dtype)
      when: not periodic and alpha == 0.54 and beta == 0.46
  blackman_window:
    jx:
      call: cast(jax.numpy.blackman(length), dtype)
      when: not periodic
  bartlett_window:
    jx:
      call: cast(jax.numpy.bartlett(length), dtype)
      when: not periodic
  kaiser_window:
    jx:
      call: cast(jax.numpy.kaiser(length, beta), dtype)
      when: not periodic
