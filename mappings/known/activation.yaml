format: 1
findings:
  - operator: celu
    target: pd
    versions: ==3.3.*
    reason: The gradient multiplies exp(x / alpha) by a mask, which is inf * 0 for large positive x.
    severity: high
    check: gradient
    symptoms: [nan]
    when: x / alpha > np.log(finfo.max) - 1
    example: {x: {dtype: float32, values: [89.0]}, alpha: 1.0}
    expected: '[1.5]'
    observed: '[nan]'
  - operator: celu
    target: tf
    versions: ==2.21.*
    reason: Keras adds a maximum and a minimum that both pass the gradient on at 0, so the slope there is 2.
    severity: high
    check: gradient
    symptoms: [wrong]
    when: x == 0
    satisfies: got == 2 * cotangent
    example: {x: {dtype: float32, values: [0.0]}, alpha: 1.0}
    expected: '[1.5]'
    observed: '[3]'
  - operator: elu
    also: [celu, celu.*, selu, selu.*]
    target: pt
    versions: ==2.13.*
    reason: The vector loop and the scalar tail of the backward kernel treat NaN differently.
    severity: low
    check: gradient
    symptoms: [position]
    when: np.isnan(x)
    example: {x: {dtype: float32, shape: [33], values: nan}, alpha: 1.0}
    examples:
      celu: {x: {dtype: float32, shape: [33], values: nan}, alpha: 1.0}
      selu: {x: {dtype: float32, shape: [33], values: nan}}
    expected: '[nan] at [[32]]'
    observed: '[-2] at [[32]]'
  - operator: gelu
    target: ms
    versions: ==2.10.*
    reason: x * (1 + erf) overflows before it is halved.
    severity: medium
    symptoms: [inf]
    when: x > finfo.max / 2
    example: {x: {dtype: float32, values: [2.0e+38]}, approximate: none}
    expected: '[2e+38]'
    observed: '[inf]'
  - operator: gelu
    also: [silu, silu.*, mish]
    target: ms
    versions: ==2.10.*
    reason: x times its gate is -inf * 0 at minus infinity, where the limit is 0.
    severity: low
    symptoms: [nan]
    when: x == -np.inf
    example: {x: {dtype: float32, values: [-inf]}, approximate: none}
    examples:
      silu: {x: {dtype: float32, values: [-inf]}}
      mish: {x: {dtype: float32, values: [-inf]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: gelu
    target: pd
    versions: ==3.3.*
    reason: x * (1 + erf) overflows before it is halved.
    severity: medium
    symptoms: [inf]
    when: x > finfo.max / 2
    example: {x: {dtype: float32, values: [2.0e+38]}, approximate: none}
    expected: '[2e+38]'
    observed: '[inf]'
    url: https://github.com/PaddlePaddle/Paddle/issues/79461
  - operator: gelu
    also: [silu, silu.*, swiglu, mish, hardswish, hardswish.*]
    target: pd
    versions: ==3.3.*
    reason: x times its gate is -inf * 0 at minus infinity, where the limit is 0.
    severity: low
    symptoms: [nan]
    when: x == -np.inf
    example: {x: {dtype: float32, values: [-inf]}, approximate: none}
    examples:
      silu: {x: {dtype: float32, values: [-inf]}}
      mish: {x: {dtype: float32, values: [-inf]}}
      hardswish: {x: {dtype: float32, values: [-inf]}}
      swiglu: {x: {dtype: float32, values: [-inf]}, y: {dtype: float32, values: [0.0]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: gelu
    target: pt
    versions: ==2.13.*
    reason: x * (1 + erf) overflows before it is halved.
    severity: medium
    symptoms: [inf]
    when: x > finfo.max / 2
    example: {x: {dtype: float32, values: [0.0, 2.0e+38]}, approximate: none}
    expected: '[0, 2e+38]'
    observed: '[0, inf]'
    url: https://github.com/pytorch/pytorch/issues/185770
  - operator: gelu
    also: [silu, silu.*, mish, hardswish, hardswish.*]
    target: pt
    versions: ==2.13.*
    reason: x times its gate is -inf * 0 at minus infinity, where the limit is 0.
    severity: low
    symptoms: [nan]
    when: x == -np.inf
    example: {x: {dtype: float32, values: [-inf]}, approximate: none}
    examples:
      silu: {x: {dtype: float32, values: [-inf]}}
      mish: {x: {dtype: float32, values: [-inf]}}
      hardswish: {x: {dtype: float32, values: [-inf]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: gelu
    target: pt
    versions: ==2.13.*
    reason: The oneDNN kernel, which takes contiguous tensors of two or more elements, turns plus infinity into NaN.
    severity: low
    symptoms: [nan]
    dtypes: [bfloat16, float16, float32]
    when: x == np.inf
    example: {x: {dtype: float32, values: [0.0, inf]}, approximate: none}
    expected: '[0, inf]'
    observed: '[0, nan]'
    url: https://github.com/pytorch/pytorch/issues/185770
  - operator: gelu
    also: [silu, silu.*, mish, hardswish, hardswish.*]
    target: tf
    versions: ==2.21.*
    reason: x times its gate is -inf * 0 at minus infinity, where the limit is 0.
    severity: low
    symptoms: [nan]
    when: x == -np.inf
    example: {x: {dtype: float32, values: [-inf]}, approximate: none}
    examples:
      silu: {x: {dtype: float32, values: [-inf]}}
      mish: {x: {dtype: float32, values: [-inf]}}
      hardswish: {x: {dtype: float32, values: [-inf]}}
    expected: '[0]'
    observed: '[nan]'
  - operator: gelu
    also: [geglu]
    target: tf
    versions: ==2.21.*
    reason: A constant is rounded to float32, so a float64 result has seven digits.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [1.0]}, approximate: none}
    expected: '[0.8413447460685429]'
    observed: '[0.8413447419273903]'
  - operator: gelu
    also: [geglu]
    target: ms
    versions: ==2.10.*
    reason: A constant is rounded to float32, so a float64 result has seven digits.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [-1.0]}, approximate: tanh}
    expected: '[-0.1588080093917233]'
    observed: '[-0.1588080093925231]'
  - operator: hardshrink
    target: ms
    versions: ==2.10.*
    reason: The vector loop turns NaN into 0; the scalar tail keeps it.
    severity: low
    symptoms: [finite]
    when: np.isnan(x)
    satisfies: got == 0
    example: {x: {dtype: float32, values: [0.0, 0.0, 0.0, nan]}, threshold: 0.5}
    expected: '[0, 0, 0, nan]'
    observed: '[0, 0, 0, 0]'
  - operator: hardshrink
    target: pd
    versions: ==3.3.*
    reason: A value exactly at the threshold is kept. The documented result is 0.
    severity: high
    symptoms: [wrong]
    when: np.abs(x) == threshold
    satisfies: got == x
    example: {x: {dtype: float32, values: [0.5]}, threshold: 0.5}
    expected: '[0]'
    observed: '[0.5]'
  - operator: hardsigmoid
    target: pd
    versions: ==3.3.*
    reason: A constant is rounded to float32, so a float64 result has seven digits.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [1.0]}}
    expected: '[0.6666666666666666]'
    observed: '[0.6666666716337204]'
  - operator: hardsigmoid
    target: pt
    versions: ==2.13.*
    reason: The slope 1 / 6 is rounded to float32, so a float64 gradient has seven digits.
    severity: high
    check: gradient
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [0.0]}}
    expected: '[0.25]'
    observed: '[0.2500000074505806]'
  - operator: hardswish
    target: pt
    versions: ==2.13.*
    reason: The vector loop and the scalar tail of the backward kernel treat NaN differently.
    severity: low
    check: gradient
    symptoms: [position]
    when: np.isnan(x)
    example: {x: {dtype: float32, shape: [33], values: nan}}
    expected: '[nan] at [[32]]'
    observed: '[-2] at [[32]]'
  - operator: hardtanh
    target: ms
    versions: ==2.10.*
    reason: NaN becomes the lower bound.
    severity: low
    symptoms: [finite]
    when: np.isnan(x)
    satisfies: np.abs(got - low) <= finfo.eps * abs(low)
    example: {x: {dtype: float32, values: [nan]}, low: -1.0, high: 1.0}
    expected: '[nan]'
    observed: '[-1]'
  - operator: hardtanh
    also: [relu6, relu6.*]
    target: pt
    versions: ==2.13.*
    reason: The vector loop and the scalar tail of the backward kernel treat NaN differently.
    severity: low
    check: gradient
    symptoms: [position]
    when: np.isnan(x)
    example: {x: {dtype: float32, shape: [17], values: nan}, low: -1.0, high: 1.0}
    examples:
      relu6: {x: {dtype: float32, shape: [17], values: nan}}
    expected: '[0, -0.0, 0, 0, -0.0, 0, -0.0, 0, -0.0, 0, -0.0, 0, -0.0, 0, 0, -0.0, 0]'
    observed: '[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.25]'
    url: https://github.com/pytorch/pytorch/issues/195075
  - operator: leaky_relu
    target: tf
    versions: ==2.21.*
    reason: The slope is rounded to float32, so a float64 result has seven digits.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [-1.0]}, slope: 0.1}
    expected: '[-0.1]'
    observed: '[-0.10000000149011612]'
  - operator: leaky_relu
    target: ms
    versions: ==2.10.*
    reason: The slope is rounded to float32, so a float64 result has seven digits.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [-1.0]}, slope: 0.1}
    expected: '[-0.1]'
    observed: '[-0.10000000149011612]'
  - operator: log_softmax
    target: pd
    versions: ==3.3.*
    reason: Shifted logits are clipped at -64.
    severity: high
    when: np.any(x - np.fmax.reduce(x, axis, keepdims=True) < -64, axis, keepdims=True)
    behaves_as: reference(x=np.maximum(x - np.fmax.reduce(x, axis, keepdims=True), -64))
    example: {x: {dtype: float32, values: [0.0, 100.0]}, axis: 0}
    expected: '[-100, 0]'
    observed: '[-64, 0]'
  - operator: logsigmoid
    target: ms
    versions: ==2.10.*
    reason: It takes the logarithm of the sigmoid, which underflows.
    severity: high
    symptoms: [inf, inexact, wrong]
    when: x < np.log(finfo.tiny)
    within: 1
    example: {x: {dtype: float32, values: [-89.0]}}
    expected: '[-89]'
    observed: '[-inf]'
  - operator: logsigmoid
    target: ms
    versions: ==2.10.*
    reason: The gradient divides by the sigmoid, which underflows.
    severity: high
    check: gradient
    symptoms: [inf, nan, inexact, wrong]
    when: x < np.log(finfo.tiny) + 2
    within: abs(expected)
    example: {x: {dtype: float64, values: [0.0, 0.0, -709.28]}}
    expected: '[0.75, -0.25, 2]'
    observed: '[0.75, -0.25, inf]'
  - operator: logsigmoid
    target: pd
    versions: ==3.3.*
    reason: Minus infinity gives NaN.
    severity: low
    symptoms: [nan]
    when: x == -np.inf
    example: {x: {dtype: float32, values: [-inf]}}
    expected: '[-inf]'
    observed: '[nan]'
  - operator: maxout
    target: pd
    versions: ==3.3.*
    reason: The maximum starts from float32's lowest number, and never goes below it.
    severity: medium
    when: np.any(x < -3.4e38)
    behaves_as: reference(x=np.maximum(x, -3.4028234663852886e38))
    example: {x: {dtype: float64, values: [[[[-1.0e+154]], [[-1.0e+154]]]]}, groups: 2}
    expected: '[[[[-1e+154]]]]'
    observed: '[[[[-3.4028234663852886e+38]]]]'
  - operator: maxout
    target: pd
    versions: ==3.3.*
    reason: NaN is dropped unless it is the last of its group.
    severity: low
    symptoms: [finite]
    when: np.any(np.isnan(x))
    satisfies: np.isin(got, x) | (got < -3.4e38)
    example: {x: {dtype: float32, values: [[[[nan]], [[0.0]]]]}, groups: 2}
    expected: '[[[[nan]]]]'
    observed: '[[[[0]]]]'
  - operator: mish
    target: ms
    versions: ==2.10.*
    reason: The tanh of the softplus is a ratio of exponentials, which overflow from about x = 43.
    severity: high
    symptoms: [nan, inf]
    when: x > 42
    example: {x: {dtype: float32, values: [59.0]}}
    expected: '[59]'
    observed: '[nan]'
  - operator: mish
    target: ms
    versions: ==2.10.*
    reason: float64 is computed in float32.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [-1.0]}}
    expected: '[-0.3034014613741089]'
    observed: '[-0.30340102314949036]'
  - operator: mish
    target: ms
    versions: ==2.10.*
    reason: The gradient uses MindSpore's fast tanh, which is cut off at 5.
    severity: high
    check: gradient
    symptoms: [inexact]
    when: (x > 3) & (x < 8)
    within: 0.001 * abs(expected)
    example: {x: {dtype: float32, values: [5.0]}}
    expected: '[1.5012003]'
    observed: '[1.5]'
  - operator: prelu
    target: ms
    versions: ==2.10.*
    reason: An input with no channels raises.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: The input shape cannot be
    inputs: [empty]
    example: {x: {dtype: float32, shape: [1, 0], values: []}, weight: {dtype: float32, shape: [0], values: []}}
    expected: a result
    observed: 'RuntimeError: The The input shape cannot be 0. is zero. ---------------------------------------------------- - Framework'
  - operator: prelu
    target: pd
    versions: ==3.3.*
    reason: An input with no channels raises.
    severity: medium
    verdict: error
    symptoms: [ValueError]
    message: size of weight Alpha must be one. But received
    inputs: [empty]
    example: {x: {dtype: float32, shape: [1, 0], values: []}, weight: {dtype: float32, shape: [0], values: []}}
    expected: a result
    observed: 'ValueError: (InvalidArgument) For mode ''all'', size of weight Alpha must be one. But received alpha''s size: 0. [Hint: Exp'
  - operator: prelu
    target: tf
    versions: ==2.21.*
    reason: 'Keras computes relu(x) - alpha * relu(-x), whose gradient at 0 is 0: not between the two slopes.'
    severity: high
    check: gradient
    argument: [x]
    symptoms: [wrong]
    when: x == 0
    satisfies: got == 0
    example: {x: {dtype: float32, values: [[0.0]]}, weight: {dtype: float32, values: [1.0]}}
    expected: '[[1.5]]'
    observed: '[[0]]'
  - operator: relu
    target: ms
    versions: ==2.10.*
    reason: NaN becomes 0.
    severity: low
    symptoms: [finite]
    when: np.isnan(x)
    satisfies: got == 0
    example: {x: {dtype: float32, values: [nan]}}
    expected: '[nan]'
    observed: '[0]'
    url: https://github.com/mindspore-ai/mindspore/issues/380
  - operator: relu
    target: pd
    versions: ==3.3.*
    reason: NaN becomes 0.
    severity: low
    symptoms: [finite]
    when: np.isnan(x)
    satisfies: got == 0
    example: {x: {dtype: float32, values: [nan]}}
    expected: '[nan]'
    observed: '[0]'
    url: https://github.com/PaddlePaddle/Paddle/issues/79351
  - operator: relu6
    target: ms
    versions: ==2.10.*
    reason: The vector loop turns NaN into 0; the scalar tail keeps it.
    severity: low
    symptoms: [finite]
    when: np.isnan(x)
    satisfies: got == 0
    example: {x: {dtype: float32, values: [0.0, 0.0, 0.0, nan]}}
    expected: '[0, 0, 0, nan]'
    observed: '[0, 0, 0, 0]'
  - operator: selu
    target: ms
    versions: ==2.10.*
    reason: For negative x the gradient is scale * (y + 1), where y + scale * alpha is right.
    severity: high
    check: gradient
    when: x <= 0
    behaves_as: 1.0507009873554805 * np.where(x > 0, x, reference() - (1.0507009873554805 * 1.6732632423543772 - 1) * x)
    computes_in: float32
    example: {x: {dtype: float32, values: [-1.0]}}
    expected: '[0.9701529]'
    observed: '[-0.17546299]'
  - operator: selu
    target: pd
    versions: ==3.3.*
    reason: A constant is rounded to float32, so a float64 result has seven digits.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [1.0]}}
    expected: '[1.0507009873554805]'
    observed: '[1.0507010221481323]'
  - operator: selu
    target: ms
    versions: ==2.10.*
    reason: A constant is rounded to float32, so a float64 result has seven digits.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [1.0]}}
    expected: '[1.0507009873554805]'
    observed: '[1.05070098]'
  - operator: selu
    target: tf
    versions: ==2.21.*
    reason: The branch is chosen by the sign of the output, which is 0 for a small negative x, so the slope there is that of the positive side.
    severity: high
    check: gradient
    when: (x < 0) & (x > -finfo.eps)
    satisfies: np.isclose(got, 1.0507009873554805 * cotangent, 4 * finfo.eps, 0)
    example: {x: {dtype: float16, values: [-0.00010001659393310547]}}
    expected: '[2.6368852]'
    observed: '[1.5761719]'
  - operator: silu
    target: pd
    versions: ==3.3.*
    reason: The gradient multiplies by exp(-x), which overflows for large negative x.
    severity: high
    check: gradient
    symptoms: [nan, inf]
    when: x < 7 - np.log(finfo.max)
    example: {x: {dtype: float32, values: [-100.0]}}
    expected: '[-5.524e-42]'
    observed: '[nan]'
  - operator: silu
    target: pd
    versions: ==3.3.*
    reason: The vector loop and the scalar tail of the backward kernel treat an infinity differently.
    severity: low
    check: gradient
    symptoms: [position]
    when: np.isinf(x)
    example: {x: {dtype: float32, shape: [9], values: inf}}
    expected: '[inf, -inf, inf, inf, -inf, inf, -inf, inf, -inf]'
    observed: '[inf, -inf, inf, inf, -inf, inf, -inf, inf, nan]'
  - operator: softmax
    also: [softmin, softmin.*]
    target: ms
    versions: ==2.10.*
    reason: A NaN logit leaves the other probabilities of its slice finite.
    severity: low
    symptoms: [finite]
    when: np.isnan(x).any(axis, keepdims=True)
    satisfies: (got >= 0) & (got <= 1)
    example: {x: {dtype: float32, values: [nan, 0.0]}, axis: 0}
    examples:
      softmin: {x: {dtype: float32, values: [nan, 0.0]}, axis: 0}
    expected: '[nan, nan]'
    observed: '[nan, 0]'
    url: https://github.com/mindspore-ai/mindspore/issues/274
  - operator: softmax
    target: ms
    versions: ==2.10.*
    reason: A slice that is masked out entirely can zero the slices after it.
    severity: low
    symptoms: [wrong]
    when: np.any(np.isneginf(x).all(axis))
    satisfies: (got >= 0) & (got <= 1)
    example: {x: {dtype: float32, values: [[-.inf], [1.0]]}, axis: 1}
    expected: '[[nan], [1]]'
    observed: '[[0], [0]]'
  - operator: softmax
    target: tf
    versions: ==2.21.*
    reason: A NaN logit leaves the other probabilities of its slice finite.
    severity: low
    symptoms: [finite]
    when: np.isnan(x).any(axis, keepdims=True)
    satisfies: (got >= 0) & (got <= 1)
    example: {x: {dtype: float32, values: [nan, 0.0]}, axis: 0}
    expected: '[nan, nan]'
    observed: '[nan, 0]'
  - operator: softmax
    also: [softmin, softmin.*]
    target: tf
    versions: ==2.21.*
    reason: The oneDNN kernel refuses more than five axes, and there is no fallback.
    severity: high
    verdict: error
    symptoms: [AbortedError]
    message: Input dims must be
    when: x.ndim > 5
    example: {x: {dtype: float32, values: [[[[[[0.0]]]]]]}, axis: 0}
    expected: a result
    observed: 'AbortedError: {{function_node __wrapped__Softmax_device_/job:localhost/replica:0/task:0/device:CPU:0}} Input dims must b'
  - operator: softmax
    target: pd
    versions: ==3.3.*
    reason: Shifted logits are clipped at -64, so no probability is below 1.6e-28 of the largest.
    severity: high
    dtypes: [float64]
    behaves_as: reference(x=np.where(x - x.max(axis, keepdims=True) < -64, -64, x - x.max(axis, keepdims=True)))
    example: {x: {dtype: float64, values: [0.0, 100.0]}, axis: 0}
    expected: '[3.720075976020836e-44, 1]'
    observed: '[1.603810890548638e-28, 1]'
  - operator: softmax
    target: pd
    versions: ==3.3.*
    reason: A probability that was clipped at 1.6e-28 passes a gradient of that size.
    severity: high
    check: gradient
    within: 1e-27 * x.shape[axis]
    example: {x: {dtype: float64, values: [[0.0, 0.0], [100.0, 0.0]]}, axis: 0}
    expected: '[[-1.860037988010418e-44, -0.3125], [1.860037988010418e-44, 0.3125]]'
    observed: '[[-8.01905445274319e-29, -0.3125], [0, 0.3125]]'
  - operator: softmin
    target: ms
    versions: ==2.10.*
    reason: A slice that is masked out entirely can zero the slices after it.
    severity: low
    symptoms: [wrong]
    when: np.any(np.isposinf(x).all(axis))
    satisfies: (got >= 0) & (got <= 1)
    unstable: true
    example: {x: {dtype: float32, values: [[[inf], [-1.5550679]]]}, axis: 2}
    expected: '[[[nan], [1]]]'
    observed: '[[[0], [0]]]'
  - operator: softmin
    target: pd
    versions: ==3.3.*
    reason: The softmax clips shifted logits at -64, so no probability is below 1.6e-28 of the largest.
    severity: high
    verdict: disagree
    dtypes: [float64]
    within: 2.0e-28
    example: {x: {dtype: float64, values: [0.0, 100.0]}, axis: 0}
    expected: '[1, 3.720075976020836e-44]'
    observed: '[1, 1.603810890548638e-28]'
  - operator: softmin
    target: pd
    versions: ==3.3.*
    reason: A probability that the softmax clipped at 1.6e-28 passes a gradient of that size.
    severity: high
    verdict: disagree
    check: gradient
    within: 1e-27 * x.shape[axis]
    example: {x: {dtype: float64, values: [[-22.0, 0.0], [49.0, 0.0]]}, axis: 0}
    expected: '[[7.312431136256155e-32, 0.3125], [-7.312431136256155e-32, -0.3125]]'
    observed: '[[0, 0.3125], [-8.01905445274319e-29, -0.3125]]'
  - operator: softmin
    also: [softmin.*]
    target: ms
    versions: ==2.10.*
    reason: Over an axis of length 1, a slice that is masked out entirely leaves the results as memory held them.
    severity: low
    when: x.shape[axis] == 1 and np.isposinf(x).any()
    unstable: true
    after: {x: {dtype: float64, values: [0.0, 0.0, -1.2416137295948606]}, axis: 0}
    example: {x: {dtype: float32, values: [[[inf], [-0.39144528], [inf], [1.4844041], [0.9532665]]]}, axis: -1}
    expected: '[[[nan], [1], [nan], [1], [1]]]'
    observed: '[[[0], [1.5581101], [6.557016e-27], [1.5581101], [6.4666015e+32]]]'
  - operator: softplus
    target: ms
    versions: ==2.10.*
    reason: float64 is computed in float32.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [1.0]}, beta: 1.0}
    expected: '[1.3132616875182228]'
    observed: '[1.3132611513137817]'
  - operator: softplus
    target: ms
    versions: ==2.10.*
    reason: NaN becomes an infinity.
    severity: low
    symptoms: [inf]
    when: np.isnan(x)
    example: {x: {dtype: float32, values: [nan]}, beta: 1.0}
    expected: '[nan]'
    observed: '[inf]'
  - operator: softshrink
    target: pd
    versions: ==3.3.*
    reason: The pieces are multiplied by masks, so an infinity gives NaN.
    severity: low
    symptoms: [nan]
    when: np.isinf(x)
    example: {x: {dtype: float32, values: [inf]}, threshold: 0.5}
    expected: '[inf]'
    observed: '[nan]'
  - operator: softshrink
    also: [hardshrink, hardshrink.*]
    target: pt
    versions: ==2.13.*
    reason: The vector loop and the scalar tail of the backward kernel treat NaN differently.
    severity: low
    check: gradient
    symptoms: [position]
    when: np.isnan(x)
    example: {x: {dtype: float32, shape: [17], values: nan}, threshold: 0.5}
    examples:
      hardshrink: {x: {dtype: float32, shape: [17], values: nan}, threshold: 0.5}
    expected: '[0, -0.0, 0, 0, -0.0, 0, -0.0, 0, -0.0, 0, -0.0, 0, -0.0, 0, 0, -0.0, 0]'
    observed: '[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.25]'
  - operator: softsign
    target: ms
    versions: ==2.10.*
    reason: An infinity gives inf / inf, where the limit is 1 or -1.
    severity: low
    symptoms: [nan]
    when: np.isinf(x)
    example: {x: {dtype: float32, values: [inf]}}
    expected: '[1]'
    observed: '[nan]'
  - operator: softsign
    target: pd
    versions: ==3.3.*
    reason: An infinity gives inf / inf, where the limit is 1 or -1.
    severity: low
    symptoms: [nan]
    when: np.isinf(x)
    example: {x: {dtype: float32, values: [inf]}}
    expected: '[1]'
    observed: '[nan]'
  - operator: softsign
    target: pt
    versions: ==2.13.*
    reason: An infinity gives inf / inf, where the limit is 1 or -1.
    severity: low
    symptoms: [nan]
    when: np.isinf(x)
    example: {x: {dtype: float32, values: [inf]}}
    expected: '[1]'
    observed: '[nan]'
  - operator: softsign
    target: tf
    versions: ==2.21.*
    reason: An infinity gives inf / inf, where the limit is 1 or -1.
    severity: low
    symptoms: [nan]
    when: np.isinf(x)
    example: {x: {dtype: float32, values: [inf]}}
    expected: '[1]'
    observed: '[nan]'
  - operator: swiglu
    target: pd
    versions: ==3.3.*
    reason: x * y overflows before the sigmoid scales it down.
    severity: medium
    symptoms: [inf, nan]
    when: np.abs(x * y) > finfo.max
    example: {x: {dtype: float32, values: [-3.0]}, y: {dtype: float32, values: [3.0e+38]}}
    expected: '[-4.2683286e+37]'
    observed: '[-inf]'
  - operator: tanhshrink
    target: ms
    versions: ==2.10.*
    reason: MindSpore's fast tanh is off by 1e-4 near 5, where it is cut off.
    severity: high
    dtypes: [float32]
    when: (np.abs(x) > 1) & (np.abs(x) < 7)
    within: 0.0002
    example: {x: {dtype: float32, values: [-5.0]}}
    expected: '[-4.0000906]'
    observed: '[-3.9999902]'
  - operator: tanhshrink
    target: ms
    versions: ==2.10.*
    reason: MindSpore's fast tanh is off by 1e-4 near 5, where it is cut off.
    severity: high
    check: gradient
    dtypes: [float32]
    when: (np.abs(x) > 1) & (np.abs(x) < 7)
    within: 4e-4 * abs(cotangent)
    example: {x: {dtype: float32, values: [3.9]}}
    expected: '[1.4975436]'
    observed: '[1.4975791]'
  - operator: threshold
    target: pd
    versions: ==3.3.*
    reason: The pieces are multiplied by masks, so minus infinity gives NaN.
    severity: low
    symptoms: [nan]
    when: x == -np.inf
    example: {x: {dtype: float32, values: [-inf]}, threshold: 1.0, value: 0.0}
    expected: '[0]'
    observed: '[nan]'
  - operator: softmax
    also: [softmax.*]
    target: pd
    versions: ==3.3.*
    reason: 'The vector loop clips a NaN logit to -64 like any other, so the probabilities of its slice are finite.'
    severity: low
    symptoms: [finite]
    when: 'np.isnan(x).any(axis, keepdims=True)'
    satisfies: (got >= 0) & (got <= 1)
    example: {x: {dtype: float32, values: [nan, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]}, axis: 0}
    expected: '[nan, nan, nan, nan, nan, nan, nan, nan]'
    observed: '[0.125, 0.125, 0.125, 0.125, 0.125, 0.125, 0.125, 0.125]'
  - operator: log_softmax
    also: [log_softmax.*]
    target: ms
    versions: ==2.10.*
    reason: 'Its logarithm is off by up to 3.5e-6, some 30 roundings of float32, and the gradient inherits that.'
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    within: '8e-6 * x.shape[axis]'
    unstable: true
    example: {x: {dtype: float64, values: [[[7.0, -9.0], [6.0, 4.0], [-6.0, 9.0], [2.0, 8.0], [5.0, 7.0], [-2.0, 8.0], [2.0, -10.0]], [[6.0, -7.0], [3.0, -4.0], [10.0, -7.0], [7.0, -9.0], [-1.0, 8.0], [6.0, -3.0], [-6.0, -0.3]]]}, axis: 0}
    expected: '[-0.14329178535047474] at [[0, 1, 0]]'
    observed: '[-0.14328455924987793] at [[0, 1, 0]]'
