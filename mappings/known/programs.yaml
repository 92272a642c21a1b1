# Findings of --craft-fuzz=programs. Each is a function that runs rightly in eager execution.
format: 1
findings:
  - operator: argmin
    also: [argmin, argmax, relu, relu6, floor, ceil, round, sign]
    target: tf@graph
    versions: ==2.21.*
    reason: 'Grappler leaves out a monotonic function before an arg-reduction even if it is flat, so of equal values another than the first is chosen.'
    severity: high
    symptoms: [wrong]
    url: 'https://github.com/tensorflow/tensorflow/issues/118374'
    program: {nodes: [{operator: relu, inputs: {x: x0}, options: {}, output: v0}, {operator: argmin, inputs: {x: v0}, options: {axis: 0, keepdims: false, index_dtype: null}, output: v1}], tensors: {x0: {dtype: float32, values: [2.0, -1.0, -3.0]}}, wrt: [], calling: {returned: [v1]}}
    expected: '1'
    observed: '2'
  - operator: reshape
    also: [clone]
    target: pd@static
    versions: ==3.3.*
    reason: 'A view is a copy in the static program, so it misses a later write to its base.'
    severity: high
    symptoms: [wrong, inexact]
    url: 'https://github.com/PaddlePaddle/Paddle/issues/79146'
    program: {nodes: [{operator: reshape, inputs: {x: x0}, options: {shape: [-1]}, output: v0}, {operator: identity, inputs: {}, options: {x: 7}, output: v1, write: {form: assign, into: x0, at: [0, 1]}}], tensors: {x0: {dtype: float32, values: [[1.0, 2.0]]}}, wrt: [], calling: {returned: [v0]}}
    expected: '[1, 7]'
    observed: '[1, 2]'
  - operator: transpose
    also: [clone]
    target: pd@static
    versions: ==3.3.*
    reason: 'A view is a copy in the static program, so an assignment to it does not reach its base.'
    severity: high
    symptoms: [wrong, inexact]
    program: {nodes: [{operator: transpose, inputs: {x: x0}, options: {axis0: 0, axis1: 1}, output: v0}, {operator: identity, inputs: {}, options: {x: 7}, output: v1, write: {form: assign, into: v0, at: [1, 0]}}], tensors: {x0: {dtype: float32, values: [[1.0, 2.0]]}}, wrt: [], calling: {returned: [x0]}}
    expected: '[[1, 7]]'
    observed: '[[1, 2]]'
  - operator: add
    target: pd@static
    versions: ==3.3.*
    reason: 'An in-place method becomes its plain form, with only a warning, so the tensor keeps its old values.'
    severity: high
    symptoms: [wrong, inexact]
    url: 'https://github.com/PaddlePaddle/Paddle/issues/79145'
    program: {nodes: [{operator: add, inputs: {x: x0, y: x0}, options: {alpha: 1}, output: v0, write: {form: in_place, into: x0}}], tensors: {x0: {dtype: float32, values: [1.0, 2.0]}}, wrt: [], calling: {returned: [x0]}}
    expected: '[2, 4]'
    observed: '[1, 2]'
  - operator: identity
    target: ms@graph
    versions: ==2.10.*
    reason: 'An assignment to elements of an input changes only the name inside the graph, and the tensor of the caller keeps its values.'
    severity: high
    check: mutation
    symptoms: [wrong, inexact]
    program: {nodes: [{operator: identity, inputs: {}, options: {x: 7}, output: v0, write: {form: assign, into: x0, at: [1]}}], tensors: {x0: {dtype: float32, values: [1.0, 2.0]}}, wrt: [], calling: {returned: []}}
    expected: '[1, 7]'
    observed: '[1, 2]'
  - operator: index_put
    target: pd@static
    versions: ==3.3.*
    reason: 'With sizes that vary, unbinding the axis of the indices aborts the process.'
    severity: high
    symptoms: [SIGABRT]
    verdict: crash
    message: 'cannot create std::vector'
    program: {nodes: [{operator: index_put, inputs: {x: x0, index: x1, values: x2}, options: {depth: 1}, output: v0}], tensors: {x0: {dtype: float32, values: [1.0, 2.0]}, x1: {dtype: int64, values: [[0]]}, x2: {dtype: float32, values: [7.0]}, x0_2: {dtype: float32, values: [1.0, 2.0, 3.0]}, x1_2: {dtype: int64, values: [[0]]}, x2_2: {dtype: float32, values: [7.0]}}, wrt: [], calling: {returned: [v0], given: [0, 0]}}
    expected: a result
    observed: 'SIGABRT: the process was killed'
  - operator: hamming_window
    target: pd@static
    versions: ==3.3.*
    reason: 'A constant is rounded to float32 in the static program, so a float64 result has seven digits.'
    severity: high
    symptoms: [inexact]
    when: dtype == 'float64'
    program: {nodes: [{operator: hamming_window, inputs: {}, options: {length: 2, periodic: true, alpha: 0.75, beta: 0.25, dtype: float64}, output: v0}], tensors: {}, wrt: [], calling: {returned: [v0]}}
    expected: '[0.5, 1]'
    observed: '[0.5000000166633853, 1.000000016196914]'
  - operator: clone
    target: pt@compile
    versions: ==2.13.*
    reason: 'Inductor drops the clone, so an assignment from an earlier part of the same input reads what it has just written.'
    severity: high
    symptoms: [wrong, inexact]
    url: 'https://github.com/pytorch/pytorch/issues/197829'
    program: {nodes: [{operator: slice, inputs: {x: x0}, options: {axis: 0, start: null, stop: -1, step: 1}, output: v0}, {operator: clone, inputs: {x: v0}, options: {}, output: v1}, {operator: identity, inputs: {x: v1}, options: {}, output: v2, write: {form: assign, into: x0, at: [[1, null]]}}], tensors: {x0: {dtype: float32, values: [[1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], [2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0], [3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 3.0]]}}, wrt: [], calling: {returned: [x0]}}
    expected: '[2] at [[2, 0]]'
    observed: '[1] at [[2, 0]]'
  - operator: clone
    target: pt@compile
    versions: ==2.13.*
    reason: 'Inductor drops the clone of an input that was written through a view, so the clone shows a later write too.'
    severity: high
    symptoms: [wrong, inexact]
    program: {nodes: [{operator: slice, inputs: {x: x0}, options: {axis: 0, start: null, stop: null, step: 2}, output: v0}, {operator: identity, inputs: {}, options: {x: 7}, output: v1, write: {form: assign, into: v0}}, {operator: clone, inputs: {x: x0}, options: {}, output: v2}, {operator: identity, inputs: {}, options: {x: 9}, output: v3, write: {form: assign, into: x0}}], tensors: {x0: {dtype: float32, values: [[1.0], [2.0]]}}, wrt: [], calling: {returned: [v2]}}
    expected: '[[7], [2]]'
    observed: '[[9], [9]]'
  - operator: clone
    also: [relu, add]
    target: pt@compile
    versions: ==2.13.*
    reason: 'Two clones of one value are returned as one tensor, so a write to the first changes the second.'
    severity: high
    symptoms: [wrong, inexact]
    program: {nodes: [{operator: relu, inputs: {x: x0}, options: {}, output: v0}, {operator: clone, inputs: {x: v0}, options: {}, output: v1}, {operator: clone, inputs: {x: v0}, options: {}, output: v2}, {operator: identity, inputs: {}, options: {x: 7}, output: v3, write: {form: assign, into: v1}, by_caller: true}], tensors: {x0: {dtype: float32, values: [1.0]}}, wrt: [], calling: {returned: [v2]}}
    expected: '[1]'
    observed: '[7]'
  - operator: add
    target: pt@compile
    versions: ==2.13.*
    reason: 'A draw from a random.Random is made from its state at compile time, so each call of one graph repeats it.'
    severity: high
    symptoms: [wrong, inexact]
    url: 'https://github.com/pytorch/pytorch/issues/196437'
    program: {nodes: [{operator: add, inputs: {x: x0, y: n0}, options: {alpha: 1}, output: v0}], tensors: {x0: {dtype: float32, values: [1.0]}, x0_2: {dtype: float32, values: [1.0]}}, wrt: [], calling: {returned: [v0], given: [0, 0], numbers: {n0: 'generator.randint(1, 99)'}}}
    expected: '[99]'
    observed: '[51]'
  - operator: add
    target: pt@compile
    versions: ==2.13.*
    reason: A float that is drawn from a random.Random reaches the kernel as other bits.
    severity: high
    symptoms: [wrong, inexact]
    program: {nodes: [{operator: add, inputs: {x: x0, y: n0}, options: {alpha: 1}, output: v0}], tensors: {x0: {dtype: float32, values: [1.0]}}, wrt: [], calling: {returned: [v0], numbers: {n0: 'generator.uniform(1, 2)'}}}
    expected: '[2.8444219]'
    observed: '[8.193261e+36]'
  - operator: flip
    also: [flip, roll, mul, add]
    target: pt@compile
    versions: ==2.13.*
    reason: 'After an assignment by positions, a copy of the rearranged input into itself reads what it has just written.'
    severity: high
    check: mutation
    symptoms: [wrong, inexact]
    url: 'https://github.com/pytorch/pytorch/issues/198270'
    program: {nodes: [{operator: mul, inputs: {x: x2}, options: {y: 7}, output: v0}, {operator: identity, inputs: {x: v0}, options: {}, output: v1, write: {form: assign, into: x0, at: [x1]}}, {operator: flip, inputs: {x: x0}, options: {axes: [0]}, output: v2}, {operator: identity, inputs: {x: v2}, options: {}, output: v3, write: {form: copy, into: x0}}], tensors: {x0: {dtype: float32, values: [1.0, 2.0]}, x1: {dtype: int64, values: [1]}, x2: {dtype: float32, values: [1.0]}}, wrt: [], calling: {returned: []}}
    expected: '[7, 1]'
    observed: '[7, 7]'
  - operator: add
    also: [flip, roll]
    target: pt@compile
    versions: ==2.13.*
    reason: 'An in-place call on a list of tensors reads its other operand, a rearrangement of the same tensor, while it writes.'
    severity: high
    check: mutation
    symptoms: [wrong, inexact]
    url: 'https://github.com/pytorch/pytorch/issues/198033'
    program: {nodes: [{operator: flip, inputs: {x: x0}, options: {axes: [0]}, output: v0}, {operator: add, inputs: {x: x0, y: v0}, options: {alpha: 1}, output: v1, write: {form: foreach, into: x0}}], tensors: {x0: {dtype: float32, values: [1.0, 2.0]}}, wrt: [], calling: {returned: []}}
    expected: '[3, 3]'
    observed: '[3, 5]'
  - operator: add
    target: pt@compile
    versions: ==2.13.*
    reason: A product and a sum are fused into addmm without the alpha of the sum.
    severity: high
    symptoms: [wrong, inexact]
    when: alpha != 1
    program: {nodes: [{operator: matmul, inputs: {a: x0, b: x1}, options: {}, output: v0}, {operator: add, inputs: {x: v0, y: x2}, options: {alpha: 2}, output: v1}], tensors: {x0: {dtype: float32, values: [[1.0]]}, x1: {dtype: float32, values: [[1.0, 1.0]]}, x2: {dtype: float32, values: [1.0]}}, wrt: [], calling: {returned: [v1]}}
    expected: '[[3, 3]]'
    observed: '[[2, 2]]'
  - operator: clamp
    target: pt@compile
    versions: ==2.13.*
    reason: 'A bound that the integer dtype cannot hold wraps, where eager execution refuses it.'
    severity: high
    symptoms: [wrong]
    message: Eager execution refuses
    url: 'https://github.com/pytorch/pytorch/issues/198071'
    program: {nodes: [{operator: clamp, inputs: {x: x0}, options: {low: -9, high: 260}, output: v0}], tensors: {x0: {dtype: int8, values: [-7, 120]}}, wrt: [], calling: {returned: [v0]}}
    expected: '[-7, 120]'
    observed: '[-7, 4]'
  - operator: argmin
    also: [argmin, argmax]
    target: pt@compile
    versions: ==2.13.*
    reason: 'Over 8-bit integers that fill only a part of a vector, the position is wrong.'
    severity: high
    symptoms: [wrong]
    dtypes: [int8, uint8]
    program: {nodes: [{operator: argmin, inputs: {x: x0}, options: {axis: -1, keepdims: false, index_dtype: null}, output: v0}], tensors: {x0: {dtype: int8, values: [4, 1, 0, 6, 0, 2, 0, 0, 3, 2, 6, 3, 3, 3, 3, 0]}}, wrt: [], calling: {returned: [v0]}}
    expected: '2'
    observed: '-4043093601883616768'
  - operator: sum
    target: pt@compile
    versions: ==2.13.*
    reason: The unused lanes of a vector of 8-bit integers go into the sum of an addition.
    severity: high
    symptoms: [wrong]
    dtypes: [int8, uint8]
    program: {nodes: [{operator: add, inputs: {x: x0, y: x1}, options: {alpha: 1}, output: v0}, {operator: sum, inputs: {x: v0}, options: {axes: null, keepdims: false}, output: v1}], tensors: {x0: {dtype: uint8, shape: [16], values: 1}, x1: {dtype: uint8, values: [1]}}, wrt: [], calling: {returned: [v1]}}
    expected: '32'
    observed: '80'
  - operator: floor_divide
    target: pt@compile
    versions: ==2.13.*
    reason: Inductor raises when it simplifies a floor division of a truncated quotient of a range.
    severity: high
    symptoms: [InductorError]
    verdict: error
    message: cannot determine truth value of Relational
    program: {nodes: [{operator: arange, inputs: {}, options: {dtype: int64, start: -1, stop: 32, step: 1, n: 0, span: 0}, output: v0}, {operator: trunc_divide, inputs: {x: v0}, options: {y: 2}, output: v1}, {operator: floor_divide, inputs: {x: v1}, options: {y: -2}, output: v2}], tensors: {}, wrt: [], calling: {returned: [v2]}}
    expected: a result
    observed: 'InductorError: TypeError: cannot determine truth value of Relational'
  - operator: full_like
    target: ms@graph
    versions: ==2.10.*
    reason: 'A Python integer is cut to 32 bits in the graph, although the tensor is int64.'
    severity: high
    symptoms: [wrong]
    when: abs(fill) >= 2**31
    program: {nodes: [{operator: full_like, inputs: {x: x0}, options: {n: 0, fill: 9007199254740993, dtype: int64}, output: v0}], tensors: {x0: {dtype: int64, values: [3]}}, wrt: [], calling: {returned: [v0]}}
    expected: '[9007199254740993]'
    observed: '[1]'
  - operator: sqrt
    target: tf@xla
    versions: ==2.21.*
    reason: The gradient of a complex square root lacks its conjugation.
    severity: high
    check: gradient
    symptoms: [wrong, inexact]
    dtypes: [complex]
    program: {nodes: [{operator: sqrt, inputs: {x: x0}, options: {}, output: v0}], tensors: {x0: {dtype: complex64, values: [3.0-1.0j]}}, wrt: [x0], calling: {returned: [v0]}}
    expected: '[0.3374926-0.5532529j]'
    observed: '[0.49512756-0.41813725j]'
  - operator: arange
    target: pt@compile
    versions: ==2.13.*
    reason: A range that leaves its 8-bit dtype does not wrap before a cast to a wider one.
    severity: high
    symptoms: [wrong]
    when: dtype == 'uint8'
    program: {nodes: [{operator: arange, inputs: {}, options: {dtype: uint8, start: 0, stop: -3, step: -1, n: 0, span: 0}, output: v0}, {operator: cast, inputs: {x: v0}, options: {dtype: float32}, output: v1}], tensors: {}, wrt: [], calling: {returned: [v1]}}
    expected: '[0, 255, 254]'
    observed: '[0, -1, -2]'
  - operator: add
    also: [flip, roll]
    target: pt@compile
    versions: ==2.13.*
    reason: 'After an assignment by positions, an in-place sum with the rearranged input reads what it has just written.'
    severity: high
    check: mutation
    symptoms: [wrong, inexact]
    url: 'https://github.com/pytorch/pytorch/issues/198270'
    program: {nodes: [{operator: identity, inputs: {}, options: {x: 7}, output: v0, write: {form: assign, into: x0, at: [x1]}}, {operator: flip, inputs: {x: x0}, options: {axes: [0]}, output: v1}, {operator: add, inputs: {x: x0, y: v1}, options: {alpha: 2}, output: v2, write: {form: in_place, into: x0}}], tensors: {x0: {dtype: float32, shape: [8], values: 1.0}, x1: {dtype: int64, values: [7]}}, wrt: [], calling: {returned: []}}
    expected: '[15, 3, 3, 3, 3, 3, 3, 9]'
    observed: '[15, 3, 3, 3, 7, 7, 7, 37]'
  - operator: mul
    target: pt@compile
    versions: ==2.13.*
    reason: 'A product with a tensor of ones is returned as the input itself, so a later write to one changes the other.'
    severity: high
    symptoms: [wrong]
    program: {nodes: [{operator: ones, inputs: {}, options: {shape: [1], dtype: int64}, output: v0}, {operator: mul, inputs: {x: x0, y: v0}, options: {}, output: v1}, {operator: identity, inputs: {}, options: {x: 7}, output: v2, write: {form: assign, into: x0}, by_caller: true}], tensors: {x0: {dtype: int64, values: [31]}}, wrt: [], calling: {returned: [v1]}}
    expected: '[31]'
    observed: '[7]'
  - operator: matmul
    also: [mul, div, add]
    target: pt@compile
    versions: ==2.13.*
    reason: Inductor raises on attention whose operands are permuted in an unusual order.
    severity: high
    symptoms: [BackendCompilerFailed]
    verdict: error
    message: Attempting to broadcast a dimension
    program: {nodes: [{operator: permute, inputs: {x: x0}, options: {axes: [0, 3, 2, 1]}, output: v0}, {operator: permute, inputs: {x: x1}, options: {axes: [3, 2, 0, 1]}, output: v1}, {operator: permute, inputs: {x: x2}, options: {axes: [2, 0, 3, 1]}, output: v2}, {operator: transpose, inputs: {x: v1}, options: {axis0: -2, axis1: -1}, output: v3}, {operator: matmul, inputs: {a: v0, b: v3}, options: {}, output: v4}, {operator: softmax, inputs: {x: v4}, options: {axis: -1}, output: v7}, {operator: matmul, inputs: {a: v7, b: v2}, options: {}, output: v8}], tensors: {x0: {dtype: float16, shape: [2, 2, 2, 1], values: 1.0}, x1: {dtype: float16, shape: [2, 2, 3, 2], values: 1.0}, x2: {dtype: float16, shape: [3, 2, 2, 2], values: 1.0}}, wrt: [], calling: {returned: [v8]}}
    expected: a result
    observed: 'BackendCompilerFailed: Attempting to broadcast a dimension of length 3'
