"""Calls of one operator: examining them in bulk, and finding the causes of their faults."""
