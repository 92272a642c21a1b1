# Optax gives the loss of each sample, and leaves weights and the reduction to its caller.
format: 1
extends: builtin
imports: [optax]
templates:
  - &jax_only {pt: &own {missing: The form follows Optax's own API.}, tf: *own, pd: *own, ms: *own}
  - &rows {tensor: float, shape: [N, C]}
  # The classes, or the elements, that take part.
  - &keep {tensor: bool, shape: x}
  - &infinite {when: "(keep & np.isinf(x)).any()", fact: "With an infinite input, the documented formula holds 0 * inf or inf - inf."}
  - &each_loss
    targets: jx
    when: reduction != 'none' and (abs(reference(reduction='none')) > finfo.max).any()
    satisfies: ~np.isfinite(got)
    fact: Optax returns the loss of each sample in its dtype. One that is out of range is infinite before its caller reduces it.
operators:
  cross_entropy:
    jx:
      call: >-
        {'none': jax.numpy.asarray, 'mean': jax.numpy.mean, 'sum': jax.numpy.sum}[reduction]
        (optax.softmax_cross_entropy_with_integer_labels(x, target, 1, target != ignore_index) if not smoothing else
        optax.softmax_cross_entropy(x, optax.smooth_labels(jax.nn.one_hot(target, x.shape[1], dtype=x.dtype, axis=1), smoothing, axis=1), 1,
        target != ignore_index), **({'where': target != ignore_index} if reduction == 'mean' else {}))
      when: weight is None
      defaults: {axis: -1}
    conventions: [*each_loss]
    forms:
      where:
        <<: *jax_only
        params: {x: *rows, target: {tensor: int64, shape: [N], index: C}, keep: *keep}
        note: A sample's own class always takes part.
        reference: ref.loss.nll(ref.activation.log_softmax(np.where(keep | (np.arange(x.shape[1]) == target[:, None]), x, -np.inf), 1), target, None, -100, 'none')
        conventions: [{<<: *infinite, when: np.isinf(x).any()}]
        jx: optax.softmax_cross_entropy_with_integer_labels(x, target, where=keep | jax.nn.one_hot(target, x.shape[1], dtype=bool))
  soft_cross_entropy:
    jx:
      call: >-
        {'none': jax.numpy.asarray, 'mean': jax.numpy.mean, 'sum': jax.numpy.sum}[reduction]
        (optax.softmax_cross_entropy(x, optax.smooth_labels(target, smoothing)))
      when: weight is None
    conventions: [*each_loss]
    forms:
      safe:
        jx:
          call: >-
            {'none': jax.numpy.asarray, 'mean': jax.numpy.mean, 'sum': jax.numpy.sum}[reduction]
            (optax.safe_softmax_cross_entropy(x, optax.smooth_labels(target, smoothing)))
          when: weight is None
      where:
        <<: *jax_only
        params: {x: *rows, target: {tensor: float, dtype: x, shape: x, structure: probabilities}, keep: *keep}
        reference: -(target * np.where(keep, ref.activation.log_softmax(ref.activation.kept_logits(x, keep, 1), 1), 0)).sum(1)
        conventions: [*infinite]
        jx: optax.softmax_cross_entropy(x, target, where=keep)
  nll_loss:
    jx:
      call: >-
        {'none': jax.numpy.asarray, 'mean': jax.numpy.mean, 'sum': jax.numpy.sum}[reduction]
        (jax.numpy.where(target == ignore_index, 0, -jax.numpy.take_along_axis(x, target[:, None], 1)[:, 0]),
        **({'where': target != ignore_index} if reduction == 'mean' else {}))
      when: weight is None and smoothing == 0
      composed: true
  mse_loss:
    jx:
      call: >-
        {'none': jax.numpy.asarray, 'mean': jax.numpy.mean, 'sum': jax.numpy.sum}[reduction]
        (optax.squared_error(x, target))
      when: weight is None
      note: optax.l2_loss is half of it.
    conventions: [*each_loss]
  l1_loss:
    jx:
      call: >-
        {'none': jax.numpy.asarray, 'mean': jax.numpy.mean, 'sum': jax.numpy.sum}[reduction]
        (jax.numpy.abs(x - target))
      when: weight is None
      composed: true
  smooth_l1_loss:
    jx:
      call: >-
        {'none': jax.numpy.asarray, 'mean': jax.numpy.mean, 'sum': jax.numpy.sum}[reduction]
        (optax.huber_loss(x, target, delta=beta) / beta)
      composed: true
  huber_loss:
    jx:
      call: >-
        {'none': jax.numpy.asarray, 'mean': jax.numpy.mean, 'sum': jax.numpy.sum}[reduction]
        (optax.huber_loss(x, target, delta=delta))
      when: weight is None
    conventions: [*each_loss]
    forms:
      log_cosh:
        <<: *jax_only
        params: {x: {tensor: float}, target: {tensor: float, dtype: x, shape: x}}
        note: A smooth Huber loss.
        elementwise: true
        reference: ref.loss.log_cosh(x - target)
        conventions: []
        jx: optax.log_cosh(x, target)
  binary_cross_entropy:
    jx:
      call: >-
        {'none': jax.numpy.asarray, 'mean': jax.numpy.mean, 'sum': jax.numpy.sum}[reduction]
        (-jax.scipy.special.xlogy(target, x) - jax.scipy.special.xlog1py(1 - target, -x))
      when: weight is None
      composed: true
  binary_cross_entropy_with_logits:
    jx:
      call: >-
        {'none': jax.numpy.asarray, 'mean': jax.numpy.mean, 'sum': jax.numpy.sum}[reduction]
        (optax.sigmoid_binary_cross_entropy(x, target))
      when: weight is None and pos_weight is None and smoothing == 0
    conventions: [*each_loss]
  sigmoid_focal_loss:
    jx:
      call: >-
        {'none': jax.numpy.asarray, 'mean': jax.numpy.mean, 'sum': jax.numpy.sum}[reduction]
        (optax.sigmoid_focal_loss(x, target, alpha=alpha, gamma=gamma))
      when: normalizer is None and smoothing == 0
      defaults: {alpha: null}
    conventions: [*each_loss]
  kl_div:
    jx:
      call: >-
        {'none': jax.numpy.asarray, 'mean': jax.numpy.mean, 'sum': jax.numpy.sum}[reduction]
        (optax.losses.kl_divergence_with_log_targets(x[..., None], target[..., None]) if log_target
        else optax.kl_divergence(x[..., None], target[..., None]))
      when: reduction != 'batchmean'
      note: It sums over the last axis.
    conventions: [*each_loss]
    forms:
      where:
        <<: *jax_only
        params: {x: *rows, target: {tensor: float, dtype: x, shape: x, range: [0, 1], grad: false}, keep: *keep}
        reference: np.where(keep, ref.loss.kl_div(np.where(keep, x, 0), target, False), 0).sum(1)
        conventions: [{<<: *infinite, when: "(keep & ~np.isfinite(x)).any()"}]
        jx: optax.kl_divergence(x, target, where=keep)
  poisson_nll_loss:
    jx:
      call: >-
        {'none': jax.numpy.asarray, 'mean': jax.numpy.mean, 'sum': jax.numpy.sum}[reduction]
        (jax.numpy.exp(x) - target * x)
      when: not full
      composed: true
  poisson_loss:
    jx:
      call: >-
        {'none': jax.numpy.asarray, 'mean': jax.numpy.mean, 'sum': jax.numpy.sum}[reduction]
        (x - target * jax.numpy.log(x + eps))
      composed: true
  gaussian_nll_loss:
    jx:
      call: >-
        {'none': jax.numpy.asarray, 'mean': jax.numpy.mean, 'sum': jax.numpy.sum}[reduction]
        ((jax.numpy.log(jax.numpy.maximum(variance, eps)) + optax.squared_error(x, target) / jax.numpy.maximum(variance, eps)
        + full * float(np.log(2 * np.pi))) / 2)
      composed: true
  hinge_embedding_loss:
    jx:
      call: >-
        {'none': jax.numpy.asarray, 'mean': jax.numpy.mean, 'sum': jax.numpy.sum}[reduction]
        (jax.numpy.where(similar, x, jax.nn.relu(margin - x)))
      composed: true
  margin_ranking_loss:
    jx:
      call: >-
        {'none': jax.numpy.asarray, 'mean': jax.numpy.mean, 'sum': jax.numpy.sum}[reduction]
        (jax.nn.relu(jax.numpy.where(higher, y - x, x - y) + margin))
      composed: true
  soft_margin_loss:
    jx:
      call: >-
        {'none': jax.numpy.asarray, 'mean': jax.numpy.mean, 'sum': jax.numpy.sum}[reduction]
        (optax.sigmoid_binary_cross_entropy(x, positive))
    conventions:
      - {targets: jx, when: np.isinf(x).any(), fact: "With an infinite input, the documented formula holds 0 * inf or inf - inf."}
  multi_margin_loss:
    jx:
      call: >-
        {'none': jax.numpy.asarray, 'mean': jax.numpy.mean, 'sum': jax.numpy.sum}[reduction]
        (jax.numpy.where(jax.nn.one_hot(target, x.shape[1], dtype=bool), 0,
        jax.nn.relu(margin - jax.numpy.take_along_axis(x, target[:, None], 1) + x) ** p).mean(1))
      when: weight is None
      composed: true
      note: optax.losses.multiclass_hinge_loss takes the largest term, and not the mean.
  multilabel_margin_loss:
    jx: {missing: There is no such loss.}
  multilabel_soft_margin_loss:
    jx:
      call: >-
        {'none': jax.numpy.asarray, 'mean': jax.numpy.mean, 'sum': jax.numpy.sum}[reduction]
        (optax.sigmoid_binary_cross_entropy(x, target).mean(1))
      when: weight is None
      composed: true
  cosine_embedding_loss:
    jx:
      call: >-
        {'none': jax.numpy.asarray, 'mean': jax.numpy.mean, 'sum': jax.numpy.sum}[reduction]
        (jax.numpy.where(similar, optax.cosine_distance(x, y), jax.nn.relu(optax.cosine_similarity(x, y) - margin)))
      composed: true
  triplet_margin_loss:
    jx:
      call: >-
        {'none': jax.numpy.asarray, 'mean': jax.numpy.mean, 'sum': jax.numpy.sum}[reduction]
        (optax.losses.triplet_margin_loss(x, positive, negative, -1, p, margin, eps))
      when: not swap
    conventions:
      - *each_loss
      - targets: jx
        behaves_as: >-
          ref.loss.reduce(np.maximum((np.sum(abs(x - positive) ** p, 1) + eps) ** (1 / p) - (np.sum(abs(x - negative) ** p, 1) + eps) ** (1 / p)
          + margin, 0), reduction)
        fact: Optax documents eps only as keeping the distance stable. It is added under the root, where PyTorch adds it to each difference.
  ctc_loss:
    jx:
      call: >-
        {'none': jax.numpy.asarray, 'mean': jax.numpy.mean, 'sum': jax.numpy.sum}[reduction]
        (optax.ctc_loss(permute(x, [1, 0, 2]), (np.arange(x.shape[0]) >= np.reshape(frames, (-1, 1))).astype(x.dtype),
        labels + 1 if blank_first else labels, (np.arange(labels.shape[1]) >= np.reshape(lengths, (-1, 1))).astype(x.dtype),
        blank_id=0 if blank_first else x.shape[2] - 1))
      when: reduction != 'mean' and not zero_infinity
      slow: true
      defaults: {blank_id: 0}
  cosine_similarity:
    jx:
      call: optax.cosine_similarity(x, y, epsilon=eps ** 2, axis=axis)
      defaults: {epsilon: 0, axis: -1}
      note: Its epsilon bounds the square of each norm.
    forms:
      where:
        <<: *jax_only
        params: {x: *rows, y: {tensor: float, dtype: x, shape: x}, keep: *keep, axis: [1, 0]}
        reference: ref.loss.cosine(np.where(keep, x, 0), np.where(keep, y, 0), axis, 0.25)
        conventions: []
        jx: optax.cosine_similarity(x, y, epsilon=0.0625, axis=axis, where=keep)
  pairwise_distance:
    jx: {call: "jax.numpy.linalg.norm(x - y + eps, p, -1, keepdim)", composed: true}
