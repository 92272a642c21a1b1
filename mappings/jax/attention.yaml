format: 1
extends: builtin
imports: [optax]
operators:
  sliding_window_attention:
    jx:
      call: >-
        permute(jax.nn.dot_product_attention(permute(q, [0, 2, 1, 3]), permute(k, [0, 2, 1, 3]), permute(v, [0, 2, 1, 3]), scale=scale,
        mask=np.ones((1, 1), bool), local_window_size=(left, right)), [0, 2, 1, 3])
      note: Without a mask it ignores the window.
  cached_attention:
    jx:
      call: >-
        (permute(jax.nn.dot_product_attention(permute(q, [0, 2, 1, 3]), permute(jax.numpy.concatenate([past_k, k], 2), [0, 2, 1, 3]),
        permute(jax.numpy.concatenate([past_v, v], 2), [0, 2, 1, 3]), mask=np.tri(q.shape[2], past_k.shape[2] + q.shape[2], past_k.shape[2], bool),
        scale=scale), [0, 2, 1, 3]), jax.numpy.concatenate([past_k, k], 2), jax.numpy.concatenate([past_v, v], 2))
      composed: true
  softcap_attention:
    jx:
      call: >-
        jax.nn.softmax(jax.numpy.tanh(q @ jax.numpy.repeat(k, group, 1).mT * scale / cap) * cap,
        where=np.tri(q.shape[2], k.shape[2], dtype=bool) if causal else None) @ jax.numpy.repeat(v, group, 1)
      composed: true
  masked_attention:
    conventions:
      - targets: jx
        when: not mask.any(-1).all()
        behaves_as: ref.attention.masked(q, k, v, mask, scale, 'mean')
        fact: JAX masks with a finite number, so a query with no key gets the mean of the values, where PyTorch gives zeros.
    jx: >-
      permute(jax.nn.dot_product_attention(permute(q, [0, 2, 1, 3]), permute(k, [0, 2, 1, 3]), permute(v, [0, 2, 1, 3]), mask=mask,
      scale=scale), [0, 2, 1, 3])
  rotary_embedding:
    jx:
      call: >-
        jax.numpy.concatenate([x[..., :pairs] * cos - x[..., pairs:2 * pairs] * sin, x[..., :pairs] * sin + x[..., pairs:2 * pairs] * cos,
        x[..., 2 * pairs:]], -1)
      composed: true
  rotary_embedding_interleaved:
    jx:
      call: >-
        x.at[..., :2 * pairs:2].set(x[..., :2 * pairs:2] * cos - x[..., 1:2 * pairs:2] * sin)
        .at[..., 1:2 * pairs:2].set(x[..., :2 * pairs:2] * sin + x[..., 1:2 * pairs:2] * cos)
      composed: true
  add_rms_norm:
    jx:
      call: ((x + residual) * jax.lax.rsqrt(jax.numpy.square(x + residual).mean(-1, keepdims=True) + eps) * weight, x + residual)
      composed: true
  add_layer_norm:
    jx:
      call: (jax.nn.standardize(x + residual, variance=(x + residual).var(-1, keepdims=True), epsilon=eps) * weight + bias, x + residual)
      composed: true
  linear_cross_entropy:
    jx:
      call: >-
        jax.numpy.sum(optax.softmax_cross_entropy_with_integer_labels(x @ weight.T + (0 if bias is None else bias), target)
        * (target != ignore_index), () if reduction == 'none' else None)
        / ((target != ignore_index).sum().astype(x.dtype) if reduction == 'mean' else 1)
      composed: true
