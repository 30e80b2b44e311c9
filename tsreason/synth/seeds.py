"""How a seed appears in the ids of series and items."""

import hashlib

SECRET_FROM = 2**32


def seed_label(seed: int) -> str:
    """A long seed is taken for a secret, so that an id does not let its reader draw a private suite."""
    return str(seed) if seed < SECRET_FROM else f"x{hashlib.sha256(str(seed).encode()).hexdigest()[:10]}"
