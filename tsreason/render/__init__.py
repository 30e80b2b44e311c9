"""Numbers to text or plot; an item and a condition to a prompt."""
