"""Each sort of model's part in a run."""
