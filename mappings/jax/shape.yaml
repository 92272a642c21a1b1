format: 1
extends: builtin
operators:
  # Changing the axes
  reshape:
    jx: jax.numpy.reshape(x, shape)
  flatten:
    jx: jax.lax.collapse(x, start, range(x.ndim)[end] + 1)
    forms:
      ravel: {jx: jax.numpy.ravel(x)}
      column_major: {jx: "jax.numpy.ravel(x, 'F')"}
  unflatten:
    jx: {call: "jax.numpy.reshape(x, [*x.shape[:axis], *sizes, *x.shape[axis:][1:]])", composed: true}
  squeeze:
    jx: {call: "jax.numpy.squeeze(x, axis)", when: "axis is None or x.shape[axis] == 1", note: Raises if the axis is not of size 1.}
  unsqueeze:
    jx: jax.numpy.expand_dims(x, axis)
  atleast_1d:
    jx: jax.numpy.atleast_1d(x)
  atleast_2d:
    jx: jax.numpy.atleast_2d(x)
  atleast_3d:
    jx: jax.numpy.atleast_3d(x)
  transpose:
    jx: jax.numpy.swapaxes(x, axis0, axis1)
    forms:
      t: {jx: jax.numpy.transpose(x)}
      adjoint: {jx: {call: jax.numpy.matrix_transpose(x).conj(), composed: true}}
  permute:
    jx: jax.numpy.transpose(x, axes)
  movedim:
    jx: jax.numpy.moveaxis(x, source, destination)

  # Joining
  concat:
    jx: jax.numpy.concatenate([x, y, x], axis)
  stack:
    jx: jax.numpy.stack([x, y], axis)
  hstack:
    jx: jax.numpy.hstack([x, y])
  vstack:
    jx: jax.numpy.vstack([x, y])
  dstack:
    jx: jax.numpy.dstack([x, y])
  column_stack:
    jx: jax.numpy.column_stack([x, y])
  block_diag:
    jx: jax.scipy.linalg.block_diag(x, y)
  pad_sequence:
    jx: {missing: No function pads a list of arrays to one length.}

  # Splitting
  split:
    jx: jax.numpy.split(x, [n], axis)
  chunk:
    jx: jax.numpy.split(x, list(range(0, x.shape[axis], -(-x.shape[axis] // chunks)))[1:], axis) if x.shape[axis] % chunks else jax.numpy.split(x, chunks, axis)
  tensor_split:
    jx: jax.numpy.array_split(x, sections, axis)
  hsplit:
    jx: jax.numpy.hsplit(x, [at])
  vsplit:
    jx: jax.numpy.vsplit(x, [at])
  dsplit:
    jx: jax.numpy.dsplit(x, [at])
  unbind:
    jx: jax.numpy.unstack(x, axis=axis)

  # Repeating
  tile:
    jx: jax.numpy.tile(x, repeats)
  repeat_interleave:
    jx: >-
      jax.numpy.repeat(x, repeats, axis, total_repeat_length=repeats * (x.size if axis is None else x.shape[axis])) if states_size
      else jax.numpy.repeat(x, repeats, axis)
  broadcast_to:
    jx: jax.numpy.broadcast_to(x, shape)
  broadcast_tensors:
    jx: jax.numpy.broadcast_arrays(x, y)
  broadcast_shapes:
    jx: jax.numpy.array(jax.numpy.broadcast_shapes(tuple(a), tuple(b)))
  meshgrid:
    jx: {call: "jax.numpy.meshgrid(x, y, z, indexing=indexing)", defaults: {indexing: xy}}
  cartesian_prod:
    jx: {call: "jax.numpy.stack([jax.numpy.repeat(x, y.size), jax.numpy.tile(y, x.size)], -1)", composed: true}
  combinations:
    jx: {missing: No function lists combinations.}

  # Reordering
  flip:
    jx: jax.numpy.flip(x, axes)
  fliplr:
    jx: jax.numpy.fliplr(x)
  flipud:
    jx: jax.numpy.flipud(x)
  roll:
    jx: jax.numpy.roll(x, shifts, axes)
  rot90:
    jx: jax.numpy.rot90(x, k, tuple(order[:2]))
  reverse_sequence:
    jx:
      call: >-
        jax.numpy.take_along_axis(x, jax.numpy.where(np.arange(x.shape[1]) < lengths[:, None],
        lengths[:, None] - 1 - np.arange(x.shape[1]), np.arange(x.shape[1])), 1)
      composed: true
  pixel_shuffle:
    jx:
      call: >-
        jax.lax.reshape(x.reshape(len(x), x.shape[1] // factor**2, factor, factor, *x.shape[2:]),
        (len(x), x.shape[1] // factor**2, x.shape[2] * factor, x.shape[3] * factor), (0, 1, 4, 2, 5, 3))
      composed: true
  pixel_unshuffle:
    jx:
      call: >-
        jax.lax.reshape(x.reshape(*x.shape[:2], x.shape[2] // factor, factor, x.shape[3] // factor, factor),
        (len(x), x.shape[1] * factor**2, x.shape[2] // factor, x.shape[3] // factor), (0, 1, 3, 5, 2, 4))
      composed: true
  channel_shuffle:
    jx: {call: "jax.lax.reshape(x.reshape(len(x), groups, x.shape[1] // groups, *x.shape[2:]), x.shape, (0, 2, 1, 3, 4))", composed: true}

  # Views and copies
  narrow:
    jx: jax.lax.slice_in_dim(x, start, start + length, axis=axis)
    forms:
      dynamic:
        jx: jax.lax.dynamic_slice_in_dim(x, start, length, axis)
        conventions:
          - targets: jx
            when: start + length > x.shape[axis]
            behaves_as: reference(start=x.shape[axis] - length)
            fact: A dynamic slice that would overrun the array is documented to start earlier, and keep its size.
  strided_slice:
    jx: x[:, start:stop:step]
    forms:
      masks:
        jx: x[(None,) * new + (slice(None, None, step), ..., at)]
        conventions:
          - targets: jx
            when: at >= x.shape[-1]
            behaves_as: reference(at=-1)
            fact: A subscript is documented to clip an index that is out of range.
  as_strided:
    jx: {call: "x[offset + np.tensordot(strides, np.indices(shape), 1)]", composed: true}
  clone:
    jx: jax.numpy.copy(x)
    forms:
      as_tensor: {jx: jax.numpy.asarray(x)}
  view_as_real:
    jx: {call: "x.view(x.real.dtype).reshape(*x.shape, 2) if x.ndim else x[None].view(x.real.dtype)", grad: false}
  view_as_complex:
    jx: x.view("complex64" if x.dtype == "float32" else "complex128").squeeze(-1)
