"""DLMMM: model generation that is guided by several measurements."""
