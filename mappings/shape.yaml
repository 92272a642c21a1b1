# Operators that rearrange values. Their kernels copy bytes, so one dtype of each kind stands for the rest.
format: 1
defaults: {accuracy: exact}
templates:
  - &moved [float32, int64, bool, bfloat16, complex64]
  - &any {tensor: *moved, rank: [0, 4]}
  - &array {tensor: *moved, rank: [1, 4]}
  - &matrices {tensor: *moved, rank: [2, 4]}
  - &like {tensor: *moved, dtype: x}
  - &format {choice: [NCHW, NHWC], default: NCHW}  # How Paddle is given the image. The result is the same.
  - &off {choice: [false, true], default: false}
  - &image_sizes {N: [1, 2+], C: [1, 3+], H: [1, 3+], W: [1, 3+]}
operators:
  # Changing the axes
  reshape:
    params: {x: *any, shape: {reshape: x}}
    reference: np.reshape(x, shape)
    pt: torch.reshape(x, shape)
    tf: tf.reshape(x, shape)
    pd: paddle.reshape(x, shape)
    ms: mindspore.ops.reshape(x, tuple(shape))
    conventions:
      - {targets: pd, when: 0 in shape, fact: "In paddle.reshape, a size of 0 stands for the size that x has on that axis."}
  flatten:
    params: {x: *array, start: {int: [0, x.ndim - 1]}, end: {int: [start, x.ndim - 1]}}
    reference: ref.shape.flatten(x, start, end)
    pt: {call: "torch.flatten(x, start, end)", defaults: {start_dim: 0}}
    tf: {call: "tf.reshape(x, [*x.shape[:start], x.shape[start:end + 1].num_elements(), *x.shape[end + 1:]])", composed: true}
    pd: {call: "paddle.flatten(x, start, end)", defaults: {start_axis: 0}}
    ms: {call: "mindspore.ops.flatten(x, start_dim=start, end_dim=end)", defaults: {start_dim: 1}}
    forms:
      layer: {pt: "torch.nn.Flatten(start, end)(x)", pd: "paddle.nn.Flatten(start, end)(x)", ms: "mindspore.nn.Flatten(start, end)(x)"}
      ravel:
        params: {x: *any}
        reference: np.ravel(x)
        pt: torch.ravel(x)
        tf: tf.experimental.numpy.ravel(x)
        pd: paddle.ravel(x)
        ms: mindspore.ops.ravel(x)
      column_major:
        params: {x: *array}
        reference: np.ravel(x.T)
        pt: {call: "torch.ravel(permute(x, range(x.ndim)[::-1]))", composed: true}
        tf: {missing: tf.experimental.numpy.ravel has no order.}
        pd: {missing: paddle.ravel has no order.}
        ms: mindspore.ops.flatten(x, "F", start_dim=0)
  unflatten:
    params:
      x: *array
      axis: {axis: x}
      sizes: {value: "[math.gcd(x.shape[axis], 6), x.shape[axis] // math.gcd(x.shape[axis], 6)]"}
    reference: x.reshape(*x.shape[:axis], *sizes, *x.shape[axis:][1:])
    pt: torch.unflatten(x, axis, sizes)
    tf: {call: "tf.reshape(x, [*x.shape[:axis], *sizes, *x.shape[axis:][1:]])", composed: true}
    pd: paddle.unflatten(x, axis, sizes)
    ms: mindspore.nn.Unflatten(axis, tuple(sizes))(x)
  squeeze:
    params: {x: {tensor: *moved, shape: [..., A, B]}, axis: {axis: x, optional: true}}
    sizes: {A: [1, 2+], B: [1, 2+]}
    reference: np.squeeze(x, axis) if axis is None or x.shape[axis] == 1 else x
    pt: torch.squeeze(x) if axis is None else torch.squeeze(x, axis)
    tf: {call: "tf.squeeze(x, axis)", when: "axis is None or x.shape[axis] == 1", note: Raises if the axis is not of size 1.}
    pd: paddle.squeeze(x, axis)
    ms: mindspore.ops.squeeze(x, axis)
  unsqueeze:
    params: {x: *any, axis: {axis: x.ndim + 1}}
    reference: np.expand_dims(x, axis)
    pt: torch.unsqueeze(x, axis)
    tf: tf.expand_dims(x, axis)
    pd: paddle.unsqueeze(x, axis)
    ms: mindspore.ops.unsqueeze(x, axis)
  atleast_1d:
    params: {x: {tensor: *moved, rank: [0, 2]}}
    reference: np.atleast_1d(x)
    pt: torch.atleast_1d(x)
    tf: tf.experimental.numpy.atleast_1d(x)
    pd: paddle.atleast_1d(x)
    ms: mindspore.ops.atleast_1d(x)
  atleast_2d:
    params: {x: {tensor: *moved, rank: [0, 3]}}
    reference: np.atleast_2d(x)
    pt: torch.atleast_2d(x)
    tf: tf.experimental.numpy.atleast_2d(x)
    pd: paddle.atleast_2d(x)
    ms: mindspore.ops.atleast_2d(x)
  atleast_3d:
    params: {x: *any}
    reference: np.atleast_3d(x)
    pt: torch.atleast_3d(x)
    tf: tf.experimental.numpy.atleast_3d(x)
    pd: paddle.atleast_3d(x)
    ms: mindspore.ops.atleast_3d(x)
  transpose:
    params: {x: *array, axis0: {axis: x}, axis1: {axis: x}}
    reference: np.swapaxes(x, axis0, axis1)
    pt: torch.transpose(x, axis0, axis1)
    tf: tf.experimental.numpy.swapaxes(x, axis0, axis1)
    pd: paddle.swapaxes(x, axis0, axis1)
    ms: mindspore.ops.swapaxes(x, axis0, axis1)
    note: Swaps two axes. The functions called transpose in TensorFlow and MindSpore take a whole permutation; see permute.
    forms:
      swapaxes: {pt: "torch.swapaxes(x, axis0, axis1)"}
      swapdims: {pt: "torch.swapdims(x, axis0, axis1)"}
      t:
        params: {x: {tensor: *moved, rank: [0, 2]}}
        reference: x.T
        pt: torch.t(x)
        tf: tf.transpose(x)
        pd: paddle.t(x)
        ms: mindspore.ops.t(x)
      adjoint:
        params: {x: {tensor: [complex64, float32], rank: 2}}
        reference: np.conj(x.T)
        view: true
        pt: torch.adjoint(x)
        tf: tf.transpose(x, conjugate=True)
        pd: {call: paddle.t(x).conj(), composed: true}
        ms: mindspore.ops.adjoint(x)
  permute:
    params: {x: *array, axes: {permutation: x}}
    reference: np.transpose(x, axes)
    pt: torch.permute(x, axes)
    tf: tf.transpose(x, axes)
    pd: paddle.transpose(x, axes)
    ms: mindspore.ops.permute(x, tuple(axes))
  movedim:
    params: {x: *array, source: {axis: x}, destination: {axis: x}}
    reference: np.moveaxis(x, source, destination)
    pt: torch.movedim(x, source, destination)
    tf: tf.experimental.numpy.moveaxis(x, source, destination)
    pd: paddle.moveaxis(x, source, destination)
    ms: mindspore.ops.movedim(x, source, destination)

  # Joining
  concat:
    alias_of: cat
    params: {x: *array, axis: {axis: x}, n: [1, 2, 3, 0], y: {<<: *like, shape: "x.shape[:axis] + (n,) + x.shape[axis:][1:]"}}
    reference: np.concatenate([x, y, x], axis)
    pt: torch.cat([x, y, x], axis)
    tf: tf.concat([x, y, x], axis)
    pd: paddle.concat([x, y, x], axis)
    ms: mindspore.ops.cat([x, y, x], axis)
  stack:
    params: {x: {tensor: *moved, rank: [0, 3]}, y: {<<: *like, shape: x}, axis: {axis: x.ndim + 1}}
    reference: np.stack([x, y], axis)
    pt: torch.stack([x, y], axis)
    tf: tf.stack([x, y], axis)
    pd: paddle.stack([x, y], axis)
    ms: mindspore.ops.stack([x, y], axis)
  hstack:
    params: {x: *any, n: {int: [1, 3]}, y: {<<: *like, shape: "(n,) if x.ndim < 2 else (x.shape[0], n) + x.shape[2:]"}}
    reference: np.hstack([x, y])
    pt: torch.hstack([x, y])
    tf: tf.experimental.numpy.hstack([x, y])
    pd: paddle.hstack([x, y])
    ms: mindspore.ops.hstack([x, y])
  vstack:
    params: {x: *any, n: {int: [1, 3]}, y: {<<: *like, shape: "x.shape if x.ndim < 2 else (n,) + x.shape[1:]"}}
    reference: np.vstack([x, y])
    pt: torch.vstack([x, y])
    tf: tf.experimental.numpy.vstack([x, y])
    pd: paddle.vstack([x, y])
    ms: mindspore.ops.vstack([x, y])
  dstack:
    params: {x: *any, n: {int: [1, 3]}, y: {<<: *like, shape: "x.shape if x.ndim < 3 else x.shape[:2] + (n,) + x.shape[3:]"}}
    reference: np.dstack([x, y])
    pt: torch.dstack([x, y])
    tf: tf.experimental.numpy.dstack([x, y])
    pd: paddle.dstack([x, y])
    ms: mindspore.ops.dstack([x, y])
  column_stack:
    params: {x: {tensor: *moved, rank: [1, 2]}, y: {<<: *like, shape: ["x.shape[0]", M]}}
    reference: np.column_stack([x, y])
    pt: torch.column_stack([x, y])
    tf: tf.keras.ops.column_stack([x, y])
    pd: paddle.column_stack([x, y])
    ms: mindspore.ops.column_stack([x, y])
  block_diag:
    params: {x: {tensor: *moved, shape: [A, B]}, y: {<<: *like, shape: [C, D]}}
    sizes: {A: [1, 4+], B: [1, 4+], C: [1, 4+], D: [1, 4+]}
    reference: scipy.linalg.block_diag(x, y)
    pt: torch.block_diag(x, y)
    tf: {call: "tf.concat([tf.pad(x, [[0, 0], [0, y.shape[1]]]), tf.pad(y, [[0, 0], [x.shape[1], 0]])], 0)", composed: true}
    pd: paddle.block_diag([x, y])
    ms: mindspore.ops.block_diag(x, y)
  pad_sequence:
    params:
      x: {tensor: [float32, int64, bfloat16], shape: [A, ...]}
      y: {<<: *like, shape: [B, ...]}
      batch_first: bool
      fill: [0, -1]
      side: {choice: [right, left], default: right}
    sizes: {A: [1, 5+], B: [1, 5+]}
    reference: ref.shape.pad_sequence([x, y], batch_first, fill, side)
    pt: torch.nn.utils.rnn.pad_sequence([x, y], batch_first, fill, side)
    tf: {call: "tf.ragged.stack([x, y]).to_tensor(fill)", when: batch_first and side == "right", composed: true}
    pd: {missing: No function pads a list of tensors to one length.}
    ms: {missing: No function pads a list of tensors to one length.}

  # Splitting
  split:
    params: {x: *array, axis: {axis: x}, n: {int: [1, "x.shape[axis] - 1"]}}
    reference: np.split(x, [n], axis)
    pt: torch.split(x, [n, x.shape[axis] - n], axis)
    tf: tf.split(x, [n, -1], axis)
    pd: paddle.split(x, [n, -1], axis)
    ms: mindspore.ops.split(x, [n, x.shape[axis] - n], axis)
    note: Given one integer in place of the sizes, PyTorch and MindSpore read it as a size, TensorFlow and Paddle as a count.
  chunk:
    params: {x: *array, axis: {axis: x}, chunks: {int: [1, 4]}}
    reference: np.split(x, range(0, x.shape[axis], math.ceil(x.shape[axis] / chunks))[1:], axis)
    pt: torch.chunk(x, chunks, axis)
    tf: {call: "tf.split(x, chunks, axis)", when: &divides "x.shape[axis] % chunks == 0"}
    pd: {call: "paddle.chunk(x, chunks, axis)", when: *divides}
    ms: mindspore.ops.chunk(x, chunks, axis)
  tensor_split:
    params: {x: *array, axis: {axis: x}, sections: {int: [1, 4]}}
    reference: np.array_split(x, sections, axis)
    pt: torch.tensor_split(x, sections, axis)
    tf: tf.keras.ops.array_split(x, sections, axis)
    pd: paddle.tensor_split(x, sections, axis)
    ms: mindspore.ops.tensor_split(x, sections, axis)
  hsplit:
    alias_of: tensor_split
    params: {x: *array, at: {int: [1, "x.shape[:2][-1] - 1"]}}
    reference: np.hsplit(x, [at])
    pt: torch.hsplit(x, [at])
    tf: tf.experimental.numpy.hsplit(x, [at])
    pd: paddle.hsplit(x, [at])
    ms: {call: "mindspore.ops.hsplit(x, [at])", when: x.ndim > 1}
  vsplit:
    alias_of: tensor_split
    params: {x: *matrices, at: {int: [1, "x.shape[0] - 1"]}}
    reference: np.vsplit(x, [at])
    pt: torch.vsplit(x, [at])
    tf: tf.experimental.numpy.vsplit(x, [at])
    pd: paddle.vsplit(x, [at])
    ms: mindspore.ops.vsplit(x, [at])
  dsplit:
    alias_of: tensor_split
    params: {x: {tensor: *moved, rank: [3, 4]}, at: {int: [1, "x.shape[2] - 1"]}}
    reference: np.dsplit(x, [at])
    pt: torch.dsplit(x, [at])
    tf: tf.experimental.numpy.dsplit(x, [at])
    pd: paddle.dsplit(x, [at])
    ms: mindspore.ops.dsplit(x, [at])
  unbind:
    params: {x: {tensor: *moved, shape: [..., N]}, axis: {axis: x}}
    sizes: {N: [1, 5+]}
    reference: list(np.moveaxis(x, axis, 0))
    pt: torch.unbind(x, axis)
    tf: tf.unstack(x, axis=axis)
    pd: paddle.unbind(x, axis)
    ms: mindspore.ops.unbind(x, axis)

  # Repeating
  tile:
    params: {x: {tensor: *moved, rank: [0, 3]}, repeats: {ints: [1, 3], length: [1, 3]}}
    reference: np.tile(x, repeats)
    pt: torch.tile(x, repeats)
    tf: {call: "tf.tile(x, [1] * (x.ndim - len(repeats)) + repeats)", when: len(repeats) <= x.ndim}
    pd: paddle.tile(x, repeats)
    ms: mindspore.ops.tile(x, tuple(repeats))
  repeat_interleave:
    params: {x: *array, repeats: {int: [1, 3]}, axis: {axis: x, optional: true}, states_size: *off}
    reference: np.repeat(x, repeats, axis)
    pt: >-
      torch.repeat_interleave(x, repeats, axis, output_size=repeats * (x.numel() if axis is None else x.shape[axis])) if states_size
      else torch.repeat_interleave(x, repeats, axis)
    tf: tf.repeat(x, repeats, axis)
    pd: >-
      paddle.repeat_interleave(x, repeats, axis, output_size=repeats * (int(np.prod(x.shape)) if axis is None else x.shape[axis]))
      if states_size else paddle.repeat_interleave(x, repeats, axis)
    ms: mindspore.ops.repeat_interleave(x, repeats, axis)
  broadcast_to:
    params:
      x: {tensor: *moved, rank: [0, 3]}
      batch: {ints: [1, 3], length: [0, 2]}
      shape: {value: "batch + list(np.where(np.equal(x.shape, 1), 3, np.array(x.shape, int)))"}
    reference: np.broadcast_to(x, shape)
    pt: torch.broadcast_to(x, shape)
    tf: tf.broadcast_to(x, shape)
    pd: paddle.broadcast_to(x, shape)
    ms: mindspore.ops.broadcast_to(x, tuple(shape))
  broadcast_tensors:
    params: {x: {tensor: *moved, shape: [..., N, 1]}, y: {<<: *like, shape: [M]}}
    sizes: {N: [1, 4+], M: [1, 4+]}
    reference: np.broadcast_arrays(x, y)
    pt: torch.broadcast_tensors(x, y)
    tf: tf.experimental.numpy.broadcast_arrays(x, y)
    pd: paddle.broadcast_tensors([x, y])
    ms: mindspore.numpy.broadcast_arrays(x, y)
  broadcast_shapes:
    params: {a: {ints: [1, 2], length: [0, 5]}, b: {ints: [1, 2], length: [1, 5]}}
    reference: np.array(np.broadcast_shapes(a, b))
    pt: torch.tensor(torch.broadcast_shapes(a, b))
    tf: tf.broadcast_dynamic_shape(tf.constant(a, "int32"), b)
    pd: paddle.to_tensor(paddle.broadcast_shape(a, b))
    ms: {missing: Only tensors can be broadcast.}
  meshgrid:
    view: true
    params: {x: {tensor: *moved, shape: [A]}, y: {<<: *like, shape: [B]}, z: {<<: *like, shape: [C]}, indexing: [ij, xy]}
    sizes: {A: [1, 4+], B: [1, 4+], C: [1, 3+]}
    reference: np.meshgrid(x, y, z, indexing=indexing)
    pt: {call: "torch.meshgrid(x, y, z, indexing=indexing)", defaults: {indexing: ij}}
    tf: {call: "tf.meshgrid(x, y, z, indexing=indexing)", defaults: {indexing: xy}}
    pd: {call: "paddle.meshgrid(x, y, z, indexing=indexing)", defaults: {indexing: ij}}
    ms: {call: "mindspore.ops.meshgrid(x, y, z, indexing=indexing)", defaults: {indexing: xy}}
  cartesian_prod:
    params: {x: {tensor: *moved, shape: [A]}, y: {<<: *like, shape: [B]}}
    sizes: {A: [1, 5+], B: [1, 5+]}
    reference: np.stack([np.repeat(x, y.size), np.tile(y, x.size)], -1)
    pt: torch.cartesian_prod(x, y)
    tf: {call: "tf.stack([tf.repeat(x, y.shape[0]), tf.tile(y, x.shape)], -1)", composed: true}
    pd: paddle.cartesian_prod([x, y])
    ms: mindspore.ops.cartesian_prod(x, y)
  combinations:
    params: {x: {tensor: *moved, shape: [N]}, r: {int: [1, 3]}, with_replacement: bool}
    sizes: {N: [1, 5+]}
    reference: ref.shape.combinations(x, r, with_replacement)
    pt: torch.combinations(x, r, with_replacement)
    tf: {missing: No function lists combinations.}
    pd: paddle.combinations(x, r, with_replacement)
    ms: mindspore.ops.combinations(x, r, with_replacement)

  # Reordering
  flip:
    params: {x: *array, axes: {axes: x}}
    reference: np.flip(x, axes)
    view: false
    pt: torch.flip(x, axes)
    tf: tf.reverse(x, axes)
    pd: paddle.flip(x, axes)
    ms: mindspore.ops.flip(x, axes)
  fliplr:
    alias_of: flip
    params: {x: *matrices}
    reference: np.fliplr(x)
    pt: torch.fliplr(x)
    tf: tf.experimental.numpy.fliplr(x)
    pd: paddle.flip(x, 1)
    ms: mindspore.ops.fliplr(x)
  flipud:
    alias_of: flip
    params: {x: *array}
    reference: np.flipud(x)
    pt: torch.flipud(x)
    tf: tf.experimental.numpy.flipud(x)
    pd: paddle.flip(x, 0)
    ms: mindspore.ops.flipud(x)
  roll:
    params: {x: *array, axes: {axes: x}, shifts: {ints: [-7, 7], length: len(axes)}}
    reference: np.roll(x, shifts, axes)
    pt: torch.roll(x, shifts, axes)
    tf: tf.roll(x, shifts, axes)
    pd: paddle.roll(x, shifts, axes)
    ms: mindspore.numpy.roll(x, shifts, axes)
  rot90:
    params: {x: *matrices, k: {int: [-4, 5]}, order: {permutation: x}}
    reference: np.rot90(x, k, order[:2])
    pt: torch.rot90(x, k, order[:2])
    tf: tf.experimental.numpy.rot90(x, k, order[:2])
    pd: paddle.rot90(x, k, order[:2])
    ms: mindspore.ops.rot90(x, k, order[:2])
  reverse_sequence:
    params: {x: {tensor: *moved, shape: [B, T]}, lengths: {tensor: int64, shape: [B], index: T + 1}, time_major: *off}
    sizes: {B: [1, 4+], T: [1, 6+]}
    reference: ref.shape.reverse_sequence(x, lengths)
    pt:
      call: >-
        torch.gather(x, 1, torch.where(torch.arange(x.shape[1]) < lengths[:, None],
        lengths[:, None] - 1 - torch.arange(x.shape[1]), torch.arange(x.shape[1])))
      composed: true
    tf: >-
      permute(tf.reverse_sequence(permute(x, [1, 0]), lengths, seq_axis=0, batch_axis=1), [1, 0]) if time_major
      else tf.reverse_sequence(x, lengths, seq_axis=1, batch_axis=0)
    pd:
      call: >-
        paddle.take_along_axis(x, paddle.where(paddle.arange(x.shape[1]) < lengths[:, None],
        lengths[:, None] - 1 - paddle.arange(x.shape[1]), paddle.arange(x.shape[1])), 1)
      composed: true
    ms: >-
      permute(mindspore.ops.reverse_sequence(permute(x, [1, 0]), lengths, 0, 1), [1, 0]) if time_major
      else mindspore.ops.reverse_sequence(x, lengths, 1, 0)
  pixel_shuffle:
    params: {x: {tensor: *moved, shape: [N, C * factor**2, H, W]}, factor: [2, 3, 1], data_format: *format}
    sizes: *image_sizes
    reference: ref.shape.pixel_shuffle(x, factor)
    pt: torch.nn.functional.pixel_shuffle(x, factor)
    tf: {call: "channels_first(tf.nn.depth_to_space(channels_last(x), factor))", when: factor > 1}
    pd: >-
      paddle.nn.functional.pixel_shuffle(x, factor) if data_format == "NCHW"
      else channels_first(paddle.nn.functional.pixel_shuffle(channels_last(x), factor, data_format=data_format))
    ms: mindspore.ops.pixel_shuffle(x, factor)
    conventions:
      - targets: tf
        behaves_as: ref.shape.pixel_shuffle(ref.shape.channel_shuffle(x, factor**2), factor)
        fact: tf.nn.depth_to_space takes the position within a block from the high-order part of the channel index.
    forms:
      layer:
        pt: torch.nn.PixelShuffle(factor)(x)
        pd: >-
          paddle.nn.PixelShuffle(factor)(x) if data_format == "NCHW"
          else channels_first(paddle.nn.PixelShuffle(factor, data_format)(channels_last(x)))
        ms: mindspore.nn.PixelShuffle(factor)(x)
  pixel_unshuffle:
    params: {x: {tensor: *moved, shape: [N, C, H * factor, W * factor]}, factor: [2, 3, 1], data_format: *format}
    sizes: *image_sizes
    reference: ref.shape.pixel_unshuffle(x, factor)
    pt: torch.nn.functional.pixel_unshuffle(x, factor)
    tf: {call: "channels_first(tf.nn.space_to_depth(channels_last(x), factor))", when: factor > 1}
    pd: >-
      paddle.nn.functional.pixel_unshuffle(x, factor) if data_format == "NCHW"
      else channels_first(paddle.nn.functional.pixel_unshuffle(channels_last(x), factor, data_format=data_format))
    ms: mindspore.ops.pixel_unshuffle(x, factor)
    conventions:
      - targets: tf
        behaves_as: ref.shape.channel_shuffle(ref.shape.pixel_unshuffle(x, factor), x.shape[1])
        fact: tf.nn.space_to_depth makes the position within a block the high-order part of the channel index.
  channel_shuffle:
    params: {x: {tensor: *moved, shape: [N, C * groups, H, W]}, groups: {int: [1, 3]}, data_format: *format}
    sizes: *image_sizes
    reference: ref.shape.channel_shuffle(x, groups)
    pt: torch.nn.functional.channel_shuffle(x, groups)
    tf: {call: "tf.reshape(tf.transpose(tf.reshape(x, [x.shape[0], groups, -1, *x.shape[2:]]), [0, 2, 1, 3, 4]), x.shape)", composed: true}
    pd: >-
      paddle.nn.functional.channel_shuffle(x, groups) if data_format == "NCHW"
      else channels_first(paddle.nn.functional.channel_shuffle(channels_last(x), groups, data_format=data_format))
    ms: mindspore.ops.channel_shuffle(x, groups)

  # Views and copies
  narrow:
    alias_of: slice
    view: true
    params: {x: *array, axis: {axis: x}, start: {int: [0, "x.shape[axis] - 1"]}, length: {int: [1, "x.shape[axis] - start"]}}
    reference: np.take(x, range(start, start + length), axis)
    pt: torch.narrow(x, axis, start, length)
    tf: tf.slice(x, np.eye(x.ndim, dtype=int)[axis] * start, np.where(np.eye(x.ndim)[axis], length, -1))
    pd: paddle.narrow(x, axis, start, length)
    ms: mindspore.ops.narrow(x, axis, start, length)
  strided_slice:
    alias_of: slice
    params:
      x: {tensor: *moved, shape: [N, M, ...]}
      start: {int: [-7, 7]}
      stop: {int: [-7, 7]}
      step: [1, 2, 3, -1, -2]
    sizes: {N: [1, 3+], M: [3, 9+]}
    reference: x[:, start:stop:step]
    pt: {call: "x[:, start:stop:step]", when: step > 0, note: A negative step is refused.}
    tf: tf.strided_slice(x, [0, start], [x.shape[0], stop], [1, step])
    pd: paddle.strided_slice(x, [1], [start], [stop], [step])
    ms: mindspore.ops.strided_slice(x, (0, start), (x.shape[0], stop), (1, step))
    forms:
      masks:
        params: {x: {tensor: *moved, shape: [N, ..., M]}, at: {int: [0, M - 1]}, step: [1, 2, -1], new: [0, 1]}
        reference: &masked x[(None,) * new + (slice(None, None, step), ..., at)]
        pt: {call: *masked, when: step > 0}
        tf: >-
          tf.strided_slice(x, [0] * new + [1, 0, at], [0] * new + [1, 0, at + 1], [1] * new + [step, 1, 1],
          new_axis_mask=new, begin_mask=1 << new, end_mask=1 << new, ellipsis_mask=2 << new, shrink_axis_mask=4 << new)
        pd: *masked
        ms:
          call: >-
            mindspore.ops.strided_slice(x, (0,) * new + (1, 0, at), (0,) * new + (1, 0, at + 1), (1,) * new + (step, 1, 1),
            new_axis_mask=new, begin_mask=1 << new, end_mask=1 << new, ellipsis_mask=2 << new, shrink_axis_mask=4 << new)
          when: x.ndim >= 3 + new
          note: It takes no more entries than the tensor has axes.
  as_strided:
    params:
      x: {tensor: *moved, shape: [N]}
      shape: {ints: [1, 3], length: [1, 3]}
      strides: {ints: [0, 4], length: len(shape)}
      offset: {int: [0, 3]}
    sizes: {N: ["offset + 1 + np.dot(np.subtract(shape, 1), strides)", 30+]}
    reference: x[offset + np.tensordot(strides, np.indices(shape), 1)]
    pt: torch.as_strided(x.contiguous().clone(), shape, strides, offset)
    tf: {call: "tf.gather(x, offset + np.tensordot(strides, np.indices(shape), 1))", composed: true}
    pd: {call: "paddle.as_strided(x.contiguous().clone(), shape, strides, offset * x.element_size())", note: The offset is in bytes.}
    ms: {call: "mindspore.ops.gather(x, mindspore.Tensor(offset + np.tensordot(strides, np.indices(shape), 1)), 0)", composed: true}
  clone:
    alias_of: identity
    view: false
    params: {x: {tensor: any}}
    reference: x
    pt: torch.clone(x)
    tf: tf.identity(x)
    pd: paddle.clone(x)
    ms: mindspore.ops.deepcopy(x)
    forms:
      layer: {view: true, pt: torch.nn.Identity()(x), pd: paddle.nn.Identity()(x), ms: mindspore.nn.Identity()(x)}
      as_tensor: {view: true, pt: torch.as_tensor(x), tf: tf.convert_to_tensor(x), pd: {call: paddle.as_tensor(x), grad: false, note: It stops the gradient by default.}}
  view_as_real:
    view: true
    params: {x: {tensor: complex}}
    reference: np.stack([x.real, x.imag], -1)
    pt: torch.view_as_real(x)
    tf: tf.bitcast(x, x.dtype.real_dtype)
    pd: paddle.as_real(x)
    ms: mindspore.ops.view_as_real(x)
  view_as_complex:
    params: {x: {tensor: [float32, float64], shape: [..., 2]}}
    reference: ref.shape.view_as_complex(x)
    grad: false
    pt: {call: torch.view_as_complex(x.clone(memory_format=torch.contiguous_format)), note: The last axis must have stride 1.}
    tf: tf.bitcast(x, tf.complex64 if x.dtype == tf.float32 else tf.complex128)
    pd: {call: paddle.as_complex(x.contiguous()), note: The last axis must have stride 1.}
    ms: {call: "mindspore.ops.Complex()(x[..., 0], x[..., 1])", composed: true}
