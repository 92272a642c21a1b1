"""The JAX bindings of the catalogue's operators, one overlay a family."""
