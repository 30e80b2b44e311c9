"""Language models, local and hosted, and the reading of their replies."""
