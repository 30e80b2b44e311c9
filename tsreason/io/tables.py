"""Users' tables as regular series: long, wide, or one series to a row, with or without timestamps."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from tsreason.errors import InputError
from tsreason.io import columns, dates
from tsreason.io.cells import MAX_CELLS, Cells, read_cells
from tsreason.io.columns import TableOptions, listing
from tsreason.io.frequency import MAX_LENGTH, Ints, parse_step, place, spell
from tsreason.io.numerals import read_numbers
from tsreason.io.spellings import key, kind
from tsreason.io.tsf import read_tsf
from tsreason.progress import progress
from tsreason.records import Covariates, Floats, History


@dataclass(frozen=True, eq=False)
class Table:
    """Each history runs from its first reading to its last. Later rows serve only as known covariates."""

    name: str
    histories: tuple[History, ...]
    notes: tuple[str, ...] = ()  # what was skipped, moved or assumed
    # By series id, where a column numbers the steps: the first number and the distance between two. Else (1, 1).
    numbering: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    id_columns: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class _Layout:
    """Every series' steps, end to end: series `i` holds `starts[i]:starts[i + 1]`."""

    order: Ints  # the table's rows, by series and time
    slots: Ints  # the step that each of those falls in
    starts: Ints
    indexes: Sequence[pd.DatetimeIndex | None]
    seasons: Sequence[int | None]
    numbering: Sequence[tuple[float, float]]

    def spread(self, values: Floats, combine: str | None) -> Floats:
        """A column's value at each step, or NaN."""
        values, steps = values[self.order], np.full(self.starts[-1], np.nan)
        slots, values = self.slots[~np.isnan(values)], values[~np.isnan(values)]
        steps[slots] = values
        if combine in ("sum", "mean"):
            steps[slots] = np.bincount(slots, values)[slots] / (np.bincount(slots)[slots] if combine == "mean" else 1)
        return steps

    def latest_rows(self) -> Ints:
        """For each step, its row or, in a gap, the row before."""
        latest = np.zeros(self.starts[-1], dtype=np.int64)
        latest[self.slots] = np.arange(len(self.slots))
        return self.order[np.maximum.accumulate(latest)]


