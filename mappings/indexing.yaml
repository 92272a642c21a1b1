# Operators that read or write chosen positions. Where values are only moved, one dtype of each kind stands for the rest.
format: 1
defaults: {accuracy: exact}
templates:
  - &moved [float32, int64, bool, bfloat16, complex64]
  - &summed [float32, float64, float16, int64]
  - &array {tensor: *moved, rank: [1, 4]}
  - &matrices {tensor: *moved, shape: [..., N, M]}
  - &sides {N: [0, 5+], M: [1, 5+]}
  - &like {tensor: any, dtype: x}
  - &offset {int: [-3, 3]}
  - &slices
    x: *array
    axis: {axis: x}
    index: {tensor: [int64, int32], shape: [K], index: "x.shape[axis]"}
  - &slice_values {<<: *like, shape: "x.shape[:axis] + index.shape + x.shape[axis:][1:]"}
  - &elements
    x: {tensor: *moved, rank: [1, 3]}
    axis: {axis: x}
    k: {int: [1, 3]}
    index: {tensor: int64, shape: "x.shape[:axis] + (k,) + x.shape[axis:][1:]", index: "x.shape[axis]"}
  - &element_values {<<: *like, shape: index}
  - &points
    x: *array
    depth: {int: [1, x.ndim]}
    index: {tensor: int64, shape: [K, depth], index: "min(x.shape[:depth])"}
  - &point_values {<<: *like, shape: "index.shape[:1] + x.shape[depth:]"}
  - &off {choice: [false, true], default: false}
  - &on {choice: [true, false], default: true}
  - &table {weight: {tensor: float, shape: [V, D]}, index: {tensor: [int64, int32], shape: [..., L], index: V}}
  - &padding {int: ["-weight.shape[0]", "weight.shape[0] - 1"], optional: true, default: null}
  - &background {choice: [0, 1], default: 0}
  - &limits
    value: >-
      [np.iinfo(x.dtype).min, np.iinfo(x.dtype).max] if "int" in x.dtype else [-255 * 2.0**120, 255 * 2.0**120] if x.dtype == "bfloat16"
      else [np.finfo(x.dtype).min, np.finfo(x.dtype).max]
  - &repeats Where an index is repeated, which of its values is kept is not defined.
  - &reads_zero
    targets: tf@cuda
    behaves_as: reference(x=ref.indexing.with_zeros(x, [axis]))
    fact: On a GPU, an index out of range is documented to gather 0.
  - &batch_reads_zero {<<: *reads_zero, behaves_as: "reference(x=ref.indexing.with_zeros(x, [1]))"}
  - &point_ignored
    targets: tf@cuda
    behaves_as: ref.indexing.cropped(reference(x=ref.indexing.with_zeros(x, range(depth))), x.shape)
    fact: On a GPU, a scatter is documented to ignore an index out of range.
  - &row_ignored {<<: *point_ignored, behaves_as: "reference(x=ref.indexing.with_zeros(x, [0]))[:-1]"}
