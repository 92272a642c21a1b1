format: 1
findings:
  - operator: scaled_dot_product_attention
    target: tf
    versions: ==2.21.*
    reason: The default scale is computed in float32, so a float64 result is accurate only to float32.
    severity: high
    dtypes: [float64]
    when: scale is None and q.shape[-1] not in (1, 4, 16, 64, 256)
    computes_in: float32
    example: {q: {dtype: float64, values: [[[[-30.0, 0.0]]]]}, k: {dtype: float64, values: [[[[0.0, 0.0], [-0.2, 0.0]]]]}, v: {dtype: float64, values: [[[[0.0, -300.0], [0.0, 3.0]]]]}, mask: null, causal: false, scale: null}
    expected: '[[[[0, -1.292308870636585]]]]'
    observed: '[[[[0, -1.2923091778848343]]]]'
  - operator: narrow
    target: pd
    versions: ==3.3.*
    reason: It ignores where a view starts in its storage, and so reads other elements.
    severity: high
    symptoms: [wrong]
    program: {nodes: [{operator: select, inputs: {x: x}, options: {axis: 0, at: 1}, output: v0}, {operator: narrow, inputs: {x: v0}, options: {axis: 0, start: 1, length: 2}, output: v1}], tensors: {x: {dtype: float32, values: [[0.0, 1.0, 2.0], [3.0, 4.0, 5.0]]}}, wrt: [], outside: ''}
    expected: '[4, 5]'
    observed: '[1, 2]'
