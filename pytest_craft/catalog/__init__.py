"""Loading and checking mappings."""
