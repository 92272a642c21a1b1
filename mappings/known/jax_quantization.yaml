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
