# Fourier and cosine transforms. tf.signal works on the last axes, and has no choice of scaling. MindSpore refuses empty tensors.
format: 1
imports: [mindspore.scipy]
defaults: {accuracy: normwise, grad: false}
templates:
  - &any {tensor: [complex, float32, float64], finite: true}
  - &real {tensor: [float32, float64], finite: true}
  - &complex {tensor: complex, finite: true}
  - &norm [backward, ortho, forward]
  # The length of a real result must be given: half a spectrum does not say whether it is odd or even.
  - &line {axis: {axis: x}, n: {int: [1, 9], optional: true}, norm: *norm}
  - &line_out {<<: *line, n: {int: [1, 9]}}
  - &plane {axes: [[-2, -1], [1, 0]], s: {ints: [1, 6], length: 2, optional: true}, norm: *norm}
  - &plane_out {<<: *plane, s: {ints: [1, 6], length: 2}}
  - &space {axes: [[-3, -2, -1], [2, 0, 1], [0, -1], [1]], s: {ints: [1, 5], length: len(axes), optional: true}, norm: *norm}
  - &space_out {<<: *space, s: {ints: [1, 5], length: len(axes)}}
operators:
  fft:
    params: {x: {<<: *any, rank: [1, 3]}, <<: *line}
    reference: scipy.fft.fft(x, n, axis, norm)
    pt: torch.fft.fft(x, n, axis, norm)
    tf: {call: tf.signal.fft(x), dtypes: complex, when: "n is None and axis in (-1, x.ndim - 1) and norm == 'backward'"}
    pd: paddle.fft.fft(x, n, axis, norm)
    ms: {call: "mindspore.ops.fft(x, n, axis, norm)", when: x.size > 0}
  ifft:
    params: {x: {<<: *any, rank: [1, 3]}, <<: *line}
    reference: scipy.fft.ifft(x, n, axis, norm)
    pt: torch.fft.ifft(x, n, axis, norm)
    tf: {call: tf.signal.ifft(x), dtypes: complex, when: "n is None and axis in (-1, x.ndim - 1) and norm == 'backward'"}
    pd: paddle.fft.ifft(x, n, axis, norm)
    ms: {call: "mindspore.ops.ifft(x, n, axis, norm)", when: x.size > 0}
  rfft:
    params: {x: {<<: *real, rank: [1, 3]}, <<: *line}
    reference: scipy.fft.rfft(x, n, axis, norm)
    pt: torch.fft.rfft(x, n, axis, norm)
    tf: {call: "tf.signal.rfft(x, n and [n])", when: "axis in (-1, x.ndim - 1) and norm == 'backward'"}
    pd: paddle.fft.rfft(x, n, axis, norm)
    ms: {call: "mindspore.ops.rfft(x, n, axis, norm)", when: x.size > 0}
  irfft:
    params: {x: {<<: *complex, rank: [1, 3]}, <<: *line_out}
    reference: scipy.fft.irfft(x, n, axis, norm)
    pt: torch.fft.irfft(x, n, axis, norm)
    tf: {call: "tf.signal.irfft(x, [n])", when: "axis in (-1, x.ndim - 1) and norm == 'backward'"}
    pd: paddle.fft.irfft(x, n, axis, norm)
    ms: {call: "mindspore.ops.irfft(x, n, axis, norm)", when: x.size > 0}
  hfft:
    params: {x: {<<: *complex, rank: [1, 3]}, <<: *line_out}
    reference: scipy.fft.hfft(x, n, axis, norm)
    pt: torch.fft.hfft(x, n, axis, norm)
    tf: {call: "tf.signal.irfft(tf.math.conj(x), [n])", composed: true, when: "axis in (-1, x.ndim - 1) and norm == 'forward'"}
    pd: paddle.fft.hfft(x, n, axis, norm)
    ms: {call: "mindspore.ops.hfft(x, n, axis, norm)", when: x.size > 0}
  ihfft:
    params: {x: {<<: *real, rank: [1, 3]}, <<: *line}
    reference: scipy.fft.ihfft(x, n, axis, norm)
    pt: torch.fft.ihfft(x, n, axis, norm)
    tf: {call: "tf.math.conj(tf.signal.rfft(x, n and [n]))", composed: true, when: "axis in (-1, x.ndim - 1) and norm == 'forward'"}
    pd: paddle.fft.ihfft(x, n, axis, norm)
    ms: {call: "mindspore.ops.ihfft(x, n, axis, norm)", when: x.size > 0}
  fft2:
    params: {x: {<<: *any, rank: [2, 3]}, <<: *plane}
    reference: scipy.fft.fft2(x, s, axes, norm)
    pt: torch.fft.fft2(x, s, axes, norm)
    tf: {call: tf.signal.fft2d(x), dtypes: complex, when: "s is None and axes == [-2, -1] and norm == 'backward'"}
    pd: paddle.fft.fft2(x, s, axes, norm)
    ms: {call: "mindspore.ops.fft2(x, s and tuple(s), tuple(axes), norm)", when: x.size > 0}
  ifft2:
    params: {x: {<<: *any, rank: [2, 3]}, <<: *plane}
    reference: scipy.fft.ifft2(x, s, axes, norm)
    pt: torch.fft.ifft2(x, s, axes, norm)
    tf: {call: tf.signal.ifft2d(x), dtypes: complex, when: "s is None and axes == [-2, -1] and norm == 'backward'"}
    pd: paddle.fft.ifft2(x, s, axes, norm)
    ms: {call: "mindspore.ops.ifft2(x, s and tuple(s), tuple(axes), norm)", when: x.size > 0}
  rfft2:
    params: {x: {<<: *real, rank: [2, 3]}, <<: *plane}
    reference: scipy.fft.rfft2(x, s, axes, norm)
    pt: torch.fft.rfft2(x, s, axes, norm)
    tf: {call: "tf.signal.rfft2d(x, s)", when: "axes == [-2, -1] and norm == 'backward'"}
    pd: paddle.fft.rfft2(x, s, axes, norm)
    ms: {call: "mindspore.ops.rfft2(x, s and tuple(s), tuple(axes), norm)", when: x.size > 0}
  irfft2:
    params: {x: {<<: *complex, rank: [2, 3]}, <<: *plane_out}
    reference: scipy.fft.irfft2(x, s, axes, norm)
    pt: torch.fft.irfft2(x, s, axes, norm)
    tf: {call: "tf.signal.irfft2d(x, s)", when: "axes == [-2, -1] and norm == 'backward'"}
    pd: paddle.fft.irfft2(x, s, axes, norm)
    ms: {call: "mindspore.ops.irfft2(x, s and tuple(s), tuple(axes), norm)", when: x.size > 0}
  hfft2:
    params: {x: {<<: *complex, rank: [2, 3]}, <<: *plane_out}
    reference: scipy.fft.hfft2(x, s, axes, norm)
    pt: torch.fft.hfft2(x, s, axes, norm)
    tf: {call: "tf.signal.irfft2d(tf.math.conj(x), s)", composed: true, when: "axes == [-2, -1] and norm == 'forward'"}
    pd: paddle.fft.hfft2(x, s, axes, norm)
    ms: {call: "mindspore.ops.hfft2(x, s and tuple(s), tuple(axes), norm)", when: x.size > 0}
  ihfft2:
    params: {x: {<<: *real, rank: [2, 3]}, <<: *plane}
    reference: scipy.fft.ihfft2(x, s, axes, norm)
    pt: torch.fft.ihfft2(x, s, axes, norm)
    tf: {call: "tf.math.conj(tf.signal.rfft2d(x, s))", composed: true, when: "axes == [-2, -1] and norm == 'forward'"}
    pd: paddle.fft.ihfft2(x, s, axes, norm)
    ms: {call: "mindspore.ops.ihfft2(x, s and tuple(s), tuple(axes), norm)", when: x.size > 0}
  fftn:
    params: {x: {<<: *any, rank: [3, 4]}, <<: *space}
    reference: scipy.fft.fftn(x, s, axes, norm)
    pt: torch.fft.fftn(x, s, axes, norm)
    tf: {call: tf.signal.fft3d(x), dtypes: complex, when: "s is None and axes == [-3, -2, -1] and norm == 'backward'"}
    pd: paddle.fft.fftn(x, s, axes, norm)
    ms: {call: "mindspore.ops.fftn(x, s and tuple(s), tuple(axes), norm)", when: x.size > 0}
  ifftn:
    params: {x: {<<: *any, rank: [3, 4]}, <<: *space}
    reference: scipy.fft.ifftn(x, s, axes, norm)
    pt: torch.fft.ifftn(x, s, axes, norm)
    tf: {call: tf.signal.ifft3d(x), dtypes: complex, when: "s is None and axes == [-3, -2, -1] and norm == 'backward'"}
    pd: paddle.fft.ifftn(x, s, axes, norm)
    ms: {call: "mindspore.ops.ifftn(x, s and tuple(s), tuple(axes), norm)", when: x.size > 0}
  rfftn:
    params: {x: {<<: *real, rank: [3, 4]}, <<: *space}
    reference: scipy.fft.rfftn(x, s, axes, norm)
    pt: torch.fft.rfftn(x, s, axes, norm)
    tf: {call: "tf.signal.rfft3d(x, s)", when: "axes == [-3, -2, -1] and norm == 'backward'"}
    pd: paddle.fft.rfftn(x, s, axes, norm)
    ms: {call: "mindspore.ops.rfftn(x, s and tuple(s), tuple(axes), norm)", when: x.size > 0}
  irfftn:
    params: {x: {<<: *complex, rank: [3, 4]}, <<: *space_out}
    reference: scipy.fft.irfftn(x, s, axes, norm)
    pt: torch.fft.irfftn(x, s, axes, norm)
    tf: {call: "tf.signal.irfft3d(x, s)", when: "axes == [-3, -2, -1] and norm == 'backward'"}
    pd: paddle.fft.irfftn(x, s, axes, norm)
    ms: {call: "mindspore.ops.irfftn(x, s and tuple(s), tuple(axes), norm)", when: x.size > 0}
  hfftn:
    params: {x: {<<: *complex, rank: [3, 4]}, <<: *space_out}
    reference: scipy.fft.hfftn(x, s, axes, norm)
    pt: torch.fft.hfftn(x, s, axes, norm)
    tf: {call: "tf.signal.irfft3d(tf.math.conj(x), s)", composed: true, when: "axes == [-3, -2, -1] and norm == 'forward'"}
    pd: paddle.fft.hfftn(x, s, axes, norm)
    ms: {call: "mindspore.ops.hfftn(x, s and tuple(s), tuple(axes), norm)", when: x.size > 0}
  ihfftn:
    params: {x: {<<: *real, rank: [3, 4]}, <<: *space}
    reference: scipy.fft.ihfftn(x, s, axes, norm)
    pt: torch.fft.ihfftn(x, s, axes, norm)
    tf: {call: "tf.math.conj(tf.signal.rfft3d(x, s))", composed: true, when: "axes == [-3, -2, -1] and norm == 'forward'"}
    pd: paddle.fft.ihfftn(x, s, axes, norm)
    ms: {call: "mindspore.ops.ihfftn(x, s and tuple(s), tuple(axes), norm)", when: x.size > 0}
  fftshift:
    params: &shift {x: {tensor: [float, complex, int32, int64]}, axes: {axes: x, optional: true}}
    accuracy: exact
    grad: true
    reference: scipy.fft.fftshift(x, axes)
    pt: torch.fft.fftshift(x, axes)
    tf: tf.signal.fftshift(x, axes)
    pd: paddle.fft.fftshift(x, axes)
    ms: mindspore.ops.fftshift(x, axes and tuple(axes))
  ifftshift:
    params: *shift
    accuracy: exact
    grad: true
    reference: scipy.fft.ifftshift(x, axes)
    pt: torch.fft.ifftshift(x, axes)
    tf: tf.signal.ifftshift(x, axes)
    pd: paddle.fft.ifftshift(x, axes)
    ms: mindspore.ops.ifftshift(x, axes and tuple(axes))
  fftfreq:
    params: &bins {n: {int: [1, 40]}, d: [1.0, 0.5, 0.1, 3.0], dtype: [float32, float64]}
    accuracy: rounded
    reference: scipy.fft.fftfreq(n, d)
    returns: dtype
    pt: torch.fft.fftfreq(n, d, dtype=dtype_of(dtype))
    tf: {call: "tf.signal.ifftshift(tf.range(-(n // 2), (n + 1) // 2, dtype=dtype)) / (n * d)", composed: true}
    pd: paddle.fft.fftfreq(n, d, dtype)
    ms: mindspore.ops.fftfreq(n, d, dtype_of(dtype))
  rfftfreq:
    params: *bins
    accuracy: rounded
    reference: scipy.fft.rfftfreq(n, d)
    returns: dtype
    pt: torch.fft.rfftfreq(n, d, dtype=dtype_of(dtype))
    tf: {call: "tf.range(n // 2 + 1, dtype=dtype) / (n * d)", composed: true}
    pd: paddle.fft.rfftfreq(n, d, dtype)
    ms: mindspore.ops.rfftfreq(n, d, dtype_of(dtype))
  dct:
    params:
      x: {<<: *real, shape: [..., T]}
      kind: [2, 3, 4]
      n: {int: [1, 9], optional: true}
      norm: [ortho, null]
      axis: &last {choice: [-1, 0], default: -1}
    grad: true
    reference: scipy.fft.dct(x, kind, n, axis, norm)
    pt: {missing: PyTorch has no cosine transform.}
    tf: {call: "tf.signal.dct(x, kind, n, norm=norm)", when: axis == -1, defaults: {norm: null}}
    pd: {missing: Paddle has no cosine transform.}
    ms: {call: "mindspore.scipy.fft.dct(x, kind, n, axis, norm)", when: kind == 2 and norm == "ortho", defaults: {norm: ortho}}
  idct:
    params:
      x: {<<: *real, shape: [..., T]}
      kind: [2, 3, 4]
      n: {int: [1, 9], optional: true, default: null}
      norm: {choice: [ortho, null], default: ortho}
      axis: *last
    grad: true
    reference: scipy.fft.idct(x, kind, n, axis, norm or "forward")
    note: Without a norm the result is 2 T times the inverse, which SciPy calls the forward norm.
    pt: {missing: PyTorch has no cosine transform.}
    tf: {call: "tf.signal.idct(x, kind, norm=norm)", when: n is None and axis == -1, defaults: {norm: null}}
    pd: {missing: Paddle has no cosine transform.}
    ms: {call: "mindspore.scipy.fft.idct(x, kind, n, axis, norm)", when: kind == 2 and norm == "ortho", defaults: {norm: ortho}}
  stft:
    params:
      x: {<<: *real, shape: [B, T]}
      window: {<<: *real, dtype: x, shape: [size - margin]}
      size: {int: [2, 8]}
      hop: {int: [1, 4]}
      center: bool
      margin: {int: [0, "min(2, size - 1)"], default: 0}
      pad_mode: {choice: [reflect, constant], default: reflect}
      normalized: {choice: [false, true], default: false}
      onesided: {choice: [true, false], default: true}
    sizes: {B: [1, 3+], T: [size, 20+]}
    reference: ref.fft.stft(x, window, size, hop, center, margin, pad_mode, normalized, onesided)
    pt: torch.stft(x, size, hop, size - margin, window, center, pad_mode, normalized, onesided, return_complex=True)
    tf:
      call: permute(tf.complex(*tf.keras.ops.stft(x, size, hop, size, window, center)), [0, 2, 1])
      when: margin == 0 and pad_mode == "reflect" and not normalized and onesided
      defaults: {window: hann}
      note: Frames come before frequencies. The others default to a window of ones.
    pd: paddle.signal.stft(x, size, hop, size - margin, window, center, pad_mode, normalized, onesided)
    ms:
      call: mindspore.ops.stft(x, size, hop, size - margin, window, center, pad_mode.upper(), normalized, onesided, return_complex=True)
      when: center or size < x.shape[1]
