# Inputs are channels-first, and weights are laid out as in PyTorch.
format: 1
templates:
  - &window {stride: {int: [1, 3]}, padding: {int: [0, 2]}, dilation: {int: [1, 2]}}
  # Whether the API is called in its other format: Paddle with the channels last, and tf.nn with the channels first.
  # On a CPU only oneDNN's kernels take the latter, so it is tried in float32. Some take it only without explicit padding.
  - &format {other_format: {choice: [false, true], default: false}}
  - &options
    bias: {tensor: float, dtype: x, shape: [groups * O], optional: true}
    <<: *window
    groups: {int: [1, 2]}
  - &transposed
    <<: [*options, *format]
    output_padding: {int: [0, stride - 1]}
    # Whether the API is given the size of the output in place of output_padding, where it takes both.
    sized: {choice: [false, true], default: false}
  - &channels {N: [1, 2+], C: [1, 3+], O: [1, 2+]}
  - &plane
    <<: *channels
    KH: [1, 3]
    KW: [1, 3]
    H: ["max(1, dilation * (KH - 1) + 1 - 2 * padding)", 6+]
    W: ["max(1, dilation * (KW - 1) + 1 - 2 * padding)", 6+]
  - &zeros Whether a zero, or the padding, times an infinity or NaN gives NaN depends on the algorithm.
  - &plain groups == 1 and (dilation == 1 or dtypes['x'] == 'float32')
  - &conv
    reference: ref.windows.conv(x, weight, bias, stride, padding, dilation, groups)
    conventions: [{when: "ref.windows.zero_products(x, weight, stride, padding, dilation, groups)", fact: *zeros}]
  # Layers can pad with the input's own values.
  - &padding_mode {choice: [zeros, reflect, replicate, circular], default: zeros}
  - &conv_layer
    reference: ref.windows.conv(ref.windows.pad(x, padding, padding_mode), weight, bias, stride, 0, dilation, groups)
    conventions:
      - {when: "ref.windows.zero_products(ref.windows.pad(x, padding, padding_mode), weight, stride, 0, dilation, groups)", fact: *zeros}
  - &paddable padding_mode in ('zeros', 'replicate') or padding + (padding_mode == 'reflect') <= min(x.shape[2:])
  - &zero_padded padding_mode == 'zeros'
  - &conv_transpose
    reference: ref.windows.conv_transpose(x, weight, bias, stride, padding, dilation, groups, output_padding)
    conventions:
      - {when: "ref.windows.zero_products(x, weight, stride, padding, dilation, groups, output_padding, transposed=True)", fact: *zeros}

