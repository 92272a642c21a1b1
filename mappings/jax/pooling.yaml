# JAX has no ceil_mode. More padding at the end stands in for it.
format: 1
extends: builtin
imports: [flax.linen]
templates:
  - &no_indices {missing: reduce_window gives no indices.}
  - &countable not divisor and not (ceil_mode and count_include_pad)
  - &widens "With count_include_pad=False, flax.linen.avg_pool returns the default floating dtype. The layer form shows that."
operators:
  max_pool1d:
    jx: >-
      jax.lax.reduce_window(x, -np.inf, jax.lax.max, (1, 1, kernel), (1, 1, stride), [(0, 0), (0, 0),
      (padding, min(dilation * (kernel - 1), padding + ceil_mode * (stride - 1)))],
      window_dilation=(1, 1, dilation))
    forms: {indices: {jx: *no_indices}}
  max_pool2d:
    jx: >-
      jax.lax.reduce_window(x, -np.inf, jax.lax.max, (1, 1, *kernel), (1, 1, stride, stride), [(0, 0), (0, 0),
      *zip([padding] * 2, np.minimum(np.subtract(kernel, 1) * dilation, padding + ceil_mode * (stride - 1)).tolist())],
      window_dilation=(1, 1, dilation, dilation))
    forms:
      layer:
        jx:
          call: channels_first(flax.linen.max_pool(channels_last(x), tuple(kernel), (stride, stride), [(padding, padding)] * 2))
          when: dilation == 1 and not ceil_mode
  max_pool3d:
    jx: >-
      jax.lax.reduce_window(x, -np.inf, jax.lax.max, (1, 1, *kernel), (1, 1, stride, stride, stride), [(0, 0), (0, 0),
      *zip([padding] * 3, np.minimum(np.subtract(kernel, 1) * dilation, padding + ceil_mode * (stride - 1)).tolist())],
      window_dilation=(1, 1, dilation, dilation, dilation))
    forms: {indices: {jx: *no_indices}}
  max_pool2d_with_indices:
    jx: *no_indices
  avg_pool1d:
    jx:
      call: >-
        channels_first(flax.linen.avg_pool(channels_last(x), (kernel,), (stride,),
        [(padding, min(kernel - 1, padding + ceil_mode * (stride - 1)))], count_include_pad)).astype(x.dtype)
      when: not (ceil_mode and count_include_pad)
      defaults: {count_include_pad: true}
      note: *widens
  avg_pool2d:
    jx:
      call: >-
        channels_first(flax.linen.avg_pool(channels_last(x), tuple(kernel), (stride, stride),
        [*zip([padding] * 2, np.minimum(np.subtract(kernel, 1), padding + ceil_mode * (stride - 1)).tolist())], count_include_pad)).astype(x.dtype)
      when: *countable
      defaults: {count_include_pad: true}
      note: *widens
    forms:
      layer:
        jx:
          call: channels_first(flax.linen.avg_pool(channels_last(x), tuple(kernel), (stride, stride), [(padding, padding)] * 2, count_include_pad))
          when: not divisor and not ceil_mode
  avg_pool3d:
    jx:
      call: >-
        channels_first(flax.linen.avg_pool(channels_last(x), tuple(kernel), (stride, stride, stride),
        [*zip([padding] * 3, np.minimum(np.subtract(kernel, 1), padding + ceil_mode * (stride - 1)).tolist())], count_include_pad)).astype(x.dtype)
      when: *countable
      defaults: {count_include_pad: true}
      note: *widens
  # An output covers the inputs whose centres are nearer to its own than half of their two widths.
  adaptive_avg_pool1d:
    jx:
      call: >-
        jax.numpy.mean(jax.numpy.expand_dims(x, 2).repeat(size, 2), 3,
        where=abs((2 * np.arange(x.shape[2]) + 1) * size - (2 * np.arange(size)[:, None] + 1) * x.shape[2]) < x.shape[2] + size)
      composed: true
  adaptive_avg_pool2d:
    jx:
      call: >-
        jax.numpy.mean(jax.numpy.expand_dims(jax.numpy.mean(jax.numpy.expand_dims(x, 2).repeat(size[0], 2), 3,
        where=abs((2 * np.arange(x.shape[2]) + 1) * size[0] - (2 * np.arange(size[0])[:, None] + 1) * x.shape[2])[..., None] < x.shape[2] + size[0]), 3).repeat(size[1], 3), 4,
        where=abs((2 * np.arange(x.shape[3]) + 1) * size[1] - (2 * np.arange(size[1])[:, None] + 1) * x.shape[3]) < x.shape[3] + size[1])
      composed: true
  adaptive_avg_pool3d:
    jx:
      call: >-
        jax.numpy.mean(jax.numpy.expand_dims(jax.numpy.mean(jax.numpy.expand_dims(jax.numpy.mean(jax.numpy.expand_dims(x, 2).repeat(size[0], 2), 3,
        where=abs((2 * np.arange(x.shape[2]) + 1) * size[0] - (2 * np.arange(size[0])[:, None] + 1) * x.shape[2])[..., None, None] < x.shape[2] + size[0]), 3).repeat(size[1], 3), 4,
        where=abs((2 * np.arange(x.shape[3]) + 1) * size[1] - (2 * np.arange(size[1])[:, None] + 1) * x.shape[3])[..., None] < x.shape[3] + size[1]), 4).repeat(size[2], 4), 5,
        where=abs((2 * np.arange(x.shape[4]) + 1) * size[2] - (2 * np.arange(size[2])[:, None] + 1) * x.shape[4]) < x.shape[4] + size[2])
      composed: true
  adaptive_max_pool1d:
    jx:
      call: >-
        jax.numpy.max(jax.numpy.expand_dims(x, 2).repeat(size, 2), 3, initial=-np.inf,
        where=abs((2 * np.arange(x.shape[2]) + 1) * size - (2 * np.arange(size)[:, None] + 1) * x.shape[2]) < x.shape[2] + size)
      composed: true
    forms: {indices: {jx: *no_indices}}
  adaptive_max_pool2d:
    jx:
      call: >-
        jax.numpy.max(jax.numpy.expand_dims(jax.numpy.max(jax.numpy.expand_dims(x, 2).repeat(size[0], 2), 3, initial=-np.inf,
        where=abs((2 * np.arange(x.shape[2]) + 1) * size[0] - (2 * np.arange(size[0])[:, None] + 1) * x.shape[2])[..., None] < x.shape[2] + size[0]), 3).repeat(size[1], 3), 4, initial=-np.inf,
        where=abs((2 * np.arange(x.shape[3]) + 1) * size[1] - (2 * np.arange(size[1])[:, None] + 1) * x.shape[3]) < x.shape[3] + size[1])
      composed: true
    forms: {indices: {jx: *no_indices}}
  adaptive_max_pool3d:
    jx:
      call: >-
        jax.numpy.max(jax.numpy.expand_dims(jax.numpy.max(jax.numpy.expand_dims(jax.numpy.max(jax.numpy.expand_dims(x, 2).repeat(size[0], 2), 3, initial=-np.inf,
        where=abs((2 * np.arange(x.shape[2]) + 1) * size[0] - (2 * np.arange(size[0])[:, None] + 1) * x.shape[2])[..., None, None] < x.shape[2] + size[0]), 3).repeat(size[1], 3), 4, initial=-np.inf,
        where=abs((2 * np.arange(x.shape[3]) + 1) * size[1] - (2 * np.arange(size[1])[:, None] + 1) * x.shape[3])[..., None] < x.shape[3] + size[1]), 4).repeat(size[2], 4), 5, initial=-np.inf,
        where=abs((2 * np.arange(x.shape[4]) + 1) * size[2] - (2 * np.arange(size[2])[:, None] + 1) * x.shape[4]) < x.shape[4] + size[2])
      composed: true
    forms: {indices: {jx: *no_indices}}
  # relu keeps the root's infinite slope at 0 out of the gradient.
  lp_pool1d:
    jx:
      call: >-
        (jax.nn.relu if p > 1 else jax.nn.identity)(jax.lax.reduce_window(x ** p, 0.0, jax.lax.add, (1, 1, kernel), (1, 1, stride), [(0, 0), (0, 0),
        (padding, min(kernel - 1, padding + ceil_mode * (stride - 1)))])) ** (1 / p)
      composed: true
  lp_pool2d:
    jx:
      call: >-
        (jax.nn.relu if p > 1 else jax.nn.identity)(jax.lax.reduce_window(x ** p, 0.0, jax.lax.add, (1, 1, *kernel), (1, 1, stride, stride), [(0, 0), (0, 0),
        *zip([padding] * 2, np.minimum(np.subtract(kernel, 1), padding + ceil_mode * (stride - 1)).tolist())])) ** (1 / p)
      composed: true
  max_unpool1d:
    jx: &unpool
      call: >-
        jax.numpy.put_along_axis(jax.numpy.zeros((*x.shape[:2], int(np.prod(np.subtract(x.shape[2:], 1) * stride + kernel - 2 * padding + extra))), x.dtype),
        jax.lax.collapse(indices, 2), jax.lax.collapse(x, 2), 2, inplace=False)
        .reshape(*x.shape[:2], *(np.subtract(x.shape[2:], 1) * stride + kernel - 2 * padding + extra).tolist())
      composed: true
  max_unpool2d:
    jx: *unpool
  max_unpool3d:
    jx: *unpool
  fractional_max_pool2d:
    jx: {missing: The windows of reduce_window are evenly spaced.}
