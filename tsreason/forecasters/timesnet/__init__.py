"""TimesNet (Wu et al., 2023)."""
