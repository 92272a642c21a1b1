format: 1
extends: builtin
imports: [optax]
operators:
  geglu: {jx: {call: "jax.nn.gelu(x, approximate == 'tanh') * y", composed: true}}
  reglu: {jx: {call: jax.nn.relu(x) * y, composed: true}}
  squareplus: {jx: "jax.nn.squareplus(x, b)"}
  sparse_plus: {jx: jax.nn.sparse_plus(x)}
  sparse_sigmoid: {jx: jax.nn.sparse_sigmoid(x)}
  sparsemax: {jx: {call: optax.projections.projection_simplex(x), when: x.ndim == 1}}
