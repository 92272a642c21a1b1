# Keras losses take the target first and average over the last axis, so an elementwise one gets an extra last axis.
format: 1
templates:
  x: &x {tensor: float, rank: [1, 3]}
  like_x: &like_x {tensor: float, dtype: x, shape: x}
  rows: &rows {tensor: float, shape: [N, C]}
  probability: &probability {<<: *like_x, range: [0, 1], grad: false}
  count: &count {<<: *like_x, range: [0, .inf], grad: false}
  class_weight: &class_weight {tensor: float, dtype: x, shape: "x.shape[1:2]", range: [0.001, 1000], grad: false, optional: true}
  weight: &weight {<<: *like_x, range: [0.001, 1000], grad: false, optional: true, default: null}
  smoothing: &smoothing {choice: [0.0, 0.25], default: 0.0}
  eps: &eps {choice: [1e-6, 0.25], default: 1e-6}
  sign: &sign {tensor: bool, shape: x}  # true stands for the label 1, and false for -1
  reduction: &reduction [none, mean, sum]
  classes: &classes
    x: {tensor: float, rank: [2, 4]}
    target: {tensor: int64, shape: "x.shape[:1] + x.shape[2:]", index: "x.shape[1]"}
    weight: *class_weight
    ignore_index: [-100, 0]
    reduction: *reduction
    smoothing: *smoothing
  all_ignored: &all_ignored
    when: reduction == 'mean' and np.all(target == ignore_index)
    fact: The mean over no targets is 0 / 0.
  infinite: &infinite
    when: np.isinf(x).any()
    fact: With an infinite input, the documented formula holds 0 * inf or inf - inf.
  no_losses: &no_losses {when: x.size == 0 and reduction == 'mean', fact: The mean of no losses is 0 / 0.}
  # Keras also takes probabilities in place of logits, with the classes on any axis. The operator's own stay on the last.
  class_axis: &class_axis [-1, 0]
  distributions: &distributions {tensor: [float32, float64], shape: [N, C], structure: probabilities}
  of_probabilities: &of_probabilities
    sizes: {N: [1, 4+], C: [2, 5+]}
    conventions:
      - when: np.any(np.minimum(x, 1 - x) < 2e-7)
        fact: Keras clips probabilities to [1e-7, 1 - 1e-7], as the dtype rounds those bounds.
    pt: &takes_logits {missing: It takes logits.}
    pd: {missing: The form follows Keras's clipping and normalisation.}
    ms: *takes_logits
defaults:
  conventions: [*no_losses]
operators:
  cross_entropy:
    params: *classes
    reference: ref.loss.nll(ref.activation.log_softmax(x, 1), target, weight, ignore_index, reduction, smoothing)
    conventions:
      - *all_ignored
      - {when: np.isinf(x.max(1)).any(), fact: A sample whose largest logit is infinite has no softmax.}
      - targets: tf@cuda
        behaves_as: reference(x=np.where(np.expand_dims(target == x.shape[1], 1), np.nan, x), target=np.where(target == x.shape[1], 0, target))
        fact: On a GPU, a label out of range is documented to give NaN.
    pt: torch.nn.functional.cross_entropy(x, target, weight, ignore_index=ignore_index, reduction=reduction, label_smoothing=smoothing)
    tf:
      call: >-
        tf.keras.losses.SparseCategoricalCrossentropy(True, None if ignore_index < 0 else ignore_index,
        reduction='mean_with_sample_weight' if reduction == 'mean' and weight is not None else reduction, label_smoothing=smoothing,
        dtype=x.dtype.name)(target, channels_last(x), None if weight is None else tf.gather(tf.reshape(weight, x.shape[1:2]), target))
      when: &one_weight smoothing == 0 or weight is None
      defaults: {from_logits: false}
    pd:
      call: paddle.nn.functional.cross_entropy(x, target, weight, ignore_index, reduction, axis=1, label_smoothing=smoothing)
      when: *one_weight
      defaults: {axis: -1}
      note: With smoothing, it and Keras give a sample one weight, where PyTorch weights the term of each class.
    ms: mindspore.ops.cross_entropy(x, cast(target, 'int32'), weight, ignore_index, reduction, smoothing)
    forms:
      layer: {pt: "torch.nn.CrossEntropyLoss(weight, ignore_index=ignore_index, reduction=reduction, label_smoothing=smoothing)(x, target)"}
      probabilities:
        <<: *of_probabilities
        params: {x: *distributions, target: {tensor: int64, shape: [N], index: C}, reduction: *reduction}
        reference: ref.loss.nll(np.log(x / x.sum(1, keepdims=True)), target, None, -100, reduction)
        tf:
          call: tf.keras.losses.SparseCategoricalCrossentropy(reduction=reduction, dtype=x.dtype.name)(target, x)
          note: It rejects every axis but the last.
  soft_cross_entropy:
    params:
      x: *rows
      target: {<<: *like_x, structure: probabilities, grad: false}
      smoothing: [0.0, 0.1]
      reduction: *reduction
      weight: {<<: *class_weight, default: null}
    reference: ref.loss.reduce(ref.loss.soft_cross_entropy(x, target, smoothing, weight), reduction)
    conventions: [*no_losses, *infinite]
    pt: torch.nn.functional.cross_entropy(x, target, weight, reduction=reduction, label_smoothing=smoothing)
    tf:
      call: tf.keras.losses.CategoricalCrossentropy(True, smoothing, reduction=reduction, dtype=x.dtype.name)(target, x)
      when: &unweighted weight is None
      defaults: {from_logits: false}
    pd:
      call: >-
        paddle.nn.functional.cross_entropy(x, target, reduction=reduction, soft_label=True, label_smoothing=smoothing)
        .reshape([-1] * (reduction == 'none'))
      when: *unweighted
      note: Without a reduction, the class axis is kept with size 1. Its weight scales a whole sample, and not the term of each class.
    ms:
      call: mindspore.ops.cross_entropy(x, target, weight, reduction=reduction, label_smoothing=smoothing)
      dtypes: [float16, float32]
      note: A target of any other dtype is taken for class indices.
    forms:
      probabilities:
        <<: *of_probabilities
        params:
          x: *distributions
          target: {<<: *distributions, dtype: x, grad: false}
          smoothing: *smoothing
          axis: *class_axis
          reduction: *reduction
        reference: ref.loss.reduce(ref.loss.soft_cross_entropy(np.log(x), target, smoothing), reduction)
        tf: >-
          tf.keras.losses.CategoricalCrossentropy(False, smoothing, axis, reduction=reduction, dtype=x.dtype.name)
          (target if axis else tf.transpose(target), x if axis else tf.transpose(x))
  nll_loss:
    params: *classes
    reference: ref.loss.nll(x, target, weight, ignore_index, reduction, smoothing)
    conventions: [*all_ignored]
    pt: {call: "torch.nn.functional.nll_loss(x, target, weight, ignore_index=ignore_index, reduction=reduction)", when: &sharp smoothing == 0}
    tf:
      call: >-
        {'none': tf.identity, 'mean': tf.reduce_mean, 'sum': tf.reduce_sum}[reduction]
        (-tf.gather(channels_last(x), target, batch_dims=len(target.shape)))
      when: weight is None and ignore_index < 0 and smoothing == 0
      composed: true
    pd: {call: "paddle.nn.functional.nll_loss(x, target, weight, ignore_index, reduction)", when: *sharp}
    ms: mindspore.ops.nll_loss(x, cast(target, 'int32'), weight, ignore_index, reduction, smoothing)
    forms:
      layer: {pt: {call: "torch.nn.NLLLoss(weight, ignore_index=ignore_index, reduction=reduction)(x, target)", when: *sharp}}
  mse_loss:
    params: &weighted
      <<: &regression {x: *x, target: *like_x, reduction: *reduction}
      weight: *weight
    reference: ref.loss.average(np.square(x - target), weight, reduction)
    pt: torch.nn.functional.mse_loss(x, target, reduction=reduction, weight=weight)
    tf: >-
      tf.keras.losses.MeanSquaredError('mean_with_sample_weight' if reduction == 'mean' and weight is not None else reduction,
      dtype=x.dtype.name)(target[..., None], x[..., None], weight)
    pd: {call: "paddle.nn.functional.mse_loss(x, target, reduction)", when: *unweighted}
    ms: {call: "mindspore.ops.mse_loss(x, target, reduction)", when: *unweighted}
    forms:
      layer:
        pt: {call: "torch.nn.MSELoss(reduction=reduction)(x, target)", when: *unweighted}
        pd: {call: "paddle.nn.MSELoss(reduction)(x, target)", when: *unweighted}
  l1_loss:
    params: *weighted
    reference: ref.loss.average(np.abs(x - target), weight, reduction)
    pt: {call: "torch.nn.functional.l1_loss(x, target, reduction=reduction, weight=weight)", subgradient: least}
    tf: >-
      tf.keras.losses.MeanAbsoluteError('mean_with_sample_weight' if reduction == 'mean' and weight is not None else reduction,
      dtype=x.dtype.name)(target[..., None], x[..., None], weight)
    pd: {call: "paddle.nn.functional.l1_loss(x, target, reduction)", when: *unweighted}
    ms: {call: "mindspore.ops.l1_loss(x, target, reduction)", when: *unweighted}
    forms:
      layer:
        pt: {call: "torch.nn.L1Loss(reduction=reduction)(x, target)", when: *unweighted}
        pd: {call: "paddle.nn.L1Loss(reduction)(x, target)", when: *unweighted}
  smooth_l1_loss:
    params: {<<: *regression, beta: [1.0, 0.5, 2.0]}
    reference: ref.loss.reduce(ref.loss.huber(x - target, beta) / beta, reduction)
    pt: torch.nn.functional.smooth_l1_loss(x, target, reduction=reduction, beta=beta)
    tf: {call: "tf.keras.losses.Huber(beta, reduction, dtype=x.dtype.name)(target[..., None], x[..., None]) / beta", composed: true}
    pd:
      call: paddle.nn.functional.smooth_l1_loss(x, target, reduction, beta, is_huber=False)
      defaults: {is_huber: true}
      note: By default it is the Huber loss, which is beta times as large.
    ms: {call: "mindspore.ops.smooth_l1_loss(x, target, beta, reduction)", defaults: {reduction: none}}
  huber_loss:
    params: {<<: *regression, delta: [1.0, 0.5, 2.0], weight: *weight}
    reference: ref.loss.reduce(ref.loss.huber(x - target, delta), reduction, weight)
    note: Its mean is over the number of elements, where that of mse_loss and l1_loss is over the weights.
    pt: torch.nn.functional.huber_loss(x, target, reduction, delta, weight)
    tf: tf.keras.losses.Huber(delta, reduction, dtype=x.dtype.name)(target[..., None], x[..., None], weight)
    pd: {call: "paddle.nn.functional.smooth_l1_loss(x, target, reduction, delta)", when: *unweighted}
    ms: {call: "mindspore.ops.huber_loss(x, target, reduction, delta)", when: *unweighted}
  binary_cross_entropy:
    params: {x: {<<: *x, range: [0, 1]}, target: *probability, reduction: *reduction, weight: *weight}
    reference: ref.loss.reduce(ref.loss.binary_cross_entropy(x, target), reduction, weight)
    conventions:
      - *no_losses
      - targets: [pt, pd]
        when: np.any(np.minimum(x, 1 - x) < math.exp(-100))
        behaves_as: ref.loss.reduce(ref.loss.binary_cross_entropy(x, target, -100), reduction, weight)
        fact: PyTorch documents that it holds each logarithm at -100 or above, to keep the loss finite. Paddle follows it.
      - targets: tf
        when: np.any(np.minimum(x, 1 - x) < 1e-7)
        fact: Keras clips probabilities to [1e-7, 1 - 1e-7], as the dtype rounds those bounds.
    pt: torch.nn.functional.binary_cross_entropy(x, target, weight, reduction=reduction)
    tf: >-
      tf.keras.losses.BinaryCrossentropy(reduction=reduction, dtype=x.dtype.name)
      (target[..., None], x[..., None], None if weight is None else tf.broadcast_to(weight, x.shape))
    pd: paddle.nn.functional.binary_cross_entropy(x, target, weight, reduction=reduction)
    ms: mindspore.ops.binary_cross_entropy(x, target, weight, reduction=reduction)
    forms:
      layer: {pt: "torch.nn.BCELoss(weight, reduction=reduction)(x, target)"}
  binary_cross_entropy_with_logits:
    params:
      x: *x
      target: *probability
      pos_weight: {<<: *class_weight, shape: "x.shape[-1:]"}
      reduction: *reduction
      weight: *weight
      smoothing: *smoothing
    reference: ref.loss.reduce(ref.loss.logistic(x, ref.loss.smoothed(target, smoothing), pos_weight), reduction, weight)
    conventions: [*no_losses, *infinite]
    pt:
      call: torch.nn.functional.binary_cross_entropy_with_logits(x, target, weight, reduction=reduction, pos_weight=pos_weight)
      when: *sharp
    tf:
      call: >-
        tf.keras.losses.BinaryCrossentropy(True, smoothing, reduction=reduction, dtype=x.dtype.name)
        (target[..., None], x[..., None], None if weight is None else tf.broadcast_to(weight, x.shape))
        if pos_weight is None else tf.nn.weighted_cross_entropy_with_logits(target, x, pos_weight)
      when: pos_weight is None or (reduction == 'none' and weight is None and smoothing == 0)
    pd: {call: "paddle.nn.functional.binary_cross_entropy_with_logits(x, target, weight, reduction, pos_weight)", when: *sharp}
    ms: {call: "mindspore.ops.binary_cross_entropy_with_logits(x, target, weight, pos_weight, reduction)", when: *sharp}
    forms:
      layer: {pt: {call: "torch.nn.BCEWithLogitsLoss(weight, reduction=reduction, pos_weight=pos_weight)(x, target)", when: *sharp}}
  sigmoid_focal_loss:
    params:
      x: *x
      target: *probability
      alpha: [0.25, 0.5]
      gamma: [2.0, 1.0]
      reduction: *reduction
      smoothing: *smoothing
      normalizer: {<<: *weight, shape: [1]}
    reference: ref.loss.reduce(ref.loss.focal(x, ref.loss.smoothed(target, smoothing), alpha, gamma, normalizer), reduction)
    conventions: [*no_losses, *infinite]
    pt: {missing: It is in torchvision.}
    tf:
      call: >-
        tf.keras.losses.BinaryFocalCrossentropy(True, alpha, gamma, True, smoothing, reduction=reduction, dtype=x.dtype.name)
        (target[..., None], x[..., None])
      when: normalizer is None
      defaults: {apply_class_balancing: false, from_logits: false}
    pd:
      call: paddle.nn.functional.sigmoid_focal_loss(x, target, normalizer, alpha, gamma, reduction)
      when: *sharp
      defaults: {reduction: sum}
    ms: {missing: mindspore.nn.FocalLoss is another function that has no alpha.}
    forms:
      probabilities:
        <<: *of_probabilities
        params:
          x: {tensor: [float32, float64], shape: [N, C], range: [0, 1]}
          target: *probability
          alpha: [0.25, 0.5]
          gamma: [2.0, 1.0]
          balanced: bool
          axis: *class_axis
          reduction: *reduction
        reference: ref.loss.reduce(ref.loss.binary_focal(x, target, alpha if balanced else None, gamma).mean(1), reduction)
        pt: {missing: It is in torchvision.}
        tf: >-
          tf.keras.losses.BinaryFocalCrossentropy(balanced, alpha, gamma, axis=axis, reduction=reduction, dtype=x.dtype.name)
          (target if axis else tf.transpose(target), x if axis else tf.transpose(x))
        pd: *takes_logits
        ms: {missing: mindspore.nn.FocalLoss is another function that has no alpha.}
  kl_div:
    params: {x: *x, target: *probability, reduction: [none, mean, sum, batchmean], log_target: {choice: [false, true], default: false}}
    reference: ref.loss.reduce(ref.loss.kl_div(x, target, log_target), reduction)
    conventions:
      - *no_losses
      - {when: not log_target and np.any((target == 0) & ~np.isfinite(x)), fact: A term of probability 0 may be skipped or multiplied out.}
    note: x holds log-probabilities. tf.keras.losses.KLDivergence takes probabilities and clips them.
    pt: torch.nn.functional.kl_div(x, target, reduction=reduction, log_target=log_target)
    tf:
      call: "{'none': tf.identity, 'mean': tf.reduce_mean, 'sum': tf.reduce_sum}[reduction](tf.math.xlogy(target, target) - target * x)"
      when: reduction != 'batchmean' and not log_target
      composed: true
    pd: paddle.nn.functional.kl_div(x, target, reduction, log_target)
    ms: {call: "mindspore.ops.kl_div(x, target, reduction)", when: not log_target}
  poisson_nll_loss:
    params: {x: *x, target: *count, full: bool, reduction: *reduction}
    reference: ref.loss.reduce(np.exp(x) - target * x + full * ref.loss.stirling(target), reduction)
    conventions: [*no_losses, *infinite]
    note: x is the logarithm of the rate.
    pt: torch.nn.functional.poisson_nll_loss(x, target, full=full, reduction=reduction)
    tf: {call: "tf.nn.log_poisson_loss(target, x, full)", when: reduction == 'none'}
    pd: paddle.nn.functional.poisson_nll_loss(x, target, full=full, reduction=reduction)
    ms: mindspore.nn.PoissonNLLLoss(full=full, reduction=reduction)(x, target)
    forms:
      layer: {pt: "torch.nn.PoissonNLLLoss(full=full, reduction=reduction)(x, target)"}
  poisson_loss:
    params: {x: {<<: *x, range: [0, .inf]}, target: *count, reduction: *reduction, eps: {choice: [1e-7, 0.25], default: 1e-7}}
    reference: ref.loss.reduce(x - target * np.log(x + eps), reduction)
    note: x is the rate itself. Keras always adds its epsilon of 1e-7 to it.
    pt: {call: "torch.nn.functional.poisson_nll_loss(x, target, False, eps=eps, reduction=reduction)", defaults: {eps: 1e-8}}
    tf: {call: "tf.keras.losses.Poisson(reduction, dtype=x.dtype.name)(target[..., None], x[..., None])", when: eps == 1e-7}
    pd: {call: "paddle.nn.functional.poisson_nll_loss(x, target, False, epsilon=eps, reduction=reduction)", defaults: {epsilon: 1e-8}}
    ms: {call: "mindspore.nn.PoissonNLLLoss(False, eps=eps, reduction=reduction)(x, target)", defaults: {eps: 1e-8}}
    forms:
      layer: {pt: "torch.nn.PoissonNLLLoss(False, eps=eps, reduction=reduction)(x, target)"}
  gaussian_nll_loss:
    params: {<<: *regression, variance: {<<: *like_x, range: [0, .inf]}, full: bool, eps: *eps}
    reference: >-
      ref.loss.reduce((np.log(np.maximum(variance, eps)) + np.square(x - target) / np.maximum(variance, eps)
      + full * math.log(2 * math.pi)) / 2, reduction)
    conventions:
      - *no_losses
      - {targets: pt, check: gradient, when: variance < eps, fact: The clamping of the variance is documented to be ignored by autograd.}
    pt: torch.nn.functional.gaussian_nll_loss(x, target, variance, full, eps, reduction)
    tf:
      call: >-
        {'none': tf.identity, 'mean': tf.reduce_mean, 'sum': tf.reduce_sum}[reduction]
        ((tf.math.log(tf.maximum(variance, eps)) + tf.square(x - target) / tf.maximum(variance, eps)
        + full * float(np.log(2 * np.pi))) / 2)
      dtypes: [float32, float64]
      composed: true
    pd: {call: "paddle.nn.functional.gaussian_nll_loss(x, target, variance, full, eps, reduction)", dtypes: [float32, float64]}
    ms: mindspore.ops.gaussian_nll_loss(x, target, variance, full, eps, reduction)
  hinge_embedding_loss:
    params: {x: *x, similar: *sign, margin: [1.0, 0.5], reduction: *reduction}
    reference: ref.loss.reduce(np.where(similar, x, np.maximum(margin - x, 0)), reduction)
    pt: torch.nn.functional.hinge_embedding_loss(x, 2 * similar.to(x.dtype) - 1, margin, reduction=reduction)
    tf:
      call: "{'none': tf.identity, 'mean': tf.reduce_mean, 'sum': tf.reduce_sum}[reduction](tf.where(similar, x, tf.nn.relu(margin - x)))"
      composed: true
    pd: paddle.nn.functional.hinge_embedding_loss(x, 2 * similar.astype(x.dtype) - 1, margin, reduction)
    ms: mindspore.ops.hinge_embedding_loss(x, 2 * similar.astype(x.dtype) - 1, margin, reduction)
    conventions:
      - &onnx_clip
        targets: pt@onnx
        satisfies: np.isposinf(expected) & (got >= finfo.max / x.size / 2)
        fact: ONNX's Clip, to which a lower bound is exported, is documented to stop at the largest finite number.
      - &onnx_empty_mean
        targets: pt@onnx
        when: not x.size and reduction == "mean"
        satisfies: got == 0
        fact: ONNX's ReduceMean is documented as undefined over no elements.
  margin_ranking_loss:
    params: {x: *x, y: *like_x, higher: *sign, margin: [0.0, 0.5], reduction: *reduction}
    reference: ref.loss.reduce(np.maximum(np.where(higher, y - x, x - y) + margin, 0), reduction)
    pt: torch.nn.functional.margin_ranking_loss(x, y, 2 * higher.to(x.dtype) - 1, margin, reduction=reduction)
    tf:
      call: >-
        {'none': tf.identity, 'mean': tf.reduce_mean, 'sum': tf.reduce_sum}[reduction](tf.nn.relu(tf.where(higher, y - x, x - y) + margin))
      composed: true
    pd: paddle.nn.functional.margin_ranking_loss(x, y, 2 * higher.astype(x.dtype) - 1, margin, reduction)
    ms: mindspore.ops.margin_ranking_loss(x, y, 2 * higher.astype(x.dtype) - 1, margin, reduction)
    conventions:
      - *onnx_clip
      - *onnx_empty_mean
    forms:
      layer: {pt: "torch.nn.MarginRankingLoss(margin, reduction=reduction)(x, y, 2 * higher.to(x.dtype) - 1)"}
  soft_margin_loss:
    params: {x: *x, positive: *sign, reduction: *reduction}
    reference: ref.loss.reduce(ref.activation.softplus(np.where(positive, -x, x)), reduction)
    conventions: [*no_losses, {<<: *infinite, targets: [tf, ms]}]
    pt: torch.nn.functional.soft_margin_loss(x, 2 * positive.to(x.dtype) - 1, reduction=reduction)
    tf: tf.keras.losses.BinaryCrossentropy(True, reduction=reduction, dtype=x.dtype.name)(positive[..., None], x[..., None])
    pd: paddle.nn.functional.soft_margin_loss(x, 2 * positive.astype(x.dtype) - 1, reduction)
    ms:
      call: mindspore.ops.binary_cross_entropy_with_logits(x, positive.astype(x.dtype), reduction=reduction)
      note: mindspore.ops.soft_margin_loss has no CPU kernel. With labels of 0 and 1, this is the same function.
  multi_margin_loss:
    params:
      x: *rows
      target: {tensor: int64, shape: [N], index: C}
      p: [1, 2]
      margin: [1, 2]
      reduction: *reduction
      weight: {<<: *class_weight, default: null}
    reference: ref.loss.reduce(ref.loss.multi_margin(x, target, p, margin), reduction, None if weight is None else weight[target])
    conventions: [*infinite]
    pt: torch.nn.functional.multi_margin_loss(x, target, p, margin, weight, reduction=reduction)
    tf:
      call: >-
        {'none': tf.identity, 'mean': tf.reduce_mean, 'sum': tf.reduce_sum}[reduction](tf.reduce_mean(tf.where(
        tf.one_hot(target, x.shape[1]) > 0, tf.zeros_like(x), tf.nn.relu(margin - tf.gather(x, target[:, None], batch_dims=1) + x) ** p), 1))
      when: *unweighted
      composed: true
    pd: paddle.nn.functional.multi_margin_loss(x, target, p, margin, weight, reduction=reduction)
    ms: mindspore.ops.multi_margin_loss(x, target, p, margin, weight, reduction=reduction)
  multilabel_margin_loss:
    params: {x: *rows, labels: {tensor: int64, shape: [N, C], index: C + 1}, reduction: *reduction}
    sizes: {C: [1, 40+]}
    reference: ref.loss.reduce(ref.loss.multilabel_margin(x, labels - 1), reduction)
    conventions: [*infinite]
    note: The frameworks end a sample's list of classes at its first -1. Here labels count from 1, and 0 ends the list.
    pt: torch.nn.functional.multilabel_margin_loss(x, labels - 1, reduction=reduction)
    tf: {missing: There is no such loss.}
    pd: paddle.nn.functional.multi_label_margin_loss(x, labels - 1, reduction)
    ms: {missing: mindspore.ops.multilabel_margin_loss has no CPU kernel.}
    forms:
      layer: {pt: "torch.nn.MultiLabelMarginLoss(reduction=reduction)(x, labels - 1)"}
  multilabel_soft_margin_loss:
    params:
      x: *rows
      target: *probability
      reduction: *reduction
      weight: {<<: *class_weight, default: null}
      other_format: {choice: [false, true], default: false}  # Whether Keras is given the classes first.
    reference: ref.loss.reduce(ref.loss.reduce(ref.loss.logistic(x, target), 'none', weight).mean(1), reduction)
    conventions: [*no_losses, *infinite]
    pt: torch.nn.functional.multilabel_soft_margin_loss(x, target, weight, reduction=reduction)
    tf:
      call: >-
        tf.keras.losses.BinaryCrossentropy(True, axis=0, reduction=reduction, dtype=x.dtype.name)(tf.transpose(target), tf.transpose(x))
        if other_format else tf.keras.losses.BinaryCrossentropy(True, reduction=reduction, dtype=x.dtype.name)(target, x)
      when: *unweighted
    pd: paddle.nn.functional.multi_label_soft_margin_loss(x, target, weight, reduction=reduction)
    ms: mindspore.ops.multilabel_soft_margin_loss(x, target, weight, reduction=reduction)
    forms:
      layer: {pt: "torch.nn.MultiLabelSoftMarginLoss(weight, reduction=reduction)(x, target)"}
  cosine_embedding_loss:
    params: {x: *rows, y: *like_x, similar: {tensor: bool, shape: [N]}, margin: [0.0, 0.5, -0.5], reduction: *reduction}
    reference: ref.loss.reduce(np.where(similar, 1 - ref.loss.cosine(x, y, 1), np.maximum(ref.loss.cosine(x, y, 1) - margin, 0)), reduction)
    conventions:
      - when: not (x.any(1) & y.any(1)).all()
        fact: A zero vector has no direction.
    pt: torch.nn.functional.cosine_embedding_loss(x, y, 2 * similar.to(x.dtype) - 1, margin, reduction=reduction)
    tf:
      call: >-
        {'none': tf.identity, 'mean': tf.reduce_mean, 'sum': tf.reduce_sum}[reduction]
        (tf.where(similar, 1 + tf.keras.losses.cosine_similarity(x, y), tf.nn.relu(-tf.keras.losses.cosine_similarity(x, y) - margin)))
      dtypes: [float32, float64]
      composed: true
    pd:
      call: paddle.nn.functional.cosine_embedding_loss(x, y, 2 * similar.astype(x.dtype) - 1, margin, reduction)
      dtypes: [float32, float64]
    ms: mindspore.ops.cosine_embedding_loss(x, y, 2 * similar.astype(x.dtype) - 1, margin, reduction)
  triplet_margin_loss:
    params: {x: *rows, positive: *like_x, negative: *like_x, margin: [1.0, 0.5], p: [2, 1], swap: bool, reduction: *reduction, eps: *eps}
    reference: ref.loss.reduce(ref.loss.triplet(x, positive, negative, margin, p, eps, swap), reduction)
    pt: torch.nn.functional.triplet_margin_loss(x, positive, negative, margin, p, eps, swap, reduction=reduction)
    tf:
      call: >-
        {'none': tf.identity, 'mean': tf.reduce_mean, 'sum': tf.reduce_sum}[reduction]
        (tf.nn.relu(tf.norm(x - positive + eps, p, 1) - tf.norm(x - negative + eps, p, 1) + margin))
      when: not swap
      dtypes: [float32, float64]
      composed: true
    pd: paddle.nn.functional.triplet_margin_loss(x, positive, negative, margin, p, eps, swap, reduction=reduction)
    ms:
      call: >-
        {'none': mindspore.ops.deepcopy, 'mean': mindspore.ops.mean, 'sum': mindspore.ops.sum}[reduction](mindspore.ops.relu(
        mindspore.ops.vector_norm(x - positive + eps, p, 1) - mindspore.ops.vector_norm(x - negative + eps, p, 1) + margin))
      when: not swap
      dtypes: [float32, float64]
      composed: true
      note: mindspore.ops.triplet_margin_loss has no CPU kernel.
    conventions:
      - *onnx_clip
    forms:
      layer: {pt: "torch.nn.TripletMarginLoss(margin, p, eps, swap, reduction=reduction)(x, positive, negative)"}
  ctc_loss:
    params:
      x: {tensor: [float32, float64], shape: [T, N, C]}
      labels: {tensor: int32, shape: [N, S], index: C - 1}
      frames: {ints: ["1 if zero_infinity else max(5, 2 * S - 1)", T], length: N}
      lengths: {ints: [1, S], length: N}
      reduction: *reduction
      # With zero_infinity there may be too few frames to spell the labels, and that loss is 0.
      zero_infinity: {choice: [false, true], default: false}
      blank_first: {choice: [false, true], default: false}
      other_format: {choice: [false, true], default: false}  # Whether TensorFlow is given the batch before the time.
    sizes: {T: ["max(5, 2 * S - 1)", 9+], N: [1, 3+], C: [2, 6+], S: [1, 3+]}  # enough frames to spell any labels
    reference: ref.loss.ctc(x, labels, frames, lengths, reduction, zero_infinity, blank_first)
    conventions: [*no_losses, *infinite]
    note: x holds logits. The blank is the last class, or the first, and labels number the others. PyTorch and MindSpore take log-probabilities; TensorFlow and Paddle take logits.
    pt: >-
      torch.nn.functional.ctc_loss(x.log_softmax(2), labels + 1 if blank_first else labels, frames, lengths,
      0 if blank_first else x.shape[2] - 1, reduction, zero_infinity)
    tf:
      call: >-
        tf.nn.ctc_loss(tf.RaggedTensor.from_tensor(labels + 1 if blank_first else labels, lengths).to_sparse(),
        permute(x, [1, 0, 2]) if other_format else x, None, frames, logits_time_major=not other_format,
        blank_index=0 if blank_first else x.shape[2] - 1)
      when: reduction == 'none' and not zero_infinity
    pd: >-
      paddle.nn.functional.ctc_loss(x, labels + 1 if blank_first else labels, paddle.to_tensor(frames), paddle.to_tensor(lengths),
      0 if blank_first else x.shape[2] - 1, reduction, zero_infinity=zero_infinity)
    ms:
      call: >-
        mindspore.ops.ctc_loss(x - mindspore.ops.logsumexp(x, 2, True), labels + 1 if blank_first else labels, mindspore.Tensor(frames),
        mindspore.Tensor(lengths), 0 if blank_first else x.shape[2] - 1, reduction, zero_infinity)[0]
      composed: true
      note: mindspore.ops.log_softmax is too inexact to feed it.
    forms:
      layer:
        pt: >-
          torch.nn.CTCLoss(0 if blank_first else x.shape[2] - 1, reduction, zero_infinity)
          (x.log_softmax(2), labels + 1 if blank_first else labels, frames, lengths)
  cosine_similarity:
    params: {x: *x, y: *like_x, axis: {axis: x}, eps: {choice: [1e-8, 0.25], default: 1e-8}}
    reference: ref.loss.cosine(x, y, axis, eps)
    conventions:
      - targets: [pd, ms]
        when: &short np.minimum(ref.normalization.norm(x, 2, axis), ref.normalization.norm(y, 2, axis)) < math.sqrt(eps)
        behaves_as: np.sum(x * y, axis) / np.maximum(ref.normalization.norm(x, 2, axis) * ref.normalization.norm(y, 2, axis), eps)
        fact: eps bounds the product of the two norms, where PyTorch bounds each.
      - {targets: tf, when: *short, behaves_as: "ref.loss.cosine(x, y, axis, 1e-7)", fact: "Keras bounds each norm by its epsilon, 1e-7."}
      - {check: gradient, when: not (x.any(axis) & y.any(axis)).all(), fact: A zero vector has no direction.}
    pt: {call: "torch.nn.functional.cosine_similarity(x, y, axis, eps)", defaults: {dim: 1}}
    tf: {call: "-tf.keras.losses.cosine_similarity(x, y, axis)", when: eps == 1e-8, defaults: {axis: -1}, note: "As a loss, it is negated."}
    pd: {call: "paddle.nn.functional.cosine_similarity(x, y, axis, eps)", defaults: {axis: 1}}
    ms: {call: "mindspore.ops.cosine_similarity(x, y, axis, eps)", defaults: {dim: 1}}
    forms:
      layer: {pt: "torch.nn.CosineSimilarity(axis, eps)(x, y)"}
  pairwise_distance:
    params: {x: {tensor: float, rank: [1, 2]}, y: *like_x, p: [2.0, 1.0, 3.0], keepdim: bool, eps: *eps}
    reference: ref.normalization.norm(x - y + eps, p, -1, keepdim)
    conventions: []
    pt: torch.nn.functional.pairwise_distance(x, y, p, eps, keepdim)
    tf: {call: "tf.norm(x - y + eps, p, -1, keepdim)", dtypes: [float32, float64], composed: true}
    pd: paddle.nn.functional.pairwise_distance(x, y, p, eps, keepdim)
    ms: {call: "mindspore.ops.vector_norm(x - y + eps, p, -1, keepdim)", dtypes: float32, composed: true}
    forms:
      layer: {pt: "torch.nn.PairwiseDistance(p, eps, keepdim)(x, y)"}
