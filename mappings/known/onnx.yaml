# Faults of torch.onnx.export with onnxscript 0.7, and of ONNX Runtime 1.32.
format: 1
findings:
  - operator: amax
    also: [trace, vecdot, binary_cross_entropy_with_logits, cosine_similarity, huber_loss, kl_div, l1_loss, margin_ranking_loss, mse_loss, multilabel_soft_margin_loss, poisson_nll_loss, triplet_margin_loss, abs, amin, aminmax, nansum]
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter widens a half-precision operand to float32, and never narrows the result.'
    severity: high
    check: dtype
    message: the dtype is float32
    dtypes: [float16, bfloat16]
    example: {x: {dtype: float16, values: [0.0]}, axes: [0], keepdims: false}
    examples:
      trace: {a: {dtype: float16, values: [[0.0]]}, offset: 0, axes: [0, 1]}
      vecdot: {a: {dtype: float16, values: [[0.0]]}, b: {dtype: float16, values: [[0.0]]}, axis: 0}
      binary_cross_entropy_with_logits: {x: {dtype: float16, values: [0.0]}, target: {dtype: float16, values: [0.0]}, pos_weight: null, reduction: sum, weight: null, smoothing: 0.0}
      cosine_similarity: {x: {dtype: float16, values: [0.0]}, y: {dtype: float16, values: [0.0]}, axis: 0, eps: 1.0e-08}
      huber_loss: {weight: {dtype: float16, values: [500.0]}, x: {dtype: float16, values: [1.0]}, target: {dtype: float16, values: [1.0]}, delta: 1.0, reduction: sum}
      kl_div: {x: {dtype: float16, values: [0.0]}, target: {dtype: float16, values: [0.0]}, reduction: sum, log_target: false}
      l1_loss: {x: {dtype: float16, values: [0.0]}, target: {dtype: float16, values: [0.0]}, weight: null, reduction: none}
      margin_ranking_loss: {x: {dtype: float16, values: [0.0]}, y: {dtype: float16, values: [0.0]}, higher: {dtype: bool, values: [false]}, margin: 0.0, reduction: sum}
      mse_loss: {x: {dtype: float16, values: [0.0]}, target: {dtype: float16, values: [0.0]}, weight: null, reduction: none}
      multilabel_soft_margin_loss: {x: {dtype: float16, values: [[2.0]]}, target: {dtype: float16, values: [[1.0]]}, weight: {dtype: float16, values: [250.0]}, reduction: sum, other_format: true}
      poisson_nll_loss: {x: {dtype: float16, values: [1.0]}, target: {dtype: float16, values: [1.0]}, full: false, reduction: sum}
      triplet_margin_loss: {x: {dtype: float16, values: [[-1.0]]}, positive: {dtype: float16, values: [[-2.0]]}, negative: {dtype: float16, values: [[2.0]]}, margin: 1.0, p: 2, swap: false, reduction: sum, eps: 1.0e-06}
      abs: {x: {dtype: float16, values: [0.0]}}
      amin: {x: {dtype: float16, values: [0.0]}, axes: null, keepdims: true}
      aminmax: {x: {dtype: float16, values: [0.0]}, axis: 0, keepdims: false}
      nansum: {x: {dtype: float16, values: [0.0]}, dtype: null, axes: null, keepdims: false}
    expected: dtype float16
    observed: dtype float32
  - operator: maxout
    also: [nanmax, nanmin, nancumsum]
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter widens a half-precision operand to float32, and never narrows the result.'
    severity: high
    verdict: disagree
    check: dtype
    message: the dtype is float32
    dtypes: [float16, bfloat16]
    example: {x: {dtype: float16, values: [[[[0.0]], [[0.0]]]]}, groups: 2, other_format: false}
    examples:
      nanmax: {x: {dtype: float16, values: [0.0]}, axis: 0, keepdims: false}
      nanmin: {x: {dtype: float16, values: [0.0]}, axis: 0, keepdims: false}
      nancumsum: {x: {dtype: float16, values: [0.0]}, dtype: null, axis: 0}
    expected: dtype float16
    observed: dtype float32
  - operator: rad2deg
    also: [deg2rad, log2, log10, sinc, poisson_loss, poisson_nll_loss, normalize, rms_norm, vector_norm]
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter stores Python numbers as float32 constants, also in a float64 graph.'
    severity: high
    symptoms: [inexact, wrong]
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [1.0]}}
    examples:
      deg2rad: {x: {dtype: float64, values: [1.0]}}
      log2: {x: {dtype: float64, values: [2.0]}}
      log10: {x: {dtype: float64, values: [2.0]}}
      sinc: {x: {dtype: float64, values: [0.75]}}
      poisson_loss: {x: {dtype: float64, values: [0.0]}, target: {dtype: float64, values: [1.0]}, reduction: none, eps: 1.0e-07}
      poisson_nll_loss: {x: {dtype: float64, values: [0.0]}, target: {dtype: float64, values: [2.0]}, full: true, reduction: none}
      normalize: {x: {dtype: float64, values: [1.0, 1.0]}, axis: 0, p: 3, eps: 1.0e-12}
      rms_norm: {x: {dtype: float64, values: [[2.0]]}, weight: {dtype: float64, values: [-1.0]}, eps: 0.001, rank: 1}
      vector_norm: {x: {dtype: float64, values: [20.0]}, p: 3, axis: null, keepdims: false, dtype: null}
    expected: '[57.29577951308232]'
    observed: '[57.295780181884766]'
  - operator: clip_by_norm
    also: [label_smoothing]
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter stores Python numbers as float32 constants, also in a float64 graph.'
    severity: high
    verdict: disagree
    symptoms: [inexact]
    dtypes: [float64]
    within: 1e-5 * abs(expected)
    example: {x: {dtype: float64, values: [1.0, 1.0]}, max_norm: 1.0, p: 3, axis: null}
    examples:
      label_smoothing: {x: {dtype: float64, values: [[0.0]]}, share: 0.1}
    expected: '[0.7937005259840998, 0.7937005259840998]'
    observed: '[0.7937005205188379, 0.7937005205188379]'
  - operator: full
    also: [full_like, linspace, logspace, hann_window]
    target: pt@onnx
    versions: ==2.13.*
    reason: The exporter rounds the arguments of a float64 creation to float32.
    severity: high
    symptoms: [inexact, wrong]
    when: 'dtype in ("float64", None)'
    within: 2e-6 * np.abs(expected).max()
    example: {shape: [1, 1], dtype: float64, n: 2, fill: 0.2}
    examples:
      full_like: {x: {dtype: float64, values: [0.0]}, dtype: null, n: 2, fill: 0.2}
      linspace: {start: -3.2, stop: 0.0, steps: 1, dtype: float64}
      logspace: {start: -0.74, stop: 0.0, steps: 1, base: 10, dtype: float64, endpoint: true}
      hann_window: {length: 4, periodic: false, dtype: float64}
    expected: '[[0.2]]'
    observed: '[[0.20000000298023224]]'
  - operator: celu
    target: pt@onnx
    versions: ==2.13.*
    reason: The exporter computes celu in float32 whatever the dtype.
    severity: high
    dtypes: [float64]
    behaves_as: 'np.where(x > 0, x, alpha * (np.exp(x / alpha) - 1))'
    computes_in: float32
    example: {x: {dtype: float64, values: [-1.0]}, alpha: 1.0}
    expected: '[-0.6321205588285577]'
    observed: '[-0.6321205496788025]'
  - operator: embedding_bag
    target: pt@onnx
    versions: ==2.13.*
    reason: The exporter computes a bag in float32 whatever the dtype.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {weight: {dtype: float64, values: [[100.23]]}, index: {dtype: int64, values: [[0]]}, mode: sum, per_sample_weights: null, padding_idx: null, bags: rows, allow_fast_lookup: false}
    expected: '[[100.23]]'
    observed: '[[100.2300033569336]]'
  - operator: isinf
    also: [isposinf, isneginf]
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter tests for infinity in float32, so a larger float64 counts as infinite.'
    severity: medium
    dtypes: [float64]
    when: np.isfinite(x) & (abs(x) > 3.4e38)
    satisfies: got == 1
    example: {x: {dtype: float64, values: [1.0e+300]}}
    examples:
      isposinf: {x: {dtype: float64, values: [1.0e+300]}}
      isneginf: {x: {dtype: float64, values: [-1.0e+300]}}
    expected: '[False]'
    observed: '[True]'
  - operator: nan_to_num
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter tests for infinity in float32, and there the largest float64 is infinite too.'
    severity: medium
    dtypes: [float64]
    when: abs(x) > 3.4e38
    satisfies: 'got == np.where(x > 0, posinf or np.inf, neginf or -np.inf)'
    example: {x: {dtype: float64, values: [1.0e+308]}, nan: 0.0, posinf: null, neginf: null}
    expected: '[1e+308]'
    observed: '[inf]'
  - operator: logsigmoid
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter writes log(sigmoid(x)), and ONNX Runtime''s sigmoid has only an absolute accuracy.'
    severity: high
    when: x < 0
    satisfies: abs(np.exp(got) - np.exp(expected)) <= 2 * finfo.eps
    example: {x: {dtype: float32, values: [-19.0]}}
    expected: '[-19]'
    observed: '[-inf]'
  - operator: binary_cross_entropy_with_logits
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter writes log(sigmoid(x)), and ONNX Runtime''s sigmoid has only an absolute accuracy.'
    severity: high
    behaves_as: 'ref.loss.reduce((1 - target) * x - (1 + ((1 if pos_weight is None else pos_weight) - 1) * target) * np.log((1 + np.tanh(x / 2)) / 2), reduction, weight)'
    computes_in: own
    example: {x: {dtype: float32, values: [-19.0]}, target: {dtype: float32, values: [1.0]}, pos_weight: null, reduction: none, weight: null, smoothing: 0.0}
    expected: '[19]'
    observed: '[inf]'
  - operator: multilabel_soft_margin_loss
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter writes log(sigmoid(x)), and ONNX Runtime''s sigmoid has only an absolute accuracy.'
    severity: high
    behaves_as: 'ref.loss.reduce(ref.loss.reduce(-target * np.log((1 + np.tanh(x / 2)) / 2) - (1 - target) * np.log((1 + np.tanh(-x / 2)) / 2), "none", weight).mean(1), reduction)'
    computes_in: own
    example: {x: {dtype: float32, values: [[19.0]]}, target: {dtype: float32, values: [[0.0]]}, reduction: none, weight: null, other_format: false}
    expected: '[19]'
    observed: '[inf]'
  - operator: log_softmax
    also: [cross_entropy]
    target: pt@onnx
    versions: ==2.13.*
    reason: ONNX Runtime's float64 kernel takes a sum that is NaN for 1e-20.
    severity: low
    symptoms: [finite, inf]
    dtypes: [float64]
    inputs: [nan, inf]
    when: np.isnan(x).any() or np.isinf(x).any()
    example: {x: {dtype: float64, values: [0.0, nan]}, axis: 0}
    examples:
      cross_entropy: {x: {dtype: float64, values: [[0.0, nan]]}, target: {dtype: int64, values: [0]}, weight: null, ignore_index: -100, reduction: none, smoothing: 0.0}
    expected: '[nan, nan]'
    observed: '[46.051701891615394, nan]'
  - operator: atan2
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter tells the quadrant by comparing with 0, which puts y = 0 and x = -0 on the wrong side.'
    severity: high
    when: (y == 0) | (x == 0)
    behaves_as: 'np.nan_to_num(np.arctan(y / x) + np.where(x < 0, np.where(y > 0, np.pi, -np.pi), 0))'
    example: {y: {dtype: float32, values: [0.0]}, x: {dtype: float32, values: [-1.0]}}
    expected: '[3.1415927]'
    observed: '[-3.1415927]'
  - operator: angle
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter tells the quadrant by comparing with 0, which puts a zero part on the wrong side.'
    severity: high
    dtypes: [complex]
    when: (x.imag == 0) | (x.real == 0)
    satisfies: (abs(got + expected) <= 4 * finfo.eps) | ((x == 0) & (got == 0))
    example: {x: {dtype: complex64, values: [-1.0+0.0j]}}
    expected: '[3.1415927]'
    observed: '[-3.1415927]'
  - operator: atan2
    target: pt@onnx
    versions: ==2.13.*
    reason: The exporter gives 0 wherever y / x is NaN.
    severity: low
    when: np.isnan(y / x)
    satisfies: got == 0
    example: {y: {dtype: float32, values: [.nan]}, x: {dtype: float32, values: [0.0]}}
    expected: '[nan]'
    observed: '[0]'
  - operator: angle
    target: pt@onnx
    versions: ==2.13.*
    reason: The exporter gives 0 wherever the quotient of the parts is NaN.
    severity: low
    dtypes: [complex]
    when: np.isnan(x.imag / x.real)
    satisfies: got == 0
    example: {x: {dtype: complex64, values: [0.0+nanj]}}
    expected: '[nan]'
    observed: '[0]'
  - operator: div
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter divides by the divisor''s squared size, which overflows or vanishes where the quotient does not.'
    severity: medium
    dtypes: [complex]
    when: ~((abs(y) ** 2 < finfo.max) & (abs(y) ** 2 > finfo.tiny / finfo.eps)) | ~((abs(x) * abs(y) < finfo.max) & (abs(x) * abs(y) > finfo.tiny / finfo.eps)) & (x != 0)
    example: {x: {dtype: complex64, values: [0.0-1e+20j]}, y: {dtype: complex64, values: [0.0-1e+20j]}}
    expected: '[1.0-0.0j]'
    observed: '[nan+0.0j]'
  - operator: reciprocal
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter divides by the squared size, which overflows or vanishes where the reciprocal does not.'
    severity: medium
    dtypes: [complex]
    when: ~((abs(x) ** 2 < finfo.max) & (abs(x) ** 2 > finfo.tiny / finfo.eps))
    example: {x: {dtype: complex64, values: [0.0+1e+20j]}}
    expected: '[0.0-1e-20j]'
    observed: '[0.0-0.0j]'
  - operator: abs
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter adds the squares of the parts, which overflow or vanish where the size does not.'
    severity: medium
    dtypes: [complex]
    when: ~((abs(x) ** 2 < finfo.max) & (abs(x) ** 2 > finfo.tiny / finfo.eps))
    satisfies: ~np.isfinite(got) | (got < 2 * expected)
    example: {x: {dtype: complex64, values: [0.0+1e+20j]}}
    expected: '[1e+20]'
    observed: '[inf]'
  - operator: floor_divide
    target: pt@onnx
    versions: ==2.13.*
    reason: The exporter floors the rounded quotient.
    severity: high
    dtypes: [float]
    satisfies: '(got == np.floor((x / y).astype(dtypes["x"]))) | (got == np.floor((x / y).astype("float32")))'
    example: {x: {dtype: float32, values: [9.9]}, y: {dtype: float32, values: [0.9]}}
    expected: '[10]'
    observed: '[11]'
  - operator: remainder
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter writes x - floor(x / y) * y, with the rounding and overflow of each step.'
    severity: high
    dtypes: [float]
    behaves_as: x - np.floor(x / y) * y
    computes_in: own
    example: {x: {dtype: float32, values: [-12.0]}, y: {dtype: float32, values: [-2.4]}}
    expected: '[-2.3999996]'
    observed: '[0]'
  - operator: trunc_divide
    target: pt@onnx
    versions: ==2.13.*
    reason: The exporter divides integers in float32.
    severity: medium
    dtypes: [int]
    satisfies: got == np.trunc(x.astype("float32") / y.astype("float32")).astype(x.dtype)
    example: {x: {dtype: int32, values: [67108864]}, y: {dtype: int32, values: [3]}}
    expected: '[22369621]'
    observed: '[22369622]'
  - operator: heaviside
    target: pt@onnx
    versions: ==2.13.*
    reason: The exporter gives 1 for NaN.
    severity: low
    when: np.isnan(x)
    satisfies: got == 1
    example: {x: {dtype: float32, values: [nan]}, y: {dtype: float32, values: [0.0]}}
    expected: '[nan]'
    observed: '[1]'
  - operator: ldexp
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter multiplies by 2 ** exponent, which overflows or vanishes where the result does not.'
    severity: high
    when: (exponent > 127) | (exponent < -126)
    satisfies: ~np.isfinite(got) | (got == 0)
    example: {x: {dtype: float32, values: [0.0]}, exponent: {dtype: int32, values: [200]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: logaddexp
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter writes log(exp(x) + exp(y)), which overflows and vanishes.'
    severity: high
    when: 'abs(np.maximum(x, y)) > np.log(finfo.max) - 2'
    satisfies: '(got == np.copysign(np.inf, expected)) | ((expected < 0) & (abs(got - expected) < 1))'
    example: {x: {dtype: float32, values: [100.0]}, y: {dtype: float32, values: [100.0]}}
    expected: '[100.693146]'
    observed: '[inf]'
  - operator: logaddexp2
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter writes log2(2 ** x + 2 ** y), which overflows and vanishes.'
    severity: high
    when: 'abs(np.maximum(x, y)) > np.log2(finfo.max) - 3'
    satisfies: '(got == np.copysign(np.inf, expected)) | ((expected < 0) & (abs(got - expected) < 1.1))'
    example: {x: {dtype: float32, values: [200.0]}, y: {dtype: float32, values: [0.0]}}
    expected: '[200]'
    observed: '[inf]'
  - operator: log1p
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter writes log(1 + x), which loses a small x.'
    severity: high
    when: abs(x) < 1
    within: finfo.eps
    example: {x: {dtype: float32, values: [2.0e-05]}}
    expected: '[1.99998e-05]'
    observed: '[2.002696e-05]'
  - operator: expm1
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter writes exp(x) - 1, which loses a small x.'
    severity: high
    when: abs(x) < 1
    within: 2 * finfo.eps
    example: {x: {dtype: float32, values: [2.0e-05]}}
    expected: '[2.00002e-05]'
    observed: '[2.002716e-05]'
  - operator: erfc
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter writes 1 - erf(x), which loses the tail.'
    severity: high
    when: x > 0
    within: 2 * finfo.eps
    example: {x: {dtype: float32, values: [8.0]}}
    expected: '[1.1224297e-29]'
    observed: '[0]'
  - operator: logit
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter clamps by comparing, which turns NaN into 1 - eps.'
    severity: low
    when: np.isnan(x) & (eps is not None)
    behaves_as: 'reference(x=np.where(np.isnan(x), 1, x))'
    example: {x: {dtype: float32, values: [.nan]}, eps: 0.125}
    expected: '[nan]'
    observed: '[1.9459101]'
  - operator: fft
    also: [fft2, fftn, ifft, ifft2, ifftn, rfft, rfft2, rfftn, irfft*, hfft*, ihfft*]
    target: pt@onnx
    versions: ==2.13.*
    reason: ONNX Runtime's error grows in proportion to a length that is no power of two.
    severity: high
    symptoms: [inexact, wrong]
    within: 4 * max(x.shape + expected.shape) * finfo.eps * np.abs(expected).max()
    example: {x: {dtype: float32, values: [0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]}, axis: 0, n: null, norm: backward}
    expected: '[-0.756122+0.6544307j, -0.73950475+0.6731514j, -0.34919763+0.9370491j, -0.2779092+0.96060735j, 0.45231688+0.89185727j, 0.5601149+0.8284149j] at [[154], [155], [174], [177], [207], [212]]'
    observed: '[-0.7561458+0.65440285j, -0.7394734+0.6731859j, -0.34915707+0.9370642j, -0.27794963+0.96059597j, 0.45238662+0.8918213j, 0.5600448+0.82846206j] at [[154], [155], [174], [177], [207], [212]]'
  - operator: hfft
    also: [hfft2, hfftn, ifft, ifft2, ifftn, irfft*, ihfft*]
    target: pt@onnx
    versions: ==2.13.*
    reason: ONNX Runtime scales an inverse float64 transform by a float32 1 / n.
    severity: high
    symptoms: [inexact]
    dtypes: [float64, complex128]
    within: 2e-7 * abs(expected)
    example: {x: {dtype: complex128, values: [[-2.0-1.0j, 1.0-2.0j, 2.0+2.0j]]}, n: 3, axis: -1, norm: backward}
    expected: '[[0, -6.464101615137754, 0.4641016151377546]]'
    observed: '[[-6.661338346274286e-16, -6.464101807782994, 0.4641016289690624]]'
  - operator: diagonal
    also: [trace]
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter multiplies by an identity matrix and sums, so a NaN or an infinity beside the diagonal gives NaN.'
    severity: low
    symptoms: [nan]
    inputs: [nan, inf]
    example: {x: {dtype: float32, values: [[0.0, nan]]}, offset: 0, order: [1, 0]}
    examples:
      trace: {a: {dtype: float32, values: [[0.0], [nan]]}, offset: 0, axes: [0, 1]}
    expected: '[0]'
    observed: '[nan]'
  - operator: sum
    target: pt@onnx
    versions: ==2.13.*
    reason: 'ONNX Runtime adds and multiplies integers in floating point, so a result is rounded past 2 ** 53 and does not wrap.'
    severity: medium
    dtypes: [int]
    satisfies: 'np.abs(got - np.clip(np.sum(x.astype(float), axes and tuple(axes), keepdims=keepdims), np.iinfo(x.dtype).min, np.iinfo(x.dtype).max)) <= 2.0 ** -52 * np.abs(x.astype(float)).sum()'
    example: {x: {dtype: int32, values: [1073741825, 1073741825]}, axes: null, keepdims: false}
    expected: '-2147483646'
    observed: '2147483647'
  - operator: prod
    target: pt@onnx
    versions: ==2.13.*
    reason: 'ONNX Runtime adds and multiplies integers in floating point, so a result is rounded past 2 ** 53 and does not wrap.'
    severity: high
    dtypes: [int]
    satisfies: 'np.isclose(got, np.clip(np.prod(x.astype(float), axis, keepdims=keepdims), np.iinfo(x.dtype).min, np.iinfo(x.dtype).max), 1e-14, 0)'
    example: {x: {dtype: int32, values: [65535, 65535]}, axis: null, keepdims: false}
    expected: '-131071'
    observed: '2147483647'
  - operator: diagonal
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter reads a diagonal by a sum, which ONNX Runtime rounds past 2 ** 53.'
    severity: medium
    symptoms: [wrong]
    dtypes: [int64]
    within: 2.0 ** -52 * abs(expected)
    example: {x: {dtype: int64, values: [[-9007199254740993]]}, offset: 0, order: [0, 1]}
    expected: '[-9007199254740993]'
    observed: '[-9007199254740992]'
  - operator: square
    target: pt@onnx
    versions: ==2.13.*
    reason: 'ONNX Runtime raises integers to a power in floating point, so a square does not wrap.'
    severity: high
    dtypes: [int]
    when: 'x.astype(float) ** 2 > min(np.iinfo(x.dtype).max, 2 ** 53)'
    satisfies: '(got == np.iinfo(x.dtype).min) | np.isclose(got, expected, 1e-15, 0)'
    example: {x: {dtype: int32, values: [524287]}}
    expected: '[-1048575]'
    observed: '[-2147483648]'
  - operator: scatter_reduce
    target: pt@onnx
    versions: ==2.13.*
    reason: The exporter takes the mean of a scatter for a plain scatter.
    severity: high
    when: reduce == "mean"
    satisfies: 'np.isin(got, values) | np.isnan(got)'
    example: {x: {dtype: float64, values: [0.0]}, values: {dtype: float64, values: [1.0]}, index: {dtype: int64, values: [0]}, reduce: mean, include_self: true, axis: 0, k: 1}
    expected: '[0.5]'
    observed: '[1]'
  - operator: scatter_reduce
    target: pt@onnx
    versions: ==2.13.*
    reason: 'Without include_self, the exporter starts from the largest finite number, and so clips an infinity.'
    severity: low
    when: 'reduce in ("amin", "amax") and not include_self'
    satisfies: np.isinf(expected) & (abs(got) == finfo.max)
    example: {x: {dtype: float64, values: [1.1887968410377314]}, values: {dtype: float64, values: [inf]}, index: {dtype: int64, values: [0]}, reduce: amin, include_self: false, axis: 0, k: 1}
    expected: '[inf]'
    observed: '[1.7976931348623157e+308]'
  - operator: logdet
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter writes log(det(a)), which overflows and vanishes.'
    severity: high
    satisfies: '(got == np.copysign(np.inf, expected)) & (abs(expected) > np.log(finfo.max) - 2)'
    example: {a: {dtype: float32, values: [[90000.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], [0.0, 90000.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 90000.0, 0.0, 0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 90000.0, 0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0, 90000.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0, 0.0, 90000.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 90000.0, 0.0], [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 90000.0]]}}
    expected: '91.26052'
    observed: inf
  - operator: matrix_power
    target: pt@onnx
    versions: ==2.13.*
    reason: The zeroth power of a batch of one matrix loses the batch's axes.
    severity: high
    check: shape
    when: n == 0 and a.ndim > 2
    example: {a: {dtype: float32, values: [[[1.0]]]}, n: 0}
    expected: 'shape [1, 1, 1]'
    observed: 'shape [1, 1]'
  - operator: isclose
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter''s optimiser drops the addition of an atol of 1e-8 or less, as if it were 0.'
    severity: medium
    when: atol <= 1e-8
    behaves_as: reference(atol=0)
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [2.0e-38]}, rtol: 1.0e-05, atol: 1.0e-08, equal_nan: false}
    expected: '[True]'
    observed: '[False]'
  - operator: signbit
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter compares with a vector of one zero, so a 0-d input gives a vector.'
    severity: high
    check: shape
    when: x.ndim == 0
    example: {x: {dtype: float32, values: 0.0}}
    expected: 'shape []'
    observed: 'shape [1]'
  - operator: signbit
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter writes x < 0, which misses the sign of a zero and of NaN.'
    severity: medium
    when: (x == 0) | np.isnan(x)
    satisfies: got == 0
    example: {x: {dtype: float32, values: [-0.0]}}
    expected: '[True]'
    observed: '[False]'
  - operator: cross_entropy
    target: pt@onnx
    versions: ==2.13.*
    reason: The exporter ignores label_smoothing.
    severity: high
    when: smoothing > 0
    behaves_as: reference(smoothing=0)
    example: {x: {dtype: float32, values: [[0.0, 2.0]]}, target: {dtype: int64, values: [1]}, weight: null, ignore_index: -100, reduction: none, smoothing: 0.25}
    expected: '[0.376928]'
    observed: '[0.12692805]'
  - operator: cross_entropy
    target: pt@onnx
    versions: ==2.13.*
    reason: ONNX Runtime cannot load the loss of an empty batch.
    severity: medium
    verdict: error
    message: Invalid Target shape product of 0
    inputs: [empty]
    example: {x: {dtype: float32, shape: [0, 1], values: []}, target: {dtype: int64, shape: [0], values: []}, weight: null, ignore_index: -100, reduction: none, smoothing: 0.0}
    expected: a result
    observed: 'LoadError: FAIL : Node () Op (Reshape) [ShapeInferenceError] Invalid Target shape product of 0. Product cannot be 0 in c'
  - operator: l1_loss
    target: pt@onnx
    versions: ==2.13.*
    reason: The exporter ignores the weight.
    severity: high
    when: weight is not None
    behaves_as: reference(weight=None)
    example: {weight: {dtype: float32, values: [2.0]}, x: {dtype: float32, values: [0.0]}, target: {dtype: float32, values: [1.0]}, reduction: none}
    expected: '[2]'
    observed: '[1]'
  - operator: multilabel_margin_loss
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The decomposition goes on past the label that ends a sample, and scores class 0 for each place from there.'
    severity: high
    when: (labels == 0).any()
    satisfies: ~(got < expected)
    example: {x: {dtype: float32, values: [[0.0]]}, labels: {dtype: int64, values: [[0]]}, reduction: none}
    expected: '[0]'
    observed: '[1]'
  - operator: layer_norm
    target: pt@onnx
    versions: ==2.13.*
    reason: ONNX Runtime raises for a layer norm over no elements.
    severity: medium
    verdict: error
    message: must be at least 1
    inputs: [empty]
    example: {x: {dtype: float32, shape: [1, 0], values: []}, rank: 1, weight: null, bias: null, eps: 1.0e-05}
    expected: a result
    observed: 'InvalidArgument: [ONNXRuntimeError] : 2 : INVALID_ARGUMENT : Non-zero status code returned while running LayerNormalizat'
  - operator: pad_circular
    target: pt@onnx
    versions: ==2.13.*
    reason: ONNX Runtime raises for wrapping an empty tensor.
    severity: medium
    verdict: error
    message: Unexpected mode
    inputs: [empty]
    example: {x: {dtype: float32, shape: [1, 1, 0], values: []}, pad: [0, 0], other_format: false}
    expected: a result
    observed: 'Fail: [ONNXRuntimeError] : 1 : FAIL : Non-zero status code returned while running Pad node. Name:''node_pad'' Status Messa'
  - operator: max_pool1d
    also: [max_pool2d, max_pool3d, max_pool2d_with_indices, adaptive_max_pool1d, adaptive_max_pool2d, adaptive_max_pool3d, max_pool1d.indices, max_pool3d.indices, adaptive_max_pool1d.indices, adaptive_max_pool2d.indices, adaptive_max_pool3d.indices]
    target: pt@onnx
    versions: ==2.13.*
    reason: ONNX Runtime's pooling passes over NaN.
    severity: low
    symptoms: [finite, inf]
    inputs: [nan]
    satisfies: 'np.isnan(expected) & (np.isin(got, x) | (got <= -finfo.max))'
    example: {x: {dtype: float32, values: [[[nan]]]}, kernel: 1, padding: 0, stride: 1, ceil_mode: false, dilation: 1, other_format: false}
    examples:
      max_pool2d: {x: {dtype: float32, values: [[[[nan]]]]}, kernel: [1, 1], padding: 0, stride: 1, ceil_mode: false, dilation: 1, other_format: false}
      max_pool3d: {x: {dtype: float32, values: [[[[[nan]]]]]}, kernel: [1, 1, 1], padding: 0, stride: 1, ceil_mode: false, dilation: 1, other_format: false}
      max_pool2d_with_indices: {x: {dtype: float32, values: [[[[0.0, 0.0, 0.0], [0.0, 0.0, 0.0], [nan, 0.0, 0.0], [0.0, 0.0, 0.0]]]]}, index_dtype: null, over_batch: false, kernel: [4, 3], padding: 0, stride: 1, ceil_mode: false, dilation: 1, as_layer: false}
      adaptive_max_pool1d: {x: {dtype: float32, values: [[[0.0, nan]]]}, size: 1}
      adaptive_max_pool2d: {x: {dtype: float32, values: [[[[0.0, nan]]]]}, size: [1, 1], other_format: false}
      adaptive_max_pool3d: {x: {dtype: float32, values: [[[[[nan], [0.0]]]]]}, size: [1, 2, 1]}
      max_pool1d.indices: {x: {dtype: float32, values: [[[1.1397169, 0.5369558, nan, -0.4677795, -0.3883296, 1.5950388, -0.1516325]]]}, kernel: 4, padding: 1, stride: 1, ceil_mode: true, dilation: 1, as_layer: true}
      max_pool3d.indices: {x: {dtype: float32, values: [[[[[0.0]], [[nan]]]]]}, kernel: [2, 1, 1], padding: 0, stride: 1, ceil_mode: false, dilation: 1, as_layer: false}
      adaptive_max_pool1d.indices: {x: {dtype: float32, values: [[[0.0, nan]]]}, size: 1, as_layer: false}
      adaptive_max_pool2d.indices: {x: {dtype: float32, values: [[[[0.0, nan]]]]}, size: [1, 1], as_layer: false}
      adaptive_max_pool3d.indices: {x: {dtype: float32, values: [[[[[0.0], [nan]]]]]}, size: [1, 1, 1], as_layer: false}
    expected: '[[[nan]]]'
    observed: '[[[-3.4028235e+38]]]'
  - operator: max_pool1d
    also: [max_pool2d, max_pool3d, adaptive_max_pool3d]
    target: pt@onnx
    versions: ==2.13.*
    reason: 'ONNX Runtime''s pooling starts from the lowest finite number, and so clips -inf.'
    severity: low
    symptoms: [finite]
    satisfies: (expected == -np.inf) & (got == -finfo.max)
    example: {x: {dtype: float32, values: [[[-inf]]]}, kernel: 1, padding: 0, stride: 1, ceil_mode: false, dilation: 1, other_format: false}
    examples:
      max_pool2d: {x: {dtype: float32, values: [[[[-inf]]]]}, kernel: [1, 1], padding: 0, stride: 1, ceil_mode: false, dilation: 1, other_format: false}
      max_pool3d: {x: {dtype: float32, values: [[[[[-inf]]]]]}, kernel: [1, 1, 1], padding: 0, stride: 1, ceil_mode: false, dilation: 1, other_format: false}
      adaptive_max_pool3d: {x: {dtype: float32, values: [[[[[0.0], [-inf]]]]]}, size: [1, 2, 1]}
    expected: '[[[-inf]]]'
    observed: '[[[-3.4028235e+38]]]'
  - operator: avg_pool3d
    also: [avg_pool2d]
    target: pt@onnx
    versions: ==2.13.*
    reason: The exporter ignores divisor_override.
    severity: high
    when: divisor is not None
    behaves_as: reference(divisor=None)
    example: {x: {dtype: float32, values: [[[[[0.0, 1.0]]]]]}, kernel: [1, 1, 1], padding: 0, stride: 1, ceil_mode: false, count_include_pad: true, divisor: 2, other_format: false}
    examples:
      avg_pool2d: {x: {dtype: float32, values: [[[[0.0, 1.0]]]]}, kernel: [1, 1], padding: 0, stride: 1, ceil_mode: false, count_include_pad: true, divisor: 2, other_format: false}
    expected: '[[[[[0, 0.5]]]]]'
    observed: '[[[[[0, 1]]]]]'
  - operator: lp_pool1d
    also: [lp_pool*]
    target: pt@onnx
    versions: ==2.13.*
    reason: 'With ceil_mode and a last window that would start past the input, ONNX Runtime infers another length and rejects the graph.'
    severity: high
    verdict: error
    message: Incompatible dimensions
    when: ceil_mode
    example: {x: {dtype: float16, values: [[[2.0, -1.0, -1.0, 0.0, -2.0, -1.0, -1.0, -1.0, -2.0, -1.0, 1.0, -2.0]]]}, p: 1, kernel: 1, padding: 0, stride: 3, ceil_mode: true, other_format: true}
    expected: a result
    observed: 'LoadError: FAIL : Node (node_mul) Op (Mul) [ShapeInferenceError] Incompatible dimensions'
  - operator: bernoulli
    target: pt@onnx
    versions: ==2.13.*
    reason: ONNX Runtime gives 1 with probability 1 - p.
    severity: high
    symptoms: [distribution]
    example: {p: {dtype: float32, values: [0.25]}}
    expected: a result
    observed: '26.2% of the values are at or below the 1% quantile, not 67.2% to 82.8%'
  - operator: multinomial.second
    target: pt@onnx
    versions: ==2.13.*
    reason: The exporter always draws with replacement.
    severity: high
    symptoms: [distribution]
    example: {weights: {dtype: float32, values: [1.0, 3.0]}}
    expected: a result
    observed: '26.0% of the values are at or below the 1% quantile, not 67.2% to 82.8%'
  - operator: amax
    also: [amin, aminmax, max, min, argmin, argmax]
    target: pt@onnx
    versions: ==2.13.*
    reason: ONNX Runtime's maximum and minimum pass over a NaN that is not the first element.
    severity: low
    symptoms: [finite, inf]
    inputs: [nan]
    satisfies: 'np.isnan(expected) & np.isin(got, x)'
    example: {x: {dtype: float32, values: [0.0, nan]}, axes: null, keepdims: true}
    examples:
      amin: {x: {dtype: float32, values: [0.0, nan]}, axes: [0], keepdims: false}
      aminmax: {x: {dtype: float32, values: [0.0, nan]}, axis: 0, keepdims: false}
      max: {x: {dtype: float32, values: [0.0, nan]}, axis: 0, keepdims: false}
      min: {x: {dtype: float32, values: [0.0, nan]}, axis: 0, keepdims: false}
      argmin: {x: {dtype: float32, values: [0.0, .nan]}, axis: 0, keepdims: false, index_dtype: null}
      argmax: {x: {dtype: float32, values: [0.0, .nan]}, axis: 0, keepdims: false, index_dtype: null}
    expected: '[nan]'
    observed: '[0]'
  - operator: vector_norm
    also: [dist]
    target: pt@onnx
    versions: ==2.13.*
    reason: ONNX Runtime's maximum and minimum pass over a NaN that is not the first element.
    severity: low
    symptoms: [finite, inf]
    inputs: [nan, inf]
    when: abs(p) == np.inf
    satisfies: np.isnan(expected) & (got >= 0)
    example: {x: {dtype: float16, values: [0.0, nan]}, p: {float: inf}, axis: null, keepdims: false, dtype: null}
    examples:
      dist: {x: {dtype: float32, values: [[1.2177949, -0.9503669, nan]]}, y: {dtype: float32, values: [[-0.3062944]]}, p: {float: inf}}
    expected: nan
    observed: '0'
  - operator: any
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter takes a maximum of integers, which for no elements is not 0.'
    severity: medium
    inputs: [empty]
    satisfies: got == 1
    example: {x: {dtype: bool, shape: [0], values: []}, axes: null, keepdims: false}
    expected: 'False'
    observed: 'True'
  - operator: vector_norm
    target: pt@onnx
    versions: ==2.13.*
    reason: The exporter ignores keepdim where there is no dim.
    severity: high
    check: shape
    when: axis is None and keepdims
    example: {x: {dtype: float32, values: [0.0]}, p: 2, axis: null, keepdims: true, dtype: null}
    expected: 'shape [1]'
    observed: 'shape []'
  - operator: interpolate_linear
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The decomposition interpolates as a + (b - a) * t, so an infinity gives NaN.'
    severity: low
    symptoms: [nan]
    inputs: [inf]
    example: {x: {dtype: float32, values: [[[inf, 1.4096966]]]}, size: [1], align_corners: false, other_format: false}
    expected: '[[[inf]]]'
    observed: '[[[nan]]]'
  - operator: logcumsumexp
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter shifts by the maximum of the whole axis, so earlier terms vanish, and an infinite maximum gives NaN.'
    severity: high
    satisfies: '(np.isnan(got) & ~np.isfinite(x.max(axis, keepdims=True))) | (expected - x.max(axis, keepdims=True) < np.log(finfo.tiny)) & (got < expected + 1)'
    example: {x: {dtype: float32, values: [-200.0, 0.0]}, axis: 0, exclusive: false, reverse: false}
    expected: '[-200, 0]'
    observed: '[-inf, 0]'
  - operator: logcumsumexp.dtype
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter shifts by the maximum of the whole axis, so earlier terms vanish.'
    severity: high
    verdict: disagree
    satisfies: '(expected - x.max(axis, keepdims=True) < np.log(finfo.tiny)) & (got < expected + 1)'
    example: {x: {dtype: float32, values: [-2000.0, 0.0]}, dtype: float64, axis: 0}
    expected: '[-2000, 0]'
    observed: '[-inf, 0]'
  - operator: repeat_interleave
    target: pt@onnx
    versions: ==2.13.*
    reason: The exporter gives an empty tensor the wrong shape.
    severity: medium
    check: shape
    inputs: [empty]
    example: {x: {dtype: float32, shape: [1, 0], values: []}, repeats: 1, axis: 0, states_size: false}
    expected: 'shape [1, 0]'
    observed: 'shape [0, 1]'
  - operator: squeeze
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter squeezes an axis that is not of size 1, which makes the graph invalid.'
    severity: high
    verdict: error
    message: must be 1 instead of
    example: {x: {dtype: float32, values: [[0.0], [0.0]]}, axis: 0}
    expected: a result
    observed: 'LoadError: FAIL : Node (node_squeeze) Op (Squeeze) [ShapeInferenceError] Dimension of input 0 must be 1 instead of 2'
  - operator: mean
    target: pt@onnx
    versions: ==2.13.*
    reason: 'With dim=None, the exporter writes a Reshape that has no input.'
    severity: high
    verdict: error
    message: is marked single but has an empty string
    when: axes is None
    example: {x: {dtype: float32, values: [0.0]}, axes: null, keepdims: false}
    expected: a result
    observed: 'LoadError: INVALID_GRAPH : This is an invalid model. In Node, ("node_Reshape_1", Reshape, "", -1) : ("","val_0": tensor('
  - operator: gather_nd.batched
    also: [gather.batched]
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter mixes int32 and int64 indices in one Max, which makes the graph invalid.'
    severity: high
    verdict: error
    message: bound to different types
    example: {x: {dtype: float32, values: [[0.0, 1.0]]}, index: {dtype: int32, values: [[0]]}}
    expected: a result
    observed: 'LoadError: FAIL : Type Error: Type parameter (T) of Optype (Max) bound to different types (tensor(int64) and tensor(int3'
  - operator: isin
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter takes a maximum of integers, which for no elements is not 0.'
    severity: medium
    inputs: [empty]
    satisfies: got != invert
    example: {x: {dtype: float32, values: [0.0]}, members: {dtype: float32, shape: [0], values: []}, invert: false}
    expected: '[False]'
    observed: '[True]'
  - operator: unique
    target: pt@onnx
    versions: ==2.13.*
    reason: 'ONNX Runtime orders by comparing, so NaN counts as equal to any number.'
    severity: low
    check: shape
    inputs: [nan]
    example: {x: {dtype: float32, values: [nan, 0.0]}, index_dtype: null}
    expected: 'shape [2], [2]'
    observed: 'shape [1], [2]'
  - operator: erfcx
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter writes exp(x * x) * (1 - erf(x)), which loses the tail and overflows.'
    severity: high
    when: x > 0
    satisfies: (abs(got - expected) <= 2 * finfo.eps * np.exp(x * x)) | (np.isnan(got) & (x * x > np.log(finfo.max)))
    example: {x: {dtype: float32, values: [5.0]}}
    expected: '[0.11070464]'
    observed: '[0]'
  - operator: xlog1py
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter writes log(1 + y), which loses a small y.'
    severity: high
    when: abs(y) < 1
    satisfies: (abs(got - expected) <= finfo.eps * abs(x)) | (np.isinf(x) & np.isnan(got))
    example: {x: {dtype: float32, values: [1.0]}, y: {dtype: float32, values: [-0.0001]}}
    expected: '[-0.000100004996]'
    observed: '[-0.00010002159]'
  - operator: xlogy
    target: pt@onnx
    versions: ==2.13.*
    reason: The exporter gives 0 for x = 0 even where y is NaN.
    severity: low
    when: (x == 0) & np.isnan(y)
    satisfies: got == 0
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [nan]}}
    expected: '[nan]'
    observed: '[0]'
  - operator: unique_consecutive
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter mixes int32 and int64 bounds in one Slice, which makes the graph invalid.'
    severity: high
    verdict: error
    message: bound to different types
    dtypes: [int32]
    example: {x: {dtype: int32, values: [0]}, index_dtype: null}
    expected: a result
    observed: 'LoadError: FAIL : Type Error: Type parameter (Tind) of Optype (Slice) bound to different types (tensor(int32) and tensor'
  - operator: full.ends
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter rounds the fill value to float32, where the largest float64 is infinite.'
    severity: medium
    when: dtype == "float64"
    satisfies: 'got == np.copysign(np.inf, expected)'
    example: {shape: [1], dtype: float64, limits: [-1.7976931348623157e+308, 1.7976931348623157e+308], end: 1, fill: 1.7976931348623157e+308}
    expected: '[1.7976931348623157e+308]'
    observed: '[inf]'
  - operator: instance_norm
    target: pt@onnx
    versions: ==2.13.*
    reason: 'ONNX Runtime folds the weight into one scale and shift, which overflow where the result does not.'
    severity: medium
    symptoms: [inf, nan]
    when: np.isfinite(x) & ((1 + np.abs(x)) * ref.normalization.magnitude(weight).max() > finfo.max * eps ** 0.5 / 2)
    example: {x: {dtype: float32, values: [[[-0.2367061, 0.34471652]]]}, weight: {dtype: float32, values: [2.0e+38]}, bias: null, eps: 1.0e-05}
    expected: '[[[-1.9998817e+38, 1.9998817e+38]]]'
    observed: '[[[-inf, nan]]]'
  - operator: psnr
    also: [log_cosh_loss, percentage_error]
    target: pt@onnx
    versions: ==2.13.*
    reason: 'The exporter stores Python numbers as float32 constants, also in a float64 graph. Here one is added or divided by.'
    severity: high
    verdict: disagree
    symptoms: [inexact, wrong]
    dtypes: [float64]
    within: 1e-7 * (abs(expected) + 0.1)
    example: {x: {dtype: float64, values: [[0.0]]}, target: {dtype: float64, values: [[2.0]]}, peak: 1.0}
    examples:
      log_cosh_loss: {x: {dtype: float64, values: [[0.0]]}, target: {dtype: float64, values: [[1.0]]}}
      percentage_error: {x: {dtype: float64, values: [[1.0]]}, target: {dtype: float64, values: [[0.0]]}}
    expected: '-6.020599913279624'
    observed: '-6.020599829673024'
  - operator: log_cosh_loss
    target: pt@onnx
    versions: ==2.13.*
    reason: logaddexp is exported as the log of a sum of exponentials, which overflow.
    severity: high
    verdict: disagree
    symptoms: [inf]
    when: (abs(x - target) > np.log(finfo.max) - 1).any(-1)
    example: {x: {dtype: float32, values: [[-100.0]]}, target: {dtype: float32, values: [[0.0]]}}
    expected: '[99.306854]'
    observed: '[inf]'
  - operator: log_ndtr
    target: pt@onnx
    versions: ==2.13.*
    reason: Its tails are exported through 1 - erf, which loses their digits, and in the lower one is scaled by an exponential that overflows.
    severity: high
    symptoms: [nan, inf, inexact, wrong]
    satisfies: (x < -4) & ~np.isfinite(got) | (abs(np.exp(got) - np.exp(expected)) <= 2 * max(finfo.eps, 2.0**-23))
    example: {x: {dtype: float32, values: [-9.0]}}
    expected: '[-43.62815]'
    observed: '[-inf]'
  - operator: masked_attention
    target: pt@onnx
    versions: ==2.13.*
    reason: The mask is exported as a finite number, so a query with no key gets a mean of the values and not zeros.
    severity: high
    when: ~mask.any(-1, keepdims=True)
    satisfies: abs(got) <= abs(v).max() * (1 + 4 * finfo.eps)
    example:
      q: {dtype: float32, values: [[[[0.0]]]]}
      k: {dtype: float32, values: [[[[0.0]]]]}
      v: {dtype: float32, values: [[[[1.0]]]]}
      mask: {dtype: bool, values: [[[[false]]]]}
      causal: false
      group: 1
      scale: 0.5
    expected: '[[[[0]]]]'
    observed: '[[[[1]]]]'
  - operator: to_float8
    target: pt@onnx
    versions: ==2.13.*
    reason: The exported cast to float8_e5m2 saturates, where PyTorch's gives an infinity.
    severity: medium
    when: format == 'float8_e5m2'
    behaves_as: ref.quantization.to_float8(x, format, saturate=True)
    example: {x: {dtype: float32, values: [100000.0]}, format: float8_e5m2}
    expected: '[inf]'
    observed: '[57344]'
