# Flax keeps one matrix for each gate, and its cells always have a bias. Its RNN compiles a loop at every eager call.
format: 1
extends: builtin
imports: [flax.linen]
templates:
  - &jax_only {pt: &own {missing: The form follows JAX's own API.}, tf: *own, pd: *own, ms: *own}
  - &no_layer {missing: Flax has no such layer.}
  - &one_layer {missing: A Flax layer has one set of weights. See rnn.bidirectional.}
  - &loop {when: bias is not None and lengths is None, slow: true, note: With seq_lengths the outputs past a row's length are not zeroed.}
operators:
  scaled_dot_product_attention:
    jx: >-
      permute(jax.nn.dot_product_attention(permute(q, [0, 2, 1, 3]), permute(k, [0, 2, 1, 3]), permute(v, [0, 2, 1, 3]),
      bias, mask, scale=scale, is_causal=causal), [0, 2, 1, 3])
    forms:
      flax:
        jx:
          call: >-
            permute(flax.linen.dot_product_attention(permute(q, [0, 2, 1, 3]), permute(k, [0, 2, 1, 3]), permute(v, [0, 2, 1, 3]),
            bias, flax.linen.combine_masks(None if mask is None else jax.numpy.array(mask, ndmin=4),
            np.tri(q.shape[2], k.shape[2])[None, None] if causal else None), dropout_rate=dropout, deterministic=True), [0, 2, 1, 3])
          when: group == 1 and scale is None
      lengths:
        <<: *jax_only
        note: Keys past a row's length are hidden, and queries past it give zeros. A window reaches so far to the left and to the right.
        params:
          q: &heads {tensor: [float32, bfloat16], shape: [B, I, T, D], finite: true}
          k: &like {<<: *heads, dtype: q}
          v: *like
          queries: &lengths {ints: [1, T], length: B, optional: true}
          keys: *lengths
          window: {ints: [0, 2], length: 2, optional: true}
          causal: bool
        sizes: {B: [1, 2+], I: [1, 2+], T: [1, 4+], D: [1, 3+]}
        reference: ref.sequence.padded_attention(q, k, v, queries, keys, window, causal)
        conventions:
          - when: keys is not None and window is not None and np.arange(q.shape[2])[:, None] - window[0] >= np.reshape(keys, (-1, 1, 1, 1))
            fact: &all_masked A query whose keys are all masked takes a softmax over nothing, which is undefined.
          - {check: gradient, when: "keys is not None and window is not None and q.shape[2] - window[0] > min(keys)", fact: *all_masked}
        jx: >-
          permute(jax.nn.dot_product_attention(permute(q, [0, 2, 1, 3]), permute(k, [0, 2, 1, 3]), permute(v, [0, 2, 1, 3]), is_causal=causal,
          query_seq_lengths=queries and np.int32(queries), key_value_seq_lengths=keys and np.int32(keys),
          local_window_size=window and tuple(window)), [0, 2, 1, 3])
  multi_head_attention:
    jx:
      call: >-
        layer(flax.linen.MultiHeadDotProductAttention(heads, dropout_rate=dropout, deterministic=True, use_bias=b is not None), **{
        'query.kernel': w[0].T.reshape(width, heads, depth), 'key.kernel': w[1].T.reshape(width, heads, depth),
        'value.kernel': w[2].T.reshape(width, heads, depth), 'out.kernel': w[3].T.reshape(heads, depth, width)}, **({} if b is None else {
        'query.bias': b[0].reshape(heads, depth), 'key.bias': b[1].reshape(heads, depth), 'value.bias': b[2].reshape(heads, depth),
        'out.bias': b[3]}))(x, memory, mask=mask if keys is None else keys[:, None, None] if mask is None else keys[:, None, None] & mask)
      when: learnt is None and not zero
      slow: true
  transformer_encoder_layer:
    jx: *no_layer
  transformer_decoder_layer:
    jx: *no_layer
  rnn_cell:
    jx: >-
      layer(flax.linen.SimpleCell(hidden, {'tanh': jax.numpy.tanh, 'relu': jax.nn.relu}[activation]), **{'i.kernel': w_ih.T, 'h.kernel': w_hh.T,
      'i.bias': jax.numpy.zeros(hidden, x.dtype) if bias is None else bias.sum(0)})(h, x)[0]
  gru_cell:
    jx:
      call: >-
        layer(flax.linen.GRUCell(hidden), **{
        'ir.kernel': jax.numpy.split(w_ih.T, 3, 1)[0], 'iz.kernel': jax.numpy.split(w_ih.T, 3, 1)[1],
        'in.kernel': jax.numpy.split(w_ih.T, 3, 1)[2], 'hr.kernel': jax.numpy.split(w_hh.T, 3, 1)[0],
        'hz.kernel': jax.numpy.split(w_hh.T, 3, 1)[1], 'hn.kernel': jax.numpy.split(w_hh.T, 3, 1)[2], 'ir.bias': bias.sum(0)[:hidden],
        'iz.bias': bias.sum(0)[hidden:-hidden], 'in.bias': bias[0, -hidden:], 'hn.bias': bias[1, -hidden:]})(h, x)[0]
      when: bias is not None
  lstm_cell:
    jx:
      call: >-
        layer(flax.linen.LSTMCell(hidden), **{
        'ii.kernel': jax.numpy.split(w_ih.T, 4, 1)[0], 'if.kernel': jax.numpy.split(w_ih.T, 4, 1)[1],
        'ig.kernel': jax.numpy.split(w_ih.T, 4, 1)[2], 'io.kernel': jax.numpy.split(w_ih.T, 4, 1)[3],
        'hi.kernel': jax.numpy.split(w_hh.T, 4, 1)[0], 'hf.kernel': jax.numpy.split(w_hh.T, 4, 1)[1],
        'hg.kernel': jax.numpy.split(w_hh.T, 4, 1)[2], 'ho.kernel': jax.numpy.split(w_hh.T, 4, 1)[3],
        'hi.bias': jax.numpy.split(bias.sum(0), 4)[0], 'hf.bias': jax.numpy.split(bias.sum(0), 4)[1],
        'hg.bias': jax.numpy.split(bias.sum(0), 4)[2], 'ho.bias': jax.numpy.split(bias.sum(0), 4)[3]})((c, h), x)[0][::-1]
      when: bias is not None
      note: Its state is (c, h).
  rnn:
    jx:
      <<: *loop
      call: >-
        layer(flax.linen.RNN(flax.linen.SimpleCell(hidden, {'tanh': jax.numpy.tanh, 'relu': jax.nn.relu}[activation])), **{
        'cell.i.kernel': w_ih.T, 'cell.h.kernel': w_hh.T, 'cell.i.bias': jax.numpy.zeros(hidden, x.dtype) if bias is None else bias.sum(0)})
        (x, initial_carry=h)
      when: lengths is None
    forms:
      double: {jx: *one_layer}
      bidirectional:
        <<: *jax_only
        note: Each direction runs over a row's own steps. The results are the two final states, and the outputs of those steps.
        params:
          hidden: {int: [1, 3]}
          x: &finite {tensor: float32, shape: [B, T, I], finite: true}
          h: {<<: *finite, shape: [2, B, hidden]}
          w_ih: {<<: *finite, shape: [2, hidden, I]}
          w_hh: {<<: *finite, shape: [2, hidden, hidden]}
          bias: {<<: *finite, shape: [2, hidden]}
          lengths: {ints: [1, T], length: B}
          time_major: bool
        reference: ref.sequence.both_ways(x, h, w_ih, w_hh, bias, lengths, time_major)
        observe: (out[0], out[1], np.where((np.arange(x.shape[1]) < np.reshape(lengths, (-1, 1)))[..., None], np.swapaxes(out[2], 0, int(time_major)), 0))
        conventions: []
        jx:
          call: >-
            jax.tree.leaves(layer(flax.linen.Bidirectional(flax.linen.RNN(flax.linen.SimpleCell(hidden)),
            flax.linen.RNN(flax.linen.SimpleCell(hidden)), time_major=time_major, return_carry=True), **{
            'forward_rnn.cell.i.kernel': w_ih[0].T, 'forward_rnn.cell.h.kernel': w_hh[0].T, 'forward_rnn.cell.i.bias': bias[0],
            'backward_rnn.cell.i.kernel': w_ih[1].T, 'backward_rnn.cell.h.kernel': w_hh[1].T, 'backward_rnn.cell.i.bias': bias[1]})
            (permute(x, [1, 0, 2]) if time_major else x, initial_carry=(h[0], h[1]), seq_lengths=jax.numpy.asarray(lengths)))
          slow: true
  gru:
    jx:
      <<: *loop
      call: >-
        layer(flax.linen.RNN(flax.linen.GRUCell(hidden)), **{
        'cell.ir.kernel': jax.numpy.split(w_ih.T, 3, 1)[0], 'cell.iz.kernel': jax.numpy.split(w_ih.T, 3, 1)[1],
        'cell.in.kernel': jax.numpy.split(w_ih.T, 3, 1)[2], 'cell.hr.kernel': jax.numpy.split(w_hh.T, 3, 1)[0],
        'cell.hz.kernel': jax.numpy.split(w_hh.T, 3, 1)[1], 'cell.hn.kernel': jax.numpy.split(w_hh.T, 3, 1)[2],
        'cell.ir.bias': bias.sum(0)[:hidden], 'cell.iz.bias': bias.sum(0)[hidden:-hidden], 'cell.in.bias': bias[0, -hidden:],
        'cell.hn.bias': bias[1, -hidden:]})(x, initial_carry=h)
    forms: {double: {jx: *one_layer}}
  lstm:
    jx:
      <<: *loop
      call: >-
        layer(flax.linen.RNN(flax.linen.OptimizedLSTMCell(hidden)), **{
        'cell.ii.kernel': jax.numpy.split(w_ih.T, 4, 1)[0], 'cell.if.kernel': jax.numpy.split(w_ih.T, 4, 1)[1],
        'cell.ig.kernel': jax.numpy.split(w_ih.T, 4, 1)[2], 'cell.io.kernel': jax.numpy.split(w_ih.T, 4, 1)[3],
        'cell.hi.kernel': jax.numpy.split(w_hh.T, 4, 1)[0], 'cell.hf.kernel': jax.numpy.split(w_hh.T, 4, 1)[1],
        'cell.hg.kernel': jax.numpy.split(w_hh.T, 4, 1)[2], 'cell.ho.kernel': jax.numpy.split(w_hh.T, 4, 1)[3],
        'cell.hi.bias': jax.numpy.split(bias.sum(0), 4)[0], 'cell.hf.bias': jax.numpy.split(bias.sum(0), 4)[1],
        'cell.hg.bias': jax.numpy.split(bias.sum(0), 4)[2], 'cell.ho.bias': jax.numpy.split(bias.sum(0), 4)[3]})(x, initial_carry=(c, h))
    forms: {double: {jx: *one_layer}}
