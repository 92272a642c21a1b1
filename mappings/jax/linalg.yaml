format: 1
extends: builtin
imports: [flax.linen]
templates:
  - &only_jax {pt: null, tf: null, pd: null, ms: null}
  - &lapack [float32, float64, complex]
  - &reals [float32, float64]
  - &square {tensor: *lapack, shape: [..., N, N], finite: true}
  - &spd {tensor: *lapack, shape: [..., N, N], structure: spd}
  - &rhs {tensor: *lapack, dtype: a, shape: [..., N, K], finite: true}
  # An API that reads one triangle is given the whole matrix, or with `cleared` zeros in the other. Either way the
  # reference mirrors the one that is read, so the other has no effect and no gradient.
  - &triangle {upper: bool, cleared: bool}
  - &cholesky_of_a_triangle
    <<: *only_jax
    reference: ref.linalg.cholesky(ref.linalg.mirrored(a, upper), upper)
    pt: {call: "torch.linalg.cholesky(a.triu() + a.triu(1).mH if upper else a.tril() + a.tril(-1).mH, upper=upper)", composed: true}
  - &eigenvalues_of_a_triangle
    <<: *only_jax
    params: {a: {tensor: *lapack, shape: [..., N, N], structure: symmetric}, <<: *triangle}
    conventions: []
    reference: np.linalg.eigvalsh(ref.linalg.mirrored(a, upper))
    pt: {call: "torch.linalg.eigvalsh(a.triu() + a.triu(1).mH if upper else a.tril() + a.tril(-1).mH)", composed: true}
