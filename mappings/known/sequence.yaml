format: 1
findings:
  - operator: gru
    target: pd
    versions: ==3.3.*
    reason: The gradient is NaN where the reset gate saturates to exactly 0.
    severity: high
    check: gradient
    symptoms: [nan]
    when: '8 * max(abs(x).max(), abs(h).max(), 1) * max(abs(w_ih).max(), abs(w_hh).max(), abs(bias).max()) > 80'
    example: {x: {dtype: float32, values: [[[47.452]]]}, w_ih: {dtype: float32, values: [[0.0], [0.0], [0.0]]}, w_hh: {dtype: float32, values: [[63.274277], [-11.281548], [77.295944]]}, bias: {dtype: float32, values: [[-30.610401, 58.03636, -19.398455], [36.40328, 38.19826, -22.412043]]}, h: {dtype: float32, values: [[-29.066109]]}, keras_rows: [1, 0, 2], hidden: 1}
    expected: '[[[0]]]'
    observed: '[[[nan]]]'
  - operator: gru_cell
    also: [gru]
    target: ms
    versions: ==2.10.*
    reason: 'float32 tanh is an approximation that is off by up to 1e-4 and is exactly 1 beyond 5, and the layer inherits that.'
    severity: high
    symptoms: [inexact]
    dtypes: [float32]
    example: {x: {dtype: float32, values: [[1.91, -2.33]]}, w_ih: {dtype: float32, values: [[1.0, 1.0], [1.121189, 0.9314911], [1.0, -0.9912203]]}, w_hh: {dtype: float32, values: [[0.0], [0.0], [0.0]]}, bias: {dtype: float32, values: [[-0.1, -1.0, 1.0], [1.0, -1.0, 0.1]]}, h: {dtype: float32, values: [[0.121213496]]}, keras_rows: [1, 0, 2], hidden: 1}
    expected: '[[0.89783794]]'
    observed: '[[0.8978837]]'
  - operator: gru_cell
    target: ms
    versions: ==2.10.*
    reason: 'float32 tanh is an approximation that is off by up to 1e-4 and is exactly 1 beyond 5, and the layer inherits that.'
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [float32]
    example: {x: {dtype: float32, values: [[-1.7065489, -1.1583467]]}, w_ih: {dtype: float32, values: [[-0.27100423, -0.6631715], [0.72032684, -0.052946925], [-1.435316, -1.6156343]]}, w_hh: {dtype: float32, values: [[0.0], [0.0], [0.0]]}, bias: {dtype: float32, values: [[-2.1, -0.58, -0.19], [0.085, 0.72, -1.2]]}, h: {dtype: float32, values: [[1.4626372]]}, keras_rows: [1, 0, 2], hidden: 1}
    expected: '[[0.06262261, -0.0070931073]]'
    observed: '[[0.06263833, -0.0070752045]]'
  - operator: lstm_cell
    target: ms
    versions: ==2.10.*
    reason: 'float32 tanh is an approximation that is off by up to 1e-4 and is exactly 1 beyond 5, and the layer inherits that.'
    severity: high
    symptoms: [inexact]
    dtypes: [float32]
    example: {x: {dtype: float32, values: [[-2.841424]]}, c: {dtype: float32, values: [[0.69579905]]}, w_ih: {dtype: float32, values: [[-1.0], [0.1], [1.0], [-1.0]]}, w_hh: {dtype: float32, values: [[0.0], [0.0], [0.0], [0.0]]}, bias: {dtype: float32, values: [[-0.3, 2.0, 0.3, -2.0], [0.8, 0.8, -2.0, -2.0]]}, h: {dtype: float32, values: [[0.93579334]]}, hidden: 1}
    expected: '[[-0.32181814]]'
    observed: '[[-0.32186198]]'
  - operator: lstm_cell
    target: ms
    versions: ==2.10.*
    reason: 'float32 tanh is an approximation that is off by up to 1e-4 and is exactly 1 beyond 5, and the layer inherits that.'
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [float32]
    example: {x: {dtype: float32, values: [[0.0]]}, c: {dtype: float32, values: [[1.0, 2.0]]}, w_ih: {dtype: float32, shape: [8, 1], values: 0.0}, w_hh: {dtype: float32, values: [[1.0, 1.0], [0.0, 0.0], [1.0, 0.0], [1.0, 0.0], [-1.0, 2.0], [2.0, 1.0], [1.0, 1.0], [-2.0, -1.0]]}, bias: {dtype: float32, values: [[-1.0, 2.0, -2.0, 2.0, 2.0, 0.0, 2.0, 0.0], [1.0, 1.0, 2.0, 0.0, 1.0, 1.0, 2.0, -1.0]]}, h: {dtype: float32, values: [[1.0, 1.0]]}, hidden: 2}
    expected: '[[0.31788495, 0.13347533]]'
    observed: '[[0.31794402, 0.13343057]]'
  - operator: multi_head_attention
    also: [transformer_*]
    target: ms
    versions: ==2.10.*
    reason: 'The backward pass fails on shapes when a length, a width or the depth of a head is 1.'
    severity: high
    verdict: error
    check: gradient
    symptoms: [RuntimeError]
    message: For 'MatMulExt' op
    example: {memory: {dtype: float32, values: [[[0.0, 0.0]]]}, w: {dtype: float32, shape: [4, 2, 2], values: 0.0}, b: {dtype: float32, shape: [4, 2], values: 0.0}, x: {dtype: float32, values: [[[0.0, 0.0]]]}, heads: 1, depth: 2, width: 2}
    expected: a result
    observed: 'RuntimeError: For ''MatMulExt'' op, shape1[-1] must be equal to shape2[-2], but got 1 and 2. -----------------------------'
  - operator: multi_head_attention
    also: [transformer_*]
    target: ms
    versions: ==2.10.*
    reason: 'The backward pass fails on shapes when a length, a width or the depth of a head is 1.'
    severity: high
    verdict: error
    check: gradient
    symptoms: [ValueError]
    message: size of perm should equal to rank of x
    example: {memory: {dtype: float32, values: [[[0.0, 0.0]]]}, w: {dtype: float32, shape: [4, 2, 2], values: 0.0}, b: {dtype: float32, shape: [4, 2], values: 0.0}, x: {dtype: float32, values: [[[0.0, 0.0]]]}, heads: 2, depth: 1, width: 2}
    expected: a result
    observed: 'ValueError: For ''Transpose'', size of perm should equal to rank of x, but got 3 and 4! ----------------------------------'
  - operator: multi_head_attention
    target: pd
    versions: ==3.3.*
    reason: 'Softmax clips shifted scores at -64, so a far key still passes on 1.6e-28 of a very large value.'
    severity: medium
    symptoms: [inexact, wrong]
    inputs: [huge]
    example: {x: {dtype: float64, values: [[[0.0]]]}, memory: {dtype: float64, values: [[[0.0], [-1.0e+35]]]}, w: {dtype: float64, values: [[[0.0]], [[1.0]], [[1.0]], [[1.0]]]}, b: {dtype: float64, values: [[1.0], [1.0], [1.0], [1.0]]}, heads: 1, depth: 1, width: 1}
    expected: '[[[2]]]'
    observed: '[[[-16038106.905486379]]]'
  - operator: rnn_cell
    also: [rnn]
    target: ms
    versions: ==2.10.*
    reason: 'float32 tanh is an approximation that is off by up to 1e-4 and is exactly 1 beyond 5, and the layer inherits that.'
    severity: high
    symptoms: [inexact, wrong]
    dtypes: [float32]
    when: activation == "tanh"
    example: {x: {dtype: float32, values: [[-2.0]]}, w_ih: {dtype: float32, values: [[1.0]]}, w_hh: {dtype: float32, values: [[2.0]]}, bias: {dtype: float32, values: [[0.0], [0.0]]}, h: {dtype: float32, values: [[-1.0]]}, activation: tanh, hidden: 1}
    expected: '[[-0.9993293]]'
    observed: '[[-0.9993442]]'
  - operator: scaled_dot_product_attention
    target: pd
    versions: ==3.3.*
    reason: 'The causal mask only adds -10000, so a later key with a high enough score is attended to.'
    severity: high
    symptoms: [inexact, wrong]
    when: 'causal and np.ptp(q @ k.swapaxes(-1, -2), -1) > 9000'
    example: {q: {dtype: float64, values: [[[[-121.71949350484408]]]]}, k: {dtype: float64, values: [[[[1000.0], [-0.09999999999999999]]]]}, v: {dtype: float64, values: [[[[-0.09999999999999999], [-1.0]]]]}, mask: null, causal: true, scale: null}
    expected: '[[[[-0.09999999999999999]]]]'
    observed: '[[[[-1]]]]'
  - operator: scaled_dot_product_attention
    target: pd
    versions: ==3.3.*
    reason: 'Softmax clips shifted scores at -64, so a masked or far key still passes on 1.6e-28 of a very large value.'
    severity: medium
    symptoms: [inexact, wrong]
    inputs: [huge]
    when: abs(v).max() > 1e15
    example: {q: {dtype: float64, values: [[[[0.0]]]]}, k: {dtype: float64, values: [[[[0.0], [0.0]]]]}, v: {dtype: float64, values: [[[[0.0], [1.0e+35]]]]}, mask: null, causal: true, scale: null}
    expected: '[[[[0]]]]'
    observed: '[[[[16038108.905486379]]]]'
  - operator: scaled_dot_product_attention
    target: pt
    versions: ==2.13.*
    reason: 'The weighted values are summed before they are normalised, and the sum overflows.'
    severity: medium
    symptoms: [inf, nan]
    inputs: [huge]
    when: abs(v).sum(-2) > finfo.max
    example: {q: {dtype: float64, values: [[[[0.0]]]]}, k: {dtype: float64, values: [[[[0.0], [0.0]]]]}, v: {dtype: float64, values: [[[[1.0e+308], [1.0e+308]]]]}, mask: null, causal: false, scale: null}
    expected: '[[[[1e+308]]]]'
    observed: '[[[[inf]]]]'
  - operator: scaled_dot_product_attention
    target: tf
    versions: ==2.21.*
    reason: 'A masked score is set to -2.4e38, which in float64 may be above the scores that are kept.'
    severity: medium
    symptoms: [inexact, wrong]
    dtypes: [float64]
    inputs: [huge]
    when: (causal or mask is not None) and abs(q).max() * abs(k).max() > 1e37
    example: {q: {dtype: float64, values: [[[[-2.66e+154]]]]}, k: {dtype: float64, values: [[[[0.0], [1.0]]]]}, v: {dtype: float64, values: [[[[2.0], [0.0]]]]}, mask: {dtype: bool, values: [[false, true]]}, causal: false, scale: null}
    expected: '[[[[0]]]]'
    observed: '[[[[2]]]]'
  - operator: transformer_decoder_layer
    target: ms
    versions: ==2.10.*
    reason: A float64 layer is accurate only to float32.
    severity: high
    symptoms: [inexact]
    dtypes: [float64]
    example: {x: {dtype: float64, values: [[[1.0, 0.0], [-2.0, 2.0]]]}, memory: {dtype: float64, values: [[[-1.0, 1.0]]]}, w: {dtype: float64, values: [[[1.0, -1.0], [-2.0, 2.0]], [[-2.0, -1.0], [1.0, -1.0]], [[0.0, 1.0], [1.0, -1.0]], [[-1.0, 1.0], [2.0, -1.0]], [[-1.0, 2.0], [-2.0, 0.0]], [[2.0, 2.0], [-2.0, -1.0]], [[-2.0, 2.0], [-1.0, 1.0]], [[1.0, -1.0], [2.0, 2.0]], [[2.0, 0.0], [0.0, 2.0]], [[0.0, 1.0], [-2.0, -2.0]]]}, b: {dtype: float64, values: [[-2.0, -1.0], [-2.0, 2.0], [-2.0, -1.0], [0.0, 2.0], [-2.0, -1.0], [-1.0, -1.0], [-2.0, -2.0], [1.0, 1.0], [-2.0, 1.0], [-2.0, 1.0]]}, norm_first: true, heads: 2, depth: 1, width: 2}
    expected: '[[[4.000028686776409, 0.9999451346914116], [2.999244668259336, 3.0014460846188245]]]'
    observed: '[[[4.000028489587775, 0.9999454132563166], [2.999244586434596, 3.0014461935761156]]]'
  - operator: transformer_encoder_layer
    target: ms
    versions: ==2.10.*
    reason: A float64 layer is accurate only to float32.
    severity: high
    symptoms: [inexact, wrong]
    dtypes: [float64]
    example: {x: {dtype: float64, values: [[[1.6618, -1.839], [1.4441, 0.56186], [-1.4502, 0.62408]]]}, w: {dtype: float64, values: [[[0.5822085257523768, 0.1081506528766254], [-0.11251573357948286, 1.3600435137843374]], [[1.1147862488744429, -1.6683351343956856], [-1.2479007744533386, 1.805432050960845]], [[1.57129940603549, -1.6073143441185813], [0.9951704600111735, 1.4816198971162184]], [[0.10594560334927827, 0.19802469484444707], [1.7898077544745181, -1.8099206871667801]], [[0.5131546536210982, 1.689588875668476], [1.8400608276742023, 1.8992449797009576]], [[-0.10319681923041402, -1.0403197345070483], [-1.1588350902100735, -0.4203895462266505]]]}, b: {dtype: float64, values: [[0.10970112547437338, -1.3403055863218558], [-0.5703685867562276, -1.8312602588899982], [-1.4674702062325315, -1.7355431805495998], [1.2663331076298712, -0.5637318301992447], [1.3500566645016736, -1.1739425941704327], [0.31218338368907705, 0.9884093317381133]]}, norm_first: false, heads: 2, depth: 1, width: 2}
    expected: '[[[-0.8230554180080055, 0.8230554180080055], [-0.8230594614874556, 0.8230594614874556], [0.999991194245221, -0.999991194245221]]]'
    observed: '[[[-0.8230567080786197, 0.8230567080786197], [-0.8230588759848867, 0.8230588759848867], [0.9999911300688616, -0.9999911300688616]]]'
  - operator: gru
    target: ms
    versions: ==2.10.*
    reason: 'float32 tanh is an approximation that is off by up to 1e-4, and the gradient is computed from its output.'
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [float32]
    example: {x: {dtype: float32, values: [[[2.0], [2.0]], [[2.0], [2.0]]]}, w_ih: {dtype: float32, values: [[-0.49935114], [1.2055004], [1.4404719]]}, w_hh: {dtype: float32, values: [[0.5489072], [-0.9736398], [1.6762283]]}, bias: {dtype: float32, values: [[0.699849, -1.0474049, 0.8833376], [-1.1197152, 0.5, 1.267662]]}, h: {dtype: float32, values: [[0.44815728], [0.5333843]]}, keras_rows: [1, 0, 2], hidden: 1}
    expected: '[[0.00042511054], [-0.5223968], [0.0010601563]]'
    observed: '[[0.00039226632], [-0.5224279], [0.0009789478]]'
  - operator: rnn_cell
    target: ms
    versions: ==2.10.*
    reason: 'float32 tanh is an approximation that is off by up to 1e-4, and the gradient is computed from its output.'
    severity: high
    check: gradient
    symptoms: [inexact, wrong]
    dtypes: [float32]
    when: activation == "tanh"
    example: {x: {dtype: float32, values: [[-1.3064, -1.6037]]}, w_ih: {dtype: float32, values: [[0.42466903, 1.0055912]]}, w_hh: {dtype: float32, values: [[-0.26345515]]}, bias: {dtype: float32, values: [[2.0], [4.0]]}, h: {dtype: float32, values: [[0.04511104]]}, activation: tanh, hidden: 1}
    expected: '[[0.00081490976, 0.0019296581]]'
    observed: '[[0.0008065711, 0.0019099127]]'
