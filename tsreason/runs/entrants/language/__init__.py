"""A language model's part in a run."""
