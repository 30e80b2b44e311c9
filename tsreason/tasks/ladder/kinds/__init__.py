"""The ladder's kinds, one to a file: how each is posed, and how its observer answers."""
