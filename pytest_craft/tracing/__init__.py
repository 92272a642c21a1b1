"""Real models as programs of catalogue operators."""
