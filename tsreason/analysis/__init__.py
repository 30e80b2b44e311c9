"""Metrics, intervals and audits: pure functions of stored answers."""
