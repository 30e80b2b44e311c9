"""Dataset folders: their columns, writing them in blocks, and reading only what is needed."""