operators:
  # Products
  matmul:
    jx: jax.numpy.matmul(a, b)
    forms:
      mm: {jx: "jax.numpy.dot(a, b)"}
  int_matmul:
    jx: jax.numpy.matmul(a, b, preferred_element_type=dtype_of("int32"))
  bmm:
    jx: jax.lax.batch_matmul(a, b)
  mv:
    jx: jax.numpy.matvec(a, b)
  dot:
    jx: jax.numpy.dot(a, b)
  vdot:
    jx: jax.numpy.vdot(a, b)
  vecdot:
    jx: jax.numpy.vecdot(a, b, axis=axis)
  inner:
    jx: jax.numpy.inner(a, b)
  outer:
    jx: jax.numpy.outer(a, b)
  addmm:
    jx: {call: "beta * c + alpha * jax.numpy.matmul(a, b)", composed: true}
    forms:
      symmetric:
        <<: *only_jax
        params:
          a: {tensor: *reals, shape: [..., M, K], finite: true}
          c: {tensor: *reals, dtype: a, shape: [..., M, M], structure: symmetric}
          beta: [1.0, 0.5, 0.0]
          alpha: [1.0, -0.5]
        grad: false
        conventions: []
        reference: beta * c + alpha * (a @ a.swapaxes(-1, -2))
        jx: jax.lax.linalg.symmetric_product(a, c, alpha=alpha, beta=beta, symmetrize_output=True)
  baddbmm:
    jx: {call: "beta * c + alpha * jax.numpy.matmul(a, b)", composed: true}
  addbmm:
    jx: {call: "beta * c + alpha * jax.numpy.einsum('bmk,bkn->mn', a, b)", composed: true}
  addmv:
    jx: {call: "beta * c + alpha * jax.numpy.matmul(a, b)", composed: true}
  addr:
    jx: {call: "beta * c + alpha * jax.numpy.outer(a, b)", composed: true}
  multi_dot:
    jx: jax.numpy.linalg.multi_dot([a, b, c])
  tensordot:
    jx: jax.numpy.tensordot(a, b, axes)
  einsum:
    jx: jax.numpy.einsum(equation, a, b)
  kron:
    jx: jax.numpy.kron(a, b)
  cross:
    jx: jax.numpy.linalg.cross(a, b)
    forms:
      axis: {jx: "jax.numpy.cross(a, b, axis=axis)"}
  trace:
    jx: jax.numpy.trace(a, offset, axes[0], axes[1])
  linear:
    jx: {call: "jax.numpy.matmul(x, weight.T) if bias is None else jax.numpy.matmul(x, weight.T) + bias", composed: true}
    forms:
      layer: {jx: "layer(flax.linen.Dense(len(weight), use_bias=bias is not None), kernel=weight.T, bias=bias)(x)"}
  bilinear:
    jx: {call: "jax.numpy.einsum('ni,oij,nj->no', x, weight, y) + (0 if bias is None else bias)", composed: true}

  # Determinants, inverses and solvers
  det:
    jx: jax.numpy.linalg.det(a)
    forms:
      alias: {jx: jax.scipy.linalg.det(a)}
  logdet:
    jx: jax.numpy.linalg.slogdet(a)[1]
  slogdet:
    jx: jax.numpy.linalg.slogdet(a)
    forms:
      alias: {jx: "jax.numpy.linalg.slogdet(a, method='qr')"}
  inv:
    jx: jax.numpy.linalg.inv(a)
    forms:
      inverse: {jx: jax.scipy.linalg.inv(a)}
  pinv:
    jx: jax.numpy.linalg.pinv(a, rtol)
    forms:
      hermitian: {jx: {call: "jax.numpy.linalg.pinv(a, rtol, hermitian=True)", when: atol == 0}}
  solve:
    jx: jax.numpy.linalg.solve(a, b)
    forms:
      one_triangle:
        <<: *only_jax
        params: {a: *spd, b: *rhs, <<: *triangle, assume: [pos, her]}
        reference: ref.linalg.solve(ref.linalg.mirrored(a, upper), b)
        pt: {call: "torch.linalg.solve(a.triu() + a.triu(1).mH if upper else a.tril() + a.tril(-1).mH, b)", composed: true}
        jx: jax.scipy.linalg.solve((jax.numpy.triu if upper else jax.numpy.tril)(a) if cleared else a, b, not upper, assume_a=assume)
      tridiagonal:
        <<: *only_jax
        note: The three middle diagonals of a. Those of a positive definite matrix may be singular, so its diagonal is doubled.
        params: {a: *spd, b: *rhs}
        reference: ref.linalg.solve(np.triu(np.tril(a, 1), -1) * (1 + np.eye(a.shape[-1])), b)
        pt: {call: "torch.linalg.solve(a.tril(1).triu(-1) + a.tril().triu(), b)", composed: true}
        jx: >-
          jax.lax.linalg.tridiagonal_solve(jax.numpy.insert(a.diagonal(-1, -2, -1), 0, 0, -1), 2 * a.diagonal(0, -2, -1),
          jax.numpy.insert(a.diagonal(1, -2, -1), a.shape[-1] - 1, 0, -1), b)
  triangular_solve:
    jx: {call: "jax.scipy.linalg.solve_triangular(a, b, int(transpose))", defaults: {lower: false}}
    forms:
      lower: {jx: "jax.scipy.linalg.solve_triangular(a, b, lower=True, unit_diagonal=unit)"}
      one_triangle:
        <<: *only_jax
        note: With `right`, the API is given the transposed system, whose unknowns stand on the left of the matrix.
        params: {a: *spd, b: *rhs, upper: bool, transpose: bool, conjugate: bool, right: bool}
        reference: ref.linalg.solve_triangle(np.conj(a) if conjugate else a, b, upper, transpose)
        pt: {call: "torch.triangular_solve(b, a.conj() if conjugate else a, upper, transpose)[0]", composed: true}
        jx: >-
          jax.lax.linalg.triangular_solve(a, b.mT, lower=not upper, transpose_a=not transpose, conjugate_a=conjugate).mT if right else
          jax.lax.linalg.triangular_solve(a, b, left_side=True, lower=not upper, transpose_a=transpose, conjugate_a=conjugate)
  cholesky:
    jx: jax.numpy.linalg.cholesky(a, upper=upper)
    forms:
      scipy:
        <<: *cholesky_of_a_triangle
        params: {a: *spd, <<: *triangle, as_factor: {choice: [false, true], default: false}}
        jx:
          call: >-
            jax.scipy.linalg.cholesky((jax.numpy.triu if upper else jax.numpy.tril)(a) if cleared else a, not upper) if not as_factor
            else jax.scipy.linalg.cho_factor((jax.numpy.triu if upper else jax.numpy.tril)(a) if cleared else a, not upper)[0]
          defaults: {lower: false}
      lax:
        <<: *cholesky_of_a_triangle
        params: {a: *spd, <<: *triangle, upper: [false]}
        jx: jax.lax.linalg.cholesky(jax.numpy.tril(a) if cleared else a, symmetrize_input=False)
      update:
        <<: *only_jax
        note: The upper factor after a vector's outer product is added. The factor before is the upper triangle of a.
        params: {a: {tensor: *reals, shape: [N, N], structure: spd}, w: {tensor: *reals, dtype: a, shape: [N], finite: true}}
        reference: np.linalg.qr(np.concatenate([np.triu(a), w[None]]))[1]
        observe: (out.T @ out, np.abs(out).max() + np.tril(out, -1))
        jx: jax.lax.linalg.cholesky_update(jax.numpy.triu(a), w)
  cholesky_solve:
    jx: jax.scipy.linalg.cho_solve((jax.numpy.linalg.cholesky(a, upper=upper), not upper), b)
    forms:
      one_triangle:
        <<: *only_jax
        note: The factor is one triangle of a.
        params: {a: *spd, b: *rhs, upper: bool}
        reference: ref.linalg.solve_factored(a, b, upper)
        pt: {call: "torch.cholesky_solve(b, a.triu() if upper else a.tril(), upper)", composed: true}
        jx: jax.scipy.linalg.cho_solve((a, not upper), b)
  cholesky_inverse:
    jx: {call: "jax.scipy.linalg.cho_solve((jax.numpy.linalg.cholesky(a, upper=upper), not upper), np.eye(len(a), dtype=a.dtype))", composed: true}
  lu_solve:
    jx: jax.scipy.linalg.lu_solve(jax.scipy.linalg.lu_factor(a.mT if transposed else a), b, int(transposed))
  lstsq:
    jx: {call: "jax.numpy.linalg.lstsq(a, b)[0]", when: a.ndim == 2}

  # Decompositions
  lu:
    jx: {call: jax.scipy.linalg.lu(a), when: a.ndim == 2, returns: [float, a, a]}
    forms:
      packed:
        jx: >-
          (jax.nn.one_hot(jax.lax.linalg.lu(a)[2], a.shape[-1], dtype=a.dtype, axis=-2),
          jax.numpy.tril(jax.lax.linalg.lu(a)[0], -1) + np.eye(a.shape[-1], dtype=a.dtype), jax.numpy.triu(jax.lax.linalg.lu(a)[0]))
  qr:
    jx: jax.numpy.linalg.qr(a, mode)
    forms:
      alias: {jx: {call: "jax.scipy.linalg.qr(a, mode='economic' if mode == 'reduced' else 'full')", defaults: {mode: full}}}
      pivoted:
        <<: *only_jax
        reference: (*np.linalg.qr(a, mode), np.zeros_like(a[..., 0, :], int) + np.arange(a.shape[-1]))
        returns: [a, a, index]
        observe: >-
          (np.take_along_axis(out[0] @ out[1], np.argsort(out[2])[..., None, :], -1), out[0].conj().swapaxes(-1, -2) @ out[0],
          np.tril(out[1], -1) == 0, np.sort(out[2]))
        jx: jax.lax.linalg.qr(a, pivoting=True, full_matrices=mode == "complete")
      reflectors:
        <<: *only_jax
        note: Q from the Householder vectors below the diagonal of a. The rest of a is not read.
        params: {a: {tensor: *reals, shape: [..., M, N], range: [-2, 2]}, scales: {tensor: *reals, dtype: a, shape: [..., K], range: [-2, 2]}}
        sizes: {M: [1, 7], N: [1, M], K: [1, N]}
        reference: ref.linalg.reflected(a, scales)
        observe: null
        grad: false
        pt: torch.linalg.householder_product(a, scales)
        jx: jax.lax.linalg.householder_product(a, scales)
  svd:
    jx: {call: "jax.numpy.linalg.svd(a, full)", defaults: {full_matrices: true}}
    forms:
      alias: {jx: "jax.lax.linalg.svd(a, full_matrices=full, algorithm=jax.lax.linalg.SvdAlgorithm.QR)"}
      hermitian:
        params: {a: {tensor: *lapack, shape: [..., N, N], structure: symmetric}, full: [true]}
        sizes: {N: [1, 7+]}
        jx: jax.numpy.linalg.svd(a, hermitian=True)
      polar:
        <<: *only_jax
        note: A unitary and a positive definite factor. They are unique, so they have a gradient to check.
        params: {a: {tensor: *lapack, shape: [N, N], structure: invertible}, side: [right, left], method: [svd, qdwh]}
        sizes: {N: [1, 5+]}
        reference: ref.linalg.polar(a, side)
        observe: null
        jx: {call: "jax.scipy.linalg.polar(a, side, method=method)", when: method == "svd" or side == "right"}
  svdvals:
    jx: jax.numpy.linalg.svdvals(a)
    forms:
      alias: {jx: "jax.scipy.linalg.svd(a, False, compute_uv=False)"}
  eigh:
    jx: jax.numpy.linalg.eigh(a, "U" if upper else "L")
    forms:
      lax:
        jx: jax.lax.linalg.eigh(jax.numpy.triu(a) if upper else jax.numpy.tril(a), lower=not upper, symmetrize_input=False)[::-1]
  eigvalsh:
    jx: jax.numpy.linalg.eigvalsh(a, triangle)
    forms:
      one_triangle:
        <<: *eigenvalues_of_a_triangle
        jx: >-
          jax.numpy.linalg.eigvalsh((jax.numpy.triu if upper else jax.numpy.tril)(a) if cleared else a, "U" if upper else "L",
          symmetrize_input=False)
      scipy:
        <<: *eigenvalues_of_a_triangle
        jx: jax.scipy.linalg.eigh((jax.numpy.triu if upper else jax.numpy.tril)(a) if cleared else a, lower=not upper, eigvals_only=True)
      tridiagonal:
        <<: *only_jax
        params: {a: {tensor: *reals, shape: [N, N], structure: symmetric}, first: {int: [0, N - 1]}}
        grad: false
        conventions: []
        reference: np.linalg.eigvalsh(np.triu(np.tril(a, 1), -1))[first:]
        pt: {call: "torch.linalg.eigvalsh(a.triu(-1))[first:]", composed: true}
        jx: >-
          jax.scipy.linalg.eigh_tridiagonal(a.diagonal(), a.diagonal(1), eigvals_only=True, select="i" if first else "a",
          select_range=(first, len(a) - 1))
      reduced:
        <<: *only_jax
        note: The diagonals of a tridiagonal matrix with the same eigenvalues.
        params: {a: {tensor: *lapack, shape: [..., N, N], structure: symmetric}, upper: bool}
        conventions: []
        reference: (np.linalg.eigvalsh(a), np.zeros_like(a[..., 0, 1:].real))
        observe: >-
          np.linalg.eigvalsh((out[0][..., None] * np.eye(a.shape[-1])
          + np.insert(out[1], 0, 0, -1)[..., None] * np.eye(a.shape[-1], k=-1)).astype(float))
        jx: jax.lax.linalg.tridiagonal(jax.numpy.triu(a) if upper else jax.numpy.tril(a), lower=not upper)[1:3]
  eig:
    jx: jax.numpy.linalg.eig(a)
    forms:
      left:
        jx: >-
          (jax.lax.linalg.eig(a.mT, compute_right_eigenvectors=False)[0], jax.lax.linalg.eig(a.mT, compute_right_eigenvectors=False)[1].conj())
      schur: &similar
        <<: *only_jax
        note: A triangular matrix, and the unitary one that turns it into a. With `converted`, from the real form.
        params: {a: {<<: *square, shape: [N, N]}, converted: bool}
        conventions: []
        reference: scipy.linalg.schur(a + 0j)
        observe: (out[1] @ out[0] @ out[1].conj().T, out[1].conj().T @ out[1], np.abs(a).max() + np.tril(out[0], -1))
        jx: jax.scipy.linalg.schur(a, "complex") if not converted else jax.scipy.linalg.rsf2csf(*jax.scipy.linalg.schur(a))
      hessenberg:
        <<: *similar
        note: A matrix with zeros below its first subdiagonal, and the unitary one that turns it into a.
        params: {a: {<<: *square, shape: [N, N]}}
        reference: scipy.linalg.hessenberg(a, True)
        returns: a
        observe: (out[1] @ out[0] @ out[1].conj().T, out[1].conj().T @ out[1], np.tril(out[0], -2) == 0)
        jx: jax.scipy.linalg.hessenberg(a, calc_q=True)
  eigvals:
    jx: jax.numpy.linalg.eigvals(a)

  # Matrix functions, norms and distances
  matrix_power:
    jx: jax.numpy.linalg.matrix_power(a, n)
    forms:
      root:
        <<: *only_jax
        params: {a: {tensor: *lapack, shape: [N, N], structure: spd}}
        grad: false
        conventions: []
        reference: ref.linalg.root(a) + 0j
        jx: jax.scipy.linalg.sqrtm(a)
  matrix_exp:
    jx: jax.scipy.linalg.expm(a)
    forms:
      frechet:
        <<: *only_jax
        note: The derivative of the exponential in the direction e.
        params: {a: {tensor: *reals, shape: [..., N, N], range: [-2, 2]}, e: {tensor: *reals, dtype: a, shape: a, range: [-2, 2]}}
        grad: false
        reference: ref.linalg.expm_frechet(a, e)
        jx: {call: "jax.scipy.linalg.expm_frechet(a, e, compute_expm=False)", slow: true}
  matrix_rank:
    jx: {call: "jax.numpy.sum(jax.numpy.linalg.svdvals(a) > tol, -1)", composed: true}
    forms:
      relative:
        <<: *only_jax
        params: {a: {tensor: *lapack, shape: [..., M, N], finite: true}, rtol: [0.013, 0.37]}
        reference: ref.linalg.rank(a, 0, rtol)
        pt: torch.linalg.matrix_rank(a, rtol=rtol)
        jx: jax.numpy.linalg.matrix_rank(a, rtol)
  matrix_norm:
    jx:
      call: >-
        jax.numpy.linalg.matrix_norm(a, ord=p, keepdims=keepdims) if axes == [-2, -1] else jax.numpy.linalg.norm(a, p, tuple(axes), keepdims)
      when: dtype is None
  cond:
    jx: jax.numpy.linalg.cond(a, p)
  cdist:
    jx: {missing: There are no pairwise distances.}
  pdist:
    jx: {missing: There are no pairwise distances.}
  renorm:
    jx: {missing: No function limits the norm of each slice.}
