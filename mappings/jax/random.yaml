format: 1
extends: builtin
imports: [flax.linen]
operators:
  rand:
    jx: jax.random.uniform(jax.random.key(np.random.randint(2**31)), shape, dtype_of(dtype))
  uniform:
    jx: jax.random.uniform(jax.random.key(np.random.randint(2**31)), shape, dtype_of(dtype), low, high)
  randn:
    jx: jax.random.normal(jax.random.key(np.random.randint(2**31)), shape, dtype_of(dtype))
  normal:
    jx:
      call: mean + std * jax.random.normal(jax.random.key(np.random.randint(2**31)), shape, dtype_of('float32'))
      composed: true
  log_normal:
    jx:
      call: >-
        jax.random.lognormal(jax.random.key(np.random.randint(2**31)), std, shape, dtype_of('float32')) * float(np.exp(mean))
      composed: true
  truncated_normal:
    jx:
      call: jax.random.truncated_normal(jax.random.key(np.random.randint(2**31)), -2, 2, shape, dtype_of(dtype)) * std + mean
      composed: true
  laplace:
    jx:
      call: jax.random.laplace(jax.random.key(np.random.randint(2**31)), shape, dtype_of('float32')) * scale + mean
      composed: true
  exponential:
    jx:
      call: jax.random.exponential(jax.random.key(np.random.randint(2**31)), shape, dtype_of('float32')) / rate
      composed: true
  gamma:
    jx: jax.random.gamma(jax.random.key(np.random.randint(2**31)), alpha, [2500, 1], alpha.dtype)
  randint:
    jx: jax.random.randint(jax.random.key(np.random.randint(2**31)), shape, low, low + span, dtype_of(dtype))
    conventions:
      - targets: jx
        when: dtype == "int32" and span > 2 ** 28
        fact: jax.random.randint documents a bias, which is small only if the span is far below the dtype's range.
  bernoulli:
    jx: cast(jax.random.bernoulli(jax.random.key(np.random.randint(2**31)), p, [2500, 1]), p.dtype)
  binomial:
    jx: jax.random.binomial(jax.random.key(np.random.randint(2**31)), count, p, shape, dtype_of('float32'))
  poisson:
    jx: cast(jax.random.poisson(jax.random.key(np.random.randint(2**31)), rate, [2500, 1]), rate.dtype)
  multinomial:
    jx: jax.random.choice(jax.random.key(np.random.randint(2**31)), weights.size, [2500], p=weights / weights.sum())
    forms:
      logits:
        jx: jax.random.categorical(jax.random.key(np.random.randint(2**31)), jax.numpy.log(weights), shape=[2500])
  randperm:
    jx: jax.random.permutation(jax.random.key(np.random.randint(2**31)), jax.numpy.arange(n, dtype=dtype_of(dtype)))
  dropout:
    jx:
      call: layer(flax.linen.Dropout(p, deterministic=not training))(x, rng=jax.random.key(np.random.randint(2**31)))
      when: mode == "upscale_in_train"
  dropout1d:
    jx:
      call: layer(flax.linen.Dropout(p, [2], deterministic=not training))(x, rng=jax.random.key(np.random.randint(2**31)))
  dropout2d:
    jx:
      call: layer(flax.linen.Dropout(p, [2, 3], deterministic=not training))(x, rng=jax.random.key(np.random.randint(2**31)))
  dropout3d:
    jx:
      call: >-
        layer(flax.linen.Dropout(p, [2, 3, 4], deterministic=not training))(x, rng=jax.random.key(np.random.randint(2**31)))
  alpha_dropout:
    jx: {missing: There is no alpha dropout.}
  rrelu:
    jx:
      call: jax.nn.leaky_relu(x, jax.random.uniform(jax.random.key(np.random.randint(2**31)), x.shape, x.dtype, lower, upper))
      composed: true
    forms:
      eval:
        jx: jax.nn.leaky_relu(x, (lower + upper) / 2)
