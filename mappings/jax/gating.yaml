format: 1
extends: builtin
templates:
  - &composed {composed: true, grad: false}
operators:
  geglu: {jx: {call: "jax.nn.gelu(x, approximate == 'tanh') * y", <<: *composed}}
  reglu: {jx: {call: jax.nn.relu(x) * y, <<: *composed}}
  squareplus: {jx: "jax.nn.squareplus(x, b)"}
  sparse_plus: {jx: jax.nn.sparse_plus(x)}
  sparse_sigmoid: {jx: jax.nn.sparse_sigmoid(x)}
