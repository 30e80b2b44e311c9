"""Means that count absent rows. Sales of 30 on one day of June, and no other row, are a mean of 1 with --fill 0."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tsreason.errors import InputError
from tsreason.io.tables.layout import Layout, Rows
from tsreason.io.tables.timing.frequency import Placed, clock_of, place
from tsreason.io.tables.timing.steps import DAY, Ints, Step, alias, period_edges, steps_between
from tsreason.records import Floats


@dataclass(frozen=True, eq=False)
class RowsDue:
    """How many rows each step of a resampled table would have if none were absent."""

    counts: Ints
    freq: str  # the step or steps of the rows themselves


def _own_steps(rows: Rows) -> list[Placed] | None:
    """Each series at the step of its rows. None for a list of transactions, whose times repeat or keep to no step."""
    if ((np.diff(rows.when) == 0) & (np.diff(rows.series) == 0)).any():
        return None
    try:
        return place(rows.times, rows.bounds, rows.names, through=rows.times.max())
    except InputError:
        return place(rows.times, rows.bounds, rows.names, Step("us", DAY)) if rows.times.is_normalized else None


def _due(index: pd.DatetimeIndex, period: Step, own: Placed) -> Ints:
    edges = period_edges(int(clock_of(index[:1], period)[0]), period, len(index))
    if index.tz is not None and own.step.length < DAY <= period.length:  # a day may have 23 hours, or 25
        local = pd.DatetimeIndex(edges.astype("datetime64[us]"))
        edges = local.tz_localize(index.tz, ambiguous=np.ones(len(edges), bool), nonexistent="shift_forward").asi8
    return steps_between(edges, int(clock_of(own.index[:1], own.step)[0]), own.step)


def rows_due(layout: Layout, period: Step) -> RowsDue | None:
    placed = _own_steps(layout.rows)
    if placed is None:
        return None
    counted: dict[int, Ints] = {}  # series often share their timestamps
    for index, own in zip(layout.indexes, placed, strict=True):
        if id(own) not in counted:
            counted[id(own)] = _due(index, period, own)
    freqs = sorted(map(alias, {own.step for own in placed}))
    return RowsDue(np.concatenate([counted[id(own)] for own in placed]), " or ".join(freqs))


def filled_means(layout: Layout, values: Floats, due: RowsDue | None, fill: float) -> tuple[Floats, list[str]]:
    """A column's mean at each step that has a reading, and a remark on how absent rows were counted."""
    means = layout.spread(values, "mean")
    if due is None:
        return means, [
            f"The rows keep to no step of their own, so each mean is over the rows that there are. "
            f"Only a step with no row gets --fill {fill:g}."
        ]
    present = np.bincount(layout.slots[~np.isnan(values[layout.rows.order])], minlength=len(means))
    lacking = (present > 0) & (due.counts > present)
    if not lacking.any():
        return means, []
    means[lacking] = (layout.spread(values, "sum") + fill * (due.counts - present))[lacking] / due.counts[lacking]
    return means, [f"The rows' own step is taken to be {due.freq}, and each mean counts an absent row as {fill:g}."]
