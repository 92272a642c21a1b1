format: 1
findings:
  - operator: avg_pool2d.layer
    target: jx
    versions: ==0.7.*
    reason: With count_include_pad=False, flax.linen.avg_pool divides by counts of the default dtype, and returns that.
    severity: high
    check: dtype
    symptoms: [dtype]
    when: not count_include_pad
    example: {x: {dtype: float32, values: [[[[0.0]]]]}, kernel: [1, 1], padding: 0, stride: 1, ceil_mode: false, count_include_pad: false}
    expected: dtype float32
    observed: dtype float64
  - operator: avg_pool2d
    also: [avg_pool1d, avg_pool1d.*, avg_pool3d, avg_pool3d.*]
    target: jx
    versions: ==0.7.*
    reason: flax.linen.avg_pool holds each window's sum in float16, where it overflows although the mean fits.
    severity: high
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, shape: [1, 1, 3, 3], values: 8000.0}, kernel: [3, 3], padding: 0, stride: 1, ceil_mode: false, count_include_pad: true}
    examples:
      avg_pool1d: {x: {dtype: float16, values: [[[40000.0, 40000.0]]]}, kernel: 2, padding: 0, stride: 1, ceil_mode: false, count_include_pad: true}
      avg_pool3d: {x: {dtype: float16, shape: [1, 1, 1, 3, 3], values: 8000.0}, kernel: [1, 3, 3], padding: 0, stride: 1, ceil_mode: false, count_include_pad: true}
    expected: '[[[[8000]]]]'
    observed: '[[[[inf]]]]'
