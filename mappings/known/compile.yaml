# Faults of torch.compile in single calls.
format: 1
findings:
  - operator: softshrink
    target: pt@compile
    versions: ==2.13.*
    reason: Inductor's code gives 0 for NaN.
    severity: low
    symptoms: [finite]
    when: np.isnan(x)
    satisfies: got == 0
    example: {x: {dtype: float32, values: [nan]}, threshold: 0.5}
    expected: '[nan]'
    observed: '[0]'
  - operator: add
    target: pt@compile
    versions: ==2.13.*
    reason: The decomposition of a complex sum gives a 0-d operand an axis, so its dtype decides the result's.
    severity: high
    check: dtype
    through: [mixed]
    symptoms: [dtype]
    dtypes: [complex128]
    when: x.ndim == 0 or y.ndim == 0
    example: {x: {dtype: complex128, values: 0.0+0.0j}, y: {dtype: complex64, values: [0.0+0.0j]}, alpha: 1, usage: {mixed: true}}
    expected: dtype complex64
    observed: dtype complex128
  - operator: add
    target: pt@compile
    versions: ==2.13.*
    reason: That complex128 result has only the digits of complex64.
    severity: high
    through: [mixed]
    symptoms: [inexact]
    dtypes: [complex64]
    when: x.ndim == 0 or y.ndim == 0
    within: 2.5e-7 * (abs(x) + abs(alpha * y))
    example: {x: {dtype: complex128, values: 0.0+0.0j}, y: {dtype: complex64, values: [0.0-0.504j]}, alpha: -3, usage: {mixed: true}}
    expected: '[0.0+1.512000024318695j]'
    observed: '[0.0+1.5120000839233398j]'
  - operator: floor_divide
    target: pt@compile
    versions: ==2.13.*
    reason: Inductor takes the floor of the rounded quotient, which may be the next integer.
    severity: high
    dtypes: [float]
    when: np.isfinite(x) & (y != 0)
    within: 1 + 2 * finfo.eps * abs(expected)
    satisfies: abs(got - x / y) <= finfo.eps * abs(x / y) + finfo.tiny
    example: {x: {dtype: float32, values: [-12.0]}, y: {dtype: float32, values: [-2.4]}}
    expected: '[4]'
    observed: '[5]'
    url: https://github.com/pytorch/pytorch/issues/197895
  - operator: floor_divide
    target: pt@compile
    versions: ==2.13.*
    reason: Inductor gives an infinity for an infinite x, where the eager call gives NaN.
    severity: low
    dtypes: [float]
    when: np.isinf(x)
    satisfies: got == x / y
    example: {x: {dtype: float32, values: [inf]}, y: {dtype: float32, values: [1.0]}}
    expected: '[nan]'
    observed: '[inf]'
  - operator: remainder
    target: pt@compile
    versions: ==2.13.*
    reason: Inductor's vector code is x - floor(x / y) * y, which rounds at the size of x.
    severity: high
    dtypes: [float]
    when: np.isfinite(x) & np.isfinite(y) & (y != 0)
    satisfies: np.minimum(abs(got - expected), abs(abs(got - expected) - abs(y))) <= 2 * finfo.eps * (abs(x) + abs(y))
    example: {x: {dtype: float32, shape: [16], values: 100000000.0}, y: {dtype: float32, shape: [16], values: 3.0}}
    expected: 1 at [0]
    observed: '0'
  - operator: remainder
    target: pt@compile
    versions: ==2.13.*
    reason: In that formula the quotient or the product overflows, and an infinite y gives NaN.
    severity: medium
    dtypes: [float]
    when: np.isinf(y) | (abs(x / y) > finfo.max / 2) | (abs(x) + abs(y) > finfo.max)
    satisfies: ~np.isfinite(got)
    example: {x: {dtype: float32, values: [2.041694e+38]}, y: {dtype: float32, values: [0.5, 0.5, 0.5, 0.5]}}
    expected: '[0, 0, 0, 0]'
    observed: '[-inf, -inf, -inf, -inf]'
  - operator: ldexp
    target: pt@compile
    versions: ==2.13.*
    reason: For a permuted exponent, the backward pass gives a power other strides than its meta kernel promised, and an assertion fails.
    severity: high
    verdict: error
    check: gradient
    through: [view]
    symptoms: [AssertionError]
    message: aten.pow.Scalar
    example: {x: {dtype: float16, values: [[-0.91162109375, -0.1112060546875, 0.218994140625, 1.2021484375], [1.31640625, -3.64453125, -0.0625, -0.375732421875], [-2.396484375, 1.0732421875, 0.7021484375, 0.62060546875]]}, exponent: {dtype: int32, values: [[8, 2, 8, -4], [-5, -2, -1, 6], [-4, 5, 7, 2]], view: permuted}}
    expected: a result
    observed: 'Who is at fault could not be told: before Inductor the result is wrong too, but in another way. AssertionError: expected'
  - operator: ldexp
    target: pt@compile
    versions: ==2.13.*
    reason: In Inductor's code an exponent near the largest int32 wraps, so the result is 0 in place of an infinity.
    severity: medium
    symptoms: [finite]
    when: exponent > 2**30
    satisfies: got == 0
    example: {x: {dtype: float32, shape: [5], values: 100000.0}, exponent: {dtype: int32, shape: [5], values: 2147483646}}
    expected: '[inf, inf, inf, inf, inf]'
    observed: '[0, 0, 0, 0, 0]'
  - operator: lerp
    target: pt@compile
    versions: ==2.13.*
    reason: Inductor's code takes y - x from the far end, which overflows where the result does not.
    severity: medium
    symptoms: [inf]
    when: abs(y - x) * (1 + abs(weight)) > finfo.max
    example: {x: {dtype: float32, values: [0.0]}, y: {dtype: float32, values: [2.0e+38]}, weight: {dtype: float32, values: [-1.0]}}
    expected: '[-2e+38]'
    observed: '[-inf]'
  - operator: minimum.clamp
    also: [maximum.clamp]
    target: pt@compile
    versions: ==2.13.*
    reason: A Python bound outside an integer dtype wraps, where the eager call refuses it.
    severity: high
    through: [scalar]
    dtypes: [int8, uint8]
    when: (y > np.iinfo(dtypes["x"]).max) | (y < np.iinfo(dtypes["x"]).min)
    satisfies: (got == x) | (got == y.astype(dtypes["x"]))
    example: {x: {dtype: int8, values: [0]}, y: {dtype: int64, values: 200}, usage: {mixed: true, scalar: y}}
    expected: '[0]'
    observed: '[-56]'
    url: https://github.com/pytorch/pytorch/issues/198071
  - operator: maximum.clamp
    also: [minimum.clamp]
    target: pt
    versions: ==2.13.*
    reason: A negative bound for a uint8 tensor wraps.
    severity: high
    through: [mixed]
    dtypes: [uint8]
    when: dtypes["x"] == "uint8" and y < 0
    satisfies: (got == x) | (got == y % 256)
    example: {x: {dtype: uint8, values: [0]}, y: {dtype: int64, values: -1}, usage: {mixed: true, scalar: y}}
    expected: '[0]'
    observed: '[255]'
  - operator: avg_pool2d
    also: [avg_pool1d, avg_pool1d.*, avg_pool3d, avg_pool3d.*]
    target: pt@compile
    versions: ==2.13.*
    reason: Inductor's backward pass divides a window that overhangs the input by the whole kernel's size.
    severity: high
    check: gradient
    when: ceil_mode and (count_include_pad or not np.any(padding))
    behaves_as: ref.windows.avg_pool(x, kernel, stride, padding, ceil_mode, count_include_pad, int(np.prod(kernel)))
    example: {x: {dtype: float32, shape: [1, 1, 2, 3], values: 1.0}, kernel: [2, 2], padding: 0, stride: 2, ceil_mode: true, count_include_pad: true}
    expected: '[[[[0.375, 0.375, -0.25], [0.375, 0.375, -0.25]]]]'
    observed: '[[[[0.375, 0.375, -0.125], [0.375, 0.375, -0.125]]]]'
    url: https://github.com/pytorch/pytorch/issues/198119
  - operator: pinv
    target: pt@compile
    versions: ==2.13.*
    reason: A compiled graph's first call loses a conjugation.
    severity: high
    dtypes: [complex]
    symptoms: [wrong, inexact]
    example: {a: {dtype: complex64, values: [[-0.49051797+0.9335442j, -0.09323762+1.0702806j]]}, rtol: 0.0013}
    expected: '[[-0.2164394-0.4119232j], [-0.041140784-0.47225764j]]'
    observed: '[[-0.21643941+0.41192323j], [-0.041140758+0.47225773j]]'
  - operator: l1_loss
    target: pt@compile
    versions: ==2.13.*
    reason: The function does not hand its weight on to a torch function mode, such as the tracer, so it is ignored.
    severity: high
    when: weight is not None
    behaves_as: reference(weight=None)
    example: {weight: {dtype: float32, values: [2.0]}, x: {dtype: float32, values: [0.0]}, target: {dtype: float32, values: [1.0]}, reduction: none}
    expected: '[2]'
    observed: '[1]'
  - operator: multilabel_margin_loss
    target: pt@compile
    versions: ==2.13.*
    reason: The decomposition goes on past the label that ends a sample, and scores class 0 for each place from there.
    severity: high
    when: (labels == 0).any()
    behaves_as: >-
      ref.loss.reduce(np.sum(np.where(
      (np.arange(x.shape[1]) + 1 == (labels * np.cumprod(labels > 0, 1))[:, :, None]).any(1)[:, None], 0,
      np.maximum(1 - np.take_along_axis(x, (labels - 1) * np.cumprod(labels > 0, 1), 1)[:, :, None] + x[:, None], 0)),
      (1, 2)) / x.shape[1], reduction)
    example: {x: {dtype: float32, values: [[0.0]]}, labels: {dtype: int64, values: [[0]]}, reduction: none}
    expected: '[0]'
    observed: '[1]'
  - operator: binary_cross_entropy
    target: pt
    versions: ==2.13.*
    reason: The gradient's divisor is held at 1e-12 or above, so the gradient for a smaller probability is too small.
    severity: medium
    check: gradient
    argument: [x]
    symptoms: [wrong, inexact]
    when: x * (1 - x) < 1e-12
    satisfies: abs(got) < abs(expected)
    example: {x: {dtype: float32, values: [1.0e-20]}, target: {dtype: float32, values: [1.0]}, reduction: none, weight: null}
    expected: '[-1.5e+20]'
    observed: '[-1500000000000]'
  - operator: triplet_margin_loss
    target: pt
    versions: ==2.13.*
    reason: An infinite distance to the negative gives a loss of 0, and a gradient of NaN.
    severity: low
    check: gradient
    symptoms: [nan]
    when: np.isinf(negative).any()
    example: {x: {dtype: float32, values: [[0.0]]}, positive: {dtype: float32, values: [[0.0]]}, negative: {dtype: float32, values: [[inf]]}, margin: 1.0, p: 2, swap: false, reduction: none, eps: 1.0e-06}
    expected: '[[0]]'
    observed: '[[nan]]'
  - operator: eig
    also: [eigvals]
    target: pt
    versions: ==2.13.*
    reason: With an entry near the largest number, LAPACK may write outside its memory, and the process aborts.
    severity: high
    verdict: crash
    when: finfo.max / 4 < abs(a).max() < np.inf
    unstable: true
    example: {a: {dtype: float64, values: [[9.999999999999999e-06, -6.81509494725391e+151, -3.162277660168379e-10, -7.5, 0.1778279410038923], [-2.5, 1.2504189307830848e-122, -1.875, -0.9999999999999998, -0.00031622776601683794], [-1.7782794100389228e-12, 2.1579913195483522e-220, -3.162277660168379e-06, -8.95, -0.09999999999999999], [0.9999999997671694, -12.0, -3.25, 710.782712893384, -5.863457560403061e-152], [-4.125, -923131829000138.4, 0.9999997615814209, -1.0786158809173893e+308, -1.3293673745573802e-298]]}}
    expected: a result or an exception
    observed: SIGABRT
  - operator: eig
    also: [eigvals]
    target: pt@compile
    versions: ==2.13.*
    reason: With an entry near the largest number, LAPACK may write outside its memory, and the process aborts.
    severity: high
    verdict: crash
    when: finfo.max / 4 < abs(a).max() < np.inf
    unstable: true
    example: {a: {dtype: float64, values: [[9.999999999999999e-06, -6.81509494725391e+151, -3.162277660168379e-10, -7.5, 0.1778279410038923], [-2.5, 1.2504189307830848e-122, -1.875, -0.9999999999999998, -0.00031622776601683794], [-1.7782794100389228e-12, 2.1579913195483522e-220, -3.162277660168379e-06, -8.95, -0.09999999999999999], [0.9999999997671694, -12.0, -3.25, 710.782712893384, -5.863457560403061e-152], [-4.125, -923131829000138.4, 0.9999997615814209, -1.0786158809173893e+308, -1.3293673745573802e-298]]}}
    expected: a result or an exception
    observed: SIGABRT
  - operator: acosh
    target: pt@compile
    versions: ==2.13.*
    reason: Inductor's vector code overflows for a very large x.
    severity: medium
    symptoms: [inf]
    when: x > np.sqrt(finfo.max) / 2
    example: {x: {dtype: float32, shape: [16], values: 2.041694e+38}}
    expected: '[88.90516, 88.90516, 88.90516, 88.90516, 88.90516, 88.90516, 88.90516, 88.90516, 88.90516, 88.90516, 88.90516, 88.90516, 88.90516, 88.90516, 88.90516, 88.90516]'
    observed: '[inf, inf, inf, inf, inf, inf, inf, inf, inf, inf, inf, inf, inf, inf, inf, inf]'
    url: https://github.com/pytorch/pytorch/issues/198134
  - operator: max_pool1d.indices
    also: [max_pool*indices]
    target: pt@compile
    versions: ==2.13.*
    reason: Where a window at the padding holds only -inf, Inductor's index lies in the padding.
    severity: low
    symptoms: [wrong, finite]
    when: np.any(padding) and np.isneginf(x).any()
    example: {x: {dtype: float32, shape: [2, 2, 8], values: -inf}, kernel: 3, padding: 1, stride: 3, ceil_mode: true, dilation: 1, as_layer: false}
    expected: '[[[True, True, True], [True, True, True]], [[True, True, True], [True, True, True]]]'
    observed: '[[[False, True, True], [False, True, True]], [[False, True, True], [False, True, True]]]'
  - operator: max_pool1d
    also: [max_pool*]
    target: pt@compile
    versions: ==2.13.*
    reason: The backward pass then raises for that index.
    severity: low
    verdict: error
    check: gradient
    symptoms: [RuntimeError]
    message: index out of bounds
    when: np.any(padding) and np.isneginf(x).any()
    example: {x: {dtype: float32, shape: [1, 1, 2], values: -inf}, kernel: 3, padding: 1, stride: 3, ceil_mode: false, dilation: 1}
    expected: a result
    observed: 'RuntimeError: in a generated kernel, index out of bounds'
  - operator: group_norm
    target: pt@compile
    versions: ==2.13.*
    reason: The decomposition folds the weight into one scale and one shift, which overflow where the result does not.
    severity: medium
    symptoms: [inf, nan]
    when: weight is not None and abs(weight).max() > finfo.max / 16
    example: {x: {dtype: float32, values: [[[[-0.37561396, 0.72345674]], [[0.7639537, 0.79351854]], [[-1.5960304, -1.3804458]]], [[[-0.6383827, 2.3311384]], [[-1.0584962, 0.83145595]], [[-0.37225634, 0.54732776]]], [[[1.2163724, 0.9564898]], [[1.3973063, 0.14406352]], [[-0.2570688, 0.9654722]]], [[[1.7750232, -0.76227176]], [[-0.59405595, 0.62211686]], [[1.0804807, 1.6796342]]]]}, weight: {dtype: float32, values: [-0.6917037, 1.4304454, -2.041694e+38]}, bias: {dtype: float32, values: [1.203029, 0.86562765, -0.03244108]}, groups: 1, eps: 0.001, other_format: false}
    expected: '[[[[1.3377316, 0.5865529]], [[2.1977413, 2.2395284]], [[2.8596465e+38, 2.42473e+38]]], [[[1.7616507, -0.05755637]], [[-0.82185125, 1.5725546]], [[1.1676457e+38, -4.952222e+37]]], [[[0.6442584, 0.94725215]], [[2.4574096, -0.56423235]], [[inf, -7.8588536e+37]]], [[[0.41724402, 2.1638114]], [[-0.88181365, 0.8494407]], [[-9.082084e+37, -2.1255797e+38]]]]'
    observed: '[[[[1.3377316, 0.58655286]], [[2.1977413, 2.2395287]], [[2.8596465e+38, 2.42473e+38]]], [[[1.7616507, -0.057556152]], [[-0.82185125, 1.5725545]], [[1.1676456e+38, -4.9522216e+37]]], [[[0.64425826, 0.94725204]], [[2.4574099, -0.56423223]], [[inf, nan]]], [[[0.41724396, 2.1638114]], [[-0.8818137, 0.8494407]], [[-9.082085e+37, -inf]]]]'
  - operator: adaptive_max_pool2d.indices
    target: pt@compile
    versions: ==2.13.*
    reason: Inductor's maximum is NaN where a window holds one, but its index is that of the largest number.
    severity: low
    symptoms: [finite]
    when: np.isnan(x).any()
    satisfies: np.isnan(expected) & np.isin(got, x)
    example: {x: {dtype: float32, values: [[[[-0.9538141, 1.6496055, -1.8321247, 1.3649112], [-1.6369413, nan, -1.45787, 1.9038543]], [[0.29699352, 1.434858, -1.2120725, 0.0281152], [-0.40461192, 1.3683887, -0.33625308, -0.2789135]]]]}, size: [3, 2], as_layer: false}
    expected: '[[[1.6496055, 1.3649112, nan, 1.9038543, nan, 1.9038543], [1.434858, 0.0281152, 1.434858, 0.0281152, 1.3683887, -0.2789135]]]'
    observed: '[[[1.6496055, 1.3649112, 1.6496055, 1.9038543, -1.6369413, 1.9038543], [1.434858, 0.0281152, 1.434858, 0.0281152, 1.3683887, -0.2789135]]]'
  - operator: lp_pool1d
    target: pt
    versions: ==2.13.*
    reason: The gradient of an element that no window holds is NaN where its power overflows.
    severity: medium
    check: gradient
    symptoms: [nan]
    when: abs(x) ** (p - 1) * p > finfo.max
    example: {x: {dtype: float32, values: [[[35371.74, -8.8, 1.7782794e-09, -316.22775, 0.999, -11074997000000.0]]]}, p: 4, kernel: 1, padding: 0, stride: 2, ceil_mode: false, other_format: false}
    expected: '[[[1.5, 0, -0.5, 0, 2, 0]]]'
    observed: '[[[1.5, -0.0, -0.49999997, -0.0, 2, nan]]]'
  - operator: logcumsumexp
    target: pt
    versions: ==2.13.*
    reason: The backward pass adds the cotangent's logarithm to a very large number, which absorbs it.
    severity: medium
    check: gradient
    symptoms: [wrong, inexact]
    when: x.max() * finfo.eps > 1
    example: {x: {dtype: float32, values: [[0.0, 0.0], [0.0, 2.0e+19]]}, axis: 0, exclusive: false, reverse: false}
    expected: '[[2.5, -0.5], [1, 0.75]]'
    observed: '[[2.5, -0.5], [1, 1]]'
  - operator: affine_grid
    target: pt@compile
    versions: ==2.13.*
    reason: With a size of 1 and align_corners, compiling the backward pass fails on a tensor that has no data.
    severity: high
    verdict: error
    check: gradient
    symptoms: [BackendCompilerFailed]
    message: mutable_data
    when: align_corners and 1 in size
    example: {theta: {dtype: float32, values: [[[1.0, -1.0, 2.0], [2.0, -2.0, 0.0]], [[1.0, 1.0, 1.0], [2.0, 0.0, -2.0]]]}, size: [1, 2], align_corners: true}
    expected: a result
    observed: 'BackendCompilerFailed: backend=''inductor'' raised: RuntimeError: The tensor has a non-zero number of elements, but its da'
  - operator: grid_sample
    target: pt@compile
    versions: ==2.13.*
    reason: The decomposition reads the first element for a place outside the image and multiplies it by 0, so its NaN spreads.
    severity: low
    symptoms: [nan]
    when: not np.isfinite(x[:, :, 0, 0]).all()
    example: {x: {dtype: float32, values: [[[[nan, -0.13514249, 0.19252868, -0.6592471, 1.4105798], [0.41445372, -1.957577, -0.7915243, 0.21467426, 0.05439794]], [[0.92035836, -1.2124717, -0.1149887, 1.0819678, 0.05083562], [0.8128248, 0.89418626, -1.0602523, 1.5646558, -0.74622923]]], [[[1.0909978, 0.07020725, -1.0852867, 0.8277304, -0.89421695], [0.13282719, -1.2770759, -0.30328974, -0.24831285, 1.1047775]], [[-1.6312511, 0.5, -1.2261027, -0.010909895, -1.0885712], [-0.465127, 1.6174856, 1.2151197, 0.41676936, -0.27472883]]]]}, grid: {dtype: float32, values: [[[[-1.1971638, -0.6654175]], [[1.9618367, -1.5525249]]], [[[-1.0151546, 0.8995044]], [[0.5720166, -1.4470035]]]]}, mode: bicubic, padding_mode: zeros, align_corners: true}
    expected: '[[[[nan], [-0.0048414697]], [[0.8345093], [-0.00050219]]], [[[0.20389222], [0.6889547]], [[-0.5636999], [-0.08164865]]]]'
    observed: '[[[[nan], [nan]], [[0.8345097], [-0.0005021766]]], [[[0.20389211], [0.6889548]], [[-0.5636998], [-0.08164865]]]]'
  - operator: interpolate_linear
    also: [interpolate_bilinear, interpolate_bilinear.*, interpolate_trilinear]
    target: pt@compile
    versions: ==2.13.*
    reason: The decomposition interpolates as a + (b - a) * t, so an infinity gives NaN.
    severity: low
    symptoms: [nan]
    inputs: [inf]
    example: {x: {dtype: float32, values: [[[-0.13537252, -0.20377705], [1.4345348, 1.4423286]], [[0.22326218, 0.33643538], [inf, 0.45523444]]]}, size: [9], align_corners: true, other_format: true}
    expected: '[inf, inf, inf, inf, inf, inf] at [[1, 1, 1], [1, 1, 2], [1, 1, 3], [1, 1, 4], [1, 1, 5], [1, 1, 6]]'
    observed: '[nan, nan, nan, nan, nan, nan] at [[1, 1, 1], [1, 1, 2], [1, 1, 3], [1, 1, 4], [1, 1, 5], [1, 1, 6]]'
  - operator: as_strided
    target: pt@compile
    versions: ==2.13.*
    reason: Where the view's elements overlap, the backward pass does not sum their gradients.
    severity: high
    check: gradient
    symptoms: [wrong]
    when: len(np.unique(np.tensordot(strides, np.indices(shape), 1))) < np.prod(shape)
    example: {x: {dtype: float32, shape: [7], values: 1.0}, shape: [2, 3], strides: [1, 1], offset: 3}
    expected: '[0, 0, 0, 1.5, 0.25, 0.25, 0.25]'
    observed: '[0, 0, 0, 1.5, -1, 4, 0.25]'
  - operator: unique_consecutive.slices
    target: pt@compile
    versions: ==2.13.*
    reason: Along the axis of a vector, a result has another rank than its meta kernel promised, and an assertion fails.
    severity: high
    verdict: error
    symptoms: [AssertionError]
    message: wrong number of dimensions
    example: {x: {dtype: int64, values: [2, 2, 0, 0, 0]}, axis: -1}
    expected: a result
    observed: 'AssertionError: wrong number of dimensions1 for op: torch.ops.aten.unique_consecutive.default'
  - operator: xlog1py
    target: pt@compile
    versions: ==2.13.*
    reason: The decomposition takes the logarithm for a subnormal y as 0.
    severity: low
    symptoms: [flush]
    when: abs(y) < finfo.tiny
    satisfies: (got == 0) | (np.isinf(x) & np.isnan(got))
    example: {x: {dtype: float32, shape: [16], values: inf}, y: {dtype: float32, shape: [16], values: 1.0e-45}}
    expected: '[inf, inf, inf, inf, inf, inf, inf, inf, inf, inf, inf, inf, inf, inf, inf, inf]'
    observed: '[nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan]'
  - operator: flatten.column_major
    target: pt@compile
    versions: ==2.13.*
    reason: Dynamo unpacks a sliced range into its start, stop and step, in place of its elements.
    severity: high
    verdict: error
    symptoms: [TorchRuntimeError]
    message: call_method permute
    example: {x: {dtype: float32, values: [[1.0, 1.0, -2.0], [-1.0, -1.0, 0.0]]}}
    expected: a result
    observed: 'TorchRuntimeError: RuntimeError when making fake tensor call Explanation: Dynamo failed to run FX node with fake tensors'
  - operator: rrelu
    target: pt@compile
    versions: ==2.13.*
    reason: For an input with gaps in memory, Inductor expects the noise to have the input's strides, and an assertion fails.
    severity: high
    verdict: error
    through: [view]
    symptoms: [AssertionError]
    message: aten.uniform.default
    example: {x: {dtype: float32, shape: [50, 50], values: -1.0, strided: true}, lower: 0.125, upper: 1.0}
    expected: a result
    observed: 'AssertionError: expected size 50==50, stride 50==100 at dim=0'
  - operator: grouped_matmul
    also: [grouped_outer]
    target: pt@compile
    versions: ==2.13.*
    reason: 'The fake kernel takes only bfloat16, where the real one also takes float32 and float16.'
    severity: high
    verdict: error
    symptoms: [TorchRuntimeError]
    message: Expected inputs of BF16 type but got mat
    dtypes: [float32, float16]
    example: {weights: {dtype: float32, shape: [1, 8, 8], values: 0.0}, x: {dtype: float32, shape: [1, 8], values: 0.0}, rows: [1], owners: [0]}
    examples:
      grouped_outer: {y: {dtype: float32, shape: [2, 8], values: 0.0}, x: {dtype: float32, shape: [2, 8], values: 0.0}, rows: [0, 1, 0, 1], owners: [1, 3]}
    expected: a result
    observed: 'First wrong stage: Dynamo. It shows with backend="eager". TorchRuntimeError: RuntimeError when making fake tensor call E'
  - operator: int8_weight_matmul
    target: pt@compile
    versions: ==2.13.*
    reason: 'Its lowering asserts that the scale is a stored tensor, which a contiguous copy of a view is not yet.'
    severity: high
    verdict: error
    through: [view]
    symptoms: [InductorError]
    message: torch._inductor.ir.Pointwise
    example: {x: {dtype: float16, values: [[0.0]]}, weight: {dtype: int8, values: [[0], [0]]}, scale: {dtype: float16, values: [1.0, 1.0], view: expanded}}
    expected: a result
    observed: 'First wrong stage: Inductor. With backend="aot_eager_decomp_partition" the result is right. InductorError: LoweringExcep'
  - operator: scaled_matmul
    target: pt@compile
    versions: ==2.13.*
    reason: 'Its lowering demands a row-major and a column-major operand, which the CPU kernel does not need.'
    severity: high
    verdict: error
    symptoms: [InductorError]
    message: '_major, got stride'
    dtypes: [float32]
    example: {a: {dtype: float32, values: [[-183.11214]]}, b: {dtype: float32, values: [[361.86047, 106.63568]]}, scale_a: {dtype: float32, values: 411.92108}, scale_b: {dtype: float32, values: 916.34546}, by_row: false}
    expected: a result
    observed: 'First wrong stage: Inductor. With backend="aot_eager_decomp_partition" the result is right. InductorError: LoweringExcep'
