"""The scenario catalogue: one YAML file per domain."""
