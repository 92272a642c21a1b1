format: 1
extends: builtin
imports: [flax.linen]
operators:
  conv1d:
    jx:
      call: >-
        jax.lax.conv_general_dilated(x, weight, [stride], [(padding, padding)], None, [dilation], feature_group_count=groups)
        + (0 if bias is None else bias.reshape(weight.shape[0], 1))
    forms:
      layer:
        jx:
          call: >-
            channels_first(layer(flax.linen.Conv(weight.shape[0], weight.shape[2:], stride,
            {'zeros': padding, 'reflect': 'REFLECT', 'circular': 'CIRCULAR'}[padding_mode], 1, dilation, groups, bias is not None),
            kernel=permute(weight, [2, 1, 0]), bias=bias)(channels_last(x)))
          when: &centred >-
            padding_mode == 'zeros' or padding_mode != 'replicate' and np.all(np.subtract(weight.shape[2:], 1) * dilation == 2 * padding)
          defaults: {padding: SAME}
          note: Its other paddings keep the input's size.
  conv2d:
    jx:
      call: >-
        jax.lax.conv_general_dilated(x, weight, [stride] * 2, [(padding, padding)] * 2, None, [dilation] * 2, feature_group_count=groups)
        + (0 if bias is None else bias.reshape(weight.shape[0], 1, 1))
    forms:
      layer:
        jx:
          call: >-
            channels_first(layer(flax.linen.Conv(weight.shape[0], weight.shape[2:], stride,
            {'zeros': padding, 'reflect': 'REFLECT', 'circular': 'CIRCULAR'}[padding_mode], 1, dilation, groups, bias is not None),
            kernel=permute(weight, [2, 3, 1, 0]), bias=bias)(channels_last(x)))
          when: *centred
  conv3d:
    jx:
      call: >-
        jax.lax.conv_general_dilated(x, weight, [stride] * 3, [(padding, padding)] * 3, None, [dilation] * 3, feature_group_count=groups)
        + (0 if bias is None else bias.reshape(weight.shape[0], 1, 1, 1))
    forms:
      layer:
        jx:
          call: >-
            channels_first(layer(flax.linen.Conv(weight.shape[0], weight.shape[2:], stride,
            {'zeros': padding, 'reflect': 'REFLECT', 'circular': 'CIRCULAR'}[padding_mode], 1, dilation, groups, bias is not None),
            kernel=permute(weight, [2, 3, 4, 1, 0]), bias=bias)(channels_last(x)))
          when: *centred
  conv2d_same:
    jx: jax.lax.conv(x, weight, (stride, stride), 'SAME')
    forms:
      transposed:
        jx: >-
          channels_first(jax.lax.conv_transpose(channels_last(x), permute(weight, [*range(2, x.ndim), 1, 0]), [stride] * (x.ndim - 2), 'SAME',
          transpose_kernel=True))
  depthwise_conv2d:
    jx: >-
      jax.lax.conv_general_dilated(x, weight, [stride] * 2, [(padding, padding)] * 2, None, [dilation] * 2, feature_group_count=x.shape[1])
  conv_transpose1d:
    jx:
      call: >-
        (jax.lax.conv_transpose(x, weight, [stride], ((np.subtract(weight.shape[2:], 1) * dilation - padding)[:, None] + [0, output_padding]).tolist(),
        [dilation], ('NCW', 'OIW', 'NCW'), transpose_kernel=True) if groups == 1 else
        jax.lax.conv_general_dilated(x, jax.numpy.concatenate(jax.numpy.split(jax.numpy.flip(weight, 2), groups), 1), [1],
        ((np.subtract(weight.shape[2:], 1) * dilation - padding)[:, None] + [0, output_padding]).tolist(), [stride], [dilation],
        ('NCW', 'IOW', 'NCW'), groups)) + (0 if bias is None else bias.reshape(groups * weight.shape[1], 1))
      note: conv_transpose has no groups. Its padding is that of the dilated input, and is not cut from the result.
  conv_transpose2d:
    jx:
      call: >-
        (jax.lax.conv_transpose(x, weight, [stride] * 2, ((np.subtract(weight.shape[2:], 1) * dilation - padding)[:, None] + [0, output_padding]).tolist(),
        [dilation] * 2, ('NCHW', 'OIHW', 'NCHW'), transpose_kernel=True) if groups == 1 else
        jax.lax.conv_general_dilated(x, jax.numpy.concatenate(jax.numpy.split(jax.numpy.flip(weight, (2, 3)), groups), 1), [1] * 2,
        ((np.subtract(weight.shape[2:], 1) * dilation - padding)[:, None] + [0, output_padding]).tolist(), [stride] * 2, [dilation] * 2,
        ('NCHW', 'IOHW', 'NCHW'), groups)) + (0 if bias is None else bias.reshape(groups * weight.shape[1], 1, 1))
    forms:
      layer:
        jx:
          call: >-
            channels_first(layer(flax.linen.ConvTranspose(weight.shape[1], weight.shape[2:], (stride, stride),
            list(zip((np.subtract(weight.shape[2:], 1) * dilation - padding).tolist(),
            (np.subtract(weight.shape[2:], 1) * dilation - padding + output_padding).tolist())),
            (dilation, dilation), bias is not None, transpose_kernel=True), kernel=permute(weight, [2, 3, 1, 0]), bias=bias)(channels_last(x)))
          when: groups == 1
          defaults: {padding: SAME, transpose_kernel: false}
  conv_transpose3d:
    jx:
      call: >-
        (jax.lax.conv_transpose(x, weight, [stride] * 3, ((np.subtract(weight.shape[2:], 1) * dilation - padding)[:, None] + [0, output_padding]).tolist(),
        [dilation] * 3, ('NCDHW', 'OIDHW', 'NCDHW'), transpose_kernel=True) if groups == 1 else
        jax.lax.conv_general_dilated(x, jax.numpy.concatenate(jax.numpy.split(jax.numpy.flip(weight, (2, 3, 4)), groups), 1), [1] * 3,
        ((np.subtract(weight.shape[2:], 1) * dilation - padding)[:, None] + [0, output_padding]).tolist(), [stride] * 3, [dilation] * 3,
        ('NCDHW', 'IODHW', 'NCDHW'), groups)) + (0 if bias is None else bias.reshape(groups * weight.shape[1], 1, 1, 1))
  unfold:
    jx: >-
      jax.lax.conv_general_dilated_patches(x, kernel, [stride] * 2, [(padding, padding)] * 2, None, [dilation] * 2)
      .reshape(x.shape[0], x.shape[1] * kernel[0] * kernel[1],
      int(np.prod((np.add(x.shape[2:], 2 * padding - 1) - np.subtract(kernel, 1) * dilation) // stride + 1)))
    conventions:
      - targets: jx
        when: not np.isfinite(x).all()
        satisfies: np.isnan(got)
        fact: It is documented to run a convolution, whose weights of zero turn an infinity or NaN into NaN for the whole patch.
  fold:
    jx:
      call: >-
        jax.linear_transpose(jax.tree_util.Partial(jax.lax.conv_general_dilated_patches, filter_shape=kernel, window_strides=[stride] * 2,
        padding=[(padding, padding)] * 2, rhs_dilation=[dilation] * 2),
        jax.ShapeDtypeStruct((x.shape[0], x.shape[1] // kernel[0] // kernel[1], height, width), x.dtype))
        (x.reshape(*x.shape[:2], *((np.add([height, width], 2 * padding - 1) - np.subtract(kernel, 1) * dilation) // stride + 1).tolist()))[0]
      composed: true
