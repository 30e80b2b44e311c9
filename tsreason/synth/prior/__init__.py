"""The synthetic series on which the patch decoder is pretrained."""
