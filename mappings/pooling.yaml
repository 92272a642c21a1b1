# Inputs are channels-first.
format: 1
templates:
  - &window {stride: {int: [1, 3]}, ceil_mode: bool}
  # Whether the API is called in its other format: Paddle with the channels last, and tf.nn with the channels first.
  # On a CPU only oneDNN's kernels take the latter, so it is tried in float32. Some take it only without explicit padding.
  - &format {other_format: {choice: [false, true], default: false}}
  - &as_layer {as_layer: {choice: [false, true], default: false}}
  - &dilated {dilation: {int: [1, 2], default: 1}}
  - &divided {count_include_pad: [true, false], divisor: {int: [1, 5], optional: true, default: null}}
  - &line
    x: &x1 {tensor: float, shape: [N, C, W]}
    kernel: {int: [1, 4]}
    padding: {int: [0, kernel // 2]}
    <<: *window
  - &plane
    x: &x2 {tensor: float, shape: [N, C, H, W]}
    kernel: {ints: [1, 4], length: 2}
    padding: {int: [0, min(kernel) // 2]}
    <<: *window
  - &volume
    x: &x3 {tensor: float, shape: [N, C, D, H, W]}
    kernel: {ints: [1, 3], length: 3}
    padding: {int: [0, min(kernel) // 2]}
    <<: *window
  - &batch {N: [1, 2+], C: [1, 2+]}
  - &fits1 {<<: *batch, W: ["max(1, kernel - 2 * padding)", 12+]}
  - &fits2 {<<: *batch, H: ["max(1, kernel[0] - 2 * padding)", 6+], W: ["max(1, kernel[1] - 2 * padding)", 6+]}
  # PyTorch's avg_pool3d asks that the kernel fit without the padding.
  - &fits3 {<<: *batch, D: ["kernel[0]", 4+], H: ["kernel[1]", 4+], W: ["kernel[2]", 4+]}
  - &spans1 {<<: *batch, W: ["max(1, dilation * (kernel - 1) + 1 - 2 * padding)", 12+]}
  - &spans2
    <<: *batch
    H: ["max(1, dilation * (kernel[0] - 1) + 1 - 2 * padding)", 6+]
    W: ["max(1, dilation * (kernel[1] - 1) + 1 - 2 * padding)", 6+]
  - &spans3
    <<: *batch
    D: ["dilation * (kernel[0] - 1) + 1", 4+]
    H: ["dilation * (kernel[1] - 1) + 1", 4+]
    W: ["dilation * (kernel[2] - 1) + 1", 4+]
  - &free1 {<<: *batch, W: [1, 12+]}
  - &free2 {<<: *batch, H: [1, 7+], W: [1, 7+]}
  - &free3 {<<: *batch, D: [1, 4+], H: [1, 4+], W: [1, 5+]}
  - &empty_window
    targets: pd
    when: ceil_mode and ref.windows.has_empty_window(x, kernel, stride, padding)
    fact: Paddle documents ceil_mode as rounding the output's size up, so it keeps a last window that holds no input and has no value.
  - &max
    accuracy: exact
    reference: ref.windows.max_pool(x, kernel, stride, padding, ceil_mode, dilation)
    conventions: [*empty_window]
  # Any index of a maximum is right, so what is compared is the value that each index names.
  - &indexed
    returns: [x, index]
    observe: (out[0], np.take_along_axis(x.reshape(*x.shape[:2], -1), out[1].reshape(*x.shape[:2], -1), -1), out[1] >= 0)
  - &max_indices
    <<: *indexed
    reference: >
      (ref.windows.max_pool(x, kernel, stride, padding, ceil_mode, dilation),
      ref.windows.max_pool_indices(x, kernel, stride, padding, ceil_mode, dilation))
  - &no_indices {missing: Only tf.nn.max_pool_with_argmax gives indices.}
  - &undilated dilation == 1
  - &avg
    reference: ref.windows.avg_pool(x, kernel, stride, padding, ceil_mode, count_include_pad)
    conventions: [*empty_window]
  - &avg_by {<<: *avg, reference: "ref.windows.avg_pool(x, kernel, stride, padding, ceil_mode, count_include_pad, divisor)"}
  - &tf_avg
    when: not ceil_mode and (count_include_pad or padding == 0)
    note: Takes only 'SAME' or 'VALID' padding, and leaves that of 'SAME' out of the average.
  - &pd_avg {defaults: {exclusive: true}, note: "exclusive is the opposite of count_include_pad: by default the padding is left out."}
  # Keras builds adaptive pooling from dozens of tf.nn calls, which is slow. The plain poolings try those in the other dtypes.
  - &keras {dtypes: float32, slow: true}
  - &adaptive_avg {reference: "ref.windows.adaptive_avg_pool(x, size)"}
  - &adaptive_max {accuracy: exact, reference: "ref.windows.adaptive_max_pool(x, size)"}
  - &adaptive_indices
    <<: *indexed
    reference: (ref.windows.adaptive_max_pool(x, size), ref.windows.adaptive_max_pool_indices(x, size))
    tf: *no_indices
  - &lp
    reference: ref.windows.lp_pool(x, p, kernel, stride, ceil_mode, padding)
    conventions:
      - *empty_window
      - targets: pt
        check: gradient
        when: ref.windows.lp_pool(x, p, kernel, stride, ceil_mode, padding) == 0
        fact: PyTorch documents a gradient of zero where the sum of powers is zero.
  - &unpadded padding == 0
  - &unpooling
    kernel: {int: [2, 4]}
    stride: {int: [2, 3]}
    padding: {int: [0, (kernel - 1) // 2]}
    # How much longer output_size is than the least size that pools to x.
    extra: {int: [0, stride - 1], default: 0}
  - &unpool
    accuracy: exact
    reference: ref.windows.max_unpool(x, indices, kernel, stride, padding, extra)
    conventions: [{when: "ref.windows.collisions(indices, kernel, stride, padding, extra)", fact: Which value a repeated index keeps is undefined.}]
    tf: {missing: No unpooling; scatter the values with tf.scatter_nd.}

operators:
  max_pool1d:
    <<: *max
    params: {<<: [*line, *dilated, *format]}
    sizes: *spans1
    pt: torch.nn.functional.max_pool1d(x, kernel, stride, padding, dilation, ceil_mode)
    tf:
      call: >-
        tf.nn.max_pool1d(x, kernel, stride, 'VALID', 'NCW') if other_format and not padding and x.dtype == tf.float32 else
        channels_first(tf.nn.max_pool1d(channels_last(x), kernel, stride, [[0, 0], [padding] * 2, [0, 0]] if padding else 'VALID'))
      when: not ceil_mode and dilation == 1
    pd:
      call: paddle.nn.functional.max_pool1d(x, kernel, stride, padding, ceil_mode=ceil_mode)
      when: *undilated
    ms: mindspore.nn.MaxPool1d(kernel, stride, 'pad', padding, dilation, ceil_mode=ceil_mode)(x)
    forms:
      layer: {pt: "torch.nn.MaxPool1d(kernel, stride, padding, dilation, ceil_mode=ceil_mode)(x)"}
      indices:
        <<: *max_indices
        params: {<<: [*line, *dilated, *as_layer]}
        pt: >-
          torch.nn.MaxPool1d(kernel, stride, padding, dilation, True, ceil_mode)(x) if as_layer
          else torch.nn.functional.max_pool1d(x, kernel, stride, padding, dilation, ceil_mode, return_indices=True)
        tf: *no_indices
        pd:
          call: paddle.nn.functional.max_pool1d(x, kernel, stride, padding, return_mask=True, ceil_mode=ceil_mode)
          when: *undilated
          returns: [x, int32]
        ms: mindspore.nn.MaxPool1d(kernel, stride, 'pad', padding, dilation, True, ceil_mode)(x)

  max_pool2d:
    <<: *max
    params: {<<: [*plane, *dilated, *format]}
    sizes: *spans2
    pt: torch.nn.functional.max_pool2d(x, kernel, stride, padding, dilation, ceil_mode)
    tf:
      call: >
        tf.nn.max_pool2d(x, kernel, stride, 'VALID', 'NCHW') if other_format and not padding and not ceil_mode and x.dtype == tf.float32 else
        channels_first(tf.nn.max_pool2d(channels_last(x), kernel, stride, [[0, 0],
        [padding, min(kernel[0] - 1, padding + (kernel[0] - x.shape[2] - 2 * padding) % stride)],
        [padding, min(kernel[1] - 1, padding + (kernel[1] - x.shape[3] - 2 * padding) % stride)], [0, 0]] if ceil_mode
        else [[0, 0], [padding] * 2, [padding] * 2, [0, 0]] if padding else 'VALID'))
      when: *undilated
      note: Has no ceil_mode. More padding at the end stands in for it.
    pd:
      call: >-
        channels_first(paddle.nn.functional.max_pool2d(channels_last(x), kernel, stride, padding, ceil_mode=ceil_mode, data_format='NHWC'))
        if other_format else paddle.nn.functional.max_pool2d(x, kernel, stride, padding, ceil_mode=ceil_mode)
      when: *undilated
    ms: mindspore.ops.max_pool2d(x, tuple(kernel), stride, padding, dilation, ceil_mode=ceil_mode)
    forms: {layer: {pt: "torch.nn.MaxPool2d(kernel, stride, padding, dilation, ceil_mode=ceil_mode)(x)"}}

  max_pool3d:
    <<: *max
    params: {<<: [*volume, *dilated, *format]}
    sizes: *spans3
    pt: torch.nn.functional.max_pool3d(x, kernel, stride, padding, dilation, ceil_mode)
    tf:
      call: >-
        tf.nn.max_pool3d(x, kernel, stride, 'VALID', 'NCDHW') if other_format and x.dtype == tf.float32
        else channels_first(tf.nn.max_pool3d(channels_last(x), kernel, stride, 'VALID'))
      when: not ceil_mode and padding == 0 and dilation == 1
    pd:
      call: >-
        channels_first(paddle.nn.functional.max_pool3d(channels_last(x), kernel, stride, padding, ceil_mode=ceil_mode, data_format='NDHWC'))
        if other_format else paddle.nn.functional.max_pool3d(x, kernel, stride, padding, ceil_mode=ceil_mode)
      when: *undilated
    ms: mindspore.ops.max_pool3d(x, tuple(kernel), stride, padding, dilation, ceil_mode=ceil_mode)
    forms:
      layer: {pt: "torch.nn.MaxPool3d(kernel, stride, padding, dilation, ceil_mode=ceil_mode)(x)"}
      indices:
        <<: *max_indices
        params: {<<: [*volume, *dilated, *as_layer]}
        pt: >-
          torch.nn.MaxPool3d(kernel, stride, padding, dilation, True, ceil_mode)(x) if as_layer
          else torch.nn.functional.max_pool3d(x, kernel, stride, padding, dilation, ceil_mode, return_indices=True)
        tf: *no_indices
        pd:
          call: paddle.nn.functional.max_pool3d(x, kernel, stride, padding, return_mask=True, ceil_mode=ceil_mode)
          when: *undilated
          returns: [x, int32]
        ms: mindspore.ops.max_pool3d(x, tuple(kernel), stride, padding, dilation, ceil_mode, return_indices=True)

  max_pool2d_with_indices:
    alias_of: max_pool2d
    <<: [*max_indices, *max]
    params:
      <<: [*plane, *dilated, *as_layer]
      # How TensorFlow is asked for the indices: in which dtype, and whether they run over the batch too.
      index_dtype: {choice: [null, int32], default: null}
      over_batch: {choice: [false, true], default: false}
    sizes: *spans2
    pt: >-
      torch.nn.MaxPool2d(kernel, stride, padding, dilation, True, ceil_mode)(x) if as_layer
      else torch.nn.functional.max_pool2d(x, kernel, stride, padding, dilation, ceil_mode, return_indices=True)
    tf:
      call: >
        (channels_first(tf.nn.max_pool_with_argmax(channels_last(x), kernel, stride, 'VALID')[0]),
        channels_first(tf.nn.max_pool_with_argmax(channels_last(x), kernel, stride, 'VALID', output_dtype=dtype_of(index_dtype or 'int64'),
        include_batch_in_index=over_batch)[1]) // x.shape[1]
        - (np.arange(x.shape[0]).reshape(-1, 1, 1, 1) * x.shape[2] * x.shape[3] if over_batch else 0))
      returns: [x, index_dtype]
      when: not ceil_mode and padding == 0 and dilation == 1
      note: Its indices run over the channels too.
    pd:
      call: paddle.nn.functional.max_pool2d(x, kernel, stride, padding, return_mask=True, ceil_mode=ceil_mode)
      when: *undilated
      returns: [x, int32]
    ms: mindspore.ops.max_pool2d(x, tuple(kernel), stride, padding, dilation, return_indices=True, ceil_mode=ceil_mode)

  avg_pool1d:
    <<: *avg
    params: {<<: [*line, *format], count_include_pad: [true, false]}
    sizes: *fits1
    pt:
      call: torch.nn.functional.avg_pool1d(x, kernel, stride, padding, ceil_mode, count_include_pad)
      defaults: {count_include_pad: true}
    tf:
      <<: *tf_avg
      call: >-
        tf.nn.avg_pool1d(tf.pad(x, [[0, 0], [0, 0], [padding] * 2]), kernel, stride, 'VALID', 'NCW') if other_format and x.dtype == tf.float32
        else channels_first(tf.nn.avg_pool1d(tf.pad(channels_last(x), [[0, 0], [padding] * 2, [0, 0]]), kernel, stride, 'VALID'))
    pd:
      <<: *pd_avg
      call: paddle.nn.functional.avg_pool1d(x, kernel, stride, padding, ceil_mode=ceil_mode, exclusive=not count_include_pad)
    ms:
      call: mindspore.ops.avg_pool1d(x, kernel, stride, padding, ceil_mode, count_include_pad)
      defaults: {stride: 1, count_include_pad: true}
    forms: {layer: {pt: "torch.nn.AvgPool1d(kernel, stride, padding, ceil_mode, count_include_pad)(x)"}}

  avg_pool2d:
    <<: *avg_by
    params: {<<: [*plane, *divided, *format]}
    sizes: *fits2
    conventions:
      - *empty_window
      - {targets: tf, when: 'dtypes["x"] == "float16"', computes_in: own, fact: "It is not documented for float16, and keeps its sums in that dtype."}
    pt:
      call: torch.nn.functional.avg_pool2d(x, kernel, stride, padding, ceil_mode, count_include_pad, divisor)
      defaults: {count_include_pad: true}
    tf:
      <<: *tf_avg
      call: >
        tf.nn.avg_pool2d(x, kernel, stride, 'SAME' if padding else 'VALID', 'NCHW')
        if other_format and (padding == 0 or not count_include_pad) and x.dtype == tf.float32 else
        channels_first(tf.nn.avg_pool2d(channels_last(x), kernel, stride, 'SAME' if padding else 'VALID')
        if padding == 0 or not count_include_pad
        else tf.nn.avg_pool2d(tf.pad(channels_last(x), [[0, 0], *[[padding] * 2] * 2, [0, 0]]), kernel, stride, 'VALID'))
      when: not ceil_mode and not divisor and (count_include_pad or padding == 0 or (stride == 1 and kernel == [2 * padding + 1] * 2))
    pd:
      <<: *pd_avg
      call: >-
        channels_first(paddle.nn.functional.avg_pool2d(channels_last(x), kernel, stride, padding, ceil_mode, not count_include_pad, divisor, data_format='NHWC'))
        if other_format else paddle.nn.functional.avg_pool2d(x, kernel, stride, padding, ceil_mode, not count_include_pad, divisor)
    ms:
      call: mindspore.ops.avg_pool2d(x, tuple(kernel), stride, padding, ceil_mode, count_include_pad, divisor or 0)
      defaults: {stride: 1, count_include_pad: true}
    forms: {layer: {pt: "torch.nn.AvgPool2d(kernel, stride, padding, ceil_mode, count_include_pad, divisor)(x)"}}

  avg_pool3d:
    <<: *avg_by
    params: {<<: [*volume, *divided, *format]}
    sizes: *fits3
    conventions:
      - *empty_window
      - {targets: ms, when: 'dtypes["x"] == "float64"', computes_in: float32, fact: "It is not documented for float64, and computes that in float32."}
    pt:
      call: torch.nn.functional.avg_pool3d(x, kernel, stride, padding, ceil_mode, count_include_pad, divisor)
      defaults: {count_include_pad: true}
    tf:
      <<: *tf_avg
      call: >-
        tf.nn.avg_pool3d(tf.pad(x, [[0, 0], [0, 0], *[[padding] * 2] * 3]), kernel, stride, 'VALID', 'NCDHW')
        if other_format and x.dtype == tf.float32 else
        channels_first(tf.nn.avg_pool3d(tf.pad(channels_last(x), [[0, 0], *[[padding] * 2] * 3, [0, 0]]), kernel, stride, 'VALID'))
      when: not ceil_mode and not divisor and (count_include_pad or padding == 0)
    pd:
      <<: *pd_avg
      call: >-
        channels_first(paddle.nn.functional.avg_pool3d(channels_last(x), kernel, stride, padding, ceil_mode, not count_include_pad, divisor, data_format='NDHWC'))
        if other_format else paddle.nn.functional.avg_pool3d(x, kernel, stride, padding, ceil_mode, not count_include_pad, divisor)
    ms:
      call: mindspore.ops.avg_pool3d(x, tuple(kernel), stride, padding, ceil_mode, count_include_pad, divisor or 0)
      defaults: {stride: 1, count_include_pad: true}
    forms: {layer: {pt: "torch.nn.AvgPool3d(kernel, stride, padding, ceil_mode, count_include_pad, divisor)(x)"}}

  adaptive_avg_pool1d:
    <<: *adaptive_avg
    params: {x: *x1, size: {int: [1, 6]}}
    sizes: *free1
    pt: torch.nn.functional.adaptive_avg_pool1d(x, size)
    tf: {<<: *keras, call: "tf.keras.ops.adaptive_average_pool(x, size, 'channels_first')"}
    pd: paddle.nn.functional.adaptive_avg_pool1d(x, size)
    ms: {call: "mindspore.ops.adaptive_avg_pool1d(x, size)", when: "x.shape[2] % size == 0"}
    forms: {layer: {pt: torch.nn.AdaptiveAvgPool1d(size)(x)}}

  adaptive_avg_pool2d:
    <<: *adaptive_avg
    params: {x: *x2, size: {ints: [1, 5], length: 2}, <<: *format}
    sizes: *free2
    pt: torch.nn.functional.adaptive_avg_pool2d(x, size)
    tf:
      <<: *keras
      call: >-
        channels_first(tf.keras.ops.adaptive_average_pool(channels_last(x), tuple(size), 'channels_last')) if other_format
        else tf.keras.ops.adaptive_average_pool(x, tuple(size), 'channels_first')
    pd: >-
      channels_first(paddle.nn.functional.adaptive_avg_pool2d(channels_last(x), size, data_format='NHWC'))
      if other_format else paddle.nn.functional.adaptive_avg_pool2d(x, size)
    ms: mindspore.ops.adaptive_avg_pool2d(x, tuple(size))
    forms: {layer: {pt: torch.nn.AdaptiveAvgPool2d(size)(x)}}

  adaptive_avg_pool3d:
    <<: *adaptive_avg
    params: {x: *x3, size: {ints: [1, 3], length: 3}, <<: *format}
    sizes: *free3
    pt: torch.nn.functional.adaptive_avg_pool3d(x, size)
    tf:
      <<: *keras
      call: >-
        channels_first(tf.keras.ops.adaptive_average_pool(channels_last(x), tuple(size), 'channels_last')) if other_format
        else tf.keras.ops.adaptive_average_pool(x, tuple(size), 'channels_first')
    pd: >-
      channels_first(paddle.nn.functional.adaptive_avg_pool3d(channels_last(x), size, data_format='NDHWC'))
      if other_format else paddle.nn.functional.adaptive_avg_pool3d(x, size)
    ms: mindspore.ops.adaptive_avg_pool3d(x, tuple(size))
    forms: {layer: {pt: torch.nn.AdaptiveAvgPool3d(size)(x)}}

  adaptive_max_pool1d:
    <<: *adaptive_max
    params: &adaptive1 {x: *x1, size: {int: [1, 6]}}
    sizes: *free1
    pt: torch.nn.functional.adaptive_max_pool1d(x, size)
    tf: {<<: *keras, call: "tf.keras.ops.adaptive_max_pool(x, size, 'channels_first')"}
    pd: paddle.nn.functional.adaptive_max_pool1d(x, size)
    ms: {call: "mindspore.ops.adaptive_max_pool1d(x, size)", when: "x.shape[2] % size == 0"}
    forms:
      layer: {pt: torch.nn.AdaptiveMaxPool1d(size)(x)}
      indices:
        <<: *adaptive_indices
        params: {<<: [*adaptive1, *as_layer]}
        pt: torch.nn.AdaptiveMaxPool1d(size, True)(x) if as_layer else torch.nn.functional.adaptive_max_pool1d(x, size, return_indices=True)
        pd: {call: "paddle.nn.functional.adaptive_max_pool1d(x, size, return_mask=True)", returns: [x, int32]}
        ms: {missing: It gives no indices.}

  adaptive_max_pool2d:
    <<: *adaptive_max
    params: {<<: [&adaptive2 {x: *x2, size: {ints: [1, 5], length: 2}}, *format]}
    sizes: *free2
    pt: torch.nn.functional.adaptive_max_pool2d(x, size)
    tf:
      <<: *keras
      call: >-
        channels_first(tf.keras.ops.adaptive_max_pool(channels_last(x), tuple(size), 'channels_last')) if other_format
        else tf.keras.ops.adaptive_max_pool(x, tuple(size), 'channels_first')
    pd: paddle.nn.functional.adaptive_max_pool2d(x, size)
    ms: mindspore.ops.adaptive_max_pool2d(x, tuple(size))
    forms:
      layer: {pt: torch.nn.AdaptiveMaxPool2d(size)(x)}
      indices:
        <<: *adaptive_indices
        params: {<<: [*adaptive2, *as_layer]}
        pt: torch.nn.AdaptiveMaxPool2d(size, True)(x) if as_layer else torch.nn.functional.adaptive_max_pool2d(x, size, return_indices=True)
        pd: {call: "paddle.nn.functional.adaptive_max_pool2d(x, size, return_mask=True)", returns: [x, int32]}
        ms: mindspore.ops.adaptive_max_pool2d(x, tuple(size), return_indices=True)

  adaptive_max_pool3d:
    <<: *adaptive_max
    params: &adaptive3 {x: *x3, size: {ints: [1, 3], length: 3}}
    sizes: *free3
    pt: torch.nn.functional.adaptive_max_pool3d(x, size)
    tf: {<<: *keras, call: "tf.keras.ops.adaptive_max_pool(x, tuple(size), 'channels_first')"}
    pd: paddle.nn.functional.adaptive_max_pool3d(x, size)
    ms: mindspore.ops.adaptive_max_pool3d(x, tuple(size))
    forms:
      layer: {pt: torch.nn.AdaptiveMaxPool3d(size)(x)}
      indices:
        <<: *adaptive_indices
        params: {<<: [*adaptive3, *as_layer]}
        pt: torch.nn.AdaptiveMaxPool3d(size, True)(x) if as_layer else torch.nn.functional.adaptive_max_pool3d(x, size, return_indices=True)
        pd: {call: "paddle.nn.functional.adaptive_max_pool3d(x, size, return_mask=True)", returns: [x, int32]}
        ms: mindspore.ops.adaptive_max_pool3d(x, tuple(size), return_indices=True)

  lp_pool1d:
    <<: *lp
    params:
      x: *x1
      p: [2, 1, 4]
      kernel: {int: [1, 4]}
      <<: [*window, *format]
      padding: {int: [0, kernel // 2], default: 0}
    sizes: *fits1
    pt: {call: "torch.nn.functional.lp_pool1d(x, p, kernel, stride, ceil_mode)", when: *unpadded}
    tf:
      call: channels_first(tf.nn.avg_pool1d(channels_last(x) ** p, kernel, stride, 'VALID') * kernel) ** (1 / p)
      composed: true
      dtypes: [float32, float64]
      when: not ceil_mode and padding == 0
    pd: >-
      channels_first(paddle.nn.functional.lp_pool1d(channels_last(x), p, kernel, stride, padding, ceil_mode, data_format='NLC'))
      if other_format else paddle.nn.functional.lp_pool1d(x, p, kernel, stride, padding, ceil_mode)
    ms: {call: "mindspore.ops.lp_pool1d(x, p, kernel, stride, ceil_mode)", when: *unpadded}
    forms: {layer: {pt: {call: "torch.nn.LPPool1d(p, kernel, stride, ceil_mode)(x)", when: *unpadded}}}

  lp_pool2d:
    <<: *lp
    params:
      x: *x2
      p: [2, 1, 4]
      kernel: {ints: [1, 3], length: 2}
      <<: [*window, *format]
      padding: {int: [0, min(kernel) // 2], default: 0}
    sizes: *fits2
    pt: {call: "torch.nn.functional.lp_pool2d(x, p, kernel, stride, ceil_mode)", when: *unpadded}
    tf:
      call: channels_first(tf.nn.avg_pool2d(channels_last(x) ** p, kernel, stride, 'VALID') * int(np.prod(kernel))) ** (1 / p)
      composed: true
      dtypes: [float32, float64]
      when: not ceil_mode and padding == 0
    pd: >-
      channels_first(paddle.nn.functional.lp_pool2d(channels_last(x), p, kernel, stride, padding, ceil_mode, data_format='NHWC'))
      if other_format else paddle.nn.functional.lp_pool2d(x, p, kernel, stride, padding, ceil_mode)
    ms: {call: "mindspore.ops.lp_pool2d(x, p, tuple(kernel), stride, ceil_mode)", when: *unpadded}
    forms: {layer: {pt: {call: "torch.nn.LPPool2d(p, kernel, stride, ceil_mode)(x)", when: *unpadded}}}

  max_unpool1d:
    <<: *unpool
    params:
      x: *x1
      indices: {tensor: int64, shape: x, index: (W - 1) * stride + kernel - 2 * padding + extra}
      <<: *unpooling
    sizes: {<<: *batch, W: [1, 3+]}
    pt: >-
      torch.nn.functional.max_unpool1d(x, indices, kernel, stride, padding,
      (np.subtract(x.shape[2:], 1) * stride + kernel - 2 * padding + extra).tolist() if extra else None)
    pd: >-
      paddle.nn.functional.max_unpool1d(x, cast(indices, 'int32'), kernel, stride, padding,
      output_size=[*x.shape[:2], *(np.subtract(x.shape[2:], 1) * stride + kernel - 2 * padding + extra).tolist()] if extra else None)
    ms: >-
      mindspore.ops.max_unpool1d(x, indices, kernel, stride, padding,
      (*x.shape[:2], *(np.subtract(x.shape[2:], 1) * stride + kernel - 2 * padding + extra).tolist()) if extra else None)
    forms:
      layer:
        pt: >-
          torch.nn.MaxUnpool1d(kernel, stride, padding)
          (x, indices, (np.subtract(x.shape[2:], 1) * stride + kernel - 2 * padding + extra).tolist() if extra else None)

  max_unpool2d:
    <<: *unpool
    params:
      x: *x2
      indices: {tensor: int64, shape: x, index: "np.prod(np.subtract(x.shape[2:], 1) * stride + kernel - 2 * padding + extra)"}
      <<: *unpooling
    sizes: {<<: *batch, H: [1, 2+], W: [1, 3+]}
    pt: >-
      torch.nn.functional.max_unpool2d(x, indices, kernel, stride, padding,
      (np.subtract(x.shape[2:], 1) * stride + kernel - 2 * padding + extra).tolist() if extra else None)
    pd: >-
      paddle.nn.functional.max_unpool2d(x, cast(indices, 'int32'), kernel, stride, padding,
      output_size=(np.subtract(x.shape[2:], 1) * stride + kernel - 2 * padding + extra).tolist() if extra else None)
    ms: >-
      mindspore.ops.max_unpool2d(x, indices, kernel, stride, padding,
      (*x.shape[:2], *(np.subtract(x.shape[2:], 1) * stride + kernel - 2 * padding + extra).tolist()) if extra else None)
    forms:
      layer:
        pt: >-
          torch.nn.MaxUnpool2d(kernel, stride, padding)
          (x, indices, (np.subtract(x.shape[2:], 1) * stride + kernel - 2 * padding + extra).tolist() if extra else None)

  max_unpool3d:
    <<: *unpool
    params:
      x: *x3
      indices: {tensor: int64, shape: x, index: "np.prod(np.subtract(x.shape[2:], 1) * stride + kernel - 2 * padding + extra)"}
      <<: *unpooling
    sizes: {<<: *batch, D: [1, 2+], H: [1, 2+], W: [1, 2+]}
    pt: >-
      torch.nn.functional.max_unpool3d(x, indices, kernel, stride, padding,
      (np.subtract(x.shape[2:], 1) * stride + kernel - 2 * padding + extra).tolist() if extra else None)
    pd: >-
      paddle.nn.functional.max_unpool3d(x, cast(indices, 'int32'), kernel, stride, padding,
      output_size=(np.subtract(x.shape[2:], 1) * stride + kernel - 2 * padding + extra).tolist() if extra else None)
    ms: >-
      mindspore.ops.max_unpool3d(x, indices, kernel, stride, padding,
      (*x.shape[:2], *(np.subtract(x.shape[2:], 1) * stride + kernel - 2 * padding + extra).tolist()) if extra else None)
    forms:
      layer:
        pt: >-
          torch.nn.MaxUnpool3d(kernel, stride, padding)
          (x, indices, (np.subtract(x.shape[2:], 1) * stride + kernel - 2 * padding + extra).tolist() if extra else None)

  fractional_max_pool2d:
    note: The random offset u is given. Its values keep every window's start clear of a rounding tie.
    params:
      x: {tensor: [float32, float64, float16], shape: [N, C, H, W]}
      kernel: {int: [1, 3]}
      size: {ints: [2, 4], length: 2}
      u: [0.45, 0.1, 0.9]
    sizes: {<<: *batch, H: ["size[0] + kernel - 1", 6+], W: ["size[1] + kernel - 1", 6+]}
    accuracy: exact
    reference: ref.windows.fractional_max_pool(x, kernel, size, u)
    pt: torch.nn.functional.fractional_max_pool2d(x, kernel, size, None, False, torch.full((*x.shape[:2], 2), u, dtype=x.dtype))
    tf: {missing: "tf.nn.fractional_max_pool takes a seed in place of the offset, and has no fixed kernel size."}
    pd: paddle.nn.functional.fractional_max_pool2d(x, size, kernel, u)
    ms: mindspore.ops.fractional_max_pool2d(x, kernel, tuple(size), None, False, mindspore.ops.full((*x.shape[:2], 2), u, dtype=x.dtype))
    forms: {layer: {pt: "torch.nn.FractionalMaxPool2d(kernel, size, None, False, torch.full((*x.shape[:2], 2), u, dtype=x.dtype))(x)"}}
