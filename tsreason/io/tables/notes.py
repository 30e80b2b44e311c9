"""A table of dated notes, and which of them were known at a forecast's origin."""

import shlex
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from tsreason.errors import InputError, listing
from tsreason.io.tables import columns
from tsreason.io.tables.columns import header_hints
from tsreason.io.tables.note_series import ROW_COUNTERS, series_columns, series_of_notes
from tsreason.io.tables.parsing import dates
from tsreason.io.tables.parsing.cells import Cells, read_cells
from tsreason.io.tables.parsing.numerals import read_numbers
from tsreason.io.tables.parsing.spellings import MISSING, date_parts, key
from tsreason.io.tables.reading import Table
from tsreason.io.tables.timing.steps import Ints
from tsreason.options.tables import TableOptions

MAX_NOTE_CHARACTERS = 20_000
_END_NAMES = ("enddate", "end", "endtime", "until", "to")
_TEXT_NAMES = ("text", "note", "notes", "caption", "fact", "preds")


@dataclass(frozen=True, eq=False)
class Notes:
    """Sorted by the moment at which each is over. A note with no series is about all of them."""

    ends: pd.DatetimeIndex
    labels: Sequence[str]  # the last day or moment that each covers, as a model is told it
    texts: Sequence[str]
    general: Ints  # the positions of the notes that are about every series
    own: Mapping[str, Sequence[int]]  # by series id: the positions of the others
    remarks: Sequence[str] = ()  # what was skipped or assumed

    def before(self, series: str, origins: pd.DatetimeIndex) -> list[Ints]:
        """For each origin, the positions of the notes on this series that were over by then."""
        if self.ends.tz is None:  # such notes are in the series' local time
            origins = origins.tz_localize(None)
        elif origins.tz is None:
            raise InputError("The notes have a time zone and the series have none. Give --timezone.")
        about = np.union1d(self.general, np.array(self.own.get(series, ()), dtype=np.int64))
        stops = np.searchsorted(self.ends.asi8[about], origins.as_unit("us").asi8, side="right")
        return [about[:stop] for stop in stops]


def _end_column(cells: Cells) -> str:
    names = list(cells.columns)
    dated = [name for name in names if cells.kind(name) == "date"]
    found = columns.named(names, _END_NAMES) or (dated[0] if len(dated) == 1 else None)
    found = found or (None if dated else columns.named(names, (*columns.DATE_NAMES, "year")))
    if found is None:
        problem = f"several columns of dates, {listing(dated)}" if dated else "no column of dates"
        raise InputError(f"{cells.name} has {problem}. Call the one that says when a note ends end_date.")
    return found


def _extent(spelling: str) -> Any:
    """How long a date with no time of day lasts: a note of "March 2024" is not over until April."""
    parts = date_parts(spelling) or {"day": "1"}
    if spelling.isdecimal() and len(spelling) in (4, 6):
        return pd.DateOffset(months=12 if len(spelling) == 4 else 1)
    if "week" in parts or "quarter" in parts:
        return pd.DateOffset(days=7) if "week" in parts else pd.DateOffset(months=3)
    return pd.DateOffset(days=1) if parts.get("day") or "first" in parts else pd.DateOffset(months=1)


def _times(cells: Cells, name: str, options: TableOptions) -> pd.DatetimeIndex:
    numeric = cells.kind(name) == "number"
    times = dates.from_numbers(cells, name, read_numbers(cells, name)[0], dated=True) if numeric else None
    if times is None:
        times = dates.read_dates(cells, name, options.date_order, regular=False)
    return dates.in_zone(times, options.timezone, np.arange(len(times))) if options.timezone else times


def _text_columns(cells: Cells, wordy: Sequence[str]) -> list[str]:
    """The only column of text, where none has a usual name."""
    if not wordy:
        raise InputError(f"{cells.name} has no column of text. Its columns are {listing(list(cells.columns))}.")
    if len(wordy) > 1:
        raise InputError(f"{cells.name} has several columns of text: {listing(wordy)}. Pick with --notes-text.")
    return list(wordy)


