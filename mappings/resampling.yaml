# Inputs are channels-first. `pad` holds a pair for each spatial axis, the last axis first, as in PyTorch.
format: 1
templates:
  - &padded {tensor: [float, int32, int64, uint8], rank: [3, 5]}
  - &image {tensor: float, shape: [N, C, H, W]}
  - &plane {N: [1, 2+], C: [1, 2+], H: [1, 6+], W: [1, 6+]}
  - &volume {N: [1, 2+], C: [1, 2+], D: [1, 3+], H: [1, 4+], W: [1, 4+]}
  - &size {ints: [1, 8], length: 2}
  - &zeros Whether a weight of zero times an infinity or NaN gives NaN depends on the algorithm.
  # Whether Paddle is given its input with the channels last.
  - &format {other_format: {choice: [false, true], default: false}}
  # Whether TensorFlow is called through tf.compat.v1, which samples at pixel centres only if it is asked to.
  - &legacy {legacy: {choice: [false, true], default: false}}
  # A scale factor gives the output's size. Unless it is recomputed from that, it also gives the positions that are sampled.
  - &factor
    x: *image
    scale: [2.0, 0.5, 1.5, 0.75, 1.25]
    recompute: bool
    as_layer: {choice: [false, true], default: false}
    size: {value: "np.multiply(x.shape[2:], scale).astype(int)"}
  - &scaled
    sizes: {<<: *plane, H: [math.ceil(1 / scale), 6+], W: [math.ceil(1 / scale), 6+]}
    tf: {missing: tf.image takes only a size.}
  - &linear
    accuracy: normwise
    reference: ref.resampling.linear(x, size, align_corners)
    conventions: [&linear_zeros {when: "ref.resampling.zero_weights(x, size, align_corners, 'linear')", fact: *zeros}]
  - &tf_spans
    targets: tf
    when: ~np.isfinite(x).all((2, 3), keepdims=True)
    fact: TensorFlow fills every filter up to one length with zero weights, and zero times an infinity or NaN is undefined.
  - &tf_resize {dtypes: [float32, float16, bfloat16], returns: float32, note: Computes and returns float32 whatever the input is.}
  - &sampling {mode: [bilinear, nearest], padding_mode: [zeros, border, reflection], align_corners: bool}
  - &grid_sample
    accuracy: normwise
    reference: ref.resampling.grid_sample(x, grid, mode, padding_mode, align_corners)
    conventions:
      - targets: ms
        when: mode == 'nearest' and ref.resampling.grid_ties(x, grid, mode, padding_mode, align_corners, finfo.eps)
        satisfies: np.isin(got.astype('float32'), x.astype('float32')) | (got == 0) | np.isnan(got) & np.isnan(x).any()
        fact: Which of two pixels is nearest at an exact tie is not documented. MindSpore rounds away from zero, and the others to even.
      - when: 16 * finfo.eps * max(x.shape[2:]) > 1 and max(x.shape[2:]) > 64
        fact: A coordinate in this dtype is too coarse to name a pixel of so large an input.
      - {when: "mode != 'nearest' and ref.resampling.grid_ties(x, grid, mode, padding_mode, align_corners, finfo.eps)", fact: *zeros}
    pt: {call: "torch.nn.functional.grid_sample(x, grid, mode, padding_mode, align_corners)", defaults: {align_corners: false}}
    tf: {missing: "No batched sampler; tf.keras.ops.image.map_coordinates reads one array at pixel coordinates."}
    pd: {call: "paddle.nn.functional.grid_sample(x, grid, mode, padding_mode, align_corners)", when: mode != 'bicubic', defaults: {align_corners: true}}
    ms: {call: "mindspore.ops.grid_sample(x, grid, mode, padding_mode, align_corners)", when: mode != 'bicubic', defaults: {align_corners: false}}

