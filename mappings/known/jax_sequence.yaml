format: 1
findings:
  - operator: scaled_dot_product_attention
    also: [sliding_window_attention, masked_attention, cached_attention]
    target: jx
    versions: ==0.7.*
    reason: The softmax is taken in float32, so a float64 result has seven digits.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {q: {dtype: float64, values: [[[[1.0]]]]}, k: {dtype: float64, values: [[[[0.0], [1.0]]]]}, v: {dtype: float64, values: [[[[0.0], [1.0]]]]}, per_row: false, mask: null, causal: false, scale: null}
    expected: '[[[[0.7310585786300049]]]]'
    observed: '[[[[0.7310585975646973]]]]'
  - operator: scaled_dot_product_attention.lengths
    target: jx
    versions: ==0.7.*
    reason: local_window_size is ignored unless there is also a mask, a length or is_causal.
    severity: high
    when: window is not None and not causal and queries is None and keys is None
    behaves_as: reference(window=None)
    example: {q: {dtype: float32, values: [[[[0.0], [0.0]]]]}, k: {dtype: float32, values: [[[[0.0], [0.0]]]]}, v: {dtype: float32, values: [[[[1.0], [3.0]]]]}, queries: null, keys: null, window: [0, 0], causal: false}
    expected: '[[[[1], [3]]]]'
    observed: '[[[[2], [2]]]]'
  - operator: scaled_dot_product_attention.lengths
    target: jx
    versions: ==0.7.*
    reason: Queries past query_seq_lengths give zeros only if key_value_seq_lengths is given too. Otherwise they give the mean of all values.
    severity: high
    when: queries is not None and keys is None
    behaves_as: np.where(np.arange(q.shape[2])[:, None] < np.reshape(queries, (-1, 1, 1, 1)), reference(), v.mean(2, keepdims=True))
    example: {q: {dtype: float32, values: [[[[0.0], [0.0]]]]}, k: {dtype: float32, values: [[[[0.0], [0.0]]]]}, v: {dtype: float32, values: [[[[1.0], [3.0]]]]}, queries: [1], keys: null, window: null, causal: false}
    expected: '[[[[2], [0]]]]'
    observed: '[[[[2], [2]]]]'
  - operator: scaled_dot_product_attention
    also: [scaled_dot_product_attention.lengths, sliding_window_attention, masked_attention, cached_attention]
    target: jx
    versions: ==0.7.*
    reason: In bfloat16 a product of this shape fails to compile, which spoils memory. The first calls may succeed, and one of the next few kills the process.
    severity: high
    verdict: crash
    dtypes: [bfloat16]
    when: q.shape[3] == 1 or (k.shape[2] == 1 and q.shape[1] > k.shape[1])
    unstable: true
    example: {q: {dtype: bfloat16, values: [[[[1.0], [1.0]]]]}, k: {dtype: bfloat16, values: [[[[1.0], [1.0]]]]}, v: {dtype: bfloat16, values: [[[[1.0], [1.0]]]]}, per_row: false, mask: null, causal: false, scale: null}
    examples:
      scaled_dot_product_attention.lengths: {q: {dtype: bfloat16, values: [[[[1.0], [1.0]]]]}, k: {dtype: bfloat16, values: [[[[1.0], [1.0]]]]}, v: {dtype: bfloat16, values: [[[[1.0], [1.0]]]]}, queries: null, keys: null, window: null, causal: false}
    expected: a result
    observed: SIGSEGV, in the fifth call
  - operator: scaled_dot_product_attention
    also: [sliding_window_attention, masked_attention, cached_attention]
    target: jx@jit
    versions: ==0.7.*
    reason: It asks for a float16 algorithm that the CPU lacks, and falls back only when it runs eagerly.
    severity: high
    verdict: error
    symptoms: [ValueError]
    message: The precision 'F16_F16_F32' is not supported
    dtypes: [float16]
    example: {q: {dtype: float16, values: [[[[1.0]]]]}, k: {dtype: float16, values: [[[[1.0]]]]}, v: {dtype: float16, values: [[[[1.0]]]]}, per_row: false, mask: null, causal: false, scale: null}
    expected: a result
    observed: 'ValueError: The precision ''F16_F16_F32'' is not supported by dot_general on CPU'
  - operator: scaled_dot_product_attention.flax
    target: jx
    versions: ==0.7.*
    reason: Flax holds the scores in float16, where they overflow.
    severity: high
    symptoms: [inf, nan]
    dtypes: [float16]
    computes_in: own
    example: {q: {dtype: float16, values: [[[[1000.0]]]]}, k: {dtype: float16, values: [[[[100.0]]]]}, v: {dtype: float16, values: [[[[0.0]]]]}, per_row: false, mask: null, causal: false, scale: null}
    expected: '[[[[0]]]]'
    observed: '[[[[nan]]]]'
  - operator: scaled_dot_product_attention
    also: [scaled_dot_product_attention.lengths, sliding_window_attention, masked_attention, cached_attention]
    target: jx@jit
    versions: ==0.7.*
    reason: The softmax of huge but finite scores is NaN, where the eager call is right.
    severity: medium
    symptoms: [nan]
    when: abs(q).max() * abs(k).max() * q.shape[3] > 1e9
    example: {q: {dtype: float32, values: [[[[1.0e+19, 0.0]]]]}, k: {dtype: float32, values: [[[[1.0, 0.0], [0.0, 0.0]]]]}, v: {dtype: float32, values: [[[[1.0, 1.0], [0.0, 0.0]]]]}, per_row: false, mask: null, causal: false, scale: null}
    examples:
      scaled_dot_product_attention.lengths: {q: {dtype: float32, values: [[[[1.0e+19, 0.0], [0.0, 0.0]]]]}, k: {dtype: float32, values: [[[[1.0, 0.0], [0.0, 0.0]]]]}, v: {dtype: float32, values: [[[[1.0, 1.0], [0.0, 0.0]]]]}, queries: [1], keys: [2], window: null, causal: false}
    expected: '[[[[1, 1]]]]'
    observed: '[[[[nan, nan]]]]'
  - operator: masked_attention
    target: jx
    versions: ==0.7.*
    reason: 'The number that masks a float64 score is -inf in its float32 softmax, so a query with no key gives NaN.'
    severity: high
    symptoms: [nan]
    dtypes: [float64]
    when: '~mask.any(-1, keepdims=True)'
    example: {k: {dtype: float64, values: [[[[0.0]]]]}, v: {dtype: float64, values: [[[[0.0]]]]}, mask: {dtype: bool, values: [[[[false]]]]}, q: {dtype: float64, values: [[[[0.0]]]]}, causal: false, group: 1, scale: 0.5}
    expected: '[[[[0]]]]'
    observed: '[[[[nan]]]]'
