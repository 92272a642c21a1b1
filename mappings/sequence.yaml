# Attention and recurrent layers, with the batch first. Weights are laid out as in PyTorch.
format: 1
defaults:
  sizes: {B: [1, 2+], T: [1, 3+], S: [1, 3+], I: [1, 3+], D: [1, 3+]}
templates:
  - &x {tensor: [float32, float64], finite: true}
  - &like {<<: *x, dtype: x}
  # Layers with a rate of dropout run in inference mode, where it must have no effect.
  - &dropout {choice: [0.0, 0.5], default: 0.0}
  # How many steps of each row are not padding.
  - &lengths {ints: [1, T], length: B, optional: true, default: null}
  - &step {x: {<<: *x, shape: [B, I]}, dropout: *dropout}
  - &steps {x: {<<: *x, shape: [B, T, I]}, dropout: *dropout, lengths: *lengths}
  - &state {hidden: {int: [1, 3]}, h: &h {<<: *like, shape: [B, hidden]}}
  # bias[0] goes with w_ih and bias[1] with w_hh.
  - &rnn
    <<: *state
    w_ih: {<<: *like, shape: [hidden, I]}
    w_hh: {<<: *like, shape: [hidden, hidden]}
    bias: {<<: *like, shape: [2, hidden], optional: true}
    activation: [tanh, relu]
  - &gru
    <<: *state
    w_ih: {<<: *like, shape: [3 * hidden, I]}
    w_hh: {<<: *like, shape: [3 * hidden, hidden]}
    bias: {<<: *like, shape: [2, 3 * hidden], optional: true}
    # Keras has the update gate before the reset gate. The others have the reset gate first.
    keras_rows: {value: "np.r_[hidden:2 * hidden, :hidden, 2 * hidden:3 * hidden]"}
  - &lstm
    <<: *state
    c: *h
    w_ih: {<<: *like, shape: [4 * hidden, I]}
    w_hh: {<<: *like, shape: [4 * hidden, hidden]}
    bias: {<<: *like, shape: [2, 4 * hidden], optional: true}
  - &heads {heads: {int: [1, 2]}, depth: {int: [1, 2]}, width: {value: heads * depth}}
  - &flag {choice: [false, true], default: false}
  - &block
    norm_first: bool
    activation: {choice: [relu, gelu], default: relu}
    eps: {choice: [1e-5, 1e-3], default: 1e-5}
    causal: *flag
    dropout: *dropout
    time_major: *flag
  # Two sets of weights: for two layers, or for the two directions of one. The final states are results too.
  - &double
    bidirectional: bool
    # Whether the layer is given, and returns, the time before the batch.
    time_major: bool
    dropout: *dropout
    hidden: {int: [1, 3]}
    x: {<<: *x, shape: [B, T, hidden]}
    h: &states {<<: *like, shape: [2, B, hidden]}
    second: {value: "'_l0_reverse' if bidirectional else '_l1'"}
  - &one_layer {missing: A Keras layer has one set of weights.}
  - &biased bias is not None
  # A Keras layer takes milliseconds to build, so it is tried in one dtype and without gradients.
  - &keras {dtypes: float32, grad: false, slow: true}
  - &unchecked
    when: w_hh.shape[1] != hidden or (bias is not None and bias.shape[1] != len(w_hh))
    fact: A layer makes its own weights, so it need not check the shape of those that are put in their place.
  - &both_unchecked {<<: *unchecked, when: "w_ih.shape[2] != hidden or w_hh.shape[2] != hidden or bias.shape[1:] != (2, w_hh.shape[1])"}
  # The variants that only Keras has, which are forms of their own.
  - &keras_only {pt: &no_variants {missing: Only Keras has these variants.}, pd: *no_variants, ms: *no_variants}
  - &gated {activation: [tanh, relu], gate: [sigmoid, hard_sigmoid]}
  # Whether time runs backwards, the result has every step or the last, the final states follow it, and the loop is unrolled.
  - &run {x: {<<: *x, shape: [B, T, I]}, lengths: *lengths, backwards: bool, sequences: bool, states: bool, unroll: bool}
