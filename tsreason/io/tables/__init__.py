"""A user's tables of series and of notes."""
