format: 1
findings:
  - operator: embedding
    target: jx
    versions: ==0.7.*
    reason: The gradients of repeated indices are added up in half precision, and the sum stalls.
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [float16, bfloat16]
    computes_in: own
    example: {weight: {dtype: float16, values: [[0.0]]}, index: {dtype: int64, shape: [8000], values: 0}}
    expected: '[[911.75]]'
    observed: '[[513.5]]'
  - operator: masked_scatter
    target: jx
    versions: ==0.7.*
    reason: jax.numpy.place refuses empty values even where there is nowhere to place them. NumPy takes them.
    severity: medium
    verdict: error
    symptoms: [ValueError]
    message: Cannot place values from an empty array
    inputs: [empty]
    example: {x: {dtype: float32, shape: [0], values: []}, mask: {dtype: bool, shape: [0], values: []}, values: {dtype: float32, shape: [0], values: []}}
    expected: '[]'
    observed: ValueError
  - operator: take
    target: jx
    versions: ==0.7.*
    reason: From an empty axis, jax.numpy.take returns its input, whatever the shape of the indices.
    severity: medium
    check: shape
    symptoms: [shape]
    inputs: [empty]
    when: index.size == 0 and index.ndim != 1
    example: {x: {dtype: float32, shape: [0], values: []}, index: {dtype: int64, shape: [0, 1], values: []}}
    expected: shape [0, 1]
    observed: shape [0]
  - operator: diag.toeplitz
    target: jx
    versions: ==0.7.*
    reason: The elements are copied by a convolution with zeros and ones, so an infinity or a NaN makes the others of its row NaN.
    severity: low
    symptoms: [nan]
    inputs: [nan, inf]
    example: {column: {dtype: float32, values: [inf, 1.0]}, row: null}
    expected: '[[inf, 1], [1, inf]]'
    observed: '[[inf, nan], [nan, inf]]'
