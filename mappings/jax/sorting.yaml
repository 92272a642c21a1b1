format: 1
extends: builtin
operators:
  sort:
    jx: {call: "jax.numpy.sort(x, axis, stable=stable, descending=descending)", defaults: {stable: true}}
    forms:
      msort: {jx: "jax.lax.sort(x, 0)"}
  argsort:
    jx: {call: "jax.numpy.argsort(x, axis, stable=stable, descending=descending)", defaults: {stable: true}}
  topk:
    jx: {call: "jax.lax.top_k(x, k)", when: "largest and axis in (-1, x.ndim - 1)", ties: first, returns: [x, int32]}
    forms:
      unsorted: {jx: {call: "jax.lax.top_k(x, k)", when: "largest and axis in (-1, x.ndim - 1)", returns: [x, int32]}}
  kthvalue:
    jx:
      call: >-
        (jax.numpy.partition(x, k - 1, axis).take(np.full([1] * keepdims, k - 1), axis),
        jax.numpy.argpartition(x, k - 1, axis).take(np.full([1] * keepdims, k - 1), axis))
  argmax:
    jx: jax.numpy.argmax(x, axis, keepdims=keepdims)
  argmin:
    jx: jax.numpy.argmin(x, axis, keepdims=keepdims)
  in_top_k:
    jx: {call: "jax.numpy.sum(scores > jax.numpy.take_along_axis(scores, targets[:, None], 1), 1) < k", composed: true}
  searchsorted:
    jx:
      call: >-
        jax.numpy.searchsorted(sequence[::-1], values, "right" if right else "left", np.arange(len(sequence))[::-1]) if by_sorter
        else jax.numpy.searchsorted(sequence, values, "right" if right else "left")
      when: sequence.ndim == 1
    forms:
      methods:
        params:
          sequence: {tensor: real, shape: [N], structure: sorted}
          values: {tensor: real, dtype: sequence, shape: [K]}
          right: bool
          method: [sort, compare_all, scan_unrolled]
          index_dtype: [null]
          by_sorter: [false]
        jx: jax.numpy.searchsorted(sequence, values, "right" if right else "left", method=method)
  bucketize:
    jx: jax.numpy.digitize(x, np.array(boundaries, x.dtype), not right)
  unique:
    jx: {call: "jax.numpy.unique(x, return_inverse=True, equal_nan=False)", defaults: {equal_nan: true}}
    forms:
      counts: {jx: "jax.numpy.unique(x, return_counts=True, axis=axis)"}
  unique_consecutive:
    jx: {missing: There is no run-length encoding.}
  nonzero:
    jx: jax.numpy.argwhere(x)
  isin:
    jx: jax.numpy.isin(x, members, invert=invert)
    forms:
      unique: {jx: "jax.numpy.isin(x, members, assume_unique=True, invert=invert, method='sort')"}
      methods:
        params: {x: {tensor: real}, members: {tensor: real, dtype: x, shape: [K]}, invert: bool, method: [sort, binary_search]}
        jx: jax.numpy.isin(x, members, invert=invert, method=method)
