# The blocks of today's decoders. Heads come before positions, and `group` heads of the queries share one of the keys.
# Plain and grouped attention are scaled_dot_product_attention, in sequence.yaml.
format: 1
defaults:
  sizes: {B: [1, 2+], H: [1, 2+], T: [1, 4+], S: [1, 4+], D: [1, 3+]}
templates:
  - &x {tensor: float, finite: true}
  - &own {<<: *x, dtype: q, shape: [B, H, T, D]}
  - &other {<<: *own, shape: [B, H, S, D]}
  - &queries {group: {int: [1, 2]}, q: {<<: *x, shape: [B, H * group, T, D]}, scale: [0.5, 1.0]}
  # Each table has a column for each pair of features, and `rest` more features are not turned.
  - &table {tensor: float, dtype: x, shape: [T, pairs], range: [-1, 1], grad: false}
  - &rotary {pairs: {int: [1, 4]}, rest: [0, 2], x: {<<: *x, shape: [B, H, T, 2 * pairs + rest]}, cos: *table, sin: *table}
  - &no_cpu_kernel paddle.incubate.nn.functional.fused_rotary_position_embedding has no CPU kernel.
  - &added
    x: {<<: *x, shape: [B, T, D]}
    residual: {<<: *x, dtype: x, shape: [B, T, D]}
    weight: &features {<<: *x, dtype: x, shape: [D]}
    eps: [1e-5, 0.25]
