"""Finding a mistyped date: one that lies far from the rest of its series, and would move the whole forecast."""

import numpy as np
import pandas as pd

from tsreason.io.frequency import DAY, Ints

FEWEST_MOMENTS = 4  # to tell the rest from a stray
FEW = 3  # readings that can be strays without lying further away than their series is long
MONTH = 28 * DAY


def _at_an_end(moments: np.ndarray, month: float) -> tuple[int, int] | None:
    """The positions of a stray among sorted, distinct moments, and of its nearest neighbour among the rest."""
    count = len(moments)
    if count < FEWEST_MOMENTS:
        return None
    gaps = np.diff(moments)
    usual = np.sort(gaps)[3 * (len(gaps) - 1) // 4]
    for at in np.flatnonzero(gaps > 10 * usual).tolist():
        before, after = at + 1, count - at - 1
        outside = min(before, after)
        if outside > count // 4:
            continue
        span = np.ptp(moments[:before] if before > after else moments[before:])
        # The more readings lie beyond a gap, the longer it must be to look like a mistake.
        longest_plausible = span if outside <= max(FEW, count // 20) else 5 * span
        beyond_the_span = gaps[at] > max(longest_plausible, min(100 * usual, month))
        if beyond_the_span or (outside <= FEW and gaps[at] >= month):
            return (at + 1, at) if before > after else (at, at + 1)
    return None


def _out_of_order(when: np.ndarray, rows: Ints) -> tuple[int, int] | None:
    """A first or last reading that stands apart, and comes from the middle of rows that are otherwise in order."""
    gaps = np.diff(when)
    for stray, neighbour, rest in ((len(when) - 1, len(when) - 2, slice(-1)), (0, 1, slice(1, None))):
        moves = np.diff(rows[rest])
        in_order = (moves > 0).all() or (moves < 0).all()
        in_the_middle = rows[rest].min() < rows[stray] < rows[rest].max()
        if in_order and in_the_middle and abs(when[stray] - when[neighbour]) > 3 * np.median(gaps) > 0:
            return stray, neighbour
    return None


def _uneven_series(when: np.ndarray, bounds: Ints) -> Ints:
    """The series whose longest gap is several times their shortest. Most tables have none, and need no closer look."""
    gaps = np.diff(when, append=when[-1])
    gaps[bounds[1:] - 1] = 0
    longest = np.maximum.reduceat(gaps, bounds[:-1])
    gaps[gaps == 0] = longest.max()
    return np.flatnonzero(longest > 3 * np.minimum.reduceat(gaps, bounds[:-1]))


def find_stray(when: np.ndarray, rows: Ints, bounds: Ints, dated: bool, filling: bool) -> tuple[int, int] | None:
    """The positions of a stray and of its nearest neighbour. Series `i` is `when[bounds[i]:bounds[i + 1]]`, sorted.

    `when` holds clock readings if `dated`, and else step numbers. `rows` gives their order in the file.
    """
    month = MONTH if dated else np.inf
    lows, highs = np.sort(when[bounds[:-1]]), np.sort(when[bounds[1:] - 1])
    for series in _uneven_series(when, bounds):
        first, stop = bounds[series], bounds[series + 1]
        own = when[first:stop]
        if len(own) < FEWEST_MOMENTS:
            continue
        if found := _out_of_order(own, rows[first:stop]):
            return first + found[0], first + found[1]
        moments, places = np.unique(own, return_index=True)
        if found := _at_an_end(moments, month):
            # Where absent rows are expected, a lone reading is no surprise on a date that other series reach too.
            reaching = np.searchsorted(lows, moments[found[0]], "right") - np.searchsorted(highs, moments[found[0]])
            sparse = filling or np.median(np.diff(moments)) > 1.5 * np.diff(moments).min()
            if not (sparse and reaching > 1):
                return first + places[found[0]], first + places[found[1]]

    # A short or sparse series has no pattern of its own, so it is held against the dates of the whole table.
    counts = np.diff(bounds)
    if len(counts) > 1 and (filling or counts.min() < FEWEST_MOMENTS):
        moments = np.sort(pd.unique(when))
        if found := _at_an_end(moments, month):
            holders = np.flatnonzero(when == moments[found[0]])
            series = np.searchsorted(bounds, holders[0], "right") - 1
            if filling or (len(holders) == 1 and counts[series] < FEWEST_MOMENTS):
                return int(holders[0]), int((when == moments[found[1]]).argmax())
    return None
