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
