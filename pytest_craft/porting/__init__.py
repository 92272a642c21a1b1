"""Making and checking mappings: documentation, drafts, imported tables, and validation by execution."""