operators:
  pad_constant:
    params: {x: *padded, pad: {ints: [0, 2], length: 2 * x.ndim - 4}, value: {int: [0, 3]}, <<: *format}
    accuracy: exact
    reference: np.pad(x, np.reshape(pad + [0] * 4, (-1, 2))[::-1], constant_values=value)
    pt: torch.nn.functional.pad(x, pad, value=value)
    tf: {call: "tf.pad(x, np.reshape(pad + [0] * 4, (-1, 2))[::-1], constant_values=value)", note: "One pair for every axis, the first first."}
    pd:
      call: >-
        channels_first(paddle.nn.functional.pad(channels_last(x), pad, value=value, data_format=['NLC', 'NHWC', 'NDHWC'][x.ndim - 3]))
        if other_format else paddle.nn.functional.pad(x, pad, value=value)
      note: A pad that covers every axis is read from the first axis on.
    ms: mindspore.ops.pad(x, pad, value=value)
    forms:
      layer:
        pt: >
          (torch.nn.ConstantPad1d(pad, value) if x.ndim == 3 else torch.nn.ConstantPad2d(pad, value) if x.ndim == 4
          else torch.nn.ConstantPad3d(pad, value))(x)
      zero_layer:
        params: {x: {<<: *padded, rank: 4}, pad: {ints: [0, 2], length: 4}, value: [0], <<: *format}
        pt: torch.nn.ZeroPad2d(pad)(x)

  pad_reflect:
    params: {x: *padded, pad: {ints: [0, "min(3, min(x.shape[2:]) - 1)"], length: 2 * x.ndim - 4}, <<: *format}
    accuracy: exact
    reference: np.pad(x, np.reshape(pad + [0] * 4, (-1, 2))[::-1], 'reflect')
    conventions: [{when: '0 in x.shape[1:]', fact: 'Only the batch may be empty: an empty axis has no border to copy.'}]
    pt: torch.nn.functional.pad(x, pad, 'reflect')
    tf: tf.pad(x, np.reshape(pad + [0] * 4, (-1, 2))[::-1], 'REFLECT')
    pd: >-
      channels_first(paddle.nn.functional.pad(channels_last(x), pad, 'reflect', data_format=['NLC', 'NHWC', 'NDHWC'][x.ndim - 3]))
      if other_format else paddle.nn.functional.pad(x, pad, 'reflect')
    ms: {call: "mindspore.ops.pad(x, pad, 'reflect')", when: x.ndim < 5}
    forms:
      layer:
        pt: (torch.nn.ReflectionPad1d(pad) if x.ndim == 3 else torch.nn.ReflectionPad2d(pad) if x.ndim == 4 else torch.nn.ReflectionPad3d(pad))(x)

  pad_replicate:
    params: {x: *padded, pad: {ints: [0, 2], length: 2 * x.ndim - 4}, <<: *format}
    accuracy: exact
    reference: np.pad(x, np.reshape(pad + [0] * 4, (-1, 2))[::-1], 'edge')
    conventions: [{when: '0 in x.shape[1:]', fact: 'Only the batch may be empty: an empty axis has no border to copy.'}]
    pt: torch.nn.functional.pad(x, pad, 'replicate')
    tf:
      call: tf.gather(tf.reshape(x, [-1]), np.pad(np.arange(np.prod(x.shape)).reshape(x.shape), np.reshape(pad + [0] * 4, (-1, 2))[::-1], 'edge'))
      composed: true
    pd: >-
      channels_first(paddle.nn.functional.pad(channels_last(x), pad, 'replicate', data_format=['NLC', 'NHWC', 'NDHWC'][x.ndim - 3]))
      if other_format else paddle.nn.functional.pad(x, pad, 'replicate')
    ms: mindspore.ops.pad(x, pad, 'replicate')
    forms:
      layer:
        pt: >
          (torch.nn.ReplicationPad1d(pad) if x.ndim == 3 else torch.nn.ReplicationPad2d(pad) if x.ndim == 4
          else torch.nn.ReplicationPad3d(pad))(x)

  pad_circular:
    params: {x: *padded, pad: {ints: [0, "min(3, *x.shape[2:])"], length: 2 * x.ndim - 4}, <<: *format}
    accuracy: exact
    reference: np.pad(x, np.reshape(pad + [0] * 4, (-1, 2))[::-1], 'wrap')
    pt: torch.nn.functional.pad(x, pad, 'circular')
    tf:
      call: tf.gather(tf.reshape(x, [-1]), np.pad(np.arange(np.prod(x.shape)).reshape(x.shape), np.reshape(pad + [0] * 4, (-1, 2))[::-1], 'wrap'))
      composed: true
    pd: >-
      channels_first(paddle.nn.functional.pad(channels_last(x), pad, 'circular', data_format=['NLC', 'NHWC', 'NDHWC'][x.ndim - 3]))
      if other_format else paddle.nn.functional.pad(x, pad, 'circular')
    ms: mindspore.ops.pad(x, pad, 'circular')

  interpolate_nearest:
    params: {x: *image, size: *size, <<: *format}
    sizes: *plane
    accuracy: exact
    reference: ref.resampling.nearest(x, size, False)
    pt: torch.nn.functional.interpolate(x, size, mode='nearest')
    tf:
      call: channels_first(tf.compat.v1.image.resize_nearest_neighbor(channels_last(x), size))
      note: The 'nearest' of tf.image.resize samples at pixel centres; it is interpolate_nearest_exact.
    pd: >-
      channels_first(paddle.nn.functional.interpolate(channels_last(x), size, mode='nearest', data_format='NHWC'))
      if other_format else paddle.nn.functional.interpolate(x, size, mode='nearest')
    ms: mindspore.ops.interpolate(x, size, mode='nearest')
    forms:
      layer: {pt: torch.nn.UpsamplingNearest2d(size)(x)}
      scaled:
        <<: *scaled
        params: *factor
        reference: ref.resampling.nearest(x, size, False, None if recompute else scale)
        pt: >-
          torch.nn.Upsample(None, scale, 'nearest', recompute_scale_factor=recompute)(x) if as_layer
          else torch.nn.functional.interpolate(x, scale_factor=scale, mode='nearest', recompute_scale_factor=recompute)
        pd: paddle.nn.functional.interpolate(x, scale_factor=scale, mode='nearest', recompute_scale_factor=recompute)
        ms: {call: "mindspore.ops.interpolate(x, scale_factor=scale, mode='nearest', recompute_scale_factor=recompute)", when: recompute}

  interpolate_nearest_exact:
    params: {x: *image, size: *size, <<: *legacy}
    sizes: *plane
    accuracy: exact
    reference: ref.resampling.nearest(x, size, True)
    pt: torch.nn.functional.interpolate(x, size, mode='nearest-exact')
    tf: >-
      channels_first(tf.image.resize(channels_last(x), size, 'nearest') if not legacy
      else tf.compat.v1.image.resize_nearest_neighbor(channels_last(x), size, half_pixel_centers=True))
    pd: {missing: interpolate has no mode that samples at pixel centres.}
    ms: mindspore.ops.interpolate(x, size, mode='nearest-exact')

  interpolate_linear:
    <<: *linear
    params: {x: {tensor: float, shape: [N, C, W]}, size: {ints: [1, 12], length: 1}, align_corners: bool, <<: *format}
    sizes: {N: [1, 2+], C: [1, 2+], W: [1, 9+]}
    conventions:
      - *linear_zeros
      - targets: ms
        when: size == [1]
        behaves_as: x[..., :1]
        fact: MindSpore documents that an output of length 1 samples at coordinate 0, with or without align_corners.
      - {targets: ms, when: "size == [1] and ref.resampling.zero_weights(x, size, True, 'linear')", fact: *zeros}
    pt: torch.nn.functional.interpolate(x, size, mode='linear', align_corners=align_corners)
    tf:
      <<: *tf_resize
      call: >
        channels_first(tf.compat.v1.image.resize_bilinear(channels_last(x)[:, None], [1, *size], align_corners,
        half_pixel_centers=not align_corners)[:, 0])
    pd: >-
      channels_first(paddle.nn.functional.interpolate(channels_last(x), size, mode='linear', align_corners=align_corners, data_format='NWC'))
      if other_format else paddle.nn.functional.interpolate(x, size, mode='linear', align_corners=align_corners)
    ms: mindspore.ops.interpolate(x, size, mode='linear', align_corners=align_corners)

  interpolate_bilinear:
    params: {x: *image, size: *size, align_corners: bool, half_pixel: {choice: [true, false], default: true}, <<: *format}
    sizes: *plane
    accuracy: normwise
    note: With neither half_pixel nor align_corners, output i samples at i times the ratio of the sizes, as TensorFlow 1 does.
    reference: ref.resampling.linear(x, size, align_corners, half_pixel=half_pixel)
    conventions: [{when: "ref.resampling.zero_weights(x, size, align_corners, 'linear', half_pixel=half_pixel)", fact: *zeros}]
    pt: {call: "torch.nn.functional.interpolate(x, size, mode='bilinear', align_corners=align_corners)", when: half_pixel}
    tf:
      <<: *tf_resize
      call: >
        channels_first(tf.image.resize(channels_last(x), size) if half_pixel and not align_corners
        else tf.compat.v1.image.resize_bilinear(channels_last(x), size, align_corners=align_corners))
    pd: >-
      channels_first(paddle.nn.functional.interpolate(channels_last(x), size, mode='bilinear', align_corners=align_corners,
      align_mode=int(not half_pixel), data_format='NHWC'))
      if other_format else paddle.nn.functional.interpolate(x, size, mode='bilinear', align_corners=align_corners, align_mode=int(not half_pixel))
    ms: {call: "mindspore.ops.interpolate(x, size, mode='bilinear', align_corners=align_corners)", when: half_pixel}
    forms:
      layer:
        pt:
          call: (torch.nn.UpsamplingBilinear2d(size) if align_corners else torch.nn.Upsample(size, mode='bilinear'))(x)
          when: half_pixel
      scaled:
        <<: *scaled
        params: {<<: *factor, align_corners: bool}
        reference: ref.resampling.linear(x, size, align_corners, None if recompute else scale)
        conventions:
          - {when: "ref.resampling.zero_weights(x, size, align_corners, 'linear', scale=None if recompute else scale)", fact: *zeros}
        pt: >-
          torch.nn.Upsample(None, scale, 'bilinear', align_corners, recompute)(x) if as_layer
          else torch.nn.functional.interpolate(x, None, scale, 'bilinear', align_corners, recompute_scale_factor=recompute)
        pd: paddle.nn.functional.interpolate(x, None, scale, 'bilinear', align_corners, recompute_scale_factor=recompute)
        ms: {call: "mindspore.ops.interpolate(x, None, scale, 'bilinear', align_corners, recompute_scale_factor=recompute)", when: recompute}
      fitted:
        note: The largest image of the same proportions within bounds. Odd sides keep its size clear of a rounding tie.
        params:
          x: {tensor: float, shape: [N, C, 2 * H + 1, 2 * W + 1]}
          bounds: {ints: [3, 8], length: 2}
          size: {value: "np.rint(np.divide(bounds, x.shape[2:]).min() * np.array(x.shape[2:])).astype(int)"}
        sizes: {<<: *plane, H: [1, 3], W: [1, 3]}
        reference: ref.resampling.linear(x, size, False)
        conventions: [{when: "ref.resampling.zero_weights(x, size, False, 'linear')", fact: *zeros}]
        pt: &unfitted {missing: interpolate does not keep the proportions.}
        tf: {<<: *tf_resize, call: "channels_first(tf.image.resize(channels_last(x), bounds, preserve_aspect_ratio=True))"}
        pd: *unfitted
        ms: *unfitted

  interpolate_bilinear_antialias:
    params: {x: *image, size: {ints: [1, 5], length: 2}}
    sizes: {<<: *plane, H: [1, 8+], W: [1, 8+]}
    accuracy: normwise
    reference: ref.resampling.antialiased(x, size, 'linear')
    conventions: [{when: "ref.resampling.zero_weights(x, size, False, 'linear', True)", fact: *zeros}, *tf_spans]
    pt: {call: "torch.nn.functional.interpolate(x, size, mode='bilinear', antialias=True)", dtypes: [float32, float64]}
    tf: {<<: *tf_resize, call: "channels_first(tf.image.resize(channels_last(x), size, antialias=True))"}
    pd: paddle.nn.functional.interpolate(x, size, mode='bilinear', antialias=True)
    ms: {missing: interpolate has no antialias option.}

  interpolate_bicubic:
    params: {x: *image, size: *size, align_corners: bool, <<: [*format, *legacy]}
    sizes: *plane
    accuracy: normwise
    reference: ref.resampling.cubic(x, size, align_corners)
    conventions:
      - {when: "ref.resampling.zero_weights(x, size, align_corners, 'cubic')", fact: *zeros}
      - targets: [tf, ms]
        when: not align_corners
        behaves_as: ref.resampling.cubic(x, size, False, a=-0.5, renormalise=True)
        fact: >
          A cubic filter has a free parameter, -0.75 in PyTorch and Paddle. tf.image.resize is documented as Catmull-Rom (-0.5),
          and MindSpore's interpolate, which names no value, follows it.
    pt: torch.nn.functional.interpolate(x, size, mode='bicubic', align_corners=align_corners)
    tf:
      <<: *tf_resize
      call: >
        channels_first(tf.image.resize(channels_last(x), size, 'bicubic') if not align_corners and not legacy
        else tf.compat.v1.image.resize_bicubic(channels_last(x), size, align_corners, half_pixel_centers=not align_corners))
    pd: >-
      channels_first(paddle.nn.functional.interpolate(channels_last(x), size, mode='bicubic', align_corners=align_corners, data_format='NHWC'))
      if other_format else paddle.nn.functional.interpolate(x, size, mode='bicubic', align_corners=align_corners)
    ms: mindspore.ops.interpolate(x, size, mode='bicubic', align_corners=align_corners)

  interpolate_bicubic_antialias:
    note: With antialiasing the filter is Catmull-Rom (a = -0.5), where PyTorch's plain bicubic has a = -0.75.
    params: {x: *image, size: {ints: [1, 5], length: 2}}
    sizes: {<<: *plane, H: [1, 8+], W: [1, 8+]}
    accuracy: normwise
    reference: ref.resampling.antialiased(x, size, 'cubic')
    conventions: [{when: "ref.resampling.zero_weights(x, size, False, 'cubic', True)", fact: *zeros}, *tf_spans]
    pt: {call: "torch.nn.functional.interpolate(x, size, mode='bicubic', antialias=True)", dtypes: [float32, float64]}
    tf: {<<: *tf_resize, call: "channels_first(tf.image.resize(channels_last(x), size, 'bicubic', antialias=True))"}
    pd: paddle.nn.functional.interpolate(x, size, mode='bicubic', antialias=True)
    ms: {missing: interpolate has no antialias option.}

  interpolate_trilinear:
    <<: *linear
    params: {x: {tensor: float, shape: [N, C, D, H, W]}, size: {ints: [1, 5], length: 3}, align_corners: bool, <<: *format}
    sizes: *volume
    pt: torch.nn.functional.interpolate(x, size, mode='trilinear', align_corners=align_corners)
    tf: {missing: tf.image resizes only two axes.}
    pd: >-
      channels_first(paddle.nn.functional.interpolate(channels_last(x), size, mode='trilinear', align_corners=align_corners, data_format='NDHWC'))
      if other_format else paddle.nn.functional.interpolate(x, size, mode='trilinear', align_corners=align_corners)
    ms: mindspore.ops.interpolate(x, size, mode='trilinear', align_corners=align_corners)

  interpolate_area:
    alias_of: adaptive_avg_pool2d
    params: {x: *image, size: {ints: [1, 4], length: 2}}
    sizes: *plane
    reference: ref.windows.adaptive_avg_pool(x, size)
    pt: torch.nn.functional.interpolate(x, size, mode='area')
    tf:
      <<: *tf_resize
      call: channels_first(tf.image.resize(channels_last(x), size, 'area'))
      when: x.shape[2] % size[0] == 0 and x.shape[3] % size[1] == 0
      note: Returns float32. It weights a pixel by the part that is covered, where the others count every pixel that is touched in full.
    pd: paddle.nn.functional.interpolate(x, size, mode='area')
    ms: mindspore.ops.interpolate(x, size, mode='area')

  grid_sample:
    <<: *grid_sample
    params:
      x: *image
      grid: {tensor: float, dtype: x, shape: [N, OH, OW, 2], range: [-2, 2]}
      <<: *sampling
      mode: [bilinear, nearest, bicubic]
    sizes: {<<: *plane, OH: [1, 2+], OW: [1, 3+]}

  grid_sample_3d:
    <<: *grid_sample
    params:
      x: {tensor: float, shape: [N, C, D, H, W]}
      grid: {tensor: float, dtype: x, shape: [N, OD, OH, OW, 3], range: [-2, 2]}
      <<: *sampling
    sizes: {<<: *volume, OD: [1, 2+], OH: [1, 2+], OW: [1, 2+]}

  affine_grid:
    params: {theta: {tensor: float, shape: [N, 2, 3]}, size: {ints: [1, 5], length: 2}, align_corners: bool}
    sizes: {N: [1, 3+]}
    accuracy: normwise
    reference: ref.resampling.affine_grid(theta, size, align_corners)
    conventions:
      - {when: align_corners and 1 in size, fact: "A single pixel cannot lie at both corners, so its coordinate is undefined."}
      - {when: "np.isnan(ref.resampling.affine_grid(theta, size, align_corners))", fact: *zeros}
    pt:
      call: torch.nn.functional.affine_grid(theta, [len(theta), 1, *size], align_corners)
      when: dtypes['theta'] != 'float16' or 1 not in size
      defaults: {align_corners: false}
    tf: {missing: "No grid generator; tf.keras.ops.image.affine_transform warps an image directly, in pixel coordinates."}
    pd: {call: "paddle.nn.functional.affine_grid(theta, [theta.shape[0], 1, *size], align_corners)", defaults: {align_corners: true}}
    ms: {call: "mindspore.ops.affine_grid(theta, (theta.shape[0], 1, *size), align_corners)", defaults: {align_corners: false}}
