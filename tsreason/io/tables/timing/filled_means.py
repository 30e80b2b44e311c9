"""Means that count absent rows. Sales of 30 on one day of June, and no other row, are a mean of 1 with --fill 0."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from tsreason.errors import InputError
from tsreason.io.tables.layout import Layout, Rows
from tsreason.io.tables.timing.frequency import Placed, clock_of, place
from tsreason.io.tables.timing.steps import DAY, Ints, Step, alias, period_edges, steps_between
from tsreason.records import Floats


def _own_steps(rows: Rows) -> list[Placed] | None:
    """Each series at the step of its rows. None for a list of transactions, whose times repeat or keep to no step."""
    if ((np.diff(rows.when) == 0) & (np.diff(rows.series) == 0)).any():
        return None
    try:
        return place(rows.times, rows.bounds, rows.names, through=rows.times.max())
    except InputError:
        return place(rows.times, rows.bounds, rows.names, Step("us", DAY)) if rows.times.is_normalized else None


def _due(index: pd.DatetimeIndex, period: Step, own: Placed) -> Ints:
    """How many rows each period of a series would have if none were absent."""
    edges = period_edges(int(clock_of(index[:1], period)[0]), period, len(index))
    if index.tz is not None and own.step.length < DAY <= period.length:  # a day may have 23 hours, or 25
        local = pd.DatetimeIndex(edges.astype("datetime64[us]"))
        edges = local.tz_localize(index.tz, ambiguous=np.ones(len(edges), bool), nonexistent="shift_forward").asi8
    return steps_between(edges, int(clock_of(own.index[:1], own.step)[0]), own.step)


def filled_means(
    layout: Layout, period: Step, readings: Mapping[str, Floats], fill: float
) -> tuple[dict[str, Floats], list[str]]:
    """Each column's mean at each step that has a reading, and a remark on how absent rows were counted."""
    means = {name: layout.spread(values, "mean") for name, values in readings.items()}
    placed = _own_steps(layout.rows)
    if placed is None:
        return means, [
            f"The rows keep to no step of their own, so each mean is over the rows that there are. "
            f"Only a step with no row gets --fill {fill:g}."
        ]
    counted: dict[Placed, Ints] = {}  # series often share their timestamps
    for index, own in zip(layout.indexes, placed, strict=True):
        if own not in counted:
            counted[own] = _due(index, period, own)
    due, remarks = np.concatenate([counted[own] for own in placed]), []
    freq = " or ".join(sorted(map(alias, {own.step for own in placed})))
    for name, values in readings.items():
        present = layout.counts(values)
        if (lacking := (present > 0) & (due > present)).any():
            means[name][lacking] = (layout.spread(values, "sum") + fill * (due - present))[lacking] / due[lacking]
            remarks = [f"The rows' own step is taken to be {freq}, and each mean counts an absent row as {fill:g}."]
    return means, remarks
