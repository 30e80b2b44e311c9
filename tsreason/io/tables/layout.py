"""From a table's rows to the steps of its series."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from tsreason.errors import InputError, listing
from tsreason.io.tables.parsing.cells import MAX_CELLS, Cells
from tsreason.io.tables.strays import find_stray
from tsreason.io.tables.timing.frequency import MAX_LENGTH, Placed, clock_of, place, spell
from tsreason.io.tables.timing.steps import Ints, Step, alias, counted_from, parse_step, require_calendar_periods
from tsreason.options.tables import TableOptions
from tsreason.records import Floats


class Repeated(InputError):
    """Two rows of one series fall in one step. The message says which, and offers no remedy yet."""


@dataclass(frozen=True, eq=False)
class Rows:
    """A table's rows, sorted by series and time. Series `i` holds `bounds[i]:bounds[i + 1]`."""

    cells: Cells
    order: Ints  # where each is in `cells`
    series: Ints
    names: Sequence[str]
    times: Any  # timestamps, step numbers, or None if there is only the order of the rows
    time_column: str
    read: np.ndarray  # whether each has a reading

    @cached_property
    def bounds(self) -> Ints:
        return np.searchsorted(self.series, np.arange(len(self.names) + 1))

    @property
    def dated(self) -> bool:
        return isinstance(self.times, pd.DatetimeIndex)

    @property
    def when(self) -> np.ndarray:
        return self.times.asi8 if self.dated else self.times

    @property
    def gaps(self) -> np.ndarray:
        """The distances between neighbouring times of one series."""
        gaps = np.diff(self.when)
        return gaps[(np.diff(self.series) == 0) & (gaps > 0)]

    def number(self, at: int) -> int:
        """A row's number in the file."""
        return int(self.cells.rows[self.order[at]])

    def time(self, at: int) -> str:
        return spell(self.times[at]) if self.dated else f"step {self.times[at]:g}"


def sorted_rows(
    cells: Cells, kept: Ints, series: Ints, names: Sequence[str], times: Any, time_column: str, read: np.ndarray
) -> Rows:
    """`series` has an entry for each of the `kept` rows, and `times` and `read` for every row of `cells`."""
    when = kept if times is None else (times.asi8 if isinstance(times, pd.DatetimeIndex) else times)[kept]
    in_order = ((np.diff(series) > 0) | ((np.diff(series) == 0) & (np.diff(when) >= 0))).all()
    if not in_order:
        by = np.argsort(series, kind="stable") if times is None else np.lexsort((when, series))
        kept, series = kept[by], series[by]
    return Rows(cells, kept, series, names, None if times is None else times[kept], time_column, read[kept])


@dataclass(frozen=True, eq=False)
class Layout:
    """Every series' steps, end to end: series `i` holds `starts[i]:starts[i + 1]`."""

    rows: Rows
    slots: Ints  # the step that each row falls in
    starts: Ints
    indexes: Sequence[pd.DatetimeIndex | None]
    seasons: Sequence[int | None]
    numbering: Sequence[tuple[float, float]]
    reaches: Ints  # how many steps of each series --fill runs through
    period: Step | None = None  # what the rows are resampled to, if they are finer than that
    notes: Sequence[str] = ()

    def spread(self, values: Floats, combine: str | None) -> Floats:
        """A column's value at each step, or NaN."""
        values, steps = values[self.rows.order], np.full(self.starts[-1], np.nan)
        slots, values = self.slots[~np.isnan(values)], values[~np.isnan(values)]
        steps[slots] = values
        if combine in ("sum", "mean"):
            steps[slots] = np.bincount(slots, values)[slots] / (np.bincount(slots)[slots] if combine == "mean" else 1)
        return steps

    def counts(self, values: Floats) -> Ints:
        """How many readings a column has in each step."""
        return np.bincount(self.slots[~np.isnan(values[self.rows.order])], minlength=self.starts[-1])

    def latest_rows(self) -> Ints:
        """For each step, its row or, in a gap, the row before."""
        latest = np.zeros(self.starts[-1], dtype=np.int64)
        latest[self.slots] = np.arange(len(self.slots))
        return self.rows.order[np.maximum.accumulate(latest)]


def refuse_stray(rows: Rows, options: TableOptions) -> None:
    if rows.times is None or options.long_gaps:
        return
    if found := find_stray(rows.when, rows.order, rows.bounds, rows.dated, options.fill is not None):
        stray, neighbour = found
        raise InputError(
            f"{rows.cells.name}, row {rows.number(stray)}: {rows.time(stray)} in series "
            f"{rows.names[rows.series[stray]]!r} lies far from the rest, of which the nearest is "
            f"{rows.time(neighbour)}. Correct it or, if the gap is real, give --long-gaps."
        )


def _refuse_repeats(rows: Rows, steps: np.ndarray, options: TableOptions) -> None:
    again = (np.diff(steps) == 0) & (np.diff(rows.series) == 0)
    if again.any() and not options.combine:
        at = int(again.argmax())
        first, second = rows.time(at), rows.time(at + 1)
        fault = f"a duplicate timestamp, {first}" if first == second else f"two rows in one step, {first} and {second}"
        raise Repeated(
            f"{rows.cells.name}, rows {rows.number(at)} and {rows.number(at + 1)}: "
            f"series {rows.names[rows.series[at]]!r} has {fault}."
        )


