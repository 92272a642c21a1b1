# Losses and measures that Keras has and PyTorch leaves to its users. Each gives one number for each row.
format: 1
templates:
  - &x {tensor: float, shape: [N, C], finite: true}
  - &like {<<: *x, dtype: x, grad: false}
  - &pair {x: *x, target: *like}
  - &labelled {x: *x, target: {tensor: bool, shape: [N, C]}}  # true stands for the label 1, and false for -1
  - &shares {x: {<<: *x, range: [0, 1]}, target: {<<: *like, range: [0, 1]}}
operators:
  log_cosh_loss:
    params: *pair
    reference: np.mean(np.logaddexp(x - target, target - x) - np.log(np.full_like(x, 2, shape=())), -1)
    pt: {call: "(torch.logaddexp(x - target, target - x) - np.log(2)).mean(-1)", composed: true}
    tf: tf.keras.losses.logcosh(target, x)
    pd: {call: "((x - target).abs() + (-2 * (x - target).abs()).exp().log1p() - paddle.full([], 2, x.dtype).log()).mean(-1)", composed: true}
    ms: {call: "((x - target).abs() + (-2 * (x - target).abs()).exp().log1p() - mindspore.Tensor(np.log(2), x.dtype)).mean(-1)", composed: true}
  hinge_loss:
    params: *labelled
    reference: np.mean(np.maximum(1 - np.where(target, x, -x), 0), -1)
    pt: {call: "(1 - torch.where(target, x, -x)).relu().mean(-1)", composed: true}
    tf: tf.keras.losses.hinge(target, x)
    pd: {call: "paddle.nn.functional.relu(1 - paddle.where(target, x, -x)).mean(-1)", composed: true}
    ms: {call: "mindspore.ops.relu(1 - mindspore.ops.where(target, x, -x)).mean(-1)", composed: true}
  squared_hinge_loss:
    params: *labelled
    reference: np.mean(np.square(np.maximum(1 - np.where(target, x, -x), 0)), -1)
    pt: {call: "(1 - torch.where(target, x, -x)).relu().square().mean(-1)", composed: true}
    tf: tf.keras.losses.squared_hinge(target, x)
    pd: {call: "paddle.nn.functional.relu(1 - paddle.where(target, x, -x)).square().mean(-1)", composed: true}
    ms: {call: "mindspore.ops.relu(1 - mindspore.ops.where(target, x, -x)).square().mean(-1)", composed: true}
  categorical_hinge_loss:
    params: *labelled
    reference: np.maximum(np.where(target, 0, x).max(-1) - np.where(target, x, 0).sum(-1) + 1, 0)
    pt: {call: "((x * ~target).amax(-1) - (x * target).sum(-1) + 1).relu()", composed: true}
    tf: tf.keras.losses.categorical_hinge(target, x)
    pd: {call: "paddle.nn.functional.relu((x * (~target).astype(x.dtype)).amax(-1) - (x * target.astype(x.dtype)).sum(-1) + 1)", composed: true}
    ms: {call: "mindspore.ops.relu((x * (~target).astype(x.dtype)).amax(-1) - (x * target.astype(x.dtype)).sum(-1) + 1)", composed: true}
  squared_log_error:
    params: {x: {<<: *x, range: [0.001, .inf]}, target: {<<: *like, range: [0.001, .inf]}}
    reference: np.mean(np.square(np.log(x + 1) - np.log(target + 1)), -1)
    pt: {call: &squared_log (x.log1p() - target.log1p()).square().mean(-1), composed: true}
    tf: {call: "tf.keras.losses.MSLE(target, x)", note: It raises both to 1e-7 at least.}
    pd: {call: *squared_log, composed: true}
    ms: {call: *squared_log, composed: true}
  percentage_error:
    params: *pair
    reference: 100 * np.mean(np.abs(x - target) / np.maximum(np.abs(target), 1e-7), -1)
    pt: {call: &percentage "100 * ((x - target).abs() / target.abs().clamp(1e-7)).mean(-1)", composed: true}
    tf: tf.keras.losses.MAPE(target, x)
    pd: {call: "100 * ((x - target).abs() / target.abs().clip(1e-7)).mean(-1)", composed: true}
    ms: {call: *percentage, composed: true}
  dice_loss:
    params: *shares
    note: mindspore.nn.DiceLoss divides by the sums of the squares, and paddle.nn.functional.dice_loss takes the numbers of classes.
    reference: &dice 1 - 2 * (x * target).sum(-1) / (x.sum(-1) + target.sum(-1) + 1e-7)
    pt: {call: *dice, composed: true}
    tf: tf.keras.losses.dice(target, x, -1)
    pd: {call: *dice, composed: true}
    ms: {call: *dice, composed: true}
  tversky_loss:
    params: {<<: *shares, alpha: [0.25, 0.5], beta: [0.75, 0.5]}
    reference: &tversky >-
      1 - (x * target).sum(-1) / ((x * target).sum(-1) + alpha * (x * (1 - target)).sum(-1) + beta * ((1 - x) * target).sum(-1) + 1e-7)
    pt: {call: *tversky, composed: true}
    tf: tf.keras.losses.tversky(target, x, alpha, beta, -1)
    pd: {call: *tversky, composed: true}
    ms: {call: *tversky, composed: true}
  psnr:
    params: {<<: *pair, peak: [1.0, 255.0]}
    note: The peak signal-to-noise ratio in decibels, of the whole.
    reference: 20 * np.log10(np.full_like(x, peak, shape=())) - 10 * np.log10(np.mean(np.square(x - target)))
    pt: {call: &psnr 10 * (peak ** 2 / (x - target).square().mean()).log10(), composed: true}
    tf: tf.keras.ops.psnr(x, target, peak)
    pd: {call: *psnr, composed: true}
    ms: {call: *psnr, composed: true}
  label_smoothing:
    params: {x: {<<: *x, range: [0, 1]}, share: [0.25, 0.1]}
    reference: &smoothed x * (1 - share) + share / x.shape[-1]
    pt: {call: *smoothed, composed: true}
    tf: {call: *smoothed, composed: true}
    pd: paddle.nn.functional.label_smooth(x, epsilon=share)
    ms: {call: *smoothed, composed: true}
