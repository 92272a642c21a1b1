# Mixtures of experts, and the products of quantised models. int_matmul, in linalg.yaml, is that of two int8 matrices.
format: 1
templates:
  - &x {tensor: float, finite: true}
  # How many rows each expert gets. PyTorch's kernels need rows of a multiple of 16 bytes.
  - &grouped
    rows: {ints: [0, 5], length: [1, 4]}
    x: {<<: *x, shape: [sum(rows), 8 * K]}
    # The expert of each row.
    owners: {value: "np.repeat(np.arange(len(rows)), rows)"}
  - &eights {K: [1, 2+], N: [1, 2+]}
  - &factors {tensor: float32, range: [0.001, 1000]}
operators:
  route_top_k:
    params: {logits: {<<: *x, shape: [N, E], structure: unique}, k: {int: [1, "min(3, logits.shape[1])"]}, renormalize: bool}
    note: Mixtral renormalises the chosen shares, and Switch Transformer and Qwen2-MoE do not.
    reference: ref.experts.route(logits, k, renormalize)
    returns: [logits, index]
    pt:
      call: >-
        (logits.topk(k).values.softmax(1) if renormalize else logits.softmax(1).gather(1, logits.topk(k).indices), logits.topk(k).indices)
      composed: true
    tf:
      call: >-
        (tf.nn.softmax(tf.math.top_k(logits, k).values) if renormalize
        else tf.gather(tf.nn.softmax(logits), tf.math.top_k(logits, k).indices, batch_dims=1), tf.math.top_k(logits, k).indices)
      composed: true
    pd:
      call: >-
        (paddle.nn.functional.softmax(paddle.topk(logits, k)[0]) if renormalize
        else paddle.take_along_axis(paddle.nn.functional.softmax(logits), paddle.topk(logits, k)[1], 1), paddle.topk(logits, k)[1])
      composed: true
    ms:
      call: >-
        (mindspore.ops.softmax(mindspore.ops.topk(logits, k)[0]) if renormalize
        else mindspore.ops.gather_elements(mindspore.ops.softmax(logits), 1, mindspore.ops.topk(logits, k)[1]), mindspore.ops.topk(logits, k)[1])
      composed: true
  dispatch_tokens:
    params: {x: {<<: *x, shape: [N, D]}, experts: {tensor: int64, shape: [N, K], range: [0, 3]}}
    accuracy: exact
    note: The way back, a weighted sum of each token's rows, is embedding_bag.
    reference: ref.experts.dispatch(x, experts)
    pt: {call: "x[experts.flatten().argsort(stable=True) // experts.shape[1]]", composed: true}
    tf: {call: "tf.gather(x, tf.argsort(tf.reshape(experts, [-1]), stable=True) // experts.shape[1])", composed: true}
    pd: {call: "paddle.gather(x, paddle.argsort(experts.flatten(), stable=True) // experts.shape[1])", composed: true}
    ms:
      call: mindspore.ops.gather(x, mindspore.ops.sort(experts.reshape(-1).float())[1] // experts.shape[1], 0)
      composed: true
      note: mindspore.ops.moe_token_permute has no CPU kernel.
  dynamic_partition:
    params: {x: {tensor: [float, int32], shape: [N, D]}, experts: {tensor: int32, shape: [N], range: [0, 2]}}
    accuracy: exact
    reference: &partition (x[experts == 0], x[experts == 1], x[experts == 2])
    pt: {call: *partition, composed: true}
    tf: tf.dynamic_partition(x, experts, 3)
    pd: {call: *partition, composed: true}
    ms: {call: *partition, composed: true}
  grouped_matmul:
    params: {<<: *grouped, weights: {<<: *x, dtype: x, shape: [len(rows), 8 * K, 8 * N]}}
    sizes: *eights
    reference: ref.experts.grouped_matmul(x, weights, rows)
    pt: >-
      torch.nn.functional.grouped_mm(x.clone(memory_format=torch.contiguous_format), weights.clone(memory_format=torch.contiguous_format),
      offs=torch.tensor(rows).cumsum(0, dtype=torch.int32))
    tf: {call: "tf.linalg.matvec(tf.gather(weights, tf.constant(owners, tf.int32)), x, transpose_a=True)", composed: true}
    pd:
      call: paddle.bmm(x.unsqueeze(1), paddle.gather(weights, paddle.to_tensor(owners, 'int64'))).squeeze(1)
      when: &some sum(rows) > 0
      composed: true
      note: paddle.incubate.nn.functional.batched_gemm has no CPU kernel.
    ms:
      call: mindspore.ops.bmm(x.unsqueeze(1), mindspore.ops.gather(weights, mindspore.Tensor(owners), 0)).squeeze(1)
      when: *some
      composed: true
  grouped_outer:
    params: {<<: *grouped, y: {<<: *x, dtype: x, shape: [sum(rows), 8 * N]}}
    sizes: *eights
    note: For each group of rows, x.T @ y. It is the gradient of the experts' weights.
    reference: ref.experts.grouped_outer(x, y, rows)
    pt: >-
      torch.nn.functional.grouped_mm(x.clone(memory_format=torch.contiguous_format).T, y.clone(memory_format=torch.contiguous_format),
      offs=torch.tensor(rows).cumsum(0, dtype=torch.int32))
    tf: {call: "tf.math.unsorted_segment_sum(x[:, :, None] * y[:, None], tf.constant(owners, tf.int32), len(rows))", composed: true}
    pd: {call: "(x.T * paddle.to_tensor(np.eye(len(rows))[:, None, owners]).astype(x.dtype)) @ y", when: *some, composed: true}
    ms:
      call: mindspore.ops.unsorted_segment_sum(x.unsqueeze(2) * y.unsqueeze(1), mindspore.Tensor(owners), len(rows))
      when: *some
      composed: true
  scaled_matmul:
    params:
      a: {tensor: float32, shape: [M, K], range: [-448, 448]}
      b: {tensor: float32, dtype: a, shape: [K, N], range: [-448, 448]}
      by_row: bool
      scale_a: {<<: *factors, shape: "(a.shape[0], 1) if by_row else ()"}
      scale_b: {<<: *factors, shape: "(1, b.shape[1]) if by_row else ()"}
    grad: false
    note: The operands are cast to float8_e4m3fn first. A scale is one number, or one for each row of a and each column of b.
    reference: (ref.quantization.to_float8(a, 'float8_e4m3fn') * scale_a) @ (ref.quantization.to_float8(b, 'float8_e4m3fn') * scale_b)
    pt: >-
      torch.nn.functional.scaled_mm(cast(a, 'float8_e4m3fn'), cast(b, 'float8_e4m3fn'),
      scale_a.contiguous(), torch.nn.functional.ScalingType.RowWise if by_row else torch.nn.functional.ScalingType.TensorWise,
      scale_b.contiguous(), torch.nn.functional.ScalingType.RowWise if by_row else torch.nn.functional.ScalingType.TensorWise,
      output_dtype=torch.float32)
    tf:
      call: &widened (cast(cast(a, 'float8_e4m3fn'), 'float32') @ cast(cast(b, 'float8_e4m3fn'), 'float32')) * scale_a * scale_b
      composed: true
    pd: {call: *widened, composed: true}
    ms: {missing: It casts to float8 only on Ascend.}
  int8_weight_matmul:
    params: {x: {<<: *x, shape: [M, K]}, weight: {tensor: int8, shape: [N, K]}, scale: {<<: *factors, tensor: float, dtype: x, shape: [N]}}
    grad: false
    reference: (x @ weight.T.astype(x.dtype)) * scale
    pt: torch._weight_int8pack_mm(x.contiguous(), weight.contiguous(), scale.contiguous())
    tf: {call: "tf.matmul(x, tf.cast(weight, x.dtype), transpose_b=True) * scale", composed: true}
    pd:
      call: paddle.matmul(x, weight.astype(x.dtype), transpose_y=True) * scale
      composed: true
      note: paddle.nn.quant.weight_only_linear needs a GPU.
    ms: {call: "mindspore.ops.dense(x, weight.astype(x.dtype)) * scale", composed: true}
