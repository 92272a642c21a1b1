format: 1
findings:
  - operator: kthvalue
    target: jx
    versions: ==0.7.*
    reason: jax.numpy.partition and argpartition negate the values. The least integer is its own negative, and so counts as the largest.
    severity: medium
    dtypes: [signed]
    when: (x == np.iinfo(x.dtype).min).any()
    behaves_as: (reference(x=x - 1)[0] + x.dtype.type(1), reference(x=x - 1)[1])
    example: {x: {dtype: int32, values: [0, -2147483648]}, axis: 0, k: 1, keepdims: false}
    expected: '-2147483648'
    observed: '0'
