"""Scenarios written by a language model."""
