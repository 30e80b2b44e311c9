"""The patch decoder, in the style of TimesFM."""
