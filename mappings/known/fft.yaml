format: 1
findings:
  - operator: fftfreq
    also: [rfftfreq]
    target: ms
    versions: ==2.10.*
    reason: float64 is computed in float32.
    severity: high
    when: dtype == "float64"
    computes_in: float32
    example: {n: 2, d: 3.0, dtype: float64}
    examples:
      rfftfreq: {n: 3, d: 1.0, dtype: float64}
    expected: '[0, -0.16666666666666666]'
    observed: '[0, -0.1666666716337204]'
  - operator: fftshift
    target: pd
    versions: ==3.3.*
    reason: The size of axis -1 is read as shape[-1:0], which is empty.
    severity: high
    verdict: error
    symptoms: [ValueError]
    message: should be equal to shifts.size()
    when: axes is not None and -1 in axes
    example: {x: {dtype: float32, values: [[0.0]]}, axes: [-1]}
    expected: a result
    observed: 'ValueError: (InvalidArgument) When dims.size() != 0, dims.size() should be equal to shifts.size(). But received dims.siz'
  - operator: fftshift
    also: [ifftshift]
    target: ms
    versions: ==2.10.*
    reason: From the second backward pass on, the gradient may be shifted by another amount, which changes from call to call.
    severity: high
    check: gradient
    satisfies: np.isin(got, expected)
    unstable: true
    example: {x: {dtype: float32, values: [2.0, 0.0, -2.0]}, axes: null}
    expected: '[-0.5, 2, 1.5]'
    observed: '[2, 1.5, -0.5]'
  - operator: hfft
    also: [hfft2, hfftn]
    target: ms
    versions: ==2.10.*
    reason: After an earlier call with the same shape and options, the input may be taken as its own conjugate.
    severity: high
    behaves_as: reference(x=np.conj(x))
    unstable: true
    example: {x: {dtype: complex64, values: [1.0+0.0j, 0.36757362-1.0315892j, 1.6956607-0.3262824j, -0.1418253+0.3365724j, -0.8524841-1.477758j]}, n: 6, axis: 0, norm: forward}
    expected: '[0.8307739, -0.4230274, -0.4044478, 0.6329999, 0.0027612457, 0.36094013]'
    observed: '[0.83077395, 0.36094016, 0.0027612448, 0.6329999, -0.4044478, -0.42302737]'
  - operator: ifftshift
    target: pd
    versions: ==3.3.*
    reason: The size of axis -1 is read as shape[-1:0], which is empty.
    severity: high
    verdict: error
    symptoms: [ValueError]
    message: should be equal to shifts.size()
    when: axes is not None and -1 in axes
    example: {x: {dtype: float32, values: [[[0.0]]]}, axes: [-3, -1]}
    expected: a result
    observed: 'ValueError: (InvalidArgument) When dims.size() != 0, dims.size() should be equal to shifts.size(). But received dims.siz'
  - operator: ihfft
    also: ['*fft', '*fft2', '*fftn', stft]
    target: pt
    versions: ==2.13.*
    reason: An empty batch of transforms raises an error from MKL.
    severity: medium
    verdict: error
    symptoms: [RuntimeError]
    message: MKL FFT error
    inputs: [empty]
    example: {x: {dtype: float32, shape: [0, 1], values: []}, axis: 1, n: null, norm: forward}
    examples:
      ifft: {x: {dtype: complex64, shape: [0, 1], values: []}, axis: -1, n: null, norm: backward}
      rfft: {x: {dtype: float32, shape: [1, 0], values: []}, axis: 0, n: null, norm: backward}
      irfft: {x: {dtype: complex64, shape: [1, 0], values: []}, n: 1, axis: 0, norm: backward}
      fftn: {x: {dtype: complex64, shape: [1, 1, 0], values: []}, axes: [1], s: null, norm: backward}
      rfftn: {x: {dtype: float32, shape: [1, 0, 1], values: []}, axes: [0, -1], s: null, norm: backward}
      ihfftn: {x: {dtype: float32, shape: [1, 1, 0], values: []}, axes: [1], s: null, norm: backward}
    expected: a result
    observed: 'RuntimeError: MKL FFT error: Intel oneMKL DFTI ERROR: Inconsistent configuration parameters'
  - operator: ihfft2
    also: [ihfft]
    target: ms
    versions: ==2.10.*
    reason: After an earlier call with the same shape and options, the result may be its own conjugate.
    severity: high
    symptoms: [inexact, wrong]
    satisfies: abs(got - np.conj(expected)) <= 1e-4 * abs(expected).max()
    unstable: true
    after: {x: {dtype: float64, values: [[0.48154533201870525, 1.9998965296751174, 0.16957791933014205, 0.41113363642896145, -1.08706752425851]]}, axes: [-2, -1], s: [3, 4], norm: forward}
    example: {x: {dtype: float64, values: [[1.8, -1.2, 3.3, -1.4, -9.0]]}, axes: [-2, -1], s: [3, 4], norm: forward}
    expected: '[[2.5+0.0j, -1.4999999999999998+0.19999999999999996j, 7.699999999999999+0.0j], [2.5+0.0j, -1.4999999999999998+0.19999999999999996j, 7.699999999999999+0.0j], [2.5+0.0j, -1.4999999999999998+0.19999999999999996j, 7.699999999999999+0.0j]]'
    observed: '[[2.5-0.0j, -1.4999999999999998-0.19999999999999996j, 7.699999999999999-0.0j], [2.5-0.0j, -1.4999999999999998-0.19999999999999996j, 7.699999999999999-0.0j], [2.5-0.0j, -1.4999999999999998-0.19999999999999996j, 7.699999999999999-0.0j]]'
  - operator: ihfftn
    target: ms
    versions: ==2.10.*
    reason: After an earlier call with the same shape and options, the result may be its own conjugate.
    severity: high
    symptoms: [inexact, wrong]
    satisfies: abs(got - np.conj(expected)) <= 1e-4 * abs(expected).max()
    unstable: true
    after: {x: {dtype: float64, values: [[[-7.1962346105291415, -7.923026196234124, -15.90034523532693, -25.952215477147085], [54.4426617065842, 30.917785121080488, -22.48125315526389, -110.19011438383232]], [[40.44948048684142, 31.90457336173663, 12.670757604986674, 14.72563875245642], [-14.16847040087988, 107.70221804143041, 22.969908841950122, 63.24438509996105]], [[47.802184799184, -41.342113378816094, 22.85425263677421, 31.722414086213234], [-12.666229801186295, 41.210736778692706, 0.9222850526343345, 117.78513852074937]]]}, axes: [1], s: [5], norm: ortho}
    example: {x: {dtype: float64, values: [[[142.421169855448, -150.3328132483724, 164.90253313191022, 0.05932626925923267], [1.5396954769957678, -0.02858369885679448, -0.01176615761727207, -0.02012128183993392]], [[1.6442715180493912, -0.11645158321942993, 4.966948691322599, -0.5975379406030346], [-1.9630737871098562, -2.197427132397231, -0.06541358393145229, 3.501133015822361]], [[-0.11996200538473747, -18.893865230088263, 9.560866431055596, -31.469297292842985], [-1.161466211769269, -0.049547867588372506, 20.940969255764927, -0.7154244227072567]]]}, axes: [1], s: [5], norm: ortho}
    expected: '[-67.23482810445792-0.012157373269111753j, 73.7450287059815-0.005004445744164999j, -67.22053625502951-0.007513669894230485j, 73.75091178479013-0.00309291756474873j, -8.456440749333117-0.021073966808084457j, -8.43166681553893-0.013024427765183326j] at [[0, 1, 1], [0, 1, 2], [0, 2, 1], [0, 2, 2], [2, 1, 1], [2, 2, 1]]'
    observed: '[-67.2348281044579+0.012157373269111751j, 73.7450287059815+0.0050044457441649984j, -67.22053625502951+0.007513669894230485j, 73.75091178479013+0.00309291756474873j, -8.456440749333117+0.021073966808084453j, -8.43166681553893+0.013024427765183325j] at [[0, 1, 1], [0, 1, 2], [0, 2, 1], [0, 2, 2], [2, 1, 1], [2, 2, 1]]'
  - operator: irfft2
    also: ['*fft2', '*fftn']
    target: tf
    versions: ==2.21.*
    reason: An empty input is not padded to fft_length, as any other is, and is then refused as too short.
    severity: medium
    verdict: error
    symptoms: [InvalidArgumentError]
    message: must have length of at least
    inputs: [empty]
    example: {x: {dtype: complex64, shape: [1, 0], values: []}, s: [4, 2], axes: [-2, -1], norm: backward}
    examples:
      hfftn: {x: {dtype: complex64, shape: [1, 1, 0], values: []}, s: [4, 1, 1], axes: [-3, -2, -1], norm: forward}
    expected: a result
    observed: 'InvalidArgumentError: {{function_node __wrapped__IRFFT2D_device_/job:localhost/replica:0/task:0/device:CPU:0}} Input dim'
  - operator: rfft
    also: ['*fft', '*fft2', '*fftn']
    target: tf
    versions: ==2.21.*
    reason: An empty input with a positive fft_length gives memory that was never written, not zeros.
    severity: medium
    inputs: [empty]
    unstable: true
    example: {x: {dtype: float32, shape: [2, 0], values: []}, axis: -1, n: 5, norm: backward}
    expected: '[[0.0+0.0j, 0.0+0.0j, 0.0+0.0j], [0.0+0.0j, 0.0+0.0j, 0.0+0.0j]]'
    observed: '[[-9.772066e-09+3.0655e-41j, -3569.7969+4.5639e-41j, 7.2128445e+22+7.131488e+28j], [0.0+0.0j, 9.42e-43+0.0j, 9e-44+0.0j]]'
