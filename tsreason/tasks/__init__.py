"""Items from families, and the solvers that check them."""
