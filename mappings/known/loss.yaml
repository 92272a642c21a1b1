format: 1
findings:
  - operator: binary_cross_entropy
    target: ms
    versions: ==2.10.*
    reason: A reduction counts a single element twice.
    severity: high
    when: x.size == 1 and reduction != 'none'
    behaves_as: 2 * reference()
    example: {x: {dtype: float32, values: [0.5]}, target: {dtype: float32, values: [0.0]}, reduction: mean}
    expected: '0.6931472'
    observed: '1.3862944'
  - operator: binary_cross_entropy
    target: ms
    versions: ==2.10.*
    reason: It adds an undocumented 1e-12 inside each logarithm.
    severity: medium
    dtypes: [float32, bfloat16]
    when: np.minimum(x, 1 - x) < 1e-7
    behaves_as: ref.loss.reduce(-target * np.log(x + 1e-12) - (1 - target) * np.log(1 - x + 1e-12), reduction, weight) * (2 if x.size == 1 and reduction != "none" else 1)
    example: {x: {dtype: float32, values: [1.0e-21]}, target: {dtype: float32, values: [1.0]}, reduction: none}
    expected: '[48.354286]'
    observed: '[27.631021]'
  - operator: binary_cross_entropy
    target: ms
    versions: ==2.10.*
    reason: The 1e-12 that guards the logarithms is 0 in float16, so a certain prediction gives 0 * inf.
    severity: high
    symptoms: [nan]
    dtypes: [float16]
    when: np.minimum(x, 1 - x) == 0
    example: {x: {dtype: float16, values: [0.0]}, target: {dtype: float16, values: [0.0]}, reduction: none}
    expected: '[0]'
    observed: '[nan]'
  - operator: binary_cross_entropy
    target: pt
    versions: ==2.13.*
    reason: The 1e-12 that guards the gradient's divisor is 0 in float16, so a certain prediction that is right gives 0 / 0.
    severity: high
    check: gradient
    argument: [x]
    symptoms: [nan]
    dtypes: [float16]
    when: (np.minimum(x, 1 - x) == 0) & (x == target)
    example: {x: {dtype: float16, values: [0.0]}, target: {dtype: float16, values: [0.0]}, reduction: none}
    expected: '[1.5]'
    observed: '[nan]'
  - operator: binary_cross_entropy_with_logits
    target: pd
    versions: ==3.3.*
    reason: The loss is max(x, 0) + log(1 + exp(-|x|)), and at 0 the slopes of the two kinks do not cancel.
    severity: high
    check: gradient
    argument: [x]
    when: x == 0
    within: 3 * (1 if weight is None else weight.max())
    example: {x: {dtype: float32, values: [0.0]}, target: {dtype: float32, values: [0.0]}, pos_weight: null, reduction: none}
    expected: '[0.75]'
    observed: '[-0.75]'
  - operator: sigmoid_focal_loss
    target: pd
    versions: ==3.3.*
    reason: The loss is max(x, 0) + log(1 + exp(-|x|)), and at 0 the slopes of the two kinks do not cancel.
    severity: high
    check: gradient
    argument: [x]
    when: x == 0
    within: 3 / (1 if normalizer is None else normalizer.min())
    example: {x: {dtype: float32, values: [0.0]}, target: {dtype: float32, values: [0.0]}, alpha: 0.25, gamma: 2.0, reduction: none}
    expected: '[0.33557264]'
    observed: '[0.054322645]'
  - operator: binary_cross_entropy_with_logits
    target: tf
    versions: ==2.21.*
    reason: The loss is relu(-x) + log(1 + exp(-|x|)), and at 0 the slopes of the two kinks do not cancel.
    severity: high
    check: gradient
    argument: [x]
    when: x == 0
    within: 1.3 * max(np.max(pos_weight), 1)
    example: {x: {dtype: float64, values: [0.0]}, target: {dtype: float64, values: [0.0]}, pos_weight: {dtype: float64, values: [1.0]}, reduction: none}
    expected: '[0.75]'
    observed: '[1.5]'
  - operator: cosine_embedding_loss
    target: ms
    versions: ==2.10.*
    reason: The squared norms are held in the inputs' dtype, where they overflow or underflow.
    severity: high
    computes_in: own
    example: {x: {dtype: float16, values: [[1.0]]}, y: {dtype: float16, values: [[-1000.0]]}, similar: {dtype: bool, values: [true]}, margin: 0.0, reduction: none}
    expected: '[2]'
    observed: '[1]'
  - operator: cosine_embedding_loss
    target: ms
    versions: ==2.10.*
    reason: A cosine that is NaN gives a dissimilar pair the loss 0.
    severity: low
    when: ~np.isfinite(x * y)
    behaves_as: ref.loss.reduce(np.where(similar, 1 - ref.loss.cosine(x, y, 1), np.fmax(ref.loss.cosine(x, y, 1) - margin, 0)), reduction)
    computes_in: float32
    example: {x: {dtype: float32, values: [[nan]]}, y: {dtype: float32, values: [[1.0]]}, similar: {dtype: bool, values: [false]}, margin: 0.0, reduction: none}
    expected: '[nan]'
    observed: '[0]'
  - operator: cosine_embedding_loss
    target: pd
    versions: ==3.3.*
    reason: It adds an undocumented 1e-11 to each squared norm, which shortens the cosine of small vectors.
    severity: high
    behaves_as: ref.loss.reduce(np.where(similar, 1 - np.sum(x * y, 1) / np.sqrt((np.sum(x * x, 1) + 1e-11) * (np.sum(y * y, 1) + 1e-11)), np.maximum(np.sum(x * y, 1) / np.sqrt((np.sum(x * x, 1) + 1e-11) * (np.sum(y * y, 1) + 1e-11)) - margin, 0)), reduction)
    computes_in: float32
    example: {x: {dtype: float64, values: [[-0.001]]}, y: {dtype: float64, values: [[-1.0]]}, similar: {dtype: bool, values: [false]}, margin: 0.0, reduction: none}
    expected: '[1]'
    observed: '[0.9999950000324996]'
  - operator: cosine_embedding_loss
    target: pd
    versions: ==3.3.*
    reason: The product of the squared norms overflows.
    severity: high
    behaves_as: ref.loss.reduce(np.where(similar, 1 - np.sum(x * y, 1) / np.sqrt((np.sum(x * x, 1) + 1e-11) * (np.sum(y * y, 1) + 1e-11)), np.maximum(np.sum(x * y, 1) / np.sqrt((np.sum(x * x, 1) + 1e-11) * (np.sum(y * y, 1) + 1e-11)) - margin, 0)), reduction)
    computes_in: own
    example: {x: {dtype: float64, values: [[1.0]]}, y: {dtype: float64, values: [[1.0]]}, similar: {dtype: bool, values: [false]}, margin: 0.0, reduction: none}
    expected: '[1]'
    observed: '[0.99999999999]'
  - operator: cosine_embedding_loss
    target: pt
    versions: ==2.13.*
    reason: The product of the squared norms is held in the inputs' dtype, where it overflows or underflows.
    severity: high
    behaves_as: ref.loss.reduce(np.where(similar, 1 - np.sum(x * y, 1) / np.sqrt((np.sum(x * x, 1) + 1e-12) * (np.sum(y * y, 1) + 1e-12)), np.maximum(np.sum(x * y, 1) / np.sqrt((np.sum(x * x, 1) + 1e-12) * (np.sum(y * y, 1) + 1e-12)) - margin, 0)), reduction)
    computes_in: own
    example: {x: {dtype: float16, values: [[3.0]]}, y: {dtype: float16, values: [[100.0]]}, similar: {dtype: bool, values: [false]}, margin: 0.0, reduction: none}
    expected: '[1]'
    observed: '[0]'
  - operator: cosine_embedding_loss
    target: pt
    versions: ==2.13.*
    reason: It adds an undocumented 1e-12 to each squared norm, which shortens the cosine of small vectors.
    severity: high
    behaves_as: ref.loss.reduce(np.where(similar, 1 - np.sum(x * y, 1) / np.sqrt((np.sum(x * x, 1) + 1e-12) * (np.sum(y * y, 1) + 1e-12)), np.maximum(np.sum(x * y, 1) / np.sqrt((np.sum(x * x, 1) + 1e-12) * (np.sum(y * y, 1) + 1e-12)) - margin, 0)), reduction)
    computes_in: float32
    example: {x: {dtype: float64, values: [[-0.001]]}, y: {dtype: float64, values: [[-1.0]]}, similar: {dtype: bool, values: [false]}, margin: 0.0, reduction: none}
    expected: '[1]'
    observed: '[0.999999499999877]'
  - operator: cosine_embedding_loss
    target: ms
    versions: ==2.10.*
    reason: The backward pass multiplies the squared norms in float16, where they overflow.
    severity: high
    check: gradient
    symptoms: [nan]
    dtypes: [float16]
    when: np.any(np.sum(x * x, 1) * np.sum(y * y, 1) > finfo.max)
    example: {x: {dtype: float16, values: [[1.0]]}, y: {dtype: float16, values: [[-1000.0]]}, similar: {dtype: bool, values: [false]}, margin: 0.0, reduction: none}
    expected: '[[0]]'
    observed: '[[nan]]'
  - operator: cosine_similarity
    target: ms
    versions: ==2.10.*
    reason: eps is 0 in float16, so a vector whose norm is 0, or underflows, is divided by 0.
    severity: high
    dtypes: [float16]
    behaves_as: ref.loss.cosine(x, y, axis)
    computes_in: own
    example: {x: {dtype: float16, values: [0.0]}, y: {dtype: float16, values: [0.0]}, axis: 0}
    expected: '0'
    observed: nan
  - operator: cosine_similarity
    target: ms
    versions: ==2.10.*
    reason: The squared norms are held in the inputs' dtype, where they overflow.
    severity: high
    computes_in: own
    example: {x: {dtype: float16, values: [0.0, 1000.0]}, y: {dtype: float16, values: [-100.0, 1.0]}, axis: 0}
    expected: '0.0099995'
    observed: '0'
  - operator: cosine_similarity
    target: pd
    versions: ==3.3.*
    reason: The product of the squared norms overflows and is clipped to the largest number, so the result can be far above 1.
    severity: medium
    behaves_as: np.sum(x * y, axis) / np.sqrt(np.maximum(np.sum(x * x, axis) * np.sum(y * y, axis), eps ** 2))
    computes_in: own
    example: {x: {dtype: float32, values: [1.0e+19]}, y: {dtype: float32, values: [2.0]}, axis: 0}
    expected: '1'
    observed: '1.0842023'
  - operator: cosine_similarity
    target: pt
    versions: ==2.13.*
    reason: eps is 0 in float16, so a vector whose norm is 0, or underflows, is divided by 0.
    severity: high
    dtypes: [float16]
    behaves_as: ref.loss.cosine(x, y, axis)
    computes_in: own
    example: {x: {dtype: float16, values: [0.0]}, y: {dtype: float16, values: [0.0]}, axis: 0}
    expected: '0'
    observed: nan
  - operator: cosine_similarity
    target: pt
    versions: ==2.13.*
    reason: The norm is held in float16, where it overflows.
    severity: medium
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [40000.0, 40000.0, 40000.0]}, y: {dtype: float16, values: [0.0, 0.0, 1.0]}, axis: 0}
    expected: '0.57735026'
    observed: '0'
  - operator: cosine_similarity
    target: tf
    versions: ==2.21.*
    reason: eps is 0 in float16, so a vector whose norm is 0, or underflows, is divided by 0.
    severity: high
    dtypes: [float16]
    behaves_as: ref.loss.cosine(x, y, axis)
    computes_in: own
    example: {x: {dtype: float16, values: [0.0]}, y: {dtype: float16, values: [0.0]}, axis: 0}
    expected: '0'
    observed: nan
  - operator: cosine_similarity
    target: tf
    versions: ==2.21.*
    reason: The squared norms are held in the inputs' dtype, where they overflow.
    severity: high
    computes_in: own
    example: {x: {dtype: float16, values: [1.0]}, y: {dtype: float16, values: [1000.0]}, axis: 0}
    expected: '1'
    observed: '0'
  - operator: cross_entropy
    target: ms
    versions: ==2.10.*
    reason: The label-smoothing term is computed even when its factor is 0, so one log-probability that is not finite, or a sum that overflows, gives NaN.
    severity: low
    symptoms: [nan]
    when: not np.sum(np.abs(x - x.max(1, keepdims=True)) + 8) * (1 if weight is None else max(weight.max(), 8)) < finfo.max
    example: {x: {dtype: float32, values: [[0.0, -inf]]}, target: {dtype: int64, values: [0]}, weight: null, ignore_index: -100, reduction: none}
    expected: '[-0.0]'
    observed: '[nan]'
  - operator: cross_entropy
    target: pd
    versions: ==3.3.*
    reason: Shifted logits are clipped at -64, which caps the loss.
    severity: high
    when: np.any(x - np.fmax.reduce(x, 1, keepdims=True) < -64)
    behaves_as: reference(x=np.maximum(x - np.fmax.reduce(x, 1, keepdims=True), -64))
    example: {x: {dtype: float32, values: [[0.0, -100.0]]}, target: {dtype: int64, values: [1]}, weight: null, ignore_index: -100, reduction: none}
    expected: '[100]'
    observed: '[64]'
    url: https://github.com/PaddlePaddle/Paddle/issues/20994
  - operator: cross_entropy
    target: tf
    versions: ==2.21.*
    reason: With a single class, Keras squeezes the class axis away and then rejects the shapes.
    severity: high
    verdict: error
    symptoms: [ValueError, InvalidArgumentError]
    when: x.shape[1] == 1
    example: {x: {dtype: float32, values: [[[0.0, 0.0]]]}, target: {dtype: int64, values: [[0, 0]]}, weight: null, ignore_index: -100, reduction: none}
    expected: a result
    observed: 'ValueError: Argument `output` must have rank (ndim) `target.ndim - 1`. Received: target.shape=(1, 2), output.shape=(1, 2'
  - operator: cross_entropy
    also: [soft_cross_entropy]
    target: tf
    versions: ==2.21.*
    reason: The kernel sums the exponentials in half precision, which loses most of many classes.
    severity: high
    dtypes: [float16, bfloat16]
    computes_in: own
    example: {x: {dtype: float16, values: [[0.0, 69.0]]}, target: {dtype: int64, values: [0]}, weight: {dtype: float16, values: [1000.0, 1.0]}, ignore_index: -100, reduction: mean}
    expected: '69'
    observed: inf
  - operator: cross_entropy
    also: [cross_entropy.*]
    target: pd
    versions: ==3.3.*
    reason: A NaN logit is clipped to -64 with the others, so the loss is finite.
    severity: low
    inputs: [nan]
    when: np.isnan(x).any()
    symptoms: [finite]
    satisfies: got >= 0
    example: {x: {dtype: float32, values: [[0.0, 0.0, 0.0, 0.0, nan, 0.0, 0.0, 0.0]]}, target: {dtype: int64, values: [0]}, weight: null, ignore_index: -100, reduction: none}
    expected: '[nan]'
    observed: '[1.9459101]'
  - operator: ctc_loss
    target: pd
    versions: ==3.3.*
    reason: The kernel takes the softmax before its logarithm, and holds probabilities that underflow at the least normal number.
    severity: high
    symptoms: [wrong, inexact]
    when: x - np.fmax.reduce(x, 2, keepdims=True) < np.log(finfo.tiny) + 2
    satisfies: got < expected
    example: {x: {dtype: float32, values: [[[-0.01, 0.1, 1.0]], [[0.1, -1.0, 10.0]], [[-100.0, -0.01, -0.01]], [[1.0, 1.0, 1.0]], [[10.0, 100.0, -10.0]]]}, labels: {dtype: int32, values: [[0]]}, frames: [5], lengths: [1], reduction: none}
    expected: '[91.670105]'
    observed: '[88.48659]'
  - operator: ctc_loss
    target: tf
    versions: ==2.21.*
    reason: The kernel takes the softmax before its logarithm, so probabilities underflow to 0.
    severity: high
    symptoms: [inf, wrong, inexact]
    when: x - np.fmax.reduce(x, 2, keepdims=True) < np.log(finfo.tiny) + 2
    satisfies: got >= expected - 1
    example: {x: {dtype: float32, values: [[[-0.01, 0.1, 1.0]], [[0.1, -1.0, 10.0]], [[-100.0, -0.01, -0.01]], [[1.0, 1.0, 1.0]], [[10.0, 100.0, -10.0]]]}, labels: {dtype: int32, values: [[0]]}, frames: [5], lengths: [1], reduction: none}
    expected: '[91.670105]'
    observed: '[inf]'
  - operator: ctc_loss
    target: tf
    versions: ==2.21.*
    reason: The kernel takes the softmax before its logarithm, so the gradient leaves out the paths whose probabilities underflow.
    severity: high
    check: gradient
    symptoms: [wrong, inexact]
    when: np.any(x - np.fmax.reduce(x, 2, keepdims=True) < np.log(np.finfo('float32').tiny) + 2)
    within: 2.5
    example: {x: {dtype: float32, values: [[[-13.0, -40.0, -7.0, -21.0]], [[-18.0, 14.0, -31.0, 62.0]], [[35.0, 76.0, 54.0, -58.0]], [[-2.0, -23.0, 41.0, -22.0]], [[-37.0, -47.0, 22.0, -64.0]]]}, labels: {dtype: int32, values: [[1]]}, frames: [5], lengths: [1], reduction: none, blank_first: true}
    expected: '[[[-1.4949245, 6.971044e-15, 1.4949232, 1.244208e-06]], [[-1.49863, 2.1377461e-21, -0.0013699611, 1.5]], [[-8.396519e-09, 1.5, -1.5, 0]], [[3.1726965e-19, 2.4057164e-28, -3.1726965e-19, 6.539415e-28]], [[0, 1.620959e-30, -1.620959e-30, 6.7106687e-38]]]'
    observed: '[[[-1.496291, 6.971044e-15, 1.4962898, 1.2442081e-06]], [[-1.5, 2.1377461e-21, 0, 1.5]], [[-8.404195e-09, 1.5, -1.5, 0]], [[3.1726967e-19, 2.4057164e-28, 0, 6.539415e-28]], [[-2.7271168e-31, 1.6209587e-30, 0, 6.710669e-38]]]'
    firm: false
  - operator: ctc_loss
    target: tf
    versions: ==2.21.*
    reason: float64 is computed in float32.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, shape: [5, 1, 2], values: 0.0}, labels: {dtype: int32, values: [[0]]}, frames: [5], lengths: [1], reduction: none}
    expected: '[0.7576857016975165]'
    observed: '[0.7576857113972912]'
  - operator: ctc_loss
    target: ms
    versions: ==2.10.*
    reason: float64 is computed in float32.
    severity: high
    verdict: disagree
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, shape: [5, 1, 2], values: 0.0}, labels: {dtype: int32, values: [[0]]}, frames: [5], lengths: [1], reduction: mean}
    expected: '0.7576857016975165'
    observed: '0.7576857209205627'
  - operator: ctc_loss
    target: pd
    versions: ==3.3.*
    reason: 'A probability that underflows is held at the least normal number, which gives its paths too much of the gradient.'
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    when: '(x - np.fmax.reduce(x, 2, keepdims=True) < np.log(finfo.tiny) + 2).any((0, 2), keepdims=True)'
    within: 0.01
    example: {x: {dtype: float32, values: [[[-68.0, 0.0]], [[-10.0, 79.0]], [[0.0, 31.0]], [[59.0, 0.0]], [[0.0, 0.0]]]}, labels: {dtype: int32, values: [[0, 0]]}, frames: [5], lengths: [2], reduction: none}
    expected: '[[[-1.5, 1.5]], [[-1.1373841e-09, 1.1373841e-09]], [[-2.0921011e-10, 2.0921011e-10]], [[2.0921011e-10, -2.0921011e-10]], [[-1.04604325e-10, 1.04604325e-10]]]'
    observed: '[[[-1.5, 1.5]], [[-6.0025425e-09, 0]], [[-2.0920984e-10, 0]], [[0, -2.092104e-10]], [[-1.0728836e-06, -1.0728836e-06]]]'
  - operator: gaussian_nll_loss
    target: ms
    versions: ==2.10.*
    reason: The squared error overflows float16 before it is divided by the variance and halved.
    severity: high
    symptoms: [inf, flush]
    dtypes: [float16]
    computes_in: own
    example: {variance: {dtype: float16, values: [10.0]}, x: {dtype: float16, values: [0.0]}, target: {dtype: float16, values: [-300.0]}, full: false, reduction: none}
    expected: '[4501.1514]'
    observed: '[inf]'
  - operator: gaussian_nll_loss
    target: pt
    versions: ==2.13.*
    reason: The squared error overflows float16 before it is divided by the variance and halved.
    severity: high
    symptoms: [inf, flush]
    dtypes: [float16]
    computes_in: own
    example: {variance: {dtype: float16, values: [10.0]}, x: {dtype: float16, values: [0.0]}, target: {dtype: float16, values: [-300.0]}, full: false, reduction: none}
    expected: '[4501.1514]'
    observed: '[inf]'
  - operator: gaussian_nll_loss
    target: ms
    versions: ==2.10.*
    reason: A constant is rounded to float32, so a float64 result has seven digits.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {variance: {dtype: float64, values: [0.0]}, x: {dtype: float64, values: [0.0]}, target: {dtype: float64, values: [0.0]}, full: false, reduction: none}
    expected: '[-6.907755278982137]'
    observed: '[-6.9077552802445155]'
  - operator: gaussian_nll_loss
    target: pd
    versions: ==3.3.*
    reason: The variance gets no gradient.
    severity: high
    check: gradient
    argument: [variance]
    symptoms: [missing]
    example: {variance: {dtype: float32, values: [1.0]}, x: {dtype: float32, values: [0.0]}, target: {dtype: float32, values: [0.0]}, full: false, reduction: none}
    expected: '[0.75]'
    observed: '[0]'
  - operator: hinge_embedding_loss
    target: ms
    versions: ==2.10.*
    reason: The two branches are multiplied by masks, so an infinity gives NaN.
    severity: low
    symptoms: [nan]
    when: np.isinf(x)
    example: {x: {dtype: float32, values: [inf]}, similar: {dtype: bool, values: [false]}, margin: 1.0, reduction: none}
    expected: '[0]'
    observed: '[nan]'
  - operator: hinge_embedding_loss
    target: pd
    versions: ==3.3.*
    reason: The hinge turns NaN into 0.
    severity: low
    when: np.isnan(x)
    behaves_as: reference(x=np.where(np.isnan(x) & ~similar, margin, x))
    example: {x: {dtype: float32, values: [nan]}, similar: {dtype: bool, values: [false]}, margin: 1.0, reduction: none}
    expected: '[nan]'
    observed: '[0]'
  - operator: huber_loss
    also: [binary_cross_entropy*, cosine_similarity*, gaussian_nll_loss*, hinge_embedding_loss*, kl_div*, l1_loss*, margin_ranking_loss*, mse_loss*, poisson_loss*, poisson_nll_loss*, smooth_l1_loss*, soft_margin_loss*, pairwise_distance*]
    target: ms
    versions: ==2.10.*
    reason: The sum of an empty tensor is whatever memory held.
    severity: medium
    symptoms: [wrong, nan, inf]
    inputs: [empty]
    unstable: true
    after: {x: {dtype: float32, values: [[[-0.20142041, -1.3104712], [1.5674442, 0.41905737], [1.6629015, 0.98664844]]]}, target: {dtype: float32, values: [[[-0.5680832, -0.47632512], [-1.1497931, 0.5044784], [1.0933299, -1.4267774]]]}, delta: 0.5, reduction: none}
    example: {x: {dtype: float32, shape: [0, 3], values: []}, target: {dtype: float32, shape: [0, 3], values: []}, delta: 1.0, reduction: sum}
    expected: '0'
    observed: '0.06722081'
  - operator: kl_div
    target: ms
    versions: ==2.10.*
    reason: A term that is NaN becomes 0.
    severity: low
    when: np.isnan(x)
    behaves_as: reference(x=np.where(np.isnan(x), 0, x), target=np.where(np.isnan(x), 0, target))
    example: {x: {dtype: float32, values: [nan]}, target: {dtype: float32, values: [1.0]}, reduction: none}
    expected: '[nan]'
    observed: '[0]'
  - operator: l1_loss
    also: [mse_loss*, huber_loss*, margin_ranking_loss*, cosine_embedding_loss*, multilabel_soft_margin_loss*, poisson_loss*, poisson_nll_loss*]
    target: ms
    versions: ==2.10.*
    reason: float64 losses pass through float32 on their way to the reduction.
    severity: medium
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [-1.0e+153]}, target: {dtype: float64, values: [0.0]}, reduction: none}
    examples:
      mse_loss: {x: {dtype: float64, values: [0.0]}, target: {dtype: float64, values: [1.6]}, reduction: none}
      huber_loss: {x: {dtype: float64, values: [0.0]}, target: {dtype: float64, values: [-0.4]}, delta: 1.0, reduction: none}
      poisson_nll_loss: {x: {dtype: float64, values: [1.0]}, target: {dtype: float64, values: [0.0]}, full: false, reduction: none}
      poisson_loss: {x: {dtype: float64, values: [0.0]}, target: {dtype: float64, values: [1.0]}, reduction: none}
      margin_ranking_loss: {x: {dtype: float64, values: [0.0]}, y: {dtype: float64, values: [0.1]}, higher: {dtype: bool, values: [true]}, margin: 0.0, reduction: none}
      multilabel_soft_margin_loss: {x: {dtype: float64, values: [[0.0]]}, target: {dtype: float64, values: [[0.0]]}, reduction: none}
      cosine_embedding_loss: {x: {dtype: float64, values: [[0.0, 1.0]]}, y: {dtype: float64, values: [[1.0, 1.0]]}, similar: {dtype: bool, values: [false]}, margin: 0.0, reduction: none}
    expected: '[1e+153]'
    observed: '[inf]'
  - operator: l1_loss
    also: [binary_cross_entropy*, huber_loss*, mse_loss*, poisson_loss*, sigmoid_focal_loss*, smooth_l1_loss*, soft_margin_loss*]
    target: tf
    versions: ==2.21.*
    reason: Keras does not reduce an empty vector of losses.
    severity: medium
    check: shape
    symptoms: [shape]
    inputs: [empty]
    example: {x: {dtype: float32, shape: [0], values: []}, target: {dtype: float32, shape: [0], values: []}, reduction: sum}
    examples:
      sigmoid_focal_loss: {x: {dtype: float32, shape: [0], values: []}, target: {dtype: float32, shape: [0], values: []}, alpha: 0.25, gamma: 2.0, reduction: sum}
      poisson_loss: {x: {dtype: float32, shape: [0], values: []}, target: {dtype: float32, shape: [0], values: []}, reduction: sum}
    expected: shape []
    observed: shape [0]
  - operator: l1_loss
    also: [binary_cross_entropy*, huber_loss*, mse_loss*, poisson_loss*, sigmoid_focal_loss*, smooth_l1_loss*, soft_margin_loss*, cross_entropy*, soft_cross_entropy*, multilabel_soft_margin_loss*]
    target: tf
    versions: ==2.21.*
    reason: Keras sums the losses in float16, which overflows before the division by their number.
    severity: medium
    symptoms: [inf, nan]
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [0.0, 0.0]}, target: {dtype: float16, values: [40000.0, 40000.0]}, reduction: mean}
    examples:
      cross_entropy: {x: {dtype: float16, values: [[[9.140625, -74.1875], [69.0625, 36.4375]]]}, target: {dtype: int64, values: [[0, 0]]}, weight: {dtype: float16, values: [404.25, 404.25]}, ignore_index: -100, reduction: mean}
      mse_loss: {x: {dtype: float16, values: [[-30.03125, 36.96875, 15.890625, 74.625], [-62.96875, 4.3046875, 35.09375, -38.71875], [-43.90625, -77.875, 25.0, -46.15625]]}, target: {dtype: float16, values: [[100.0, 30.0, 60.0, 80.0], [-40.0, -0.60009765625, 50.0, 100.0], [60.0, 60.0, -50.0, -30.0]]}, reduction: mean}
      huber_loss: {x: {dtype: float16, values: [40000.0, 40000.0]}, target: {dtype: float16, values: [0.0, 0.0]}, delta: 1.0, reduction: mean}
      poisson_loss: {x: {dtype: float16, values: [[[0.8701171875, 0.04400634765625], [0.56982421875, 0.1300048828125]], [[0.4599609375, 0.449951171875], [0.389892578125, 0.0880126953125]]]}, target: {dtype: float16, values: [[[1.0, 0.5], [40.0, 30000.0]], [[4000.0, 20000.0], [30.0, 0.04998779296875]]]}, reduction: mean}
      soft_margin_loss: {x: {dtype: float16, values: [40000.0, 40000.0]}, positive: {dtype: bool, values: [false, false]}, reduction: mean}
    expected: '40000'
    observed: inf
  - operator: margin_ranking_loss
    target: ms
    versions: ==2.10.*
    reason: The hinge turns NaN into 0.
    severity: low
    when: np.isnan(x - y)
    behaves_as: ref.loss.reduce(np.fmax(np.where(higher, y - x, x - y) + margin, 0), reduction)
    computes_in: float32
    example: {x: {dtype: float32, values: [nan]}, y: {dtype: float32, values: [0.0]}, higher: {dtype: bool, values: [false]}, margin: 0.0, reduction: none}
    expected: '[nan]'
    observed: '[0]'
  - operator: margin_ranking_loss
    target: pd
    versions: ==3.3.*
    reason: The hinge turns NaN into 0.
    severity: low
    when: np.isnan(x - y)
    behaves_as: ref.loss.reduce(np.fmax(np.where(higher, y - x, x - y) + margin, 0), reduction)
    example: {x: {dtype: float32, values: [nan]}, y: {dtype: float32, values: [0.0]}, higher: {dtype: bool, values: [false]}, margin: 0.0, reduction: none}
    expected: '[nan]'
    observed: '[0]'
  - operator: mse_loss
    also: [binary_cross_entropy, binary_cross_entropy.*, cross_entropy*, soft_cross_entropy*, nll_loss*, kl_div*, poisson_loss*, poisson_nll_loss*, gaussian_nll_loss*, hinge_embedding_loss*, huber_loss*, margin_ranking_loss*]
    target: ms
    versions: ==2.10.*
    reason: A loss, or the sum of the losses, overflows float16 although their mean fits.
    severity: medium
    symptoms: [inf, nan]
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [[0.0, 0.0], [0.0, -400.0]]}, target: {dtype: float16, values: [[0.0, 0.0], [0.0, 0.0]]}, reduction: mean}
    examples:
      cross_entropy: {x: {dtype: float16, values: [[[9.140625, -74.1875], [69.125, 36.5]]]}, target: {dtype: int64, values: [[0, 0]]}, weight: {dtype: float16, values: [404.25, 718.5]}, ignore_index: -100, reduction: mean}
      nll_loss: {x: {dtype: float16, values: [[99.0, 0.0, 0.0]]}, target: {dtype: int64, values: [0]}, weight: {dtype: float16, values: [1000.0, 1.0, 1.0]}, ignore_index: -100, reduction: mean}
      kl_div: {x: {dtype: float16, values: [[40000.0, 40000.0], [0.0, 0.0]]}, target: {dtype: float16, values: [[1.0, 1.0], [0.0, 0.0]]}, reduction: mean}
      gaussian_nll_loss: {variance: {dtype: float16, values: [10.0]}, x: {dtype: float16, values: [0.0]}, target: {dtype: float16, values: [-300.0]}, full: false, reduction: none}
    expected: '40000'
    observed: inf
  - operator: mse_loss
    also: [cross_entropy*, soft_cross_entropy*, nll_loss*, kl_div*, poisson_loss*, poisson_nll_loss*, gaussian_nll_loss*, l1_loss*, huber_loss*, smooth_l1_loss*, margin_ranking_loss*, binary_cross_entropy_with_logits*]
    target: pt
    versions: ==2.13.*
    reason: A loss, or the sum of the losses, overflows float16 although their mean fits.
    severity: medium
    symptoms: [inf, nan]
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [[0.0, 0.0], [0.0, -400.0]]}, target: {dtype: float16, values: [[0.0, 0.0], [0.0, 0.0]]}, reduction: mean}
    examples:
      cross_entropy: {x: {dtype: float16, values: [[[9.140625, -74.1875], [69.0625, 36.4375]]]}, target: {dtype: int64, values: [[0, 0]]}, weight: {dtype: float16, values: [404.25, 404.25]}, ignore_index: -100, reduction: mean}
      nll_loss: {x: {dtype: float16, values: [[99.0, 0.0, 0.0]]}, target: {dtype: int64, values: [0]}, weight: {dtype: float16, values: [1000.0, 1.0, 1.0]}, ignore_index: -100, reduction: mean}
      binary_cross_entropy_with_logits: {x: {dtype: float16, values: [[0.0], [-800.0]]}, target: {dtype: float16, values: [[0.0], [0.7998046875]]}, pos_weight: {dtype: float16, values: [180.0]}, reduction: mean}
      kl_div: {x: {dtype: float16, values: [[0.0, 40000.0], [40000.0, 0.0]]}, target: {dtype: float16, values: [[0.0, 1.0], [1.0, 0.0]]}, reduction: batchmean}
      gaussian_nll_loss: {variance: {dtype: float16, values: [10.0]}, x: {dtype: float16, values: [0.0]}, target: {dtype: float16, values: [-300.0]}, full: false, reduction: none}
    expected: '40000'
    observed: inf
  - operator: multi_margin_loss
    target: ms
    versions: ==2.10.*
    reason: The hinge turns NaN into 0.
    severity: low
    symptoms: [finite]
    when: np.isnan(x)
    satisfies: got >= 0
    example: {x: {dtype: float32, values: [[nan, 0.0]]}, target: {dtype: int64, values: [0]}, p: 1, margin: 1, reduction: none}
    expected: '[nan]'
    observed: '[0]'
  - operator: multi_margin_loss
    target: pd
    versions: ==3.3.*
    reason: The target's own term is added and taken away again, which leaves its rounding, and fails once the margin is lost beside x.
    severity: medium
    symptoms: [wrong, inexact]
    within: 4 * max(finfo.eps, 1.2e-7) * x.size * (abs(x[np.isfinite(x)]).max(initial=0) + margin) ** p * (1 if weight is None else weight.max())
    example: {x: {dtype: float32, values: [[1.0e+18]]}, target: {dtype: int64, values: [0]}, p: 1, margin: 1, reduction: none}
    expected: '[0]'
    observed: '[-1]'
  - operator: multi_margin_loss
    target: pt
    versions: ==2.13.*
    reason: The hinge turns NaN into 0.
    severity: low
    symptoms: [finite]
    when: np.isnan(x)
    satisfies: got >= 0
    example: {x: {dtype: float32, values: [[nan, 0.0]]}, target: {dtype: int64, values: [0]}, p: 1, margin: 1, reduction: none}
    expected: '[nan]'
    observed: '[0]'
  - operator: multi_margin_loss
    target: ms
    versions: ==2.10.*
    reason: The float16 kernel reads the class weights even when there are none.
    severity: high
    verdict: error
    symptoms: [RuntimeError]
    message: unexpected error. Please create an issue at https://gitee.co
    dtypes: [float16]
    example: {x: {dtype: float16, values: [[0.0]]}, target: {dtype: int64, values: [0]}, p: 1, margin: 1, reduction: none}
    expected: a result
    observed: 'RuntimeError: The pointer[weight_addr] is null. ---------------------------------------------------- - Framework Unexpec'
  - operator: multi_margin_loss
    target: pd
    versions: ==3.3.*
    reason: The target's own term is added and taken away again, so its NaN stays although no other class uses it.
    severity: low
    symptoms: [nan]
    inputs: [nan]
    example: {x: {dtype: float32, values: [[nan]]}, target: {dtype: int64, values: [0]}, p: 1, margin: 1, reduction: none}
    expected: '[0]'
    observed: '[nan]'
  - operator: multilabel_margin_loss
    target: pd
    versions: ==3.3.*
    reason: A batch in which no sample has a label raises.
    severity: high
    verdict: error
    symptoms: [ValueError]
    message: The pointer p_index is nullptr, please check whether the ind
    when: not labels[:, 0].any()
    example: {x: {dtype: float32, values: [[0.0]]}, labels: {dtype: int64, values: [[0]]}, reduction: none}
    expected: a result
    observed: 'ValueError: (InvalidArgument) The pointer p_index is nullptr, please check whether the index tensor is valid and its dat'
  - operator: multilabel_margin_loss
    target: pd
    versions: ==3.3.*
    reason: Labels with fewer columns than x are accepted.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    outside: the last axis of x is one too long
    example: {x: {dtype: float32, shape: [4, 29], values: 0.0}, labels: {dtype: int64, values: [[7, 3, 7, 3, 26, 8, 28, 28, 4, 3, 19, 21, 3, 1, 3, 24, 24, 24, 18, 17, 11, 18, 15, 4, 12, 23, 2, 18], [9, 21, 11, 1, 18, 26, 22, 19, 2, 19, 18, 20, 20, 19, 18, 19, 26, 24, 5, 19, 18, 24, 16, 1, 19, 10, 2, 11], [9, 24, 4, 21, 23, 7, 5, 9, 10, 0, 12, 3, 28, 12, 1, 24, 27, 2, 16, 10, 0, 5, 8, 2, 11, 9, 18, 21], [26, 1, 26, 27, 16, 16, 14, 12, 16, 27, 18, 17, 9, 11, 19, 22, 20, 17, 12, 24, 6, 22, 10, 1, 19, 15, 12, 13]]}, reduction: none}
    expected: an exception
    observed: the last axis of x is one too long, and the call returns a result instead of raising
  - operator: multilabel_margin_loss
    target: pt
    versions: ==2.13.*
    reason: The hinge turns NaN into 0.
    severity: low
    symptoms: [finite]
    when: np.isnan(x)
    satisfies: got >= 0
    example: {x: {dtype: float32, values: [[nan, 0.0]]}, labels: {dtype: int64, values: [[1, 0]]}, reduction: none}
    expected: '[nan]'
    observed: '[0]'
  - operator: multilabel_soft_margin_loss
    target: ms
    versions: ==2.10.*
    reason: It computes log(1 + exp(x)) as written, which overflows.
    severity: high
    symptoms: [inf, nan]
    when: np.abs(x) > np.log(finfo.max) - 0.1
    example: {x: {dtype: float32, values: [[100.0]]}, target: {dtype: float32, values: [[0.0]]}, reduction: none}
    expected: '[100]'
    observed: '[inf]'
  - operator: multilabel_soft_margin_loss
    target: pt
    versions: ==2.13.*
    reason: The sum over the classes overflows float16 before it is divided by their number.
    severity: medium
    symptoms: [inf]
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [[40000.0, 40000.0]]}, target: {dtype: float16, values: [[0.0, 0.0]]}, reduction: none}
    expected: '[40000]'
    observed: '[inf]'
  - operator: nll_loss
    target: ms
    versions: ==2.10.*
    reason: The label-smoothing term is computed even when its factor is 0, so one log-probability that is not finite, or a sum that overflows, gives NaN.
    severity: medium
    symptoms: [nan]
    when: not np.abs(x).sum() * (1 if weight is None else max(weight.max(), 1)) * 8 < finfo.max or weight is not None and max(weight.sum() * x.size, (np.abs(x).sum() * weight.max()) / weight.min(initial=np.inf, where=weight > 0)) > finfo.max
    example: {x: {dtype: float32, values: [[2.0e+38, 2.0e+38]]}, target: {dtype: int64, values: [0]}, weight: null, ignore_index: -100, reduction: none}
    expected: '[-2e+38]'
    observed: '[nan]'
  - operator: nll_loss
    target: pd
    versions: ==3.3.*
    reason: With a reduction, the kernel writes a 0 at each ignored target's position in its one-element output, and so corrupts the heap.
    severity: high
    verdict: crash
    symptoms: [SIGABRT, SIGSEGV]
    when: reduction != 'none' and np.any(target.reshape(-1)[1:] == ignore_index)
    unstable: true
    example: {x: {dtype: float32, shape: [7, 1], values: 0.0}, target: {dtype: int64, shape: [7], values: 0}, weight: null, ignore_index: 0, reduction: mean}
    expected: a result
    observed: 'SIGABRT: the process was killed (free(): invalid next size (fast))'
  - operator: pairwise_distance
    target: pd
    versions: ==3.3.*
    reason: The exponent 1 / p is rounded to float32.
    severity: high
    dtypes: [float64]
    when: p == 3
    computes_in: float32
    example: {x: {dtype: float64, values: [60.0]}, y: {dtype: float64, values: [0.0]}, p: 3.0, keepdim: false}
    expected: '60.000001'
    observed: '60.000008321259195'
  - operator: poisson_loss
    target: tf
    versions: ==2.21.*
    reason: At a rate of 0 the gradient divides by 1e-7, which overflows float16 even for a count of 0.
    severity: high
    check: gradient
    symptoms: [nan, inf]
    dtypes: [float16]
    when: x < 1e-4
    example: {x: {dtype: float16, values: [0.0]}, target: {dtype: float16, values: [0.0]}, reduction: none}
    expected: '[1.5]'
    observed: '[nan]'
  - operator: soft_cross_entropy
    target: pd
    versions: ==3.3.*
    reason: Shifted logits are clipped at -64, which caps the loss.
    severity: high
    behaves_as: reference(x=np.maximum(x - np.fmax.reduce(x, 1, keepdims=True), -64))
    computes_in: float32
    example: {x: {dtype: float32, values: [[0.0, -100.0]]}, target: {dtype: float32, values: [[0.027858535, 0.97214144]]}, smoothing: 0.0, reduction: none}
    expected: '[97.21414]'
    observed: '[62.217052]'
  - operator: soft_cross_entropy
    target: pd
    versions: ==3.3.*
    reason: The smoothing is rounded to float32, so a float64 loss has seven digits.
    severity: high
    dtypes: [float64]
    when: smoothing > 0
    computes_in: float32
    example: {x: {dtype: float64, values: [[0.0, 0.0]]}, target: {dtype: float64, values: [[0.5, 0.5]]}, smoothing: 0.1, reduction: none}
    expected: '[0.6931471805599453]'
    observed: '[0.6931471650668984]'
  - operator: soft_margin_loss
    target: pd
    versions: ==3.3.*
    reason: It computes log(1 + exp(-y * x)) as written, which overflows.
    severity: high
    symptoms: [inf]
    when: np.where(positive, -x, x) > np.log(finfo.max) - 0.1
    example: {x: {dtype: float32, values: [100.0]}, positive: {dtype: bool, values: [false]}, reduction: none}
    expected: '[100]'
    observed: '[inf]'
  - operator: soft_margin_loss
    target: pt
    versions: ==2.13.*
    reason: It computes log(1 + exp(-y * x)) as written, which overflows.
    severity: high
    symptoms: [inf]
    when: np.where(positive, -x, x) > np.log(finfo.max) - 0.1
    example: {x: {dtype: float32, values: [100.0]}, positive: {dtype: bool, values: [false]}, reduction: none}
    expected: '[100]'
    observed: '[inf]'
  - operator: triplet_margin_loss
    target: pd
    versions: ==3.3.*
    reason: An infinite loss is clipped to the largest number.
    severity: low
    symptoms: [finite]
    inputs: [inf, huge]
    satisfies: got >= finfo.max / x.size
    example: {x: {dtype: float32, values: [[inf]]}, positive: {dtype: float32, values: [[0.0]]}, negative: {dtype: float32, values: [[0.0]]}, margin: 1.0, p: 2, swap: true, reduction: none}
    expected: '[inf]'
    observed: '[3.4028235e+38]'
  - operator: binary_cross_entropy_with_logits
    also: [binary_cross_entropy_with_logits.*]
    target: pt
    versions: ==2.13.*
    reason: '(1 - target) * x is rounded to half precision before the logsigmoid, which cancels it, is taken away.'
    severity: high
    symptoms: [inexact, wrong]
    dtypes: [float16, bfloat16]
    when: np.any(x < -1)
    within: 2 * finfo.eps * np.abs(x).max() * (1 if pos_weight is None else 1 + pos_weight.max()) * (1 if weight is None else weight.max()) * (x.size if reduction == "sum" else 1)
    example: {x: {dtype: bfloat16, values: [-170.0]}, target: {dtype: bfloat16, values: [0.010009766]}, pos_weight: null, reduction: none}
    expected: '[1.7016602]'
    observed: '[2]'
  - operator: cross_entropy
    also: [cross_entropy.*]
    target: tf
    versions: ==2.21.*
    reason: 'With a single class, Keras squeezes the last axis of the targets away.'
    severity: high
    check: shape
    symptoms: [shape]
    when: 'x.shape[1] == 1 and x.shape[-1] == 1'
    example: {x: {dtype: float16, values: [[[0.0]]]}, target: {dtype: int64, values: [[0]]}, weight: null, ignore_index: -100, reduction: none}
    expected: 'shape [1, 1]'
    observed: 'shape [1]'
  - operator: cross_entropy
    also: [cross_entropy.*]
    target: pd
    versions: ==3.3.*
    reason: A probability that was clipped at 1.6e-28 passes a gradient of that size.
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    when: 'np.any(x - np.fmax.reduce(x, 1, keepdims=True) < -64)'
    within: 1e-24 * x.size
    example: {x: {dtype: float32, values: [[-100.0, 0.0]]}, target: {dtype: int64, values: [1]}, weight: null, ignore_index: -100, reduction: none}
    expected: '[[5.6e-44, -5.6e-44]]'
    observed: '[[2.4057164e-28, 0]]'
  - operator: soft_cross_entropy
    also: [soft_cross_entropy.*]
    target: pd
    versions: ==3.3.*
    reason: 'A NaN logit is clipped to -64 with the others, so the loss is finite.'
    severity: low
    symptoms: [finite]
    inputs: [nan]
    when: np.isnan(x).any()
    satisfies: got >= 0
    example: {x: {dtype: float32, values: [[0.0, 0.0, 0.0, 0.0, nan, 0.0, 0.0, 0.0]]}, target: {dtype: float32, values: [[0.087397, 0.155437, 0.011597, 0.01988, 0.35825664, 0.19661681, 0.13681561, 0.034]]}, smoothing: 0.0, reduction: none}
    expected: '[nan]'
    observed: '[24.874334]'
  - operator: binary_cross_entropy
    target: pt
    versions: ==2.13.*
    reason: The gradient of a mean overflows float16 before it is divided by the number of losses.
    severity: high
    check: gradient
    symptoms: [inf]
    dtypes: [float16]
    argument: [x]
    when: reduction == 'mean' and np.any(1.5 * (1 if weight is None else weight) * abs(x - target) > finfo.max * x * (1 - x))
    example: {x: {dtype: float16, values: [0.9931640625, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5]}, target: {dtype: float16, values: [0.66015625, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5]}, weight: {dtype: float16, shape: [9], values: 1000.0}, reduction: mean}
    expected: '[8174.931] at [[0]]'
    observed: '[inf]'
  - operator: cosine_similarity
    target: pt
    versions: ==2.13.*
    reason: A norm that is below eps is replaced by it, but the gradient still passes through that norm.
    severity: high
    check: gradient
    when: np.any(np.minimum(ref.normalization.norm(x, 2, axis), ref.normalization.norm(y, 2, axis)) < eps)
    within: 2 / eps
    example: {x: {dtype: float32, values: [1.0]}, y: {dtype: float32, values: [-0.1]}, axis: 0, eps: 0.25}
    expected: '[6]'
    observed: '[3.6]'
    firm: false
  - operator: cross_entropy
    target: ms
    versions: ==2.10.*
    reason: The smoothing is rounded to float32, so a float64 loss has seven digits.
    severity: high
    dtypes: [float64]
    when: smoothing > 0
    computes_in: float32
    example: {x: {dtype: float64, values: [[0.0, 0.0, 0.0]]}, target: {dtype: int64, values: [0]}, weight: null, ignore_index: -100, reduction: none, smoothing: 0.25}
    expected: '[1.0986122886681098]'
    observed: '[1.098612296853409]'
  - operator: cross_entropy
    target: pd
    versions: ==3.3.*
    reason: With label_smoothing, ignore_index has no effect.
    severity: high
    when: smoothing > 0 and np.any(target == ignore_index)
    behaves_as: ref.loss.reduce(ref.loss.soft_cross_entropy(np.maximum(x - np.fmax.reduce(x, 1, keepdims=True), -64), np.eye(x.shape[1])[target], smoothing), reduction)
    computes_in: float32
    example: {x: {dtype: float64, values: [[0.0, 0.0]]}, target: {dtype: int64, values: [0]}, weight: null, ignore_index: 0, reduction: sum, smoothing: 0.25}
    expected: '0'
    observed: '0.6931471805599453'
  - operator: cross_entropy
    target: pd
    versions: ==3.3.*
    reason: With label_smoothing the classes are taken to be on the last axis, whatever axis says, so it raises.
    severity: high
    verdict: error
    symptoms: [ValueError]
    when: smoothing > 0 and x.ndim > 2
    example: {x: {dtype: float32, values: [[[0.0, 0.0]]]}, target: {dtype: int64, values: [[0, 0]]}, weight: null, ignore_index: -100, reduction: none, smoothing: 0.25}
    expected: a result
    observed: 'ValueError: (InvalidArgument) If Attr(soft_label) == true, the axis dimension of Input(X) and Input(Label) should be equ'
  - operator: cross_entropy
    target: pd
    versions: ==3.3.*
    reason: With label_smoothing and no reduction, the result keeps the class axis, where the shape of the labels is documented.
    severity: high
    check: shape
    symptoms: [shape]
    when: smoothing > 0 and reduction == 'none'
    example: {x: {dtype: float32, values: [[0.0, 0.0]]}, target: {dtype: int64, values: [0]}, weight: null, ignore_index: -100, reduction: none, smoothing: 0.25}
    expected: shape [1]
    observed: shape [1, 1]
  - operator: cross_entropy
    target: pd
    versions: ==3.3.*
    reason: With label_smoothing the classes are taken to be on the last axis, whatever axis says. Where the sizes agree, the labels are transposed.
    severity: high
    when: smoothing > 0 and x.ndim > 2 and min(x.shape[1:]) == max(x.shape[1:])
    behaves_as: ref.loss.reduce(ref.loss.soft_cross_entropy(np.maximum(x - np.fmax.reduce(x, 1, keepdims=True), -64), np.eye(x.shape[1])[target], smoothing), reduction)
    computes_in: float32
    example: {x: {dtype: float32, values: [[[0.0, 0.0], [4.0, 0.0]]]}, target: {dtype: int64, values: [[0, 0]]}, weight: null, ignore_index: -100, reduction: sum, smoothing: 0.25}
    expected: '4.2112971'
    observed: '3.7050493'
  - operator: cross_entropy
    target: tf
    versions: ==2.21.*
    reason: The smoothing term is the logsumexp less the mean of the logits, whose sum overflows.
    severity: medium
    symptoms: [inf, nan]
    when: smoothing > 0 and np.any(np.abs(x).sum(1) > finfo.max)
    example: {x: {dtype: float32, values: [[2.0e+38, 2.0e+38]]}, target: {dtype: int64, values: [0]}, weight: null, ignore_index: -100, reduction: none, smoothing: 0.25}
    expected: '[0.6931472]'
    observed: '[-inf]'
  - operator: nll_loss
    target: ms
    versions: ==2.10.*
    reason: The smoothing term sums the weighted classes in float16, which overflows before it is scaled down.
    severity: medium
    symptoms: [inf, nan]
    dtypes: [float16]
    when: smoothing > 0 and np.abs(x).sum() * (1 if weight is None else weight.max()) > finfo.max
    example: {x: {dtype: float16, values: [[-66.0, -100.0]]}, target: {dtype: int64, values: [0]}, weight: {dtype: float16, values: [800.0, 300.0]}, ignore_index: -100, reduction: none, smoothing: 0.25}
    expected: '[49950]'
    observed: '[inf]'
  - operator: ctc_loss
    target: ms
    versions: ==2.10.*
    reason: 'With fewer frames than labels it raises, even under zero_infinity.'
    severity: high
    verdict: error
    symptoms: [RuntimeError]
    message: 'Launch kernel failed,'
    when: zero_infinity and (np.array(frames) < lengths).any()
    example: {x: {dtype: float64, shape: [5, 1, 2], values: 0.0}, labels: {dtype: int32, values: [[0, 0]]}, frames: [1], lengths: [2], reduction: none, zero_infinity: true, blank_first: false}
    expected: a result
    observed: 'RuntimeError: Launch kernel failed, name:Default/CTCLossV2-op0 ---------------------------------------------------- - C+'
  - operator: ctc_loss
    target: ms
    versions: ==2.10.*
    reason: zero_infinity leaves an infinite loss as it is.
    severity: high
    verdict: disagree
    symptoms: [inf]
    when: zero_infinity
    behaves_as: reference(zero_infinity=False)
    example: {x: {dtype: float64, shape: [5, 1, 2], values: 0.0}, labels: {dtype: int32, values: [[0, 0]]}, frames: [2], lengths: [2], reduction: none, zero_infinity: true, blank_first: false}
    expected: '[0]'
    observed: '[inf]'
  - operator: cross_entropy
    target: pt
    versions: ==2.13.*
    reason: 'With smoothing, the weighted losses of all classes are added up in float16, and overflow before they are scaled.'
    severity: high
    symptoms: [inf]
    dtypes: [float16]
    when: 'smoothing > 0 and abs(reference(smoothing=1, reduction=''sum'')) * x.shape[1] > finfo.max'
    example: {x: {dtype: float16, shape: [2, 4, 3, 4], values: 0.0}, target: {dtype: int64, shape: [2, 3, 4], values: 0}, weight: {dtype: float16, values: [1.0, 1.0, 1000.0, 1000.0]}, ignore_index: -100, reduction: mean, smoothing: 0.25}
    expected: '174.4998'
    observed: inf
  - operator: cross_entropy
    target: pd
    versions: ==3.3.*
    reason: 'With label_smoothing and an ignore_index that is not negative, the mean is also divided by the number of classes.'
    severity: high
    when: smoothing > 0 and ignore_index >= 0 and reduction == 'mean'
    behaves_as: 'ref.loss.soft_cross_entropy(np.maximum(x - np.fmax.reduce(x, 1, keepdims=True), -64), np.eye(x.shape[1])[target], smoothing).sum() / x.size'
    computes_in: float32
    example: {x: {dtype: float64, values: [[0.0, 0.0]]}, target: {dtype: int64, values: [1]}, weight: null, ignore_index: 0, reduction: mean, smoothing: 0.25}
    expected: '0.6931471805599453'
    observed: '0.34657359027997264'
  - operator: binary_cross_entropy
    target: pd
    versions: ==3.3.*
    reason: The gradient's divisor is held at 1e-12 or above, so the gradient for a smaller probability is too small.
    severity: medium
    check: gradient
    argument: [x]
    symptoms: [wrong, inexact]
    when: x * (1 - x) < 1e-12
    satisfies: abs(got) < abs(expected)
    example: {x: {dtype: float32, values: [1.0e-20]}, target: {dtype: float32, values: [1.0]}, reduction: none, weight: null}
    expected: '[-1.5e+20]'
    observed: '[-1500000000000]'
  - operator: triplet_margin_loss
    target: pd
    versions: ==3.3.*
    reason: An infinitely far negative gives a loss of 0, and a gradient of 0 * inf.
    severity: low
    check: gradient
    symptoms: [nan]
    when: np.isinf(negative).any(-1, keepdims=True)
    example: {x: {dtype: float32, values: [[0.0]]}, positive: {dtype: float32, values: [[0.0]]}, negative: {dtype: float32, values: [[inf]]}, margin: 1.0, p: 2, swap: false, reduction: none}
    expected: '[[0]]'
    observed: '[[nan]]'
  - operator: multilabel_soft_margin_loss
    target: ms
    versions: ==2.10.*
    reason: 'The losses of the classes are added up in float16, where the sum overflows although their mean fits.'
    severity: high
    symptoms: [inf]
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, shape: [1, 31], values: 2.0}, target: {dtype: float16, shape: [1, 31], values: 0.0}, weight: {dtype: float16, shape: [31], values: 1000.0}, reduction: none, other_format: false}
    expected: '[2126.928]'
    observed: '[inf]'
