"""Mechanisms, families, captions, the pretraining prior and the sandbox."""
