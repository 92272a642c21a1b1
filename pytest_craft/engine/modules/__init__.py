"""A user's model under an exporter: it is exported as it is, and judged module by module."""
