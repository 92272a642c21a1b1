format: 1
findings:
  - operator: view_as_complex
    target: jx
    versions: ==0.7.*
    reason: A view as complex numbers is computed as real + 1j * imag, so an imaginary part that is not finite makes the real one NaN.
    severity: low
    symptoms: [nan, wrong]
    behaves_as: x[..., 0] + 1j * x[..., 1]
    example: {x: {dtype: float32, values: [0.0, inf]}}
    expected: 0.0+infj
    observed: nan+infj
