"""Finding a mistyped date: one that lies far from the rest of its series, and would move the whole forecast."""

import numpy as np
import pandas as pd

from tsreason.io.tables.timing.steps import DAY, Ints

FEWEST_MOMENTS = 4  # to tell the rest from a stray
FEW = 3  # readings that can be strays without lying further away than their series is long
ROUTINE = 6  # gaps of about one length that make it a part of the schedule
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


def _long_gaps(gaps: np.ndarray) -> Ints:
    """The gaps that stand out. Nights and weekends come too often for that, unless they cut off one reading."""
    steps = np.sort(gaps[gaps > 0])
    routine = steps[-ROUTINE] if len(steps) >= ROUTINE else 0
    unusual = gaps > 1.5 * routine
    unusual[[0, -1]] = True
    return np.flatnonzero(unusual & (gaps > 3 * np.median(steps)))


def _direction(when: np.ndarray, rows: Ints, fewest_moves: int) -> int:
    """1 if the file lists these readings oldest first, -1 if newest first, and 0 if neither. A rare slip is allowed."""
    moves = np.diff(when[np.argsort(rows)])
    forward, backward = int((moves > 0).sum()), int((moves < 0).sum())
    count = forward + backward
    if count < fewest_moves or min(forward, backward) > (count + 80) // 100:
        return 0
    return 1 if forward > backward else -1


def _out_of_order(when: np.ndarray, rows: Ints, fewest_moves: int) -> tuple[int, int] | None:
    """Readings beyond a long gap whose place in an otherwise sorted file says that they belong elsewhere."""
    moves = np.diff(rows)
    if (moves > 0).all() or (moves < 0).all():
        return None
    for at in _long_gaps(np.diff(when)).tolist():
        earlier, later = np.arange(at + 1), np.arange(at + 1, len(when))
        # The strays are the smaller side or, of two equal ones, that which comes later in the file.
        too_early = (len(earlier), -rows[earlier].max()) < (len(later), -rows[later].max())
        strays, rest = (earlier, later) if too_early else (later, earlier)
        direction = _direction(when[rest], rows[rest], fewest_moves)
        places = rows * (direction if too_early else -direction)  # the strays' should be the lowest
        if direction and places[strays].min() > places[rest].min():
            return int(strays[rows[strays].argmin()]), at + 1 if too_early else at
    return None


def _mostly_sorted(when: np.ndarray, rows: Ints, bounds: Ints) -> bool:
    moving_on = np.diff(when) > 0
    moving_on[bounds[1:-1] - 1] = False
    forward = int((np.diff(rows)[moving_on] > 0).sum())
    return 3 * min(forward, int(moving_on.sum()) - forward) <= moving_on.sum()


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
    uneven = _uneven_series(when, bounds)
    # In a shuffled table, a few rows of a series may be in order by chance.
    fewest_moves = 2 if len(uneven) and _mostly_sorted(when, rows, bounds) else 20
    for series in uneven:
        first, stop = bounds[series], bounds[series + 1]
        own = when[first:stop]
        if len(own) < FEWEST_MOMENTS:
            continue
        if found := _out_of_order(own, rows[first:stop], fewest_moves):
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