operators:
  scaled_dot_product_attention:
    params:
      q: {<<: *x, tensor: float, shape: [B, I * group, T, D]}
      k: {<<: *x, tensor: float, dtype: q, shape: [B, I, S, D]}
      v: {<<: *x, tensor: float, dtype: q, shape: [B, I, S, D]}
      # One mask for all, or one for each row of the batch, as padding needs.
      per_row: bool
      mask: {tensor: bool, shape: "(q.shape[0], 1) * per_row + (q.shape[2], k.shape[2])", optional: true}
      causal: bool
      scale: [null, 0.5]
      # How many heads of the queries share one of the keys and values.
      group: {int: [1, 2], default: 1}
      # A floating mask, which is added to the scores.
      bias: {<<: *x, tensor: float, dtype: q, shape: [T, S], grad: false, optional: true, default: null}
      dropout: *dropout
    note: Heads come before positions in PyTorch, and after them in Keras and Paddle.
    reference: ref.sequence.attention(q, k, v, mask, causal, scale, bias)
    conventions:
      - when: mask is not None and ~np.any(np.tril(mask) if causal else mask, -1, keepdims=True)
        fact: A query whose keys are all masked takes a softmax over nothing, which is undefined.
    pt:
      call: >-
        torch.nn.functional.scaled_dot_product_attention(q, k, v, mask if bias is None else bias, is_causal=causal, scale=scale,
        enable_gqa=group > 1)
      when: &either (mask is not None) + (bias is not None) + causal < 2
    tf: >-
      permute(tf.keras.ops.dot_product_attention(permute(q, [0, 2, 1, 3]), permute(k, [0, 2, 1, 3]), permute(v, [0, 2, 1, 3]),
      bias, mask, scale=scale, is_causal=causal), [0, 2, 1, 3])
    pd:
      call: >-
        permute(paddle.nn.functional.scaled_dot_product_attention(permute(q, [0, 2, 1, 3]), permute(k, [0, 2, 1, 3]),
        permute(v, [0, 2, 1, 3]), mask if bias is None else bias, dropout, causal, not dropout, scale=scale, enable_gqa=group > 1),
        [0, 2, 1, 3])
      when: *either
    ms:
      call: >-
        mindspore.ops.softmax(mindspore.ops.BatchMatMul(transpose_b=True)(q, k)
        * mindspore.Tensor(scale or q.shape[-1] ** -0.5, q.dtype) + (0 if bias is None else bias)
        + (0 if mask is None else mindspore.ops.zeros(mask.shape, q.dtype).masked_fill(~mask, -1e30))
        + (mindspore.Tensor(np.triu(np.full((q.shape[2], k.shape[2]), -1e30), 1), q.dtype) if causal else 0)) @ v
      when: group == 1
      composed: true
      note: Masks with a finite number, because a row of -inf spoils the rows after it in mindspore.ops.softmax.
  multi_head_attention:
    params:
      <<: *heads
      x: {<<: *x, tensor: float, shape: [B, T, width]}
      memory: &half {<<: *like, tensor: float, shape: [B, S, width]}
      # The projections of the query, the key, the value and the output.
      w: {<<: *half, shape: [4, width, width]}
      b: {<<: *half, shape: [4, width], optional: true}
      # Both are true for the keys that are attended to.
      mask: {tensor: bool, shape: [T, S], optional: true, default: null}
      keys: {tensor: bool, shape: [B, S], optional: true, default: null}
      # A further key and value, which are learnt, and one more of zeros.
      learnt: {<<: *half, shape: [2, width], optional: true, default: null}
      zero: *flag
      dropout: *dropout
      # PyTorch takes its fused kernel only if it is not asked for the weights.
      need_weights: {choice: [true, false], default: true}
    reference: ref.sequence.multi_head(x, memory, w, b, heads, ref.sequence.attended(mask, keys), learnt, zero)
    conventions:
      - when: learnt is None and not zero and (mask is not None or keys is not None) and ~ref.sequence.attended(mask, keys)[:, 0].any(-1, keepdims=True)
        fact: A query whose keys are all masked takes a softmax over nothing, which is undefined.
    pt: >-
      layer(torch.nn.MultiheadAttention(width, heads, dropout, b is not None, learnt is not None, zero, batch_first=True)
      .train(not dropout),
      in_proj_weight=w[:3].reshape(-1, width), **{"out_proj.weight": w[3]},
      **({} if b is None else {"in_proj_bias": b[:3].flatten(), "out_proj.bias": b[3]}),
      **({} if learnt is None else {"bias_k": learnt[None, :1], "bias_v": learnt[None, 1:]}))
      (x, memory, memory, key_padding_mask=None if keys is None else ~keys, need_weights=need_weights,
      attn_mask=None if mask is None else ~mask)[0]
    tf:
      <<: *keras
      call: >-
        layer(tf.keras.layers.MultiHeadAttention(heads, depth, dropout=dropout, use_bias=b is not None, dtype=x.dtype.name), **{
        "query.kernel": tf.reshape(tf.transpose(w[0]), [width, heads, depth]), "key.kernel": tf.reshape(tf.transpose(w[1]), [width, heads, depth]),
        "value.kernel": tf.reshape(tf.transpose(w[2]), [width, heads, depth]),
        "attention_output.kernel": tf.reshape(tf.transpose(w[3]), [heads, depth, width])}, **({} if b is None else {
        "query.bias": tf.reshape(b[0], [heads, depth]), "key.bias": tf.reshape(b[1], [heads, depth]),
        "value.bias": tf.reshape(b[2], [heads, depth]), "attention_output.bias": b[3]}))
        (x, memory, value_mask=keys, attention_mask=None if mask is None else mask[None])
      dtypes: [float32, float16, bfloat16]
      when: &own_keys learnt is None and not zero
    pd:
      call: >-
        layer(paddle.nn.MultiHeadAttention(width, heads, dropout, bias_attr=False if b is None else None).eval(),
        **{"q_proj.weight": w[0].T, "k_proj.weight": w[1].T, "v_proj.weight": w[2].T, "out_proj.weight": w[3].T},
        **({} if b is None else {"q_proj.bias": b[0], "k_proj.bias": b[1], "v_proj.bias": b[2], "out_proj.bias": b[3]}))
        (x, memory, memory, mask if keys is None else keys[:, None, None] if mask is None else keys[:, None, None] & mask)
      when: *own_keys
    ms:
      call: >-
        layer(mindspore.nn.MultiheadAttention(width, heads, dropout, b is not None, learnt is not None, zero, batch_first=True, dtype=x.dtype),
        in_proj_weight=w[:3].reshape(-1, width), **{"out_proj.weight": w[3]},
        **({} if b is None else {"in_proj_bias": b[:3].flatten(), "out_proj.bias": b[3]}),
        **({} if learnt is None else {"bias_k": learnt[None, :1], "bias_v": learnt[None, 1:]}))
        (x, memory, memory, key_padding_mask=None if keys is None else ~keys, need_weights=need_weights,
        attn_mask=None if mask is None else ~mask)[0]
      slow: true
    forms:
      keras:
        <<: *keras_only
        note: Weights are [features, heads, depth]. A window keeps the keys nearer than that to a query's own position.
        params:
          heads: {int: [1, 2]}
          depth: {int: [1, 2]}
          value_depth: {int: [1, 3]}
          outputs: {int: [1, 3], optional: true}
          x: {<<: *x, shape: [B, T, I]}
          memory: {<<: *like, shape: [B, S, D]}
          key: {<<: *like, shape: [B, S, D], optional: true}
          w_query: {<<: *like, shape: [I, heads, depth]}
          w_key: {<<: *like, shape: [D, heads, depth]}
          w_value: {<<: *like, shape: [D, heads, value_depth]}
          w_gate: {<<: *like, shape: [I, heads, value_depth], optional: true}
          w_output: {<<: *like, shape: [heads, value_depth, outputs or I]}
          keys: {tensor: bool, shape: [B, S], optional: true}
          causal: bool
          window: [null, 2, 1]
          scores: bool
        reference: >-
          ref.sequence.gated_heads(x, memory if key is None else key, memory, [w_query, w_key, w_value, w_output], w_gate,
          ref.sequence.visible(x, memory, keys, causal, window))[:1 + scores]
        conventions:
          - when: not ref.sequence.visible(x, memory, keys, causal, window).any(-1).all()
            fact: A query whose keys are all masked takes a softmax over nothing, which is undefined.
        tf:
          <<: *keras
          call: >-
            layer(tf.keras.layers.MultiHeadAttention(heads, depth, value_depth, use_bias=False, output_shape=outputs, sliding_window=window,
            use_gate=w_gate is not None), **{"query.kernel": w_query, "key.kernel": w_key, "value.kernel": w_value, "gate.kernel": w_gate,
            "attention_output.kernel": w_output})(x, memory, key=key, key_mask=keys, return_attention_scores=scores, use_causal_mask=causal)
      axial:
        <<: *keras_only
        note: Self-attention along one of two axes of positions.
        params:
          heads: {int: [1, 2]}
          x: {<<: *x, shape: [B, S, T, I]}
          w: {<<: *like, shape: [3, I, heads, D]}
          w_output: {<<: *like, shape: [heads, D, I]}
          axis: [1, 2]
        reference: ref.sequence.axial(x, [w[0], w[1], w[2], w_output], axis)
        conventions: []
        tf:
          <<: *keras
          call: >-
            layer(tf.keras.layers.MultiHeadAttention(heads, w.shape[3], use_bias=False, attention_axes=axis),
            **{"query.kernel": w[0], "key.kernel": w[1], "value.kernel": w[2], "attention_output.kernel": w_output})(x, x)
  transformer_encoder_layer:
    params:
      <<: [*heads, *block]
      x: {<<: *x, shape: [B, T, width]}
      # Four projections for the attention, and two for the feed-forward block.
      w: {<<: *like, shape: [6, width, width]}
      b: {<<: *like, shape: [6, width]}
      lengths: *lengths
    reference: ref.sequence.transformer(x, None, w, b, heads, norm_first, activation, eps, causal, lengths)
    pt: >-
      permute(layer(torch.nn.TransformerEncoderLayer(width, heads, width, dropout, activation, eps, batch_first=not time_major,
      norm_first=norm_first, dtype=x.dtype).train(not dropout), **{
      "self_attn.in_proj_weight": w[:3].reshape(-1, width), "self_attn.in_proj_bias": b[:3].flatten(),
      "self_attn.out_proj.weight": w[3], "self_attn.out_proj.bias": b[3],
      "linear1.weight": w[-2], "linear1.bias": b[-2], "linear2.weight": w[-1], "linear2.bias": b[-1]})
      (permute(x, [1, 0, 2]) if time_major else x,
      torch.ones(x.shape[1], x.shape[1], dtype=torch.bool, device=x.device).triu(1) if causal else None, is_causal=causal,
      src_key_padding_mask=None if lengths is None else torch.tensor(np.arange(x.shape[1]) >= np.array(lengths)[:, None], device=x.device)),
      [1, 0, 2] if time_major else [0, 1, 2])
    tf: {missing: Keras has no such layer; it is in the separate KerasHub.}
    pd: >-
      layer(paddle.nn.TransformerEncoderLayer(width, heads, width, dropout, activation, normalize_before=norm_first,
      layer_norm_eps=eps).to(dtype=x.dtype).eval(), **{
      "self_attn.q_proj.weight": w[0].T, "self_attn.q_proj.bias": b[0], "self_attn.k_proj.weight": w[1].T, "self_attn.k_proj.bias": b[1],
      "self_attn.v_proj.weight": w[2].T, "self_attn.v_proj.bias": b[2], "self_attn.out_proj.weight": w[3].T, "self_attn.out_proj.bias": b[3],
      "linear1.weight": w[-2].T, "linear1.bias": b[-2], "linear2.weight": w[-1].T, "linear2.bias": b[-1]})
      (x, (paddle.to_tensor(np.tri(x.shape[1], dtype=bool)) if causal else None) if lengths is None else
      paddle.to_tensor((np.arange(x.shape[1]) < np.reshape(lengths, [-1, 1, 1, 1])) & np.tri(x.shape[1], k=0 if causal else x.shape[1], dtype=bool)))
    ms:
      call: >-
        permute(layer(mindspore.nn.TransformerEncoderLayer(width, heads, width, dropout, activation, eps, batch_first=not time_major,
        norm_first=norm_first, dtype=x.dtype), **{
        "self_attn.in_proj_weight": w[:3].reshape(-1, width), "self_attn.in_proj_bias": b[:3].flatten(),
        "self_attn.out_proj.weight": w[3], "self_attn.out_proj.bias": b[3],
        "dense1.weight": w[-2], "dense1.bias": b[-2], "dense2.weight": w[-1], "dense2.bias": b[-1]})
        (permute(x, [1, 0, 2]) if time_major else x,
        mindspore.Tensor(np.logical_not(np.tri(x.shape[1]))) if causal else None,
        src_key_padding_mask=None if lengths is None else mindspore.Tensor(np.less_equal(np.expand_dims(lengths, 1), np.arange(x.shape[1])))),
        [1, 0, 2] if time_major else [0, 1, 2])
      slow: true
    conventions:
      - &onnx_epsilon
        targets: pt@onnx
        when: dtypes["x"] == "float64"
        behaves_as: reference(eps=float(np.float32(eps)))
        fact: The epsilon of ONNX's LayerNormalization is a float32 attribute.
  transformer_decoder_layer:
    params:
      <<: [*heads, *block]
      x: {<<: *x, shape: [B, T, width]}
      memory: {<<: *like, shape: [B, S, width]}
      # Four projections for each attention, and two for the feed-forward block.
      w: {<<: *like, shape: [10, width, width]}
      b: {<<: *like, shape: [10, width]}
      lengths: {<<: *lengths, ints: [1, S]}
    reference: ref.sequence.transformer(x, memory, w, b, heads, norm_first, activation, eps, causal, lengths)
    pt: >-
      permute(layer(torch.nn.TransformerDecoderLayer(width, heads, width, dropout, activation, eps, batch_first=not time_major,
      norm_first=norm_first, dtype=x.dtype).train(not dropout), **{
      "self_attn.in_proj_weight": w[:3].reshape(-1, width), "self_attn.in_proj_bias": b[:3].flatten(),
      "self_attn.out_proj.weight": w[3], "self_attn.out_proj.bias": b[3],
      "multihead_attn.in_proj_weight": w[4:7].reshape(-1, width), "multihead_attn.in_proj_bias": b[4:7].flatten(),
      "multihead_attn.out_proj.weight": w[7], "multihead_attn.out_proj.bias": b[7],
      "linear1.weight": w[-2], "linear1.bias": b[-2], "linear2.weight": w[-1], "linear2.bias": b[-1]})
      (permute(x, [1, 0, 2]) if time_major else x, permute(memory, [1, 0, 2]) if time_major else memory,
      torch.ones(x.shape[1], x.shape[1], dtype=torch.bool, device=x.device).triu(1) if causal else None, tgt_is_causal=causal,
      memory_key_padding_mask=None if lengths is None else torch.tensor(np.arange(memory.shape[1]) >= np.array(lengths)[:, None], device=x.device)),
      [1, 0, 2] if time_major else [0, 1, 2])
    tf: {missing: Keras has no such layer; it is in the separate KerasHub.}
    pd: >-
      layer(paddle.nn.TransformerDecoderLayer(width, heads, width, dropout, activation, normalize_before=norm_first,
      layer_norm_eps=eps).to(dtype=x.dtype).eval(), **{
      "self_attn.q_proj.weight": w[0].T, "self_attn.q_proj.bias": b[0], "self_attn.k_proj.weight": w[1].T, "self_attn.k_proj.bias": b[1],
      "self_attn.v_proj.weight": w[2].T, "self_attn.v_proj.bias": b[2], "self_attn.out_proj.weight": w[3].T, "self_attn.out_proj.bias": b[3],
      "cross_attn.q_proj.weight": w[4].T, "cross_attn.q_proj.bias": b[4], "cross_attn.k_proj.weight": w[5].T, "cross_attn.k_proj.bias": b[5],
      "cross_attn.v_proj.weight": w[6].T, "cross_attn.v_proj.bias": b[6], "cross_attn.out_proj.weight": w[7].T, "cross_attn.out_proj.bias": b[7],
      "linear1.weight": w[-2].T, "linear1.bias": b[-2], "linear2.weight": w[-1].T, "linear2.bias": b[-1]})
      (x, memory, paddle.to_tensor(np.tri(x.shape[1], dtype=bool)) if causal else None,
      None if lengths is None else paddle.to_tensor(np.arange(memory.shape[1]) < np.reshape(lengths, [-1, 1, 1, 1])))
    ms:
      call: >-
        permute(layer(mindspore.nn.TransformerDecoderLayer(width, heads, width, dropout, activation, eps, batch_first=not time_major,
        norm_first=norm_first, dtype=x.dtype), **{
        "self_attn.in_proj_weight": w[:3].reshape(-1, width), "self_attn.in_proj_bias": b[:3].flatten(),
        "self_attn.out_proj.weight": w[3], "self_attn.out_proj.bias": b[3],
        "multihead_attn.in_proj_weight": w[4:7].reshape(-1, width), "multihead_attn.in_proj_bias": b[4:7].flatten(),
        "multihead_attn.out_proj.weight": w[7], "multihead_attn.out_proj.bias": b[7],
        "dense1.weight": w[-2], "dense1.bias": b[-2], "dense2.weight": w[-1], "dense2.bias": b[-1]})
        (permute(x, [1, 0, 2]) if time_major else x, permute(memory, [1, 0, 2]) if time_major else memory,
        mindspore.Tensor(np.logical_not(np.tri(x.shape[1]))) if causal else None,
        memory_key_padding_mask=None if lengths is None else mindspore.Tensor(np.less_equal(np.expand_dims(lengths, 1), np.arange(memory.shape[1])))),
        [1, 0, 2] if time_major else [0, 1, 2])
      slow: true
    conventions:
      - *onnx_epsilon
  rnn_cell:
    params: {<<: [*step, *rnn]}
    reference: ref.sequence.rnn_cell(x, h, w_ih, w_hh, bias, activation)
    conventions: [*unchecked]
    pt: >-
      layer(torch.nn.RNNCell(w_ih.shape[1], hidden, bias=bias is not None, nonlinearity=activation),
      weight_ih=w_ih, weight_hh=w_hh, **({} if bias is None else {"bias_ih": bias[0], "bias_hh": bias[1]}))(x, h)
    tf:
      <<: *keras
      call: >-
        layer(tf.keras.layers.SimpleRNNCell(hidden, activation, use_bias=bias is not None, dropout=dropout,
        recurrent_dropout=dropout, dtype=x.dtype.name),
        kernel=tf.transpose(w_ih), recurrent_kernel=tf.transpose(w_hh), bias=None if bias is None else bias[0] + bias[1])(x, states=[h])[0]
    pd:
      call: >-
        layer(paddle.nn.SimpleRNNCell(w_ih.shape[1], hidden, activation),
        weight_ih=w_ih, weight_hh=w_hh, bias_ih=bias[0], bias_hh=bias[1])(x, h)[0]
      when: *biased
    ms: >-
      layer(mindspore.nn.RNNCell(w_ih.shape[1], hidden, has_bias=bias is not None, nonlinearity=activation),
      weight_ih=w_ih, weight_hh=w_hh, **({} if bias is None else {"bias_ih": bias[0], "bias_hh": bias[1]}))(x, h)
  gru_cell:
    params: {<<: [*step, *gru]}
    reference: ref.sequence.gru_cell(x, h, w_ih, w_hh, bias)
    conventions: [*unchecked]
    pt: >-
      layer(torch.nn.GRUCell(w_ih.shape[1], hidden, bias=bias is not None),
      weight_ih=w_ih, weight_hh=w_hh, **({} if bias is None else {"bias_ih": bias[0], "bias_hh": bias[1]}))(x, h)
    tf:
      <<: *keras
      call: >-
        layer(tf.keras.layers.GRUCell(hidden, use_bias=bias is not None, dropout=dropout,
        recurrent_dropout=dropout, dtype=x.dtype.name), kernel=tf.transpose(tf.gather(w_ih, keras_rows)),
        recurrent_kernel=tf.transpose(tf.gather(w_hh, keras_rows)),
        bias=None if bias is None else tf.gather(bias, keras_rows, axis=1))(x, states=[h])[0]
    pd:
      call: >-
        layer(paddle.nn.GRUCell(w_ih.shape[1], hidden),
        weight_ih=w_ih, weight_hh=w_hh, bias_ih=bias[0], bias_hh=bias[1])(x, h)[0]
      when: *biased
    ms: >-
      layer(mindspore.nn.GRUCell(w_ih.shape[1], hidden, has_bias=bias is not None),
      weight_ih=w_ih, weight_hh=w_hh, **({} if bias is None else {"bias_ih": bias[0], "bias_hh": bias[1]}))(x, h)
    forms:
      keras:
        <<: *keras_only
        params: {<<: [*gru, *gated], x: {<<: *x, shape: [B, I]}, reset_after: bool}
        reference: ref.sequence.gru_cell(x, h, w_ih, w_hh, bias, activation, gate, reset_after)
        tf:
          <<: *keras
          call: >-
            layer(tf.keras.layers.GRUCell(hidden, activation, gate, bias is not None, reset_after=reset_after),
            kernel=tf.transpose(tf.gather(w_ih, keras_rows)), recurrent_kernel=tf.transpose(tf.gather(w_hh, keras_rows)),
            bias=None if bias is None else tf.gather(bias if reset_after else bias[0] + bias[1], keras_rows, axis=-1))(x, states=[h])[0]
  lstm_cell:
    params: {<<: [*step, *lstm]}
    reference: ref.sequence.lstm_cell(x, h, c, w_ih, w_hh, bias)
    conventions: [*unchecked]
    pt: >-
      layer(torch.nn.LSTMCell(w_ih.shape[1], hidden, bias=bias is not None),
      weight_ih=w_ih, weight_hh=w_hh, **({} if bias is None else {"bias_ih": bias[0], "bias_hh": bias[1]}))(x, (h, c))
    tf:
      <<: *keras
      call: >-
        layer(tf.keras.layers.LSTMCell(hidden, use_bias=bias is not None, dropout=dropout,
        recurrent_dropout=dropout, dtype=x.dtype.name),
        kernel=tf.transpose(w_ih), recurrent_kernel=tf.transpose(w_hh), bias=None if bias is None else bias[0] + bias[1])(x, states=[h, c])[1]
    pd:
      call: >-
        layer(paddle.nn.LSTMCell(w_ih.shape[1], hidden),
        weight_ih=w_ih, weight_hh=w_hh, bias_ih=bias[0], bias_hh=bias[1])(x, (h, c))[1]
      when: *biased
    ms: >-
      layer(mindspore.nn.LSTMCell(w_ih.shape[1], hidden, has_bias=bias is not None),
      weight_ih=w_ih, weight_hh=w_hh, **({} if bias is None else {"bias_ih": bias[0], "bias_hh": bias[1]}))(x, (h, c))
    forms:
      keras:
        <<: *keras_only
        params: {<<: [*lstm, *gated], x: {<<: *x, shape: [B, I]}}
        reference: ref.sequence.lstm_cell(x, h, c, w_ih, w_hh, bias, activation, gate)
        tf:
          <<: *keras
          call: >-
            layer(tf.keras.layers.LSTMCell(hidden, activation, gate, bias is not None),
            kernel=tf.transpose(w_ih), recurrent_kernel=tf.transpose(w_hh), bias=None if bias is None else bias[0] + bias[1])(x, states=[h, c])[1]
  rnn:
    params: {<<: [*steps, *rnn]}
    reference: ref.sequence.cut(ref.sequence.rnn(x, h, w_ih, w_hh, bias, activation), lengths)
    conventions: [*unchecked]
    pt:
      call: >-
        layer(torch.nn.RNN(w_ih.shape[1], hidden, bias=bias is not None, nonlinearity=activation, batch_first=True),
        weight_ih_l0=w_ih, weight_hh_l0=w_hh, **({} if bias is None else {"bias_ih_l0": bias[0], "bias_hh_l0": bias[1]}))
        (x, h[None])[0]
      when: lengths is None
    tf:
      <<: *keras
      call: >-
        layer(tf.keras.layers.SimpleRNN(hidden, activation, return_sequences=True,
        use_bias=bias is not None, dropout=dropout, recurrent_dropout=dropout, dtype=x.dtype.name,
        **{'zero_output_for_mask': True}),
        kernel=tf.transpose(w_ih), recurrent_kernel=tf.transpose(w_hh), bias=None if bias is None else bias[0] + bias[1])(x, initial_state=[h],
        mask=None if lengths is None else tf.sequence_mask(lengths, x.shape[1]))
      note: zero_output_for_mask is an option of the base class, tf.keras.layers.RNN.
    pd:
      call: >-
        layer(paddle.nn.SimpleRNN(w_ih.shape[1], hidden, activation=activation),
        **{"_all_weights": [w_ih, w_hh, bias[0], bias[1]]})(x, h[None],
        None if lengths is None else paddle.to_tensor(lengths, 'int32'))[0]
      when: *biased
    ms: >-
      layer(mindspore.nn.RNN(w_ih.shape[1], hidden, has_bias=bias is not None, nonlinearity=activation, batch_first=True),
      w_ih_list=[w_ih], w_hh_list=[w_hh], **({} if bias is None else {"b_ih_list": [bias[0]], "b_hh_list": [bias[1]]}))
      (x, h[None], None if lengths is None else mindspore.Tensor(lengths, mindspore.int32))[0]
    forms:
      double:
        params:
          <<: *double
          activation: [tanh, relu]
          w_ih: &rnn_weights {<<: *like, shape: [2, hidden, hidden]}
          w_hh: *rnn_weights
          bias: {<<: *like, shape: [2, 2, hidden]}
        reference: ref.sequence.double(activation, x, [h], w_ih, w_hh, bias, bidirectional, time_major)
        conventions: [*both_unchecked]
        pt: >-
          layer(torch.nn.RNN(hidden, hidden, 2 - bidirectional, nonlinearity=activation, batch_first=not time_major,
          dropout=0.0 if bidirectional else dropout, bidirectional=bidirectional).train(not dropout),
          weight_ih_l0=w_ih[0], weight_hh_l0=w_hh[0], bias_ih_l0=bias[0, 0], bias_hh_l0=bias[0, 1], **{"weight_ih" + second: w_ih[1],
          "weight_hh" + second: w_hh[1], "bias_ih" + second: bias[1, 0], "bias_hh" + second: bias[1, 1]})
          (permute(x, [1, 0, 2]) if time_major else x, h)
        tf: *one_layer
        pd: >-
          layer(paddle.nn.SimpleRNN(hidden, hidden, 2 - bidirectional, 'bidirect' if bidirectional else 'forward', time_major, activation=activation),
          **{"_all_weights": [w_ih[0], w_hh[0], w_ih[1], w_hh[1], bias[0, 0], bias[0, 1], bias[1, 0], bias[1, 1]]})
          (permute(x, [1, 0, 2]) if time_major else x, h)
        ms:
          call: >-
            layer(mindspore.nn.RNN(hidden, hidden, num_layers=2 - bidirectional, nonlinearity=activation, batch_first=not time_major,
            bidirectional=bidirectional), w_ih_list=[w_ih[0], w_ih[1]], w_hh_list=[w_hh[0], w_hh[1]], b_ih_list=[bias[0, 0], bias[1, 0]],
            b_hh_list=[bias[0, 1], bias[1, 1]])
            (permute(x, [1, 0, 2]) if time_major else x, h)
          slow: true
      keras:
        <<: *keras_only
        params: {<<: [*run, *rnn]}
        reference: >-
          ref.sequence.masked_run(ref.sequence.Cell('rnn', w_ih, w_hh, bias, activation),
          x, [h], lengths, backwards, sequences, states)
        tf:
          <<: *keras
          call: >-
            layer(tf.keras.layers.SimpleRNN(hidden, activation, bias is not None,
            return_sequences=sequences, return_state=states, go_backwards=backwards, unroll=unroll),
            kernel=tf.transpose(w_ih), recurrent_kernel=tf.transpose(w_hh), bias=None if bias is None else bias[0] + bias[1])
            (x, initial_state=[h], mask=None if lengths is None else tf.sequence_mask(lengths, x.shape[1]))
  gru:
    params: {<<: [*steps, *gru]}
    reference: ref.sequence.cut(ref.sequence.gru(x, h, w_ih, w_hh, bias), lengths)
    conventions: [*unchecked]
    pt:
      call: >-
        layer(torch.nn.GRU(w_ih.shape[1], hidden, bias=bias is not None, batch_first=True),
        weight_ih_l0=w_ih, weight_hh_l0=w_hh, **({} if bias is None else {"bias_ih_l0": bias[0], "bias_hh_l0": bias[1]}))
        (x, h[None])[0]
      when: lengths is None
    tf:
      <<: *keras
      call: >-
        layer(tf.keras.layers.GRU(hidden, return_sequences=True,
        use_bias=bias is not None, dropout=dropout, recurrent_dropout=dropout, dtype=x.dtype.name,
        **{'zero_output_for_mask': True}), kernel=tf.transpose(tf.gather(w_ih, keras_rows)),
        recurrent_kernel=tf.transpose(tf.gather(w_hh, keras_rows)),
        bias=None if bias is None else tf.gather(bias, keras_rows, axis=1))(x, initial_state=[h],
        mask=None if lengths is None else tf.sequence_mask(lengths, x.shape[1]))
      note: zero_output_for_mask is an option of the base class, tf.keras.layers.RNN.
    pd:
      call: >-
        layer(paddle.nn.GRU(w_ih.shape[1], hidden),
        **{"_all_weights": [w_ih, w_hh, bias[0], bias[1]]})(x, h[None],
        None if lengths is None else paddle.to_tensor(lengths, 'int32'))[0]
      when: *biased
    ms: >-
      layer(mindspore.nn.GRU(w_ih.shape[1], hidden, has_bias=bias is not None, batch_first=True),
      w_ih_list=[w_ih], w_hh_list=[w_hh], **({} if bias is None else {"b_ih_list": [bias[0]], "b_hh_list": [bias[1]]}))
      (x, h[None], None if lengths is None else mindspore.Tensor(lengths, mindspore.int32))[0]
    forms:
      double:
        params:
          <<: *double
          w_ih: &gru_weights {<<: *like, shape: [2, 3 * hidden, hidden]}
          w_hh: *gru_weights
          bias: {<<: *like, shape: [2, 2, 3 * hidden]}
        reference: ref.sequence.double('gru', x, [h], w_ih, w_hh, bias, bidirectional, time_major)
        conventions: [*both_unchecked]
        pt: >-
          layer(torch.nn.GRU(hidden, hidden, 2 - bidirectional, batch_first=not time_major,
          dropout=0.0 if bidirectional else dropout, bidirectional=bidirectional).train(not dropout),
          weight_ih_l0=w_ih[0], weight_hh_l0=w_hh[0], bias_ih_l0=bias[0, 0], bias_hh_l0=bias[0, 1], **{"weight_ih" + second: w_ih[1],
          "weight_hh" + second: w_hh[1], "bias_ih" + second: bias[1, 0], "bias_hh" + second: bias[1, 1]})
          (permute(x, [1, 0, 2]) if time_major else x, h)
        tf: *one_layer
        pd: >-
          layer(paddle.nn.GRU(hidden, hidden, 2 - bidirectional, 'bidirect' if bidirectional else 'forward', time_major),
          **{"_all_weights": [w_ih[0], w_hh[0], w_ih[1], w_hh[1], bias[0, 0], bias[0, 1], bias[1, 0], bias[1, 1]]})
          (permute(x, [1, 0, 2]) if time_major else x, h)
        ms:
          call: >-
            layer(mindspore.nn.GRU(hidden, hidden, num_layers=2 - bidirectional, batch_first=not time_major,
            bidirectional=bidirectional), w_ih_list=[w_ih[0], w_ih[1]], w_hh_list=[w_hh[0], w_hh[1]], b_ih_list=[bias[0, 0], bias[1, 0]],
            b_hh_list=[bias[0, 1], bias[1, 1]])
            (permute(x, [1, 0, 2]) if time_major else x, h)
          slow: true
      keras:
        <<: *keras_only
        params: {<<: [*run, *gru, *gated], reset_after: bool}
        reference: >-
          ref.sequence.masked_run(ref.sequence.Cell('gru', w_ih, w_hh, bias, activation, gate, reset_after),
          x, [h], lengths, backwards, sequences, states)
        tf:
          <<: *keras
          call: >-
            layer(tf.keras.layers.GRU(hidden, activation, gate, bias is not None, reset_after=reset_after,
            return_sequences=sequences, return_state=states, go_backwards=backwards, unroll=unroll),
            kernel=tf.transpose(tf.gather(w_ih, keras_rows)), recurrent_kernel=tf.transpose(tf.gather(w_hh, keras_rows)),
            bias=None if bias is None else tf.gather(bias if reset_after else bias[0] + bias[1], keras_rows, axis=-1))
            (x, initial_state=[h], mask=None if lengths is None else tf.sequence_mask(lengths, x.shape[1]))
  lstm:
    params: {<<: [*steps, *lstm]}
    reference: ref.sequence.cut(ref.sequence.lstm(x, h, c, w_ih, w_hh, bias), lengths)
    conventions: [*unchecked]
    pt:
      call: >-
        layer(torch.nn.LSTM(w_ih.shape[1], hidden, bias=bias is not None, batch_first=True),
        weight_ih_l0=w_ih, weight_hh_l0=w_hh, **({} if bias is None else {"bias_ih_l0": bias[0], "bias_hh_l0": bias[1]}))
        (x, (h[None], c[None]))[0]
      when: lengths is None
    tf:
      <<: *keras
      call: >-
        layer(tf.keras.layers.LSTM(hidden, return_sequences=True,
        use_bias=bias is not None, dropout=dropout, recurrent_dropout=dropout, dtype=x.dtype.name,
        **{'zero_output_for_mask': True}),
        kernel=tf.transpose(w_ih), recurrent_kernel=tf.transpose(w_hh), bias=None if bias is None else bias[0] + bias[1])(x, initial_state=[h, c],
        mask=None if lengths is None else tf.sequence_mask(lengths, x.shape[1]))
      note: zero_output_for_mask is an option of the base class, tf.keras.layers.RNN.
    pd:
      call: >-
        layer(paddle.nn.LSTM(w_ih.shape[1], hidden),
        **{"_all_weights": [w_ih, w_hh, bias[0], bias[1]]})(x, (h[None], c[None]),
        None if lengths is None else paddle.to_tensor(lengths, 'int32'))[0]
      when: *biased
    ms: >-
      layer(mindspore.nn.LSTM(w_ih.shape[1], hidden, has_bias=bias is not None, batch_first=True),
      w_ih_list=[w_ih], w_hh_list=[w_hh], **({} if bias is None else {"b_ih_list": [bias[0]], "b_hh_list": [bias[1]]}))
      (x, (h[None], c[None]), None if lengths is None else mindspore.Tensor(lengths, mindspore.int32))[0]
    forms:
      double:
        params:
          <<: *double
          c: *states
          w_ih: &lstm_weights {<<: *like, shape: [2, 4 * hidden, hidden]}
          w_hh: *lstm_weights
          bias: {<<: *like, shape: [2, 2, 4 * hidden]}
        reference: ref.sequence.double('lstm', x, [h, c], w_ih, w_hh, bias, bidirectional, time_major)
        conventions: [*both_unchecked]
        pt: >-
          layer(torch.nn.LSTM(hidden, hidden, 2 - bidirectional, batch_first=not time_major,
          dropout=0.0 if bidirectional else dropout, bidirectional=bidirectional).train(not dropout),
          weight_ih_l0=w_ih[0], weight_hh_l0=w_hh[0], bias_ih_l0=bias[0, 0], bias_hh_l0=bias[0, 1], **{"weight_ih" + second: w_ih[1],
          "weight_hh" + second: w_hh[1], "bias_ih" + second: bias[1, 0], "bias_hh" + second: bias[1, 1]})
          (permute(x, [1, 0, 2]) if time_major else x, (h, c))
        tf: *one_layer
        pd: >-
          layer(paddle.nn.LSTM(hidden, hidden, 2 - bidirectional, 'bidirect' if bidirectional else 'forward', time_major),
          **{"_all_weights": [w_ih[0], w_hh[0], w_ih[1], w_hh[1], bias[0, 0], bias[0, 1], bias[1, 0], bias[1, 1]]})
          (permute(x, [1, 0, 2]) if time_major else x, (h, c))
        ms:
          call: >-
            layer(mindspore.nn.LSTM(hidden, hidden, num_layers=2 - bidirectional, batch_first=not time_major,
            bidirectional=bidirectional), w_ih_list=[w_ih[0], w_ih[1]], w_hh_list=[w_hh[0], w_hh[1]], b_ih_list=[bias[0, 0], bias[1, 0]],
            b_hh_list=[bias[0, 1], bias[1, 1]])
            (permute(x, [1, 0, 2]) if time_major else x, (h, c))
          slow: true
      keras:
        <<: *keras_only
        params: {<<: [*run, *lstm, *gated]}
        reference: >-
          ref.sequence.masked_run(ref.sequence.Cell('lstm', w_ih, w_hh, bias, activation, gate),
          x, [h, c], lengths, backwards, sequences, states)
        tf:
          <<: *keras
          call: >-
            layer(tf.keras.layers.LSTM(hidden, activation, gate, bias is not None,
            return_sequences=sequences, return_state=states, go_backwards=backwards, unroll=unroll),
            kernel=tf.transpose(w_ih), recurrent_kernel=tf.transpose(w_hh), bias=None if bias is None else bias[0] + bias[1])
            (x, initial_state=[h, c], mask=None if lengths is None else tf.sequence_mask(lengths, x.shape[1]))
