# Faults of paddle.jit.to_static.
format: 1
findings:
  - operator: floor_divide
    target: pd@static
    versions: ==3.3.*
    reason: 'A Python number is cast to the integer tensor''s dtype, where it wraps. The eager call widens the tensor.'
    severity: high
    through: [scalar]
    dtypes: [int8, uint8, int16]
    behaves_as: 'reference(y=y.astype(dtypes[''x'']))'
    example: {x: {dtype: int8, values: [-9]}, y: {dtype: int64, values: 200}, usage: {mixed: true, scalar: y}}
    expected: '[-1]'
    observed: '[0]'
  - operator: full_like
    also: [rfftfreq]
    target: pd@static
    versions: ==3.3.*
    reason: 'A Python float in a program is held as a float32, so a float64 result has only that dtype''s digits.'
    severity: high
    when: dtype == 'float64'
    symptoms: [inexact]
    computes_in: float32
    example: {x: {dtype: float32, values: [0.0]}, dtype: float64, n: 2, fill: 0.2}
    examples: {rfftfreq: {n: 6, d: 0.5, dtype: float64}}
    expected: '[0.2]'
    observed: '[0.20000000298023224]'
  - operator: diagonal
    target: pd@static
    versions: ==3.3.*
    reason: 'In bfloat16, which the eager call takes, an assertion fails while the program''s kernels are chosen.'
    severity: high
    verdict: error
    message: kernel output args (0) defs should equal op outputs
    dtypes: [bfloat16]
    example: {x: {dtype: bfloat16, values: [[-0.40625, -0.27929688, 0.796875, -0.10498047, -1.7734375]]}, offset: 0, order: [1, 0]}
    expected: a result
    observed: 'RuntimeError: (PreconditionNotMet) op [pd_op.diagonal] kernel output args (0) defs should equal op outputs (1) [Hint: Ex'
  - operator: setitem
    target: pd@static
    versions: ==3.3.*
    reason: 'With two index tensors that are apart, the values are transposed by a permutation of the wrong length.'
    severity: high
    verdict: error
    message: dimension should be equal to or greater than the axis's size
    when: again
    example: {index: {dtype: int64, values: [0]}, values: {dtype: bfloat16, values: [[[0.0, 0.0]], [[0.0, 0.0]]]}, x: {dtype: bfloat16, shape: [2, 2, 2, 2], values: 0.0}, before: 0, new: 0, between: 1, after: 0, again: 1}
    expected: a result
    observed: 'ValueError: (InvalidArgument) The input tensor''s dimension should be equal to or greater than the axis''s size. But recei'
  - operator: stft
    target: pd@static
    versions: ==3.3.*
    reason: 'It takes len() of the window, which a value of a program does not have.'
    severity: high
    verdict: error
    message: has no len()
    example: {x: {dtype: float32, values: [[0.0, 0.0]]}, window: {dtype: float32, values: [0.0, 0.0]}, size: 2, hop: 1, center: false, margin: 0, pad_mode: reflect, normalized: false, onesided: true}
    expected: a result
    observed: 'TypeError: object of type ''paddle.base.libpaddle.pir.Value'' has no len()'
