format: 1
findings:
  - operator: cholesky.scipy
    also: [cholesky.lax]
    target: jx
    versions: ==0.7.*
    reason: The value reads one triangle, and the derivative both. Elements that have no effect get a gradient, which their mirror images lack.
    severity: high
    check: gradient
    behaves_as: ref.linalg.unsymmetric_cholesky(ref.linalg.other_held(a, upper) if cleared else a, upper)
    example: &two {a: {dtype: float32, values: [[1.0, 1.0], [1.0, 2.0]]}, upper: false, cleared: false}
    examples: {cholesky.lax: *two}
    expected: '[[0.125, 0], [1.25, 0.375]]'
    observed: '[[0.125, -0.375], [1.625, 0.375]]'
    url: https://github.com/jax-ml/jax/issues/40421
  - operator: det
    target: jx
    versions: ==0.7.*
    reason: A 3 x 3 determinant is the sum of six products, without pivoting, and these cancel for a nearly singular matrix.
    severity: high
    symptoms: [inexact, wrong]
    when: a.shape[-1] == 3
    within: 4 * finfo.eps * np.abs(a).sum(-1).prod(-1)
    example: {a: {dtype: float32, shape: [3, 3], values: 100000.0}}
    expected: '0'
    observed: '-13008896'
    unstable: true
  - operator: eigvals
    target: jx
    versions: ==0.7.*
    reason: The LAPACK that it takes from SciPy scales a huge or tiny matrix into range, and does not scale the eigenvalues back.
    severity: medium
    behaves_as: reference(a=a * ref.linalg.scale_into_range(a, finfo))
    example: {a: {dtype: float32, values: [[-1.0e+19]]}}
    expected: '[1.0+0.0j, -1.0+0.0j]'
    observed: '[1.0+0.0j, -1.09951166e-07+0.0j]'
  - operator: eig
    target: jx
    versions: ==0.7.*
    reason: The LAPACK that it takes from SciPy leaves the eigenvalues of a huge or tiny matrix scaled, so that they do not fit the vectors.
    severity: medium
    symptoms: [inexact, wrong, inf, nan]
    when: (ref.linalg.scale_into_range(a, finfo) != 1).any()
    example: {a: {dtype: float32, values: [[-1.0e+20]]}}
    expected: '[[1.0+0.0j]]'
    observed: '[[1.0995116e-08+0.0j]]'
  - operator: eigvalsh.one_triangle
    target: jx
    versions: ==0.7.*
    reason: With symmetrize_input=False the value reads one triangle, but the derivative is taken at the mean of the matrix and its transpose.
    severity: high
    check: gradient
    behaves_as: &symmetrised np.linalg.eigvalsh(ref.linalg.hermitian(ref.linalg.triangle(a, upper) if cleared else a))
    example: {a: {dtype: float32, values: [[0.0, 1.0], [1.0, 0.0]]}, upper: false, cleared: false}
    expected: '[[0.5, 0], [-2, 0.5]]'
    observed: '[[0.5, -1], [-1, 0.5]]'
  - operator: eigvalsh.scipy
    target: jx
    versions: ==0.7.*
    reason: jax.scipy.linalg.eigh is documented to access only the triangle that `lower` names, and takes the mean of both.
    severity: high
    behaves_as: *symmetrised
    example: {a: {dtype: float32, values: [[0.0, 2.0], [2.0, 0.0]]}, upper: false, cleared: true}
    expected: '[-2, 2]'
    observed: '[-1, 1]'
  - operator: lstsq
    also: [svd.polar]
    target: jx
    versions: ==0.7.*
    reason: It is differentiated through the singular vectors, which have no derivative where two singular values are equal, as in the identity.
    severity: high
    check: gradient
    argument: a
    symptoms: [nan, inf, inexact, wrong]
    when: ref.linalg.least_gap(a) < 4 * finfo.eps
    example: {a: {dtype: float32, values: [[1.0, 0.0], [0.0, 1.0]]}, b: {dtype: float32, values: [[1.0], [2.0]]}}
    examples:
      svd.polar: {a: {dtype: float32, values: [[1.0, 0.0], [0.0, 1.0]]}, side: right, method: svd}
    expected: '[[-1.5, -3], [0.5, 1]]'
    observed: '[[nan, nan], [nan, nan]]'
  - operator: matrix_exp
    target: jx
    versions: ==0.7.*
    reason: The number of squarings is rounded down, so the Padé approximant is used at up to twice the norm for which it is accurate.
    severity: high
    behaves_as: ref.linalg.pade(a, 7, 3.92572478313866) if finfo.eps > 1e-10 else ref.linalg.pade(a, 13, 5.371920351148152)
    example: {a: {dtype: float32, values: [[-15.0]]}}
    expected: '[[3.0590232e-07]]'
    observed: '[[3.0133012e-07]]'
  - operator: matrix_exp.frechet
    target: jx
    versions: ==0.7.*
    reason: It differentiates jax.scipy.linalg.expm, whose Padé approximant is used at up to twice the norm for which it is accurate.
    severity: high
    symptoms: [inexact, wrong]
    when: np.abs(a).sum(-2).max() > 3.92
    within: (0.05 if finfo.eps > 1e-10 else 1e-6) * np.abs(expected).max()
    example: {a: &twos {dtype: float32, shape: [3, 3], values: 2.0}, e: *twos}
    expected: '[806.8576049804688] at [[0, 0]]'
    observed: '[807.4248046875] at [[0, 0]]'
  - operator: matrix_exp.frechet
    target: jx
    versions: ==0.7.*
    reason: The check for a square matrix compares the second axis, in place of the last, and so refuses two batch axes.
    severity: high
    verdict: error
    symptoms: [ValueError]
    message: expected A to be a (batched) square matrix
    when: a.ndim > 3
    example: {a: {dtype: float32, shape: [1, 2, 1, 1], values: 0.0}, e: {dtype: float32, shape: [1, 2, 1, 1], values: 1.0}}
    expected: '[[[[1]], [[1]]]]'
    observed: ValueError
  - operator: matrix_norm
    target: jx
    versions: ==0.7.*
    reason: For a matrix of zeros the gradient of the root is 0 / 0, although 0 is a subgradient.
    severity: high
    check: gradient
    symptoms: [nan]
    when: (a == 0).all(tuple(axes), keepdims=True) & (p == "fro")
    example: {a: {dtype: float32, values: [[0.0]]}, p: fro, keepdims: false}
    expected: '[[0]]'
    observed: '[[nan]]'
  - operator: matrix_rank.relative
    target: jx
    versions: ==0.7.*
    reason: rtol is documented as relative to the largest singular value, and is used as an absolute bound.
    severity: high
    behaves_as: ref.linalg.rank(a, rtol, 0)
    example: {a: {dtype: float32, values: [[0.0, 1.0], [1.0, 10.0]]}, rtol: 0.013}
    expected: '1'
    observed: '2'
  - operator: solve.one_triangle
    target: jx
    versions: ==0.7.*
    reason: With assume_a="sym" or "her" it is documented to use only the triangle that `lower` names, and uses the whole matrix.
    severity: high
    when: assume == "her"
    behaves_as: ref.linalg.solve(ref.linalg.triangle(a, upper) if cleared else a, b)
    example: {a: {dtype: float32, values: [[1.0, 0.5], [0.5, 1.0]]}, b: {dtype: float32, values: [[0.0], [3.0]]}, assume: her, upper: false, cleared: true}
    expected: '[[-2], [4]]'
    observed: '[[0], [3]]'
  - operator: solve.one_triangle
    target: jx
    versions: ==0.7.*
    reason: With assume_a="pos" the value reads one triangle, and the derivative treats the elements of both as independent.
    severity: high
    check: gradient
    argument: a
    when: assume == "pos"
    behaves_as: ref.linalg.solve(ref.linalg.other_held(a, upper) if cleared else a, b)
    example: {a: {dtype: float32, values: [[1.0, 0.0], [0.0, 1.0]]}, b: {dtype: float32, values: [[1.0], [2.0]]}, assume: pos, upper: false, cleared: false}
    expected: '[[-1.5, 0], [-2.5, 1]]'
    observed: '[[-1.5, -3], [0.5, 1]]'
  - operator: svd.hermitian
    target: jx
    versions: ==0.7.*
    reason: With hermitian=True each right singular vector is multiplied by the sign of its eigenvalue, and is all zeros where that is 0.
    severity: high
    when: (np.linalg.matrix_rank(a.astype(complex), 4 * finfo.eps * np.abs(a).max() + finfo.tiny) < a.shape[-1]).any()
    satisfies: (got == 0) & (abs(expected - 1) < 1e-6)
    example: {a: {dtype: float32, values: [[0.0]]}, full: true}
    expected: '[[1]]'
    observed: '[[0]]'
