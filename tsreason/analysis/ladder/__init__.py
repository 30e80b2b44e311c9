"""Heights on the ladder, their intervals, and what may be said of them."""
