# Keras losses take the target first and average over the last axis, so an elementwise one gets an extra last axis.
format: 1
templates:
  x: &x {tensor: float, rank: [1, 3]}
  like_x: &like_x {tensor: float, dtype: x, shape: x}
  rows: &rows {tensor: float, shape: [N, C]}
  probability: &probability {<<: *like_x, range: [0, 1], grad: false}
  count: &count {<<: *like_x, range: [0, .inf], grad: false}
  class_weight: &class_weight {tensor: float, dtype: x, shape: "x.shape[1:2]", range: [0.001, 1000], grad: false, optional: true}
  sign: &sign {tensor: bool, shape: x}  # true stands for the label 1, and false for -1
  reduction: &reduction [none, mean, sum]
  classes: &classes
    x: {tensor: float, rank: [2, 4]}
    target: {tensor: int64, shape: "x.shape[:1] + x.shape[2:]", index: "x.shape[1]"}
    weight: *class_weight
    ignore_index: [-100, 0]
    reduction: *reduction
  all_ignored: &all_ignored
    when: reduction == 'mean' and np.all(target == ignore_index)
    fact: The mean over no targets is 0 / 0.
  infinite: &infinite
    when: np.isinf(x).any()
    fact: With an infinite input, the documented formula holds 0 * inf or inf - inf.
  no_losses: &no_losses {when: x.size == 0 and reduction == 'mean', fact: The mean of no losses is 0 / 0.}
defaults:
  conventions: [*no_losses]
