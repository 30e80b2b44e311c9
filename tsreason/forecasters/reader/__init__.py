"""The caption reader behind `patch-text`."""
