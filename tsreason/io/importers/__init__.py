"""A user's own items, and the files of other benchmarks."""
