# Attention and recurrent layers, with the batch first. Weights are laid out as in PyTorch.
format: 1
defaults:
  sizes: {B: [1, 2+], T: [1, 3+], S: [1, 3+], I: [1, 3+], D: [1, 3+]}
templates:
  - &x {tensor: [float32, float64], finite: true}
  - &like {<<: *x, dtype: x}
  - &step {x: {<<: *x, shape: [B, I]}}
  - &steps {x: {<<: *x, shape: [B, T, I]}}
  - &state {hidden: {int: [1, 3]}, h: &h {<<: *like, shape: [B, hidden]}}
  # bias[0] goes with w_ih and bias[1] with w_hh.
  - &rnn
    <<: *state
    w_ih: {<<: *like, shape: [hidden, I]}
    w_hh: {<<: *like, shape: [hidden, hidden]}
    bias: {<<: *like, shape: [2, hidden]}
    activation: [tanh, relu]
  - &gru
    <<: *state
    w_ih: {<<: *like, shape: [3 * hidden, I]}
    w_hh: {<<: *like, shape: [3 * hidden, hidden]}
    bias: {<<: *like, shape: [2, 3 * hidden]}
    # Keras has the update gate before the reset gate. The others have the reset gate first.
    keras_rows: {value: "np.r_[hidden:2 * hidden, :hidden, 2 * hidden:3 * hidden]"}
  - &lstm
    <<: *state
    c: *h
    w_ih: {<<: *like, shape: [4 * hidden, I]}
    w_hh: {<<: *like, shape: [4 * hidden, hidden]}
    bias: {<<: *like, shape: [2, 4 * hidden]}
  - &heads {heads: {int: [1, 2]}, depth: {int: [1, 2]}, width: {value: heads * depth}}
  # A Keras layer takes milliseconds to build, so it is tried in one dtype and without gradients.
  - &keras {dtypes: float32, grad: false, slow: true}
  - &unchecked
    when: w_hh.shape[1] != hidden or bias.shape[1] != len(w_hh)
    fact: A layer makes its own weights, so it need not check the shape of those that are put in their place.
