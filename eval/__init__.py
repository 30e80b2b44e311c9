"""Suites and current results."""
