"""Bundled weights and small examples."""
