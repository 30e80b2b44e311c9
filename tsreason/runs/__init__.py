"""The runner and its answer store."""
