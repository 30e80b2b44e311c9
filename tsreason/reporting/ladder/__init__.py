"""The ladder's curves, items and gallery."""
