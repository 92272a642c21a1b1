format: 1
findings:
  - operator: celu
    target: ms
    versions: ==2.10.*
    reason: 'The kernel works in float32, so larger values overflow.'
    severity: medium
    symptoms: [inf]
    dtypes: [float64]
    when: x > 3.4e38
    example: {x: {dtype: float64, values: [1.0e+308]}, alpha: 1.0}
    expected: '[1e+308]'
    observed: '[inf]'
  - operator: celu
    target: pd
    versions: ==3.3.*
    reason: 'The gradient multiplies exp(x / alpha) by a mask, which is inf * 0 for large positive x.'
    severity: high
    check: gradient
    symptoms: [nan]
    when: x / alpha > np.log(finfo.max) - 1
    example: {x: {dtype: float32, values: [89.0]}, alpha: 1.0}
    expected: '[1]'
    observed: '[nan]'
  - operator: celu
    target: tf
    versions: ==2.21.*
    reason: 'Keras adds a maximum and a minimum that both pass the gradient on at 0, so the slope there is 2.'
    severity: high
    check: gradient
    symptoms: [wrong]
    when: x == 0
    example: {x: {dtype: float32, values: [0.0]}, alpha: 1.0}
    expected: '[1]'
    observed: '[2]'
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
    reason: 'x times its gate is -inf * 0 at minus infinity, where the limit is 0.'
    severity: low
    symptoms: [nan]
    when: x == -np.inf
    example: {x: {dtype: float32, values: [-inf]}, approximate: none}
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
  - operator: gelu
    also: [silu, silu.*, swiglu, mish, hardswish, hardswish.*]
    target: pd
    versions: ==3.3.*
    reason: 'x times its gate is -inf * 0 at minus infinity, where the limit is 0.'
    severity: low
    symptoms: [nan]
    when: x == -np.inf
    example: {x: {dtype: float32, values: [-inf]}, approximate: none}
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
  - operator: gelu
    also: [silu, silu.*, mish, hardswish, hardswish.*]
    target: pt
    versions: ==2.13.*
    reason: 'x times its gate is -inf * 0 at minus infinity, where the limit is 0.'
    severity: low
    symptoms: [nan]
    when: x == -np.inf
    example: {x: {dtype: float32, values: [-inf]}, approximate: none}
    expected: '[0]'
    observed: '[nan]'
  - operator: gelu
    target: pt
    versions: ==2.13.*
    reason: 'The oneDNN kernel, which takes contiguous tensors of two or more elements, turns plus infinity into NaN.'
    severity: low
    symptoms: [nan]
    dtypes: [bfloat16, float16, float32]
    when: x == np.inf
    example: {x: {dtype: float32, values: [0.0, inf]}, approximate: none}
    expected: '[0, inf]'
    observed: '[0, nan]'
  - operator: gelu
    also: [silu, silu.*, mish, hardswish, hardswish.*]
    target: tf
    versions: ==2.21.*
    reason: 'x times its gate is -inf * 0 at minus infinity, where the limit is 0.'
    severity: low
    symptoms: [nan]
    when: x == -np.inf
    example: {x: {dtype: float32, values: [-inf]}, approximate: none}
    expected: '[0]'
    observed: '[nan]'
  - operator: glu
    target: ms
    versions: ==2.10.*
    reason: 'The sigmoid is 0 once exp(-x) overflows float16, below -11.09.'
    severity: medium
    symptoms: [wrong]
    dtypes: [float16]
    when: 'np.split(x, 2, axis)[1] < -11'
    example: {x: {dtype: float16, values: [[[10000.0, 0.0]], [[-12.0, 0.0]]]}, axis: 0}
    expected: '[[[0.061441746, 0]]]'
    observed: '[[[0, 0]]]'
  - operator: glu
    target: tf
    versions: ==2.21.*
    reason: A subnormal sigmoid is flushed to 0 before a very large value multiplies it.
    severity: medium
    symptoms: [wrong]
    inputs: [huge]
    when: 'np.split(x, 2, axis)[1] < np.log(finfo.tiny)'
    example: {x: {dtype: float64, values: [[[1.0e+308, 0.0]], [[-709.0, 0.0]]]}, axis: 0}
    expected: '[[[1.2167808, 0]]]'
    observed: '[[[0, 0]]]'
  - operator: hardshrink
    target: ms
    versions: ==2.10.*
    reason: The vector loop turns NaN into 0; the scalar tail keeps it.
    severity: low
    symptoms: [finite]
    when: np.isnan(x)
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
    example: {x: {dtype: float32, values: [0.5]}, threshold: 0.5}
    expected: '[0]'
    observed: '[0.5]'
  - operator: hardswish
    target: pd
    versions: ==3.3.*
    reason: x * 6 overflows before the division by 6.
    severity: medium
    symptoms: [inf]
    when: x > finfo.max / 6.1
    example: {x: {dtype: float32, values: [1.0e+38]}}
    expected: '[1e+38]'
    observed: '[inf]'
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
  - operator: hardswish
    target: pt
    versions: ==2.13.*
    reason: x * 6 overflows before the division by 6.
    severity: medium
    symptoms: [inf]
    when: x > finfo.max / 6.1
    example: {x: {dtype: float32, values: [1.0e+38]}}
    expected: '[1e+38]'
    observed: '[inf]'
  - operator: hardtanh
    target: ms
    versions: ==2.10.*
    reason: NaN becomes the lower bound.
    severity: low
    symptoms: [finite]
    when: np.isnan(x)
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
    expected: '[0, -0.0, 0, 0, -0.0, 0, -0.0, 0, -0.0, 0, -0.0, 0, -0.0, 0, 0, -0.0, 0]'
    observed: '[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.25]'
  - operator: log_softmax
    target: ms
    versions: ==2.10.*
    reason: 'float64 is computed in float32, with its precision and its range.'
    severity: high
    symptoms: [inexact, wrong, inf, nan]
    dtypes: [float64]
    example: {x: {dtype: float64, values: [0.0, 0.0]}, axis: 0}
    expected: '[-0.6931471805599453, -0.6931471805599453]'
    observed: '[-0.693145751953125, -0.693145751953125]'
  - operator: log_softmax
    target: pd
    versions: ==3.3.*
    reason: Shifted logits are clipped at -64.
    severity: high
    symptoms: [wrong, inexact, finite]
    when: 'x - np.fmax.reduce(x, axis, keepdims=True) < -64'
    example: {x: {dtype: float32, values: [0.0, 100.0]}, axis: 0}
    expected: '[-100, 0]'
    observed: '[-64, 0]'
  - operator: logsigmoid
    target: ms
    versions: ==2.10.*
    reason: 'It takes the logarithm of the sigmoid, which underflows.'
    severity: high
    symptoms: [inf, inexact, wrong]
    when: x < np.log(finfo.tiny)
    example: {x: {dtype: float32, values: [-89.0]}}
    expected: '[-89]'
    observed: '[-inf]'
  - operator: logsigmoid
    target: ms
    versions: ==2.10.*
    reason: 'The gradient divides by the sigmoid, which underflows.'
    severity: high
    check: gradient
    symptoms: [inf, nan, inexact, wrong]
    when: x < np.log(finfo.tiny) + 2
    example: {x: {dtype: float64, values: [0.0, 0.0, -709.28]}}
    expected: '[0.5, -0.25, 2]'
    observed: '[0.5, -0.25, inf]'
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
    reason: 'The maximum starts from float32''s lowest number, and never goes below it.'
    severity: medium
    symptoms: [wrong, finite, inexact]
    when: x < -3.4e38
    example: {x: {dtype: float64, values: [[[[-1.0e+154]], [[-1.0e+154]]]]}, groups: 2}
    expected: '[[[[-1e+154]]]]'
    observed: '[[[[-3.4028234663852886e+38]]]]'
  - operator: maxout
    target: pd
    versions: ==3.3.*
    reason: NaN is dropped unless it is the last of its group.
    severity: low
    symptoms: [finite]
    when: np.isnan(x)
    example: {x: {dtype: float32, values: [[[[nan]], [[0.0]]]]}, groups: 2}
    expected: '[[[[nan]]]]'
    observed: '[[[[0]]]]'
  - operator: mish
    target: ms
    versions: ==2.10.*
    reason: 'The tanh of the softplus is a ratio of exponentials, which overflow from x = 44.'
    severity: high
    symptoms: [nan, inf]
    when: x > 43
    example: {x: {dtype: float32, values: [59.0]}}
    expected: '[59]'
    observed: '[nan]'
  - operator: mish
    target: ms
    versions: ==2.10.*
    reason: float64 is computed in float32.
    severity: high
    symptoms: [inexact, wrong, nan]
    dtypes: [float64]
    when: (np.abs(x) < 44) | (x < -3.4e38)
    example: {x: {dtype: float64, values: [-1.0]}}
    expected: '[-0.3034014613741089]'
    observed: '[-0.30340102314949036]'
  - operator: mish
    target: ms
    versions: ==2.10.*
    reason: 'The gradient uses MindSpore''s fast tanh, which is cut off at 5.'
    severity: high
    check: gradient
    symptoms: [inexact]
    when: (x > 3) & (x < 8)
    example: {x: {dtype: float32, values: [5.0]}}
    expected: '[1.0008003]'
    observed: '[1]'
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
    symptoms: [wrong]
    when: (x == 0).any() and (weight > 0).any()
    example: {x: {dtype: float32, values: [[0.0]]}, weight: {dtype: float32, values: [1.0]}}
    expected: '[[1]]'
    observed: '[[0]]'
  - operator: relu
    target: ms
    versions: ==2.10.*
    reason: NaN becomes 0.
    severity: low
    symptoms: [finite]
    when: np.isnan(x)
    example: {x: {dtype: float32, values: [nan]}}
    expected: '[nan]'
    observed: '[0]'
  - operator: relu
    target: pd
    versions: ==3.3.*
    reason: NaN becomes 0.
    severity: low
    symptoms: [finite]
    when: np.isnan(x)
    example: {x: {dtype: float32, values: [nan]}}
    expected: '[nan]'
    observed: '[0]'
  - operator: relu6
    target: ms
    versions: ==2.10.*
    reason: The vector loop turns NaN into 0; the scalar tail keeps it.
    severity: low
    symptoms: [finite]
    when: np.isnan(x)
    example: {x: {dtype: float32, values: [0.0, 0.0, 0.0, nan]}}
    expected: '[0, 0, 0, nan]'
    observed: '[0, 0, 0, 0]'
  - operator: selu
    target: ms
    versions: ==2.10.*
    reason: 'For negative x the gradient is scale * (y + alpha), where y + scale * alpha is right.'
    severity: high
    check: gradient
    symptoms: [wrong, inexact]
    when: x < 0
    example: {x: {dtype: float32, values: [-1.0]}}
    expected: '[0.6467686]'
    observed: '[-0.11697533]'
  - operator: silu
    target: pd
    versions: ==3.3.*
    reason: 'The gradient multiplies by exp(-x), which overflows for large negative x.'
    severity: high
    check: gradient
    symptoms: [nan, inf]
    when: x < 7 - np.log(finfo.max)
    example: {x: {dtype: float32, values: [-100.0]}}
    expected: '[-3.683e-42]'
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
    when: np.isnan(x)
    example: {x: {dtype: float32, values: [nan, 0.0]}, axis: 0}
    expected: '[nan, nan]'
    observed: '[nan, 0]'
  - operator: softmax
    target: ms
    versions: ==2.10.*
    reason: A slice that is masked out entirely can zero the slices after it.
    severity: low
    symptoms: [wrong]
    when: np.isneginf(x).all(axis)
    example: {x: {dtype: float32, values: [[-.inf], [1.0]]}, axis: 1}
    expected: '[[nan], [1]]'
    observed: '[[0], [0]]'
  - operator: softmax
    target: tf
    versions: ==2.21.*
    reason: A NaN logit leaves the other probabilities of its slice finite.
    severity: low
    symptoms: [finite]
    when: np.isnan(x)
    example: {x: {dtype: float32, values: [nan, 0.0]}, axis: 0}
    expected: '[nan, nan]'
    observed: '[nan, 0]'
  - operator: softmax
    also: [softmin, softmin.*]
    target: tf
    versions: ==2.21.*
    reason: 'The oneDNN kernel refuses more than five axes, and there is no fallback.'
    severity: high
    verdict: error
    symptoms: [AbortedError]
    message: Input dims must be
    when: x.ndim > 5
    example: {x: {dtype: float32, values: [[[[[[0.0]]]]]]}, axis: 0}
    expected: a result
    observed: 'AbortedError: {{function_node __wrapped__Softmax_device_/job:localhost/replica:0/task:0/device:CPU:0}} Input dims must b'
  - operator: softmin
    target: ms
    versions: ==2.10.*
    reason: A slice that is masked out entirely can zero the slices after it.
    severity: low
    symptoms: [wrong]
    when: np.isposinf(x).all(axis)
    unstable: true
    example: {x: {dtype: float32, values: [[[inf], [-1.5550679]]]}, axis: 2}
    expected: '[[[nan], [1]]]'
    observed: '[[[0], [0]]]'
  - operator: softplus
    target: ms
    versions: ==2.10.*
    reason: float64 is computed in float32.
    severity: high
    symptoms: [inexact, wrong]
    dtypes: [float64]
    when: np.abs(beta * x) <= 20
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
    reason: 'The pieces are multiplied by masks, so an infinity gives NaN.'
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
    expected: '[0, -0.0, 0, 0, -0.0, 0, -0.0, 0, -0.0, 0, -0.0, 0, -0.0, 0, 0, -0.0, 0]'
    observed: '[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.25]'
  - operator: softsign
    target: ms
    versions: ==2.10.*
    reason: 'An infinity gives inf / inf, where the limit is 1 or -1.'
    severity: low
    symptoms: [nan]
    when: np.isinf(x)
    example: {x: {dtype: float32, values: [inf]}}
    expected: '[1]'
    observed: '[nan]'
  - operator: softsign
    target: pd
    versions: ==3.3.*
    reason: 'An infinity gives inf / inf, where the limit is 1 or -1.'
    severity: low
    symptoms: [nan]
    when: np.isinf(x)
    example: {x: {dtype: float32, values: [inf]}}
    expected: '[1]'
    observed: '[nan]'
  - operator: softsign
    target: pt
    versions: ==2.13.*
    reason: 'An infinity gives inf / inf, where the limit is 1 or -1.'
    severity: low
    symptoms: [nan]
    when: np.isinf(x)
    example: {x: {dtype: float32, values: [inf]}}
    expected: '[1]'
    observed: '[nan]'
  - operator: softsign
    target: tf
    versions: ==2.21.*
    reason: 'An infinity gives inf / inf, where the limit is 1 or -1.'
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
    reason: 'MindSpore''s fast tanh is off by 1e-4 near 5, where it is cut off.'
    severity: high
    symptoms: [inexact]
    dtypes: [float32]
    when: (np.abs(x) > 3.5) & (np.abs(x) < 6)
    example: {x: {dtype: float32, values: [-5.0]}}
    expected: '[-4.0000906]'
    observed: '[-3.9999902]'
  - operator: tanhshrink
    target: ms
    versions: ==2.10.*
    reason: 'MindSpore''s fast tanh is off by 1e-4 near 5, where it is cut off.'
    severity: high
    check: gradient
    symptoms: [inexact]
    dtypes: [float32]
    when: (np.abs(x) > 3.5) & (np.abs(x) < 6)
    example: {x: {dtype: float32, values: [-5.2]}}
    expected: '[0.9998783]'
    observed: '[1]'
  - operator: threshold
    target: pd
    versions: ==3.3.*
    reason: 'The pieces are multiplied by masks, so minus infinity gives NaN.'
    severity: low
    symptoms: [nan]
    when: x == -np.inf
    example: {x: {dtype: float32, values: [-inf]}, threshold: 1.0, value: 0.0}
    expected: '[0]'
    observed: '[nan]'
