format: 1
findings:
  - operator: conv_transpose1d
    also: [conv_transpose3d]
    target: jx
    versions: ==0.7.*
    reason: 'In float64 a grouped convolution is a whole one with zero weights, so an infinity or NaN spreads to the other groups.'
    severity: low
    symptoms: [nan]
    dtypes: [float64]
    inputs: [nan, inf]
    when: groups > 1
    example: {x: {dtype: float64, values: [[[inf], [0.0]]]}, weight: {dtype: float64, values: [[[0.0]], [[0.0]]]}, output_padding: 0, sized: false, bias: null, groups: 2, stride: 1, padding: 0, dilation: 1, other_format: false}
    examples:
      conv_transpose3d: {x: {dtype: float64, values: [[[[[-0.8551589411397541], [-0.47549193983409893]], [[-0.24657480180070956], [-0.7065819682165838]]], [[[-0.030948343116498245], [-0.6500652835401556]], [[-0.157736148970173], [1.826925050144015]]]], [[[[-0.04620035740412661], [0.478392130540923]], [[0.1585401836458894], [-0.9839759718851248]]], [[[0.4691862227220243], [1.9182339282762464]], [[0.2775440026040772], [-inf]]]]]}, weight: {dtype: float64, values: [[[[[1.5736679406292364]]]], [[[[-1.0013730356106407]]]]]}, stride: 1, padding: 0, output_padding: 0, sized: true, bias: null, groups: 2, dilation: 1, other_format: true}
    expected: '[[[nan], [0]]]'
    observed: '[[[nan], [nan]]]'
