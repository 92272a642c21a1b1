# The mutations, by the object that they edit and the kind of edit. docs/flow.md describes the language.
format: 1
templates:
  - &activation [relu, relu6, leaky_relu, elu, selu, celu, gelu, silu, mish, hardswish, hardsigmoid, hardtanh, sigmoid, tanh, softplus]
  - &unary [relu, gelu, silu, sigmoid, tanh, abs, neg, square, reciprocal, exp, log, sqrt, rsqrt, clamp, clone, identity, detach]
  - &conv [conv1d, conv2d]
  - &pool [max_pool2d, avg_pool2d]
  - &pooling [max_pool2d, avg_pool2d, adaptive_avg_pool2d, adaptive_max_pool2d]
  - &norm [batch_norm, batch_norm_training, layer_norm, group_norm, instance_norm, rms_norm]
  - &reduction [mean, sum, amax, amin]
  - &softmax [softmax, log_softmax, softmin]
  - &binary [add, sub, mul, div, maximum, minimum]
  - &join [add, sub]
  - &attention [scaled_dot_product_attention]
  - &adapter [reshape, flatten, unflatten, squeeze, unsqueeze, transpose, permute, contiguous, to_channels_last, broadcast_to]
  - &halves [float16, bfloat16]

tensor/update:
  lower_precision: {for: *halves, when: t.dtype != p, tensor: "cast(t, dtype=p)"}
  retarget_cast: {when: "t.made_by == 'cast' and t.dtype != 'float64'", tensor: "cast(t.source, dtype='float64')"}
  zero_sparse: {when: 0.5 <= t.profile.zeros < 1, tensor: "mul(t, 0)"}
  saturate_large: {when: t.profile.bin >= 2, tensor: "mul(sign(t), t.profile.peak)"}
  make_subnormal: {when: t.profile.bin <= -8, tensor: "mul(t, finfo.tiny)"}
  rescale: {for: [64, 0.001], tensor: "mul(t, p)"}
  negate_negative: {when: t.profile.mean < 0, tensor: neg(t)}
  gradient_off: {when: t.leaf and t.grad, tensor: "tracked(t, False)"}
  gradient_on: {when: t.leaf and not t.grad, tensor: "tracked(t, True)"}
  flip_layout: {when: t.ndim == 4, tensor: "contiguous(t) if t.layout == 'channels_last' else to_channels_last(t)"}

tensor/insert:
  clone_aliased: {when: aliased, tensor: clone(t)}
  pack_view: {when: "t.layout != 'contiguous'", tensor: contiguous(t)}
  detach_tracked: {when: t.grad and not t.leaf, tensor: detach(t)}
  scale_to_unit: {tensor: "div(t, t.profile.mean_abs + 1e-3)"}

