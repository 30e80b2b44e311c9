"""A second computation of every exact answer, in plain Python. It shares no code with the one that made the key."""
