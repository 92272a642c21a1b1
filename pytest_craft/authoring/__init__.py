"""Making, checking and repairing mappings. Nothing that a table, a rule or an LLM says is trusted until it has run."""
