"""The LLM client, its budget, and a local server for it."""
