# Forms that traced models are written in, where the operators of the other families have a shape of their own.
format: 1
defaults: {accuracy: exact}
templates:
  - &moved [float32, int64, bool, bfloat16]
  - &array {tensor: *moved, rank: [1, 4]}
operators:
  cat:
    params:
      x: *array
      axis: {axis: x}
      n: [1, 2, 3]
      y: {tensor: *moved, dtype: x, shape: "x.shape[:axis] + (n,) + x.shape[axis:][1:]"}
    note: Joins two tensors, and longer lists are traced as several calls. See concat for a list that names a tensor twice.
    reference: np.concatenate([x, y], axis)
    pt: torch.cat([x, y], axis)
    tf: tf.concat([x, y], axis)
    pd: paddle.concat([x, y], axis)
    ms: mindspore.ops.cat([x, y], axis)
  slice:
    params:
      x: *array
      axis: {int: [0, x.ndim - 1]}
      start: {int: [0, "x.shape[axis] - 1"]}
      stop: {int: [start + 1, "x.shape[axis]"]}
      step: [1, 2, 3]
    note: A subscript on any axis.
    reference: &subscript x[(slice(None),) * axis + (slice(start, stop, step),)]
    pt: *subscript
    tf: *subscript
    pd: *subscript
    ms: *subscript
