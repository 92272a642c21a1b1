# Products, solvers, decompositions and distances. A decomposition is judged by what defines it, never by sign or order.
format: 1
imports: [mindspore.scipy]
templates:
  - &numeric [float, complex, int32, int64]
  - &lapack [float32, float64, complex]
  - &scales {beta: [1.0, 0.5, -2.0, 0.0], alpha: [1.0, 2.0, -0.5]}
  - &matrix {a: {tensor: *lapack, shape: [..., M, N], finite: true}}
  - &square {a: {tensor: *lapack, shape: [..., N, N], finite: true}}
  - &invertible {a: {tensor: *lapack, shape: [..., N, N], structure: invertible}}
  - &symmetric {a: {tensor: *lapack, shape: [..., N, N], structure: symmetric}}
  - &spd {a: {tensor: *lapack, shape: [..., N, N], structure: spd}}
  - &rhs {b: {tensor: *lapack, dtype: a, shape: [..., N, K], finite: true}}
  - &off {choice: [false, true], default: false}
  # A matrix is stored as it is, or as its transpose or adjoint with the flag that undoes that. The result is the same.
  - &stored {choice: [plain, transpose, adjoint], default: plain}
  - &unread BLAS does not read the addend when beta is 0, so its NaN and infinity are dropped. PyTorch documents this.
