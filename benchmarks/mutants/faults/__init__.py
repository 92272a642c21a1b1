"""The shapes of fault, each written once for all frameworks."""
