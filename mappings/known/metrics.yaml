format: 1
findings:
  - operator: log_cosh_loss
    target: tf
    versions: ==2.21.*
    reason: The logarithm of 2 that it subtracts is computed in float32, so a float64 loss is off by 1.9e-9.
    severity: high
    dtypes: [float64]
    within: 2e-9 + 1e-15 * abs(expected)
    example: {x: {dtype: float64, values: [[0.0]]}, target: {dtype: float64, values: [[0.0]]}}
    expected: '[0]'
    observed: '[-1.904654323148236e-09]'
  - operator: log_cosh_loss
    target: tf
    versions: ==2.21.*
    reason: It doubles the difference in float16, where that overflows.
    severity: medium
    symptoms: [inf, nan]
    dtypes: [float16]
    when: 2 * np.abs(x - target).max(-1) > finfo.max
    example: {x: {dtype: float16, values: [[0.0]]}, target: {dtype: float16, values: [[40000.0]]}}
    expected: '[39999.31]'
    observed: '[inf]'
  - operator: label_smoothing
    target: pd
    versions: ==3.3.*
    reason: epsilon is rounded to float32 for float64 labels too.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [[0.0]]}, share: 0.1}
    expected: '[[0.1]]'
    observed: '[[0.10000000149011612]]'
  - operator: psnr
    target: tf
    versions: ==2.21.*
    reason: The squared differences and their sum are held in float16, where they overflow.
    severity: high
    symptoms: [inf]
    dtypes: [float16]
    when: np.square(x - target).sum() > 0.99 * finfo.max
    example: {x: {dtype: float16, values: [[0.0]]}, target: {dtype: float16, values: [[1000.0]]}, peak: 1.0}
    expected: '-60'
    observed: -inf
  - operator: squared_hinge_loss
    target: tf
    versions: ==2.21.*
    reason: The squares are held in float16, where one can overflow although their mean does not.
    severity: medium
    symptoms: [inf]
    dtypes: [float16]
    when: np.square(1 + np.abs(x)).max(-1) > finfo.max
    example: {x: {dtype: float16, values: [[445.0, -262.0, -360.0]]}, target: {dtype: bool, values: [[true, false, true]]}}
    expected: '[43440.332]'
    observed: '[inf]'
  - operator: squared_log_error
    target: tf
    versions: ==2.21.*
    reason: Its epsilon is a float32 tensor, which promotes a loss in half precision to float32.
    severity: high
    check: dtype
    symptoms: [dtype]
    dtypes: [float16, bfloat16]
    example: {x: {dtype: float16, values: [[1.0]]}, target: {dtype: float16, values: [[1.0]]}}
    expected: dtype float16
    observed: dtype float32
  - operator: label_smoothing
    also: [add_layer_norm, add_rms_norm, percentage_error, dice_loss, tversky_loss]
    target: ms
    versions: ==2.10.*
    reason: 'A Python number in arithmetic is rounded to float32, also beside a float64 tensor.'
    severity: high
    verdict: disagree
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [[0.0]]}, share: 0.1}
    expected: '[[0.1]]'
    observed: '[[0.10000000149011612]]'
  - operator: log_cosh_loss
    target: tf
    versions: ==2.21.*
    reason: 'It takes softplus of -2 times the difference, which overflows although the loss does not.'
    severity: medium
    symptoms: [inf]
    when: (target - x).max(-1) > finfo.max / 2
    example: {x: {dtype: float32, values: [[-3.0e+38]]}, target: {dtype: float32, values: [[0.0]]}}
    expected: '[3e+38]'
    observed: '[inf]'
  - operator: log_cosh_loss
    target: tf
    versions: ==2.21.*
    reason: 'In bfloat16, softplus returns its argument from 2.85 on, and the loss is a difference that lacks the rest.'
    severity: medium  # At its worst the error is 9 ulps, too near to rounding for the audit to tell them apart.
    symptoms: [inexact, wrong]
    dtypes: [bfloat16]
    when: (target - x).max(-1) > 1.4
    within: '0.07'
    example: {x: {dtype: bfloat16, values: [[2.0], [2.0], [-2.0], [-0.6015625], [-0.080078125], [-2.0], [-0.6015625], [0.20019531], [0.30078125], [-1.0], [3.0], [0.5], [0.30078125], [-0.20019531], [-0.69921875], [-2.0], [-0.40039062], [0.8984375], [2.0], [-2.0], [0.30078125], [-1.0], [1.0], [0.5], [-0.8984375], [2.0], [3.0], [0.020019531], [0.40039062], [0.100097656], [-2.0], [0.8984375], [0.8984375], [0.40039062], [-0.20019531], [2.0], [2.0], [-2.0], [0.20019531], [-0.5], [0.5], [-2.0], [0.20019531]]}, target: {dtype: bfloat16, shape: [43, 1], values: 1.0}}
    expected: '[0.8554402] at [[39]]'
    observed: '[0.80859375] at [[39]]'
