"""Declared constraints to inputs: Hypothesis strategies and deterministic edge cases."""
