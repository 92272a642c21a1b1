format: 1
findings:
  - operator: atan2
    target: ms
    versions: ==2.10.*
    reason: 'A Python number is rounded to float16 first, and overflows there although the angle would not.'
    severity: high
    through: [mixed]
    dtypes: [float16]
    when: np.abs(x) > 65504
    satisfies: got == 0
    example: {y: {dtype: float16, values: [1.0]}, x: {dtype: float64, values: 100000.0}, usage: {mixed: true, scalar: x}}
    expected: '[1e-05]'
    observed: '[0]'
  - operator: fmod
    also: [remainder, divide_no_nan]
    target: ms
    versions: ==2.10.*
    reason: 'A Python number is rounded to float16 first, and overflows there although the result would not.'
    severity: high
    through: [mixed]
    symptoms: [wrong, inexact, nan, inf, finite]
    dtypes: [float16]
    when: np.abs(y) > 65504
    example: {x: {dtype: float16, values: [0.0]}, y: {dtype: float64, values: 100000.0}, usage: {mixed: true, scalar: y}}
    examples:
      remainder: {x: {dtype: float16, values: [-1.0]}, y: {dtype: float64, values: 100000.0}, usage: {mixed: true, scalar: y}}
      divide_no_nan: {x: {dtype: float16, values: [1.0]}, y: {dtype: float64, values: 100000.0}, usage: {mixed: true, scalar: y}}
    expected: '[0]'
    observed: '[nan]'
  - operator: ge
    also: [gt, le, minimum, remainder, floor_divide, maximum]
    target: ms
    versions: ==2.10.*
    reason: 'A Python integer that the tensor''s dtype cannot hold is wrapped into it, with no error.'
    severity: high
    through: [mixed]
    symptoms: [inexact, wrong]
    dtypes: [int8, uint8]
    when: '(y < np.iinfo(dtypes[''x'']).min) | (y > np.iinfo(dtypes[''x'']).max)'
    behaves_as: 'reference(x=x.astype(dtypes[''x'']), y=y.astype(dtypes[''x'']))'
    example: {x: {dtype: int8, values: [0]}, y: {dtype: int64, values: 200}, usage: {mixed: true, scalar: y}}
    examples:
      gt: {x: {dtype: int8, values: [0]}, y: {dtype: int64, values: 200}, usage: {mixed: true, scalar: y}}
      le: {x: {dtype: int8, values: [0]}, y: {dtype: int64, values: 200}, usage: {mixed: true, scalar: y}}
      minimum: {x: {dtype: int8, values: [0]}, y: {dtype: int64, values: 200}, usage: {mixed: true, scalar: y}}
      remainder: {x: {dtype: int8, values: [1]}, y: {dtype: int64, values: 200}, usage: {mixed: true, scalar: y}}
      floor_divide: {x: {dtype: int8, values: [1]}, y: {dtype: int64, values: 200}, usage: {mixed: true, scalar: y}}
      maximum: {x: {dtype: int8, values: [0]}, y: {dtype: int64, values: -131}, usage: {mixed: true, scalar: y}}
    expected: '[False]'
    observed: '[True]'
  - operator: mul
    also: [fmod, div, trunc_divide]
    target: ms
    versions: ==2.10.*
    reason: A float16 and a bfloat16 operand together kill the process.
    severity: high
    verdict: crash
    through: [mixed]
    symptoms: [SIGSEGV]
    when: 'sorted(dtypes.values()) == [''bfloat16'', ''float16'']'
    example: {x: {dtype: float16, values: [[-1.4931640625]]}, y: {dtype: bfloat16, values: 2.875}, usage: {mixed: true}}
    examples:
      fmod: {x: {dtype: float16, values: [[0.88525390625]]}, y: {dtype: bfloat16, values: 1.125}, usage: {mixed: true}}
      div: {x: {dtype: float16, values: [-0.055816650390625]}, y: {dtype: bfloat16, values: 1.875}, usage: {mixed: true}}
      trunc_divide: {x: {dtype: float16, values: [[-0.94921875]]}, y: {dtype: bfloat16, values: 2.125}, usage: {mixed: true}}
    expected: a result
    observed: 'SIGSEGV: the process was killed'
  - operator: mul
    target: ms
    versions: ==2.10.*
    reason: A uint8 tensor times a Python integer reads past the end of the number.
    severity: high
    through: [scalar]
    symptoms: [inexact, wrong]
    dtypes: [uint8]
    unstable: true
    after: {x: {dtype: uint8, values: 1}, y: {dtype: int64, values: [[3, 9, -5, -7, 2], [0, 7, 2, 8, 6]]}}
    example: {x: {dtype: uint8, values: [[8, 3, 9, 2, 3], [5, 1, 0, 8, 0]]}, y: {dtype: int64, values: 3}, usage: {mixed: true, scalar: y}}
    expected: '[[24, 9, 27, 6, 9], [15, 3, 0, 24, 0]]'
    observed: '[[24, 0, 0, 0, 0], [0, 0, 0, 9, 0]]'
  - operator: eq
    target: pd
    versions: ==3.3.*
    reason: A Python number is cast to the integer or boolean tensor's dtype before it is compared.
    severity: high
    through: [scalar]
    symptoms: [inexact, wrong]
    dtypes: [int32, int64, int16, int8, uint8, bool]
    when: 'dtypes[''y''] == ''float64'' or dtypes[''x''] == ''bool'''
    behaves_as: 'reference(y=y.astype(dtypes[''x'']))'
    example: {x: {dtype: int64, values: [2]}, y: {dtype: float64, values: 2.9}, usage: {mixed: true, scalar: y}}
    expected: '[False]'
    observed: '[True]'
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
    also: [gt, le, lt, fmod, remainder, floor_divide]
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
    expected: '[False]'
    observed: '[True]'
    url: https://github.com/pytorch/pytorch/issues/178716
  - operator: xlogy
    also: [xlog1py]
    target: pt
    versions: ==2.13.*
    reason: 'A Python number or a 0-d tensor is rounded to float16 first, and overflows there although the result would not.'
    severity: high
    through: [mixed]
    dtypes: [float16]
    when: np.abs(y) > 65504
    behaves_as: reference(y=y * np.inf)
    example: {x: {dtype: float16, values: [1.0]}, y: {dtype: float64, values: 100000.0}, usage: {mixed: true}}
    examples:
      xlog1py: {x: {dtype: float16, values: [1.0]}, y: {dtype: float64, values: 100000.0}, usage: {mixed: true}}
    expected: '[11.512925]'
    observed: '[inf]'
  - operator: atan2
    target: tf
    versions: ==2.21.*
    reason: 'A Python number is rounded to float16 first, and overflows there although the angle would not.'
    severity: high
    through: [mixed]
    dtypes: [float16]
    when: np.abs(x) > 65504
    satisfies: got == 0
    example: {y: {dtype: float16, values: [1.0]}, x: {dtype: float64, values: 100000.0}, usage: {mixed: true, scalar: x}}
    expected: '[1e-05]'
    observed: '[0]'
  - operator: div
    also: [xlogy, xlog1py, divide_no_nan, mul]
    target: tf
    versions: ==2.21.*
    reason: 'A Python number is rounded to float16 first, and overflows there although the result would not.'
    severity: high
    through: [mixed]
    dtypes: [float16]
    when: np.abs(y) > 65504
    behaves_as: reference(y=y * np.inf)
    example: {x: {dtype: float16, values: [1.0]}, y: {dtype: float64, values: 100000.0}, usage: {mixed: true, scalar: y}}
    examples:
      xlogy: {x: {dtype: float16, values: [1.0]}, y: {dtype: float64, values: 100000.0}, usage: {mixed: true, scalar: y}}
      xlog1py: {x: {dtype: float16, values: [1.0]}, y: {dtype: float64, values: 100000.0}, usage: {mixed: true, scalar: y}}
      divide_no_nan: {x: {dtype: float16, values: [1.0]}, y: {dtype: float64, values: 100000.0}, usage: {mixed: true, scalar: y}}
      mul: {x: {dtype: float16, values: [0.0999755859375]}, y: {dtype: float64, values: 100000.0}, usage: {mixed: true, scalar: y}}
    expected: '[1e-05]'
    observed: '[0]'
  - operator: ge
    also: [gt, le, lt, minimum, remainder, true_divide, floor_divide, maximum]
    target: tf
    versions: ==2.21.*
    reason: 'A Python integer that the tensor''s dtype cannot hold is wrapped into it, with no error.'
    severity: high
    through: [mixed]
    symptoms: [inexact, wrong]
    dtypes: [int8, uint8]
    when: '(y < np.iinfo(dtypes[''x'']).min) | (y > np.iinfo(dtypes[''x'']).max)'
    behaves_as: 'reference(x=x.astype(dtypes[''x'']), y=y.astype(dtypes[''x'']))'
    example: {x: {dtype: int8, values: [0]}, y: {dtype: int64, values: 200}, usage: {mixed: true, scalar: y}}
    examples:
      gt: {x: {dtype: int8, values: [0]}, y: {dtype: int64, values: 200}, usage: {mixed: true, scalar: y}}
      le: {x: {dtype: int8, values: [0]}, y: {dtype: int64, values: 200}, usage: {mixed: true, scalar: y}}
      lt: {x: {dtype: int8, values: [0]}, y: {dtype: int64, values: 200}, usage: {mixed: true, scalar: y}}
      minimum: {x: {dtype: int8, values: [0]}, y: {dtype: int64, values: 200}, usage: {mixed: true, scalar: y}}
      remainder: {x: {dtype: int8, values: [1]}, y: {dtype: int64, values: 200}, usage: {mixed: true, scalar: y}}
      true_divide: {x: {dtype: int8, values: [1]}, y: {dtype: int64, values: 200}, usage: {mixed: true, scalar: y}}
      floor_divide: {x: {dtype: int8, values: [1]}, y: {dtype: int64, values: 200}, usage: {mixed: true, scalar: y}}
      maximum: {x: {dtype: int8, values: [0]}, y: {dtype: int64, values: -131}, usage: {mixed: true, scalar: y}}
    expected: '[False]'
    observed: '[True]'
  - operator: mul
    also: [add, div, divide_no_nan, fmax, fmod, hypot, maximum, minimum, pow, remainder, squared_difference, sub, xlogy]
    target: ms
    versions: ==2.10.*
    reason: A Python number is rounded to float32 first, although the other operand is float64.
    severity: high
    through: [scalar]
    dtypes: [float64]
    behaves_as: reference(y=y.astype(np.float32).astype(y.dtype))
    example: {x: {dtype: float64, values: [1.0]}, y: {dtype: float64, values: 0.1}, usage: {mixed: true, scalar: y}}
    expected: '[0.1]'
    observed: '[0.10000000149011612]'
  - operator: atan2
    target: ms
    versions: ==2.10.*
    reason: A Python number is rounded to float32 first, although the other operand is float64.
    severity: high
    through: [scalar]
    dtypes: [float64]
    behaves_as: reference(x=x.astype(np.float32).astype(x.dtype))
    example: {y: {dtype: float64, values: [1.0]}, x: {dtype: float64, values: 0.1}, usage: {mixed: true, scalar: x}}
    expected: '[1.4711276743037347]'
    observed: '[1.4711276728283722]'
  - operator: pow
    target: pd
    versions: ==3.3.*
    reason: A Python number is rounded to float32 first, although the other operand is float64.
    severity: high
    through: [scalar]
    dtypes: [float64]
    behaves_as: reference(y=y.astype(np.float32).astype(y.dtype))
    example: {x: {dtype: float64, values: [2.0]}, y: {dtype: float64, values: 0.1}, usage: {mixed: true, scalar: y}}
    expected: '[1.0717734625362931]'
    observed: '[1.0717734636432956]'
  - operator: hypot
    also: [logaddexp]
    target: tf
    versions: ==2.21.*
    reason: A Python number is rounded to float32 first, although the other operand is float64.
    severity: high
    through: [scalar]
    dtypes: [float64]
    behaves_as: reference(y=y.astype(np.float32).astype(y.dtype))
    example: &beside_zero {x: {dtype: float64, values: [0.0]}, y: {dtype: float64, values: 0.1}, usage: {mixed: true, scalar: y}}
    examples: {logaddexp: *beside_zero}
    expected: '[0.1]'
    observed: '[0.10000000149011612]'
