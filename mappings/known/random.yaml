format: 1
findings:
  - operator: dropout1d
    target: pd
    versions: ==3.3.*
    reason: One mask of channels is drawn for the whole batch, not one for each sample.
    severity: high
    symptoms: [distribution]
    example: {x: {dtype: float32, values: 1, shape: [1000, 2, 2]}, p: 0.125}
    expected: an eighth of the 2,000 channels dropped
    observed: none, half or all
  - operator: rrelu.eval
    target: ms
    versions: ==2.10.*
    reason: The slope is built from sign(x), so the gradient at 0 is 0, below both slopes.
    severity: high
    check: gradient
    symptoms: [wrong]
    when: x == 0
    satisfies: got == 0
    example: {x: {dtype: float32, values: [0.0]}, lower: 0.125, upper: 0.375}
    expected: '[1.5]'
    observed: '[0]'