operators:
  conv1d:
    <<: *conv
    params: &conv1d
      x: {tensor: float, shape: [N, groups * C, W]}
      weight: {tensor: float, dtype: x, shape: [groups * O, C, KW]}
      <<: [*options, *format]
    sizes: {<<: *channels, KW: [1, 4], W: ["max(1, dilation * (KW - 1) + 1 - 2 * padding)", 12+]}
    pt: torch.nn.functional.conv1d(x, weight, bias, stride, padding, dilation, groups)
    tf: &tf_conv1d
      call: >
        tf.nn.conv1d(tf.pad(x, [[0, 0], [0, 0], [padding] * 2]), permute(weight, [2, 1, 0]), stride, 'VALID', 'NCW', dilation)
        + (0 if bias is None else tf.reshape(bias, [weight.shape[0], 1])) if other_format and x.dtype == tf.float32 else
        channels_first(tf.nn.conv1d(tf.pad(channels_last(x), [[0, 0], [padding] * 2, [0, 0]]), permute(weight, [2, 1, 0]), stride,
        'VALID', dilations=dilation) + (0 if bias is None else tf.reshape(bias, weight.shape[:1])))
      note: Takes only 'SAME' or 'VALID' padding and no bias. Groups follow from the filter's shape.
    pd: paddle.nn.functional.conv1d(x, weight, bias, stride, padding, dilation, groups)
    ms: &ms_conv1d mindspore.ops.conv1d(x, weight, bias, stride, 'pad', padding, dilation, groups)
    forms:
      layer:
        <<: *conv_layer
        params: {<<: *conv1d, padding_mode: *padding_mode}
        pt:
          call: >
            layer(torch.nn.Conv1d(x.shape[1], len(weight), weight.shape[2:], stride, padding, dilation, groups, bias is not None,
            padding_mode), weight=weight, bias=bias)(x)
          when: *paddable
        tf: {<<: *tf_conv1d, when: *zero_padded}
        pd:
          call: >
            layer(paddle.nn.Conv1D(x.shape[1], weight.shape[0], list(weight.shape[2:]), stride, padding, dilation, groups,
            padding_mode=padding_mode, bias_attr=False if bias is None else None), weight=weight, bias=bias)(x)
          when: *paddable
        ms: {call: *ms_conv1d, when: *zero_padded}
      channels_last:
        pd: channels_first(paddle.nn.functional.conv1d(channels_last(x), weight, bias, stride, padding, dilation, groups, data_format='NLC'))

  conv2d:
    <<: *conv
    params: &conv2d
      x: {tensor: float, shape: [N, groups * C, H, W]}
      weight: {tensor: float, dtype: x, shape: [groups * O, C, KH, KW]}
      <<: [*options, *format]
    sizes: *plane
    pt: torch.nn.functional.conv2d(x, weight, bias, stride, padding, dilation, groups)
    tf: &tf_conv2d
      call: >
        tf.nn.conv2d(x, permute(weight, [2, 3, 1, 0]), stride, [[0, 0], [0, 0], [padding] * 2, [padding] * 2] if padding else 'VALID', 'NCHW', dilation)
        + (0 if bias is None else tf.reshape(bias, [weight.shape[0], 1, 1])) if other_format and x.dtype == tf.float32 else
        channels_first(tf.nn.conv2d(channels_last(x), permute(weight, [2, 3, 1, 0]), stride,
        [[0, 0], [padding] * 2, [padding] * 2, [0, 0]] if padding else 'VALID', dilations=dilation)
        + (0 if bias is None else tf.reshape(bias, weight.shape[:1])))
      note: Takes no bias. Groups follow from the filter's shape.
    pd: paddle.nn.functional.conv2d(x, weight, bias, stride, padding, dilation, groups)
    ms:
      call: &ms_conv2d mindspore.ops.conv2d(x, weight, bias, stride, 'pad', padding, dilation, groups)
      note: padding counts only with pad_mode='pad'. The layer's defaults are pad_mode='same' and no bias.
    forms:
      layer:
        <<: *conv_layer
        params: {<<: *conv2d, padding_mode: *padding_mode}
        pt:
          call: >
            layer(torch.nn.Conv2d(x.shape[1], len(weight), weight.shape[2:], stride, padding, dilation, groups, bias is not None,
            padding_mode), weight=weight, bias=bias)(x)
          when: *paddable
        tf: {<<: *tf_conv2d, when: *zero_padded}
        pd:
          call: >
            layer(paddle.nn.Conv2D(x.shape[1], weight.shape[0], list(weight.shape[2:]), stride, padding, dilation, groups,
            padding_mode=padding_mode, bias_attr=False if bias is None else None), weight=weight, bias=bias)(x)
          when: *paddable
        ms: {call: *ms_conv2d, when: *zero_padded}
      channels_last:
        pd: channels_first(paddle.nn.functional.conv2d(channels_last(x), weight, bias, stride, padding, dilation, groups, data_format='NHWC'))

  conv3d:
    <<: *conv
    params: &conv3d
      x: {tensor: float, shape: [N, groups * C, D, H, W]}
      weight: {tensor: float, dtype: x, shape: [groups * O, C, KD, KH, KW]}
      <<: [*options, *format]
      padding: {int: [0, 1]}
    sizes:
      <<: *channels
      C: [1, 2+]
      KD: [1, 2]
      KH: [1, 2]
      KW: [1, 3]
      D: ["max(1, dilation * (KD - 1) + 1 - 2 * padding)", 3+]
      H: ["max(1, dilation * (KH - 1) + 1 - 2 * padding)", 4+]
      W: ["max(1, dilation * (KW - 1) + 1 - 2 * padding)", 5+]
    pt: torch.nn.functional.conv3d(x, weight, bias, stride, padding, dilation, groups)
    tf: &tf_conv3d
      call: >
        tf.nn.conv3d(tf.pad(x, [[0, 0], [0, 0], *[[padding] * 2] * 3]), permute(weight, [2, 3, 4, 1, 0]), [1, 1, *[stride] * 3], 'VALID',
        'NCDHW', [1, 1, *[dilation] * 3]) + (0 if bias is None else tf.reshape(bias, [weight.shape[0], 1, 1, 1]))
        if other_format and x.dtype == tf.float32 else
        channels_first(tf.nn.conv3d(tf.pad(channels_last(x), [[0, 0], *[[padding] * 2] * 3, [0, 0]]), permute(weight, [2, 3, 4, 1, 0]),
        [1, *[stride] * 3, 1], 'VALID', dilations=[1, *[dilation] * 3, 1]) + (0 if bias is None else tf.reshape(bias, weight.shape[:1])))
      when: *plain
      note: On the CPU it has no groups, and dilation only in the dtypes that oneDNN takes. So too the transposed convolutions.
    pd: >-
      channels_first(paddle.nn.functional.conv3d(channels_last(x), weight, bias, stride, padding, dilation, groups, data_format='NDHWC'))
      if other_format else paddle.nn.functional.conv3d(x, weight, bias, stride, padding, dilation, groups)
    ms: &ms_conv3d mindspore.ops.conv3d(x, weight, bias, stride, 'pad', padding, dilation, groups)
    forms:
      layer:
        <<: *conv_layer
        params: {<<: *conv3d, padding_mode: *padding_mode}
        pt:
          call: >
            layer(torch.nn.Conv3d(x.shape[1], len(weight), weight.shape[2:], stride, padding, dilation, groups, bias is not None,
            padding_mode), weight=weight, bias=bias)(x)
          when: *paddable
        tf: {<<: *tf_conv3d, when: padding_mode == 'zeros' and groups == 1 and dilation == 1}
        pd:
          call: >
            layer(paddle.nn.Conv3D(x.shape[1], weight.shape[0], list(weight.shape[2:]), stride, padding, dilation, groups,
            padding_mode=padding_mode, bias_attr=False if bias is None else None), weight=weight, bias=bias)(x)
          when: *paddable
        ms: {call: *ms_conv3d, when: *zero_padded}

  conv2d_same:
    note: The output has ceil(size / stride) positions. An odd amount of padding has its larger half at the end.
    params:
      x: {tensor: float, shape: [N, C, H, W]}
      weight: {tensor: float, dtype: x, shape: [O, C, KH, KW]}
      stride: {int: [1, 3]}
    sizes: {<<: *channels, KH: [1, 4], KW: [1, 4], H: [1, 6+], W: [1, 6+]}
    reference: ref.windows.conv(ref.windows.pad_same(x, weight.shape[2:], stride), weight, None, stride)
    conventions: [{when: "ref.windows.zero_products(ref.windows.pad_same(x, weight.shape[2:], stride), weight, stride)", fact: *zeros}]
    pt: {call: "torch.nn.functional.conv2d(x, weight, padding='same')", when: stride == 1}
    tf: channels_first(tf.nn.conv2d(channels_last(x), permute(weight, [2, 3, 1, 0]), stride, 'SAME'))
    pd: paddle.nn.functional.conv2d(x, weight, stride=stride, padding='SAME')
    ms: mindspore.ops.conv2d(x, weight, stride=stride, pad_mode='same')
    forms:
      transposed:
        note: The output is stride times as long as the input, on each of one to three axes.
        params:
          x: {tensor: float, rank: [3, 5]}
          outputs: {int: [1, 2]}
          kernel: {int: [1, 4]}
          weight: {tensor: float, dtype: x, shape: "(x.shape[1], outputs) + (kernel,) * (x.ndim - 2)", finite: true}
          stride: {int: [1, 3]}
        sizes: {}
        reference: ref.windows.conv_transpose_same(x, weight, stride)
        conventions: [{when: not np.isfinite(x).all(), fact: *zeros}]
        pt: {missing: The padding is given as a number.}
        tf: >-
          channels_first(tf.nn.conv1d_transpose(channels_last(x), permute(weight, [2, 1, 0]),
          [x.shape[0], x.shape[2] * stride, outputs], stride, 'SAME') if len(x.shape) == 3
          else tf.nn.conv2d_transpose(channels_last(x), permute(weight, [2, 3, 1, 0]),
          [x.shape[0], *np.multiply(x.shape[2:], stride).tolist(), outputs], stride, 'SAME') if len(x.shape) == 4
          else tf.nn.conv3d_transpose(channels_last(x), permute(weight, [2, 3, 4, 1, 0]),
          [x.shape[0], *np.multiply(x.shape[2:], stride).tolist(), outputs], stride, 'SAME'))
        pd: &tf_rule {missing: The form follows TensorFlow's rule for the size and the padding.}
        ms: *tf_rule

  depthwise_conv2d:
    alias_of: conv2d
    params:
      x: {tensor: float, shape: [N, C, H, W]}
      weight: {tensor: float, dtype: x, shape: [C * O, 1, KH, KW]}
      <<: [*window, *format]
    sizes: *plane
    reference: ref.windows.conv(x, weight, None, stride, padding, dilation, x.shape[1])
    conventions: [{when: "ref.windows.zero_products(x, weight, stride, padding, dilation, x.shape[1])", fact: *zeros}]
    pt: torch.nn.functional.conv2d(x, weight, None, stride, padding, dilation, x.shape[1])
    tf:
      call: >
        tf.nn.depthwise_conv2d(x, tf.reshape(permute(weight, [2, 3, 1, 0]), [*weight.shape[2:], x.shape[1], -1]), [1, 1, stride, stride],
        [[0, 0], [0, 0], [padding] * 2, [padding] * 2] if padding else 'VALID', 'NCHW', [dilation] * 2)
        if other_format and x.dtype == tf.float32 else
        channels_first(tf.nn.depthwise_conv2d(channels_last(x), tf.reshape(permute(weight, [2, 3, 1, 0]), [*weight.shape[2:], x.shape[1], -1]),
        [1, stride, stride, 1], [[0, 0], [padding] * 2, [padding] * 2, [0, 0]] if padding else 'VALID', dilations=[dilation] * 2))
      when: stride == 1 or dilation == 1
    pd: paddle.nn.functional.conv2d(x, weight, None, stride, padding, dilation, x.shape[1])
    ms: mindspore.ops.conv2d(x, weight, None, stride, 'pad', padding, dilation, x.shape[1])

  conv_transpose1d:
    <<: *conv_transpose
    params:
      x: {tensor: float, shape: [N, groups * C, W]}
      weight: {tensor: float, dtype: x, shape: [groups * C, O, KW]}
      <<: *transposed
    sizes: {<<: *channels, KW: [1, 4], W: ["max(1, 1 - (dilation * (KW - 1) + output_padding - 2 * padding) // stride)", 8+]}
    pt: torch.nn.functional.conv_transpose1d(x, weight, bias, stride, padding, output_padding, groups, dilation)
    tf:
      call: >
        tf.nn.conv1d_transpose(x, permute(weight, [2, 1, 0]),
        [x.shape[0], weight.shape[1], (x.shape[2] - 1) * stride + (weight.shape[2] - 1) * dilation + 1 + output_padding], stride, 'VALID',
        'NCW', dilation)[..., padding:-padding or None] + (0 if bias is None else tf.reshape(bias, [weight.shape[1], 1]))
        if other_format and x.dtype == tf.float32 else
        channels_first(tf.nn.conv1d_transpose(channels_last(x), permute(weight, [2, 1, 0]),
        [x.shape[0], (x.shape[2] - 1) * stride + (weight.shape[2] - 1) * dilation + 1 + output_padding, weight.shape[1]], stride, 'VALID',
        dilations=dilation) + (0 if bias is None else tf.reshape(bias, weight.shape[1:2])))[..., padding:-padding or None]
      when: *plain
      note: Takes the output's shape in place of output_padding. Padding is cut from the result.
    pd: >-
      channels_first(paddle.nn.functional.conv1d_transpose(channels_last(x), weight, bias, stride, padding, output_padding, groups, dilation, data_format='NLC'))
      if other_format else paddle.nn.functional.conv1d_transpose(x, weight, bias, stride, padding, 0, groups, dilation,
      (np.subtract(x.shape[2:], 1) * stride + np.subtract(weight.shape[2:], 1) * dilation + 1 + output_padding - 2 * padding).tolist())
      if sized else paddle.nn.functional.conv1d_transpose(x, weight, bias, stride, padding, output_padding, groups, dilation)
    ms:
      call: >
        layer(mindspore.nn.Conv1dTranspose(x.shape[1], groups * weight.shape[1], weight.shape[2], stride, 'pad', padding, dilation, groups,
        bias is not None, 'zeros', 'zeros'), weight=weight[:, :, None], bias=bias)(x)
      when: output_padding == 0

  conv_transpose2d:
    <<: *conv_transpose
    params:
      x: {tensor: float, shape: [N, groups * C, H, W]}
      weight: {tensor: float, dtype: x, shape: [groups * C, O, KH, KW]}
      <<: *transposed
    sizes:
      <<: *plane
      H: ["max(1, 1 - (dilation * (KH - 1) + output_padding - 2 * padding) // stride)", 5+]
      W: ["max(1, 1 - (dilation * (KW - 1) + output_padding - 2 * padding) // stride)", 5+]
    pt: torch.nn.functional.conv_transpose2d(x, weight, bias, stride, padding, output_padding, groups, dilation)
    tf:
      call: >
        tf.nn.conv2d_transpose(x, permute(weight, [2, 3, 1, 0]), [x.shape[0], weight.shape[1],
        *(np.subtract(x.shape[2:], 1) * stride + np.subtract(weight.shape[2:], 1) * dilation + 1 + output_padding).tolist()],
        stride, 'VALID', 'NCHW', dilation)
        + (0 if bias is None else tf.reshape(bias, [weight.shape[1], 1, 1])) if other_format and not padding and x.dtype == tf.float32 else
        channels_first(tf.nn.conv2d_transpose(channels_last(x), permute(weight, [2, 3, 1, 0]), [x.shape[0],
        *(np.subtract(x.shape[2:], 1) * stride + np.subtract(weight.shape[2:], 1) * dilation + 1 + output_padding - 2 * padding).tolist(),
        weight.shape[1]], stride, [[0, 0], [padding] * 2, [padding] * 2, [0, 0]] if padding else 'VALID', dilations=dilation)
        + (0 if bias is None else tf.reshape(bias, weight.shape[1:2])))
      when: *plain
      note: Takes the output's shape in place of output_padding.
    pd: >-
      channels_first(paddle.nn.functional.conv2d_transpose(channels_last(x), weight, bias, stride, padding, output_padding, dilation, groups, data_format='NHWC'))
      if other_format else paddle.nn.functional.conv2d_transpose(x, weight, bias, stride, padding, 0, dilation, groups,
      (np.subtract(x.shape[2:], 1) * stride + np.subtract(weight.shape[2:], 1) * dilation + 1 + output_padding - 2 * padding).tolist())
      if sized else paddle.nn.functional.conv2d_transpose(x, weight, bias, stride, padding, output_padding, dilation, groups)
    ms:
      call: >
        layer(mindspore.nn.Conv2dTranspose(x.shape[1], groups * weight.shape[1], weight.shape[2:], stride, 'pad', padding, 0, dilation, groups,
        bias is not None, 'zeros', 'zeros'), weight=weight, bias=bias)(x)
      when: output_padding == 0
      note: Its output_padding appends zeros to the result, where the others compute further rows and columns.
    forms:
      layer:
        pt: >
          layer(torch.nn.ConvTranspose2d(x.shape[1], groups * weight.shape[1], weight.shape[2:], stride, padding, 0 if sized else output_padding,
          groups, bias is not None, dilation), weight=weight, bias=bias)(x,
          (np.subtract(x.shape[2:], 1) * stride + np.subtract(weight.shape[2:], 1) * dilation + 1 + output_padding - 2 * padding).tolist()
          if sized else None)

  conv_transpose3d:
    <<: *conv_transpose
    params:
      x: {tensor: float, shape: [N, groups * C, D, H, W]}
      weight: {tensor: float, dtype: x, shape: [groups * C, O, KD, KH, KW]}
      <<: *transposed
      stride: {int: [1, 2]}
      padding: {int: [0, 1]}
    sizes:
      <<: *channels
      C: [1, 2+]
      KD: [1, 2]
      KH: [1, 2]
      KW: [1, 3]
      D: ["max(1, 1 - (dilation * (KD - 1) + output_padding - 2 * padding) // stride)", 3+]
      H: ["max(1, 1 - (dilation * (KH - 1) + output_padding - 2 * padding) // stride)", 3+]
      W: ["max(1, 1 - (dilation * (KW - 1) + output_padding - 2 * padding) // stride)", 3+]
    pt: torch.nn.functional.conv_transpose3d(x, weight, bias, stride, padding, output_padding, groups, dilation)
    tf:
      call: >
        tf.nn.conv3d_transpose(x, permute(weight, [2, 3, 4, 1, 0]), [x.shape[0], weight.shape[1],
        *(np.subtract(x.shape[2:], 1) * stride + np.subtract(weight.shape[2:], 1) * dilation + 1 + output_padding).tolist()],
        stride, 'VALID', 'NCDHW', dilation)[(..., *[slice(padding, -padding or None)] * 3)]
        + (0 if bias is None else tf.reshape(bias, [weight.shape[1], 1, 1, 1])) if other_format and x.dtype == tf.float32 else
        channels_first(tf.nn.conv3d_transpose(channels_last(x), permute(weight, [2, 3, 4, 1, 0]), [x.shape[0],
        *(np.subtract(x.shape[2:], 1) * stride + np.subtract(weight.shape[2:], 1) * dilation + 1 + output_padding).tolist(), weight.shape[1]],
        stride, 'VALID', dilations=dilation) + (0 if bias is None else tf.reshape(bias, weight.shape[1:2])))[
        (..., *[slice(padding, -padding or None)] * 3)]
      when: *plain
    pd:
      call: >-
        channels_first(paddle.nn.functional.conv3d_transpose(channels_last(x), weight, bias, stride, padding, output_padding, groups, dilation, **{'data_format': 'NDHWC'}))
        if other_format else paddle.nn.functional.conv3d_transpose(x, weight, bias, stride, padding, 0, groups, dilation,
        (np.subtract(x.shape[2:], 1) * stride + np.subtract(weight.shape[2:], 1) * dilation + 1 + output_padding - 2 * padding).tolist())
        if sized else paddle.nn.functional.conv3d_transpose(x, weight, bias, stride, padding, output_padding, groups, dilation)
      note: Its documentation names the formats of two dimensions, which it rejects.
    ms:
      call: >
        layer(mindspore.nn.Conv3dTranspose(x.shape[1], groups * weight.shape[1], weight.shape[2:], stride, 'pad', padding, dilation, groups,
        output_padding, bias is not None, 'zeros', 'zeros'), weight=weight, bias=bias)(x)
      when: dilation == 1
    forms:
      layer:
        pt: >
          layer(torch.nn.ConvTranspose3d(x.shape[1], groups * weight.shape[1], weight.shape[2:], stride, padding, 0 if sized else output_padding,
          groups, bias is not None, dilation), weight=weight, bias=bias)(x,
          (np.subtract(x.shape[2:], 1) * stride + np.subtract(weight.shape[2:], 1) * dilation + 1 + output_padding - 2 * padding).tolist()
          if sized else None)

  unfold:
    params:
      x: {tensor: float, shape: [N, C, H, W]}
      kernel: {ints: [1, 3], length: 2}
      <<: *window
    sizes:
      N: [1, 2+]
      C: [1, 2+]
      H: ["max(1, dilation * (kernel[0] - 1) + 1 - 2 * padding)", 6+]
      W: ["max(1, dilation * (kernel[1] - 1) + 1 - 2 * padding)", 6+]
    accuracy: exact
    reference: ref.windows.unfold(x, kernel, stride, padding, dilation)
    pt: torch.nn.functional.unfold(x, kernel, dilation, padding, stride)
    tf: tf.keras.ops.unfold(x, tuple(kernel), dilation, padding, stride)
    pd: {call: "paddle.nn.functional.unfold(x, kernel, stride, padding, dilation)", note: Stride and dilation swap places.}
    ms: mindspore.ops.unfold(x, kernel, dilation, padding, stride)

  fold:
    params:
      x:
        tensor: float
        shape:
          - N
          - C * kernel[0] * kernel[1]
          - >
            ((height + 2 * padding - dilation * (kernel[0] - 1) - 1) // stride + 1)
            * ((width + 2 * padding - dilation * (kernel[1] - 1) - 1) // stride + 1)
      height: {int: ["max(1, dilation * (kernel[0] - 1) + 1 - 2 * padding)", 5]}
      width: {int: ["max(1, dilation * (kernel[1] - 1) + 1 - 2 * padding)", 5]}
      kernel: {ints: [1, 3], length: 2}
      <<: *window
    sizes: {N: [1, 2+], C: [1, 2+]}
    reference: ref.windows.fold(x, [height, width], kernel, stride, padding, dilation)
    pt: torch.nn.functional.fold(x, [height, width], kernel, dilation, padding, stride)
    tf:
      call: >
        channels_first(tf.nn.conv2d_transpose(
        tf.reshape(channels_last(x), [x.shape[0], (height + 2 * padding - kernel[0]) // stride + 1, -1, x.shape[1]]),
        permute(tf.reshape(tf.eye(x.shape[1], dtype=x.dtype), [-1, *kernel, x.shape[1]]), [1, 2, 0, 3]),
        [x.shape[0], height, width, x.shape[1] // kernel[0] // kernel[1]], stride, [[0, 0], [padding] * 2, [padding] * 2, [0, 0]]))
      composed: true
      when: dilation == 1
      note: tf.keras.ops.fold does this in one call, but traces a graph each time, which takes tenths of a second.
    pd: {call: "paddle.nn.functional.fold(x, [height, width], kernel, stride, padding, dilation)", note: Stride and dilation swap places.}
    ms: mindspore.ops.fold(x, mindspore.Tensor([height, width], mindspore.int32), kernel, dilation, padding, stride)
    forms:
      layer: {pt: "torch.nn.Fold([height, width], kernel, dilation, padding, stride)(x)"}
