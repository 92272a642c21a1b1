# Flax takes the variance as E[x^2] - E[x]^2 unless it is told not to. The `masked` forms try both.
format: 1
extends: builtin
imports: [flax.linen, optax]
templates:
  - &jax_only {pt: &own {missing: The form follows JAX's own API.}, tf: *own, pd: *own, ms: *own}
  - &eps [1e-5, 1e-3, 0.5]
  # The elements that count in the mean and the variance. The others are normalised too.
  - &keep {tensor: bool, shape: x, optional: true}
  - &defaults {epsilon: 1e-6, use_fast_variance: true}
  - &fast Flax documents use_fast_variance as less numerically stable. It is E[x^2] - E[x]^2, and at least 0.
  - &nothing_kept No elements have no mean.
operators:
  batch_norm:
    jx:
      call: >-
        layer(flax.linen.BatchNorm(True, 1, epsilon=eps, use_bias=bias is not None, use_scale=weight is not None),
        scale=weight, bias=bias, **{'batch_stats.mean': mean, 'batch_stats.var': variance})(x)
      defaults: {epsilon: 1e-5, axis: -1}
  batch_norm_training:
    jx:
      call: >-
        layer(flax.linen.BatchNorm(False, 1, epsilon=eps, use_bias=bias is not None, use_scale=weight is not None,
        use_fast_variance=False), scale=weight, bias=bias)(x)
      defaults: {epsilon: 1e-5, axis: -1, momentum: 0.99, use_fast_variance: true}
    forms:
      masked:
        <<: *jax_only
        params: {x: {tensor: float, rank: [2, 3]}, keep: *keep, eps: *eps, fast: bool}
        reference: ref.normalization.standardize_kept(x, (0, 2)[:x.ndim - 1], eps, keep)
        conventions:
          - {when: fast, behaves_as: "ref.normalization.standardize_kept(x, (0, 2)[:x.ndim - 1], eps, keep, 0)", fact: *fast}
          - {when: "keep is not None and ~keep.any((0, 2)[:x.ndim - 1], keepdims=True)", fact: *nothing_kept}
        jx: layer(flax.linen.BatchNorm(False, 1, epsilon=eps, use_bias=False, use_scale=False, use_fast_variance=fast))(x, mask=keep)
  layer_norm:
    jx:
      call: >-
        layer(flax.linen.LayerNorm(eps, use_bias=bias is not None, use_scale=weight is not None, reduction_axes=tuple(range(-rank, 0)),
        feature_axes=tuple(range(-rank, 0)), use_fast_variance=False), scale=weight, bias=bias)(x)
      defaults: *defaults
    forms:
      masked:
        <<: *jax_only
        params: {<<: &along {x: {tensor: float, rank: [1, 3]}, axis: {axis: x}, keep: *keep, eps: *eps}, fast: bool}
        reference: &standardized ref.normalization.standardize_kept(x, (axis,), eps, keep)
        conventions:
          - {when: fast, behaves_as: "ref.normalization.standardize_kept(x, (axis,), eps, keep, 0)", fact: *fast}
          - &empty_slice {when: "keep is not None and ~keep.any(axis, keepdims=True)", fact: *nothing_kept}
        jx: layer(flax.linen.LayerNorm(eps, use_bias=False, use_scale=False, reduction_axes=axis, use_fast_variance=fast))(x, mask=keep)
      standardize:
        <<: *jax_only
        params: *along
        reference: *standardized
        conventions: [*empty_slice]
        jx: jax.nn.standardize(x, axis, epsilon=eps, where=keep)
  group_norm:
    jx:
      call: >-
        channels_first(layer(flax.linen.GroupNorm(groups, epsilon=eps, use_bias=bias is not None, use_scale=weight is not None,
        use_fast_variance=False), scale=weight, bias=bias)(channels_last(x)))
      defaults: *defaults
  instance_norm:
    jx:
      call: >-
        layer(flax.linen.InstanceNorm(eps, use_bias=bias is not None, use_scale=weight is not None, feature_axes=1,
        use_fast_variance=False), scale=weight, bias=bias)(x)
      defaults: *defaults
  rms_norm:
    jx:
      call: >-
        layer(flax.linen.RMSNorm(eps, use_scale=weight is not None, reduction_axes=tuple(range(-rank, 0)),
        feature_axes=tuple(range(-rank, 0))), scale=weight)(x)
      defaults: {epsilon: 1e-6}
  local_response_norm:
    jx:
      call: >-
        x / (k + alpha / size * jax.lax.reduce_window(x * x, 0.0, jax.lax.add, (1, size, 1, 1), (1, 1, 1, 1),
        [(0, 0), (size // 2, (size - 1) // 2), (0, 0), (0, 0)])) ** beta
      composed: true
  normalize:
    jx: {call: "x / optax.safe_norm(x, eps, p, axis, True)", composed: true}
  clip_by_norm:
    jx: {call: "optax.projections.projection_l2_ball(x, max_norm)", when: p == 2 and axis is None}
  clip_by_global_norm:
    jx: {call: "optax.clip_by_global_norm(max_norm).update([x, y], optax.EmptyState())[0]", when: norm is None}
