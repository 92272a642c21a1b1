# Keras layers take milliseconds to build, so they are run in float32 only.
format: 1
templates:
  channel: &channel {tensor: float, dtype: x, shape: "x.shape[1:2]", finite: true}
  affine: &affine {<<: *channel, optional: true}
  eps: &eps [1e-5, 1e-3, 0.5]
  max_norm: &max_norm [1.0, 0.5, 20.0]
  # Whether an API that takes the channels first or last is given them the other way.
  format: &format {choice: [false, true], default: false}
  # PyTorch's layers have no bias without a weight.
  weighted: &weighted weight is not None or bias is None
operators:
  batch_norm:
    params:
      x: {tensor: float, rank: [2, 5]}
      mean: {<<: *channel, grad: false}
      variance: {<<: *channel, range: [0, .inf], grad: false}
      weight: *affine
      bias: *affine
      eps: *eps
      other_format: *format
    reference: ref.normalization.batch_norm(x, mean, variance, weight, bias, eps)
    pt: {call: "torch.nn.functional.batch_norm(x, mean, variance, weight, bias, eps=eps)", defaults: {eps: 1e-5}}
    tf: channels_first(tf.nn.batch_normalization(channels_last(x), mean, variance, bias, weight, eps))
    pd:
      call: >-
        channels_first(paddle.nn.functional.batch_norm(channels_last(x), mean, variance, weight, bias, epsilon=eps, data_format='NHWC'))
        if other_format else paddle.nn.functional.batch_norm(x, mean, variance, weight, bias, epsilon=eps)
      defaults: {epsilon: 1e-5}
    ms:
      call: mindspore.ops.batch_norm(x, mean, variance, weight, bias, eps=eps)
      when: &ms_affine x.ndim < 5 and weight is not None and bias is not None
      defaults: {eps: 1e-5}
    forms:
      layer:
        pt:
          call: >-
            layer((torch.nn.BatchNorm1d(x.shape[1], eps, affine=weight is not None, bias=bias is not None) if x.ndim < 4
            else torch.nn.BatchNorm2d(x.shape[1], eps, affine=weight is not None, bias=bias is not None) if x.ndim == 4
            else torch.nn.BatchNorm3d(x.shape[1], eps, affine=weight is not None, bias=bias is not None)).eval(),
            running_mean=mean, running_var=variance, weight=weight, bias=bias)(x)
          when: *weighted
      instance:
        pt: {call: "torch.nn.functional.instance_norm(x, mean, variance, weight, bias, use_input_stats=False, eps=eps)", when: x.ndim > 2}
  batch_norm_training:
    params: {x: {tensor: float, rank: [2, 5]}, weight: *affine, bias: *affine, eps: *eps, other_format: *format}
    reference: ref.normalization.batch_norm_training(x, weight, bias, eps)
    note: >-
      Only the output is compared. PyTorch's momentum is the share of the new batch in the running statistics; that of Keras, Paddle
      and mindspore.nn is the share of the old value.
    pt:
      call: torch.nn.functional.batch_norm(x, None, None, weight, bias, True, eps=eps)
      when: &several_values x.size > x.shape[1]
      defaults: {eps: 1e-5, momentum: 0.1}
    tf:
      call: >-
        channels_first(layer(tf.keras.layers.BatchNormalization(-1, epsilon=eps, center=bias is not None, scale=weight is not None,
        dtype=x.dtype.name), gamma=weight, beta=bias)(channels_last(x), training=True)) if other_format
        else layer(tf.keras.layers.BatchNormalization(1, epsilon=eps, center=bias is not None, scale=weight is not None,
        dtype=x.dtype.name), gamma=weight, beta=bias)(x, training=True)
      dtypes: float32
      slow: true
      defaults: {epsilon: 1e-3, momentum: 0.99}
    pd:
      call: >-
        channels_first(paddle.nn.functional.batch_norm(channels_last(x), paddle.zeros([x.shape[1]], x.dtype), paddle.ones([x.shape[1]], x.dtype),
        weight, bias, True, epsilon=eps, data_format='NHWC'))
        if other_format else paddle.nn.functional.batch_norm(x, paddle.zeros([x.shape[1]], x.dtype), paddle.ones([x.shape[1]], x.dtype), weight, bias, True,
        epsilon=eps)
      defaults: {epsilon: 1e-5, momentum: 0.9}
    ms:
      call: mindspore.ops.batch_norm(x, mindspore.ops.zeros_like(bias), mindspore.ops.ones_like(bias), weight, bias, True, eps=eps)
      when: *ms_affine
      defaults: {eps: 1e-5, momentum: 0.1}
    forms:
      keras:
        note: Steps past a row's length are left out of the statistics. Renormalisation corrects them towards the moving ones, within limits.
        params:
          x: {tensor: float32, shape: [B, C, T], finite: true}
          mean: *channel
          variance: {<<: *channel, range: [0, .inf]}
          weight: *affine
          bias: *affine
          eps: *eps
          training: [true, false]
          lengths: {ints: [1, T], length: B, optional: true}
          renorm: bool
          limit: [null, 2.0]
        sizes: {B: [1, 3+], C: [1, 3+], T: [1, 4+]}
        grad: false
        reference: >-
          ref.normalization.batch_renorm(x, mean, variance, weight, bias, eps, lengths, renorm, limit) if training
          else ref.normalization.batch_norm(x, mean, variance, weight, bias, eps)
        pt: &keras_only {missing: Only Keras has masks and renormalisation.}
        tf:
          call: >-
            channels_first(layer(tf.keras.layers.BatchNormalization(epsilon=eps, center=bias is not None, scale=weight is not None, renorm=renorm,
            renorm_clipping={'rmin': 1 / limit, 'rmax': limit, 'dmax': limit} if renorm and limit else None),
            gamma=weight, beta=bias, moving_mean=mean, moving_variance=variance,
            **({'renorm_mean': mean, 'renorm_stddev': tf.sqrt(variance + eps)} if renorm else {}))
            (channels_last(x), training=training, mask=None if lengths is None else tf.sequence_mask(lengths, x.shape[2])))
          slow: true
        pd: *keras_only
        ms: *keras_only
  layer_norm:
    params:
      x: {tensor: float, rank: [2, 4]}
      rank: [1, 2]
      weight: &trailing {tensor: float, dtype: x, shape: "x.shape[-rank:]", finite: true, optional: true}
      bias: *trailing
      eps: *eps
    reference: ref.normalization.layer_norm(x, rank, weight, bias, eps)
    pt: {call: "torch.nn.functional.layer_norm(x, x.shape[-rank:], weight, bias, eps)", defaults: {eps: 1e-5}}
    tf:
      call: tf.keras.ops.layer_normalization(x, weight, bias, list(range(-rank, 0)), eps)
      defaults: {epsilon: 1e-7}
      note: tf.keras.layers.LayerNormalization defaults to an epsilon of 1e-3.
    pd:
      call: >-
        paddle.nn.functional.layer_norm(x, x.shape[-rank:], None if weight is None else weight.flatten(),
        None if bias is None else bias.flatten(), eps)
      when: eps <= 1e-3 and rank < x.ndim
      defaults: {epsilon: 1e-5}
    ms:
      call: mindspore.ops.LayerNorm(x.ndim - rank, x.ndim - rank, eps)(x, weight, bias)[0]
      when: weight is not None and bias is not None
      defaults: {epsilon: 1e-7}
    conventions:
      - targets: pt@onnx
        when: dtypes["x"] == "float64"
        behaves_as: reference(eps=float(np.float32(eps)))
        fact: The epsilon of ONNX's LayerNormalization is a float32 attribute.
    forms:
      layer:
        pt:
          call: layer(torch.nn.LayerNorm(x.shape[-rank:], eps, weight is not None, bias is not None), weight=weight, bias=bias)(x)
          when: *weighted
  group_norm:
    params:
      groups: {int: [1, 3]}
      x: {tensor: float, shape: [N, groups * C, H, W]}
      weight: *affine
      bias: *affine
      eps: *eps
      other_format: *format
    reference: ref.normalization.group_norm(x, groups, weight, bias, eps)
    pt: {call: "torch.nn.functional.group_norm(x, groups, weight, bias, eps)", when: *several_values, defaults: {eps: 1e-5}}
    tf:
      call: >-
        layer(tf.keras.layers.GroupNormalization(groups, 1, eps, center=bias is not None, scale=weight is not None,
        dtype=x.dtype.name), gamma=weight, beta=bias)(x) if other_format else
        channels_first(layer(tf.keras.layers.GroupNormalization(groups, epsilon=eps, center=bias is not None, scale=weight is not None,
        dtype=x.dtype.name), gamma=weight, beta=bias)(channels_last(x)))
      dtypes: float32
      slow: true
      defaults: {epsilon: 1e-3}
    pd:
      call: >-
        channels_first(paddle.nn.functional.group_norm(channels_last(x), groups, epsilon=eps, weight=weight, bias=bias, data_format='NHWC'))
        if other_format else paddle.nn.functional.group_norm(x, groups, epsilon=eps, weight=weight, bias=bias)
      defaults: {epsilon: 1e-5}
    ms: {call: "mindspore.ops.group_norm(x, groups, weight, bias, eps)", dtypes: &no_bfloat16 [float16, float32, float64], defaults: {eps: 1e-5}}
    forms:
      layer:
        pt:
          call: layer(torch.nn.GroupNorm(groups, x.shape[1], eps, affine=weight is not None, bias=bias is not None), weight=weight, bias=bias)(x)
          when: x.size > x.shape[1] and (weight is not None or bias is None)
  instance_norm:
    params: {x: {tensor: float, rank: [3, 5]}, weight: *affine, bias: *affine, eps: *eps}
    reference: ref.normalization.group_norm(x, x.shape[1], weight, bias, eps)
    pt:
      call: torch.nn.functional.instance_norm(x, weight=weight, bias=bias, eps=eps)
      when: math.prod(x.shape[2:]) > 1
      defaults: {eps: 1e-5}
    tf:
      call: >-
        channels_first(layer(tf.keras.layers.GroupNormalization(-1, epsilon=eps, center=bias is not None, scale=weight is not None,
        dtype=x.dtype.name), gamma=weight, beta=bias)(channels_last(x)))
      dtypes: float32
      slow: true
      defaults: {epsilon: 1e-3}
    pd: {call: "paddle.nn.functional.instance_norm(x, weight=weight, bias=bias, eps=eps)", defaults: {eps: 1e-5}}
    ms:
      call: mindspore.ops.group_norm(x, x.shape[1], weight, bias, eps)
      dtypes: *no_bfloat16
      when: 0 not in x.shape[1:]
      note: The InstanceNorm layers run only on a GPU.
    forms:
      layer:
        pt:
          call: >-
            layer(torch.nn.InstanceNorm1d(x.shape[1], eps, affine=weight is not None, bias=bias is not None) if x.ndim == 3
            else torch.nn.InstanceNorm2d(x.shape[1], eps, affine=weight is not None, bias=bias is not None) if x.ndim == 4
            else torch.nn.InstanceNorm3d(x.shape[1], eps, affine=weight is not None, bias=bias is not None),
            weight=weight, bias=bias)(x)
          when: math.prod(x.shape[2:]) > 1 and (weight is not None or bias is None)
          defaults: {affine: false}
  rms_norm:
    params:
      x: {tensor: float, shape: [..., C]}
      weight: *trailing
      eps: *eps
      rank: {int: [1, "min(2, x.ndim)"], default: 1}
    reference: x / np.sqrt(np.mean(x * x, tuple(range(x.ndim)[-rank:]), keepdims=True) + eps) * (1 if weight is None else weight)
    pt: {call: "torch.nn.functional.rms_norm(x, x.shape[-rank:], weight, eps)", note: eps defaults to the machine epsilon.}
    tf: {call: "tf.keras.ops.rms_normalization(x, weight, list(range(-rank, 0)), eps)", defaults: {epsilon: 1e-7}}
    pd:
      call: x * paddle.rsqrt(x.square().mean(list(range(-rank, 0)), keepdim=True) + eps) * (1 if weight is None else weight)
      composed: true
      note: paddle.nn.functional.rms_norm has no CPU kernel.
    ms:
      call: x * mindspore.ops.rsqrt(x.square().mean(tuple(range(-rank, 0)), True) + eps) * (1 if weight is None else weight)
      dtypes: [float32, float64]
      composed: true
      note: mindspore.ops.rms_norm has no CPU kernel.
  local_response_norm:
    params:
      x: {tensor: float, rank: 4}
      size: [3, 1, 5, 2]
      alpha: [1.0, 1e-4]
      beta: [0.75, 0.5, 1.0]
      k: [1.0, 2.0]
      other_format: *format
    reference: ref.normalization.local_response_norm(x, size, alpha, beta, k)
    note: PyTorch and Paddle multiply alpha by the window's mean square; TensorFlow and MindSpore by its sum of squares.
    conventions:
      - {targets: pd, check: gradient, when: 'dtypes["x"] == "float64"', computes_in: float32, fact: "It is not documented for float64, and computes that in float32."}
    pt: {call: "torch.nn.functional.local_response_norm(x, size, alpha, beta, k)", defaults: {alpha: 1e-4, beta: 0.75}}
    tf:
      call: channels_first(tf.nn.local_response_normalization(channels_last(x), size // 2, k, alpha / size, beta))
      when: size % 2 == 1
      defaults: {alpha: 1, beta: 0.5}
    pd:
      call: >-
        channels_first(paddle.nn.functional.local_response_norm(channels_last(x), size, alpha, beta, k, data_format='NHWC'))
        if other_format else paddle.nn.functional.local_response_norm(x, size, alpha, beta, k)
      when: 0 not in x.shape
      defaults: {alpha: 1e-4, beta: 0.75}
    ms: {call: "mindspore.ops.lrn(x, size // 2, k, alpha / size, beta)", when: size % 2 == 1, defaults: {alpha: 1, beta: 0.5}}
    forms:
      layer: {pt: "torch.nn.LocalResponseNorm(size, alpha, beta, k)(x)"}
  normalize:
    params: {x: {tensor: float}, axis: {axis: x}, p: [2, 1, 3], eps: [1e-12, 0.5]}
    reference: x / np.maximum(ref.normalization.norm(x, p, axis, True), eps)
    note: The epsilon of tf.math.l2_normalize and of MindSpore's L2Normalize bounds the square of the norm.
    pt: {call: "torch.nn.functional.normalize(x, p, axis, eps)", defaults: {dim: 1, eps: 1e-12}}
    tf:
      call: tf.math.l2_normalize(x, axis, eps ** 2) if p == 2 else tf.keras.ops.normalize(x, axis, p, eps)
      defaults: {axis: null, epsilon: 1e-12}
    pd: {call: "paddle.nn.functional.normalize(x, p, axis, eps)", defaults: {axis: 1, epsilon: 1e-12}}
    ms: {call: "mindspore.ops.L2Normalize(axis, eps ** 2)(x)", when: p == 2 and eps ** 2 > finfo.tiny, defaults: {axis: 0, epsilon: 1e-4}}
    conventions:
      - targets: pt@onnx
        when: np.isinf(x).any(axis, keepdims=True)
        behaves_as: x / finfo.max
        fact: ONNX's Clip, to which a lower bound is exported, is documented to stop at the largest finite number.
  clip_by_norm:
    params:
      x: {tensor: float, rank: [1, 4]}
      max_norm: *max_norm
      p: {choice: [2, 1, 3], default: 2}
      axis: {axis: x, optional: true, default: null}
    reference: ref.normalization.clip_slices(x, max_norm, p, axis)
    conventions:
      - targets: [pt, ms]
        when: max_norm - 1e-6 < ref.normalization.norm(x, p, axis, True)
        behaves_as: ref.normalization.clip_slices(x, max_norm, p, axis, 1e-6)
        fact: torch.nn.utils.clip_grad_norm_ and mindspore.ops.clip_by_norm add 1e-6 to the norm that they divide by.
    pt: {call: "x * (max_norm / torch.linalg.vector_norm(x, p, axis, True).clamp(min=max_norm))", composed: true}
    tf: {call: "tf.clip_by_norm(x, max_norm, axis)", when: p == 2}
    pd: {call: "paddle.nn.clip.clip_by_norm(x, max_norm)", when: p == 2 and axis is None, grad: false}
    ms: {call: "mindspore.ops.clip_by_norm(x, max_norm, float(p))", when: axis is None}
    forms:
      gradient:
        grad: false
        pt:
          call: (x.requires_grad_().backward(x.detach().clone()), torch.nn.utils.clip_grad_norm_(x, max_norm, p), x.grad)[-1]
          when: axis is None
          note: It clips the gradients of parameters in place, so x is first made its own gradient.
  clip_by_global_norm:
    params:
      x: {tensor: float, rank: [1, 3]}
      y: {tensor: float, dtype: x, rank: [1, 3]}
      max_norm: *max_norm
      # Stands in for the norm of x and y.
      norm: {choice: [null, 4.0], default: null}
    reference: ref.normalization.clip_by_norm([x, y], max_norm) if norm is None else (x * min(max_norm / norm, 1), y * min(max_norm / norm, 1))
    conventions:
      - {when: not (np.isfinite(x).all() and np.isfinite(y).all()), fact: A norm that is not finite gives no scale.}
    pt: {missing: torch.nn.utils.clip_grad_norm_ works only on the gradients of parameters. See clip_by_norm.gradient.}
    tf: tf.clip_by_global_norm([x, y], max_norm, None if norm is None else tf.constant(norm, x.dtype))[0]
    pd: {call: "list(zip(*paddle.nn.ClipGradByGlobalNorm(max_norm)([(x, x), (y, y)])))[1]", when: norm is None, grad: false, overwrites: [x, y]}
    ms: {call: "mindspore.ops.clip_by_global_norm((x, y), max_norm)", when: norm is None, note: Its use_norm must be None.}
