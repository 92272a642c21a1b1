"""Campaigns of generated and mutated models."""