operator/update:
  activation_to:
    at: *activation
    for: [relu, relu6, gelu, silu, leaky_relu, elu, selu, mish, hardswish, sigmoid, tanh, softplus]
    when: node.operator != p
    result: named(p, t)
  activation_to_quick_gelu: {at: *activation, result: "mul(t, sigmoid(mul(t, 1.702)))"}
  slope_by_sparsity: {at: [relu, relu6], result: "leaky_relu(t, slope=0.01 + int(y.profile.zeros * 10) / 20)"}
  gelu_form: {at: gelu, result: "again(approximate='tanh' if node.approximate == 'none' else 'none')"}
  conv_stride: {at: *conv, for: [1, 2, 3], when: node.stride != p, result: again(stride=p)}
  conv_unpadded: {at: *conv, when: node.padding != 0, result: again(padding=0)}
  conv_dilation: {at: *conv, for: [2, 3], when: "node.weight.shape[-1] > 1 and node.dilation != p", result: again(dilation=p)}
  conv_two_groups:
    at: *conv
    when: node.groups == 1 and t.shape[1] % 2 == 0 and y.shape[1] % 2 == 0
    result: again(groups=2, weight=weights(y.shape[1], t.shape[1] // 2, *node.weight.shape[2:]))
  conv_transposed:
    at: conv2d
    when: node.groups == 1 and node.stride == 1
    result: >-
      conv_transpose2d(t, transpose(node.weight, axis0=0, axis1=1), bias=node.bias, groups=1, stride=1,
      padding=node.padding, dilation=node.dilation, output_padding=0)
  drop_bias: {at: [linear, conv1d, conv2d], when: node.bias is not None, result: again(bias=None)}
  add_bias: {at: [linear, conv1d, conv2d], when: node.bias is None, result: "again(bias=shifts(node.weight.shape[0]))"}
  linear_transposed: {at: linear, result: "again(weight=transpose(weights(*node.weight.shape[::-1]), axis0=0, axis1=1))"}
  pool_kernel: {at: *pool, for: [2, 3], when: "node.kernel != [p, p]", result: "again(kernel=[p, p])"}
  pool_stride_one: {at: *pool, when: node.stride != 1, result: again(stride=1)}
  pool_padding: {at: *pool, result: again(padding=int(node.padding == 0))}
  pool_ceil_mode: {at: *pool, result: again(ceil_mode=not node.ceil_mode)}
  pool_count_padding: {at: avg_pool2d, when: node.padding != 0, result: again(count_include_pad=not node.count_include_pad)}
  pool_other_kind:
    at: *pool
    result: >-
      named('avg_pool2d' if node.operator == 'max_pool2d' else 'max_pool2d', t, kernel=node.kernel, stride=node.stride,
      padding=node.padding, ceil_mode=node.ceil_mode)
  norm_eps: {at: *norm, for: [0.001, 0.00001], when: node.eps != p, result: again(eps=p)}
  norm_without_affine:
    at: [batch_norm, layer_norm, group_norm]
    result: again(weight=full(1, node.weight.shape), bias=full(0, node.weight.shape))
  norm_batch_statistics: {at: batch_norm, result: "batch_norm_training(t, node.weight, node.bias, eps=node.eps)"}
  norm_to: {at: *norm, for: [instance_norm, rms_norm], when: node.operator != p, result: "normed(p, t)"}
  reduction_keepdims: {at: *reduction, result: again(keepdims=not node.keepdims)}
  reduction_axis_zero: {at: *reduction, when: "node.axes != [0]", result: "again(axes=[0])"}
  reduction_to:
    at: *reduction
    for: [sum, amax]
    when: node.operator != p
    result: named(p, t, axes=node.axes, keepdims=node.keepdims)
  softmax_axis: {at: *softmax, for: [0, 1], when: p < t.ndim and node.axis % t.ndim != p, result: again(axis=p)}
  softmax_by_logs: {at: softmax, result: "exp(log_softmax(t, axis=node.axis))"}
  binary_to: {at: *binary, for: [sub, mul, maximum], when: node.operator != p, result: "named(p, node.x, node.y)"}
  interpolation_other_kind:
    at: [interpolate_nearest, interpolate_bilinear]
    result: named('interpolate_bilinear' if node.operator == 'interpolate_nearest' else 'interpolate_nearest', t, size=node.size)
  attention_causal: {at: *attention, result: "again(causal=not node.causal, mask=None)"}
  attention_scale: {at: *attention, when: node.scale != 0.5, result: again(scale=0.5)}
  attention_by_parts:
    at: *attention
    result: matmul(dropped(softmax(matmul(t, transpose(node.k, axis0=-1, axis1=-2)), axis=-1), 0.1), node.v)
  accumulate_wider: {at: [mean, sum, matmul, linear], when: "t.dtype != 'float64'", result: "computed_in('float64')"}

operator/insert:
  then_identity: {result: identity(y)}
  then_clone: {result: clone(y)}
  then_dropout: {for: [0.5, 0.9], result: "dropped(y, p)"}
  then_clamp:
    when: y.profile.deviation > abs(y.profile.mean) / 50
    result: hardtanh(y, low=bound(y.profile.mean - y.profile.deviation), high=bound(y.profile.mean + y.profile.deviation))
  then_activation_by_sign: {result: gelu(y) if y.profile.mean < 0 else relu(y)}
  then_pool:
    for: [max_pool2d, avg_pool2d]
    when: y.ndim == 4
    result: named(p, y, kernel=[3, 3], stride=1, padding=1)

operator/delete:
  bypass_unary: {at: *unary, result: t}
  bypass_pool: {at: *pooling, result: t}
  bypass_softmax: {at: *softmax, result: t}

interface/update:
  compute_in: {for: [float16, bfloat16, float64], when: t.dtype != p, result: computed_in(p)}
  pass_as:
    for: [int64, int32, int16, int8, uint8, bool]
    operand: cast(cast(t, dtype=p), dtype=t.dtype)
  pass_as_complex: {operand: "real(mul(complex(t, t), complex(t, neg(t))))"}
  store_reversed:
    when: t.ndim >= 3
    operand: permute(contiguous(permute(t, axes=list(range(t.ndim))[::-1])), axes=list(range(t.ndim))[::-1])
  store_transposed:
    when: t.ndim >= 2
    operand: transpose(contiguous(transpose(t, axis0=-1, axis1=-2)), axis0=-1, axis1=-2)
  store_channels_last: {when: "t.ndim == 4 and t.layout != 'channels_last'", operand: to_channels_last(t)}
  store_interleaved: {operand: "select(stack(t, t, axis=-1), axis=-1, at=1)"}
  swap_last_axes: {when: t.ndim >= 2, operand: "transpose(t, axis0=-1, axis1=-2)"}
  view_same_shape: {operand: "reshape(t, shape=list(t.shape))"}
  unsqueeze_at: {for: [0, 1], when: p <= t.ndim < 5, operand: "unsqueeze(t, axis=p)"}
  squeeze_at: {for: [0, -1], when: "t.ndim >= 2 and t.shape[p] == 1", operand: "squeeze(t, axis=p)"}
  flatten_all: {when: t.ndim >= 2, operand: "flatten(t, start=0, end=t.ndim - 1)"}
  flatten_to_matrix: {when: t.ndim >= 3, operand: "reshape(t, shape=[-1, t.shape[-1]])"}
  first_row: {when: t.ndim >= 2, operand: "select(t, axis=0, at=0)"}
  expand_last_axis:
    when: t.ndim >= 1 and t.shape[-1] > 1
    operand: broadcast_to(narrow(t, axis=-1, start=0, length=1), batch=[], shape=list(t.shape))
  crop: {when: "t.ndim >= 2 and t.shape[-1] > 2", operand: "narrow(t, axis=-1, start=1, length=t.shape[-1] - 1)"}
  pad_zeros: {when: t.ndim == 4, operand: "pad_constant(t, pad=[1, 1, 1, 1], value=0)"}
  pad_with: {for: [pad_reflect, pad_replicate], when: "t.ndim == 4 and min(t.shape[2:]) > 1", operand: "named(p, t, pad=[1, 0, 0, 1])"}
  reverse_last_axis: {when: t.ndim >= 1, operand: "flip(t, axes=[t.ndim - 1])"}
  roll_last_axis: {when: t.ndim >= 1, operand: "roll(t, axes=[-1], shifts=[1])"}
  sort_last_axis: {when: t.ndim >= 1, operand: "sort(t, axis=-1)"}
  map_values: {for: [abs, neg, square, reciprocal, exp, sin, erf, asinh, floor], operand: "named(p, t)"}
  map_positive_values: {for: [log, sqrt, rsqrt], when: t.profile.min > 0, operand: "named(p, t)"}
  running_sum: {when: t.ndim >= 1, operand: "cumsum(t, axis=-1)"}
  stop_gradient: {when: t.grad, operand: detach(t)}
  detach_then_clone: {when: t.grad, operand: clone(detach(t))}
  clone_then_detach: {when: t.grad, operand: detach(clone(t))}
  straight_through: {when: t.grad, operand: "add(t, detach(sub(round(t), t)))"}

interface/insert:
  cast_to: {for: [float16, float64], when: t.dtype != p, operand: "cast(t, dtype=p)"}
  make_contiguous: {when: "t.layout != 'contiguous'", operand: contiguous(t)}
  clone_view: {when: t.view, operand: clone(t)}
  clamp_to_profile: {operand: "clamp(t, low=bound(t.profile.min / 2), high=bound(t.profile.max / 2))", when: t.profile.min < t.profile.max}
  replace_nans: {operand: nan_to_num(t)}

interface/delete:
  skip_cast: {when: "t.made_by == 'cast'", operand: t.source}
  remove_adapter: {at: *adapter, result: t}
  remove_padding: {at: [pad_constant, pad_reflect, pad_replicate], result: t}

interface/rewire:
  use_twice: {at: *binary, when: other is not t, operand: other}
  bypass_producer: {when: not t.leaf and t.source.floating, operand: t.source}
  take_upstream: {when: upstream is not None, operand: upstream}

subgraph/update:
  gain: {for: [0.5, 2, 0, -1], result: "mul(y, p)"}
  conv_width:
    at: *conv
    for: [2, 0.5]
    when: node.groups == 1 and y.shape[1] > 1
    result: again(weight=weights(int(y.shape[1] * p), *node.weight.shape[1:]), bias=shifts(int(y.shape[1] * p)))
  linear_width: {at: linear, result: "again(weight=weights(2 * y.shape[-1], t.shape[-1]), bias=shifts(2 * y.shape[-1]))"}
  repeat_activation: {at: *activation, result: again(y)}
  repeat_norm: {at: *norm, result: again(y)}
  repeat_conv: {at: *conv, when: "y.shape[1] == t.shape[1]", result: again(y)}
  norm_before_activation: {at: *activation, for: [batch_norm, layer_norm], operand: "normed(p, t)"}
  norm_after_pool: {at: *pooling, for: [batch_norm, group_norm], result: "normed(p, y)"}
  norm_after_linear: {at: linear, result: "normed('layer_norm', y)"}
  branch_gain: {at: *join, for: [0, 0.5], when: branch, operand: "mul(t, p)"}
  merge_wider: {at: *join, when: "branch and t.dtype != 'float64'", result: "computed_in('float64')"}
  dilate_in_place:
    at: conv2d
    when: node.weight.shape[-1] > 1 and node.dilation == 1
    result: again(dilation=2, padding=node.padding + (node.weight.shape[-1] - 1) // 2)

subgraph/insert:
  residual_relu: {operand: "add(t, relu(t))"}
  residual_half: {operand: "add(t, mul(t, 0.5))"}
  residual_clone: {operand: "add(t, clone(t))"}
  insert_norm: {for: [batch_norm, layer_norm, group_norm], operand: "normed(p, t)"}
  insert_activation: {for: [relu, gelu], operand: "named(p, t)"}
  insert_dropout: {operand: "dropped(t, 0.5)"}
  insert_bottleneck: {when: t.ndim >= 2, operand: "linear(relu(linear(t, weights(4, t.shape[-1]))), weights(t.shape[-1], 4))"}
  insert_excitation: {when: t.ndim == 4, operand: "mul(t, sigmoid(adaptive_avg_pool2d(t, size=[1, 1])))"}
  scale_one_consumer: {when: shared, operand: "mul(t, 1.5)"}
  scale_branch_by_channel: {at: *join, when: branch and t.ndim >= 1, operand: "mul(t, gains(t.shape[-1]))"}

subgraph/delete:
  bypass_norm: {at: *norm, result: t}
  collapse_residual: {at: *join, when: branch, result: other}
  remove_skip: {at: *join, when: branch, result: t}
  remove_norm_and_activation: {at: *activation, when: "'norm' in t.made_by", result: t.source}

subgraph/rewire:
  merge_with_itself: {operand: "add(t, t)"}
  swap_operands: {at: *binary, when: node.x is not node.y, result: "again(x=node.y, y=node.x)"}
  feed_from_sibling: {when: sibling is not None, operand: sibling}
  skip_over: {when: y.like(t), result: "add(y, t)"}
  skip_back: {when: upstream is not None, operand: "add(t, upstream)"}
  retarget_skip: {at: *join, when: skip and upstream is not None, operand: upstream}
  swap_with_producer:
    when: not t.leaf and t.position is None and t.like(t.source) and len(t.call.operands) == 1
    result: named(t.made_by, again(t.source), **t.call.options)