def _end_to_end(rows: Rows, positions: Ints, reaches: Ints, season: int | None) -> Layout:
    """A layout with no timestamps, from the position of each row within its series."""
    starts = np.concatenate([[0], np.cumsum(np.maximum(positions[rows.bounds[1:] - 1] + 1, reaches))])
    if starts[-1] > MAX_CELLS:
        raise InputError(f"{rows.cells.name} spans {starts[-1]:,} steps with its gaps, and the limit is {MAX_CELLS:,}.")
    count = len(rows.names)
    slots = starts[rows.series] + positions
    return Layout(rows, slots, starts, [None] * count, [season] * count, [(1.0, 1.0)] * count, reaches)


def _in_order(rows: Rows, season: int | None) -> Layout:
    """With no times, only the columns of one series are known to end together."""
    positions = np.arange(len(rows.order)) - rows.bounds[rows.series]
    reaches = np.maximum.reduceat((positions + 1) * rows.read, rows.bounds[:-1])
    layout = _end_to_end(rows, positions, reaches, season)
    blank = int(np.ptp(rows.cells.rows)) + 1 - len(rows.order)
    remark = f"Blank rows were skipped: {blank:,}. Write NA in one that is a missing reading."
    return replace(layout, notes=[remark]) if len(rows.names) == 1 and blank > 0 else layout


def _numbered(rows: Rows, options: TableOptions, season: int | None) -> Layout:
    """From a column that counts steps, or seconds say."""
    gaps, firsts = rows.gaps, rows.times[rows.bounds[:-1]]
    size = float(f"{gaps.min():.9g}") if len(gaps) else 1.0
    exact = (rows.times - firsts[rows.series]) / size
    longest = MAX_LENGTH if options.long_gaps else min(MAX_LENGTH, 1000 + 50 * len(exact))
    if np.abs(exact - np.rint(exact)).max() > 0.05 or exact.max() > longest:
        raise InputError(
            f"{rows.cells.name}: the numbers in column {rows.time_column!r} are not evenly spaced. "
            "Name another column with --time, or give --time none to take the rows in their order."
        )
    reaches = np.zeros(len(firsts), dtype=np.int64)
    if options.fill is not None and rows.read.any():
        reaches = np.floor((rows.times[rows.read].max() - firsts) / size + 0.05).astype(np.int64) + 1
    layout = _end_to_end(rows, np.rint(exact).astype(np.int64), reaches, season)
    return replace(layout, numbering=[(first, size) for first in firsts.tolist()])


def _step_remarks(names: Sequence[str], placed: Sequence[Placed]) -> list[str]:
    """What --fill made of series whose rows keep to different steps."""
    remarks = []
    if shortened := [at for at, one in enumerate(placed) if one.shortened]:
        remarks.append(
            f"These series are filled at the table's step, {alias(placed[shortened[0]].step)}, though their rows "
            f"keep to a longer one: {listing([names[at] for at in shortened])}. "
            "To keep that, put them in a table of their own."
        )
    steps = {one.step for one in placed}
    if len(steps) > 1:
        shortest = min(steps, key=lambda step: (step.length, step.unit == "B", step.unit))
        others = [name for name, one in zip(names, placed, strict=True) if one.step != shortest]
        remarks.append(
            f"These series are filled at a step of their own, and not at {alias(shortest)}: {listing(others)}. "
            f"To fill all alike, give --freq {alias(shortest)}."
        )
    return remarks


def _dated(rows: Rows, options: TableOptions, step: Step | None) -> Layout:
    # Rows that are further apart than half a step may be the steps themselves, a little off their time.
    resampling = bool(step and options.combine and (rows.gaps < 0.55 * step.length).any())
    if step and resampling:
        require_calendar_periods(options.freq or "")
        step = counted_from(int(clock_of(rows.times[rows.read] if rows.read.any() else rows.times, step).min()), step)
    filling = options.fill is not None and rows.read.any()
    placed = place(
        rows.times,
        rows.bounds,
        list(map(repr, rows.names)),
        step,
        resampling=resampling,
        through=rows.times[rows.read].max() if filling else None,
        long_gaps=options.long_gaps,
    )
    positions = np.concatenate([one.positions for one in placed])
    _refuse_repeats(rows, positions, options)
    moved = 0 if resampling else sum(one.moved for one in placed)
    notes = [f"{moved:,} timestamps were moved to the step that they belong to."] if moved else []
    return replace(
        _end_to_end(rows, positions, np.array([one.reach for one in placed]), None),
        indexes=[one.index for one in placed],
        seasons=[one.step.season for one in placed],
        period=step if resampling and rows.read.any() else None,
        notes=notes + _step_remarks(rows.names, placed) if filling else notes,
    )


def lay_out(rows: Rows, options: TableOptions) -> Layout:
    """Find the step of each row."""
    step = parse_step(options.freq) if options.freq else None
    season = step.season if step else None
    if rows.times is None:
        return _in_order(rows, season)
    _refuse_repeats(rows, rows.when, options)
    return _dated(rows, options, step) if rows.dated else _numbered(rows, options, season)
