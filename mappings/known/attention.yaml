format: 1
findings:
  - operator: add_layer_norm
    target: pd
    versions: ==3.3.*
    reason: The variance is the mean square less the squared mean, which cancels far from zero and can be negative.
    severity: high
    behaves_as: ref.attention.add_layer_norm_in_one_pass(x, residual, weight, bias, eps)
    example: {x: {dtype: float32, values: [[[0.0, 0.0]]]}, residual: {dtype: float32, values: [[[84000.0, 83900.0]]]}, weight: {dtype: float32, values: [0.0, -1.0]}, bias: {dtype: float32, values: [0.0, 0.0]}, eps: 1.0e-05}
    expected: '[[[0, 1]]]'
    observed: '[[[0, 0.95380944]]]'
  - operator: add_rms_norm
    also: [add_layer_norm]
    target: pd
    versions: ==3.3.*
    reason: The shape of the residual is not checked.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    outside: the last axis of residual is one too long
    example: {x: {dtype: float32, values: [[[0.0], [0.0]]]}, residual: {dtype: float32, values: [[[0.0, 0.0], [0.0, 0.0]]]}, weight: {dtype: float32, values: [0.0]}, eps: 0.25}
    expected: an exception
    observed: a result
  - operator: linear_cross_entropy
    target: pt
    versions: ==2.13.*
    reason: In chunks it is documented to have no second derivative, and gives zeros for one instead of raising.
    severity: high
    check: second_order
    through: [reverse-reverse]
    when: chunk is not None
    satisfies: got == 0
    example: {x: {dtype: float32, values: [[0.0]]}, weight: {dtype: float32, values: [[0.0], [0.0]]}, target: {dtype: int64, values: [0]}, bias: null, ignore_index: -100, reduction: mean, chunk: 2, usage: {derivative: reverse-reverse}}
    expected: '[[-0.5625]]'
    observed: '[[0]]'
  - operator: linear_cross_entropy
    target: pt
    versions: ==2.13.*
    reason: In chunks it is documented to have no forward mode, and gives a tangent of zero instead of raising.
    severity: high
    check: tangent
    through: [forward]
    when: chunk is not None
    satisfies: got == 0
    example: {x: {dtype: float32, values: [[1.0]]}, weight: {dtype: float32, values: [[0.0], [0.0]]}, target: {dtype: int64, values: [0]}, bias: null, ignore_index: -100, reduction: mean, chunk: 2, usage: {derivative: forward}}
    expected: '-0.375'
    observed: '0'
  - operator: cached_attention
    target: pt
    versions: ==2.13.*
    reason: 'A mask is added to the scores, so a masked score that overflows gives NaN.'
    severity: medium
    symptoms: [nan]
    when: 'np.abs(q).max() * np.abs(k).max() * q.shape[3] > finfo.max'
    example: {k: {dtype: bfloat16, values: [[[[0.0], [-2.0]]]]}, v: {dtype: bfloat16, values: [[[[0.0], [0.0]]]]}, past_k: {dtype: bfloat16, values: [[[[0.0]]]]}, past_v: {dtype: bfloat16, values: [[[[0.0]]]]}, q: {dtype: bfloat16, values: [[[[-1.993842e+38], [0.0]]]]}, group: 1, scale: 0.5}
    expected: '[[[[0], [0]]]]'
    observed: '[[[[nan], [0]]]]'
  - operator: linear_cross_entropy
    target: pd
    versions: ==3.3.*
    reason: 'The exponential stops at the least normal number, and the gradient multiplies that.'
    severity: high
    verdict: disagree
    check: gradient
    symptoms: [wrong]
    dtypes: [float32]
    within: '8 * finfo.tiny * len(x) * max(abs(x).max(), abs(weight).max(), 1)'
    example: {x: {dtype: float32, values: [[-1.0], [-17.0]]}, weight: {dtype: float32, values: [[0.0], [0.0], [0.0], [-100.0]]}, target: {dtype: int64, values: [3, 3]}, bias: null, ignore_index: -100, reduction: mean, chunk: null}
    expected: '[[-2.8e-44], [-2.8e-44], [-2.8e-44], [8.4e-44]]'
    observed: '[[-3.9666578e-38], [-3.9666578e-38], [-3.9666578e-38], [0]]'
  - operator: linear_cross_entropy
    target: pt
    versions: ==2.13.*
    reason: 'A logit that overflows gives NaN, even where it is the only one and the loss is 0.'
    severity: medium
    symptoms: [nan]
    when: (np.abs(x) @ np.abs(weight).T).max() > finfo.max
    example: {x: {dtype: float32, values: [[2.0]]}, weight: {dtype: float32, values: [[2.0e+38]]}, target: {dtype: int64, values: [0]}, bias: null, ignore_index: 0, reduction: sum, chunk: 2}
    expected: '0'
    observed: nan
