"""Regressions planted in the real frameworks. `__main__` has the method."""
