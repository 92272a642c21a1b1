format: 1
extends: builtin
operators:
  log_ndtr: {jx: {call: jax.scipy.special.log_ndtr(x), dtypes: [float32, float64]}}
  betaln: {jx: "jax.scipy.special.betaln(a, b)"}
  frexp: {jx: jax.numpy.frexp(x)}
  population_count: {jx: {call: jax.lax.population_count(x), returns: x, note: jax.numpy.bitwise_count counts the bits of the magnitude.}}
  polyval: {jx: "jax.numpy.polyval(coefficients, x)"}
  interp: {jx: "jax.numpy.interp(x, jax.numpy.array(knots, x.dtype), heights)"}
  segment_prod:
    conventions:
      - targets: jx
        when: (ids >= count).any()
        behaves_as: reference(x=x[ids < count], ids=ids[ids < count])
        fact: Rows whose segment is out of range are dropped.
    jx: jax.ops.segment_prod(x, ids, count)
  tridiagonal_solve: {jx: "jax.lax.linalg.tridiagonal_solve(lower.at[0].set(0), diagonal, upper.at[-1].set(0), b)"}
