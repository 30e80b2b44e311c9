"""What TFT and TimesNet share."""
