"""What the observers fit with. They share no code with the laws that drew the readings."""
