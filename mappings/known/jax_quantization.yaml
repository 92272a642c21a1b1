format: 1
findings:
  - operator: to_float8
    target: jx
    versions: ==0.7.*
    reason: It rounds twice, as if through float16, so a value just short of a tie goes to the further neighbour.
    severity: high
    dtypes: [float32, float64]
    satisfies: got == ref.quantization.to_float8(x.astype('float16').astype(float), format)
    example: {x: {dtype: float32, values: [59.995]}, format: float8_e5m2}
    expected: '[56]'
    observed: '[64]'
  - operator: fake_quantize_float8
    target: jx
    versions: ==0.7.*
    reason: 'It rounds twice, as if through float16, so a value just short of a tie goes to the further neighbour.'
    severity: high
    verdict: disagree
    dtypes: [float32, float64]
    behaves_as: reference(x=(x / scale).astype('float16').astype(float) * scale)
    example: {x: {dtype: float32, values: [-9.001]}, format: float8_e5m2, scale: 1.0, largest: 57344.0}
    expected: '[-10]'
    observed: '[-8]'
  - operator: scaled_matmul
    target: jx
    versions: ==0.7.*
    reason: 'Its casts round twice, as if through float16, so a value just short of a tie goes to the further neighbour.'
    severity: high
    verdict: disagree
    dtypes: [float32]
    behaves_as: 'reference(a=a.astype(''float16'').astype(float), b=b.astype(''float16'').astype(float))'
    example: {a: {dtype: float32, values: [[1.0]]}, b: {dtype: float32, values: [[-91.986]]}, scale_a: {dtype: float32, values: 1.0}, scale_b: {dtype: float32, values: 1.0}, by_row: false}
    expected: '[[-88]]'
    observed: '[[-96]]'
