"""The kinds of context whose effect has to be inferred. Each writes one past, and four plans that may follow it."""
