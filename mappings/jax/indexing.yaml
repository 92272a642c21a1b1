format: 1
extends: builtin
imports: [flax.linen]
templates:
  - &moved [float32, int64, bool, bfloat16, complex64]
  - &only_jax {pt: null, tf: null, pd: null, ms: null}
  - &filled
    targets: jx
    when: &past_the_axis (index >= x.shape[axis]).any()
    behaves_as: reference(x=ref.indexing.with_invalid(x, axis))
    fact: The default mode, fill, is documented to give NaN, the least signed integer or True for an index out of range.
  - &clamped
    targets: jx
    fact: A subscript is documented to clip an index that is out of range.
  - &dropped
    targets: jx
    when: *past_the_axis
    behaves_as: ref.indexing.cropped(reference(x=ref.indexing.with_zeros(x, [axis])), x.shape)
    fact: An update at an index out of range is documented to be dropped.
  - &point_dropped
    <<: *dropped
    when: (index >= x.shape[:depth]).any()
    behaves_as: ref.indexing.cropped(reference(x=ref.indexing.with_zeros(x, range(depth))), x.shape)
  - &row_dropped {<<: *dropped, when: (index >= len(x)).any(), behaves_as: "reference(x=ref.indexing.with_zeros(x, [0]))[:-1]"}
  - &row_filled {<<: *filled, when: (index >= len(weight)).any(), behaves_as: "reference(weight=ref.indexing.with_invalid(weight, 0))"}
  - &broadcast
    targets: jx
    when: values.shape != index.shape
    behaves_as: reference(values=np.broadcast_to(values, index.shape))
    fact: An update is documented as NumPy's assignment to a subscript, which broadcasts the values.
  - &anywhere  # Indices on both sides of the range, and what is done with those outside.
    x: {tensor: [float32, int32, bfloat16], shape: [N, ...]}
    index: {tensor: [int64, int32], shape: [K], range: [-9, 9]}
    mode: [drop, clip]
    wraps: [true, false]
