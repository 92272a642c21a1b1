format: 1
findings:
  - operator: gru
    target: pd
    versions: ==3.3.*
    reason: The gradient is NaN where the reset gate saturates to exactly 0.
    severity: high
    check: gradient
    symptoms: [nan]
    when: 8 * max(abs(x).max(), abs(h).max(), 1) * max(abs(w_ih).max(), abs(w_hh).max(), 0 if bias is None else abs(bias).max()) > 80
    example: {x: {dtype: float32, values: [[[47.452]]]}, w_ih: {dtype: float32, values: [[0.0], [0.0], [0.0]]}, w_hh: {dtype: float32, values: [[63.274277], [-11.281548], [77.295944]]}, bias: {dtype: float32, values: [[-30.610401, 58.03636, -19.398455], [36.40328, 38.19826, -22.412043]]}, h: {dtype: float32, values: [[-29.066109]]}, keras_rows: [1, 0, 2], hidden: 1}
    examples:
      gru.double: {x: {dtype: float32, values: [[[1.0]]]}, h: {dtype: float32, shape: [2, 1, 1], values: 0.0}, w_ih: {dtype: float32, values: [[[-200.0], [0.0], [1.0]], [[-200.0], [0.0], [1.0]]]}, w_hh: {dtype: float32, shape: [2, 3, 1], values: 1.0}, bias: {dtype: float32, shape: [2, 2, 3], values: 0.0}, hidden: 1, bidirectional: true, time_major: false, second: _l0_reverse}
    expected: '[[[0]]]'
    observed: '[[[nan]]]'
  - operator: gru
    target: ms
    versions: ==2.10.*
    reason: float32 tanh is an approximation that is off by up to 1e-4, and the gradient is computed from its output.
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [float32]
    within: 2e-3 * max(abs(x).max(), abs(h).max(), 1) * max(abs(w_ih).max(), abs(w_hh).max(), 1) ** 2 * max(abs(expected).max(), 1)
    example: {x: {dtype: float32, values: [[[2.0], [2.0]], [[2.0], [2.0]]]}, w_ih: {dtype: float32, values: [[-0.49935114], [1.2055004], [1.4404719]]}, w_hh: {dtype: float32, values: [[0.5489072], [-0.9736398], [1.6762283]]}, bias: {dtype: float32, values: [[0.699849, -1.0474049, 0.8833376], [-1.1197152, 0.5, 1.267662]]}, h: {dtype: float32, values: [[0.44815728], [0.5333843]]}, keras_rows: [1, 0, 2], hidden: 1}
    examples:
      gru.double: {x: {dtype: float32, values: [[[-1.0]]]}, h: {dtype: float32, shape: [2, 1, 1], values: 0.0}, w_ih: {dtype: float32, values: [[[0.0], [0.0], [3.6]], [[0.0], [0.0], [3.6]]]}, w_hh: {dtype: float32, shape: [2, 3, 1], values: 0.0}, bias: {dtype: float32, shape: [2, 2, 3], values: 0.0}, hidden: 1, bidirectional: true, time_major: false, second: _l0_reverse}
    expected: '[[[-0.11070678], [0.044421084]], [[-0.24196567], [-0.057740282]]]'
    observed: '[[[-0.110725135], [0.044431098]], [[-0.24201764], [-0.05775748]]]'
  - operator: gru_cell
    also: [gru]
    target: ms
    versions: ==2.10.*
    reason: float32 tanh is an approximation that is off by up to 1e-4 and is exactly 1 beyond 5, and the layer inherits that.
    severity: high
    dtypes: [float32]
    within: 2e-4 * max(abs(w_hh).sum(1).max(), 1) ** 2
    example: {x: {dtype: float32, values: [[1.91, -2.33]]}, w_ih: {dtype: float32, values: [[1.0, 1.0], [1.121189, 0.9314911], [1.0, -0.9912203]]}, w_hh: {dtype: float32, values: [[0.0], [0.0], [0.0]]}, bias: {dtype: float32, values: [[-0.1, -1.0, 1.0], [1.0, -1.0, 0.1]]}, h: {dtype: float32, values: [[0.121213496]]}, keras_rows: [1, 0, 2], hidden: 1}
    examples:
      gru.double: {x: {dtype: float32, values: [[[5.0]]]}, h: {dtype: float32, shape: [2, 1, 1], values: 0.0}, w_ih: {dtype: float32, values: [[[0.0], [0.0], [1.002]], [[0.0], [0.0], [1.002]]]}, w_hh: {dtype: float32, shape: [2, 3, 1], values: 1.0}, bias: {dtype: float32, shape: [2, 2, 3], values: 0.0}, hidden: 1, bidirectional: true, time_major: false, second: _l0_reverse}
      gru: {x: {dtype: float32, values: [[[-2.0]]]}, w_ih: {dtype: float32, values: [[0.0], [0.0], [2.0]]}, w_hh: {dtype: float32, values: [[0.0], [0.0], [0.0]]}, bias: {dtype: float32, values: [[0.0, 0.0, -1.0], [0.0, 0.0, 0.0]]}, h: {dtype: float32, values: [[0.0]]}, keras_rows: [1, 0, 2], hidden: 1}
    expected: '[[0.89783794]]'
    observed: '[[0.8978837]]'
  - operator: gru_cell
    target: ms
    versions: ==2.10.*
    reason: float32 tanh is an approximation that is off by up to 1e-4 and is exactly 1 beyond 5, and the layer inherits that.
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [float32]
    within: 2e-3 * max(abs(x).max(), abs(h).max(), 1) * max(abs(w_ih).max(), abs(w_hh).max(), 1) ** 2 * max(abs(expected).max(), 1)
    example: {x: {dtype: float32, values: [[-1.7065489, -1.1583467]]}, w_ih: {dtype: float32, values: [[-0.27100423, -0.6631715], [0.72032684, -0.052946925], [-1.435316, -1.6156343]]}, w_hh: {dtype: float32, values: [[0.0], [0.0], [0.0]]}, bias: {dtype: float32, values: [[-2.1, -0.58, -0.19], [0.085, 0.72, -1.2]]}, h: {dtype: float32, values: [[1.4626372]]}, keras_rows: [1, 0, 2], hidden: 1}
    expected: '[[0.09393392, -0.010639661]]'
    observed: '[[0.09395749, -0.010612807]]'
  - operator: lstm_cell
    target: ms
    versions: ==2.10.*
    reason: float32 tanh is an approximation that is off by up to 1e-4 and is exactly 1 beyond 5, and the layer inherits that.
    severity: high
    dtypes: [float32]
    within: 2e-4 * max(abs(w_hh).sum(1).max(), 1) ** 2
    example: {x: {dtype: float32, values: [[-2.841424]]}, c: {dtype: float32, values: [[0.69579905]]}, w_ih: {dtype: float32, values: [[-1.0], [0.1], [1.0], [-1.0]]}, w_hh: {dtype: float32, values: [[0.0], [0.0], [0.0], [0.0]]}, bias: {dtype: float32, values: [[-0.3, 2.0, 0.3, -2.0], [0.8, 0.8, -2.0, -2.0]]}, h: {dtype: float32, values: [[0.93579334]]}, hidden: 1}
    expected: '[[-0.32181814]]'
    observed: '[[-0.32186198]]'
  - operator: lstm_cell
    target: ms
    versions: ==2.10.*
    reason: float32 tanh is an approximation that is off by up to 1e-4 and is exactly 1 beyond 5, and the layer inherits that.
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [float32]
    within: 2e-3 * max(abs(x).max(), abs(h).max(), 1) * max(abs(w_ih).max(), abs(w_hh).max(), 1) ** 2 * max(abs(expected).max(), 1)
    example: {x: {dtype: float32, values: [[0.0]]}, c: {dtype: float32, values: [[1.0, 2.0]]}, w_ih: {dtype: float32, shape: [8, 1], values: 0.0}, w_hh: {dtype: float32, values: [[1.0, 1.0], [0.0, 0.0], [1.0, 0.0], [1.0, 0.0], [-1.0, 2.0], [2.0, 1.0], [1.0, 1.0], [-2.0, -1.0]]}, bias: {dtype: float32, values: [[-1.0, 2.0, -2.0, 2.0, 2.0, 0.0, 2.0, 0.0], [1.0, 1.0, 2.0, 0.0, 1.0, 1.0, 2.0, -1.0]]}, h: {dtype: float32, values: [[1.0, 1.0]]}, hidden: 2}
    expected: '[[0.18053074, 0.18053074], [-0.022578502, -0.022578502], [0.33829036, 0.33829036], [-0.045187313, -0.045187313], [0.0020322094, 0.0020322094], [-0.00063882803, -0.00063882803], [0.003416165, 0.003416165], [-0.0087732775, -0.0087732775]]'
    observed: '[[0.18053278, 0.18053278], [-0.022578837, -0.022578837], [0.33828908, 0.33828908], [-0.04518731, -0.04518731], [0.0019869807, 0.0019869807], [-0.00062461226, -0.00062461226], [0.003416112, 0.003416112], [-0.008773276, -0.008773276]]'
  - operator: multi_head_attention
    also: [transformer_*]
    target: ms
    versions: ==2.10.*
    reason: The backward pass fails on shapes when a length, a width or the depth of a head is 1.
    severity: high
    verdict: error
    check: gradient
    symptoms: [RuntimeError]
    message: For 'MatMulExt' op
    example: {memory: {dtype: float32, values: [[[0.0, 0.0]]]}, w: {dtype: float32, shape: [4, 2, 2], values: 0.0}, b: {dtype: float32, shape: [4, 2], values: 0.0}, x: {dtype: float32, values: [[[0.0, 0.0]]]}, heads: 1, depth: 2, width: 2}
    examples:
      transformer_encoder_layer: {x: {dtype: float32, values: [[[0.0], [0.0]]]}, w: {dtype: float32, shape: [6, 1, 1], values: 0.0}, b: {dtype: float32, shape: [6, 1], values: 0.0}, norm_first: false, heads: 1, depth: 1, width: 1}
      transformer_decoder_layer: {x: {dtype: float32, values: [[[0.0]]]}, memory: {dtype: float32, values: [[[0.0], [0.0]]]}, w: {dtype: float32, shape: [10, 1, 1], values: 0.0}, b: {dtype: float32, shape: [10, 1], values: 0.0}, norm_first: false, heads: 1, depth: 1, width: 1}
    expected: a result
    observed: 'RuntimeError: For ''MatMulExt'' op, shape1[-1] must be equal to shape2[-2], but got 1 and 2. -----------------------------'
  - operator: multi_head_attention
    also: [transformer_*]
    target: ms
    versions: ==2.10.*
    reason: The backward pass fails on shapes when a length, a width or the depth of a head is 1.
    severity: high
    verdict: error
    check: gradient
    symptoms: [ValueError]
    message: size of perm should equal to rank of x
    example: {memory: {dtype: float32, values: [[[0.0, 0.0]]]}, w: {dtype: float32, shape: [4, 2, 2], values: 0.0}, b: {dtype: float32, shape: [4, 2], values: 0.0}, x: {dtype: float32, values: [[[0.0, 0.0]]]}, heads: 2, depth: 1, width: 2}
    examples:
      transformer_encoder_layer: {x: {dtype: float32, values: [[[0.0, 0.0]]]}, w: {dtype: float32, shape: [6, 2, 2], values: 0.0}, b: {dtype: float32, shape: [6, 2], values: 0.0}, norm_first: false, heads: 2, depth: 1, width: 2}
      transformer_decoder_layer: {x: {dtype: float32, values: [[[0.0, 0.0]]]}, memory: {dtype: float32, values: [[[0.0, 0.0], [0.0, 0.0]]]}, w: {dtype: float32, shape: [10, 2, 2], values: 0.0}, b: {dtype: float32, shape: [10, 2], values: 0.0}, norm_first: false, heads: 1, depth: 2, width: 2}
    expected: a result
    observed: 'ValueError: For ''Transpose'', size of perm should equal to rank of x, but got 3 and 4! ----------------------------------'
  - operator: multi_head_attention
    target: pd
    versions: ==3.3.*
    reason: Softmax clips shifted scores at -64, so a far key still passes on 1.6e-28 of a very large value.
    severity: medium
    symptoms: [inexact, wrong]
    inputs: [huge]
    within: 1e-27 * x.size * (abs(memory).max() + 1) * (abs(w).max() + 1) ** 2
    example: {x: {dtype: float64, values: [[[0.0]]]}, memory: {dtype: float64, values: [[[0.0], [-1.0e+35]]]}, w: {dtype: float64, values: [[[0.0]], [[1.0]], [[1.0]], [[1.0]]]}, b: {dtype: float64, values: [[1.0], [1.0], [1.0], [1.0]]}, heads: 1, depth: 1, width: 1}
    expected: '[[[2]]]'
    observed: '[[[-16038106.905486379]]]'
  - operator: multi_head_attention
    target: pd
    versions: ==3.3.*
    reason: A weight that the softmax clipped at 1.6e-28 passes a gradient of that size.
    severity: high
    check: gradient
    within: 1e-26 * x.size * memory.size * (max(abs(x).max(), abs(memory).max()) + 1) ** 3 * (max(abs(w).max(), 0 if b is None else abs(b).max()) + 1) ** 4
    example: {x: {dtype: float64, values: [[[-9.0]]]}, memory: {dtype: float64, values: [[[0.0], [-2.0]]]}, w: {dtype: float64, values: [[[2.0]], [[2.0]], [[1.0]], [[1.0]]]}, b: {dtype: float64, values: [[0.0], [0.0], [0.0], [0.0]]}, heads: 1, depth: 1, width: 1}
    expected: '[[[-5.7298982604225124e-30], [1.5]]]'
    observed: '[[[-1.7080585984342995e-26], [1.5]]]'
  - operator: rnn_cell
    also: [rnn]
    target: ms
    versions: ==2.10.*
    reason: float32 tanh is an approximation that is off by up to 1e-4 and is exactly 1 beyond 5, and the layer inherits that.
    severity: high
    dtypes: [float32]
    when: activation == "tanh"
    within: 2e-4 * max(abs(w_hh).sum(1).max(), 1) ** 2
    example: {x: {dtype: float32, values: [[-2.0]]}, w_ih: {dtype: float32, values: [[1.0]]}, w_hh: {dtype: float32, values: [[2.0]]}, bias: {dtype: float32, values: [[0.0], [0.0]]}, h: {dtype: float32, values: [[-1.0]]}, activation: tanh, hidden: 1}
    examples:
      rnn.double: {x: {dtype: float32, values: [[[5.0]]]}, h: {dtype: float32, shape: [2, 1, 1], values: 0.0}, w_ih: {dtype: float32, shape: [2, 1, 1], values: 1.002}, w_hh: {dtype: float32, shape: [2, 1, 1], values: 1.0}, bias: {dtype: float32, shape: [2, 2, 1], values: 0.0}, hidden: 1, bidirectional: true, time_major: false, second: _l0_reverse, activation: tanh}
      rnn: {x: {dtype: float32, values: [[[0.0]]]}, w_ih: {dtype: float32, values: [[0.0]]}, w_hh: {dtype: float32, values: [[0.0]]}, bias: {dtype: float32, values: [[2.0], [2.0]]}, h: {dtype: float32, values: [[0.0]]}, activation: tanh, hidden: 1}
    expected: '[[-0.9993293]]'
    observed: '[[-0.9993442]]'
  - operator: rnn_cell
    also: [rnn]
    target: ms
    versions: ==2.10.*
    reason: float32 tanh is an approximation that is off by up to 1e-4, and the gradient is computed from its output.
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [float32]
    when: activation == "tanh"
    within: 2e-3 * max(abs(x).max(), abs(h).max(), 1) * max(abs(w_ih).max(), abs(w_hh).max(), 1) ** 2 * max(abs(expected).max(), 1)
    example: {x: {dtype: float32, values: [[0.0, 0.0]]}, w_ih: {dtype: float32, values: [[0.0, 0.0], [0.0, 0.0]]}, w_hh: {dtype: float32, values: [[-1.0, -1.0], [-1.0, -1.0]]}, bias: {dtype: float32, values: [[0.0, 2.0], [2.0, 2.0]]}, h: {dtype: float32, values: [[0.13099001, 0.13099001]]}, activation: tanh, hidden: 2}
    examples:
      rnn.double: {w_ih: {dtype: float32, values: [[[0.6]], [[-0.42]]]}, w_hh: {dtype: float32, values: [[[0.5]], [[1.162967]]]}, bias: {dtype: float32, values: [[[-1.4], [-1.1]], [[1.2], [0.54]]]}, x: {dtype: float32, values: [[[-0.99288553]]]}, h: {dtype: float32, values: [[[-1.0]], [[-1.0]]]}, activation: tanh, bidirectional: false, time_major: false, dropout: 0.0, hidden: 1, second: _l1}
      rnn: {x: {dtype: float32, values: [[[0.0]]]}, w_ih: {dtype: float32, values: [[0.0]]}, w_hh: {dtype: float32, values: [[0.48]]}, bias: {dtype: float32, values: [[3.0], [0.0]]}, h: {dtype: float32, values: [[1.0]]}, activation: tanh, hidden: 1}
    expected: '[[0.17460964, -0.0011317101], [0.17460964, -0.0011317101]]'
    observed: '[[0.17460975, -0.0011236308], [0.17460975, -0.0011236308]]'
  - operator: scaled_dot_product_attention
    target: pd
    versions: ==3.3.*
    reason: The causal mask only adds -10000, so a later key with a high enough score is attended to.
    severity: high
    symptoms: [inexact, wrong]
    when: causal and np.ptp(ref.sequence.products(q, k), -1, keepdims=True) * max(scale or 1, 1) > 9000
    satisfies: abs(got) <= abs(v).max() * 1.01
    example: {q: {dtype: float64, values: [[[[-121.71949350484408]]]]}, k: {dtype: float64, values: [[[[1000.0], [-0.09999999999999999]]]]}, v: {dtype: float64, values: [[[[-0.09999999999999999], [-1.0]]]]}, mask: null, causal: true, scale: null}
    expected: '[[[[-0.09999999999999999]]]]'
    observed: '[[[[-1]]]]'
  - operator: scaled_dot_product_attention
    also: [masked_attention]
    target: pd
    versions: ==3.3.*
    reason: Softmax clips shifted scores at -64, so a masked or far key still passes on 1.6e-28 of a very large value.
    severity: medium
    symptoms: [inexact, wrong]
    within: 1e-27 * abs(v).max() * v.size
    example: {q: {dtype: float64, values: [[[[0.0]]]]}, k: {dtype: float64, values: [[[[0.0], [0.0]]]]}, v: {dtype: float64, values: [[[[0.0], [1.0e+35]]]]}, mask: null, causal: true, scale: null}
    expected: '[[[[0]]]]'
    observed: '[[[[16038108.905486379]]]]'
  - operator: scaled_dot_product_attention
    also: [masked_attention]
    target: tf
    versions: ==2.21.*
    reason: A masked score is set to -2.4e38, above a kept score that is lower still or has overflowed to -inf.
    severity: high
    symptoms: [inexact, wrong]
    when: (causal or mask is not None) and ref.sequence.products(q, k).min(-1, keepdims=True) * max(scale or 1, 1) < -0.99 * min(finfo.max, 2.38e38)
    satisfies: abs(got) <= abs(v).max() * 1.01
    example: {q: {dtype: float16, values: [[[[-1000.0]]]]}, k: {dtype: float16, values: [[[[100.0], [0.0]]]]}, v: {dtype: float16, values: [[[[0.0], [1.0]]]]}, mask: null, causal: true, scale: null}
    expected: '[[[[0]]]]'
    observed: '[[[[1]]]]'
  - operator: scaled_dot_product_attention
    also: [masked_attention, sliding_window_attention, softcap_attention]
    target: pd
    versions: ==3.3.*
    reason: A weight that the softmax clipped at 1.6e-28 passes a gradient of that size.
    severity: high
    check: gradient
    within: 1e-26 * v.size * max(abs(v).max(), 1) * max(abs(q).max(), abs(k).max(), 1)
    example: {q: {dtype: float64, values: [[[[76.0]]]]}, k: {dtype: float64, values: [[[[0.0], [1.0]]]]}, v: {dtype: float64, values: [[[[0.0], [0.0]]]]}, per_row: false, mask: null, causal: false, scale: null}
    expected: '[[[[1.4781232029166887e-33], [1.5]]]]'
    observed: '[[[[2.405716335822957e-28], [1.5]]]]'
  - operator: scaled_dot_product_attention
    also: [masked_attention]
    target: tf
    versions: ==2.21.*
    reason: The scores are held in float16, where they overflow.
    severity: high
    symptoms: [inf, nan]
    dtypes: [float16]
    computes_in: own
    example: {q: {dtype: float16, values: [[[[1000.0]]]]}, k: {dtype: float16, values: [[[[100.0]]]]}, v: {dtype: float16, values: [[[[0.0]]]]}, per_row: false, mask: null, causal: false, scale: null}
    expected: '[[[[0]]]]'
    observed: '[[[[nan]]]]'
  - operator: transformer_decoder_layer
    target: ms
    versions: ==2.10.*
    reason: A float64 layer is accurate only to float32.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [[[1.0, 0.0], [-2.0, 2.0]]]}, memory: {dtype: float64, values: [[[-1.0, 1.0]]]}, w: {dtype: float64, values: [[[1.0, -1.0], [-2.0, 2.0]], [[-2.0, -1.0], [1.0, -1.0]], [[0.0, 1.0], [1.0, -1.0]], [[-1.0, 1.0], [2.0, -1.0]], [[-1.0, 2.0], [-2.0, 0.0]], [[2.0, 2.0], [-2.0, -1.0]], [[-2.0, 2.0], [-1.0, 1.0]], [[1.0, -1.0], [2.0, 2.0]], [[2.0, 0.0], [0.0, 2.0]], [[0.0, 1.0], [-2.0, -2.0]]]}, b: {dtype: float64, values: [[-2.0, -1.0], [-2.0, 2.0], [-2.0, -1.0], [0.0, 2.0], [-2.0, -1.0], [-1.0, -1.0], [-2.0, -2.0], [1.0, 1.0], [-2.0, 1.0], [-2.0, 1.0]]}, norm_first: true, heads: 2, depth: 1, width: 2}
    expected: '[[[4.000028686776409, 0.9999451346914116], [2.999244668259336, 3.0014460846188245]]]'
    observed: '[[[4.000028489587775, 0.9999454132563166], [2.999244586434596, 3.0014461935761156]]]'
  - operator: transformer_decoder_layer
    target: ms
    versions: ==2.10.*
    reason: 'The backward pass of a softmax reuses what an earlier softmax left, once there has been one over a single key. Queries and keys then get wrong gradients.'
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    unstable: true
    example: {x: {dtype: float32, shape: [2, 2, 1], values: 0.0}, memory: {dtype: float32, shape: [2, 1, 1], values: 0.0}, w: {dtype: float32, shape: [10, 1, 1], values: -1.0}, b: {dtype: float32, shape: [10, 1], values: 1.0}, norm_first: true, heads: 1, depth: 1, width: 1}
    expected: '[[0], [0], [-3.75], [3.75], [0], [0], [-3.75], [3.75], [-3.75], [3.75]]'
    observed: '[[-1.875], [-1.875], [-3.75], [3.75], [0], [0], [-3.75], [3.75], [-3.75], [3.75]]'
  - operator: transformer_encoder_layer
    target: ms
    versions: ==2.10.*
    reason: A float64 layer is accurate only to float32.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [[[1.6618, -1.839], [1.4441, 0.56186], [-1.4502, 0.62408]]]}, w: {dtype: float64, values: [[[0.5822085257523768, 0.1081506528766254], [-0.11251573357948286, 1.3600435137843374]], [[1.1147862488744429, -1.6683351343956856], [-1.2479007744533386, 1.805432050960845]], [[1.57129940603549, -1.6073143441185813], [0.9951704600111735, 1.4816198971162184]], [[0.10594560334927827, 0.19802469484444707], [1.7898077544745181, -1.8099206871667801]], [[0.5131546536210982, 1.689588875668476], [1.8400608276742023, 1.8992449797009576]], [[-0.10319681923041402, -1.0403197345070483], [-1.1588350902100735, -0.4203895462266505]]]}, b: {dtype: float64, values: [[0.10970112547437338, -1.3403055863218558], [-0.5703685867562276, -1.8312602588899982], [-1.4674702062325315, -1.7355431805495998], [1.2663331076298712, -0.5637318301992447], [1.3500566645016736, -1.1739425941704327], [0.31218338368907705, 0.9884093317381133]]}, norm_first: false, heads: 2, depth: 1, width: 2}
    expected: '[[[-0.8230554180080055, 0.8230554180080055], [-0.8230594614874556, 0.8230594614874556], [0.999991194245221, -0.999991194245221]]]'
    observed: '[[[-0.8230567080786197, 0.8230567080786197], [-0.8230588759848867, 0.8230588759848867], [0.9999911300688616, -0.9999911300688616]]]'
  - operator: transformer_encoder_layer
    also: [transformer_decoder_layer]
    target: pd
    versions: ==3.3.*
    reason: The eps of its norms is rounded to float32, so a float64 result is off by up to 3e-8.
    severity: high
    dtypes: [float64]
    computes_in: float32
    example: {x: {dtype: float64, values: [[[0.0, 0.0]]]}, w: {dtype: float64, values: [[[-5.9, -1.0], [-3.6, -4.0]], [[-6.6, 5.3], [-2.6, 4.4]], [[-5.6, 1.2], [2.9, 7.5]], [[1.2, -0.1], [-2.2, 3.9]], [[2.8, -1.6], [-2.0, 1.0]], [[2.3, -7.6], [0.8, 6.8]]]}, b: {dtype: float64, values: [[0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 7.3], [8.1, -3.0], [-7.0, -4.0]]}, norm_first: false, heads: 1, depth: 2, width: 2}
    examples:
      transformer_decoder_layer: {x: {dtype: float64, values: [[[0.019871, -0.043967]]]}, memory: {dtype: float64, values: [[[0.008545402965662486, -0.007973938570177908]]]}, w: {dtype: float64, values: [[[3.3395107431381796, 0.026562202955000416], [0.007621079501453067, 0.011010155007079424]], [[-31.915842093587305, -0.017066559562211495], [8.459395344798425, 24.588230747216926]], [[-7.255719027192945, 0.02652231693028256], [0.09731596603876945, -0.8222373734060943]], [[-0.04758252360336655, -1.6408864837439916], [65.41984939158928, 0.029888244970967162]], [[-0.5686903198678107, 34.502806443491004], [8.546165438064227, -128.96554139741036]], [[-0.8795904042868053, 8.075784194014508], [-0.19199974437795025, -0.3584972842616446]], [[-1.692435417226997, -27.201598034533347], [0.011427221304848127, 23.698559234944323]], [[-113.0147976937143, -0.01917467673792831], [0.11645396994037885, 2.51907567483687]], [[0.01689317143568611, 8.495260317892937], [13.946086810894252, 0.007405939538007187]], [[-28.383898894783755, -4.4070828893200025], [0.07035890370166163, 154.85019905821946]]]}, b: {dtype: float64, values: [[0.0030042735093073363, -0.02790620513196473], [0.028150816193867806, -15.938014137361968], [-0.05923686680799548, -0.13477084049452587], [9.898457733152243, -0.42488577620712165], [0.79764470909709, 34.54456731493287], [24.06480303188082, 0.9092726615828646], [-0.3309541763705808, -1060.1517639980339], [0.01808737460378488, -28.771906049234623], [-0.2058502509173266, -0.03777471401138379], [-0.06736642888137026, 1.6681226184232472]]}, norm_first: true, heads: 2, depth: 1, width: 2}
    expected: '[[[0.9999338916295536, -0.9999338916295536]]]'
    observed: '[[[0.9999338916312235, -0.9999338916312235]]]'
  - operator: transformer_encoder_layer
    also: [transformer_decoder_layer]
    target: pt
    versions: ==2.13.*
    reason: Its layer norms square very large values, which overflows even if they are all equal.
    severity: medium
    symptoms: [nan]
    inputs: [huge]
    example: {x: {dtype: float32, values: [[[-3.0e+19]]]}, w: {dtype: float32, shape: [6, 1, 1], values: 0.0}, b: {dtype: float32, shape: [6, 1], values: 0.0}, norm_first: false, heads: 1, depth: 1, width: 1}
    examples:
      transformer_decoder_layer: {x: {dtype: float32, values: [[[-1.0e+20]]]}, memory: {dtype: float32, values: [[[0.0]]]}, w: {dtype: float32, shape: [10, 1, 1], values: 0.0}, b: {dtype: float32, shape: [10, 1], values: 0.0}, norm_first: false, heads: 1, depth: 1, width: 1}
    expected: '[[[0]]]'
    observed: '[[[nan]]]'
  - operator: scaled_dot_product_attention
    also: [masked_attention]
    target: pt
    versions: ==2.13.*
    reason: 'A mask is added to the scores as -inf, so a masked score that overflows gives NaN.'
    severity: medium
    symptoms: [nan]
    when: '(causal or mask is not None) and ref.sequence.products(np.abs(q), np.abs(k)).max(-1, keepdims=True) > finfo.max'
    example: {q: {dtype: float32, values: [[[[2.0e+38]]]]}, k: {dtype: float32, values: [[[[2.0], [0.0]]]]}, v: {dtype: float32, values: [[[[0.0], [0.0]]]]}, mask: {dtype: bool, values: [[false, true]]}, per_row: false, causal: false, scale: null}
    expected: '[[[[0]]]]'
    observed: '[[[[nan]]]]'
  - operator: transformer_decoder_layer
    target: pd
    versions: ==3.3.*
    reason: 'Softmax clips shifted scores at -64, so a far key still passes on 1.6e-28 of a very large value.'
    severity: medium
    symptoms: [inexact, wrong]
    dtypes: [float32, float64]
    inputs: [huge]
    example: {x: {dtype: float64, values: [[[0.0, 0.0]]]}, memory: {dtype: float64, values: [[[-1.0e+35, 0.0], [0.0, 0.0]]]}, w: {dtype: float64, values: [[[-1.0, 1.0], [-1.0, 0.1]], [[1.0, -1.0], [1.0, -1.0]], [[1.0, 1.0], [1.0, 0.1]], [[-1.0, -0.1], [1.0, -1.0]], [[1.0, -1.0], [1.0, -1.0]], [[1.0, -1.0], [1.0, 0.1]], [[1.0, -0.1], [-0.1, -1.0]], [[-1.0, -1.0], [-0.1, -1.0]], [[-1.0, -1.0], [1.0, -1.0]], [[1.0, 1.0], [0.1, -0.1]]]}, b: {dtype: float64, shape: [10, 2], values: 2.0}, norm_first: false, heads: 1, depth: 2, width: 2}
    expected: '[[[-0.9995003456441431, 0.9995003456441431]]]'
    observed: '[[[0.9999997025581412, -0.9999997025581414]]]'
  - operator: multi_head_attention
    target: pt
    versions: ==2.13.*
    reason: The scores are held in float16, where they overflow.
    severity: high
    symptoms: [inf, nan]
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [[[56.0]]]}, memory: {dtype: float16, values: [[[25.0]]]}, w: {dtype: float16, values: [[[-10.0]], [[-10.0]], [[0.0]], [[0.0]]]}, b: null, mask: null, keys: null, learnt: null, zero: false, need_weights: true, heads: 1, depth: 1, width: 1}
    expected: '[[[0]]]'
    observed: '[[[nan]]]'
  - operator: multi_head_attention
    target: tf
    versions: ==2.21.*
    reason: The scores are held in float16, where they overflow.
    severity: high
    symptoms: [inf, nan]
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [[[56.0]]]}, memory: {dtype: float16, values: [[[25.0]]]}, w: {dtype: float16, values: [[[-10.0]], [[-10.0]], [[0.0]], [[0.0]]]}, b: null, mask: null, keys: null, learnt: null, zero: false, need_weights: true, heads: 1, depth: 1, width: 1}
    expected: '[[[0]]]'
    observed: '[[[nan]]]'
  - operator: multi_head_attention
    target: ms
    versions: ==2.10.*
    reason: The scores are held in float16, where they overflow.
    severity: high
    symptoms: [inf, nan]
    dtypes: [float16]
    computes_in: own
    example: {x: {dtype: float16, values: [[[56.0]]]}, memory: {dtype: float16, values: [[[25.0]]]}, w: {dtype: float16, values: [[[-10.0]], [[-10.0]], [[0.0]], [[0.0]]]}, b: null, mask: null, keys: null, learnt: null, zero: false, need_weights: true, heads: 1, depth: 1, width: 1}
    expected: '[[[0]]]'
    observed: '[[[nan]]]'
  - operator: multi_head_attention
    target: ms
    versions: ==2.10.*
    reason: A query whose keys are all masked spoils the weights of the queries after it, which become 0 or whatever memory held.
    severity: high
    symptoms: [inexact, wrong, inf, nan]
    unstable: true
    when: (mask is not None or keys is not None) and not ref.sequence.attended(mask, keys).any(-1).all()
    example: {x: {dtype: float32, values: [[[0.0], [0.0]]]}, memory: {dtype: float32, values: [[[1.0]]]}, w: {dtype: float32, values: [[[0.0]], [[0.0]], [[1.0]], [[1.0]]]}, b: null, mask: {dtype: bool, values: [[false], [true]]}, heads: 1, depth: 1, width: 1}
    expected: '[1] at [[0, 1, 0]]'
    observed: '[0]'
  - operator: multi_head_attention
    target: pt
    versions: ==2.13.*
    reason: A mask is added to the scores as -inf, so a masked key or score that overflows gives NaN.
    severity: medium
    symptoms: [nan]
    when: (mask is not None or keys is not None) and depth * (width * abs(w[:2]).max() * max(abs(x).max(), abs(memory).max()) + (0 if b is None else abs(b[:2]).max())) ** 2 > finfo.max
    example: {x: {dtype: bfloat16, values: [[[0.0]]]}, memory: {dtype: bfloat16, values: [[[0.0]]]}, w: {dtype: bfloat16, values: [[[0.0]], [[0.0]], [[0.0]], [[0.0]]]}, b: {dtype: bfloat16, values: [[-9.972771e+19], [-9.972771e+19], [0.0], [1.0]]}, mask: {dtype: bool, values: [[false]]}, learnt: {dtype: bfloat16, values: [[0.0], [0.0]]}, keys: null, zero: false, need_weights: true, heads: 1, depth: 1, width: 1}
    expected: '[[[1]]]'
    observed: '[[[nan]]]'
  - operator: multi_head_attention
    target: pt
    versions: ==2.13.*
    reason: The gradient of the attention weights is held in float16. Where it overflows for a masked key, zero times it is NaN.
    severity: high
    check: gradient
    symptoms: [nan]
    dtypes: [float16]
    when: (mask is not None or keys is not None) and 1.5 * width ** 3 * (abs(w).max() + 1) ** 2 * max(abs(memory).max(), 0 if b is None else abs(b).max()) > finfo.max
    example: {x: {dtype: float16, values: [[[0.0]]]}, memory: {dtype: float16, values: [[[-16.015625]]]}, w: {dtype: float16, values: [[[0.0]], [[0.0]], [[60.0]], [[58.0]]]}, keys: {dtype: bool, values: [[false]]}, b: null, mask: null, learnt: null, zero: true, dropout: 0.0, need_weights: true, heads: 1, depth: 1, width: 1}
    expected: '[[[0]]]'
    observed: '[[[nan]]]'
  - operator: lstm
    target: ms
    versions: ==2.10.*
    reason: With seq_length the layer uses the approximate float32 tanh, which is off by up to 1e-4.
    severity: high
    dtypes: [float32]
    when: lengths is not None
    within: 2e-4 * max(abs(w_hh).sum(1).max(), 1) ** 2
    example: {x: {dtype: float32, values: [[[0.0]]]}, c: {dtype: float32, values: [[0.0]]}, w_ih: {dtype: float32, values: [[0.0], [0.0], [0.0], [0.0]]}, w_hh: {dtype: float32, values: [[0.0], [0.0], [1.0], [1.0]]}, bias: {dtype: float32, values: [[0.0, 0.0, 2.0, 0.0], [0.0, 0.0, 1.0, 0.0]]}, h: {dtype: float32, values: [[2.0]]}, dropout: 0.0, lengths: [1], hidden: 1}
    expected: '[[[0.407]]]'
    observed: '[[[0.4070348]]]'
  - operator: lstm
    target: ms
    versions: ==2.10.*
    reason: With seq_length the layer uses the approximate float32 tanh, which is off by up to 1e-4, and the gradient is computed from its output.
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [float32]
    when: lengths is not None
    within: 2e-3 * max(abs(x).max(), abs(h).max(), 1) * max(abs(w_ih).max(), abs(w_hh).max(), 1) ** 2 * max(abs(expected).max(), 1)
    example: {x: {dtype: float32, values: [[[2.0]]]}, c: {dtype: float32, values: [[0.16920942]]}, w_ih: {dtype: float32, values: [[-1.0], [-1.0], [-1.0], [-1.0]]}, w_hh: {dtype: float32, values: [[0.0], [0.0], [0.0], [0.0]]}, bias: {dtype: float32, values: [[0.0, 0.0, 0.5, 0.0], [-0.4, -0.2, -3.0, -2.0]]}, h: {dtype: float32, values: [[0.0]]}, dropout: 0.0, lengths: [1], hidden: 1}
    expected: '[[-0.004095585], [0.0008163141], [2.2051497e-06], [-0.003506573]]'
    observed: '[[-0.0040957527], [0.0008163124], [1.830012e-06], [-0.0035067569]]'
  - operator: rnn
    target: pd
    versions: ==3.3.*
    reason: The steps past sequence_length are computed and multiplied by 0, so one that overflows gives NaN.
    severity: medium
    symptoms: [nan]
    inputs: [huge]
    when: lengths is not None and min(lengths) < x.shape[1]
    example: {x: {dtype: float32, values: [[[0.0], [0.0]]]}, w_ih: {dtype: float32, values: [[0.0]]}, w_hh: {dtype: float32, values: [[1.0]]}, bias: {dtype: float32, values: [[0.0], [2.0e+38]]}, h: {dtype: float32, values: [[0.0]]}, dropout: 0.0, lengths: [1], activation: relu, hidden: 1}
    expected: '[[[2e+38], [0]]]'
    observed: '[[[2e+38], [nan]]]'
  - operator: scaled_dot_product_attention
    also: [masked_attention, sliding_window_attention, cached_attention]
    target: tf
    versions: ==2.21.*
    reason: 'One head of keys for all queries is documented, but oneDNN''s einsum does not broadcast it and raises.'
    severity: high
    verdict: error
    symptoms: [InvalidArgumentError]
    message: Expected dimension
    when: 'group > 1 and k.shape[1] == 1'
    example: {q: {dtype: float32, values: [[[[0.0]], [[0.0]]]]}, k: {dtype: float32, values: [[[[0.0]]]]}, v: {dtype: float32, values: [[[[0.0]]]]}, per_row: false, mask: null, causal: false, scale: null, group: 2, bias: null, dropout: 0.0}
    expected: a result
    observed: 'InvalidArgumentError: {{function_node __wrapped____MklEinsum_N_2_device_/job:localhost/replica:0/task:0/device:CPU:0}} E'
  - operator: scaled_dot_product_attention
    also: [masked_attention]
    target: pd
    versions: ==3.3.*
    reason: 'A mask is added to the scores, so a masked score that overflows gives NaN.'
    severity: medium
    symptoms: [nan]
    when: '(causal or mask is not None) and ref.sequence.products(np.abs(q), np.abs(k)).max(-1, keepdims=True) > finfo.max'
    example: {q: {dtype: float32, values: [[[[2.0]]]]}, k: {dtype: float32, values: [[[[3.0e+38], [0.0]]]]}, v: {dtype: float32, values: [[[[0.0], [0.0]]]]}, mask: {dtype: bool, values: [[false, true]]}, per_row: false, causal: false, scale: null, group: 1, bias: null, dropout: 0.0}
    expected: '[[[[0]]]]'
    observed: '[[[[nan]]]]'
  - operator: multi_head_attention
    target: tf
    versions: ==2.21.*
    reason: 'A masked score is only lowered by 3e4 in float16, above a kept score that is lower still or has overflowed.'
    severity: high
    dtypes: [float16]
    symptoms: [inexact, wrong]
    when: '(mask is not None or keys is not None) and depth * (width * abs(w[:2]).max() * max(abs(x).max(), abs(memory).max()) + (0 if b is None else abs(b[:2]).max())) ** 2 > 2.9e4'
    example: {x: {dtype: float16, values: [[[-1.0]]]}, memory: {dtype: float16, values: [[[0.0], [1.0]]]}, w: {dtype: float16, values: [[[-100.0]], [[-1000.0]], [[1.0]], [[1.0]]]}, keys: {dtype: bool, values: [[false, true]]}, b: null, mask: null, learnt: null, zero: false, dropout: 0.0, need_weights: true, heads: 1, depth: 1, width: 1}
    expected: '[[[1]]]'
    observed: '[[[0]]]'