def _texts(cells: Cells, chosen: Sequence[str]) -> list[str]:
    """Each row's note, on one line."""
    rows = zip(*(cells.texts(name).to_pylist() for name in chosen), strict=True)
    texts = [" ".join(" ".join(cell.split()) for cell in row if cell.lower() not in MISSING) for row in rows]
    if not any(texts):
        raise InputError(f"{cells.name} has no notes: its text is empty.")
    for row, text in zip(cells.rows, texts, strict=True):
        if len(text) > MAX_NOTE_CHARACTERS:
            raise InputError(f"{cells.name}, row {row}: a note may have {MAX_NOTE_CHARACTERS:,} characters.")
    return texts


def _ends(cells: Cells, column: str, rows: Ints, options: TableOptions) -> tuple[pd.DatetimeIndex, list[str]]:
    """The moment at which the note in each row is over, and the last day or minute that it covers."""
    times, instant = _times(cells, column, options)[rows], np.timedelta64(1, "us")
    if times.hasnans:
        row = cells.rows[rows[times.isna().argmax()]]
        raise InputError(f"{cells.name}, row {row} has a note, but column {column!r} is empty.")
    spellings = cells.texts(column).take(rows).to_pylist()
    extents = {spelling: _extent(spelling) for spelling in set(spellings)}
    ends, labels = [], []
    for time, spelling, whole_day in zip(times, spellings, times == times.normalize(), strict=True):
        ends.append(time + (extents[spelling] if whole_day else instant))
        labels.append((ends[-1] - instant).strftime("%Y-%m-%d" if whole_day else "%Y-%m-%d %H:%M"))
    return pd.DatetimeIndex(ends, dtype=times.dtype).as_unit("us"), labels


def read_notes(
    source: Any, table: Table, options: TableOptions, text: Sequence[str] | None = None, id: Sequence[str] | None = None
) -> Notes:
    """The notes on `table`, from a file or DataFrame with a date, or a start and an end.

    `text` and `id` name the columns that hold a note's words and its series. None means "find out".
    """
    cells = read_cells(source, hints={*_END_NAMES, *_TEXT_NAMES, *header_hints(options)})
    end = _end_column(cells)
    free = [name for name in cells.columns if name != end and cells.kind(name) in ("text", "number")]
    wordy = [name for name in free if cells.kind(name) == "text"]
    chosen = list(map(cells.find, text)) if text else [name for name in wordy if key(name) in _TEXT_NAMES]
    namings = series_columns(cells, table, [name for name in free if name not in chosen], id)
    chosen = chosen or _text_columns(cells, [name for name in wordy if name not in namings])
    texts = _texts(cells, chosen)

    rows = np.flatnonzero([bool(one) for one in texts])
    about, strangers = series_of_notes(cells, namings, rows.tolist())
    remarks = [f"In the notes: {remark}" for remark in cells.notes]
    if strangers:
        remarks.append(f"Some notes name series that the table does not have: {listing(strangers)}.")
    unused = [name for name in free if name not in chosen and not name.startswith("column ")]
    if unused and not namings and id is None and len(table.histories) > 1:
        remarks.append(f"Every note is about every series, since no id of the table is in {listing(unused)}.")
    unshown = [name for name in wordy if name not in (*chosen, *namings) and key(name) not in ROW_COUNTERS]
    if unshown and not text:
        remarks.append(
            f"Text columns of the notes that are not shown: {listing(unshown)}. "
            f"To show them too, give --notes-text {shlex.quote(','.join([*chosen, *unshown]))}."
        )

    ends, labels = _ends(cells, end, rows, options)
    order = [at for at in np.argsort(ends, kind="stable").tolist() if about[at] != set()]
    if not order:
        lacking = f", which has no {listing(strangers)}" if strangers else ""
        raise InputError(
            f"No note in {cells.name} is about a series of the table{lacking}. Check {listing(list(namings))}."
        )
    own = defaultdict(list)
    for position, at in enumerate(order):
        for series in about[at] or ():
            own[series].append(position)
    general = np.flatnonzero([about[at] is None for at in order])
    return Notes(ends[order], [labels[at] for at in order], [texts[rows[at]] for at in order], general, own, remarks)
