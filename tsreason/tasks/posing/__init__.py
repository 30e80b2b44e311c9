"""From a measure to a matched set: the search for stretches, the balance against shortcuts, and the words."""
