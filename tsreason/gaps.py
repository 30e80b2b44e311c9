"""Filling a series' missing readings."""

import numpy as np

from tsreason.records import Floats


def interpolated(values: Floats) -> Floats:
    """Gaps filled by straight lines, and by the nearest reading at either end."""
    present = ~np.isnan(values)
    return values if present.all() else np.interp(np.arange(len(values)), np.flatnonzero(present), values[present])
