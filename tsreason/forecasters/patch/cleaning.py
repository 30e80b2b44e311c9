"""Two faults of real records that the patch decoder should not take at face value: stuck and wild readings."""

import numpy as np

from tsreason.records import Floats

WILD = 10  # times the range of the other readings
STUCK_STEPS = 12
MOST_REPEATS = 0.15  # of the readings; with more, repeating is the series' own habit


def cleaned(values: Floats) -> Floats:
    """`values` is (series, steps), and each row ends with a reading."""
    return _tamed(_unstuck(values))


def _unstuck(values: Floats) -> Floats:
    """Mask long runs of one value in a series that seldom repeats: a stuck meter, or a gap that was filled forward.

    A run is kept if it still lasts, or lies at zero or at an extreme, as a closure or a limit does.
    """
    values = values.copy()
    repeats = values[:, 1:] == values[:, :-1]
    counts = repeats.sum(axis=1)
    suspects = (counts >= STUCK_STEPS) & (counts < MOST_REPEATS * np.count_nonzero(~np.isnan(values), axis=1))
    for row in np.flatnonzero(suspects):
        series = values[row]
        runs = np.flatnonzero(np.diff(repeats[row], prepend=False, append=False)).reshape(-1, 2)
        for first, last in runs[(runs[:, 1] - runs[:, 0] >= STUCK_STEPS) & (runs[:, 1] < len(series) - 1)]:
            if series[first] not in (0, np.nanmin(series), np.nanmax(series)):
                series[first + 1 : last + 1] = np.nan
    return values


def _tamed(values: Floats) -> Floats:
    """Pull in one or two wild readings on either side, such as a typo, which would otherwise set the whole scale.

    Three alike may be a pattern, and a wild last reading may be a new level, so those series are left as they are.
    """
    counts = np.count_nonzero(~np.isnan(values), axis=1, keepdims=True)
    ordered = np.sort(values, axis=1)  # NaN goes last
    low, high = (np.take_along_axis(ordered, rank.clip(0), axis=1) for rank in (np.minimum(counts - 1, 2), counts - 3))
    tamed = values.clip(low - WILD * (high - low), high + WILD * (high - low))
    return np.where((counts >= 12) & (high > low) & (tamed[:, -1:] == values[:, -1:]), tamed, values)
