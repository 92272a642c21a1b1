format: 1
extends: builtin
operators:
  erf:
    jx: jax.scipy.special.erf(x)
  erfc:
    jx: jax.scipy.special.erfc(x)
  erfcx:
    jx: {missing: "JAX 0.7 has no erfcx, and exp(x * x) * erfc(x) overflows."}
  erfinv:
    jx: jax.scipy.special.erfinv(x)
  ndtr:
    jx: jax.scipy.special.ndtr(x)
  ndtri:
    jx: jax.scipy.special.ndtri(x)
  lgamma:
    jx: jax.scipy.special.gammaln(x)
  mvlgamma:
    jx: jax.scipy.special.multigammaln(x, p)
  digamma:
    jx: jax.scipy.special.digamma(x)
  polygamma:
    jx: jax.scipy.special.polygamma(n, x)
  igamma:
    jx: jax.scipy.special.gammainc(a, x)
  igammac:
    jx: jax.scipy.special.gammaincc(a, x)
  betainc:
    jx: jax.scipy.special.betainc(a, b, x)
  zeta:
    jx: jax.scipy.special.zeta(s, q)
  i0:
    jx: jax.scipy.special.i0(x)
    forms: {numpy: {jx: jax.numpy.i0(x)}}
  i0e:
    jx: jax.scipy.special.i0e(x)
  i1:
    jx: jax.scipy.special.i1(x)
  i1e:
    jx: jax.scipy.special.i1e(x)
  bessel_j0:
    jx: &truncated {missing: jax.scipy.special.bessel_jn runs a fixed number of steps that its caller must fit to the input.}
  bessel_j1:
    jx: *truncated
  bessel_y0:
    jx: &second_kind {missing: JAX has only the Bessel functions of the first kind.}
  bessel_y1:
    jx: *second_kind
  bessel_k0:
    jx: *second_kind
  bessel_k0e:
    jx: *second_kind
  bessel_k1:
    jx: *second_kind
  bessel_k1e:
    jx: *second_kind
  logit:
    jx: jax.scipy.special.logit(jax.numpy.clip(x, eps, 1 - eps) if eps else x)
  xlogy:
    jx: jax.scipy.special.xlogy(x, y)
    conventions:
      - &zero_wins {targets: jx, when: abs(x) < finfo.tiny, behaves_as: np.zeros_like(x * y), fact: "JAX documents 0 for x = 0, as which a subnormal may be read, even where y is NaN."}
  xlog1py:
    jx: jax.scipy.special.xlog1py(x, y)
    conventions: [*zero_wins]
  entr:
    jx: jax.scipy.special.entr(x)
