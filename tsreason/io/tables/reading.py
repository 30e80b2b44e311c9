"""Users' tables as regular series: long, wide, or one series to a row, with or without timestamps."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tsreason.errors import InputError, listing
from tsreason.io.tables import columns
from tsreason.io.tables.columns import header_hints
from tsreason.io.tables.ids import unify_spellings
from tsreason.io.tables.layout import Layout, Repeated, lay_out, refuse_stray, sorted_rows
from tsreason.io.tables.parsing import dates
from tsreason.io.tables.parsing.cells import Cells, read_cells
from tsreason.io.tables.parsing.numerals import read_numbers
from tsreason.io.tables.parsing.spellings import key
from tsreason.io.tables.remedies import with_remedy
from tsreason.io.tables.row_series import long_form
from tsreason.io.tables.timing.filled_means import filled_means
from tsreason.io.tables.timing.frequency import MAX_LENGTH, Uneven, spell
from tsreason.io.tables.timing.part_periods import doubtful_ends, part_steps, thin_sums
from tsreason.io.tables.timing.steps import WEEK, Ints, Step
from tsreason.io.tables.tsf import read_tsf
from tsreason.options.tables import TableOptions
from tsreason.progress import progress
from tsreason.records import Covariates, Floats, History

MAX_TOLD = 8  # groups of series in one remark


@dataclass(frozen=True, eq=False)
class Table:
    """Each history runs from its first reading to its last or, with `fill`, to the table's last.

    Later rows serve only as known covariates.
    """

    name: str
    histories: tuple[History, ...]
    notes: tuple[str, ...] = ()  # what was skipped, moved or assumed
    # By series id, where a column numbers the steps: the first number and the distance between two. Else (1, 1).
    numbering: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    id_columns: Sequence[str] = ()
    # By series id: its value in each id column and then, where there are several or no id columns, its target.
    id_parts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    constants: Mapping[str, str] = field(default_factory=dict)  # unused columns with one value, such as the only shop
    last_reading: pd.Timestamp | None = None  # as the file dates it
    period: Step | None = None  # what days or finer rows were resampled to, so that each step's edges are known


@dataclass(frozen=True, eq=False)
class _Untrimmed:
    """A series over all the steps that its rows span."""

    history: History
    parts: tuple[str, ...]
    numbering: tuple[float, float] = (1.0, 1.0)
    reach: int = 0  # the steps that --fill runs through, if that is past the last reading
    lost_part: bool = False  # whether a part period of it was left out


def _covariate(cells: Cells, name: str, options: TableOptions) -> Any:
    """Numbers, or a category for text and for the columns that `categorical` names."""
    if cells.kind(name) in ("number", "missing") and name not in map(cells.find, options.categorical):
        return read_numbers(cells, name, options.decimal, options.missing)[0]
    labels = pd.Categorical(cells.texts(name).to_pandas())
    return labels.remove_categories([label for label in labels.categories if label in ("", *options.missing)])


def _covariates(cells: Cells, names: Sequence[str], rows: Ints, options: TableOptions) -> pd.DataFrame | None:
    if not names:
        return None
    return pd.DataFrame({name: _covariate(cells, name, options)[rows] for name in map(cells.find, names)})


def _frames(cells: Cells, options: TableOptions, layout: Layout) -> list[pd.DataFrame | None]:
    """The known and the observed covariates at every step. In a gap, the known ones keep their last value."""
    if not (options.known or options.observed):
        return [None, None]
    rows = layout.latest_rows()
    known, observed = (_covariates(cells, names, rows, options) for names in (options.known, options.observed))
    if observed is not None:
        observed.loc[~np.isin(np.arange(len(rows)), layout.slots)] = np.nan
    return [known, observed]


def _statics(cells: Cells, options: TableOptions, layout: Layout, names: Sequence[str]) -> list[dict[str, Any]]:
    frame = _covariates(cells, options.static, layout.rows.order, options)
    if frame is None:
        return [{} for _ in names]
    by_series = frame.groupby(np.searchsorted(layout.starts, layout.slots, side="right") - 1)
    changing = np.argwhere(by_series.nunique().to_numpy() > 1)
    if len(changing):
        at, column = changing[0]
        raise InputError(
            f"{cells.name}: column {frame.columns[column]!r} changes within series {names[at]!r}, so it is not static. "
            "Give it with --known or --observed."
        )
    return by_series.first().to_dict("records")


def _cut(frame: pd.DataFrame | None, steps: slice) -> pd.DataFrame | None:
    return None if frame is None else frame.iloc[steps].reset_index(drop=True)


def _trimmed(history: History, reach: int, options: TableOptions) -> tuple[History, int] | None:
    """The history from its first reading to its last, and how many steps came before. None if it has no reading."""
    present = np.flatnonzero(~np.isnan(history.values))
    if not len(present):
        return None
    first, end = int(present[0]), int(present[-1]) + 1
    if options.fill is not None:
        end = max(end, reach)
    values, index, covariates = history.values[first:end], history.index, history.covariates
    if len(values) > MAX_LENGTH:
        raise InputError(f"Series {history.id!r} has {len(values):,} steps, and the limit is {MAX_LENGTH:,}.")
    if len(values) < len(history.values):
        index = None if index is None else index[first:end]
        known, observed = _cut(covariates.known, slice(first, None)), _cut(covariates.observed, slice(first, end))
        covariates = Covariates(known, observed, covariates.static)
    if options.fill is not None:
        values = np.nan_to_num(values, nan=options.fill)
    season = options.season or history.season
    return History(values, history.id, index, season, history.setting, history.unit, "", covariates), first


def _finish(name: str, whole: Sequence[_Untrimmed], notes: list[str], options: TableOptions) -> Table:
    histories, numbers, parts = [], {}, {}
    empty: list[str] = []
    brief: list[str] = []
    for one in whole:
        if (cut := _trimmed(one.history, one.reach, options)) is None:
            (brief if one.lost_part else empty).append(one.history.id)
            continue
        (history, skipped), (first, size) = cut, one.numbering
        histories.append(history)
        numbers[history.id], parts[history.id] = (first + skipped * size, size), one.parts
    if not histories:
        raise InputError(f"{name} has no readings: {listing(empty)} is empty or all missing.")
    if len(numbers) < len(histories):
        raise InputError(f"{name}: two series get the same name when their --id columns are joined with '/'.")
    if empty:
        notes.append(f"Series with no readings were left out: {listing(empty)}.")
    if brief:
        notes.append(f"Series with no whole step were left out: {listing(brief)}.")
    if gaps := sum(int(np.isnan(history.values).sum()) for history in histories):
        notes.append(f"Steps with no reading: {gaps:,}. They count as missing; if they mean zero, give --fill 0.")
    return Table(name, tuple(histories), tuple(notes), numbers, id_parts=parts)


def _series(cells: Cells, ids: Sequence[str], rows: Ints) -> tuple[Ints, list[tuple[str, ...]]]:
    """The number of each row's series, and each series' value in each id column."""
    series = pd.factorize(columns.group(cells, ids)[rows])[0]
    firsts = rows[np.flatnonzero(np.diff(np.maximum.accumulate(series), prepend=-1))]
    labels = [cells.texts(name).take(firsts).to_pylist() for name in ids]
    for name, texts in zip(ids, labels, strict=True):
        if "" in texts and len(firsts) > 1:
            raise InputError(
                f"{cells.name}, row {cells.rows[firsts[texts.index('')]]}: column {name!r} names no series."
            )
    return series, list(zip(*labels, strict=True)) or [()]


def _roles(cells: Cells, options: TableOptions) -> tuple[list[str], Any, list[str], list[str]]:
    """The time columns, each row's time if there is one, the id columns and the targets."""
    chosen = {cells.find(name) for name in options.target or () if name != "all"}
    moving = {cells.find(name) for name in (*options.known, *options.observed)}
    if both := chosen & {*moving, *map(cells.find, options.static)}:
        raise InputError(f"{listing(sorted(both))} cannot be both a target and a covariate.")
    taken = chosen | set(map(cells.find, options.id or ()))
    free = [name for name in cells.columns if name not in taken]
    time = columns.time_columns(cells, options, free)
    times: Any = columns.read_times(cells, time, options) if time else None
    when = times.asi8 if isinstance(times, pd.DatetimeIndex) else times
    free = [name for name in free if name not in time and name not in moving]
    ids = columns.id_columns(cells, options, free, when)
    unify_spellings(cells, ids, when)
    taken = {*ids, *map(cells.find, options.static)}
    return time, times, ids, columns.target_columns(cells, options, [name for name in free if name not in taken])