operators:
  # Products
  matmul:
    params:
      a: {tensor: *numeric, shape: [..., M, K]}
      b: {tensor: *numeric, dtype: a, shape: [..., K, N]}
    reference: np.matmul(a, b)
    pt: torch.matmul(a, b)
    tf: tf.matmul(a, b)
    pd: paddle.matmul(a, b)
    ms: mindspore.ops.matmul(a, b)
    forms:
      mm:
        params: {a: {tensor: *numeric, shape: [M, K]}, b: {tensor: *numeric, dtype: a, shape: [K, N]}}
        sizes: {K: [0, 6+]}
        pt: torch.mm(a, b)
        pd: paddle.mm(a, b)
        ms: mindspore.ops.mm(a, b)
      transposed:
        params: {a: {tensor: *numeric, shape: [..., M, K]}, b: {tensor: *numeric, dtype: a, shape: [..., K, N]}, left: *stored, right: *stored}
        tf: >-
          tf.matmul(a if left == "plain" else tf.linalg.matrix_transpose(a, conjugate=left == "adjoint"),
          b if right == "plain" else tf.linalg.matrix_transpose(b, conjugate=right == "adjoint"),
          left == "transpose", right == "transpose", left == "adjoint", right == "adjoint")
        pd: paddle.matmul(a if left == "plain" else a.mT, b if right == "plain" else b.mT, left != "plain", right != "plain")
      sparse:
        params:
          a: {tensor: [float32, bfloat16], shape: [M, K], finite: true}
          b: {tensor: float, dtype: a, shape: [K, N], finite: true}
          a_is_sparse: bool
          b_is_sparse: bool
        tf: tf.matmul(a, b, a_is_sparse=a_is_sparse, b_is_sparse=b_is_sparse)
  int_matmul:
    params: {a: {tensor: int8, shape: [M, K]}, b: {tensor: int8, dtype: a, shape: [K, N]}}
    reference: a.astype(np.int32) @ b.astype(np.int32)
    returns: int32
    pt: torch._int_mm(a, b)
    tf: tf.matmul(a, b, output_type=tf.int32)
    pd: {missing: paddle.matmul has no CPU kernel for int8.}
    ms: {missing: No product widens its operands.}
  bmm:
    alias_of: matmul
    params: {a: {tensor: *numeric, shape: [B, M, K]}, b: {tensor: *numeric, dtype: a, shape: [B, K, N]}, adjoint_a: *off, adjoint_b: *off}
    reference: np.matmul(a, b)
    pt: torch.bmm(a, b)
    tf:
      call: >-
        tf.raw_ops.BatchMatMulV2(x=tf.linalg.adjoint(a) if adjoint_a else a, y=tf.linalg.adjoint(b) if adjoint_b else b,
        adj_x=adjoint_a, adj_y=adjoint_b)
      defaults: {adj_x: false, adj_y: false}
    pd: paddle.bmm(a, b)
    ms: mindspore.ops.bmm(a, b)
  mv:
    alias_of: matmul
    params: {a: {tensor: *numeric, shape: [M, K]}, b: {tensor: *numeric, dtype: a, shape: [K]}, transposed: *off}
    reference: a @ b
    pt: torch.mv(a, b)
    tf: tf.linalg.matvec(permute(a, [1, 0]), b, transpose_a=True) if transposed else tf.linalg.matvec(a, b)
    pd: paddle.mv(a, b)
    ms: mindspore.ops.mv(a, b)
    forms:
      sparse:
        params:
          a: {tensor: float32, shape: [M, K], finite: true}
          b: {tensor: float, dtype: a, shape: [K], finite: true}
          a_is_sparse: bool
          b_is_sparse: bool
        tf: tf.linalg.matvec(a, b, a_is_sparse=a_is_sparse, b_is_sparse=b_is_sparse)
  dot:
    alias_of: matmul
    params: {a: {tensor: *numeric, shape: [K]}, b: {tensor: *numeric, dtype: a, shape: [K]}}
    reference: a @ b
    pt: torch.dot(a, b)
    tf: tf.tensordot(a, b, 1)
    pd: paddle.dot(a, b)
    ms: {call: "mindspore.numpy.dot(a, b)", note: mindspore.ops.dot takes no vectors.}
  vdot:
    params: {a: {tensor: [float, complex], shape: [K]}, b: {tensor: [float, complex], dtype: a, shape: [K]}}
    reference: np.conj(a) @ b
    pt: torch.vdot(a, b)
    tf: {call: "tf.linalg.matvec(a[:, None], b, adjoint_a=True)[0]", note: The vdot of Keras and of tf.experimental.numpy does not conjugate.}
    pd: paddle.linalg.vecdot(a, b)
    ms: mindspore.ops.vecdot(a, b)
  vecdot:
    params:
      a: {tensor: [float, complex]}
      b: {tensor: [float, complex], dtype: a, shape: a}
      axis: {axis: a}
    reference: np.sum(np.conj(a) * b, axis)
    pt: torch.linalg.vecdot(a, b, dim=axis)
    tf: {call: "tf.reduce_sum(tf.math.conj(a) * b, axis)", composed: true, dtypes: *lapack, note: tf.reduce_sum adds halves in half precision.}
    pd: paddle.linalg.vecdot(a, b, axis)
    ms: mindspore.ops.vecdot(a, b, axis=axis)
  inner:
    params: {a: {tensor: *numeric, shape: [..., K]}, b: {tensor: *numeric, dtype: a, shape: [N, K]}}
    reference: np.inner(a, b)
    pt: torch.inner(a, b)
    tf: tf.experimental.numpy.inner(a, b)
    pd: paddle.inner(a, b)
    ms: mindspore.ops.inner(a, b)
  outer:
    params: {a: {tensor: *numeric, shape: [M]}, b: {tensor: *numeric, dtype: a, shape: [N]}}
    reference: np.outer(a, b)
    pt: torch.outer(a, b)
    tf: tf.experimental.numpy.outer(a, b)
    pd: paddle.outer(a, b)
    ms: mindspore.ops.outer(a, b)
    forms: {ger: {pt: "torch.ger(a, b)"}}
  addmm:
    params:
      a: {tensor: float, shape: [M, K]}
      b: {tensor: float, dtype: a, shape: [K, N]}
      c: {tensor: float, dtype: a, shape: [M, N]}
      <<: *scales
    reference: beta * c + alpha * (a @ b)
    conventions: &gemm [{when: beta == 0, behaves_as: alpha * (a @ b), fact: *unread}]
    pt: torch.addmm(c, a, b, beta=beta, alpha=alpha)
    tf: {call: "beta * c + alpha * tf.matmul(a, b)", composed: true}
    pd: paddle.addmm(c, a, b, beta, alpha)
    ms: mindspore.ops.addmm(c, a, b, beta=beta, alpha=alpha)
  baddbmm:
    alias_of: addmm
    params:
      a: {tensor: float, shape: [B, M, K]}
      b: {tensor: float, dtype: a, shape: [B, K, N]}
      c: {tensor: float, dtype: a, shape: [B, M, N]}
      <<: *scales
    reference: beta * c + alpha * (a @ b)
    conventions: *gemm
    pt: torch.baddbmm(c, a, b, beta=beta, alpha=alpha)
    tf: {call: "beta * c + alpha * tf.matmul(a, b)", composed: true}
    pd: paddle.baddbmm(c, a, b, beta, alpha)
    ms: mindspore.ops.baddbmm(c, a, b, beta, alpha)
  addbmm:
    params:
      a: {tensor: float, shape: [B, M, K]}
      b: {tensor: float, dtype: a, shape: [B, K, N]}
      c: {tensor: float, dtype: a, shape: [M, N]}
      <<: *scales
    reference: beta * c + alpha * np.sum(a @ b, 0)
    conventions: [{when: beta == 0, behaves_as: "alpha * np.sum(a @ b, 0)", fact: *unread}]
    pt: torch.addbmm(c, a, b, beta=beta, alpha=alpha)
    tf: {call: "beta * c + alpha * tf.einsum('bmk,bkn->mn', a, b)", composed: true}
    pd: {call: "beta * c + alpha * paddle.bmm(a, b).sum(0)", composed: true}
    ms: mindspore.ops.addbmm(c, a, b, beta=beta, alpha=alpha)
  addmv:
    alias_of: addmm
    params:
      a: {tensor: float, shape: [M, K]}
      b: {tensor: float, dtype: a, shape: [K]}
      c: {tensor: float, dtype: a, shape: [M]}
      <<: *scales
    reference: beta * c + alpha * (a @ b)
    conventions: *gemm
    pt: torch.addmv(c, a, b, beta=beta, alpha=alpha)
    tf: {call: "beta * c + alpha * tf.linalg.matvec(a, b)", composed: true}
    pd: {call: "beta * c + alpha * paddle.mv(a, b)", composed: true}
    ms: mindspore.ops.addmv(c, a, b, beta=beta, alpha=alpha)
  addr:
    params:
      a: {tensor: float, shape: [M]}
      b: {tensor: float, dtype: a, shape: [N]}
      c: {tensor: float, dtype: a, shape: [M, N]}
      <<: *scales
    reference: beta * c + alpha * np.outer(a, b)
    conventions: [{when: beta == 0, behaves_as: "alpha * np.outer(a, b)", fact: *unread}]
    pt: torch.addr(c, a, b, beta=beta, alpha=alpha)
    tf: {call: "beta * c + alpha * tf.tensordot(a, b, 0)", composed: true}
    pd: {call: "beta * c + alpha * paddle.outer(a, b)", composed: true}
    ms: mindspore.ops.addr(c, a, b, beta=beta, alpha=alpha)
  multi_dot:
    params:
      a: {tensor: float, shape: [M, K], finite: true}
      b: {tensor: float, dtype: a, shape: [K, L], finite: true}
      c: {tensor: float, dtype: a, shape: [L, N], finite: true}
    note: The order of the products is free, so infinities have no one right result.
    reference: a @ b @ c
    pt: torch.linalg.multi_dot([a, b, c])
    tf: tf.einsum("mk,kl,ln->mn", a, b, c)
    pd: paddle.linalg.multi_dot([a, b, c])
    ms: mindspore.numpy.multi_dot([a, b, c])
    forms: {chain_matmul: {pt: "torch.chain_matmul(a, b, c)"}}
  tensordot:
    params:
      a: {tensor: *numeric, shape: [M, K, K]}
      b: {tensor: *numeric, dtype: a, shape: [K, K, N]}
      axes: [1, 2, 0, [[1], [1]], [[2, 1], [0, 1]], [[-1], [-2]]]
    sizes: {K: [1, 4+]}
    reference: np.tensordot(a, b, axes)
    conventions:
      - targets: pd
        when: a.dtype.kind == "i"
        satisfies: (abs(got - expected) <= 2.0 ** -20 * a.size * abs(a / 1).max() * abs(b / 1).max()) | (got == np.iinfo(a.dtype).min)
        fact: It is not documented for integers, and multiplies them in float32.
    pt: torch.tensordot(a, b, axes)
    tf: tf.tensordot(a, b, axes)
    pd: paddle.tensordot(a, b, axes)
    ms: mindspore.ops.tensor_dot(a, b, axes)
  einsum:
    params:
      a: {tensor: [float, complex], shape: [I, J, J]}
      b: {tensor: [float, complex], dtype: a, shape: [J, J, L]}
      equation: ["ijk,jkl->il", "ijk,kjl", "ijk,jkl->lkji", "ijk,jkl->jil", "ijj,jkl->ikl", "...k,jkl->...jl"]
    sizes: {J: [1, 4+]}
    reference: np.einsum(equation, a, b)
    pt: torch.einsum(equation, a, b)
    tf: tf.einsum(equation, a, b)
    pd: paddle.einsum(equation, a, b)
    ms: {missing: mindspore.ops.einsum and mindspore.mint.einsum have no CPU kernel.}
  kron:
    params: {a: {tensor: *numeric, shape: [..., M]}, b: {tensor: *numeric, dtype: a, shape: [K, N]}}
    sizes: {M: [1, 4+], K: [1, 3+], N: [1, 4+]}
    reference: np.kron(a, b)
    pt: torch.kron(a, b)
    tf: tf.experimental.numpy.kron(a, b)
    pd: paddle.kron(a, b)
    ms: mindspore.ops.kron(a, b)
  cross:
    params: {a: {tensor: *numeric, shape: [..., 3]}, b: {tensor: *numeric, dtype: a, shape: [..., 3]}}
    note: Without an axis, PyTorch, Paddle and MindSpore take the first of size 3. TensorFlow always takes the last.
    reference: np.cross(a, b)
    pt: torch.cross(a, b, -1)
    tf: tf.linalg.cross(a, b)
    pd: paddle.cross(a, b, -1)
    ms: mindspore.ops.cross(a, b, -1)
    forms:
      axis:
        params: {a: {tensor: *numeric, shape: [3, N, 3]}, b: {tensor: *numeric, dtype: a, shape: a}, axis: [0, -1, 2, -3]}
        reference: np.moveaxis(np.cross(np.moveaxis(a, axis, -1), np.moveaxis(b, axis, -1)), -1, axis)
        pt: torch.cross(a, b, axis)
        tf: {missing: It always takes the last axis.}
        pd: paddle.cross(a, b, axis)
        ms: mindspore.ops.cross(a, b, axis)
  trace:
    params:
      a: {tensor: [float, complex, int64], shape: [M, N]}
      offset: {choice: [0, 1, -2], default: 0}
      axes: {choice: [[0, 1], [-1, 0]], default: [0, 1]}
    reference: np.trace(a, offset, *axes)
    pt: {call: torch.trace(a), when: offset == 0}
    tf: {call: tf.linalg.trace(a), when: offset == 0}
    pd: paddle.trace(a, offset, axes[0], axes[1])
    ms: {call: mindspore.ops.trace(a), when: offset == 0}
  linear:
    params:
      x: {tensor: float, shape: [..., I]}
      weight: {tensor: float, dtype: x, shape: [O, I]}
      bias: {tensor: float, dtype: x, shape: [O], optional: true}
    note: The weight is [outputs, inputs] in PyTorch and MindSpore, and [inputs, outputs] in Paddle and Keras.
    reference: x @ weight.T + (0 if bias is None else bias)
    pt: torch.nn.functional.linear(x, weight, bias)
    # The gradient of tf.einsum with an ellipsis holds a copy of the weight for every row of x.
    tf: {call: "tf.tensordot(x, weight, [[-1], [1]]) + (0 if bias is None else bias)", composed: true}
    pd: paddle.nn.functional.linear(x, permute(weight, [1, 0]), bias)
    ms: mindspore.ops.dense(x, weight, bias)
    forms:
      layer:
        params:
          x: {tensor: float, shape: [N, I]}
          weight: {tensor: float, dtype: x, shape: [O, I]}
          bias: {tensor: float, dtype: x, shape: [O], optional: true}
        pt: layer(torch.nn.Linear(weight.shape[1], weight.shape[0], bias is not None), weight=weight, bias=bias)(x)
        tf:
          call: >-
            layer(tf.keras.layers.Dense(weight.shape[0], use_bias=bias is not None, dtype=x.dtype.name),
            kernel=permute(weight, [1, 0]), bias=bias)(x)
          slow: true
        pd: >-
          layer(paddle.nn.Linear(weight.shape[1], weight.shape[0], bias_attr=False if bias is None else None),
          weight=permute(weight, [1, 0]), bias=bias)(x)
        ms: layer(mindspore.nn.Dense(weight.shape[1], weight.shape[0], has_bias=bias is not None), weight=weight, bias=bias)(x)
      adapted:
        note: A low-rank product, scaled by alpha over the rank, is added to the weight. An activation follows.
        params:
          x: &finite {tensor: float32, shape: [N, I], finite: true}
          weight: {<<: *finite, shape: [O, I]}
          bias: {<<: *finite, shape: [O], optional: true}
          rank: {int: [1, 3]}
          down: {<<: *finite, shape: [I, rank]}
          up: {<<: *finite, shape: [rank, O]}
          alpha: [null, 1, 8]
          activation: [linear, relu, tanh, sigmoid]
        reference: ref.sequence.activated(x @ (weight.T + (alpha or rank) / rank * (down @ up)) + (0 if bias is None else bias), activation)
        pt: &no_adapter {missing: The layer has no low-rank adapter.}
        tf:
          call: >-
            layer(tf.keras.layers.Dense(weight.shape[0], activation, bias is not None, lora_rank=rank, lora_alpha=alpha),
            kernel=permute(weight, [1, 0]), bias=bias, lora_kernel_a=down, lora_kernel_b=up)(x)
          slow: true
        pd: *no_adapter
        ms: *no_adapter
  bilinear:
    params:
      x: {tensor: float, shape: [N, I], finite: true}
      y: {tensor: float, dtype: x, shape: [N, J], finite: true}
      weight: {tensor: float, dtype: x, shape: [O, I, J], finite: true}
      bias: {tensor: float, dtype: x, shape: [O], optional: true}
    note: The order of the products is free, so infinite factors have no one right result.
    reference: np.sum((x @ weight) * y, -1).T + (0 if bias is None else bias)
    pt: torch.nn.functional.bilinear(x, y, weight, bias)
    tf: {call: "tf.einsum('ni,oij,nj->no', x, weight, y) + (0 if bias is None else bias)", composed: true}
    pd: paddle.nn.functional.bilinear(x, y, weight, None if bias is None else bias[None])
    ms: mindspore.ops.bidense(x, y, weight, bias)
    forms:
      layer:
        pt: layer(torch.nn.Bilinear(*weight.shape[1:], weight.shape[0], bias=bias is not None), weight=weight, bias=bias)(x, y)
        pd: >-
          layer(paddle.nn.Bilinear(*weight.shape[1:], weight.shape[0], bias_attr=False if bias is None else None),
          weight=weight, bias=None if bias is None else bias[None])(x, y)
        ms: layer(mindspore.nn.BiDense(*weight.shape[1:], weight.shape[0], has_bias=bias is not None), weight=weight, bias=bias)(x, y)

  # Determinants, inverses and solvers
  det:
    params: *square
    accuracy: normwise
    reference: np.linalg.det(a)
    pt: torch.linalg.det(a)
    tf: tf.linalg.det(a)
    pd: paddle.linalg.det(a)
    ms: {call: mindspore.ops.det(a), when: &two_rows "a.shape[-1] > 1", note: MindSpore refuses a 1 x 1 matrix here and in inv.}
    forms: {alias: {pt: torch.det(a)}}
  logdet:
    params: {a: {tensor: [float32, float64], shape: [..., N, N], structure: spd}}
    accuracy: normwise
    reference: np.linalg.slogdet(a)[1]
    pt: torch.logdet(a)
    tf: {call: tf.linalg.logdet(a), note: It takes only positive definite matrices; the others take any.}
    pd: paddle.linalg.slogdet(a)[1]
    ms: {call: mindspore.ops.logdet(a), when: *two_rows}
  slogdet:
    params: *invertible
    accuracy: normwise
    reference: np.linalg.slogdet(a)
    pt: torch.linalg.slogdet(a)
    tf: {call: tf.linalg.slogdet(a), returns: a}
    pd: {call: paddle.linalg.slogdet(a).unbind(), returns: a, note: The sign and the logarithm come stacked in one tensor.}
    ms: {call: mindspore.ops.slogdet(a), when: *two_rows, returns: a}
    forms: {alias: {pt: torch.slogdet(a)}}
  inv:
    params: {<<: *invertible, adjoint: *off}
    accuracy: normwise
    reference: np.linalg.inv(a)
    pt: torch.linalg.inv(a)
    tf: tf.linalg.inv(tf.linalg.adjoint(a), adjoint=True) if adjoint else tf.linalg.inv(a)
    pd: paddle.linalg.inv(a)
    ms: {call: mindspore.ops.inverse(a), when: *two_rows, note: mindspore.ops.inv is the elementwise reciprocal.}
    forms: {inverse: {pt: torch.inverse(a)}}
  pinv:
    params: {<<: *matrix, rtol: [0.0013, 0.37]}
    accuracy: normwise
    note: The default cut-off is max(M, N) * eps in PyTorch and MindSpore, ten times that in TensorFlow, and 1e-15 in Paddle.
    reference: np.linalg.pinv(a, rtol)
    conventions:
      - check: gradient
        when: np.any(np.linalg.svd(a, compute_uv=False) <= rtol * np.linalg.norm(a, 2, (-2, -1))[..., None])
        fact: The pseudoinverse is not continuous where the rank drops, so a matrix whose singular values are cut off has no gradient to meet.
    pt: torch.linalg.pinv(a, rtol=rtol)
    tf: {call: "tf.linalg.pinv(a, rtol)", dtypes: float}
    pd: {call: "paddle.linalg.pinv(a, rtol)", dtypes: float, note: A complex matrix must be Hermitian., defaults: {rcond: 1e-15}}
    ms: {call: "mindspore.ops.pinv(a, rtol=rtol)", when: a.size > 0}
    forms:
      pinverse: {pt: {call: "torch.pinverse(a, rtol)", defaults: {rcond: 1e-15}}}
      hermitian:
        params: {a: {tensor: [float32, float64], shape: [..., N, N], structure: symmetric}, rtol: [0.0013, 0.37], atol: [0.0, 0.7]}
        grad: false
        reference: np.linalg.pinv(a, np.maximum(rtol, atol / np.linalg.norm(a, 2, (-2, -1))) if atol else rtol)
        pt: torch.linalg.pinv(a, atol=atol, rtol=rtol, hermitian=True)
        tf: {missing: tf.linalg.pinv treats every matrix alike.}
        pd: {call: "paddle.linalg.pinv(a, rtol, hermitian=True)", when: atol == 0}
        ms: {call: "mindspore.ops.pinv(a, atol=atol, rtol=rtol, hermitian=True)", when: a.size > 0}
  solve:
    params: {<<: [*invertible, *rhs], adjoint: *off}
    accuracy: normwise
    reference: ref.linalg.solve(a, b)
    note: With `adjoint`, the API is given the adjoint system and the flag that undoes that.
    pt: torch.linalg.solve(a.mH, b.mH, left=False).mH if adjoint else torch.linalg.solve(a, b)
    tf: tf.linalg.solve(tf.linalg.adjoint(a), b, adjoint=True) if adjoint else tf.linalg.solve(a, b)
    pd: paddle.linalg.solve(a.mT, b.mT, left=False).mT if adjoint else paddle.linalg.solve(a, b)
    ms: mindspore.ops.matrix_solve(a.mH, b, adjoint=True) if adjoint else mindspore.ops.matrix_solve(a, b)
  triangular_solve:
    params: {a: {tensor: *lapack, shape: [..., N, N], structure: upper}, <<: *rhs, transpose: bool}
    accuracy: normwise
    reference: ref.linalg.solve_lower(np.triu(a).swapaxes(-1, -2), b) if transpose else ref.linalg.solve(np.triu(a), b)
    pt: {call: "torch.triangular_solve(b, a, True, transpose)[0]", defaults: {upper: true}}
    tf: {call: "tf.linalg.triangular_solve(tf.math.conj(a) if transpose else a, b, False, adjoint=transpose)", defaults: {lower: true}}
    pd: {call: "paddle.linalg.triangular_solve(a, b, True, transpose)", defaults: {upper: true}}
    ms: {call: "mindspore.scipy.linalg.solve_triangular(a, b, int(transpose), False)", defaults: {lower: false}}
    forms:
      lower:
        params: {a: {tensor: *lapack, shape: [..., N, N], structure: lower}, <<: *rhs, unit: bool}
        reference: ref.linalg.solve_lower(np.tril(a, -1) + np.eye(a.shape[-1]) if unit else np.tril(a), b)
        pt: torch.triangular_solve(b, a, False, False, unit)[0]
        tf: {call: "tf.linalg.triangular_solve(a, b, True)", when: not unit}
        pd: paddle.linalg.triangular_solve(a, b, False, False, unit)
        ms: mindspore.scipy.linalg.solve_triangular(a, b, 0, True, unit)
  cholesky:
    params: {<<: *spd, upper: bool}
    accuracy: normwise
    reference: np.linalg.cholesky(ref.linalg.hermitian(a)).conj().swapaxes(-1, -2) if upper else np.linalg.cholesky(ref.linalg.hermitian(a))
    pt: torch.linalg.cholesky(a, upper=upper)
    tf: tf.linalg.adjoint(tf.linalg.cholesky(a)) if upper else tf.linalg.cholesky(a)
    pd: paddle.linalg.cholesky(a, upper)
    ms: mindspore.ops.cholesky(a, upper)
  cholesky_solve:
    params: {<<: [*spd, *rhs], upper: bool}
    accuracy: normwise
    reference: ref.linalg.solve(ref.linalg.hermitian(a), b)
    pt: torch.cholesky_solve(b, torch.linalg.cholesky(a, upper=upper), upper)
    tf: {call: "tf.linalg.cholesky_solve(tf.linalg.cholesky(a), b)", when: not upper}
    pd: paddle.linalg.cholesky_solve(b, paddle.linalg.cholesky(a, upper), upper)
    ms: {call: "mindspore.ops.cholesky_solve(b, mindspore.ops.cholesky(a, upper), upper)", when: a.ndim <= 3}
  cholesky_inverse:
    params: {a: {tensor: [float32, float64], shape: [N, N], structure: spd}, upper: bool}
    accuracy: normwise
    reference: np.linalg.inv(ref.linalg.hermitian(a))
    pt: torch.cholesky_inverse(torch.linalg.cholesky(a, upper=upper), upper)
    tf: tf.keras.ops.cholesky_inverse(tf.keras.ops.cholesky(a, upper), upper)
    pd: paddle.linalg.cholesky_inverse(paddle.linalg.cholesky(a, upper), upper)
    ms: mindspore.ops.cholesky_inverse(mindspore.ops.cholesky(a, upper), upper)
  lu_solve:
    alias_of: solve
    params: {<<: [*invertible, *rhs], transposed: *off, index_dtype: {choice: [int32, int64], default: int32}}
    accuracy: normwise
    note: Pivots are row swaps counted from 1 in PyTorch and Paddle, and a permutation in TensorFlow.
    reference: ref.linalg.solve(a, b)
    pt: torch.lu_solve(b, *torch.linalg.lu_factor(a))
    tf: tf.linalg.lu_solve(*tf.linalg.lu(a, dtype_of(index_dtype)), b)
    pd: paddle.linalg.lu_solve(b, *paddle.linalg.lu(a.mT if transposed else a), trans="T" if transposed else "N")
    ms:
      call: mindspore.scipy.linalg.lu_solve(mindspore.scipy.linalg.lu_factor(a.T if transposed else a), b, int(transposed))
      when: a.ndim == 2
  lstsq:
    params: {a: {tensor: *lapack, shape: [..., N, M], structure: invertible}, <<: *rhs, driver: {choice: [null, gels, gelsd, gelss], default: null}}
    accuracy: normwise
    reference: np.linalg.pinv(a, 0) @ b
    pt: torch.linalg.lstsq(a, b, driver=driver).solution
    tf:
      call: tf.linalg.lstsq(a, b, fast=False)
      grad: false
      defaults: {fast: true}
      note: The default solves the normal equations, which squares the condition number.
    pd: {call: "paddle.linalg.lstsq(a, b, driver=driver)[0]", dtypes: float}
    ms: mindspore.scipy.linalg.lstsq(a, b, driver=driver)[0]
    forms:
      ridge:
        params:
          a: {tensor: [float32, float64], shape: [..., N, M], structure: invertible}
          b: {tensor: [float32, float64], dtype: a, shape: [..., N, K], finite: true}
          penalty: [0.5, 4.0, 0.0]
        grad: false
        reference: ref.linalg.ridge(a, b, penalty)
        conventions:
          - when: ref.linalg.ridge_condition(a, penalty) * finfo.eps >= 1
            fact: The normal equations are documented as stable only if cond(a) is below 1 / sqrt(eps), or the penalty is large enough.
        pt: &no_penalty {missing: It takes no penalty.}
        tf: tf.linalg.lstsq(a, b, penalty)
        pd: *no_penalty
        ms: *no_penalty

  # Decompositions
  lu:
    params: *invertible
    accuracy: normwise
    reference: scipy.linalg.lu(a) if a.size else (a, a, a)
    returns: a
    observe: >-
      (out[0] @ out[1] @ out[2], np.isin(out[0], [0, 1]), out[0] @ out[0].swapaxes(-1, -2),
      np.triu(out[1]), np.tril(out[2], -1) == 0)
    pt: torch.linalg.lu(a)
    tf: >-
      (cast(tf.one_hot(tf.linalg.lu(a).p, a.shape[-1], axis=len(a.shape) - 2), a.dtype.name),
      tf.linalg.set_diag(tf.linalg.band_part(tf.linalg.lu(a).lu, -1, 0), tf.ones_like(a[..., 0])), tf.linalg.band_part(tf.linalg.lu(a).lu, 0, -1))
    pd: paddle.linalg.lu_unpack(*paddle.linalg.lu(a))
    ms: {call: mindspore.scipy.linalg.lu(a), when: a.ndim == 2, returns: [int, a, a]}
    forms: {packed: {pt: torch.lu_unpack(*torch.lu(a))}}
  qr:
    params: {<<: *matrix, mode: [reduced, complete]}
    sizes: &small {M: [1, 7+], N: [1, 7+]}
    accuracy: normwise
    reference: np.linalg.qr(a, mode)
    observe: (out[0] @ out[1], out[0].conj().swapaxes(-1, -2) @ out[0], np.tril(out[1], -1) == 0)
    pt: torch.linalg.qr(a, mode)
    tf: tf.linalg.qr(a, mode == "complete")
    pd: paddle.linalg.qr(a, mode)
    ms: mindspore.ops.qr(a, mode)
    forms: {alias: {pt: "torch.qr(a, mode == 'reduced')"}}
  svd:
    params: {<<: *matrix, full: bool}
    sizes: *small
    accuracy: normwise
    note: PyTorch and Paddle return U, S and the adjoint of V. TensorFlow and MindSpore return S, U and V.
    reference: np.linalg.svd(a, full)
    observe: >-
      (out[1], out[0][..., :min(a.shape[-2:])] * out[1][..., None, :] @ out[2][..., :min(a.shape[-2:]), :],
      out[0].conj().swapaxes(-1, -2) @ out[0], out[2] @ out[2].conj().swapaxes(-1, -2))
    pt: {call: "torch.linalg.svd(a, full)", defaults: {full_matrices: true}}
    tf:
      call: (tf.linalg.svd(a, full)[1], tf.linalg.svd(a, full)[0], tf.linalg.adjoint(tf.linalg.svd(a, full)[2]))
      defaults: {full_matrices: false}
    pd: {call: "paddle.linalg.svd(a, full)", defaults: {full_matrices: false}}
    ms:
      call: (mindspore.ops.svd(a, full)[1], mindspore.ops.svd(a, full)[0], mindspore.ops.svd(a, full)[2].mH)
      when: a.size > 0
      returns: a
      defaults: {full_matrices: false}
    forms: {alias: {pt: "(*torch.svd(a, not full)[:2], torch.svd(a, not full).V.mH)"}}
  svdvals:
    params: *matrix
    accuracy: normwise
    reference: np.linalg.svd(a, compute_uv=False)
    pt: torch.linalg.svdvals(a)
    tf: tf.linalg.svd(a, compute_uv=False)
    pd: paddle.linalg.svdvals(a)
    ms: {call: "mindspore.ops.svd(a, compute_uv=False)", when: a.size > 0, returns: a}
    forms:
      alias: {pt: "torch.svd(a, compute_uv=False).S"}
  eigh:
    params: {<<: *symmetric, upper: *off}
    sizes: {N: [1, 7+]}
    accuracy: normwise
    reference: np.linalg.eigh(a)
    observe: (out[0], out[1] * out[0][..., None, :] @ out[1].conj().swapaxes(-1, -2), out[1].conj().swapaxes(-1, -2) @ out[1])
    pt: torch.linalg.eigh(torch.triu(a), "U") if upper else torch.linalg.eigh(a)
    tf: {call: tf.linalg.eigh(a), returns: a}
    pd: paddle.linalg.eigh(paddle.triu(a), "U") if upper else paddle.linalg.eigh(a)
    ms: {call: "mindspore.scipy.linalg.eigh(a, lower=not upper)", when: a.ndim == 2, returns: a}
  eigvalsh:
    params: {<<: *symmetric, triangle: {choice: [L, U], default: L}}
    accuracy: normwise
    reference: np.linalg.eigvalsh(ref.linalg.hermitian(a))
    conventions:
      - check: gradient
        targets: [tf, ms]
        when: a.shape[-1] > 1
        fact: Only the lower triangle is read, so it gets the whole gradient, which PyTorch and Paddle share between the two.
    pt: torch.linalg.eigvalsh(a, triangle)
    tf: {call: tf.linalg.eigvalsh(a), returns: a}
    pd: paddle.linalg.eigvalsh(a, triangle)
    ms: {call: "mindspore.scipy.linalg.eigh(a, eigvals_only=True)", when: a.ndim == 2, returns: a}
  eig:
    params: *square
    sizes: {N: [1, 5+]}
    accuracy: normwise
    note: Judged by the residual and the length of each vector, and by the sums of powers of the values, which fix them as a set.
    reference: np.linalg.eig(a + 0j)
    conventions:
      - when: finfo.eps * abs(a).max() > abs(a[a != 0]).min()
        fact: A matrix is balanced first, so where its entries differ by more than the precision, a small residual is not promised.
    observe: >-
      (1 + (a @ out[1] - out[1] * out[0][..., None, :]) / (np.abs(a).max() or 1), np.linalg.norm(out[1], axis=-2),
      np.sum((out[0][..., None] / (np.abs(a).max() or 1) / a.shape[-1]) ** np.arange(a.shape[-1] + 1), -2))
    pt: torch.linalg.eig(a)
    tf: tf.linalg.eig(a)
    pd: paddle.linalg.eig(a)
    ms: mindspore.ops.eig(a)
  eigvals:
    params: *square
    sizes: {N: [1, 5+]}
    accuracy: normwise
    note: Judged by the sums of their powers, which fix them as a set and are well conditioned even where they are not.
    reference: np.linalg.eigvals(a + 0j)
    observe: np.sum((out[..., None] / (np.abs(a).max() or 1) / a.shape[-1]) ** np.arange(a.shape[-1] + 1), -2)
    pt: torch.linalg.eigvals(a)
    tf: tf.linalg.eigvals(a)
    pd: paddle.linalg.eigvals(a)
    ms: mindspore.ops.eigvals(a)

  # Matrix functions, norms and distances
  matrix_power:
    params: {<<: *invertible, n: [2, 3, 1, 0, -1, -2, 5]}
    accuracy: normwise
    reference: np.linalg.matrix_power(np.linalg.inv(a) if n < 0 else a, abs(n))
    conventions:
      - {targets: ms, when: 'dtypes["a"] == "float64"', computes_in: float32, fact: "It is not documented for float64, and computes that in float32."}
    pt: torch.linalg.matrix_power(a, n)
    tf: tf.keras.ops.matrix_power(a, n)
    pd: paddle.linalg.matrix_power(a, n)
    ms: {call: "mindspore.ops.matrix_power(a, n)", when: a.ndim == 3}
    forms: {alias: {pt: "torch.matrix_power(a, n)"}}
  matrix_exp:
    params: {a: {tensor: [float32, float64], shape: [..., N, N], range: [-16, 16]}}
    sizes: {N: [1, 5+]}
    accuracy: normwise
    note: The range keeps the result below e to the 80, which float32 holds.
    reference: ref.linalg.expm(a)
    pt: torch.matrix_exp(a)
    tf: tf.linalg.expm(a)
    pd: paddle.linalg.matrix_exp(a)
    ms: {missing: mindspore.ops.matrix_exp has no CPU kernel.}
  matrix_rank:
    params: {<<: *matrix, tol: [0.013, 0.7]}
    grad: false
    reference: np.linalg.matrix_rank(a, tol)
    returns: index
    pt: torch.linalg.matrix_rank(a, atol=tol, rtol=0.0)
    tf: {call: "tf.linalg.matrix_rank(a, tol)", dtypes: float}
    pd: paddle.linalg.matrix_rank(a, atol=tol, rtol=0.0)
    ms: {call: "(mindspore.ops.svd(a, compute_uv=False) > tol).sum(-1)", when: a.size > 0, composed: true}
    forms:
      hermitian:
        params: {<<: *symmetric, tol: [0.013, 0.7], rtol: [0.0, 0.37]}
        reference: ref.linalg.rank(a, tol, rtol)
        pt: torch.linalg.matrix_rank(a, atol=tol, rtol=rtol, hermitian=True)
        tf: {missing: tf.linalg.matrix_rank treats every matrix alike.}
        pd: paddle.linalg.matrix_rank(a, hermitian=True, atol=tol, rtol=rtol)
        ms: {missing: There is no matrix rank.}
      tol: {pd: "paddle.linalg.matrix_rank(a, tol)"}
  matrix_norm:
    params:
      a: {tensor: [float32, float64], shape: [..., M, N], finite: true}
      p: &orders [fro, 1, .inf, 2, nuc, -1, -.inf, -2]
      keepdims: bool
      axes: {choice: [[-2, -1], [-1, 0]], default: [-2, -1]}
      dtype: {choice: [null, float64], default: null}
    accuracy: normwise
    reference: np.linalg.norm(a, p, tuple(axes), keepdims)
    returns: dtype
    pt: torch.linalg.matrix_norm(a, p, axes, keepdims, dtype=dtype_of(dtype) if dtype else None)
    tf: {call: "tf.keras.ops.norm(a, p, tuple(axes), keepdims)", when: dtype is None}
    pd: {call: "paddle.linalg.matrix_norm(a, p, axes, keepdims)", when: dtype is None}
    ms: {call: "mindspore.ops.matrix_norm(a, p, tuple(axes), keepdims, dtype=dtype_of(dtype) if dtype else None)", when: a.size > 0}
  cond:
    params: {a: {tensor: [float32, float64], shape: [..., N, N], structure: invertible}, p: *orders}
    accuracy: normwise
    reference: np.linalg.cond(a, p)
    pt: torch.linalg.cond(a, p)
    tf: {call: "tf.keras.ops.norm(a, p, (-2, -1)) * tf.keras.ops.norm(tf.linalg.inv(a), p, (-2, -1))", when: p != -2, composed: true}
    pd: paddle.linalg.cond(a, p)
    ms: {call: "mindspore.ops.cond(a, p)", when: *two_rows}
  cdist:
    params:
      x: {tensor: [float32, float64], shape: [..., M, K]}
      y: {tensor: float, dtype: x, shape: [..., N, K]}
      p: &powers [2.0, 1.0, 3.0, .inf]
    note: For p = 2 and over 25 rows, PyTorch and Paddle by default expand the square, which loses the distances of near points.
    reference: ref.linalg.cdist(x, y, p)
    pt: torch.cdist(x, y, p, "donot_use_mm_for_euclid_dist")
    tf: {call: "tf.keras.ops.cdist(x, y)", when: p == 2}
    pd: paddle.cdist(x, y, p, "donot_use_mm_for_euclid_dist")
    ms: {call: "mindspore.ops.cdist(x, y, p)", when: x.ndim <= 3}
  pdist:
    params: {x: {tensor: [float32, float64], shape: [N, K]}, p: *powers}
    sizes: {N: [2, 6+]}
    reference: ref.linalg.cdist(x, x, p)[np.triu_indices(len(x), 1)]
    pt: torch.pdist(x, p)
    tf: {call: "tf.norm(tf.boolean_mask(x[:, None] - x, ~np.tri(x.shape[0], dtype=bool)), p, -1)", composed: true}
    pd: paddle.pdist(x, p)
    ms: mindspore.ops.pdist(x, p)
  renorm:
    params:
      x: {tensor: float, rank: [2, 4], finite: true}
      p: [2, 1, 3]
      axis: {axis: x}
      limit: [1.0, 0.25, 5.0]
    reference: ref.linalg.renorm(x, p, axis, limit)
    pt: torch.renorm(x, p, axis, limit)
    tf: {call: "tf.clip_by_norm(x, limit, np.delete(range(len(x.shape)), axis))", when: p == 2}
    pd: paddle.renorm(x, p, axis, limit)
    ms: mindspore.ops.renorm(x, p, axis, limit)
