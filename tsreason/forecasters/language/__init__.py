"""Language models as forecasters."""
