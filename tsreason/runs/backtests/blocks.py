"""Blocks of a backtest's origins: the independent units where series are too few to be."""

BACKTEST_KINDS = ("backtest", "notes", "no-notes")


def block_size(windows: int, horizon: int, stride: int) -> int:
    """Neighbouring windows err alike. A block holds those that overlap, and the cube root is the usual rate."""
    return max(-(-horizon // stride), round(windows ** (1 / 3)))
