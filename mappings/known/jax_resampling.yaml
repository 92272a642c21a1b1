format: 1
findings:
  - operator: interpolate_linear
    also: [interpolate_bilinear, interpolate_bilinear.*, interpolate_trilinear, interpolate_bicubic, interpolate_bilinear_antialias, interpolate_bicubic_antialias]
    target: jx
    versions: ==0.7.*
    reason: Each axis is multiplied by a full matrix of weights, whose zeros turn one infinity or NaN into NaN all over its channel.
    severity: low
    symptoms: [nan]
    when: ~np.isfinite(x).all(tuple(range(2, x.ndim)), keepdims=True)
    example: {x: {dtype: float32, values: [[[inf, 0.0, 0.0, 0.0]]]}, size: [2], align_corners: false}
    examples:
      interpolate_bilinear: {x: {dtype: float32, values: [[[[inf, 0.0, 0.0, 0.0]]]]}, size: [1, 2], align_corners: false}
      interpolate_bilinear.scaled: {x: {dtype: float32, values: [[[[inf, 0.0, 0.0, 0.0]]]]}, scale: 2.0, size: [2, 8], recompute: true, align_corners: false}
      interpolate_trilinear: {x: {dtype: float32, values: [[[[[inf, 0.0, 0.0, 0.0]]]]]}, size: [1, 1, 2], align_corners: false}
      interpolate_bicubic: {x: {dtype: float32, values: [[[[inf, 0.0, 0.0, 0.0, 0.0, 0.0]]]]}, size: [1, 2], align_corners: false}
      interpolate_bilinear_antialias: {x: {dtype: float32, values: [[[[inf, 0.0, 0.0, 0.0]]]]}, size: [1, 2]}
      interpolate_bicubic_antialias: {x: {dtype: float32, values: [[[[inf, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]]]]}, size: [1, 4]}
    expected: '[[[inf, 0]]]'
    observed: '[[[inf, nan]]]'
