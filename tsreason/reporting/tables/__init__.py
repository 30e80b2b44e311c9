"""A report's tables, and the forms in which they are written."""
