# Polynomials, interpolation, banded systems, and the parts of numbers.
format: 1
templates:
  - &x {tensor: float, finite: true}
  - &beside {tensor: [float32, float64], dtype: diagonal, shape: [N], range: [-1, 1]}
operators:
  log_ndtr:
    params: {x: {tensor: float}}
    reference: scipy.special.log_ndtr(x)
    pt: torch.special.log_ndtr(x)
    tf: &no_log_ndtr {missing: "It has no such function, and the logarithm of ndtr underflows."}
    pd: *no_log_ndtr
    ms: *no_log_ndtr
  betaln:
    params: {a: {tensor: float, range: [0.001, 1000]}, b: {tensor: float, dtype: a, shape: a, range: [0.001, 1000]}}
    elementwise: true
    reference: scipy.special.gammaln(a) + scipy.special.gammaln(b) - scipy.special.gammaln(a + b)
    pt: {call: &betaln a.lgamma() + b.lgamma() - (a + b).lgamma(), composed: true}
    tf: tf.math.lbeta(tf.stack([a, b], -1))
    pd: {call: *betaln, composed: true}
    ms: {call: mindspore.ops.lgamma(a) + mindspore.ops.lgamma(b) - mindspore.ops.lgamma(a + b), composed: true}
  frexp:
    params: {x: *x}
    elementwise: true
    accuracy: exact
    grad: false
    reference: np.frexp(x)
    returns: [x, int32]
    pt: torch.frexp(x)
    tf: &no_frexp {missing: "It has no such function, and a logarithm is not exact."}
    pd: {call: "(paddle.frexp(x)[0], cast(paddle.frexp(x)[1], 'int32'))", dtypes: [float32, float64], note: Its exponent has the dtype of x.}
    ms: *no_frexp
  population_count:
    params: {x: {tensor: int}}
    elementwise: true
    reference: ref.numerics.population_count(x)
    returns: uint8
    pt: &no_count {missing: It has no such function.}
    tf: tf.raw_ops.PopulationCount(x=x)
    pd: *no_count
    ms: mindspore.ops.population_count(x)
  polyval:
    params: {x: {<<: *x, rank: [1, 3]}, terms: {int: [2, 5]}, coefficients: {<<: *x, dtype: x, shape: [terms]}}
    reference: ref.numerics.polyval(coefficients, x)
    pt: {call: "(torch.linalg.vander(x.flatten(), N=terms) @ coefficients.flip(0)).reshape(x.shape)", dtypes: [float32, float64], composed: true}
    tf: tf.math.polyval(tf.unstack(coefficients), x)
    pd: {missing: It has no polynomials.}
    ms: mindspore.numpy.polyval(coefficients, x)
  interp:
    params: {x: {<<: *x, rank: 1}, knots: [[0.0, 1.0], [-2.0, -0.5, 0.0, 3.0]], heights: {<<: *x, dtype: x, shape: [len(knots)]}}
    reference: ref.numerics.interp(x, knots, heights)
    pt:
      call: >-
        -torch.diff(torch.where(x[:, None] < x.new_tensor(knots[1:]), ((x[:, None] - x.new_tensor(knots[:-1])) / x.new_tensor(knots).diff()).clamp(min=0), 1),
        prepend=x.new_ones(len(x), 1), append=x.new_zeros(len(x), 1)) @ heights
      composed: true
    tf: &on_a_grid {missing: It interpolates only on an even grid.}
    pd: *on_a_grid
    ms: {call: "mindspore.numpy.interp(x, mindspore.Tensor(knots, x.dtype), heights)", dtypes: float32}
  segment_prod:
    params: {x: {<<: *x, shape: [N, C]}, count: {int: [1, 4]}, ids: {tensor: int64, shape: [N], index: count}}
    reference: ref.indexing.update(np.ones((count, x.shape[1]), x.dtype), (ids,), x, 'prod')
    pt: {call: "x.new_ones(count, x.shape[1]).index_reduce(0, ids, x, 'prod')", composed: true}
    tf: tf.math.unsorted_segment_prod(x, ids, count)
    pd: {missing: "paddle.geometric has sums, means and extremes of segments."}
    ms: mindspore.ops.unsorted_segment_prod(x, ids, count)
  tridiagonal_solve:
    params:
      diagonal: {tensor: [float32, float64], shape: [N], range: [3, 10]}
      lower: *beside
      upper: *beside
      b: {tensor: [float32, float64], dtype: diagonal, shape: [N, K], finite: true}
    sizes: {N: [1, 7+]}
    accuracy: normwise
    reference: ref.numerics.tridiagonal_solve(lower, diagonal, upper, b)
    pt: {call: "torch.linalg.solve(lower[1:].diag(-1) + diagonal.diag() + upper[:-1].diag(1), b)", composed: true}
    tf: tf.linalg.tridiagonal_solve(tf.stack([upper, diagonal, lower]), b)
    pd: &dense_only {missing: It solves only dense systems. See solve.}
    ms: *dense_only
