format: 1
extends: builtin
operators:
  fft:
    jx: jax.numpy.fft.fft(x, n, axis, norm)
  ifft:
    jx: jax.numpy.fft.ifft(x, n, axis, norm)
  rfft:
    jx: jax.numpy.fft.rfft(x, n, axis, norm)
  irfft:
    jx: jax.numpy.fft.irfft(x, n, axis, norm)
  hfft:
    jx: jax.numpy.fft.hfft(x, n, axis, norm)
  ihfft:
    jx: jax.numpy.fft.ihfft(x, n, axis, norm)
  fft2:
    jx: jax.numpy.fft.fft2(x, s, axes, norm)
  ifft2:
    jx: jax.numpy.fft.ifft2(x, s, axes, norm)
  rfft2:
    jx: jax.numpy.fft.rfft2(x, s, axes, norm)
  irfft2:
    jx: jax.numpy.fft.irfft2(x, s, axes, norm)
  hfft2:
    jx:
      call: >-
        jax.numpy.fft.irfft2(jax.numpy.conj(x), s, axes, norm if norm == 'ortho' else 'forward' if norm == 'backward' else 'backward')
      composed: true
  ihfft2:
    jx:
      call: >-
        jax.numpy.conj(jax.numpy.fft.rfft2(x, s, axes, norm if norm == 'ortho' else 'forward' if norm == 'backward' else 'backward'))
      composed: true
  fftn:
    jx: jax.numpy.fft.fftn(x, s, axes, norm)
  ifftn:
    jx: jax.numpy.fft.ifftn(x, s, axes, norm)
  rfftn:
    jx: jax.numpy.fft.rfftn(x, s, axes, norm)
  irfftn:
    jx: jax.numpy.fft.irfftn(x, s, axes, norm)
  hfftn:
    jx:
      call: >-
        jax.numpy.fft.irfftn(jax.numpy.conj(x), s, axes, norm if norm == 'ortho' else 'forward' if norm == 'backward' else 'backward')
      composed: true
  ihfftn:
    jx:
      call: >-
        jax.numpy.conj(jax.numpy.fft.rfftn(x, s, axes, norm if norm == 'ortho' else 'forward' if norm == 'backward' else 'backward'))
      composed: true
  fftshift:
    jx: jax.numpy.fft.fftshift(x, axes)
  ifftshift:
    jx: jax.numpy.fft.ifftshift(x, axes)
  fftfreq:
    jx: jax.numpy.fft.fftfreq(n, d, dtype=dtype_of(dtype))
  rfftfreq:
    jx: jax.numpy.fft.rfftfreq(n, d, dtype=dtype_of(dtype))
  dct:
    jx:
      call: jax.scipy.fft.dct(x, kind, n, axis, norm)
      when: kind == 2
  idct:
    jx:
      call: jax.scipy.fft.idct(x, kind, n, axis, norm)
      when: kind == 2 and norm == "ortho"
  stft:
    jx:
      call: >-
        jax.scipy.signal.stft(x, window=window, nperseg=size, noverlap=size - hop, boundary=('even' if pad_mode == 'reflect' else 'zeros') if center else None,
        padded=False, return_onesided=onesided)[2] * abs(jax.numpy.sum(window))
      when: margin == 0 and not normalized and hop <= size and abs(window.sum()) > abs(window).sum() / 4
      composed: true
      note: It divides by the size of the sum of the window, as SciPy does.
