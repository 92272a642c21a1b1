"""Mending a binding that raises, without mending a framework's defect away."""
