"""Systems: named channels with laws between them. Each form of system has its laws in one file."""
