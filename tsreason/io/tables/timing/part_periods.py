"""Periods that resampled readings cover only in part. Three days' sales are not a month's."""

from itertools import pairwise

import numpy as np
import pandas as pd

from tsreason.io.tables.layout import Layout
from tsreason.io.tables.timing.closed_days import closed_time
from tsreason.io.tables.timing.frequency import clock_of, spell
from tsreason.io.tables.timing.steps import DAY, WEEK, Ints, Step, find_step, neighbours, period_of
from tsreason.options.tables import TableOptions
from tsreason.records import Floats

COMPARED = 8  # stretches that show how many readings a schedule has
FEW = 30  # readings
AVERAGED = 100  # stretches that show how many to expect of readings that come at random
# Shares of a period's usual readings that would fall beyond the end of the table.
PART, DOUBTFUL = 0.25, 0.1


def _usual_counts(clock: Ints, low: int, high: int, gap: int, stretches: int) -> Ints:
    """The readings from `low` to `high` in earlier weeks, or else days. So a closed weekend or night lacks nothing."""
    for cycle in (WEEK, DAY, gap):
        nearest = -(-(high - clock[-1]) // cycle)
        shifts = cycle * (nearest + np.arange(stretches))
        shifts = shifts[low - shifts > clock[0] - gap]
        if len(shifts) and cycle >= gap:
            return np.searchsorted(clock, high - shifts) - np.searchsorted(clock, low - shifts)
    return np.array([(high - clock[-1]) // gap])


def _stops_short(clock: Ints, begin: int, end: int) -> bool:
    """Whether more readings were to be expected in the period from `begin` to `end`, which holds the last one."""
    gap = int(np.median(np.diff(clock)))
    if end - clock[-1] <= gap:
        return False
    counts = _usual_counts(clock, int(clock[-1]) + gap // 2, end, gap, COMPARED)
    lacking, present = np.sort(counts)[(len(counts) - 1) // 2], (clock >= begin).sum()
    on_a_schedule = (counts == lacking).mean() >= 0.8
    # Readings that come at random, as sales do, always leave a little of the period empty.
    beyond_chance = lacking >= min(present, max(4, present / 20))
    return bool(lacking and (on_a_schedule or beyond_chance))


def _share_lacking(clock: Ints, begin: int, end: int, table_end: int) -> float:
    """The share of its usual readings that the last period lacks. It is 1 if more were clearly due."""
    if _stops_short(clock, begin, end):
        return 1.0
    # A few sales cannot show that more were due. The table's own end shows how much of the period is unseen.
    shortest = int(np.diff(clock).min())
    unseen = max(int(clock[-1]) + min(shortest, DAY) // 2, table_end) + 1
    if unseen >= end:
        return 0.0
    usual = (len(clock) - 1) * (end - begin) / int(clock[-1] - clock[0])
    return float(_usual_counts(clock, unseen, end, min(shortest, DAY), AVERAGED).mean() / usual)


def _lacking_at_ends(clock: Ints, step: Step, table: Ints) -> tuple[float, float]:
    """The share that the first period, and the last, lacks of sorted, distinct readings among the `table`'s."""
    if len(clock) < 2:
        return 0.0, 0.0
    (begin, first_end), (last_begin, end) = period_of(int(clock[0]), step), period_of(int(clock[-1]), step)
    own = find_step(clock) if np.diff(clock).min() > WEEK else None
    if own:  # weeks say nothing about readings that are further apart, but their own step does
        before, after = neighbours(clock, own)
        return float(before >= begin), float(after < end)
    backwards = -clock[::-1]  # the start of a series is the end of its mirror image
    if step.length <= DAY:
        return float(_stops_short(backwards, 1 - first_end, 1 - begin)), float(_stops_short(clock, last_begin, end))
    begin += closed_time(clock, begin, 1, step.length)
    end -= closed_time(clock, end, -1, step.length)
    return (
        _share_lacking(backwards, 1 - first_end, 1 - begin, -int(table[0])),
        _share_lacking(clock, last_begin, end, int(table[-1])),
    )


def _table_clock(layout: Layout, step: Step) -> Ints:
    """The moments at which any series has a reading, sorted."""
    return np.sort(pd.unique(clock_of(layout.rows.times, step)[layout.rows.read]))


def _part_ends(clock: Ints, step: Step, table: Ints) -> tuple[bool, bool]:
    first, last = _lacking_at_ends(clock, step, table)
    return first > PART, last > PART


def _is_occasional(clock: Ints) -> bool:
    """Whether readings are too few and uneven to show how much of a period they cover. The table then decides."""
    gaps = np.diff(clock)
    return len(clock) < 3 or (len(clock) < FEW and gaps.max() > 4 * gaps.min() >= 4 * DAY)


def _ends_of_series(layout: Layout, step: Step, present: np.ndarray) -> tuple[list[int], list[int]]:
    clock, table = clock_of(layout.rows.times, step), _table_clock(layout, step)
    table_starts_late, table_stops_short = _part_ends(table, step, table)
    first_end, last_begin = period_of(int(table[0]), step)[1], period_of(int(table[-1]), step)[0]

    def judge(own: Ints) -> tuple[bool, bool]:
        starts_late, stops_short = _part_ends(own, step, table)
        if len(own) and step.length > DAY and _is_occasional(own):
            starts_late |= table_starts_late and own[0] < first_end
            stops_short |= table_stops_short and own[-1] >= last_begin
        return starts_late, stops_short

    firsts, lasts = [], []
    judged: dict[bytes, tuple[bool, bool]] = {}  # series often share their timestamps
    for low, high in pairwise(layout.rows.bounds):
        own = low + np.flatnonzero(present[low:high])
        pattern = clock[own].tobytes()
        if pattern not in judged:
            judged[pattern] = judge(np.unique(clock[own]))
        starts_late, stops_short = judged[pattern]
        if starts_late:
            firsts.append(int(layout.slots[own[0]]))
        if stops_short:
            lasts.append(int(layout.slots[own[-1]]))
    return firsts, lasts


def _ends_of_table(layout: Layout, step: Step) -> tuple[list[int], list[int]]:
    clock, table = clock_of(layout.rows.times, step), _table_clock(layout, step)
    starts_late, stops_short = _part_ends(table, step, table)
    _, first_end = period_of(int(table[0]), step)
    firsts = np.unique(layout.slots[layout.rows.read & (clock < first_end)]).tolist()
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


def doubtful_ends(layout: Layout, options: TableOptions) -> list[str]:
    """Remarks on a first or last period that counts as whole, though sparse rows leave some of it unseen."""
    if layout.period is None or options.combine == "last":
        return []
    times, table = layout.rows.times[layout.rows.read], _table_clock(layout, layout.period)
    first, last = _lacking_at_ends(table, layout.period, table)
    ends = ((first, "begin", times.min(), "first"), (last, "end", times.max(), "last"))
    return [
        f"The rows {verb} on {spell(time)}, and the {which} step counts as whole. If it is not, remove its rows."
        for share, verb, time, which in ends
        if DOUBTFUL < share <= PART
    ]


def thin_sums(layout: Layout, values: Floats, parts: Ints) -> int:
    """How many other sums lack a quarter of their readings or more, in a table whose readings keep to a schedule."""
    if layout.period is None:
        return 0
    gaps, counts = layout.rows.gaps, layout.counts(values)
    counts[parts] = 0
    if not counts.any() or (gaps == np.median(gaps)).mean() < 0.75:
        return 0
    return int(((counts > 0) & (counts <= 0.75 * np.median(counts[counts > 0]))).sum())