def _stacked(cells: Cells, options: TableOptions) -> tuple[Cells, TableOptions] | None:
    """The long form of a table with one series to a row, as M4's files and many spreadsheets have."""
    names = list(cells.columns)
    if options.time or (options.target and options.target != ["all"]) or len(names) < 4:
        return None
    steps = [name for name in names if kind(name) == "date" or re.fullmatch(r"(1[7-9]|20)\d\d", name)]
    dated = len(steps) >= 3 and (len(steps) > len(names) / 2 or names[-len(steps) :] == steps)
    if not dated:
        stem = re.sub(r"\d+$", "", names[len(names) // 2])
        steps = [name for name in names if re.fullmatch(re.escape(stem) + r"\d+", name)]
        steps.sort(key=lambda name: int(name.removeprefix(stem)))
        if steps and (cells.kind(steps[0]) != "number" or steps[0] in map(cells.find, options.id or ())):
            del steps[0]  # M4's V1 names the series
    numbered = set(steps)
    labels = [name for name in names if name not in numbered]
    if any(cells.kind(name) == "date" for name in labels):
        return None
    ids = [cells.find(name) for name in options.id or ()] or [name for name in labels if cells.kind(name) == "text"]
    usual = columns.named(labels, columns.ID_NAMES)
    rows = len(cells.rows)
    choices = [ids] if options.id else [*([name] for name in ([usual] if usual else []) + ids), ids, labels[:1] * dated]
    ids = next((chosen for chosen in choices if chosen and columns.group(cells, chosen).max() + 1 == rows), [])
    timed = columns.named(labels, (*columns.DATE_NAMES, *columns.STEP_NAMES))
    if not (ids or (dated and rows == 1)) or (not dated and (timed or len(steps) < (2 if options.id else 6))):
        return None

    parts = [cells.columns[name] for name in steps]
    if len({part.type for part in parts}) > 1:
        parts = [cells.texts(name) for name in steps]
    row = np.tile(np.arange(rows), len(steps))
    kept = dict.fromkeys([*ids, *map(cells.find, options.static)])
    long = {name: cells.columns[name].take(row) for name in kept} | {"value": pa.concat_arrays(parts)}
    if dated:
        long["date"] = pa.array(steps).take(np.repeat(np.arange(len(steps)), rows))
    notes = [*cells.notes, "Each row was read as one series."]
    options = replace(options, target=["value"], id=ids, time=["date"] * dated)
    return Cells(cells.name, long, cells.rows[row], cells.separator, notes), options


def _repeated(cells: Cells, rows: Ints, name: str, time: Any, share: float, options: TableOptions) -> InputError:
    """Two rows of one series fall in one step."""
    if isinstance(time, pd.Timestamp) and time.tz is None and 0 < time.hour < 4 and time.month in (4, 9, 10, 11):
        fix = "If the clocks went back then, give the zone, such as --timezone Europe/Berlin. Otherwise remove one row"
    elif share > 0.1 and not options.freq:
        fix = "If the table holds several series, name the columns that tell them apart with --id. Otherwise remove one"
    else:
        fix = "Remove one"
    first, second = cells.rows[rows]
    when = spell(time) if isinstance(time, pd.Timestamp) else f"step {time:g}"
    return InputError(
        f"{cells.name}, rows {first} and {second}: series {name!r} has a duplicate timestamp, {when}. "
        f"{fix}, or merge such rows with --combine sum, mean or last."
    )


def _numbered(cells: Cells, column: str, steps: Floats, series: Ints, bounds: Ints) -> tuple[Ints, float]:
    """Positions from a column that counts steps, or seconds say, and the distance between two steps."""
    gaps = np.diff(steps)[np.diff(series) == 0]
    size = float(f"{gaps[gaps > 0].min():.9g}") if (gaps > 0).any() else 1.0
    exact = (steps - steps[bounds[:-1]][series]) / size
    if np.abs(exact - np.rint(exact)).max() > 0.05 or exact.max() > min(MAX_LENGTH, 1000 + 50 * len(steps)):
        raise InputError(
            f"{cells.name}: the numbers in column {column!r} are not evenly spaced. "
            "Name another column with --time, or give --time none to take the rows in their order."
        )
    return np.rint(exact).astype(np.int64), size


def _lay_out(
    cells: Cells, options: TableOptions, time: Sequence[str], times: Any, rows: Ints, series: Ints, names: list[str]
) -> _Layout:
    """Sort `rows`, whose series are `series`, and find the step of each."""
    stamped = isinstance(times, pd.DatetimeIndex)
    when: Any = rows if times is None else (times.asi8 if stamped else times)[rows]
    in_order = ((np.diff(series) > 0) | ((np.diff(series) == 0) & (np.diff(when) >= 0))).all()
    if not in_order:
        by = np.argsort(series, kind="stable") if times is None else np.lexsort((when, series))
        rows, series, when = rows[by], series[by], when[by]
    bounds = np.searchsorted(series, np.arange(len(names) + 1))

    def refuse_repeats(keys: np.ndarray) -> None:
        again = (np.diff(keys) == 0) & (np.diff(series) == 0)
        if again.any() and not options.combine:
            at = int(again.argmax())
            raise _repeated(cells, rows[at : at + 2], names[series[at]], times[rows[at]], again.mean(), options)

    refuse_repeats(when)
    step = parse_step(options.freq) if options.freq else None
    indexes: list[Any] = [None] * len(names)
    seasons = [step.season if step else None] * len(names)
    numbering = [(1.0, 1.0)] * len(names)
    if times is None:
        positions = np.arange(len(rows)) - bounds[series]
        if len(names) == 1 and (blank := int(np.ptp(cells.rows)) + 1 - len(rows)) > 0:
            cells.notes.append(f"Blank rows were skipped: {blank:,}. Write NA in one that is a missing reading.")
    elif not stamped:
        positions, size = _numbered(cells, time[0], when, series, bounds)
        numbering = [(first, size) for first in when[bounds[:-1]].tolist()]
    else:
        placed = place(times[rows], bounds, list(map(repr, names)), step)
        positions = np.concatenate([one.positions for one in placed])
        indexes, seasons = [one.index for one in placed], [one.step.season for one in placed]
        refuse_repeats(positions)
        if moved := sum(one.moved for one in placed):
            partial = " The first and last sums may cover only part of a step." if options.combine == "sum" else ""
            cells.notes.append(f"{moved:,} timestamps were moved to the step that they belong to.{partial}")
    starts = np.concatenate([[0], np.cumsum(positions[bounds[1:] - 1] + 1)])
    if starts[-1] > MAX_CELLS:
        raise InputError(f"{cells.name} spans {starts[-1]:,} steps with its gaps, and the limit is {MAX_CELLS:,}.")
    return _Layout(rows, starts[series] + positions, starts, indexes, seasons, numbering)


def _covariate(cells: Cells, name: str, options: TableOptions) -> Any:
    """Numbers, or a category for text and for the columns that `categorical` names."""
    if cells.kind(name) in ("number", "missing") and name not in map(cells.find, options.categorical):
        return read_numbers(cells, name, options.decimal, options.missing)[0]
    labels = pd.Categorical(cells.texts(name).to_pandas())
    return labels.remove_categories([label for label in labels.categories if label in ("", *options.missing)])


def _frames(cells: Cells, options: TableOptions, layout: _Layout) -> list[pd.DataFrame | None]:
    """The known and the observed covariates at every step. In a gap, the known ones keep their last value."""
    if not (options.known or options.observed):
        return [None, None]
    rows = layout.latest_rows()
    known, observed = (
        pd.DataFrame({name: _covariate(cells, name, options)[rows] for name in map(cells.find, names)})
        if names
        else None
        for names in (options.known, options.observed)
    )
    if observed is not None:
        observed.loc[~np.isin(np.arange(len(rows)), layout.slots)] = np.nan
    return [known, observed]


def _statics(cells: Cells, options: TableOptions, layout: _Layout, names: list[str]) -> list[dict[str, Any]]:
    if not options.static:
        return [{} for _ in names]
    frame = pd.DataFrame(
        {name: _covariate(cells, name, options)[layout.order] for name in map(cells.find, options.static)}
    )
    by_series = frame.groupby(np.searchsorted(layout.starts, layout.slots, side="right") - 1)
    for at, column in np.argwhere(by_series.nunique().to_numpy() > 1)[:1]:
        raise InputError(
            f"{cells.name}: column {frame.columns[column]!r} changes within series {names[at]!r}, so it is not static. "
            "Give it with --known or --observed."
        )
    return by_series.first().to_dict("records")


def _trimmed(history: History, options: TableOptions) -> tuple[History, int] | None:
    """The history from its first reading to its last, and how many steps came before. None if it has no reading."""
    present = np.flatnonzero(~np.isnan(history.values))
    if not len(present):
        return None
    first, end = int(present[0]), int(present[-1]) + 1
    values, index, covariates = history.values[first:end], history.index, history.covariates
    if len(values) > MAX_LENGTH:
        raise InputError(f"Series {history.id!r} has {len(values):,} steps, and the limit is {MAX_LENGTH:,}.")
    if len(values) < len(history.values):
        index = None if index is None else index[first:end]
        known, observed = (
            None if frame is None else frame.iloc[first:stop].reset_index(drop=True)
            for frame, stop in ((covariates.known, None), (covariates.observed, end))
        )
        covariates = Covariates(known, observed, covariates.static)
    if options.fill is not None:
        values = np.nan_to_num(values, nan=options.fill)
    season = options.season or history.season
    return History(values, history.id, index, season, history.setting, history.unit, "", covariates), first


def _finish(
    name: str,
    whole: Sequence[History],
    numbering: Sequence[tuple[float, float]],
    notes: list[str],
    options: TableOptions,
) -> Table:
    histories, numbers, empty = [], {}, []
    for history, (first, size) in zip(whole, numbering, strict=True):
        if (cut := _trimmed(history, options)) is None:
            empty.append(history.id)
            continue
        histories.append(cut[0])
        numbers[history.id] = (first + cut[1] * size, size)
    if not histories:
        raise InputError(f"{name} has no readings: {listing(empty)} is empty or all missing.")
    if len(numbers) < len(histories):
        raise InputError(f"{name}: two series get the same name when their --id columns are joined with '/'.")
    if empty:
        notes.append(f"Series with no readings were left out: {listing(empty)}.")
    if gaps := sum(int(np.isnan(history.values).sum()) for history in histories):
        notes.append(f"Steps with no reading: {gaps:,}. They count as missing; if they mean zero, give --fill 0.")
    return Table(name, tuple(histories), tuple(notes), numbers)


def _series(cells: Cells, ids: Sequence[str], rows: Ints, alone: str) -> tuple[Ints, list[str]]:
    """The number of each row's series, and the series' names."""
    series = pd.factorize(columns.group(cells, ids)[rows])[0]
    firsts = rows[np.flatnonzero(np.diff(np.maximum.accumulate(series), prepend=-1))]
    labels = [cells.texts(name).take(firsts).to_pylist() for name in ids]
    for name, texts in zip(ids, labels, strict=True):
        if "" in texts and len(firsts) > 1:
            raise InputError(
                f"{cells.name}, row {cells.rows[firsts[texts.index('')]]}: column {name!r} names no series."
            )
    return series, ["/".join(parts) or alone for parts in zip(*labels, strict=True)] or [alone]


def _from_cells(cells: Cells, options: TableOptions) -> Table:
    cells, options = _stacked(cells, options) or (cells, options)
    chosen = {cells.find(name) for name in options.target or () if name != "all"}
    moving = {cells.find(name) for name in (*options.known, *options.observed)}
    if both := chosen & {*moving, *map(cells.find, options.static)}:
        raise InputError(f"{listing(sorted(both))} cannot be both a target and a covariate.")
    taken = chosen | set(map(cells.find, options.id or ()))
    free = [name for name in cells.columns if name not in taken]
    time = columns.time_columns(cells, options, free)
    times: Any = columns.read_times(cells, time, options) if time else None
    stamped = isinstance(times, pd.DatetimeIndex)
    free = [name for name in free if name not in time and name not in moving]
    ids = columns.id_columns(cells, options, free, times.asi8 if stamped else times)
    taken = {*ids, *map(cells.find, options.static)}
    targets = columns.target_columns(cells, options, [name for name in free if name not in taken])
    numbers = {name: read_numbers(cells, name, options.decimal, options.missing) for name in targets}

    undated = np.zeros(len(cells.rows), dtype=bool) if times is None else np.asarray(pd.isna(times))
    for values, _ in numbers.values():
        if (lost := undated & ~np.isnan(values)).any():
            raise InputError(
                f"{cells.name}, row {cells.rows[lost.argmax()]} has a value, but column {time[0]!r} is empty."
            )
    rows = np.flatnonzero(~undated)
    series, names = _series(cells, ids, rows, targets[0])
    if stamped and options.timezone:
        times = dates.in_zone(times, options.timezone, columns.group(cells, ids))
    layout = _lay_out(cells, options, time, times, rows, series, names)

    frames, statics, starts = _frames(cells, options, layout), _statics(cells, options, layout, names), layout.starts
    spread = {name: layout.spread(values, options.combine) for name, (values, _) in numbers.items()}
    settings = {name: "" if key(name) in columns.TARGET_NAMES else name for name in targets}
    whole = []
    for at, name in enumerate(names):
        span = slice(starts[at], starts[at + 1])
        known, observed = (None if frame is None else frame.iloc[span].reset_index(drop=True) for frame in frames)
        for target, values in spread.items():
            label = target if not ids else name if len(targets) == 1 else f"{name}/{target}"
            facts = layout.indexes[at], layout.seasons[at], settings[target], numbers[target][1]
            whole.append(History(values[span], label, *facts, covariates=Covariates(known, observed, statics[at])))
    numbering = [numbered for numbered in layout.numbering for _ in targets]
    return replace(_finish(cells.name, whole, numbering, cells.notes, options), id_columns=ids)


def _from_tsf(path: Path, options: TableOptions) -> Table:
    if options.target or options.known or options.observed:
        raise InputError(f"{path} has no columns, so it takes no --target, --known or --observed.")
    whole = read_tsf(path, options.freq)
    if options.time == []:
        whole = [replace(history, index=None) for history in whole]
    return _finish(str(path), whole, [(1.0, 1.0)] * len(whole), [], options)


def read_table(source: Any, **given: Any) -> Table:
    """The series in a CSV, TSV, Excel, Parquet or .tsf file, or in a DataFrame. The options are `TableOptions`."""
    options = TableOptions.checked(**given)
    with progress("Reading the table", None):
        if isinstance(source, str | Path) and Path(source).suffix.lower() == ".tsf":
            return _from_tsf(Path(source), options)
        return _from_cells(read_cells(source, options.sheet, options.hints()), options)
