"""Options, each declared once for the command line and for Python: its default, its limits and its help."""
