"""The operator catalogue (one YAML file a family) and, under `known/`, the findings of the tested versions."""