operators:
  # Reading
  select:
    jx: jax.lax.index_in_dim(x, at, axis, keepdims=False)
  gather:
    jx: {call: "jax.numpy.take(x, index, axis)", defaults: {mode: fill}}
    conventions: [*filled]
    forms:
      batched: {jx: &of_each_batch {call: "x[np.arange(len(x))[:, None], index]", composed: true}, conventions: []}
      modes:
        <<: *only_jax
        params: *anywhere
        sizes: {N: [1, 6+], K: [1, 6+]}
        conventions: []
        reference: np.concatenate([x, np.full_like(x[:1], 7)])[ref.indexing.bounded(index, len(x), mode, wraps)]
        jx: x.at[index].get(mode=mode, fill_value=7, wrap_negative_indices=wraps)
  take_along_axis:
    jx: {call: "jax.numpy.take_along_axis(x, index, axis)", defaults: {mode: fill}}
    conventions: [*filled]
  take:
    jx: {call: "jax.numpy.take(x, index)", defaults: {mode: fill}}
    conventions: [{<<: *filled, when: (index >= x.size).any(), behaves_as: "ref.indexing.with_invalid(x.ravel(), 0)[index]"}]
    forms:
      outside: {jx: "jax.numpy.take(x, index, axis, mode=mode)", conventions: []}
  gather_nd:
    jx: x[tuple(index.T)]
    conventions:
      - <<: *clamped
        when: (index >= x.shape[:depth]).any()
        behaves_as: reference(index=np.minimum(index, np.subtract(x.shape[:depth], 1)))
    forms:
      batched: {jx: *of_each_batch, conventions: []}
  masked_select:
    jx: jax.numpy.extract(*jax.numpy.broadcast_arrays(mask, x))
    forms:
      slices: {jx: "x[(slice(None),) * axis + (mask,)]"}
  getitem:
    jx: x[(slice(None),) * before + (None,) * new + (slice(None),) * between + (index,) + (None,) * after + (index,) * again]
    conventions:
      - <<: *clamped
        when: (index >= min(x.shape)).any()
        behaves_as: >-
          x[(slice(None),) * before + (None,) * new + (slice(None),) * between + (np.minimum(index, x.shape[before + between] - 1),)
          + (None,) * after + (np.minimum(index, x.shape[before + between + 1] - 1),) * again]
  embedding:
    jx: {call: "jax.numpy.take(weight, index, 0)", when: &plain padding_idx is None and not scale_grad_by_freq}
    conventions: [*row_filled]
    forms:
      layer: {jx: {call: "layer(flax.linen.Embed(*weight.shape), embedding=weight)(index)", when: *plain}}
  embedding_bag:
    jx:
      call: >-
        {"sum": jax.numpy.sum, "mean": jax.numpy.mean, "max": jax.numpy.max}[mode](
        weight[index] if per_sample_weights is None else weight[index] * per_sample_weights[..., None], 1)
      when: padding_idx is None and (mode == "sum" or per_sample_weights is None)
      composed: true

  # Writing single elements along an axis
  scatter:
    jx: jax.numpy.put_along_axis(x, index, values, axis, inplace=False)
    conventions: [*dropped, *broadcast]
  scatter_add:
    jx: >-
      x.at[(*np.indices(index.shape, sparse=True)[:range(x.ndim)[axis]], index, *np.indices(index.shape, sparse=True)[axis:][1:])].add(values)
    conventions: [*dropped, *broadcast]
  scatter_reduce:
    jx:
      call: >-
        x.at[(*np.indices(index.shape, sparse=True)[:range(x.ndim)[axis]], index, *np.indices(index.shape, sparse=True)[axis:][1:])].add(values)
        if reduce == "sum" else
        x.at[(*np.indices(index.shape, sparse=True)[:range(x.ndim)[axis]], index, *np.indices(index.shape, sparse=True)[axis:][1:])].multiply(values)
        if reduce == "prod" else
        x.at[(*np.indices(index.shape, sparse=True)[:range(x.ndim)[axis]], index, *np.indices(index.shape, sparse=True)[axis:][1:])].max(values)
        if reduce == "amax" else
        x.at[(*np.indices(index.shape, sparse=True)[:range(x.ndim)[axis]], index, *np.indices(index.shape, sparse=True)[axis:][1:])].min(values)
      when: include_self and reduce != "mean"
    conventions: [*dropped, *broadcast]

  # Writing at coordinates
  index_put:
    jx: x.at[tuple(index.T)].set(values)
    conventions: [*point_dropped]
  setitem:
    jx: x.at[(slice(None),) * before + (None,) * new + (slice(None),) * between + (index,) + (None,) * after + (index,) * again].set(values)
    conventions:
      - <<: *dropped
        when: (index >= min(x.shape)).any()
        behaves_as: ref.indexing.cropped(reference(x=ref.indexing.with_zeros(x, range(before + between, before + between + 1 + again))), x.shape)
  scatter_nd_add:
    jx: x.at[tuple(index.T)].add(values)
    conventions: [*point_dropped]
  scatter_nd:
    jx: {call: "jax.numpy.zeros(shape, values.dtype).at[tuple(index.T)].add(values)", composed: true}
  sparse_to_dense:
    jx: {call: "jax.numpy.full(shape, fill, values.dtype).at[rows, columns].set(values)", composed: true}

  # Writing whole slices
  index_add:
    jx: {call: "x.at[(slice(None),) * range(x.ndim)[axis] + (index,)].add(values)", when: alpha == 1}
    conventions: [*dropped]
    forms:
      modes:
        <<: *only_jax
        params: {<<: *anywhere, values: {tensor: any, dtype: x, shape: [K, ...]}, subtracts: bool}
        sizes: {N: [1, 6+], K: [1, 6+]}
        conventions: []
        reference: >-
          ref.indexing.update(ref.indexing.with_zeros(x, [0]), (ref.indexing.bounded(index, len(x), mode, wraps),),
          -values if subtracts else values, "sum")[:-1]
        jx: >-
          x.at[index].subtract(values, mode=mode, wrap_negative_indices=wraps) if subtracts
          else x.at[index].add(values, mode=mode, wrap_negative_indices=wraps)
  index_copy:
    jx: x.at[index].set(values, unique_indices=True)
    conventions: [*row_dropped]
  index_reduce:
    jx: {call: "x.at[index].max(values) if reduce == 'amax' else x.at[index].min(values)", when: include_self}
    conventions: [*row_dropped]
  index_fill:
    jx: &fill x.at[(slice(None),) * range(x.ndim)[axis] + (index,)].set(np.array(fill, x.dtype))
    conventions: [*dropped]
    forms:
      ends: {jx: *fill}
  select_scatter:
    jx: x.at[(slice(None),) * range(x.ndim)[axis] + (at,)].set(values)
    conventions: [{<<: *dropped, when: "not -x.shape[axis] <= at < x.shape[axis]", behaves_as: x}]
    forms:
      masks: {jx: "x.at[None, :, ..., at].set(values[None])"}
  slice_scatter:
    jx: x.at[(slice(None),) * range(x.ndim)[axis] + (slice(start, stop, step),)].set(values)

  # Writing under a mask
  masked_fill:
    jx: jax.numpy.where(mask, fill, x)
  masked_scatter:
    jx: jax.numpy.place(x, mask, values, inplace=False)

  # Diagonals and triangles
  diag:
    jx: {call: "jax.numpy.diag(x, offset)", when: fill == 0}
    forms:
      toeplitz:
        <<: *only_jax
        note: Every diagonal is constant. Without a first row, it is the conjugate of the first column.
        params: {column: {tensor: *moved, shape: [..., N]}, row: {tensor: any, dtype: column, shape: [..., M], optional: true}}
        sizes: {N: [1, 5+], M: [1, 5+]}
        reference: ref.indexing.toeplitz(column, row)
        jx: jax.scipy.linalg.toeplitz(column, row)
  diagflat:
    jx: jax.numpy.diagflat(x, offset)
  diag_embed:
    jx:
      call: >-
        jax.numpy.moveaxis(jax.numpy.full((*x.shape[:-1], *[x.shape[-1] + abs(offset)] * 2), fill, x.dtype).at[...,
        np.arange(x.shape[-1]) + max(-offset, 0), np.arange(x.shape[-1]) + max(offset, 0)].set(x), [-2, -1], axes)
      composed: true
  diagonal:
    jx: jax.numpy.diagonal(x, offset, order[0], order[1])
  diagonal_scatter:
    jx:
      call: x.at[..., np.arange(values.shape[-1]) + max(-offset, 0), np.arange(values.shape[-1]) + max(offset, 0)].set(values)
      composed: true
  tril:
    jx: jax.numpy.tril(x, offset)
  triu:
    jx: jax.numpy.triu(x, offset)

  # Converting indices
  one_hot:
    jx: {call: "jax.nn.one_hot(index, classes, dtype=dtype_of(dtype), axis=axis)", when: on_value == 1 and off_value == 0, returns: dtype}
    conventions:
      - targets: jx
        when: (index >= classes).any()
        behaves_as: np.moveaxis(1.0 * (index[..., None] == np.arange(classes)), -1, axis)
        fact: An index out of range is documented to be encoded as zeros.
  unravel_index:
    jx: {call: "jax.numpy.unravel_index(flat, shape)", when: order == "C"}
    conventions:
      - targets: jx
        when: (flat >= math.prod(shape)).any()
        behaves_as: reference(flat=np.minimum(flat, math.prod(shape) - 1))
        fact: An index out of range is documented to be clipped to the nearest valid one.
