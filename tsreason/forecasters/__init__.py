"""Forecasters and their shared training loop."""
