"""Repair, mutation and diagnosis. Nothing that a rule, a plugin or an LLM says is trusted until it has run."""