operators:
  cross_entropy:
    params: *classes
    reference: ref.loss.nll(ref.activation.log_softmax(x, 1), target, weight, ignore_index, reduction)
    conventions:
      - *all_ignored
      - {when: np.isinf(x.max(1)).any(), fact: A sample whose largest logit is infinite has no softmax.}
    pt: torch.nn.functional.cross_entropy(x, target, weight, ignore_index=ignore_index, reduction=reduction)
    tf:
      call: >-
        tf.keras.losses.SparseCategoricalCrossentropy(True, None if ignore_index < 0 else ignore_index,
        reduction='mean_with_sample_weight' if reduction == 'mean' and weight is not None else reduction, dtype=x.dtype.name)
        (target, channels_last(x), None if weight is None else tf.gather(tf.reshape(weight, x.shape[1:2]), target))
      defaults: {from_logits: false}
    pd: {call: "paddle.nn.functional.cross_entropy(x, target, weight, ignore_index, reduction, axis=1)", defaults: {axis: -1}}
    ms: mindspore.ops.cross_entropy(x, cast(target, 'int32'), weight, ignore_index, reduction)
    forms:
      layer: {pt: "torch.nn.CrossEntropyLoss(weight, ignore_index=ignore_index, reduction=reduction)(x, target)"}
  soft_cross_entropy:
    params:
      x: *rows
      target: {<<: *like_x, structure: probabilities, grad: false}
      smoothing: [0.0, 0.1]
      reduction: *reduction
    reference: ref.loss.reduce(ref.loss.soft_cross_entropy(x, target, smoothing), reduction)
    conventions: [*no_losses, *infinite]
    pt: torch.nn.functional.cross_entropy(x, target, reduction=reduction, label_smoothing=smoothing)
    tf:
      call: tf.keras.losses.CategoricalCrossentropy(True, smoothing, reduction=reduction, dtype=x.dtype.name)(target, x)
      defaults: {from_logits: false}
    pd:
      call: >-
        paddle.nn.functional.cross_entropy(x, target, reduction=reduction, soft_label=True, label_smoothing=smoothing)
        .reshape([-1] * (reduction == 'none'))
      note: Without a reduction, the class axis is kept with size 1.
    ms:
      call: mindspore.ops.cross_entropy(x, target, reduction=reduction, label_smoothing=smoothing)
      dtypes: [float16, float32]
      note: A target of any other dtype is taken for class indices.
  nll_loss:
    params: *classes
    reference: ref.loss.nll(x, target, weight, ignore_index, reduction)
    conventions: [*all_ignored]
    pt: torch.nn.functional.nll_loss(x, target, weight, ignore_index=ignore_index, reduction=reduction)
    tf:
      call: >-
        {'none': tf.identity, 'mean': tf.reduce_mean, 'sum': tf.reduce_sum}[reduction]
        (-tf.gather(channels_last(x), target, batch_dims=len(target.shape)))
      when: weight is None and ignore_index < 0
      composed: true
    pd: paddle.nn.functional.nll_loss(x, target, weight, ignore_index, reduction)
    ms: mindspore.ops.nll_loss(x, cast(target, 'int32'), weight, ignore_index, reduction)
    forms:
      layer: {pt: "torch.nn.NLLLoss(weight, ignore_index=ignore_index, reduction=reduction)(x, target)"}
  mse_loss:
    params: &regression {x: *x, target: *like_x, reduction: *reduction}
    reference: ref.loss.reduce(np.square(x - target), reduction)
    pt: torch.nn.functional.mse_loss(x, target, reduction=reduction)
    tf: tf.keras.losses.MeanSquaredError(reduction, dtype=x.dtype.name)(target[..., None], x[..., None])
    pd: paddle.nn.functional.mse_loss(x, target, reduction)
    ms: mindspore.ops.mse_loss(x, target, reduction)
    forms:
      layer: {pt: "torch.nn.MSELoss(reduction=reduction)(x, target)", pd: "paddle.nn.MSELoss(reduction)(x, target)"}
  l1_loss:
    params: *regression
    reference: ref.loss.reduce(np.abs(x - target), reduction)
    pt: {call: "torch.nn.functional.l1_loss(x, target, reduction=reduction)", subgradient: least}
    tf: tf.keras.losses.MeanAbsoluteError(reduction, dtype=x.dtype.name)(target[..., None], x[..., None])
    pd: paddle.nn.functional.l1_loss(x, target, reduction)
    ms: mindspore.ops.l1_loss(x, target, reduction)
    forms:
      layer: {pt: "torch.nn.L1Loss(reduction=reduction)(x, target)", pd: "paddle.nn.L1Loss(reduction)(x, target)"}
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
    params: {<<: *regression, delta: [1.0, 0.5, 2.0]}
    reference: ref.loss.reduce(ref.loss.huber(x - target, delta), reduction)
    pt: torch.nn.functional.huber_loss(x, target, reduction, delta)
    tf: tf.keras.losses.Huber(delta, reduction, dtype=x.dtype.name)(target[..., None], x[..., None])
    pd: paddle.nn.functional.smooth_l1_loss(x, target, reduction, delta)
    ms: mindspore.ops.huber_loss(x, target, reduction, delta)
  binary_cross_entropy:
    params: {x: {<<: *x, range: [0, 1]}, target: *probability, reduction: *reduction}
    reference: ref.loss.reduce(ref.loss.binary_cross_entropy(x, target), reduction)
    conventions:
      - *no_losses
      - targets: [pt, pd]
        when: np.any(np.minimum(x, 1 - x) < math.exp(-100))
        behaves_as: ref.loss.reduce(ref.loss.binary_cross_entropy(x, target, -100), reduction)
        fact: PyTorch documents that it holds each logarithm at -100 or above, to keep the loss finite. Paddle follows it.
      - targets: tf
        when: np.any(np.minimum(x, 1 - x) < 1e-7)
        fact: Keras clips probabilities to [1e-7, 1 - 1e-7], as the dtype rounds those bounds.
    pt: torch.nn.functional.binary_cross_entropy(x, target, reduction=reduction)
    tf: tf.keras.losses.BinaryCrossentropy(reduction=reduction, dtype=x.dtype.name)(target[..., None], x[..., None])
    pd: paddle.nn.functional.binary_cross_entropy(x, target, reduction=reduction)
    ms: mindspore.ops.binary_cross_entropy(x, target, reduction=reduction)
    forms:
      layer: {pt: "torch.nn.BCELoss(reduction=reduction)(x, target)"}
  binary_cross_entropy_with_logits:
    params:
      x: *x
      target: *probability
      pos_weight: {<<: *class_weight, shape: "x.shape[-1:]"}
      reduction: *reduction
    reference: ref.loss.reduce(ref.loss.logistic(x, target, pos_weight), reduction)
    conventions: [*no_losses, *infinite]
    pt: torch.nn.functional.binary_cross_entropy_with_logits(x, target, reduction=reduction, pos_weight=pos_weight)
    tf:
      call: >-
        tf.keras.losses.BinaryCrossentropy(True, reduction=reduction, dtype=x.dtype.name)(target[..., None], x[..., None])
        if pos_weight is None else tf.nn.weighted_cross_entropy_with_logits(target, x, pos_weight)
      when: pos_weight is None or reduction == 'none'
    pd: paddle.nn.functional.binary_cross_entropy_with_logits(x, target, reduction=reduction, pos_weight=pos_weight)
    ms: mindspore.ops.binary_cross_entropy_with_logits(x, target, pos_weight=pos_weight, reduction=reduction)
    forms:
      layer: {pt: "torch.nn.BCEWithLogitsLoss(reduction=reduction, pos_weight=pos_weight)(x, target)"}
  sigmoid_focal_loss:
    params: {x: *x, target: *probability, alpha: [0.25, 0.5], gamma: [2.0, 1.0], reduction: *reduction}
    reference: ref.loss.reduce(ref.loss.focal(x, target, alpha, gamma), reduction)
    conventions: [*no_losses, *infinite]
    pt: {missing: It is in torchvision.}
    tf:
      call: >-
        tf.keras.losses.BinaryFocalCrossentropy(True, alpha, gamma, True, reduction=reduction, dtype=x.dtype.name)
        (target[..., None], x[..., None])
      defaults: {apply_class_balancing: false, from_logits: false}
    pd: {call: "paddle.nn.functional.sigmoid_focal_loss(x, target, None, alpha, gamma, reduction)", defaults: {reduction: sum}}
    ms: {missing: mindspore.nn.FocalLoss is another function that has no alpha.}
  kl_div:
    params: {x: *x, target: *probability, reduction: [none, mean, sum, batchmean]}
    reference: ref.loss.reduce(ref.loss.times(target, np.log(target)) - ref.loss.times(target, x), reduction)
    conventions:
      - *no_losses
      - {when: np.any((target == 0) & ~np.isfinite(x)), fact: A term of probability 0 may be skipped or multiplied out.}
    note: x holds log-probabilities. tf.keras.losses.KLDivergence takes probabilities and clips them.
    pt: torch.nn.functional.kl_div(x, target, reduction=reduction)
    tf:
      call: "{'none': tf.identity, 'mean': tf.reduce_mean, 'sum': tf.reduce_sum}[reduction](tf.math.xlogy(target, target) - target * x)"
      when: reduction != 'batchmean'
      composed: true
    pd: paddle.nn.functional.kl_div(x, target, reduction)
    ms: mindspore.ops.kl_div(x, target, reduction)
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
    params: {x: {<<: *x, range: [0, .inf]}, target: *count, reduction: *reduction}
    reference: ref.loss.reduce(x - target * np.log(x + 1e-7), reduction)
    note: x is the rate itself. Keras always adds its epsilon of 1e-7 to it.
    pt: {call: "torch.nn.functional.poisson_nll_loss(x, target, False, eps=1e-7, reduction=reduction)", defaults: {eps: 1e-8}}
    tf: tf.keras.losses.Poisson(reduction, dtype=x.dtype.name)(target[..., None], x[..., None])
    pd: {call: "paddle.nn.functional.poisson_nll_loss(x, target, False, epsilon=1e-7, reduction=reduction)", defaults: {epsilon: 1e-8}}
    ms: {call: "mindspore.nn.PoissonNLLLoss(False, eps=1e-7, reduction=reduction)(x, target)", defaults: {eps: 1e-8}}
  gaussian_nll_loss:
    params: {<<: *regression, variance: {<<: *like_x, range: [0, .inf]}, full: bool}
    reference: >-
      ref.loss.reduce((np.log(np.maximum(variance, 1e-6)) + np.square(x - target) / np.maximum(variance, 1e-6)
      + full * math.log(2 * math.pi)) / 2, reduction)
    conventions:
      - *no_losses
      - {targets: pt, check: gradient, when: variance < 1e-6, fact: The clamping of the variance is documented to be ignored by autograd.}
    pt: torch.nn.functional.gaussian_nll_loss(x, target, variance, full, reduction=reduction)
    tf:
      call: >-
        {'none': tf.identity, 'mean': tf.reduce_mean, 'sum': tf.reduce_sum}[reduction]
        ((tf.math.log(tf.maximum(variance, 1e-6)) + tf.square(x - target) / tf.maximum(variance, 1e-6)
        + full * float(np.log(2 * np.pi))) / 2)
      dtypes: [float32, float64]
      composed: true
    pd: {call: "paddle.nn.functional.gaussian_nll_loss(x, target, variance, full, reduction=reduction)", dtypes: [float32, float64]}
    ms: mindspore.ops.gaussian_nll_loss(x, target, variance, full, reduction=reduction)
  hinge_embedding_loss:
    params: {x: *x, similar: *sign, margin: [1.0, 0.5], reduction: *reduction}
    reference: ref.loss.reduce(np.where(similar, x, np.maximum(margin - x, 0)), reduction)
    pt: torch.nn.functional.hinge_embedding_loss(x, 2 * similar.to(x.dtype) - 1, margin, reduction=reduction)
    tf:
      call: "{'none': tf.identity, 'mean': tf.reduce_mean, 'sum': tf.reduce_sum}[reduction](tf.where(similar, x, tf.nn.relu(margin - x)))"
      composed: true
    pd: paddle.nn.functional.hinge_embedding_loss(x, 2 * similar.astype(x.dtype) - 1, margin, reduction)
    ms: mindspore.ops.hinge_embedding_loss(x, 2 * similar.astype(x.dtype) - 1, margin, reduction)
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
    params: {x: *rows, target: {tensor: int64, shape: [N], index: C}, p: [1, 2], margin: [1, 2], reduction: *reduction}
    reference: ref.loss.reduce(ref.loss.multi_margin(x, target, p, margin), reduction)
    conventions: [*infinite]
    pt: torch.nn.functional.multi_margin_loss(x, target, p, margin, reduction=reduction)
    tf:
      call: >-
        {'none': tf.identity, 'mean': tf.reduce_mean, 'sum': tf.reduce_sum}[reduction](tf.reduce_mean(tf.where(
        tf.one_hot(target, x.shape[1]) > 0, tf.zeros_like(x), tf.nn.relu(margin - tf.gather(x, target[:, None], batch_dims=1) + x) ** p), 1))
      composed: true
    pd: paddle.nn.functional.multi_margin_loss(x, target, p, margin, reduction=reduction)
    ms: mindspore.ops.multi_margin_loss(x, target, p, margin, reduction=reduction)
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
    params: {x: *rows, target: *probability, reduction: *reduction}
    reference: ref.loss.reduce(ref.loss.logistic(x, target).mean(1), reduction)
    conventions: [*no_losses, *infinite]
    pt: torch.nn.functional.multilabel_soft_margin_loss(x, target, reduction=reduction)
    tf: tf.keras.losses.BinaryCrossentropy(True, reduction=reduction, dtype=x.dtype.name)(target, x)
    pd: paddle.nn.functional.multi_label_soft_margin_loss(x, target, reduction=reduction)
    ms: mindspore.ops.multilabel_soft_margin_loss(x, target, reduction=reduction)
    forms:
      layer: {pt: "torch.nn.MultiLabelSoftMarginLoss(reduction=reduction)(x, target)"}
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
    params: {x: *rows, positive: *like_x, negative: *like_x, margin: [1.0, 0.5], p: [2, 1], swap: bool, reduction: *reduction}
    reference: ref.loss.reduce(ref.loss.triplet(x, positive, negative, margin, p, 1e-6, swap), reduction)
    pt: torch.nn.functional.triplet_margin_loss(x, positive, negative, margin, p, swap=swap, reduction=reduction)
    tf:
      call: >-
        {'none': tf.identity, 'mean': tf.reduce_mean, 'sum': tf.reduce_sum}[reduction]
        (tf.nn.relu(tf.norm(x - positive + 1e-6, p, 1) - tf.norm(x - negative + 1e-6, p, 1) + margin))
      when: not swap
      dtypes: [float32, float64]
      composed: true
    pd: paddle.nn.functional.triplet_margin_loss(x, positive, negative, margin, p, swap=swap, reduction=reduction)
    ms:
      call: >-
        {'none': mindspore.ops.deepcopy, 'mean': mindspore.ops.mean, 'sum': mindspore.ops.sum}[reduction](mindspore.ops.relu(
        mindspore.ops.vector_norm(x - positive + 1e-6, p, 1) - mindspore.ops.vector_norm(x - negative + 1e-6, p, 1) + margin))
      when: not swap
      dtypes: [float32, float64]
      composed: true
      note: mindspore.ops.triplet_margin_loss has no CPU kernel.
    forms:
      layer: {pt: "torch.nn.TripletMarginLoss(margin, p, swap=swap, reduction=reduction)(x, positive, negative)"}
  ctc_loss:
    params:
      x: {tensor: [float32, float64], shape: [T, N, C]}
      labels: {tensor: int32, shape: [N, S], index: C - 1}
      frames: {ints: [5, T], length: N}
      lengths: {ints: [1, S], length: N}
      reduction: *reduction
    sizes: {T: ["max(5, 2 * S - 1)", 9+], N: [1, 3+], C: [2, 6+], S: [1, 3+]}  # enough frames to spell any labels
    reference: ref.loss.ctc(x, labels, frames, lengths, reduction)
    conventions: [*no_losses, *infinite]
    note: x holds logits, and the last class is the blank. PyTorch and MindSpore take log-probabilities; TensorFlow and Paddle take logits.
    pt: torch.nn.functional.ctc_loss(x.log_softmax(2), labels, frames, lengths, x.shape[2] - 1, reduction)
    tf:
      call: tf.nn.ctc_loss(tf.RaggedTensor.from_tensor(labels, lengths).to_sparse(), x, None, frames, blank_index=x.shape[2] - 1)
      when: reduction == 'none'
    pd: paddle.nn.functional.ctc_loss(x, labels, paddle.to_tensor(frames), paddle.to_tensor(lengths), x.shape[2] - 1, reduction)
    ms:
      call: >-
        mindspore.ops.ctc_loss(x - mindspore.ops.logsumexp(x, 2, True), labels, mindspore.Tensor(frames), mindspore.Tensor(lengths),
        x.shape[2] - 1, reduction)[0]
      composed: true
      note: mindspore.ops.log_softmax is too inexact to feed it.
    forms:
      layer: {pt: "torch.nn.CTCLoss(x.shape[2] - 1, reduction)(x.log_softmax(2), labels, frames, lengths)"}
  cosine_similarity:
    params: {x: *x, y: *like_x, axis: {axis: x}}
    reference: ref.loss.cosine(x, y, axis, 1e-8)
    conventions:
      - targets: [pd, ms]
        when: &short np.minimum(ref.normalization.norm(x, 2, axis), ref.normalization.norm(y, 2, axis)) < 1e-4
        behaves_as: np.sum(x * y, axis) / np.maximum(ref.normalization.norm(x, 2, axis) * ref.normalization.norm(y, 2, axis), 1e-8)
        fact: eps bounds the product of the two norms, where PyTorch bounds each.
      - {targets: tf, when: *short, behaves_as: "ref.loss.cosine(x, y, axis, 1e-7)", fact: "Keras bounds each norm by its epsilon, 1e-7."}
      - {check: gradient, when: not (x.any(axis) & y.any(axis)).all(), fact: A zero vector has no direction.}
    pt: {call: "torch.nn.functional.cosine_similarity(x, y, axis)", defaults: {dim: 1}}
    tf: {call: "-tf.keras.losses.cosine_similarity(x, y, axis)", defaults: {axis: -1}, note: "As a loss, it is negated."}
    pd: {call: "paddle.nn.functional.cosine_similarity(x, y, axis)", defaults: {axis: 1}}
    ms: {call: "mindspore.ops.cosine_similarity(x, y, axis)", defaults: {dim: 1}}
    forms:
      layer: {pt: "torch.nn.CosineSimilarity(axis)(x, y)"}
  pairwise_distance:
    params: {x: {tensor: float, rank: [1, 2]}, y: *like_x, p: [2.0, 1.0, 3.0], keepdim: bool}
    reference: ref.normalization.norm(x - y + 1e-6, p, -1, keepdim)
    conventions: []
    pt: torch.nn.functional.pairwise_distance(x, y, p, keepdim=keepdim)
    tf: {call: "tf.norm(x - y + 1e-6, p, -1, keepdim)", dtypes: [float32, float64], composed: true}
    pd: paddle.nn.functional.pairwise_distance(x, y, p, keepdim=keepdim)
    ms: {call: "mindspore.ops.vector_norm(x - y + 1e-6, p, -1, keepdim)", dtypes: float32, composed: true}
    forms:
      layer: {pt: "torch.nn.PairwiseDistance(p, keepdim=keepdim)(x, y)"}
