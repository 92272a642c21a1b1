format: 1
findings:
  - operator: cov
    also: [clip_by_norm, prod, logsumexp, std, var, std_mean, var_mean, lp_pool1d, dist, lp_pool2d, cdist, clip_by_global_norm, average, cosine_similarity, cosine_embedding_loss, corrcoef, cov.weighted, dice_loss, psnr, tversky_loss]
    target: ms
    versions: ==2.10.*
    reason: 'The backward pass of a reduction is differentiated wrongly, so the second derivative is wrong, with no error.'
    severity: high
    check: second_order
    through: [reverse-reverse]
    symptoms: [inexact, wrong]
    example: {x: {dtype: float32, values: [[0.0, 0.0]]}, correction: 1, usage: {derivative: reverse-reverse}}
    examples:
      tversky_loss: {x: {dtype: float32, values: [[0.0]]}, target: {dtype: float32, values: [[1.0]]}, alpha: 0.25, beta: 0.75, usage: {derivative: reverse-reverse}}
      psnr: {x: {dtype: float32, values: [[0.0]]}, target: {dtype: float32, values: [[1.0]]}, peak: 1.0, usage: {derivative: reverse-reverse}}
      dice_loss: {x: {dtype: float32, values: [[0.0]]}, target: {dtype: float32, values: [[1.0]]}, usage: {derivative: reverse-reverse}}
      clip_by_norm: {x: {dtype: float32, values: [0.0, 1.0]}, max_norm: 0.5, usage: {derivative: reverse-reverse}}
      prod: {x: {dtype: float32, values: [1.0]}, axis: 0, keepdims: false, usage: {derivative: reverse-reverse}}
      logsumexp: {x: {dtype: float32, values: [0.0, 1.0]}, axes: [0], keepdims: false, usage: {derivative: reverse-reverse}}
      std: {x: {dtype: float32, values: [0.0, 1.0]}, correction: 0, axes: null, keepdims: false, usage: {derivative: reverse-reverse}}
      var: {x: {dtype: float32, values: [0.0, 1.0]}, correction: 0, axes: null, keepdims: false, usage: {derivative: reverse-reverse}}
      std_mean: {x: {dtype: float32, values: [0.0, -0.7]}, correction: 0, axes: null, keepdims: false, usage: {derivative: reverse-reverse}}
      var_mean: {x: {dtype: float32, values: [0.0, -1.0]}, correction: 0, axes: null, keepdims: false, usage: {derivative: reverse-reverse}}
      lp_pool1d: {x: {dtype: float32, values: [[[1.0]]]}, p: 2, kernel: 1, stride: 1, ceil_mode: false, usage: {derivative: reverse-reverse}}
      dist: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [1.0]}, p: 2, usage: {derivative: reverse-reverse}}
      lp_pool2d: {x: {dtype: float32, values: [[[[1.0]]]]}, p: 2, kernel: [1, 1], stride: 1, ceil_mode: false, usage: {derivative: reverse-reverse}}
      cdist: {x: {dtype: float32, values: [[0.0]]}, y: {dtype: float32, values: [[1.0]]}, p: 2.0, usage: {derivative: reverse-reverse}}
      clip_by_global_norm: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [1.0]}, max_norm: 0.5, usage: {derivative: reverse-reverse}}
      average: {x: {dtype: float32, values: [0.0]}, weights: {dtype: float32, values: [1.0]}, axis: null, usage: {derivative: reverse-reverse}}
      cosine_similarity: {x: {dtype: float32, values: [1.0, 1.0]}, y: {dtype: float32, values: [-0.9221444, 2.5619016]}, axis: 0, usage: {derivative: reverse-reverse}}
      cosine_embedding_loss: {x: {dtype: float32, values: [[0.16299759, 0.22105128]]}, y: {dtype: float32, values: [[2.0926716, 0.24444906]]}, similar: {dtype: bool, values: [true]}, margin: -0.5, reduction: mean, usage: {derivative: reverse-reverse}}
      cov.weighted: {x: {dtype: float32, values: [[0.0, 0.0]]}, frequencies: {dtype: int64, values: [1, 1]}, weights: {dtype: float32, values: [1.0, 1.0]}, correction: 1, usage: {derivative: reverse-reverse}}
      corrcoef: {x: {dtype: float32, values: [[0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]}, transposed: false, usage: {derivative: reverse-reverse}}
    expected: '[[1.875, -1.875]]'
    observed: '[[0.9375, -0.9375]]'
  - operator: det
    also: [inv, slogdet, div, solve, triangular_solve]
    target: ms
    versions: ==2.10.*
    reason: The complex gradient is not the conjugate product that a real loss needs.
    severity: high
    check: gradient
    through: [complex]
    symptoms: [inexact, wrong]
    example: {a: {dtype: complex64, values: [[1.0+0.0j, 0.0+0.0j], [0.0+0.0j, 0.0+1.0j]]}, usage: {derivative: complex}}
    examples:
      inv: {a: {dtype: complex64, values: [[0.0+0.0j, 0.0+1.0j], [1.0+0.0j, 0.0+0.0j]]}, usage: {derivative: complex}}
      slogdet: {a: {dtype: complex64, values: [[0.0+1.0j, 0.0+0.0j], [0.0+0.0j, 1.0+0.0j]]}, usage: {derivative: complex}}
      div: {x: {dtype: complex64, values: [0.0+0.0j]}, y: {dtype: complex64, values: [0.0+2.0j]}, usage: {derivative: complex}}
      solve: {a: {dtype: complex64, values: [[0.0+1.0j]]}, b: {dtype: complex64, values: [[1.0+1.0j]]}, usage: {derivative: complex}}
      triangular_solve: {a: {dtype: complex64, values: [[0.0+2.0j]]}, b: {dtype: complex64, values: [[0.0+0.0j]]}, transpose: false, usage: {derivative: complex}}
    expected: '[[-1.75-1.5j, 0.0+0.0j], [0.0+0.0j, 1.5-1.75j]]'
    observed: '[[1.75+1.5j, 0.0+0.0j], [0.0+0.0j, -1.5+1.75j]]'
  - operator: erfinv
    target: ms
    versions: ==2.10.*
    reason: The second derivative raises on the type of an exponent of its own.
    severity: high
    verdict: error
    check: second_order
    through: [reverse-reverse]
    symptoms: [RuntimeError]
    message: 'For PowTensorScalar, got an invalid'
    example: {x: {dtype: float32, values: [0.0]}, usage: {derivative: reverse-reverse}}
    expected: a result
    observed: 'RuntimeError: For PowTensorScalar, got an invalid ''exponent'' type: Int32 -----------------------------------------------'
  - operator: i1e
    also: [bessel_k1e, atan2, hypot, squared_difference, addcdiv, addcmul]
    target: ms
    versions: ==2.10.*
    reason: 'An input that is a view is cut off from the outer gradient, so its second derivative is zero.'
    severity: high
    check: second_order
    through: [view]
    symptoms: [inexact, wrong]
    example: {x: {dtype: float32, values: [0.4], view: channels_last}, usage: {derivative: reverse-reverse}}
    examples:
      bessel_k1e: {x: {dtype: float32, values: [1.0], view: channels_last}, usage: {derivative: reverse-reverse}}
      atan2: {y: {dtype: float64, values: [0.0]}, x: {dtype: float64, values: [1.0], view: permuted}, usage: {derivative: reverse-reverse}}
      hypot: {x: {dtype: float32, values: [0.0], view: permuted}, y: {dtype: float32, values: [1.0]}, usage: {derivative: reverse-reverse}}
      squared_difference: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [0.0], view: offset}, usage: {derivative: reverse-reverse}}
      addcdiv: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [0.0], view: stepped}, z: {dtype: float32, values: [1.0]}, value: 1.0, usage: {derivative: reverse-reverse}}
      addcmul: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [0.0], view: stepped}, z: {dtype: float32, values: [0.0]}, value: 1.0, usage: {derivative: reverse-reverse}}
    expected: '[-0.26517764]'
    observed: '[-0.43062663]'
  - operator: layer_norm
    target: ms
    versions: ==2.10.*
    reason: The second derivative asks its kernel for an input that is not there.
    severity: high
    verdict: error
    check: second_order
    through: [reverse-reverse]
    symptoms: [RuntimeError]
    message: 'unexpected error. Please create an issue at https://g'
    example: {x: {dtype: float32, values: [[0.0]]}, weight: {dtype: float32, values: [0.0]}, bias: {dtype: float32, values: [0.0]}, rank: 1, eps: 1.0e-05, usage: {derivative: reverse-reverse}}
    expected: a result
    observed: 'RuntimeError: For LayerNormGrad, the index 7 is out of range of input num 7 --------------------------------------------'
  - operator: mv
    also: [addmv, combinations, segment_sum, transformer_decoder_layer, segment_max, segment_min, gru, gru_cell, lstm.double, lstm, lstm_cell, rnn, rnn_cell]
    target: ms
    versions: ==2.10.*
    reason: 'Inside two gradients, indexing a tensor with an integer raises.'
    severity: high
    verdict: error
    check: second_order
    through: [reverse-reverse]
    symptoms: [TypeError]
    message: 'None, bool, tensor, int, list and tuple as index, but got'
    example: {a: {dtype: float32, values: [[0.9422874, -0.95990676], [-1.0905577, 0.5884549], [1.092179, -0.5652602]]}, b: {dtype: float32, values: [1.0677642, -0.8320129]}, usage: {derivative: reverse-reverse}}
    examples:
      addmv: {a: {dtype: float32, values: [[0.46667004, 0.224994], [-0.09548903, 0.21385662]]}, b: {dtype: float32, values: [-2.0542736, 0.1897904]}, c: {dtype: float32, values: [-0.33867997, 0.7520739]}, beta: -2.0, alpha: -0.5, usage: {derivative: reverse-reverse}}
      combinations: {x: {dtype: float32, values: [0.7944786, -0.7874586]}, r: 2, with_replacement: true, usage: {derivative: reverse-reverse}}
      segment_sum: {x: {dtype: float32, values: [[-0.4270149, -1.7794629], [-0.6795212, 1.3119122], [0.7629439, -0.30992746]]}, ids: {dtype: int32, values: [4, 4, 4]}, usage: {derivative: reverse-reverse}}
      transformer_decoder_layer: {x: {dtype: float32, values: [[[-0.38102183], [-0.2976164], [2.302979]], [[0.054187458], [0.4019813], [1.1103103]]], view: transposed}, memory: {dtype: float32, values: [[[1.8289461], [-0.277882]], [[0.2244171], [-0.9735811]]], view: rows}, w: {dtype: float32, values: [[[1.3837067]], [[-0.025452424]], [[-1.2895207]], [[-0.72879905]], [[-1.2951633]], [[0.46375456]], [[1.9561821]], [[-1.2370036]], [[1.5411526]], [[0.4287545]]]}, b: {dtype: float32, values: [[-0.7991547], [-0.85757047], [-0.24839373], [0.60862076], [1.1239845], [-0.23050897], [-2.0361617], [-0.72706234], [1.0179514], [-0.563502]]}, norm_first: true, heads: 1, depth: 1, width: 1, usage: {derivative: reverse-reverse}}
      segment_max: {x: {dtype: float32, values: [[0.0]]}, ids: {dtype: int64, values: [0]}, usage: {derivative: reverse-reverse}}
      segment_min: {x: {dtype: float32, values: [[0.0]]}, ids: {dtype: int32, values: [0]}, usage: {derivative: reverse-reverse}}
      gru: {x: {dtype: float32, values: [[[0.0]]]}, w_ih: {dtype: float32, values: [[0.0], [0.0], [0.0]]}, w_hh: {dtype: float32, values: [[0.0], [0.0], [0.0]]}, h: {dtype: float32, values: [[0.0]]}, dropout: 0.0, lengths: null, bias: null, keras_rows: [1, 0, 2], hidden: 1, usage: {derivative: reverse-reverse}}
      gru_cell: {x: {dtype: float32, values: [[0.0]]}, w_ih: {dtype: float32, values: [[0.0], [0.0], [0.0]]}, w_hh: {dtype: float32, values: [[0.0], [0.0], [0.0]]}, bias: {dtype: float32, shape: [2, 3], values: 0.0}, h: {dtype: float32, values: [[0.0]]}, dropout: 0.0, keras_rows: [1, 0, 2], hidden: 1, usage: {derivative: reverse-reverse}}
      lstm.double: {c: {dtype: float32, values: [[[0.0]], [[0.0]]]}, w_ih: {dtype: float32, shape: [2, 4, 1], values: 0.0}, w_hh: {dtype: float32, shape: [2, 4, 1], values: 0.0}, bias: {dtype: float32, shape: [2, 2, 4], values: 0.0}, x: {dtype: float32, values: [[[0.0]]]}, h: {dtype: float32, values: [[[0.0]], [[0.0]]]}, bidirectional: false, time_major: false, dropout: 0.0, hidden: 1, second: _l1, usage: {derivative: reverse-reverse}}
      lstm: {x: {dtype: float32, values: [[[0.0]]]}, c: {dtype: float32, values: [[0.0]]}, w_ih: {dtype: float32, values: [[0.0], [0.0], [0.0], [0.0]]}, w_hh: {dtype: float32, values: [[0.0], [0.0], [0.0], [0.0]]}, h: {dtype: float32, values: [[0.0]]}, dropout: 0.0, lengths: null, bias: null, hidden: 1, usage: {derivative: reverse-reverse}}
      lstm_cell: {x: {dtype: float32, values: [[0.0]]}, c: {dtype: float32, values: [[0.0]]}, w_ih: {dtype: float32, values: [[0.0], [0.0], [0.0], [0.0]]}, w_hh: {dtype: float32, values: [[0.0], [0.0], [0.0], [0.0]]}, bias: {dtype: float32, shape: [2, 4], values: 0.0}, h: {dtype: float32, values: [[0.0]]}, dropout: 0.0, hidden: 1, usage: {derivative: reverse-reverse}}
      rnn: {x: {dtype: float32, values: [[[0.0]]]}, w_ih: {dtype: float32, values: [[0.0]]}, w_hh: {dtype: float32, values: [[0.0]]}, h: {dtype: float32, values: [[0.0]]}, dropout: 0.0, lengths: null, bias: null, activation: tanh, hidden: 1, usage: {derivative: reverse-reverse}}
      rnn_cell: {x: {dtype: float32, values: [[0.0]]}, w_ih: {dtype: float32, values: [[0.0]]}, w_hh: {dtype: float32, values: [[0.0]]}, bias: {dtype: float32, values: [[0.0], [0.0]]}, h: {dtype: float32, values: [[0.0]]}, dropout: 0.0, activation: tanh, hidden: 1, usage: {derivative: reverse-reverse}}
    expected: a result
    observed: 'TypeError: Only support integers, slices(`:`), ellipsis(`...`), None, bool, tensor, int, list and tuple as index, but go'
  - operator: pairwise_distance
    also: [triplet_margin_loss]
    target: ms
    versions: ==2.10.*
    reason: 'The backward pass of a reduction is differentiated wrongly, so the second derivative is wrong, with no error.'
    severity: high
    verdict: disagree
    check: second_order
    through: [reverse-reverse]
    symptoms: [inexact, wrong]
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [1.0]}, p: 2.0, keepdim: false, usage: {derivative: reverse-reverse}}
    examples:
      triplet_margin_loss: {x: {dtype: float32, values: [[1.0]]}, positive: {dtype: float32, values: [[0.0]]}, negative: {dtype: float32, values: [[0.0]]}, margin: 1.0, p: 2, swap: false, reduction: none, eps: 1.0e-06, usage: {derivative: reverse-reverse}}
    expected: '[-3.031649e-13]'
    observed: '[0.3750004]'
  - operator: pinv
    also: [matmul, linear, multi_dot, bilinear, bilinear.layer]
    target: ms
    versions: ==2.10.*
    reason: 'The backward pass of a matrix product is not differentiated in its transposed factor, so those terms are lost.'
    severity: high
    check: second_order
    through: [reverse-reverse]
    symptoms: [inexact, wrong]
    example: {a: {dtype: float32, values: [[0.0, 1.0]]}, rtol: 0.0013, usage: {derivative: reverse-reverse}}
    examples:
      matmul: {a: {dtype: float32, values: [[0.0]]}, b: {dtype: float32, values: [[0.0]]}, usage: {derivative: reverse-reverse}}
      linear: {x: {dtype: float32, values: [0.0]}, weight: {dtype: float32, values: [[0.0]]}, bias: null, usage: {derivative: reverse-reverse}}
      multi_dot: {a: {dtype: float32, values: [[0.0]]}, b: {dtype: float32, values: [[0.0]]}, c: {dtype: float32, values: [[1.0]]}, usage: {derivative: reverse-reverse}}
      bilinear: {x: {dtype: float32, values: [[0.0]]}, y: {dtype: float32, values: [[0.0]]}, weight: {dtype: float32, values: [[[1.0]]]}, bias: {dtype: float32, values: [0.0]}, usage: {derivative: reverse-reverse}}
      bilinear.layer: {x: {dtype: float32, values: [[0.0]]}, y: {dtype: float32, values: [[0.0]]}, weight: {dtype: float32, values: [[[1.0]]]}, bias: {dtype: float32, values: [0.0]}, usage: {derivative: reverse-reverse}}
    expected: '[[3, -0.25]]'
    observed: '[[1.3125, 0.3125]]'
  - operator: softmax
    also: [softmin, take, take_along_axis, softmax.layer, softmin.layer, linear_cross_entropy, sliding_window_attention]
    target: ms
    versions: ==2.10.*
    reason: The second derivative raises on a null pointer.
    severity: high
    verdict: error
    check: second_order
    through: [reverse-reverse]
    symptoms: [RuntimeError]
    message: 'The pointer['
    example: {x: {dtype: float32, values: [0.0, 0.0]}, axis: 0, usage: {derivative: reverse-reverse}}
    examples:
      sliding_window_attention: {k: {dtype: float32, values: [[[[0.0], [0.0]]]]}, v: {dtype: float32, values: [[[[0.0], [0.0]]]]}, q: {dtype: float32, values: [[[[0.0], [0.0]]]]}, left: 0, right: 0, group: 1, scale: 0.5, usage: {derivative: reverse-reverse}}
      linear_cross_entropy: {x: {dtype: float32, values: [[0.0]]}, weight: {dtype: float32, values: [[0.0]]}, target: {dtype: int64, values: [0]}, bias: null, ignore_index: -100, reduction: mean, chunk: null, usage: {derivative: reverse-reverse}}
      softmin: {x: {dtype: float32, values: [0.0, 0.0]}, axis: 0, usage: {derivative: reverse-reverse}}
      take: {x: {dtype: float32, values: [0.0]}, index: {dtype: int64, values: [0]}, usage: {derivative: reverse-reverse}}
      take_along_axis: {x: {dtype: float32, values: [0.0]}, index: {dtype: int64, values: [0]}, axis: 0, k: 1, usage: {derivative: reverse-reverse}}
      softmax.layer: {x: {dtype: float32, values: [0.0, 0.0]}, axis: 0, usage: {derivative: reverse-reverse}}
      softmin.layer: {x: {dtype: float32, values: [0.0, 0.0]}, axis: 0, usage: {derivative: reverse-reverse}}
    expected: a result
    observed: 'RuntimeError: The pointer[input_tensor] is null. ---------------------------------------------------- - Framework Unexpe'
  - operator: svdvals
    also: [det, slogdet, cond, matrix_norm]
    target: ms
    versions: ==2.10.*
    reason: 'The second derivative of this function of a matrix is wrong, with no error.'
    severity: high
    check: second_order
    through: [reverse-reverse]
    symptoms: [inexact, wrong]
    example: {a: {dtype: float32, values: [[0.0, 2.0]]}, usage: {derivative: reverse-reverse}}
    examples:
      det: {a: {dtype: float32, values: [[0.0, 0.0], [0.0, 0.0]]}, usage: {derivative: reverse-reverse}}
      slogdet: {a: {dtype: float32, values: [[0.0, 1.0], [1.0, 0.0]]}, usage: {derivative: reverse-reverse}}
      cond: {a: {dtype: float32, values: [[0.0, 1.0], [1.0, 1.0]]}, p: 2, usage: {derivative: reverse-reverse}}
      matrix_norm: {a: {dtype: float32, values: [[1.0]]}, p: fro, keepdims: false, usage: {derivative: reverse-reverse}}
    expected: '[[0.28125, 6.063298e-13]]'
    observed: '[[0, 0]]'
  - operator: acosh
    target: pd
    versions: ==3.3.*
    reason: The complex gradient takes the wrong branch of the square root where the real part is negative.
    severity: high
    check: gradient
    through: [complex]
    symptoms: [inexact, wrong]
    when: x.real <= 0
    example: {x: {dtype: complex64, values: [-1.0+1.0j]}, usage: {derivative: complex}}
    expected: '[0.46814647+1.4685575j]'
    observed: '[-0.46814644-1.4685575j]'
  - operator: batch_norm
    target: pd
    versions: ==3.3.*
    reason: The second derivative raises in inference mode.
    severity: high
    verdict: error
    check: second_order
    through: [reverse-reverse]
    symptoms: [ValueError]
    message: CANNOT be used in train program. If you want to use global s
    example: {x: {dtype: float32, values: [[0.0]]}, mean: {dtype: float32, values: [0.0]}, variance: {dtype: float32, values: [0.0]}, weight: {dtype: float32, values: [0.0]}, bias: {dtype: float32, values: [0.0]}, eps: 1.0e-05, usage: {derivative: reverse-reverse}}
    expected: a result
    observed: 'ValueError: (InvalidArgument) `is_test = True` CANNOT be used in train program. If you want to use global status in pre_'
  - operator: batch_norm_training
    target: pd
    versions: ==3.3.*
    reason: The second derivative raises on a null tensor.
    severity: high
    verdict: error
    check: second_order
    through: [reverse-reverse]
    symptoms: [ValueError]
    message: 'Required tensor shall not be nullptr, but received nullptr.'
    example: {x: {dtype: float64, values: [[0.0]]}, weight: {dtype: float64, values: [0.0]}, bias: {dtype: float64, values: [0.0]}, eps: 1.0e-05, usage: {derivative: reverse-reverse}}
    expected: a result
    observed: 'ValueError: (InvalidArgument) Required tensor shall not be nullptr, but received nullptr. [Hint: tensor should not be nu'
  - operator: diagonal_scatter
    target: pd
    versions: ==3.3.*
    reason: Complex values get a gradient of zero.
    severity: high
    check: gradient
    through: [complex]
    symptoms: [inexact, wrong]
    argument: [values]
    example: {x: {dtype: complex64, values: [[0.0+0.0j]]}, values: {dtype: complex64, values: [0.0+0.0j]}, offset: 0, usage: {derivative: complex}}
    expected: '[1.5-1.75j]'
    observed: '[0.0+0.0j]'
  - operator: slogdet
    also: [matrix_power, lu_solve]
    target: pd
    versions: ==3.3.*
    reason: The complex gradient is not the conjugate product that every other operator gives.
    severity: high
    check: gradient
    through: [complex]
    symptoms: [inexact, wrong]
    example: {a: {dtype: complex64, values: [[0.0+2.0j]]}, usage: {derivative: complex}}
    examples:
      matrix_power: {a: {dtype: complex64, values: [[0.0+2.0j]]}, n: 2, usage: {derivative: complex}}
      lu_solve: {a: {dtype: complex64, values: [[0.0+2.0j]]}, b: {dtype: complex64, values: [[0.0+0.0j]]}, usage: {derivative: complex}}
    expected: '[[0.75+0.75j]]'
    observed: '[[0.875+0.75j]]'
  - operator: cholesky_inverse
    target: pt
    versions: ==2.13.*
    reason: The forward-mode formula is wrong for a factor that is not diagonal.
    severity: high
    check: tangent
    through: [forward]
    symptoms: [inexact, wrong]
    example: {a: {dtype: float32, values: [[1.0, -0.1], [-0.1, 1.0]]}, upper: false, usage: {derivative: forward}}
    expected: '[[-0.29971433, 0.41194776], [0.41194776, 0.7103867]]'
    observed: '[[-0.3027777, 0.4152909], [0.4152909, 0.70290184]]'
    url: https://github.com/pytorch/pytorch/issues/196682
  - operator: cholesky_inverse
    target: pt
    versions: ==2.13.*
    reason: The forward-mode formula is wrong for a factor that is not diagonal.
    severity: high
    check: second_order
    through: [forward-reverse, forward-forward]
    symptoms: [inexact, wrong]
    example: {a: {dtype: float32, values: [[1.0, -0.4], [-0.4, 1.0]]}, upper: false, usage: {derivative: forward-reverse}}
    expected: '[[-2.0473964, -4.161858], [-4.161858, -5.501903]]'
    observed: '[[-2.0771384, -3.961734], [-3.9617343, -5.0221014]]'
    url: https://github.com/pytorch/pytorch/issues/196682
  - operator: det
    also: [logdet, slogdet, solve, det.alias, slogdet.alias, tridiagonal_solve]
    target: pt
    versions: ==2.13.*
    reason: 'The tangent uses a saved LU factorisation that carries no tangent, so differentiating it again in forward mode is wrong.'
    severity: high
    check: second_order
    through: [forward-forward]
    symptoms: [inexact, wrong]
    example: {a: {dtype: float32, values: [[1.0]]}, usage: {derivative: forward-forward}}
    examples:
      tridiagonal_solve: {diagonal: {dtype: float32, values: [3.0]}, lower: {dtype: float32, values: [0.0]}, upper: {dtype: float32, values: [0.0]}, b: {dtype: float32, values: [[0.0]]}, usage: {derivative: forward-forward}}
      logdet: {a: {dtype: float32, values: [[1.0]]}, usage: {derivative: forward-forward}}
      slogdet: {a: {dtype: float32, values: [[1.0]]}, usage: {derivative: forward-forward}}
      solve: {a: {dtype: float64, values: [[1.0]]}, b: {dtype: float64, values: [[0.0]]}, usage: {derivative: forward-forward}}
      det.alias: {a: {dtype: float64, values: [[1.0]]}, usage: {derivative: forward-forward}}
      slogdet.alias: {a: {dtype: float64, values: [[1.0]]}, usage: {derivative: forward-forward}}
    expected: '0'
    observed: '0.140625'
    url: https://github.com/pytorch/pytorch/issues/196696
  - operator: sparse_to_dense
    target: pt
    versions: ==2.13.*
    reason: Nested forward mode fails inside the constructor of a sparse tensor.
    severity: high
    verdict: error
    check: second_order
    through: [forward-forward, forward-reverse]
    symptoms: [RuntimeError]
    message: Cannot access data pointer of Tensor that
    example: {rows: {dtype: int64, values: [0]}, columns: {dtype: int64, values: [0]}, values: {dtype: float32, values: [0.0]}, shape: [1, 1], usage: {derivative: forward-forward}}
    expected: a result
    observed: 'RuntimeError: Cannot access data pointer of Tensor that doesn''t have storage'
  - operator: triangular_solve
    target: pt
    versions: ==2.13.*
    reason: 'The forward-mode formula is wrong for the transposed system, which the backward pass also solves.'
    severity: high
    check: tangent
    through: [forward]
    symptoms: [inexact, wrong]
    example: {a: {dtype: float32, values: [[1.0, 0.0], [0.0, 1.0]]}, b: {dtype: float32, values: [[1.0], [1.0]]}, transpose: true, usage: {derivative: forward}}
    expected: '[[-0.25], [0.875]]'
    observed: '[[0.625], [0]]'
  - operator: triangular_solve
    target: pt
    versions: ==2.13.*
    reason: 'The forward-mode formula is wrong for the transposed system, which the backward pass also solves.'
    severity: high
    check: second_order
    through: [forward-forward, forward-reverse]
    symptoms: [inexact, wrong]
    example: {a: {dtype: float32, values: [[1.0, 0.0], [0.0, 1.0]]}, b: {dtype: float32, values: [[0.0], [0.0]]}, transpose: true, usage: {derivative: forward-forward}}
    expected: '[[-0.09375], [-0.5625]]'
    observed: '[[-1.1875], [-0.78125]]'
  - operator: det
    also: [slogdet]
    target: tf
    versions: ==2.21.*
    reason: The complex gradient is not the conjugate product that a real loss needs.
    severity: high
    check: gradient
    through: [complex]
    symptoms: [inexact, wrong]
    example: {a: {dtype: complex64, values: [[0.0+2.0j]]}, usage: {derivative: complex}}
    examples:
      slogdet: {a: {dtype: complex64, values: [[0.0+2.0j]]}, usage: {derivative: complex}}
    expected: '[[1.5-1.75j]]'
    observed: '[[-1.5+1.75j]]'
  - operator: gather_nd
    also: [embedding_bag]
    target: tf
    versions: ==2.21.*
    reason: Forward mode raises on a gradient that is held as indexed slices.
    severity: high
    verdict: error
    check: tangent
    through: [forward]
    symptoms: [AttributeError]
    message: object has no attribute
    example: {x: {dtype: float32, values: [0.0]}, index: {dtype: int64, values: [[0]]}, depth: 1, usage: {derivative: forward}}
    examples:
      embedding_bag: {weight: {dtype: float32, values: [[0.0]]}, index: {dtype: int64, values: [[0]]}, mode: sum, usage: {derivative: forward}}
    expected: a result
    observed: 'AttributeError: ''IndexedSlices'' object has no attribute ''_id'''
  - operator: interpolate_linear
    also: [interpolate_bilinear]
    target: tf
    versions: ==2.21.*
    reason: 'The backward kernel has no gradient of its own, so forward mode gives zeros, with no error.'
    severity: high
    check: tangent
    through: [forward]
    symptoms: [inexact, wrong]
    satisfies: got == 0
    example: {x: {dtype: float32, values: [[[0.0]]]}, size: [1], align_corners: false, usage: {derivative: forward}}
    examples:
      interpolate_bilinear: {x: {dtype: float32, values: [[[[0.0]]]]}, size: [1, 1], align_corners: false, usage: {derivative: forward}}
    expected: '[[[0.375]]]'
    observed: '[[[0]]]'
  - operator: var_mean
    also: [layer_norm, group_norm, instance_norm, add_layer_norm]
    target: tf
    versions: ==2.21.*
    reason: 'The variance is taken about a mean with stop_gradient, which is right for the first derivative and wrong for the second.'
    severity: high
    check: second_order
    through: [reverse-reverse]
    symptoms: [inexact, wrong]
    example: {x: {dtype: float32, values: [0.0]}, correction: 0, axes: null, keepdims: false, usage: {derivative: reverse-reverse}}
    examples:
      add_layer_norm: {bias: {dtype: float32, values: [0.0, 0.0]}, x: {dtype: float32, values: [[[0.0, 0.0]]]}, residual: {dtype: float32, values: [[[0.0, 1.0]]]}, weight: {dtype: float32, values: [-1.0, 0.0]}, eps: 1.0e-05, usage: {derivative: reverse-reverse}}
      layer_norm: {x: {dtype: float32, values: [[-0.32880732, 0.72162205]]}, weight: {dtype: float32, values: [1.0, 1.0]}, bias: {dtype: float32, values: [0.0, 0.0]}, rank: 1, eps: 1.0e-05, usage: {derivative: reverse-reverse}}
      group_norm: {x: {dtype: float32, values: [[[[0.0, 1.0]]]]}, groups: 1, weight: null, bias: null, eps: 0.001, other_format: false, usage: {derivative: reverse-reverse}}
      instance_norm: {x: {dtype: float32, values: [[[0.0, 0.1]]]}, weight: null, bias: null, eps: 1.0e-05, usage: {derivative: reverse-reverse}}
    expected: '[0]'
    observed: '[1.125]'
  - operator: batch_norm_training
    also: [layer_norm, instance_norm, add_layer_norm]
    target: pt
    versions: ==2.13.*
    reason: 'The tangent treats the saved mean and variance as constants, so differentiating it again in forward mode is wrong.'
    severity: high
    check: second_order
    through: [forward-forward]
    symptoms: [inexact, wrong]
    example: {x: {dtype: float32, values: [[0.0], [1.0]]}, weight: null, bias: null, eps: 1.0e-05, other_format: false, usage: {derivative: forward-forward}}
    examples:
      layer_norm: {x: {dtype: float32, values: [[0.0, 1.0]]}, weight: null, bias: null, rank: 1, eps: 1.0e-05, usage: {derivative: forward-forward}}
      instance_norm: {x: {dtype: float32, values: [[[0.0, 1.0]]]}, weight: null, bias: null, eps: 1.0e-05, usage: {derivative: forward-forward}}
      add_layer_norm: {bias: {dtype: float32, values: [0.0]}, x: {dtype: float32, values: [[[0.0]]]}, residual: {dtype: float32, values: [[[0.0]]]}, weight: {dtype: float32, values: [0.0]}, eps: 1.0e-05, usage: {derivative: forward-forward}}
    expected: '[[0.000187481], [-0.000187481]]'
    observed: '[[2.4998498], [-3.749775]]'
    url: https://github.com/pytorch/pytorch/issues/196700
  - operator: det
    target: pt
    versions: ==2.13.*
    reason: 'Where the matrix is singular or its singular values repeat, the tangent of the backward pass is NaN.'
    severity: high
    check: second_order
    through: [forward-reverse]
    symptoms: [nan]
    example: {a: {dtype: float64, values: [[0.0, 0.0], [0.0, 0.0]]}, usage: {derivative: forward-reverse}}
    expected: '[[-0.9374999999999997, -0.18749999999999992], [1.3124999999999996, 0.5624999999999999]]'
    observed: '[[nan, nan], [nan, nan]]'
    url: https://github.com/pytorch/pytorch/issues/192521
  - operator: sparse_to_dense
    target: pt
    versions: ==2.13.*
    reason: Forward mode fails inside the constructor of a sparse tensor.
    severity: high
    verdict: error
    check: tangent
    through: [forward]
    symptoms: [RuntimeError]
    message: Cannot access data pointer of Tensor that
    example: {rows: {dtype: int64, values: [0]}, columns: {dtype: int64, values: [0]}, values: {dtype: float32, values: [0.0]}, shape: [1, 1], fill: 0, usage: {derivative: forward}}
    expected: a result
    observed: 'RuntimeError: Cannot access data pointer of Tensor that doesn''t have storage'
  - operator: triangular_solve.lower
    target: pt
    versions: ==2.13.*
    reason: 'The forward-mode formula is wrong for the transposed system, which the backward pass also solves.'
    severity: high
    check: second_order
    through: [forward-reverse]
    symptoms: [inexact, wrong]
    example: {a: {dtype: float64, values: [[1.0, 0.0], [0.0, 1.0]]}, b: {dtype: float64, values: [[0.0], [0.0]]}, unit: false, usage: {derivative: forward-reverse}}
    expected: '[[-0.5], [-0.3125]]'
    observed: '[[-0.5625], [-0.5]]'
  - operator: max_pool1d
    target: tf
    versions: ==2.21.*
    reason: Forward mode raises on the explicit padding that the forward and the backward pass take.
    severity: high
    verdict: error
    check: tangent
    through: [forward]
    symptoms: [ValueError]
    message: Op passed string
    example: {x: {dtype: float32, values: [[[0.0]]]}, kernel: 2, padding: 1, stride: 1, ceil_mode: false, dilation: 1, usage: {derivative: forward}}
    expected: a result
    observed: 'ValueError: Attr ''padding'' of ''MaxPoolGradGrad'' Op passed string ''EXPLICIT'' not in: "SAME", "VALID".'
  - operator: scaled_dot_product_attention
    target: ms
    versions: ==2.10.*
    reason: The second derivative of the softmax in the binding raises on a null pointer.
    severity: high
    verdict: disagree
    check: second_order
    through: [reverse-reverse]
    symptoms: [RuntimeError]
    message: 'The pointer['
    example: {q: {dtype: float32, values: [[[[-0.73823017]]]]}, k: {dtype: float32, values: [[[[-1.3242304], [1.9096808]]]]}, v: {dtype: float32, values: [[[[-0.71207315], [1.6226492]]]]}, per_row: false, mask: null, causal: false, scale: null, usage: {derivative: reverse-reverse}}
    expected: a result
    observed: 'RuntimeError: The pointer[input_tensor] is null.'
