"""Targets, the subprocesses that execute cases for them, and the wire format in between."""
