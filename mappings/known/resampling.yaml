format: 1
findings:
  - operator: affine_grid
    target: pd
    versions: ==3.3.*
    reason: A theta of the wrong shape gives a grid instead of an error.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    outside: the last axis of theta is one too long
    example: {theta: {dtype: float32, shape: [1, 2, 4], values: 0.0}, size: [2, 4], align_corners: false}
    expected: an exception
    observed: the last axis of theta is one too long, and the call returns a result instead of raising
  - operator: grid_sample
    also: [grid_sample_3d]
    target: pd
    versions: ==3.3.*
    reason: A coordinate that is clipped to the border, after a reflection or on an axis of length 1, keeps a gradient, although the sample no longer depends on it.
    severity: high
    check: gradient
    argument: [grid]
    symptoms: [inexact, wrong]
    when: mode == 'bilinear' and not align_corners and (padding_mode == 'reflection' or padding_mode == 'border' and 1 in x.shape[2:])
    satisfies: expected == 0
    example: {x: {dtype: float32, values: [[[[-1.0]], [[-2.0]]]]}, grid: {dtype: float32, values: [[[[1.0, 1.0], [0.0, 2.0]]]]}, mode: bilinear, padding_mode: reflection, align_corners: false}
    expected: '[[[[0, 0], [0, 0]]]]'
    observed: '[[[[0, 0], [0.5, -0.5]]]]'
  - operator: grid_sample
    target: ms
    versions: ==2.10.*
    reason: float64 input is sampled in float32, so the result has seven digits.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [[[[-8.910844927201529]]]]}, grid: {dtype: float64, values: [[[[1.7875, 0.43298]]]]}, mode: bilinear, padding_mode: zeros, align_corners: false}
    expected: '[[[[-0.7418094615718647]]]]'
    observed: '[[[[-0.7418097853660583]]]]'
  - operator: grid_sample
    target: ms
    versions: ==2.10.*
    reason: Reflection with align_corners on an axis of length 1 kills the process in the backward pass.
    severity: high
    verdict: crash
    check: gradient
    symptoms: [SIGSEGV]
    when: padding_mode == 'reflection' and align_corners and 1 in x.shape[2:]
    example: {x: {dtype: float32, values: [[[[0.0, 0.0, 0.0]]]]}, grid: {dtype: float32, values: [[[[0.0, 0.0]]]]}, mode: bilinear, padding_mode: reflection, align_corners: true}
    expected: a result
    observed: 'SIGSEGV: the process was killed'
  - operator: grid_sample
    target: ms
    versions: ==2.10.*
    reason: Reflection with align_corners on an axis of length 1 divides by zero in the backward pass.
    severity: high
    check: gradient
    symptoms: [nan]
    when: padding_mode == 'reflection' and align_corners and 1 in x.shape[2:]
    example: {x: {dtype: float64, values: [[[[0.0]]]]}, grid: {dtype: float64, values: [[[[0.0, 0.0]]]]}, mode: bilinear, padding_mode: reflection, align_corners: true}
    expected: '[[[[1.5]]]]'
    observed: '[[[[nan]]]]'
  - operator: interpolate_bicubic
    target: tf
    versions: ==2.21.*
    reason: The cubic weights come from a table of 1024 steps, so results are off by up to a thousandth of the inputs.
    severity: high
    when: not ref.resampling.is_dyadic(x, size, align_corners)
    satisfies: np.isclose(got, ref.resampling.cubic(x, size, align_corners, -0.75 if align_corners else -0.5, not align_corners), 0, 2e-3 * abs(x[np.isfinite(x)]).max(initial=0), True)
    example: {x: {dtype: float32, values: [[[[0.0, 1.0]]]]}, size: [1, 8], align_corners: true}
    expected: '[[[[0, 0.12099125, 0.2638484, 0.41982508, 0.5801749, 0.7361516, 0.87900877, 1]]]]'
    observed: '[[[[0, 0.12073078, 0.26429045, 0.41998094, 0.58001906, 0.7357095, 0.87926924, 1]]]]'
  - operator: interpolate_bicubic
    target: tf
    versions: ==2.21.*
    reason: The cubic weights come from a table of 1024 steps, so results are off by up to a thousandth of the inputs.
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    when: not ref.resampling.is_dyadic(x, size, align_corners)
    within: 0.5 * np.prod(size)
    example: {x: {dtype: float32, shape: [1, 1, 1, 5], values: 1.0}, size: [8, 7], align_corners: true}
    expected: '[[[[3.3611112, 1.6666666, 1.3888888, 1.5833334, -0.25]]]]'
    observed: '[[[[3.3616402, 1.667643, 1.3862844, 1.5844321, -0.24999988]]]]'
  - operator: interpolate_bicubic
    target: ms
    versions: ==2.10.*
    reason: The cubic weights come from a table of 1024 steps, so results are off by up to a thousandth of the inputs.
    severity: high
    when: not ref.resampling.is_dyadic(x, size, align_corners)
    satisfies: np.isclose(got, ref.resampling.cubic(x, size, align_corners, -0.75 if align_corners else -0.5, not align_corners), 0, 2e-3 * abs(x[np.isfinite(x)]).max(initial=0), True)
    example: {x: {dtype: float32, values: [[[[0.0, 1.0]]]]}, size: [1, 8], align_corners: true}
    expected: '[[[[0, 0.12099125, 0.2638484, 0.41982508, 0.5801749, 0.7361516, 0.87900877, 1]]]]'
    observed: '[[[[0, 0.12073078, 0.26429045, 0.41998094, 0.58001906, 0.7357095, 0.87926924, 1]]]]'
  - operator: interpolate_bicubic
    target: ms
    versions: ==2.10.*
    reason: The cubic weights come from a table of 1024 steps, so results are off by up to a thousandth of the inputs.
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    when: not ref.resampling.is_dyadic(x, size, align_corners)
    within: 0.5 * np.prod(size)
    example: {x: {dtype: float32, shape: [1, 1, 1, 5], values: 1.0}, size: [8, 7], align_corners: true}
    expected: '[[[[3.3611112, 1.6666666, 1.3888888, 1.5833334, -0.25]]]]'
    observed: '[[[[3.36164, 1.6676428, 1.3862851, 1.5844316, -0.24999976]]]]'
  - operator: interpolate_bicubic
    target: ms
    versions: ==2.10.*
    reason: float64 input is resized in float32, so the result has seven digits.
    severity: medium
    dtypes: [float64]
    behaves_as: ref.resampling.cubic(x, size, align_corners, -0.75 if align_corners else -0.5, not align_corners)
    computes_in: float32
    example: {x: {dtype: float64, values: [[[[9.999999999999999e-10, -56.23413251903491, -708.3964185322641, 5.6234132519034905e-08]]]]}, size: [6, 2], align_corners: false}
    expected: '[[[[11.899366227644112, -371.7255078685432], [11.899366227644112, -371.7255078685432], [11.899366227644112, -371.7255078685432], [11.899366227644112, -371.7255078685432], [11.899366227644112, -371.7255078685432], [11.899366227644112, -371.7255078685432]]]]'
    observed: '[[[[11.899368286132812, -371.72552490234375], [11.899368286132812, -371.72552490234375], [11.899368286132812, -371.72552490234375], [11.899368286132812, -371.72552490234375], [11.899368286132812, -371.72552490234375], [11.899368286132812, -371.72552490234375]]]]'
  - operator: interpolate_bicubic
    target: tf
    versions: ==2.21.*
    reason: A half-precision image gets no gradient.
    severity: high
    check: gradient
    symptoms: [missing]
    dtypes: [float16, bfloat16]
    example: {x: {dtype: float16, values: [[[[0.0]]]]}, size: [1, 1], align_corners: false}
    expected: '[[[[1.5]]]]'
    observed: '[[[[0]]]]'
  - operator: interpolate_bicubic
    target: pd
    versions: ==3.3.*
    reason: An axis that is resized to length 1 gets the scale 0, so its first pixel is sampled in place of its centre.
    severity: high
    when: not align_corners and any(np.equal(size, 1) & np.greater(x.shape[2:], 1))
    satisfies: (abs(got) <= 1.6 * abs(x[np.isfinite(x)]).max(initial=0)) | ~np.isfinite(got) & ~np.isfinite(x).all()
    example: {x: {dtype: float32, values: [[[[0.0, 1.0]]]]}, size: [1, 1], align_corners: false}
    expected: '[[[[0.5]]]]'
    observed: '[[[[-0.09375]]]]'
  - operator: interpolate_bilinear
    also: [interpolate_linear]
    target: tf
    versions: ==2.21.*
    reason: It computes a + (b - a) * t, which is NaN beside an infinity and overflows between huge values of opposite sign.
    severity: low
    symptoms: [nan, inf]
    inputs: [inf, huge]
    example: {x: {dtype: float32, values: [[[[inf, 0.0], [0.0, 0.0]]]]}, size: [1, 1], align_corners: false}
    examples:
      interpolate_linear: {x: {dtype: float32, values: [[[-inf, 0.0]]]}, size: [1], align_corners: false}
      interpolate_bilinear.fitted: {x: {dtype: float32, values: [[[[0.0, 0.0, 0.0, -inf, 0.0], [0.0, 0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0, 0.0]]]]}, bounds: [3, 3], size: [2, 3]}
    expected: '[[[[inf]]]]'
    observed: '[[[[nan]]]]'
  - operator: interpolate_bilinear
    also: [interpolate_linear]
    target: ms
    versions: ==2.10.*
    reason: It computes a + (b - a) * t, which is NaN beside an infinity and overflows between huge values of opposite sign.
    severity: low
    symptoms: [nan, inf]
    inputs: [inf, huge]
    example: {x: {dtype: float32, values: [[[[inf, 0.0], [0.0, 0.0]]]]}, size: [1, 1], align_corners: false}
    examples:
      interpolate_bilinear.scaled: {x: {dtype: float32, values: [[[[0.0, 0.0], [inf, 0.0]]]]}, scale: 2.0, recompute: true, size: [4, 4], align_corners: false}
      interpolate_linear: {x: {dtype: float32, values: [[[-inf, 0.0]]]}, size: [7], align_corners: false}
    expected: '[[[[inf]]]]'
    observed: '[[[[nan]]]]'
  - operator: interpolate_bilinear
    target: pd
    versions: ==3.3.*
    reason: An axis that is resized to length 1 gets the scale 0, so its first pixel is sampled in place of its centre.
    severity: high
    when: not align_corners and any(np.equal(size, 1) & np.greater(x.shape[2:], 1))
    satisfies: np.isclose(got, reference(x=x[:, :, :1 if size[0] == 1 else None, :1 if size[1] == 1 else None]), 0, 8 * max(finfo.eps, 2e-7) * abs(x[np.isfinite(x)]).max(initial=0), True) | ~np.isfinite(got) & ~np.isfinite(x).all()
    example: {x: {dtype: float32, values: [[[[0.0, 1.0]]]]}, size: [1, 1], align_corners: false}
    examples:
      interpolate_bilinear.scaled: {x: {dtype: float32, values: [[[[0.0, 1.0], [2.0, 3.0]]]]}, scale: 0.5, recompute: true, size: [1, 1], align_corners: false}
    expected: '[[[[0.5]]]]'
    observed: '[[[[0]]]]'
    url: https://github.com/PaddlePaddle/Paddle/issues/46214
  - operator: interpolate_bilinear
    also: [interpolate_bicubic]
    target: pd
    versions: ==3.3.*
    reason: An axis that is resized to length 1 gets the scale 0, so its first pixel is sampled in place of its centre.
    severity: high
    check: gradient
    when: not align_corners and any(np.equal(size, 1) & np.greater(x.shape[2:], 1))
    within: 2.5 * np.prod(size)
    example: {x: {dtype: float32, shape: [1, 1, 4, 6], values: 0.0}, size: [8, 1], align_corners: false}
    examples:
      interpolate_bilinear.scaled: {x: {dtype: float32, values: [[[[0.0, 0.0], [0.0, 0.0]]]]}, align_corners: false, scale: 0.5, recompute: false, as_layer: false, size: [1, 1]}
    expected: '[[[[0, 0, 0.8125, 0.8125, 0, 0], [0, 0, 0.75, 0.75, 0, 0], [0, 0, -0.625, -0.625, 0, 0], [0, 0, 0.8125, 0.8125, 0, 0]]]]'
    observed: '[[[[1.625, 0, 0, 0, 0, 0], [1.5, 0, 0, 0, 0, 0], [-1.25, 0, 0, 0, 0, 0], [1.625, 0, 0, 0, 0, 0]]]]'
    url: https://github.com/PaddlePaddle/Paddle/issues/46214
  - operator: interpolate_bilinear
    also: [interpolate_linear]
    target: ms
    versions: ==2.10.*
    reason: Coordinates and weights are computed in float32, so a float64 result has seven digits.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [[[[-100.0, 52.0]]]]}, size: [8, 4], align_corners: true}
    examples:
      interpolate_bilinear.scaled: {x: {dtype: float64, values: [[[[0.0], [0.0], [1.0], [0.0]]]]}, scale: 1.5, recompute: true, size: [6, 1], align_corners: false}
    expected: '[1.3333333333333333, 1.3333333333333333, 1.3333333333333333, 1.3333333333333333, 1.3333333333333333, 1.3333333333333333] at [[0, 0, 0, 2], [0, 0, 1, 2], [0, 0, 2, 2], [0, 0, 3, 2], [0, 0, 4, 2], [0, 0, 5, 2]]'
    observed: '[1.333336353302002, 1.333336353302002, 1.333336353302002, 1.333336353302002, 1.333336353302002, 1.333336353302002] at [[0, 0, 0, 2], [0, 0, 1, 2], [0, 0, 2, 2], [0, 0, 3, 2], [0, 0, 4, 2], [0, 0, 5, 2]]'
  - operator: interpolate_bilinear_antialias
    also: [interpolate_bicubic_antialias]
    target: pt
    versions: ==2.13.*
    reason: With antialiasing and an output of width 1, every row repeats the first.
    severity: high
    symptoms: [inexact, wrong, finite, nan, inf]
    when: size[1] == 1 and size[0] not in (1, x.shape[2])
    satisfies: (got == got[:, :, :1]) | np.isnan(got) & np.isnan(got[:, :, :1])
    example: {x: {dtype: float32, values: [[[[1.0], [0.0], [0.0]]]]}, size: [2, 1]}
    examples:
      interpolate_bicubic_antialias: {x: {dtype: float32, values: [[[[0.0], [1.0]]]]}, size: [5, 1]}
    expected: '[[[[0.625], [0]]]]'
    observed: '[[[[0.625], [0.625]]]]'
  - operator: interpolate_bilinear_antialias
    also: [interpolate_bicubic_antialias]
    target: pd
    versions: ==3.3.*
    reason: Coordinates and weights are computed in float32, so a float64 result has seven digits.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [[[[0.0, -3.0, 0.0]]]]}, size: [5, 5]}
    examples:
      interpolate_bicubic_antialias: {x: {dtype: float64, values: [[[[0.0, 1.0]]]]}, size: [4, 3]}
    expected: '[-1.2, -1.2, -1.2, -1.2, -1.2] at [[0, 0, 0, 3], [0, 0, 1, 3], [0, 0, 2, 3], [0, 0, 3, 3], [0, 0, 4, 3]]'
    observed: '[-1.199999749660492, -1.199999749660492, -1.199999749660492, -1.199999749660492, -1.199999749660492] at [[0, 0, 0, 3], [0, 0, 1, 3], [0, 0, 2, 3], [0, 0, 3, 3], [0, 0, 4, 3]]'
  - operator: interpolate_bilinear_antialias
    also: [interpolate_bicubic_antialias]
    target: tf
    versions: ==2.21.*
    reason: The backward pass takes only a float32 image, although the forward pass takes half precision.
    severity: high
    verdict: error
    check: gradient
    message: cannot compute ScaleAndTranslateGrad
    dtypes: [float16, bfloat16]
    example: {x: {dtype: float16, values: [[[[0.0]]]]}, size: [1, 1]}
    examples:
      interpolate_bicubic_antialias: {x: {dtype: float16, values: [[[[0.0]]]]}, size: [1, 1]}
    expected: a result
    observed: 'InvalidArgumentError: cannot compute ScaleAndTranslateGrad as input #1(zero-based) was expected to be a float tensor but'
  - operator: interpolate_linear
    also: [interpolate_bilinear, interpolate_bilinear.layer, interpolate_bicubic, interpolate_trilinear]
    target: pd
    versions: ==3.3.*
    reason: Coordinates and weights are computed in float32, so a float64 result has seven digits.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [[[3.0, 0.0]]]}, size: [7], align_corners: false}
    examples:
      interpolate_bilinear.scaled: {x: {dtype: float64, values: [[[[0.0], [0.0], [1.0], [0.0]]]]}, scale: 1.5, recompute: true, size: [6, 1], align_corners: false}
      interpolate_bilinear: {x: {dtype: float64, values: [[[[0.0, 1.0]]]]}, size: [8, 4], align_corners: true}
      interpolate_bicubic: {x: {dtype: float64, values: [[[[0.0, 1.0]]]]}, size: [6, 6], align_corners: false}
      interpolate_trilinear: {x: {dtype: float64, values: [[[[[0.0, 0.0, 0.0, 1.0]]]]]}, size: [3, 2, 3], align_corners: false}
    expected: '[[[3, 3, 2.357142857142857, 1.5, 0.6428571428571429, 0, 0]]]'
    observed: '[[[3, 3, 2.357142761349678, 1.4999998658895493, 0.6428569704294205, 0, 0]]]'
  - operator: interpolate_linear
    target: pd
    versions: ==3.3.*
    reason: For an output of length 1 the backward pass gives the whole gradient to the first element.
    severity: high
    check: gradient
    when: size[0] == 1
    behaves_as: x[..., :1]
    example: {x: {dtype: float64, values: [[[0.0, 0.0]]]}, size: [1], align_corners: false}
    expected: '[[[0.75, 0.75]]]'
    observed: '[[[1.5, 0]]]'
  - operator: pad_constant
    also: [pad_circular, pad_reflect, pad_replicate]
    target: ms
    versions: ==2.10.*
    reason: mindspore.ops.pad raises when the result is empty.
    severity: medium
    verdict: error
    symptoms: [ValueError]
    message: the output size must be greater than
    inputs: [empty]
    example: {x: {dtype: float32, shape: [1, 1, 0], values: []}, pad: [0, 0], value: 0}
    examples:
      pad_circular: {x: {dtype: float32, shape: [1, 1, 0], values: []}, pad: [0, 0]}
    expected: a result
    observed: 'ValueError: For primitive[PadV3], the output size must be greater than 0, but got 0. -----------------------------------'
  - operator: interpolate_nearest.scaled
    target: pt
    versions: ==2.13.*
    reason: An axis whose size the scale factor leaves as it is gets copied, although the factor gives other positions to sample.
    severity: high
    when: not recompute and any(np.equal(size, x.shape[2:]))
    behaves_as: ref.resampling.nearest(x, size, False, ref.resampling.unscaled_where_unchanged(x, size, scale))
    example: {x: {dtype: float32, values: [[[[0.0, 1.0]]]]}, scale: 1.25, recompute: false, size: [1, 2]}
    expected: '[[[[0, 0]]]]'
    observed: '[[[[0, 1]]]]'
  - operator: interpolate_nearest.scaled
    target: pd
    versions: ==3.3.*
    reason: An image whose size the scale factor leaves as it is gets copied, although the factor gives other positions to sample.
    severity: high
    when: not recompute and all(np.equal(size, x.shape[2:]))
    behaves_as: x
    example: {x: {dtype: float32, values: [[[[0.0, 1.0]]]]}, scale: 1.25, recompute: false, size: [1, 2]}
    expected: '[[[[0, 0]]]]'
    observed: '[[[[0, 1]]]]'
  - operator: interpolate_bilinear.scaled
    target: pt
    versions: ==2.13.*
    reason: An axis whose size the scale factor leaves as it is gets copied, although the factor gives other positions to sample.
    severity: high
    when: not recompute and not align_corners and any(np.equal(size, x.shape[2:]))
    behaves_as: ref.resampling.linear(x, size, False, ref.resampling.unscaled_where_unchanged(x, size, scale))
    example: {x: {dtype: float32, values: [[[[0.0, 1.0]]]]}, scale: 1.25, recompute: false, size: [1, 2], align_corners: false}
    expected: '[[[[0, 0.7]]]]'
    observed: '[[[[0, 1]]]]'
    firm: false
  - operator: interpolate_bilinear.scaled
    target: pd
    versions: ==3.3.*
    reason: An image whose size the scale factor leaves as it is gets copied, although the factor gives other positions to sample.
    severity: high
    when: not recompute and not align_corners and all(np.equal(size, x.shape[2:]))
    behaves_as: x
    example: {x: {dtype: float32, values: [[[[0.0, 1.0]]]]}, scale: 1.25, recompute: false, size: [1, 2], align_corners: false}
    expected: '[[[[0, 0.7]]]]'
    observed: '[[[[0, 1]]]]'
  - operator: grid_sample
    target: pt
    versions: ==2.13.*
    reason: 'The cubic weights are computed in half precision, where their polynomials cancel.'
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [float16, bfloat16]
    when: mode == 'bicubic'
    argument: [x]
    within: '16 * finfo.eps * max(1, abs(expected).max())'
    example: {x: {dtype: bfloat16, values: [[[[0.43359375], [1.3828125], [-1.1484375], [-1.828125]]]]}, grid: {dtype: bfloat16, values: [[[[-1.6328125, 0.057861328]]]]}, mode: bicubic, padding_mode: reflection, align_corners: true}
    expected: '[[[[-0.11271304], [0.7167419], [1.0560336], [-0.1600625]]]]'
    observed: '[[[[-0.1640625], [0.734375], [1.046875], [-0.140625]]]]'
