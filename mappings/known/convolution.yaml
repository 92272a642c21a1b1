format: 1
findings:
  - operator: conv1d
    target: tf
    versions: ==2.21.*
    reason: A kernel that is larger than the padded input gives a result instead of an error.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    when: any(np.add(x.shape[2:], 2 * padding) <= dilation * np.subtract(weight.shape[2:], 1))
    outside: W is below its bound
    example: {x: {dtype: float32, values: [[[0.0], [0.0], [0.0]]]}, weight: {dtype: float32, shape: [1, 3, 2], values: 0.0}, bias: null, groups: 1, stride: 1, padding: 0, dilation: 1}
    expected: an exception
    observed: W is below its bound, and the call returns a result instead of raising
    url: https://github.com/tensorflow/tensorflow/issues/109175
  - operator: conv1d
    also: [conv2d*, conv3d*]
    target: pd
    versions: ==3.3.*
    reason: The bias is added by broadcasting, so one that is longer than a single output channel adds channels instead of raising.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    when: len(weight) == 1 and bias.size > 1
    outside: the last axis of bias is one too long
    example: {x: {dtype: float32, shape: [1, 1, 9], values: 0.0}, weight: {dtype: float32, values: [[[0.0]]]}, bias: {dtype: float32, values: [0.0, 0.0]}, groups: 1, stride: 2, padding: 1, dilation: 1}
    expected: an exception
    observed: the last axis of bias is one too long, and the call returns a result instead of raising
  - operator: conv1d
    also: [conv_transpose1d]
    target: ms
    versions: ==2.10.*
    reason: The gradient of the bias raises when the output has length 1.
    severity: high
    verdict: error
    check: gradient
    symptoms: [ValueError]
    message: the last dimension size should greater than 1
    when: bias is not None
    example: {x: {dtype: float32, values: [[[0.0]]]}, weight: {dtype: float32, values: [[[0.0, 0.0]]]}, bias: {dtype: float32, values: [0.0]}, groups: 1, stride: 1, padding: 1, dilation: 2}
    expected: a result
    observed: 'ValueError: For ''BiasAddGrad'', input tensor''s dimension is 3, when data_format is NCHW the last dimension size should gr'
  - operator: conv1d
    also: ['conv[123]d*', conv_transpose*, depthwise_conv2d]
    target: tf
    versions: ==2.21.*
    reason: The bfloat16 kernel of oneDNN lets an infinity or NaN turn neighbouring outputs, which do not depend on it, into NaN.
    severity: low
    symptoms: [nan]
    dtypes: [bfloat16]
    inputs: [nan, inf]
    unstable: true
    example: {x: {dtype: bfloat16, values: [[[0.0, inf]]]}, weight: {dtype: bfloat16, values: [[[0.0]]]}, bias: null, groups: 1, stride: 1, padding: 0, dilation: 1}
    expected: '[[[0, nan]]]'
    observed: '[[[nan, nan]]]'
  - operator: conv1d.channels_last
    target: pd
    versions: ==3.3.*
    reason: With channels last, a kernel that is larger than the padded input kills the process (SIGFPE).
    severity: high
    verdict: crash
    symptoms: [SIGFPE]
    inputs: [outside]
    when: any(np.add(x.shape[2:], 2 * padding) <= dilation * np.subtract(weight.shape[2:], 1))
    outside: W is below its bound
    example: {x: {dtype: float32, values: [[[0.0], [0.0], [0.0]]]}, weight: {dtype: float32, shape: [1, 3, 2], values: 0.0}, bias: null, groups: 1, stride: 1, padding: 0, dilation: 1}
    expected: an exception
    observed: 'SIGFPE: the process was killed'
  - operator: conv2d
    target: tf
    versions: ==2.21.*
    reason: A kernel that is larger than the padded input gives a result instead of an error.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    when: any(np.add(x.shape[2:], 2 * padding) <= dilation * np.subtract(weight.shape[2:], 1))
    outside: W is below its bound
    example: {x: {dtype: float32, shape: [2, 1, 5, 2], values: 0.0}, weight: {dtype: float32, values: [[[[0.0, 0.0, 0.0]]]]}, bias: {dtype: float32, values: [0.0]}, groups: 1, stride: 1, padding: 1, dilation: 2}
    expected: an exception
    observed: W is below its bound, and the call returns a result instead of raising
    url: https://github.com/tensorflow/tensorflow/issues/65214
  - operator: conv2d
    target: tf
    versions: ==2.21.*
    reason: The bfloat16 kernel kills the process on a dilated, strided convolution.
    severity: high
    verdict: crash
    symptoms: [SIGSEGV]
    dtypes: [bfloat16]
    when: dilation > 1 and stride > 1
    unstable: true
    example: {x: {dtype: bfloat16, values: [[[[0.0], [0.0]]]]}, weight: {dtype: bfloat16, values: [[[[0.0]]]]}, bias: null, groups: 1, stride: 2, padding: 1, dilation: 2}
    expected: a result
    observed: 'SIGSEGV: the process was killed'
  - operator: conv2d.channels_last
    target: pd
    versions: ==3.3.*
    reason: With channels last, a kernel that is larger than the padded input kills the process (SIGFPE).
    severity: high
    verdict: crash
    symptoms: [SIGFPE]
    inputs: [outside]
    when: any(np.add(x.shape[2:], 2 * padding) <= dilation * np.subtract(weight.shape[2:], 1))
    outside: W is below its bound
    example: {x: {dtype: float32, shape: [2, 1, 5, 2], values: 0.0}, weight: {dtype: float32, values: [[[[0.0, 0.0, 0.0]]]]}, bias: {dtype: float32, values: [0.0]}, groups: 1, stride: 1, padding: 1, dilation: 2}
    expected: an exception
    observed: 'SIGFPE: the process was killed'
    url: https://github.com/PaddlePaddle/Paddle/issues/76955
  - operator: conv2d_same
    also: ['conv[123]d*', conv_transpose*, depthwise_conv2d]
    target: pt
    versions: ==2.13.*
    reason: The bfloat16 kernel of oneDNN lets an infinity or NaN turn neighbouring outputs, which do not depend on it, into NaN.
    severity: low
    symptoms: [nan]
    dtypes: [bfloat16]
    inputs: [nan, inf]
    unstable: true
    example: {x: {dtype: bfloat16, values: [[[[0.0, -inf]]]]}, weight: {dtype: bfloat16, values: [[[[1.0, 1.0]]]]}, stride: 1}
    expected: '[[[[-inf, -inf]]]]'
    observed: '[[[[nan, -inf]]]]'
  - operator: conv3d
    target: tf
    versions: ==2.21.*
    reason: A kernel that is larger than the padded input gives a result instead of an error.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    when: any(np.add(x.shape[2:], 2 * padding) <= dilation * np.subtract(weight.shape[2:], 1))
    outside: W is below its bound
    example: {x: {dtype: float32, values: [[[[[0.0], [0.0]], [[0.0], [0.0]]]]]}, weight: {dtype: float32, shape: [2, 1, 2, 2, 2], values: 0.0}, bias: {dtype: float32, values: [0.0, 0.0]}, padding: 0, groups: 1, stride: 3, dilation: 1}
    expected: an exception
    observed: W is below its bound, and the call returns a result instead of raising
  - operator: conv3d
    target: ms
    versions: ==2.10.*
    reason: A kernel that is larger than the padded input gives a result instead of an error.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    when: any(np.add(x.shape[2:], 2 * padding) <= dilation * np.subtract(weight.shape[2:], 1))
    outside: W is below its bound
    example: {x: {dtype: float32, values: [[[[[0.0], [0.0]], [[0.0], [0.0]]]]]}, weight: {dtype: float32, shape: [2, 1, 2, 2, 2], values: 0.0}, bias: {dtype: float32, values: [0.0, 0.0]}, padding: 0, groups: 1, stride: 3, dilation: 1}
    expected: an exception
    observed: W is below its bound, and the call returns a result instead of raising
  - operator: conv3d
    target: pd
    versions: ==3.3.*
    reason: paddle.nn.functional.conv3d returns a result instead of raising for input outside its constraints.
    severity: medium
    check: shape
    symptoms: [accepted]
    dtypes: [float32]
    inputs: [outside]
    outside: H is below its bound
    example: {x: {dtype: float32, shape: [2, 1, 1, 2, 3], values: 0.0}, weight: {dtype: float32, shape: [2, 1, 1, 2, 2], values: 0.0}, bias: {dtype: float32, values: [0.0, 0.0]}, padding: 0, groups: 1, stride: 3, dilation: 2}
    expected: an exception
    observed: H is below its bound, and the call returns a result instead of raising
  - operator: conv_transpose2d
    target: pd
    versions: ==3.3.*
    reason: paddle.nn.functional.conv2d_transpose returns a result instead of raising for input outside its constraints.
    severity: medium
    check: shape
    symptoms: [accepted]
    dtypes: [float32]
    inputs: [outside]
    outside: the last axis of bias is one too long
    example: {x: {dtype: float32, shape: [1, 1, 5, 5], values: 0.0}, weight: {dtype: float32, shape: [1, 1, 3, 3], values: 0.0}, bias: {dtype: float32, values: [0.0, 0.0]}, output_padding: 0, groups: 1, stride: 3, padding: 2, dilation: 1}
    expected: an exception
    observed: the last axis of bias is one too long, and the call returns a result instead of raising
  - operator: conv_transpose3d
    target: pd
    versions: ==3.3.*
    reason: paddle.nn.functional.conv3d_transpose returns a result instead of raising for input outside its constraints.
    severity: medium
    check: shape
    symptoms: [accepted]
    dtypes: [float32]
    inputs: [outside]
    outside: the last axis of bias is one too long
    example: {x: {dtype: float32, shape: [2, 2, 3, 2, 2], values: 0.0}, weight: {dtype: float32, shape: [2, 1, 1, 2, 3], values: 0.0}, bias: {dtype: float32, values: [0.0, 0.0]}, stride: 1, padding: 0, output_padding: 0, groups: 1, dilation: 1}
    expected: an exception
    observed: the last axis of bias is one too long, and the call returns a result instead of raising
  - operator: conv_transpose3d
    target: ms
    versions: ==2.10.*
    reason: The gradient of a float16 weight is float32.
    severity: high
    check: gradient
    symptoms: [layout]
    dtypes: [float16]
    example: {x: {dtype: float16, values: [[[[[0.0]]]]]}, weight: {dtype: float16, values: [[[[[0.0]]]]]}, stride: 1, padding: 0, output_padding: 0, bias: null, groups: 1, dilation: 1}
    expected: a result
    observed: the gradient of weight is float32 [1, 1, 1, 1, 1], unlike weight itself
  - operator: depthwise_conv2d
    target: tf
    versions: ==2.21.*
    reason: A kernel that is larger than the padded input gives a result instead of an error.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    when: any(np.add(x.shape[2:], 2 * padding) <= dilation * np.subtract(weight.shape[2:], 1))
    outside: H is below its bound
    example: {x: {dtype: float32, shape: [2, 1, 2, 6], values: 0.0}, weight: {dtype: float32, values: [[[[0.0], [0.0], [0.0]]]]}, stride: 1, padding: 1, dilation: 2}
    expected: an exception
    observed: H is below its bound, and the call returns a result instead of raising
  - operator: unfold
    target: ms
    versions: ==2.10.*
    reason: A kernel that is larger than the padded input gives a result instead of an error.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    when: any(np.add(x.shape[2:], 2 * padding) <= dilation * np.subtract(kernel, 1))
    outside: H is below its bound
    example: {x: {dtype: float32, shape: [2, 2, 1, 4], values: 0.0}, kernel: [2, 1], stride: 3, padding: 0, dilation: 1}
    expected: an exception
    observed: H is below its bound, and the call returns a result instead of raising
  - operator: unfold
    target: pd
    versions: ==3.3.*
    reason: A kernel that is larger than the padded input gives a result instead of an error.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    when: any(np.add(x.shape[2:], 2 * padding) <= dilation * np.subtract(kernel, 1))
    outside: H is below its bound
    example: {x: {dtype: float32, shape: [2, 2, 1, 4], values: 0.0}, kernel: [2, 1], stride: 3, padding: 0, dilation: 1}
    expected: an exception
    observed: H is below its bound, and the call returns a result instead of raising
  - operator: conv3d
    target: pd
    versions: ==3.3.*
    reason: With channels last, a kernel that is larger than the padded input kills the process (SIGFPE).
    severity: high
    verdict: crash
    symptoms: [SIGFPE]
    inputs: [outside]
    when: other_format and any(np.add(x.shape[2:], 2 * padding) <= dilation * np.subtract(weight.shape[2:], 1))
    outside: H is below its bound
    example: {x: {dtype: float32, shape: [1, 1, 2, 1, 3], values: 0.0}, weight: {dtype: float32, shape: [2, 1, 1, 2, 2], values: 0.0}, bias: null, padding: 0, groups: 1, stride: 1, dilation: 1, other_format: true}
    expected: an exception
    observed: 'SIGFPE: the process was killed'
  - operator: conv2d
    also: [conv1d*]
    target: pd
    versions: ==3.3.*
    reason: A kernel that is larger than the padded input gives a result instead of an error.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    when: any(np.add(x.shape[2:], 2 * padding) <= dilation * np.subtract(weight.shape[2:], 1))
    outside: W is below its bound
    example: {x: {dtype: float32, shape: [1, 2, 6, 1], values: 0.0}, weight: {dtype: float32, shape: [1, 2, 3, 2], values: 0.0}, bias: null, groups: 1, stride: 2, padding: 0, dilation: 1}
    expected: an exception
    observed: W is below its bound, and the call returns a result instead of raising
  - operator: conv3d
    also: ['conv[123]d*']
    target: tf
    versions: ==2.21.*
    reason: 'In bfloat16, where the stride is longer than the input, the gradient of the weight takes in whatever memory held.'
    severity: high
    check: gradient
    symptoms: [nan, inf, wrong, inexact]
    dtypes: [bfloat16]
    when: 'np.max(stride) > min(x.shape[2:])'
    argument: [weight]
    unstable: true
    example: {x: {dtype: bfloat16, values: [[[[[-0.65234375, -1.140625]], [[-0.6328125, 0.030761719]]]]]}, weight: {dtype: bfloat16, values: [[[[[-0.04296875, 0.51953125]], [[-0.53515625, 0.625]]]]]}, bias: null, padding: 0, groups: 1, stride: 3, dilation: 1}
    expected: '[[[[[-0.9785156, -1.7109375]], [[-0.94921875, 0.046142578]]]]]'
    observed: '[[[[[-0.9765625, -1.7109375]], [[-0.94921875, nan]]]]]'
    firm: true
