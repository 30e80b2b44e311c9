"""A user's table and notes as forecast items."""
