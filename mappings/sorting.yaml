# Frameworks break ties differently, so an index is judged by the value that it points to. NaN is the largest value.
format: 1
defaults: {accuracy: exact}
templates:
  - &off {choice: [false, true], default: false}
  - &index_dtype {choice: [null, int32, int64], default: null}
  - &ordered {x: {tensor: real}, axis: {axis: x}, descending: bool, stable: *off}
  - &position
    params: {x: {tensor: real}, axis: {axis: x}, keepdims: bool, index_dtype: *index_dtype}
    returns: index
    observe: (np.take_along_axis(x, out if keepdims else np.expand_dims(out, axis), axis), out >= 0)
    grad: false
operators:
  sort:
    params: *ordered
    reference: ref.sorting.sort(x, axis, descending)[0]
    conventions:
      - {targets: ms, when: 'dtypes["x"] == "float64"', computes_in: float32, fact: "It is not documented for float64, and computes that in float32."}
    pt:
      call: torch.sort(x, dim=axis, descending=descending, stable=True)[0] if stable else torch.sort(x, axis, descending)[0]
      note: Naming stable chooses another overload.
    tf: tf.sort(x, axis, "DESCENDING" if descending else "ASCENDING")
    pd: paddle.sort(x, axis, descending, stable)
    ms: mindspore.ops.sort(x, axis, descending)[0]
    forms:
      msort:
        params: {x: {tensor: real, rank: [1, 4]}, axis: [0], descending: [false]}
        pt: torch.msort(x)
        pd: paddle.msort(x)
        ms: mindspore.ops.msort(x)
  argsort:
    params: *ordered
    reference: ref.sorting.sort(x, axis, descending)[1]
    returns: index
    observe: (np.take_along_axis(x, out, axis), out if stable else np.sort(out, axis))
    grad: false
    pt: torch.argsort(x, dim=axis, descending=descending, stable=stable)
    tf: {call: "tf.argsort(x, axis, \"DESCENDING\" if descending else \"ASCENDING\", stable)", returns: int32}
    pd: paddle.argsort(x, axis, descending, stable)
    ms: {call: "mindspore.ops.argsort(x, axis, descending)", when: not stable}
  topk:
    params: &top {x: {tensor: real}, axis: {axis: x}, k: {int: [1, "x.shape[axis]"]}, largest: [true, false]}
    reference: ref.sorting.topk(x, k, axis, largest)
    returns: [x, index]
    observe: (out[0], np.take_along_axis(x, out[1], axis), np.diff(np.sort(out[1], axis), axis=axis, prepend=-1) > 0)
    pt: torch.topk(x, k, axis, largest)
    tf: {call: "tf.math.top_k(x, k)", when: "largest and axis in (-1, x.ndim - 1)", ties: first, returns: [x, int32]}
    pd: paddle.topk(x, k, axis, largest)
    ms: mindspore.ops.topk(x, k, axis, largest)
    forms:
      unsorted:
        params: {<<: *top, index_dtype: [int32, int64]}
        observe: >-
          (np.sort(out[0], axis), np.sort(np.take_along_axis(x, out[1], axis), axis),
          np.diff(np.sort(out[1], axis), axis=axis, prepend=-1) > 0)
        grad: false
        pt: torch.topk(x, k, axis, largest, False)
        tf: {call: "tf.math.top_k(x, k, False, dtype_of(index_dtype))", when: "largest and axis in (-1, x.ndim - 1)", returns: [x, index_dtype]}
        pd: paddle.topk(x, k, axis, largest, False)
        ms: mindspore.ops.topk(x, k, axis, largest, False)
  kthvalue:
    params: {x: {tensor: real}, axis: {axis: x}, k: {int: [1, "x.shape[axis]"]}, keepdims: bool}
    reference: ref.reduction.kthvalue(x, k, axis, keepdims)
    returns: [x, index]
    observe: (out[0], np.take_along_axis(x, out[1] if keepdims else np.expand_dims(out[1], axis), axis), out[1] >= 0)
    pt: torch.kthvalue(x, k, axis, keepdims)
    tf:
      call: >-
        (tf.gather(tf.sort(x, axis), [k - 1] if keepdims else k - 1, axis=axis),
        tf.gather(tf.argsort(x, axis), [k - 1] if keepdims else k - 1, axis=axis))
      composed: true
    pd: paddle.kthvalue(x, k, axis, keepdims)
    ms: {missing: mindspore.mint.kthvalue has no CPU kernel.}
  argmax:
    <<: *position
    reference: np.argmax(x, axis, keepdims=keepdims)
    pt: {call: "torch.argmax(x, axis, keepdims)", ties: first}
    tf: {call: "tf.argmax(x, axis, dtype_of(index_dtype) if index_dtype else tf.int64)", when: not keepdims, defaults: {axis: 0}, note: "With no axis it takes the first, where the others flatten.", returns: index_dtype, ties: first}
    pd: {call: "paddle.argmax(x, axis, keepdims, index_dtype or 'int64')", returns: index_dtype}
    ms: mindspore.ops.argmax(x, axis, keepdims)
  argmin:
    <<: *position
    reference: np.argmin(x, axis, keepdims=keepdims)
    pt: {call: "torch.argmin(x, axis, keepdims)", ties: first}
    tf: {call: "tf.argmin(x, axis, dtype_of(index_dtype) if index_dtype else tf.int64)", when: not keepdims, defaults: {axis: 0}, returns: index_dtype, ties: first}
    pd: {call: "paddle.argmin(x, axis, keepdims, index_dtype or 'int64')", returns: index_dtype}
    ms: mindspore.ops.argmin(x, axis, keepdims)
  in_top_k:
    params: {scores: {tensor: float, shape: [N, C]}, targets: {tensor: [int32, int64], shape: [N], index: C}, k: {int: [1, 5]}}
    reference: ref.sorting.in_top_k(scores, targets, k)
    grad: false
    note: Every class that ties with the k-th counts as among the top k.
    conventions:
      - targets: tf
        when: ~np.isfinite(scores[np.arange(len(targets)), targets])
        behaves_as: np.zeros(len(targets), bool)
        fact: tf.math.in_top_k is documented as false where the target's prediction is not finite.
      - {targets: [pt, pd, ms], when: "np.isnan(scores).any(1)", fact: A row that holds NaN has no ranking.}
    pt: {call: "torch.sum(scores > scores.gather(1, targets[:, None]), 1) < k", composed: true}
    tf: {call: "tf.math.in_top_k(targets, scores, k)", dtypes: float32}
    pd: {call: "paddle.sum(scores > paddle.index_sample(scores, targets[:, None]), 1) < k", composed: true}
    ms: mindspore.ops.intopk(scores, targets, k)
  searchsorted:
    params:
      sequence: {tensor: real, shape: [..., N], structure: sorted}
      values: {tensor: real, dtype: sequence, shape: [..., K]}
      right: bool
      index_dtype: *index_dtype
      by_sorter: *off  # The sequence is given backwards, with the indices that sort it.
    reference: ref.sorting.searchsorted(sequence, values, right)
    returns: index
    grad: false
    pt:
      call: >-
        torch.searchsorted(sequence.flip(-1), values, out_int32=index_dtype == "int32", side="right" if right else "left",
        sorter=torch.arange(sequence.shape[-1]).expand(sequence.shape).flip(-1).contiguous()) if by_sorter
        else torch.searchsorted(sequence, values, out_int32=index_dtype == "int32", right=right)
      returns: index_dtype
    tf: {call: "tf.searchsorted(sequence, values, 'right' if right else 'left', dtype_of(index_dtype or 'int32'))", returns: index_dtype}
    pd:
      call: >-
        paddle.searchsorted(sequence.flip(-1), values, index_dtype == "int32", side="right" if right else "left",
        sorter=paddle.arange(sequence.shape[-1]).flip(0).expand(sequence.shape)) if by_sorter
        else paddle.searchsorted(sequence, values, index_dtype == "int32", right)
      returns: index_dtype
    ms:
      call: mindspore.ops.searchsorted(sequence, values, right=right, out_int32=True)
      dtypes: [float32, float64, signed]
      note: >-
        Other dtypes raise bad_function_call. A process keeps the out_int32 of its first call for each dtype, and later
        calls with the other value raise. bucketize shares the kernel and always sets it, so it is set here too.
  bucketize:
    alias_of: searchsorted
    params:
      x: {tensor: [float, int32, int64]}
      boundaries: [[0.0], [-1.0, 1.0], [-9.0, -2.0, 0.0, 1.0, 3.0, 100.0]]
      right: [true, false]
      index_dtype: *index_dtype
    reference: np.searchsorted(boundaries, x, "right" if right else "left")
    returns: index
    grad: false
    pt: {call: "torch.bucketize(x, x.new_tensor(boundaries), out_int32=index_dtype == 'int32', right=right)", returns: index_dtype}
    tf: {call: "tf.raw_ops.Bucketize(input=x, boundaries=boundaries)", when: right}
    pd: {call: "paddle.bucketize(x, paddle.to_tensor(boundaries, x.dtype), index_dtype == 'int32', right)", returns: index_dtype}
    ms: mindspore.ops.bucketize(x, boundaries, right=right)
  unique:
    params: {x: {tensor: real, rank: 1}, index_dtype: *index_dtype}
    reference: np.unique(x, return_inverse=True, equal_nan=False)
    returns: [x, index]
    observe: (np.sort(out[0]), out[0][out[1]])
    grad: false
    note: PyTorch and Paddle sort the values. TensorFlow and MindSpore keep them in order of first appearance. Each NaN is distinct.
    pt: torch.unique(x, return_inverse=True)
    tf: {call: "tf.unique(x, dtype_of(index_dtype or 'int32'))", returns: [x, index_dtype]}
    pd: {call: "paddle.unique(x, return_inverse=True, dtype=index_dtype or 'int64')", returns: [x, index_dtype]}
    ms: mindspore.ops.unique(x)
    forms:
      counts:
        params: &few_values {x: {tensor: [int64, int32], rank: [1, 3], range: [0, 2]}, axis: {axis: x, optional: true}}
        reference: np.unique(x, return_counts=True, axis=axis)
        observe: null
        pt: {call: "torch.unique(x, return_counts=True, dim=axis)", when: axis is None or x.size > 0}
        tf: {missing: tf.unique_with_counts keeps the order of first appearance.}
        pd: paddle.unique(x, return_counts=True, axis=axis)
        ms: {missing: mindspore.ops.unique gives no counts.}
  unique_consecutive:
    params: {x: {tensor: real, rank: 1}, index_dtype: *index_dtype}
    reference: ref.sorting.unique_consecutive(x)
    returns: [x, index, index]
    grad: false
    pt: torch.unique_consecutive(x, True, True)
    tf: {missing: There is no run-length encoding.}
    pd: {call: "paddle.unique_consecutive(x, True, True, dtype=index_dtype or 'int64')", returns: [x, index_dtype]}
    ms: mindspore.ops.unique_consecutive(x, True, True)
    forms:
      slices:
        params: {<<: *few_values, axis: {axis: x}}
        reference: ref.sorting.without_repeats(x, axis)
        pt: torch.unique_consecutive(x, dim=axis)
        pd: paddle.unique_consecutive(x, axis=axis)
        ms: mindspore.ops.unique_consecutive(x, dim=axis)
  nonzero:
    params: {x: {tensor: [real, bool], rank: [1, 4]}, as_tuple: *off}
    reference: np.argwhere(x)
    returns: index
    grad: false
    pt: torch.stack(torch.nonzero(x, as_tuple=True), 1) if as_tuple else torch.nonzero(x)
    tf: {call: tf.where(x), returns: int64}
    pd: paddle.stack(paddle.nonzero(x, as_tuple=True), 1) if as_tuple else paddle.nonzero(x)
    ms: {call: mindspore.ops.nonzero(x), dtypes: [float32, float64, float16, int, bool]}
  isin:
    params: {x: {tensor: real}, members: {tensor: real, dtype: x, shape: [K]}, invert: bool}
    sizes: {K: [0, 40+]}
    reference: (x[..., None] == members).any(-1) != invert
    grad: false
    pt: torch.isin(x, members, invert=invert)
    tf: tf.keras.ops.isin(x, members, invert=invert)
    pd: paddle.isin(x, members, invert=invert)
    ms: mindspore.numpy.isin(x, members, invert)
    forms:
      unique:
        params:
          x: {tensor: [int64, int32], shape: [N], range: [0, 60], structure: unique}
          members: {tensor: [int64, int32], dtype: x, shape: [K], range: [0, 60], structure: unique}
          invert: bool
        sizes: {N: [1, 12], K: [1, 40]}
        pt: torch.isin(x, members, assume_unique=True, invert=invert)
        tf: tf.keras.ops.isin(x, members, assume_unique=True, invert=invert)
        pd: paddle.isin(x, members, assume_unique=True, invert=invert)
