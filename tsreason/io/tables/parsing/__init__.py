"""From a file to cells, and from cells to numbers and dates."""
