"""Periods that resampled readings cover only in part. Three days' sales are not a month's."""

from itertools import pairwise

import numpy as np
import pandas as pd

from tsreason.io.columns import TableOptions
from tsreason.io.frequency import DAY, WEEK, Ints, Step, clock_of, find_step, neighbours, period_of
from tsreason.io.layout import Layout
from tsreason.records import Floats

COMPARED = 8  # stretches that show how many readings to expect


def _usual_counts(clock: Ints, low: int, high: int, gap: int) -> Ints:
    """The readings from `low` to `high` in earlier weeks, or else days. So a closed weekend or night lacks nothing."""
    for cycle in (WEEK, DAY, gap):
        nearest = -(-(high - clock[-1]) // cycle)
        shifts = cycle * (nearest + np.arange(COMPARED))
        shifts = shifts[low - shifts > clock[0] - gap]
        if len(shifts) and cycle >= gap:
            return np.searchsorted(clock, high - shifts) - np.searchsorted(clock, low - shifts)
    return np.array([(high - clock[-1]) // gap])


def _stops_short(clock: Ints, begin: int, end: int) -> bool:
    """Whether more readings were to be expected in the period from `begin` to `end`, which holds the last one."""
    gap = int(np.median(np.diff(clock)))
    if end - clock[-1] <= gap:
        return False
    counts = _usual_counts(clock, int(clock[-1]) + gap // 2, end, gap)
    lacking, present = np.sort(counts)[(len(counts) - 1) // 2], (clock >= begin).sum()
    on_a_schedule = (counts == lacking).mean() >= 0.8
    # Readings that come at random, as sales do, always leave a little of the period empty.
    beyond_chance = lacking >= min(present, max(4, present / 20))
    return bool(lacking and (on_a_schedule or beyond_chance))


def _part_ends(clock: Ints, step: Step) -> tuple[bool, bool]:
    """Whether the first period, and whether the last, is only partly covered by these sorted, distinct readings."""
    if len(clock) < 2:
        return False, False
    first, last = period_of(int(clock[0]), step), period_of(int(clock[-1]), step)
    own = find_step(clock) if np.diff(clock).min() > WEEK else None
    if own:  # weeks say nothing about readings that are further apart, but their own step does
        before, after = neighbours(clock, own)
        return before >= first[0], after < last[1]
    backwards = -clock[::-1]  # the start of a series is the end of its mirror image
    return _stops_short(backwards, 1 - first[1], 1 - first[0]), _stops_short(clock, *last)


def _ends_of_series(layout: Layout, step: Step, present: np.ndarray) -> tuple[list[int], list[int]]:
    clock, bounds = clock_of(layout.rows.times, step), layout.rows.bounds
    firsts, lasts = [], []
    judged: dict[bytes, tuple[bool, bool]] = {}  # series often share their timestamps
    for low, high in pairwise(bounds):
        own = low + np.flatnonzero(present[low:high])
        pattern = clock[own].tobytes()
        if pattern not in judged:
            judged[pattern] = _part_ends(np.unique(clock[own]), step)
        starts_late, stops_short = judged[pattern]
        if starts_late:
            firsts.append(int(layout.slots[own[0]]))
        if stops_short:
            lasts.append(int(layout.slots[own[-1]]))
    return firsts, lasts


def _ends_of_table(layout: Layout, step: Step) -> tuple[list[int], list[int]]:
    clock, slots = clock_of(layout.rows.times, step)[layout.rows.read], layout.slots[layout.rows.read]
    starts_late, stops_short = _part_ends(np.sort(pd.unique(clock)), step)
    _, first_end = period_of(int(clock.min()), step)
    firsts = np.unique(slots[clock < first_end]).tolist()
    lasts = (layout.starts[:-1] + layout.reaches - 1)[layout.reaches > 0].tolist()
    return firsts if starts_late else [], lasts if stops_short else []


def part_steps(layout: Layout, values: Floats, options: TableOptions) -> Ints:
    """The first and last steps of series, where a column's readings cover only a part of the period."""
    if layout.period is None:
        return np.arange(0)
    if options.fill is None:
        firsts, lasts = _ends_of_series(layout, layout.period, ~np.isnan(values[layout.rows.order]))
    else:  # an absent row has a value, so only the table's own ends can cut a period
        firsts, lasts = _ends_of_table(layout, layout.period)
    if options.combine == "last":  # a period's last reading is right, however late its readings begin
        firsts = []
    return np.unique(np.array(firsts + lasts, dtype=np.int64))


def thin_sums(layout: Layout, values: Floats, parts: Ints) -> int:
    """How many other sums lack a quarter of their readings or more, in a table whose readings keep to a schedule."""
    if layout.period is None:
        return 0
    gaps = layout.rows.gaps
    counts = np.bincount(layout.slots[~np.isnan(values[layout.rows.order])], minlength=layout.starts[-1])
    counts[parts] = 0
    if not counts.any() or (gaps == np.median(gaps)).mean() < 0.75:
        return 0
    return int(((counts > 0) & (counts <= 0.75 * np.median(counts[counts > 0]))).sum())