operators:
  sliding_window_attention:
    params: {<<: *queries, k: *own, v: *own, left: {int: [0, 3]}, right: {int: [0, 2]}}
    reference: ref.attention.windowed(q, k, v, left, right, scale)
    pt:
      call: >-
        torch.nn.functional.scaled_dot_product_attention(q, k, v, torch.ones(q.shape[2], q.shape[2], dtype=torch.bool).tril(right).triu(-left),
        scale=scale, enable_gqa=group > 1)
      composed: true
    tf:
      call: >-
        permute(tf.keras.ops.dot_product_attention(permute(q, [0, 2, 1, 3]), permute(k, [0, 2, 1, 3]), permute(v, [0, 2, 1, 3]),
        mask=np.tri(q.shape[2], None, right, bool) & ~np.tri(q.shape[2], None, -left - 1, bool), scale=scale), [0, 2, 1, 3])
      composed: true
    pd:
      call: >-
        permute(paddle.nn.functional.scaled_dot_product_attention(permute(q, [0, 2, 1, 3]), permute(k, [0, 2, 1, 3]),
        permute(v, [0, 2, 1, 3]), paddle.ones([q.shape[2]] * 2).tril(right).triu(-left) > 0, scale=scale, enable_gqa=group > 1), [0, 2, 1, 3])
      composed: true
    ms:
      call: >-
        mindspore.ops.softmax(mindspore.ops.BatchMatMul(transpose_b=True)(q, k.tile((1, 1, group, 1)).reshape(q.shape)) * scale
        + mindspore.Tensor(np.where(np.triu(np.tri(q.shape[2], None, right), -left), 0, -1e30), q.dtype))
        @ v.tile((1, 1, group, 1)).reshape(q.shape)
      composed: true
  cached_attention:
    params: {<<: *queries, k: *own, v: *own, past_k: *other, past_v: *other}
    grad: false
    note: The results are the attention and the longer cache. An is_causal flag would align the queries with the first keys instead.
    reference: ref.attention.cached(q, k, v, past_k, past_v, scale)
    pt: >-
      torch.onnx.ops.attention(q, k, v, torch.ones(q.shape[2], past_k.shape[2] + q.shape[2], dtype=torch.bool).tril(past_k.shape[2]),
      past_k, past_v, scale=scale)[:3]
    tf:
      call: >-
        (permute(tf.keras.ops.dot_product_attention(permute(q, [0, 2, 1, 3]), permute(tf.concat([past_k, k], 2), [0, 2, 1, 3]),
        permute(tf.concat([past_v, v], 2), [0, 2, 1, 3]), mask=np.tri(q.shape[2], past_k.shape[2] + q.shape[2], past_k.shape[2], bool),
        scale=scale), [0, 2, 1, 3]), tf.concat([past_k, k], 2), tf.concat([past_v, v], 2))
      composed: true
    pd:
      call: >-
        (permute(paddle.nn.functional.scaled_dot_product_attention(permute(q, [0, 2, 1, 3]), permute(paddle.concat([past_k, k], 2), [0, 2, 1, 3]),
        permute(paddle.concat([past_v, v], 2), [0, 2, 1, 3]), paddle.ones([q.shape[2], past_k.shape[2] + q.shape[2]]).tril(past_k.shape[2]) > 0,
        scale=scale, enable_gqa=group > 1), [0, 2, 1, 3]), paddle.concat([past_k, k], 2), paddle.concat([past_v, v], 2))
      composed: true
    ms:
      call: >-
        (mindspore.ops.softmax(mindspore.ops.BatchMatMul(transpose_b=True)(q, mindspore.ops.cat([past_k, k], 2)) * scale
        + mindspore.Tensor(np.where(np.tri(q.shape[2], past_k.shape[2] + q.shape[2], past_k.shape[2]), 0, -1e30), q.dtype))
        @ mindspore.ops.cat([past_v, v], 2), mindspore.ops.cat([past_k, k], 2), mindspore.ops.cat([past_v, v], 2))
      when: group == 1
      composed: true
  softcap_attention:
    params: {<<: *queries, k: *other, v: *other, cap: [2.0, 50.0], causal: bool}
    reference: ref.attention.capped(q, k, v, cap, causal, scale)
    conventions:
      - targets: pt
        when: causal
        behaves_as: ref.attention.capped(q, k, v, cap, causal, scale, masks_first=True)
        fact: torch.onnx.ops.attention is documented to cap the scores after it masks them, so hidden keys keep some weight.
    pt: {call: "torch.onnx.ops.attention(q, k, v, is_causal=causal, scale=scale, softcap=cap)[0]", grad: false}
    tf:
      call: >-
        tf.nn.softmax(tf.tanh(tf.matmul(q, tf.repeat(k, group, 1), transpose_b=True) * scale / cap) * cap
        + tf.constant(-1e4 * causal * (1 - np.tri(q.shape[2], k.shape[2])), q.dtype)) @ tf.repeat(v, group, 1)
      composed: true
      note: On TensorFlow, tf.keras.ops.dot_product_attention ignores its attn_logits_soft_cap.
    pd:
      call: >-
        paddle.nn.functional.softmax(paddle.tanh(paddle.matmul(q, k.repeat_interleave(group, 1), transpose_y=True) * scale / cap) * cap
        + paddle.full([q.shape[2], k.shape[2]], -1e4 * causal, q.dtype).triu(1)) @ v.repeat_interleave(group, 1)
      composed: true
    ms: {missing: "It has no attention on a CPU, and its tanh is off by up to 1e-4, which the cap would multiply."}
  masked_attention:
    alias_of: scaled_dot_product_attention
    # As with padding on the left, a mask may leave a query no key. The known findings of plain attention ask for `causal`.
    params: {<<: *queries, k: *other, v: *other, mask: {tensor: bool, shape: [B, 1, T, S]}, causal: [false]}
    reference: ref.attention.masked(q, k, v, mask, scale)
    conventions:
      - targets: tf
        when: not mask.any(-1).all()
        behaves_as: ref.attention.masked(q, k, v, mask, scale, 'mean')
        fact: Keras masks with a finite number, so a query with no key gets the mean of the values, where PyTorch gives zeros.
      - targets: pd
        when: not mask.any(-1).all()
        behaves_as: ref.attention.masked(q, k, v, mask, scale, 'nan')
        fact: In Paddle a query with no key gives NaN, where PyTorch gives zeros.
      - {targets: pd, check: gradient, when: not mask.any(-1).all(), satisfies: np.isnan(got), fact: The NaN of a query with no key reaches the gradients.}
    pt: torch.nn.functional.scaled_dot_product_attention(q, k, v, mask, scale=scale, enable_gqa=group > 1)
    tf: >-
      permute(tf.keras.ops.dot_product_attention(permute(q, [0, 2, 1, 3]), permute(k, [0, 2, 1, 3]), permute(v, [0, 2, 1, 3]),
      mask=mask, scale=scale), [0, 2, 1, 3])
    pd: >-
      permute(paddle.nn.functional.scaled_dot_product_attention(permute(q, [0, 2, 1, 3]), permute(k, [0, 2, 1, 3]),
      permute(v, [0, 2, 1, 3]), mask, scale=scale, enable_gqa=group > 1), [0, 2, 1, 3])
    ms: {missing: "It has no attention on a CPU, so what an empty row gives would be our own choice."}
  rotary_embedding:
    params: *rotary
    note: Pairs each feature of the first half with one of the second, as GPT-NeoX and Llama in transformers do.
    reference: ref.attention.rotary(x, cos, sin, interleaved=False)
    pt:
      call: torch.onnx.ops.rotary_embedding(x, cos, sin, torch.arange(x.shape[2]).expand(x.shape[0], -1), rotary_embedding_dim=2 * pairs)
      grad: false
    tf:
      call: >-
        tf.concat([x[..., :pairs] * cos - x[..., pairs:2 * pairs] * sin, x[..., :pairs] * sin + x[..., pairs:2 * pairs] * cos,
        x[..., 2 * pairs:]], -1)
      composed: true
    pd:
      call: >-
        paddle.concat([x[..., :pairs] * cos - x[..., pairs:2 * pairs] * sin, x[..., :pairs] * sin + x[..., pairs:2 * pairs] * cos,
        *([x[..., 2 * pairs:]] if rest else [])], -1)
      composed: true
      note: *no_cpu_kernel
    ms:
      call: >-
        mindspore.ops.cat([x[..., :pairs] * cos - x[..., pairs:2 * pairs] * sin, x[..., :pairs] * sin + x[..., pairs:2 * pairs] * cos]
        + ([x[..., 2 * pairs:]] if rest else []), -1)
      composed: true
      note: mindspore.ops.rotary_position_embedding has no CPU kernel.
  rotary_embedding_interleaved:
    params: *rotary
    note: Pairs neighbouring features, as GPT-J and the RoFormer paper do. Paddle calls this layout use_neox_rotary_style=True.
    reference: ref.attention.rotary(x, cos, sin, interleaved=True)
    pt:
      call: >-
        torch.onnx.ops.rotary_embedding(x, cos.expand(x.shape[0], -1, -1), sin.expand(x.shape[0], -1, -1), interleaved=True,
        rotary_embedding_dim=2 * pairs)
      grad: false
    tf:
      call: >-
        tf.concat([tf.reshape(tf.stack([x[..., :2 * pairs:2] * cos - x[..., 1:2 * pairs:2] * sin,
        x[..., :2 * pairs:2] * sin + x[..., 1:2 * pairs:2] * cos], -1), [*x.shape[:3], 2 * pairs]), x[..., 2 * pairs:]], -1)
      composed: true
    pd:
      call: >-
        paddle.concat([paddle.stack([x[..., :2 * pairs:2] * cos - x[..., 1:2 * pairs:2] * sin,
        x[..., :2 * pairs:2] * sin + x[..., 1:2 * pairs:2] * cos], -1).flatten(3), *([x[..., 2 * pairs:]] if rest else [])], -1)
      composed: true
      note: *no_cpu_kernel
    ms:
      call: >-
        mindspore.ops.cat([mindspore.ops.stack([x[..., :2 * pairs:2] * cos - x[..., 1:2 * pairs:2] * sin,
        x[..., :2 * pairs:2] * sin + x[..., 1:2 * pairs:2] * cos], -1).reshape(x.shape[:3] + (2 * pairs,))]
        + ([x[..., 2 * pairs:]] if rest else []), -1)
      composed: true
  add_rms_norm:
    params: *added
    note: The results are the normalised sum and the sum, which is the next block's residual.
    reference: ref.attention.add_rms_norm(x, residual, weight, eps)
    pt: {call: "(torch.nn.functional.rms_norm(x + residual, x.shape[-1:], weight, eps), x + residual)", composed: true}
    tf: {call: "(tf.keras.ops.rms_normalization(x + residual, weight, -1, eps), x + residual)", composed: true}
    pd: {call: "paddle.incubate.nn.functional.fused_rms_norm(x, weight, None, eps, 2, residual=residual)[:2]", grad: false}
    ms:
      call: ((x + residual) * mindspore.ops.rsqrt((x + residual).square().mean(-1, True) + eps) * weight, x + residual)
      composed: true
      note: mindspore.ops.add_rms_norm has no CPU kernel.
  add_layer_norm:
    params: {<<: *added, bias: *features}
    reference: (ref.normalization.layer_norm(x + residual, 1, weight, bias, eps), x + residual)
    pt: {call: "(torch.nn.functional.layer_norm(x + residual, x.shape[-1:], weight, bias, eps), x + residual)", composed: true}
    tf: {call: "(tf.keras.ops.layer_normalization(x + residual, weight, bias, -1, eps), x + residual)", composed: true}
    pd: {call: "paddle.incubate.nn.functional.fused_layer_norm(x, weight, bias, eps, begin_norm_axis=2, residual=residual)[:2]", grad: false}
    ms:
      call: >-
        ((x + residual - (x + residual).mean(-1, True)) * mindspore.ops.rsqrt((x + residual - (x + residual).mean(-1, True)).square()
        .mean(-1, True) + eps) * weight + bias, x + residual)
      composed: true
      note: mindspore.ops.add_layer_norm has no CPU kernel.
  linear_cross_entropy:
    params:
      x: {<<: *x, shape: [T, D]}
      weight: {<<: *x, dtype: x, shape: [S, D]}
      bias: {<<: *x, dtype: x, shape: [S], optional: true}
      target: {tensor: int64, shape: [T], index: S}
      ignore_index: [-100, 0]
      reduction: [mean, sum, none]
      # How many rows of logits exist at a time.
      chunk: [null, 2]
    reference: >-
      ref.loss.nll(ref.activation.log_softmax(x @ weight.T + (0 if bias is None else bias), 1), target, None, ignore_index, reduction)
    conventions:
      - {when: reduction == 'mean' and np.all(target == ignore_index), fact: The mean over no targets is 0 / 0.}
    pt: >-
      torch.nn.functional.linear_cross_entropy(x, weight, target, linear_bias=bias, reduction=reduction, ignore_index=ignore_index,
      options=torch.nn.LinearCrossEntropyOptions(batch_chunk_size=chunk) if chunk else None)
    tf:
      call: >-
        tf.reduce_sum(tf.nn.sparse_softmax_cross_entropy_with_logits(target, tf.matmul(x, weight, transpose_b=True) + (0 if bias is None else bias))
        * tf.cast(target != ignore_index, x.dtype), [] if reduction == 'none' else None)
        / (tf.reduce_sum(tf.cast(target != ignore_index, x.dtype)) if reduction == 'mean' else 1)
      composed: true
    pd:
      call: >-
        ((paddle.nn.functional.linear(x, weight.T, bias) - paddle.nn.functional.linear(x, weight.T, bias).take_along_axis(target[:, None], 1))
        .logsumexp(1, True) * (target[:, None] != ignore_index).astype(x.dtype)).sum(1 if reduction == 'none' else None)
        / ((target != ignore_index).astype(x.dtype).sum() if reduction == 'mean' else 1)
      composed: true
      note: paddle.nn.functional.cross_entropy gives no loss above 64.
    ms:
      call: mindspore.ops.cross_entropy(mindspore.ops.dense(x, weight, bias), target.int(), None, ignore_index, reduction)
      composed: true
