"""Known findings of the tested versions, one YAML file a family."""
