format: 1
extends: builtin
templates:
  - &jax_only {pt: &own {missing: The form follows JAX's own API.}, tf: *own, pd: *own, ms: *own}
  - &antialiased {antialias: true}
  # A single pixel has no distance between its corners. A quarter keeps every sample on it.
  - &linear
    call: >-
      jax.image.resize(x, (*x.shape[:2], *size), 'linear', antialias=False) if not align_corners else
      jax.image.scale_and_translate(x, (*x.shape[:2], *size), range(2, x.ndim),
      np.maximum(np.subtract(size, 1), 1) / np.maximum(np.subtract(x.shape[2:], 1), 0.25),
      (1 - np.maximum(np.subtract(size, 1), 1) / np.maximum(np.subtract(x.shape[2:], 1), 0.25)) / 2, 'linear', antialias=False)
    defaults: *antialiased
  - &grid_sample
    jx:
      call: >-
        jax.vmap(jax.vmap(jax.tree_util.Partial(jax.scipy.ndimage.map_coordinates, order=int(mode == 'bilinear'),
        mode={'zeros': 'constant', 'border': 'nearest', 'reflection': 'mirror' if align_corners else 'reflect'}[padding_mode]), (0, None)))
        (x, list(jax.numpy.moveaxis(((grid[..., ::-1] + 1) * jax.numpy.asarray(np.subtract(x.shape[2:], align_corners), x.dtype)
        - (not align_corners)) / 2, -1, 0)))
      when: mode != 'bicubic'
      composed: true
    conventions:
      - targets: jx
        when: mode == 'nearest' and ref.resampling.grid_ties(x, grid, mode, padding_mode, align_corners, finfo.eps)
        satisfies: np.isin(got.astype('float32'), x.astype('float32')) | (got == 0) | np.isnan(got) & np.isnan(x).any()
        fact: Which of two pixels is nearest at an exact tie is not documented. JAX rounds away from zero, and PyTorch to even.
operators:
  pad_constant:
    jx: &constant
      call: jax.numpy.pad(x, np.reshape(pad + [0] * 4, (-1, 2))[::-1], constant_values=value)
      note: One pair for every axis, the first first.
    forms: {zero_layer: {jx: *constant}}
  pad_reflect:
    jx: jax.numpy.pad(x, np.reshape(pad + [0] * 4, (-1, 2))[::-1], 'reflect')
  pad_replicate:
    jx: jax.numpy.pad(x, np.reshape(pad + [0] * 4, (-1, 2))[::-1], 'edge')
  pad_circular:
    jx: jax.numpy.pad(x, np.reshape(pad + [0] * 4, (-1, 2))[::-1], 'wrap')
  interpolate_nearest:
    jx:
      call: x[:, :, np.arange(size[0])[:, None] * x.shape[2] // size[0], np.arange(size[1]) * x.shape[3] // size[1]]
      composed: true
      note: The 'nearest' of jax.image.resize samples at pixel centres; it is interpolate_nearest_exact.
    forms:
      scaled:
        jx:
          call: >-
            x[:, :, np.arange(size[0])[:, None] * x.shape[2] // size[0], np.arange(size[1]) * x.shape[3] // size[1]] if recompute
            else x[:, :, (np.arange(size[0])[:, None] / scale).astype(int), (np.arange(size[1]) / scale).astype(int)]
          composed: true
  interpolate_nearest_exact:
    jx: jax.image.resize(x, (*x.shape[:2], *size), 'nearest')
  interpolate_linear:
    jx: *linear
  interpolate_bilinear:
    jx: {<<: *linear, when: half_pixel or align_corners}
    forms:
      scaled:
        jx:
          call: >-
            jax.image.scale_and_translate(x, (*x.shape[:2], *size), (2, 3), np.full(2, scale), np.zeros(2), 'linear', antialias=False)
            if not recompute and not align_corners else
            jax.image.resize(x, (*x.shape[:2], *size), 'linear', antialias=False) if not align_corners else
            jax.image.scale_and_translate(x, (*x.shape[:2], *size), range(2, x.ndim),
            np.maximum(np.subtract(size, 1), 1) / np.maximum(np.subtract(x.shape[2:], 1), 0.25),
            (1 - np.maximum(np.subtract(size, 1), 1) / np.maximum(np.subtract(x.shape[2:], 1), 0.25)) / 2, 'linear', antialias=False)
          defaults: *antialiased
  interpolate_bilinear_antialias:
    jx: jax.image.resize(x, (*x.shape[:2], *size), 'linear')
  interpolate_bicubic:
    jx:
      call: >-
        jax.image.resize(x, (*x.shape[:2], *size), 'cubic', antialias=False) if not align_corners else
        jax.image.scale_and_translate(x, (*x.shape[:2], *size), range(2, x.ndim),
        np.maximum(np.subtract(size, 1), 1) / np.maximum(np.subtract(x.shape[2:], 1), 0.25),
        (1 - np.maximum(np.subtract(size, 1), 1) / np.maximum(np.subtract(x.shape[2:], 1), 0.25)) / 2, 'cubic', antialias=False)
      defaults: *antialiased
    conventions:
      - targets: jx
        behaves_as: ref.resampling.cubic(x, size, align_corners, a=-0.5, renormalise=True)
        fact: A cubic filter has a free parameter, -0.75 in PyTorch. jax.image is documented to use Keys' kernel, which has -0.5.
  interpolate_bicubic_antialias:
    jx: jax.image.resize(x, (*x.shape[:2], *size), 'cubic')
  interpolate_trilinear:
    jx: *linear
  interpolate_area:
    jx:
      call: >-
        jax.numpy.mean(jax.numpy.expand_dims(jax.numpy.mean(jax.numpy.expand_dims(x, 2).repeat(size[0], 2), 3,
        where=abs((2 * np.arange(x.shape[2]) + 1) * size[0] - (2 * np.arange(size[0])[:, None] + 1) * x.shape[2])[..., None] < x.shape[2] + size[0]), 3).repeat(size[1], 3), 4,
        where=abs((2 * np.arange(x.shape[3]) + 1) * size[1] - (2 * np.arange(size[1])[:, None] + 1) * x.shape[3]) < x.shape[3] + size[1])
      composed: true
  grid_sample:
    <<: *grid_sample
    forms:
      pixels:
        <<: *jax_only
        note: One plane, read at coordinates in pixels.
        params:
          x: {tensor: float, shape: [H, W]}
          at: {tensor: float, dtype: x, shape: [2, P], range: [-12, 12]}
          order: [1, 0]
          mode: [constant, nearest, wrap, mirror, reflect]
          fill: [0.0, 1.5]
        sizes: {H: [1, 4+], W: [1, 4+], P: [1, 6+]}
        reference: ref.resampling.at_pixels(x, at, order, mode, fill)
        conventions:
          - when: order == 1 and not np.isfinite(x).all() and (at == np.rint(at)).any(0)
            fact: Whether a weight of zero times an infinity or NaN gives NaN depends on the algorithm.
        jx: jax.scipy.ndimage.map_coordinates(x, list(at), order, mode, fill)
  grid_sample_3d: *grid_sample
  affine_grid:
    jx:
      call: >-
        jax.numpy.einsum('khw,nck->nhwc', np.stack([*np.meshgrid(np.arange(1 - size[1], size[1], 2) / max(size[1] - align_corners, 1),
        np.arange(1 - size[0], size[0], 2) / max(size[0] - align_corners, 1)), np.ones(size)]).astype(theta.dtype), theta)
      composed: true