operators:
  # Reading
  select:
    view: true
    params: {x: *array, axis: {axis: x}, at: {int: ["-x.shape[axis]", "x.shape[axis] - 1"]}}
    reference: np.take(x, at, axis)
    pt: torch.select(x, axis, at)
    tf: x[(slice(None),) * range(x.ndim)[axis] + (at,)]
    pd: x[(slice(None),) * range(x.ndim)[axis] + (at,)]
    ms: {call: "x[(slice(None),) * range(x.ndim)[axis] + (at,)]", note: mint.select is documented only for Ascend.}
  gather:
    params: *slices
    sizes: {K: [0, 6+]}
    reference: np.take(x, index, axis)
    pt: torch.index_select(x, axis, index)
    tf: tf.gather(x, index, axis=axis)
    conventions: [*reads_zero]
    pd: paddle.gather(x, index, axis)
    ms: mindspore.ops.gather(x, index, axis)
    note: Takes whole slices. torch.gather takes single elements; see take_along_axis.
    forms:
      batched:
        params: &batched {x: {tensor: *moved, shape: [B, N, ...]}, index: {tensor: [int64, int32], shape: [B, K], index: N}}
        sizes: {K: [1, 6+]}
        reference: &of_each_batch x[np.arange(len(x))[:, None], index]
        pt: &by_subscript {call: "x[torch.arange(len(x))[:, None], index]", composed: true}
        tf: tf.gather(x, index, axis=1, batch_dims=1)
        conventions: [*batch_reads_zero]
        pd: {missing: paddle.gather has no batch axes.}
        ms: mindspore.ops.gather(x, index, 1, 1)
  take_along_axis:
    params: {<<: *elements, broadcast: *on}
    reference: x[ref.indexing.along(index, axis)]
    pt: torch.gather(x, axis, index)
    tf: tf.experimental.numpy.take_along_axis(x, index, axis)
    conventions: [*reads_zero]
    pd: {call: "paddle.take_along_axis(x, index, axis, broadcast=broadcast)", defaults: {broadcast: true}}
    ms: mindspore.ops.gather_elements(x, axis, index)
  take:
    params: {x: *array, index: {tensor: int64, shape: [..., K], index: x.size}}
    sizes: {K: [1, 5+]}
    reference: np.take(x, index)
    pt: torch.take(x, index)
    tf: {call: "tf.experimental.numpy.take(x, index)", defaults: {mode: clip}}
    pd: {call: "paddle.take(x, index)", defaults: {mode: raise}}
    ms: {call: "mindspore.numpy.take(x, index)", defaults: {mode: clip}}
    conventions:
      - {targets: [tf, ms], when: (index >= x.size).any(), fact: "The default mode, clip, moves an index past the end to the last element."}
    forms:
      outside:
        params: {x: *array, index: {tensor: int64, rank: [1, 2], range: [-40, 40]}, axis: {axis: x, optional: true}, mode: [clip, wrap]}
        sizes: {}
        reference: x.take(np.clip(index, 0, np.size(x, axis) - 1) if mode == "clip" else index % np.size(x, axis), axis)
        conventions: []
        pt:
          call: torch.take(x, index.clamp(0, x.numel() - 1) if mode == "clip" else index % x.numel())
          when: axis is None
          composed: true
        tf: tf.experimental.numpy.take(x, index, axis, mode=mode)
        pd: {call: "paddle.take(x, index, mode)", when: axis is None}
        ms: mindspore.numpy.take(x, index, axis, mode)
  gather_nd:
    params: *points
    sizes: {K: [0, 5+]}
    reference: x[tuple(index.T)]
    pt: x[tuple(index.T)]
    tf: tf.gather_nd(x, index)
    conventions: [{<<: *reads_zero, behaves_as: "reference(x=ref.indexing.with_zeros(x, range(depth)))"}]
    pd: paddle.gather_nd(x, index)
    ms: mindspore.ops.gather_nd(x, index)
    forms:
      batched:
        params: *batched
        sizes: {K: [1, 6+]}
        reference: *of_each_batch
        pt: *by_subscript
        tf: tf.gather_nd(x, index[..., None], batch_dims=1)
        conventions: [*batch_reads_zero]
        pd: {missing: paddle.gather_nd has no batch axes.}
        ms: {missing: mindspore.ops.gather_nd has no batch axes.}
  masked_select:
    params: {x: *array, mask: {tensor: bool, broadcast: x}}
    reference: ref.indexing.masked_select(x, mask)
    pt: torch.masked_select(x, mask)
    tf: tf.boolean_mask(x, tf.broadcast_to(mask, x.shape))
    pd: paddle.masked_select(x, mask)
    ms: {call: "mindspore.ops.masked_select(x, mask)", dtypes: [float32, int64, bool, complex64]}
    forms:
      slices:
        params: {x: *array, axis: {int: [0, x.ndim - 1]}, mask: {tensor: bool, shape: ["x.shape[axis]"]}}
        reference: &kept_slices x[(slice(None),) * axis + (mask,)]
        pt: *kept_slices
        tf: tf.boolean_mask(x, mask, axis)
        pd: *kept_slices
        ms: *kept_slices
  getitem:  # x[None, index], x[:, None, index], x[None, :, index], x[index, None, index] and their like.
    params: &subscripted
      x: {tensor: *moved, shape: [A, B, C, D]}
      index: {tensor: [int64, int32], shape: [K], index: min(x.shape)}
      before: [0, 1]
      new: [0, 1, 2]
      between: [0, 1]
      after: [0, 1]
      again: [0, 1]
    sizes: &box {A: [2, 3+], B: [2, 4+], C: [2, 3+], D: [2, 4+], K: [1, 4+]}
    reference: &subscript x[(slice(None),) * before + (None,) * new + (slice(None),) * between + (index,) + (None,) * after + (index,) * again]
    pt: *subscript
    tf: &no_index_tensors {missing: A subscript takes no tensor of indices.}
    pd: *subscript
    ms: *subscript
  embedding:
    params: {<<: *table, padding_idx: *padding, scale_grad_by_freq: *off}
    sizes: {V: [1, 6+], D: [1, 4+], L: [1, 4+]}
    reference: ref.indexing.embedding(weight, index, padding_idx, scale_grad_by_freq)
    conventions:
      - targets: pd
        when: padding_idx is not None
        behaves_as: np.where(index[..., None] == padding_idx % len(weight), 0, reference())
        fact: Paddle documents an output of zeros for padding_idx, where PyTorch zeroes only the gradient.
      - &row_of_zeros {<<: *reads_zero, behaves_as: "reference(weight=ref.indexing.with_zeros(weight, [0]))"}
    pt:
      call: torch.nn.functional.embedding(index, weight, padding_idx=padding_idx, scale_grad_by_freq=scale_grad_by_freq)
      defaults: &plain_lookup {padding_idx: null, scale_grad_by_freq: false}
    tf: {call: "tf.nn.embedding_lookup(weight, index)", when: &plain padding_idx is None and not scale_grad_by_freq}
    pd:
      call: paddle.nn.functional.embedding(index, weight, padding_idx=padding_idx, scale_grad_by_freq=scale_grad_by_freq)
      defaults: *plain_lookup
    ms: {call: "layer(mindspore.nn.Embedding(*weight.shape), embedding_table=weight)(index)", when: *plain}
    forms:
      layer:
        pt: layer(torch.nn.Embedding(*weight.shape, padding_idx=padding_idx, scale_grad_by_freq=scale_grad_by_freq), weight=weight)(index)
        pd: layer(paddle.nn.Embedding(*weight.shape, padding_idx=padding_idx, scale_grad_by_freq=scale_grad_by_freq), weight=weight)(index)
      max_norm: &max_norm  # PyTorch and Paddle overwrite the rows, so they get a copy, and that step has no gradient.
        params: {<<: *table, weight: {tensor: float, shape: [V, D], finite: true}, max_norm: [1.0, 0.25, 5.0], p: [2.0, 1.0, 3.0]}
        accuracy: normal
        grad: false
        reference: ref.linalg.renorm(weight, p, 0, max_norm)[index]
        conventions: [*row_of_zeros]
        pt: torch.nn.functional.embedding(index, weight.clone(), max_norm=max_norm, norm_type=p)
        tf: {call: "tf.nn.embedding_lookup(weight, index, max_norm)", when: p == 2}
        pd: paddle.nn.functional.embedding(index, weight.clone(), max_norm=max_norm, norm_type=p)
        ms: {missing: mindspore.nn.Embedding has no max_norm.}
      max_norm_layer:
        <<: *max_norm
        pt: layer(torch.nn.Embedding(*weight.shape, max_norm=max_norm, norm_type=p), weight=weight.clone())(index)
        tf: {missing: tf.keras.layers.Embedding has no max_norm.}
        pd: layer(paddle.nn.Embedding(*weight.shape, max_norm=max_norm, norm_type=p), weight=weight.clone())(index)
  embedding_bag:
    params:
      weight: {tensor: float, shape: [V, D]}
      index: {tensor: int64, shape: [B, L], index: V}
      mode: [sum, mean, max]
      per_sample_weights: {tensor: float, dtype: weight, shape: [B, L], optional: true, default: null}
      padding_idx: *padding
      bags: {choice: [rows, starts, bounds], default: rows}
      allow_fast_lookup: *off
    sizes: {V: [1, 6+], D: [1, 4+], B: [1, 3+], L: [1, 4+]}
    conventions:
      - {targets: tf@cuda, when: (index >= len(weight)).any(), fact: "On a GPU, a sparse segment with an index out of range is documented as unspecified."}
    accuracy: normal
    reference: ref.indexing.embedding_bag(weight, index, mode, per_sample_weights, padding_idx)
    pt:
      call: >-
        torch.nn.functional.embedding_bag(index, weight, mode=mode, per_sample_weights=per_sample_weights, padding_idx=padding_idx)
        if bags == "rows" else torch.nn.functional.embedding_bag(index.reshape(-1), weight,
        torch.arange(len(index) + (bags == "bounds")) * index.shape[1], mode=mode, include_last_offset=bags == "bounds",
        per_sample_weights=None if per_sample_weights is None else per_sample_weights.reshape(-1), padding_idx=padding_idx)
      when: mode == "sum" or per_sample_weights is None
    tf:
      call: >-
        tf.nn.embedding_lookup_sparse(weight, tf.RaggedTensor.from_tensor(index),
        None if per_sample_weights is None else tf.RaggedTensor.from_tensor(per_sample_weights), mode,
        allow_fast_lookup=allow_fast_lookup)
      when: padding_idx is None and (mode == "sum" or (mode == "mean" and per_sample_weights is None))
    pd:
      call: '{"sum": paddle.sum, "mean": paddle.mean, "max": paddle.amax}[mode](paddle.nn.functional.embedding(index, weight), 1)'
      when: &whole_rows padding_idx is None and per_sample_weights is None
      composed: true
    ms:
      call: '{"sum": mindspore.ops.sum, "mean": mindspore.ops.mean, "max": mindspore.ops.amax}[mode](mindspore.ops.gather(weight, index, 0), 1)'
      when: *whole_rows
      composed: true
    forms:
      max_norm:
        params:
          weight: {tensor: [float32, float64], shape: [V, D], finite: true}
          index: {tensor: int64, shape: [B, L], index: V}
          max_norm: [1.0, 0.25, 5.0]
          p: [2.0, 1.0, 3.0]
        grad: false
        reference: ref.linalg.renorm(weight, p, 0, max_norm)[index].sum(1)
        pt: torch.nn.functional.embedding_bag(index, weight.clone(), max_norm=max_norm, norm_type=p, mode="sum")
        tf: {call: "tf.nn.embedding_lookup_sparse(weight, tf.RaggedTensor.from_tensor(index), None, 'sum', max_norm)", when: p == 2}
        pd: &no_bags {missing: There is no embedding bag.}
        ms: *no_bags

  # Writing single elements along an axis
  scatter:
    params: {<<: *elements, values: *element_values, broadcast: *on}
    reference: ref.indexing.scatter(x, axis, index, values)
    pt: torch.scatter(x, axis, index, values)
    tf:
      call: >-
        tf.tensor_scatter_nd_update(x, tf.where(np.eye(x.ndim, dtype=bool)[axis], tf.reshape(index, [-1, 1]), tf.where(index >= 0)),
        tf.reshape(values, [-1]))
      composed: true
    pd: {call: "paddle.put_along_axis(x, index, values, axis, broadcast=broadcast)", defaults: {broadcast: true}}
    ms: mindspore.ops.scatter(x, axis, index, values)
    conventions:
      - {when: "ref.indexing.hits(x, ref.indexing.along(index, axis)) > 1", fact: *repeats}
      - {targets: ms, when: &past_the_end "(index >= x.shape[axis]).any()", fact: An index out of range is documented as undefined behaviour.}
    forms:
      elements: {ms: "mindspore.ops.tensor_scatter_elements(x, index, values, axis)"}
  scatter_add:
    params: {<<: *elements, x: {tensor: *summed, rank: [1, 3]}, values: *element_values}
    accuracy: normal
    reference: ref.indexing.scatter(x, axis, index, values, "sum")
    pt: torch.scatter_add(x, axis, index, values)
    tf:
      call: >-
        tf.tensor_scatter_nd_add(x, tf.where(np.eye(x.ndim, dtype=bool)[axis], tf.reshape(index, [-1, 1]), tf.where(index >= 0)),
        tf.reshape(values, [-1]))
      composed: true
    pd: paddle.scatter_add(x, axis, index, values)
    ms: mindspore.ops.tensor_scatter_elements(x, index, values, axis, "add")
    conventions: &skipped
      - {targets: ms, when: *past_the_end, fact: tensor_scatter_elements is documented to skip an index past the end.}
  scatter_reduce:
    params:
      <<: *elements
      x: {tensor: [float32, float64], rank: [1, 3]}
      values: *element_values
      reduce: [sum, prod, mean, amax, amin]
      include_self: [true, false]
    accuracy: normal
    reference: ref.indexing.scatter(x, axis, index, values, reduce, include_self)
    pt: torch.scatter_reduce(x, axis, index, values, reduce, include_self=include_self)
    tf:
      call: >-
        {"sum": tf.tensor_scatter_nd_add, "amax": tf.tensor_scatter_nd_max, "amin": tf.tensor_scatter_nd_min}[reduce](x,
        tf.where(np.eye(x.ndim, dtype=bool)[axis], tf.reshape(index, [-1, 1]), tf.where(index >= 0)), tf.reshape(values, [-1]))
      when: include_self and reduce not in ("prod", "mean")
      composed: true
    pd: paddle.scatter_reduce(x, axis, index, values, reduce, include_self=include_self)
    ms: {call: "mindspore.ops.tensor_scatter_elements(x, index, values, axis, 'add')", when: include_self and reduce == "sum"}
    conventions: *skipped

  # Writing at coordinates
  index_put:
    params: {<<: *points, values: *point_values}
    sizes: {K: [1, 3+]}
    reference: ref.indexing.update(x, tuple(index.T), values)
    pt: torch.index_put(x, tuple(index.T), values)
    tf: tf.tensor_scatter_nd_update(x, index, values)
    pd: paddle.index_put(x, tuple(index.unbind(1)), values)
    ms: mindspore.ops.TensorScatterUpdate()(x, index, values)
    conventions: [{when: "ref.indexing.hits(x, tuple(index.T)) > 1", fact: *repeats}, *point_ignored]
  setitem:  # Assignment through the subscripts of getitem.
    params:
      <<: *subscripted
      index: {tensor: [int64, int32], shape: [K], index: min(x.shape), structure: unique}
      values:
        <<: *like
        shape: >-
          np.broadcast_to(0, x.shape)[(slice(None),) * before + (None,) * new + (slice(None),) * between + ([0] * K,)
          + (None,) * after + ([0] * K,) * again].shape
    sizes: {<<: *box, K: [1, "min(A, B, C, D)"]}
    reference: >-
      ref.indexing.update(x, (slice(None),) * before + (None,) * new + (slice(None),) * between + (index,) + (None,) * after + (index,) * again,
      values)
    pt: &assignment >-
      assigned(x, (slice(None),) * before + (None,) * new + (slice(None),) * between + (index,) + (None,) * after + (index,) * again, values)
    tf: *no_index_tensors
    pd: *assignment
    ms: *assignment
  scatter_nd_add:
    params: {<<: *points, x: {tensor: *summed, rank: [1, 4]}, values: *point_values}
    sizes: {K: [0, 5+]}
    accuracy: normal
    reference: ref.indexing.update(x, tuple(index.T), values, "sum")
    pt: torch.index_put(x, tuple(index.T), values, accumulate=True)
    tf: tf.tensor_scatter_nd_add(x, index, values)
    conventions: [*point_ignored]
    pd: paddle.scatter_nd_add(x, index, values)
    ms: mindspore.ops.tensor_scatter_add(x, index, values)
    forms:
      index_put: {pd: "paddle.index_put(x, tuple(index.unbind(1)), values, accumulate=True)"}
  scatter_nd:
    params:
      shape: {ints: [1, 4], length: [1, 4]}
      depth: {int: [1, len(shape)]}
      index: {tensor: int64, shape: [K, depth], index: "min(shape[:depth])"}
      values: {tensor: *summed, shape: "[index.shape[0]] + shape[depth:]"}
    sizes: {K: [1, 5+]}
    accuracy: normal
    reference: ref.indexing.update(np.zeros(shape, values.dtype), tuple(index.T), values, "sum")
    pt: {call: "torch.index_put(values.new_zeros(shape), tuple(index.T), values, accumulate=True)", composed: true}
    tf: tf.scatter_nd(index, values, shape)
    conventions: [{<<: *point_ignored, behaves_as: "ref.indexing.cropped(reference(shape=np.add(shape, np.arange(len(shape)) < depth)), shape)"}]
    pd: paddle.scatter_nd(index, values, shape)
    ms: mindspore.ops.scatter_nd(index, values, tuple(shape))
  sparse_to_dense:
    params:
      shape: {ints: [1, 5], length: 2}
      rows: {tensor: int64, shape: [K], index: "shape[0]", structure: unique}
      columns: {tensor: int64, shape: [K], index: "shape[1]"}
      values: {tensor: [float32, float64, int64], shape: [K]}
      fill: *background
    sizes: {K: [1, "shape[0]"]}
    reference: ref.indexing.update(np.full(shape, fill, values.dtype), (rows, columns), values)
    pt: {call: "torch.sparse_coo_tensor(torch.stack([rows, columns]), values, shape, check_invariants=True).to_dense()", when: fill == 0}
    tf: tf.sparse.to_dense(tf.sparse.reorder(tf.SparseTensor(tf.stack([rows, columns], 1), values, shape)), fill)
    pd:
      call: paddle.sparse.sparse_coo_tensor(paddle.stack([rows, columns]), values, shape, stop_gradient=values.stop_gradient).to_dense()
      when: fill == 0
    ms: {call: "mindspore.COOTensor(mindspore.ops.stack([rows, columns], 1), values, tuple(shape)).to_dense()", when: fill == 0}

  # Writing whole slices
  index_add:
    params: {<<: *slices, x: {tensor: *summed, rank: [1, 4]}, values: *slice_values, alpha: {choice: [1, 2, -3], default: 1}}
    sizes: {K: [1, 4+]}
    accuracy: normal
    reference: ref.indexing.update(x, ref.indexing.slices(x, axis, index), ref.elementwise.scaled(values, alpha), "sum")
    pt: {call: "torch.index_add(x, axis, index, values, alpha=alpha)", defaults: {alpha: 1}}
    tf: {call: "tf.tensor_scatter_nd_add(x, index[:, None], values)", when: "axis in (0, -x.ndim) and alpha == 1"}
    conventions: [{<<: *point_ignored, behaves_as: "ref.indexing.cropped(reference(x=ref.indexing.with_zeros(x, [axis])), x.shape)"}]
    pd: {call: "paddle.index_add(x, index, axis, values, alpha=alpha)", defaults: {alpha: 1}}
    ms: {call: "mindspore.ops.index_add(mindspore.Parameter(x.copy()), cast(index, 'int32'), values, axis)", when: alpha == 1, grad: false}
  index_copy:
    params:
      x: {tensor: *moved, shape: [N, ...]}
      index: {tensor: int64, shape: [K], index: N, structure: unique}
      values: {<<: *like, shape: [K, ...]}
    sizes: {N: [1, 6+], K: [1, N]}
    reference: ref.indexing.update(x, (index,), values)
    pt: torch.index_copy(x, 0, index, values)
    tf: tf.tensor_scatter_nd_update(x, index[:, None], values)
    conventions: [*row_ignored]
    pd: paddle.scatter(x, index, values)
    ms: mindspore.ops.TensorScatterUpdate()(x, index[:, None], values)
  index_reduce:
    params:
      x: {tensor: [float32, float64, int32], shape: [N, ...]}
      index: {tensor: int64, shape: [K], index: N}
      values: {<<: *like, shape: [K, ...]}
      reduce: [amax, amin]
      include_self: *on
    sizes: {N: [1, 5+], K: [1, 5+]}
    reference: ref.indexing.update(x, (index,), values, reduce, include_self)
    pt: torch.index_reduce(x, 0, index, values, reduce, include_self=include_self)
    conventions: [*row_ignored]
    tf:
      call: tf.tensor_scatter_nd_max(x, index[:, None], values) if reduce == "amax" else tf.tensor_scatter_nd_min(x, index[:, None], values)
      when: include_self
    pd: paddle.put_along_axis(x, index.reshape([-1] + [1] * (x.ndim - 1)).expand(values.shape), values, 0, reduce, include_self)
    ms:
      call: >-
        mindspore.ops.tensor_scatter_max(x, index[:, None], values) if reduce == "amax"
        else mindspore.ops.tensor_scatter_min(x, index[:, None], values)
      when: include_self
  index_fill:
    params: {<<: *slices, index: {tensor: int64, shape: [K], index: "x.shape[axis]"}, fill: [1, 0]}
    sizes: {K: [1, 3+]}
    reference: ref.indexing.update(x, ref.indexing.slices(x, axis, index), fill)
    pt: torch.index_fill(x, axis, index, fill)
    tf:
      call: >-
        tf.where(tf.reshape(tf.math.bincount(index, minlength=x.shape[axis]) > 0, [-1] + [1] * len(x.shape[axis:][1:])),
        tf.cast(fill, x.dtype), x)
      composed: true
    pd: paddle.index_fill(x, index, axis, fill)
    ms: mindspore.ops.index_fill(x, axis, cast(index, "int32"), fill)
    forms:
      ends:
        params:
          x: {tensor: real, rank: [1, 2]}
          axis: {axis: x}
          index: {tensor: int64, shape: [K], index: "x.shape[axis]"}
          limits: *limits
          end: [1, 0]
          fill: {value: "limits[end]"}
        tf: {missing: There is no such function that takes a number.}
  select_scatter:
    params:
      x: *array
      axis: {axis: x}
      at: {int: ["-x.shape[axis]", "x.shape[axis] - 1"]}
      values: {<<: *like, shape: "x.shape[:axis] + x.shape[axis:][1:]"}
    reference: ref.indexing.update(x, ref.indexing.slices(x, axis, at), values)
    pt: torch.select_scatter(x, values, axis, at)
    tf: {call: "tf.tensor_scatter_nd_update(x, [[range(x.shape[0])[at]]], values[None])", when: "axis in (0, -x.ndim)"}
    pd: paddle.select_scatter(x, values, axis, at)
    ms: mindspore.ops.select_scatter(x, values, axis, at)
    forms:
      masks:  # x[None, :, ..., at] = values[None]
        params:
          x: {tensor: *moved, rank: [2, 4]}
          axis: [-1]
          at: {int: [0, "x.shape[-1] - 1"]}
          values: {<<: *like, shape: "x.shape[:-1]"}
        tf: >-
          tf.raw_ops.TensorStridedSliceUpdate(input=x, value=values[None], begin=[0, 1, 0, at], end=[0, 0, 0, at + 1], strides=[1, 1, 1, 1],
          new_axis_mask=1, begin_mask=2, end_mask=2, ellipsis_mask=4, shrink_axis_mask=8)
  slice_scatter:
    params:
      x: *array
      axis: {axis: x}
      start: {int: [0, "x.shape[axis] - 1"]}
      stop: {int: [start + 1, "x.shape[axis]"]}
      step: {int: [1, 3]}
      values: {<<: *like, shape: "x.shape[:axis] + (len(range(start, stop, step)),) + x.shape[axis:][1:]"}
    reference: ref.indexing.update(x, ref.indexing.slices(x, axis, slice(start, stop, step)), values)
    pt: torch.slice_scatter(x, values, axis, start, stop, step)
    tf: >-
      tf.raw_ops.TensorStridedSliceUpdate(input=x, value=values, begin=np.where(np.eye(x.ndim)[axis], start, 0),
      end=np.where(np.eye(x.ndim)[axis], stop, list(x.shape)), strides=np.where(np.eye(x.ndim)[axis], step, 1))
    pd: paddle.slice_scatter(x, values, [axis], [start], [stop], [step])
    ms: mindspore.ops.slice_scatter(x, values, axis, start, stop, step)

  # Writing under a mask
  masked_fill:
    params: {x: {tensor: *moved, rank: [0, 4]}, mask: {tensor: bool, broadcast: x}, fill: {<<: *like, rank: 0}}
    reference: np.where(mask, fill, x)
    pt: torch.masked_fill(x, mask, fill)
    tf: tf.where(mask, fill, x)
    pd: paddle.masked_fill(x, mask, fill)
    ms: mindspore.ops.masked_fill(x, mask, fill)
  masked_scatter:
    params: {x: {tensor: *moved, rank: [1, 3]}, mask: {tensor: bool, shape: x}, values: {<<: *like, shape: x}}
    reference: ref.indexing.update(x, np.nonzero(mask), values.ravel()[:mask.sum()])
    pt: torch.masked_scatter(x, mask, values)
    tf: {call: "tf.tensor_scatter_nd_update(x, tf.where(mask), tf.reshape(values, [-1])[:tf.math.count_nonzero(mask)])", composed: true}
    pd: paddle.masked_scatter(x, mask, values)
    ms: x.masked_scatter(mask, values)

  # Diagonals and triangles
  diag:
    params: {x: {tensor: *moved, shape: [N]}, offset: *offset, fill: *background}
    sizes: {N: [0, 5+]}
    reference: ref.indexing.diag_embed(x, offset, fill)
    pt: {call: "torch.diag(x, offset)", when: fill == 0}
    tf: {call: "tf.experimental.numpy.diag(x, offset)", when: fill == 0}
    pd: paddle.diag(x, offset, fill)
    ms: {call: "mindspore.numpy.diag(x, offset)", when: fill == 0, dtypes: [float32, int64, bool], note: ops.diag takes no offset.}
  diagflat:
    params: {x: {tensor: *moved, shape: [N, M]}, offset: *offset}
    sizes: {N: [1, 3+], M: [1, 3+]}
    reference: np.diagflat(x, offset)
    pt: torch.diagflat(x, offset)
    tf: tf.experimental.numpy.diagflat(x, offset)
    pd: paddle.diagflat(x, offset)
    ms: mindspore.ops.diagflat(x, offset)
  diag_embed:
    params:
      x: {tensor: *moved, shape: [..., N]}
      offset: *offset
      axes: {choice: [[-2, -1], [0, 1], [-1, 0]], default: [-2, -1]}
      fill: *background
    sizes: {N: [1, 4+]}
    reference: np.moveaxis(ref.indexing.diag_embed(x, offset, fill), [-2, -1], axes)
    pt: {call: "torch.diag_embed(x, offset, axes[0], axes[1])", when: fill == 0}
    tf: {call: "tf.linalg.diag(x, k=offset, padding_value=tf.cast(fill, x.dtype))", when: "axes == [-2, -1]"}
    pd: {call: "paddle.diag_embed(x, offset, axes[0], axes[1])", when: fill == 0}
    ms: {call: "mindspore.ops.diag_embed(x, offset, axes[0], axes[1])", when: fill == 0}
    forms:
      rectangular:
        params: {x: {tensor: *moved, shape: [..., N]}, rows: {int: [N, N + 2]}, columns: {int: [N, "N + 2 if rows == N else N"]}}
        reference: ref.indexing.diagonal_scatter(np.zeros((*x.shape[:-1], rows, columns), x.dtype), x, 0)
        pt: {call: "torch.diagonal_scatter(x.new_zeros([*x.shape[:-1], rows, columns]), x, 0, -2, -1)", composed: true}
        tf: tf.linalg.diag(x, num_rows=rows, num_cols=columns)
        pd: &square {missing: The result is always square.}
        ms: *square
  diagonal:
    params: {x: {tensor: *moved, rank: [2, 4]}, offset: {int: [-2, 2]}, order: {permutation: x}}
    reference: np.diagonal(x, offset, *order[:2])
    pt: torch.diagonal(x, offset, order[0], order[1])
    tf: tf.experimental.numpy.diagonal(x, offset, order[0], order[1])
    pd: paddle.diagonal(x, offset, order[0], order[1])
    ms: mindspore.ops.diagonal(x, offset, order[0], order[1])
  diagonal_scatter:
    params:
      x: *matrices
      offset: {int: [1 - N, M - 1]}
      values: {<<: *like, shape: [..., "min(N + min(offset, 0), M - max(offset, 0))"]}
      swapped: *off  # The same diagonal, named with the axes in the other order.
    sizes: {N: [1, 4+], M: [1, 4+]}
    reference: ref.indexing.diagonal_scatter(x, values, offset)
    pt: torch.diagonal_scatter(x, values, -offset, -1, -2) if swapped else torch.diagonal_scatter(x, values, offset, -2, -1)
    tf: tf.linalg.set_diag(x, values, k=offset)
    pd: paddle.diagonal_scatter(x, values, offset, x.ndim - 2, x.ndim - 1)
    ms:
      call: mindspore.ops.diagonal_scatter(x, values, offset, x.ndim - 2, x.ndim - 1)
      when: max(x.shape[-2:]) < 8192
      note: It builds a square matrix of the longer side, which takes gigabytes past that.
    conventions:
      - {targets: ms, when: np.isinf(x).any() or np.isinf(values).any(), fact: ops.diagonal_scatter is documented not to support infinities.}
    forms:
      band:
        note: Several diagonals, the highest first. align says where the shorter ones lie in their rows, above and below the main one.
        params:
          x: *matrices
          lower: {int: [1 - N, M - 2]}
          upper: {int: [lower + 1, M - 1]}
          values: {<<: *like, shape: [..., upper - lower + 1, "min(N + min(upper, 0), M - max(lower, 0))"]}
          align: [RIGHT_LEFT, LEFT_RIGHT, LEFT_LEFT, RIGHT_RIGHT]
          blank: bool  # Whether the rest of the matrix is zero.
        sizes: {N: [2, 4+], M: [2, 4+]}
        reference: ref.indexing.band_scatter(np.zeros_like(x) if blank else x, values, lower, upper, align)
        conventions: []
        pt: &one_diagonal {missing: It writes one diagonal.}
        tf: >-
          tf.linalg.set_diag(x, values, k=(lower, upper), align=align) if not blank else
          tf.linalg.diag(values, k=(lower, upper), num_rows=x.shape[-2], num_cols=x.shape[-1], padding_value=tf.cast(0, x.dtype), align=align)
        pd: *one_diagonal
        ms: *one_diagonal
  tril:
    params: {x: *matrices, offset: *offset}
    sizes: *sides
    reference: np.tril(x, offset)
    pt: torch.tril(x, offset)
    tf: tf.experimental.numpy.tril(x, offset)
    pd: paddle.tril(x, offset)
    ms: mindspore.ops.tril(x, offset)
  triu:
    params: {x: *matrices, offset: *offset}
    sizes: *sides
    reference: np.triu(x, offset)
    pt: torch.triu(x, offset)
    tf: tf.experimental.numpy.triu(x, offset)
    pd: paddle.triu(x, offset)
    ms: mindspore.ops.triu(x, offset)

  # Converting indices
  one_hot:
    params:
      index: {tensor: int64, rank: [0, 3], index: classes}
      classes: {int: [1, 6]}
      axis: {choice: [-1, 0], default: -1}
      on_value: {choice: [1, 5], default: 1}
      off_value: {choice: [0, -2], default: 0}
      dtype: {choice: [float32, int32, float64], default: float32}
    reference: np.moveaxis(np.where(np.eye(classes, dtype=bool)[index], on_value, off_value), -1, axis)
    pt: {call: "torch.nn.functional.one_hot(index, classes)", when: &zeros_and_ones axis == -1 and on_value == 1 and off_value == 0}
    tf: {call: "tf.one_hot(index, classes, tf.cast(on_value, dtype), tf.cast(off_value, dtype), axis, dtype)", returns: dtype}
    pd: {call: "paddle.nn.functional.one_hot(index, classes)", when: *zeros_and_ones, returns: float32}
    ms: mindspore.ops.one_hot(index, classes, on_value, off_value, axis)
    conventions:
      - targets: [tf, ms]
        when: (index >= classes).any()
        fact: Every position that no index names is documented to get off_value, so an index past the end gives a row of zeros.
  unravel_index:
    params:
      shape: {ints: [1, 5], length: [1, 4]}
      flat: {tensor: [int64, int32], shape: [K], index: math.prod(shape)}
      order: {choice: [C, F], default: C}
    sizes: {K: [1, 5+]}
    reference: np.unravel_index(flat, shape, order)
    returns: index
    pt: {call: "torch.unravel_index(flat, shape)", when: order == "C"}
    tf: {call: "tf.unstack(tf.unravel_index(flat, tf.constant(shape, flat.dtype)))", when: order == "C"}
    pd: {missing: No function turns flat indices into coordinates.}
    ms: mindspore.numpy.unravel_index(flat, tuple(shape), order)
    conventions:
      - {targets: ms, when: (flat >= math.prod(shape)).any(), fact: mindspore.numpy.unravel_index is documented to clip an index past the end.}
