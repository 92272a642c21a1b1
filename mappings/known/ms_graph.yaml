# Faults of mindspore.jit.
format: 1
findings:
  - operator: trunc_divide
    target: ms@graph
    versions: ==2.10.*
    reason: 'The float64 quotient is truncated in float32, with that dtype''s digits and range.'
    severity: high
    dtypes: [float64]
    behaves_as: np.trunc((x / y).astype('float32'))
    example: {x: {dtype: float64, values: [-0.9999999999999775]}, y: {dtype: float64, values: [1.0000000023467859]}}
    expected: '[-0.0]'
    observed: '[-1]'
  - operator: fmod
    target: ms@graph
    versions: ==2.10.*
    reason: 'The float64 quotient is truncated in float32, with that dtype''s digits and range.'
    severity: high
    dtypes: [float64]
    behaves_as: x - np.trunc((x / y).astype('float32')) * y
    computes_in: own
    example: {x: {dtype: float64, values: [-0.9999999997671694]}, y: {dtype: float64, values: [1.0000000000230997]}}
    expected: '[-0.9999999997671694]'
    observed: '[2.559303879934305e-10]'
  - operator: logaddexp.numpy
    target: ms
    versions: ==2.10.*
    reason: 'It takes exp of each operand, whose kernel gives 0 slightly above the least normal result.'
    severity: high
    symptoms: [inf]
    dtypes: [float32]
    when: 'np.maximum(x, y) < -87'
    example: {x: {dtype: float32, values: [-107.158104]}, y: {dtype: float32, values: [-87.00654]}}
    expected: '[-87.00654]'
    observed: '[-inf]'
  - operator: full
    also: [full_like, linspace]
    target: ms@graph
    versions: ==2.10.*
    reason: 'A Python float in a graph is a float32, so a float64 result has only that dtype''s digits.'
    severity: high
    when: dtype == 'float64'
    symptoms: [inexact]
    computes_in: float32
    example: {shape: [2, 2], dtype: float64, n: 9007199254740993, fill: 900719925474099.2}
    examples: {full_like: {x: {dtype: float32, values: [[0.41035298, 0.2865692, -0.43081266, 0.33097732, 1.0651884], [1.0102924, 0.69856685, -0.09487048, 0.74449426, -0.77330405], [-0.7398385, -2.355297, -1.5856633, 0.57478744, -0.32165036]]}, dtype: float64, n: 2, fill: 0.2}, linspace: {start: -7.3, stop: 9.1, steps: 1, dtype: float64}}
    expected: '[[900719925474099.2, 900719925474099.2], [900719925474099.2, 900719925474099.2]]'
    observed: '[[900719938895872, 900719938895872], [900719938895872, 900719938895872]]'
  - operator: fmod
    target: ms@graph
    versions: ==2.10.*
    reason: A subnormal divisor is read as zero, in some graphs and not in others.
    severity: low
    symptoms: [flush]
    when: np.abs(y) < finfo.tiny
    unstable: true
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [1.83671e-40, 1.83671e-40]}}
    expected: '[0, 0]'
    observed: '[nan, nan]'
  - operator: vander
    target: ms
    versions: ==2.10.*
    reason: 'A subnormal is read as 0, where the gradient of x ** 0 comes out as 0 * inf.'
    severity: low
    check: gradient
    symptoms: [nan]
    when: (x != 0) & (np.abs(x) < finfo.tiny)
    example: {x: {dtype: float32, values: [-5.22847e-40, -2.55866e-40, -6.21316e-40, -4.63536e-40, -1.277264e-39]}, columns: 5, increasing: false}
    expected: '[0.75, -0.75, 2, 2.5, -0.5]'
    observed: '[nan, nan, nan, nan, nan]'
