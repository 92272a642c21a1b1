# Error, gamma, zeta and Bessel functions, and logarithms from statistics.
format: 1
defaults:
  elementwise: true
  params: {x: {tensor: float}}
templates:
  - &positive {x: {tensor: float, domain: [0, .inf]}}
  - &incomplete_gamma
    params: {a: {tensor: float, domain: [0, .inf]}, x: {tensor: float, dtype: a, broadcast: a, domain: [0, .inf]}}
    conventions:
      - {when: (a == 0) | np.isinf(a), fact: "Gamma(a) is infinite, so the ratio has no value and only sometimes a limit."}
      - {targets: pd, when: ~(a >= 0) | ~(x >= 0), fact: "Paddle documents non-negative arguments, and raises on others."}
  - &one_shape {when: a.shape == x.shape, note: It does not broadcast. Unequal shapes give garbage instead of an error.}
  - &no_bessel {missing: Paddle has only the modified Bessel functions of the first kind.}
  - &oscillates {when: np.isinf(x), behaves_as: np.zeros_like(x), fact: The limit at infinity is 0. SciPy gives NaN there.}

operators:
  erf:
    reference: scipy.special.erf(x)
    pt: torch.erf(x)
    tf: tf.math.erf(x)
    pd: paddle.erf(x)
    ms: mindspore.ops.erf(x)
  erfc:
    reference: scipy.special.erfc(x)
    conventions: [{targets: pd, behaves_as: 1 - scipy.special.erf(x), fact: "Paddle has no erfc, and 1 - erf(x) loses the tail."}]
    pt: torch.erfc(x)
    tf: tf.math.erfc(x)
    pd: {call: 1 - paddle.erf(x), composed: true}
    ms: mindspore.ops.erfc(x)
  erfcx:
    reference: scipy.special.erfcx(x)
    pt: torch.special.erfcx(x)
    tf: {missing: "TensorFlow has no erfcx, and exp(x * x) * erfc(x) overflows."}
    pd: {missing: Paddle has neither erfcx nor erfc.}
    ms: {missing: "MindSpore has no erfcx, and exp(x * x) * erfc(x) overflows."}
  erfinv:
    params: {x: {tensor: float, domain: [-1, 1]}}
    accuracy: relative
    reference: scipy.special.erfinv(x)
    pt: torch.erfinv(x)
    tf: tf.math.erfinv(x)
    pd: paddle.erfinv(x)
    ms: mindspore.ops.erfinv(x)
  ndtr:
    reference: scipy.special.ndtr(x)
    pt: torch.special.ndtr(x)
    tf: {call: tf.math.erfc(x * -0.5**0.5) / 2, composed: true}
    pd: {call: (1 + paddle.erf(x * 0.5**0.5)) / 2, composed: true}
    ms: {call: mindspore.ops.erfc(x * -0.5**0.5) / 2, composed: true}
  ndtri:
    params: {x: {tensor: float, domain: [0, 1]}}
    reference: scipy.special.ndtri(x)
    pt: torch.special.ndtri(x)
    tf: tf.math.ndtri(x)
    pd: {missing: "Paddle has no ndtri, and erfinv(2 * x - 1) loses the lower tail."}
    ms: {missing: "MindSpore has no ndtri, and erfinv(2 * x - 1) loses the lower tail."}

  lgamma:
    reference: np.select([np.isinf(x), np.abs(x) < 1e-300], [np.inf, -np.log(np.abs(x))], scipy.special.gammaln(x))
    pt: torch.lgamma(x)
    tf: tf.math.lgamma(x)
    pd: paddle.lgamma(x)
    ms: mindspore.ops.lgamma(x)
  mvlgamma:
    params: {x: {tensor: float, range: [1.75, .inf]}, p: {int: [1, 4]}}
    reference: np.sum(scipy.special.gammaln(x[..., None] - np.arange(p) / 2), -1) + p * (p - 1) / 4 * np.log(np.pi)
    note: It is defined for x > (p - 1) / 2.
    pt: torch.mvlgamma(x, p)
    tf:
      call: tf.reduce_sum(tf.math.lgamma(x[..., None] - cast(tf.range(p), x.dtype) / 2), -1) + p * (p - 1) / 4 * np.log(np.pi)
      composed: true
    pd: paddle.multigammaln(x, p)
    ms: mindspore.ops.mvlgamma(x, p)
  digamma:
    reference: scipy.special.digamma(x)
    conventions:
      - {when: x == 0, behaves_as: x * np.nan, fact: The two sides of the pole at 0 have opposite signs.}
      - {when: x == 0, behaves_as: "np.full_like(x, -np.inf)", fact: The pole at 0 may be approached from the right for either zero.}
    pt: torch.digamma(x)
    tf: tf.math.digamma(x)
    pd: paddle.digamma(x)
    ms: mindspore.ops.digamma(x)
  polygamma:
    # The usual series takes one step for each unit that x lies below zero.
    params: {x: {tensor: float, range: [-100, .inf], finite: false}, n: {int: [1, 4]}}
    reference: scipy.special.polygamma(n, x)
    conventions:
      - {when: (n % 2 == 0) & (x <= 0) & (x == np.floor(x)), behaves_as: x * np.nan, fact: The two sides of the pole have opposite signs.}
    pt: torch.polygamma(n, x)
    tf: tf.math.polygamma(tf.constant(n, x.dtype), x)
    pd: paddle.polygamma(x, n)
    ms: mindspore.ops.polygamma(mindspore.Tensor(n), x)
  igamma:
    <<: *incomplete_gamma
    reference: ref.elementwise.gamma_ratio(scipy.special.gammainc(a, x), a, x, upper=False)
    pt: torch.igamma(a, x)
    tf: tf.math.igamma(a, x)
    pd: {call: "paddle.gammainc(a, x)", <<: *one_shape}
    ms: mindspore.ops.igamma(a, x)
  igammac:
    <<: *incomplete_gamma
    reference: ref.elementwise.gamma_ratio(scipy.special.gammaincc(a, x), a, x, upper=True)
    pt: torch.igammac(a, x)
    tf: tf.math.igammac(a, x)
    pd: {call: "paddle.gammaincc(a, x)", <<: *one_shape}
    ms: mindspore.ops.igammac(a, x)
  betainc:
    params:
      x: {tensor: [float32, float64], range: [0, 1]}
      a: {tensor: float, dtype: x, shape: x, range: [0.001, 1000], grad: false}
      b: {tensor: float, dtype: x, shape: x, range: [0.001, 1000], grad: false}
    reference: scipy.special.betainc(a, b, x)
    pt: {missing: PyTorch has no incomplete beta function.}
    tf: tf.math.betainc(a, b, x)
    pd: {missing: Paddle has no incomplete beta function.}
    ms: mindspore.ops.operations.Betainc()(a, b, x)
  zeta:
    params:
      s: {tensor: [float32, float64], domain: [1, .inf], grad: false}
      # The usual series takes one step for each unit that q lies below zero.
      q: {tensor: float, dtype: s, shape: s, range: [-100, .inf], finite: false}
    reference: np.where((s > 1e4) & (q > 0), q ** -s, scipy.special.zeta(s, q))
    conventions:
      - {when: (q <= 0) & (q == np.floor(q)), behaves_as: q * np.nan, fact: A term of the sum divides by zero.}
    note: The Hurwitz zeta function. A negative q that is not whole is valid when s is whole.
    pt: torch.special.zeta(s, q)
    tf: tf.math.zeta(s, q)
    pd: {missing: Paddle has no zeta function.}
    ms: mindspore.ops.zeta(s, q)

  i0:
    reference: ref.elementwise.times_exp(scipy.special.i0e(x), np.abs(x))
    pt: torch.i0(x)
    tf: tf.math.bessel_i0(x)
    pd: paddle.i0(x)
    ms: mindspore.ops.bessel_i0(x)
  i0e:
    reference: scipy.special.i0e(x)
    pt: torch.special.i0e(x)
    tf: tf.math.bessel_i0e(x)
    pd: paddle.i0e(x)
    ms: mindspore.ops.bessel_i0e(x)
  i1:
    reference: ref.elementwise.times_exp(scipy.special.i1e(x), np.abs(x))
    pt: torch.special.i1(x)
    tf: tf.math.bessel_i1(x)
    pd: paddle.i1(x)
    ms: mindspore.ops.bessel_i1(x)
  i1e:
    reference: scipy.special.i1e(x)
    pt: torch.special.i1e(x)
    tf: tf.math.bessel_i1e(x)
    pd: paddle.i1e(x)
    ms: mindspore.ops.bessel_i1e(x)
  bessel_j0:
    reference: scipy.special.j0(x)
    conventions: [*oscillates]
    pt: torch.special.bessel_j0(x)
    tf: tf.math.special.bessel_j0(x)
    pd: *no_bessel
    ms: mindspore.ops.bessel_j0(x)
  bessel_j1:
    reference: scipy.special.j1(x)
    conventions: [*oscillates]
    pt: torch.special.bessel_j1(x)
    tf: tf.math.special.bessel_j1(x)
    pd: *no_bessel
    ms: mindspore.ops.bessel_j1(x)
  bessel_y0:
    params: *positive
    reference: scipy.special.y0(x)
    conventions: [*oscillates]
    pt: torch.special.bessel_y0(x)
    tf: tf.math.special.bessel_y0(x)
    pd: *no_bessel
    ms: mindspore.ops.bessel_y0(x)
  bessel_y1:
    params: *positive
    reference: scipy.special.y1(x)
    conventions: [*oscillates]
    pt: torch.special.bessel_y1(x)
    tf: tf.math.special.bessel_y1(x)
    pd: *no_bessel
    ms: mindspore.ops.bessel_y1(x)
  bessel_k0:
    params: *positive
    reference: np.where((x > 0) & (x < 1e-300), np.log(2) - np.euler_gamma - np.log(x), scipy.special.k0(x))
    pt: torch.special.modified_bessel_k0(x)
    tf: tf.math.special.bessel_k0(x)
    pd: *no_bessel
    ms: mindspore.ops.bessel_k0(x)
  bessel_k0e:
    params: *positive
    reference: np.where((x > 0) & (x < 1e-300), np.log(2) - np.euler_gamma - np.log(x), scipy.special.k0e(x))
    pt: torch.special.scaled_modified_bessel_k0(x)
    tf: tf.math.special.bessel_k0e(x)
    pd: *no_bessel
    ms: mindspore.ops.bessel_k0e(x)
  bessel_k1:
    params: *positive
    reference: np.where((x > 0) & (x < 1e-300), 1 / x, scipy.special.k1(x))
    pt: torch.special.modified_bessel_k1(x)
    tf: tf.math.special.bessel_k1(x)
    pd: *no_bessel
    ms: mindspore.ops.bessel_k1(x)
  bessel_k1e:
    params: *positive
    reference: np.where((x > 0) & (x < 1e-300), 1 / x, scipy.special.k1e(x))
    pt: torch.special.scaled_modified_bessel_k1(x)
    tf: tf.math.special.bessel_k1e(x)
    pd: *no_bessel
    ms: mindspore.ops.bessel_k1e(x)

  logit:
    params: {x: {tensor: float, domain: [0, 1]}, eps: [null, 0.125]}
    reference: scipy.special.logit(np.clip(x, eps, 1 - eps) if eps else x)
    pt: torch.logit(x, eps)
    tf: {call: "-tf.math.log(1 / (tf.clip_by_value(x, eps, 1 - eps) if eps else x) - 1)", composed: true}
    pd: paddle.logit(x, eps)
    ms: mindspore.ops.logit(x, eps)
  xlogy:
    params: {x: {tensor: float}, y: {tensor: float, dtype: x, broadcast: x, domain: [0, .inf]}}
    reference: scipy.special.xlogy(x, y)
    conventions:
      - &zero_wins {targets: tf, when: x == 0, behaves_as: np.zeros_like(x * y), fact: "TensorFlow documents 0 for x = 0, even where y is NaN."}
    pt: torch.xlogy(x, y)
    tf: tf.math.xlogy(x, y)
    pd: {call: "x * paddle.log(paddle.where((x == 0) & (y <= 0), paddle.ones_like(y), y))", composed: true}
    ms: mindspore.ops.xlogy(x, y)
  xlog1py:
    params: {x: {tensor: float}, y: {tensor: float, dtype: x, broadcast: x, domain: [-1, .inf]}}
    reference: scipy.special.xlog1py(x, y)
    conventions: [*zero_wins]
    pt: torch.special.xlog1py(x, y)
    tf: tf.math.xlog1py(x, y)
    pd: {call: "x * paddle.log1p(paddle.where((x == 0) & (y <= -1), paddle.zeros_like(y), y))", composed: true}
    ms: {missing: "MindSpore has no xlog1py, and its log1p is not accurate enough to be scaled."}
  entr:
    params: *positive
    reference: scipy.special.entr(x)
    pt: torch.special.entr(x)
    tf: {call: "-tf.math.xlogy(x, x)", composed: true}
    pd: {call: "-x * paddle.log(x.masked_fill(x == 0, 1))", composed: true}
    ms: {call: "-x * mindspore.ops.log(x.masked_fill(x == 0, 1))", composed: true}