def _part_remark(lost: Mapping[str, Sequence[pd.Timestamp]], count: int) -> str:
    """Which of `count` series lost which part periods."""
    losers = defaultdict(list)
    for label, steps in lost.items():
        losers[listing([spell(step) for step in steps])].append(label)
    told = [steps if len(labels) == count else f"{steps} of {listing(labels)}" for steps, labels in losers.items()]
    more = sum(map(len, list(losers.values())[MAX_TOLD:]))
    rest = f"; and steps of {more:,} more series" if more else ""
    return f"Steps that the rows cover only in part were left out: {'; '.join(told[:MAX_TOLD])}{rest}."


def _require_whole_step(
    cells: Cells, steps: Mapping[str, Floats], lost: Mapping[str, Sequence[pd.Timestamp]], options: TableOptions
) -> None:
    if all(np.isnan(values).all() for values in steps.values()):
        dated = listing([spell(step) for step in sorted({step for own in lost.values() for step in own})])
        raise InputError(
            f"{cells.name} covers no whole step of --freq {options.freq}, only a part of {dated}. "
            "Give a shorter --freq."
        )


def _constants(cells: Cells, unused: Sequence[str]) -> dict[str, str]:
    alike = [name for name in unused[:40] if len(cells.columns[name].unique()) == 1]
    return {name: text for name in alike if (text := cells.texts(name)[0].as_py())}


