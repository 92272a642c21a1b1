format: 1
findings:
  - operator: elu
    target: ms
    versions: ==2.10.*
    reason: The vector loop has only five right digits for negative values.
    severity: high
    symptoms: [inexact, wrong]
    dtypes: [float32]
    when: x < 0
    within: 1e-5 * alpha
    example: {x: {dtype: float32, values: [1.0, 1.0, 1.0, 1.0, 1.0, -0.346, 1.0, 1.0]}, alpha: 1.0}
    expected: '[1, 1, 1, 1, 1, -0.2924875, 1, 1]'
    observed: '[1, 1, 1, 1, 1, -0.29248977, 1, 1]'
  - operator: adaptive_avg_pool1d
    also: [adaptive_avg_pool2d]
    target: pd
    versions: ==3.3.*
    reason: 'The count of a window is held in float16, and overflows past 65,519 elements.'
    severity: high
    symptoms: [inexact, wrong]
    dtypes: [float16]
    when: 'x[0, 0].size > 65504'
    satisfies: (got == 0) | np.isnan(got)
    example: {x: {dtype: float16, shape: [1, 1, 65520], values: 1.0}, size: 1}
    examples:
      adaptive_avg_pool2d: {x: {dtype: float16, shape: [1, 1, 32760, 2], values: 1.0}, size: [1, 1]}
    expected: '[[[1]]]'
    observed: '[[[0]]]'
  - operator: take
    also: [embedding, gather]
    target: pd
    versions: ==3.3.*
    reason: 'The gradients of repeated indices are added up in half precision, and the sum stalls.'
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [float16, bfloat16]
    computes_in: own
    example: {x: {dtype: bfloat16, values: [0.0]}, index: {dtype: int64, shape: [576], values: 0}}
    examples:
      embedding: {weight: {dtype: bfloat16, values: [[0.0]]}, index: {dtype: int64, shape: [288, 2], values: 0}}
      gather: {x: {dtype: bfloat16, values: [0.0]}, index: {dtype: int64, shape: [576], values: 0}, axis: 0}
    expected: '[68.75]'
    observed: '[66]'
  - operator: take
    also: [gather_nd, embedding]
    target: pt
    versions: ==2.13.*
    reason: 'The gradients of repeated indices are added up in half precision, and the sum stalls.'
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [float16, bfloat16]
    computes_in: own
    example: {x: {dtype: bfloat16, values: [0.0]}, index: {dtype: int64, shape: [576], values: 0}}
    examples:
      gather_nd: {x: {dtype: bfloat16, values: [0.0]}, index: {dtype: int64, shape: [576, 1], values: 0}, depth: 1}
      embedding: {weight: {dtype: bfloat16, values: [[-0.12792969]]}, index: {dtype: int64, shape: [326, 2], values: 0}}
    expected: '[68.75]'
    observed: '[66]'
  - operator: take
    also: [gather_nd, embedding, gather]
    target: tf
    versions: ==2.21.*
    reason: 'The gradients of repeated indices are added up in half precision, and the sum stalls.'
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [float16, bfloat16]
    computes_in: own
    example: {x: {dtype: bfloat16, values: [0.0]}, index: {dtype: int64, shape: [576], values: 0}}
    examples:
      gather_nd: {x: {dtype: bfloat16, values: [0.0]}, index: {dtype: int64, shape: [576, 1], values: 0}, depth: 1}
      embedding: {weight: {dtype: bfloat16, values: [[0.0]]}, index: {dtype: int64, shape: [288, 2], values: 0}}
      gather: {x: {dtype: bfloat16, values: [0.0]}, index: {dtype: int64, shape: [576], values: 0}, axis: 0}
    expected: '[68.75]'
    observed: '[66]'
  - operator: embedding_bag
    target: pt
    versions: ==2.13.*
    reason: 'The gradients of repeated indices are added up in half precision, and the sum stalls.'
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [float16, bfloat16]
    computes_in: own
    example: {weight: {dtype: float16, values: [[0.0]]}, index: {dtype: int64, shape: [2517, 2], values: 0}, mode: sum, per_sample_weights: null, padding_idx: null, bags: rows, allow_fast_lookup: false}
    expected: '[[575.5]]'
    observed: '[[564]]'
  - operator: layer_norm
    target: pt
    versions: ==2.13.*
    reason: 'The gradients of the weight and the bias are added up over the rows in half precision, and the sum stalls.'
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [float16, bfloat16]
    argument: [weight, bias]
    computes_in: own
    example: {x: {dtype: bfloat16, shape: [577, 1], values: 0.0}, bias: {dtype: bfloat16, values: [0.0]}, rank: 1, weight: null, eps: 1.0e-05}
    expected: '[67]'
    observed: '[64]'
  - operator: nanvar
    also: [nanmean]
    target: ms
    versions: ==2.10.*
    reason: 'The count of the elements is held in float16, and overflows past 65,519.'
    severity: high
    symptoms: [wrong]
    dtypes: [float16]
    when: x.size > 65504
    satisfies: (got == 0) | np.isnan(got)
    example: {x: {dtype: float16, shape: [65520], cycle: [1.0, -1.0, 2.0]}, axis: 0, keepdims: false}
    examples: {nanmean: {x: {dtype: float16, shape: [65520], cycle: [1.0, -1.0, 2.0]}, dtype: null, axes: null, keepdims: false}}
    expected: '1.5555556'
    observed: '0'
  - operator: binary_cross_entropy
    also: [nll_loss, kl_div]
    target: ms
    versions: ==2.10.*
    reason: 'The count of the elements is held in float16, and overflows past 65,519, so the mean is 0.'
    severity: high
    symptoms: [wrong]
    dtypes: [float16]
    when: reduction == 'mean' and x.size > 65504
    satisfies: (got == 0) | np.isnan(got)
    example: {x: {dtype: float16, shape: [65520], values: 0.77978515625}, target: {dtype: float16, shape: [65520], values: 1.0}, reduction: mean, weight: null}
    examples: {nll_loss: {x: {dtype: float16, shape: [65520, 1], cycle: [1.0, -1.0, 2.0]}, target: {dtype: int64, shape: [65520], values: 0}, weight: null, ignore_index: -100, reduction: mean, smoothing: 0.0}, kl_div: {x: {dtype: float16, shape: [65520], values: 0.0}, target: {dtype: float16, shape: [65520], cycle: [0.765625, 0.75341796875, 0.70556640625, 0.340087890625, 0.196533203125, 0.351806640625, 0.5185546875]}, reduction: mean, log_target: false}}
    expected: '0.24873684'
    observed: '0'
  - operator: nll_loss
    target: pt
    versions: ==2.13.*
    reason: 'The count of the elements is held in float16, and overflows past 65,519, so the mean is 0.'
    severity: high
    symptoms: [wrong]
    dtypes: [float16]
    when: reduction == 'mean' and x.size > 65504
    satisfies: (got == 0) | np.isnan(got)
    example: {x: {dtype: float16, shape: [65520, 1], cycle: [1.0, -1.0, 2.0]}, target: {dtype: int64, shape: [65520], values: 0}, weight: null, ignore_index: -100, reduction: mean, smoothing: 0.0}
    expected: '-0.6666667'
    observed: '-0.0'
    url: https://github.com/pytorch/pytorch/issues/61523
  - operator: soft_margin_loss
    also: [huber_loss, binary_cross_entropy, sigmoid_focal_loss, binary_cross_entropy_with_logits]
    target: tf
    versions: ==2.21.*
    reason: 'The count of the elements is held in float16, and overflows past 65,519, so the mean is 0.'
    severity: high
    symptoms: [wrong]
    dtypes: [float16]
    when: reduction == 'mean' and x.size > 65504
    satisfies: (got == 0) | np.isnan(got)
    example: {x: {dtype: float16, shape: [65520], values: 0.0}, positive: {dtype: bool, shape: [65520], values: false}, reduction: mean}
    examples: {huber_loss: {x: {dtype: float16, shape: [65520], values: 0.0}, target: {dtype: float16, shape: [65520], values: 1.0}, delta: 1.0, weight: null, reduction: mean}, binary_cross_entropy: {x: {dtype: float16, shape: [65520], values: 0.77978515625}, target: {dtype: float16, shape: [65520], values: 1.0}, reduction: mean, weight: null}, sigmoid_focal_loss: {x: {dtype: float16, shape: [65520], values: 0.0}, target: {dtype: float16, shape: [65520], values: 0.0}, alpha: 0.25, gamma: 2.0, reduction: mean, smoothing: 0.0, normalizer: null}, binary_cross_entropy_with_logits: {x: {dtype: float16, shape: [65520], values: 0.0}, target: {dtype: float16, shape: [65520], values: 0.0}, pos_weight: null, reduction: mean, weight: null, smoothing: 0.0}}
    expected: '0.6931472'
    observed: '0'
  - operator: conv_transpose3d
    also: [conv_transpose1d, conv_transpose2d, conv3d]
    target: tf
    versions: ==2.21.*
    reason: 'A long float16 product rounds its running sum to float16 after each block of terms, so the error grows with the channels.'
    severity: high
    symptoms: [inexact, wrong]
    dtypes: [float16]
    when: weight.size > 255
    computes_in: own
    unstable: true
    example: {x: {dtype: float16, shape: [1, 8192, 1, 1, 1], values: 0.7}, weight: {dtype: float16, shape: [8192, 1, 1, 1, 1], values: 1.0}, bias: null, groups: 1, stride: 1, padding: 0, output_padding: 0, dilation: 1}
    examples:
      conv_transpose1d: {x: {dtype: float16, shape: [1, 8192, 1], values: 0.7}, weight: {dtype: float16, shape: [8192, 1, 1], values: 1.0}, bias: null, groups: 1, stride: 1, padding: 0, output_padding: 0, dilation: 1}
      conv_transpose2d: {x: {dtype: float16, shape: [1, 8192, 1, 1], values: 0.7}, weight: {dtype: float16, shape: [8192, 1, 1, 1], values: 1.0}, bias: null, groups: 1, stride: 1, padding: 0, output_padding: 0, dilation: 1}
      conv3d: {x: {dtype: float16, shape: [1, 8192, 1, 1, 1], values: 0.7}, weight: {dtype: float16, shape: [1, 8192, 1, 1, 1], values: 1.0}, bias: null, groups: 1, stride: 1, padding: 0, dilation: 1}
    expected: '[[[[[5736]]]]]'
    observed: '[[[[[5968]]]]]'
  - operator: scaled_dot_product_attention
    also: [masked_attention]
    target: tf
    versions: ==2.21.*
    reason: 'A long float16 product rounds its running sum to float16 after each block of terms, so the error grows with the keys or their width.'
    severity: high
    symptoms: [inexact, wrong]
    dtypes: [float16]
    when: max(k.shape[2:]) > 255
    computes_in: own
    unstable: true
    example: {q: {dtype: float16, shape: [1, 1, 1, 2], values: 0.0}, k: {dtype: float16, shape: [1, 1, 3000, 2], values: 0.0}, v: {dtype: float16, shape: [1, 1, 3000, 2], values: 1.0}, per_row: false, mask: null, causal: false, scale: null}
    expected: '[[[[1, 1]]]]'
    observed: '[[[[0.9604492, 0.9604492]]]]'
  - operator: sparsemax
    target: tf
    versions: ==2.21.*
    reason: 'The logits are added up without a shift, and the rounding of that sum is left in the small shares.'
    severity: high
    symptoms: [inexact, wrong]
    within: 'np.abs(x).max() * finfo.eps * x.shape[axis] / 4'
    example: {x: {dtype: float32, shape: [3196, 2], cycle: [9.9, -1.4, 4.4, 6.1, -0.5, 3.7, 5.5]}, axis: 0}
    expected: '[0.0021881838, 0.0021881838, 0.0021881838, 0.0021881838, 0.0021881838, 0.0021881838] at [[0, 0], [3, 1], [7, 0], [10, 1], [14, 0], [17, 1]]'
    observed: '[0.0022335052, 0.0022335052, 0.0022335052, 0.0022335052, 0.0022335052, 0.0022335052] at [[0, 0], [3, 1], [7, 0], [10, 1], [14, 0], [17, 1]]'
  - operator: conv_transpose3d
    target: jx
    versions: ==0.7.*
    reason: 'The gradient of a broadcast bias is added up in bfloat16, and the sum stalls.'
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [bfloat16]
    argument: [bias]
    computes_in: own
    example: {x: {dtype: bfloat16, values: [[[[[0.16796875, 0.18066406], [0.45117188, -1.125], [0.84375, -0.734375]], [[-1.046875, -0.39257812], [0.17480469, 0.7890625], [-0.38671875, -0.01586914]], [[-0.640625, -0.65625], [0.100097656, 2.359375], [0.46289062, 0.98828125]], [[-0.98828125, 0.97265625], [-0.53125, -1.34375], [-0.7265625, 0.26171875]]]], [[[[-0.42382812, 0.38867188], [0.3125, 0.057617188], [-0.56640625, -1.0859375]], [[0.87890625, -1.5625], [-0.84375, 0.8515625], [0.625, 0.53515625]], [[-0.7109375, 0.875], [0.26757812, -0.46289062], [-1.3125, -2.5625]], [[0.85546875, 0.62109375], [-1.65625, 2.34375], [0.53515625, 0.40820312]]]], [[[[-2.65625, 0.734375], [1.921875, -1.7421875], [1.0703125, 0.328125]], [[2.125, 3.0625], [0.049804688, 1.0625], [-0.19042969, -2.0625]], [[0.86328125, 0.13671875], [-0.20117188, -1.296875], [0.60546875, -1.5859375]], [[0.67578125, -2.125], [-0.49414062, 0.11816406], [-0.09863281, 1.4609375]]]]]}, weight: {dtype: bfloat16, values: [[[[[-1.5703125, -1.7421875, -1.9765625], [2.453125, -1.25, 1.0234375]], [[0.37695312, -1.78125, -0.56640625], [0.16796875, 0.94921875, 0.98046875]]], [[[-0.08544922, 0.68359375, 0.64453125], [-1.0234375, 0.328125, -0.96484375]], [[-1.828125, -0.48632812, -0.703125], [0.2109375, 0.1796875, 0.21289062]]]]]}, bias: {dtype: bfloat16, values: [-0.21386719, -0.57421875]}, stride: 2, padding: 1, output_padding: 1, sized: true, groups: 1, dilation: 2, other_format: true}
    expected: '[96.75, 101]'
    observed: '[64.5, 65]'
  - operator: nanmean
    target: jx
    versions: ==0.7.*
    reason: 'The count of the elements is held in float16, where it overflows, so a long mean is 0.'
    severity: high
    symptoms: [wrong]
    dtypes: [float16]
    when: x.size > finfo.max
    satisfies: got == 0
    example: {x: {dtype: float16, shape: [65539], values: 0.5}}
    expected: '0.5'
    observed: '0'
