"""Whether a benchmark can be passed without reasoning about its series."""
