format: 1
family: autograd
operators:
  tanh:
    params:
      x: {tensor: float}
    reference: np.tanh(x)
    pt: torch.tanh(x)
    ag: autograd.numpy.tanh(x)
  sinc:
    elementwise: true
    params:
      x: {tensor: float32, range: [-8, 8]}
    reference: np.sinc(x)
    pt: torch.sinc(x)
    ag: autograd.numpy.sinc(x)
  matmul:
    params:
      a: {tensor: [float32, float64], shape: [M, K]}
      b: {tensor: [float32, float64], dtype: a, shape: [K, N]}
    reference: np.matmul(a, b)
    pt: torch.matmul(a, b)
    ag: autograd.numpy.matmul(a, b)
