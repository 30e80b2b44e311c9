"""Climbing the ladder a level at a time."""