def _whole_series(
    layout: Layout,
    numbers: Mapping[str, tuple[Floats, str]],
    id_parts: Sequence[tuple[str, ...]],
    has_ids: bool,
    options: TableOptions,
) -> tuple[list[_Untrimmed], list[str]]:
    """Every series without its part periods, and remarks on them. `numbers` holds each target's values and unit."""
    cells, names, targets = layout.rows.cells, layout.rows.names, list(numbers)
    readings = {name: values for name, (values, _) in numbers.items()}
    if layout.period and options.combine == "mean" and options.fill is not None:
        steps, notes = filled_means(layout, layout.period, readings, options.fill)
    else:
        steps, notes = {name: layout.spread(values, options.combine) for name, values in readings.items()}, []
    parts = {name: part_steps(layout, values, options) for name, values in readings.items()}
    for name, values in readings.items():
        steps[name][parts[name]] = np.nan
        if options.combine == "sum" and options.fill is None and (thin := thin_sums(layout, values, parts[name])):
            notes.append(f"Sums that lack a quarter of their rows or more: {thin:,}. They count an absent row as zero.")

    frames, statics, starts = _frames(cells, options, layout), _statics(cells, options, layout, names), layout.starts
    settings = {name: options.about or ("" if key(name) in columns.TARGET_NAMES else name) for name in targets}
    part_bounds = {name: np.searchsorted(slots, starts).tolist() for name, slots in parts.items()}
    whole, lost_steps = [], {}
    for at, name in enumerate(names):
        span, reach = slice(starts[at], starts[at + 1]), int(layout.reaches[at])
        known, observed = (_cut(frame, span) for frame in frames)
        for target, values in steps.items():
            label = target if not has_ids else name if len(targets) == 1 else f"{name}/{target}"
            own_parts = id_parts[at] if has_ids and len(targets) == 1 else (*id_parts[at], target)
            facts = layout.indexes[at], layout.seasons[at], settings[target], numbers[target][1]
            history = History(values[span], label, *facts, covariates=Covariates(known, observed, statics[at]))
            cut = (parts[target][part_bounds[target][at] : part_bounds[target][at + 1]] - starts[at]).tolist()
            if cut and history.index is not None:
                lost_steps[label] = [history.index[step] for step in cut]
            whole.append(_Untrimmed(history, own_parts, layout.numbering[at], reach - (reach - 1 in cut), bool(cut)))
    if lost_steps:
        _require_whole_step(cells, steps, lost_steps, options)
        notes.insert(0, _part_remark(lost_steps, len(whole)))
    return whole, notes


def _from_cells(cells: Cells, options: TableOptions) -> Table:
    cells, options = long_form(cells, options) or (cells, options)
    time, times, ids, targets = _roles(cells, options)
    numbers = {name: read_numbers(cells, name, options.decimal, options.missing) for name in targets}
    read = np.logical_or.reduce([~np.isnan(values) for values, _ in numbers.values()])
    undated = np.zeros(len(cells.rows), dtype=bool) if times is None else np.asarray(pd.isna(times))
    if (lost := undated & read).any():
        raise InputError(f"{cells.name}, row {cells.rows[lost.argmax()]} has a value, but column {time[0]!r} is empty.")
    kept = np.flatnonzero(~undated)
    series, id_parts = _series(cells, ids, kept)
    names = ["/".join(parts) or targets[0] for parts in id_parts]
    if isinstance(times, pd.DatetimeIndex) and options.timezone:
        times = dates.in_zone(times, options.timezone, columns.group(cells, ids))

    rows = sorted_rows(cells, kept, series, names, times, time[0] if time else "", read)
    refuse_stray(rows, options)
    unused = [name for name in cells.columns if name not in {*time, *ids} and name not in numbers]
    try:
        layout = lay_out(rows, options)
    except (Repeated, Uneven) as fault:
        raise with_remedy(fault, rows, options, ids, unused) from fault

    whole, notes = _whole_series(layout, numbers, id_parts, bool(ids), options)
    notes = [*cells.notes, *layout.notes, *dict.fromkeys(notes), *doubtful_ends(layout, options)]
    return replace(
        _finish(cells.name, whole, notes, options),
        id_columns=ids,
        constants=_constants(cells, unused),
        last_reading=rows.times[rows.read].max() if rows.dated else None,
        period=layout.period if layout.period and rows.gaps.min() < WEEK else None,
    )


def _from_tsf(path: Path, options: TableOptions) -> Table:
    if options.target or options.known or options.observed:
        raise InputError(f"{path} has no columns, so it takes no --target, --known or --observed.")
    whole = read_tsf(path, options.freq)
    if options.time == []:
        whole = [replace(history, index=None) for history in whole]
    return _finish(str(path), [_Untrimmed(history, (history.id,)) for history in whole], [], options)


def read_table(source: Any, **given: Any) -> Table:
    """The series in a CSV, TSV, Excel, Parquet or .tsf file, or in a DataFrame. The options are `TableOptions`."""
    options = TableOptions.checked(**given)
    with progress("Reading the table", None):
        if isinstance(source, str | Path) and Path(source).suffix.lower() == ".tsf":
            return _from_tsf(Path(source), options)
        return _from_cells(read_cells(source, options.sheet, header_hints(options)), options)
