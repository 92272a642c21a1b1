format: 1
findings:
  - operator: argmax
    target: ms
    versions: ==2.10.*
    reason: NaN can be passed over, where PyTorch and NumPy return its index.
    severity: low
    symptoms: [finite, inf]
    inputs: [nan]
    satisfies: np.isin(got, x)
    example: {x: {dtype: float32, values: [0.0, nan]}, axis: 0, keepdims: false}
    expected: '[nan]'
    observed: '[0]'
  - operator: argmax
    target: pd
    versions: ==3.3.*
    reason: NaN can be passed over, where PyTorch and NumPy return its index.
    severity: low
    symptoms: [finite, inf]
    inputs: [nan]
    satisfies: np.isin(got, x)
    example: {x: {dtype: float32, values: [nan, 0.0]}, axis: 0, keepdims: false}
    expected: '[nan]'
    observed: '[0]'
  - operator: argmax
    target: tf
    versions: ==2.21.*
    reason: NaN can be passed over, where PyTorch and NumPy return its index.
    severity: low
    symptoms: [finite, inf]
    inputs: [nan]
    satisfies: np.isin(got, x)
    example: {x: {dtype: float32, values: [nan, 0.0]}, axis: 0, keepdims: false}
    expected: '[nan]'
    observed: '[0]'
  - operator: argmin
    target: ms
    versions: ==2.10.*
    reason: NaN can be passed over, where PyTorch and NumPy return its index.
    severity: low
    symptoms: [finite, inf]
    inputs: [nan]
    satisfies: np.isin(got, x)
    example: {x: {dtype: float32, values: [0.0, nan]}, axis: 0, keepdims: false}
    expected: '[nan]'
    observed: '[0]'
  - operator: argmin
    target: ms
    versions: ==2.10.*
    reason: An empty result raises an internal error.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    inputs: [empty]
    example: {x: {dtype: float32, shape: [1, 0], values: []}, axis: 0, keepdims: false}
    expected: a result
    observed: 'RuntimeError: ---------------------------------------------------- - Framework Unexpected Exception Raised: ------------'
  - operator: argmin
    target: pd
    versions: ==3.3.*
    reason: NaN can be passed over, where PyTorch and NumPy return its index.
    severity: low
    symptoms: [finite, inf]
    inputs: [nan]
    satisfies: np.isin(got, x)
    example: {x: {dtype: float32, values: [nan, 0.0]}, axis: 0, keepdims: false}
    expected: '[nan]'
    observed: '[0]'
  - operator: argmin
    target: tf
    versions: ==2.21.*
    reason: NaN can be passed over, where PyTorch and NumPy return its index.
    severity: low
    symptoms: [finite, inf]
    inputs: [nan]
    satisfies: np.isin(got, x)
    example: {x: {dtype: float32, values: [nan, 0.0]}, axis: 0, keepdims: false}
    expected: '[nan]'
    observed: '[0]'
  - operator: argsort
    target: ms
    versions: ==2.10.*
    reason: The comparison does not order NaN, so it stays anywhere and can leave the numbers around it unsorted.
    severity: low
    inputs: [nan]
    satisfies: np.isin(got, x) | np.isnan(got)
    example: {x: {dtype: float32, values: [nan, 0.0]}, axis: 0, descending: false}
    expected: '[0, nan]'
    observed: '[nan, 0]'
  - operator: argsort
    target: ms
    versions: ==2.10.*
    reason: float64 is compared as float32, so values that round to the same float32 stay unsorted.
    severity: medium
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [-8.0e+153, -1.0e+154]}, axis: 0, descending: false}
    expected: '[-1e+154, -8e+153]'
    observed: '[-8e+153, -1e+154]'
  - operator: argsort
    target: tf
    versions: ==2.21.*
    reason: The comparison does not order NaN, so it stays anywhere and can leave the numbers around it unsorted.
    severity: low
    inputs: [nan]
    satisfies: np.isin(got, x) | np.isnan(got) | stable & np.isin(got, np.arange(x.shape[axis]))
    example: {x: {dtype: float32, values: [nan, 0.0]}, axis: 0, descending: false}
    expected: '[0, nan]'
    observed: '[nan, 0]'
  - operator: bucketize
    target: pd
    versions: ==3.3.*
    reason: -inf is placed after every element, like +inf.
    severity: low
    inputs: [inf]
    when: x == -np.inf
    satisfies: got == len(boundaries)
    example: {x: {dtype: float32, values: [-inf]}, boundaries: [0.0], right: true}
    expected: '[0]'
    observed: '[1]'
  - operator: in_top_k
    target: ms
    versions: ==2.10.*
    reason: A target past the last class gives false instead of raising.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    outside: targets holds an index past the end
    example: {scores: {dtype: float32, shape: [2, 4], values: 0.0}, targets: {dtype: int64, values: [2, 4]}, k: 5}
    expected: an exception
    observed: targets holds an index past the end, and the call returns a result instead of raising
  - operator: in_top_k
    target: ms
    versions: ==2.10.*
    reason: An infinite score anywhere in the row gives false.
    severity: low
    inputs: [inf]
    satisfies: got == 0
    example: {scores: {dtype: float32, values: [[inf]]}, targets: {dtype: int32, values: [0]}, k: 1}
    expected: '[True]'
    observed: '[False]'
  - operator: in_top_k
    target: tf
    versions: ==2.21.*
    reason: A target past the last class gives false instead of raising.
    severity: medium
    check: shape
    symptoms: [accepted]
    inputs: [outside]
    outside: targets holds an index past the end
    example: {scores: {dtype: float32, shape: [2, 4], values: 0.0}, targets: {dtype: int64, values: [2, 4]}, k: 5}
    expected: an exception
    observed: targets holds an index past the end, and the call returns a result instead of raising
  - operator: in_top_k
    target: tf
    versions: ==2.21.*
    reason: A non-finite score of any class, such as a masked -inf, gives false. Only the target's is documented to.
    severity: low
    inputs: [nan, inf]
    satisfies: got == 0
    example: {scores: {dtype: float32, values: [[0.0, -inf]]}, targets: {dtype: int32, values: [0]}, k: 1}
    expected: '[True]'
    observed: '[False]'
  - operator: isin
    target: tf
    versions: ==2.21.*
    reason: With no members, invert is ignored.
    severity: medium
    inputs: [empty]
    when: invert and members.size == 0
    satisfies: got == 0
    example: {x: {dtype: float32, values: [0.0]}, members: {dtype: float32, shape: [0], values: []}, invert: true}
    expected: '[True]'
    observed: '[False]'
  - operator: nonzero
    target: ms
    versions: ==2.10.*
    reason: A value no larger than the dtype's epsilon counts as zero.
    severity: medium
    check: shape
    symptoms: [shape]
    dtypes: [float]
    when: (x != 0) & (np.abs(x) <= finfo.eps)
    example: {x: {dtype: float32, values: [1.0e-20]}}
    expected: shape [1, 1]
    observed: shape [0, 1]
  - operator: nonzero
    target: tf
    versions: ==2.21.*
    reason: Subnormals are read as zero, which changes the length of the result.
    severity: low
    check: shape
    symptoms: [shape]
    inputs: [subnormal]
    example: {x: {dtype: float32, values: [1.0e-39]}}
    expected: shape [1, 1]
    observed: shape [0, 1]
  - operator: searchsorted
    target: pd
    versions: ==3.3.*
    reason: -inf is placed after every element, like +inf.
    severity: low
    inputs: [inf]
    when: values == -np.inf
    satisfies: got == sequence.shape[-1]
    example: {sequence: {dtype: float32, values: [0.0]}, values: {dtype: float32, values: [-inf]}, right: false}
    expected: '[0]'
    observed: '[1]'
  - operator: searchsorted
    target: tf
    versions: ==2.21.*
    reason: NaN is placed first on the left side, and last on the right.
    severity: low
    inputs: [nan]
    when: not right
    satisfies: got == 0
    example: {sequence: {dtype: float32, values: [0.0]}, values: {dtype: float32, values: [nan]}, right: false}
    expected: '[1]'
    observed: '[0]'
  - operator: sort
    target: ms
    versions: ==2.10.*
    reason: The comparison does not order NaN, so it stays anywhere and can leave the numbers around it unsorted.
    severity: low
    inputs: [nan]
    satisfies: np.isin(got, x) | np.isin(got, x.astype("float32")) | np.isnan(got)
    example: {x: {dtype: float32, values: [nan, 0.0]}, axis: 0, descending: false}
    expected: '[0, nan]'
    observed: '[nan, 0]'
    url: https://github.com/mindspore-ai/mindspore/issues/277
  - operator: sort
    target: tf
    versions: ==2.21.*
    reason: The comparison does not order NaN, so it stays anywhere and can leave the numbers around it unsorted.
    severity: low
    inputs: [nan]
    satisfies: np.isin(got, x) | np.isnan(got)
    example: {x: {dtype: float32, values: [nan, 0.0]}, axis: 0, descending: false}
    expected: '[0, nan]'
    observed: '[nan, 0]'
  - operator: topk
    target: ms
    versions: ==2.10.*
    reason: The comparison does not order NaN, so it stays anywhere and can leave the numbers around it unsorted.
    severity: low
    inputs: [nan]
    satisfies: np.isin(got, x) | np.isnan(got)
    example: {x: {dtype: float32, values: [0.0, nan]}, axis: 0, k: 2, largest: true}
    expected: '[nan, 0]'
    observed: '[0, nan]'
  - operator: topk
    target: ms
    versions: ==2.10.*
    reason: The smallest values are found by negating, which wraps for unsigned integers and for a signed dtype's minimum.
    severity: high
    dtypes: [int]
    when: not largest and (x == np.iinfo(x.dtype).min).any()
    satisfies: np.isin(got, x)
    example: {x: {dtype: uint8, values: [1, 0]}, axis: 0, k: 1, largest: false}
    expected: '[0]'
    observed: '[1]'
  - operator: topk
    target: tf
    versions: ==2.21.*
    reason: The comparison does not order NaN, so it stays anywhere and can leave the numbers around it unsorted.
    severity: low
    inputs: [nan]
    satisfies: np.isin(got, x) | np.isnan(got)
    example: {x: {dtype: float32, values: [0.0, nan]}, axis: 0, k: 2, largest: true}
    expected: '[nan, 0]'
    observed: '[0, nan]'
  - operator: unique
    target: ms
    versions: ==2.10.*
    reason: An empty input gives values that are not there.
    severity: medium
    check: shape
    symptoms: [shape]
    inputs: [empty]
    unstable: true
    after: {x: {dtype: float32, values: [-0.03971757, 0.19756658]}}
    example: {x: {dtype: float32, shape: [0], values: []}}
    expected: shape [0], [0]
    observed: shape [2], [0]
    firm: true
  - operator: unique
    target: pd
    versions: ==3.3.*
    reason: The inverse index of NaN is left uninitialised.
    severity: low
    inputs: [nan]
    unstable: true
    example: {x: {dtype: float32, values: [nan]}}
    expected: a result
    observed: '`(np.sort(out[0]), out[0][out[1]])` raised IndexError: index 2315730085102886944 is out of bounds for axis 0 with size 1'
  - operator: unique
    target: tf
    versions: ==2.21.*
    reason: Subnormals are read as zero, which changes the length of the result.
    severity: low
    check: shape
    symptoms: [shape]
    inputs: [subnormal]
    example: {x: {dtype: float32, values: [0.0, 1.0e-39]}}
    expected: shape [2], [2]
    observed: shape [1], [2]
  - operator: unique_consecutive
    target: ms
    versions: ==2.10.*
    reason: A leading NaN is counted as two runs.
    severity: low
    check: shape
    symptoms: [shape]
    inputs: [nan]
    example: {x: {dtype: float32, values: [nan]}}
    expected: shape [1], [1], [1]
    observed: shape [2], [1], [2]
  - operator: unique_consecutive
    target: pd
    versions: ==3.3.*
    reason: A leading NaN is counted as two runs.
    severity: low
    check: shape
    symptoms: [shape]
    inputs: [nan]
    unstable: true
    example: {x: {dtype: float32, values: [nan]}}
    expected: shape [1], [1], [1]
    observed: shape [2], [1], [2]
  - operator: unique_consecutive
    target: pd
    versions: ==3.3.*
    reason: A leading NaN is counted as two runs, which writes past the end of the result.
    severity: high
    verdict: crash
    inputs: [nan]
    when: np.isnan(x[0])
    unstable: true
    example: {x: {dtype: float32, values: [nan, -1.0, 0.0]}}
    expected: a result
    observed: 'SIGABRT: the process was killed (malloc(): invalid size (unsorted))'
  - operator: topk.unsorted
    target: tf
    versions: ==2.21.*
    reason: The comparison does not order NaN, so it can be passed over.
    severity: low
    inputs: [nan]
    satisfies: np.isin(got, x) | np.isnan(got)
    example: {x: {dtype: float32, values: [nan, 0.0]}, axis: 0, k: 1, largest: true}
    expected: '[nan]'
    observed: '[0]'
  - operator: topk.unsorted
    target: ms
    versions: ==2.10.*
    reason: The comparison does not order NaN, so it can be passed over.
    severity: low
    inputs: [nan]
    satisfies: np.isin(got, x) | np.isnan(got)
    example: {x: {dtype: float32, values: [0.0, nan]}, axis: 0, k: 1, largest: true}
    expected: '[nan]'
    observed: '[0]'
  - operator: argmax
    target: ms
    versions: ==2.10.*
    reason: An empty result raises an internal error.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    inputs: [empty]
    example: {x: {dtype: float32, shape: [1, 0], values: []}, axis: 0, keepdims: false}
    expected: a result
    observed: 'RuntimeError: Framework Unexpected Exception Raised'
  - operator: unique.counts
    target: pd
    versions: ==3.3.*
    reason: A negative axis is used as it is, and memory outside the shape is written.
    severity: high
    verdict: crash
    when: axis is not None and axis < 0
    unstable: true
    example: {x: {dtype: int32, values: [[0]]}, axis: -2}
    expected: a result
    observed: 'SIGABRT: the process was killed (free(): invalid pointer)'
  - operator: unique.counts
    target: pd
    versions: ==3.3.*
    reason: An empty tensor is not flattened.
    severity: medium
    check: shape
    inputs: [empty]
    when: axis is None
    example: {x: {dtype: int64, shape: [0, 1], values: []}, axis: null}
    expected: shape [0], [0]
    observed: shape [0, 1], [0]
  - operator: unique_consecutive.slices
    target: pd
    versions: ==3.3.*
    reason: An axis below its bound is not checked, and memory outside the shape is written.
    severity: high
    verdict: crash
    inputs: [outside]
    when: axis < -x.ndim
    outside: axis is below its bound
    unstable: true
    example: {x: {dtype: int64, values: [[1, 2, 1], [0, 0, 2]]}, axis: -3}
    expected: an exception
    observed: 'SIGABRT: the process was killed (munmap_chunk(): invalid pointer)'
  - operator: unique
    target: tf
    versions: ==2.21.*
    reason: In float16, 0 and -0 are kept as two values.
    severity: medium
    check: shape
    symptoms: [shape]
    dtypes: [float16]
    when: len(np.unique(np.signbit(x[x == 0]))) == 2
    example: {x: {dtype: float16, values: [0.0, -0.0]}}
    expected: shape [1], [2]
    observed: shape [2], [2]