operators:
  scaled_dot_product_attention:
    params:
      q: {<<: *x, tensor: float, shape: [B, I, T, D]}
      k: {<<: *x, tensor: float, dtype: q, shape: [B, I, S, D]}
      v: {<<: *x, tensor: float, dtype: q, shape: [B, I, S, D]}
      # One mask for all, or one for each row of the batch, as padding needs.
      per_row: bool
      mask: {tensor: bool, shape: "(q.shape[0], 1) * per_row + (q.shape[2], k.shape[2])", optional: true}
      causal: bool
      scale: [null, 0.5]
    note: Heads come before positions in PyTorch, and after them in Keras and Paddle.
    reference: ref.sequence.attention(q, k, v, mask, causal, scale)
    conventions:
      - when: mask is not None and ~np.any(np.tril(mask) if causal else mask, -1, keepdims=True)
        fact: A query whose keys are all masked takes a softmax over nothing, which is undefined.
    pt: {call: "torch.nn.functional.scaled_dot_product_attention(q, k, v, mask, is_causal=causal, scale=scale)", when: &either mask is None or not causal}
    tf: >-
      permute(tf.keras.ops.dot_product_attention(permute(q, [0, 2, 1, 3]), permute(k, [0, 2, 1, 3]), permute(v, [0, 2, 1, 3]),
      mask=mask, scale=scale, is_causal=causal), [0, 2, 1, 3])
    pd:
      call: >-
        permute(paddle.nn.functional.scaled_dot_product_attention(permute(q, [0, 2, 1, 3]), permute(k, [0, 2, 1, 3]),
        permute(v, [0, 2, 1, 3]), mask, is_causal=causal, scale=scale), [0, 2, 1, 3])
      when: *either
    ms:
      call: >-
        mindspore.ops.softmax(mindspore.ops.BatchMatMul(transpose_b=True)(q, k)
        * mindspore.Tensor(scale or q.shape[-1] ** -0.5, q.dtype)
        + (0 if mask is None else mindspore.ops.zeros(mask.shape, q.dtype).masked_fill(~mask, -1e30))
        + (mindspore.Tensor(np.triu(np.full((q.shape[2], k.shape[2]), -1e30), 1), q.dtype) if causal else 0)) @ v
      composed: true
      note: Masks with a finite number, because a row of -inf spoils the rows after it in mindspore.ops.softmax.
  multi_head_attention:
    params:
      <<: *heads
      x: {<<: *x, shape: [B, T, width]}
      memory: {<<: *like, shape: [B, S, width]}
      # The projections of the query, the key, the value and the output.
      w: {<<: *like, shape: [4, width, width]}
      b: {<<: *like, shape: [4, width]}
    reference: ref.sequence.multi_head(x, memory, w, b, heads)
    pt: >-
      layer(torch.nn.MultiheadAttention(width, heads, batch_first=True), in_proj_weight=w[:3].flatten(0, 1), in_proj_bias=b[:3].flatten(),
      **{"out_proj.weight": w[3], "out_proj.bias": b[3]})(x, memory, memory)[0]
    tf:
      <<: *keras
      call: >-
        layer(tf.keras.layers.MultiHeadAttention(heads, depth, dtype=x.dtype.name), **{
        "query.kernel": tf.reshape(tf.transpose(w[0]), [width, heads, depth]), "query.bias": tf.reshape(b[0], [heads, depth]),
        "key.kernel": tf.reshape(tf.transpose(w[1]), [width, heads, depth]), "key.bias": tf.reshape(b[1], [heads, depth]),
        "value.kernel": tf.reshape(tf.transpose(w[2]), [width, heads, depth]), "value.bias": tf.reshape(b[2], [heads, depth]),
        "attention_output.kernel": tf.reshape(tf.transpose(w[3]), [heads, depth, width]), "attention_output.bias": b[3]})(x, memory)
    pd: >-
      layer(paddle.nn.MultiHeadAttention(width, heads), **{
      "q_proj.weight": w[0].T, "q_proj.bias": b[0], "k_proj.weight": w[1].T, "k_proj.bias": b[1],
      "v_proj.weight": w[2].T, "v_proj.bias": b[2], "out_proj.weight": w[3].T, "out_proj.bias": b[3]})(x, memory, memory)
    ms: >-
      layer(mindspore.nn.MultiheadAttention(width, heads, batch_first=True, dtype=x.dtype), in_proj_weight=w[:3].reshape(-1, width),
      in_proj_bias=b[:3].flatten(), **{"out_proj.weight": w[3], "out_proj.bias": b[3]})(x, memory, memory)[0]
  transformer_encoder_layer:
    params:
      <<: *heads
      x: {<<: *x, shape: [B, T, width]}
      # Four projections for the attention, and two for the feed-forward block.
      w: {<<: *like, shape: [6, width, width]}
      b: {<<: *like, shape: [6, width]}
      norm_first: bool
    reference: ref.sequence.transformer(x, None, w, b, heads, norm_first)
    pt: >-
      layer(torch.nn.TransformerEncoderLayer(width, heads, width, 0.0, batch_first=True, norm_first=norm_first, dtype=x.dtype), **{
      "self_attn.in_proj_weight": w[:3].reshape(-1, width), "self_attn.in_proj_bias": b[:3].flatten(),
      "self_attn.out_proj.weight": w[3], "self_attn.out_proj.bias": b[3],
      "linear1.weight": w[-2], "linear1.bias": b[-2], "linear2.weight": w[-1], "linear2.bias": b[-1]})(x)
    tf: {missing: Keras has no such layer; it is in the separate KerasHub.}
    pd: >-
      layer(paddle.nn.TransformerEncoderLayer(width, heads, width, 0.0, normalize_before=norm_first).to(dtype=x.dtype), **{
      "self_attn.q_proj.weight": w[0].T, "self_attn.q_proj.bias": b[0], "self_attn.k_proj.weight": w[1].T, "self_attn.k_proj.bias": b[1],
      "self_attn.v_proj.weight": w[2].T, "self_attn.v_proj.bias": b[2], "self_attn.out_proj.weight": w[3].T, "self_attn.out_proj.bias": b[3],
      "linear1.weight": w[-2].T, "linear1.bias": b[-2], "linear2.weight": w[-1].T, "linear2.bias": b[-1]})(x)
    ms: >-
      layer(mindspore.nn.TransformerEncoderLayer(width, heads, width, 0.0, batch_first=True, norm_first=norm_first, dtype=x.dtype), **{
      "self_attn.in_proj_weight": w[:3].reshape(-1, width), "self_attn.in_proj_bias": b[:3].flatten(),
      "self_attn.out_proj.weight": w[3], "self_attn.out_proj.bias": b[3],
      "dense1.weight": w[-2], "dense1.bias": b[-2], "dense2.weight": w[-1], "dense2.bias": b[-1]})(x)
  transformer_decoder_layer:
    params:
      <<: *heads
      x: {<<: *x, shape: [B, T, width]}
      memory: {<<: *like, shape: [B, S, width]}
      # Four projections for each attention, and two for the feed-forward block.
      w: {<<: *like, shape: [10, width, width]}
      b: {<<: *like, shape: [10, width]}
      norm_first: bool
    reference: ref.sequence.transformer(x, memory, w, b, heads, norm_first)
    pt: >-
      layer(torch.nn.TransformerDecoderLayer(width, heads, width, 0.0, batch_first=True, norm_first=norm_first, dtype=x.dtype), **{
      "self_attn.in_proj_weight": w[:3].reshape(-1, width), "self_attn.in_proj_bias": b[:3].flatten(),
      "self_attn.out_proj.weight": w[3], "self_attn.out_proj.bias": b[3],
      "multihead_attn.in_proj_weight": w[4:7].reshape(-1, width), "multihead_attn.in_proj_bias": b[4:7].flatten(),
      "multihead_attn.out_proj.weight": w[7], "multihead_attn.out_proj.bias": b[7],
      "linear1.weight": w[-2], "linear1.bias": b[-2], "linear2.weight": w[-1], "linear2.bias": b[-1]})(x, memory)
    tf: {missing: Keras has no such layer; it is in the separate KerasHub.}
    pd: >-
      layer(paddle.nn.TransformerDecoderLayer(width, heads, width, 0.0, normalize_before=norm_first).to(dtype=x.dtype), **{
      "self_attn.q_proj.weight": w[0].T, "self_attn.q_proj.bias": b[0], "self_attn.k_proj.weight": w[1].T, "self_attn.k_proj.bias": b[1],
      "self_attn.v_proj.weight": w[2].T, "self_attn.v_proj.bias": b[2], "self_attn.out_proj.weight": w[3].T, "self_attn.out_proj.bias": b[3],
      "cross_attn.q_proj.weight": w[4].T, "cross_attn.q_proj.bias": b[4], "cross_attn.k_proj.weight": w[5].T, "cross_attn.k_proj.bias": b[5],
      "cross_attn.v_proj.weight": w[6].T, "cross_attn.v_proj.bias": b[6], "cross_attn.out_proj.weight": w[7].T, "cross_attn.out_proj.bias": b[7],
      "linear1.weight": w[-2].T, "linear1.bias": b[-2], "linear2.weight": w[-1].T, "linear2.bias": b[-1]})(x, memory)
    ms: >-
      layer(mindspore.nn.TransformerDecoderLayer(width, heads, width, 0.0, batch_first=True, norm_first=norm_first, dtype=x.dtype), **{
      "self_attn.in_proj_weight": w[:3].reshape(-1, width), "self_attn.in_proj_bias": b[:3].flatten(),
      "self_attn.out_proj.weight": w[3], "self_attn.out_proj.bias": b[3],
      "multihead_attn.in_proj_weight": w[4:7].reshape(-1, width), "multihead_attn.in_proj_bias": b[4:7].flatten(),
      "multihead_attn.out_proj.weight": w[7], "multihead_attn.out_proj.bias": b[7],
      "dense1.weight": w[-2], "dense1.bias": b[-2], "dense2.weight": w[-1], "dense2.bias": b[-1]})(x, memory)
  rnn_cell:
    params: {<<: [*step, *rnn]}
    reference: ref.sequence.rnn_cell(x, h, w_ih, w_hh, bias, activation)
    conventions: [*unchecked]
    pt: >-
      layer(torch.nn.RNNCell(w_ih.shape[1], hidden, nonlinearity=activation),
      weight_ih=w_ih, weight_hh=w_hh, bias_ih=bias[0], bias_hh=bias[1])(x, h)
    tf:
      <<: *keras
      call: >-
        layer(tf.keras.layers.SimpleRNNCell(hidden, activation, dtype=x.dtype.name),
        kernel=tf.transpose(w_ih), recurrent_kernel=tf.transpose(w_hh), bias=bias[0] + bias[1])(x, states=[h])[0]
    pd: >-
      layer(paddle.nn.SimpleRNNCell(w_ih.shape[1], hidden, activation),
      weight_ih=w_ih, weight_hh=w_hh, bias_ih=bias[0], bias_hh=bias[1])(x, h)[0]
    ms: >-
      layer(mindspore.nn.RNNCell(w_ih.shape[1], hidden, nonlinearity=activation),
      weight_ih=w_ih, weight_hh=w_hh, bias_ih=bias[0], bias_hh=bias[1])(x, h)
  gru_cell:
    params: {<<: [*step, *gru]}
    reference: ref.sequence.gru_cell(x, h, w_ih, w_hh, bias)
    conventions: [*unchecked]
    pt: >-
      layer(torch.nn.GRUCell(w_ih.shape[1], hidden),
      weight_ih=w_ih, weight_hh=w_hh, bias_ih=bias[0], bias_hh=bias[1])(x, h)
    tf:
      <<: *keras
      call: >-
        layer(tf.keras.layers.GRUCell(hidden, dtype=x.dtype.name), kernel=tf.transpose(tf.gather(w_ih, keras_rows)),
        recurrent_kernel=tf.transpose(tf.gather(w_hh, keras_rows)), bias=tf.gather(bias, keras_rows, axis=1))(x, states=[h])[0]
    pd: >-
      layer(paddle.nn.GRUCell(w_ih.shape[1], hidden),
      weight_ih=w_ih, weight_hh=w_hh, bias_ih=bias[0], bias_hh=bias[1])(x, h)[0]
    ms: >-
      layer(mindspore.nn.GRUCell(w_ih.shape[1], hidden),
      weight_ih=w_ih, weight_hh=w_hh, bias_ih=bias[0], bias_hh=bias[1])(x, h)
  lstm_cell:
    params: {<<: [*step, *lstm]}
    reference: ref.sequence.lstm_cell(x, h, c, w_ih, w_hh, bias)
    conventions: [*unchecked]
    pt: >-
      layer(torch.nn.LSTMCell(w_ih.shape[1], hidden),
      weight_ih=w_ih, weight_hh=w_hh, bias_ih=bias[0], bias_hh=bias[1])(x, (h, c))
    tf:
      <<: *keras
      call: >-
        layer(tf.keras.layers.LSTMCell(hidden, dtype=x.dtype.name),
        kernel=tf.transpose(w_ih), recurrent_kernel=tf.transpose(w_hh), bias=bias[0] + bias[1])(x, states=[h, c])[1]
    pd: >-
      layer(paddle.nn.LSTMCell(w_ih.shape[1], hidden),
      weight_ih=w_ih, weight_hh=w_hh, bias_ih=bias[0], bias_hh=bias[1])(x, (h, c))[1]
    ms: >-
      layer(mindspore.nn.LSTMCell(w_ih.shape[1], hidden),
      weight_ih=w_ih, weight_hh=w_hh, bias_ih=bias[0], bias_hh=bias[1])(x, (h, c))
  rnn:
    params: {<<: [*steps, *rnn]}
    reference: ref.sequence.rnn(x, h, w_ih, w_hh, bias, activation)
    conventions: [*unchecked]
    pt: >-
      layer(torch.nn.RNN(w_ih.shape[1], hidden, nonlinearity=activation, batch_first=True),
      weight_ih_l0=w_ih, weight_hh_l0=w_hh, bias_ih_l0=bias[0], bias_hh_l0=bias[1])(x, h[None])[0]
    tf:
      <<: *keras
      call: >-
        layer(tf.keras.layers.SimpleRNN(hidden, activation, return_sequences=True, dtype=x.dtype.name),
        kernel=tf.transpose(w_ih), recurrent_kernel=tf.transpose(w_hh), bias=bias[0] + bias[1])(x, initial_state=[h])
    pd: >-
      layer(paddle.nn.SimpleRNN(w_ih.shape[1], hidden, activation=activation),
      **{"_all_weights": [w_ih, w_hh, bias[0], bias[1]]})(x, h[None])[0]
    ms: >-
      layer(mindspore.nn.RNN(w_ih.shape[1], hidden, nonlinearity=activation, batch_first=True),
      w_ih_list=[w_ih], w_hh_list=[w_hh], b_ih_list=[bias[0]], b_hh_list=[bias[1]])(x, h[None])[0]
  gru:
    params: {<<: [*steps, *gru]}
    reference: ref.sequence.gru(x, h, w_ih, w_hh, bias)
    conventions: [*unchecked]
    pt: >-
      layer(torch.nn.GRU(w_ih.shape[1], hidden, batch_first=True),
      weight_ih_l0=w_ih, weight_hh_l0=w_hh, bias_ih_l0=bias[0], bias_hh_l0=bias[1])(x, h[None])[0]
    tf:
      <<: *keras
      call: >-
        layer(tf.keras.layers.GRU(hidden, return_sequences=True, dtype=x.dtype.name), kernel=tf.transpose(tf.gather(w_ih, keras_rows)),
        recurrent_kernel=tf.transpose(tf.gather(w_hh, keras_rows)), bias=tf.gather(bias, keras_rows, axis=1))(x, initial_state=[h])
    pd: >-
      layer(paddle.nn.GRU(w_ih.shape[1], hidden),
      **{"_all_weights": [w_ih, w_hh, bias[0], bias[1]]})(x, h[None])[0]
    ms: >-
      layer(mindspore.nn.GRU(w_ih.shape[1], hidden, batch_first=True),
      w_ih_list=[w_ih], w_hh_list=[w_hh], b_ih_list=[bias[0]], b_hh_list=[bias[1]])(x, h[None])[0]
  lstm:
    params: {<<: [*steps, *lstm]}
    reference: ref.sequence.lstm(x, h, c, w_ih, w_hh, bias)
    conventions: [*unchecked]
    pt: >-
      layer(torch.nn.LSTM(w_ih.shape[1], hidden, batch_first=True),
      weight_ih_l0=w_ih, weight_hh_l0=w_hh, bias_ih_l0=bias[0], bias_hh_l0=bias[1])(x, (h[None], c[None]))[0]
    tf:
      <<: *keras
      call: >-
        layer(tf.keras.layers.LSTM(hidden, return_sequences=True, dtype=x.dtype.name),
        kernel=tf.transpose(w_ih), recurrent_kernel=tf.transpose(w_hh), bias=bias[0] + bias[1])(x, initial_state=[h, c])
    pd: >-
      layer(paddle.nn.LSTM(w_ih.shape[1], hidden),
      **{"_all_weights": [w_ih, w_hh, bias[0], bias[1]]})(x, (h[None], c[None]))[0]
    ms: >-
      layer(mindspore.nn.LSTM(w_ih.shape[1], hidden, batch_first=True),
      w_ih_list=[w_ih], w_hh_list=[w_hh], b_ih_list=[bias[0]], b_hh_list=[bias[1]])(x, (h[None], c[None]))[0]
