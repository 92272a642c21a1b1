format: 1
findings:
  - operator: diagonal
    target: ms
    versions: ==2.10.*
    reason: The backward pass raises on an input that is a view.
    severity: high
    verdict: error
    check: gradient
    through: [view]
    symptoms: [RuntimeError]
    message: 'The pointer['
    example: {x: {dtype: float32, values: [[0.0]], view: stepped}, offset: 1, order: [0, 1]}
    expected: a result
    observed: 'RuntimeError: The pointer[old_device_address] is null. ---------------------------------------------------- - Framework'
  - operator: narrow
    target: pd
    versions: ==3.3.*
    reason: 'It lays a view of its own over the storage, without regard to the strides and the offset that its input has.'
    severity: high
    through: [view]
    symptoms: [wrong, inexact, nan, inf, finite]
    example: {x: {dtype: float32, values: [0.0], view: offset}, axis: 0, start: 0, length: 1}
    expected: '[0]'
    observed: '[77]'
  - operator: narrow
    target: pd
    versions: ==3.3.*
    reason: 'It lays a view of its own over the storage, without regard to the strides and the offset that its input has.'
    severity: high
    check: gradient
    through: [view]
    symptoms: [wrong, inexact, nan, inf, finite]
    example: {x: {dtype: float32, values: [[0.0, 0.0], [0.0, 0.0]], view: transposed}, axis: 0, start: 0, length: 1}
    expected: '[[1.5, -0.5], [0, 0]]'
    observed: '[[1.5, 0], [-0.5, 0]]'
  - operator: batch_norm
    target: pt
    versions: ==2.13.*
    reason: With running statistics that are not contiguous, the backward pass computes with other memory.
    severity: high
    check: gradient
    through: [view]
    symptoms: [wrong, inexact, nan, inf, finite]
    unstable: true
    example: {x: {dtype: float32, values: [[1.0, 1.0, 1.0]]}, mean: {dtype: float32, values: [0.0, 0.0, 0.0]}, variance: {dtype: float32, values: [4.0, 4.0, 4.0], view: stepped}, weight: {dtype: float32, values: [1.0, 1.0, 1.0]}, bias: {dtype: float32, values: [0.0, 0.0, 0.0]}, eps: 1.0e-05}
    expected: '[[0.74999905, -0.24999969, 0.99999875]]'
    observed: whatever memory held
  - operator: max_unpool2d
    also: [max_unpool3d, max_unpool2d.layer, max_unpool3d.layer]
    target: pt
    versions: ==2.13.*
    reason: The backward pass raises on indices that are not contiguous.
    severity: high
    verdict: error
    check: gradient
    through: [view]
    symptoms: [RuntimeError]
    message: least one dimension spans across two contiguous
    example: {x: {dtype: bfloat16, values: [[[[0.0, 0.0], [0.0, 0.0]]]]}, indices: {dtype: int64, values: [[[[0, 0], [0, 0]]]], view: transposed}, kernel: 2, stride: 2, padding: 0}
    examples:
      max_unpool3d: {x: {dtype: float32, values: [[[[[0.0, 0.0], [0.0, 0.0]]]]]}, indices: {dtype: int64, values: [[[[[0, 0], [0, 0]]]]], view: permuted}, kernel: 2, stride: 2, padding: 0}
      max_unpool2d.layer: {x: {dtype: float32, values: [[[[0.0, 0.0], [0.0, 0.0]]]]}, indices: {dtype: int64, values: [[[[0, 0], [0, 0]]]], view: permuted}, kernel: 2, stride: 2, padding: 0}
      max_unpool3d.layer: {x: {dtype: float32, values: [[[[[0.0, 0.0], [0.0, 0.0]]]]]}, indices: {dtype: int64, values: [[[[[0, 0], [0, 0]]]]], view: transposed}, kernel: 2, stride: 2, padding: 0}
    expected: a result
    observed: 'RuntimeError: view size is not compatible with input tensor''s size and stride (at least one dimension spans across two c'
  - operator: median
    also: [nanmedian]
    target: pt
    versions: ==2.13.*
    reason: Along an axis of stride 0 the kernel selects in a buffer that it has not filled.
    severity: high
    through: [expanded]
    symptoms: [wrong, inexact, nan, inf, finite, property]
    unstable: true
    example: {x: {dtype: float32, shape: [15], values: 0.0, view: expanded}, axis: 0, keepdims: false}
    examples:
      nanmedian: {x: {dtype: float32, values: [[1.0, -1.0], [1.0, -1.0]], view: expanded}, axis: 0, keepdims: false}
    expected: '0'
    observed: nan
  - operator: nll_loss
    target: pt
    versions: ==2.13.*
    reason: The backward pass raises on an input that is not contiguous.
    severity: high
    verdict: error
    check: gradient
    through: [view]
    symptoms: [RuntimeError]
    message: grad_input must be contiguous
    example: {x: {dtype: float32, values: [[[[0.0, 0.0]], [[0.0, 0.0]]]], view: channels_last}, target: {dtype: int64, values: [[[0, 0]]]}, weight: null, ignore_index: -100, reduction: none}
    expected: a result
    observed: 'RuntimeError: grad_input must be contiguous'
  - operator: int_matmul
    target: pt
    versions: ==2.13.*
    reason: 'An operand with a stride of 0 is handed to oneDNN, which writes nothing, so the result is whatever memory held.'
    severity: high
    through: [expanded]
    symptoms: [wrong]
    dtypes: [int8]
    unstable: true
    example: {a: {dtype: int8, values: [[2, -7, 6, 1], [2, -7, 6, 1], [2, -7, 6, 1]], view: expanded}, b: {dtype: int8, values: [[-2, 9, 0], [9, -6, -3], [-6, 3, 4], [6, 2, 8]]}}
    expected: '[[-97, 80, 53], [-97, 80, 53], [-97, 80, 53]]'
    observed: '[[0, 0, 1933075456], [32766, -1090199840, 22100], [0, 4, 13]]'
    url: https://github.com/pytorch/pytorch/issues/195066
  - operator: getitem
    also: [masked_select.slices]
    target: pd
    versions: ==3.3.*
    reason: An index tensor after a slice is applied to the first axis if the tensor is not contiguous.
    severity: high
    check: shape
    through: [view]
    symptoms: [shape]
    example: {x: {dtype: complex64, shape: [2, 2, 3, 2], values: 0.0+0.0j, view: stepped}, index: {dtype: int64, values: [0]}, before: 0, new: 0, between: 1, after: 0, again: 1}
    examples: {masked_select.slices: {x: {dtype: bfloat16, values: [[0.0, 0.0]], view: permuted}, mask: {dtype: bool, values: [false, false]}, axis: 1}}
    expected: 'shape [2, 1, 2]'
    observed: 'shape [3, 1, 2]'
  - operator: masked_select.slices
    target: pd
    versions: ==3.3.*
    reason: An index tensor after a slice is applied to the first axis if the tensor is not contiguous.
    severity: high
    verdict: error
    through: [view]
    symptoms: [IndexError]
    message: The element of Index must be less than the size of input dim
    example: {x: {dtype: complex64, values: [[0.0+0.0j, 0.0+0.0j]], view: rows}, mask: {dtype: bool, values: [false, true]}, axis: 1}
    expected: a result
    observed: 'IndexError: (OutOfRange) The element of Index must be less than the size of input dim size of axis which is 1, but recei'
  - operator: batch_norm_training
    target: pt
    versions: ==2.13.*
    reason: 'With a weight that is not contiguous, the backward pass computes with other memory.'
    severity: high
    check: gradient
    through: [view]
    symptoms: [wrong, inexact, nan, inf, finite]
    unstable: true
    example: {x: {dtype: float32, values: [[0.0, 0.0], [0.0, 0.0]]}, weight: {dtype: float32, values: [0.0, 0.0], view: stepped}, bias: null, eps: 1.0e-05, other_format: false}
    expected: '[[0, 0], [0, 0]]'
    observed: '[[-0.0, -15218.461], [0, 15218.461]]'
  - operator: kron
    target: pt
    versions: ==2.13.*
    reason: It raises on an operand whose axes are not in the order of their strides.
    severity: high
    verdict: error
    through: [transposed, permuted, channels_last]
    symptoms: [RuntimeError]
    message: least one dimension spans across two contiguous
    example: {a: {dtype: float32, values: [0.0, 0.0]}, b: {dtype: float32, values: [[0.0, 0.0], [0.0, 0.0]], view: transposed}}
    expected: a result
    observed: 'RuntimeError: view size is not compatible with input tensor''s size and stride (at least one dimension spans across two c'
  - operator: matrix_exp
    target: pt
    versions: ==2.13.*
    reason: It raises on a batch whose axes cannot be merged without a copy.
    severity: high
    verdict: error
    through: [view]
    symptoms: [RuntimeError]
    message: least one dimension spans across two contiguous
    example: {a: {dtype: float32, shape: [2, 2, 2, 2], values: 0.0, view: channels_last}}
    expected: a result
    observed: 'RuntimeError: view size is not compatible with input tensor''s size and stride (at least one dimension spans across two c'
