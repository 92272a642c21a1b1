format: 1
findings:
  - operator: exp
    also: [mul, remainder, div, add, floor_divide, sub, trunc_divide]
    target: ms
    versions: ==2.10.*
    reason: 'On the CPU the in-place method returns the result in a new tensor, and leaves its own as it was.'
    severity: high
    through: [in_place]
    behaves_as: x + np.zeros_like(reference())
    example: {x: {dtype: float32, values: [0.0]}, usage: {form: in_place}}
    examples:
      mul: {x: {dtype: int32, values: [1]}, y: {dtype: int32, values: [0]}, usage: {form: in_place}}
      remainder: {x: {dtype: int32, values: [1]}, y: {dtype: int32, values: [1]}, usage: {form: in_place}}
      div: {x: {dtype: float32, values: [1.0]}, y: {dtype: float32, values: [-1.0]}, usage: {form: in_place}}
      add: {x: {dtype: int32, values: [0]}, y: {dtype: int32, values: [1]}, alpha: 1, usage: {form: in_place}}
      floor_divide: {x: {dtype: int32, values: [1]}, y: {dtype: int32, values: [-1]}, usage: {form: in_place}}
      sub: {x: {dtype: int32, values: [0]}, y: {dtype: int32, values: [1]}, alpha: 1, usage: {form: in_place}}
      trunc_divide: {x: {dtype: int32, values: [1]}, y: {dtype: int32, values: [-1]}, usage: {form: in_place}}
    expected: '[1]'
    observed: '[0]'
  - operator: bitwise_not
    also: [bitwise_or, bitwise_and, bitwise_xor, bitwise_left_shift, bitwise_right_shift]
    target: pd
    versions: ==3.3.*
    reason: out= is accepted and never written.
    severity: high
    through: [out]
    symptoms: [inexact, wrong]
    example: {x: {dtype: int32, values: [0]}, usage: {form: out}}
    examples:
      bitwise_or: {x: {dtype: int32, values: [0]}, y: {dtype: int32, values: [0]}, usage: {form: out}}
      bitwise_and: {x: {dtype: int32, values: [0]}, y: {dtype: int32, values: [0]}, usage: {form: out}}
      bitwise_xor: {x: {dtype: int32, values: [0]}, y: {dtype: int32, values: [0]}, usage: {form: out}}
      bitwise_left_shift: {x: {dtype: int32, values: [0]}, y: {dtype: int32, values: [0]}, usage: {form: out}}
      bitwise_right_shift: {x: {dtype: int32, values: [0]}, y: {dtype: int32, values: [0]}, usage: {form: out}}
    expected: '[-1]'
    observed: '[77]'
  - operator: gelu
    also: [matmul, bmm, index_add, grid_sample, grid_sample_3d]
    target: pd
    versions: ==3.3.*
    reason: 'With out= one of its operands, the kernel overwrites what it has yet to read, and does not refuse the overlap.'
    severity: high
    through: [out_operand]
    symptoms: [inexact, wrong]
    example: {x: {dtype: float32, values: [0.0]}, approximate: none, usage: {form: out, out: x}}
    examples:
      matmul: {a: {dtype: float32, values: [[1.0]]}, b: {dtype: float32, values: [[1.0]]}, usage: {form: out, out: a}}
      bmm: {a: {dtype: float32, values: [[[1.0]]]}, b: {dtype: float32, values: [[[1.0]]]}, usage: {form: out, out: a}}
      index_add: {x: {dtype: float32, values: [0.0]}, values: {dtype: float32, values: [1.0]}, index: {dtype: int64, values: [0]}, axis: 0, usage: {form: out, out: values}}
      grid_sample: {x: {dtype: float32, values: [[[[1.0]]]]}, grid: {dtype: float32, values: [[[[0.0, 0.0]]]]}, mode: bilinear, padding_mode: zeros, align_corners: false, usage: {form: out, out: x}}
      grid_sample_3d: {x: {dtype: float32, values: [[[[[1.0]]]]]}, grid: {dtype: float32, values: [[[[[0.0, 0.0, 0.0]]]]]}, mode: bilinear, padding_mode: zeros, align_corners: false, usage: {form: out, out: x}}
    expected: '[0]'
    observed: '[0.5]'
  - operator: hypot
    also: [index_copy, index_add, addmm, baddbmm]
    target: pd
    versions: ==3.3.*
    reason: 'In place, with the tensor itself as a further operand, the kernel overwrites what it has yet to read.'
    severity: high
    through: [same]
    symptoms: [inexact, wrong]
    example: {x: {dtype: float32, values: [2.0]}, y: {dtype: float32, values: [2.0]}, usage: {form: in_place, same: [x, y]}}
    examples:
      index_copy: {x: {dtype: int64, values: [0, 0, 1]}, index: {dtype: int64, values: [2, 0, 1]}, values: {dtype: int64, values: [0, 0, 1]}, usage: {form: in_place, same: [x, values]}}
      index_add: {x: {dtype: float32, values: [1.0, 1.0]}, values: {dtype: float32, values: [1.0, 1.0]}, index: {dtype: int64, values: [1, 0]}, axis: 0, usage: {form: in_place, same: [x, values]}}
      addmm: {a: {dtype: float32, values: [[0.0, 1.0, 0.0]]}, b: {dtype: float32, values: [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]]}, c: {dtype: float32, values: [[0.0, 1.0, 0.0]]}, beta: 1.0, alpha: 1.0, usage: {form: in_place, same: [a, c]}}
      baddbmm: {a: {dtype: float32, values: [[[0.0, 1.0, 0.0]]]}, b: {dtype: float32, values: [[[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]]]}, c: {dtype: float32, values: [[[0.0, 1.0, 0.0]]]}, beta: 1.0, alpha: 1.0, usage: {form: in_place, same: [a, c]}}
    expected: '[2.828427]'
    observed: '[4.472136]'
  - operator: index_put
    target: pd
    versions: ==3.3.*
    reason: 'With out=, the elements that are not indexed are never copied from the input.'
    severity: high
    through: [out]
    symptoms: [inexact, wrong]
    example: {values: {dtype: float32, values: [0.0]}, x: {dtype: float32, values: [0.0, 0.0]}, index: {dtype: int64, values: [[0]]}, depth: 1, usage: {form: out}}
    expected: '[0, 0]'
    observed: '[0, 77]'
  - operator: roll
    target: pd
    versions: ==3.3.*
    reason: 'With out= its own input, the result loses its shape.'
    severity: high
    check: shape
    through: [out_operand]
    symptoms: [shape]
    example: {x: {dtype: float32, values: [[0.0]]}, axes: [0], shifts: [-7], usage: {form: out, out: x}}
    expected: 'shape [1, 1]'
    observed: 'shape [1]'
  - operator: baddbmm
    also: [masked_scatter, addmv, addmm]
    target: pt
    versions: ==2.13.*
    reason: 'In place, with the tensor itself as a further operand, the kernel overwrites what it has yet to read.'
    severity: high
    through: [same]
    symptoms: [inexact, wrong]
    example: {a: {dtype: float32, values: [[[-1.0, -1.0]]]}, b: {dtype: float32, values: [[[1.0, 1.0], [1.0, 1.0]]]}, c: {dtype: float32, values: [[[-1.0, -1.0]]]}, beta: 1.0, alpha: 1.0, usage: {form: in_place, same: [a, c]}}
    examples:
      masked_scatter: {x: {dtype: int64, values: [[0, 1], [0, 0]]}, mask: {dtype: bool, values: [[false, true], [false, true]]}, values: {dtype: int64, values: [[0, 1], [0, 0]]}, usage: {form: in_place, same: [x, values]}}
      addmv: {a: {dtype: float32, values: [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]]}, b: {dtype: float32, values: [0.0, 0.0, 1.0]}, c: {dtype: float32, values: [0.0, 0.0, 1.0]}, beta: 1.0, alpha: 1.0, usage: {form: in_place, same: [b, c]}}
      addmm: {a: {dtype: float32, values: [[1.0, 1.0, 1.0]]}, b: {dtype: float32, values: [[0.0, 0.0, 1.0], [0.0, 0.0, 0.0], [0.0, 0.0, 1.0]]}, c: {dtype: float32, values: [[1.0, 1.0, 1.0]]}, beta: 1.0, alpha: 1.0, usage: {form: in_place, same: [a, c]}}
    expected: '[[[-3, -3]]]'
    observed: '[[[-3, -5]]]'
  - operator: gelu
    also: [avg_pool3d]
    target: pt
    versions: ==2.13.*
    reason: 'The strides of out= are ignored, so the result goes elsewhere or nowhere.'
    severity: high
    through: [out]
    symptoms: [inexact, wrong]
    example: {x: {dtype: float32, values: [0.0, 0.0]}, approximate: none, usage: {form: out, out: stepped}}
    examples:
      avg_pool3d: {x: {dtype: float32, values: [[[[[0.0]]], [[[0.0]]]]]}, count_include_pad: true, kernel: [1, 1, 1], padding: 0, stride: 1, ceil_mode: false, usage: {form: out, out: stepped}}
    expected: '[0, 0]'
    observed: '[77, 77]'
  - operator: ihfftn
    target: pt
    versions: ==2.13.*
    reason: The result is not written to out=.
    severity: high
    through: [out]
    symptoms: [inexact, wrong]
    example: {x: {dtype: float32, values: [[[0.0]]]}, axes: [1], s: null, norm: backward, usage: {form: out}}
    expected: '[[[0.0+0.0j]]]'
    observed: '[[[77.0+0.0j]]]'
  - operator: matrix_power
    also: [mv, matmul, bmm, linear, avg_pool2d, avg_pool3d, multi_dot, addmv, addmm, baddbmm]
    target: pt
    versions: ==2.13.*
    reason: 'With out= one of its operands, the kernel overwrites what it has yet to read, and does not refuse the overlap.'
    severity: high
    through: [out_operand]
    symptoms: [inexact, wrong]
    example: {a: {dtype: float32, values: [[1.0]]}, n: 2, usage: {form: out, out: a}}
    examples:
      mv: {a: {dtype: float32, values: [[1.0]]}, b: {dtype: float32, values: [1.0]}, usage: {form: out, out: b}}
      matmul: {a: {dtype: float32, values: [[1.0]]}, b: {dtype: float32, values: [[1.0]]}, usage: {form: out, out: a}}
      bmm: {a: {dtype: float32, values: [[[0.0, 1.0]]]}, b: {dtype: float32, values: [[[0.0, 1.0], [1.0, 1.0]]]}, usage: {form: out, out: a}}
      linear: {x: {dtype: float32, values: [1.0]}, weight: {dtype: float32, values: [[1.0]]}, bias: null, usage: {form: out, out: x}}
      avg_pool2d: {x: {dtype: float32, values: [[[[1.0]]]]}, count_include_pad: true, kernel: [1, 1], padding: 0, stride: 1, ceil_mode: false, usage: {form: out, out: x}}
      avg_pool3d: {x: {dtype: float32, values: [[[[[1.0]]]]]}, count_include_pad: true, kernel: [1, 1, 1], padding: 0, stride: 1, ceil_mode: false, usage: {form: out, out: x}}
      multi_dot: {a: {dtype: float32, values: [[1.0]]}, b: {dtype: float32, values: [[1.0]]}, c: {dtype: float32, values: [[1.0]]}, usage: {form: out, out: c}}
      addmv: {a: {dtype: float32, values: [[1.0]]}, b: {dtype: float32, values: [0.0]}, c: {dtype: float32, values: [1.0]}, beta: 1.0, alpha: 1.0, usage: {form: out, out: b}}
      addmm: {a: {dtype: float32, values: [[0.0]]}, b: {dtype: float32, values: [[1.0]]}, c: {dtype: float32, values: [[1.0]]}, beta: 1.0, alpha: 1.0, usage: {form: out, out: a}}
      baddbmm: {a: {dtype: float32, values: [[[0.0]]]}, b: {dtype: float32, values: [[[1.0]]]}, c: {dtype: float32, values: [[[1.0]]]}, beta: 1.0, alpha: 1.0, usage: {form: out, out: a}}
    expected: '[[1]]'
    observed: '[[0]]'
    url: https://github.com/pytorch/pytorch/issues/48900
