format: 1
findings:
  - operator: batch_norm
    target: pd
    versions: ==3.3.*
    reason: The weight is folded into one scale and shift, which overflow where the result does not.
    severity: medium
    symptoms: [inf, nan]
    when: (1 + np.abs(x[np.isfinite(x)]).max(initial=0) + np.abs(mean)) * ref.normalization.magnitude(weight) / np.sqrt(variance + eps) > finfo.max / 2
    example: {x: {dtype: float64, values: [[1.0]]}, mean: {dtype: float64, values: [2.0]}, variance: {dtype: float64, values: [1.0]}, weight: {dtype: float64, values: [1.0e+308]}, bias: {dtype: float64, values: [0.0]}, eps: 1.0e-05}
    expected: '[[-9.999950000374997e+307]]'
    observed: '[[-inf]]'
  - operator: batch_norm
    target: pt
    versions: ==2.13.*
    reason: The weight is folded into one scale and shift, which overflow where the result does not.
    severity: medium
    symptoms: [inf, nan]
    when: (1 + np.abs(x[np.isfinite(x)]).max(initial=0) + np.abs(mean)) * ref.normalization.magnitude(weight) / np.sqrt(variance + eps) > finfo.max / 2
    example: {x: {dtype: float64, values: [[1.0]]}, mean: {dtype: float64, values: [2.0]}, variance: {dtype: float64, values: [1.0]}, weight: {dtype: float64, values: [1.0e+308]}, bias: {dtype: float64, values: [0.0]}, eps: 1.0e-05}
    expected: '[[-9.999950000374997e+307]]'
    observed: '[[-inf]]'
  - operator: batch_norm
    target: pt
    versions: ==2.13.*
    reason: An input with no channels raises.
    severity: medium
    verdict: error
    symptoms: [IndexError]
    message: out of range for tensor of size
    inputs: [empty]
    example: {x: {dtype: float32, shape: [1, 0], values: []}, mean: {dtype: float32, shape: [0], values: []}, variance: {dtype: float32, shape: [0], values: []}, weight: {dtype: float32, shape: [0], values: []}, bias: {dtype: float32, shape: [0], values: []}, eps: 1.0e-05}
    expected: a result
    observed: 'IndexError: select(): index 0 out of range for tensor of size [0] at dimension 0'
  - operator: batch_norm
    target: tf
    versions: ==2.21.*
    reason: The weight is folded into one scale and shift, which overflow where the result does not.
    severity: medium
    symptoms: [inf, nan]
    when: (1 + np.abs(x[np.isfinite(x)]).max(initial=0) + np.abs(mean)) * ref.normalization.magnitude(weight) / np.sqrt(variance + eps) > finfo.max / 2
    example: {x: {dtype: float64, values: [[1.0]]}, mean: {dtype: float64, values: [2.0]}, variance: {dtype: float64, values: [1.0]}, weight: {dtype: float64, values: [1.0e+308]}, bias: {dtype: float64, values: [0.0]}, eps: 1.0e-05}
    expected: '[[-9.999950000374997e+307]]'
    observed: '[[-inf]]'
  - operator: batch_norm
    target: ms
    versions: ==2.10.*
    reason: mindspore.ops.batch_norm raises RuntimeError for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: Memcpy_s error.
    dtypes: [float32]
    inputs: [empty]
    example: {x: {dtype: float32, shape: [1, 0], values: []}, mean: {dtype: float32, shape: [0], values: []}, variance: {dtype: float32, shape: [0], values: []}, weight: {dtype: float32, shape: [0], values: []}, bias: {dtype: float32, shape: [0], values: []}, eps: 1.0e-05}
    expected: a result
    observed: 'RuntimeError: Memcpy_s error. ---------------------------------------------------- - C++ Call Stack: (For framework deve'
  - operator: batch_norm
    also: [batch_norm_training, layer_norm, instance_norm]
    target: pd
    versions: ==3.3.*
    reason: eps is rounded to float32, so a float64 result is off by up to 3e-8.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [[0.0]]}, mean: {dtype: float64, values: [1.0]}, variance: {dtype: float64, values: [0.0]}, weight: {dtype: float64, values: [1.0]}, bias: {dtype: float64, values: [0.0]}, eps: 1.0e-05}
    examples:
      batch_norm_training: {x: {dtype: float64, values: [[1.0], [0.0]]}, weight: {dtype: float64, values: [1.0]}, bias: {dtype: float64, values: [0.0]}, eps: 0.001}
      layer_norm: {x: {dtype: float64, values: [[1.0, 0.0]]}, weight: {dtype: float64, values: [0.0, 1.0]}, bias: {dtype: float64, values: [0.0, 0.0]}, rank: 1, eps: 0.001}
      instance_norm: {x: {dtype: float64, values: [[[0.0, 1.0]]]}, weight: {dtype: float64, values: [1.0]}, bias: {dtype: float64, values: [0.0]}, eps: 0.001}
    expected: '[[-316.2277660168379]]'
    observed: '[[-316.2277700111307]]'
  - operator: batch_norm_training
    target: pd
    versions: ==3.3.*
    reason: The weight is folded into one scale and shift, which overflow where the result does not.
    severity: medium
    symptoms: [inf, nan]
    when: np.isfinite(x) & ((1 + np.abs(x)) * ref.normalization.magnitude(weight).max() > finfo.max * eps ** 0.5 / 2)
    example: {x: {dtype: float64, values: [[[2.0, 1.0]]]}, weight: {dtype: float64, values: [1.0e+308]}, bias: {dtype: float64, values: [0.0]}, eps: 0.5}
    expected: '[[[5.773502691896257e+307, -5.773502691896257e+307]]]'
    observed: '[[[inf, -5.773502691896257e+307]]]'
  - operator: batch_norm_training
    target: pd
    versions: ==3.3.*
    reason: With one value a channel, x is returned unchanged, where the result is the bias.
    severity: high
    when: x.size == x.shape[1]
    behaves_as: x
    example: {x: {dtype: float32, values: [[0.0]]}, weight: {dtype: float32, values: [0.0]}, bias: {dtype: float32, values: [1.0]}, eps: 1.0e-05}
    expected: '[[1]]'
    observed: '[[0]]'
  - operator: batch_norm_training
    target: ms
    versions: ==2.10.*
    reason: mindspore.ops.batch_norm raises RuntimeError for an empty tensor.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: Memcpy_s error.
    dtypes: [float32]
    inputs: [empty]
    example: {x: {dtype: float32, shape: [1, 0], values: []}, weight: {dtype: float32, shape: [0], values: []}, bias: {dtype: float32, shape: [0], values: []}, eps: 1.0e-05}
    expected: a result
    observed: 'RuntimeError: Memcpy_s error. ---------------------------------------------------- - C++ Call Stack: (For framework deve'
  - operator: batch_norm_training
    target: tf
    versions: ==2.21.*
    reason: It scales x and its mean apart, and those products overflow where their difference does not.
    severity: medium
    symptoms: [nan, inf]
    when: np.abs(x).max() * max(ref.normalization.magnitude(weight).max(), 1) / np.sqrt(eps) > finfo.max
    example: {x: {dtype: float32, values: [[1.0e+38]]}, weight: {dtype: float32, values: [1.0]}, bias: {dtype: float32, values: [0.0]}, eps: 1.0e-05}
    expected: '[[0]]'
    observed: '[[nan]]'
  - operator: clip_by_global_norm
    target: ms
    versions: ==2.10.*
    reason: mindspore.ops.clip_by_global_norm is wrong for very large values.
    severity: medium
    symptoms: [wrong]
    dtypes: [float64]
    inputs: [huge]
    example: {x: {dtype: float64, values: [9.999999999999999e+53]}, y: {dtype: float64, values: [0.0]}, max_norm: 1.0}
    expected: '[1]'
    observed: '[0]'
  - operator: clip_by_global_norm
    target: ms
    versions: ==2.10.*
    reason: The squares are summed in the inputs' dtype, where they overflow long before the norm does.
    severity: high
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [0.0]}, y: {dtype: float16, values: [-1000.0]}, max_norm: 1.0}
    expected: '[-1]'
    observed: '[-0.0]'
  - operator: clip_by_global_norm
    target: tf
    versions: ==2.21.*
    reason: The squares are summed in the inputs' dtype, where they overflow long before the norm does.
    severity: high
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [100.0, 98.0]}, y: {dtype: float16, values: [100.0, 99.0, 99.0, 100.0, 99.0]}, max_norm: 1.0}
    expected: '[0.38067418, 0.3730607]'
    observed: '[nan, nan]'
  - operator: clip_by_norm
    target: ms
    versions: ==2.10.*
    reason: The sum of squares overflows float16, so everything is scaled to 0.
    severity: high
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [300.0]}, max_norm: 1.0}
    expected: '[1]'
    observed: '[0]'
  - operator: clip_by_norm
    target: ms
    versions: ==2.10.*
    reason: With a norm that is NaN, x is returned unclipped.
    severity: low
    when: np.any(np.isnan(x))
    behaves_as: x
    example: {x: {dtype: float32, values: [nan, 0.0]}, max_norm: 1.0}
    expected: '[nan, nan]'
    observed: '[nan, 0]'
  - operator: clip_by_norm
    target: tf
    versions: ==2.21.*
    reason: The sum of squares, or x * max_norm, overflows the inputs' dtype.
    severity: high
    computes_in: own
    example: {x: {dtype: float16, values: [300.0]}, max_norm: 1.0}
    expected: '[1]'
    observed: '[0]'
  - operator: clip_by_norm.gradient
    target: pt
    versions: ==2.13.*
    reason: The norm overflows float16, so everything is scaled to 0.
    severity: medium
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [[0.0, 60000.0], [-49984.0, 0.0]]}, max_norm: 1.0}
    expected: '[[0, 0.76832205], [-0.64006346, 0]]'
    observed: '[[0, 0], [-0.0, 0]]'
  - operator: group_norm
    also: [instance_norm*]
    target: ms
    versions: ==2.10.*
    reason: The weight is folded into one scale and shift, which overflow where the result does not.
    severity: medium
    symptoms: [inf, nan]
    when: np.isfinite(x) & ((1 + np.abs(x)) * ref.normalization.magnitude(weight).max() > finfo.max * eps ** 0.5 / 2)
    example: {x: {dtype: float64, values: [[[[1.0], [2.0]]]]}, weight: {dtype: float64, values: [1.0e+308]}, bias: {dtype: float64, values: [0.0]}, groups: 1, eps: 0.5}
    examples:
      instance_norm: {x: {dtype: float64, values: [[[0.0]]]}, weight: {dtype: float64, values: [1.0e+308]}, bias: {dtype: float64, values: [0.0]}, eps: 1.0e-05}
    expected: '[[[[-5.773502691896257e+307], [5.773502691896257e+307]]]]'
    observed: '[[[[-5.773502691896259e+307], [inf]]]]'
  - operator: group_norm
    target: pd
    versions: ==3.3.*
    reason: The backward pass recovers the normalised input as (y - bias) / weight, which is lost for a weight that is 0 or small beside the bias.
    severity: high
    check: gradient
    symptoms: [wrong, inexact]
    when: np.any(ref.normalization.magnitude(weight) <= ref.normalization.magnitude(bias, 0) * finfo.eps * 1e5)
    example: {x: {dtype: float32, values: [[[[0.0, 0.0]], [[0.0, 1.0]]]]}, weight: {dtype: float32, values: [0.0, 0.0]}, bias: {dtype: float32, values: [0.0, 0.0]}, groups: 1, eps: 1.0e-05}
    expected: '[-0.5773349, 0.14433372]'
    observed: '[0, 0]'
  - operator: group_norm
    target: pd
    versions: ==3.3.*
    reason: The variance is E[x**2] - E[x]**2, which cancels when the mean is large beside the spread.
    severity: high
    symptoms: [wrong, inexact, nan]
    when: np.any(ref.normalization.offset(x.reshape(len(x), groups, -1), (2,), eps) > 2)
    within: 16 * finfo.eps * (1 + ref.normalization.offset(x.reshape(len(x), groups, -1), (2,), eps).max() ** 2) * (ref.normalization.magnitude(weight).max() * np.sqrt(x[0].size / groups))
    example: {x: {dtype: float32, values: [[[[84000.0, 83900.0]]]]}, weight: {dtype: float32, values: [1.0]}, bias: {dtype: float32, values: [0.0]}, groups: 1, eps: 1.0e-05}
    expected: '[[[[1, -1]]]]'
    observed: '[[[[0.98821175, -0.98821175]]]]'
  - operator: group_norm
    target: pd
    versions: ==3.3.*
    reason: The squares of very large values overflow.
    severity: medium
    symptoms: [nan]
    when: np.isfinite(x) & (np.abs(x) > finfo.max ** 0.5 / 64)
    example: {x: {dtype: float32, values: [[[[-1.0e+38]]]]}, weight: {dtype: float32, values: [0.0]}, bias: {dtype: float32, values: [0.0]}, groups: 1, eps: 1.0e-05}
    expected: '[[[[0]]]]'
    observed: '[[[[nan]]]]'
  - operator: group_norm
    also: [instance_norm]
    target: ms
    versions: ==2.10.*
    reason: float64 is computed in float32.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [[[[0.0]], [[-0.1]]]]}, weight: {dtype: float64, values: [0.0, 1.0]}, bias: {dtype: float64, values: [0.0, 0.0]}, groups: 1, eps: 1.0e-05}
    examples:
      instance_norm: {x: {dtype: float64, values: [[[0.0, 1.0]]]}, weight: {dtype: float64, values: [1.0]}, bias: {dtype: float64, values: [0.0]}, eps: 0.001}
    expected: '[[[[0]], [[-0.9980059800697489]]]]'
    observed: '[[[[0]], [[-0.9980059801199714]]]]'
  - operator: instance_norm
    also: [batch_norm_training*, group_norm*]
    target: pt
    versions: ==2.13.*
    reason: The weight is folded into one scale and shift, which overflow where the result does not.
    severity: medium
    symptoms: [inf, nan]
    when: np.isfinite(x) & ((1 + np.abs(x)) * ref.normalization.magnitude(weight).max() > finfo.max * eps ** 0.5 / 2)
    example: {x: {dtype: float64, values: [[[0.0, 0.0]]]}, weight: {dtype: float64, values: [1.0e+308]}, bias: {dtype: float64, values: [0.0]}, eps: 1.0e-05}
    expected: '[[[0, 0]]]'
    observed: '[[[nan, nan]]]'
  - operator: layer_norm
    target: ms
    versions: ==2.10.*
    reason: The mean and variance of float64 input are held in float32.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [[100.23606277968454, 99.28982266411535, 100.10633274806106]]}, weight: {dtype: float64, values: [100.0, 100.0, 100.0]}, bias: {dtype: float64, values: [100.0, 100.0, 100.0]}, rank: 1, eps: 1.0e-05}
    expected: '[[185.62726079332217, -40.28221084122214, 154.6549500479]]'
    observed: '[[185.62726420055492, -40.2822164232486, 154.65495222270044]]'
  - operator: layer_norm
    target: ms
    versions: ==2.10.*
    reason: An empty input raises.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: the dimension of
    inputs: [empty]
    example: {x: {dtype: float32, shape: [1, 0], values: []}, weight: {dtype: float32, shape: [0], values: []}, bias: {dtype: float32, shape: [0], values: []}, rank: 1, eps: 1.0e-05}
    expected: a result
    observed: 'RuntimeError: For ''LayerNorm'', the dimension of ''input_x'' must be at least 1, but got [const vector]{1, 0} -------------'
  - operator: layer_norm
    also: [group_norm*]
    target: pt
    versions: ==2.13.*
    reason: The running variance squares very large values, which overflows even if they are all equal.
    severity: medium
    symptoms: [nan]
    dtypes: [bfloat16, float32, float64]
    when: np.isfinite(x) & (np.abs(x) > finfo.max ** 0.5 / 64)
    example: {x: {dtype: bfloat16, values: [[9.972771e+19]]}, weight: {dtype: bfloat16, values: [0.0]}, bias: {dtype: bfloat16, values: [0.0]}, rank: 1, eps: 1.0e-05}
    expected: '[[0]]'
    observed: '[[nan]]'
  - operator: layer_norm
    target: pt
    versions: ==2.13.*
    reason: In half precision it scales x and its mean apart, and the float32 rounding of those products is left where they cancel.
    severity: medium
    symptoms: [inexact, wrong]
    dtypes: [float16, bfloat16]
    within: 2.4e-7 * abs(x).max() * ref.normalization.magnitude(weight).max() / np.sqrt(eps)
    example: {x: {dtype: bfloat16, values: [[100139010.0]]}, weight: {dtype: bfloat16, values: [1.0]}, bias: {dtype: bfloat16, values: [0.0]}, rank: 1, eps: 1.0e-05}
    expected: '[[0]]'
    observed: '[[-640]]'
  - operator: local_response_norm
    target: ms
    versions: ==2.10.*
    reason: The oneDNN kernel fails on many small shapes.
    severity: high
    verdict: error
    symptoms: [RuntimeError]
    message: could not execute a primitive
    example: {x: {dtype: float32, values: [[[[0.0]]]]}, size: 3, alpha: 1.0, beta: 0.75, k: 1.0}
    expected: a result
    observed: 'RuntimeError: could not execute a primitive'
  - operator: local_response_norm
    target: ms
    versions: ==2.10.*
    reason: For beta = 0.75 the kernel cubes the divisor, which overflows.
    severity: medium
    symptoms: [wrong]
    when: (beta == 0.75) & (np.abs(x) > 1e5)
    satisfies: got == 0
    example: {x: {dtype: float32, values: [[[[0.0, 1000000000000000.0]], [[0.0, 0.0]]]]}, size: 3, alpha: 0.0001, beta: 0.75, k: 1.0}
    expected: '[[[[0, 7.2084345e-05]], [[0, 0]]]]'
    observed: '[[[[0, 0]], [[0, 0]]]]'
  - operator: local_response_norm
    target: tf
    versions: ==2.21.*
    reason: The sums of squares are a product with a band matrix, so a square that is not finite spoils channels outside its window.
    severity: low
    symptoms: [nan]
    when: np.any(~(x * x * max(alpha, 1) < finfo.max), 1, keepdims=True)
    example: {x: {dtype: float32, values: [[[[0.0]], [[nan]]]]}, size: 1, alpha: 1.0, beta: 0.75, k: 1.0}
    expected: '[[[[0]], [[nan]]]]'
    observed: '[[[[nan]], [[nan]]]]'
  - operator: local_response_norm
    target: tf
    versions: ==2.21.*
    reason: The squares are summed in float16, where they overflow long before the result does.
    severity: high
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [[[[-1000.0]]]]}, size: 3, alpha: 1.0, beta: 0.75, k: 1.0}
    expected: '[[[[-0.07208418]]]]'
    observed: '[[[[-0.0]]]]'
  - operator: normalize
    target: ms
    versions: ==2.10.*
    reason: Along an axis of size 1 the gradient is not 0.
    severity: high
    check: gradient
    symptoms: [wrong, inexact]
    when: x.shape[axis] == 1
    example: {x: {dtype: float32, values: [1.0]}, axis: 0, p: 2, eps: 1.0e-12}
    expected: '[0]'
    observed: '[-1.0606602]'
  - operator: normalize
    target: ms
    versions: ==2.10.*
    reason: The sum of powers overflows float16, so the result is 0.
    severity: high
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [1000.0]}, axis: 0, p: 2, eps: 0.5}
    expected: '[1]'
    observed: '[0]'
  - operator: normalize
    target: ms
    versions: ==2.10.*
    reason: A NaN leaves the rest of its slice finite.
    severity: low
    symptoms: [finite]
    when: np.any(np.isnan(x))
    satisfies: np.isfinite(got)
    example: {x: {dtype: float32, values: [nan, 0.0]}, axis: 0, p: 2, eps: 1.0e-12}
    expected: '[nan, nan]'
    observed: '[nan, 0]'
  - operator: normalize
    target: ms
    versions: ==2.10.*
    reason: Where the norm is below the bound, the gradient divides by epsilon instead of by its root.
    severity: high
    check: gradient
    when: ref.normalization.norm(x, 2, axis, True) <= eps
    within: 3 / eps ** 2
    example: {x: {dtype: float32, values: [0.0, 0.0]}, axis: 0, p: 2, eps: 0.5}
    expected: '[3, -1]'
    observed: '[6, -2]'
  - operator: normalize
    target: ms
    versions: ==2.10.*
    reason: The sum of squares is kept in float16, where it stops growing.
    severity: high
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, shape: [2470], values: 1.0}, axis: 0, p: 2, eps: 0.5}
    expected: '[0.02012109, 0.02012109, 0.02012109, 0.02012109, 0.02012109, 0.02012109] at [[0], [1], [2], [3], [4], [5]]'
    observed: '[0.022094727, 0.022094727, 0.022094727, 0.022094727, 0.022094727, 0.022094727] at [[0], [1], [2], [3], [4], [5]]'
  - operator: normalize
    target: pd
    versions: ==3.3.*
    reason: The norm's gradient adds epsilon to its divisor, although the norm itself does not.
    severity: high
    check: gradient
    symptoms: [wrong, inexact]
    when: eps > 1e-6
    example: {x: {dtype: float32, values: [1.0]}, axis: 0, p: 2, eps: 0.5}
    expected: '[0]'
    observed: '[0.5]'
  - operator: normalize
    target: pd
    versions: ==3.3.*
    reason: The exponent 1 / p is rounded to float32.
    severity: high
    dtypes: [float64]
    when: p == 3
    computes_in: float32
    example: {x: {dtype: float64, values: [1000.0]}, axis: 0, p: 3, eps: 1.0e-12}
    expected: '[1]'
    observed: '[0.9999997941328714]'
  - operator: normalize
    target: pt
    versions: ==2.13.*
    reason: The default eps is 0 in float16, so a zero vector gives 0 / 0.
    severity: high
    symptoms: [nan]
    dtypes: [float16]
    when: (eps < 1e-8) & ~x.any(axis, keepdims=True)
    example: {x: {dtype: float16, values: [0.0]}, axis: 0, p: 2, eps: 1.0e-12}
    expected: '[0]'
    observed: '[nan]'
  - operator: normalize
    target: pt
    versions: ==2.13.*
    reason: The norm overflows float16, so the result is 0.
    severity: medium
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [40000.0, 40000.0, 40000.0]}, axis: 0, p: 2, eps: 1.0e-12}
    expected: '[0.57735026, 0.57735026, 0.57735026]'
    observed: '[0, 0, 0]'
  - operator: normalize
    target: tf
    versions: ==2.21.*
    reason: The sum of powers overflows float16, so the result is 0.
    severity: high
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [1000.0]}, axis: 0, p: 2, eps: 1.0e-12}
    expected: '[1]'
    observed: '[0]'
  - operator: normalize
    target: tf
    versions: ==2.21.*
    reason: The default epsilon is 0 in float16, so a vector whose sum of powers is 0, or underflows, is divided by 0.
    severity: high
    dtypes: [float16]
    when: eps < 1e-8
    behaves_as: x / ref.normalization.norm(x, p, axis, True)
    computes_in: own
    example: {x: {dtype: float16, values: [0.0]}, axis: 0, p: 2, eps: 1.0e-12}
    expected: '[0]'
    observed: '[nan]'
  - operator: normalize
    also: [cosine_similarity, cosine_similarity.*]
    target: tf
    versions: ==2.21.*
    reason: The sum of powers is kept in half precision, where it stops growing.
    severity: high
    dtypes: [float16, bfloat16]
    computes_in: own
    example: {x: {dtype: float16, shape: [3062, 2], values: 1.0}, axis: 0, p: 2, eps: 1.0e-12}
    examples:
      cosine_similarity: {x: {dtype: float16, values: [0.0]}, y: {dtype: float16, values: [0.0]}, axis: 0}
    expected: '[0.018071633, 0.018071633, 0.018071633, 0.018071633, 0.018071633, 0.018071633] at [[0, 0], [0, 1], [1, 0], [1, 1], [2, 0], [2, 1]]'
    observed: '[0.022094727, 0.022094727, 0.022094727, 0.022094727, 0.022094727, 0.022094727] at [[0, 0], [0, 1], [1, 0], [1, 1], [2, 0], [2, 1]]'
  - operator: normalize
    target: tf
    versions: ==2.21.*
    reason: At a zero vector eps is the divisor, but the NaN slope of the unused norm still reaches the gradient.
    severity: high
    check: gradient
    symptoms: [nan]
    when: ~x.any(axis, keepdims=True)
    example: {x: {dtype: float64, values: [0.0]}, axis: 0, p: 3, eps: 0.5}
    expected: '[3]'
    observed: '[nan]'
  - operator: normalize
    also: [vector_norm]
    target: pd
    versions: ==3.3.*
    reason: The backward pass of float64 takes a step in float32, and has seven digits.
    severity: high
    check: gradient
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [-0.1]}, axis: 0, p: 2, eps: 1.0e-12}
    examples:
      vector_norm: {x: {dtype: float64, values: [1.0, 1.0]}, p: 0.5, axis: null, keepdims: false}
    expected: '[0]'
    observed: '[1.4999912423263595e-10]'
  - operator: normalize
    also: [clip_by_norm, clip_by_global_norm]
    target: ms
    versions: ==2.10.*
    reason: A constant is rounded to float32, so a float64 result has seven digits.
    severity: medium
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [1.0e-156]}, axis: 0, p: 2, eps: 1.0e-12}
    examples:
      clip_by_global_norm: {x: {dtype: float64, values: [1.0]}, y: {dtype: float64, values: [1.0]}, max_norm: 1.0}
    expected: '[1.0000000000000001e-144]'
    observed: '[9.999999902292595e-145]'
  - operator: rms_norm
    target: ms
    versions: ==2.10.*
    reason: eps is rounded to float32, so a float64 result is off by up to 3e-8.
    severity: high
    verdict: disagree
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [0.01]}, weight: {dtype: float64, values: [1.0]}, eps: 1.0e-05}
    expected: '[0.9534625892455924]'
    observed: '[0.9534625903404329]'
  - operator: group_norm
    target: pd
    versions: ==3.3.*
    reason: 'The backward pass recovers the normalised input as (y - bias) / weight, and loses as many digits as the bias is larger.'
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    when: np.any(ref.normalization.magnitude(bias, 0) > 16 * ref.normalization.magnitude(weight)) and ref.normalization.magnitude(weight).all()
    within: 16 * finfo.eps * (ref.normalization.magnitude(bias, 0) / ref.normalization.magnitude(weight)).max() * (x.size + ref.normalization.magnitude(weight).max() / np.sqrt(eps))
    example: {x: {dtype: float64, values: [[[[0.0]], [[1.0]]]]}, weight: {dtype: float64, values: [1.0, 0.001]}, bias: {dtype: float64, values: [0.0, 1000.0]}, groups: 1, eps: 0.5}
    expected: '[[[[0.5775427192793556]], [[-0.5775427192793556]]]]'
    observed: '[[[[0.5775427192793592]], [[-0.5775427192900935]]]]'
  - operator: instance_norm
    also: [instance_norm.*]
    target: tf
    versions: ==2.21.*
    reason: 'The weight is folded into one scale and shift, which overflow where the result does not.'
    severity: medium
    symptoms: [inf, nan]
    when: '(1 + np.abs(x[np.isfinite(x)]).max(initial=0)) * ref.normalization.magnitude(weight).max() / np.sqrt(eps) > finfo.max / 2'
    example: {x: {dtype: float32, values: [[[0.0, 1.0]]]}, weight: {dtype: float32, values: [-2.0e+38]}, bias: {dtype: float32, values: [0.0]}, eps: 1.0e-05}
    expected: '[[[1.99996e+38, -1.99996e+38]]]'
    observed: '[[[inf, -inf]]]'
  - operator: normalize
    target: pt
    versions: ==2.13.*
    reason: 'The backward pass holds the slope of the p-th root in float16, where it overflows for a short vector.'
    severity: high
    check: gradient
    symptoms: [inf, nan]
    dtypes: [float16]
    when: 'ref.normalization.norm(x, p, axis, True) ** p < 2 * finfo.tiny'
    example: {x: {dtype: float16, values: [-0.0200042724609375]}, axis: 0, p: 3, eps: 1.0e-12}
    expected: '[-5.684342e-14]'
    observed: '[-inf]'
  - operator: normalize
    target: tf
    versions: ==2.21.*
    reason: 'The backward pass holds the slope of the p-th root in float16, where it overflows for a short vector.'
    severity: high
    check: gradient
    symptoms: [inf, nan]
    dtypes: [float16]
    when: 'ref.normalization.norm(x, p, axis, True) ** p < 2 * finfo.tiny'
    example: {x: {dtype: float16, values: [-0.0200042724609375]}, axis: 0, p: 3, eps: 1.0e-12}
    expected: '[-5.684342e-14]'
    observed: '[-inf]'
  - operator: clip_by_norm
    target: ms
    versions: ==2.10.*
    reason: The norm takes powers without absolute values, so an odd norm_type lets negative elements cancel, and can flip the signs.
    severity: high
    when: p % 2 == 1 and np.any(x < 0)
    behaves_as: x * np.fmin(max_norm / (np.sum(x ** p) ** (1 / p) + 1e-6), 1)
    computes_in: float32
    example: {x: {dtype: float64, values: [-1.0]}, max_norm: 1.0, p: 1, axis: null}
    expected: '[-1]'
    observed: '[1.0000010000009976]'
  - operator: batch_norm
    also: [batch_norm_training, instance_norm*]
    target: pd
    versions: ==3.3.*
    reason: Given only one of weight and bias, it gives that one no gradient.
    severity: high
    check: gradient
    symptoms: [missing]
    argument: [weight, bias]
    when: (weight is None) != (bias is None)
    example: {x: {dtype: float64, values: [[0.0]]}, mean: {dtype: float64, values: [1.0]}, variance: {dtype: float64, values: [0.0]}, weight: {dtype: float64, values: [0.0]}, bias: null, eps: 1.0e-05, other_format: false}
    examples:
      batch_norm_training: {x: {dtype: float32, values: [[0.0], [1.0]]}, weight: {dtype: float32, values: [0.0]}, bias: null, eps: 1.0e-05, other_format: false}
      instance_norm: {x: {dtype: float32, values: [[[0.0]]]}, bias: {dtype: float32, values: [0.0]}, weight: null, eps: 1.0e-05}
    expected: '[-474.34164902525686]'
    observed: '[0]'
  - operator: group_norm
    target: pd
    versions: ==3.3.*
    reason: Without a weight, the gradient of x leaves out the terms that pass through the mean and the variance.
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    argument: [x]
    when: weight is None
    within: 2 * (1 + np.sqrt(x[0].size / groups)) / np.sqrt(x.reshape(len(x), groups, -1).var(2).min() + eps)
    example: {x: {dtype: float32, values: [[[[0.0]]]]}, groups: 1, weight: null, bias: null, eps: 1.0e-05, other_format: false}
    expected: '[[[[0]]]]'
    observed: '[[[[474.3416]]]]'
  - operator: group_norm
    target: pt
    versions: ==2.13.*
    reason: With a bias and no weight, the backward pass raises.
    severity: high
    verdict: error
    check: gradient
    symptoms: [RuntimeError]
    message: tensor does not have a device
    when: weight is None and bias is not None
    example: {x: {dtype: float32, values: [[[[0.0, 0.0]]]]}, bias: {dtype: float32, values: [0.0]}, groups: 1, weight: null, eps: 1.0e-05, other_format: false}
    expected: a result
    observed: 'RuntimeError: tensor does not have a device'
  - operator: clip_by_global_norm
    target: tf
    versions: ==2.21.*
    reason: For tensors of zeros, which are not clipped, the NaN slope of the norm still reaches the gradient.
    severity: high
    check: gradient
    symptoms: [nan]
    when: norm is None and not (x.any() or y.any())
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [0.0]}, max_norm: 1.0, norm: null}
    expected: '[1.5]'
    observed: '[nan]'
  - operator: clip_by_global_norm
    target: ms
    versions: ==2.10.*
    reason: 'Where the norm is 0 nothing is clipped, and yet the gradient is NaN.'
    severity: high
    check: gradient
    symptoms: [nan]
    dtypes: [float32, float64]
    when: not (np.any(x) or np.any(y))
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [0.0]}, max_norm: 1.0, norm: null}
    expected: '[1.5]'
    observed: '[nan]'
  - operator: instance_norm
    target: pt
    versions: ==2.13.*
    reason: 'The mean is folded into a shift, so equal values that are huge beside sqrt(eps) leave its rounding error, and not 0.'
    severity: medium
    symptoms: [wrong]
    inputs: [huge]
    within: 'finfo.eps * abs(x) / np.sqrt(x.var(tuple(range(2, x.ndim)), keepdims=True) + eps) * (1 if weight is None else abs(weight).reshape(-1, *[1] * (x.ndim - 2)))'
    example: {x: {dtype: float32, values: [[[-1.0e+19, -1.0e+19]]]}, weight: null, bias: null, eps: 1.0e-05}
    expected: '[[[0, 0]]]'
    observed: '[[[111485910000000, 111485910000000]]]'
