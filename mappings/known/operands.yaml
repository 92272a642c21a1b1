format: 1
findings:
  - operator: eq
    target: pd
    versions: ==3.3.*
    reason: A Python float is cast to the integer or boolean tensor's dtype before it is compared.
    severity: high
    through: [scalar]
    symptoms: [inexact, wrong]
    dtypes: [int32, int64, int16, int8, uint8, bool]
    when: 'dtypes[''y''] == ''float64'''
    behaves_as: 'reference(y=y.astype(dtypes[''x'']))'
    example: {x: {dtype: int64, values: [2]}, y: {dtype: float64, values: 2.9}, usage: {mixed: true, scalar: y}}
    expected: '[False]'
    observed: '[True]'
  - operator: floor_divide
    target: pd
    versions: ==3.3.*
    reason: 'A half-precision tensor and a Python number give float32, where the other arithmetic keeps the tensor''s dtype.'
    severity: high
    check: dtype
    through: [scalar]
    symptoms: [dtype]
    dtypes: [float16, bfloat16]
    example: {x: {dtype: float16, values: [0.0]}, y: {dtype: float64, values: 1.0}, usage: {mixed: true, scalar: y}}
    expected: dtype float16 or float64
    observed: dtype float32
  - operator: hypot
    also: [logaddexp]
    target: pd
    versions: ==3.3.*
    reason: 'One operand is worked on in its own narrow dtype before the two are promoted, so the wide result has few right digits.'
    severity: high
    through: [mixed]
    symptoms: [inexact, wrong]
    within: 4 * 2.0**-7 * (abs(expected) + 1) if 'bfloat16' in dtypes.values() else 4 * 2.0**-10 * (abs(expected) + 1) if 'float16' in dtypes.values() else 4 * 2.0**-23 * (abs(expected) + 1)
    example: {x: {dtype: float32, values: [0.6]}, y: {dtype: float64, values: [0.0]}, usage: {mixed: true}}
    examples:
      logaddexp: {x: {dtype: float32, values: [0.0]}, y: {dtype: float64, values: 0.0}, usage: {mixed: true}}
    expected: '[0.6000000238418579]'
    observed: '[0.6000000119209289]'
  - operator: ge
    also: [gt, le, lt, fmod, remainder, floor_divide, trunc_divide]
    target: pt
    versions: ==2.13.*
    reason: 'A Python integer or a 0-d tensor that the other operand''s dtype cannot hold is wrapped into it, with no error.'
    severity: high
    through: [mixed]
    symptoms: [inexact, wrong]
    dtypes: [int8, uint8]
    when: '(y < np.iinfo(dtypes[''x'']).min) | (y > np.iinfo(dtypes[''x'']).max)'
    behaves_as: 'reference(x=x.astype(dtypes[''x'']), y=y.astype(dtypes[''x'']))'
    example: {x: {dtype: int8, values: [0]}, y: {dtype: int64, values: 200}, usage: {mixed: true}}
    examples:
      gt: {x: {dtype: int8, values: [0]}, y: {dtype: int64, values: 200}, usage: {mixed: true}}
      le: {x: {dtype: int8, values: [0]}, y: {dtype: int64, values: 200}, usage: {mixed: true}}
      lt: {x: {dtype: int8, values: [0]}, y: {dtype: int64, values: 200}, usage: {mixed: true}}
      fmod: {x: {dtype: uint8, values: [1]}, y: {dtype: int64, values: -1}, usage: {mixed: true}}
      remainder: {x: {dtype: int8, values: [1]}, y: {dtype: int64, values: 200}, usage: {mixed: true}}
      floor_divide: {x: {dtype: int8, values: [1]}, y: {dtype: int64, values: 200}, usage: {mixed: true}}
      trunc_divide: {x: {dtype: uint8, values: [1]}, y: {dtype: int64, values: -1}, usage: {mixed: true}}
    expected: '[False]'
    observed: '[True]'
  - operator: xlogy
    also: [xlog1py]
    target: pt
    versions: ==2.13.*
    reason: 'A Python number or a 0-d tensor is rounded to float16 first, and overflows there although the result would not.'
    severity: high
    through: [mixed]
    symptoms: [inf]
    dtypes: [float16]
    when: np.abs(y) > 65504
    example: {x: {dtype: float16, values: [1.0]}, y: {dtype: float64, values: 100000.0}, usage: {mixed: true}}
    examples:
      xlog1py: {x: {dtype: float16, values: [1.0]}, y: {dtype: float64, values: 100000.0}, usage: {mixed: true}}
    expected: '[11.512925]'
    observed: '[inf]'
