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
  - &repeats Where an index is repeated, which of its values is kept is not defined.
operators:
  # Reading
  select:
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
    pd: paddle.gather(x, index, axis)
    ms: mindspore.ops.gather(x, index, axis)
    note: Takes whole slices. torch.gather takes single elements; see take_along_axis.
  take_along_axis:
    params: *elements
    reference: x[ref.indexing.along(index, axis)]
    pt: torch.gather(x, axis, index)
    tf: tf.experimental.numpy.take_along_axis(x, index, axis)
    pd: paddle.take_along_axis(x, index, axis)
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
  gather_nd:
    params: *points
    sizes: {K: [0, 5+]}
    reference: x[tuple(index.T)]
    pt: x[tuple(index.T)]
    tf: tf.gather_nd(x, index)
    pd: paddle.gather_nd(x, index)
    ms: mindspore.ops.gather_nd(x, index)
  masked_select:
    params: {x: *array, mask: {tensor: bool, broadcast: x}}
    reference: ref.indexing.masked_select(x, mask)
    pt: torch.masked_select(x, mask)
    tf: tf.boolean_mask(x, tf.broadcast_to(mask, x.shape))
    pd: paddle.masked_select(x, mask)
    ms: {call: "mindspore.ops.masked_select(x, mask)", dtypes: [float32, int64, bool, complex64]}
  embedding:
    params: {weight: {tensor: float, shape: [V, D]}, index: {tensor: [int64, int32], shape: [..., L], index: V}}
    sizes: {V: [1, 6+], D: [1, 4+], L: [1, 4+]}
    reference: weight[index]
    pt: torch.nn.functional.embedding(index, weight)
    tf: tf.nn.embedding_lookup(weight, index)
    pd: {call: "paddle.nn.functional.embedding(index, weight)", note: "padding_idx zeroes the output, where PyTorch zeroes only the gradient."}
    ms: layer(mindspore.nn.Embedding(*weight.shape), embedding_table=weight)(index)
    forms:
      layer:
        pt: layer(torch.nn.Embedding(*weight.shape), weight=weight)(index)
        pd: layer(paddle.nn.Embedding(*weight.shape), weight=weight)(index)
  embedding_bag:
    params: {weight: {tensor: float, shape: [V, D]}, index: {tensor: int64, shape: [B, L], index: V}, mode: [sum, mean, max]}
    sizes: {V: [1, 6+], D: [1, 4+], B: [1, 3+], L: [1, 4+]}
    accuracy: normal
    reference: '{"sum": np.sum, "mean": np.mean, "max": np.max}[mode](weight[index], 1)'
    pt: torch.nn.functional.embedding_bag(index, weight, mode=mode)
    tf: {call: "tf.nn.embedding_lookup_sparse(weight, tf.RaggedTensor.from_tensor(index), None, mode)", when: mode != "max"}
    pd:
      call: '{"sum": paddle.sum, "mean": paddle.mean, "max": paddle.amax}[mode](paddle.nn.functional.embedding(index, weight), 1)'
      composed: true
    ms:
      call: '{"sum": mindspore.ops.sum, "mean": mindspore.ops.mean, "max": mindspore.ops.amax}[mode](mindspore.ops.gather(weight, index, 0), 1)'
      composed: true

  # Writing single elements along an axis
  scatter:
    params: {<<: *elements, values: *element_values}
    reference: ref.indexing.scatter(x, axis, index, values)
    pt: torch.scatter(x, axis, index, values)
    tf:
      call: >-
        tf.tensor_scatter_nd_update(x, tf.where(np.eye(x.ndim, dtype=bool)[axis], tf.reshape(index, [-1, 1]), tf.where(index >= 0)),
        tf.reshape(values, [-1]))
      composed: true
    pd: paddle.put_along_axis(x, index, values, axis)
    ms: mindspore.ops.scatter(x, axis, index, values)
    conventions:
      - {when: "ref.indexing.hits(x, ref.indexing.along(index, axis)) > 1", fact: *repeats}
      - {targets: ms, when: &past_the_end "(index >= x.shape[axis]).any()", fact: An index out of range is documented as undefined behaviour.}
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
    conventions: [{when: "ref.indexing.hits(x, tuple(index.T)) > 1", fact: *repeats}]
  scatter_nd_add:
    params: {<<: *points, x: {tensor: *summed, rank: [1, 4]}, values: *point_values}
    sizes: {K: [0, 5+]}
    accuracy: normal
    reference: ref.indexing.update(x, tuple(index.T), values, "sum")
    pt: torch.index_put(x, tuple(index.T), values, accumulate=True)
    tf: tf.tensor_scatter_nd_add(x, index, values)
    pd: paddle.scatter_nd_add(x, index, values)
    ms: mindspore.ops.tensor_scatter_add(x, index, values)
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
    pd: paddle.scatter_nd(index, values, shape)
    ms: mindspore.ops.scatter_nd(index, values, tuple(shape))
  sparse_to_dense:
    params:
      shape: {ints: [1, 5], length: 2}
      rows: {tensor: int64, shape: [K], index: "shape[0]", structure: unique}
      columns: {tensor: int64, shape: [K], index: "shape[1]"}
      values: {tensor: [float32, float64, int64], shape: [K]}
    sizes: {K: [1, "shape[0]"]}
    reference: ref.indexing.update(np.zeros(shape, values.dtype), (rows, columns), values)
    pt: torch.sparse_coo_tensor(torch.stack([rows, columns]), values, shape, check_invariants=True).to_dense()
    tf: tf.sparse.to_dense(tf.sparse.reorder(tf.SparseTensor(tf.stack([rows, columns], 1), values, shape)))
    pd: paddle.sparse.sparse_coo_tensor(paddle.stack([rows, columns]), values, shape, stop_gradient=values.stop_gradient).to_dense()
    ms: mindspore.COOTensor(mindspore.ops.stack([rows, columns], 1), values, tuple(shape)).to_dense()

  # Writing whole slices
  index_add:
    params: {<<: *slices, x: {tensor: *summed, rank: [1, 4]}, values: *slice_values}
    sizes: {K: [1, 4+]}
    accuracy: normal
    reference: ref.indexing.update(x, ref.indexing.slices(x, axis, index), values, "sum")
    pt: torch.index_add(x, axis, index, values)
    tf: {call: "tf.tensor_scatter_nd_add(x, index[:, None], values)", when: "axis in (0, -x.ndim)"}
    pd: paddle.index_add(x, index, axis, values)
    ms: {call: "mindspore.ops.index_add(mindspore.Parameter(x.copy()), cast(index, 'int32'), values, axis)", grad: false}
  index_copy:
    params:
      x: {tensor: *moved, shape: [N, ...]}
      index: {tensor: int64, shape: [K], index: N, structure: unique}
      values: {<<: *like, shape: [K, ...]}
    sizes: {N: [1, 6+], K: [1, N]}
    reference: ref.indexing.update(x, (index,), values)
    pt: torch.index_copy(x, 0, index, values)
    tf: tf.tensor_scatter_nd_update(x, index[:, None], values)
    pd: paddle.scatter(x, index, values)
    ms: mindspore.ops.TensorScatterUpdate()(x, index[:, None], values)
  index_reduce:
    params:
      x: {tensor: [float32, float64, int32], shape: [N, ...]}
      index: {tensor: int64, shape: [K], index: N}
      values: {<<: *like, shape: [K, ...]}
      reduce: [amax, amin]
    sizes: {N: [1, 5+], K: [1, 5+]}
    reference: ref.indexing.update(x, (index,), values, reduce)
    pt: torch.index_reduce(x, 0, index, values, reduce)
    tf: tf.tensor_scatter_nd_max(x, index[:, None], values) if reduce == "amax" else tf.tensor_scatter_nd_min(x, index[:, None], values)
    pd: paddle.put_along_axis(x, index.reshape([-1] + [1] * (x.ndim - 1)).expand(values.shape), values, 0, reduce)
    ms: >-
      mindspore.ops.tensor_scatter_max(x, index[:, None], values) if reduce == "amax"
      else mindspore.ops.tensor_scatter_min(x, index[:, None], values)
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
    params: {x: {tensor: *moved, shape: [N]}, offset: *offset}
    sizes: {N: [0, 5+]}
    reference: np.diag(x, offset)
    pt: torch.diag(x, offset)
    tf: tf.experimental.numpy.diag(x, offset)
    pd: paddle.diag(x, offset)
    ms: {call: "mindspore.numpy.diag(x, offset)", dtypes: [float32, int64, bool], note: ops.diag takes no offset.}
  diagflat:
    params: {x: {tensor: *moved, shape: [N, M]}, offset: *offset}
    sizes: {N: [1, 3+], M: [1, 3+]}
    reference: np.diagflat(x, offset)
    pt: torch.diagflat(x, offset)
    tf: tf.experimental.numpy.diagflat(x, offset)
    pd: paddle.diagflat(x, offset)
    ms: mindspore.ops.diagflat(x, offset)
  diag_embed:
    params: {x: {tensor: *moved, shape: [..., N]}, offset: *offset}
    sizes: {N: [1, 4+]}
    reference: ref.indexing.diag_embed(x, offset)
    pt: torch.diag_embed(x, offset)
    tf: tf.linalg.diag(x, k=offset)
    pd: paddle.diag_embed(x, offset)
    ms: mindspore.ops.diag_embed(x, offset)
  diagonal:
    params: {x: {tensor: *moved, rank: [2, 4]}, offset: {int: [-2, 2]}, order: {permutation: x}}
    reference: np.diagonal(x, offset, *order[:2])
    pt: torch.diagonal(x, offset, *order[:2])
    tf: tf.experimental.numpy.diagonal(x, offset, *order[:2])
    pd: paddle.diagonal(x, offset, *order[:2])
    ms: mindspore.ops.diagonal(x, offset, *order[:2])
  diagonal_scatter:
    params:
      x: *matrices
      offset: {int: [1 - N, M - 1]}
      values: {<<: *like, shape: [..., "min(N + min(offset, 0), M - max(offset, 0))"]}
    sizes: {N: [1, 4+], M: [1, 4+]}
    reference: ref.indexing.diagonal_scatter(x, values, offset)
    pt: torch.diagonal_scatter(x, values, offset, -2, -1)
    tf: tf.linalg.set_diag(x, values, k=offset)
    pd: paddle.diagonal_scatter(x, values, offset, x.ndim - 2, x.ndim - 1)
    ms: mindspore.ops.diagonal_scatter(x, values, offset, x.ndim - 2, x.ndim - 1)
    conventions:
      - {targets: ms, when: np.isinf(x).any() or np.isinf(values).any(), fact: ops.diagonal_scatter is documented not to support infinities.}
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
    params: {index: {tensor: int64, rank: [0, 3], index: classes}, classes: {int: [1, 6]}}
    reference: np.eye(classes, dtype=int)[index]
    pt: torch.nn.functional.one_hot(index, classes)
    tf: {call: "tf.one_hot(index, classes)", returns: float32}
    pd: {call: "paddle.nn.functional.one_hot(index, classes)", returns: float32}
    ms: mindspore.ops.one_hot(index, classes)
    conventions:
      - targets: [tf, ms]
        when: (index >= classes).any()
        fact: Every position that no index names is documented to get off_value, so an index past the end gives a row of zeros.
  unravel_index:
    params: {shape: {ints: [1, 5], length: [1, 4]}, flat: {tensor: [int64, int32], shape: [K], index: math.prod(shape)}}
    sizes: {K: [1, 5+]}
    reference: np.unravel_index(flat, shape)
    returns: index
    pt: torch.unravel_index(flat, shape)
    tf: tf.unstack(tf.unravel_index(flat, tf.constant(shape, flat.dtype)))
    pd: {missing: No function turns flat indices into coordinates.}
    ms: mindspore.numpy.unravel_index(flat, tuple(shape))
    conventions:
      - {targets: ms, when: (flat >= math.prod(shape)).any(), fact: mindspore.numpy.unravel_index is documented to clip an index past the end.}
